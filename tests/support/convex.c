#include "support/convex.h"

static double random_length(generator *random, double scale, bool awkward)
{
    const uint32_t kind = awkward ? random_below(random, 12) : 3;
    if (kind == 0) return 0;
    if (kind == 1) return scale * pow(10, random_between(random, -10, -2));
    return scale * (kind < 6 ? random_between(random, 0.1, 0.5) : 0.5);
}

static void random_points(generator *random, bool awkward, convex_case *c)
{
    const bool gridded = awkward && random_below(random, 2);
    const vec3 shift = random_point(random, largest(c->half) * (awkward && !gridded ? 100 : 0.2));
    c->point_count = awkward ? 1 + (int)random_below(random, MOST_POINTS) : MOST_POINTS;
    for (int i = 0; i < c->point_count; i++) {
        const vec3 p = random_point(random, gridded ? 1.49 : 1);
        c->points[i] = gridded ? times(c->half, vec3_of(round(p.x), round(p.y), round(p.z)))
                               : add(times(c->half, p), shift);
    }
}

convex_case random_convex(generator *random, double scale, bool awkward)
{
    static const carom_shape_type types[] = {CAROM_SPHERE,   CAROM_BOX,    CAROM_BOX,
                                             CAROM_CAPSULE,  CAROM_CONE,   CAROM_ELLIPSOID,
                                             CAROM_CYLINDER, CAROM_CONVEX, CAROM_CONVEX};
    convex_case c = {.type = types[random_below(random, COUNT_OF(types))]};
    c.half.x = random_length(random, scale, awkward);
    c.half.y = random_length(random, scale, awkward);
    c.half.z = random_length(random, scale, awkward);
    const double radius = c.half.x, length = 2 * c.half.z;
    switch (c.type) {
    case CAROM_SPHERE: assert_ok(carom_sphere_create(radius, &c.shape)); break;
    case CAROM_BOX: assert_ok(carom_box_create(scaled(c.half, 2), &c.shape)); break;
    case CAROM_CAPSULE: assert_ok(carom_capsule_create(radius, length, &c.shape)); break;
    case CAROM_CYLINDER: assert_ok(carom_cylinder_create(radius, length, &c.shape)); break;
    case CAROM_CONE: assert_ok(carom_cone_create(radius, length, &c.shape)); break;
    case CAROM_ELLIPSOID: assert_ok(carom_ellipsoid_create(c.half, &c.shape)); break;
    default:
        random_points(random, awkward, &c);
        assert_ok(carom_convex_create(carom_view_f64(&c.points[0].x, 3), (size_t)c.point_count,
                                      &c.shape));
    }
    c.pose = random_pose(random, 0.4 * scale);
    return c;
}

double height_above(const carom_shape *shape, const carom_pose *pose, vec3 point)
{
    carom_nearest nearest;
    assert_ok(carom_signed_distance(shape, pose, point, &nearest));
    return nearest.distance;
}

void release_all(carom_shape *const *shapes)
{
    for (; *shapes; shapes++) carom_shape_release(*shapes);
}

double size_of_case(const convex_case *c)
{
    const carom_aabb bounds = carom_shape_bounds(c->shape);
    return largest(sub(bounds.upper, bounds.lower));
}

bool is_curved(const convex_case *c)
{
    return c->type == CAROM_CYLINDER || c->type == CAROM_CONE || c->type == CAROM_ELLIPSOID;
}

typedef struct long3 {
    long double x, y, z;
} long3;

static long3 widened(vec3 a)
{
    return (long3){a.x, a.y, a.z};
}

