/* Times of impact of shapes that turn little or not at all, judged by distances alone. */
#include "support/convex.h"

static carom_separation gap_at(const carom_shape *a, const carom_motion *motion_a,
                               const carom_shape *b, const carom_motion *motion_b, double time,
                               carom_pose poses[2])
{
    assert_ok(carom_motion_pose(motion_a, time, &poses[0]));
    assert_ok(carom_motion_pose(motion_b, time, &poses[1]));
    carom_separation gap;
    assert_ok(carom_distance(a, &poses[0], b, &poses[1], INFINITY, &gap));
    return gap;
}

typedef struct cast_case {
    const carom_shape *shapes[2];
    carom_motion motions[2];
    double clearance, scale;
} cast_case;

static double most_gap(const cast_case *c, double time)
{
    carom_pose poses[2];
    return gap_at(c->shapes[0], &c->motions[0], c->shapes[1], &c->motions[1], time, poses).upper;
}

/* Also checks all that it says of the moment at which they meet. */
static carom_impact cast(const cast_case *c)
{
    const carom_impact_options options = {sizeof options, 0, c->clearance};
    carom_impact impact;
    assert_ok(carom_time_of_impact(c->shapes[0], &c->motions[0], c->shapes[1], &c->motions[1],
                                   &options, &impact));
    if (impact.time == INFINITY) return impact;
    assert_false(impact.flags & CAROM_NOT_CONVERGED);
    carom_pose poses[2];
    const carom_separation gap =
        gap_at(c->shapes[0], &c->motions[0], c->shapes[1], &c->motions[1], impact.time, poses);
    const double accuracy = 1e-6 * c->scale;
    assert_true(gap.lower <= c->clearance + accuracy);
    assert_int_equal(impact.time == 0, impact.flags == CAROM_STARTS_IN_CONTACT);
    if (impact.time == 0) return impact;
    assert_true(gap.upper >= c->clearance);
    assert_near(impact.distance, c->clearance, accuracy);
    assert_near(norm(impact.normal), 1, 1e-9);
    assert_near(height_above(c->shapes[0], &poses[0], impact.point_a), 0, accuracy);
    assert_near(height_above(c->shapes[1], &poses[1], impact.point_b), 0, accuracy);
    return impact;
}

/* On a straight line the distance of convex shapes is convex in time, so a golden section search
 * finds its least. */
static void expect_clear_before(const cast_case *c, double time)
{
    const double golden = (sqrt(5) - 1) / 2;
    double outer = 0, far = fmin(time, 1), inner = golden * far, least = most_gap(c, inner);
    for (int i = 0; i < 40; i++) {
        const double tried = outer + golden * (inner - outer), gap = most_gap(c, tried);
        if (gap < least) {
            far = inner;
            inner = tried;
            least = gap;
        } else {
            outer = far;
            far = tried;
        }
    }
    assert_true(least >= c->clearance);
}

static vec3 on_grid(vec3 a, double step)
{
    return scaled(vec3_of(round(a.x / step), round(a.y / step), round(a.z / step)), step);
}

/* b passes near a. Round poses make it graze faces, and meet edges exactly. */
static void draw_motions(generator *random, bool gridded, cast_case *c)
{
    const double scale = c->scale, speed = random_below(random, 8) ? 2 : 2000;
    for (int i = 0; i < 2; i++)
        c->motions[i] = (carom_motion){.pose = random_pose(random, (i ? 2 : 0.2) * scale)};
    carom_motion *a = &c->motions[0], *b = &c->motions[1];
    vec3 aim = random_point(random, 0.8 * scale);
    if (gridded) {
        a->pose = pose_at(vec3_splat(0));
        b->pose = pose_at(on_grid(b->pose.position, scale / 2));
        aim = on_grid(aim, scale / 2);
    } else {
        a->velocity = random_point(random, scale);
    }
    b->velocity = along(a->velocity, sub(aim, b->pose.position), speed);
    c->clearance = random_below(random, 3) ? 0 : 0.125 * scale;
}

TEST(a_cast_at_a_convex_shape_is_never_late)
{
    generator random = seeded(1);
    const double scales[] = {1, 1, 1e-30, 1e30, 1};
    long hits = 0;
    for (long i = 0; i < cases(6000); i++) {
        const double scale = scales[i % 5];
        const convex_case a = random_convex(&random, scale, i % 2);
        const convex_case b = random_convex(&random, scale, i % 2);
        cast_case c = {{a.shape, b.shape}, .scale = scale};
        draw_motions(&random, i % 3 == 0, &c);
        const double time = cast(&c).time;
        if (time > 0) expect_clear_before(&c, time);
        hits += time > 0 && time <= 1;
        release_all((carom_shape *[]){a.shape, b.shape, NULL});
    }
    assert_true(hits > cases(6000) / 4);
}

