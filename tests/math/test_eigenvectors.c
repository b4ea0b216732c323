#include "math/eigenvectors.h"
#include "math/rotation.h"
#include "support/harness.h"
#include "support/random.h"

/* Each of 24 rotations rounds an axis by a few parts in 2^53. */
static const double ROUNDING = 0x1p-47;

TEST(eigenvectors_are_found_at_any_scale_and_however_close_the_values)
{
    generator random = seeded(1);
    for (int round = 0; round < 20000; round++) {
        const double scale = pow(10, 50 * (round % 11 - 5)), spread = pow(10, -(round % 19));
        const vec3 values = add(vec3_splat(round % 2), random_point(&random, spread));
        const carom_quat turn = quat_unit(random_pose(&random, 1).rotation);
        vec3 rows[3] = {{0, 0, 0}}, axes[3];
        for (int k = 0; k < 3; k++) {
            const vec3 axis = turned_by(turn, vec3_of(k == 0, k == 1, k == 2));
            for (int row = 0; row < 3; row++)
                rows[row] = along(rows[row], axis, coordinate(values, k) * coordinate(axis, row));
        }
        eigenvectors(scaled(vec3_of(rows[0].x, rows[1].y, rows[2].z), scale),
                     scaled(vec3_of(rows[1].z, rows[2].x, rows[0].y), scale), axes);
        for (int k = 0; k < 3; k++) {
            assert_near(norm(cross(axes[k], projected(axes[k], rows))), 0, ROUNDING * norm(values));
            assert_near(norm(sub(cross(axes[k], axes[(k + 1) % 3]), axes[(k + 2) % 3])), 0,
                        ROUNDING);
        }
    }
}

TEST(a_diagonal_matrix_keeps_the_coordinate_axes)
{
    const vec3 diagonals[] = {{0, 0, 0}, {1, 1, 1}, {3, 1, 2}, {1e300, 0, -1e-300}};
    for (size_t i = 0; i < COUNT_OF(diagonals); i++) {
        vec3 axes[3];
        eigenvectors(diagonals[i], vec3_splat(0), axes);
        for (int k = 0; k < 3; k++)
            assert_true(vec3_equal(axes[k], vec3_of(k == 0, k == 1, k == 2)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eigenvectors_are_found_at_any_scale_and_however_close_the_values),
        cmocka_unit_test(a_diagonal_matrix_keeps_the_coordinate_axes),
    };
    return RUN_TESTS(tests);
}
