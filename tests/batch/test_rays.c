/* Rays that are cast together, against single calls and against a scan of every triangle. */
#include "query/specimens.h"
#include "shape/mesh/probe/surface_ray.h"

/* No multiple of a vector, so that the last bundle is ragged. */
enum { ROWS = 1003 };

typedef enum mesh_kind {
    RING,
    FINE_RING, /* Its nodes are prefetched. */
    CRACKED_RING,
    BOXES,   /* Rays run in the planes of its faces. */
    SLIVERS, /* Its branches are oblique. */
    THICKET, /* A ray meets more boxes than its stack holds. */
    MESH_KINDS
} mesh_kind;

static soup mesh_of_kind(generator *random, mesh_kind kind)
{
    soup mesh = {0};
    if (kind == RING || kind == CRACKED_RING) soup_add_torus(&mesh, 1, 0.4, 24, 14);
    if (kind == CRACKED_RING) soup_shrink_triangles(&mesh, 0, 1e-6);
    if (kind == FINE_RING) soup_add_torus(&mesh, 1, 0.4, 200, 100);
    for (int i = 0; kind == BOXES && i < 8; i++)
        soup_add_cube(&mesh, vec3_of(i & 1, i >> 1 & 1, i >> 2 & 1), 0.25);
    for (int i = 0; kind == SLIVERS && i < 1500; i++) {
        const vec3 end = add(vec3_splat(-1), random_point(random, 0.1));
        soup_add(&mesh, end, add(end, random_point(random, 0.01)), add(end, vec3_splat(2)));
    }
    for (int i = 0; kind == THICKET && i < 6000; i++) {
        const vec3 a = random_unit(random), b = random_unit(random);
        soup_add(&mesh, a, b, along(b, random_unit(random), 0.01));
    }
    return mesh;
}

typedef struct table {
    vec3 origins[ROWS], directions[ROWS];
    double lengths[ROWS];

    double distance[ROWS];
    vec3 point[ROWS], normal[ROWS];
    carom_body body[ROWS];
    uint64_t user[ROWS];
    uint32_t part[ROWS], triangle[ROWS];
} table;

/* A corner, a point of an edge, a point of the face, or any point nearby. */
static vec3 place_on(generator *random, const vec3 c[3], double scale)
{
    const vec3 on_edge = along(c[0], sub(c[1], c[0]), random_between(random, 0, 1));
    const vec3 on_face = along(on_edge, sub(c[2], on_edge), random_between(random, 0, 1));
    const vec3 places[] = {c[0], on_edge, on_face, add(c[0], random_point(random, scale))};
    return places[random_below(random, COUNT_OF(places))];
}

/* Each ray passes through such a place, and may start or end there. */
static void aim_rays(generator *random, const soup *mesh, double scale, const carom_pose *pose,
                     table *t)
{
    for (int i = 0; i < ROWS; i++) {
        const vec3 *c = mesh->triangles[random_below(random, mesh->count)].corners;
        const vec3 target = place_on(random, c, scale), any = random_unit(random);
        const vec3 ways[] = {any,        any,          any,       unit_or(sub(c[2], c[1]), any),
                             {-1, 0, 0}, {0, 1, -0.0}, {0, 0, -1}};
        const vec3 way = ways[random_below(random, COUNT_OF(ways))];
        const double near = random_below(random, 8) ? random_between(random, 0, 3) : 0;
        const double back = scale * (i % 300 == 299 ? 50 : near);
        const double lengths[] = {INFINITY, INFINITY, back, random_between(random, 0, 2) * back};
        t->origins[i] = posed_point(pose, along(target, way, -back));
        t->directions[i] = pose ? posed_point(&(carom_pose){.rotation = pose->rotation}, way) : way;
        t->lengths[i] = lengths[random_below(random, COUNT_OF(lengths))];
    }
}

