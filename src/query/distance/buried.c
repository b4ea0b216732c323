/* A shape inside a solid mesh, with no contact between their surfaces. */
#include "query/distance/approach.h"
#include "shape/convex_shape.h"
#include "shape/curve/tube.h"
#include "shape/mesh/probe/inside.h"
#include "shape/nearest.h"

enum { FEW_PIECES = 16 };

/* Looks for a point of `inner` in `outer`, and gives it in the outer one's frame. */
static bool any_buried(const carom_shape *outer, const carom_shape *inner,
                       const transform *inner_to_outer, vec3 *point)
{
    if (outer->kind != KIND_MESH || !as_mesh(outer)->info.solid) return false;
    if (inner->kind != KIND_MESH) {
        *point = transform_point(inner_to_outer, inner->kind == KIND_TUBE
                                                     ? as_tube(inner)->body.nodes->ends->center
                                                     : body_of(inner)->inner);
        return crm_mesh_contains(as_mesh(outer), *point);
    }
    const triangle_mesh *mesh = as_mesh(inner);
    carom_ball clear = {{0, 0, 0}, 0};
    for (size_t i = 0; i < mesh->pieces.count; i++) {
        /* Unlike a corner, the middle of a face cannot poke out through a crack. */
        vec3 corners[3];
        centred_corners(mesh, mesh->pieces.items[i], corners);
        *point = transform_point(inner_to_outer, combined(vec3_splat(1.0 / 3), corners));
        if (!may_be_inside(outer, *point) || norm(sub(*point, clear.center)) < clear.radius)
            continue;
        if (crm_mesh_contains(as_mesh(outer), *point)) return true;
        /* Among many pieces, one answer serves for all that no surface parts from it. */
        if (mesh->pieces.count - i > FEW_PIECES)
            clear = (carom_ball){
                *point,
                crm_probe_point(outer, (point_probe){*point, INFINITY, PROBE_UNSIGNED}).distance};
    }
    return false;
}

bool crm_find_buried(const shape_pair *pair, vec3 *point)
{
    if (!pair_has(pair, KIND_MESH) || sphere_distance(pair) > 0) return false;
    if (any_buried(pair->a, pair->b, &pair->b_to_a, point)) return true;
    const transform a_to_b = transform_inverse(&pair->b_to_a);
    if (!any_buried(pair->b, pair->a, &a_to_b, point)) return false;
    *point = transform_point(&pair->b_to_a, *point);
    return true;
}
