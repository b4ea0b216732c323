/* Points and rays against a revolved shape. */
#include "shape/curve/tube.h"

/* A part of the radius: an offset from the surface that is too short to have a direction. */
static const double SHORT_OFFSET = 0x1p-30;

enum { DEGREE = 6, MOST_HALVINGS = 52 };

static double from_axis(vec3 point)
{
    return sqrt(point.x * point.x + point.y * point.y);
}

static bool holds(const tube_shape *revolved, vec3 point)
{
    const arc whole = crm_arc_of(&revolved->body, CAROM_NO_INDEX);
    return point.z >= whole.hull.control[0].center.z && point.z <= whole.hull.control[3].center.z &&
           from_axis(point) <= crm_radius_at(&revolved->body, &whole, point.z);
}

nearest_point crm_revolved_nearest(const carom_shape *shape, point_probe probe)
{
    const tube_shape *revolved = as_tube(shape);
    const vec3 point = probe.point;
    const double radius = revolved->shape.radius;
    const vec3 flat = {from_axis(point), 0, point.z};
    const double tolerance = PROBE_TOLERANCE * radius + ROUNDINGS(32) * norm(point) + TINY_LENGTH;
    const curve_distance gap =
        crm_curve_to_segment(&revolved->outline, flat, flat, tolerance, INFINITY);
    const vec3 foot = gap.balls[0].center;
    const double sign = holds(revolved, point) ? -1 : 1;
    vec3 normal = scaled(sub(flat, foot), sign);
    if (gap.value <= SHORT_OFFSET * radius) {
        const curve_place place = gap.places[0];
        const vec3 tangent =
            bezier_at(&revolved->outline.pieces.items[place.piece].shape, place.t).slope.center;
        normal = vec3_of(tangent.z, 0, -tangent.x);
    }
    normal = unit_or(normal, vec3_of(0, 0, point.z > 0 ? 1 : -1));
    return (nearest_point){sign * gap.value, rim_support(foot.x, foot.z, point),
                           rim_support(normal.x, normal.z, point), CAROM_NO_INDEX, CAROM_NO_INDEX};
}

/* The first parameter at which a polynomial, given by its Bernstein coefficients, may be within
 * `slack` of zero; 2 if there is none. */
static double first_root(const double *c, double slack, int halvings)
{
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i <= DEGREE; i++) {
        least = scalar_min(least, c[i]);
        most = scalar_max(most, c[i]);
    }
    if (least > slack || most < -slack) return 2;
    if (fabs(c[0]) <= slack || halvings == MOST_HALVINGS) return 0;
    double early[DEGREE + 1], late[DEGREE + 1];
    memcpy(late, c, sizeof late);
    for (int round = 0; round <= DEGREE; round++) {
        early[round] = late[0];
        for (int i = 0; i < DEGREE - round; i++) late[i] = (late[i] + late[i + 1]) / 2;
    }
    const double first = first_root(early, slack, halvings + 1);
    if (first <= 1) return first / 2;
    const double second = first_root(late, slack, halvings + 1);
    return second <= 1 ? (1 + second) / 2 : 2;
}

/* The stretch of a ray that is level with a piece of the outline, and near enough to the axis. */
static bool clip_to(const ray_probe *ray, const bezier *piece, double span[2])
{
    const double low = piece->control[0].center.z - ray->thickness - ray->start.z;
    const double high = piece->control[3].center.z + ray->thickness - ray->start.z;
    span[0] = 0;
    span[1] = ray->length;
    if (ray->direction.z != 0) {
        span[0] = scalar_max(0, (ray->direction.z > 0 ? low : high) / ray->direction.z);
        span[1] = scalar_min(span[1], (ray->direction.z > 0 ? high : low) / ray->direction.z);
    } else if (low > 0 || high < 0) {
        return false;
    }
    const double widest = bezier_reach(piece, vec3_of(1, 0, 0), 1) + 2 * ray->thickness;
    const vec3 start = {ray->start.x, ray->start.y, 0},
               way = {ray->direction.x, ray->direction.y, 0};
    const double nearest =
        scalar_clamp(-dot(start, way) / (squared(way) + TINY_DIVISOR), span[0], span[1]);
    return span[0] <= span[1] && norm(along(start, way, nearest)) <= widest;
}

