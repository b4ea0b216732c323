/* The collision step on its own, judged by exact arithmetic. */
#include "sim/sheets.h"
#include "support/exact_impact.h"

#define OPTIONS(...)                                                                               \
    (&(carom_collision_options){.size = sizeof(carom_collision_options), __VA_ARGS__})

typedef struct proposal {
    sheet cloth;
    vec3 end[MOST_VERTICES], corrected[MOST_VERTICES];
    double masses[MOST_VERTICES];
    carom_collision_report report;
} proposal;

/* Moves the vertices from `first` on. */
static void propose(proposal *step, uint32_t first, vec3 shift, double mass)
{
    for (uint32_t i = first; i < step->cloth.count; i++) {
        step->end[i] = add(step->cloth.points[i], shift);
        step->masses[i] = mass;
    }
}

static carom_status correct(proposal *step, const carom_collision_options *options)
{
    const carom_elements elements = elements_of(&step->cloth);
    carom_surface *surface = NULL;
    carom_status status = carom_surface_create(&elements, &surface);
    if (status == CAROM_OK)
        status = carom_collision_step(NULL, surface, rows_of(step->cloth.points),
                                      rows_of(step->end), carom_view_f64(step->masses, 1),
                                      step->cloth.count, options, step->corrected, &step->report);
    carom_surface_destroy(surface);
    return status;
}

static bool features_meet(const proposal *step, bool edges, const uint32_t vertices[4])
{
    const int split = edges ? 2 : 1;
    vec3 points[8], lows[2], highs[2];
    for (int k = 0; k < 4; k++) {
        for (int other = 0; other < k; other++)
            if (vertices[other] == vertices[k]) return false;
        points[k] = step->cloth.points[vertices[k]];
        points[k + 4] = step->corrected[vertices[k]];
        const int side = k >= split;
        if (k == 0 || k == split) lows[side] = highs[side] = points[k];
        lows[side] = lowest(lows[side], lowest(points[k], points[k + 4]));
        highs[side] = highest(highs[side], highest(points[k], points[k + 4]));
    }
    return largest(sub(highest(lows[0], lows[1]), lowest(highs[0], highs[1]))) <= 0 &&
           exact_features_meet(edges, points, 0, 1);
}

static void assert_no_crossing_on_the_way(const proposal *step)
{
    const sheet *cloth = &step->cloth;
    for (uint32_t i = 0; i < cloth->triangle_count; i++) {
        const uint32_t *a = cloth->triangles[i];
        for (uint32_t vertex = 0; vertex < cloth->count; vertex++)
            assert_false(features_meet(step, false, (uint32_t[]){vertex, a[0], a[1], a[2]}));
        for (uint32_t k = 0; k < 9 * i; k++) {
            const uint32_t *b = cloth->triangles[k / 9], p = k % 3, q = k / 3 % 3;
            assert_false(features_meet(step, true,
                                       (uint32_t[]){a[p], a[(p + 1) % 3], b[q], b[(q + 1) % 3]}));
        }
    }
}

static vec3 momentum_gained(const proposal *step)
{
    vec3 sum = ORIGIN;
    for (uint32_t i = 0; i < step->cloth.count; i++)
        sum = along(sum, sub(step->corrected[i], step->end[i]), step->masses[i]);
    return sum;
}

static void two_sheets(proposal *step, double gap, uint32_t side)
{
    sheet_add_level(&step->cloth, ORIGIN, 1, side);
    propose(step, 0, ORIGIN, 1);
    sheet_add(&step->cloth, vec3_of(0.03, 0.01, gap), vec3_of(0.4, 0.3, 0), vec3_of(-0.3, 0.4, 0),
              side);
}

TEST(a_free_step_is_left_alone)
{
    proposal step = {0};
    two_sheets(&step, 0.1, 4);
    propose(&step, 16, vec3_of(0.3, 0, -0.05), 1);
    assert_ok(correct(&step, OPTIONS(.response = RESPONSE, .thickness = 0.01, .friction = 1)));
    assert_memory_equal(step.corrected, step.end, 32 * sizeof(vec3));
    assert_int_equal(step.report.contacts + step.report.impacts + step.report.zones, 0);
}

