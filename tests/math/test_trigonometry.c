/* Against the C library's long doubles. */
#include "math/trigonometry.h"
#include "support/harness.h"
#include "support/random.h"

TEST(sines_cosines_and_angles_keep_their_bounds)
{
    generator random = seeded(1);
    for (int i = 0; i < 100000; i++) {
        const double angle =
            ldexp(random_between(&random, -1, 1), (int)random_below(&random, 60) - 40);
        const circle_point at = crm_circle_point(angle);
        const double error = 0x1p-51 * (1 + fabs(angle));
        assert_near(at.cosine, (double)cosl(angle), error);
        assert_near(at.sine, (double)sinl(angle),
                    fabs(angle) < 0.5 ? 0x1p-51 * fabs(angle) : error);
        const double expected = (double)atan2l(fabs(at.sine), at.cosine);
        assert_near(crm_angle_of(at.cosine, fabs(at.sine)), expected, 0x1p-49 * expected);
    }
}

TEST(any_finite_angle_gives_a_point_of_the_circle)
{
    static const double angles[] = {0x1p40, -1e19, 1e99, 1e308};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        const circle_point at = crm_circle_point(angles[i]);
        assert_near(at.cosine * at.cosine + at.sine * at.sine, 1, 1e-15);
    }
    assert_true(isnan(crm_circle_point(INFINITY).sine));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_cosines_and_angles_keep_their_bounds),
        cmocka_unit_test(any_finite_angle_gives_a_point_of_the_circle)};
    return RUN_TESTS(tests);
}
