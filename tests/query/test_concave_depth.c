/* Signed distance where a mesh or a compound is involved. */
#include "support/convex.h"

static carom_separation separation(const carom_shape *a, const carom_pose *pose_a,
                                   const carom_shape *b, const carom_pose *pose_b)
{
    carom_separation s;
    assert_ok(carom_distance(a, pose_a, b, pose_b, INFINITY, &s));
    assert_true(s.lower <= s.distance && s.distance <= s.upper);
    assert_near(norm(s.normal), 1, 1e-14);
    return s;
}

static carom_shape *finished(soup *mesh, carom_fill fill)
{
    carom_shape *shape = soup_shape(mesh, fill);
    soup_free(mesh);
    return shape;
}

static carom_shape *block(vec3 half)
{
    soup mesh = {0};
    soup_add_box(&mesh, negated(half), half);
    return finished(&mesh, CAROM_FILL_AUTO);
}

/* A tube along z with flat sides, or a rod if `inner` is 0. The radii are those of the corners. */
static carom_shape *tube(double inner, double outer, double half_length, int sides)
{
    soup mesh = {0};
    const double radii[4] = {outer, outer, inner, inner}, ends[4] = {-1, 1, 1, -1};
    for (int i = 0; i < sides; i++) {
        vec3 c[2][4];
        for (int k = 0; k < 8; k++) {
            const double angle = 2 * PI * ((i + k / 4) % sides) / sides;
            c[k / 4][k % 4] = vec3_of(radii[k % 4] * cos(angle), radii[k % 4] * sin(angle),
                                      ends[k % 4] * half_length);
        }
        for (int k = 0; k < 4; k++)
            if (inner > 0 || k != 2)
                soup_add_quad(&mesh, c[0][k], c[1][k], c[1][(k + 1) % 4], c[0][(k + 1) % 4]);
    }
    return finished(&mesh, CAROM_FILL_AUTO);
}

/* No translation is shorter than the true one, nor may it be longer than for the hulls. */
TEST(a_convex_mesh_or_a_split_box_has_the_depth_of_the_box)
{
    generator random = seeded(1);
    for (long round = 0; round < cases(150); round++) {
        const double scale = pow(10, random_between(&random, -6, 6));
        const vec3 half = scaled(vec3_of(0.5, 0.3, 0.2), scale);
        carom_shape *box = NULL, *end = NULL, *halves = NULL, *mesh = block(half);
        assert_ok(carom_box_create(scaled(half, 2), &box));
        assert_ok(carom_box_create(times(half, vec3_of(1, 2, 2)), &end));
        const carom_part parts[] = {{end, pose_at(vec3_of(half.x / 2, 0, 0))},
                                    {end, pose_at(vec3_of(-half.x / 2, 0, 0))}};
        assert_ok(carom_compound_create(parts, 2, &halves));
        const convex_case other = random_convex(&random, scale, round % 2);
        const carom_pose pose = random_pose(&random, 0.3 * scale);
        const double accuracy = (is_curved(&other) ? 2e-6 : 2e-9) * scale;

        const carom_shape *const stand_ins[][2] = {
            {mesh, other.shape}, {halves, other.shape}, {mesh, mesh}, {halves, mesh}};
        for (size_t i = 0; i < COUNT_OF(stand_ins); i++) {
            const carom_shape *a = stand_ins[i][0], *b = stand_ins[i][1];
            const carom_separation truth = separation(box, &pose, i < 2 ? b : box, &other.pose);
            const carom_separation found = round % 3 ? separation(a, &pose, b, &other.pose)
                                                     : separation(b, &other.pose, a, &pose);
            assert_near(found.distance, truth.distance, accuracy);
            assert_true(found.lower <= truth.upper && truth.lower <= found.upper);
        }
        release_all((carom_shape *[]){box, end, halves, mesh, other.shape, NULL});
    }
}

/* The deepest that a sample of the space around `place` finds a point of either inside the other.
 */
static double sampled_depth(generator *random, const convex_case both[2])
{
    double deepest = 0;
    vec3 place = both[0].pose.position;
    for (int i = 0; i < 600; i++) {
        const int guest = i % 2;
        const vec3 tried = add(place, random_point(random, i < 300 ? 0.8 : 0.05));
        carom_nearest on;
        assert_ok(carom_signed_distance(both[guest].shape, &both[guest].pose, tried, &on));
        const vec3 point = on.distance < 0 ? tried : on.closest;
        const double depth = -height_above(both[!guest].shape, &both[!guest].pose, point);
        if (depth > deepest && i >= 300) place = point;
        deepest = fmax(deepest, depth);
    }
    return deepest;
}

