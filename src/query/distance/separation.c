#include "query/distance/separation.h"

#include "query/convex_meshes.h"
#include "query/distance/approach.h"
#include "query/distance/lasting.h"
#include "query/distance/tube.h"
#include "shape/convex_shape.h"

#include <assert.h>

static bool both_swept(const shape_pair *pair)
{
    return pair->a->type == CAROM_SWEPT && pair->b->type == CAROM_SWEPT;
}

/* A sphere that is clear of a level set needs one reading of its grid. */
static bool distance_by_field(const shape_pair *pair, pair_distance *found)
{
    const bool first = pair->a->type == CAROM_LEVEL_SET;
    const carom_shape *field = first ? pair->a : pair->b, *sphere = first ? pair->b : pair->a;
    if (field->type != CAROM_LEVEL_SET || sphere->type != CAROM_SPHERE) return false;
    const transform *frame = &pair->b_to_a;
    const vec3 centre = first ? frame->origin : untransform_point(frame, vec3_splat(0));
    const nearest_point seen = crm_probe_point(field, (point_probe){centre, INFINITY, PROBE_FIELD});
    const double radius = body_of(sphere)->rounding, distance = seen.distance - radius;
    if (distance <= field->blur) return false;
    const vec3 normal = first ? seen.gradient : negated(transform_direction(frame, seen.gradient));
    const vec3 point = first ? seen.closest : scaled(normal, radius);
    *found = (pair_distance){{distance, distance - pair->error, distance + pair->error, normal,
                              point, along(point, normal, distance)},
                             NO_SITE,
                             NO_SITE};
    return true;
}

carom_status crm_separate(const shape_pair *pair, double cutoff, pair_answer *result)
{
    bool by_hulls = false;
    if (has_convex_hulls(pair)) TRY(crm_separate_by_hulls(pair, cutoff, result, &by_hulls));
    if (by_hulls) return CAROM_OK;
    const bool direct = crm_has_direct_depth(pair);
    const distance_goal goal = {
        direct ? cutoff : scalar_max(cutoff, 0), -INFINITY, {0, 0, 0}, result->warm};
    pair_distance *found = &result->found;
    result->lift = vec3_splat(0);
    result->depth_unknown = false;
    /* Two swept shapes are searched as wholes, which also gives their parameters. */
    if (both_swept(pair))
        *found =
            (pair_distance){crm_swept_distance(pair, (uint32_t[]){CAROM_NO_INDEX, CAROM_NO_INDEX},
                                               &goal, result->parameters),
                            NO_SITE, NO_SITE};
    else if (!distance_by_field(pair, found))
        TRY(crm_find_distance(pair, &goal, found));
    if (!direct && found->gap.lower <= 0) return crm_separate_concave(pair, result);
    result->deepest = middle_of(&found->gap);
    return CAROM_OK;
}

static double parameter_on(const shape_pair *pair, const pair_answer *result, int side)
{
    const carom_shape *shape = side ? pair->b : pair->a;
    if (shape->type != CAROM_SWEPT) return -1;
    if (both_swept(pair)) return result->parameters[side];
    const convex_distance *gap = &result->found.gap;
    const bool touches_there = gap->distance >= 0 || pair_has(pair, KIND_HALFSPACE);
    const vec3 point = !touches_there ? result->deepest : side ? gap->point_b : gap->point_a;
    return crm_swept_parameter(as_tube(shape),
                               side ? untransform_point(&pair->b_to_a, point) : point);
}

carom_separation crm_publish(const shape_pair *pair, const pair_answer *result, double cutoff)
{
    const convex_distance *gap = &result->found.gap;
    const double blur = pair_blur(pair);
    if (gap->lower > cutoff + blur) return separation_beyond(gap->lower - blur);
    const double rounding = 16 * pair->error, width = gap->upper - gap->lower;
    assert(!isnan(gap->lower) && !isnan(gap->distance) && !isnan(gap->upper));
    const transform *to_world = &pair->a_to_world;
    return (carom_separation){
        .distance = gap->distance,
        .lower = gap->lower - blur,
        .upper = gap->upper + blur,
        .normal = transform_direction(to_world, gap->normal),
        .point_a = transform_point(to_world, gap->point_a),
        .point_b = transform_point(to_world, gap->point_b),
        .deepest = transform_point(to_world, result->deepest),
        .part_a = result->found.a.part,
        .part_b = result->found.b.part,
        .triangle_a = result->found.a.triangle,
        .triangle_b = result->found.b.triangle,
        .u = parameter_on(pair, result, 0),
        .v = parameter_on(pair, result, 1),
        .flags = (width > pair_accuracy(pair) + rounding ? CAROM_WIDE_BOUNDS : 0U) |
                 (result->depth_unknown ? CAROM_DEPTH_UNKNOWN : 0U)};
}

/* Directions are in a's frame. */
typedef struct hint {
    vec3 directions[4], normal;
    uint32_t count;
    site a, b;
    lasting_simplex simplex; /* Only a distance reads or writes it. */
} hint;

/* A carom_cache holds a lasting_polytope if that has faces, and otherwise a hint. */
enum { FACE_COUNT_AT = offsetof(lasting_polytope, face_count) };

