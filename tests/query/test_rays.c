/* Ray casts, against signed distances, exact orientations and closed forms. */
#include "query/specimens.h"
#include "support/exact.h"

/* The least signed distance along a stretch of a ray. For a convex shape that is a convex function.
 */
static double least_along(const carom_shape *shape, vec3 origin, vec3 unit, double length)
{
    double low = 0, high = length;
    for (int i = 0; i < 75; i++) {
        const double t = (low + high) / 2;
        *(dot(nearest_to(shape, NULL, along(origin, unit, t)).gradient, unit) < 0 ? &low : &high) =
            t;
    }
    return nearest_to(shape, NULL, along(origin, unit, low)).distance;
}

/* `aimed` says that the ray passes a point of the surface, to within a few roundings. */
static bool judge_cast(const specimen *s, vec3 origin, vec3 direction, bool aimed)
{
    const vec3 unit = unit_or(direction, direction);
    const double tolerance = 0x1p-43 * (s->scale + norm(origin));
    const double depth = nearest_to(s->shape, NULL, origin).distance;
    const carom_ray_hit hit = cast_at(s->shape, NULL, origin, direction);
    if (hit.distance == INFINITY) {
        if (aimed ||
            least_along(s->shape, origin, unit, 2 * s->scale + norm(origin)) < -tolerance / 128)
            FAIL_TEST("a shape of type %d was missed from (%a, %a, %a)", s->type, origin.x,
                      origin.y, origin.z);
        return false;
    }
    assert_true(hit.distance >= 0);
    assert_close(hit.point, along(origin, unit, hit.distance), tolerance);
    assert_near(nearest_to(s->shape, NULL, hit.point).distance, 0, tolerance);
    assert_near(norm(hit.normal), 1, 1e-14);
    if (depth > tolerance)
        assert_true(least_along(s->shape, origin, unit, hit.distance) >= -tolerance);
    if (s->type != CAROM_CONVEX)
        assert_near(specimen_reach(s, hit.normal), dot(hit.point, hit.normal), tolerance);
    return true;
}

TEST(convex_shapes_are_met_at_their_first_surface)
{
    generator random = seeded(1);
    int hits = 0;
    for (uint32_t i = 0; i < 1400; i++) {
        const specimen s = random_specimen(&random, i);
        const double size =
            norm(sub(carom_shape_bounds(s.shape).upper, carom_shape_bounds(s.shape).lower));
        for (int k = 0; k < 3; k++) {
            const vec3 origin = awkward_point(&random, &s), towards = awkward_point(&random, &s);
            if (norm(sub(towards, origin)) > 1e-9 * s.scale)
                hits += judge_cast(&s, origin, sub(towards, origin), false);
            hits += judge_cast(&s, origin, random_unit(&random), false);

            /* Straight at a point of the surface, which is often on an edge, and along a tangent.
             */
            const carom_nearest on = nearest_to(s.shape, NULL, towards);
            const vec3 any = random_unit(&random), tangent = unit_or(cross(any, on.gradient), any);
            const bool aimed = size > 0.1 * s.scale;
            judge_cast(&s, along(on.closest, any, -2 * s.scale), any, aimed);
            judge_cast(&s, along(on.closest, tangent, -2 * s.scale), tangent, aimed);
        }
        carom_shape_release(s.shape);
    }
    assert_in_range(hits, 840, 7560);
}

TEST(closed_forms_hold_from_outside_and_inside)
{
    specimen shapes[] = {{.type = CAROM_SPHERE},   {.type = CAROM_BOX},  {.type = CAROM_CAPSULE},
                         {.type = CAROM_CYLINDER}, {.type = CAROM_CONE}, {.type = CAROM_ELLIPSOID}};
    const double sides[] = {1, 1, 1, 1, 0.5, 1}, tops[] = {1, 3, 4, 3, 3, 3};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        shapes[i].half = vec3_of(1, 2, 3);
        assert_ok(build_specimen(&shapes[i]));
        const carom_shape *shape = shapes[i].shape;
        const carom_ray_hit in = cast_at(shape, NULL, vec3_of(5, 0, 0), vec3_of(-1e-300, 0, 0));
        assert_near(in.distance, 5 - sides[i], 1e-14);
        const carom_ray_hit out = cast_at(shape, NULL, vec3_splat(0), vec3_of(1e300, 0, 0));
        assert_near(out.distance, sides[i], 1e-14);
        assert_close(in.normal, out.normal, 1e-14);
        assert_true(in.normal.x > 0.9);
        assert_near(cast_at(shape, NULL, vec3_of(0, 0, 9), vec3_of(0, 0, -1)).distance, 9 - tops[i],
                    1e-14);
        assert_true(cast_at(shape, NULL, vec3_of(5, 0, 0), vec3_of(1, 0, 0)).distance == INFINITY);
        assert_true(cast_at(shape, NULL, vec3_of(sides[i], 0, 0), vec3_of(-1, 0, 0)).distance == 0);
        carom_shape_release(shapes[i].shape);
    }
}