static long3 plus(long3 a, long3 b, long double factor)
{
    return (long3){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static long double inner(long3 a, long3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static long3 outer(long3 a, long3 b)
{
    return (long3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* A shape as seen from the position of the pair's first. */
typedef struct placed {
    const convex_case *c;
    long3 axes[3], origin;
    long3 corners[8], edges[MOST_POINTS * MOST_POINTS / 2],
        edge_starts[MOST_POINTS * MOST_POINTS / 2];
    int corner_count, edge_count;
} placed;

static long3 in_world(const placed *p, vec3 a)
{
    return plus(plus(plus(p->origin, p->axes[0], a.x), p->axes[1], a.y), p->axes[2], a.z);
}

static void list_features(placed *p)
{
    const convex_case *c = p->c;
    const vec3 half =
        c->type == CAROM_BOX ? c->half : vec3_of(0, 0, c->type == CAROM_CAPSULE ? c->half.z : 0);
    p->corner_count = c->type == CAROM_CONVEX ? c->point_count : c->type == CAROM_BOX ? 8 : 2;
    for (int i = 0; i < p->corner_count; i++) {
        const vec3 signs = {i & 4 ? 1 : -1, i & 2 ? 1 : -1, i & 1 ? 1 : -1};
        p->corners[i] = in_world(p, c->type == CAROM_CONVEX ? c->points[i] : times(half, signs));
        for (int j = 0; j < i; j++) {
            if (c->type == CAROM_BOX && count_bits((unsigned)(i ^ j)) != 1) continue;
            p->edge_starts[p->edge_count] = p->corners[j];
            p->edges[p->edge_count++] = plus(p->corners[i], p->corners[j], -1);
        }
    }
}

static placed place(const convex_case *c, vec3 from)
{
    const carom_quat q = c->pose.rotation;
    const long3 u = {q.x, q.y, q.z};
    const long double twice = 2 / (inner(u, u) + (long double)q.w * q.w);
    placed p = {.c = c, .origin = plus(widened(c->pose.position), widened(from), -1)};
    for (int i = 0; i < 3; i++) {
        const long3 axis = {i == 0, i == 1, i == 2}, once = outer(u, axis);
        p.axes[i] = plus(plus(axis, once, twice * q.w), outer(u, once), twice);
    }
    list_features(&p);
    return p;
}

static long double reach(const placed *p, long3 unit)
{
    const vec3 h = p->c->half;
    const long3 n = {inner(unit, p->axes[0]), inner(unit, p->axes[1]), inner(unit, p->axes[2])};
    const long double base = inner(p->origin, unit), rim = h.x * sqrtl(n.x * n.x + n.y * n.y);
    const long3 stretched = {h.x * n.x, h.y * n.y, h.z * n.z};
    switch (p->c->type) {
    case CAROM_SPHERE: return base + h.x;
    case CAROM_CAPSULE: return base + h.x + fabsl(stretched.z);
    case CAROM_BOX: return base + fabsl(stretched.x) + fabsl(stretched.y) + fabsl(stretched.z);
    case CAROM_CYLINDER: return base + rim + fabsl(stretched.z);
    case CAROM_CONE: return base + (rim > 2 * stretched.z ? rim - stretched.z : stretched.z);
    case CAROM_ELLIPSOID: return base + sqrtl(inner(stretched, stretched));
    default: break;
    }
    long double farthest = -INFINITY;
    for (int i = 0; i < p->corner_count; i++)
        if (inner(p->corners[i], unit) > farthest) farthest = inner(p->corners[i], unit);
    return farthest;
}

typedef struct contest {
    placed a, b;
    long double widest;
    long3 normal;
} contest;

static bool try_normal(contest *c, long3 direction)
{
    if (inner(direction, direction) == 0) return false;
    const long3 zero = {0, 0, 0},
                unit = plus(zero, direction, 1 / sqrtl(inner(direction, direction)));
    const long double gap = -reach(&c->a, unit) - reach(&c->b, plus(zero, unit, -1));
    if (gap <= c->widest) return false;
    c->widest = gap;
    c->normal = unit;
    return true;
}

static void try_both_ways(contest *c, long3 direction)
{
    (void)try_normal(c, direction);
    (void)try_normal(c, (long3){-direction.x, -direction.y, -direction.z});
}

static void try_features(contest *c, const placed *one, const placed *other)
{
    for (int i = 0; i < one->edge_count; i++) {
        const long3 edge = one->edges[i];
        for (int j = 0; j < i; j++) {
            const long3 apart = plus(one->edge_starts[i], one->edge_starts[j], -1);
            if (inner(apart, apart) == 0 || one->c->type == CAROM_BOX)
                try_both_ways(c, outer(edge, one->edges[j]));
        }
        for (int j = 0; j < other->corner_count; j++)
            try_both_ways(
                c, outer(outer(edge, plus(other->corners[j], one->edge_starts[i], -1)), edge));
        for (int j = 0; j < other->edge_count && one == &c->a; j++)
            try_both_ways(c, outer(edge, other->edges[j]));
    }
    for (int i = 0; i < one->corner_count && one == &c->a; i++)
        for (int j = 0; j < other->corner_count; j++)
            (void)try_normal(c, plus(other->corners[j], one->corners[i], -1));
}

static void climb(contest *c, generator *random, double step)
{
    for (int i = 0; i < 60; i++)
        step *= try_normal(c, plus(c->normal, widened(random_point(random, step)), 1)) ? 1.5 : 0.85;
}

static contest contest_of(const convex_case *a, const convex_case *b, vec3 normal)
{
    contest c = {place(a, a->pose.position), place(b, a->pose.position), -INFINITY, {0, 0, 1}};
    (void)try_normal(&c, widened(normal));
    return c;
}

long double plane_gap(const convex_case *a, const convex_case *b, vec3 normal)
{
    return contest_of(a, b, normal).widest;
}

long double widest_plane_gap(const convex_case *a, const convex_case *b, vec3 start)
{
    contest c = contest_of(a, b, start);
    if (!is_curved(a) && !is_curved(b)) {
        try_features(&c, &c.a, &c.b);
        try_features(&c, &c.b, &c.a);
        return c.widest;
    }
    generator random = {1};
    climb(&c, &random, 1e-3);
    const long double from_start = c.widest;
    c.widest = -INFINITY;
    for (int i = 0; i < 3; i++) {
        try_both_ways(&c, c.a.axes[i]);
        try_both_ways(&c, c.b.axes[i]);
    }
    for (int i = 0; i < 40; i++) (void)try_normal(&c, widened(random_point(&random, 1)));
    climb(&c, &random, 0.2);
    return fmaxl(from_start, c.widest);
}
