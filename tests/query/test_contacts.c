#include "support/convex.h"

static carom_contact_list list;

/* Fills the list, checks what holds for any contact, and returns the number of patches. */
static uint32_t find(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                     const carom_pose *pose_b, double margin, double tolerance)
{
    assert_ok(carom_contacts(a, pose_a, b, pose_b, margin, &list));
    for (const carom_contact *c = list.items; c < list.items + list.count; c++) {
        assert_near(norm(c->normal), 1, 1e-12);
        assert_near(norm(sub(along(c->point_a, c->normal, c->distance), c->point_b)), 0, 1e-12);
        assert_near(height_above(a, pose_a, c->point_a), 0, tolerance);
        assert_near(height_above(b, pose_b, c->point_b), 0, tolerance);
        assert_true(c->distance <= margin + tolerance);
        assert_true(c - list.items < 4 || c[-4].patch != c->patch);
        for (const carom_contact *earlier = list.items; earlier < c; earlier++)
            assert_true(earlier->id != c->id);
    }
    return list.count ? list.items[list.count - 1].patch + 1 : 0;
}

static void expect_all(vec3 normal, double distance)
{
    for (const carom_contact *c = list.items; c < list.items + list.count; c++) {
        assert_near(norm(sub(c->normal, normal)), 0, 1e-6);
        assert_near(c->distance, distance, 1e-6);
    }
}

static uint64_t sum_of_ids(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < list.count; i++) sum += list.items[i].id;
    return sum;
}

static carom_shape *box_of(vec3 size)
{
    carom_shape *box = NULL;
    assert_ok(carom_box_create(size, &box));
    return box;
}

/* A sheet from -2 to 2 in many triangles, at the height `slope * |x|`. */
static carom_shape *sheet(double slope)
{
    enum { CELLS = 14 };
    soup mesh = {0};
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        vec3 c[4];
        for (int k = 0; k < 4; k++) {
            const int row = cell / CELLS + (k + 1) / 2 % 2, column = cell % CELLS + k / 2;
            const double x = 4.0 * row / CELLS - 2;
            c[k] = vec3_of(x, 4.0 * column / CELLS - 2, slope * fabs(x));
        }
        soup_add_quad(&mesh, c[0], c[1], c[2], c[3]);
    }
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    soup_free(&mesh);
    return shape;
}

enum { FLOORS = 4 };

/* Each has its top at z = 0, given its pose. */
static void make_floors(carom_shape *floors[FLOORS], carom_pose poses[FLOORS])
{
    floors[0] = box_of(vec3_splat(4));
    floors[1] = cube_shape(2);
    floors[2] = sheet(0);
    assert_ok(carom_halfspace_create(&floors[3]));
    for (int i = 0; i < FLOORS; i++) poses[i] = pose_at(vec3_of(0, 0, i < 2 ? -2 : 0));
}

