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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_cosines_and_angles_keep_their_bounds)};
    return RUN_TESTS(tests);
}
