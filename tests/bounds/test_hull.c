#include "bounds/hull/hull.h"
#include "support/exact.h"
#include "support/meshes.h"

#include <gmp.h>

static vec3 corner_of(const hull *made, const hull_face *face, uint32_t k)
{
    return made->vertices[made->corners[face->first + (k < face->count ? k : k - face->count)]];
}

static int side_of(const hull *made, const hull_face *face, vec3 point)
{
    return exact_orientation(corner_of(made, face, 0), corner_of(made, face, 1),
                             corner_of(made, face, 2), point);
}

/* The unit normal, from rationals; zero for points on a line. */
static vec3 exact_normal(vec3 a, vec3 b, vec3 c)
{
    mpq_t u[3], v[3], n[3], work, most;
    mpq_inits(work, most, NULL);
    for (int i = 0; i < 3; i++) {
        mpq_inits(u[i], v[i], n[i], NULL);
        mpq_set_d(work, coordinate(a, i));
        mpq_set_d(u[i], coordinate(b, i));
        mpq_set_d(v[i], coordinate(c, i));
        mpq_sub(u[i], u[i], work);
        mpq_sub(v[i], v[i], work);
    }
    for (int i = 0; i < 3; i++) {
        mpq_mul(n[i], u[(i + 1) % 3], v[(i + 2) % 3]);
        mpq_mul(work, u[(i + 2) % 3], v[(i + 1) % 3]);
        mpq_sub(n[i], n[i], work);
        mpq_abs(work, n[i]);
        mpq_add(most, most, work);
    }
    double normal[3];
    for (int i = 0; i < 3; i++) {
        if (mpq_sgn(most) > 0) mpq_div(n[i], n[i], most);
        normal[i] = mpq_get_d(n[i]);
        mpq_clears(u[i], v[i], n[i], NULL);
    }
    mpq_clears(work, most, NULL);
    return unit_or(vec3_of(normal[0], normal[1], normal[2]), vec3_splat(0));
}

static uint32_t faces_with_edge(const hull *made, uint32_t from, uint32_t to)
{
    uint32_t found = 0;
    for (uint32_t i = made->vertex_starts[from]; i < made->vertex_starts[from + 1]; i++) {
        const hull_face *face = &made->faces[made->vertex_faces[i]];
        const uint32_t *c = made->corners + face->first;
        for (uint32_t k = 0; k < face->count; k++)
            found += c[k] == from && c[(k + 1) % face->count] == to;
    }
    return found;
}

static void check_face(const hull *made, const hull_face *face, const vec3 *points, uint32_t count)
{
    for (uint32_t k = 0; k < face->count; k++) {
        const vec3 a = corner_of(made, face, k), b = corner_of(made, face, k + 1);
        assert_near(norm(sub(face->normal, exact_normal(a, b, corner_of(made, face, k + 2)))), 0,
                    0x1p-50);
        assert_int_equal(side_of(made, face, a), 0);
        const uint32_t *c = made->corners + face->first;
        assert_int_equal(faces_with_edge(made, c[k], c[(k + 1) % face->count]), 1);
        assert_int_equal(faces_with_edge(made, c[(k + 1) % face->count], c[k]), 1);
        for (uint32_t i = 0; i < count && made->dimension == 2; i++)
            assert_true(dot(exact_normal(a, b, points[i]), face->normal) >= 0);
    }
    for (uint32_t i = 0; i < count; i++) assert_true(side_of(made, face, points[i]) <= 0);
    uint32_t in_plane = 0;
    for (uint32_t i = 0; i < made->vertex_count; i++)
        in_plane += side_of(made, face, made->vertices[i]) == 0;
    assert_int_equal(in_plane, face->count);
}

/* A closed surface of strictly convex faces, on given points and with none above, is the hull. */
static int check_hull(const vec3 *points, uint32_t count)
{
    hull made;
    assert_ok(crm_hull_build(NULL, points, count, &made));
    uint32_t matched = 0, corners = 0;
    for (uint32_t i = 0; i < count && matched < made.vertex_count; i++)
        matched += vec3_equal(points[i], made.vertices[matched]);
    assert_int_equal(matched, made.vertex_count);

    for (uint32_t i = 0; i < made.face_count; i++) {
        check_face(&made, &made.faces[i], points, count);
        corners += made.faces[i].count;
    }
    assert_int_equal(made.vertex_starts[made.vertex_count], corners);
    if (made.dimension >= 2) {
        assert_int_equal(made.vertex_count + made.face_count, 2 + corners / 2);
        assert_int_equal(made.face_count == 2, made.dimension == 2);
    } else {
        assert_int_equal(made.vertex_count, made.dimension + 1);
        const vec3 a = made.vertices[0], b = made.vertices[made.dimension];
        assert_int_equal(vec3_equal(a, b), made.dimension == 0);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(squared(exact_normal(a, b, points[i])) == 0);
            assert_true(
                vec3_equal(highest(lowest(a, b), lowest(points[i], highest(a, b))), points[i]));
        }
    }
    crm_hull_free(&made);
    return made.dimension;
}

