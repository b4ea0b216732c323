/* Which meshes are solids, and what is inside them. */
#include "support/meshes.h"

static const vec3 ORIGIN = {0, 0, 0};

typedef struct sample {
    vec3 point;
    bool inside;
} sample;

/* Builds the mesh, checks the samples and frees the soup. */
static carom_mesh_info check(soup *mesh, carom_fill fill, const sample *samples, size_t count)
{
    carom_shape *shape = soup_shape(mesh, fill);
    for (size_t i = 0; i < count; i++)
        if (shape_holds(shape, samples[i].point) != samples[i].inside)
            FAIL_TEST("sample %zu is wrong", i);
    carom_mesh_info info;
    assert_ok(carom_mesh_describe(shape, &info));
    carom_shape_release(shape);
    soup_free(mesh);
    return info;
}

#define CHECK(mesh, fill, ...)                                                                     \
    check((mesh), (fill), (const sample[]){__VA_ARGS__}, COUNT_OF(((const sample[]){__VA_ARGS__})))

static void flip_some(soup *mesh, generator *random, uint32_t one_in)
{
    for (uint32_t i = 0; i < mesh->count; i++)
        if (random_below(random, one_in) == 0) soup_flip(mesh, i, i + 1);
}

TEST(a_cube_is_solid_whichever_way_its_triangles_face)
{
    generator random = seeded(1);
    for (uint32_t round = 0; round < 20; round++) {
        soup mesh = {0};
        soup_add_cube(&mesh, ORIGIN, 1);
        if (round > 0) flip_some(&mesh, &random, round == 1 ? 1 : 2);
        const carom_mesh_info info = CHECK(&mesh, CAROM_FILL_AUTO, {ORIGIN, true},
                                           {{1, 1, 1}, true}, {{1.001, 0, 0}, false});
        assert_true(info.solid && info.shells == 1 && info.vertices == 8 &&
                    (round > 1 || info.closed));
        assert_near(info.volume, 8, 1e-14);
        assert_near(info.area, 24, 1e-14);
    }
}

TEST(the_fill_overrides_what_the_edges_say)
{
    for (carom_fill fill = CAROM_FILL_AUTO; fill <= CAROM_FILL_SURFACE; fill++) {
        soup mesh = {0};
        soup_add_cube(&mesh, ORIGIN, 1);
        assert_true(CHECK(&mesh, fill, {ORIGIN, fill != CAROM_FILL_SURFACE}).closed);
        soup_add_cube(&mesh, ORIGIN, 1);
        mesh.count -= 2;
        const carom_mesh_info info = CHECK(&mesh, fill, {{0, 0, 0.9}, fill == CAROM_FILL_SOLID});
        assert_true(!info.closed && info.solid == (fill == CAROM_FILL_SOLID));
        assert_near(info.volume, info.solid ? 8 : 0, 1e-14);
    }
}

TEST(nested_shells_alternate_only_if_they_face_apart)
{
    for (uint32_t flips = 0; flips < 8; flips++) {
        soup mesh = {0};
        const bool inward[3] = {flips & 1, flips & 2, flips & 4};
        const double halves[3] = {2, 1, 3}; /* The middle, the inner and the outer one. */
        for (uint32_t i = 0; i < 3; i++) {
            soup_add_cube(&mesh, ORIGIN, halves[i]);
            if (inward[i]) soup_flip(&mesh, 12 * i, 12 * i + 12);
        }
        const bool hollow = inward[0] != inward[2];
        const carom_mesh_info info = CHECK(&mesh, CAROM_FILL_AUTO, {{2.5, 0, 0}, true},
                                           {{1.5, 0, 0}, !hollow}, {ORIGIN, true});
        if (hollow) assert_near(info.volume, 216 - 64 + 8, 1e-12);
        if (hollow) assert_int_equal(info.shells, 2);
    }
}