/* A torus, a step of two boxes, or loose triangles, about `scale` across. */
static soup random_soup(generator *random, long kind, double scale)
{
    soup mesh = {0};
    if (kind == 0) soup_add_torus(&mesh, 0.35, 0.15, 12, 7);
    for (int i = 0; i < 2 && kind == 1; i++)
        soup_add_box(&mesh, vec3_of(0.75 * i - 0.5, -0.5, -0.5), vec3_of(0.5 * i, 0.5, 0.5 * i));
    for (int i = 0; i < 70 && kind == 2; i++) {
        const vec3 corner = random_point(random, 0.4), u = random_point(random, 0.1);
        soup_add(&mesh, corner, add(corner, u), add(corner, random_point(random, 0.1)));
    }
    soup_scale_and_shift(&mesh, scale, vec3_splat(0));
    return mesh;
}

/* The test above shows that a triangle is clear before its own impact. From there to `time`, it
 * must only graze. */
static void expect_no_earlier_impact(const cast_case *c, double time)
{
    const carom_impact_options options = {sizeof options, 0, c->clearance};
    carom_impact own;
    assert_ok(carom_time_of_impact(c->shapes[0], &c->motions[0], c->shapes[1], &c->motions[1],
                                   &options, &own));
    for (int step = 0; step <= 16 && own.time < time; step++) {
        const double rest = (fmin(time, 1) - own.time) * pow(0.25, step);
        assert_true(most_gap(c, fmin(own.time + rest, 1)) >= c->clearance);
    }
}

/* The kinds of shape and motion take turns by `k`. Returns whether it hit from apart. */
static bool cast_at_mesh(generator *random, int k, const carom_shape *mesh,
                         carom_shape *const *triangles, double scale)
{
    const convex_case body = random_convex(random, (k % 5 ? 0.5 : 0.02) * scale, k % 3);
    const int side = k % 2;
    cast_case c = {{body.shape, body.shape}, .scale = scale};
    c.shapes[side] = mesh;
    draw_motions(random, k % 7 < 2, &c);
    if (k % 8 < 2) c.motions[k / 8 % 2].angular_velocity = random_point(random, 0.3);
    if (k % 10 == 9) c.motions[1].acceleration = random_point(random, scale);
    const carom_impact impact = cast(&c);
    const bool hit = impact.time > 0 && impact.time <= 1;
    for (uint32_t t = 0; triangles[t]; t++) {
        c.shapes[side] = triangles[t];
        expect_no_earlier_impact(&c, impact.time);
        if (hit && t == (side ? impact.triangle_b : impact.triangle_a))
            assert_near(most_gap(&c, impact.time), c.clearance, 2e-6 * scale);
    }
    carom_shape_release(body.shape);
    return hit;
}

TEST(a_cast_at_a_mesh_is_no_later_than_at_any_of_its_triangles)
{
    generator random = seeded(2);
    long hits = 0;
    for (long i = 0; i < cases(60); i++) {
        const double scale = i % 4 ? 1 : pow(10, random_between(&random, -20, 20));
        soup mesh = random_soup(&random, i % 3, scale);
        carom_shape *whole = soup_shape(&mesh, CAROM_FILL_AUTO), *pieces[200] = {NULL};
        for (uint32_t t = 0; t < mesh.count; t++)
            assert_ok(carom_convex_create(carom_view_f64(&mesh.triangles[t].corners[0].x, 3), 3,
                                          &pieces[t]));
        for (int k = 0; k < 40; k++) hits += cast_at_mesh(&random, k, whole, pieces, scale);
        release_all(pieces);
        carom_shape_release(whole);
        soup_free(&mesh);
    }
    assert_true(hits > cases(60) * 8);
}

TEST(a_shape_that_is_buried_in_a_solid_starts_in_contact)
{
    soup mesh = random_soup(NULL, 0, 1);
    carom_shape *torus = soup_shape(&mesh, CAROM_FILL_AUTO), *ball = NULL;
    assert_ok(carom_sphere_create(0.02, &ball));
    for (int far = 0; far < 2; far++) {
        const cast_case c = {{torus, ball},
                             {{.pose = pose_at(vec3_splat(0))},
                              {pose_at(vec3_of(0.35, 0, 0)), .velocity = {0, 0, 0.01 + far}}},
                             .scale = 1};
        assert_int_equal(cast(&c).flags, CAROM_STARTS_IN_CONTACT);
    }
    release_all((carom_shape *[]){torus, ball, NULL});
    soup_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cast_at_a_convex_shape_is_never_late),
        cmocka_unit_test(a_cast_at_a_mesh_is_no_later_than_at_any_of_its_triangles),
        cmocka_unit_test(a_shape_that_is_buried_in_a_solid_starts_in_contact),
    };
    return RUN_TESTS(tests);
}
