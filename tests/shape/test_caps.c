/* Meshes that are filled in spite of holes, and the caps that close them. */
#include "shape/mesh/mesh.h"
#include "support/meshes.h"

static double cap_area(const carom_shape *shape)
{
    const triangle_mesh *mesh = as_mesh(shape);
    double area = 0;
    for (uint32_t i = mesh->info.triangles; i < triangles_with_caps(mesh); i++) {
        vec3 corners[3];
        centred_corners(mesh, i, corners);
        area += norm(area_vector(corners)) / 2;
    }
    return area;
}

static carom_mesh_info info_of(const carom_shape *shape)
{
    carom_mesh_info info;
    assert_ok(carom_mesh_describe(shape, &info));
    return info;
}

/* Builds the mesh and frees the soup. */
static carom_shape *filled(soup *mesh)
{
    carom_shape *shape = soup_shape(mesh, CAROM_FILL_SOLID);
    soup_free(mesh);
    return shape;
}

TEST(distance_is_measured_to_the_span_of_a_hole)
{
    soup mesh = {0};
    soup_add_cube(&mesh, vec3_splat(0), 5);
    mesh.count -= 2;
    carom_shape *cup = filled(&mesh), *probe = cube_shape(0.25);
    const carom_pose above = pose_at(vec3_of(1, 2, 5.5));
    carom_separation gap;
    assert_ok(carom_distance(cup, NULL, probe, &above, INFINITY, &gap));
    assert_near(gap.distance, 0.25, 1e-12);
    assert_near(gap.point_a.z, 5, 1e-12);
    const carom_mesh_info info = info_of(cup);
    assert_true(info.triangles == 10 && info.shells == 1 && info.area == 500 && !info.closed);
    carom_shape_release(cup);
    carom_shape_release(probe);
}

TEST(points_rays_and_mass_see_a_cap_but_do_not_name_it)
{
    for (int inward = 0; inward < 2; inward++) {
        soup mesh = {0};
        soup_add_box(&mesh, vec3_splat(0), vec3_of(4, 6, 2));
        mesh.count -= 2;
        if (inward) soup_flip(&mesh, 0, mesh.count);
        carom_shape *cup = filled(&mesh);

        carom_nearest nearest;
        assert_ok(carom_signed_distance(cup, NULL, vec3_of(1, 2, 1.75), &nearest));
        assert_near(nearest.distance, -0.25, 1e-12);
        assert_true(nearest.triangle == CAROM_NO_INDEX && nearest.gradient.z > 0.999);
        carom_ray_hit hit;
        assert_ok(carom_raycast(cup, NULL, vec3_of(1, 2, 5), vec3_of(0, 0, -1), INFINITY, &hit));
        assert_near(hit.distance, 3, 1e-12);
        assert_true(hit.triangle == CAROM_NO_INDEX && hit.normal.z > 0.999);
        carom_mass mass;
        assert_ok(carom_shape_mass(cup, &mass));
        assert_near(mass.volume, 48, 1e-12);
        assert_near(mass.center_of_mass.z, 1, 1e-12);
        carom_shape_release(cup);
    }
}

TEST(a_rod_through_both_caps_collides_but_crosses_no_triangle)
{
    soup tube = {0}, rod = {0};
    soup_add_box(&tube, vec3_of(-1, -1, -3), vec3_of(1, 1, 3));
    tube.count -= 4;
    soup_add_box(&rod, vec3_of(-0.1, -0.1, -90), vec3_of(0.1, 0.1, 90));
    soup_add_box(&tube, vec3_of(-0.1, -0.1, -90), vec3_of(0.1, 0.1, 90));
    carom_shape *both = soup_shape(&tube, CAROM_FILL_SOLID);
    tube.count = 8;
    carom_shape *a = filled(&tube), *b = filled(&rod);

    bool collides = false;
    carom_index_pairs pairs = {0};
    carom_near_pairs near = {0};
    assert_ok(carom_collide(a, NULL, b, NULL, 0, &collides));
    assert_true(collides);
    assert_ok(carom_mesh_crossings(a, NULL, b, NULL, &pairs));
    assert_int_equal(pairs.count, 0);
    assert_ok(carom_mesh_near(b, NULL, a, NULL, 0.5, &near));
    assert_int_equal(near.count, 0);
    assert_ok(carom_mesh_self_intersections(NULL, both, &pairs));
    assert_int_equal(pairs.count, 0);
    carom_free(pairs.items);
    carom_free(near.items);
    carom_shape_release(a);
    carom_shape_release(b);
    carom_shape_release(both);
}

