/* The block that a surface holds on a GPU. */
#ifndef CAROM_GPU_SURFACE_H
#define CAROM_GPU_SURFACE_H

#include "gpu/kernels/surface.h"

typedef struct surface_arrays {
    tree_box *trees[FEATURE_CLASSES];
    feature *features[FEATURE_CLASSES];
    vertex_path *paths;
    surface_span *span;
} surface_arrays;

/* For a surface that has its block. */
surface_arrays crm_surface_arrays(const carom_surface *surface);

#endif