static vec3 grid_point(generator *random, double reach)
{
    const vec3 p = random_point(random, reach);
    return vec3_of(round(p.x), round(p.y), round(p.z));
}

TEST(points_of_skewed_grids_in_every_dimension)
{
    generator random = seeded(1);
    int seen[4] = {0};
    for (int trial = 0; trial < 600; trial++) {
        vec3 axes[3] = {{0, 0, 0}}, points[40];
        for (int k = 0; k < trial % 5 && k < 3; k++) axes[k] = grid_point(&random, 2);
        const double scale = ldexp(1, (int)random_below(&random, 1100) - 1000);
        const vec3 shift = grid_point(&random, trial % 2 ? 1e15 : 0);
        const uint32_t count = 1 + random_below(&random, COUNT_OF(points));
        for (uint32_t i = 0; i < count; i++)
            points[i] = scaled(add(shift, combined(grid_point(&random, 1.5), axes)), scale);
        seen[check_hull(points, count)]++;
    }
    for (int i = 0; i < 4; i++) assert_true(seen[i] > 50);
}

TEST(points_that_only_rounding_keeps_apart)
{
    generator random = seeded(2);
    for (int trial = 0; trial < 120; trial++) {
        const carom_pose pose = random_pose(&random, trial % 3 ? 0 : 1e6);
        const vec3 spread = vec3_of(1, trial % 4 > 0, trial % 4 > 1);
        const double jitter = trial % 5 == 0 ? 1e-200 : trial % 5 == 1 ? 1e-15 : 0;
        vec3 points[30];
        for (uint32_t i = 0; i < COUNT_OF(points); i++) {
            vec3 p = times(grid_point(&random, 1.5), spread);
            if (trial % 2) p = highest(p, vec3_splat(0));
            points[i] = add(posed_point(&pose, p), random_point(&random, jitter));
        }
        check_hull(points, COUNT_OF(points));
    }
}

TEST(points_on_a_sphere_and_in_a_cube)
{
    generator random = seeded(3);
    vec3 points[200];
    for (uint32_t i = 0; i < COUNT_OF(points); i++) points[i] = random_point(&random, 1e49);
    assert_int_equal(check_hull(points, COUNT_OF(points)), 3);
    for (uint32_t i = 0; i < COUNT_OF(points); i++) points[i] = unit_or(points[i], points[i]);
    assert_int_equal(check_hull(points, COUNT_OF(points)), 3);
}

TEST(a_fine_prism_has_whole_caps)
{
    enum { SIDES = 20000 };
    static vec3 points[2 * SIDES];
    for (int i = 0; i < 2 * SIDES; i++) {
        const double angle = 2 * PI * (i % SIDES) / SIDES;
        points[i] = vec3_of(cos(angle), sin(angle), i < SIDES);
    }
    carom_shape *shape = NULL;
    carom_convex_info info;
    assert_ok(carom_convex_create(carom_view_f64(&points->x, 3), COUNT_OF(points), &shape));
    assert_ok(carom_convex_describe(shape, &info));
    assert_int_equal(info.dimension, 3);
    assert_int_equal(info.vertex_count, 2 * SIDES);
    assert_int_equal(info.face_count, SIDES + 2);
    assert_memory_equal(info.vertices, points, sizeof points);
    for (uint32_t i = 0; i < info.face_count; i++) {
        const carom_convex_face face = info.faces[i];
        assert_int_equal(face.count, face.normal.z == 0 ? 4 : SIDES);
        assert_true(dot(face.normal, info.vertices[info.corners[face.first]]) >= 0);
    }
    carom_shape_release(shape);

    assert_ok(carom_sphere_create(1, &shape));
    assert_fails(carom_convex_describe(shape, &info), CAROM_INVALID_INPUT, "sphere");
    carom_shape_release(shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_of_skewed_grids_in_every_dimension),
        cmocka_unit_test(points_that_only_rounding_keeps_apart),
        cmocka_unit_test(points_on_a_sphere_and_in_a_cube),
        cmocka_unit_test(a_fine_prism_has_whole_caps),
    };
    return RUN_TESTS(tests);
}
