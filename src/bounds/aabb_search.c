/* Searches of a box tree for one query at a time, with a reach that shrinks as they go. */
#include "bounds/aabb_tree.h"
#include "bounds/waiting.h"

/* Gives, for each box of a block, a reach below which the query cannot meet it; NaN for never. */
typedef void block_bounds(const void *query, const aabb_block *boxes, double bounds[BLOCK]);

typedef struct waiting {
    double bound;
    uint32_t id; /* A node or an item. */
    bool is_item;
} waiting;

static carom_status search(const aabb_tree *tree, block_bounds *measure, const void *query,
                           double *reach, item_visitor *visit, void *data)
{
    if (tree->leaf_count == 0) return CAROM_OK;
    waiting stack[MAX_WAITING_NODES + BLOCK];
    size_t count = 0;
    stack[count++] = (waiting){0, tree->top, false};
    while (count > 0) {
        const waiting next = stack[--count];
        if (next.bound > *reach) continue;
        if (next.is_item) {
            TRY(visit(data, next.id, reach));
            continue;
        }
        const bool leaf = node_is_leaf(next.id);
        const uint32_t index = node_index(next.id);
        const uint32_t *ids = leaf ? tree->leaves[index].items : tree->branches[index].children;
        double bounds[BLOCK];
        measure(query, leaf ? &tree->leaves[index].boxes : &tree->branches[index].boxes, bounds);
        const size_t floor = count;
        for (unsigned lane = 0; lane < node_width(next.id); lane++) {
            const waiting child = {bounds[lane], ids[lane], leaf};
            if (child.bound <= *reach) PUSH_IN_ORDER(stack, count, floor, child);
        }
    }
    return CAROM_OK;
}

/* Covers the few roundings in a bound. */
static const double ROUNDED_DOWN = 1 - 0x1p-49;

static void distances(const void *query, const aabb_block *boxes, double bounds[BLOCK])
{
    const aabb box = *(const aabb *)query;
    for (unsigned lane = 0; lane < BLOCK; lane++)
        bounds[lane] = aabb_distance(box, aabb_block_get(boxes, lane)) * ROUNDED_DOWN;
}

carom_status crm_aabb_tree_near(const aabb_tree *tree, aabb box, double *reach, item_visitor *visit,
                                void *data)
{
    return search(tree, distances, &box, reach, visit, data);
}

typedef struct thick_ray {
    vec3 start, inverse;
    double thickness;
} thick_ray;

static void entries(const void *query, const aabb_block *boxes, double bounds[BLOCK])
{
    const thick_ray *ray = query;
    for (unsigned lane = 0; lane < BLOCK; lane++) {
        const aabb box = aabb_block_get(boxes, lane);
        const aabb seen = aabb_grown((aabb){sub(box.lower, ray->start), sub(box.upper, ray->start)},
                                     ray->thickness);
        const vec3 low = times(seen.lower, ray->inverse), high = times(seen.upper, ray->inverse);
        const double enters = scalar_max(largest(lowest(low, high)), 0) * ROUNDED_DOWN;
        bounds[lane] = enters <= -largest(negated(highest(low, high))) ? enters : NAN;
    }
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
    const thick_ray ray = {start, inverse, thickness};
    return search(tree, entries, &ray, reach, visit, data);
}
