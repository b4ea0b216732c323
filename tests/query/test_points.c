/* Signed distances from points, against certificates, brute force and rationals. */
#include "query/specimens.h"
#include "support/exact.h"

static double to_triangle(const loose_triangle *triangle, vec3 point)
{
    return triangle_distance(triangle, NULL, &(loose_triangle){{point, point, point}}, NULL);
}

static bool touches_hull(const specimen *s, vec3 p, double tolerance)
{
    for (uint32_t i = 0; i < s->count; i++)
        for (uint32_t j = i; j < s->count; j++)
            for (uint32_t k = j; k < s->count; k++)
                if (to_triangle(&(loose_triangle){{s->points[i], s->points[j], s->points[k]}}, p) <=
                    tolerance)
                    return true;
    return false;
}

/* For a point of the boundary, whether it is within about `tolerance` of the specimen. */
static bool touches(const specimen *s, vec3 p, double tolerance)
{
    const vec3 h = s->half, in = highest(sub(magnitudes(p), vec3_splat(tolerance)), vec3_splat(0));
    const double across = hypot(in.x, in.y);
    switch (s->type) {
    case CAROM_SPHERE: return norm(in) <= h.x;
    case CAROM_BOX: return largest(sub(in, h)) <= 0;
    case CAROM_CAPSULE: return hypot(across, fmax(in.z - h.z, 0)) <= h.x;
    case CAROM_CYLINDER: return across <= h.x && in.z <= h.z;
    case CAROM_CONE:
        return across <= h.x && in.z <= h.z && 2 * h.z * across <= h.x * (h.z - p.z + tolerance);
    case CAROM_ELLIPSOID:
        return norm(vec3_of(in.x != 0 ? in.x / h.x : 0, in.y != 0 ? in.y / h.y : 0,
                            in.z != 0 ? in.z / h.z : 0)) <= 1;
    default: return touches_hull(s, p, tolerance);
    }
}

/* The signed distance from a convex shape is the greatest height above a plane that touches it. */
static void certify(generator *random, const specimen *s, vec3 point)
{
    const carom_nearest n = nearest_to(s->shape, NULL, point);
    const double tolerance = 0x1p-45 * (s->scale + norm(point));
    assert_near(norm(n.gradient), 1, 1e-14);
    assert_close(along(n.closest, n.gradient, n.distance), point, tolerance);
    if (!touches(s, n.closest, 0x1p-45 * s->scale))
        FAIL_TEST("the closest point to (%a, %a, %a) is off a shape of type %d", point.x, point.y,
                  point.z, s->type);
    /* Beside a hull's edge, rounding turns the gradient the more, the nearer the point is. */
    const double turned = s->type == CAROM_CONVEX ? s->scale / (fabs(n.distance) + 1e-300) : 0;
    assert_near(dot(point, n.gradient) - specimen_reach(s, n.gradient), n.distance,
                tolerance * (1 + turned));
    for (int i = 0; i < 40; i++) {
        const vec3 u =
            unit_or(along(n.gradient, random_unit(random), pow(10, 2 - i % 8)), n.gradient);
        assert_true(dot(point, u) - specimen_reach(s, u) <= n.distance + tolerance);
    }
    assert_int_equal(n.triangle, CAROM_NO_INDEX);
    assert_int_equal(n.part, CAROM_NO_INDEX);
}

TEST(convex_answers_carry_their_own_proof)
{
    generator random = seeded(1);
    for (uint32_t i = 0; i < 2100; i++) {
        const specimen s = random_specimen(&random, i);
        for (int k = 0; k < 6; k++) {
            const vec3 point = awkward_point(&random, &s);
            certify(&random, &s, point);
            const vec3 on = nearest_to(s.shape, NULL, point).closest;
            certify(&random, &s, on);
            assert_near(nearest_to(s.shape, NULL, on).distance, 0, 0x1p-45 * s.scale);
            certify(&random, &s, along(on, random_unit(&random), s.scale * pow(10, -3 * k)));
            if (s.scale < 1e10)
                certify(&random, &s, along(on, random_unit(&random), s.scale * pow(10, 3 * k)));
        }
        carom_shape_release(s.shape);
    }
}