_Static_assert(sizeof(hint) <= FACE_COUNT_AT && sizeof(lasting_polytope) <= sizeof(carom_cache),
               "either must fit in a cache");

static inline bool holds_polytope(const carom_cache *cache)
{
    return ((const uint8_t *)cache)[FACE_COUNT_AT] != 0;
}

/* Takes nothing in a cache on trust. */
static inline void recall(const carom_cache *cache, warm_start *warm, pair_answer *result)
{
    result->warm = cache ? warm : NULL;
    result->found.a = result->found.b = NO_SITE;
    result->found.gap.normal = vec3_splat(0);
    if (!cache) return;
    hint last;
    memcpy(&last, cache, sizeof last);
    memcpy(warm->directions, last.directions, sizeof last.directions);
    warm->count = last.count > 4 || holds_polytope(cache) ? 0 : last.count;
    warm->trail = NULL;
    for (uint32_t i = 0; i < warm->count; i++)
        if (!(fabs(squared(warm->directions[i]) - 1) < ROUNDINGS(8))) warm->count = 0;
    result->found.a = last.a;
    result->found.b = last.b;
    if (vec3_in_range(last.normal)) result->found.gap.normal = last.normal;
}

static inline void remember(carom_cache *cache, const pair_answer *result)
{
    if (!cache) return;
    const pair_distance *found = &result->found;
    hint next = {
        .normal = found->gap.normal, .count = result->warm->count, .a = found->a, .b = found->b};
    memcpy(next.directions, result->warm->directions, sizeof next.directions);
    memcpy(cache, &next, offsetof(hint, simplex));
    ((uint8_t *)cache)[FACE_COUNT_AT] = 0;
}

static bool still_holds(const shape_pair *pair, const carom_cache *cache, convex_distance *gap)
{
    if (holds_polytope(cache)) {
        lasting_polytope polytope;
        memcpy(&polytope, cache, sizeof polytope);
        return ACTIVE_KERNEL(crm_lasting_depth)(pair, &polytope, gap);
    }
    lasting_simplex simplex;
    memcpy(&simplex, (const char *)cache + offsetof(hint, simplex), sizeof simplex);
    return ACTIVE_KERNEL(crm_lasting_distance)(pair, &simplex, gap);
}

/* A search that stopped at the cutoff has not found the nearest features. */
static void remember_features(const shape_pair *pair, const pair_answer *result, double cutoff,
                              carom_cache *cache)
{
    const epa_trail *trail = result->warm->trail;
    lasting_polytope polytope;
    if (trail->face_count > 0 && ACTIVE_KERNEL(crm_note_polytope)(pair, trail, &polytope)) {
        memcpy(cache, &polytope, sizeof polytope);
        return;
    }
    remember(cache, result);
    lasting_simplex simplex = {0};
    if (result->found.gap.lower <= cutoff)
        ACTIVE_KERNEL(crm_note_simplex)(pair, result->warm, &result->found.gap, &simplex);
    memcpy((char *)cache + offsetof(hint, simplex), &simplex, sizeof simplex);
}

carom_status crm_separate_cached(const shape_pair *pair, double cutoff, carom_cache *cache,
                                 pair_answer *result)
{
    if (cache && still_holds(pair, cache, &result->found.gap)) {
        result->found.a = result->found.b = NO_SITE;
        result->deepest = middle_of(&result->found.gap);
        result->depth_unknown = false;
        return CAROM_OK;
    }
    warm_start warm;
    epa_trail trail;
    recall(cache, &warm, result);
    trail.face_count = 0;
    warm.trail = &trail;
    const carom_status status = crm_separate(pair, cutoff, result);
    if (cache && status == CAROM_OK) remember_features(pair, result, cutoff, cache);
    result->warm = NULL;
    return status;
}

carom_status crm_pair_collides(const shape_pair *pair, double margin, carom_cache *cache,
                               bool *collides)
{
    warm_start warm;
    pair_answer result;
    recall(cache, &warm, &result);
    margin += pair_blur(pair);
    if (crm_has_direct_depth(pair)) {
        result.found.gap.lower = pair_has(pair, KIND_HALFSPACE) ? -INFINITY : sphere_distance(pair);
        if (result.found.gap.lower <= margin)
            TRY(crm_find_distance(pair, &(distance_goal){margin, margin, {0, 0, 0}, result.warm},
                                  &result.found));
    } else if (margin < 0) {
        TRY(crm_separate(pair, margin, &result));
    } else if (!distance_by_field(pair, &result.found)) {
        result.found.gap.lower = crm_come_within(pair, margin, &result.found) ? margin : INFINITY;
    }
    remember(cache, &result);
    *collides = !(result.found.gap.lower > margin);
    return CAROM_OK;
}

carom_status crm_pair_separation(const shape_pair *pair, double cutoff, carom_cache *cache,
                                 carom_separation *result)
{
    pair_answer own;
    TRY(crm_separate_cached(pair, cutoff + pair_blur(pair), cache, &own));
    *result = crm_publish(pair, &own, cutoff);
    return CAROM_OK;
}