TEST(shells_that_cross_are_united_even_if_they_face_apart)
{
    soup mesh = {0};
    soup_add_cube(&mesh, ORIGIN, 2);
    soup_add_box(&mesh, vec3_of(-1.5, -1, -1), vec3_of(2.5, 1, 1));
    soup_flip(&mesh, 12, 24);
    assert_int_equal(
        CHECK(&mesh, CAROM_FILL_AUTO, {ORIGIN, true}, {{2.2, 0, 0}, true}, {{2.2, 1.5, 0}, false})
            .shells,
        2);
}

TEST(doubled_and_double_sided_meshes_are_full)
{
    for (int backs = 0; backs < 4; backs++) {
        soup single = {0}, mesh = {0};
        soup_add_torus(&single, 1, 0.3, 9, 7);
        for (uint32_t i = 0; i < 2 * single.count; i++) {
            const bool interleaved = backs & 2;
            const vec3 *c = single.triangles[interleaved ? i / 2 : i % single.count].corners;
            soup_add(&mesh, c[0], c[1], c[2]);
            if (backs & 1 && (interleaved ? i % 2 : i >= single.count)) soup_flip(&mesh, i, i + 1);
        }
        assert_true(
            CHECK(&mesh, CAROM_FILL_AUTO, {{1, 0, 0}, true}, {{0, -1, 0}, true}, {ORIGIN, false})
                .solid);
        soup_free(&single);
    }
}

TEST(cubes_that_share_faces_and_edges_keep_their_material)
{
    generator random = seeded(2);
    for (int round = 0; round < 60; round++) {
        soup mesh = {0};
        sample samples[27];
        uint32_t cubes = 0;
        for (int i = 0; i < 27; i++) {
            const div_t layer = div(i, 9), row = div(layer.rem, 3);
            samples[i] = (sample){vec3_of(row.rem, row.quot, layer.quot),
                                  i == 0 || random_below(&random, 2)};
            if (samples[i].inside) soup_add_cube(&mesh, samples[i].point, 0.5);
            cubes += samples[i].inside;
        }
        if (round % 3 == 1) flip_some(&mesh, &random, 3);
        for (uint32_t i = mesh.count; round % 3 == 2 && i > 1; i--) {
            const uint32_t other = random_below(&random, i);
            const loose_triangle kept = mesh.triangles[other];
            mesh.triangles[other] = mesh.triangles[i - 1];
            mesh.triangles[i - 1] = kept;
        }
        const carom_mesh_info info = check(&mesh, CAROM_FILL_AUTO, samples, 27);
        assert_true(info.solid);
        if (round % 3 != 1) assert_near(info.volume, cubes, 1e-12);
        if (round % 3 == 0) assert_int_equal(info.shells, cubes);
    }
}

TEST(cracks_are_ignored_up_to_a_millionth_of_the_size)
{
    generator random = seeded(3);
    for (int wide = 0; wide < 2; wide++) {
        soup mesh = {0};
        soup_add_torus(&mesh, 1, 0.3, 16, 12);
        for (uint32_t i = 0; i < 3 * mesh.count; i++) {
            vec3 *corner = &mesh.triangles[i / 3].corners[i % 3];
            *corner = add(*corner, random_point(&random, wide ? 1e-5 : 7e-7));
        }
        const carom_mesh_info info =
            CHECK(&mesh, CAROM_FILL_AUTO, {{1, 0, 0}, !wide}, {ORIGIN, false});
        assert_true(!info.closed && info.solid == !wide && (wide || info.shells == 1));
    }
}

/* Points are put where the first ray that is tried leaves through the crack. */
TEST(a_ray_through_a_crack_does_not_leak)
{
    const vec3 first_ray = {0.3191725133961644, 0.1710436067037892, 0.0497004779019702};
    soup mesh = {0};
    soup_add_cube(&mesh, ORIGIN, 1);
    for (int i = 0; i < 3; i++) mesh.triangles[2].corners[i].y += 1e-6;
    const vec3 crack = {1, 5e-7, 0};
    assert_true(CHECK(&mesh, CAROM_FILL_AUTO, {along(crack, first_ray, -1), true},
                      {along(crack, first_ray, -3), true})
                    .solid);
}

