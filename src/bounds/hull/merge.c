/* From the triangles of a hull to its polygons. */
#include "base/disjoint_sets.h"
#include "bounds/hull/steps.h"
#include "math/predicates.h"

static bool is_flat_edge(const vec3 *points, const hull_skin *skin, uint32_t edge)
{
    const uint32_t *c = skin->items[edge / 3].corners;
    const uint32_t opposite = edge_start(skin, next_edge(next_edge(twin_edge(skin, edge))));
    return crm_orient3d(points[c[0]], points[c[1]], points[c[2]], points[opposite]) == 0;
}

static bool is_in_use(const hull_skin *skin, uint32_t edge)
{
    return skin->items[edge / 3].corners[0] != CAROM_NO_INDEX;
}

static uint32_t plane_beyond(const hull_skin *skin, disjoint_sets planes, uint32_t edge)
{
    return sets_find(planes, twin_edge(skin, edge) / 3).root;
}

/* Walks around a plane from an edge on its border. The border turns exactly where the plane beyond
 * it changes, so no arithmetic is needed to drop the points on straight stretches. */
static carom_status trace(const hull_skin *skin, disjoint_sets planes, uint32_t start,
                          hull_polygons *polygons)
{
    const uint32_t plane = sets_find(planes, start / 3).root;
    const size_t first = polygons->corners.count;
    uint32_t edge = start;
    do {
        const uint32_t before = plane_beyond(skin, planes, edge);
        edge = next_edge(edge);
        while (plane_beyond(skin, planes, edge) == plane) edge = next_edge(twin_edge(skin, edge));
        if (plane_beyond(skin, planes, edge) != before)
            TRY(LIST_PUSH(&polygons->corners, edge_start(skin, edge)));
    } while (edge != start);
    return end_polygon(polygons, first);
}

carom_status crm_hull_merge(const vec3 *points, const hull_skin *skin, hull_polygons *polygons)
{
    const uint32_t edges = 3 * (uint32_t)skin->count;
    disjoint_sets planes;
    TRY(sets_create(&planes, edges / 3));
    for (uint32_t edge = 0; edge < edges; edge++)
        if (is_in_use(skin, edge) && edge < twin_edge(skin, edge) &&
            is_flat_edge(points, skin, edge))
            sets_join(planes, edge / 3, twin_edge(skin, edge) / 3, false);

    bool *traced = NULL;
    carom_status status = ALLOCATE_ZEROED(traced, skin->count);
    for (uint32_t edge = 0; edge < edges && status == CAROM_OK; edge++) {
        const uint32_t plane = sets_find(planes, edge / 3).root;
        if (!is_in_use(skin, edge) || traced[plane] || plane_beyond(skin, planes, edge) == plane)
            continue;
        traced[plane] = true;
        status = trace(skin, planes, edge, polygons);
    }
    carom_free(traced);
    carom_free(planes.links);
    return status;
}