TEST(the_depth_is_proved_and_the_translation_frees_a_ring)
{
    generator random = seeded(2);
    soup mesh = {0};
    soup_add_torus(&mesh, 0.5, 0.15, 14, 7);
    carom_shape *ring = soup_shape(&mesh, CAROM_FILL_AUTO);
    int overlaps = 0;
    for (long round = 0; round < cases(60); round++) {
        const convex_case solid = random_convex(&random, 1, false);
        convex_case both[2] = {{.shape = ring, .pose = random_pose(&random, 0.4)}, solid};
        if (round % 3 == 0) both[1].shape = ring;
        const carom_separation s = separation(ring, &both[0].pose, both[1].shape, &both[1].pose);
        assert_true(-s.upper >= 0.9 * sampled_depth(&random, both) || s.distance > 0);
        assert_near(height_above(ring, &both[0].pose, s.point_a), 0, 2e-6);
        assert_near(height_above(both[1].shape, &both[1].pose, s.point_b), 0, 2e-6);
        overlaps += s.distance < 0;

        both[1].pose.position = along(both[1].pose.position, s.normal, -s.distance);
        assert_near(separation(ring, &both[0].pose, both[1].shape, &both[1].pose).distance, 0,
                    2e-6);
        assert_true(sampled_depth(&random, both) < 2e-6);
        carom_shape_release(solid.shape);
    }
    assert_true(overlaps > cases(60) / 4);
    carom_shape_release(ring);
    soup_free(&mesh);
}

TEST(a_shaft_shows_its_interference_and_an_exact_fit_only_touches)
{
    generator random = seeded(3);
    carom_shape *bore = tube(0.5, 1, 0.5, 24);
    const double excesses[] = {0, 1e-7, 0.005}, flats = cos(PI / 24);
    for (size_t i = 0; i < 2 * COUNT_OF(excesses); i++) {
        const double excess = excesses[i / 2];
        carom_shape *shaft = tube(0, 0.5 + excess, i % 2 ? 0.5 : 1, 24);
        const carom_pose pose = random_pose(&random, 100);
        const carom_separation s = separation(bore, &pose, shaft, &pose);
        if (excess == 0) {
            assert_true(s.lower <= 0 && s.lower > -1e-8 && s.flags == 0);
        } else {
            assert_true(-s.upper >= 0.9 * excess * flats && -s.upper <= 1.01 * excess);
            assert_true(s.distance < -0.99 && s.flags == CAROM_WIDE_BOUNDS);
        }
        carom_shape_release(shaft);
    }
    carom_shape *round = NULL;
    assert_ok(carom_cylinder_create(0.5 * flats, 2, &round));
    assert_near(separation(bore, NULL, round, NULL).distance, 0, 2e-6);
    carom_shape_release(round);
    carom_shape_release(bore);
}

/* As the rounding of a file leaves it: every face is off by a different hair. */
TEST(a_fit_that_is_off_by_a_hair_is_searched_to_the_end)
{
    generator random = seeded(8);
    carom_shape *bore = tube(0.5, 1, 0.5, 12), *shaft = tube(0, 0.5, 1, 12);
    for (int digits = 4; digits < 9; digits++) {
        const double hair = pow(10, -digits);
        const vec3 tilt = random_point(&random, hair);
        const carom_pose pose = {random_point(&random, hair), {1, tilt.x, tilt.y, tilt.z}};
        const carom_separation s = separation(bore, NULL, shaft, &pose);
        assert_true(!(s.flags & CAROM_DEPTH_UNKNOWN) && s.upper < 0 && s.upper > -4 * hair);
    }
    carom_shape_release(bore);
    carom_shape_release(shaft);
}

TEST(a_duplicate_is_deep_although_no_surface_enters_the_other)
{
    generator random = seeded(4);
    for (int digits = 1; digits < 7; digits++) {
        const double wall = pow(10, -digits);
        carom_shape *pipe = tube(1 - wall, 1, 0.5, 9);
        const carom_pose pose = random_pose(&random, 1);
        assert_true(-separation(pipe, &pose, pipe, &pose).upper >= 0.9 * wall / 2 * cos(PI / 9));
        carom_shape_release(pipe);
    }
}

TEST(flush_faces_show_the_overlap_between_them)
{
    generator random = seeded(5);
    carom_shape *cube = cube_shape(0.5);
    for (int digits = 0; digits < 16; digits++) {
        const double overlap = digits < 15 ? 0.5 * pow(10, -digits) : 0;
        const carom_pose a = random_pose(&random, 1);
        const carom_pose b = {posed_point(&a, vec3_of(1 - overlap, 0, 0)), a.rotation};
        const carom_separation s = separation(cube, &a, cube, &b);
        assert_near(s.distance, -overlap, 1e-9);
        assert_true(s.upper <= -0.9 * overlap + 1e-9 && s.lower <= 0);
        assert_near(dot(s.normal, sub(b.position, a.position)), 1 - overlap, 1e-6);
    }
    carom_shape_release(cube);
}

