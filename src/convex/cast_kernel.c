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
    vec3 axes[2][3]; /* The ray's, in the frames of a and b. */
    vec3 aside;      /* Where b's origin is, but for its `height`. */
    double height, length, radius, tolerance, tie, scale;

    vec3 corners[3], on_a[3]; /* The newest is first. */
    int count;

    double travel; /* That is proved free. */
    vec3 normal;
    double rear;
    vec3 point_a;
} ray_search;

LANE_INLINE vec3 lowest_point(ray_search *s, vec3 slope, vec3 *on_a, double *rear)
{
    const vec3 against_b = negated(combined(slope, s->axes[1]));
    *on_a = projected(core_support(s->cast->a, combined(slope, s->axes[0])), s->axes[0]);
    const vec3 on_b = projected(core_support(s->cast->b, against_b), s->axes[1]);
    *rear = dot(on_b, slope);
    return scaled(add(on_b, sub(s->aside, *on_a)), s->scale);
}

LANE_INLINE vec3 slope_of_corner(vec3 p, double radius, bool round)
{
    return vec3_of(p.x, p.y,
                   round ? sqrt(scalar_max(radius * radius - p.x * p.x - p.y * p.y, 0)) : 0);
}

/* Of the whole line. It is zero if `edge` is. */
LANE_INLINE vec3 slope_of_edge(vec3 p, vec3 edge, double radius, bool round)
{
    const double miss = edge.x * p.y - edge.y * p.x, run = edge.x * edge.x + edge.y * edge.y;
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

/* Takes in a corner, and returns the slope of the feature that is kept. That has the new corner,
 * and is the one from whose slope no other edge leads down. An absent corner's edge is zero. */
LANE_INLINE vec3 add_corner(ray_search *s, vec3 corner, vec3 on_a, bool round)
{
    const vec3 apex = round ? corner : along(corner, NUDGE, s->tolerance);
    /* Of the face without each edge, of each edge, and of the corner. */
    vec3 slopes[7], edges[3];
    slopes[6] = slope_of_corner(apex, s->radius, round);
    unsigned fits = 1U << 6;
    if (s->count > 0) {
        bool down_next[3], down_last[3];
        for (int i = 0; i < 3; i++)
            edges[i] = i < s->count ? sub(s->corners[i], corner) : vec3_splat(0);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            slopes[i] = cross(edges[(i + 1) % 3], edges[(i + 2) % 3]);
            slopes[3 + i] = slope_of_edge(apex, edges[i], s->radius, round);
            down_next[i] = leads_down(slopes[3 + i], edges[(i + 1) % 3], round);
            down_last[i] = leads_down(slopes[3 + i], edges[(i + 2) % 3], round);
        }
        const double volume = dot(slopes[0], edges[0]);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            const bool face =
                down_next[(i + 1) % 3] & down_last[(i + 2) % 3] & (volume * slopes[i].z >= 0);
            const bool edge = leads_down(slopes[6], edges[i], round) & !down_next[i] & !down_last[i];
            fits |= (unsigned)face << i | (unsigned)edge << (3 + i);
        }
    }
    static const struct {
        uint8_t count, second, third;
    } KEPT[7] = {{3, 1, 2}, {3, 0, 2}, {3, 0, 1}, {2, 0, 0}, {2, 1, 0}, {2, 2, 0}, {1, 0, 0}};
    const int best = __builtin_ctz(fits);
    s->count = KEPT[best].count;
    s->corners[2] = s->corners[s->count == 3 ? KEPT[best].third : 2];
    s->on_a[2] = s->on_a[s->count == 3 ? KEPT[best].third : 2];
    s->corners[1] = s->corners[KEPT[best].second];
    s->on_a[1] = s->on_a[KEPT[best].second];
    s->corners[0] = corner;
    s->on_a[0] = on_a;
    return scaled(slopes[best], slopes[best].z < 0 ? -1 : 1);
}

