/* Shapes that stay on a GPU. */
#ifndef CAROM_GPU_SHAPES_H
#define CAROM_GPU_SHAPES_H

#include "gpu/call.h"
#include "gpu/kernels/resident.h"

/* Whether kernels can measure points against a shape. */
bool crm_gpu_takes_points(const carom_shape *shape);

/* The address of a shape's copy on the call's GPU, which is made if there is none yet. */
carom_status crm_gpu_resident(gpu_call *call, const carom_shape *shape,
                              const resident_shape **resident);

/* The shapes of a side as a view of pointers, which refers to `side`. */
carom_view crm_view_of_shapes(const carom_posed_shapes *side);

/* crm_gpu_view() for such a view. */
carom_status crm_gpu_view_of_shapes(gpu_call *call, carom_view *shapes, size_t count);

#endif
