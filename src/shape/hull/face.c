/* The face of a hull that leads in some direction. */
#include "shape/convex_shape.h"

/* The sine by which an edge falls away from a vertex, times its own magnitude to spare a root. */
static double fall_of(vec3 edge, vec3 direction)
{
    const double drop = dot(edge, direction), square = squared(edge);
    return square > NO_SQUARE ? drop * fabs(drop) / square : 1;
}

/* That of the more nearly level of a face's two edges at a vertex. */
static double least_fall(const hull *h, const hull_face *face, uint32_t vertex, vec3 direction)
{
    const uint32_t *corners = h->corners + face->first, last = face->count - 1;
    uint32_t at = 0;
    while (corners[at] != vertex) at++;
    const vec3 before = h->vertices[corners[at > 0 ? at - 1 : last]];
    const vec3 after = h->vertices[corners[at < last ? at + 1 : 0]];
    return scalar_min(fall_of(sub(h->vertices[vertex], before), direction),
                      fall_of(sub(h->vertices[vertex], after), direction));
}

/* The better face on the most nearly level edge at the leading vertex. */
static const hull_face *leading_face(const convex_hull *solid, vec3 direction)
{
    const hull *h = faces_of(solid);
    const uint32_t vertex = support_index(
        solid->flattened_map.blocks ? &solid->flattened_map : &solid->base.body.hull, direction);
    const hull_face *best = NULL;
    double least = INFINITY;
    for (uint32_t i = h->vertex_starts[vertex]; i < h->vertex_starts[vertex + 1]; i++) {
        const hull_face *face = &h->faces[h->vertex_faces[i]];
        const double fall = least_fall(h, face, vertex, direction);
        if (best && (fall > least || (fall == least && dot(face->normal, direction) <=
                                                           dot(best->normal, direction))))
            continue;
        best = face;
        least = fall;
    }
    return best;
}

void crm_hull_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made)
{
    (void)piece;
    const convex_hull *solid = as_convex_hull(shape);
    const hull *h = faces_of(solid);
    if (h->face_count == 0) {
        for (uint32_t i = 0; i < h->vertex_count; i++) add_face_corner(made, solid->centred[i], i);
        return;
    }
    const hull_face *face = leading_face(solid, without_ties(direction));
    const uint64_t stride = face->count > MAX_FACE_CORNERS ? face->count : MAX_FACE_CORNERS;
    for (uint64_t i = 0; i < face->count && i < MAX_FACE_CORNERS; i++) {
        const uint32_t vertex = h->corners[face->first + i * stride / MAX_FACE_CORNERS];
        add_face_corner(made, sub(h->vertices[vertex], shape->centre), vertex);
    }
}