/* Whether the simplex has a point that is all but `foot`. */
static bool find_witness(ray_search *s, vec3 foot)
{
    const vec3 *c = s->corners, to_foot = sub(foot, c[0]);
    for (int i = s->count; i < 3; i++) {
        s->corners[i] = c[0];
        s->on_a[i] = s->on_a[0];
    }
    const vec3 u = sub(c[1], c[0]), v = sub(c[2], c[0]), across_u = cross(cross(u, v), u);
    const double second = scalar_clamp(dot(to_foot, across_u) / (dot(v, across_u) + NO_SQUARE), 0, 1);
    const vec3 rest = along(to_foot, v, -second);
    const double first = scalar_clamp(dot(rest, u) / (squared(u) + NO_SQUARE), 0, 1 - second);
    s->point_a = along(along(s->on_a[0], sub(s->on_a[1], s->on_a[0]), first),
                       sub(s->on_a[2], s->on_a[0]), second);
    return 16 * squared(along(rest, u, -first)) <= s->tolerance * s->tolerance;
}

/* Cores overlap by `-radius` if a ball of that size fits in their difference. It stands on the
 * simplex, so this looks for the other three sides of a tetrahedron around it. */
static bool holds_ball(ray_search *s, vec3 centre)
{
    vec3 on_a;
    double rear = 0;
    const vec3 top = lowest_point(s, negated(s->normal), &on_a, &rear), *c = s->corners;
    bool holds = s->count == 3 && dot(sub(top, centre), s->normal) > -s->radius;
    for (int i = 0; i < 3 && holds; i++) {
        const vec3 side = cross(sub(c[i], top), sub(c[(i + 1) % 3], top));
        const double inwards = copysign(1, dot(side, sub(c[(i + 2) % 3], top)));
        holds = inwards * dot(side, sub(centre, top)) > -s->radius * norm(side) + ROUNDINGS(64);
    }
    return holds;
}

/* Sets `*passed` if it gave up because the ball is past the near side of the difference. */
LANE_INLINE cast_outcome search(ray_search *s, vec3 slope, bool round, bool *passed)
{
    s->count = 0;
    for (int i = 0; i < 3; i++) s->corners[i] = s->on_a[i] = vec3_splat(0);
    for (int rounds = 0; rounds < MAX_CAST_ROUNDS && squared(slope) > TINY_SCALE; rounds++) {
        const double inverse = 1 / norm(slope);
        const vec3 normal = scaled(slope, inverse);
        const double lead = normal.z * s->height - s->radius, known = dot(s->corners[0], normal);
        *passed = rounds > 0 && normal.z > 0 && known + lead <= s->tolerance / 2;
        if (*passed) break;

        vec3 on_a;
        const vec3 corner = lowest_point(s, slope, &on_a, &s->rear);
        s->rear *= inverse;
        s->normal = normal;
        const double level = dot(corner, normal), gap = level + lead;
        const bool parts = gap > s->tolerance / 2;
        if (parts & (gap + s->tie >= normal.z * s->length)) return CAST_CLEAR;
        const double travel = parts ? gap / normal.z : 0;
        s->travel = scalar_max(s->travel, travel);

        if (rounds > 0 && known - level <= normal.z * s->tolerance / 8 + ROUNDINGS(16)) {
            if (!parts) break;
            const vec3 centre = {0, 0, (level - s->radius) / normal.z};
            if ((s->radius < 0 && !holds_ball(s, centre)) ||
                !find_witness(s, along(centre, normal, s->radius)))
                break;
            s->travel = travel;
            return CAST_HIT;
        }
        slope = add_corner(s, corner, on_a, round);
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
    return vec3_of(aside.x, aside.y,
                   copysign(scalar_clamp(fabs(beyond), rise, 0x1p20), s->height));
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
    s.aside = vec3_of(offset.x, offset.y, 0);
    s.scale = 1 / unit;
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
        result->outcome = (s.radius > s.tolerance ? search_round : search_sharp)(&s, slope, &passed);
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
