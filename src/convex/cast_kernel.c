/* A ray cast at the Minkowski difference b - a of two cores, after van den Bergen ("Ray Casting
 * against General Convex Objects", 2004).
 *
 * The difference falls along z towards a ball about the origin, whose radius is the roundings plus
 * the clearance. He moves the ray's start up to each support plane, and goes on with GJK from
 * there. Here the simplex is instead cut down to the feature that the ball meets first, or passes
 * nearest to if it meets none. So flat-sided cores end exactly, in a few rounds, even if they are
 * rounded. The *slope* of a feature is the normal at that place, of any length.
 *
 * Lengths are scaled so that the difference is within the unit ball, once its origin is brought to
 * z = 0. Rounding may mislead the search, but not its proofs. */
#include "convex/cast.h"

/* Curved bodies take about 25. */
enum { MAX_CAST_ROUNDS = 48 };

/* Parts of the tolerance. A ray of no radius is moved aside by these, which no symmetric pose has,
 * so that it does not run exactly through an edge. */
static const vec3 NUDGE = {0.0237, 0.0141, 0};

typedef struct ray_search {
    const convex_cast *cast;
    vec3 axes[2][3];   /* The ray's, in the frames of a and b. */
    vec3 aside, nudge; /* Where b's origin is but for its `height`; the nudge within that. */
    double height, length, radius, tolerance, tie, scale;

    vec3 corners[MAX_CAST_ROUNDS], on_a[MAX_CAST_ROUNDS]; /* Of each round. */

    double travel; /* That is proved free. */
    vec3 normal;
    double rear;
    vec3 point_a;
} ray_search;

/* The rounds of its corners, the newest first. Seen from above, three run anticlockwise. Spare
 * places repeat the first. */
typedef struct simplex {
    int count, rounds[3];
} simplex;

LANE_INLINE vec3 lowest_point(const ray_search *s, vec3 slope, vec3 *on_a, vec3 *on_b)
{
    const vec3 of_a = core_support(s->cast->a, combined(slope, s->axes[0]));
    const vec3 of_b = core_support(s->cast->b, negated(combined(slope, s->axes[1])));
    *on_a = projected(of_a, s->axes[0]);
    *on_b = projected(of_b, s->axes[1]);
    return scaled(add(*on_b, sub(s->aside, *on_a)), s->scale);
}

LANE_INLINE double turn_between(vec3 a, vec3 b)
{
    return a.x * b.y - a.y * b.x;
}

LANE_INLINE vec3 slope_of_corner(vec3 p, double radius, bool round)
{
    return vec3_of(p.x, p.y,
                   round ? sqrt(scalar_max(radius * radius - p.x * p.x - p.y * p.y, 0)) : 0);
}

/* Of the whole line. */
LANE_INLINE vec3 slope_of_edge(vec3 p, vec3 edge, double radius, bool round)
{
    const double miss = turn_between(edge, p), run = edge.x * edge.x + edge.y * edge.y;
    if (!round) return vec3_of(-miss * edge.y, miss * edge.x, 0);
    const double rise = sqrt(scalar_max(radius * radius * run - miss * miss, 0) /
                             (run + edge.z * edge.z + NO_SQUARE));
    return vec3_of(-miss * edge.y - rise * edge.z * edge.x, miss * edge.x - rise * edge.z * edge.y,
                   rise * run);
}

LANE_INLINE bool leads_down(vec3 slope, vec3 edge, bool round)
{
    return (round ? dot(slope, edge) : slope.x * edge.x + slope.y * edge.y) < 0;
}

/* Adds a corner to the `count` old ones, and returns the slope of the feature that is kept. That
 * has the new corner, and is the one from whose slope no other edge leads down. */
