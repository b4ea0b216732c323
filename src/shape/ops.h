/* All that a type of shape must say about itself. Each type fills in one table of these operations,
 * and has one row in shape/types.c. Points are measured from the shape's centre. */
#ifndef CAROM_SHAPE_OPS_H
#define CAROM_SHAPE_OPS_H

#include "carom/compound.h"
#include "shape/face.h"
#include "shape/material.h"
#include "shape/nearest.h"
#include "shape/ray.h"
#include "shape/record.h"
#include "shape/tessellation.h"

struct shape_ops {
    carom_shape_type type;
    shape_kind kind;
    const char *name, *keyword;            /* In a sentence, and in a file. */
    const struct primitive_ops *primitive; /* NULL unless a few lengths describe it. */

    /* Optional: frees what the shape has come to hold, and counts all its bytes. */
    void (*clear)(carom_shape *shape);
    size_t (*memory)(const carom_shape *shape);

    /* For a finite shape: a point that is farthest along a direction, and one that is farthest from
     * a point. */
    shape_point (*support)(const carom_shape *shape, vec3 direction);
    vec3 (*farthest)(const carom_shape *shape, vec3 from);

    /* For a finite shape: fills a zeroed material. */
    carom_status (*measure)(const carom_shape *shape, material *whole);
    /* Optional, for a shape without volume: adds the spread of a unit mass on its surface. Returns
     * false if it has no area either. */
    bool (*spread_shell)(const carom_shape *shape, vec3 centre, vec3 spread[3]);
    /* About how deep its material is, in its thinnest part. */
    double (*core_depth)(const carom_shape *shape);

    /* A type answers points either singly or in bundles, and rays too. They come as in nearest.h
     * and ray.h, but drawn in to a distance at which rounding leaves the shape its form. */
    nearest_point (*point)(const carom_shape *shape, point_probe probe);
    void (*points)(const carom_shape *shape, const point_probe *probes, unsigned count,
                   nearest_point *found);
    ray_hit (*ray)(const carom_shape *shape, const ray_probe *ray);
    void (*rays)(const carom_shape *shape, const ray_probe *rays, unsigned count, ray_hit *hits);
    /* Optional: takes the points of PROBE_FIELD, as they were given. */
    void (*field)(const carom_shape *shape, const point_probe *probes, unsigned count,
                  nearest_point *found);

    /* For a shape with convex pieces of its own: adds the corners of crm_supporting_face(). */
    void (*face)(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made);

    carom_status (*tessellate)(const carom_shape *shape, tessellation *out);

    /* A shape is saved as the arguments that make it, so that the format outlives any inner layout.
     * `parts` is optional, and gives the shapes whose records must come first. */
    size_t (*parts)(const carom_shape *shape, const carom_part **parts);
    void (*save)(const carom_shape *shape, record_writer *out);
    carom_status (*load)(record_reader *in, carom_shape **shape);
};

/* NULL for a number that is no type of this release. */
const shape_ops *crm_ops_of(uint32_t type);

#endif
