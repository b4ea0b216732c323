/** @file
 * What all shapes have in common. */
#ifndef CAROM_SHAPE_H
#define CAROM_SHAPE_H

#include "carom/base.h"
#include "carom/geometry.h"

CAROM_BEGIN_DECLARATIONS

/** A shape is immutable and reference-counted, so threads may share it without locks.
 * Its *size* is the longest side of its own bounds. */
typedef struct carom_shape carom_shape;

/** Adds a reference, and returns `shape`. NULL is allowed. */
CAROM_API carom_shape *carom_shape_retain(const carom_shape *shape);

/** Drops a reference, and frees the shape with the last one. NULL is allowed. */
CAROM_API void carom_shape_release(carom_shape *shape);

/** The smallest axis-aligned box around a shape, in its own frame. */
CAROM_API carom_aabb carom_shape_bounds(const carom_shape *shape);

/** The bytes of memory that a shape holds. */
CAROM_API size_t carom_shape_memory(const carom_shape *shape);

CAROM_END_DECLARATIONS

#endif
