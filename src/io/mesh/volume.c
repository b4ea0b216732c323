#include "io/mesh/volume.h"

#include "fit/tetrahedra.h"

enum { CORNERS = 4, MOST_NODES = 10 };

/* A cell of the second order is a tetrahedron at each corner, and an octahedron between them. */
static const int TIPS[4][CORNERS] = {{0, 4, 6, 7}, {4, 1, 5, 9}, {6, 5, 2, 8}, {7, 9, 8, 3}};
static const int DIAGONALS[3][2] = {{4, 8}, {5, 7}, {6, 9}};

static carom_status sort_nodes(const scanner *in, tagged_volume *found)
{
    keyed *nodes = found->nodes.items;
    TRY(crm_sort_keyed(nodes, found->nodes.count));
    for (size_t i = 1; i < found->nodes.count; i++)
        if (nodes[i].key == nodes[i - 1].key)
            return REFUSE(in, NULL, "two nodes have the tag %llu",
                          (unsigned long long)nodes[i].key);
    return CAROM_OK;
}

/* Or CAROM_NO_INDEX. */
static uint32_t vertex_of(const tagged_volume *found, uint64_t tag)
{
    const keyed *nodes = found->nodes.items;
    size_t low = 0;
    for (size_t high = found->nodes.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (nodes[middle].key < tag)
            low = middle + 1;
        else
            high = middle;
    }
    return low < found->nodes.count && nodes[low].key == tag ? (uint32_t)nodes[low].value
                                                             : CAROM_NO_INDEX;
}

/* One of the four tetrahedra around a diagonal of the octahedron. They turn alike. */
static tetrahedron around(const uint32_t *nodes, int diagonal, int quarter)
{
    tetrahedron made = {{nodes[DIAGONALS[diagonal][0]], nodes[DIAGONALS[diagonal][1]]}};
    for (int k = 0; k < 2; k++) {
        const int side = (quarter + k) % 4;
        made.corners[2 + k] = nodes[DIAGONALS[(diagonal + 1 + side % 2) % 3][side / 2]];
    }
    return made;
}

/* The shortest gives the best shapes, unless curved edges fold a tetrahedron around it. */
static int choose_diagonal(const vec3 *vertices, const uint32_t *nodes)
{
    int best = 0;
    double shortest = INFINITY;
    for (int diagonal = 0; diagonal < 3; diagonal++) {
        int signs = 0;
        for (int quarter = 0; quarter < 4; quarter++) {
            const tetrahedron own = around(nodes, diagonal, quarter);
            vec3 corners[CORNERS];
            for (int k = 0; k < CORNERS; k++) corners[k] = vertices[own.corners[k]];
            const double volume = six_volumes(corners);
            signs += (volume > 0) - (volume < 0);
        }
        const int *ends = DIAGONALS[diagonal];
        const double length = squared(sub(vertices[nodes[ends[0]]], vertices[nodes[ends[1]]]));
        if ((signs != 4 && signs != -4) || length >= shortest) continue;
        shortest = length;
        best = diagonal;
    }
    return best;
}

static carom_status split_cell(const vec3 *vertices, const uint32_t *nodes, tetrahedron_list *all)
{
    const int diagonal = choose_diagonal(vertices, nodes);
    for (int i = 0; i < 4; i++) {
        const int *tip = TIPS[i];
        TRY(LIST_PUSH(all,
                      (tetrahedron){{nodes[tip[0]], nodes[tip[1]], nodes[tip[2]], nodes[tip[3]]}}));
        TRY(LIST_PUSH(all, around(nodes, diagonal, i)));
    }
    return CAROM_OK;
}

