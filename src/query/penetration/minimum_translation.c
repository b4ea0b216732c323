#include "query/penetration/minimum_translation.h"
#include "base/interrupt.h"

#include "query/distance/approach.h"
#include "shape/convex_shape.h"

/* Parts of a translation's length, or of the radii: a step that is just felt, the gain at which it
 * has converged, and a move that is still short. */
static const double NUDGE = 1e-6, SETTLED = 1e-9, SHORT_MOVE = 1e-3;

enum { BISECTIONS = 5, LANDINGS = 32, SLIDES = 8, PUSHES = 6, GLANCE = 48, COMPASS_POINTS = 26 };

/* Enough of a gap to be sure of, and to have an accurate direction. */
static double standoff(const mtv_search *e, double length)
{
    return scalar_max(e->accuracy / 2, NUDGE * length);
}

static bool is_free(const mtv_search *e, vec3 shift)
{
    const shape_pair moved = pair_shifted(e->pair, shift);
    return !crm_is_interrupted() && !crm_come_within(&moved, 0, NULL);
}

/* Whether no translation can be shorter by enough to be worth looking for. */
static bool is_optimal(const mtv_search *e)
{
    return e->length <= 1.01 * e->depth + e->accuracy;
}

/* Closes the gap that a free translation leaves, and offers the result. Returns that gap. */
static convex_distance land(mtv_search *e, vec3 free)
{
    const shape_pair moved = pair_shifted(e->pair, free);
    pair_distance nearest = no_hint();
    if (!crm_find_nearest(&moved, INFINITY, &nearest) || nearest.gap.lower <= 0)
        return (convex_distance){0};
    const convex_distance gap = nearest.gap;
    const vec3 shift = along(free, gap.normal, -gap.distance);
    if (norm(shift) < e->length) {
        e->length = norm(shift);
        e->shift = shift;
        e->touch = nearest;
        e->lift = free;
    }
    return gap;
}

/* The last free point found on the way from one that is free to one that is not. */
static vec3 bisect(const mtv_search *e, vec3 free, vec3 blocked)
{
    for (int i = 0; i < BISECTIONS; i++) {
        const vec3 middle = scaled(add(free, blocked), 0.5);
        *(is_free(e, middle) ? &free : &blocked) = middle;
    }
    return free;
}

/* Slides along the contact plane to the point that is nearest the start, for as long as that helps.
 */
static void slide(mtv_search *e, vec3 free)
{
    double last = INFINITY;
    for (int i = 0; i < SLIDES; i++) {
        const convex_distance gap = land(e, free);
        const double length = norm(along(free, gap.normal, -gap.distance));
        const double height = dot(free, gap.normal) - gap.distance;
        if (gap.distance == 0 || length >= last || length - height <= SETTLED * length) return;
        last = length;
        const vec3 target = scaled(gap.normal, scalar_max(height, 0) + standoff(e, length));
        free = is_free(e, target) ? target : bisect(e, free, target);
    }
}

/* Steps grow from tiny ones, since the way out is usually just past the depth, and may be narrow.
 */
static void march(mtv_search *e, vec3 direction)
{
    const double radii = e->pair->a->radius + e->pair->b->radius;
    const double start = e->depth + standoff(e, e->depth);
    double blocked = start, step = e->depth > e->accuracy ? 0.02 * start : start;
    if (is_free(e, scaled(direction, start))) {
        slide(e, scaled(direction, start));
        return;
    }
    for (const double limit = scalar_min(0.98 * e->length, 2 * radii); blocked < limit;) {
        const double next = scalar_min(blocked + step, limit);
        if (is_free(e, scaled(direction, next))) {
            slide(e, bisect(e, scaled(direction, next), scaled(direction, blocked)));
            return;
        }
        blocked = next;
        step = scalar_min(4 * step, (blocked < SHORT_MOVE * radii ? 3 : 0.5) * blocked);
    }
}

void crm_mtv_by_leads(mtv_search *e, const depth_search *deepest)
{
    if (squared(deepest->direction) > 0 && !is_optimal(e)) march(e, deepest->direction);
    for (unsigned i = 0; i < deepest->lead_count && i < MAX_LEADS && !is_optimal(e); i++)
        if (e->length == INFINITY || is_free(e, scaled(deepest->leads[i], 0.95 * e->length)))
            march(e, deepest->leads[i]);
}

static vec3 compass_point(int index)
{
    const int cell = index + (index >= COMPASS_POINTS / 2), row = cell / 3, layer = cell / 9;
    return unit_or(vec3_of(cell % 3 - 1, row % 3 - 1, layer - 1), vec3_of(0, 0, 1));
}

void crm_mtv_anywhere(mtv_search *e)
{
    for (int i = 0; i < COMPASS_POINTS && e->length > 1.1 * e->depth + e->accuracy; i++)
        if (is_free(e, scaled(compass_point(i), 0.95 * e->length))) march(e, compass_point(i));
}

