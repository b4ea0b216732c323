#include "base/sort.h"
#include "support/exact.h"
#include "support/meshes.h"

/* The bounds here come from rounding, since triangles need no iteration. So they are far tighter
 * than the promised accuracy. This one is 45 ulps of 1, for lengths of a few units. */
static const double ROUNDING = 1e-14;

/* `lower` and `upper` each stand back by a few times 2^-44 of the radii and 2^-47 of the offset.
 * These hold that width, for two rings of radius up to 2 and for each unit of offset. */
static const double WIDTH_OF_RINGS = 2e-12, WIDTH_PER_OFFSET = 1e-13;

typedef struct body {
    soup mesh;
    carom_shape *shape;
    carom_pose pose;
} body;

static body ring(double scale, vec3 shift, int rows, carom_fill fill)
{
    body made = {.pose = pose_at(vec3_splat(0))};
    soup_add_torus(&made.mesh, 1, 0.3, rows, 7);
    soup_scale_and_shift(&made.mesh, scale, shift);
    made.shape = soup_shape(&made.mesh, fill);
    return made;
}

static void body_free(body *b)
{
    soup_free(&b->mesh);
    carom_shape_release(b->shape);
}

static carom_separation separation(const body *a, const body *b, double cutoff)
{
    carom_separation found;
    assert_ok(carom_distance(a->shape, &a->pose, b->shape, &b->pose, cutoff, &found));
    return found;
}

static bool collide(const body *a, const body *b, double margin)
{
    bool collides = false;
    assert_ok(carom_collide(a->shape, &a->pose, b->shape, &b->pose, margin, &collides));
    return collides;
}

static double gap_of(const body *a, uint32_t i, const body *b, uint32_t j)
{
    return triangle_distance(&a->mesh.triangles[i], &a->pose, &b->mesh.triangles[j], &b->pose);
}

/* Holds both lists against every pair of triangles, and returns the least distance. */
static double check_lists(const body *a, const body *b, double margin, double tolerance)
{
    carom_index_pairs crossings = {0};
    carom_near_pairs near = {0};
    assert_ok(carom_mesh_crossings(a->shape, &a->pose, b->shape, &b->pose, &crossings));
    assert_ok(carom_mesh_near(a->shape, &a->pose, b->shape, &b->pose, margin, &near));
    assert_ok(crm_sort_pairs(&crossings));
    size_t crossing_count = 0, near_count = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < a->mesh.count; i++) {
        for (uint32_t j = 0; j < b->mesh.count; j++) {
            const double gap = gap_of(a, i, b, j);
            assert_int_equal(crm_has_pair(&crossings, (carom_index_pair){i, j}), gap < tolerance);
            crossing_count += gap < tolerance;
            near_count += gap <= margin;
            least = fmin(least, gap);
        }
    }
    assert_int_equal(crossings.count, crossing_count);
    assert_int_equal(near.count, near_count);
    for (size_t i = 0; i < near.count; i++) {
        const carom_near_pair *pair = &near.items[i];
        assert_near(pair->distance, gap_of(a, pair->a, b, pair->b), tolerance);
        assert_near(norm(sub(pair->point_b, pair->point_a)), pair->distance, tolerance);
    }
    carom_free(crossings.items);
    carom_free(near.items);
    return least;
}

static void check_apart(const body *a, const body *b, double gap, double tolerance)
{
    const carom_separation found = separation(a, b, INFINITY);
    assert_near(found.distance, gap, tolerance);
    assert_true(found.flags == 0 && found.lower > 0 && found.upper - found.lower < tolerance);
    assert_near(norm(found.normal), 1, ROUNDING);
    assert_near(norm(sub(along(found.point_a, found.normal, gap), found.point_b)), 0, tolerance);
    const loose_triangle on_a = {{found.point_a, found.point_a, found.point_a}};
    assert_near(triangle_distance(&a->mesh.triangles[found.triangle_a], &a->pose, &on_a, NULL), 0,
                tolerance);
    assert_near(gap_of(a, found.triangle_a, b, found.triangle_b), gap, tolerance);

    assert_true(collide(a, b, gap) && !collide(a, b, gap - tolerance));
    assert_near(separation(a, b, gap).distance, gap, tolerance);
    const carom_separation cut = separation(a, b, gap / 2);
    assert_true(cut.flags == CAROM_BEYOND_CUTOFF && cut.lower > gap / 2 && cut.lower <= gap);
}

TEST(all_queries_match_brute_force_at_every_scale)
{
    static const double scales[] = {1, 1e-6, 1e6, 1e-48, 1e48};
    generator random = seeded(1);
    int apart = 0;
    for (int round = 0; round < 40; round++) {
        const double scale = scales[round % 5], tolerance = WIDTH_OF_RINGS * scale;
        body a = ring(scale, random_point(&random, scale), 13, CAROM_FILL_SURFACE);
        body b = ring(scale * (round % 3 ? 1 : 0.2), vec3_splat(0), 9, CAROM_FILL_SURFACE);
        a.pose = random_pose(&random, 0.7 * scale);
        b.pose = random_pose(&random, 0.7 * scale);
        const double gap = check_lists(&a, &b, 0.3 * scale, tolerance);
        if (gap > tolerance) {
            check_apart(&a, &b, gap, tolerance);
            check_apart(&b, &a, gap, tolerance);
            apart++;
        } else {
            const carom_separation found = separation(&a, &b, INFINITY);
            assert_true(collide(&a, &b, 0) && found.lower <= 0 && found.distance < 0);
        }
        body_free(&a);
        body_free(&b);
    }
    assert_in_range(apart, 4, 36); /* Only so that both branches are taken often. */
}

