/* Floats bound the stretch of the way in which the body can touch a box or a triangle: it must then
 * overlap that along every axis. The axes are the piece's own, those of the body's box, and the
 * normals of the latest casts. A plane that parted the body from one triangle parts it from most of
 * that one's neighbours too, so the box need not fit the body well. */
#include "bounds/bvh/obb_tests.h"
#include "bounds/bvh/walk.h"
#include "query/midphase/mesh_cast.h"

enum { BOX_SLABS = 3, LEARNT_SLABS = 6 };

/* What the body spans along an axis at the start, and how far it travels to move one unit there. */
typedef struct slab {
    float x, y, z;
    float middle, half, pace;
} slab;

/* Its lengths are in the tree's unit, and from where the body enters the mesh's bounding sphere. */
typedef struct cast_walk {
    obb_lanes box; /* Of the core. */
    fvec3 direction;
    floats padding;
    slab slabs[BOX_SLABS + LEARNT_SLABS];
    unsigned slab_count, learnt;
    float limit;

    vec3 start, heading;
    double skipped, inverse_unit, reach;
} cast_walk;

typedef struct stretch {
    floats enters, leaves;
} stretch;

typedef struct waiting {
    float bound;
    tree_node node;
} waiting;

static slab slab_along(const cast_walk *walk, vec3 axis, double low, double high)
{
    const double rate = dot(axis, walk->heading);
    return (slab){(float)axis.x,
                  (float)axis.y,
                  (float)axis.z,
                  (float)((dot(axis, walk->start) + (low + high) / 2) * walk->inverse_unit),
                  (float)(((high - low) / 2 + walk->reach) * walk->inverse_unit),
                  1 / (fabs(rate) < LEAST_SLOPE ? LEAST_SLOPE : (float)rate)};
}

/* Keeps the part in which the body has moved `apart` along some axis, give or take `half`. */
LANE_INLINE void narrow(stretch *own, floats apart, floats half, floats pace)
{
    const floats middle = apart * pace;
    own->enters = lane_max(own->enters, lane_mul_add(-half, lane_abs(pace), middle));
    own->leaves = lane_min(own->leaves, lane_mul_add(half, lane_abs(pace), middle));
}

/* For an axis in each lane, of at most unit length, along which a piece spans `middle` ± `half`. */
LANE_INLINE void narrow_by_own(const cast_walk *walk, fvec3 axis, floats middle, floats half,
                               stretch *own)
{
    const floats rate = dot(axis, walk->direction), least = floats_splat(LEAST_SLOPE);
    narrow(own, middle - dot(axis, walk->box.centre),
           half + dot(magnitudes(projected(axis, walk->box.axes)), walk->box.half) + walk->padding,
           1.0F / lane_select(lane_less(lane_abs(rate), least), least, rate));
}

LANE_INLINE fvec3 axis_of(const slab *s)
{
    return (fvec3){floats_splat(s->x), floats_splat(s->y), floats_splat(s->z)};
}

/* Returns the middle of the triangles along an axis. */
LANE_INLINE floats span_of(const fvec3 corners[3], fvec3 axis, floats *half)
{
    const fvec3 heights = projected(axis, corners);
    const floats low = lane_min(lane_min(heights.x, heights.y), heights.z);
    *half = 0.5F * (largest(heights) - low);
    return low + *half;
}

LANE_INLINE void narrow_triangles(const slab *s, const fvec3 corners[3], stretch *own)
{
    floats half;
    const floats middle = span_of(corners, axis_of(s), &half);
    narrow(own, middle - s->middle, half + s->half, floats_splat(s->pace));
}

