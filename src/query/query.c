/* Whether two shapes collide, and how far apart they are. */
#include "query/mesh_pair.h"

typedef struct nearest_search {
    triangle_search search;
    double enough; /* A pair this near ends the search. */
    bool found;
    triangle_gap best;
} nearest_search;

static carom_status keep_nearest(triangle_search *search, const triangle_gap *gap)
{
    nearest_search *nearest = (nearest_search *)search;
    if (nearest->found && gap->distance >= nearest->best.distance) return CAROM_OK;
    nearest->found = true;
    nearest->best = *gap;
    search->reach = gap->distance <= nearest->enough ? -1 : gap->distance;
    return CAROM_OK;
}

static carom_status stop_at_crossing(triangle_search *search, uint32_t a, uint32_t b)
{
    (void)a, (void)b;
    search->reach = -1;
    return CAROM_OK;
}

/* Finds the nearest points within `reach`, or any within `enough`. */
static bool find_nearest(const shape_pair *pair, double reach, double enough, bool with_points,
                         triangle_gap *gap)
{
    nearest_search nearest = {.search = {keep_nearest, reach + pair->error, true, NULL},
                              .enough = enough + pair->error};
    if (reach == 0 && !with_points) nearest.search.crossed = stop_at_crossing;
    (void)ACTIVE_KERNEL(crm_search_triangles)(pair, &nearest.search);
    *gap = nearest.best;
    return nearest.search.reach < 0 || crm_find_buried(pair, gap) || nearest.found;
}

bool crm_pair_collides(const shape_pair *pair, double margin)
{
    triangle_gap gap;
    return find_nearest(pair, margin, margin, false, &gap);
}

carom_separation crm_pair_separation(const shape_pair *pair, double cutoff)
{
    triangle_gap gap;
    const double reach = scalar_max(cutoff, 0);
    if (!find_nearest(pair, reach, 0, true, &gap))
        return separation_beyond(scalar_max(nextafter(reach, INFINITY), sphere_gap(pair)));

    const bool touching = gap.distance <= pair->error;
    const vec3 towards = touching ? pair->b_to_a.origin : sub(gap.point_b, gap.point_a);
    const transform *to_world = &pair->a_to_world;
    return (carom_separation){
        .distance = touching ? 0 : gap.distance,
        .lower = (touching ? sphere_gap(pair) : gap.distance) - pair->error,
        .upper = gap.distance + pair->error,
        .normal = transform_direction(to_world, unit_or(towards, vec3_of(0, 0, 1))),
        .point_a = transform_point(to_world, gap.point_a),
        .point_b = transform_point(to_world, touching ? gap.point_a : gap.point_b),
        .triangle_a = gap.a,
        .triangle_b = gap.b,
        .flags = touching ? CAROM_WIDE_BOUNDS : 0};
}

carom_status carom_collide(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                           const carom_pose *pose_b, double margin, bool *collides)
{
    REQUIRE(collides);
    *collides = true;
    shape_pair pair;
    TRY(crm_pair_from(a, pose_a, b, pose_b, &pair));
    TRY(crm_check_reach(margin, "margin"));
    *collides = crm_pair_collides(&pair, margin);
    return CAROM_OK;
}

carom_status carom_distance(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                            const carom_pose *pose_b, double cutoff, carom_separation *separation)
{
    REQUIRE(separation);
    shape_pair pair;
    TRY(crm_pair_from(a, pose_a, b, pose_b, &pair));
    if (isnan(cutoff)) return FAIL(CAROM_INVALID_INPUT, "the cutoff is NaN");
    *separation = crm_pair_separation(&pair, cutoff);
    return CAROM_OK;
}
