#include "primitive/crossing.h"
#include "support/exact.h"
#include "support/meshes.h"

/* On so small a grid, most pairs are flat, coplanar, collinear or share corners. */
static void on_grid(generator *random, int round, loose_triangle *t)
{
    for (int i = 0; i < 3; i++) {
        const double x = random_below(random, 4), y = random_below(random, round % 4 == 0 ? 1 : 3);
        const double z = random_below(random, round % 4 < 2 ? 1 : 2);
        t->corners[i] = vec3_of(x + z, y - x, z + 2 * y + x);
    }
}

TEST(meeting_elsewhere_matches_rationals)
{
    generator random = seeded(1);
    int meetings = 0;
    for (int round = 0; round < 6000; round++) {
        loose_triangle a, b;
        on_grid(&random, round, &a);
        on_grid(&random, round, &b);
        const bool meet = exact_triangles_meet_elsewhere(a.corners, b.corners);
        assert_int_equal(crm_triangles_meet_elsewhere(a.corners, b.corners), meet);
        assert_int_equal(crm_triangles_meet_elsewhere(b.corners, a.corners), meet);
        meetings += meet;
    }
    assert_in_range(meetings, 1000, 5000);
}

/* Degenerate pairs are turned, and then shaken by anything from one rounding to their whole size.
 */
TEST(bounds_hold_the_rational_distance_of_nearly_degenerate_triangles)
{
    generator random = seeded(2);
    for (int round = 0; round < 1200; round++) {
        const carom_pose turn = random_pose(&random, 1);
        const double shake = ldexp(1, -(int)random_below(&random, 56));
        loose_triangle t[2];
        carom_shape *shapes[2];
        for (int k = 0; k < 2; k++) {
            on_grid(&random, round, &t[k]);
            for (int i = 0; i < 3; i++)
                t[k].corners[i] =
                    add(posed_point(&turn, t[k].corners[i]), random_point(&random, shake));
            shapes[k] = soup_shape(&(soup){&t[k], 1}, CAROM_FILL_AUTO);
        }
        const double truth = exact_triangle_distance(t[0].corners, NULL, t[1].corners, NULL);
        assert_near(triangle_distance(&t[0], NULL, &t[1], NULL), truth, 8e-15);

        carom_separation found;
        assert_ok(carom_distance(shapes[0], NULL, shapes[1], NULL, INFINITY, &found));
        /* The rationals give 0 for any overlap. */
        if (!(found.lower <= truth && truth <= fmax(found.upper, 0)))
            FAIL_TEST("%.17g is outside [%.17g, %.17g]", truth, found.lower, found.upper);
        assert_near(fmax(found.distance, 0), truth, 1e-12);
        for (int k = 0; k < 2; k++) carom_shape_release(shapes[k]);
    }
}

TEST(a_ray_enters_leaves_grazes_or_misses)
{
    const vec3 up[3] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}};
    assert_int_equal(crm_ray_passage(vec3_of(.5, .5, 2), vec3_of(.5, .5, 1), up), RAY_ENTERS);
    assert_int_equal(crm_ray_passage(vec3_of(.5, .5, -2), vec3_of(.5, .5, 1), up), RAY_LEAVES);
    assert_int_equal(crm_ray_passage(vec3_of(.5, .5, 1), vec3_of(.5, .5, 2), up), RAY_MISSES);
    assert_int_equal(crm_ray_passage(vec3_of(3, 3, 2), vec3_of(3, 3, 1), up), RAY_MISSES);
    assert_int_equal(crm_ray_passage(vec3_of(1, 1, 2), vec3_of(1, 1, 1), up), RAY_GRAZES);
    assert_int_equal(crm_ray_passage(vec3_of(.5, .5, 0), vec3_of(.5, .5, 1), up), RAY_GRAZES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meeting_elsewhere_matches_rationals),
        cmocka_unit_test(bounds_hold_the_rational_distance_of_nearly_degenerate_triangles),
        cmocka_unit_test(a_ray_enters_leaves_grazes_or_misses),
    };
    return RUN_TESTS(tests);
}
