/* The shapes that sensors give: point clouds, voxels and height fields. */
#include "carom/sensed.h"
#include "files/scene/shapes.h"
#include "io/mesh/mesh_load.h"

/* Reads a list of rows that all have `columns` numbers. */
static carom_status read_table(shape_reader *reader, const field *list, size_t columns,
                               double **numbers)
{
    TRY(expect_list(list));
    for (size_t i = 0; i < length_of(list); i++) {
        const field row = get_item(list, i);
        TRY(expect_list(&row));
        if (length_of(&row) != columns)
            return FAIL_AT(&row, "expected %zu numbers, but found %zu", columns, length_of(&row));
    }
    TRY(ARENA_ALLOCATE(&reader->all->store.memory, *numbers, length_of(list) * columns));
    for (size_t i = 0; i < length_of(list); i++) {
        const field row = get_item(list, i);
        TRY(crm_json_numbers(&row, columns, *numbers + i * columns));
    }
    return CAROM_OK;
}

static carom_status read_length(const field *shape, const char *key, double *length)
{
    const field value = get_field(shape, key);
    return crm_json_extent(&value, length);
}

static carom_status load_cloud(carom_context *context, const char *path, double radius, piece *made)
{
    carom_mesh_file *file = NULL;
    TRY((crm_is_plain_mesh_name(path) ? crm_read_point_file : carom_read_mesh)(context, path,
                                                                               &file));
    made->rounding = sqrt(3) * file->rounding;
    const carom_status status = carom_point_cloud_create(context, carom_view_f64(file->vertices, 3),
                                                         file->vertex_count, radius, &made->shape);
    carom_mesh_file_destroy(file);
    return within(path, status);
}

carom_status crm_read_point_cloud_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field points = get_field(shape, "points"), file = get_field(shape, "file");
    carom_context *context = reader->all->store.context;
    const char *path = NULL;
    double radius = 0, *numbers = NULL;
    if (!points.json == !file.json)
        return FAIL_AT(shape, "a point cloud needs either \"points\" or \"file\"");
    TRY(read_length(shape, "radius", &radius));
    TRY(file.json ? crm_read_path(reader, &file, &path) : read_table(reader, &points, 3, &numbers));
    TRY(add_whole(reader, made));
    if (path && reader->only_checking) return CAROM_OK;
    if (path) return blame(&file, load_cloud(context, path, radius, made->pieces));
    return blame(shape, carom_point_cloud_create(context, carom_view_f64(numbers, 3),
                                                 length_of(&points), radius, &made->pieces->shape));
}

carom_status crm_read_voxel_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field cells = get_field(shape, "cells");
    double cell = 0, *numbers = NULL;
    TRY(read_length(shape, "cell", &cell));
    TRY(read_table(reader, &cells, 3, &numbers));
    TRY(add_whole(reader, made));
    return blame(shape, carom_voxels_create(reader->all->store.context, carom_view_f64(numbers, 3),
                                            length_of(&cells), cell, &made->pieces->shape));
}

carom_status crm_read_height_field_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field heights = get_field(shape, "heights"), first = get_item(&heights, 0),
                given_bottom = get_field(shape, "bottom");
    double cell = 0, bottom = 0, *numbers = NULL;
    TRY(read_length(shape, "cell", &cell));
    if (given_bottom.json) TRY(read_number(&given_bottom, &bottom));
    TRY(read_table(reader, &heights, length_of(&first), &numbers));
    TRY(add_whole(reader, made));
    return blame(
        shape, carom_height_field_create(reader->all->store.context, carom_view_f64(numbers, 1),
                                         length_of(&heights), length_of(&first), cell,
                                         given_bottom.json ? &bottom : NULL, &made->pieces->shape));
}