LANE_INLINE unsigned cull_children(const cast_walk *walk, tree_node node, const obb_branch *branch,
                                   float enters[BLOCK])
{
    unsigned lanes = 0;
    for (unsigned at = 0; at < node_width(node); at += FLOAT_LANES) {
        const obb_lanes box = obb_load(branch, at, floats_splat(1));
        const floats halves[3] = {box.half.x, box.half.y, box.half.z};
        stretch own = {floats_splat(0), floats_splat(walk->limit)};
        for (int k = 0; k < 3; k++)
            narrow_by_own(walk, box.axes[k], dot(box.centre, box.axes[k]), halves[k], &own);
        if (!floats_bits(lane_at_most(own.enters, own.leaves))) continue;
        for (const slab *s = walk->slabs; s < walk->slabs + walk->slab_count; s++)
            narrow(&own, dot(box.centre, axis_of(s)) - s->middle,
                   dot(magnitudes(projected(axis_of(s), box.axes)), box.half) + s->half,
                   floats_splat(s->pace));
        floats_store(enters + at, own.enters);
        lanes |= floats_bits(lane_at_most(own.enters, own.leaves)) << at;
    }
    return lanes & node_lanes(node);
}

/* The triangles of a leaf that are still to be cast at. */
typedef struct leaf_stretches {
    float enters[BLOCK], leaves[BLOCK];
    unsigned lanes;
} leaf_stretches;

/* By all the axes, or else by just the `newest`. */
LANE_INLINE void cull_triangles(const cast_walk *walk, const mesh_leaf *leaf, const slab *newest,
                                leaf_stretches *left)
{
    unsigned lanes = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        if (!(left->lanes >> at & first_bits(FLOAT_LANES))) continue;
        const fvec3 c[3] = {fvec3_load(&leaf->corners[0], at), fvec3_load(&leaf->corners[1], at),
                            fvec3_load(&leaf->corners[2], at)};
        stretch own = {floats_splat(0), floats_splat(walk->limit)};
        if (newest) {
            own = (stretch){floats_load(left->enters + at),
                            lane_min(floats_load(left->leaves + at), own.leaves)};
            narrow_triangles(newest, c, &own);
        } else {
            const fvec3 normal = direction_of(cross(sub(c[1], c[0]), sub(c[2], c[0])));
            floats half;
            const floats middle = span_of(c, normal, &half);
            narrow_by_own(walk, normal, middle, half, &own);
            for (unsigned i = 0; i < walk->slab_count; i++)
                narrow_triangles(&walk->slabs[i], c, &own);
        }
        floats_store(left->enters + at, own.enters);
        floats_store(left->leaves + at, own.leaves);
        lanes |= floats_bits(lane_at_most(own.enters, own.leaves)) << at;
    }
    left->lanes &= lanes;
}

LANE_INLINE void prefetch_node(const triangle_mesh *mesh, tree_node node)
{
    if (node_is_leaf(node))
        prefetch_bytes(&mesh->leaves[node_index(node)], sizeof(mesh_leaf));
    else
        prefetch_bytes(&mesh->tree.branches[node_index(node)], sizeof(obb_branch));
}

static unsigned take_earliest(leaf_stretches *left)
{
    unsigned best = (unsigned)__builtin_ctz(left->lanes);
    FOR_EACH_BIT (lane, left->lanes) best = left->enters[lane] < left->enters[best] ? lane : best;
    left->lanes &= ~(1U << best);
    return best;
}

/* Starts from the triangle's own plane, which alone settles a body that slides along it. */
static cast_result cast_at_triangle(const vec3 corners[3], vec3 offset, convex_cast *cast)
{
    vec3 middle;
    const convex_body triangle = triangle_body(corners, &middle);
    const vec3 normal = unit_or(area_vector(corners), vec3_splat(0));
    cast->a = &triangle;
    cast->offset = sub(offset, middle);
    cast->guess = scaled(normal, copysign(1, dot(normal, cast->offset)));
    cast_result found;
    KERNEL(crm_convex_cast)(cast, &found);
    cast->a = NULL;
    found.point_a = add(found.point_a, middle);
    return found;
}

static const slab *learn(cast_walk *walk, const convex_body *body, const cast_result *found)
{
    slab *newest = &walk->slabs[BOX_SLABS + walk->learnt++ % LEARNT_SLABS];
    walk->slab_count += walk->learnt <= LEARNT_SLABS;
    *newest = slab_along(walk, found->normal, found->rear, body->radius);
    return newest;
}

