#include "io/mesh/ply_header.h"

static carom_status read_type(scanner *in, ply_type *type)
{
    static const struct {
        const char *name, *sized_name;
        ply_type type;
    } types[] = {
        {"char", "int8", {PLY_SIGNED, 1}},   {"uchar", "uint8", {PLY_UNSIGNED, 1}},
        {"short", "int16", {PLY_SIGNED, 2}}, {"ushort", "uint16", {PLY_UNSIGNED, 2}},
        {"int", "int32", {PLY_SIGNED, 4}},   {"uint", "uint32", {PLY_UNSIGNED, 4}},
        {"int64", "int64", {PLY_SIGNED, 8}}, {"uint64", "uint64", {PLY_UNSIGNED, 8}},
        {"float", "float32", {PLY_REAL, 4}}, {"double", "float64", {PLY_REAL, 8}},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (!accept_word(in, types[i].name) && !accept_word(in, types[i].sized_name)) continue;
        *type = types[i].type;
        return CAROM_OK;
    }
    return EXPECTED(in, "a type, such as float");
}

static carom_status read_format(scanner *in, ply_header *header)
{
    if (accept_word(in, "ascii"))
        header->encoding = PLY_TEXT;
    else if (accept_word(in, "binary_little_endian"))
        header->encoding = PLY_LITTLE_ENDIAN;
    else if (accept_word(in, "binary_big_endian"))
        header->encoding = PLY_BIG_ENDIAN;
    else
        return EXPECTED(in, "ascii, binary_little_endian or binary_big_endian");
    return CAROM_OK;
}

static carom_status read_element(scanner *in, ply_header *header)
{
    ply_element element = {.first_property = header->properties.count, .place = in->at};
    const span name = take_word(in);
    if (span_is(name, "vertex")) element.kind = PLY_VERTEX;
    if (span_is(name, "face")) element.kind = PLY_FACE;
    if (span_is(name, "tristrips")) element.kind = PLY_TRISTRIPS;
    TRY(crm_take_count(in, "the number of elements", &element.count));
    return LIST_PUSH(&header->elements, element);
}

static ply_role role_of(const ply_element *element, span name, bool is_list)
{
    if (element->kind == PLY_VERTEX && !is_list) {
        if (span_is(name, "x")) return PLY_X;
        if (span_is(name, "y")) return PLY_Y;
        if (span_is(name, "z")) return PLY_Z;
    }
    if (is_list && (span_is(name, "vertex_indices") || span_is(name, "vertex_index"))) {
        if (element->kind == PLY_FACE) return PLY_CORNERS;
        if (element->kind == PLY_TRISTRIPS) return PLY_STRIPS;
    }
    return PLY_IGNORED;
}

static carom_status read_property(scanner *in, ply_header *header)
{
    if (header->elements.count == 0) return REFUSE(in, in->at, "a property precedes any element");
    ply_element *element = &header->elements.items[header->elements.count - 1];
    ply_property property = {0};
    const bool is_list = accept_word(in, "list");
    if (is_list) TRY(read_type(in, &property.length_type));
    TRY(read_type(in, &property.type));

    property.role = role_of(element, take_word(in), is_list);
    if (property.role != PLY_IGNORED) {
        if (element->roles >> property.role & 1)
            return REFUSE(in, in->at, "a property is repeated");
        element->roles |= 1U << property.role;
    }
    element->property_count++;
    return LIST_PUSH(&header->properties, property);
}

static carom_status check_elements(const scanner *in, const ply_header *header)
{
    bool has_vertices = false;
    for (size_t i = 0; i < header->elements.count; i++) {
        const ply_element *element = &header->elements.items[i];
        if (element->kind == PLY_OTHER || element->count == 0) continue;
        if (element->kind != PLY_VERTEX) {
            if (element->roles != 0) continue;
            return REFUSE(in, element->place, "the faces have no list named vertex_indices");
        }
        if (element->roles != (1U << PLY_X | 1U << PLY_Y | 1U << PLY_Z))
            return REFUSE(in, element->place, "the vertices lack one of the properties x, y and z");
        if (has_vertices) return REFUSE(in, element->place, "the vertex element is repeated");
        has_vertices = true;
    }
    return CAROM_OK;
}

/* Binary data may start with the byte of an LF, so exactly one line break is skipped. */
static void skip_last_line_break(scanner *in, bool lines_end_in_cr)
{
    skip_line(in);
    if (in->at == in->end) return;
    const bool is_cr = *in->at++ == '\r';
    if (is_cr && !lines_end_in_cr && in->at < in->end && *in->at == '\n') in->at++;
}

carom_status crm_read_ply_header(scanner *in, ply_header *header)
{
    if (!accept_word(in, "ply")) return EXPECTED(in, "\"ply\"");
    skip_line(in);
    const bool lines_end_in_cr = bytes_left(in) > 1 && in->at[0] == '\r' && in->at[1] != '\n';

    bool has_format = false;
    for (; !accept_word(in, "end_header"); skip_line(in)) {
        if (accept_word(in, "format")) {
            TRY(read_format(in, header));
            has_format = true;
        } else if (accept_word(in, "element")) {
            TRY(read_element(in, header));
        } else if (accept_word(in, "property")) {
            TRY(read_property(in, header));
        } else if (!is_letter(peek(in))) { /* Some writers' comments lack their keyword. */
            return EXPECTED(in, "\"end_header\"");
        }
    }
    if (!has_format) return REFUSE(in, in->at, "the header has no format line");
    if (header->encoding != PLY_TEXT) skip_last_line_break(in, lines_end_in_cr);
    return check_elements(in, header);
}
