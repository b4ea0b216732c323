/* The pieces that come near each other while one shape slides straight past another. Each box of
 * the sliding tree is drawn out along its way, so faces that run side by side are never paired. */
#include "bounds/bvh/walk.h"
#include "query/members.h"
#include "query/midphase/mesh_convex.h"
#include "query/time_of_impact/sweep.h"

typedef struct passing {
    const triangle_mesh *still;
    transform to_still; /* From the sliding shape, halfway. */
    vec3 half_travel;   /* In the still one's frame. */
    double error;
    piece_search *search;
    bool still_is_a;
    uint32_t piece; /* Of the sliding shape. */
} passing;

typedef struct drawn_body {
    const convex_body *body;
    vec3 half_travel;
} drawn_body;

static vec3 drawn_support(const void *data, vec3 direction)
{
    const drawn_body *drawn = data;
    return along(core_support(drawn->body, direction), drawn->half_travel,
                 copysign(1, dot(direction, drawn->half_travel)));
}

/* `frame` places the body in the sliding shape. */
static void visit_on_way(passing *p, const convex_body *body, const transform *frame, double *reach,
                         item_visitor *visit)
{
    const transform placed = transform_compose(&p->to_still, frame);
    const drawn_body drawn = {body, projected(p->half_travel, placed.axes)};
    const convex_body whole = {.kind = CORE_CUSTOM,
                               .half = add(body->half, magnitudes(drawn.half_travel)),
                               .rounding = body->rounding,
                               .radius = body->radius + norm(drawn.half_travel),
                               .custom = {drawn_support, &drawn}};
    const mesh_and_body pair = {p->still, &whole, transform_inverse(&placed), p->error, false};
    (void)ACTIVE_KERNEL(crm_triangles_near_body)(&pair, reach, visit, p);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status visit_pair(void *data, uint32_t triangle, double *reach)
{
    (void)reach;
    const passing *p = data;
    return p->search->visit(p->search, p->still_is_a ? triangle : p->piece,
                            p->still_is_a ? p->piece : triangle);
}

static void visit_piece(passing *p, const carom_shape *sliding, uint32_t piece)
{
    convex_body room;
    transform frame = transform_identity();
    const convex_body *body = crm_piece_body(sliding, piece, &room, &frame.origin);
    p->piece = piece;
    visit_on_way(p, body, &frame, &p->search->reach, visit_pair);
}

static bool box_passes_near(passing *p, const triangle_mesh *sliding, obb_slot slot)
{
    transform frame;
    const convex_body box = box_body(box_in_slot(&sliding->tree, slot, &frame), 0);
    /* The axes are floats, so the frame is rigid only to within their slack. */
    double reach =
        p->search->reach + FLOAT_SLACK * (2 * sliding->shape.radius + p->still->shape.radius +
                                          norm(p->to_still.origin) + norm(p->half_travel));
    visit_on_way(p, &box, &frame, &reach, stop_at_first);
    return reach < 0;
}

void crm_visit_passing_pieces(const shape_pair *pair, vec3 travel, piece_search *search)
{
    const bool still_is_a = pair->a->kind == KIND_MESH;
    const shape_pair halfway = pair_shifted(pair, scaled(travel, 0.5));
    const shape_pair seen = still_is_a ? halfway : pair_exchanged(&halfway);
    passing p = {as_mesh(seen.a),
                 seen.b_to_a,
                 scaled(still_is_a ? travel : projected(travel, pair->b_to_a.axes), 0.5),
                 pair->error + SHAPE_ERROR * norm(travel),
                 search,
                 still_is_a,
                 0};
    if (seen.b->kind != KIND_MESH) {
        visit_piece(&p, seen.b, CAROM_NO_INDEX);
        return;
    }
    const triangle_mesh *sliding = as_mesh(seen.b);
    TREE_WALK(tree_node) nodes;
    tree_node node = node_in(&sliding->tree, root_slot(&sliding->tree));
    for (WALK_START(nodes, node); WALK_NEXT(nodes, node);)
        for (unsigned lane = 0; lane < node_width(node); lane++) {
            const obb_slot slot = node_index(node) * BLOCK + lane;
            if (node_is_leaf(node))
                visit_piece(&p, seen.b, sliding->leaves[node_index(node)].triangles[lane]);
            else if (box_passes_near(&p, sliding, slot))
                WALK_ADD(nodes, node_in(&sliding->tree, slot));
        }
}