TEST(far_apart_meshes_still_find_their_nearest_triangles)
{
    generator random = seeded(2);
    body a = ring(1, vec3_splat(0), 11, CAROM_FILL_AUTO),
         b = ring(0.5, vec3_splat(0), 8, CAROM_FILL_AUTO);
    for (int digits = 2; digits < 11; digits++) {
        const double reach = pow(10, digits);
        const double tolerance = WIDTH_OF_RINGS + WIDTH_PER_OFFSET * reach;
        b.pose = random_pose(&random, reach);
        check_apart(&a, &b, check_lists(&a, &b, 0, tolerance), tolerance);
    }
    body_free(&a);
    body_free(&b);
}

static void check_rationally(const body *a, const body *b)
{
    if (collide(a, b, 0)) return;
    const carom_separation found = separation(a, b, INFINITY);
    const double truth =
        exact_triangle_distance(a->mesh.triangles[found.triangle_a].corners, &a->pose,
                                b->mesh.triangles[found.triangle_b].corners, &b->pose);
    assert_true(found.lower <= truth && truth <= found.upper);
    assert_near(found.distance, truth, ROUNDING);
}

/* As in survey data: the vertices are far from their origin, or the poses are far from the world's.
 */
TEST(distance_from_the_origin_costs_no_accuracy)
{
    generator random = seeded(3);
    for (int round = 0; round < 40; round++) {
        const vec3 where = random_point(&random, 1e9);
        body both[2];
        for (int k = 0; k < 2; k++) {
            const vec3 shift = random_point(&random, pow(10, round % 10));
            both[k] = ring(1, shift, 6, CAROM_FILL_SURFACE);
            both[k].pose = random_pose(&random, 2);
            const vec3 lands = posed_point(&(carom_pose){.rotation = both[k].pose.rotation}, shift);
            both[k].pose.position = add(both[k].pose.position, sub(where, lands));
        }
        check_rationally(&both[0], &both[1]);
        for (int k = 0; k < 2; k++) body_free(&both[k]);
    }
}

TEST(a_hair_from_contact_is_decided)
{
    generator random = seeded(4);
    body a = ring(1, vec3_splat(0), 40, CAROM_FILL_AUTO),
         b = ring(1, vec3_splat(0), 31, CAROM_FILL_AUTO);
    for (int round = 0; round < 200; round++) {
        b.pose = random_pose(&random, 1);
        b.pose.position.x += 4;
        const carom_separation found = separation(&a, &b, INFINITY);
        b.pose.position = along(b.pose.position, found.normal, 1e-10 - found.distance);
        assert_false(collide(&a, &b, 0));
        assert_near(separation(&a, &b, INFINITY).distance, 1e-10, ROUNDING);
        b.pose.position = along(b.pose.position, found.normal, -1e-10);
        assert_true(collide(&a, &b, 0));
    }
    body_free(&a);
    body_free(&b);
}

TEST(a_buried_piece_collides_and_is_located)
{
    body housing = ring(1, vec3_splat(0), 12, CAROM_FILL_AUTO), parts = {.pose = housing.pose};
    soup_add_cube(&parts.mesh, vec3_splat(0), 0.1);
    soup_add_cube(&parts.mesh, vec3_of(1, 0, 0), 0.01);
    parts.shape = soup_shape(&parts.mesh, CAROM_FILL_AUTO);
    const carom_separation found = separation(&housing, &parts, 0),
                           swapped = separation(&parts, &housing, 0);
    /* The ring's facets leave over 0.2 of its tube's 0.3 around every point of the small cube, and
     * any of those points may be named. */
    assert_true(found.upper < -0.2 && swapped.upper < -0.2);
    assert_near(found.deepest.x, 1, 0.01 + ROUNDING);
    assert_near(swapped.deepest.x, 1, 0.01 + ROUNDING);
    body_free(&housing);
    body_free(&parts);
}

TEST(bad_arguments_are_named_and_never_mean_clear)
{
    carom_shape *cube = cube_shape(1);
    const carom_pose zero = {{9, 0, 0}, {0, 0, 0, 0}}, lost = {{NAN, 0, 0}, {1, 0, 0, 0}};
    bool collides = false;
    assert_fails(carom_collide(cube, NULL, cube, &zero, 0, &collides), CAROM_INVALID_INPUT,
                 "pose_b: the rotation is a zero");
    assert_true(collides);
    assert_fails(carom_collide(cube, &lost, cube, NULL, 0, &collides), CAROM_INVALID_INPUT,
                 "pose_a: the position");
    assert_fails(carom_collide(cube, NULL, cube, NULL, NAN, &collides), CAROM_INVALID_INPUT,
                 "margin");
    assert_fails(carom_collide(cube, NULL, NULL, NULL, 0, &collides), CAROM_INVALID_INPUT,
                 "shape b");

    carom_separation found;
    for (int huge = 0; huge < 2; huge++) {
        const double part = huge ? 1e300 : 1e-320;
        const carom_pose quarter_turn = {{5, 0, 0}, {part, 0, 0, part}};
        assert_ok(carom_distance(cube, NULL, cube, &quarter_turn, INFINITY, &found));
        assert_near(found.distance, 3, ROUNDING);
    }
    carom_shape_release(cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_queries_match_brute_force_at_every_scale),
        cmocka_unit_test(far_apart_meshes_still_find_their_nearest_triangles),
        cmocka_unit_test(distance_from_the_origin_costs_no_accuracy),
        cmocka_unit_test(a_hair_from_contact_is_decided),
        cmocka_unit_test(a_buried_piece_collides_and_is_located),
        cmocka_unit_test(bad_arguments_are_named_and_never_mean_clear),
    };
    return RUN_TESTS(tests);
}
