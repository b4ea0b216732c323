#include "files/model/affine.h"

/* How far a last row may be from 0 0 0 1. It allows for a matrix that was inverted in floats. */
static const double PROJECTION_SLACK = 1e-5;

/* The least sine of the angle between an axis and those before it. */
static const double LEAST_SINE = 1e-6;

transform crm_affine_rotation(double w, vec3 axis)
{
    const double v[3] = {axis.x, axis.y, axis.z}, length = squared(axis) + w * w;
    double columns[3][3];
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        columns[i][i] = 1 - 2 * (v[j] * v[j] + v[k] * v[k]) / length;
        columns[j][i] = 2 * (v[i] * v[j] - w * v[k]) / length;
        columns[i][j] = 2 * (v[i] * v[j] + w * v[k]) / length;
    }
    return (transform){{vec3_from(columns[0]), vec3_from(columns[1]), vec3_from(columns[2])},
                       {0, 0, 0}};
}

carom_status crm_affine_from_matrix(const double *numbers, bool by_columns, transform *map)
{
    const size_t down = by_columns ? 1 : 4, across = by_columns ? 4 : 1;
    for (size_t j = 0; j < 4; j++) {
        const double *column = numbers + j * across;
        *(j < 3 ? &map->axes[j] : &map->origin) = (vec3){column[0], column[down], column[2 * down]};
        if (!(fabs(column[3 * down] - (j == 3)) < PROJECTION_SLACK))
            return FAIL(CAROM_BAD_FILE,
                        "the matrix's last row is not 0 0 0 1; it is transposed, or projects");
    }
    return CAROM_OK;
}

transform crm_affine_inverse(const transform *map)
{
    transform rows = {.origin = map->origin};
    for (int i = 0; i < 3; i++)
        rows.axes[i] =
            scaled(cross(map->axes[(i + 1) % 3], map->axes[(i + 2) % 3]), 1 / volume_factor(map));
    return transform_inverse(&rows);
}

bool crm_affine_split(const transform *map, transform *rotation, transform *stretch)
{
    const vec3 *axes = map->axes;
    const vec3 x = scaled(axes[0], 1 / norm(axes[0])), normal = cross(x, axes[1]);
    const vec3 z = scaled(normal, 1 / norm(normal)), y = cross(z, x);
    *rotation = (transform){{x, y, z}, {0, 0, 0}};
    *stretch = (transform){{{norm(axes[0]), 0, 0},
                            {dot(axes[1], x), dot(axes[1], y), 0},
                            projected(axes[2], rotation->axes)},
                           {0, 0, 0}};
    return stretch->axes[1].y > LEAST_SINE * norm(axes[1]) &&
           fabs(stretch->axes[2].z) > LEAST_SINE * norm(axes[2]);
}