TEST(a_part_in_a_room_leaves_by_the_short_way)
{
    soup mesh = {0};
    soup_add_cube(&mesh, vec3_splat(0), 3);
    soup_add_cube(&mesh, vec3_splat(0), 2);
    soup_flip(&mesh, 12, 24);
    carom_shape *room = finished(&mesh, CAROM_FILL_AUTO), *parts[3] = {cube_shape(0.5)};
    assert_ok(carom_box_create(vec3_splat(1), &parts[1]));
    assert_ok(carom_sphere_create(0.5, &parts[2]));
    for (int i = 0; i < 3; i++) {
        const carom_pose wall = pose_at(vec3_of(1.51, 0.2, 0.1));
        assert_near(separation(room, NULL, parts[i], &wall).distance, -0.01, 1e-8);
        const carom_pose corner = pose_at(vec3_of(1.53, -1.54, 0.1));
        assert_near(separation(room, NULL, parts[i], &corner).distance, -0.05, 1e-6);
        carom_shape_release(parts[i]);
    }
    /* It touches four walls wherever it is, so no position leaves a gap. */
    carom_shape *piston = block(vec3_of(2, 2, 0.5));
    const carom_pose pressed = pose_at(vec3_of(0, 0, -1.51));
    assert_near(separation(room, NULL, piston, &pressed).distance, -0.01, 1e-8);
    carom_shape_release(piston);
    carom_shape_release(room);
}

TEST(sheets_that_cross_never_merely_touch)
{
    soup flat = {0}, upright = {0};
    soup_add_quad(&flat, vec3_of(-2, -2, 0), vec3_of(2, -2, 0), vec3_of(2, 2, 0),
                  vec3_of(-2, 2, 0));
    /* They cross along an edge, so that no triangle passes through another. */
    for (int i = 0; i < 2; i++)
        soup_add_quad(&upright, vec3_of(-1, 0, 0), vec3_of(1, 0, 0), vec3_of(1, 0, i - 0.25),
                      vec3_of(-1, 0, i - 0.25));
    carom_shape *a = finished(&flat, CAROM_FILL_AUTO), *b = finished(&upright, CAROM_FILL_AUTO);
    const carom_separation s = separation(a, NULL, b, NULL);
    assert_near(s.distance, -0.25, 1e-8);
    assert_near(s.normal.z, 1, 1e-8);
    assert_true(s.flags & CAROM_DEPTH_UNKNOWN);
    const carom_pose standing = pose_at(vec3_of(0, 0, 0.25));
    assert_near(separation(a, NULL, b, &standing).distance, 0, 1e-8);
    carom_shape_release(a);
    carom_shape_release(b);
}

TEST(a_solid_that_fits_an_open_channel_only_touches)
{
    soup mesh = {0};
    const vec3 profile[4] = {{-1, 0, 2}, {-1, 0, 0}, {1, 0, 0}, {1, 0, 2}}, run = {0, 3, 0};
    for (int i = 0; i < 3; i++)
        soup_add_quad(&mesh, sub(profile[i], run), sub(profile[i + 1], run),
                      add(profile[i + 1], run), add(profile[i], run));
    carom_shape *channel = finished(&mesh, CAROM_FILL_AUTO), *parts[2] = {cube_shape(1)};
    assert_ok(carom_sphere_create(1, &parts[1]));
    const carom_pose resting = pose_at(vec3_of(0, 0, 1));
    for (int i = 0; i < 2; i++) {
        assert_near(separation(channel, NULL, parts[i], &resting).distance, 0, 1e-8);
        carom_shape_release(parts[i]);
    }
    carom_shape_release(channel);
}

TEST(a_mesh_against_a_convex_shape_is_its_nearest_triangle)
{
    generator random = seeded(6);
    soup mesh = {0};
    soup_add_torus(&mesh, 0.5, 0.15, 20, 9);
    carom_shape *ring = soup_shape(&mesh, CAROM_FILL_SURFACE), *triangles[360];
    for (uint32_t i = 0; i < mesh.count; i++)
        assert_ok(carom_convex_create(carom_view_f64(&mesh.triangles[i].corners[0].x, 3), 3,
                                      &triangles[i]));
    for (long round = 0; round < cases(60); round++) {
        const double scale = pow(10, (double)(round % 6) - 2);
        convex_case c = random_convex(&random, scale, round % 2);
        c.pose.position = random_point(&random, (round % 7 ? 1 : 1e5) * (0.7 + scale));
        double least = INFINITY;
        for (uint32_t i = 0; i < mesh.count; i++)
            least = fmin(least, separation(triangles[i], NULL, c.shape, &c.pose).distance);
        bool collides = false;
        assert_ok(carom_collide(c.shape, &c.pose, ring, NULL, 0, &collides));
        assert_int_equal(collides, least <= 0);
        const carom_separation s = separation(ring, NULL, c.shape, &c.pose);
        const double accuracy = (is_curved(&c) ? 1e-6 : 1e-9) * (1 + scale) + 1e-13 * fabs(least);
        assert_true(s.distance <= least + accuracy);
        if (!collides) {
            assert_near(s.distance, least, accuracy);
            assert_near(separation(triangles[s.triangle_a], NULL, c.shape, &c.pose).distance, least,
                        accuracy);
        }
        carom_shape_release(c.shape);
    }
    for (uint32_t i = 0; i < mesh.count; i++) carom_shape_release(triangles[i]);
    carom_shape_release(ring);
    soup_free(&mesh);
}

