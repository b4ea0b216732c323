/* Which meshes are solids, and what is inside them. */
#include "bounds/volumes/aabb.h"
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

static void shuffle(soup *mesh, generator *random)
{
    for (uint32_t i = mesh->count; i > 1; i--) {
        const uint32_t other = random_below(random, i);
        const loose_triangle kept = mesh->triangles[other];
        mesh->triangles[other] = mesh->triangles[i - 1];
        mesh->triangles[i - 1] = kept;
    }
}

static void add_copy(soup *mesh, bool flipped)
{
    const uint32_t count = mesh->count;
    for (uint32_t i = 0; i < count; i++) {
        const loose_triangle copy = mesh->triangles[i];
        soup_add(mesh, copy.corners[0], copy.corners[1], copy.corners[2]);
    }
    if (flipped) soup_flip(mesh, count, 2 * count);
}

/* Of one of the 27 unit cells from the origin to (3, 3, 3). */
static vec3 cell_middle(int index)
{
    const div_t layer = div(index, 9), row = div(layer.rem, 3);
    return vec3_of(row.rem + 0.5, row.quot + 0.5, layer.quot + 0.5);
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
            const vec3 *c =
                single.triangles[interleaved        ? i / 2
                                 : i < single.count ? i
                                                    : i - single.count]
                    .corners;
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
            samples[i] = (sample){cell_middle(i), i == 0 || random_below(&random, 2)};
            if (samples[i].inside) soup_add_cube(&mesh, samples[i].point, 0.5);
            cubes += samples[i].inside;
        }
        if (round % 3 == 1) flip_some(&mesh, &random, 3);
        if (round % 3 == 2) shuffle(&mesh, &random);
        const carom_mesh_info info = check(&mesh, CAROM_FILL_AUTO, samples, 27);
        assert_true(info.solid);
        assert_near(info.volume, cubes, 1e-12);
        assert_int_equal(info.shells, cubes);
    }
}

