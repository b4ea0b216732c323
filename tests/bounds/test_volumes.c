#include "support/exact_volumes.h"
#include "support/meshes.h"

static carom_view view_of(const vec3 *points)
{
    return carom_view_f64(&points->x, 3);
}

static carom_ball ball_around(const vec3 *points, size_t count)
{
    carom_ball ball;
    assert_ok(carom_ball_of_points(view_of(points), count, &ball));
    for (size_t i = 0; i < count; i++) assert_true(exact_ball_holds(&ball, points[i]));
    return ball;
}

static carom_obb box_around(const vec3 *points, size_t count)
{
    carom_obb box;
    assert_ok(carom_obb_of_points(view_of(points), count, &box));
    for (size_t i = 0; i < count; i++) assert_true(exact_obb_holds(&box, points[i]));
    return box;
}

static double volume_of(vec3 size)
{
    return size.x * size.y * size.z;
}

static vec3 box_corner(const carom_obb *box, int k)
{
    const vec3 signs = {k & 1 ? 0.5 : -0.5, k & 2 ? 0.5 : -0.5, k & 4 ? 0.5 : -0.5};
    return times(box->size, signs);
}

/* Tries the centre of every two, three and four of the points. */
static double least_radius(const vec3 *p, int count)
{
    double least = INFINITY;
    for (int n = 0; n < count * count * count * count; n++) {
        const vec3 a = p[n % count], u = sub(p[n / count % count], a);
        const vec3 v = sub(p[n / count / count % count], a),
                   w = sub(p[n / count / count / count], a);
        const vec3 normal = cross(u, v);
        const vec3 sum = along(along(scaled(normal, squared(w)), cross(v, w), squared(u)),
                               cross(w, u), squared(v));
        const vec3 flat = cross(sub(scaled(v, squared(u)), scaled(u, squared(v))), normal);
        const vec3 centre = dot(normal, w) != 0    ? along(a, sum, 0.5 / dot(normal, w))
                            : squared(normal) != 0 ? along(a, flat, 0.5 / squared(normal))
                                                   : along(a, u, 0.5);
        double radius = 0;
        for (int i = 0; i < count; i++) radius = fmax(radius, norm(sub(p[i], centre)));
        least = fmin(least, radius);
    }
    return least;
}

TEST(the_ball_of_a_few_points_matches_brute_force)
{
    generator random = seeded(1);
    for (int trial = 0; trial < 1500; trial++) {
        vec3 points[7];
        const int count = 1 + trial % 7;
        for (int i = 0; i < count; i++) {
            const vec3 p =
                times(random_point(&random, 2), vec3_of(1, trial % 5 > 0, trial % 5 > 1));
            points[i] = trial % 2 ? p : vec3_of(round(p.x), round(p.y), round(p.z));
        }
        const double least = least_radius(points, count);
        const carom_pose pose = random_pose(&random, 1);
        const double scale = ldexp(1, (int)random_below(&random, 280) - 140);
        for (int i = 0; i < count; i++) points[i] = scaled(posed_point(&pose, points[i]), scale);
        assert_near(ball_around(points, (size_t)count).radius / scale, least, 1e-12);
    }
}

TEST(points_on_a_sphere_or_a_circle_give_that_ball)
{
    generator random = seeded(2);
    for (int trial = 0; trial < 200; trial++) {
        const double far = trial % 4 == 0 ? 1e9 : 0, jitter = pow(10, -6 - trial % 11);
        const carom_pose pose = random_pose(&random, far);
        vec3 points[100];
        for (int i = 0; i < 100; i += 2) {
            const vec3 p = times(random_point(&random, 1), vec3_of(1, 1, trial % 3 > 0));
            /* Only the first two reach the full radius. */
            const double radius = 1 - (i > 0) * random_between(&random, 0, jitter);
            points[i] = posed_point(&pose, scaled(p, radius / norm(p)));
            points[i + 1] = posed_point(&pose, scaled(p, -radius / norm(p)));
        }
        points[2] = along(points[2], sub(points[4], points[2]), jitter);
        assert_near(ball_around(points, 100).radius, 1, 1e-9 + 1e-15 * far);
    }
}

