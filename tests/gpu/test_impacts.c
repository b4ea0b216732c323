/* Moving features and deforming surfaces on a GPU. */
#include "gpu/device.h"
#include "support/degenerate_pairs.h"
#include "support/exact_impact.h"

TEST(exact_contacts_are_never_missed_or_late)
{
    const size_t count = (size_t)cases(4000);
    generator random = seeded(1);
    for (int edges = 0; edges < 2; edges++) {
        const carom_pair_kind kind = edges ? CAROM_EDGE_EDGE : CAROM_VERTEX_FACE;
        degenerate_pair *pairs = HOST_ARRAY(degenerate_pair, count);
        for (size_t i = 0; i < count; i++) pairs[i] = random_degenerate_pair(&random, edges, 0);
        double *times = ANSWERS(ON_DEVICE, double, count);
        carom_feature_pair *found = ANSWERS(ON_HOST, carom_feature_pair, count);
        carom_feature_pair *expected = HOST_ARRAY(carom_feature_pair, count);
        const carom_view given = {pairs, sizeof *pairs, CAROM_F64},
                         sent = {TO_GPU(pairs, count), sizeof *pairs, CAROM_F64};
        assert_ok(carom_feature_impact_batch(gpu, kind, sent, count, 0, times, found));
        assert_ok(carom_feature_impact_batch(NULL, kind, given, count, 0, NULL, expected));
        assert_memory_equal(found, expected, count * sizeof *found);
        times = TO_HOST(times, count);
        for (size_t i = 0; i < count; i++) {
            assert_true(times[i] == found[i].time && times[i] <= pairs[i].contact);
            if (times[i] == INFINITY && i < 400)
                assert_false(exact_features_meet(edges, pairs[i].points, 0, 1));
        }
    }
}

TEST(simpler_features_and_a_bad_row)
{
    enum { COUNT = 1000 };
    generator random = seeded(2);
    double *numbers = HOST_ARRAY(double, 18 * COUNT), *expected = HOST_ARRAY(double, COUNT);
    double *found = HOST_ARRAY(double, COUNT);
    for (size_t i = 0; i < 18 * COUNT; i++) numbers[i] = random_between(&random, -1, 1);
    const carom_view rows = carom_view_f64(numbers, 18);
    for (carom_pair_kind kind = CAROM_VERTEX_VERTEX; kind <= CAROM_VERTEX_EDGE; kind++) {
        assert_ok(carom_feature_impact_batch(gpu, kind, rows, COUNT, 0.3, found, NULL));
        assert_ok(carom_feature_impact_batch(NULL, kind, rows, COUNT, 0.3, expected, NULL));
        assert_memory_equal(found, expected, COUNT * sizeof *found);
    }
    numbers[18 * 654 + 4] = INFINITY;
    assert_fails(carom_feature_impact_batch(gpu, CAROM_VERTEX_EDGE, rows, COUNT, 0, found, NULL),
                 CAROM_INVALID_INPUT, "row 654: vertex 1 is not finite");
}

/* The same step twice: once on the GPU and once on the CPU. */
typedef struct twins {
    carom_surface *surfaces[2];
    place where;
    uint32_t count;
    vec3 *before, *after;
} twins;

static void move_twins(const twins *both)
{
    for (int cpu = 0; cpu < 2; cpu++) {
        const place where = cpu ? ON_HOST : both->where;
        assert_ok(carom_surface_move(cpu ? NULL : gpu, both->surfaces[cpu],
                                     carom_view_f64(PUT(where, both->before, both->count), 3),
                                     carom_view_f64(PUT(where, both->after, both->count), 3),
                                     both->count));
    }
}

typedef struct tangle_plan {
    uint32_t side;
    double stir; /* How far a vertex moves, in edges. */
    double scale;
    vec3 offset;
} tangle_plan;