TEST(cracks_are_closed_up_to_a_ten_thousandth_of_the_size)
{
    generator random = seeded(3);
    for (int wide = 0; wide < 2; wide++) {
        soup mesh = {0};
        soup_add_torus(&mesh, 1, 0.3, 16, 12);
        for (uint32_t i = 0; i < 3 * mesh.count; i++) {
            vec3 *corner = &mesh.triangles[i / 3].corners[i % 3];
            *corner = add(*corner, random_point(&random, wide ? 1e-3 : 7e-5));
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

/* A box of whole units. With `tiled`, each face is made of unit squares. */
static void add_block(soup *mesh, vec3 lower, vec3 upper, bool tiled)
{
    if (!tiled) {
        soup_add_box(mesh, lower, upper);
        return;
    }
    soup cubes = {0};
    for (int i = 0; i < 27; i++)
        if (aabb_overlap((aabb){lower, upper}, (aabb){cell_middle(i), cell_middle(i)}))
            soup_add_cube(&cubes, cell_middle(i), 0.5);
    for (uint32_t i = 0; i < cubes.count; i++) {
        const vec3 *c = cubes.triangles[i].corners, middle = combined(vec3_splat(1.0 / 3), c);
        if (largest(highest(sub(lower, middle), sub(middle, upper))) > -0.1)
            soup_add(mesh, c[0], c[1], c[2]);
    }
    soup_free(&cubes);
}

enum {
    SHUFFLED = 1,
    MIRRORED = 2,
    FLIPPED = 4,
    TILED = 8,
    SOME_TILED = 16,
    DOUBLED = 32,
    FLAWS = 64
};

/* It is never the middle cell alone, which could be a void. */
static void add_random_block(soup *mesh, generator *random, int flaws, sample samples[27])
{
    const vec3 lower = {random_below(random, 2), random_below(random, 2), random_below(random, 2)};
    const vec3 sides = {1 + random_below(random, 2), 1 + random_below(random, 2), 2};
    const aabb block = {lower, add(lower, sides)};
    const uint32_t first = mesh->count;
    add_block(mesh, block.lower, block.upper,
              flaws & SOME_TILED ? random_below(random, 2) : flaws & TILED);
    if (flaws & MIRRORED && random_below(random, 2)) soup_flip(mesh, first, mesh->count);
    for (int i = 0; i < 27; i++)
        samples[i].inside |= aabb_overlap(block, (aabb){cell_middle(i), cell_middle(i)});
}

TEST(overlapping_parts_that_share_edges_are_united)
{
    generator random = seeded(4);
    for (int round = 0; round < 20 * FLAWS; round++) {
        const int flaws = round % FLAWS;
        soup mesh = {0};
        sample samples[27];
        for (int i = 0; i < 27; i++) samples[i] = (sample){cell_middle(i), false};
        const uint32_t blocks = 2 + random_below(&random, 2);
        for (uint32_t i = 0; i < blocks; i++) add_random_block(&mesh, &random, flaws, samples);
        double volume = 0;
        for (int i = 0; i < 27; i++) volume += samples[i].inside;
        if (flaws & FLIPPED) flip_some(&mesh, &random, 12);
        if (flaws & DOUBLED) add_copy(&mesh, true);
        if (flaws & SHUFFLED) shuffle(&mesh, &random);
        const carom_mesh_info info = check(&mesh, CAROM_FILL_AUTO, samples, 27);
        assert_near(info.volume, volume, 1e-12);
    }
}

TEST(one_flipped_triangle_changes_nothing_among_four_cubes)
{
    generator random = seeded(5);
    for (uint32_t round = 0; round < 96; round++) {
        soup mesh = {0};
        for (int i = 0; i < 4; i++) soup_add_cube(&mesh, vec3_of(i & 1, i >> 1, 0), 0.5);
        soup_flip(&mesh, round / 2, round / 2 + 1);
        if (round % 2) shuffle(&mesh, &random);
        const carom_mesh_info info =
            CHECK(&mesh, CAROM_FILL_AUTO, {ORIGIN, true}, {{1, 1, 0}, true});
        assert_int_equal(info.shells, 4);
        assert_near(info.volume, 4, 1e-12);
    }
}

TEST(a_shell_that_leaves_another_through_shared_edges_is_no_void)
{
    soup mesh = {0};
    add_block(&mesh, ORIGIN, vec3_of(3, 3, 2), true);
    const uint32_t first = mesh.count;
    add_block(&mesh, vec3_splat(1), vec3_of(2, 2, 3), true);
    soup_flip(&mesh, first, mesh.count);
    assert_int_equal(
        CHECK(&mesh, CAROM_FILL_AUTO, {{1.5, 1.5, 1.5}, true}, {{1.5, 1.5, 2.5}, true}).shells, 2);
}

static void add_void(soup *mesh, vec3 centre, double half)
{
    soup_add_cube(mesh, centre, half);
    soup_flip(mesh, mesh->count - 12, mesh->count);
}

TEST(voids_that_overlap_empty_their_host_alone)
{
    for (int shift = 0; shift < 2; shift++) {
        soup mesh = {0};
        soup_add_cube(&mesh, ORIGIN, 5);
        add_void(&mesh, vec3_splat(shift), 2);
        add_void(&mesh, vec3_splat(-shift), 2);
        soup_add_box(&mesh, vec3_of(-0.5, -0.5, -8), vec3_of(0.5, 0.5, 8));
        assert_int_equal(CHECK(&mesh, CAROM_FILL_AUTO, {ORIGIN, true}, {{0.8, 0.7, 0}, false},
                               {vec3_splat(1.5), false}, {vec3_splat(4), true})
                             .shells,
                         2);
    }
}

TEST(shells_may_be_nested_to_any_depth)
{
    soup mesh = {0};
    sample samples[100];
    for (uint32_t i = 0; i < COUNT_OF(samples); i++) {
        (i % 2 ? soup_add_cube : add_void)(&mesh, ORIGIN, i + 1);
        samples[i] = (sample){{i + 0.5, 0.1, 0.2}, i % 2};
    }
    assert_int_equal(check(&mesh, CAROM_FILL_AUTO, samples, COUNT_OF(samples)).shells, 50);
}

TEST(a_void_belongs_to_its_host_beside_an_open_shell)
{
    for (carom_fill fill = CAROM_FILL_AUTO; fill <= CAROM_FILL_SOLID; fill++) {
        soup mesh = {0};
        soup_add_cube(&mesh, ORIGIN, 5);
        add_void(&mesh, ORIGIN, 3);
        soup_add(&mesh, vec3_of(9, 0, 0), vec3_of(9, 1, 0), vec3_of(9, 0, 1));
        const carom_mesh_info info = CHECK(&mesh, fill, {ORIGIN, false}, {{4, 0, 0}, true});
        assert_int_equal(info.shells, 2);
        assert_near(info.volume, 1000 - 216, 1e-12);
    }
}

TEST(a_doubled_surface_with_a_hole_is_filled)
{
    generator random = seeded(6);
    for (uint32_t round = 0; round < 48; round++) {
        soup mesh = {0};
        soup_add_cube(&mesh, ORIGIN, 1);
        mesh.count -= 1 + round / 4 % 2;
        add_copy(&mesh, round & 1);
        if (round & 2) shuffle(&mesh, &random);
        CHECK(&mesh, CAROM_FILL_SOLID, {ORIGIN, true}, {{0.9, 0.8, 0.7}, true});
    }
}

TEST(two_sided_parts_with_holes_may_share_an_edge)
{
    generator random = seeded(7);
    for (uint32_t round = 0; round < 200; round++) {
        soup mesh = {0};
        soup_add_box(&mesh, ORIGIN, vec3_of(3, 1, 1));
        soup_add_box(&mesh, vec3_of(0, 1, 0), vec3_of(3, 2, 2));
        shuffle(&mesh, &random);
        mesh.count--;
        add_copy(&mesh, true);
        shuffle(&mesh, &random);
        CHECK(&mesh, CAROM_FILL_SOLID, {{1, 0.5, 0.5}, true}, {{1, 1.5, 1}, true},
              {{1, 0.5, 1.5}, false});
    }
}

TEST(filled_shells_are_turned_one_by_one)
{
    for (int round = 0; round < 4; round++) {
        soup mesh = {0};
        add_void(&mesh, vec3_of(2, 0, 0), 1.5);
        soup_add_cube(&mesh, ORIGIN, 2);
        if (round & 1) mesh.count--;
        if (round & 2) soup_add(&mesh, vec3_of(9, 0, 0), vec3_of(9, 1, 0), vec3_of(9, 0, 1));
        const carom_mesh_info info = CHECK(&mesh, CAROM_FILL_SOLID, {{1, 0, 0}, true},
                                           {{3, 0, 0}, true}, {{5, 0, 0}, false});
        assert_near(info.volume, 64 + 27 - 1.5 * 3 * 3, 1e-12);
    }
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
        cmocka_unit_test(cracks_are_closed_up_to_a_ten_thousandth_of_the_size),
        cmocka_unit_test(a_ray_through_a_crack_does_not_leak),
        cmocka_unit_test(a_vertex_on_an_edge_is_no_hole),
        cmocka_unit_test(collapsed_triangles_belong_to_the_shell_that_they_touch),
        cmocka_unit_test(overlapping_parts_that_share_edges_are_united),
        cmocka_unit_test(one_flipped_triangle_changes_nothing_among_four_cubes),
        cmocka_unit_test(a_shell_that_leaves_another_through_shared_edges_is_no_void),
        cmocka_unit_test(voids_that_overlap_empty_their_host_alone),
        cmocka_unit_test(shells_may_be_nested_to_any_depth),
        cmocka_unit_test(a_void_belongs_to_its_host_beside_an_open_shell),
        cmocka_unit_test(a_doubled_surface_with_a_hole_is_filled),
        cmocka_unit_test(two_sided_parts_with_holes_may_share_an_edge),
        cmocka_unit_test(filled_shells_are_turned_one_by_one),
    };
    return RUN_TESTS(tests);
}