static void shorten(cast_walk *walk, double length)
{
    const double limit =
        scalar_clamp((length - walk->skipped) * walk->inverse_unit, -1, walk->limit);
    walk->limit = length < 0 ? -1 : (float)limit;
}

/* Returns false if the body passes the mesh's bounding sphere by. */
LANE_INLINE bool start_walk(const triangle_mesh *mesh, const convex_cast *cast, const vec3 axes[3],
                            cast_walk *walk)
{
    const convex_body *body = cast->b;
    const double radius = cast_radius(body, cast->clearance, cast->tolerance);
    const double extent = mesh->shape.radius + radius;
    const vec3 seen = projected(cast->offset, cast->way);
    walk->skipped = scalar_max(seen.z - extent, 0);
    const double length = scalar_min(seen.z + extent, cast->length) - walk->skipped;
    if (length < 0 || seen.x * seen.x + seen.y * seen.y > extent * extent) return false;

    walk->heading = negated(cast->way[2]);
    walk->start = along(cast->offset, walk->heading, walk->skipped);
    walk->inverse_unit = 1 / mesh->tree.unit;
    walk->reach = scalar_max(body->rounding + cast->clearance, 0) + cast->tolerance +
                  FLOAT_SLACK * (extent + norm(walk->start) + length);
    walk->limit = (float)(length * walk->inverse_unit);
    walk->box = (obb_lanes){fvec3_splat(scaled(walk->start, walk->inverse_unit)),
                            fvec3_splat(scaled(body->half, walk->inverse_unit)),
                            {fvec3_splat(axes[0]), fvec3_splat(axes[1]), fvec3_splat(axes[2])}};
    walk->direction = fvec3_splat(walk->heading);
    walk->padding = floats_splat((float)(walk->reach * walk->inverse_unit));
    for (int k = 0; k < BOX_SLABS; k++)
        walk->slabs[k] =
            slab_along(walk, axes[k], -coordinate(body->half, k), coordinate(body->half, k));
    walk->slab_count = BOX_SLABS;
    walk->learnt = 0;
    return true;
}

void KERNEL(crm_cast_at_mesh)(const triangle_mesh *mesh, const convex_cast *cast,
                              const vec3 axes[3], cast_visitor *visit, void *data)
{
    cast_walk walk;
    if (!start_walk(mesh, cast, axes, &walk)) return;
    convex_cast own = *cast;
    const obb_tree *tree = &mesh->tree;
    TREE_WALK(waiting) nodes;
    waiting next = {0, node_in(tree, root_slot(tree))};
    for (WALK_START(nodes, next); WALK_NEXT(nodes, next);) {
        if (next.bound > walk.limit) continue;
        if (!node_is_leaf(next.node)) {
            const obb_branch *branch = &tree->branches[node_index(next.node)];
            float enters[BLOCK];
            FOR_EACH_BIT (lane, cull_children(&walk, next.node, branch, enters)) {
                const waiting child = {enters[lane], branch->children[lane]};
                prefetch_node(mesh, child.node);
                WALK_ADD_IN_ORDER(nodes, child);
            }
            continue;
        }
        const mesh_leaf *leaf = &mesh->leaves[node_index(next.node)];
        leaf_stretches left;
        left.lanes = node_lanes(next.node);
        cull_triangles(&walk, leaf, NULL, &left);
        FOR_EACH_BIT (lane, left.lanes)
            for (int k = 0; k < 3; k++) prefetch(&mesh->vertices[leaf->vertices[k][lane]].y);
        while (left.lanes) {
            const unsigned lane = take_earliest(&left);
            vec3 corners[3];
            for (int k = 0; k < 3; k++) corners[k] = centred_vertex(mesh, leaf->vertices[k][lane]);
            const cast_result found = cast_at_triangle(corners, cast->offset, &own);
            if (found.outcome != CAST_CLEAR)
                visit(data, leaf->triangles[lane], &found, &own.length);
            shorten(&walk, own.length);
            cull_triangles(&walk, leaf, learn(&walk, cast->b, &found), &left);
        }
    }
}
