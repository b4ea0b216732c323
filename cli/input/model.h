/* Triangles in named parts, from a mesh file of any format. */
#ifndef CLI_INPUT_MODEL_H
#define CLI_INPUT_MODEL_H

#include "carom/mesh_file.h"

/* The fields mean what they do in carom_mesh_file. A model with no parts is a single one. */
typedef struct model {
    size_t vertex_count;
    const double *vertices;
    size_t triangle_count;
    const uint32_t *triangles;
    size_t part_count;
    const char *const *part_names;
    const uint32_t *triangle_parts;
    double rounding;

    /* What model_read() made, which the fields above point into. */
    carom_mesh_file *file;
    void *part_storage;
} model;

#define SAVED_ENDING ".carom"

/* The endings of the mesh files that this build reads, as a phrase. */
extern const char readable_endings[];

/* Includes the formats that need Assimp, whether or not this build has it. */
bool has_mesh_ending(const char *path);

/* A failure names the file. End with model_free() in any case. */
bool model_read(carom_context *context, const char *path, model *source);
void model_free(model *source);

/* Builds one mesh of all the triangles. */
bool model_build(carom_context *context, const model *source, const carom_mesh_options *options,
                 carom_shape **mesh);

/* Builds the hull of the vertices that the triangles use, or of all if there is no triangle. */
bool model_build_hull(carom_context *context, const model *source, carom_vec3 scale,
                      carom_shape **hull);

#endif