TEST(a_hull_has_an_inside_exactly_where_its_corners_say)
{
    generator random = seeded(2);
    int inside = 0;
    for (int i = 0; i < 1000; i++) {
        const carom_pose tilt = random_pose(&random, 1);
        const vec3 half = {1, pow(10, -(i % 3) * 5), pow(10, -(i % 13))};
        vec3 c[4];
        for (int k = 0; k < 4; k++)
            c[k] = posed_point(&tilt, times(half, random_point(&random, 1)));
        carom_shape *hull = NULL;
        assert_ok(carom_convex_create(carom_view_f64(&c[0].x, 3), 4, &hull));
        for (int k = 0; k < 10; k++) {
            const vec3 mean = scaled(add(add(c[0], c[1]), add(c[2], c[3])), 0.25);
            const vec3 point =
                along(along(mean, sub(c[k % 4], mean), random_between(&random, -1, 1.2)),
                      random_unit(&random), 0.1 * fmin(half.y, half.z));
            bool within = true;
            double distance = INFINITY;
            for (int f = 0; f < 4; f++) {
                const vec3 p = c[(f + 1) % 4], q = c[(f + 2) % 4], r = c[(f + 3) % 4];
                within &= exact_orientation(p, q, r, point) == exact_orientation(p, q, r, c[f]);
                distance = fmin(distance, to_triangle(&(loose_triangle){{p, q, r}}, point));
            }
            inside += within;
            assert_near(nearest_to(hull, NULL, point).distance, within ? -distance : distance,
                        0x1p-45);
        }
        carom_shape_release(hull);
    }
    assert_in_range(inside, 1000, 9000);
}

TEST(a_prism_with_many_sides_is_all_but_a_cylinder)
{
    enum { SIDES = 1001 };
    static vec3 points[2 * SIDES];
    for (int i = 0; i < 2 * SIDES; i++)
        points[i] = vec3_of(cos(2 * PI * (i % SIDES) / SIDES), sin(2 * PI * (i % SIDES) / SIDES),
                            i < SIDES ? -1 : 1);
    carom_shape *prism = NULL, *cylinder = NULL;
    assert_ok(carom_convex_create(carom_view_f64(&points[0].x, 3), COUNT_OF(points), &prism));
    assert_ok(carom_cylinder_create(1, 2, &cylinder));
    generator random = seeded(3);
    for (int i = 0; i < 2000; i++) {
        const vec3 point = random_point(&random, 1.3);
        assert_near(nearest_to(prism, NULL, point).distance,
                    nearest_to(cylinder, NULL, point).distance, 1.01 * (1 - cos(PI / SIDES)));
    }
    carom_shape_release(prism);
    carom_shape_release(cylinder);
}

static void check_against_every_triangle(const soup *mesh, const carom_shape *shape, bool solid,
                                         vec3 point, double size)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < mesh->count; i++)
        least = fmin(least, to_triangle(&mesh->triangles[i], point));
    const carom_nearest n = nearest_to(shape, NULL, point);
    const double tolerance = 0x1p-45 * (size + least);
    assert_near(n.distance, solid && soup_winding(mesh, point) > 0.5 ? -least : least, tolerance);
    const vec3 *corners = mesh->triangles[n.triangle].corners;
    assert_near(exact_triangle_distance(corners, NULL, (vec3[]){point, point, point}, NULL),
                fabs(n.distance), tolerance);
    assert_near(to_triangle(&mesh->triangles[n.triangle], n.closest), 0, 0x1p-45 * size);
    assert_near(norm(n.gradient), 1, 1e-14);
    assert_close(along(n.closest, n.gradient, n.distance), point, tolerance);
}