LANE_INLINE vec3 add_corner(const ray_search *s, int newest, int count, bool round, simplex *kept)
{
    const vec3 apex = s->corners[newest], own = slope_of_corner(apex, s->radius, round);
    const simplex old = *kept;
    const int faces = count * (count - 1) / 2;
    vec3 edges[3], slopes[3];
    bool down[3][3] = {{false}};
#pragma GCC unroll 3
    for (int i = 0; i < count; i++) edges[i] = sub(s->corners[old.rounds[i]], apex);
#pragma GCC unroll 3
    for (int i = 0; i < count; i++) {
        slopes[i] = slope_of_edge(apex, edges[i], s->radius, round);
#pragma GCC unroll 3
        for (int j = 0; j < count; j++)
            down[i][j] = j != i && leads_down(slopes[i], edges[j], round);
    }
#pragma GCC unroll 3
    for (int i = 0; i < faces; i++) {
        const int j = (i + 1) % 3;
        if (!(down[i][j] & down[j][i])) continue;
        const vec3 across = cross(edges[i], edges[j]);
        const vec3 slope = across.z < 0 ? negated(across) : across;
        if (count == 3 && dot(slope, edges[(i + 2) % 3]) < 0) continue;
        *kept = across.z < 0 ? (simplex){3, {newest, old.rounds[j], old.rounds[i]}}
                             : (simplex){3, {newest, old.rounds[i], old.rounds[j]}};
        return slope;
    }
#pragma GCC unroll 3
    for (int i = 0; i < count; i++) {
        if (!leads_down(own, edges[i], round) | down[i][0] | down[i][1] | down[i][2]) continue;
        *kept = (simplex){2, {newest, old.rounds[i], newest}};
        return slopes[i];
    }
    *kept = (simplex){1, {newest, newest, newest}};
    return own;
}

/* The same once a ray of no radius runs through a face, when it is a step of the simplex method. */
LANE_INLINE vec3 pivot(const ray_search *s, int newest, simplex *kept)
{
    const vec3 *c = s->corners, apex = c[newest];
    const int *r = kept->rounds;
    const bool left[3] = {turn_between(apex, c[r[0]]) >= 0, turn_between(apex, c[r[1]]) >= 0,
                          turn_between(apex, c[r[2]]) >= 0};
    const int first = -(left[0] & !left[1]), last = -(left[2] & !left[0]) & ~first;
    const int middle = ~(first | last);
    *kept = (simplex){3,
                      {newest, (first & r[0]) | (middle & r[1]) | (last & r[2]),
                       (first & r[1]) | (middle & r[2]) | (last & r[0])}};
    return cross(sub(c[r[1]], apex), sub(c[r[2]], apex));
}

LANE_INLINE vec3 next_slope(const ray_search *s, int newest, bool round, simplex *kept)
{
    switch (kept->count) {
    case 0: return add_corner(s, newest, 0, round, kept);
    case 1: return add_corner(s, newest, 1, round, kept);
    case 2: return add_corner(s, newest, 2, round, kept);
    default: return round ? add_corner(s, newest, 3, true, kept) : pivot(s, newest, kept);
    }
}

/* Whether the simplex has a point that is all but `foot`. */
LANE_INLINE bool find_witness(ray_search *s, simplex kept, vec3 foot)
{
    const int *r = kept.rounds;
    const vec3 apex = s->corners[r[0]], to_foot = sub(foot, apex);
    const vec3 u = sub(s->corners[r[1]], apex), v = sub(s->corners[r[2]], apex);
    const vec3 across_u = cross(cross(u, v), u);
    const double second =
        scalar_clamp(dot(to_foot, across_u) / scalar_max(dot(v, across_u), NO_SQUARE), 0, 1);
    const vec3 rest = along(to_foot, v, -second), on_a = s->on_a[r[0]];
    const double first = scalar_clamp(dot(rest, u) / (squared(u) + NO_SQUARE), 0, 1 - second);
    s->point_a =
        along(along(on_a, sub(s->on_a[r[1]], on_a), first), sub(s->on_a[r[2]], on_a), second);
    return 16 * squared(along(rest, u, -first)) <= s->tolerance * s->tolerance;
}

/* Cores overlap by `-radius` if a ball of that size fits in their difference. It stands on the
 * simplex, so this looks for the other three sides of a tetrahedron around it. */
static bool holds_ball(const ray_search *s, simplex kept, vec3 centre)
{
    vec3 on_a, on_b;
    const vec3 top = lowest_point(s, negated(s->normal), &on_a, &on_b);
    bool holds = kept.count == 3;
    for (int i = 0; i < 3 && holds; i++) {
        const vec3 inwards = cross(sub(s->corners[kept.rounds[(i + 1) % 3]], top),
                                   sub(s->corners[kept.rounds[i]], top));
        holds = dot(inwards, sub(centre, top)) > -s->radius * norm(inwards) + ROUNDINGS(64);
    }
    return holds;
}