/* Caps that close the mesh and have no more area than the hole must cover just the hole. */
TEST(flat_holes_are_spanned_exactly_around_their_islands)
{
    generator random = seeded(1);
    for (int round = 0; round < 300; round++) {
        soup mesh = {0};
        const double dent = round % 3 * 0.3;
        double area = soup_add_wall(
            &mesh, &random, (wall_plan){{0, 0, 0}, 12, dent, 12 + random_below(&random, 40)});
        uint32_t walls = 1;
        for (int i = 0; i < 9; i++) {
            const div_t place = div(i, 3);
            wall_plan bore = {{2 * place.quot - 2, 2 * place.rem - 2, 0},
                              -0.95,
                              dent,
                              8 + random_below(&random, 9)};
            for (uint32_t depth = random_below(&random, 4); depth > 0; depth--, walls++) {
                area += soup_add_wall(&mesh, &random, bore);
                bore.radius *= -0.3;
            }
        }
        const carom_pose pose = round % 2 ? random_pose(&random, 100) : pose_at(vec3_splat(0));
        for (uint32_t i = 0; i < 3 * mesh.count; i++)
            mesh.triangles[i / 3].corners[i % 3] =
                posed_point(&pose, mesh.triangles[i / 3].corners[i % 3]);
        carom_shape *shape = filled(&mesh);
        assert_near(cap_area(shape), 2 * area, 1e-9);
        assert_near(info_of(shape).volume, area, 1e-9);
        assert_int_equal(info_of(shape).shells, walls);
        carom_shape_release(shape);
    }
}

TEST(the_bore_of_a_thin_tube_stays_empty)
{
    generator random = seeded(2);
    soup mesh = {0};
    const double area = soup_add_wall(&mesh, &random, (wall_plan){{0, 0, 0}, 1, 0, 2000}) +
                        soup_add_wall(&mesh, &random, (wall_plan){{0, 0, 0}, -0.999, 0, 700});
    carom_shape *tube = filled(&mesh);
    assert_near(cap_area(tube), 2 * area, 1e-12);
    assert_true(shape_holds(tube, vec3_of(0, 0.9995, 0.5)));
    assert_false(shape_holds(tube, vec3_of(0, 0.99, 0.5)));
    carom_shape_release(tube);
}

/* Checks the points whose winding number in `oracle` is further than `doubt` from one half. */
static void compare_with_winding(const carom_shape *shape, const soup *oracle, double doubt,
                                 generator *random)
{
    int inside = 0, outside = 0;
    for (int i = 0; i < 400; i++) {
        const vec3 point = times(random_point(random, 1.45), vec3_of(1, 1, 0.3));
        const double winding = fabs(soup_winding(oracle, point));
        if (fabs(winding - 0.5) < doubt) continue;
        if (shape_holds(shape, point) != (winding > 0.5))
            FAIL_TEST("wrong at a winding of %g", winding);
        ++*(winding > 0.5 ? &inside : &outside);
    }
    assert_true(inside > 40 && outside > 40);
}

TEST(what_has_a_winding_number_of_one_half_is_material)
{
    generator random = seeded(3);
    for (uint32_t one_in = 2; one_in < 10; one_in++) {
        soup whole = {0}, mesh = {0};
        soup_add_torus(&whole, 1, 0.45, 12, 8);
        for (uint32_t i = 0; i < whole.count; i++) {
            const vec3 *c = whole.triangles[i].corners;
            if (i > 40 && random_below(&random, one_in) != 0) soup_add(&mesh, c[0], c[1], c[2]);
        }
        carom_shape *shape = soup_shape(&mesh, CAROM_FILL_SOLID);
        int inside = 0;
        for (int i = 0; i < 1000; i++) {
            const vec3 point = times(random_point(&random, 1.4), vec3_of(1, 1, 0.3));
            if (fabs(soup_winding(&mesh, point)) < 0.5) continue;
            assert_true(shape_holds(shape, point));
            inside++;
        }
        assert_true(inside > 20);
        carom_shape_release(shape);
        soup_free(&whole);
        soup_free(&mesh);
    }
}