/* Two sheets close together, among segments, particles and triangles with repeated corners. */
static twins tangle(generator *random, place where, tangle_plan plan)
{
    const uint32_t side = plan.side, sheets = 2 * side * side, strays = 4 * side;
    twins made = {{NULL}, where, sheets + strays, NULL, NULL};
    made.before = HOST_ARRAY(vec3, made.count);
    made.after = HOST_ARRAY(vec3, made.count);
    uint32_t(*triangles)[3] = host_array(2 * made.count, sizeof *triangles),
    *loose = HOST_ARRAY(uint32_t, strays);
    size_t count = 0;
    for (uint32_t i = 0; i < made.count; i++) {
        const uint32_t row = i / side % side, column = i % side, layer = i / side / side;
        const vec3 node =
            i < sheets ? vec3_of(row, column, 0.4 * layer) : vec3_of(i % 2, column / 2.0, 0.2);
        const vec3 start = add(node, random_point(random, 0.1));
        made.before[i] = along(plan.offset, start, plan.scale);
        made.after[i] = along(plan.offset, add(start, random_point(random, plan.stir)), plan.scale);
        if (i >= sheets) loose[i - sheets] = i;
        const uint32_t square[2][3] = {{i - side - 1, i - side, i}, {i - side - 1, i, i - 1}};
        const uint32_t collapsed[2][3] = {{i, i, i - 1}, {i, i - 1, i - 1}};
        if (i >= sheets ? i - sheets != 1 : row == 0 || column == 0) continue;
        memcpy(triangles + count, i < sheets ? square : collapsed, sizeof square);
        count += 2;
    }
    const carom_elements elements = {sizeof elements,
                                     .triangles = carom_view_u32(*triangles, 3),
                                     .segments = carom_view_u32(loose + 2, 2),
                                     .particles = carom_view_u32(loose + 2 * side + 2, 1),
                                     .triangle_count = count,
                                     .segment_count = side,
                                     .particle_count = 2 * side - 3};
    for (int i = 0; i < 2; i++) assert_ok(carom_surface_create(&elements, &made.surfaces[i]));
    move_twins(&made);
    return made;
}

static void destroy_twins(twins both)
{
    for (int i = 0; i < 2; i++) carom_surface_destroy(both.surfaces[i]);
}

/* Returns how many impacts there are. */
static size_t expect_as_on_cpu(const twins *own, const twins *other, carom_surface_options options)
{
    carom_feature_pair firsts[2];
    carom_feature_pairs lists[2] = {{0}, {0}};
    options.size = sizeof options;
    for (int cpu = 0; cpu < 2; cpu++) {
        carom_context *context = cpu ? NULL : gpu;
        options.other = other ? other->surfaces[cpu] : NULL;
        assert_ok(carom_surface_first_impact(context, own->surfaces[cpu], &options, &firsts[cpu]));
        assert_ok(carom_surface_impacts(context, own->surfaces[cpu], &options, &lists[cpu]));
    }
    const size_t count = lists[1].count;
    assert_memory_equal(&firsts[0], &firsts[1], sizeof *firsts);
    assert_int_equal(lists[0].count, count);
    assert_memory_equal(TO_HOST(lists[0].items, count), lists[1].items, count * sizeof *firsts);
    if (count > 0) assert_int_equal(lies_on_gpu(lists[0].items), own->where == ON_DEVICE);
    for (int i = 0; i < 2; i++) carom_free(lists[i].items);
    return count;
}

TEST(a_surface_against_itself_at_any_scale)
{
    const tangle_plan plans[] = {{12, 0.5, 1, {0, 0, 0}},
                                 {12, 0.5, 1e-40, {0, 0, 0}},
                                 {12, 0.5, 1e40, {0, 0, 0}},
                                 {12, 0.5, 1e-3, {1e6, -2e6, 3e6}}};
    generator random = seeded(3);
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        const twins own = tangle(&random, i % 2 ? ON_HOST : ON_DEVICE, plans[i]);
        assert_true(expect_as_on_cpu(&own, NULL, (carom_surface_options){0}) > 0);
        assert_true(expect_as_on_cpu(&own, NULL,
                                     (carom_surface_options){.thickness = 0.3 * plans[i].scale}) >
                    0);
        destroy_twins(own);
    }
}

/* The first has enough features for several waves. The second has many more impacts than features,
 * which overflows the first room for them. */
TEST(large_and_violent_steps)
{
    generator random = seeded(4);
    const twins large = tangle(&random, ON_DEVICE, (tangle_plan){60, 0.25, 1, {0, 0, 0}});
    const twins violent = tangle(&random, ON_DEVICE, (tangle_plan){8, 8, 1, {0, 0, 0}});
    assert_true(expect_as_on_cpu(&large, NULL, (carom_surface_options){0}) > 0);
    assert_true(expect_as_on_cpu(&violent, NULL, (carom_surface_options){0}) > 20 * violent.count);
    destroy_twins(large);
    destroy_twins(violent);
}

TEST(two_surfaces_with_groups)
{
    generator random = seeded(5);
    const twins own = tangle(&random, ON_DEVICE, (tangle_plan){10, 0.3, 1, {0, 0, 0}});
    const twins small = tangle(&random, ON_HOST, (tangle_plan){6, 9, 0.05, {3, 3, 0.2}});
    const twins far = tangle(&random, ON_HOST, (tangle_plan){3, 1, 1e-9, {0, 0, 500}});
    const size_t all = expect_as_on_cpu(&own, &small, (carom_surface_options){.thickness = 0.01});
    assert_int_equal(expect_as_on_cpu(&small, &own, (carom_surface_options){.thickness = 0.01}),
                     all);
    assert_int_equal(expect_as_on_cpu(&own, &far, (carom_surface_options){0}), 0);
    assert_true(expect_as_on_cpu(&own, &far, (carom_surface_options){.thickness = 499.55}) > 0);

    uint64_t *masks = HOST_ARRAY(uint64_t, own.count);
    for (uint32_t i = 0; i < own.count; i++) masks[i] = i < 100;
    for (int i = 0; i < 2; i++)
        assert_ok(carom_surface_set_groups(own.surfaces[i], NULL, masks, own.count));
    assert_in_range(expect_as_on_cpu(&own, &small, (carom_surface_options){.thickness = 0.01}), 1,
                    all - 1);
    destroy_twins(own);
    destroy_twins(small);
    destroy_twins(far);
}

