/* Writes shapes as the arguments that make them, so that the format outlives any inner layout. */
#include "base/memory.h"
#include "carom/carom.h"
#include "io/saved_format.h"
#include "io/whole_file.h"
#include "shape/level_set.h"
#include "shape/sphere_tree.h"
#include "shape/tube.h"

typedef struct written_shape {
    const carom_shape *shape;
    uint32_t record;
} written_shape;

typedef struct writer {
    output file;
    uint32_t records;
    written_shape *table; /* Open addressing, and at most half full. */
    size_t table_size;
} writer;

static void put(writer *out, const void *numbers, size_t count, size_t size)
{
    crm_put_numbers(&out->file, numbers, count, size);
}

static void put_u32(writer *out, uint32_t number)
{
    put(out, &number, 1, sizeof number);
}

static void put_doubles(writer *out, const void *numbers, size_t count)
{
    put(out, numbers, count, sizeof(double));
}

static written_shape *entry_for(written_shape *table, size_t size, const carom_shape *shape)
{
    size_t slot = (size_t)((uint64_t)(uintptr_t)shape * 0x9e3779b97f4a7c15U >> 32) % size;
    while (table[slot].shape && table[slot].shape != shape) slot = (slot + 1) % size;
    return &table[slot];
}

static carom_status make_room_in_table(writer *out)
{
    if (out->table && 2 * (size_t)out->records < out->table_size) return CAROM_OK;
    const size_t size = 2 * out->table_size + 16;
    written_shape *table = NULL;
    TRY(ALLOCATE_ZEROED(table, size));
    for (const written_shape *old = out->table; old && old < out->table + out->table_size; old++)
        if (old->shape) *entry_for(table, size, old->shape) = *old;
    carom_free(out->table);
    out->table = table;
    out->table_size = size;
    return CAROM_OK;
}

static void put_primitive(writer *out, const carom_shape *shape)
{
    carom_primitive_info info;
    (void)carom_primitive_describe(shape, &info);
    switch (carom_shape_type_of(shape)) {
    case CAROM_HALFSPACE: break;
    case CAROM_SPHERE: put_doubles(out, &info.radius, 1); break;
    case CAROM_BOX: put_doubles(out, &info.size, 3); break;
    case CAROM_ELLIPSOID: put_doubles(out, &info.radii, 3); break;
    default: put_doubles(out, (double[]){info.radius, info.length}, 2);
    }
}

static void put_convex(writer *out, const carom_shape *shape)
{
    carom_convex_info info;
    (void)carom_convex_describe(shape, &info);
    put_u32(out, info.vertex_count);
    put_doubles(out, info.vertices, 3 * (size_t)info.vertex_count);
}

static void put_mesh(writer *out, const carom_shape *shape)
{
    carom_mesh_info info;
    const carom_vec3 *vertices = NULL;
    const uint32_t *triangles = NULL;
    (void)carom_mesh_describe(shape, &info);
    (void)carom_mesh_arrays(shape, &vertices, &triangles);
    put_u32(out, info.fill);
    put_u32(out, info.vertices);
    put_doubles(out, vertices, 3 * (size_t)info.vertices);
    put_u32(out, info.triangles);
    put(out, triangles, 3 * (size_t)info.triangles, sizeof *triangles);
}

static void put_tube(writer *out, const tube_shape *tube)
{
    put_u32(out, (uint32_t)tube->row_count);
    put_doubles(out, tube->rows, tube->row_count * (tube->body.discs ? 2 : 4));
}