TEST(wild_steps_end_without_a_crossing_and_keep_momentum)
{
    generator random = seeded(1);
    for (long i = 0; i < cases(12); i++) {
        proposal step = {0};
        two_sheets(&step, 0.05, 3);
        double before = 0, after = 0;
        for (uint32_t v = 0; v < 18; v++) {
            step.end[v] = add(step.cloth.points[v], random_point(&random, i % 3 ? 0.15 : 0.8));
            step.end[v].z += v < 9 ? 0.1 : -0.1;
            step.masses[v] = exp(random_between(&random, -2, 2));
        }
        assert_ok(correct(&step, OPTIONS(.response = RESPONSE, .thickness = i % 4 ? 0.005 : 0,
                                         .friction = i % 2 ? 0.5 : 0)));
        assert_no_crossing_on_the_way(&step);
        assert_near_vector(momentum_gained(&step), ORIGIN, 1e-10);
        for (uint32_t v = 0; v < 18; v++) {
            before += step.masses[v] * squared(sub(step.end[v], step.cloth.points[v]));
            after += step.masses[v] * squared(sub(step.corrected[v], step.cloth.points[v]));
        }
        assert_between(after / before, 0, 1);
    }
}

/* Impulses pass through so light a sheet too slowly, so the three must move as one. */
TEST(heavy_sheets_that_crush_a_light_one_make_a_zone)
{
    proposal step = {0};
    two_sheets(&step, 0.02, 3);
    propose(&step, 0, vec3_of(0.01, 0, 0.1), 1);
    propose(&step, 9, ORIGIN, 1e-9);
    sheet_add_level(&step.cloth, vec3_of(0.05, 0.02, 0.04), 0.7, 3);
    propose(&step, 18, vec3_of(0, 0.02, -0.1), 2);
    assert_ok(correct(&step, OPTIONS(.response = RESPONSE, .thickness = 0.002)));
    assert_true(step.report.zones > 0);
    assert_no_crossing_on_the_way(&step);
    assert_near_vector(momentum_gained(&step), ORIGIN, 1e-10);
}

TEST(the_penalty_response_repels_and_counts_what_it_leaves)
{
    const carom_collision_options *options =
        OPTIONS(.response = CAROM_RESPONSE_PENALTY, .thickness = 0.01);
    proposal step = {0};
    two_sheets(&step, 0.005, 3);
    propose(&step, 9, ORIGIN, 1);
    assert_ok(correct(&step, options));
    assert_true(step.corrected[13].z > 0.005 && step.report.crossings == 0);
    assert_near_vector(momentum_gained(&step), ORIGIN, 1e-12);

    step = (proposal){0};
    two_sheets(&step, 0.2, 3);
    propose(&step, 9, ORIGIN, 1);
    step.end[13].z = -0.3;
    assert_ok(correct(&step, options));
    assert_true(crossings_of(&step.cloth, step.corrected) > 0 && step.report.crossings > 0);
}

/* The sheet is pressed by 0.01, and so friction takes 0.01 times its coefficient off the slide. */
TEST(friction_is_coulombs_in_every_direction)
{
    carom_shape *floor = ground();
    for (int i = 0; i < 12; i++) {
        const double friction = (double[]){0, 0.5, 3}[i % 3];
        const vec3 way = {cos(i), sin(i), 0};
        const size_t solid = (size_t)i % 2;
        proposal step = {0};
        sheet_add_level(&step.cloth, vec3_of(0, 0, solid ? -1 : 0), 4, 2);
        propose(&step, 0, ORIGIN, INFINITY);
        if (solid) step.cloth = (sheet){0};
        const uint32_t first = step.cloth.count;
        sheet_add_level(&step.cloth, vec3_of(0.9, -0.6, 0.002), 0.5, 3);
        propose(&step, first, along(vec3_of(0, 0, -0.01), way, 0.02), 1);
        assert_ok(
            correct(&step, OPTIONS(.response = RESPONSE, .thickness = 0.002, .friction = friction,
                                   .obstacles = &(carom_obstacle){floor, {.pose = pose_at(ORIGIN)}},
                                   .obstacle_count = solid)));
        for (uint32_t v = first; v < step.cloth.count; v++)
            assert_near_vector(step.corrected[v],
                               along(step.cloth.points[v], way, fmax(0.02 - 0.01 * friction, 0)),
                               1e-4);
    }
    carom_shape_release(floor);
}

