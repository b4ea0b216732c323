/* The shapes that follow a curve: a swept sphere, and a revolved profile. */
#include "carom/swept.h"
#include "input/shape_types.h"

bool read_swept(shape_reader *reader, const field *shape, size_t *asset_index)
{
    const field points = member(shape, "control_points"), spheres = member(shape, "through");
    if (!points.json == !spheres.json)
        return FAIL_AT(shape, "a swept shape needs either \"control_points\" or \"through\"");
    const row_form form = {SPHERE_COLUMNS, points.json ? carom_swept_create : carom_swept_through};
    return read_shape_rows(reader, points.json ? &points : &spheres, form, asset_index);
}

bool read_revolved(shape_reader *reader, const field *shape, size_t *asset_index)
{
    const field profile = member(shape, "profile");
    return read_shape_rows(reader, &profile, (row_form){2, carom_revolved_create}, asset_index);
}
