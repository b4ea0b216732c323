/* The records of a PLY file. */
#include "io/mesh/formats.h"
#include "io/mesh/ply_header.h"

#include <math.h>

typedef struct ply_reader {
    mesh_builder *mesh;
    scanner *in;
    ply_header header;
} ply_reader;

static carom_status refuse_cut_record(const scanner *in)
{
    return REFUSE(in, in->end, "the file ends before the data that its header declares");
}

/* Every integer that could be a valid index or length is exact in a double. */
static double value_of(uint64_t bits, ply_type type)
{
    if (type.kind == PLY_UNSIGNED) return (double)bits;
    if (type.kind == PLY_REAL)
        return type.size == 4 ? float_from_bits(bits) : double_from_bits(bits);
    switch (type.size) {
    case 1: return (int8_t)bits;
    case 2: return (int16_t)bits;
    case 4: return (int32_t)bits;
    default: return (double)(int64_t)bits;
    }
}

static carom_status read_binary(ply_reader *ply, ply_type type, double *value)
{
    scanner *in = ply->in;
    if (bytes_left(in) < type.size) return refuse_cut_record(in);
    /* With its size constant, the usual case compiles to one load. */
    const bool big_endian = ply->header.encoding == PLY_BIG_ENDIAN;
    const uint64_t bits = type.size == 4 ? load_bits(in->at, 4, big_endian)
                                         : load_bits(in->at, type.size, big_endian);
    in->at += type.size;

    *value = value_of(bits, type);
    return CAROM_OK;
}

static carom_status read_integer(ply_reader *ply, ply_type type, const char *what, int64_t *value)
{
    if (!ply->in->binary) return crm_take_integer(ply->in, what, value);
    double real = 0;
    TRY(read_binary(ply, type, &real));
    *value = fabs(real) < 0x1p53 ? (int64_t)real : 0;
    if ((double)*value == real) return CAROM_OK;
    return REFUSE(ply->in, ply->in->at - type.size, "expected %s, but found %g", what, real);
}

static carom_status read_coordinate(ply_reader *ply, ply_type type, double *coordinate)
{
    if (!ply->in->binary) {
        find_word(ply->in);
        return crm_take_coordinate(ply->mesh, coordinate);
    }
    ply->mesh->precision.has_floats |= type.kind == PLY_REAL && type.size == 4;
    ply->mesh->precision.has_doubles |= type.kind == PLY_REAL && type.size == 8;
    return read_binary(ply, type, coordinate);
}

static carom_status skip_values(scanner *in, ply_type type, int64_t count)
{
    if (in->binary) {
        const uint64_t size = (uint64_t)count * type.size;
        if (size > bytes_left(in)) return refuse_cut_record(in);
        in->at += size;
        return CAROM_OK;
    }
    for (int64_t i = 0; i < count; i++) {
        if (!find_word(in)) return refuse_cut_record(in);
        take_word(in);
    }
    return CAROM_OK;
}

static carom_status read_corners(ply_reader *ply, ply_type type, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        int64_t index = 0;
        TRY(read_integer(ply, type, "a vertex index", &index));
        TRY(crm_add_corner(ply->mesh, index));
    }
    return crm_end_face(ply->mesh);
}

/* A triangle that repeats a vertex only stitches two strips together, and is not surface. */
static carom_status add_strip_triangle(mesh_builder *mesh, int64_t a, int64_t b, int64_t c)
{
    if (a == b || b == c || c == a) return CAROM_OK;
    TRY(crm_add_corner(mesh, a));
    TRY(crm_add_corner(mesh, b));
    TRY(crm_add_corner(mesh, c));
    return crm_end_face(mesh);
}

/* Each index makes a triangle with the latest even and odd ones before it; -1 starts afresh. */
static carom_status read_strips(ply_reader *ply, ply_type type, int64_t count)
{
    int64_t latest[2] = {0}, length = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t index = 0;
        TRY(read_integer(ply, type, "a vertex index", &index));
        if (index == -1 || index == UINT32_MAX) {
            length = 0;
            continue;
        }
        if (length >= 2) TRY(add_strip_triangle(ply->mesh, latest[0], latest[1], index));
        latest[length++ % 2] = index;
    }
    return CAROM_OK;
}

static carom_status read_property(ply_reader *ply, const ply_property *property, double position[3])
{
    int64_t count = 1;
    if (property->length_type.size > 0) {
        TRY(read_integer(ply, property->length_type, "the length of a list", &count));
        if (count < 0) return REFUSE(ply->in, ply->in->at - 1, "a list has a negative length");
    }
    switch (property->role) {
    case PLY_CORNERS: return read_corners(ply, property->type, count);
    case PLY_STRIPS: return read_strips(ply, property->type, count);
    case PLY_IGNORED: return skip_values(ply->in, property->type, count);
    default: return read_coordinate(ply, property->type, &position[property->role]);
    }
}

static size_t least_record_bytes(const ply_reader *ply, const ply_property *properties,
                                 size_t count)
{
    if (!ply->in->binary) return 2 * count;
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t length_size = properties[i].length_type.size;
        bytes += length_size > 0 ? length_size : properties[i].type.size;
    }
    return bytes;
}