static carom_status list_cells(const mesh_builder *mesh, const tagged_volume *found,
                               tetrahedron_list *all)
{
    const uint64_t *tag = found->tags.items;
    for (size_t i = 0; i < found->cells.count; i++) {
        const tagged_cell cell = found->cells.items[i];
        uint32_t nodes[MOST_NODES] = {0};
        for (uint32_t k = 0; k < cell.node_count; k++, tag++) {
            nodes[k] = vertex_of(found, *tag);
            if (nodes[k] == CAROM_NO_INDEX)
                return REFUSE(mesh->in, cell.place,
                              "a tetrahedron has the node %llu, which is not in the file",
                              (unsigned long long)*tag);
        }
        if (cell.node_count == CORNERS)
            TRY(LIST_PUSH(all, (tetrahedron){{nodes[0], nodes[1], nodes[2], nodes[3]}}));
        else
            TRY(split_cell((const vec3 *)mesh->coordinates.items, nodes, all));
    }
    return CAROM_OK;
}

/* The lower two corners or the higher two. */
static uint64_t half_key(tetrahedron own, bool lower)
{
    uint32_t sorted[CORNERS];
    for (int k = 0; k < CORNERS; k++) {
        int at = k;
        for (; at > 0 && sorted[at - 1] > own.corners[k]; at--) sorted[at] = sorted[at - 1];
        sorted[at] = own.corners[k];
    }
    return lower ? pair_key(sorted[0], sorted[1]) : pair_key(sorted[2], sorted[3]);
}

/* Version 2.2 lists an element once for each physical group that it is in. The first is kept. */
static carom_status drop_repeats(tetrahedron_list *all, keyed *order)
{
    tetrahedron *items = all->items;
    for (size_t i = 0; i < all->count; i++) order[i].value = i;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < all->count; i++)
            order[i].key = half_key(items[order[i].value], pass);
        TRY(crm_sort_keyed(order, all->count));
    }
    for (size_t i = all->count; i-- > 1;) {
        tetrahedron *own = &items[order[i].value];
        if (order[i].key == order[i - 1].key &&
            half_key(*own, false) == half_key(items[order[i - 1].value], false))
            own->corners[0] = CAROM_NO_INDEX;
    }
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (items[i].corners[0] != CAROM_NO_INDEX) items[kept++] = items[i];
    all->count = kept;
    return CAROM_OK;
}

static carom_status add_with_skin(mesh_builder *mesh, const tetrahedron_list *given)
{
    const vec3 *vertices = (const vec3 *)mesh->coordinates.items;
    const size_t vertex_count = vertices_so_far(mesh);
    tetrahedron_list all = {0};
    uint32_t *twins = NULL;
    size_t triangles = 0;
    TRY(ALLOCATE(twins, vertex_count));
    carom_status status = crm_read_tetrahedra(carom_view_u32(given->items->corners, CORNERS),
                                              given->count, vertices, vertex_count, &all);
    if (status == CAROM_OK) status = crm_find_twins(vertices, (uint32_t)vertex_count, twins);
    if (status == CAROM_OK)
        status = crm_skin_of_tetrahedra(&all, twins, &mesh->indices.items, &triangles);
    carom_free(twins);
    mesh->indices.count = mesh->indices.capacity = 3 * triangles;
    mesh->tetrahedra = (uint32_t *)all.items;
    mesh->tetrahedron_count = all.count;
    if (status != CAROM_INVALID_INPUT) return status;
    return REFUSE(mesh->in, NULL, "%s (counted from 0, and not by tag)", carom_last_error());
}

carom_status crm_add_volume(mesh_builder *mesh, tagged_volume *found)
{
    if (found->cells.count == 0)
        return REFUSE(mesh->in, NULL,
                      "the file has no tetrahedron; mesh it in three dimensions, and put its "
                      "volumes in a physical group if anything else is in one");
    TRY(sort_nodes(mesh->in, found));
    tetrahedron_list all = {0};
    keyed *order = NULL;
    carom_status status = list_cells(mesh, found, &all);
    if (status == CAROM_OK) status = ALLOCATE(order, all.count);
    if (status == CAROM_OK) status = drop_repeats(&all, order);
    carom_free(order);
    if (status == CAROM_OK) status = add_with_skin(mesh, &all);
    carom_free(all.items);
    return status;
}

void crm_free_tagged_volume(tagged_volume *found)
{
    carom_free(found->nodes.items);
    carom_free(found->cells.items);
    carom_free(found->tags.items);
}
