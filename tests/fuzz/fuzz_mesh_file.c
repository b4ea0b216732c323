/* Reads the input in every mesh format, and builds what any of them finds. */
#include "fuzz.h"

static void build(const carom_mesh_file *file, carom_fill fill)
{
    const carom_mesh_options options = {.size = sizeof options, .fill = fill};
    carom_shape *mesh = NULL;
    if (accepted(carom_mesh_create(NULL, carom_view_f64(file->vertices, 3), file->vertex_count,
                                   carom_view_u32(file->triangles, 3), file->triangle_count,
                                   &options, &mesh),
                 CAROM_INVALID_INPUT))
        exercise_shape(mesh);
    carom_shape_release(mesh);
}

bool try_input(char *bytes, size_t size)
{
    static const char *const names[] = {"a.obj", "a.stl", "a.ply", "a.off", "a.msh", NULL};
    bool was_read = false;
    for (const char *const *name = names; *name; name++) {
        carom_mesh_file *file = NULL;
        if (!accepted(carom_mesh_file_parse(NULL, bytes, size, *name, &file), CAROM_BAD_FILE))
            continue;
        expect_sound_file(file);
        for (size_t i = 0; i < file->part_count; i++) EXPECT(!strchr(file->part_names[i], '\n'));
        build(file, size % 2 ? CAROM_FILL_SOLID : CAROM_FILL_AUTO);
        carom_mesh_file_destroy(file);
        was_read = true;
    }
    return was_read;
}
