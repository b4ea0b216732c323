/* What every shape begins with. */
#ifndef CAROM_SHAPE_SHAPE_H
#define CAROM_SHAPE_SHAPE_H

#include "base/status.h"
#include "bounds/volumes/aabb.h"
#include "carom/shape.h"
#include "math/pose.h"

#include <stdatomic.h>

typedef struct shape_ops shape_ops;

/* What a shape's convex pieces are. Queries are written for these, and not for each type. */
typedef enum shape_kind {
    KIND_CONVEX,
    KIND_HALFSPACE,
    KIND_MESH,
    KIND_COMPOUND,
    KIND_TUBE,
    KINDS
} shape_kind;

/* Queries measure from `centre`, so a shape far from its own origin loses no accuracy. */
struct carom_shape {
    const shape_ops *ops;
    carom_shape_type type; /* These two repeat the table's, to spare each query a load. */
    shape_kind kind;
    vec3 centre;
    double radius; /* Of a sphere about the centre that holds the shape; 0 for a half-space. */
    double slack;  /* How far rounding may have moved its parts. */
    double blur;   /* How far it may be from what it stands for, if it is or holds a level set. */
    double unevenness; /* How far a hull's corners may stand out of its faces. */
    bool curved;       /* It is or holds a shape that has only CURVED_ACCURACY. */
    bool rounded;      /* It is or holds a sphere or a capsule. */
    bool searched;     /* It is or holds a shape whose farthest points are found by a search. */
    aabb bounds;
    atomic_size_t references;
};

/* All but a half-space. */
static inline bool shape_is_finite(const carom_shape *shape)
{
    return shape->kind != KIND_HALFSPACE;
}

/* Whether it is known to be convex: it is one piece, or a half-space. */
static inline bool shape_is_convex(const carom_shape *shape)
{
    return shape->kind == KIND_CONVEX || shape->kind == KIND_HALFSPACE;
}

static inline double shape_size(const carom_shape *shape)
{
    return largest(aabb_sides(shape->bounds));
}

/* Half the sides of a box along the axes of `frame`'s parent that holds a finite shape. */
static inline vec3 turned_half(const carom_shape *shape, const transform *frame)
{
    const vec3 spread[3] = {magnitudes(frame->axes[0]), magnitudes(frame->axes[1]),
                            magnitudes(frame->axes[2])};
    /* The centre of the bounds was rounded. */
    const vec3 half =
        highest(sub(shape->bounds.upper, shape->centre), sub(shape->centre, shape->bounds.lower));
    return lowest(combined(half, spread), vec3_splat(shape->radius));
}

/* Allocates a zeroed struct of `bytes` that begins with a shape. Releasing it frees whatever it has
 * come to hold, so a build that fails needs no other cleaning up. */
carom_status crm_shape_create(const shape_ops *ops, size_t bytes, carom_shape **shape);

/* Ends a build: after a failure it releases `*shape` and sets that to NULL. Returns `status`. */
carom_status crm_shape_finish(carom_status status, carom_shape **shape);

/* Sets the bounds and the centre, and refuses a size that is out of range. */
carom_status crm_shape_set_bounds(carom_shape *shape, aabb bounds);

/* Refuses NULL, and a shape of another type. */
carom_status crm_expect_type(const carom_shape *shape, carom_shape_type type);

/* Refuses NULL, and a half-space. */
carom_status crm_expect_finite(const carom_shape *shape);

/* A point of a shape, measured from its centre. */
typedef struct shape_point {
    vec3 point;
    uint32_t part, triangle;
} shape_point;

/* A point of a finite shape that is farthest along a direction, as for core_support(). */
shape_point crm_shape_support(const carom_shape *shape, vec3 direction);

/* About how deep a shape's material is, in its thinnest part. */
double crm_core_depth(const carom_shape *shape);

static inline vec3 farther(vec3 a, vec3 b, vec3 from)
{
    return squared(sub(b, from)) > squared(sub(a, from)) ? b : a;
}

/* Of a ball about the centre that lies within a shape, or minus infinity if none is known. */
double crm_inner_radius(const carom_shape *shape);

/* More than a posed, finite shape may seem to grow or shrink by, in any query. */
static inline double posed_slack(const carom_shape *shape, const placement *at, double padding)
{
    const double far = largest(magnitudes(at->frame.origin)) + largest(magnitudes(shape->centre));
    return AMPLE_ERROR * (shape->radius + padding) + ROUNDINGS(128) * far + 4 * shape->slack +
           shape->blur;
}

/* Holds a posed shape, grown by `padding`, with room for any rounding in a query. A half-space's is
 * infinite, except above a floor that is exactly level. */
aabb crm_posed_box(const carom_shape *shape, const placement *at, double padding);

/* The smallest box around a finite shape in `frame`, which starts from the shape's centre. It
 * leaves no room for rounding. */
aabb crm_shape_tight_box(const carom_shape *shape, const transform *frame);

#endif
