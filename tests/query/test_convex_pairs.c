/* Random and deliberately degenerate convex pairs, against brute force. */
#include "support/convex.h"

#include <float.h>
#include <stdio.h>

static carom_separation separation(const convex_case *a, const convex_case *b)
{
    carom_separation found;
    assert_ok(carom_distance(a->shape, &a->pose, b->shape, &b->pose, INFINITY, &found));
    return found;
}

static carom_posed_shapes alone(const convex_case *c)
{
    return (carom_posed_shapes){.shape = c->shape, .poses = carom_view_poses(&c->pose)};
}

static carom_separation separation_in_batch(const convex_case *a, const convex_case *b)
{
    carom_separation s = {0};
    const carom_separation_columns columns = {
        sizeof columns, .distance = &s.distance, &s.lower, &s.upper, &s.normal, &s.point_a,
        &s.point_b,     .flags = &s.flags};
    const carom_posed_shapes first = alone(a), second = alone(b);
    assert_ok(carom_distance_batch(NULL, &first, &second, 1, INFINITY, &columns));
    return s;
}

typedef struct trial {
    convex_case a, b;
    long round;
    double accuracy;
    double blur;       /* What rounding a point to world coordinates may do. */
    long double doubt; /* What the brute force itself may be off by. */
} trial;

