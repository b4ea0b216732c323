/* Typed rows in a glTF file's buffers. */
#include "base/bytes.h"
#include "files/gltf/gltf.h"

/* 0 for a number that is no type. */
static size_t bytes_of(size_t type)
{
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 0, 0, 0, 8};
    return type - GLTF_BYTE < COUNT_OF(sizes) ? sizes[type - GLTF_BYTE] : 0;
}

static inline double component(const char *at, size_t type)
{
    switch (type) {
    case GLTF_BYTE: return (int8_t)*at;
    case GLTF_UNSIGNED_BYTE: return (uint8_t)*at;
    case GLTF_SHORT: return (int16_t)load_bits(at, 2, false);
    case GLTF_UNSIGNED_SHORT: return (uint16_t)load_bits(at, 2, false);
    case GLTF_INT: return (int32_t)load_bits(at, 4, false);
    case GLTF_UNSIGNED_INT: return (uint32_t)load_bits(at, 4, false);
    case GLTF_FLOAT: return float_from_bits(load_bits(at, 4, false));
    default: return double_from_bits(load_bits(at, 8, false));
    }
}

static carom_status read_type(const field *holder, size_t *type)
{
    TRY(crm_gltf_size(holder, "componentType", true, type));
    return bytes_of(*type) ? CAROM_OK : FAIL_AT(holder, "%zu is not a componentType", *type);
}

/* Points rows whose count and type are known at the view that `holder` names. */
static carom_status locate_rows(gltf *file, const field *holder, size_t columns, gltf_rows *rows)
{
    const field view = get_field(holder, "bufferView");
    const size_t width = columns * bytes_of(rows->type);
    size_t offset = 0;
    span bytes;
    TRY(crm_gltf_view(file, &view, &bytes, &rows->stride));
    TRY(crm_gltf_size(holder, "byteOffset", false, &offset));
    if (rows->stride == 0) rows->stride = width;
    if (width == 0 || rows->stride < width)
        return FAIL_AT(holder, "rows of %zu bytes cannot be %zu apart", width, rows->stride);
    if (rows->count == 0) return CAROM_OK;
    if (offset + width > bytes.length ||
        rows->count - 1 > (bytes.length - offset - width) / rows->stride)
        return FAIL_AT(holder, "its %zu rows do not fit in a view of %zu bytes", rows->count,
                       bytes.length);
    rows->start = bytes.start + offset;
    return CAROM_OK;
}

static double sparse_row(const gltf_accessor *from, size_t index)
{
    const gltf_rows *indices = &from->sparse_indices;
    return component(indices->start + index * indices->stride, indices->type);
}

static carom_status open_sparse(gltf *file, const field *sparse, gltf_accessor *opened)
{
    const field indices = get_field(sparse, "indices"), values = get_field(sparse, "values");
    size_t count = 0;
    TRY(crm_gltf_size(sparse, "count", true, &count));
    TRY(blame(sparse, crm_spend(file->made, count)));
    opened->sparse_indices = opened->sparse_values =
        (gltf_rows){.count = count, .type = opened->dense.type};
    TRY(read_type(&indices, &opened->sparse_indices.type));
    TRY(locate_rows(file, &indices, 1, &opened->sparse_indices));
    TRY(locate_rows(file, &values, opened->columns, &opened->sparse_values));
    for (size_t i = 0; i < count; i++) {
        const double row = sparse_row(opened, i);
        if (!(row >= 0 && row < (double)opened->dense.count))
            return FAIL_AT(&indices, "index %.0f is out of range: there are %zu rows", row,
                           opened->dense.count);
    }
    return CAROM_OK;
}

