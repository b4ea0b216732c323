/* Geomview's OFF: a keyword, the counts, the vertices and the faces. Whatever follows a record on
 * its line is a normal, a colour or a texture coordinate. */
#include "io/mesh/formats.h"

/* The shortest records, with the space before them: " 0 0 0" and " 0". */
enum { LEAST_VERTEX_BYTES = 6, LEAST_FACE_BYTES = 2 };

/* What the keyword says. */
typedef struct off_form {
    size_t extras; /* The numbers after each vertex's coordinates. */
    bool states_dimension, binary;
} off_form;

/* Reads [ST][C][N][n]OFF [BINARY]. It may be absent, and the first count may follow with no space.
 */
static carom_status read_keyword(scanner *in, off_form *form)
{
    find_word(in);
    if (is_digit(peek(in)) && (bytes_left(in) < 2 || !is_letter(in->at[1]))) return CAROM_OK;
    const char *start = in->at;
    while (peek(in) && strchr("stcn", lower_case(peek(in)))) in->at++;
    if (bytes_left(in) < 3 || !span_is((span){in->at, 3}, "off")) {
        in->at = start;
        return EXPECTED(in, "OFF, COFF or the like, in three dimensions");
    }
    form->states_dimension = in->at > start && in->at[-1] == 'n' && *in->at == 'O';
    for (const char *at = start; at < in->at - form->states_dimension; at++)
        form->extras += lower_case(*at) == 'c' ? 4 : lower_case(*at) == 'n' ? 3 : 1;
    in->at += 3;
    form->binary = accept_word(in, "binary");
    return CAROM_OK;
}

static carom_status read_face(mesh_builder *mesh)
{
    uint64_t corners = 0;
    TRY(crm_take_count(mesh->in, "a face's number of corners", &corners));
    for (uint64_t i = 0; i < corners; i++) {
        int64_t index = 0;
        TRY(crm_take_integer(mesh->in, "a vertex index", &index));
        TRY(crm_add_corner(mesh, index));
    }
    return crm_end_face(mesh);
}

/* A few writers list the edges too. Any longer line is a face that the counts left out. */
static carom_status skip_edges(scanner *in)
{
    while (find_word(in)) {
        take_word(in);
        take_word(in);
        if (!line_is_over(in)) return REFUSE(in, in->at, "data follows the last declared face");
    }
    return CAROM_OK;
}

/* The binary form holds 32-bit numbers, most significant byte first. */
enum { WORD_BYTES = 4 };

static uint32_t take_bits(scanner *in)
{
    in->at += WORD_BYTES;
    return (uint32_t)load_bits(in->at - WORD_BYTES, WORD_BYTES, true);
}

/* Reads a count of the words that follow it. */
static carom_status take_word_count(scanner *in, const char *what, uint32_t *count)
{
    if (bytes_left(in) < WORD_BYTES) return REFUSE(in, in->at, "the file is cut short in a face");
    *count = take_bits(in);
    return crm_check_claim(in, in->at, *count, WORD_BYTES, what);
}

static carom_status read_binary_face(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    uint32_t count = 0;
    TRY(take_word_count(in, "corners", &count));
    while (count-- > 0) TRY(crm_add_corner(mesh, (int32_t)take_bits(in)));
    TRY(take_word_count(in, "components of a colour", &count));
    in->at += (size_t)count * WORD_BYTES;
    return crm_end_face(mesh);
}

static carom_status read_binary(mesh_builder *mesh, off_form form)
{
    scanner *in = mesh->in;
    const char *line_end = memchr(in->at, '\n', bytes_left(in));
    in->at = line_end ? line_end + 1 : in->end;
    in->binary = mesh->precision.has_floats = true;
    TRY(crm_check_claim(in, in->at, 3U + form.states_dimension, WORD_BYTES, "counts"));
    if (form.states_dimension && take_bits(in) != 3)
        return REFUSE(in, in->at - WORD_BYTES, "expected a dimension of 3");
    const uint32_t vertices = take_bits(in), faces = take_bits(in);
    in->at += WORD_BYTES; /* The edges. */
    TRY(crm_check_claim(in, in->at, vertices, (3 + form.extras) * WORD_BYTES, "vertices"));
    TRY(crm_check_claim(in, in->at, faces, 2 * WORD_BYTES, "faces"));
    TRY(crm_reserve_mesh(mesh, in->at, vertices, faces));
    for (uint32_t i = 0; i < vertices; i++) {
        double position[3];
        for (int axis = 0; axis < 3; axis++) position[axis] = float_from_bits(take_bits(in));
        TRY(crm_add_vertex(mesh, position));
        in->at += form.extras * WORD_BYTES;
    }
    for (uint32_t i = 0; i < faces; i++) TRY(read_binary_face(mesh));
    return crm_expect_padding(in);
}

carom_status crm_read_off(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    uint64_t vertices = 0, faces = 0;
    off_form form = {0};
    scanner heading = *in;
    const carom_status status = read_keyword(&heading, &form);
    if (form.binary) {
        *in = heading;
        return read_binary(mesh, form);
    }
    TRY(crm_begin_text(in));
    TRY(status);
    in->at = heading.at < in->end ? heading.at : in->end;
    if (form.states_dimension && !accept_word(in, "3")) return EXPECTED(in, "a dimension of 3");
    TRY(crm_take_count(in, "the number of vertices", &vertices));
    TRY(crm_take_count(in, "the number of faces", &faces));
    skip_line(in);
    TRY(crm_check_claim(in, in->at, vertices, LEAST_VERTEX_BYTES, "vertices"));
    TRY(crm_check_claim(in, in->at, faces, LEAST_FACE_BYTES, "faces"));
    TRY(crm_reserve_mesh(mesh, in->at, vertices, faces));

    for (uint64_t i = 0; i < vertices; i++) {
        find_word(in);
        TRY(crm_take_vertex(mesh));
        skip_line(in);
    }
    for (uint64_t i = 0; i < faces; i++) {
        TRY(read_face(mesh));
        skip_line(in);
    }
    return skip_edges(in);
}
