/* The signed distance of shapes that meet and are not both convex. The deepest point bounds the
 * depth from below, and the shortest translation that frees them from above. */
#include "base/interrupt.h"
#include "query/distance/separation.h"
#include "query/penetration/minimum_translation.h"

enum { FIRST_DEPTH_SAMPLES = 200 };

/* A way out that is this many times the depth leads past other parts of the shapes. */
static const double DETOUR = 4;

static void report_touching(const mtv_search *e, const depth_search *deepest, pair_answer *result)
{
    convex_distance *gap = &result->found.gap;
    const vec3 guess = squared(deepest->direction) > 0 ? deepest->direction
                       : deepest->lead_count > 0       ? deepest->leads[0]
                                                       : gap->normal;
    gap->normal = unit_or(e->length < INFINITY ? e->touch.gap.normal : guess, vec3_of(0, 0, 1));
    gap->distance = deepest->depth > 0 ? -deepest->depth : 0;
    gap->upper = deepest->depth > 0 ? gap->distance : scalar_max(gap->upper, 0);
    gap->lower = scalar_min(gap->upper - deepest->accuracy, gap->distance - e->pair->error);
    gap->point_b = along(gap->point_a, gap->normal, gap->distance);
    result->deepest = gap->point_a;
    result->lift = e->lift;
}

static void report_translation(const mtv_search *e, const depth_search *deepest,
                               pair_answer *result)
{
    const double error = e->pair->error;
    const convex_distance *touch = &e->touch.gap;
    const double upper = deepest->depth > 0 ? -deepest->depth : result->found.gap.upper;
    const vec3 normal = e->length > 64 * error ? scaled(e->shift, 1 / e->length) : touch->normal;
    result->found = e->touch;
    result->found.gap = (convex_distance){-e->length,
                                          -e->length - (touch->distance - touch->lower) - 2 * error,
                                          scalar_max(upper, -e->length),
                                          normal,
                                          touch->point_a,
                                          along(touch->point_a, normal, -e->length)};
    result->deepest = deepest->place;
    result->depth_unknown =
        (deepest->unfinished || deepest->sheet_meets) && !proves_depth(e, deepest);
    if (deepest->depth <= e->accuracy || e->length <= DETOUR * deepest->depth + 4 * e->accuracy)
        result->lift = e->lift;
}

static carom_status follow_leads(mtv_search *e, depth_search *deepest)
{
    TRY(crm_search_surfaces(e->pair, deepest));
    e->depth = deepest->depth;
    if (deepest->depth <= e->accuracy) crm_mtv_by_step(e, deepest);
    if (deepest->depth > e->accuracy || (deepest->sheet_meets && !deepest->unfinished))
        crm_mtv_by_leads(e, deepest);
    return CAROM_OK;
}

carom_status crm_separate_concave(const shape_pair *pair, pair_answer *result)
{
    /* Two single points have no size to go by. */
    const double accuracy =
        scalar_max(pair_accuracy(pair), scalar_max(16 * pair->error, NO_LENGTH));
    depth_search deepest = depth_search_at(result->found.gap.point_a, accuracy);
    mtv_search e = mtv_search_from(pair, &deepest);
    /* A glance at the surfaces often finds a way out that is as short as the depth that it has
     * seen. That settles the depth too, however many triangles there are. */
    deepest.samples_left = FIRST_DEPTH_SAMPLES;
    TRY(follow_leads(&e, &deepest));
    if (deepest.unfinished && !proves_depth(&e, &deepest)) {
        deepest.samples_left = SIZE_MAX;
        deepest.unfinished = false;
        TRY(follow_leads(&e, &deepest));
    }
    if (merely_touch(&deepest) || e.length <= accuracy) {
        report_touching(&e, &deepest, result);
        return crm_heed_interrupt();
    }
    if (!proves_depth(&e, &deepest) && pair_has(pair, KIND_COMPOUND)) {
        deepest.samples_left = SIZE_MAX;
        TRY(crm_search_unions(pair, &deepest));
        if (deepest.depth > e.depth) {
            e.depth = deepest.depth;
            crm_mtv_by_leads(&e, &deepest);
        }
    }
    TRY(crm_mtv_by_hulls(&e));
    crm_mtv_anywhere(&e);
    TRY(crm_mtv_by_pushing(&e, &deepest));
    if (deepest.look_inside && !proves_depth(&e, &deepest)) crm_search_interior(pair, &deepest);
    report_translation(&e, &deepest, result);
    return crm_heed_interrupt();
}
