#include "math/predicates.h"
#include "math/vector.h"
#include "support/exact.h"
#include "support/harness.h"
#include "support/random.h"

static vec3 nudged(generator *random, vec3 p)
{
    if (random_below(random, 2)) p.x = nextafter(p.x, random_below(random, 2) ? 1e308 : -1e308);
    return p;
}

TEST(nearly_flat_points_match_rationals_at_every_scale)
{
    generator random = seeded(1);
    int seen[3] = {0};
    for (int i = 0; i < 30000; i++) {
        const double scale = ldexp(1, (int)random_below(&random, 2070) - 1070);
        vec3 p[4];
        for (int k = 0; k < 3; k++) {
            p[k] = random_point(&random, 1000);
            if (i % 2) p[k] = vec3_of(round(p[k].x), round(p[k].y), round(p[k].z));
            p[k] = scaled(p[k], scale);
        }
        p[3] = nudged(&random, along(along(p[0], sub(p[1], p[0]), 3), sub(p[2], p[0]), i % 3));
        const int sign = exact_orientation(p[0], p[1], p[2], p[3]);
        assert_int_equal(crm_orient3d(p[0], p[1], p[2], p[3]), sign);
        seen[sign + 1]++;

        p[0].z = p[1].z = p[3].z = 0;
        assert_int_equal(crm_orient2d(p[0].x, p[0].y, p[1].x, p[1].y, p[3].x, p[3].y),
                         exact_orientation(p[0], p[1], p[3], vec3_of(0, 0, 1)));
    }
    assert_true(seen[0] > 1000 && seen[1] > 1000 && seen[2] > 1000);
}

TEST(coordinates_of_wildly_mixed_size_match_rationals)
{
    static const double values[] = {0, 1, -1, 3, 5e-324, -1e-300, 1e-160, 1e150, -1.7e308, 1.7e308};
    generator random = seeded(2);
    for (int i = 0; i < 20000; i++) {
        double xyz[12];
        for (int k = 0; k < 12; k++) xyz[k] = values[random_below(&random, COUNT_OF(values))];
        vec3 p[4];
        memcpy(p, xyz, sizeof p);
        assert_int_equal(crm_orient3d(p[0], p[1], p[2], p[3]),
                         exact_orientation(p[0], p[1], p[2], p[3]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nearly_flat_points_match_rationals_at_every_scale),
        cmocka_unit_test(coordinates_of_wildly_mixed_size_match_rationals),
    };
    return RUN_TESTS(tests);
}