#define EXPECT(t, condition)                                                                       \
    if (!(condition))                                                                              \
    FAIL_TEST("round %ld, types %d and %d: %s", (t)->round, (t)->a.type, (t)->b.type, #condition)

static void check_answer(const trial *t, const carom_separation *s, long double truth)
{
    const double loose = t->accuracy + t->blur;
    EXPECT(t, s->lower <= s->distance && s->distance <= s->upper);
    EXPECT(t, s->lower <= fmaxl(truth, plane_gap(&t->a, &t->b, s->normal)) + t->doubt);
    EXPECT(t, truth <= s->upper + t->doubt);
    EXPECT(t, fabsl(s->distance - truth) <= t->accuracy);
    EXPECT(t, s->upper - s->lower <= t->accuracy ||
                  (s->flags == CAROM_WIDE_BOUNDS && (is_curved(&t->a) || is_curved(&t->b))));
    EXPECT(t, fabs(norm(s->normal) - 1) < 1e-14);
    EXPECT(t, fabsl(plane_gap(&t->a, &t->b, s->normal) - s->distance) <= t->accuracy);
    EXPECT(t, norm(sub(along(s->point_a, s->normal, s->distance), s->point_b)) <= t->blur);
    EXPECT(t, fabs(height_above(t->a.shape, &t->a.pose, s->point_a)) <= loose);
    EXPECT(t, fabs(height_above(t->b.shape, &t->b.pose, s->point_b)) <= loose);
}

static void check_verdicts(const trial *t, double margin, bool expected)
{
    const carom_posed_shapes a = alone(&t->a), b = alone(&t->b);
    bool single = !expected, batched = !expected;
    assert_ok(carom_collide(t->a.shape, &t->a.pose, t->b.shape, &t->b.pose, margin, &single));
    assert_ok(carom_collide_batch(NULL, &a, &b, 1, margin, &batched));
    EXPECT(t, single == expected);
    EXPECT(t, batched == expected);
}

static double extent_of(const convex_case *c)
{
    const carom_aabb bounds = carom_shape_bounds(c->shape);
    return norm(highest(magnitudes(bounds.lower), magnitudes(bounds.upper)));
}

/* Returns whether the bounds stayed wide. */
static bool check_pair(trial *t)
{
    const double extent = extent_of(&t->a) + extent_of(&t->b);
    const double offset = norm(sub(t->a.pose.position, t->b.pose.position));
    t->accuracy = (is_curved(&t->a) || is_curved(&t->b) ? 1e-6 : 1e-9) *
                      fmax(size_of_case(&t->a), size_of_case(&t->b)) +
                  1e-13 * (offset + extent);
    t->doubt = 16 * LDBL_EPSILON * (offset + extent);
    t->blur = 1e-14 * (norm(t->a.pose.position) + offset + extent);

    const carom_separation found = separation(&t->a, &t->b);
    const carom_separation batched = separation_in_batch(&t->a, &t->b);
    const carom_separation swapped = separation(&t->b, &t->a);
    const long double truth = widest_plane_gap(&t->a, &t->b, found.normal);
    check_answer(t, &found, truth);
    check_answer(t, &batched, truth);
    EXPECT(t, swapped.lower <= found.upper && found.lower <= swapped.upper);

    if (truth > t->accuracy || found.upper <= 0) check_verdicts(t, 0, truth <= 0);
    check_verdicts(t, found.upper, true);
    if (t->accuracy > 0) check_verdicts(t, found.lower - 1.01 * t->accuracy, false);
    carom_shape_release(t->a.shape);
    carom_shape_release(t->b.shape);
    return found.flags != 0;
}

TEST(random_pairs_match_brute_force)
{
    generator random = seeded(1);
    long wide = 0;
    const long count = cases(2000);
    for (long round = 0; round < count; round++) {
        trial t = {.round = round};
        t.a = random_convex(&random, 1, false);
        t.b = random_convex(&random, 1, false);
        wide += check_pair(&t);
    }
    printf("%ld of %ld random pairs kept wide bounds\n", wide, count);
    assert_true(wide <= count / 100000);
}

static carom_quat turned(carom_quat p, carom_quat q)
{
    const vec3 u = {p.x, p.y, p.z}, v = {q.x, q.y, q.z};
    const vec3 axis = along(along(cross(u, v), v, p.w), u, q.w);
    return (carom_quat){p.w * q.w - dot(u, v), axis.x, axis.y, axis.z};
}

/* Equal, a quarter turn apart, or either of those and then tilted by a hair. */
static void align(generator *random, trial *t)
{
    static const carom_quat turns[] = {{1, 0, 0, 0}, {1, 0, 0, 0}, {1, 1, 0, 0},
                                       {1, 0, 0, 1}, {0, 1, 0, 0}, {1, 1, 1, 1}};
    if (random_below(random, 3) == 0) t->a.pose.rotation = turns[0];
    t->b.pose.rotation = turned(t->a.pose.rotation, turns[random_below(random, COUNT_OF(turns))]);
    const vec3 tilt = random_point(random, pow(10, random_between(random, -16, -3)));
    if (random_below(random, 2))
        t->b.pose.rotation = turned(t->b.pose.rotation, (carom_quat){1, tilt.x, tilt.y, tilt.z});
}

/* Concentric, along a's axes, or as it was; and then perhaps brought within a hair of contact. */
static void shift(generator *random, double scale, trial *t)
{
    const vec3 p = random_point(random, 2.49);
    const vec3 steps = scaled(vec3_of(round(p.x), round(p.y) * (p.x > 0), round(p.z)), scale / 4);
    const uint32_t kind = random_below(random, 8);
    if (kind < 4) t->b.pose.position = posed_point(&t->a.pose, kind ? steps : vec3_splat(0));
    if (random_below(random, 3) == 0) return;
    const carom_separation found = separation(&t->a, &t->b);
    const double hair = scale * pow(10, random_between(random, -17, -2));
    t->b.pose.position =
        along(t->b.pose.position, found.normal, copysign(hair, p.y) - found.distance);
}

TEST(degenerate_pairs_match_brute_force)
{
    generator random = seeded(2);
    for (long round = 0; round < cases(3000); round++) {
        const double scale = pow(10, round % 16   ? random_between(&random, -6, 6)
                                     : round % 32 ? 40
                                                  : -30);
        trial t = {.round = round};
        t.a = random_convex(&random, scale, true);
        t.b = random_convex(&random, scale * (round % 5 ? 1 : 1e-4), true);
        if (round % 4) align(&random, &t);
        const vec3 far = random_point(&random, round % 3 ? 0 : 1e6 * scale);
        t.a.pose.position = add(t.a.pose.position, far);
        t.b.pose.position = add(t.b.pose.position, far);
        shift(&random, scale, &t);
        (void)check_pair(&t);
    }
}

/* Halves and whole numbers move exactly, and a quarter turn does too. */
TEST(moving_both_shapes_gives_overlapping_bounds)
{
    generator random = seeded(3);
    for (long round = 0; round < cases(500); round++) {
        convex_case both[2] = {random_convex(&random, 1, true), random_convex(&random, 1, true)};
        for (int i = 0; i < 2; i++) {
            const carom_pose p = both[i].pose;
#define COARSE(x) (nearbyint((x)*0x1p20) * 0x1p-20)
            both[i].pose =
                (carom_pose){{COARSE(p.position.x), COARSE(p.position.y), COARSE(p.position.z)},
                             {COARSE(p.rotation.w), COARSE(p.rotation.x), COARSE(p.rotation.y),
                              COARSE(p.rotation.z)}};
#undef COARSE
        }
        const carom_separation before = separation(&both[0], &both[1]);
        for (int i = 0; i < 2; i++) {
            const vec3 p = both[i].pose.position;
            both[i].pose = (carom_pose){{p.z + 1e6, p.x - 3e6, p.y + 2e6},
                                        turned((carom_quat){1, 1, 1, 1}, both[i].pose.rotation)};
        }
        const carom_separation after = separation(&both[0], &both[1]);
        assert_true(after.lower <= before.upper && before.lower <= after.upper);
        for (int i = 0; i < 2; i++) carom_shape_release(both[i].shape);
    }
}

TEST(large_hulls_match_their_points)
{
    enum { COUNT = 3000 };
    static vec3 points[COUNT];
    generator random = seeded(4);
    carom_shape *floor = NULL;
    assert_ok(carom_box_create(vec3_of(20, 20, 2), &floor));
    for (int kind = 0; kind < 3; kind++) {
        for (int i = 0; i < COUNT; i++) {
            const vec3 p = random_point(&random, 1);
            const vec3 rim = unit_or(vec3_of(p.x, p.y, 0), p);
            points[i] = kind == 0   ? times(unit_or(p, p), vec3_of(1, 0.7, 0.01))
                        : kind == 1 ? vec3_of(rim.x, rim.y, copysign(1, p.z))
                                    : rim;
        }
        carom_shape *hull = NULL;
        assert_ok(carom_convex_create(carom_view_f64(&points[0].x, 3), COUNT, &hull));
        for (int round = 0; round < 100; round++) {
            carom_pose pose = random_pose(&random, 0.5);
            pose.position.z += 2;
            if (round % 2)
                pose.rotation = (carom_quat){1, 1e-4 * pose.rotation.x, 0, pose.rotation.z};
            double least = INFINITY;
            for (int i = 0; i < COUNT; i++)
                least = fmin(least, posed_point(&pose, points[i]).z - 1);
            carom_separation found;
            assert_ok(carom_distance(floor, NULL, hull, &pose, INFINITY, &found));
            assert_near(found.distance, least, 1e-9);
        }
        carom_shape_release(hull);
    }
    carom_shape_release(floor);
}

/* An ellipsoid that is a ball has the same depth in every direction from its centre. */
TEST(nearly_concentric_balls_keep_an_accurate_depth)
{
    carom_shape *ball = NULL;
    assert_ok(carom_ellipsoid_create(vec3_splat(1), &ball));
    generator random = seeded(5);
    for (int digits = 1; digits < 9; digits++) {
        const carom_pose pose = random_pose(&random, pow(10, -digits));
        carom_separation found;
        assert_ok(carom_distance(ball, NULL, ball, &pose, INFINITY, &found));
        const double truth = norm(pose.position) - 2;
        assert_near(found.distance, truth, 1e-6);
        assert_true(found.lower <= truth && truth <= found.upper);
        assert_int_equal(found.flags, found.upper - found.lower > 2e-6 ? CAROM_WIDE_BOUNDS : 0);
        assert_near(norm(found.point_a), 1, 2e-6);
        assert_near(norm(sub(found.point_b, pose.position)), 1, 2e-6);
    }
    carom_shape_release(ball);
}

/* Its faces give hills of almost equal height, with sharp tops. */
TEST(a_speck_in_the_middle_of_a_ball_leaves_by_its_thinnest_side)
{
    carom_shape *ball = NULL, *speck = NULL;
    assert_ok(carom_ellipsoid_create(vec3_splat(0.5), &ball));
    assert_ok(carom_box_create(vec3_of(2e-4, 2.06e-4, 2.1e-4), &speck));
    generator random = seeded(6);
    for (long round = 0; round < cases(20); round++) {
        const carom_pose pose = random_pose(&random, 0);
        carom_separation found;
        assert_ok(carom_distance(ball, NULL, speck, &pose, INFINITY, &found));
        assert_near(found.distance, -0.5001, 1e-6);
    }
    release_all((carom_shape *[]){ball, speck, NULL});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_pairs_match_brute_force),
        cmocka_unit_test(degenerate_pairs_match_brute_force),
        cmocka_unit_test(moving_both_shapes_gives_overlapping_bounds),
        cmocka_unit_test(large_hulls_match_their_points),
        cmocka_unit_test(nearly_concentric_balls_keep_an_accurate_depth),
        cmocka_unit_test(a_speck_in_the_middle_of_a_ball_leaves_by_its_thinnest_side),
    };
    return RUN_TESTS(tests);
}
