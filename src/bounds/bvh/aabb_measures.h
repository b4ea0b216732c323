/* One query against a block of boxes, with a box in each lane. The boxes may be infinite. */
#ifndef CAROM_BOUNDS_BVH_AABB_MEASURES_H
#define CAROM_BOUNDS_BVH_AABB_MEASURES_H

#include "bounds/bvh/aabb_tree.h"

/* Gives, for at least the first `width` boxes, a reach below which the query cannot meet it.
 * Returns a bit for each that it may meet within `reach`. */
typedef unsigned block_measure(const void *query, const aabb_block *boxes, unsigned width,
                               double reach, double bounds[BLOCK]);

/* The query is an aabb. */
DECLARE_KERNEL(unsigned, crm_box_distances, const void *query, const aabb_block *boxes,
               unsigned width, double reach, double bounds[BLOCK]);

typedef struct thick_ray {
    vec3 start, inverse; /* The inverse of the direction is finite, and nowhere zero. */
    double thickness;
} thick_ray;

/* The query is a thick_ray. */
DECLARE_KERNEL(unsigned, crm_box_entries, const void *query, const aabb_block *boxes,
               unsigned width, double reach, double bounds[BLOCK]);

#endif
