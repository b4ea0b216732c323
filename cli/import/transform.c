#include "import/transform.h"

#include "support/failure.h"

#include <math.h>

transform scaling(double x, double y, double z)
{
    return (transform){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}};
}

transform translation(const double offset[3])
{
    return (transform){{{1, 0, 0, offset[0]}, {0, 1, 0, offset[1]}, {0, 0, 1, offset[2]}}};
}

/* Dividing last makes quarter turns about an axis exact. */
transform rotation(const double quaternion[4])
{
    const double *v = quaternion, w = quaternion[3];
    const double length = v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + w * w;
    transform map = {0};
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        map.row[i][i] = 1 - 2 * (v[j] * v[j] + v[k] * v[k]) / length;
        map.row[i][j] = 2 * (v[i] * v[j] - w * v[k]) / length;
        map.row[j][i] = 2 * (v[i] * v[j] + w * v[k]) / length;
    }
    return map;
}

bool read_matrix(const double numbers[16], bool by_columns, transform *map)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            const double number = numbers[by_columns ? 4 * j + i : 4 * i + j];
            if (i < 3) map->row[i][j] = number;
            /* The slack allows for a matrix that was inverted in floats. */
            else if (!(fabs(number - (j == 3)) < 1e-5))
                return FAIL("the matrix's last row is not 0 0 0 1; it is transposed, or projects");
        }
    return true;
}

transform compose(transform outer, transform inner)
{
    transform product = {0};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 3; k++) product.row[i][j] += outer.row[i][k] * inner.row[k][j];
        product.row[i][3] += outer.row[i][3];
    }
    return product;
}