TEST(a_spike_does_not_poke_between_the_vertices)
{
    carom_shape *spike = NULL;
    assert_ok(carom_cone_create(0.02, 1, &spike));
    proposal step = {0};
    sheet_add_level(&step.cloth, ORIGIN, 1, 2);
    propose(&step, 0, ORIGIN, 1);
    const carom_obstacle rising = {spike,
                                   {pose_at(vec3_of(0.2, -0.1, -0.6)), .velocity = {0, 0, 0.2}}};
    assert_ok(correct(&step, OPTIONS(.response = RESPONSE, .thickness = 0.001, .obstacles = &rising,
                                     .obstacle_count = 1)));
    const vec3 *p = step.corrected;
    assert_int_equal(exact_orientation(p[0], p[1], p[3], vec3_of(0.2, -0.1, 0.1)), -1);
    carom_shape_release(spike);
}

TEST(a_pinch_is_a_conflict_and_keeps_the_start)
{
    proposal step = {0};
    sheet_add_level(&step.cloth, ORIGIN, 0.3, 3);
    propose(&step, 0, ORIGIN, 1);
    for (int side = -1; side <= 1; side += 2) {
        sheet_add_level(&step.cloth, vec3_of(0.01 * side, 0.03, 0.1 * side), 2, 2);
        propose(&step, step.cloth.count - 4, vec3_of(0, 0, -0.2 * side), INFINITY);
    }
    assert_fails(correct(&step, OPTIONS(.response = RESPONSE, .thickness = 0.001)), CAROM_CONFLICT,
                 "pinch");
    assert_memory_equal(step.corrected, step.cloth.points, step.cloth.count * sizeof(vec3));
    assert_between(step.report.conflict.time, 0, 1);
}

/* The first nine vertices are free. The next eight are two sheets that cross each other, and that
 * rise through an obstacle and then against those. */
TEST(a_scripted_surface_pushes_cloth_and_passes_through_all_else)
{
    static const uint32_t scripted[] = {9, 10, 11, 12, 13, 14, 15, 16};
    carom_shape *ball = NULL;
    assert_ok(carom_sphere_create(0.05, &ball));
    const carom_obstacle fixed = {ball, {pose_at(vec3_of(0.4, 0.1, -0.1)), .velocity = {0, 0, 0}}};
    proposal step = {0};
    sheet_add_level(&step.cloth, ORIGIN, 0.3, 3);
    propose(&step, 0, ORIGIN, 1);
    sheet_add_level(&step.cloth, vec3_of(0.01, 0.03, -0.1), 2, 2);
    sheet_add(&step.cloth, vec3_of(0.02, 0.01, -0.1), vec3_of(1.5, 0, 0.02), vec3_of(0, 1.5, 0), 2);
    propose(&step, 9, vec3_of(0, 0, 0.2), 0);
    propose(&step, 13, vec3_of(0, 0, 0.1), 1);
    carom_collision_options *options =
        OPTIONS(.response = RESPONSE, .thickness = 0.001, .obstacles = &fixed, .obstacle_count = 1,
                .scripted = carom_view_u32(scripted, 1), .scripted_count = 8);
    assert_ok(correct(&step, options));
    assert_memory_equal(step.corrected + 9, step.end + 9, 8 * sizeof(vec3));
    /* The level sheet ends at 0.1. Nothing throws the cloth farther than twice its shift. */
    for (int v = 0; v < 9; v++) assert_between(step.corrected[v].z, 0.1, 0.3);

    propose(&step, 9, ORIGIN, INFINITY);
    options->scripted_count = 0;
    assert_fails(correct(&step, options), CAROM_INVALID_INPUT, "crossings");
    options->scripted_count = 7;
    assert_fails(correct(&step, options), CAROM_INVALID_INPUT, "only one is scripted");
    options->scripted = carom_view_u32((uint32_t[]){17}, 1);
    options->scripted_count = 1;
    assert_fails(correct(&step, options), CAROM_INVALID_INPUT, "index 17");
    carom_shape_release(ball);
}