void crm_mtv_by_step(mtv_search *e, const depth_search *deepest)
{
    const double radius = scalar_min(e->pair->a->radius, e->pair->b->radius);
    const double step = scalar_max(4 * e->accuracy, NUDGE * radius);
    const int leads = deepest->lead_count < MAX_LEADS ? (int)deepest->lead_count : MAX_LEADS;
    for (int i = -1; i < leads + COMPASS_POINTS && e->length == INFINITY; i++) {
        const vec3 direction = i < 0       ? deepest->direction
                               : i < leads ? deepest->leads[i]
                                           : compass_point(i - leads);
        if (squared(direction) > 0 && is_free(e, scaled(direction, step)))
            slide(e, scaled(direction, step));
    }
}

carom_status crm_mtv_by_hulls(mtv_search *e)
{
    if (e->length <= e->depth + e->accuracy) return CAROM_OK;
    const convex_body a = crm_hull_of(e->pair->a), b = crm_hull_of(e->pair->b);
    const convex_pair hulls = {&a, &b, &e->pair->b_to_a, e->pair->error};
    const distance_goal goal = {INFINITY, -e->length, e->shift, NULL};
    convex_distance gap;
    TRY(ACTIVE_KERNEL(crm_convex_distance)(&hulls, &goal, &gap));
    if (gap.upper <= -e->length + e->pair->error) return CAROM_OK;

    /* A plane parts the shapes here, but the way back to contact may be long. */
    const double depth = scalar_max(-gap.distance, 0);
    double length = depth + 2 * standoff(e, depth);
    for (int i = 0; i < LANDINGS && (i == 0 || e->length > depth + e->accuracy / 2); i++) {
        const double clear = land(e, scaled(gap.normal, length)).lower;
        length += clear > 0 ? -0.99 * clear : ldexp(standoff(e, depth), 2 * i);
    }
    slide(e, scaled(gap.normal, length));
    return CAROM_OK;
}

typedef struct push {
    vec3 direction;
    double length; /* A translation must go at least this far along it. */
} push;

/* The shortest translation that makes all the pushes, by Hildreth's method (1957). */
static vec3 least_shift(const push *pushes, int count)
{
    enum { SWEEPS = 200 };
    double shares[PUSHES] = {0};
    vec3 shift = vec3_splat(0);
    for (int k = 0; k < SWEEPS * count; k++) {
        const push *p = &pushes[k % count];
        const double change = scalar_max(p->length - dot(shift, p->direction), -shares[k % count]);
        shares[k % count] += change;
        shift = along(shift, p->direction, change);
    }
    return shift;
}

/* Pushes from opposite sides, as on a wedged part, leave no such translation. */
static bool makes_all(const push *pushes, int count, vec3 shift)
{
    for (int i = 0; i < count; i++)
        if (pushes[i].length - dot(shift, pushes[i].direction) > 0.1 * pushes[0].length)
            return false;
    return true;
}

/* A glance is enough if it finds that the last push has not eased the overlap much. */
static carom_status find_next_push(const mtv_search *e, const shape_pair *moved, vec3 place,
                                   depth_search *there)
{
    *there = depth_search_at(place, e->accuracy);
    there->samples_left = GLANCE;
    TRY(crm_search_surfaces(moved, there));
    if (!there->unfinished || there->depth > e->depth / 2) return CAROM_OK;
    there->samples_left = SIZE_MAX;
    there->unfinished = false;
    return crm_search_surfaces(moved, there);
}

carom_status crm_mtv_by_pushing(mtv_search *e, const depth_search *deepest)
{
    push pushes[PUSHES];
    depth_search there = *deepest;
    vec3 shift = vec3_splat(0);
    for (int i = 0; i < PUSHES && there.depth > 0 && e->length > 1.1 * e->depth + e->accuracy;
         i++) {
        pushes[i] = (push){there.direction, dot(shift, there.direction) + there.depth};
        shift = least_shift(pushes, i + 1);
        const double length = norm(shift);
        if (length >= 0.99 * e->length || length == 0 || !makes_all(pushes, i + 1, shift)) break;
        if (land(e, scaled(shift, 1 + 2 * standoff(e, length) / length)).distance > 0) break;

        const shape_pair moved = pair_shifted(e->pair, shift);
        pair_distance meeting = no_hint();
        if (!crm_find_nearest(&moved, e->accuracy, &meeting)) {
            (void)land(e, shift);
            break;
        }
        TRY(find_next_push(e, &moved, meeting.gap.point_a, &there));
        if (!merely_touch(&there)) continue;
        meeting.gap.lower = meeting.gap.distance - e->accuracy;
        *e = (mtv_search){e->pair, e->accuracy, e->depth, length, shift, meeting, vec3_splat(0)};
        break;
    }
    return CAROM_OK;
}
