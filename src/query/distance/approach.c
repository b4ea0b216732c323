#include "query/distance/approach.h"

#include "query/members.h"
#include "query/midphase/mesh_convex.h"
#include "query/midphase/mesh_pair.h"
#include "query/distance/tube.h"

typedef struct approach {
    triangle_search triangles; /* Its reach is the whole search's, plus the error. */
    const member_pair *members;
    double reach;  /* What a pair's lower bound must not exceed to be of interest. */
    double enough; /* A pair this near ends the search. */
    vec3 guess;    /* The best normal so far between these members. */
    bool found;
    pair_gap *best;
} approach;

/* Parallel faces make very many pairs equally near. A later pair must beat the best by this. */
static double tie_of(const shape_pair *pair)
{
    return 4 * pair->error;
}

static void offer(approach *search, const convex_gap *gap, uint32_t triangle_a, uint32_t triangle_b)
{
    if (gap->lower > search->reach) return;
    const shape_pair *pair = &search->members->pair;
    search->found = true;
    *search->best = crm_gap_in_whole(search->members, gap, triangle_a, triangle_b);
    search->reach =
        gap->lower <= search->enough ? -1 : scalar_max(gap->lower - tie_of(pair), search->enough);
    search->triangles.reach = search->reach < 0 ? -1 : search->reach + pair->error;
    search->guess = gap->normal;
}

static convex_gap meeting_at(vec3 point, double error)
{
    return (convex_gap){0, -error, error, {0, 0, 1}, point, point};
}

static void offer_pieces(approach *search, uint32_t triangle_a, uint32_t triangle_b, vec3 guess)
{
    const shape_pair *pair = &search->members->pair;
    const gap_goal goal = {search->reach, search->enough, guess, NULL};
    convex_gap gap;
    /* Only pieces that meet need memory, so a failure is an answer too. */
    if (crm_piece_gap(pair, triangle_a, triangle_b, &goal, &gap) != CAROM_OK)
        gap = meeting_at(vec3_splat(0), pair->error);
    offer(search, &gap, triangle_a, triangle_b);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status offer_triangle(void *data, uint32_t triangle, double *reach)
{
    (void)reach;
    approach *search = data;
    offer_pieces(search, triangle, triangle, search->guess);
    return CAROM_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a piece_visitor. */
static carom_status offer_tube_piece(void *data, uint32_t piece_a, uint32_t piece_b, double *reach)
{
    (void)reach;
    offer_pieces(data, piece_a, piece_b, vec3_splat(0));
    return CAROM_OK;
}

static carom_status offer_triangles(triangle_search *triangles, const triangle_gap *pair)
{
    approach *search = (approach *)triangles;
    const convex_gap gap = crm_gap_of_triangles(&search->members->pair, pair);
    offer(search, &gap, pair->a, pair->b);
    return CAROM_OK;
}

static carom_status offer_crossing(triangle_search *triangles, uint32_t a, uint32_t b)
{
    const convex_gap gap = meeting_at(vec3_splat(0), 0);
    if (triangles->reach >= 0) offer((approach *)triangles, &gap, a, b);
    return CAROM_OK;
}

static carom_status search_members(void *data, const member_pair *members, double *reach)
{
    approach *search = data;
    const shape_pair *pair = &members->pair;
    if (sphere_gap(pair) > *reach) return CAROM_OK;
    search->members = members;
    search->guess = vec3_splat(0);
    if (!pair_has(pair, KIND_MESH)) {
        offer_pieces(search, CAROM_NO_INDEX, CAROM_NO_INDEX, vec3_splat(0));
        return CAROM_OK;
    }
    if (pair->a->kind == KIND_MESH && pair->b->kind == KIND_MESH) {
        TRY(ACTIVE_KERNEL(crm_search_triangles)(pair, &search->triangles));
    } else if (pair_has(pair, KIND_TUBE)) {
        TRY(crm_visit_tube_pieces(pair, reach, offer_tube_piece, search));
    } else {
        const mesh_and_body mixed = mesh_and_body_of(pair);
        TRY(ACTIVE_KERNEL(crm_triangles_near_body)(&mixed, reach, offer_triangle, search));
    }
    vec3 point;
    if (*reach >= 0 && crm_find_buried(pair, &point)) {
        const convex_gap gap = meeting_at(point, pair->error);
        offer(search, &gap, CAROM_NO_INDEX, CAROM_NO_INDEX);
    }
    return CAROM_OK;
}

static bool names_piece(const carom_shape *shape, site hint)
{
    return shape->kind == KIND_MESH ? hint.triangle < as_mesh(shape)->info.triangles
                                    : shape->kind == KIND_CONVEX;
}

static bool run(const shape_pair *pair, double reach, double enough, bool with_points,
                pair_gap *best)
{
    approach search = {.triangles = {.visit = offer_triangles,
                                     .reach = reach + pair->error,
                                     .nearest_first = true,
                                     .crossed = reach == 0 && !with_points ? offer_crossing : NULL},
                       .reach = reach,
                       .enough = enough,
                       .best = best};
    member_pair hinted;
    if (crm_members_of(pair, best->a.member, best->b.member, &hinted) &&
        names_piece(hinted.pair.a, best->a) && names_piece(hinted.pair.b, best->b)) {
        search.members = &hinted;
        offer_pieces(&search, best->a.triangle, best->b.triangle,
                     projected(best->gap.normal, hinted.pair.a_to_world.axes));
    }
    /* A walk fails only where its visitor does, and these cannot. */
    if (search.reach >= 0) (void)crm_visit_members(pair, &search.reach, search_members, &search);
    if (search.found && search.reach >= 0)
        best->gap.lower = scalar_max(search.reach, nextafter(enough, INFINITY));
    return search.found;
}

bool crm_come_within(const shape_pair *pair, double margin, pair_gap *last)
{
    pair_gap unused = no_hint();
    return sphere_gap(pair) <= margin && run(pair, margin, margin, false, last ? last : &unused);
}

bool crm_find_nearest(const shape_pair *pair, double reach, pair_gap *nearest)
{
    return sphere_gap(pair) <= reach && run(pair, reach, 0, true, nearest);
}