static void put_level_set(writer *out, const level_set_parts *parts)
{
    const field_grid *grid = &parts->grid;
    put(out, (uint32_t[]){parts->resolution, parts->band}, 2, sizeof(uint32_t));
    put(out, grid->tiles, 3, sizeof *grid->tiles);
    put_doubles(out, &grid->origin, 3);
    put_doubles(out, (double[]){grid->cell, parts->error}, 2);
    for (size_t i = 0; i < tile_count(grid); i++)
        put(out, &(uint8_t){(uint8_t)(grid->slots[i] < FIRST_SLOT ? grid->slots[i] : FIRST_SLOT)},
            1, 1);
    put(out, grid->stored + FIRST_SLOT, (size_t)(grid->slot_count - FIRST_SLOT) * TILE_NODES,
        sizeof(float));
    put_u32(out, (uint32_t)parts->fine_points.count);
    put_doubles(out, parts->fine_points.items, 3 * parts->fine_points.count);
}

static void put_sphere_tree(writer *out, const sphere_levels *levels)
{
    put_doubles(out, (double[]){levels->overshoot, levels->volume_ratio}, 2);
    put_u32(out, levels->count);
    put(out, levels->starts + 1, levels->count, sizeof *levels->starts);
    put_doubles(out, levels->spheres.items, 4 * levels->spheres.count);
    put(out, levels->parents.items, levels->parents.count, sizeof *levels->parents.items);
}

static void put_parts(writer *out, const carom_part *parts, size_t count)
{
    put_u32(out, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        put_u32(out, entry_for(out->table, out->table_size, parts[i].shape)->record);
        put_doubles(out, &parts[i].pose, 7);
    }
}

/* Writes the records that a shape refers to, and then its own, unless it has one already. */
static carom_status put_shape(writer *out, const carom_shape *shape)
{
    if (out->table && entry_for(out->table, out->table_size, shape)->shape) return CAROM_OK;
    const carom_shape_type type = carom_shape_type_of(shape);
    const carom_part *parts = NULL;
    size_t part_count = 0;
    if (type == CAROM_COMPOUND) TRY(carom_compound_parts(shape, &parts, &part_count));
    for (size_t i = 0; i < part_count; i++) TRY(put_shape(out, parts[i].shape));
    TRY(make_room_in_table(out));
    *entry_for(out->table, out->table_size, shape) = (written_shape){shape, out->records++};

    uint64_t length = 0;
    put_u32(out, type);
    put(out, &length, 1, sizeof length);
    const size_t start = out->file.bytes->count;
    switch (type) {
    case CAROM_CONVEX: put_convex(out, shape); break;
    case CAROM_MESH: put_mesh(out, shape); break;
    case CAROM_COMPOUND: put_parts(out, parts, part_count); break;
    case CAROM_SWEPT:
    case CAROM_REVOLVED: put_tube(out, as_tube(shape)); break;
    case CAROM_LEVEL_SET: put_level_set(out, &as_level_set(shape)->parts); break;
    case CAROM_SPHERE_TREE: put_sphere_tree(out, &as_sphere_tree(shape)->levels); break;
    default: put_primitive(out, shape);
    }
    TRY(out->file.status);
    length = out->file.bytes->count - start;
    copy_little_endian(out->file.bytes->items + start - sizeof length, &length, 1, sizeof length);
    return CAROM_OK;
}

static carom_status put_file(writer *out, const carom_shape *shape)
{
    crm_begin_envelope(&out->file, &SAVED_SHAPE);
    TRY(put_shape(out, shape));
    crm_seal_envelope(&out->file, &SAVED_SHAPE, out->records);
    return out->file.status;
}

carom_status carom_shape_encode(const carom_shape *shape, carom_bytes *bytes)
{
    REQUIRE(bytes);
    bytes->count = 0;
    REQUIRE(shape);
    writer out = {.file.bytes = bytes};
    const carom_status status = put_file(&out, shape);
    carom_free(out.table);
    if (status != CAROM_OK) bytes->count = 0;
    return status;
}

carom_status carom_shape_save(const carom_shape *shape, const char *path)
{
    REQUIRE(path);
    carom_bytes bytes = {0};
    carom_status status = carom_shape_encode(shape, &bytes);
    if (status == CAROM_OK) status = carom_replace_file(path, bytes.items, bytes.count);
    carom_free(bytes.items);
    return status;
}
