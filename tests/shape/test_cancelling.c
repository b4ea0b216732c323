/* Each build or query that can take long stops when it is told to, and leaves nothing behind. */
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

static bool count_down(void *user)
{
    int *left = user;
    return *left == 0 || --*left == 0;
}

TEST(a_query_is_interrupted_or_else_gives_its_usual_answer)
{
    soup mesh = {0};
    soup_add_torus(&mesh, 1, 0.3, 16, 8);
    carom_shape *ring = soup_shape(&mesh, CAROM_FILL_AUTO);
    const carom_pose crossing = {{0.5, 0, 0.1}, {0.8, 0.6, 0, 0}};
    const carom_motion fall = {.pose = {{0.5, 0, 3}, {0.8, 0.6, 0, 0}}, .velocity.z = -3};
    carom_separation usual, gap;
    carom_impact first, impact;
    assert_ok(carom_distance(ring, NULL, ring, &crossing, INFINITY, &usual));
    assert_ok(carom_time_of_impact(ring, NULL, ring, &fall, NULL, &first));
    int cancelled[2] = {0, 0};
    for (int calls = 1; calls < 100000; calls += 1 + calls / 4) {
        int left = calls;
        carom_set_interrupt(count_down, &left);
        const carom_status measured = carom_distance(ring, NULL, ring, &crossing, INFINITY, &gap);
        assert_true(measured == CAROM_CANCELLED || gap.distance == usual.distance);
        left = calls;
        const carom_status swept = carom_time_of_impact(ring, NULL, ring, &fall, NULL, &impact);
        assert_true(swept == CAROM_CANCELLED || impact.time == first.time);
        cancelled[0] += measured == CAROM_CANCELLED;
        cancelled[1] += swept == CAROM_CANCELLED;
    }
    carom_set_interrupt(NULL, NULL);
    assert_true(cancelled[0] > 0 && cancelled[1] > 0);
    carom_shape_release(ring);
    soup_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_builds_can_be_cancelled),
        cmocka_unit_test(a_query_is_interrupted_or_else_gives_its_usual_answer),
    };
    return RUN_TESTS(tests);
}
