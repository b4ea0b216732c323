/* Geomview's OFF: a keyword, the counts, the vertices and the faces. Whatever follows a record on
 * its line is a normal, a colour or a texture coordinate. */
#include "io/mesh/formats.h"

/* The shortest records, with the space before them: " 0 0 0" and " 0". */
enum { LEAST_VERTEX_BYTES = 6, LEAST_FACE_BYTES = 2 };

/* Reads [ST][C][N][n]OFF. It may be absent, and the first count may follow with no space. */
static carom_status read_keyword(source *in)
{
    find_word(in);
    if (is_digit(peek(in)) && (bytes_left(in) < 2 || !is_letter(in->at[1]))) return CAROM_OK;
    const char *start = in->at;
    while (strchr("stcn", lower_case(peek(in)))) in->at++;
    if (bytes_left(in) < 3 || !span_is((span){in->at, 3}, "off")) {
        in->at = start;
        return EXPECTED(in, "OFF, COFF or the like, in three dimensions");
    }
    const bool states_dimension = in->at > start && in->at[-1] == 'n' && *in->at == 'O';
    in->at += 3;
    if (accept_word(in, "binary")) return REFUSE(in, start, "binary OFF is not supported");
    if (states_dimension && !accept_word(in, "3")) return EXPECTED(in, "a dimension of 3");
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
static carom_status skip_edges(source *in)
{
    while (find_word(in)) {
        take_word(in);
        take_word(in);
        if (!line_is_over(in)) return REFUSE(in, in->at, "data follows the last declared face");
    }
    return CAROM_OK;
}

carom_status crm_read_off(mesh_builder *mesh)
{
    source *in = mesh->in;
    uint64_t vertices = 0, faces = 0;
    TRY(crm_begin_text(in));
    TRY(read_keyword(in));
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
