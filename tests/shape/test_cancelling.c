/* Each build that can take long stops when its context says so, and leaves nothing behind. */
#include "support/meshes.h"

enum { COUNT = 3000 };

static bool stop_at_once(void *user, double fraction)
{
    (void)user;
    return fraction < 0;
}

TEST(long_builds_can_be_cancelled)
{
    static carom_ball balls[COUNT];
    static carom_part parts[COUNT];
    generator random = seeded(1);
    carom_shape *cube = cube_shape(0.5), *shape = NULL;
    soup cubes = {0};
    for (int i = 0; i < COUNT; i++) {
        balls[i] = (carom_ball){scaled(unit_or(random_point(&random, 1), vec3_splat(0)), 9), 0.5};
        parts[i] = (carom_part){cube, pose_at(balls[i].center)};
        soup_add_cube(&cubes, balls[i].center, 0.5);
    }
    carom_context *context = NULL;
    const carom_context_options options = {.size = sizeof options, .progress = stop_at_once};
    assert_ok(carom_context_create(&options, &context));
    const carom_view rows = carom_view_f64(&balls->center.x, 4);
    assert_int_equal(carom_convex_build(context, rows, COUNT, &shape), CAROM_CANCELLED);
    assert_int_equal(carom_sphere_tree_build(context, rows, COUNT, &shape), CAROM_CANCELLED);
    assert_int_equal(carom_compound_build(context, parts, COUNT, &shape), CAROM_CANCELLED);
    assert_int_equal(soup_try_shape(&cubes, context, CAROM_FILL_AUTO, &shape), CAROM_CANCELLED);
    assert_null(shape);
    carom_context_destroy(context);
    carom_shape_release(cube);
    soup_free(&cubes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(long_builds_can_be_cancelled)};
    return RUN_TESTS(tests);
}