TEST(a_half_space_is_met_from_either_side)
{
    carom_shape *ground = NULL;
    assert_ok(carom_halfspace_create(&ground));
    const carom_pose raised = pose_at(vec3_of(0, 0, 1));
    const carom_ray_hit hit = cast_at(ground, &raised, vec3_of(0, 0, 4), vec3_of(4, 0, -3));
    assert_near(hit.distance, 5, 1e-14);
    assert_close(hit.point, vec3_of(4, 0, 1), 1e-14);
    assert_close(hit.normal, vec3_of(0, 0, 1), 0);
    assert_true(cast_at(ground, &raised, vec3_splat(0), vec3_of(0, 0, 2)).distance == 1);
    assert_true(cast_at(ground, &raised, vec3_of(0, 0, 1), vec3_of(1, 0, 0)).distance == 0);
    assert_true(cast_at(ground, &raised, vec3_of(0, 0, 2), vec3_of(1, 0, 0)).distance == INFINITY);
    assert_true(cast_at(ground, &raised, vec3_splat(0), vec3_of(1, 0, -1)).distance == INFINITY);
    generator random = seeded(5);
    for (int i = 0; i < 100; i++) {
        const carom_pose tilted = random_pose(&random, 1);
        const vec3 on = posed_point(&tilted, vec3_of(3, i, 0));
        assert_true(cast_at(ground, &tilted, on, random_unit(&random)).distance == 0);
    }
    carom_shape_release(ground);
}

/* Where the segment from `p` to `q` crosses a triangle, as a length; exact but for that length. */
static double exact_crossing(const vec3 c[3], vec3 p, vec3 q)
{
    const vec3 normal = cross(sub(c[1], c[0]), sub(c[2], c[0]));
    const double t = dot(sub(c[0], p), normal) / dot(sub(q, p), normal);
    if (!(t > 0 && t < 1) || norm(sub(along(p, sub(q, p), t), c[0])) > 1) return INFINITY;
    const int side = exact_orientation(p, q, c[0], c[1]);
    return exact_orientation(p, q, c[1], c[2]) == side &&
                   exact_orientation(p, q, c[2], c[0]) == side
               ? t * norm(sub(q, p))
               : INFINITY;
}

TEST(a_mesh_matches_exact_brute_force)
{
    generator random = seeded(2);
    soup mesh = {0};
    soup_add_torus(&mesh, 1, 0.4, 24, 14);
    carom_shape *solid = soup_shape(&mesh, CAROM_FILL_AUTO),
                *surface = soup_shape(&mesh, CAROM_FILL_SURFACE);
    int hits = 0;
    for (int i = 0; i < 300; i++) {
        const vec3 p = random_point(&random, 1.2), q = along(p, random_unit(&random), 2);
        double least = INFINITY;
        uint32_t first = CAROM_NO_INDEX;
        for (uint32_t k = 0; k < mesh.count; k++) {
            const double t = exact_crossing(mesh.triangles[k].corners, p, q);
            first = t < least ? k : first;
            least = fmin(least, t);
        }
        const carom_pose pose = random_pose(&random, 3);
        const vec3 origin = posed_point(&pose, p), direction = sub(posed_point(&pose, q), origin);
        carom_ray_hit hit, thin;
        assert_ok(carom_raycast(solid, &pose, origin, direction, 2, &hit));
        assert_ok(carom_raycast(surface, &pose, origin, direction, 2, &thin));
        assert_int_equal(hit.triangle, first);
        assert_true(thin.distance == hit.distance &&
                    (least == INFINITY) == (hit.distance == INFINITY));
        if (least == INFINITY) continue;
        hits++;
        assert_near(hit.distance, least, 1e-12);
        assert_close(hit.point, along(origin, direction, least / 2), 1e-12);
        assert_int_equal(dot(hit.normal, direction) > 0, soup_winding(&mesh, p) > 0.5);
        assert_true(dot(thin.normal, direction) < 0);

        assert_ok(carom_raycast(solid, &pose, origin, direction, hit.distance, &thin));
        assert_memory_equal(&thin, &hit, sizeof hit);
        assert_ok(
            carom_raycast(solid, &pose, origin, direction, nextafter(hit.distance, 0), &thin));
        assert_true(thin.distance == INFINITY);
    }
    assert_in_range(hits, 50, 250);
    carom_shape_release(solid);
    carom_shape_release(surface);
    soup_free(&mesh);
}

