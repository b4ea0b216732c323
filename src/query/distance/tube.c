/* Chooses the search for a pair with a tube, and walks the pieces of one. */
#include "query/distance/tube.h"

#include "primitive/triangle.h"
#include "query/midphase/mesh_convex.h"

/* The searches want their own type of shape first. */
static bool goes_second(const carom_shape *shape, const carom_shape *other)
{
    return shape->kind != KIND_TUBE ||
           (shape->type == CAROM_SWEPT && other->type == CAROM_REVOLVED);
}

carom_status crm_tube_distance(const shape_pair *pair, const uint32_t pieces[2],
                               const distance_goal *goal, convex_distance *gap)
{
    if (goes_second(pair->a, pair->b)) {
        const shape_pair other_way = pair_exchanged(pair);
        convex_distance seen;
        TRY(crm_tube_distance(&other_way, (uint32_t[]){pieces[1], pieces[0]}, goal, &seen));
        *gap = seen_from_other_side(&other_way, &seen);
        return CAROM_OK;
    }
    if (pair->a->type == CAROM_REVOLVED) return crm_revolved_distance(pair, pieces, goal, gap);
    *gap = (pair->b->type == CAROM_SWEPT ? crm_swept_distance : crm_swept_convex_distance)(
        pair, pieces, goal, (double[2]){0});
    return CAROM_OK;
}

nearest_point crm_nearest_on_piece(const shape_pair *pair, const convex_body *body, vec3 origin,
                                   vec3 point)
{
    if (body->kind != CORE_TRIANGLE) return crm_shape_nearest(pair->b, point);
    const vec3 seen = sub(point, origin),
               offset = sub(seen, crm_nearest_on_triangle(body->corners, seen));
    const vec3 way = norm(offset) > pair->error ? offset : crm_unit_normal(body->corners);
    return (nearest_point){.distance = norm(offset), .gradient = unit_or(way, vec3_of(0, 0, 1))};
}

static vec3 hull_support(const void *data, vec3 direction)
{
    const arc_hull *outline = data;
    return sub(crm_arc_support(&outline->tube->body, outline->part, direction), outline->origin);
}

convex_body crm_arc_body(arc_hull *outline)
{
    const ball around = crm_ball_around_arc(outline->part);
    const ball *c = outline->part->hull.control;
    convex_body body = {.kind = CORE_CUSTOM,
                        .radius = around.radius * (1 + ROUNDINGS(32)),
                        .curve_tolerance = CURVE_TOLERANCE / 2 * outline->tube->shape.radius,
                        .custom = {hull_support, outline}};
    outline->origin = around.center;
    for (int i = 0; i < 4; i++) {
        const vec3 width = {c[i].radius, c[i].radius, outline->tube->body.discs ? 0 : c[i].radius};
        body.half = highest(body.half, add(magnitudes(sub(c[i].center, around.center)), width));
    }
    return body;
}

typedef struct piece_walk {
    const shape_pair *pair; /* With a tube first. */
    bool exchanged;
    piece_search *search;
    uint32_t piece; /* Of a, once the walk has come to one, */
    ball around;    /* and a ball that holds it, in b's frame. */
} piece_walk;

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status visit_with(void *data, uint32_t other, double *reach)
{
    (void)reach;
    const piece_walk *walk = data;
    return walk->exchanged ? walk->search->visit(walk->search, other, walk->piece)
                           : walk->search->visit(walk->search, walk->piece, other);
}

static double bound_arc(const piece_walk *walk, int side, const arc *part, double reach)
{
    const shape_pair *pair = walk->pair;
    const ball own = crm_ball_around_arc(part);
    const double radius = own.radius + 4 * pair->error;
    if (side == 1) return norm(sub(own.center, walk->around.center)) - walk->around.radius - radius;
    const point_probe probe = {untransform_point(&pair->b_to_a, own.center), reach + radius,
                               pair->b->kind == KIND_MESH ? PROBE_UNSIGNED : PROBE_SIGNED};
    return crm_probe_point(pair->b, probe).distance - radius -
           2 * PROBE_TOLERANCE * pair->b->radius;
}

static carom_status walk_arc(piece_walk *walk, int side, const arc *part, double *reach);

static carom_status meet_other(piece_walk *walk, const arc *piece, double *reach)
{
    const shape_pair *pair = walk->pair;
    walk->piece = piece->begin;
    if (pair->b->kind == KIND_CONVEX) return visit_with(walk, CAROM_NO_INDEX, reach);
    if (pair->b->kind == KIND_TUBE) {
        walk->around = crm_ball_around_arc(piece);
        walk->around.center = untransform_point(&pair->b_to_a, walk->around.center);
        const arc whole = crm_arc_of(&as_tube(pair->b)->body, CAROM_NO_INDEX);
        return walk_arc(walk, 1, &whole, reach);
    }
    arc_hull outline = {.tube = as_tube(pair->a), .part = piece};
    const convex_body body = crm_arc_body(&outline);
    mesh_and_body mixed = {as_mesh(pair->b), &body, pair->b_to_a, pair->error, false};
    mixed.mesh_to_body.origin = sub(pair->b_to_a.origin, outline.origin);
    return ACTIVE_KERNEL(crm_triangles_near_body)(&mixed, reach, visit_with, walk);
}

static carom_status walk_arc(piece_walk *walk, int side, const arc *part, double *reach)
{
    if (is_stretch(part))
        return side ? visit_with(walk, part->begin, reach) : meet_other(walk, part, reach);
    arc halves[2];
    crm_halve_arc(&as_tube(side ? walk->pair->b : walk->pair->a)->body, part, halves);
    const double bounds[2] = {bound_arc(walk, side, &halves[0], *reach),
                              bound_arc(walk, side, &halves[1], *reach)};
    for (int turn = 0, i = bounds[1] < bounds[0]; turn < 2 && *reach >= 0; turn++, i = !i)
        if (bounds[i] <= *reach) TRY(walk_arc(walk, side, &halves[i], reach));
    return CAROM_OK;
}

carom_status crm_visit_tube_pieces(const shape_pair *pair, piece_search *search)
{
    const bool second = pair->a->kind != KIND_TUBE;
    const shape_pair ordered = second ? pair_exchanged(pair) : *pair;
    piece_walk walk = {.pair = &ordered, .exchanged = second, .search = search};
    const arc whole = crm_arc_of(&as_tube(ordered.a)->body, CAROM_NO_INDEX);
    return walk_arc(&walk, 0, &whole, &search->reach);
}
