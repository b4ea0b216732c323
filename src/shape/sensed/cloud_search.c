/* Searches of a point cloud's tree. */
#include "bounds/bvh/aabb_measures.h"
#include "bounds/bvh/walk.h"
#include "shape/sensed/point_cloud.h"

typedef struct waiting {
    double bound;
    uint32_t id; /* A node or a member. */
    bool is_member;
} waiting;

typedef struct node_contents {
    const aabb_block *boxes;
    const uint32_t *ids;
} node_contents;

static node_contents contents_of(const aabb_tree *tree, tree_node node)
{
    const uint32_t index = node_index(node);
    if (node_is_leaf(node))
        return (node_contents){&tree->leaves[index].boxes, tree->leaves[index].items};
    return (node_contents){&tree->branches[index].boxes, tree->branches[index].children};
}

uint32_t crm_nearest_ball(const compound_shape *cloud, vec3 point, double reach)
{
    block_measure *const measure = ACTIVE_KERNEL(crm_box_distances);
    const aabb query = seen_by_centres(cloud, (aabb){point, point});
    uint32_t best = CAROM_NO_INDEX;
    double least = INFINITY;
    TREE_WALK(waiting) walk;
    waiting next = {0, cloud->tree.top, false};
    for (WALK_START(walk, next); WALK_NEXT(walk, next);) {
        if (next.bound > reach) continue;
        const node_contents node = contents_of(&cloud->tree, next.id);
        double bounds[BLOCK];
        const unsigned near = measure(&query, node.boxes, node_width(next.id), reach, bounds);
        FOR_EACH_BIT (lane, near & node_lanes(next.id)) {
            const waiting child = {bounds[lane], node.ids[lane], false};
            if (!node_is_leaf(next.id)) {
                WALK_ADD_IN_ORDER(walk, child);
            } else if (child.bound <= reach) {
                const double distance = norm(sub(point, member_origin(cloud, child.id)));
                if (distance > least || (distance == least && child.id > best)) continue;
                least = distance;
                best = child.id;
                reach = scalar_min(reach, distance * ROUND_UP);
            }
        }
    }
    return best;
}

/* The box around a slanting shape holds far more of a cloud than the shape does. This is no more
 * than the distance of any of some centres from the shape itself. It tries the shape's own box, and
 * then for a convex shape one probe, since a distance changes no faster than its point moves. */
static double bound_in_frame(const carom_shape *other, const transform *frame, aabb centres,
                             double reach)
{
    const vec3 middle = untransform_point(frame, aabb_centre(centres));
    const vec3 half = magnitudes(scaled(sub(centres.upper, centres.lower), 0.5));
    double bound = -INFINITY;
    if (shape_is_finite(other)) {
        const vec3 spread[3] = {magnitudes(frame->axes[0]), magnitudes(frame->axes[1]),
                                magnitudes(frame->axes[2])};
        const vec3 beyond = highest(sub(sub(other->bounds.lower, other->centre), middle),
                                    sub(middle, sub(other->bounds.upper, other->centre)));
        const vec3 gaps = sub(beyond, projected(half, spread));
        bound = largest(gaps) > 0 ? norm(highest(gaps, vec3_splat(0))) : largest(gaps);
    }
    if (bound > reach || other->type == CAROM_BOX || !shape_is_convex(other)) return bound;
    if (!other->ops->point) return bound; /* An element of a moving surface is only a body. */
    return scalar_max(bound,
                      crm_shape_nearest(other, middle).distance - norm(half) - other->unevenness);
}

carom_status crm_balls_near(const compound_shape *cloud, const carom_shape *other,
                            const transform *frame, aabb box, double error, double *reach,
                            item_visitor *visit, void *data)
{
    block_measure *const measure = ACTIVE_KERNEL(crm_box_distances);
    const double radius = cloud_radius(cloud);
    const bool is_ball = other->type == CAROM_SPHERE;
    const double rounding = radius + (is_ball ? other->radius + 2 * error : 0);
    const aabb query = seen_by_centres(cloud, is_ball ? (aabb){frame->origin, frame->origin} : box);
    TREE_WALK(waiting) walk;
    waiting next = {0, cloud->tree.top, false};
    for (WALK_START(walk, next); *reach >= 0 && WALK_NEXT(walk, next);) {
        if (next.bound > *reach) continue;
        if (next.is_member) {
            TRY(visit(data, next.id, reach));
            continue;
        }
        const node_contents node = contents_of(&cloud->tree, next.id);
        const double farthest = (*reach + rounding) * ROUND_UP;
        double bounds[BLOCK];
        const unsigned near = measure(&query, node.boxes, node_width(next.id), farthest, bounds);
        FOR_EACH_BIT (lane, near & node_lanes(next.id)) {
            waiting child = {bounds[lane] - rounding, node.ids[lane], node_is_leaf(next.id)};
            if (!is_ball) {
                const aabb centres = seen_by_centres(cloud, aabb_block_get(node.boxes, lane));
                const double own =
                    bound_in_frame(other, frame, centres, farthest) - radius - 8 * error;
                /* Within the box, the deepest go first. */
                child.bound = bounds[lane] > 0 ? scalar_max(child.bound, own) : own;
            }
            if (child.bound <= *reach) WALK_ADD_IN_ORDER(walk, child);
        }
    }
    return CAROM_OK;
}

/* The bounds are negated, so that the node which reaches farthest is taken first. */
shape_point crm_cloud_support(const carom_shape *shape, vec3 direction)
{
    const compound_shape *cloud = as_compound(shape);
    const vec3 unit = unit_or(direction, vec3_of(0, 0, 1));
    uint32_t best = 0;
    double least = INFINITY;
    TREE_WALK(waiting) walk;
    waiting next = {-INFINITY, cloud->tree.top, false};
    for (WALK_START(walk, next); WALK_NEXT(walk, next);) {
        if (next.bound >= least) continue;
        const node_contents node = contents_of(&cloud->tree, next.id);
        for (unsigned lane = 0; lane < node_width(next.id); lane++) {
            waiting child = {0, node.ids[lane], false};
            if (node_is_leaf(next.id)) {
                child.bound = -dot(member_origin(cloud, child.id), unit);
                best = child.bound < least ? child.id : best;
                least = scalar_min(least, child.bound);
                continue;
            }
            const aabb box = seen_by_centres(cloud, aabb_block_get(node.boxes, lane));
            const vec3 terms = highest(times(box.lower, unit), times(box.upper, unit));
            child.bound = -(terms.x + terms.y + terms.z);
            if (child.bound < least) WALK_ADD_IN_ORDER(walk, child);
        }
    }
    return (shape_point){along(member_origin(cloud, best), unit, cloud_radius(cloud)), best,
                         CAROM_NO_INDEX};
}