TEST(a_solid_mesh_matches_brute_force_at_any_scale)
{
    generator random = seeded(4);
    const double scales[] = {1, 1e-48, 1e35};
    for (size_t k = 0; k < COUNT_OF(scales); k++) {
        soup mesh = {0};
        soup_add_torus(&mesh, 1, 0.4, 24, 14);
        if (k == 1) soup_flip(&mesh, 0, mesh.count);
        soup_scale_and_shift(&mesh, scales[k], vec3_splat(0));
        carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
        if (k == 1) soup_flip(&mesh, 0, mesh.count);
        for (int i = 0; i < 120; i++) {
            const vec3 corner = mesh.triangles[random_below(&random, mesh.count)].corners[0];
            const double away =
                scales[k] * (i % 2 ? 0.3 : pow(10, random_between(&random, -12, 12)));
            const vec3 point = i == 0 ? vec3_splat(0) : along(corner, random_unit(&random), away);
            check_against_every_triangle(&mesh, shape, true, point, scales[k]);
        }
        carom_shape_release(shape);
        soup_free(&mesh);
    }
}

TEST(slivers_needles_and_specks_match_brute_force)
{
    generator random = seeded(5);
    for (int round = 0; round < 20; round++) {
        soup mesh = {0};
        for (int i = 0; i < 60; i++) {
            const vec3 a = random_point(&random, 1);
            const vec3 b = along(a, random_unit(&random), awkward_length(&random));
            const vec3 on_line = along(a, sub(b, a), 2 * awkward_length(&random) - 0.5);
            soup_add(&mesh, a, b, along(on_line, random_unit(&random), awkward_length(&random)));
        }
        carom_shape *shape = soup_shape(&mesh, CAROM_FILL_SURFACE);
        for (uint32_t i = 0; i < mesh.count; i++) {
            const vec3 *c = mesh.triangles[i].corners;
            const vec3 on = along(along(c[0], sub(c[1], c[0]), 0.3), sub(c[2], c[0]), 0.4);
            const vec3 point = along(on, random_unit(&random), awkward_length(&random));
            check_against_every_triangle(&mesh, shape, false, point, 2);
        }
        carom_shape_release(shape);
        soup_free(&mesh);
    }
}

TEST(on_a_mesh_the_gradient_is_the_outward_normal)
{
    for (int flipped = 0; flipped < 2; flipped++) {
        soup cube = {0};
        soup_add_cube(&cube, vec3_splat(0), 1);
        if (flipped) soup_flip(&cube, 0, cube.count);
        carom_shape *shape = soup_shape(&cube, CAROM_FILL_AUTO);
        const double heights[] = {0, 1e-13, -1e-13, 0.25, -0.25};
        for (size_t i = 0; i < COUNT_OF(heights); i++) {
            const carom_nearest n = nearest_to(shape, NULL, vec3_of(0.1, -1 - heights[i], 0.3));
            assert_near(n.distance, heights[i], 1e-15);
            assert_close(n.gradient, vec3_of(0, -1, 0), 1e-14);
        }
        const carom_nearest corner = nearest_to(shape, NULL, vec3_splat(1));
        assert_true(corner.distance == 0 && dot(corner.gradient, vec3_splat(1)) >= 1);
        carom_shape_release(shape);
        soup_free(&cube);
    }
}

TEST(a_closed_hole_is_a_surface_without_a_triangle)
{
    soup cube = {0};
    soup_add_cube(&cube, vec3_splat(0), 1);
    const vec3 *lost = cube.triangles[--cube.count].corners;
    const vec3 middle = scaled(add(add(lost[0], lost[1]), lost[2]), 1.0 / 3);
    const vec3 out = unit_or(cross(sub(lost[1], lost[0]), sub(lost[2], lost[0])), middle);
    carom_shape *shape = soup_shape(&cube, CAROM_FILL_SOLID);
    const carom_nearest n = nearest_to(shape, NULL, along(middle, out, -0.1));
    assert_near(n.distance, -0.1, 1e-15);
    assert_int_equal(n.triangle, CAROM_NO_INDEX);
    const carom_ray_hit hit = cast_at(shape, NULL, add(middle, out), negated(out));
    assert_close(hit.normal, out, 1e-15);
    assert_int_equal(hit.triangle, CAROM_NO_INDEX);
    carom_shape_release(shape);
    soup_free(&cube);
}

