/* One walk of a mesh's tree for a whole packet. The lanes take turns: the children of a node are
 * measured side by side from the packet's middle, and then each is measured from all its points.
 *
 * A distance from a convex body stays above its tangent plane at the middle. That plane costs three
 * products a point, and culls nearly every box and triangle that does not hold a nearest point. */
#include "bounds/bvh/obb_tests.h"
#include "bounds/bvh/walk.h"
#include "fit/packets.h"

enum { LAYERS = PACKET_POINTS / BLOCK };

typedef struct packet_walk {
    float_block points[LAYERS]; /* Measured from the middle, in the tree's floats. */
    float best[PACKET_POINTS];  /* Minus infinity for a point that is not wanted. */
    fvec3 middle;
    float radius, worst;
} packet_walk;

LANE_INLINE fvec3 points_at(const packet_walk *walk, unsigned at)
{
    return fvec3_load(&walk->points[at / BLOCK], at % BLOCK);
}

/* For each lane, a direction towards the packet's middle, and how far that is above the body. */
typedef struct tangent_planes {
    float_block normals;
    float heights[BLOCK];
} tangent_planes;

typedef struct waiting {
    float bound;
    tree_node node;
    float normal[3];
} waiting;

/* A triangle with what finding its nearest point takes; see primitive/closest.h. */
typedef struct ready_triangle {
    fvec3 first, base, side, rise;
    floats lean,
        inverses[4]; /* Of the squares of the base, the rise, the side and the third edge. */
} ready_triangle;

enum { READY_NUMBERS = sizeof(ready_triangle) / sizeof(floats) };

LANE_INLINE floats clamped(floats a, floats high)
{
    return lane_min(lane_max(a, floats_splat(0)), high);
}

LANE_INLINE fvec3 shorter(fvec3 a, fvec3 b)
{
    return choose(lane_less(squared(a), squared(b)), a, b);
}

/* From four points of a triangle, of which one is the nearest. */
LANE_INLINE void offsets_from(const ready_triangle *t, fvec3 point, fvec3 offsets[4])
{
    const floats one = floats_splat(1);
    const fvec3 offset = sub(point, t->first), third = sub(t->side, t->base);
    const fvec3 beyond = sub(offset, t->base);
    const floats forward = dot(offset, t->base) * t->inverses[0];
    const floats up = clamped(dot(along(offset, t->base, -forward), t->rise) * t->inverses[1], one);
    offsets[0] =
        along(along(offset, t->base, -clamped(forward - up * t->lean, one - up)), t->side, -up);
    offsets[1] = along(offset, t->base, -clamped(forward, one));
    offsets[2] = along(offset, t->side, -clamped(dot(offset, t->side) * t->inverses[2], one));
    offsets[3] = along(beyond, third, -clamped(dot(beyond, third) * t->inverses[3], one));
}

LANE_INLINE ready_triangle make_ready(const mesh_leaf *leaf, unsigned at, fvec3 middle)
{
    const fvec3 first = fvec3_load(&leaf->corners[0], at);
    ready_triangle t = {.first = sub(first, middle),
                        .base = sub(fvec3_load(&leaf->corners[1], at), first),
                        .side = sub(fvec3_load(&leaf->corners[2], at), first)};
    t.inverses[0] = 1.0F / (squared(t.base) + TINY_FLOAT_DIVISOR);
    t.lean = dot(t.side, t.base) * t.inverses[0];
    t.rise = along(t.side, t.base, -t.lean);
    t.inverses[1] = 1.0F / (squared(t.rise) + TINY_FLOAT_DIVISOR);
    t.inverses[2] = 1.0F / (squared(t.side) + TINY_FLOAT_DIVISOR);
    t.inverses[3] = 1.0F / (squared(sub(t.side, t.base)) + TINY_FLOAT_DIVISOR);
    return t;
}

/* A bit for each layer of points in which a plane is below a best distance. */
LANE_INLINE unsigned may_improve(const packet_walk *walk, fvec3 normal, float height)
{
    unsigned layers = 0;
#pragma GCC unroll 8
    for (unsigned at = 0; at < PACKET_POINTS; at += FLOAT_LANES) {
        const floats above = dot(points_at(walk, at), normal) + height;
        layers |= (unsigned)(floats_bits(lane_less(above, floats_load(walk->best + at))) != 0)
                  << at / BLOCK;
    }
    return layers;
}

LANE_INLINE void measure_triangle(packet_walk *walk, float numbers[][BLOCK], unsigned lane,
                                  unsigned layers)
{
    union {
        ready_triangle triangle;
        floats numbers[READY_NUMBERS];
    } own;
    for (int i = 0; i < READY_NUMBERS; i++) own.numbers[i] = floats_splat(numbers[i][lane]);
    FOR_EACH_BIT (layer, layers)
        for (unsigned at = layer * BLOCK; at < (layer + 1) * BLOCK; at += FLOAT_LANES) {
            fvec3 offsets[4];
            offsets_from(&own.triangle, points_at(walk, at), offsets);
            const floats square = lane_min(lane_min(squared(offsets[0]), squared(offsets[1])),
                                           lane_min(squared(offsets[2]), squared(offsets[3])));
            floats_store(walk->best + at,
                         lane_min(floats_load(walk->best + at), lane_sqrt(square)));
        }
}

LANE_INLINE unsigned lanes_under(const float heights[BLOCK], float limit)
{
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
        bits |= floats_bits(lane_at_most(floats_load(heights + at), floats_splat(limit))) << at;
    return bits;
}