/* A ring or a disc, between the radii of a piece's ends. */
static double flat_hit(const ray_probe *ray, const bezier *piece, const double span[2])
{
    const double a = piece->control[0].center.x, b = piece->control[3].center.x;
    const double inner = scalar_min(a, b) - ray->thickness,
                 outer = scalar_max(a, b) + ray->thickness;
    const vec3 start = along(ray->start, ray->direction, span[0]);
    const vec3 way = {ray->direction.x, ray->direction.y, 0};
    const double reach = from_axis(start);
    if (reach >= inner && reach <= outer) return span[0];
    const double rim = reach > outer ? outer : inner, square = squared(way);
    const double ahead = -dot(start, way),
                 room = ahead * ahead + square * (rim - reach) * (rim + reach);
    const double t = span[0] + (ahead + (reach > outer ? -1 : 1) * sqrt(room)) / square;
    return t >= span[0] && t <= span[1] ? t : INFINITY;
}

/* The blossom of a piece's radius: its control points over any range of parameters. */
static double blossom(const bezier *piece, double a, double b, double c)
{
    double r[4];
    for (int i = 0; i < 4; i++) r[i] = piece->control[i].center.x;
    for (int i = 0; i < 3; i++) r[i] += a * (r[i + 1] - r[i]);
    for (int i = 0; i < 2; i++) r[i] += b * (r[i + 1] - r[i]);
    return r[0] + c * (r[1] - r[0]);
}

/* Along a ray, the square of the profile's radius less that of the ray's own is of degree 6. */
static double flank_hit(const ray_probe *ray, const bezier *piece, const double span[2])
{
    static const double cubic[4] = {1, 3, 3, 1}, sextic[DEGREE + 1] = {1, 6, 15, 20, 15, 6, 1};
    const double bottom = piece->control[0].center.z, height = piece->control[3].center.z - bottom;
    vec3 ends[2], points[4];
    double t[2], radii[4], c[DEGREE + 1] = {0};
    for (int k = 0; k < 2; k++) {
        ends[k] = along(ray->start, ray->direction, span[k]);
        t[k] = scalar_clamp((ends[k].z - bottom) / height, 0, 1);
        ends[k].z = 0;
    }
    for (int i = 0; i < 4; i++) {
        radii[i] = blossom(piece, t[i > 0], t[i > 1], t[i > 2]);
        points[i] = along(ends[0], sub(ends[1], ends[0]), i / 3.0);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            c[i + j] += cubic[i] * cubic[j] / sextic[i + j] *
                        (radii[i] * radii[j] - dot(points[i], points[j]));
    /* The last term is the rounding of the coefficients, which alone lets a ray meet a needle. */
    const double slack =
        ray->thickness * (2 * bezier_reach(piece, vec3_of(1, 0, 0), 0) + ray->thickness) +
        ROUNDINGS(8) * (squared(ends[0]) + squared(ends[1]));
    const double root = first_root(c, slack, 0);
    return root <= 1 ? span[0] + root * (span[1] - span[0]) : INFINITY;
}

static void search_outline(const curve *outline, const arc *part, ray_probe *ray, ray_hit *hit)
{
    const bezier *piece = &part->hull;
    if (!is_stretch(part)) {
        const double stray = piece->control[0].radius;
        bezier bound = *piece;
        bound.control[0].center.z -= stray;
        bound.control[3].center.z += stray;
        arc halves[2];
        if (!clip_to(ray, &bound, (double[2]){0})) return;
        crm_halve_arc(outline, part, halves);
        search_outline(outline, &halves[ray->direction.z < 0], ray, hit);
        search_outline(outline, &halves[ray->direction.z >= 0], ray, hit);
        return;
    }
    double span[2];
    if (!clip_to(ray, piece, span)) return;
    const double bottom = piece->control[0].center.z, height = piece->control[3].center.z - bottom;
    const double t = height > 0 ? flank_hit(ray, piece, span) : flat_hit(ray, piece, span);
    if (t >= hit->distance) return;
    const vec3 point = along(ray->start, ray->direction, t);
    const double place = height > 0 ? scalar_clamp((point.z - bottom) / height, 0, 1) : 0.5;
    const vec3 tangent = unit_or(bezier_at(piece, place).slope.center, vec3_of(1, 0, 0));
    *hit = (ray_hit){t, point, rim_support(tangent.z, -tangent.x, point), CAROM_NO_INDEX,
                     CAROM_NO_INDEX};
    ray->length = t;
}

ray_hit crm_revolved_ray(const carom_shape *shape, const ray_probe *ray)
{
    const tube_shape *revolved = as_tube(shape);
    ray_probe bounded = *ray;
    bounded.length = scalar_min(ray->length, norm(ray->start) + 2 * revolved->shape.radius);
    const arc whole = crm_arc_of(&revolved->outline, CAROM_NO_INDEX);
    ray_hit hit = ray_miss();
    search_outline(&revolved->outline, &whole, &bounded, &hit);
    return hit;
}
