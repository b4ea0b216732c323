/* Convex shapes for the tests of points and rays, with plain descriptions to judge answers by. */
#ifndef TESTS_QUERY_SPECIMENS_H
#define TESTS_QUERY_SPECIMENS_H

#include "carom/probe.h"
#include "support/meshes.h"

enum { MAX_SPECIMEN_POINTS = 7 };

typedef struct specimen {
    carom_shape *shape;
    double scale;
    vec3 half; /* A radius is in x. */
    vec3 points[MAX_SPECIMEN_POINTS];
    uint32_t count;
    carom_shape_type type;
} specimen;

/* Often zero, tiny or a round number. */
static inline double awkward_length(generator *random)
{
    const double lengths[] = {0, 1, 0.5, 1e-7, 1e-15, 1e-30};
    const uint32_t choice = random_below(random, 2 * COUNT_OF(lengths));
    return choice < COUNT_OF(lengths) ? lengths[choice] : random_between(random, 0.1, 1);
}

/* Often on a plane of symmetry, or of the specimen's bounds. */
static inline vec3 awkward_point(generator *random, const specimen *s)
{
    double c[3];
    for (int i = 0; i < 3; i++) {
        const double sign = random_below(random, 2) ? 1 : -1;
        c[i] = sign * (random_below(random, 4) == 0 ? coordinate(s->half, i)
                                                    : 1.5 * s->scale * awkward_length(random));
    }
    return vec3_of(c[0], c[1], c[2]);
}

static inline vec3 random_unit(generator *random)
{
    return unit_or(random_point(random, 1), vec3_of(0, 0, 1));
}

static inline carom_status build_specimen(specimen *s)
{
    const vec3 h = s->half;
    switch (s->type) {
    case CAROM_SPHERE: return carom_sphere_create(h.x, &s->shape);
    case CAROM_BOX: return carom_box_create(scaled(h, 2), &s->shape);
    case CAROM_CAPSULE: return carom_capsule_create(h.x, 2 * h.z, &s->shape);
    case CAROM_CYLINDER: return carom_cylinder_create(h.x, 2 * h.z, &s->shape);
    case CAROM_CONE: return carom_cone_create(h.x, 2 * h.z, &s->shape);
    case CAROM_ELLIPSOID: return carom_ellipsoid_create(h, &s->shape);
    default: return carom_convex_create(carom_view_f64(&s->points[0].x, 3), s->count, &s->shape);
    }
}

/* The types take turns by `index`. Hulls may be points, needles, flat or all but flat. */
static inline specimen random_specimen(generator *random, uint32_t index)
{
    const carom_shape_type types[] = {CAROM_SPHERE, CAROM_BOX,       CAROM_CAPSULE, CAROM_CYLINDER,
                                      CAROM_CONE,   CAROM_ELLIPSOID, CAROM_CONVEX};
    const double scales[] = {1, 1, 1, 1e-6, 1e6, 1e-45, 1e45};
    specimen s = {.type = types[index % COUNT_OF(types)],
                  .scale = scales[random_below(random, COUNT_OF(scales))]};
    do {
        s.half.x = s.scale * awkward_length(random);
        s.half.y = s.scale * awkward_length(random);
        s.half.z = s.scale * awkward_length(random);
        s.count = 1 + random_below(random, MAX_SPECIMEN_POINTS);
        const carom_pose tilt =
            random_below(random, 2) ? random_pose(random, 0) : pose_at(s.points[0]);
        for (uint32_t i = 0; i < s.count; i++)
            s.points[i] = posed_point(&tilt, times(s.half, random_point(random, 1)));
    } while (build_specimen(&s) != CAROM_OK); /* It was below the least size. */
    return s;
}

/* How far the specimen reaches along a unit vector. */
static inline double specimen_reach(const specimen *s, vec3 u)
{
    const vec3 h = s->half;
    const double across = hypot(u.x, u.y);
    switch (s->type) {
    case CAROM_SPHERE: return h.x;
    case CAROM_BOX: return dot(h, magnitudes(u));
    case CAROM_CAPSULE: return h.x + h.z * fabs(u.z);
    case CAROM_CYLINDER: return h.x * across + h.z * fabs(u.z);
    case CAROM_CONE: return fmax(h.z * u.z, h.x * across - h.z * u.z);
    case CAROM_ELLIPSOID: return norm(times(h, u));
    default: break;
    }
    double reach = -INFINITY;
    for (uint32_t i = 0; i < s->count; i++) reach = fmax(reach, dot(s->points[i], u));
    return reach;
}

static inline carom_nearest nearest_to(const carom_shape *shape, const carom_pose *pose, vec3 point)
{
    carom_nearest nearest;
    assert_ok(carom_signed_distance(shape, pose, point, &nearest));
    return nearest;
}

static inline carom_ray_hit cast_at(const carom_shape *shape, const carom_pose *pose, vec3 origin,
                                    vec3 direction)
{
    carom_ray_hit hit;
    assert_ok(carom_raycast(shape, pose, origin, direction, INFINITY, &hit));
    return hit;
}

#define assert_close(a, b, tolerance) assert_near(norm(sub((a), (b))), 0, (tolerance))

#endif
