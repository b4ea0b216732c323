/* Time advances only over intervals in which a plane is proved to part the two features.
 *
 * The plane turns with the nearest feature, so a gap of any width is followed in a few steps. Its
 * normal is a polynomial whose coefficients are only guesses: whatever they are, they count as
 * exact, and only the products with the corners need a bound. docs/impacts.md has the argument. */
#include "primitive/impact.h"

/* A part of the extent: a gap that is too short to give a direction. A part of a plane's rate of
 * turning: the least normal of use. And the least extent that can be scaled to 1. */
static const double SHORT_GAP = 0x1p-26, LEAST_NORMAL = 0x1p-200, LEAST_EXTENT = 0x1p-900;

enum {
    MAX_ROUNDS = 108,
    /* Most rounds try three planes: of the face, and of the nearest side and corner. Past the first
     * few, every other one tries all nine. */
    QUICK_ROUNDS = 6,
    SPAN_GROWTH = 8,
};

/* 32 roundings, of which the argument needs fewer than 16. */
#define ROUNDING 0x1p-48
/* Allows for all underflow, once the extent is about 1. */
#define TINY 0x1p-500

/* The difference of a pair at one time, scaled to an extent of about 1. */
typedef struct moment {
    int count;
    double thickness;
    vec3 corners[4], velocities[4];
    /* By axis: what each corner may be off by, and what a unit of time adds to that. */
    vec3 doubts[4], drifts[4];
} moment;

/* n(s) = terms[0] + terms[1] s + terms[2] s², at the time s after the moment. */
typedef struct turning_normal {
    vec3 terms[3];
} turning_normal;

typedef struct advance {
    double step;
    vec3 normal; /* After the step; of any length. */
} advance;

/* The positive root of height + slope s + bend s², with height > 0 and bend <= 0, rounded down. */
static double first_root(double height, double slope, double bend)
{
    const double root = sqrt(slope * slope - 4 * height * bend);
    if (slope < 0) return 2 * height / (root - slope) * (1 - ROUNDING);
    return bend < 0 ? (slope + root) / (-2 * bend) * (1 - ROUNDING) : INFINITY;
}

/* For how long n(s)·corner(s) > thickness |n(s)| holds for every corner. `span` is how far ahead
 * the cubic term is bounded. */
static double free_time(const moment *now, const vec3 n[3], double span)
{
    const double length = norm(n[0]), thickness = now->thickness * (1 + ROUNDING);
    double reach[3] = {0, 0, 0}; /* thickness |n(s)| is at most this polynomial. */
    if (thickness > 0) {
        reach[0] = thickness * length;
        reach[1] = now->thickness * dot(n[0], n[1]) / length + ROUNDING * thickness * norm(n[1]);
        reach[2] = thickness * (squared(n[1]) / (2 * length) + norm(n[2]));
    }
    const vec3 sizes[3] = {magnitudes(n[0]), magnitudes(n[1]), magnitudes(n[2])};
    double step = INFINITY;
    for (int k = 0; k < now->count; k++) {
        const vec3 p = now->corners[k], v = now->velocities[k];
        const vec3 doubt = now->doubts[k], drift = now->drifts[k];
        const double error = dot(sizes[0], doubt) + TINY;
        const double height = dot(n[0], p) - error - reach[0];
        if (height <= error + ROUNDING * reach[0]) return 0;
        const double slope =
            dot(n[0], v) + dot(n[1], p) - (dot(sizes[0], drift) + dot(sizes[1], doubt)) - reach[1];
        const double bend =
            dot(n[1], v) + dot(n[2], p) - (dot(sizes[1], drift) + dot(sizes[2], doubt)) - reach[2];
        const double cubic = dot(n[2], v) - dot(sizes[2], drift);
        const double worst_bend = scalar_min(bend + scalar_min(cubic, 0) * span, 0);
        step = scalar_min(step, first_root(height, slope, worst_bend));
        if (cubic < 0) step = scalar_min(step, span);
    }
    return step;
}