carom_status crm_gltf_accessor(gltf *file, const field *index, const char *type,
                               gltf_accessor *opened)
{
    static const double largest_values[] = {INT8_MAX,   UINT8_MAX, INT16_MAX,
                                            UINT16_MAX, INT32_MAX, UINT32_MAX};
    field own;
    TRY(crm_gltf_resolve(index, &file->accessors, &own));
    const field kind = get_field(&own, "type"), normalized = get_field(&own, "normalized"),
                sparse = get_field(&own, "sparse");
    if (strcmp(text_or(kind, ""), type) != 0) return FAIL_AT(&kind, "expected \"%s\"", type);
    *opened = (gltf_accessor){.columns = *type == 'S'   ? 1
                                         : *type == 'M' ? 16
                                                        : (size_t)(type[3] - '0')};
    bool scaled = false;
    TRY(read_type(&own, &opened->dense.type));
    TRY(crm_gltf_size(&own, "count", true, &opened->dense.count));
    if (normalized.json) TRY(read_boolean(&normalized, &scaled));
    opened->quantised = opened->dense.type < GLTF_FLOAT;
    opened->divisor =
        scaled && opened->quantised ? largest_values[opened->dense.type - GLTF_BYTE] : 1;
    if (has_field(&own, "bufferView"))
        TRY(locate_rows(file, &own, opened->columns, &opened->dense));
    return sparse.json ? open_sparse(file, &sparse, opened) : CAROM_OK;
}

static inline void read_row(const gltf_rows *rows, size_t type, size_t row, size_t columns,
                            double *numbers)
{
    const char *at = rows->start + row * rows->stride;
    for (size_t k = 0; k < columns; k++) numbers[k] = component(at + k * bytes_of(type), type);
}

/* Where a row is among those chosen; their count if it is not. */
static size_t place_among(vertex_choice rows, size_t row)
{
    if (!rows.indices) return row < rows.count ? row : rows.count;
    size_t low = 0;
    for (size_t high = rows.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (rows.indices[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low < rows.count && rows.indices[low] == row ? low : rows.count;
}

void crm_gltf_read_rows(const gltf_accessor *from, vertex_choice rows, double *numbers)
{
    const gltf_rows dense = from->dense, *values = &from->sparse_values;
    const size_t columns = from->columns;
    if (!dense.start)
        memset(numbers, 0, rows.count * columns * sizeof *numbers);
    else if (dense.type == GLTF_FLOAT && columns == 3 &&
             !rows.indices) /* The usual case, unrolled. */
        for (size_t i = 0; i < rows.count; i++) read_row(&dense, GLTF_FLOAT, i, 3, numbers + 3 * i);
    else
        for (size_t i = 0; i < rows.count; i++)
            read_row(&dense, dense.type, rows.indices ? rows.indices[i] : i, columns,
                     numbers + i * columns);
    for (size_t i = 0; i < values->count; i++) {
        const size_t at = place_among(rows, (size_t)sparse_row(from, i));
        if (at < rows.count) read_row(values, values->type, i, columns, numbers + at * columns);
    }
    for (size_t i = 0; from->divisor != 1 && i < rows.count * columns; i++)
        numbers[i] = fmax(numbers[i] / from->divisor, -1);
}

static uint32_t index_in(const gltf_rows *rows, size_t row)
{
    const double value = rows->start ? component(rows->start + row * rows->stride, rows->type) : 0;
    return value >= 0 && value < UINT32_MAX && value == (uint32_t)value ? (uint32_t)value
                                                                        : UINT32_MAX;
}

void crm_gltf_read_indices(const gltf_accessor *from, uint32_t *indices)
{
    const gltf_rows dense = from->dense;
    if (dense.start && dense.type == GLTF_UNSIGNED_INT && dense.stride == sizeof *indices)
        copy_little_endian(indices, dense.start, dense.count, sizeof *indices);
    else
        for (size_t i = 0; i < dense.count; i++) indices[i] = index_in(&dense, i);
    for (size_t i = 0; i < from->sparse_values.count; i++)
        indices[(size_t)sparse_row(from, i)] = index_in(&from->sparse_values, i);
}

carom_status crm_gltf_array(gltf *file, const field *index, const char *type, double **numbers,
                            size_t *count)
{
    gltf_accessor from;
    TRY(crm_gltf_accessor(file, index, type, &from));
    *count = from.dense.count;
    if (*count > MAX_PLACEMENTS)
        return FAIL_AT(index, "it has more than the limit of %d rows", MAX_PLACEMENTS);
    TRY(blame(index, crm_spend(file->made, *count * from.columns / 3)));
    TRY(ARENA_ALLOCATE(&file->made->memory, *numbers, *count * from.columns));
    crm_gltf_read_rows(&from, (vertex_choice){NULL, *count}, *numbers);
    return CAROM_OK;
}
