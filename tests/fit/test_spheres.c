#include "fit/spheres.h"
#include "support/meshes.h"

static bool is_covered(const carom_ball *spheres, size_t count, vec3 point)
{
    for (size_t i = 0; i < count; i++)
        if (norm(sub(point, spheres[i].center)) <= spheres[i].radius) return true;
    return false;
}

/* Centres on the faces leave the middle to the corners of the cells. A lattice of them puts many
 * cells at one corner, and some of the spheres are repeated. */
TEST(the_proof_covers_a_solid_from_any_centres)
{
    generator random = seeded(1);
    carom_shape *cube = cube_shape(1);
    for (long trial = 0; trial < cases(30); trial++) {
        carom_balls spheres = {0};
        sphere_claims claims = {0};
        for (uint32_t i = 1 + random_below(&random, 60); i > 0; i--) {
            vec3 centre = random_point(&random, 1.4);
            if (trial % 3 == 1) centre = scaled(centre, 1 / largest(magnitudes(centre)));
            if (trial % 3 == 2) centre = vec3_of(round(centre.x), round(centre.y), round(centre.z));
            assert_ok(LIST_PUSH(
                &spheres, (carom_ball){centre, trial % 2 ? 0.5 : random_between(&random, 0, 1)}));
        }
        assert_ok(crm_prove_cover(as_mesh(cube), &spheres, &claims));
        for (int i = 0; i < 4000; i++) {
            vec3 point = random_point(&random, 1);
            if (i % 3 == 1) point = scaled(point, 1 / largest(magnitudes(point)));
            if (i % 3 == 2)
                point = scaled(vec3_of(round(2 * point.x), round(2 * point.y), round(2 * point.z)),
                               0.5);
            assert_true(is_covered(spheres.items, spheres.count, point));
        }
        carom_free(spheres.items);
        carom_free(claims.points.items);
        carom_free(claims.starts);
    }
    carom_shape_release(cube);
}

TEST(a_ring_gets_a_sphere_for_each_segment)
{
    soup ring = {0};
    soup_add_torus(&ring, 1, 0.2, 48, 24);
    carom_shape *mesh = soup_shape(&ring, CAROM_FILL_AUTO), *tree = NULL;
    const carom_sphere_fit_options options = {.size = sizeof options, .count = 48};
    assert_ok(carom_fit_spheres(NULL, mesh, &options, &tree));
    carom_sphere_tree_info info;
    assert_ok(carom_sphere_tree_describe(tree, &info));
    /* Evenly spaced on the ring's axis, they reach the outer equator halfway between them. */
    const double even = sqrt(1 + 1.44 - 2.4 * cos(PI / 48)) - 0.2 * cos(PI / 24);
    assert_near(info.overshoot, even, 0.6 * even);
    for (uint32_t level = 0; level < info.levels; level++) {
        const carom_ball *spheres = NULL;
        size_t count = 0;
        assert_ok(carom_sphere_tree_level(tree, level, &spheres, &count));
        for (uint32_t i = 0; i < ring.count; i++)
            assert_true(is_covered(spheres, count, ring.triangles[i].corners[0]));
    }
    soup_free(&ring);
    carom_shape_release(mesh);
    carom_shape_release(tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_proof_covers_a_solid_from_any_centres),
        cmocka_unit_test(a_ring_gets_a_sphere_for_each_segment),
    };
    return RUN_TESTS(tests);
}