TEST(scripted_surfaces_still_pinch_cloth)
{
    proposal step = {0};
    sheet_add_level(&step.cloth, ORIGIN, 0.3, 3);
    propose(&step, 0, ORIGIN, 1);
    for (int side = -1; side <= 1; side += 2) {
        sheet_add_level(&step.cloth, vec3_of(0.01 * side, 0.03, 0.1 * side), 2, 2);
        propose(&step, step.cloth.count - 4, vec3_of(0, 0, -0.2 * side), 1);
    }
    const carom_view scripted = carom_view_u32((uint32_t[]){9, 10, 11, 12, 13, 14, 15, 16}, 1);
    assert_fails(correct(&step, OPTIONS(.response = RESPONSE, .thickness = 0.001,
                                        .scripted = scripted, .scripted_count = 8)),
                 CAROM_CONFLICT, "pinch");
}

TEST(a_thickness_beyond_the_edges_leaves_the_shape_at_rest_alone)
{
    proposal step = {0};
    sheet_add_level(&step.cloth, ORIGIN, 0.1, 6);
    propose(&step, 0, vec3_of(0, 0, 0.01), 1);
    assert_ok(correct(&step, OPTIONS(.response = RESPONSE, .thickness = 0.05,
                                     .rest = rows_of(step.cloth.points))));
    for (int v = 0; v < 36; v++) assert_near_vector(step.corrected[v], step.end[v], 1e-12);
}

TEST(bad_input_is_refused_by_name)
{
    const carom_status bad = CAROM_INVALID_INPUT;
    proposal step = {0};
    two_sheets(&step, 0.1, 2);
    propose(&step, 0, ORIGIN, 1);
    assert_fails(correct(&step, OPTIONS(.thickness = -1)), bad, "thickness");
    assert_fails(correct(&step, OPTIONS(.friction = NAN)), bad, "friction");
    assert_fails(correct(&step, OPTIONS(.response = 3)), bad, "response");
    carom_shape *solid = ball(0.05);
    assert_fails(
        correct(&step, OPTIONS(.obstacles = &(carom_obstacle){solid, {.pose = pose_at(ORIGIN)}},
                               .obstacle_count = 1)),
        bad, "obstacle 0");
    carom_shape_release(solid);
    step.cloth.points[5].z = -0.1;
    assert_fails(correct(&step, NULL), bad, "triangle 2 meets");
    step.masses[3] = 0;
    assert_fails(correct(&step, NULL), bad, "vertex 3 has the mass");
    step.end[2].y = NAN;
    assert_fails(correct(&step, NULL), bad, "vertex 2 is not finite after the step");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(a_free_step_is_left_alone),
        UNDER(IMPULSE, wild_steps_end_without_a_crossing_and_keep_momentum),
        UNDER(EVENT, wild_steps_end_without_a_crossing_and_keep_momentum),
        UNDER(IMPULSE, heavy_sheets_that_crush_a_light_one_make_a_zone),
        cmocka_unit_test(the_penalty_response_repels_and_counts_what_it_leaves),
        UNDER(IMPULSE, friction_is_coulombs_in_every_direction),
        UNDER(EVENT, friction_is_coulombs_in_every_direction),
        UNDER(IMPULSE, a_spike_does_not_poke_between_the_vertices),
        UNDER(EVENT, a_spike_does_not_poke_between_the_vertices),
        UNDER(IMPULSE, a_pinch_is_a_conflict_and_keeps_the_start),
        UNDER(EVENT, a_pinch_is_a_conflict_and_keeps_the_start),
        UNDER(IMPULSE, a_scripted_surface_pushes_cloth_and_passes_through_all_else),
        UNDER(EVENT, a_scripted_surface_pushes_cloth_and_passes_through_all_else),
        UNDER(IMPULSE, scripted_surfaces_still_pinch_cloth),
        UNDER(EVENT, scripted_surfaces_still_pinch_cloth),
        UNDER_EACH(a_thickness_beyond_the_edges_leaves_the_shape_at_rest_alone),
        cmocka_unit_test(bad_input_is_refused_by_name),
    };
    return RUN_TESTS(tests);
}