TEST(a_turned_box_comes_out_as_that_box)
{
    const vec3 sizes[] = {{1, 1, 1}, {1, 1, 3}, {1, 2, 3},       {1, 1, 1e-5},
                          {1, 2, 0}, {1, 0, 0}, {1, 1e-4, 1e-4}, {0, 0, 0}};
    generator random = seeded(3);
    for (size_t trial = 0; trial < 30 * COUNT_OF(sizes); trial++) {
        const double scale = ldexp(1, (int)random_below(&random, 280) - 140);
        const vec3 size = scaled(sizes[trial % COUNT_OF(sizes)], scale);
        const carom_obb given = {random_pose(&random, scale), size};
        vec3 points[30];
        for (int i = 0; i < 30; i++) {
            const vec3 inner = times(size, highest(random_point(&random, 0.5), vec3_splat(0.2)));
            points[i] = posed_point(&given.pose, i < 8 ? box_corner(&given, i) : inner);
        }
        const vec3 found = box_around(points, 30).size;
        assert_near(largest(found), largest(size), 1e-8 * scale);
        assert_near(largest(negated(found)), largest(negated(size)), 1e-8 * scale);
        assert_near(norm(found), norm(size), 1e-8 * scale);
    }
}

TEST(a_regular_tetrahedron_gets_its_cube)
{
    generator random = seeded(4);
    for (int trial = 0; trial < 20; trial++) {
        const carom_obb cube = {random_pose(&random, 1), {1, 1, 1}};
        vec3 points[4];
        for (int i = 0; i < 4; i++)
            points[i] = posed_point(&cube.pose, box_corner(&cube, (int[]){0, 3, 5, 6}[i]));
        assert_near(volume_of(box_around(points, 4).size), 1, 1e-3);
    }
}

TEST(no_random_axes_give_a_much_smaller_box)
{
    generator random = seeded(5);
    for (int trial = 0; trial < 30; trial++) {
        vec3 points[40], turned[40];
        const size_t count = 4 + random_below(&random, 37);
        const carom_pose pose = random_pose(&random, trial % 2 ? 1e9 : 1);
        for (size_t i = 0; i < count; i++) {
            points[i] = times(random_point(&random, 1), vec3_of(1, 0.8, 0.6));
            turned[i] = posed_point(&pose, points[i]);
        }
        const double found = volume_of(box_around(turned, count).size);
        for (int k = 0; k < 2000; k++) {
            const carom_pose other = random_pose(&random, 0);
            for (size_t i = 0; i < count; i++) turned[i] = posed_point(&other, points[i]);
            carom_aabb box;
            assert_ok(carom_aabb_of_points(view_of(turned), count, &box));
            assert_true(found < 1.02 * volume_of(sub(box.upper, box.lower)));
        }
    }
}

static bool boxes_overlap(const carom_obb *a, const carom_obb *b)
{
    bool overlap = false, without_axis = false;
    vec3 axis;
    assert_ok(carom_obb_overlap(a, b, &overlap, &axis));
    assert_ok(carom_obb_overlap(b, a, &without_axis, NULL));
    assert_int_equal(overlap, without_axis);
    assert_near(norm(axis), !overlap, 1e-14);
    for (int i = 0; i < 64 && !overlap; i++)
        assert_true(dot(axis, sub(posed_point(&b->pose, box_corner(b, i / 8)),
                                  posed_point(&a->pose, box_corner(a, i % 8)))) > 0);
    return overlap;
}

static carom_shape *mesh_of_box(const carom_obb *box)
{
    soup mesh = {0};
    soup_add_box(&mesh, box_corner(box, 0), box_corner(box, 7));
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    soup_free(&mesh);
    return shape;
}

TEST(separating_axes_agree_with_the_boxes_as_meshes)
{
    generator random = seeded(6);
    int overlaps = 0;
    for (int trial = 0; trial < 3000; trial++) {
        carom_obb a = {random_pose(&random, 0.4), magnitudes(random_point(&random, 1))};
        carom_obb b = {random_pose(&random, 0.4), magnitudes(random_point(&random, 1))};
        if (trial % 3 == 0) { /* All but parallel. */
            b.pose.rotation = a.pose.rotation;
            b.pose.rotation.x += pow(10, -trial % 20);
        }
        carom_shape *mesh_a = mesh_of_box(&a), *mesh_b = mesh_of_box(&b);
        bool collides = false;
        assert_ok(carom_collide(mesh_a, &a.pose, mesh_b, &b.pose, 0, &collides));
        assert_int_equal(boxes_overlap(&a, &b), collides);
        overlaps += collides;
        carom_shape_release(mesh_a);
        carom_shape_release(mesh_b);
    }
    assert_in_range(overlaps, 600, 2400);
}

