/* The shapes that a few lengths describe. */
#include "carom/primitives.h"
#include "input/shape_types.h"

static bool read_length(const field *shape, const char *key, double *length)
{
    const field value = member(shape, key);
    return read_nonnegative(&value, length);
}

static bool read_lengths(const field *shape, const char *key, carom_vec3 *lengths)
{
    const field list = member(shape, key);
    double xyz[3];
    if (!read_numbers(&list, 3, xyz)) return false;
    for (size_t i = 0; i < 3; i++) {
        const field entry = element(&list, i);
        if (!read_nonnegative(&entry, &xyz[i])) return false;
    }
    *lengths = (carom_vec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

static bool read_by_axes(shape_reader *reader, const field *shape, const char *key,
                         carom_status (*create)(carom_vec3, carom_shape **), size_t *asset_index)
{
    carom_vec3 lengths;
    carom_shape *made = NULL;
    return read_lengths(shape, key, &lengths) &&
           adopt(reader, shape, create(lengths, &made), &made, asset_index);
}

static bool read_about_axis(shape_reader *reader, const field *shape,
                            carom_status (*create)(double, double, carom_shape **),
                            size_t *asset_index)
{
    double radius = 0, length = 0;
    carom_shape *made = NULL;
    return read_length(shape, "radius", &radius) && read_length(shape, "length", &length) &&
           adopt(reader, shape, create(radius, length, &made), &made, asset_index);
}

bool read_sphere(shape_reader *reader, const field *shape, size_t *asset_index)
{
    double radius = 0;
    carom_shape *made = NULL;
    return read_length(shape, "radius", &radius) &&
           adopt(reader, shape, carom_sphere_create(radius, &made), &made, asset_index);
}

bool read_box(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_by_axes(reader, shape, "size", carom_box_create, asset_index);
}

bool read_ellipsoid(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_by_axes(reader, shape, "radii", carom_ellipsoid_create, asset_index);
}

bool read_capsule(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_about_axis(reader, shape, carom_capsule_create, asset_index);
}

bool read_cylinder(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_about_axis(reader, shape, carom_cylinder_create, asset_index);
}

bool read_cone(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_about_axis(reader, shape, carom_cone_create, asset_index);
}

bool read_halfspace(shape_reader *reader, const field *shape, size_t *asset_index)
{
    carom_shape *made = NULL;
    return adopt(reader, shape, carom_halfspace_create(&made), &made, asset_index);
}