TEST(a_sliding_cube_keeps_its_four_corners_on_any_floor)
{
    carom_shape *floors[FLOORS], *cubes[3] = {box_of(vec3_splat(1)), cube_shape(0.5)};
    carom_pose poses[FLOORS];
    make_floors(floors, poses);
    vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vec3_of((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5);
    assert_ok(carom_convex_create(carom_view_f64(&corners[0].x, 3), 8, &cubes[2]));
    const double gaps[] = {0.001, 0, -1e-12, -1e-6, -0.001, -0.05};
    for (int pair = 0; pair < 2 * 3 * FLOORS; pair++) {
        const int floor = pair / 6, cube = pair % 3, swap = pair % 2;
        uint64_t ids = 0;
        for (size_t step = 0; step < COUNT_OF(gaps); step++) {
            const double t = 0.11 * (double)step;
            const carom_pose pose = {{0.05 + t, 0.3 - t, 0.5 + gaps[step]}, {1, 0, 0, t + 0.02}};
            assert_int_equal(
                swap ? find(cubes[cube], &pose, floors[floor], &poses[floor], 0.002, 1e-8)
                     : find(floors[floor], &poses[floor], cubes[cube], &pose, 0.002, 1e-8),
                1);
            assert_int_equal(list.count, 4);
            expect_all(vec3_of(0, 0, swap ? -1 : 1), gaps[step]);
            for (int i = 0; i < 4; i++)
                assert_near(
                    norm(sub(swap ? list.items[i].point_a : list.items[i].point_b, pose.position)),
                    sqrt(0.75), 1e-8);
            assert_true(step == 0 || sum_of_ids() == ids);
            ids = sum_of_ids();
        }
    }
    for (int i = 0; i < FLOORS; i++) carom_shape_release(floors[i]);
    for (int i = 0; i < 3; i++) carom_shape_release(cubes[i]);
}

TEST(round_shapes_roll_over_inner_edges)
{
    carom_shape *floors[FLOORS], *shapes[5];
    carom_pose poses[FLOORS];
    make_floors(floors, poses);
    assert_ok(carom_sphere_create(0.5, &shapes[0]));
    assert_ok(carom_ellipsoid_create(vec3_of(0.7, 0.5, 0.3), &shapes[1]));
    assert_ok(carom_capsule_create(0.5, 1, &shapes[2]));
    assert_ok(carom_cylinder_create(0.5, 1, &shapes[3]));
    assert_ok(carom_cone_create(0.5, 1, &shapes[4]));
    const struct {
        int shape, lying;
        size_t count;
    } resting[] = {{0, 0, 1}, {1, 1, 1}, {2, 1, 2}, {3, 1, 2}, {3, 0, 4}, {4, 0, 4}};
    generator random = seeded(1);
    for (long round = 0; round < cases(240); round++) {
        const size_t floor = (size_t)round % FLOORS,
                     kind = (size_t)round / FLOORS % COUNT_OF(resting);
        const double gap = random_between(&random, -0.02, 0.01),
                     turn = random_between(&random, -1, 1);
        const double lying = resting[kind].lying;
        carom_pose pose = {random_point(&random, round % 5 ? 0.8 : 0),
                           {1, lying, lying * turn, turn}};
        pose.position.z = 0.5 + gap;
        assert_int_equal(
            find(floors[floor], &poses[floor], shapes[resting[kind].shape], &pose, 0.01, 4e-6), 1);
        assert_int_equal(list.count, resting[kind].count);
        expect_all(vec3_of(0, 0, 1), gap);
    }
    for (int i = 0; i < FLOORS; i++) carom_shape_release(floors[i]);
    for (int i = 0; i < 5; i++) carom_shape_release(shapes[i]);
}

TEST(equal_boxes_stack_on_their_corners_and_twisted_ones_on_four_of_eight)
{
    carom_shape *cubes[2] = {box_of(vec3_splat(1)), cube_shape(0.5)};
    generator random = seeded(2);
    for (int kind = 0; kind < 2; kind++) {
        uint64_t ids = 0;
        for (int round = 0; round < 20; round++) {
            const carom_pose below = random_pose(&random, 1);
            const carom_pose above = {
                posed_point(&below, vec3_of(0, 0, 1 - pow(10, -3 - round % 10))), below.rotation};
            assert_int_equal(find(cubes[kind], &below, cubes[kind], &above, 0, 1e-9), 1);
            assert_int_equal(list.count, 4);
            assert_true(round == 0 || sum_of_ids() == ids);
            ids = sum_of_ids();
        }
        const carom_pose twisted = {{0, 0, 0.999}, {1, 0, 0, tan(PI / 8)}};
        assert_int_equal(find(cubes[kind], NULL, cubes[kind], &twisted, 0, 1e-9), 1);
        assert_int_equal(list.count, 4);
        expect_all(vec3_of(0, 0, 1), -0.001);
        vec3 middle = vec3_splat(0);
        for (int i = 0; i < 4; i++) middle = along(middle, list.items[i].point_a, 0.25);
        assert_near(norm(sub(middle, vec3_of(0, 0, 0.5))), 0, 1e-9);
        carom_shape_release(cubes[kind]);
    }
}

TEST(a_trembling_disc_keeps_its_ids)
{
    carom_shape *floor = NULL, *disc = NULL;
    assert_ok(carom_halfspace_create(&floor));
    assert_ok(carom_cylinder_create(0.5, 0.2, &disc));
    generator random = seeded(4);
    uint64_t ids = 0;
    for (int round = 0; round < 100; round++) {
        const vec3 tilt = random_point(&random, pow(10, -4 - round % 5));
        const carom_pose pose = {{0, 0, 0.099}, {1, tilt.x, tilt.y, tilt.z}};
        assert_int_equal(find(floor, NULL, disc, &pose, 0, 2e-6), 1);
        assert_true(list.count == 4 && (round == 0 || sum_of_ids() == ids));
        ids = sum_of_ids();
    }
    carom_shape_release(floor);
    carom_shape_release(disc);
}

TEST(concave_shapes_have_a_patch_for_each_place)
{
    carom_shape *groove = sheet(1), *ball = NULL, *floor = NULL, *stool = NULL;
    assert_ok(carom_sphere_create(0.5, &ball));
    for (int step = -1; step <= 1; step++) {
        const carom_pose pose = pose_at(vec3_of(0, 0.1, (0.5 + 0.01 * step) * sqrt(2)));
        assert_int_equal(find(groove, NULL, ball, &pose, 0.02, 1e-9), 2);
        for (int i = 0; i < 2; i++) {
            assert_near(fabs(list.items[i].normal.x), sqrt(0.5), 1e-6);
            assert_near(list.items[i].distance, 0.01 * step, 1e-9);
        }
    }

    soup legs = {0};
    carom_part parts[5];
    for (int i = 0; i < 5; i++) {
        parts[i] = (carom_part){ball, pose_at(vec3_of(2 * cos(i), 2 * sin(i), 0.499))};
        soup_add_cube(&legs, parts[i].pose.position, 0.5);
    }
    carom_shape *table = soup_shape(&legs, CAROM_FILL_AUTO);
    assert_ok(carom_halfspace_create(&floor));
    assert_ok(carom_compound_create(parts, 5, &stool));
    assert_int_equal(find(floor, NULL, table, NULL, 0, 1e-9), 5);
    assert_int_equal(list.count, 20);
    assert_int_equal(find(stool, NULL, floor, NULL, 0, 1e-9), 5);
    expect_all(vec3_of(0, 0, -1), -0.001);
    for (int i = 0; i < 5; i++)
        assert_near(list.items[i].point_a.x, parts[list.items[i].part_a].pose.position.x, 1e-9);
    release_all((carom_shape *[]){groove, ball, floor, stool, table, NULL});
    soup_free(&legs);
}

TEST(a_wedged_shape_is_pushed_from_every_side)
{
    soup mesh = {0};
    soup_add_cube(&mesh, vec3_splat(0), 3);
    soup_add_cube(&mesh, vec3_splat(0), 1);
    soup_flip(&mesh, 12, 24);
    carom_shape *room = soup_shape(&mesh, CAROM_FILL_AUTO), *shapes[2] = {NULL, cube_shape(1.005)};
    assert_ok(carom_sphere_create(1.005, &shapes[0]));
    for (int kind = 0; kind < 2; kind++) {
        assert_int_equal(find(room, NULL, shapes[kind], NULL, 0, 1e-9), 6);
        for (const carom_contact *c = list.items; c < list.items + list.count; c++) {
            assert_near(c->distance, -0.005, 1e-9);
            assert_near(dot(c->normal, c->point_a), -1, 1e-9);
        }
        carom_shape_release(shapes[kind]);
    }
    carom_shape_release(room);
    soup_free(&mesh);
}

TEST(the_deepest_contact_is_the_signed_distance)
{
    generator random = seeded(3);
    soup mesh = {0};
    soup_add_torus(&mesh, 0.4, 0.15, 12, 7);
    carom_shape *ring = soup_shape(&mesh, CAROM_FILL_AUTO);
    for (long round = 0; round < cases(1500); round++) {
        const convex_case a = random_convex(&random, 1, round % 2);
        convex_case b = random_convex(&random, 1, round % 2);
        const carom_shape *first = round % 10 < 2 ? ring : a.shape;
        const carom_shape *second = round % 20 < 1 ? ring : b.shape;
        carom_separation s;
        b.pose.position.x += 300;
        assert_ok(carom_distance(first, &a.pose, second, &b.pose, INFINITY, &s));
        b.pose.position =
            along(b.pose.position, s.normal, random_between(&random, -0.01, 0.01) - s.distance);
        assert_ok(carom_distance(first, &a.pose, second, &b.pose, INFINITY, &s));
        assert_int_equal(find(first, &a.pose, second, &b.pose, 0.005, first == ring ? 4e-5 : 4e-6) >
                             0,
                         s.lower <= 0.005);
        double least = INFINITY;
        for (size_t i = 0; i < list.count; i++) least = fmin(least, list.items[i].distance);
        if (list.count > 0)
            assert_near(least, s.distance, first == ring && least < 0 ? 2e-3 : 2e-6);
        carom_shape_release(a.shape);
        carom_shape_release(b.shape);
    }
    carom_shape_release(ring);
    soup_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sliding_cube_keeps_its_four_corners_on_any_floor),
        cmocka_unit_test(round_shapes_roll_over_inner_edges),
        cmocka_unit_test(equal_boxes_stack_on_their_corners_and_twisted_ones_on_four_of_eight),
        cmocka_unit_test(a_trembling_disc_keeps_its_ids),
        cmocka_unit_test(concave_shapes_have_a_patch_for_each_place),
        cmocka_unit_test(a_wedged_shape_is_pushed_from_every_side),
        cmocka_unit_test(the_deepest_contact_is_the_signed_distance),
    };
    const int failures = RUN_TESTS(tests);
    carom_free(list.items);
    return failures;
}