TEST(compounds_name_their_nearest_parts)
{
    enum { PARTS = 40 };
    generator random = seeded(7);
    carom_shape *ball = NULL, *pair = NULL, *cloud = NULL;
    assert_ok(carom_sphere_create(0.1, &ball));
    const carom_part twins[] = {{ball, pose_at(vec3_of(1e6, 0, 0))},
                                {ball, pose_at(vec3_of(1e6, 0, 1))}};
    assert_ok(carom_compound_create(twins, 2, &pair));
    carom_part parts[PARTS];
    vec3 centres[2 * PARTS];
    for (int i = 0; i < PARTS; i++) {
        parts[i] = (carom_part){pair, random_pose(&random, 5)};
        parts[i].pose.position = posed_point(&parts[i].pose, vec3_of(-1e6, 0, 0));
        for (int k = 0; k < 2; k++)
            centres[2 * i + k] = posed_point(&parts[i].pose, twins[k].pose.position);
    }
    assert_ok(carom_compound_create(parts, PARTS, &cloud));
    for (int round = 0; round < 20; round++) {
        const carom_pose pose = random_pose(&random, 8);
        double least = INFINITY;
        int best = 0;
        for (int i = 0; i < 4 * PARTS * PARTS; i++) {
            const double gap =
                norm(sub(centres[i / (2 * PARTS)], posed_point(&pose, centres[i % (2 * PARTS)]))) -
                0.2;
            if (gap < least) best = i;
            least = fmin(least, gap);
        }
        const carom_separation s = separation(cloud, NULL, cloud, &pose);
        assert_near(s.upper, least, 1e-8);
        assert_true(least < 0 || (s.part_a == (uint32_t)best / (4 * PARTS) &&
                                  s.part_b == (uint32_t)best % (2 * PARTS) / 2));
    }
    carom_shape_release(cloud);
    carom_shape_release(pair);
    carom_shape_release(ball);
}

TEST(half_spaces_meet_unless_they_face_each_other)
{
    carom_shape *floor = NULL, *cube = cube_shape(0.5);
    assert_ok(carom_halfspace_create(&floor));
    const carom_pose ceiling = {{7, 0, 3}, {cos(PI / 2), 1, 0, 0}},
                     wall = {{0, 9, 0}, {1, 1, 0, 0}};
    assert_near(separation(floor, NULL, floor, &ceiling).distance, 3, 1e-12);
    assert_true(separation(floor, NULL, floor, &wall).distance == -INFINITY);
    assert_true(separation(floor, NULL, floor, NULL).upper == -INFINITY);
    const carom_separation s = separation(cube, NULL, floor, &wall);
    assert_near(s.distance, 8.5, 1e-12);
    assert_near(s.normal.y, 1, 1e-12);
    assert_true(s.triangle_a < 12 && s.triangle_b == CAROM_NO_INDEX);
    carom_shape_release(floor);
    carom_shape_release(cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_convex_mesh_or_a_split_box_has_the_depth_of_the_box),
        cmocka_unit_test(the_depth_is_proved_and_the_translation_frees_a_ring),
        cmocka_unit_test(a_shaft_shows_its_interference_and_an_exact_fit_only_touches),
        cmocka_unit_test(a_fit_that_is_off_by_a_hair_is_searched_to_the_end),
        cmocka_unit_test(a_duplicate_is_deep_although_no_surface_enters_the_other),
        cmocka_unit_test(flush_faces_show_the_overlap_between_them),
        cmocka_unit_test(a_part_in_a_room_leaves_by_the_short_way),
        cmocka_unit_test(sheets_that_cross_never_merely_touch),
        cmocka_unit_test(a_solid_that_fits_an_open_channel_only_touches),
        cmocka_unit_test(a_mesh_against_a_convex_shape_is_its_nearest_triangle),
        cmocka_unit_test(compounds_name_their_nearest_parts),
        cmocka_unit_test(half_spaces_meet_unless_they_face_each_other),
    };
    return RUN_TESTS(tests);
}
