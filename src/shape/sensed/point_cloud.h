/* A point cloud: a compound whose members are all one ball. It keeps only their centres and their
 * tree, and not the creases between them, which would cost far more than the rest. */
#ifndef CAROM_SHAPE_SENSED_POINT_CLOUD_H
#define CAROM_SHAPE_SENSED_POINT_CLOUD_H

#include "carom/sensed.h"
#include "shape/compound/compound.h"
#include "shape/convex_shape.h"

static inline double cloud_radius(const compound_shape *cloud)
{
    return body_of(cloud->ball)->rounding;
}

/* Each box of the tree is that of some centres, grown by the radius. Measuring those boxes from one
 * that is shrunk by as much, even inside out, gives the distances of the centres. */
static inline aabb seen_by_centres(const compound_shape *cloud, aabb box)
{
    const vec3 radius = vec3_splat(cloud_radius(cloud));
    return (aabb){add(box.lower, radius), sub(box.upper, radius)};
}

/* The member whose centre is nearest to a point, and the first of equals. If that centre is beyond
 * `reach`, it may be CAROM_NO_INDEX. */
uint32_t crm_nearest_ball(const compound_shape *cloud, vec3 point, double reach);

/* Visits the members that may be within `*reach` of a shape, roughly the nearest first. The shape
 * stands in `frame` and within `box`, and `error` bounds the rounding of the pair. */
carom_status crm_balls_near(const compound_shape *cloud, const carom_shape *other,
                            const transform *frame, aabb box, double error, double *reach,
                            item_visitor *visit, void *data);

shape_point crm_cloud_support(const carom_shape *shape, vec3 direction);
carom_status crm_cloud_measure(const carom_shape *shape, material *whole);

#endif
