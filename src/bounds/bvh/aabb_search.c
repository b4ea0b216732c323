/* Searches of a box tree for one query at a time, with a reach that shrinks as they go. */
#include "bounds/bvh/aabb_measures.h"
#include "bounds/bvh/walk.h"

typedef struct waiting {
    double bound;
    uint32_t id; /* A node or an item. */
    bool is_item;
} waiting;

static carom_status search(const aabb_tree *tree, block_measure *measure, const void *query,
                           double *reach, item_visitor *visit, void *data)
{
    if (tree->leaf_count == 0) return CAROM_OK;
    TREE_WALK(waiting) walk;
    waiting next = (waiting){0, tree->top, false};
    for (WALK_START(walk, next); WALK_NEXT(walk, next);) {
        if (next.bound > *reach) continue;
        if (next.is_item) {
            TRY(visit(data, next.id, reach));
            continue;
        }
        const bool leaf = node_is_leaf(next.id);
        const uint32_t index = node_index(next.id);
        const uint32_t *ids = leaf ? tree->leaves[index].items : tree->branches[index].children;
        const aabb_block *boxes = leaf ? &tree->leaves[index].boxes : &tree->branches[index].boxes;
        double bounds[BLOCK];
        const unsigned near = measure(query, boxes, node_width(next.id), *reach, bounds);
        FOR_EACH_BIT (lane, near & node_lanes(next.id)) {
            const waiting child = {bounds[lane], ids[lane], leaf};
            WALK_ADD_IN_ORDER(walk, child);
        }
    }
    return CAROM_OK;
}

carom_status crm_aabb_tree_near(const aabb_tree *tree, aabb box, double *reach, item_visitor *visit,
                                void *data)
{
    return search(tree, ACTIVE_KERNEL(crm_box_distances), &box, reach, visit, data);
}

/* Finite, so that a ray along a face of a box gives no NaN. */
static double slope_inverse(double slope)
{
    return scalar_clamp(1 / slope, -1e200, 1e200);
}

carom_status crm_aabb_tree_along(const aabb_tree *tree, vec3 start, vec3 direction,
                                 double thickness, double *reach, item_visitor *visit, void *data)
{
    const vec3 inverse = {slope_inverse(direction.x), slope_inverse(direction.y),
                          slope_inverse(direction.z)};
    /* Far below the least size, but enough to keep such a ray inside for any length. */
    const thick_ray ray = {start, inverse, thickness + TINY_SCALE};
    return search(tree, ACTIVE_KERNEL(crm_box_entries), &ray, reach, visit, data);
}
