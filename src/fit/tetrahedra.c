#include "fit/tetrahedra.h"

#include "base/sort.h"
#include "base/view.h"
#include "carom/surface.h"

/* A part of the cube of its longest edge: the volume below which a tetrahedron is flat. */
static const double FLAT = 1e-12;

static const int FACES[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}};

void crm_filling_free(filling *made)
{
    carom_free(made->inner.items);
    carom_free(made->hanging.items);
    carom_free(made->tetrahedra.items);
    carom_free(made->twins);
}

/* view_indices() has room for only three. */
static carom_status read_corners(carom_view rows, size_t row, size_t vertex_count,
                                 uint32_t *corners)
{
    double given[4];
    if (!view_holds_integers(rows))
        return FAIL(CAROM_INVALID_INPUT, "the tetrahedra must be integers");
    view_read(rows, row, 4, given);
    for (int k = 0; k < 4; k++) {
        if (given[k] < 0 || given[k] >= (double)vertex_count)
            return FAIL(CAROM_INVALID_INPUT,
                        "row %zu of the tetrahedra has the vertex index %.0f, which is not from 0 "
                        "to %.0f",
                        row, given[k], (double)vertex_count - 1);
        corners[k] = (uint32_t)given[k];
    }
    return CAROM_OK;
}

carom_status crm_read_tetrahedra(carom_view rows, size_t count, const vec3 *vertices,
                                 size_t vertex_count, tetrahedron_list *read)
{
    if (count == 0 || count > CAROM_MAX_SURFACE_COUNT / 4)
        return FAIL(CAROM_INVALID_INPUT, "there are %zu tetrahedra, but must be from 1 to %d",
                    count, CAROM_MAX_SURFACE_COUNT / 4);
    TRY(view_check(rows, count, "tetrahedra"));
    TRY(LIST_RESERVE(read, count));
    for (size_t row = 0; row < count; row++) {
        tetrahedron own;
        uint32_t *c = own.corners;
        TRY(read_corners(rows, row, vertex_count, c));
        const vec3 corners[4] = {vertices[c[0]], vertices[c[1]], vertices[c[2]], vertices[c[3]]};
        double longest = 0;
        for (int i = 0; i < 16; i++)
            longest = scalar_max(longest, norm(sub(corners[i / 4], corners[i % 4])));
        const double volume = six_volumes(corners);
        if (!(fabs(volume) > FLAT * longest * longest * longest) || longest < CAROM_MIN_SIZE)
            return FAIL(CAROM_INVALID_INPUT,
                        "tetrahedron %zu is flat: its vertices %u, %u, %u and %u have no volume",
                        row, (unsigned)c[0], (unsigned)c[1], (unsigned)c[2], (unsigned)c[3]);
        read->items[read->count++] = volume > 0 ? own : (tetrahedron){{c[1], c[0], c[2], c[3]}};
    }
    return CAROM_OK;
}

/* A face is four times its tetrahedron, plus 0 to 3. Its corners come in rising order. */
static void name_face(const tetrahedron_list *all, const uint32_t *twins, uint64_t face,
                      uint32_t sorted[3])
{
    for (int k = 0; k < 3; k++) {
        const uint32_t vertex = all->items[face / 4].corners[FACES[face % 4][k]];
        int at = k;
        for (; at > 0 && sorted[at - 1] > (twins ? twins[vertex] : vertex); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = twins ? twins[vertex] : vertex;
    }
}

static carom_status find_skin(const tetrahedron_list *all, const uint32_t *twins, keyed *order,
                              uint32_t **corners, size_t *triangle_count)
{
    const size_t count = 4 * all->count;
    uint32_t own[3], next[3];
    for (size_t i = 0; i < count; i++) order[i].value = i;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            name_face(all, twins, order[i].value, own);
            order[i].key = pass ? pair_key(own[0], own[1]) : own[2];
        }
        TRY(crm_sort_keyed(order, count));
    }
    size_t kept = 0;
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        name_face(all, twins, order[begin].value, own);
        for (end = begin + 1; end < count; end++) {
            name_face(all, twins, order[end].value, next);
            if (memcmp(own, next, sizeof own) != 0) break;
        }
        if (end - begin > 2)
            return FAIL(
                CAROM_INVALID_INPUT,
                "%zu tetrahedra share the face of the vertices %u, %u and %u, so they overlap",
                end - begin, (unsigned)own[0], (unsigned)own[1], (unsigned)own[2]);
        if (end - begin == 1) order[kept++] = order[begin];
    }
    if (kept == 0) return FAIL(CAROM_INVALID_INPUT, "each of the tetrahedra is given twice");
    TRY(ALLOCATE(*corners, 3 * kept));
    for (size_t i = 0; i < 3 * kept; i++) {
        const uint64_t face = order[i / 3].value;
        (*corners)[i] = all->items[face / 4].corners[FACES[face % 4][i % 3]];
    }
    *triangle_count = kept;
    return CAROM_OK;
}

carom_status crm_skin_of_tetrahedra(const tetrahedron_list *all, const uint32_t *twins,
                                    uint32_t **corners, size_t *triangle_count)
{
    keyed *order = NULL;
    *corners = NULL;
    TRY(ALLOCATE(order, 4 * all->count));
    const carom_status status = find_skin(all, twins, order, corners, triangle_count);
    carom_free(order);
    return status;
}
