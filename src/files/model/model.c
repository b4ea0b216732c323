/* Collecting what a reader finds. */
#include "files/model/model.h"

#include "base/sort.h"

carom_status crm_spend(model *made, size_t count)
{
    if (count > made->allowance)
        return DAMAGED("its meshes claim more than the limit of %d vertices and triangles beyond "
                       "one for each byte of the file",
                       MAX_REPEATED);
    made->allowance -= count;
    return CAROM_OK;
}

static carom_status allow(model *made, size_t count, size_t so_far, const char *what)
{
    TRY(crm_spend(made, count));
    if (so_far + count <= CAROM_MAX_TRIANGLES) return CAROM_OK;
    return DAMAGED("a file may have at most %d %s", CAROM_MAX_TRIANGLES, what);
}

carom_status crm_add_vertices(model *made, size_t count, vec3 **vertices)
{
    TRY(allow(made, count, made->vertices.count, "vertices"));
    TRY(LIST_RESERVE(&made->vertices, count + !count));
    *vertices = made->vertices.items + made->vertices.count;
    made->vertices.count += count;
    return CAROM_OK;
}

carom_status crm_add_triangles(model *made, size_t count, uint32_t **corners)
{
    TRY(allow(made, count, made->corners.count / 3, "triangles"));
    TRY(LIST_RESERVE(&made->corners, 3 * count + !count));
    *corners = made->corners.items + made->corners.count;
    made->corners.count += 3 * count;
    return CAROM_OK;
}

void crm_reverse_triangles(model *made, size_t first)
{
    uint32_t *corners = made->corners.items;
    for (size_t i = first; i < made->corners.count; i += 3) {
        const uint32_t second = corners[i + 1];
        corners[i + 1] = corners[i + 2];
        corners[i + 2] = second;
    }
}

static carom_status check_corners(const uint32_t *corners, size_t count, size_t vertex_count)
{
    /* Not by their maximum, for which the baseline of x86-64 has no vector instruction. */
    const uint32_t limit = vertex_count < UINT32_MAX ? (uint32_t)vertex_count : UINT32_MAX;
    uint32_t beyond = 0, highest = 0;
    for (size_t i = 0; i < count; i++) beyond |= -(uint32_t)(corners[i] >= limit);
    if (!beyond) return CAROM_OK;
    for (size_t i = 0; i < count; i++) highest = corners[i] > highest ? corners[i] : highest;
    return DAMAGED("vertex index %u is out of range: there are %zu vertices", highest,
                   vertex_count);
}

static carom_status keep_used(arena *memory, uint32_t *corners, size_t count, keyed *order,
                              vertex_choice *choice)
{
    for (size_t i = 0; i < count; i++) order[i] = (keyed){corners[i], i};
    TRY(crm_sort_keyed(order, count));
    uint32_t *indices = NULL, used = 0;
    TRY(ARENA_ALLOCATE(memory, indices, count));
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || order[i].key != order[i - 1].key) indices[used++] = (uint32_t)order[i].key;
        corners[order[i].value] = used - 1;
    }
    *choice = (vertex_choice){indices, used};
    return CAROM_OK;
}

carom_status crm_choose_vertices(model *made, size_t first, size_t count, vertex_choice *choice)
{
    const size_t corner_count = made->corners.count - first;
    *choice = (vertex_choice){NULL, corner_count ? count : 0};
    if (corner_count == 0) return CAROM_OK;
    uint32_t *corners = made->corners.items + first;
    TRY(check_corners(corners, corner_count, count));
    if (corner_count < count) {
        keyed *order = NULL;
        TRY(ALLOCATE(order, corner_count));
        const carom_status status = keep_used(&made->memory, corners, corner_count, order, choice);
        carom_free(order);
        TRY(status);
    }
    const uint32_t before = (uint32_t)(made->vertices.count - made->open.first_vertex);
    for (size_t i = 0; before > 0 && i < corner_count; i++) corners[i] += before;
    return CAROM_OK;
}

carom_status crm_close_mesh(model *made, uint32_t *mesh)
{
    model_mesh own = made->open;
    own.vertex_count = made->vertices.count - own.first_vertex;
    own.corner_count = made->corners.count - own.first_corner;
    if (own.corner_count == 0) made->vertices.count = own.first_vertex;
    made->open =
        (model_mesh){.first_vertex = made->vertices.count, .first_corner = made->corners.count};
    *mesh = CAROM_NO_INDEX;
    if (own.corner_count == 0) return CAROM_OK;
    TRY(check_corners(made->corners.items + own.first_corner, own.corner_count, own.vertex_count));
    own.bounds = aabb_empty();
    for (size_t i = 0; i < own.vertex_count; i++) {
        const vec3 point = made->vertices.items[own.first_vertex + i];
        if (!vec3_in_range(point))
            return DAMAGED("vertex %zu has a coordinate that is malformed, NaN or past 1e50", i);
        own.bounds = (aabb){lowest(own.bounds.lower, point), highest(own.bounds.upper, point)};
    }
    *mesh = (uint32_t)made->meshes.count;
    return LIST_PUSH(&made->meshes, own);
}

carom_status crm_add_node(model *made, const char *name, uint32_t mesh, uint32_t *node)
{
    *node = (uint32_t)made->nodes.count;
    return LIST_PUSH(&made->nodes,
                     (model_node){name, mesh, CAROM_NO_INDEX, CAROM_NO_INDEX, 0, 0, 0});
}

carom_status crm_link_node(model *made, uint32_t parent, model_link link)
{
    const uint32_t index = (uint32_t)made->links.count;
    if (index == 2 * MAX_PLACEMENTS)
        return DAMAGED("it has more than the limit of %d nodes and instances", 2 * MAX_PLACEMENTS);
    link.next = CAROM_NO_INDEX;
    TRY(LIST_PUSH(&made->links, link));
    model_node *own = &made->nodes.items[parent];
    *(own->last_link == CAROM_NO_INDEX ? &own->first_link
                                       : &made->links.items[own->last_link].next) = index;
    own->last_link = index;
    return CAROM_OK;
}

void crm_free_model(model *made)
{
    void *const lists[] = {made->vertices.items, made->corners.items, made->meshes.items,
                           made->nodes.items,    made->links.items,   made->parts.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++) carom_free(lists[i]);
    carom_mesh_file_destroy(made->flat);
    crm_free_blocks(&made->blocks);
    crm_arena_free(&made->memory);
    *made = (model){0};
}