/* Sets `*passed` if it gave up because the ball is past the near side of the difference. */
LANE_INLINE cast_outcome search(ray_search *s, vec3 slope, bool round, bool *passed)
{
    simplex kept = {0};
    for (int k = 0; k < MAX_CAST_ROUNDS && squared(slope) > TINY_SCALE; k++) {
        vec3 on_b;
        const vec3 corner = s->corners[k] = lowest_point(s, slope, &s->on_a[k], &on_b);
        const vec3 normal = s->normal = scaled(slope, 1 / norm(slope));
        const double inset = s->radius + normal.x * s->nudge.x + normal.y * s->nudge.y;
        const double level = dot(corner, normal) - inset, gap = level + normal.z * s->height;
        const bool parts = gap > s->tolerance / 2;
        s->rear = dot(on_b, normal);
        if (parts & (gap + s->tie >= normal.z * s->length)) return CAST_CLEAR;
        const double travel = parts ? gap / normal.z : 0;
        s->travel = scalar_max(s->travel, travel);

        const double gain = k ? dot(sub(s->corners[k - 1], corner), normal) : INFINITY;
        *passed = (normal.z > 0) & (gap + gain <= s->tolerance / 2);
        if (*passed) break;
        if (gain <= normal.z * s->tolerance / 8 + ROUNDINGS(16)) {
            if (!parts) break;
            const vec3 centre = {s->nudge.x, s->nudge.y, level / normal.z};
            if ((s->radius < 0 && !holds_ball(s, kept, centre)) ||
                !find_witness(s, kept, along(centre, normal, s->radius)))
                break;
            s->travel = travel;
            return CAST_HIT;
        }
        slope = next_slope(s, k, round, &kept);
    }
    return CAST_UNSURE;
}

static cast_outcome search_sharp(ray_search *s, vec3 slope, bool *passed)
{
    return search(s, slope, false, passed);
}

static cast_outcome search_round(ray_search *s, vec3 slope, bool *passed)
{
    return search(s, slope, true, passed);
}

/* A plane that the bodies are leaving is on the far side of the difference, and is sought in a
 * mirror. There the length is negative, so any plane that parts them at the start is a proof. */
static void mirror(ray_search *s)
{
    for (int i = 0; i < 2; i++) s->axes[i][2] = negated(s->axes[i][2]);
    s->height = -s->height;
    s->length = -s->length;
}

/* As if the difference were a ball, and a smaller one than that which holds it. */
static vec3 first_slope(const ray_search *s, double size)
{
    const vec3 aside = scaled(s->aside, s->scale);
    const double rise = sqrt(scalar_max(0.6 * size * size - squared(aside), 0.01 * size * size));
    const double beyond = s->height - scalar_clamp(s->height, 0, s->length);
    return vec3_of(aside.x, aside.y, copysign(scalar_clamp(fabs(beyond), rise, 0x1p20), s->height));
}

void KERNEL(crm_convex_cast)(const convex_cast *cast, cast_result *result)
{
    const vec3 offset = projected(cast->offset, cast->way);
    const double radius =
        cast->a->rounding + cast->b->rounding + cast->clearance + cast->tolerance / 2;
    const double size = cast->a->radius + cast->b->radius + fabs(radius) + cast->tolerance;
    const double unit = size + fabs(offset.x) + fabs(offset.y);
    ray_search s;
    s.cast = cast;
    memcpy(s.axes, cast->seen, sizeof s.axes);
    const bool round = radius > cast->tolerance;
    const vec3 nudge = scaled(NUDGE, round ? 0 : cast->tolerance);
    s.scale = 1 / unit;
    s.aside = add(vec3_of(offset.x, offset.y, 0), nudge);
    s.nudge = scaled(nudge, s.scale);
    s.height = offset.z * s.scale;
    s.length = cast->length * s.scale;
    s.radius = radius * s.scale;
    s.tolerance = cast->tolerance * s.scale;
    s.tie = 2 * cast->error * s.scale;
    s.travel = s.rear = 0;
    s.normal = s.point_a = vec3_splat(0);

    vec3 slope = squared(cast->guess) > 0 ? projected(cast->guess, cast->way)
                                          : first_slope(&s, size * s.scale);
    double side = slope.z < 0 ? -1 : 1;
    if (side < 0) mirror(&s);
    slope.z = fabs(slope.z);
    for (int tries = 0;; tries++) {
        bool passed = false;
        result->outcome = (round ? search_round : search_sharp)(&s, slope, &passed);
        if (!passed || tries == 1) break;
        mirror(&s);
        side = -side;
        s.normal.z = -s.normal.z;
    }
    s.normal.z *= side;
    result->travel = s.travel * unit;
    result->normal = combined(s.normal, cast->way);
    result->rear = s.rear;
    result->point_a = along(combined(s.point_a, cast->way), result->normal, cast->a->rounding);
}
