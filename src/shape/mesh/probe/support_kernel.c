/* The vertex of a mesh that is farthest along a direction. */
#include "bounds/bvh/obb_tests.h"
#include "bounds/bvh/walk.h"
#include "shape/mesh/mesh.h"

typedef struct waiting {
    float bound; /* Minus how far its box reaches. */
    tree_node node;
} waiting;

typedef struct support_search {
    fvec3 unit;
    const triangle_mesh *mesh;
    vec3 direction;
    double farthest;
    float threshold; /* Whatever reaches less far than this in floats is not the answer. */
    shape_point best;
} support_search;

LANE_INLINE void search_leaf(support_search *search, tree_node node)
{
    const mesh_leaf *leaf = &search->mesh->leaves[node_index(node)];
    for (int k = 0; k < 3; k++) {
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
            const floats reach = dot(fvec3_load(&leaf->corners[k], at), search->unit);
            const float threshold = floats_greatest(reach) - (float)FLOAT_SLACK;
            if (threshold > search->threshold) search->threshold = threshold;
            FOR_EACH_BIT (lane, floats_bits(lane_at_most(floats_splat(search->threshold), reach))) {
                const vec3 point = centred_vertex(search->mesh, leaf->vertices[k][at + lane]);
                if (dot(point, search->direction) <= search->farthest) continue;
                search->farthest = dot(point, search->direction);
                search->best =
                    (shape_point){point, CAROM_NO_INDEX,
                                  given_triangle(search->mesh, leaf->triangles[at + lane])};
            }
        }
    }
}

shape_point KERNEL(crm_mesh_support)(const triangle_mesh *mesh, vec3 direction)
{
    support_search search = {.unit = fvec3_splat(unit_or(direction, vec3_of(0, 0, 1))),
                             .mesh = mesh,
                             .direction = direction,
                             .farthest = -INFINITY,
                             .threshold = -2};
    TREE_WALK(waiting) walk;
    waiting next = (waiting){-2, node_in(&mesh->tree, root_slot(&mesh->tree))};
    for (WALK_START(walk, next); WALK_NEXT(walk, next);) {
        if (-next.bound < search.threshold) continue;
        if (node_is_leaf(next.node)) {
            search_leaf(&search, next.node);
            continue;
        }
        const obb_branch *branch = &mesh->tree.branches[node_index(next.node)];
        float reaches[BLOCK];
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
            const obb_lanes box = obb_load(branch, at, floats_splat(1));
            floats_store(reaches + at,
                         dot(box.centre, search.unit) +
                             dot(magnitudes(projected(search.unit, box.axes)), box.half));
        }
        for (unsigned lane = 0; lane < node_width(next.node); lane++) {
            const waiting child = {-reaches[lane], branch->children[lane]};
            if (reaches[lane] >= search.threshold) WALK_ADD_IN_ORDER(walk, child);
        }
    }
    return search.best;
}