/* Plain vertices have no list, and their x, y and z are reals of one size, in that order. */
static bool take_plain_vertices(ply_reader *ply, const ply_property *properties, size_t count,
                                size_t records)
{
    vertex_run run = {.records = records, .vertices_per_record = 1};
    for (size_t i = 0; i < count; run.stride += properties[i++].type.size) {
        const ply_property *own = &properties[i];
        if (own->length_type.size > 0) return false;
        if (own->role == PLY_IGNORED) continue;
        if (own->role == PLY_X) {
            run.start = ply->in->at + run.stride;
            run.number_size = own->type.size;
        } else if (i == 0 || own[-1].role + 1 != own->role) {
            return false;
        }
        if (own->type.kind != PLY_REAL || own->type.size != run.number_size) return false;
    }
    if (!run.start || !crm_add_vertex_run(ply->mesh, run)) return false;
    ply->in->at += records * run.stride;
    return true;
}

/* Plain faces are a byte that says 3, and three 4-byte indices of vertices that have been read. */
static bool take_plain_faces(ply_reader *ply, const ply_property *corners, size_t records)
{
    enum { STRIDE = 13 };
    mesh_builder *mesh = ply->mesh;
    if (corners->role != PLY_CORNERS || corners->length_type.size != 1 || corners->type.size != 4 ||
        corners->type.kind == PLY_REAL || bytes_left(ply->in) < records * STRIDE ||
        mesh->indices.capacity - mesh->indices.count < 3 * records ||
        triangles_so_far(mesh) + records > CAROM_MAX_TRIANGLES)
        return false;
    const size_t vertices = vertices_so_far(mesh);
    const char *at = ply->in->at;
    uint32_t *next = mesh->indices.items + mesh->indices.count;
    for (size_t i = 0; i < records; i++, at += STRIDE) {
        if (*at != 3) return false;
        for (size_t k = 0; k < 3; k++)
            if ((*next++ = (uint32_t)load_bits(at + 1 + 4 * k, 4, false)) >= vertices) return false;
    }
    mesh->indices.count += 3 * records;
    ply->in->at = at;
    return true;
}

static carom_status read_run(ply_reader *ply, const ply_element *element, size_t records)
{
    scanner *in = ply->in;
    const ply_property *properties = ply->header.properties.items + element->first_property;
    const size_t count = element->property_count;
    const bool vertices = element->kind == PLY_VERTEX;
    if (ply->header.encoding == PLY_LITTLE_ENDIAN &&
        (vertices ? take_plain_vertices(ply, properties, count, records)
                  : count == 1 && take_plain_faces(ply, properties, records)))
        return report_position(in);
    for (size_t record = 0; record < records; record++) {
        double position[3] = {0};
        for (size_t i = 0; i < count; i++) TRY(read_property(ply, &properties[i], position));
        if (vertices) TRY(crm_add_vertex(ply->mesh, position));
        /* Otherwise one value too many or too few would shift all that follow. */
        if (!in->binary && !line_is_over(in)) return EXPECTED(in, "the end of a record");
    }
    return CAROM_OK;
}

static carom_status read_element(ply_reader *ply, const ply_element *element)
{
    if (element->property_count == 0) return CAROM_OK;
    scanner *in = ply->in;
    const ply_property *properties = ply->header.properties.items + element->first_property;
    const bool vertices = element->kind == PLY_VERTEX, faces = element->kind == PLY_FACE;
    TRY(crm_check_claim(in, element->place, element->count,
                        least_record_bytes(ply, properties, element->property_count),
                        vertices ? "vertices" : "elements"));
    TRY(crm_reserve_mesh(ply->mesh, element->place, vertices ? element->count : 0,
                         faces ? element->count : 0));

    for (uint64_t done = 0; done < element->count; done += RECORDS_PER_RUN) {
        const uint64_t left = element->count - done;
        TRY(read_run(ply, element, left < RECORDS_PER_RUN ? (size_t)left : RECORDS_PER_RUN));
    }
    return CAROM_OK;
}

static carom_status read_records(ply_reader *ply)
{
    scanner *in = ply->in;
    in->binary = ply->header.encoding != PLY_TEXT;
    if (!in->binary) TRY(crm_begin_text(in));
    for (size_t i = 0; i < ply->header.elements.count; i++)
        TRY(read_element(ply, &ply->header.elements.items[i]));
    if (in->binary) return crm_expect_padding(in);
    return find_word(in) ? REFUSE(in, in->at, "data follows the last declared record") : CAROM_OK;
}

carom_status crm_read_ply(mesh_builder *mesh)
{
    ply_reader ply = {.mesh = mesh, .in = mesh->in};
    carom_status status = crm_read_ply_header(ply.in, &ply.header);
    if (status == CAROM_OK) status = read_records(&ply);
    carom_free(ply.header.elements.items);
    carom_free(ply.header.properties.items);
    return status;
}