static void try_plane(const moment *now, turning_normal n, double span, advance *best)
{
    const double size = largest(magnitudes(n.terms[0]));
    /* A plane that turns faster than this is of no use, and its squares might overflow. */
    if (size <= TINY + LEAST_NORMAL * largest(add(magnitudes(n.terms[1]), magnitudes(n.terms[2]))))
        return;
    const double scale = copysign(1 / size, dot(n.terms[0], now->corners[0]));
    for (int i = 0; i < 3; i++) n.terms[i] = scaled(n.terms[i], scale);
    const double step = scalar_min(free_time(now, n.terms, span), 2);
    if (step > best->step)
        *best = (advance){step, along(n.terms[0], along(n.terms[1], n.terms[2], step), step)};
}

/* The shorter side is first made perpendicular to the longer, so the normal is perpendicular to
 * both within a few roundings, however thin the difference is. */
static turning_normal normal_of_face(const vec3 corners[4], const vec3 velocities[4])
{
    const int longer =
        squared(sub(corners[1], corners[0])) >= squared(sub(corners[2], corners[0])) ? 1 : 2;
    const vec3 base = sub(corners[longer], corners[0]), side = sub(corners[3 - longer], corners[0]);
    const vec3 base_rate = sub(velocities[longer], velocities[0]);
    const double lean = dot(side, base) / (squared(base) + TINY_DIVISOR);
    const vec3 rise = along(side, base, -lean);
    const vec3 rise_rate = along(sub(velocities[3 - longer], velocities[0]), base_rate, -lean);
    return (turning_normal){{cross(base, rise), add(cross(base, rise_rate), cross(base_rate, rise)),
                             cross(base_rate, rise_rate)}};
}

static turning_normal normal_of_side(const moment *now, int from, int to)
{
    const vec3 side = sub(now->corners[to], now->corners[from]);
    const vec3 pivot = cross(now->corners[from], side);
    return (turning_normal){{cross(side, pivot),
                             cross(sub(now->velocities[to], now->velocities[from]), pivot),
                             {0, 0, 0}}};
}

static turning_normal fixed_normal(vec3 normal)
{
    return (turning_normal){{normal, {0, 0, 0}, {0, 0, 0}}};
}

static int next_corner(const moment *now, int corner)
{
    static const int around[2][4] = {{1, 2, 0, 0}, {1, 3, 0, 2}};
    return around[now->count == 4][corner];
}

static void try_nearest_side(const moment *now, double span, double remaining, advance *best)
{
    int nearest = 0;
    double least = INFINITY, place = 0;
    for (int k = 0; k < now->count; k++) {
        const segment side = segment_between(dvec3_splat(now->corners[k]),
                                             dvec3_splat(now->corners[next_corner(now, k)]));
        const double share = share_nearest_to_zero(&side, side.start);
        const double distance_squared = squared(along(side.start, side.span, share));
        if (distance_squared >= least) continue;
        least = distance_squared;
        nearest = k;
        place = share;
    }
    const int next = next_corner(now, nearest);
    const turning_normal turning = normal_of_side(now, nearest, next);
    try_plane(now, turning, span, best);
    /* Where a side collapses just as the step ends, its turning plane only ever gets nearly there.
     */
    if (best->step > remaining / 2 && best->step <= remaining)
        try_plane(now, fixed_normal(turning.terms[0]), span, best);
    if (place == 0 || place == 1)
        try_plane(now, fixed_normal(now->corners[place == 0 ? nearest : next]), span, best);
}

static advance best_advance(const moment *now, double span, double remaining, bool quick)
{
    advance best = {0};
    try_plane(now, normal_of_face(now->corners, now->velocities), span, &best);
    if (quick && best.step <= remaining) try_nearest_side(now, span, remaining, &best);
    if (quick && best.step > 0) return best;
    for (int k = 0; k < now->count && best.step < remaining; k++) {
        try_plane(now, normal_of_side(now, k, next_corner(now, k)), span, &best);
        try_plane(now, fixed_normal(now->corners[k]), span, &best);
    }
    return best;
}

/* Outside a kernel there is one lane, so these two only change types. */
static void into_lanes(const vec3 points[4], dvec3 lanes[4])
{
    for (int k = 0; k < 4; k++) lanes[k] = dvec3_splat(points[k]);
}

/* Returns their extent. */
static double find_corners(pair_form form, const vec3 points[4], vec3 corners[4])
{
    dvec3 given[4], found[4];
    into_lanes(points, given);
    difference_corners(form, given, found);
    for (int k = 0; k < 4; k++) corners[k] = dvec3_lane(found[k], 0);
    return extent_of_difference(form, found);
}