TEST(the_cpu_gets_the_positions_when_it_needs_them)
{
    generator random = seeded(6);
    twins own = tangle(&random, ON_DEVICE, (tangle_plan){8, 0.5, 1, {-3, -3, 0}});
    carom_shape *cube = cube_shape(1);
    for (int step = 0; step < 2; step++) {
        assert_true(expect_as_on_cpu(&own, NULL,
                                     (carom_surface_options){.skip_resting = 1, .thickness = 0.3}) >
                    0);
        assert_true(expect_as_on_cpu(&own, NULL, (carom_surface_options){.shape = cube}) > 0);
        carom_crossings crossings[2] = {{0}, {0}};
        for (int i = 0; i < 2; i++)
            assert_ok(carom_surface_crossings(NULL, own.surfaces[i], NULL, &crossings[i]));
        assert_int_equal(crossings[0].count, crossings[1].count);
        assert_true(step == 0 || crossings[0].count > 0);
        for (int i = 0; i < 2; i++) carom_free(crossings[i].items);
        vec3 *const start = own.before;
        own.before = own.after;
        own.after = start;
        move_twins(&own);
    }
    /* The GPU's positions are then out of date. */
    for (int i = 0; i < 2; i++)
        assert_ok(carom_surface_move(NULL, own.surfaces[i], carom_view_f64(&own.after->x, 3),
                                     (carom_view){0}, own.count));
    own.where = ON_HOST;
    assert_true(expect_as_on_cpu(&own, NULL, (carom_surface_options){.thickness = 0.3}) > 0);
    carom_shape_release(cube);
    destroy_twins(own);
}

TEST(a_bad_vertex_leaves_no_positions)
{
    generator random = seeded(7);
    const twins own = tangle(&random, ON_DEVICE, (tangle_plan){4, 0.5, 1, {0, 0, 0}});
    own.after[20].y = own.before[30].x = NAN;
    assert_fails(carom_surface_move(gpu, own.surfaces[0],
                                    carom_view_f64(TO_GPU(own.before, own.count), 3),
                                    carom_view_f64(&own.after->x, 3), own.count),
                 CAROM_INVALID_INPUT, "vertex 20 is not finite after");
    double fraction = 1;
    assert_fails(carom_surface_safe_step(gpu, own.surfaces[0], NULL, &fraction),
                 CAROM_INVALID_INPUT, "no positions");
    destroy_twins(own);
}

TEST(surfaces_of_one_feature_and_of_none)
{
    const vec3 before[4] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0.25, 0.25, 1}};
    const vec3 after[4] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0.25, 0.25, -3}};
    const uint32_t indices[4] = {0, 1, 2, 3};
    for (size_t count = 0; count < 2; count++) {
        const carom_elements elements = {sizeof elements, .triangles = carom_view_u32(indices, 3),
                                         .particles = carom_view_u32(indices + 3, 1),
                                         .triangle_count = count, .particle_count = count};
        carom_surface *surface = NULL;
        carom_feature_pair first;
        assert_ok(carom_surface_create(&elements, &surface));
        assert_ok(carom_surface_move(gpu, surface, carom_view_f64(&before->x, 3),
                                     carom_view_f64(&after->x, 3), 4 * count));
        assert_ok(carom_surface_first_impact(gpu, surface, NULL, &first));
        assert_true(count ? first.time <= 0.25 && first.time > 0.25 - 1e-12
                          : first.time == INFINITY);
        carom_surface_destroy(surface);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {GPU_TEST(exact_contacts_are_never_missed_or_late),
                                       GPU_TEST(simpler_features_and_a_bad_row),
                                       GPU_TEST(a_surface_against_itself_at_any_scale),
                                       GPU_TEST(large_and_violent_steps),
                                       GPU_TEST(two_surfaces_with_groups),
                                       GPU_TEST(the_cpu_gets_the_positions_when_it_needs_them),
                                       GPU_TEST(a_bad_vertex_leaves_no_positions),
                                       GPU_TEST(surfaces_of_one_feature_and_of_none)};
    return RUN_GPU_TESTS(tests);
}