TEST(a_soup_is_stitched_into_one_surface)
{
    generator random = seeded(4);
    for (int round = 0; round < 6; round++) {
        soup mesh = {0};
        soup_add_torus(&mesh, 1, 0.45, 24, 12);
        carom_shape *whole = soup_shape(&mesh, CAROM_FILL_AUTO);
        const double gap = round % 3 == 2 ? 0.1 : 8e-3;
        soup_shrink_triangles(&mesh, 0, gap);
        for (uint32_t i = 0; i < 3 * mesh.count && round >= 3; i++) {
            vec3 *corner = &mesh.triangles[i / 3].corners[i % 3];
            *corner = add(*corner, random_point(&random, gap / 20));
        }
        for (uint32_t i = 0; i < mesh.count && round % 3 == 1; i += 3) soup_flip(&mesh, i, i + 1);
        carom_shape *shape = soup_shape(&mesh, CAROM_FILL_SOLID);
        for (uint32_t i = 0; i < mesh.count && round % 3 == 1; i += 3) soup_flip(&mesh, i, i + 1);

        assert_true(as_mesh(shape)->pieces.count == 1 &&
                    (gap > 0.01 || as_mesh(shape)->rims.count == 0));
        assert_int_equal(info_of(shape).shells, mesh.count);
        assert_near(info_of(shape).volume, info_of(whole).volume, gap);
        assert_true(cap_area(shape) < 4 * gap * info_of(whole).area);
        compare_with_winding(shape, &mesh, 0.2, &random);
        carom_shape_release(shape);
        carom_shape_release(whole);
        soup_free(&mesh);
    }
}

TEST(sheets_too_far_apart_to_stitch_still_enclose_their_inside)
{
    generator random = seeded(5);
    soup mesh = {0};
    soup_add_torus(&mesh, 1, 0.45, 24, 12);
    for (uint32_t i = 0; i < mesh.count; i += 2) mesh.triangles[i / 2] = mesh.triangles[i];
    mesh.count /= 2;
    soup_shrink_triangles(&mesh, 0, -0.4);
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_SOLID);
    compare_with_winding(shape, &mesh, 0.2, &random);
    carom_shape_release(shape);
    soup_free(&mesh);
}

TEST(filling_is_the_same_at_any_scale)
{
    for (int exponent = -150; exponent <= 150; exponent += 150) {
        generator random = seeded(7);
        soup mesh = {0};
        soup_add_cube(&mesh, vec3_of(0, 0, 9), 1);
        soup_shrink_triangles(&mesh, 0, 1e-4);
        const double volume = 8 +
                              soup_add_wall(&mesh, &random, (wall_plan){{0, 0, 0}, 2, 0.3, 30}) +
                              soup_add_wall(&mesh, &random, (wall_plan){{0, 0, 0}, -1, 0.3, 30});
        soup_scale_and_shift(&mesh, ldexp(1, exponent), vec3_splat(ldexp(1e6, exponent - 10)));
        carom_shape *shape = filled(&mesh);
        /* Closing the cube's cracks moves its corners by up to their width. */
        assert_near(ldexp(info_of(shape).volume, -3 * exponent), volume, 2e-3);
        carom_shape_release(shape);
    }
}

/* The litter is on a coarse grid, so it shares corners, edges and planes with the cube. */
TEST(litter_never_empties_a_closed_shell)
{
    generator random = seeded(8);
    for (int round = 0; round < 1500; round++) {
        soup mesh = {0};
        soup_add_cube(&mesh, vec3_splat(0.5), 0.5);
        for (uint32_t left = 1 + random_below(&random, 25); left > 0; left--) {
            vec3 c[3];
            for (int k = 0; k < 3; k++)
                c[k] = vec3_of(random_below(&random, 3), random_below(&random, 2),
                               random_below(&random, 2));
            soup_add(&mesh, c[0], c[1], c[2]);
        }
        carom_shape *shape = filled(&mesh);
        for (int i = 0; i < 4; i++)
            if (!shape_holds(shape, add(vec3_splat(0.5), random_point(&random, 0.5))))
                FAIL_TEST("round %d has lost material", round);
        carom_shape_release(shape);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_is_measured_to_the_span_of_a_hole),
        cmocka_unit_test(points_rays_and_mass_see_a_cap_but_do_not_name_it),
        cmocka_unit_test(a_rod_through_both_caps_collides_but_crosses_no_triangle),
        cmocka_unit_test(flat_holes_are_spanned_exactly_around_their_islands),
        cmocka_unit_test(the_bore_of_a_thin_tube_stays_empty),
        cmocka_unit_test(what_has_a_winding_number_of_one_half_is_material),
        cmocka_unit_test(a_soup_is_stitched_into_one_surface),
        cmocka_unit_test(sheets_too_far_apart_to_stitch_still_enclose_their_inside),
        cmocka_unit_test(filling_is_the_same_at_any_scale),
        cmocka_unit_test(litter_never_empties_a_closed_shell),
    };
    return RUN_TESTS(tests);
}