TEST(a_half_space_is_measured_along_its_normal)
{
    carom_shape *ground = NULL;
    assert_ok(carom_halfspace_create(&ground));
    const carom_pose wall = {{5, 0, 0}, {1, 0, 1, 0}}; /* Solid where x <= 5. */
    const carom_nearest n = nearest_to(ground, &wall, vec3_of(2, 7, -9));
    assert_near(n.distance, -3, 1e-14);
    assert_close(n.gradient, vec3_of(1, 0, 0), 1e-15);
    assert_close(n.closest, vec3_of(5, 7, -9), 1e-14);
    assert_true(nearest_to(ground, NULL, vec3_of(1e50, 0, 1e-50)).distance == 1e-50);
    carom_shape_release(ground);
}

TEST(distance_from_the_origin_costs_no_accuracy)
{
    soup cube = {0};
    soup_add_cube(&cube, vec3_of(0x1p40, 0, 0), 1);
    carom_shape *shape = soup_shape(&cube, CAROM_FILL_AUTO);
    /* A third of a turn about (1, 1, 1) takes x to y, and the position brings the cube home. */
    const carom_pose pose = {{0, -0x1p40, 0}, {3, 3, 3, 3}};
    const carom_nearest n = nearest_to(shape, &pose, vec3_of(0.1, 1 + 1e-9, 0.2));
    assert_near(n.distance, 1e-9, 1e-15);
    assert_close(n.closest, vec3_of(0.1, 1, 0.2), 1e-15);
    const carom_ray_hit hit = cast_at(shape, &pose, vec3_of(0.1, 3.3, 0.2), vec3_of(0, -1, 0));
    assert_near(hit.distance, 2.3, 1e-14);
    assert_close(hit.point, vec3_of(0.1, 1, 0.2), 1e-14);
    carom_shape_release(shape);
    soup_free(&cube);
}

TEST(bad_points_are_named)
{
    carom_shape *cube = cube_shape(1);
    carom_nearest n = {.distance = 7};
    const carom_pose zero = {0};
    assert_fails(carom_signed_distance(cube, NULL, vec3_of(0, NAN, 0), &n), CAROM_INVALID_INPUT,
                 "point");
    assert_fails(carom_signed_distance(cube, NULL, vec3_splat(1e51), &n), CAROM_INVALID_INPUT,
                 "beyond");
    assert_fails(carom_signed_distance(cube, &zero, vec3_splat(0), &n), CAROM_INVALID_INPUT,
                 "zero quaternion");
    assert_fails(carom_signed_distance(NULL, NULL, vec3_splat(0), &n), CAROM_INVALID_INPUT,
                 "shape is NULL");
    assert_true(n.distance == 7);
    carom_shape_release(cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_answers_carry_their_own_proof),
        cmocka_unit_test(a_hull_has_an_inside_exactly_where_its_corners_say),
        cmocka_unit_test(a_prism_with_many_sides_is_all_but_a_cylinder),
        cmocka_unit_test(a_solid_mesh_matches_brute_force_at_any_scale),
        cmocka_unit_test(slivers_needles_and_specks_match_brute_force),
        cmocka_unit_test(on_a_mesh_the_gradient_is_the_outward_normal),
        cmocka_unit_test(a_closed_hole_is_a_surface_without_a_triangle),
        cmocka_unit_test(a_half_space_is_measured_along_its_normal),
        cmocka_unit_test(distance_from_the_origin_costs_no_accuracy),
        cmocka_unit_test(bad_points_are_named),
    };
    return RUN_TESTS(tests);
}
