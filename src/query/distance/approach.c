#include "query/distance/approach.h"

#include "query/convex_meshes.h"
#include "query/members.h"
#include "query/midphase/mesh_pair.h"

typedef struct approach {
    piece_search pieces; /* Its reach is what a lower bound must not exceed to be of interest. */
    const member_pair *members;
    double enough; /* A pair this near ends the search. */
    vec3 guess;    /* The best normal so far between these members. */
    bool found, with_points;
    pair_distance *best;
} approach;

/* Parallel faces make very many pairs equally near. A later pair must beat the best by this. */
static double tie_of(const shape_pair *pair)
{
    return 4 * pair->error;
}

static void offer(approach *search, const convex_distance *gap, uint32_t triangle_a,
                  uint32_t triangle_b)
{
    if (gap->lower > search->pieces.reach) return;
    const shape_pair *pair = &search->members->pair;
    search->found = true;
    *search->best = crm_seen_in_whole(search->members, gap, triangle_a, triangle_b);
    search->pieces.reach =
        gap->lower <= search->enough ? -1 : scalar_max(gap->lower - tie_of(pair), search->enough);
    search->guess = gap->normal;
}

static convex_distance meeting_at(vec3 point, double error)
{
    return (convex_distance){0, -error, error, {0, 0, 1}, point, point};
}

static carom_status offer_pieces(piece_search *pieces, uint32_t triangle_a, uint32_t triangle_b)
{
    approach *search = (approach *)pieces;
    const shape_pair *pair = &search->members->pair;
    const distance_goal goal = {search->pieces.reach, search->enough, search->guess, NULL};
    convex_distance gap;
    /* Only pieces that meet need memory, so a failure is an answer too. */
    if (crm_piece_distance(pair, triangle_a, triangle_b, &goal, &gap) != CAROM_OK)
        gap = meeting_at(vec3_splat(0), pair->error);
    offer(search, &gap, triangle_a, triangle_b);
    return CAROM_OK;
}

static carom_status offer_triangles(piece_search *triangles, const triangle_separation *pair)
{
    approach *search = (approach *)triangles;
    const convex_distance gap = crm_distance_of_triangles(&search->members->pair, pair);
    offer(search, &gap, pair->a, pair->b);
    return CAROM_OK;
}

static carom_status offer_crossing(piece_search *triangles, uint32_t a, uint32_t b)
{
    const convex_distance gap = meeting_at(vec3_splat(0), 0);
    if (triangles->reach >= 0) offer((approach *)triangles, &gap, a, b);
    return CAROM_OK;
}

/* Returns whether the hulls of convex meshes have answered for them. */
static bool offer_hulls(approach *search)
{
    const shape_pair *pair = &search->members->pair;
    const distance_goal goal = {search->pieces.reach, search->enough, {0, 0, 0}, NULL};
    pair_distance found;
    if (!has_convex_hulls(pair) || !crm_approach_by_hulls(pair, &goal, search->with_points, &found))
        return false;
    offer(search, &found.gap, found.a.triangle, found.b.triangle);
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a member_visitor. */
static carom_status search_members(void *data, const member_pair *members, double *reach)
{
    approach *search = data;
    const shape_pair *pair = &members->pair;
    if (sphere_distance(pair) > *reach) return CAROM_OK;
    search->members = members;
    search->guess = vec3_splat(0);
    if (offer_hulls(search)) return CAROM_OK;
    TRY(crm_visit_pieces(pair, &search->pieces));
    vec3 point;
    if (*reach >= 0 && crm_find_buried(pair, &point)) {
        const convex_distance gap = meeting_at(point, pair->error);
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
                pair_distance *best)
{
    approach search = {
        .pieces = {.reach = reach,
                   .visit = offer_pieces,
                   .visit_measured = offer_triangles,
                   .visit_crossed = reach == 0 && !with_points ? offer_crossing : NULL,
                   .nearest_first = true,
                   .whole_tubes = true},
        .enough = enough,
        .with_points = with_points,
        .best = best};
    member_pair hinted;
    if (crm_members_of(pair, best->a.member, best->b.member, &hinted) &&
        names_piece(hinted.pair.a, best->a) && names_piece(hinted.pair.b, best->b)) {
        search.members = &hinted;
        search.guess = projected(best->gap.normal, hinted.pair.a_to_world.axes);
        (void)offer_pieces(&search.pieces, best->a.triangle, best->b.triangle);
    }
    /* A walk fails only where its visitor does, and these cannot. */
    if (search.pieces.reach >= 0)
        (void)crm_visit_members(pair, &search.pieces.reach, search_members, &search);
    if (search.found && search.pieces.reach >= 0)
        best->gap.lower = scalar_max(search.pieces.reach, nextafter(enough, INFINITY));
    return search.found;
}

bool crm_come_within(const shape_pair *pair, double margin, pair_distance *last)
{
    pair_distance unused = no_hint();
    return sphere_distance(pair) <= margin &&
           run(pair, margin, margin, false, last ? last : &unused);
}

bool crm_find_nearest(const shape_pair *pair, double reach, pair_distance *nearest)
{
    return sphere_distance(pair) <= reach && run(pair, reach, 0, true, nearest);
}
