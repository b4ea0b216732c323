/* Transforms that may also scale, shear and mirror. */
#ifndef CAROM_FILES_MODEL_AFFINE_H
#define CAROM_FILES_MODEL_AFFINE_H

#include "math/pose.h"

static inline transform scaling(vec3 factors)
{
    return (transform){{{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}}, {0, 0, 0}};
}

static inline transform translation(vec3 offset)
{
    transform map = transform_identity();
    map.origin = offset;
    return map;
}

static inline transform composed(transform outer, transform inner)
{
    return transform_compose(&outer, &inner);
}

static inline double volume_factor(const transform *map)
{
    return dot(map->axes[0], cross(map->axes[1], map->axes[2]));
}

/* The most that a coordinate changes if each of a point's changes by 1. */
static inline double stretch_of(const transform *map)
{
    return largest(
        add(add(magnitudes(map->axes[0]), magnitudes(map->axes[1])), magnitudes(map->axes[2])));
}

static inline vec3 vec3_from(const double *numbers)
{
    return (vec3){numbers[0], numbers[1], numbers[2]};
}

/* Of a quaternion of any length but zero. Quarter turns about an axis are exact. */
transform crm_affine_rotation(double w, vec3 axis);

/* From 16 numbers, column by column or row by row. */
carom_status crm_affine_from_matrix(const double *numbers, bool by_columns, transform *map);

/* Not finite if there is none. */
transform crm_affine_inverse(const transform *map);

/* Writes the axes of `map` as a rotation after a `stretch`, which is triangular and keeps any
 * mirroring. False if the map flattens space. */
bool crm_affine_split(const transform *map, transform *rotation, transform *stretch);

#endif