TEST(a_vertex_on_an_edge_is_no_hole)
{
    soup mesh = {0};
    soup_add_cube(&mesh, ORIGIN, 1);
    const loose_triangle whole = mesh.triangles[--mesh.count];
    const vec3 *c = whole.corners, span = sub(c[2], c[1]);
    for (int i = 0; i < 3; i++)
        soup_add(&mesh, c[0], along(c[1], span, i / 3.0), along(c[1], span, (i + 1) / 3.0));
    const carom_mesh_info info = CHECK(&mesh, CAROM_FILL_AUTO, {ORIGIN, true});
    assert_true(info.solid && !info.closed && info.shells == 1);
    assert_near(info.volume, 8, 1e-14);
}

TEST(collapsed_triangles_belong_to_the_shell_that_they_touch)
{
    soup mesh = {0};
    soup_add(&mesh, vec3_splat(1), vec3_splat(1), vec3_splat(1));
    soup_add_cube(&mesh, ORIGIN, 1);
    soup_add(&mesh, vec3_splat(3), vec3_splat(3), vec3_splat(1));
    const carom_mesh_info info =
        CHECK(&mesh, CAROM_FILL_AUTO, {ORIGIN, true}, {{2, 2, 2}, true}, {{2, 2, 1}, false});
    assert_true(info.solid && info.shells == 1 && info.triangles == 14);
}

TEST(holes_are_filled_by_the_winding_number)
{
    generator random = seeded(4);
    soup whole = {0}, mesh = {0};
    soup_add_torus(&whole, 1, 0.45, 12, 8);
    for (uint32_t i = 0; i < whole.count; i++) {
        const vec3 *c = whole.triangles[i].corners;
        if (i > 40 && random_below(&random, 6) != 0) soup_add(&mesh, c[0], c[1], c[2]);
    }
    sample samples[1000];
    int inside = 0;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i].point = random_point(&random, 1.4);
        samples[i].point.z *= 0.3;
        samples[i].inside = fabs(soup_winding(&mesh, samples[i].point)) >= 0.5;
        inside += samples[i].inside;
    }
    assert_in_range(inside, 100, 900);
    check(&mesh, CAROM_FILL_SOLID, samples, COUNT_OF(samples));
    soup_free(&whole);
}

TEST(a_rod_through_both_holes_of_a_filled_tube_collides)
{
    soup tube = {0}, rod = {0};
    soup_add_box(&tube, vec3_of(-1, -1, -3), vec3_of(1, 1, 3));
    tube.count -= 4;
    soup_add_box(&rod, vec3_of(-0.1, -0.1, -90), vec3_of(0.1, 0.1, 90));
    carom_shape *filled = soup_shape(&tube, CAROM_FILL_SOLID),
                *through = soup_shape(&rod, CAROM_FILL_AUTO);
    bool collides = false;
    assert_ok(carom_collide(filled, NULL, through, NULL, 0, &collides));
    assert_true(collides);
    carom_shape_release(filled);
    carom_shape_release(through);
    soup_free(&tube);
    soup_free(&rod);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_is_solid_whichever_way_its_triangles_face),
        cmocka_unit_test(the_fill_overrides_what_the_edges_say),
        cmocka_unit_test(nested_shells_alternate_only_if_they_face_apart),
        cmocka_unit_test(shells_that_cross_are_united_even_if_they_face_apart),
        cmocka_unit_test(doubled_and_double_sided_meshes_are_full),
        cmocka_unit_test(cubes_that_share_faces_and_edges_keep_their_material),
        cmocka_unit_test(cracks_are_ignored_up_to_a_millionth_of_the_size),
        cmocka_unit_test(a_ray_through_a_crack_does_not_leak),
        cmocka_unit_test(a_vertex_on_an_edge_is_no_hole),
        cmocka_unit_test(collapsed_triangles_belong_to_the_shell_that_they_touch),
        cmocka_unit_test(holes_are_filled_by_the_winding_number),
        cmocka_unit_test(a_rod_through_both_holes_of_a_filled_tube_collides),
    };
    return RUN_TESTS(tests);
}
