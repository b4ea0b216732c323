/* The pictures that `-o FILE.html` gives. */
#ifndef CLI_PICTURE_PICTURES_H
#define CLI_PICTURE_PICTURES_H

#include "carom/context.h"
#include "carom/shape.h"
#include "output/destination.h"

typedef struct sampled_mesh {
    carom_context *context;
    const char *path;
    carom_shape *level_set;
} sampled_mesh;

/* Its content is a sampled_mesh. */
content_writer draw_level_set;

/* Its content is a sphere_model. */
content_writer draw_spheres;

#endif
