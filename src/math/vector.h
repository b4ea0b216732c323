/* 3-vectors: one of doubles (vec3), and one in each lane of floats (fvec3) or doubles (dvec3).
 * The operations in vector_operations.h take any of the three, under one name. */
#ifndef CAROM_MATH_VECTOR_H
#define CAROM_MATH_VECTOR_H

#include "base/lanes.h"
#include "carom/geometry.h"
#include "math/scalar.h"

typedef carom_vec3 vec3;

typedef struct fvec3 {
    floats x, y, z;
} fvec3;

typedef struct dvec3 {
    doubles x, y, z;
} dvec3;

#define NAME_JOIN(type, name) type##_##name
#define NAME_FOR(type, name) NAME_JOIN(type, name)
#ifdef __cplusplus
#define NAME(name) name
#else
#define NAME(name) NAME_FOR(VECTOR, name)
#endif

#define VECTOR vec3
#define NUMBER double
#define MASK bool
#define OF(name) scalar_##name
#include "math/vector_operations.h"

#define VECTOR fvec3
#define NUMBER floats
#define MASK float_mask
#define OF(name) floats_##name
#include "math/vector_operations.h"

#define VECTOR dvec3
#define NUMBER doubles
#define MASK double_mask
#define OF(name) doubles_##name
#include "math/vector_operations.h"

#undef NAME
#undef NAME_FOR
#undef NAME_JOIN

