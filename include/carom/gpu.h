/** @file
 * Batches on an NVIDIA GPU. A context whose `device` names one runs these calls there:
 *
 * - carom_signed_distance_batch(), carom_level_set_contains() and carom_level_set_within();
 * - the sampling in carom_level_set_from_shape() and its relatives;
 * - carom_overlapping_boxes();
 * - carom_surface_move(), carom_surface_first_impact(), carom_surface_impacts(),
 *   carom_surface_safe_step() and carom_feature_impact_batch();
 * - carom_collide_batch(), carom_distance_batch() and carom_pose_from_matrix_batch().
 *
 * They keep their guarantees. What the GPU cannot answer, such as a row with a compound, goes to
 * the context's threads. Each view and column of theirs may lie in the host's memory, and is then
 * copied, or in the GPU's, where its numbers must be aligned to their size. All other calls run on
 * the CPU, and take the host's memory alone.
 *
 * carom_overlapping_boxes() and carom_surface_impacts() leave the `items` of their list on the GPU
 * if `lower` or `before` was there. carom_free() frees those too, once no work is using them.
 *
 * A call starts after the earlier work on the context's `stream`, and has ended when it returns.
 * Besides its own statuses it may give CAROM_OUT_OF_MEMORY for the GPU's memory, and
 * CAROM_DEVICE_ERROR. */
#ifndef CAROM_GPU_H
#define CAROM_GPU_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** The model of a context's GPU, such as "NVIDIA H100 80GB HBM3"; NULL if it has none. */
CAROM_API const char *carom_gpu_name(const carom_context *context);

/** Takes some of the GPU's memory, for a program that does not use CUDA itself.
 *
 * @param[out] block  For carom_free(); NULL after a failure. It is aligned to 32 bytes.
 * @retval CAROM_INVALID_INPUT  The context has no GPU. The same holds for the next two.
 */
CAROM_API carom_status carom_gpu_allocate(carom_context *context, size_t bytes, void **block);

/** Copies bytes. Each end may be in the host's memory or in the GPU's. */
CAROM_API carom_status carom_gpu_copy(carom_context *context, void *to, const void *from,
                                      size_t bytes);

/** Copies a shape to the GPU unless it is there already, as its first batch would. The copy stays
 * until the shape is freed.
 *
 * @param[out] handle  May be NULL. It stands for the shape in an array of `shapes` that lies in
 *                     this GPU's memory, and nowhere else. Such an array holds only handles.
 */
CAROM_API carom_status carom_gpu_shape(carom_context *context, const carom_shape *shape,
                                       const carom_shape **handle);

CAROM_END_DECLARATIONS

#endif
