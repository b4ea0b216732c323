/* Points and rays in the world frame, against one posed shape. */
#ifndef CAROM_QUERY_POINT_RAY_PROBE_H
#define CAROM_QUERY_POINT_RAY_PROBE_H

#include "carom/probe.h"
#include "shape/nearest.h"
#include "shape/ray.h"

/* A centre this many radii from its origin can be posed in plain doubles, at a few roundings. */
#define PLAIN_POINT_LIMIT 2.0

/* From farther than this many radii, a ray is first moved along its exact line. */
#define PLAIN_RAY_LIMIT 16.0

/* A direction whose square is beyond this, or below its inverse, is first scaled. */
#define PLAIN_SQUARE_LIMIT 0x1p80

static inline bool centre_is_far(const carom_shape *shape)
{
    return largest(magnitudes(shape->centre)) > PLAIN_POINT_LIMIT * shape->radius;
}

typedef struct world_ray {
    vec3 origin, unit;
    vec3 direction; /* Exactly along the given one, and of a length that is safe to square. */
    double length;
} world_ray;

/* These check a caller's arguments. */
static inline carom_status crm_check_point(vec3 point)
{
    if (vec3_in_range(point)) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the point is not finite, or is beyond %g", CAROM_MAX_LENGTH);
}

carom_status crm_make_ray(vec3 origin, vec3 direction, double max_length, world_ray *ray);

/* carom_signed_distance() and carom_raycast() after their checks, for up to MAX_BUNDLE points or
 * MAX_RAYS rays at one shape. Each row has its own placement. */
void crm_posed_points(const carom_shape *shape, const placement *at, const point_probe *probes,
                      unsigned count, nearest_point *found);
void crm_posed_rays(const carom_shape *shape, const placement *at, const world_ray *rays,
                    unsigned count, ray_hit *hits);

static inline carom_nearest public_nearest(nearest_point found)
{
    return (carom_nearest){.distance = found.distance,
                           .gradient = found.gradient,
                           .closest = found.closest,
                           .part = found.part,
                           .triangle = found.triangle};
}

static inline carom_ray_hit public_hit(ray_hit hit)
{
    return (carom_ray_hit){.distance = hit.distance,
                           .point = hit.point,
                           .normal = hit.normal,
                           .part = hit.part,
                           .triangle = hit.triangle};
}

#endif
