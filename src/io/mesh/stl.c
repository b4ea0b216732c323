/* STL, as text or binary. Normals are ignored: the order of the corners orients a facet. */
#include "io/mesh/formats.h"
#include "io/text/encoding.h"

enum {
    COUNT_OFFSET = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50,
    VECTOR_BYTES = 12,
    SNIFFED_BYTES = 512, /* Binary data all but always has a zero byte this early. */
};

static uint64_t declared_facets(const scanner *in)
{
    return load_bits(in->start + COUNT_OFFSET, 4, false);
}

bool crm_is_whole_binary_stl(const scanner *in)
{
    const uint64_t size = (uint64_t)(in->end - in->start);
    return size >= HEADER_BYTES && size == HEADER_BYTES + FACET_BYTES * declared_facets(in);
}

static carom_status add_newest_as_corner(mesh_builder *mesh)
{
    return crm_add_corner(mesh, (int64_t)vertices_so_far(mesh) - 1);
}

static carom_status read_binary_facet(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    const char *next = in->at + FACET_BYTES;
    in->at += VECTOR_BYTES;
    for (int corner = 0; corner < 3; corner++) {
        double position[3];
        for (int axis = 0; axis < 3; axis++, in->at += 4)
            position[axis] = float_from_bits(load_bits(in->at, 4, false));
        TRY(crm_add_vertex(mesh, position));
        TRY(add_newest_as_corner(mesh));
    }
    in->at = next;
    return crm_end_face(mesh);
}

static carom_status read_binary_facets(mesh_builder *mesh, size_t count)
{
    scanner *in = mesh->in;
    if (!crm_add_vertex_run(mesh, (vertex_run){in->at + VECTOR_BYTES, count, FACET_BYTES, 3, 4})) {
        for (size_t i = 0; i < count; i++) TRY(read_binary_facet(mesh));
        return CAROM_OK;
    }
    uint32_t *indices = mesh->indices.items;
    const size_t end = vertices_so_far(mesh);
    for (size_t i = mesh->indices.count; i < end; i++) indices[i] = (uint32_t)i;
    mesh->indices.count = end;
    in->at += count * FACET_BYTES;
    return report_position(in);
}

static carom_status read_binary(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    in->binary = true;
    if (in->end - in->start < HEADER_BYTES)
        return REFUSE(in, in->end, "the file ends inside the header of a binary STL");
    const uint64_t facets = declared_facets(in);
    const char *place = in->start + COUNT_OFFSET;
    in->at = in->start + HEADER_BYTES;
    TRY(crm_check_claim(in, place, facets, FACET_BYTES, "triangles"));
    TRY(crm_reserve_mesh(mesh, place, 3 * facets, facets));

    mesh->precision.has_floats = true;
    for (uint64_t i = 0; i < facets; i += RECORDS_PER_RUN)
        TRY(read_binary_facets(mesh, facets - i < RECORDS_PER_RUN ? facets - i : RECORDS_PER_RUN));
    /* Some writers sign off with a few bytes, too few to be a lost facet. */
    return bytes_left(in) < FACET_BYTES - 2 ? CAROM_OK : crm_expect_padding(in);
}

/* Accepts both "endloop" and "end loop". */
static bool accept_end(scanner *in, const char *keyword)
{
    const char *start = in->at;
    if (accept_word(in, keyword)) return true;
    if (accept_word(in, "end") && accept_word(in, keyword + strlen("end"))) return true;
    in->at = start;
    find_word(in);
    return false;
}

static carom_status read_text_facet(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    /* A normal may be missing, or hold any spelling of NaN. */
    for (int skipped = 0; !accept_word(in, "outer"); skipped++)
        if (skipped == 4 || take_word(in).length == 0) return EXPECTED(in, "\"outer loop\"");
    if (!accept_word(in, "loop")) return EXPECTED(in, "\"outer loop\"");

    while (accept_word(in, "vertex")) {
        TRY(crm_take_vertex(mesh));
        TRY(add_newest_as_corner(mesh));
    }
    if (mesh->corner_count < 3) return EXPECTED(in, "\"vertex\"");
    if (!accept_end(in, "endloop")) return EXPECTED(in, "\"endloop\"");
    if (!accept_end(in, "endfacet")) return EXPECTED(in, "\"endfacet\"");
    return crm_end_face(mesh);
}

/* A name fills the rest of its line, unless the writer broke no lines and facets follow. */
static span take_name(scanner *in)
{
    skip_blanks(in);
    span name = {in->at, 0};
    for (span word = take_word(in); word.length > 0; word = take_word(in)) {
        scanner ahead = *in;
        if (span_is(word, "facet") && span_is(take_word(&ahead), "normal")) {
            in->at = word.start;
            break;
        }
        name.length = (size_t)(in->at - name.start);
    }
    return name;
}

static carom_status read_solid(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    /* Joining files that lack a final line break hides "solid" in the name after "endsolid". */
    const bool opened = accept_word(in, "solid");
    const span name = opened ? take_name(in) : (span){in->at, 0};
    const size_t first_triangle = triangles_so_far(mesh);
    TRY(crm_add_label(&mesh->objects, name, first_triangle));

    while (accept_word(in, "facet")) TRY(read_text_facet(mesh));
    if (!opened && triangles_so_far(mesh) == first_triangle) return EXPECTED(in, "\"solid\"");
    if (!accept_end(in, "endsolid")) return EXPECTED(in, "\"facet\" or \"endsolid\"");
    take_name(in);
    return CAROM_OK;
}

carom_status crm_read_stl(mesh_builder *mesh)
{
    scanner *in = mesh->in;
    /* The last byte is left out, since text may end in a zero. */
    const size_t size = bytes_left(in);
    const size_t sniffed = size > SNIFFED_BYTES ? SNIFFED_BYTES : size - (size > 0);
    if (crm_is_whole_binary_stl(in) || memchr(in->at, '\0', sniffed)) return read_binary(mesh);

    TRY(crm_begin_text(in));
    while (find_word(in))
        if (!skip_utf8_mark(in)) TRY(read_solid(mesh));
    return CAROM_OK;
}
