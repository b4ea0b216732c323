/* The shapes that rows with a radius describe: swept, revolved, and lists of spheres. */
#include "carom/sphere_tree.h"
#include "carom/swept.h"
#include "files/scene/shapes.h"

static carom_status read_row(const field *row, size_t columns, double *numbers)
{
    TRY(crm_json_numbers(row, columns, numbers));
    for (size_t i = 0; i + 1 < columns; i++) {
        const field entry = get_item(row, i);
        if (fabs(numbers[i]) > CAROM_MAX_LENGTH)
            return FAIL_AT(&entry, "%g is beyond %g", numbers[i], CAROM_MAX_LENGTH);
    }
    const field radius = get_item(row, columns - 1);
    if (crm_json_extent(&radius, &numbers[columns - 1]) == CAROM_OK) return CAROM_OK;
    return DAMAGED("%s; a row ends with a radius", carom_last_error());
}

carom_status crm_build_from_rows(asset_store *store, const field *list, int columns,
                                 row_builder *build, asset *made)
{
    double *numbers = NULL;
    const size_t count = length_of(list), width = (size_t)columns;
    TRY(expect_list(list));
    TRY(ARENA_ALLOCATE(&store->memory, numbers, count * width));
    for (size_t i = 0; i < count; i++) {
        const field row = get_item(list, i);
        TRY(read_row(&row, width, numbers + width * i));
    }
    TRY(crm_add_asset(store, 1, made));
    return blame(list, build(carom_view_f64(numbers, columns), count, &made->pieces->shape));
}

carom_status crm_load_sphere_list(asset_store *store, const char *path, asset *made)
{
    field root;
    TRY(crm_read_json_file(&store->memory, path, &root));
    const field list = get_field(&root, "spheres");
    return within(path, crm_build_from_rows(store, &list, 4, carom_sphere_tree_create, made));
}

carom_status crm_read_swept_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field points = get_field(shape, "control_points"), spheres = get_field(shape, "through");
    if (!points.json == !spheres.json)
        return FAIL_AT(shape, "a swept shape needs either \"control_points\" or \"through\"");
    return crm_build_from_rows(&reader->all->store, points.json ? &points : &spheres, 4,
                               points.json ? carom_swept_create : carom_swept_through, made);
}

carom_status crm_read_revolved_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field profile = get_field(shape, "profile");
    return crm_build_from_rows(&reader->all->store, &profile, 2, carom_revolved_create, made);
}