/* Returns how many rays hit. */
static int compare_with_single_calls(const carom_shape *shape, const carom_pose *pose, table *t)
{
    const carom_posed_shapes target = {shape, NULL, {pose, 0, CAROM_F64}};
    const carom_rays rays = {carom_view_f64(&t->origins->x, 3),
                             carom_view_f64(&t->directions->x, 3), carom_view_f64(t->lengths, 1)};
    const carom_ray_hit_columns columns = {sizeof columns, 0,         t->distance,
                                           t->point,       t->normal, t->body,
                                           t->user,        t->part,   t->triangle};
    assert_ok(carom_raycast_batch(NULL, &target, &rays, ROWS, &columns));
    int hits = 0;
    for (int i = 0; i < ROWS; i++) {
        carom_ray_hit hit;
        assert_ok(carom_raycast(shape, pose, t->origins[i], t->directions[i], t->lengths[i], &hit));
        if (memcmp(&t->distance[i], &hit.distance, sizeof hit.distance) != 0 ||
            t->triangle[i] != hit.triangle)
            FAIL_TEST("row %d meets triangle %u at %a, but alone %u at %a", i, t->triangle[i],
                      t->distance[i], hit.triangle, hit.distance);
        assert_memory_equal(&t->point[i], &hit.point, sizeof hit.point);
        assert_memory_equal(&t->normal[i], &hit.normal, sizeof hit.normal);
        assert_true(t->part[i] == hit.part && t->body[i] == hit.body && t->user[i] == hit.user);
        hits += hit.distance < INFINITY;
    }
    return hits;
}

TEST(hard_rays_at_a_mesh_have_the_bits_of_single_calls)
{
    static table t;
    generator random = seeded(1);
    const double scales[] = {1, 1e-40, 1e40, 1}, shifts[] = {0, 0, 1, 1000};
    for (long i = 0; i < cases(4) * MESH_KINDS; i++) {
        const long round = i / MESH_KINDS % 4;
        const double scale = scales[round];
        soup mesh = mesh_of_kind(&random, (mesh_kind)(i % MESH_KINDS));
        soup_scale_and_shift(&mesh, scale, vec3_splat(shifts[round] * scale));
        const bool solid = i % MESH_KINDS < SLIVERS && round != 1;
        carom_shape *shape = soup_shape(&mesh, solid ? CAROM_FILL_AUTO : CAROM_FILL_SURFACE);
        const carom_pose pose = random_pose(&random, scale), *poses[] = {NULL, &pose};
        for (size_t k = 0; k < 2; k++) {
            aim_rays(&random, &mesh, scale, poses[k], &t);
            assert_in_range(compare_with_single_calls(shape, poses[k], &t), ROWS / 3, ROWS - 1);
        }
        carom_shape_release(shape);
        soup_free(&mesh);
    }
}

TEST(rays_at_any_other_shape_have_the_bits_of_single_calls)
{
    static table t;
    generator random = seeded(2);
    for (uint32_t i = 0; i < cases(40); i++) {
        const specimen s =
            i ? random_specimen(&random, i) : (specimen){.shape = point_shape(), .scale = 1};
        soup targets = {0};
        for (int k = 0; k < 20; k++) {
            const vec3 on = nearest_to(s.shape, NULL, random_point(&random, s.scale)).closest;
            soup_add(&targets, on, on, negated(on));
        }
        const carom_pose pose = random_pose(&random, s.scale);
        aim_rays(&random, &targets, s.scale, &pose, &t);
        compare_with_single_calls(s.shape, &pose, &t);
        carom_shape_release(s.shape);
        soup_free(&targets);
    }
}

TEST(the_tree_hides_no_triangle_from_a_ray)
{
    static table t;
    generator random = seeded(3);
    for (mesh_kind kind = 0; kind < MESH_KINDS; kind++) {
        soup given = mesh_of_kind(&random, kind);
        carom_shape *shape =
            soup_shape(&given, kind < SLIVERS ? CAROM_FILL_AUTO : CAROM_FILL_SURFACE);
        const triangle_mesh *mesh = as_mesh(shape);
        aim_rays(&random, &given, 1, NULL, &t);
        for (uint32_t i = 0; i < 290 && i * given.count < 2000000; i++) {
            const ray_probe ray = {sub(t.origins[i], shape->centre), t.directions[i], INFINITY,
                                   8 * RAY_ROUNDING};
            triangle_hit first = no_triangle_hit();
            for (uint32_t k = 0; k < given.count; k++) {
                const triangle_hit hit = crm_ray_at_triangle(mesh, &ray, k);
                if (comes_before(hit, first)) first = hit;
            }
            const triangle_hit found = crm_first_triangle(mesh, &ray);
            assert_true(found.triangle == first.triangle && found.depth == first.depth);
        }
        carom_shape_release(shape);
        soup_free(&given);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_rays_at_a_mesh_have_the_bits_of_single_calls),
        cmocka_unit_test(rays_at_any_other_shape_have_the_bits_of_single_calls),
        cmocka_unit_test(the_tree_hides_no_triangle_from_a_ray),
    };
    return RUN_TESTS(tests);
}
