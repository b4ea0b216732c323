#include "input/model.h"

#include "carom/convex.h"
#include "import/import.h"
#include "support/failure.h"
#include "support/files.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#ifdef CAROM_HAS_ASSIMP
const char readable_endings[] = ".obj, .stl, .ply, .off, .gltf, .glb and .dae";
#else
const char readable_endings[] = ".obj, .stl, .ply and .off";
#endif

static void take_triangles(model *source, carom_mesh_file *file)
{
    *source = (model){.vertex_count = file->vertex_count,
                      .vertices = file->vertices,
                      .triangle_count = file->triangle_count,
                      .triangles = file->triangles,
                      .part_count = file->part_count,
                      .part_names = file->part_names,
                      .triangle_parts = file->triangle_parts,
                      .rounding = file->rounding,
                      .file = file};
}

static bool read_with_library(carom_context *context, const char *path, model *source)
{
    carom_mesh_file *file = NULL;
    if (!succeeded(carom_mesh_file_read(context, path, &file))) return false;
    take_triangles(source, file);
    return true;
}

#ifdef CAROM_HAS_ASSIMP
/* Exporters of glTF and COLLADA work in floats: half a step for a vertex, and as much again for its
 * node. A model far from the origin was placed there in doubles, or little would be left of it. */
static double exporter_rounding(const model *source)
{
    const double FARTHEST_IN_SIZES = 100;
    double largest = 0, size = 0;
    for (size_t i = 0; i < 3 * source->vertex_count; i++) {
        largest = fmax(largest, fabs(source->vertices[i]));
        size = fmax(size, fabs(source->vertices[i] - source->vertices[i % 3]));
    }
    return FLT_EPSILON * fmin(largest, FARTHEST_IN_SIZES * size);
}
#endif

static bool read_with_assimp(carom_context *context, const char *path, model *source)
{
#ifdef CAROM_HAS_ASSIMP
    imported found = {0};
    if (!import_file(context, path, &found)) return false;
    take_triangles(source, found.file);
    source->part_count = found.part_count;
    source->part_names = found.part_names;
    source->triangle_parts = found.triangle_parts;
    source->part_storage = found.part_names;
    source->rounding = fmax(source->rounding, exporter_rounding(source));
    return true;
#else
    (void)context;
    (void)source;
    return FAIL("%s: this carom was built without Assimp, which it needs for glTF and COLLADA; "
                "install Assimp and build again, or convert the file to one of %s",
                path, readable_endings);
#endif
}

static const struct {
    const char *ending;
    bool (*read)(carom_context *context, const char *path, model *source);
} formats[] = {{".obj", read_with_library}, {".stl", read_with_library},
               {".ply", read_with_library}, {".off", read_with_library},
               {".gltf", read_with_assimp}, {".glb", read_with_assimp},
               {".dae", read_with_assimp}};

bool has_mesh_ending(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_ending(path, formats[i].ending)) return true;
    return false;
}

bool model_read(carom_context *context, const char *path, model *source)
{
    *source = (model){0};
    struct stat status;
    if (stat(path, &status) != 0) return FAIL("%s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode)) return FAIL("%s: this is a folder, not a file", path);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_ending(path, formats[i].ending)) return formats[i].read(context, path, source);
    if (has_ending(path, ".json")) return FAIL("%s: expected a mesh file, not a scene", path);
    return FAIL(
        "%s: unknown kind of file; carom reads meshes from %s, saved shapes from " SAVED_ENDING
        ", and scenes from .json",
        path, readable_endings);
}

void model_free(model *source)
{
    carom_mesh_file_destroy(source->file);
    free(source->part_storage);
}

bool model_build(carom_context *context, const model *source, const carom_mesh_options *options,
                 carom_shape **mesh)
{
    carom_mesh_options chosen = options ? *options : (carom_mesh_options){.size = sizeof chosen};
    chosen.rounding = source->rounding;
    return succeeded(carom_mesh_create(context, carom_view_f64(source->vertices, 3),
                                       source->vertex_count, carom_view_u32(source->triangles, 3),
                                       source->triangle_count, &chosen, mesh));
}

bool model_build_hull(carom_context *context, const model *source, carom_vec3 scale,
                      carom_shape **hull)
{
    bool *used = allocate(source->vertex_count, sizeof *used);
    for (size_t i = 0; i < 3 * source->triangle_count; i++) used[source->triangles[i]] = true;
    carom_vec3 *points = allocate(source->vertex_count, sizeof *points);
    size_t count = 0;
    for (size_t i = 0; i < source->vertex_count; i++) {
        const double *vertex = source->vertices + 3 * i;
        if (used[i] || source->triangle_count == 0)
            points[count++] =
                (carom_vec3){scale.x * vertex[0], scale.y * vertex[1], scale.z * vertex[2]};
    }
    const bool ok =
        succeeded(carom_convex_build(context, carom_view_f64(&points->x, 3), count, hull));
    free(points);
    free(used);
    return ok;
}
