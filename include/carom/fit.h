/** @file
 * Simpler shapes that stand in for a mesh. */
#ifndef CAROM_FIT_H
#define CAROM_FIT_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** The most boxes that a fit uses, however many it is allowed. */
#define CAROM_MAX_FIT_BOXES 256

/** Covers a mesh with a few oriented boxes of small total volume.
 *
 * Together they hold every triangle and, for a solid, the whole interior. So whatever collides with
 * the mesh collides with them. They may overlap. Of a mesh with holes they hold what its caps
 * enclose, but not material that only the winding number puts outside those.
 *
 * @param count       The most boxes to use; at least 1. Fewer are used where more gain little.
 * @param[out] boxes  A compound of boxes in the mesh's frame, for carom_compound_parts() and
 *                    carom_shape_release(); NULL after a failure.
 * @retval CAROM_INVALID_INPUT  The shape is not a mesh, or `count` is 0.
 * @retval CAROM_CANCELLED      The context's progress callback asked to stop.
 */
CAROM_API carom_status carom_fit_boxes(carom_context *context, const carom_shape *mesh,
                                       size_t count, carom_shape **boxes);

CAROM_END_DECLARATIONS

#endif