static double scale_for(double extent)
{
    return 1 / power_of_two_above(scalar_max(extent, LEAST_EXTENT));
}

/* For a difference that is scaled to an extent of at most 1. */
static feature_gap gap_of_difference(pair_form form, const vec3 corners[4], vec3 normal)
{
    dvec3 lanes[4];
    into_lanes(corners, lanes);
    const nearest_offset nearest = nearest_in_difference(form, lanes);
    const double s = nearest.s, t = nearest.t;
    feature_gap gap = {
        sqrt(nearest.distance_squared), 0, dvec3_lane(nearest.offset, 0), {1 - s, s, 1 - t, t}};
    if (form == VERTEX_FACE)
        memcpy(gap.weights, (double[]){1, 1 - t - s, s, t}, sizeof gap.weights);

    /* The line between points that all but meet has no reliable direction. */
    if (gap.distance < SHORT_GAP * extent_of_difference(form, lanes)) {
        const bool within = gap.weights[1] > 0 && gap.weights[2] > 0 && gap.weights[3] > 0 && s < 1;
        if (squared(normal) == 0 && (within || gap.distance < ROUNDING)) {
            normal = normal_of_face(corners, corners).terms[0];
            if (dot(normal, corners[0]) < 0) normal = negated(normal);
        }
        if (squared(normal) > 0) gap.normal = normal;
    }
    vec3 axes[3];
    frame_around(unit_or(sub(corners[2], corners[1]), vec3_of(1, 0, 0)), axes);
    gap.normal = unit_or(gap.normal, axes[0]);
    return gap;
}

feature_gap crm_feature_gap(pair_form form, const vec3 points[4])
{
    vec3 corners[4];
    const double scale = scale_for(find_corners(form, points, corners));
    for (int k = 0; k < 4; k++) corners[k] = scaled(corners[k], scale);
    feature_gap gap = gap_of_difference(form, corners, vec3_splat(0));
    gap.distance /= scale;
    gap.error = 8 * ROUNDING / scale;
    return gap;
}

double crm_extent_of(const moving_pair *pair)
{
    vec3 corners[4];
    return scalar_max(find_corners(pair->form, pair->before, corners),
                      find_corners(pair->form, pair->after, corners));
}

static void move_to(moment *now, const vec3 start[4], double time)
{
    for (int k = 0; k < 4; k++) {
        now->corners[k] = along(start[k], now->velocities[k], time);
        now->doubts[k] = along(scaled(magnitudes(start[k]), ROUNDING), now->drifts[k], time);
    }
}

bool crm_feature_impact(const moving_pair *pair, double thickness, double horizon,
                        feature_impact *impact)
{
    vec3 start[4], end[4];
    const double extent =
        scalar_max(thickness, scalar_max(find_corners(pair->form, pair->before, start),
                                         find_corners(pair->form, pair->after, end)));
    const double scale = scale_for(extent);
    moment now;
    now.count = corner_count(pair->form);
    now.thickness = thickness * scale;
    for (int k = 0; k < 4; k++) {
        start[k] = scaled(start[k], scale);
        now.velocities[k] = sub(scaled(end[k], scale), start[k]);
        now.drifts[k] = scaled(magnitudes(now.velocities[k]), ROUNDING);
    }

    double time = 0, span = 1;
    vec3 normal = vec3_splat(0);
    move_to(&now, start, 0);
    /* Lasting contacts are common, and each would try every plane in vain. */
    if (thickness > 0) impact->gap = gap_of_difference(pair->form, now.corners, normal);
    const bool touches = thickness > 0 && impact->gap.distance < now.thickness - 8 * ROUNDING;
    for (int round = 0; round < MAX_ROUNDS && !touches; round++) {
        const advance next = best_advance(&now, span, 1 - time, round < QUICK_ROUNDS || round % 2);
        if (time + next.step == time) break;
        time += next.step;
        if (time > horizon) return false;
        normal = next.normal;
        span = scalar_min(SPAN_GROWTH * next.step, 1.125 - time);
        move_to(&now, start, time);
    }
    impact->time = time;
    if (!touches) impact->gap = gap_of_difference(pair->form, now.corners, normal);
    impact->gap.distance /= scale;
    impact->gap.error = 8 * ROUNDING / scale;
    impact->converged = impact->gap.distance - thickness <= IMPACT_ACCURACY / 2 * extent;
    return true;
}
