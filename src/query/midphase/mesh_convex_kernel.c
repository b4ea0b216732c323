/* Two filters for a node's children or a leaf's triangles: against the body's box in floats, and
 * then a few rounds of the distance algorithm against the body itself, with one of them in each
 * lane. */
#include "bounds/bvh/obb_tests.h"
#include "bounds/bvh/walk.h"
#include "convex/gjk.h"
#include "query/midphase/mesh_convex.h"

/* A part of the pair's extent: the distance, and the change of it, at which culling by GJK ends. */
static const double CULL_TOLERANCE = 0x1p-40;

enum {
    CULL_ROUNDS = 6,
    /* Beside a body that is this many times the mesh's radius, floats cull too little. */
    FLOAT_RANGE = 256,
};

typedef struct body_walk {
    obb_lanes box; /* The core's, in the tree's floats. */
    const mesh_and_body *pair;
    double scale; /* Into the unit ball. */
    double float_slack;
    bool floats_serve;
} body_walk;

typedef struct waiting {
    double bound;
    uint32_t id; /* A node or a triangle. */
} waiting;

/* What has passed the floats: three corners each, or a centre and three half axes. */
typedef struct survivors {
    double_block vectors[4];
    double bounds[BLOCK];
    uint32_t ids[BLOCK];
    unsigned count;
} survivors;

LANE_INLINE dvec3 piece_support(const dvec3 v[4], bool boxes, dvec3 direction)
{
    if (boxes)
        return add(v[3],
                   combined(box_support(dvec3_splat(vec3_splat(1)), projected(direction, v)), v));
    const dvec3 reach = projected(direction, v);
    return choose(lane_less(lane_max(reach.x, reach.y), reach.z), v[2],
                  choose(lane_less(reach.x, reach.y), v[1], v[0]));
}

LANE_INLINE dvec3 body_support(const convex_body *body, dvec3 direction, unsigned lanes)
{
    if (body->kind == CORE_BOX) return box_support(dvec3_splat(body->half), direction);
    double_block block;
    dvec3_store(&block, 0, direction);
    FOR_EACH_BIT (lane, lanes)
        double_block_set(&block, lane, core_support(body, double_block_get(&block, lane)));
    return dvec3_load(&block, 0);
}

/* Lower bounds on the distances from the core, all in the walk's scale. */
LANE_INLINE doubles bound_pieces(const body_walk *walk, const dvec3 v[4], bool boxes, double cutoff)
{
    const doubles scale = doubles_splat(walk->scale);
    gjk_lanes g;
    g.direction = unit_or_up(boxes ? v[3] : add(add(v[0], v[1]), v[2]));
    g.cutoff = doubles_splat(cutoff);
    g.enough = doubles_splat(scalar_max(cutoff < INFINITY ? 0.5 * cutoff : 0, CULL_TOLERANCE));
    g.tolerance = doubles_splat(CULL_TOLERANCE);
    g.live = is_positive(scale);
#define NEXT_CORNER                                                                                \
    scaled(sub(piece_support(v, boxes, negated(g.direction)),                                      \
               body_support(walk->pair->body, g.direction, doubles_bits(g.live))),                 \
           scale)
    gjk_begin(&g, NEXT_CORNER, v[0], false);
    for (int round = 1; round < CULL_ROUNDS && doubles_bits(g.live); round++)
        gjk_advance(&g, NEXT_CORNER, v[0], round, false);
#undef NEXT_CORNER
    return g.lower;
}

LANE_INLINE void cull(const body_walk *walk, survivors *kept, bool boxes, double reach)
{
    const transform *frame = &walk->pair->mesh_to_body;
    const dvec3 axes[3] = {dvec3_splat(frame->axes[0]), dvec3_splat(frame->axes[1]),
                           dvec3_splat(frame->axes[2])};
    const double allowance = walk->pair->body->rounding + walk->pair->error +
                             (boxes ? FLOAT_SLACK * walk->pair->mesh->shape.radius : 0);
    for (unsigned lane = kept->count; lane % DOUBLE_LANES != 0; lane++)
        for (int i = 0; i < 3 + boxes; i++)
            double_block_set(&kept->vectors[i], lane,
                             double_block_get(&kept->vectors[i], lane - 1));
    for (unsigned at = 0; at < kept->count; at += DOUBLE_LANES) {
        dvec3 v[4];
        for (int i = 0; i < 3 + boxes; i++) {
            v[i] = combined(dvec3_load(&kept->vectors[i], at), axes);
            if (!boxes || i == 3) v[i] = add(v[i], dvec3_splat(frame->origin));
        }
        const doubles lower = bound_pieces(walk, v, boxes, (reach + allowance) * walk->scale);
        doubles_store(kept->bounds + at, lower * (1 / walk->scale) - allowance);
    }
}

LANE_INLINE floats float_reach(const body_walk *walk, double reach)
{
    const double seen = (reach + walk->float_slack) / walk->pair->mesh->tree.unit;
    return floats_splat((float)scalar_min(seen, 8 * FLOAT_RANGE));
}