/* From inside a torus's tube, every ray must stop at the corner or edge that it is aimed at. */
TEST(no_ray_slips_through_a_shared_edge_or_corner)
{
    generator random = seeded(3);
    const double scales[] = {1, 1e-48, 1e48};
    for (size_t k = 0; k < COUNT_OF(scales); k++) {
        soup mesh = {0};
        soup_add_torus(&mesh, 1, 0.4, 40, 20);
        soup_scale_and_shift(&mesh, scales[k], vec3_splat(0));
        carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
        for (uint32_t i = 0; i < 6 * mesh.count; i++) {
            const vec3 *c = mesh.triangles[i / 6].corners;
            const double place = i % 6 < 3 ? 0 : random_between(&random, 0, 1);
            const vec3 target = along(c[i % 3], sub(c[(i + 1) % 3], c[i % 3]), place);
            const vec3 core = scaled(unit_or(vec3_of(target.x, target.y, 0), target), scales[k]);
            const carom_pose pose = random_pose(&random, scales[k]), *at = i % 2 ? &pose : NULL;
            const vec3 origin = posed_point(at, along(core, random_unit(&random), 0.1 * scales[k]));
            const vec3 direction = sub(posed_point(at, target), origin);
            assert_near(cast_at(shape, at, origin, direction).distance, norm(direction),
                        1e-13 * scales[k]);
        }
        carom_shape_release(shape);
        soup_free(&mesh);
    }
}

TEST(no_ray_slips_between_parts_that_abut)
{
    specimen plate = {.type = CAROM_BOX, .half = {0.1, 0.1, 0}};
    assert_ok(build_specimen(&plate));
    carom_part parts[40];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = (carom_part){plate.shape, pose_at(vec3_of(0.2 * (double)i, 0, 0))};
    carom_shape *floor = NULL;
    assert_ok(carom_compound_create(parts, COUNT_OF(parts), &floor));
    generator random = seeded(4);
    for (uint32_t i = 0; i < 3000; i++) {
        const carom_pose pose = random_pose(&random, 1);
        const vec3 seam = {0.2 * (i % 39) + 0.1, random_between(&random, -0.09, 0.09), 0};
        const vec3 origin =
            posed_point(&pose, add(add(seam, vec3_of(0, 0, 2)), random_unit(&random)));
        const vec3 direction = sub(posed_point(&pose, seam), origin);
        const carom_ray_hit hit = cast_at(floor, &pose, origin, direction);
        assert_near(hit.distance, norm(direction), 1e-12);
        assert_in_range(hit.part, i % 39, i % 39 + 1);
    }
    carom_shape_release(floor);
    carom_shape_release(plate.shape);
}

TEST(triangles_seen_edge_on_or_without_area_are_met)
{
    soup mesh = {0};
    soup_add(&mesh, vec3_of(0, -1, 0), vec3_of(0, 1, 0), vec3_of(2, 0, 0));
    soup_add(&mesh, vec3_of(0, 0, 1), vec3_of(1, 0, 1), vec3_of(2, 0, 1));
    soup_add(&mesh, vec3_of(1, 1, 2), vec3_of(1, 1, 2), vec3_of(1, 1, 2));
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_SURFACE), *speck = point_shape();
    assert_near(cast_at(shape, NULL, vec3_of(-3, 0.5, 0), vec3_of(1, 0, 0)).distance, 3, 1e-13);
    assert_near(cast_at(shape, NULL, vec3_of(5, 0.5, 0), vec3_of(-1, 0, 0)).distance, 4, 1e-12);
    assert_true(cast_at(shape, NULL, vec3_of(1, 0, 0), vec3_of(1, 1, 0)).distance == 0);
    assert_int_equal(cast_at(shape, NULL, vec3_of(0.5, -3, 1), vec3_of(0, 1, 0)).triangle, 1);
    assert_int_equal(cast_at(shape, NULL, vec3_of(2, 3, 5), vec3_of(-1, -2, -3)).triangle, 2);
    assert_true(cast_at(shape, NULL, vec3_of(-3, 0.5, 1e-12), vec3_of(1, 0, 0)).distance ==
                INFINITY);
    assert_near(cast_at(speck, NULL, vec3_of(2, 3, 6), vec3_of(-2, -3, -6)).distance, 7, 1e-14);
    assert_true(cast_at(speck, NULL, vec3_of(2, 3, 6), vec3_of(-2, -3, -6.001)).distance ==
                INFINITY);
    carom_shape_release(shape);
    carom_shape_release(speck);
    soup_free(&mesh);
}

