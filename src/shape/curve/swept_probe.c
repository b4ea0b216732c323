/* Points and rays against a swept shape. */
#include "shape/curve/tube.h"

/* Parts of the radius: what a search looks beyond its reach, and how finely a graze is located. */
static const double LOOKOUT = 0x1p-30, GRAZE_STEP = 0x1p-22;

enum { MOST_APPROACHES = 64, MOST_EXITS = 100000 };

/* Out of a ball of the curve. From its very centre that is any way across the curve. */
static vec3 way_out(const tube_shape *swept, const curve_distance *gap, vec3 point)
{
    const vec3 offset = sub(point, gap->balls[0].center);
    if (norm(offset) > ROUNDINGS(128) * swept->shape.radius)
        return unit_or(offset, vec3_of(0, 0, 1));
    const curve_place place = gap->places[0];
    const ball slope = bezier_at(&swept->body.pieces.items[place.piece].shape, place.t).slope;
    const double lean = scalar_clamp(-slope.radius / (norm(slope.center) + TINY_DIVISOR), -1, 1);
    vec3 axes[3];
    frame_around(unit_or(slope.center, vec3_of(0, 0, 1)), axes);
    return combined(vec3_of(sqrt(1 - lean * lean), 0, lean), axes);
}

static curve_distance gap_to(const tube_shape *swept, vec3 from, vec3 to, double cutoff)
{
    const double tolerance =
        PROBE_TOLERANCE * swept->shape.radius + ROUNDINGS(32) * norm(from) + TINY_LENGTH;
    return crm_curve_to_segment(&swept->body, from, to, tolerance, cutoff);
}

nearest_point crm_swept_nearest(const carom_shape *shape, point_probe probe)
{
    const tube_shape *swept = as_tube(shape);
    const curve_distance gap =
        gap_to(swept, probe.point, probe.point, probe.reach + LOOKOUT * swept->shape.radius);
    if (gap.value == INFINITY) return nearest_none();
    const vec3 gradient = way_out(swept, &gap, probe.point);
    return (nearest_point){gap.value, along(gap.balls[0].center, gradient, gap.balls[0].radius),
                           gradient, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

double crm_swept_parameter(const tube_shape *swept, vec3 point)
{
    return parameter_at(&swept->body, gap_to(swept, point, point, INFINITY).places[0]);
}

/* Where a ray enters a ball (`way` -1) or leaves it (1). One that misses gives its nearest point.
 */
static double passage(const ray_probe *ray, ball own, double way)
{
    const vec3 offset = sub(own.center, ray->start);
    const double miss = norm(cross(offset, ray->direction));
    return dot(offset, ray->direction) +
           way * sqrt(scalar_max((own.radius - miss) * (own.radius + miss), 0));
}

static ray_hit hit_at(const tube_shape *swept, const ray_probe *ray, const curve_distance *gap,
                      double t)
{
    const vec3 point = along(ray->start, ray->direction, t);
    return (ray_hit){t, point, way_out(swept, gap, point), CAROM_NO_INDEX, CAROM_NO_INDEX};
}

/* From inside, the ray goes through the ball that it is deepest in, again and again. */
static ray_hit leave(const tube_shape *swept, const ray_probe *ray, curve_distance gap)
{
    double t = 0;
    for (int i = 0; i < MOST_EXITS && gap.value < -ray->thickness && t <= ray->length; i++) {
        t = passage(ray, gap.balls[0], 1);
        const vec3 point = along(ray->start, ray->direction, t);
        gap = gap_to(swept, point, point, INFINITY);
    }
    return hit_at(swept, ray, &gap, t);
}

/* Whether the start of a ray touches the shape, and if so where it goes deepest. */
static bool touches_by(const tube_shape *swept, const ray_probe *ray, double t,
                       curve_distance *deepest)
{
    const curve_distance gap = gap_to(swept, ray->start, along(ray->start, ray->direction, t),
                                      LOOKOUT * swept->shape.radius);
    if (gap.value == INFINITY || gap.lower > ray->thickness) return false;
    *deepest = gap;
    return true;
}

/* From outside, the ray is cut off where it enters the ball that it goes deepest into, until what
 * is left of it only touches. Near the end both this and leave() are Newton's method. What only
 * grazes the ray has no depth to go by, and is found by bisection. */
ray_hit crm_swept_ray(const carom_shape *shape, const ray_probe *ray)
{
    const tube_shape *swept = as_tube(shape);
    const double radius = swept->shape.radius,
                 step = GRAZE_STEP * radius + ray->thickness + TINY_LENGTH;
    if (norm(ray->start) <= radius + ray->thickness) {
        const curve_distance at_start = gap_to(swept, ray->start, ray->start, LOOKOUT * radius);
        if (at_start.value <= ray->thickness) return leave(swept, ray, at_start);
    }
    double t = scalar_min(ray->length, norm(ray->start) + 2 * radius);
    curve_distance gap;
    if (!touches_by(swept, ray, t, &gap)) return ray_miss();
    for (int i = 0; i < MOST_APPROACHES; i++) {
        t = scalar_clamp(passage(ray, gap.balls[0], -1), 0, t);
        if (gap.value >= -ray->thickness || !touches_by(swept, ray, t, &gap)) break;
    }
    if (t > step && touches_by(swept, ray, t - step, &gap)) {
        t -= step;
        for (double clear = 0; t - clear > step;) {
            const double middle = (clear + t) / 2;
            *(touches_by(swept, ray, middle, &gap) ? &t : &clear) = middle;
        }
    }
    return hit_at(swept, ray, &gap, t);
}