LANE_INLINE float least_of(const float *numbers, unsigned count, float sign)
{
    floats least = floats_load(numbers) * sign;
    for (unsigned at = FLOAT_LANES; at < count; at += FLOAT_LANES)
        least = lane_min(least, floats_load(numbers + at) * sign);
    return floats_least(least) * sign;
}

LANE_INLINE void open_leaf(packet_walk *walk, const mesh_leaf *leaf, unsigned lanes)
{
    float numbers[READY_NUMBERS][BLOCK];
    tangent_planes planes;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const union {
            ready_triangle triangle;
            floats numbers[READY_NUMBERS];
        } own = {make_ready(leaf, at, walk->middle)};
        for (int i = 0; i < READY_NUMBERS; i++) floats_store(numbers[i] + at, own.numbers[i]);
        const ready_triangle *t = &own.triangle;
        fvec3 offsets[4];
        offsets_from(t, fvec3_splat(vec3_splat(0)), offsets);
        const fvec3 normal =
            direction_of(shorter(shorter(offsets[0], offsets[1]), shorter(offsets[2], offsets[3])));
        const floats lead =
            lane_max(lane_max(dot(t->base, normal), dot(t->side, normal)), floats_splat(0));
        fvec3_store(&planes.normals, at, normal);
        floats_store(planes.heights + at, -(dot(t->first, normal) + lead));
    }
    const unsigned nearest =
        lanes & lanes_under(planes.heights, least_of(planes.heights, BLOCK, 1));
    lanes &= lanes_under(planes.heights, walk->worst + walk->radius);
    for (unsigned turn = 0, some = lanes & nearest; turn < 2; turn++, some = lanes & ~nearest)
        FOR_EACH_BIT (lane, some) {
            const unsigned layers =
                may_improve(walk, fvec3_repeat(&planes.normals, lane), planes.heights[lane]);
            if (layers) measure_triangle(walk, numbers, lane, layers);
        }
    walk->worst = least_of(walk->best, PACKET_POINTS, -1);
}

LANE_INLINE unsigned open_branch(const packet_walk *walk, const obb_branch *branch,
                                 tangent_planes *planes)
{
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const obb_lanes box = obb_load(branch, at, floats_splat(1));
        const fvec3 seen = projected(sub(walk->middle, box.centre), box.axes);
        const fvec3 offset = sub(seen, lowest(highest(seen, negated(box.half)), box.half));
        const fvec3 normal = direction_of(offset);
        fvec3_store(&planes->normals, at, combined(normal, box.axes));
        floats_store(planes->heights + at, dot(offset, normal));
    }
    return lanes_under(planes->heights, walk->worst + walk->radius);
}

LANE_INLINE void start_walk(const obb_tree *tree, packet points, double limit, packet_walk *walk)
{
    static const float_block layer = {{0},
                                      {-3, -3, -3, -3, -1, -1, -1, -1, 1, 1, 1, 1, 3, 3, 3, 3},
                                      {-3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3}};
    const float half = (float)(points.spacing / 2 / tree->unit);
    walk->middle = fvec3_splat(scaled(middle_of_packet(points), 1 / tree->unit));
    walk->radius = (float)(2 * PACKET_RADIUS) * half;
    walk->worst = (float)scalar_min(2 * limit * half, 1e18);
    for (unsigned at = 0; at < PACKET_POINTS; at += FLOAT_LANES) {
        fvec3 some = fvec3_load(&layer, at % BLOCK);
        some.x = floats_splat((float)(at >> 4) * 2 - 3);
        fvec3_store(&walk->points[at / BLOCK], at % BLOCK, scaled(some, floats_splat(half)));
        floats_store(walk->best + at, floats_splat(walk->worst));
    }
    for (uint64_t others = ~points.wanted; others; others &= others - 1)
        walk->best[__builtin_ctzll(others)] = -INFINITY;
}

void KERNEL(crm_packet_distances)(const triangle_mesh *mesh, packet points, double limit,
                                  float distances[PACKET_POINTS])
{
    const obb_tree *tree = &mesh->tree;
    packet_walk walk;
    start_walk(tree, points, limit, &walk);
    const floats beyond = floats_splat(walk.worst);
    TREE_WALK(waiting) nodes;
    waiting next = (waiting){-1, node_in(tree, root_slot(tree)), {0}};
    for (WALK_START(nodes, next); WALK_NEXT(nodes, next);) {
        const fvec3 normal = {floats_splat(next.normal[0]), floats_splat(next.normal[1]),
                              floats_splat(next.normal[2])};
        if (!may_improve(&walk, normal, next.bound)) continue;
        if (node_is_leaf(next.node)) {
            open_leaf(&walk, &mesh->leaves[node_index(next.node)], node_lanes(next.node));
            continue;
        }
        const obb_branch *branch = &tree->branches[node_index(next.node)];
        tangent_planes planes;
        FOR_EACH_BIT (lane, open_branch(&walk, branch, &planes) & node_lanes(next.node)) {
            const float_block *n = &planes.normals;
            const waiting child = {
                planes.heights[lane], branch->children[lane], {n->x[lane], n->y[lane], n->z[lane]}};
            WALK_ADD_IN_ORDER(nodes, child);
        }
    }
    const floats scale = floats_splat((float)(tree->unit / points.spacing));
    for (unsigned at = 0; at < PACKET_POINTS; at += FLOAT_LANES) {
        const floats best = floats_load(walk.best + at);
        floats_store(distances + at,
                     lane_select(lane_less(best, beyond), best * scale, floats_splat(INFINITY)));
    }
}
