/* A shape as kernels see it: the host's own struct, with its arrays on the GPU. */
#ifndef CAROM_GPU_KERNELS_RESIDENT_H
#define CAROM_GPU_KERNELS_RESIDENT_H

#include "base/view.h"
#include "shape/level_set.h"
#include "shape/surface.h"

/* A public handle points at one of these. Pointers that no kernel follows are still the host's. */
typedef struct resident_shape {
    const carom_shape *original;
    bool takes_points; /* Whether kernels can measure points against it. */
    union {
        carom_shape shape;
        triangle_mesh mesh;
        level_set_shape field;
        struct {
            convex_hull hull;
            triangle_mesh skin;
        } convex;
    } as;
} resident_shape;

/* A view of shapes has a pointer in each row, to a carom_shape on the host and to a resident_shape
 * on the GPU. It may be NULL. */
HOST_DEVICE static inline const void *pointer_in_row(carom_view shapes, size_t row)
{
    return *(const void *const *)view_row(shapes, row);
}

#endif