TEST(a_ray_along_a_face_takes_the_normal_of_the_face_it_runs_into)
{
    carom_shape *cube = cube_shape(1);
    for (int i = 0; i < 4; i++) {
        const double x = i % 2 ? 1 : -1, z = i / 2 ? 1 : -1;
        const carom_ray_hit hit = cast_at(cube, NULL, vec3_of(3 * x, 0.25, z), vec3_of(-x, 0, 0));
        assert_true(hit.distance == 2);
        assert_close(hit.normal, vec3_of(x, 0, 0), 0);
    }
    carom_shape_release(cube);
}

/* The origins lie exactly on lines along (2, 3, 6), through targets a 64th from the outline. */
TEST(rays_from_very_far_away_keep_their_line)
{
    carom_shape *shapes[2] = {cube_shape(1)};
    assert_ok(carom_box_create(vec3_splat(2), &shapes[1]));
    const vec3 direction = {-2, -3, -6};
    for (int i = 0; i < 2 * 25; i++) {
        const double far = ldexp(1, 3 * (i / 2));
        const vec3 origin = scaled(direction, -far), target = {0.3, 1 - 1.0 / 64, 1};
        const carom_pose aimed = pose_at(negated(target)),
                         wide = pose_at(vec3_of(1 + 1.0 / 64, 0, -1));
        const carom_ray_hit hit = cast_at(shapes[i % 2], &aimed, origin, direction);
        assert_near(hit.distance, 7 * far, 1e-14 * far);
        assert_close(hit.point, vec3_splat(0), 1e-13 + 1e-29 * far);
        assert_close(hit.normal, vec3_of(0, 0, 1), 0);
        assert_true(cast_at(shapes[i % 2], &wide, origin, direction).distance == INFINITY);
    }
    carom_shape_release(shapes[0]);
    carom_shape_release(shapes[1]);
}

TEST(bad_rays_are_named)
{
    carom_shape *cube = cube_shape(1);
    carom_ray_hit hit = {.distance = 7};
    const vec3 zero = vec3_splat(0), up = {0, 0, 1};
    assert_fails(carom_raycast(cube, NULL, zero, zero, 1, &hit), CAROM_INVALID_INPUT,
                 "direction is zero");
    assert_fails(carom_raycast(cube, NULL, zero, vec3_of(1, NAN, 0), 1, &hit), CAROM_INVALID_INPUT,
                 "direction is not finite");
    assert_fails(carom_raycast(cube, NULL, vec3_splat(INFINITY), up, 1, &hit), CAROM_INVALID_INPUT,
                 "origin");
    assert_fails(carom_raycast(cube, NULL, zero, up, -1, &hit), CAROM_INVALID_INPUT, "negative");
    assert_fails(carom_raycast(cube, NULL, zero, up, NAN, &hit), CAROM_INVALID_INPUT, "NaN");
    assert_true(hit.distance == 7);
    carom_shape_release(cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_shapes_are_met_at_their_first_surface),
        cmocka_unit_test(closed_forms_hold_from_outside_and_inside),
        cmocka_unit_test(a_half_space_is_met_from_either_side),
        cmocka_unit_test(a_mesh_matches_exact_brute_force),
        cmocka_unit_test(no_ray_slips_through_a_shared_edge_or_corner),
        cmocka_unit_test(no_ray_slips_between_parts_that_abut),
        cmocka_unit_test(triangles_seen_edge_on_or_without_area_are_met),
        cmocka_unit_test(a_ray_along_a_face_takes_the_normal_of_the_face_it_runs_into),
        cmocka_unit_test(rays_from_very_far_away_keep_their_line),
        cmocka_unit_test(bad_rays_are_named),
    };
    return RUN_TESTS(tests);
}
