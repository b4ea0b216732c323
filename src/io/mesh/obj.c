/* Wavefront OBJ: a statement on each line, which a final backslash continues. */
#include "io/mesh/formats.h"
#include "io/text/encoding.h"

/* Like line_is_over(), but follows continuations. */
static bool statement_is_over(scanner *in)
{
    while (!line_is_over(in)) {
        if (*in->at != '\\') return false;
        scanner next = *in;
        next.at++;
        skip_blanks(&next);
        if (!is_line_break(peek(&next))) return false;
        if (peek(&next) == '\r') next.at++;
        if (next.at < next.end && *next.at == '\n') next.at++;
        *in = next;
    }
    return true;
}

static carom_status read_vertex(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    double position[3];
    for (int axis = 0; axis < 3; axis++) {
        if (statement_is_over(in)) return EXPECTED(in, "three coordinates");
        TRY(crm_take_coordinate(mesh, &position[axis]));
    }
    TRY(crm_add_vertex(mesh, position));

    /* A weight or a colour may follow, but not a statement that has lost its line break. */
    while (!statement_is_over(in)) {
        decimal ignored;
        const char *end = crm_parse_decimal(in->at, in->end, &ignored);
        if (end && ends_number(in, end))
            in->at = end;
        else if (!accept_non_finite(in))
            return EXPECTED(in, "a number or the end of the line");
    }
    return CAROM_OK;
}

/* Reads v, v/vt, v//vn or v/vt/vn. A negative v counts back from the vertices so far. */
static carom_status read_corner(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    const char *start = in->at;
    int64_t index = 0, ignored = 0;
    const bool found = accept_integer(in, &index);
    while (found && peek(in) == '/') {
        in->at++;
        accept_integer(in, &ignored);
    }
    if (!found || !ends_number(in, in->at)) {
        in->at = start;
        return EXPECTED(in, "a vertex index");
    }
    const int64_t known = (int64_t)vertices_so_far(mesh);
    if (index == 0) return REFUSE(in, start, "vertex index 0 is out of range: OBJ counts from 1");
    if (index < -known)
        return REFUSE(in, start, "vertex index %lld is out of range: %lld vertices precede it",
                      (long long)index, (long long)known);
    return crm_add_corner(mesh, index < 0 ? known + index : index - 1);
}

static carom_status read_face(mesh_builder *mesh)
{
    while (!statement_is_over(mesh->in)) TRY(read_corner(mesh));
    if (mesh->corner_count < 3) return EXPECTED(mesh->in, "at least three corners");
    return crm_end_face(mesh);
}

static carom_status read_label(mesh_builder *mesh, part_labels *labels)
{
    return crm_add_label(labels, crm_take_line(mesh->in), triangles_so_far(mesh));
}

static bool is_free_form_surface(span keyword)
{
    return span_is(keyword, "surf") || span_is(keyword, "bsp") || span_is(keyword, "bzp") ||
           span_is(keyword, "cdp");
}

/* Exporters add statements of their own, so any word passes, unless it is a damaged v or f. */
static bool could_be_keyword(span word)
{
    const char first = lower_case(word.start[0]);
    if (first == 'v' || first == 'f') return word.length > 1 && is_letter(word.start[1]);
    return is_letter(first);
}

/* Skips a line that adds no surface. `*continued` tells whether the last such line ended in a
 * backslash. A v or f line is never skipped for that, since Windows folders end in one too. */
static carom_status skip_statement(mesh_builder *mesh, span keyword, bool *continued)
{
    scanner *in = mesh->in;
    in->at = keyword.start;
    if (is_free_form_surface(keyword))
        return REFUSE(in, in->at, "free-form surfaces are not supported; export them as polygons");
    if (span_is(keyword, "call"))
        return REFUSE(in, in->at, "\"call\" is not supported; join the files into one");

    /* Some files open with a line of counts. */
    const bool is_heading = is_digit(*in->at) && vertices_so_far(mesh) == 0;
    if (!could_be_keyword(keyword) && !is_heading && !*continued)
        return EXPECTED(in, "an OBJ statement");
    const span line = crm_take_line(in);
    *continued = line.start[line.length - 1] == '\\';
    return CAROM_OK;
}

carom_status crm_read_obj(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    TRY(crm_begin_text(in));
    mesh->index_base = 1;
    mesh->names_resume = true;

    for (bool continued = false; find_word(in);) {
        if (skip_utf8_mark(in)) continue;
        const span keyword = take_word(in);
        if (span_is(keyword, "v"))
            TRY(read_vertex(mesh));
        else if (span_is(keyword, "f") || span_is(keyword, "fo"))
            TRY(read_face(mesh));
        else if (span_is(keyword, "o"))
            TRY(read_label(mesh, &mesh->objects));
        else if (span_is(keyword, "g"))
            TRY(read_label(mesh, &mesh->groups));
        else
            TRY(skip_statement(mesh, keyword, &continued));
    }
    return CAROM_OK;
}