/* A quaternion of integers turns |q|² times an axis into integers, so these touch exactly. */
TEST(volumes_that_touch_overlap_and_a_hair_apart_they_do_not)
{
    generator random = seeded(7);
    for (int trial = 0; trial < 2000; trial++) {
        const double w = 1 + random_below(&random, 99), x = random_below(&random, 99);
        const double y = random_below(&random, 99), z = random_below(&random, 99);
        const double scale = ldexp(1, trial % 280 - 140),
                     side = scale * (w * w + x * x + y * y + z * z);
        const vec3 axis = {w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)};
        for (int apart = 0; apart < 2; apart++) {
            const vec3 offset = scaled(axis, scale * (1 + apart * 1e-12));
            const carom_obb a = {{{0, 0, 0}, {w, x, y, z}}, vec3_splat(side)};
            const carom_obb b = {{offset, {3 * w, 3 * x, 3 * y, 3 * z}},
                                 {side, trial % 2 * side, 0}};
            assert_int_equal(boxes_overlap(&a, &b), !apart);
            bool overlap = false;
            assert_ok(carom_ball_overlap(&(carom_ball){{0, 0, 0}, side / 4},
                                         &(carom_ball){offset, 0.75 * side}, &overlap));
            assert_int_equal(overlap, !apart);
        }
    }
    const carom_aabb a = {{0, 0, -INFINITY}, {1, 1, 1}};
    for (int axis = 0; axis < 4; axis++) {
        const double hair = nextafter(1, 2);
        const carom_aabb b = {{axis == 0 ? hair : 1, axis == 1 ? hair : 1, axis == 2 ? hair : 1},
                              {2, 2, 2}};
        bool overlap = false;
        assert_ok(carom_aabb_overlap(&a, &b, &overlap));
        assert_int_equal(overlap, axis == 3);
    }
}

TEST(failures_are_reported)
{
    vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    points[2].y = NAN;
    carom_ball ball = {{0, 0, 0}, -1};
    carom_aabb bounds = {{0, 0, 1}, {0, 0, 0}};
    carom_obb box = {.size = {1, 1, 1}};
    assert_fails(carom_ball_of_points(view_of(points), 4, &ball), CAROM_INVALID_INPUT, "point 2");
    assert_fails(carom_obb_of_points(view_of(points), 4, &box), CAROM_INVALID_INPUT, "point 2");
    assert_fails(carom_aabb_of_points(view_of(points), 0, &bounds), CAROM_INVALID_INPUT,
                 "no point");
    points[1].x = 1e-60;
    assert_fails(carom_ball_of_points(view_of(points), 2, &ball), CAROM_INVALID_INPUT,
                 "least size");

    bool overlaps[3] = {false};
    assert_fails(carom_ball_overlap(&ball, &ball, &overlaps[0]), CAROM_INVALID_INPUT, "negative");
    assert_fails(carom_aabb_overlap(&bounds, &bounds, &overlaps[1]), CAROM_INVALID_INPUT,
                 "inside out");
    assert_fails(carom_obb_overlap(&box, &box, &overlaps[2], NULL), CAROM_INVALID_INPUT,
                 "zero quaternion");
    assert_true(overlaps[0] && overlaps[1] && overlaps[2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ball_of_a_few_points_matches_brute_force),
        cmocka_unit_test(points_on_a_sphere_or_a_circle_give_that_ball),
        cmocka_unit_test(a_turned_box_comes_out_as_that_box),
        cmocka_unit_test(a_regular_tetrahedron_gets_its_cube),
        cmocka_unit_test(no_random_axes_give_a_much_smaller_box),
        cmocka_unit_test(separating_axes_agree_with_the_boxes_as_meshes),
        cmocka_unit_test(volumes_that_touch_overlap_and_a_hair_apart_they_do_not),
        cmocka_unit_test(failures_are_reported),
    };
    return RUN_TESTS(tests);
}