#ifndef __cplusplus
#define VECTOR_OPERATION(a, name)                                                                  \
    _Generic((a), vec3 : vec3_##name, fvec3 : fvec3_##name, dvec3 : dvec3_##name)
#define add(a, b) VECTOR_OPERATION(a, add)(a, b)
#define sub(a, b) VECTOR_OPERATION(a, sub)(a, b)
#define negated(a) VECTOR_OPERATION(a, negated)(a)
#define scaled(a, factor) VECTOR_OPERATION(a, scaled)(a, factor)
#define along(start, direction, amount) VECTOR_OPERATION(start, along)(start, direction, amount)
#define dot(a, b) VECTOR_OPERATION(a, dot)(a, b)
#define cross(a, b) VECTOR_OPERATION(a, cross)(a, b)
#define squared(a) VECTOR_OPERATION(a, squared)(a)
#define norm(a) VECTOR_OPERATION(a, norm)(a)
#define times(a, b) VECTOR_OPERATION(a, times)(a, b)
#define lowest(a, b) VECTOR_OPERATION(a, lowest)(a, b)
#define highest(a, b) VECTOR_OPERATION(a, highest)(a, b)
#define magnitudes(a) VECTOR_OPERATION(a, magnitudes)(a)
#define largest(a) VECTOR_OPERATION(a, largest)(a)
#define projected(a, axes) VECTOR_OPERATION(a, projected)(a, axes)
#define combined(a, axes) VECTOR_OPERATION(a, combined)(a, axes)
#define choose(chosen, yes, no) VECTOR_OPERATION(yes, choose)(chosen, yes, no)
#endif

static inline vec3 vec3_of(double x, double y, double z)
{
    const vec3 a = {x, y, z};
    return a;
}

static inline vec3 vec3_splat(double x)
{
    return vec3_of(x, x, x);
}

static inline double coordinate(vec3 a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline int largest_axis(vec3 a)
{
    return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2;
}

static inline bool vec3_equal(vec3 a, vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* False for NaN too. */
static inline bool vec3_in_range(vec3 a)
{
    return fabs(a.x) <= CAROM_MAX_LENGTH && fabs(a.y) <= CAROM_MAX_LENGTH &&
           fabs(a.z) <= CAROM_MAX_LENGTH;
}

/* A unit vector along `a`, or `otherwise` if it is too short to have a direction. */
static inline vec3 unit_or(vec3 a, vec3 otherwise)
{
    const double length = norm(a);
    return length > TINY_LENGTH ? scaled(a, 1 / length) : otherwise;
}

/* The shortest mean of two slopes. Across a ridge it rises on both sides (Wolfe, 1975). */
static inline vec3 blended_slope(vec3 own, vec3 beyond)
{
    const vec3 change = sub(beyond, own);
    return along(own, change,
                 scalar_clamp(-dot(own, change) / (squared(change) + TINY_DIVISOR), 0, 1));
}

/* Completes a unit vector to a right-handed frame, in which it is the third axis
 * (Duff and others, "Building an Orthonormal Basis, Revisited", 2017). */
static inline void frame_around(vec3 unit, vec3 axes[3])
{
    const double sign = copysign(1, unit.z), a = -1 / (sign + unit.z), b = unit.x * unit.y * a;
    axes[0] = vec3_of(1 + sign * unit.x * unit.x * a, sign * b, -sign * unit.x);
    axes[1] = vec3_of(b, sign + unit.y * unit.y * a, -unit.y);
    axes[2] = unit;
}

LANE_INLINE dvec3 dvec3_splat(vec3 a)
{
    const dvec3 all = {doubles_splat(a.x), doubles_splat(a.y), doubles_splat(a.z)};
    return all;
}

LANE_INLINE vec3 dvec3_lane(dvec3 a, unsigned lane)
{
    return vec3_of(doubles_lane(a.x, lane), doubles_lane(a.y, lane), doubles_lane(a.z, lane));
}

LANE_INLINE fvec3 fvec3_splat(vec3 a)
{
    const fvec3 all = {floats_splat((float)a.x), floats_splat((float)a.y),
                       floats_splat((float)a.z)};
    return all;
}

/* A vector in each lane of a block, stored by coordinate. */
typedef struct float_block {
    float x[BLOCK], y[BLOCK], z[BLOCK];
} float_block;

typedef struct double_block {
    double x[BLOCK], y[BLOCK], z[BLOCK];
} double_block;

/* The lanes of a block from `at` on. */
LANE_INLINE fvec3 fvec3_load(const float_block *block, unsigned at)
{
    const fvec3 a = {floats_load(block->x + at), floats_load(block->y + at),
                     floats_load(block->z + at)};
    return a;
}

LANE_INLINE dvec3 dvec3_load(const double_block *block, unsigned at)
{
    const dvec3 a = {doubles_load(block->x + at), doubles_load(block->y + at),
                     doubles_load(block->z + at)};
    return a;
}

/* From one address for each lane. A fourth number there is read too. */
LANE_INLINE dvec3 dvec3_from_rows(const char *const rows[DOUBLE_LANES], size_t offset)
{
    doubles columns[4];
    doubles_from_rows(rows, offset, columns);
    const dvec3 a = {columns[0], columns[1], columns[2]};
    return a;
}

LANE_INLINE void fvec3_store(float_block *block, unsigned at, fvec3 a)
{
    floats_store(block->x + at, a.x);
    floats_store(block->y + at, a.y);
    floats_store(block->z + at, a.z);
}

LANE_INLINE void dvec3_store(double_block *block, unsigned at, dvec3 a)
{
    doubles_store(block->x + at, a.x);
    doubles_store(block->y + at, a.y);
    doubles_store(block->z + at, a.z);
}

LANE_INLINE void dvec3_store_rows(vec3 rows[DOUBLE_LANES], dvec3 a)
{
    doubles_store_triples((double *)rows, a.x, a.y, a.z);
}

/* One lane of a block, in every lane. */
LANE_INLINE fvec3 fvec3_repeat(const float_block *block, unsigned lane)
{
    const fvec3 a = {floats_splat(block->x[lane]), floats_splat(block->y[lane]),
                     floats_splat(block->z[lane])};
    return a;
}

static inline vec3 float_block_get(const float_block *block, unsigned lane)
{
    return vec3_of(block->x[lane], block->y[lane], block->z[lane]);
}

static inline vec3 double_block_get(const double_block *block, unsigned lane)
{
    return vec3_of(block->x[lane], block->y[lane], block->z[lane]);
}

static inline void float_block_set(float_block *block, unsigned lane, vec3 a)
{
    block->x[lane] = (float)a.x;
    block->y[lane] = (float)a.y;
    block->z[lane] = (float)a.z;
}

static inline void double_block_set(double_block *block, unsigned lane, vec3 a)
{
    block->x[lane] = a.x;
    block->y[lane] = a.y;
    block->z[lane] = a.z;
}

/* At most unit length, and short of it only by rounding unless `a` is all but zero. A bound taken
 * along the result is therefore always safe. */
LANE_INLINE fvec3 direction_of(fvec3 a)
{
    return scaled(a, 1.0F / lane_sqrt(squared(a) + TINY_FLOAT_SQUARE));
}

#endif
