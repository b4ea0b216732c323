/* The inside of the shapes of KIND_TUBE: swept ones, and revolved ones. */
#ifndef CAROM_SHAPE_CURVE_TUBE_H
#define CAROM_SHAPE_CURVE_TUBE_H

#include "carom/swept.h"
#include "shape/curve/curve_distance.h"
#include "shape/ops.h"

typedef struct tube_shape {
    carom_shape shape;
    curve body; /* Measured from the centre. */
    /* Of a revolved shape: its boundary in the half-plane y = 0, x >= 0, from the bottom up. */
    curve outline;
    double thickness; /* The most that it may have: its largest radius, or half its height. */
    void *rows;       /* As given. */
    size_t row_count;
} tube_shape;

static inline const tube_shape *as_tube(const carom_shape *shape)
{
    return (const tube_shape *)shape;
}

/* Makes a shape that holds checked copies of rows, each of which ends in a radius. */
carom_status crm_tube_create(const shape_ops *ops, carom_view rows, size_t count, int columns,
                             const char *row_name, carom_shape **shape);

/* Ends the build of a tube whose body is measured from `origin`. */
carom_status crm_tube_finish(tube_shape *tube, vec3 origin);

extern const shape_ops crm_swept_ops, crm_revolved_ops;

/* Exact for a revolved shape. Where a swept one passes through itself, that counts twice. */
carom_status crm_tube_measure(const carom_shape *tube, material *whole);

void crm_tube_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made);
carom_status crm_swept_tessellate(const carom_shape *shape, tessellation *out);
carom_status crm_revolved_tessellate(const carom_shape *shape, tessellation *out);

/* The slope at the middle one of three values that keeps a cubic through them monotone, given the
 * lengths and the slopes of the two chords. A length of zero means that there is no such chord. */
double crm_monotone_slope(const double lengths[2], const double slopes[2]);

/* A part of the radius: how closely a point or a ray finds the least value over a curve, before
 * Newton's method refines it. */
#define PROBE_TOLERANCE 0x1p-32

nearest_point crm_swept_nearest(const carom_shape *shape, point_probe probe);
/* Of the ball that a point is nearest to, or deepest in. */
double crm_swept_parameter(const tube_shape *swept, vec3 point);

nearest_point crm_revolved_nearest(const carom_shape *shape, point_probe probe);

ray_hit crm_swept_ray(const carom_shape *shape, const ray_probe *ray);
ray_hit crm_revolved_ray(const carom_shape *shape, const ray_probe *ray);

/* The radius of an arc of discs at a height, which is brought within the arc's own. */
double crm_radius_at(const curve *discs, const arc *part, double z);

#endif
