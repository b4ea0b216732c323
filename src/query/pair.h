/* Two posed shapes, as a query sees them: in a's frame, each measured from its own centre. */
#ifndef CAROM_QUERY_PAIR_H
#define CAROM_QUERY_PAIR_H

#include "carom/query.h"
#include "convex/distance.h"
#include "shape/shape.h"

typedef struct shape_pair {
    const carom_shape *a, *b;
    transform b_to_a;
    transform a_to_world;
    /* A bound on what rounding adds to a distance between the two: in posing, and in the few dozen
     * operations that find two closest points. It does not grow with the distance from the origin.
     */
    double error;
} shape_pair;

shape_pair crm_pair_of(const carom_shape *a, const placement *at_a, const carom_shape *b,
                       const placement *at_b);

/* The same from a caller's arguments, which it checks. */
carom_status crm_pair_from(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                           const carom_pose *pose_b, shape_pair *pair);

/* Checks a length that must be at least zero, and may be infinite. */
carom_status crm_check_reach(double reach, const char *name);

/* Checks a length that may be anything but NaN. */
carom_status crm_check_limit(double limit, const char *name);

static inline shape_pair pair_shifted(const shape_pair *pair, vec3 shift_of_b)
{
    shape_pair shifted = *pair;
    shifted.b_to_a.origin = add(pair->b_to_a.origin, shift_of_b);
    return shifted;
}

/* It has no place in the world. */
static inline shape_pair pair_exchanged(const shape_pair *pair)
{
    return (shape_pair){.a = pair->b,
                        .b = pair->a,
                        .b_to_a = transform_inverse(&pair->b_to_a),
                        .error = pair->error};
}

/* Restates a pair's gap for the same two shapes, exchanged. */
static inline convex_distance seen_from_other_side(const shape_pair *pair,
                                                   const convex_distance *gap)
{
    const transform *frame = &pair->b_to_a;
    return (convex_distance){gap->distance,
                             gap->lower,
                             gap->upper,
                             negated(projected(gap->normal, frame->axes)),
                             untransform_point(frame, gap->point_b),
                             untransform_point(frame, gap->point_a)};
}

/* How closely the bounds on a distance are promised to agree, apart from the error. */
static inline double pair_accuracy(const shape_pair *pair)
{
    const double size_a = pair->a->kind == KIND_HALFSPACE ? 0 : shape_size(pair->a);
    const double size_b = pair->b->kind == KIND_HALFSPACE ? 0 : shape_size(pair->b);
    return (pair->a->curved || pair->b->curved ? CURVED_ACCURACY : FLAT_ACCURACY) *
           scalar_max(size_a, size_b);
}

/* By how much the bounds are widened, for the shapes that these two stand for. */
static inline double pair_blur(const shape_pair *pair)
{
    return pair->a->blur + pair->b->blur;
}

static inline bool pair_has(const shape_pair *pair, shape_kind kind)
{
    return pair->a->kind == kind || pair->b->kind == kind;
}

/* A lower bound on the signed distance of two finite shapes, from their bounding spheres. */
static inline double sphere_distance(const shape_pair *pair)
{
    return norm(pair->b_to_a.origin) - pair->a->radius - pair->b->radius - 2 * pair->error;
}

/* Where on a shape a point lies. A field that does not apply is CAROM_NO_INDEX. */
typedef struct site {
    uint32_t member, part, triangle;
} site;

#define NO_SITE ((site){CAROM_NO_INDEX, CAROM_NO_INDEX, CAROM_NO_INDEX})

/* How two shapes stand, in their pair's frame. */
typedef struct pair_distance {
    convex_distance gap;
    site a, b;
} pair_distance;

#endif
