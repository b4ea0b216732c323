/* Holds carom_collide() against the reference. */
#include "support/meshes.h"

static carom_shape *box_of(vec3 size)
{
    carom_shape *shape = NULL;
    assert_ok(carom_box_create(size, &shape));
    return shape;
}

static bool agreed(const carom_shape *a, carom_pose pose_a, const carom_shape *b, carom_pose pose_b)
{
    bool reference = false, swapped = false, fast = false;
    assert_ok(carom_moore_wilhelms(a, &pose_a, b, &pose_b, &reference));
    assert_ok(carom_moore_wilhelms(b, &pose_b, a, &pose_a, &swapped));
    assert_int_equal(swapped, reference);
    assert_ok(carom_collide(a, &pose_a, b, &pose_b, 0, &fast));
    assert_int_equal(fast, reference);
    return reference;
}

TEST(each_way_of_meeting_is_found)
{
    const struct {
        vec3 size_a, size_b, offset;
        bool collides;
    } cases[] = {
        {{4, 4, 4}, {1, 1, 1}, {1, 0, 0}, true}, /* Vertices inside. */
        {{9, 1, 1}, {2, 9, 2}, {0, 0, 0}, true}, /* Edges through faces. */
        {{2, 2, 2}, {2, 2, 2}, {0, 0, 0}, true}, /* The same box. */
        {{9, 1, 0}, {1, 9, 0}, {0, 0, 0}, true}, /* Coincident faces whose edges cross. */
        {{9, 9, 0}, {1, 1, 0}, {1, 2, 0}, true}, /* One face within another. */
        {{9, 1, 0}, {1, 9, 0}, {0, 0, 1e-7}, false},
        {{9, 0, 0}, {1, 0, 0}, {5 + 1e-7, 0, 0}, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        carom_shape *a = box_of(cases[i].size_a), *b = box_of(cases[i].size_b);
        assert_int_equal(agreed(a, pose_at(vec3_splat(0)), b, pose_at(cases[i].offset)),
                         cases[i].collides);
        carom_shape_release(a);
        carom_shape_release(b);
    }
}

static vec3 rounded(vec3 p)
{
    return vec3_of(round(p.x), round(p.y), round(p.z));
}

/* On a grid, shapes are often flat, and their faces and edges parallel. */
static carom_shape *random_polyhedron(generator *random, double scale, bool on_grid)
{
    vec3 points[16];
    const size_t count = 1 + random_below(random, on_grid ? 8 : COUNT_OF(points));
    for (size_t i = 0; i < count; i++) {
        const vec3 p = random_point(random, 1.5);
        points[i] = scaled(on_grid ? rounded(p) : p, scale);
    }
    if (random_below(random, 3) == 0) return box_of(scaled(magnitudes(points[0]), 2));
    carom_shape *shape = NULL;
    assert_ok(carom_convex_create(carom_view_f64(&points->x, 3), count, &shape));
    return shape;
}

/* Moves b along a line until the reference changes its answer, and compares on both sides. */
static void compare_near_contact(const carom_shape *a, carom_pose pose_a, const carom_shape *b,
                                 carom_pose pose_b, vec3 way)
{
    const vec3 start = pose_b.position;
    double near = 0, far = 1;
    while (far - near > 1e-8) {
        bool collides = false;
        pose_b.position = along(start, way, (near + far) / 2);
        assert_ok(carom_moore_wilhelms(a, &pose_a, b, &pose_b, &collides));
        *(collides ? &near : &far) = (near + far) / 2;
    }
    pose_b.position = along(start, way, fmax(near - 1e-8, 0));
    assert_true(agreed(a, pose_a, b, pose_b));
    pose_b.position = along(start, way, far + 1e-7);
    assert_false(agreed(a, pose_a, b, pose_b));
}

TEST(random_pairs_agree_up_to_contact)
{
    generator random = seeded(1);
    int collisions = 0;
    for (int trial = 0; trial < 4000; trial++) {
        const double scale = ldexp(1, (int)random_below(&random, 280) - 140);
        carom_shape *a = random_polyhedron(&random, scale, false);
        carom_shape *b = random_polyhedron(&random, scale, false);
        const carom_pose pose_a = random_pose(&random, scale), pose_b = random_pose(&random, scale);
        const vec3 way = scaled(unit_or(random_point(&random, 1), vec3_of(1, 0, 0)), 10 * scale);
        if (agreed(a, pose_a, b, pose_b) && collisions++ % 5 == 0)
            compare_near_contact(a, pose_a, b, pose_b, way);
        carom_shape_release(a);
        carom_shape_release(b);
    }
    assert_in_range(collisions, 1000, 3000);
}

/* A quaternion of integers turns the grid of side |q|² onto integers. So a pair that touches
 * exactly, or is well apart, stays so when both are turned and carried far away. */
TEST(pairs_on_a_grid_agree_however_they_are_turned)
{
    generator random = seeded(2);
    int collisions = 0;
    for (int trial = 0; trial < 8000; trial++) {
        const vec3 v = rounded(random_point(&random, 6));
        const carom_quat q = {1 + random_below(&random, 6), v.x, v.y, v.z};
        const double side = q.w * q.w + squared(v);
        carom_shape *a = random_polyhedron(&random, side, true);
        carom_shape *b = random_polyhedron(&random, side, true);
        const vec3 offset = scaled(rounded(random_point(&random, 1.7)), side);
        const bool collides = agreed(a, pose_at(vec3_splat(0)), b, pose_at(offset));
        collisions += collides;

        const carom_pose turn = {rounded(random_point(&random, trial % 2 ? 1e12 : 0)), q};
        const carom_pose turn_b = {rounded(posed_point(&turn, offset)), q};
        assert_int_equal(agreed(a, turn, b, turn_b), collides);
        carom_shape_release(a);
        carom_shape_release(b);
    }
    assert_in_range(collisions, 2000, 6000);
}

static carom_status meet_itself(const carom_shape *shape)
{
    bool collides = false;
    const carom_status status = carom_moore_wilhelms(shape, NULL, shape, NULL, &collides);
    assert_true(collides);
    return status;
}

TEST(failures_are_reported_as_collisions)
{
    carom_shape *shape = NULL;
    assert_ok(carom_sphere_create(1, &shape));
    assert_fails(meet_itself(shape), CAROM_INVALID_INPUT, "only boxes and convex hulls");
    assert_fails(meet_itself(NULL), CAROM_INVALID_INPUT, "NULL");
    carom_shape_release(shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_of_meeting_is_found),
        cmocka_unit_test(random_pairs_agree_up_to_contact),
        cmocka_unit_test(pairs_on_a_grid_agree_however_they_are_turned),
        cmocka_unit_test(failures_are_reported_as_collisions),
    };
    return RUN_TESTS(tests);
}
