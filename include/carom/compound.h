/** @file
 * Several shapes that move as one. */
#ifndef CAROM_COMPOUND_H
#define CAROM_COMPOUND_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** The most parts in a compound, with each nested compound counted as all of its own parts. */
#define CAROM_MAX_PARTS 2000000

/** The deepest that compounds can be nested. */
#define CAROM_MAX_NESTING 64

typedef struct carom_part {
    const carom_shape *shape;
    carom_pose pose; /**< In the compound's frame. */
} carom_part;

/** Builds the union of some shapes, and takes a reference to each. They may overlap, and may be
 * compounds themselves, but not half-spaces. Results name a part by its index in `parts`.
 *
 * @param[out] compound  A new reference, for carom_shape_release(); NULL after a failure.
 * @retval CAROM_INVALID_INPUT  There is no part, or the message gives the index of a bad one.
 */
CAROM_API carom_status carom_compound_create(const carom_part *parts, size_t count,
                                             carom_shape **compound);

/** The same with a context. Finding the surface of many parts that touch can take seconds, and the
 * context's threads share that work, report on it and can cancel it. */
CAROM_API carom_status carom_compound_build(carom_context *context, const carom_part *parts,
                                            size_t count, carom_shape **compound);

/** Reads back the parts as they were given. They live as long as the compound. */
CAROM_API carom_status carom_compound_parts(const carom_shape *compound, const carom_part **parts,
                                            size_t *count);

CAROM_END_DECLARATIONS

#endif