LANE_INLINE void open_leaf(const body_walk *walk, tree_node node, double reach, survivors *kept)
{
    const triangle_mesh *mesh = walk->pair->mesh;
    const mesh_leaf *leaf = &mesh->leaves[node_index(node)];
    unsigned lanes = node_lanes(node);
    if (walk->floats_serve)
        lanes &= triangles_near_obb(leaf->corners, &walk->box, float_reach(walk, reach));
    FOR_EACH_BIT (lane, lanes) {
        for (int i = 0; i < 3 && !walk->pair->roughly; i++)
            double_block_set(&kept->vectors[i], kept->count,
                             centred_vertex(mesh, leaf->vertices[i][lane]));
        if (walk->pair->roughly) prefetch_triangle(mesh, node, lane);
        kept->bounds[kept->count] = -INFINITY;
        kept->ids[kept->count++] = leaf->triangles[lane];
    }
    if (!walk->pair->roughly) cull(walk, kept, false, reach);
}

LANE_INLINE void open_branch(const body_walk *walk, tree_node node, double reach, survivors *kept)
{
    const obb_tree *tree = &walk->pair->mesh->tree;
    const obb_branch *branch = &tree->branches[node_index(node)];
    unsigned lanes = node_lanes(node);
    float gaps[BLOCK];
    if (walk->floats_serve)
        lanes &=
            children_near_obb(branch, floats_splat(1), &walk->box, float_reach(walk, reach), gaps);
    const convex_body *body = walk->pair->body;
    const bool large = largest(float_block_get(&branch->half, 0)) * tree->unit > body->radius / 2;
    const bool box_will_do =
        walk->floats_serve && (body->kind == CORE_BOX || (walk->pair->roughly && large));
    FOR_EACH_BIT (lane, lanes) {
        const unsigned at = kept->count++;
        kept->ids[at] = branch->children[lane];
        if (box_will_do) {
            kept->bounds[at] = gaps[lane] * tree->unit - walk->float_slack;
            continue;
        }
        const vec3 half = scaled(float_block_get(&branch->half, lane), tree->unit);
        for (int i = 0; i < 3; i++)
            double_block_set(&kept->vectors[i], at,
                             scaled(float_block_get(&branch->axes[i], lane), coordinate(half, i)));
        double_block_set(&kept->vectors[3], at,
                         scaled(float_block_get(&branch->centre, lane), tree->unit));
    }
    if (!box_will_do) cull(walk, kept, true, reach);
}

LANE_INLINE body_walk start_walk(const mesh_and_body *pair)
{
    const double radius = pair->mesh->shape.radius, inverse_unit = 1 / pair->mesh->tree.unit;
    const double extent = radius + pair->body->radius + norm(pair->mesh_to_body.origin);
    body_walk walk = {.pair = pair,
                      .scale = 1 / (extent + radius + TINY_LENGTH),
                      .float_slack = FLOAT_SLACK * extent + pair->error + pair->body->rounding,
                      .floats_serve = extent < FLOAT_RANGE * radius};
    if (!walk.floats_serve) return walk;
    const transform to_mesh = transform_inverse(&pair->mesh_to_body);
    walk.box = (obb_lanes){
        fvec3_splat(scaled(to_mesh.origin, inverse_unit)),
        fvec3_splat(scaled(pair->body->half, inverse_unit)),
        {fvec3_splat(to_mesh.axes[0]), fvec3_splat(to_mesh.axes[1]), fvec3_splat(to_mesh.axes[2])}};
    return walk;
}

carom_status KERNEL(crm_triangles_near_body)(const mesh_and_body *pair, double *reach,
                                             item_visitor *visit, void *data)
{
    const body_walk walk = start_walk(pair);
    const obb_tree *tree = &pair->mesh->tree;
    TREE_WALK(waiting) nodes;
    waiting next = (waiting){-INFINITY, node_in(tree, root_slot(tree))};
    for (WALK_START(nodes, next); WALK_NEXT(nodes, next) && *reach >= 0;) {
        if (next.bound > *reach) continue;
        survivors kept;
        kept.count = 0;
        if (node_is_leaf(next.id))
            open_leaf(&walk, next.id, *reach, &kept);
        else
            open_branch(&walk, next.id, *reach, &kept);
        for (unsigned i = 0; i < kept.count; i++) {
            const waiting child = {kept.bounds[i], kept.ids[i]};
            if (child.bound <= *reach) WALK_ADD_IN_ORDER(nodes, child);
        }
        for (; node_is_leaf(next.id) && nodes.count > nodes.floor; nodes.count--) {
            const waiting triangle = nodes.waiting[nodes.count - 1];
            if (*reach >= 0 && triangle.bound <= *reach) TRY(visit(data, triangle.id, reach));
        }
    }
    return CAROM_OK;
}
