/* Moving features against exact arithmetic and closed forms. */
#include "support/degenerate_pairs.h"
#include "support/exact_impact.h"

#include <stdio.h>

enum { ROWS = 50 };

static double extent_of(bool edges, const vec3 p[8])
{
    double extent = 0;
    for (int i = 0; i < 8; i++)
        for (int j = 1 + edges; j < 4 && i % 4 <= edges; j++)
            extent = fmax(extent, largest(magnitudes(sub(p[i], p[i / 4 * 4 + j]))));
    return extent;
}

static void fail_on(const char *fault, bool edges, const vec3 p[8], double thickness, double time)
{
    for (int k = 0; k < 8; k++) printf("{%a, %a, %a},\n", p[k].x, p[k].y, p[k].z);
    FAIL_TEST("%s: edges %d, thickness %a, time %.17g", fault, edges, thickness, time);
}

static void judge(bool edges, const vec3 p[8], double thickness, const carom_feature_pair *found)
{
    const double time = found->time;
    if (time > 0 && exact_features_meet(edges, p, thickness, fmin(time, 1)))
        fail_on("missed or late", edges, p, thickness, time);
    if (time == INFINITY || (found->flags & CAROM_NOT_CONVERGED)) return;
    const double accuracy = 1e-12 * fmax(extent_of(edges, p), thickness);
    if (!exact_features_meet(edges, p, thickness + accuracy, time))
        fail_on("too early", edges, p, thickness, time);
    assert_near(norm(found->normal), 1, 1e-12);
    vec3 gap = vec3_splat(0);
    for (int k = 0; k < 4; k++)
        gap = along(gap, along(sub(p[k], p[0]), sub(sub(p[4 + k], p[4]), sub(p[k], p[0])), time),
                    found->weights[k]);
    assert_near(hypot(hypot(gap.x, gap.y), gap.z), found->distance, 4 * accuracy);
}

TEST(degenerate_pairs_are_never_missed_or_late)
{
    generator random = seeded(1);
    long unconverged = 0, hits = 0;
    const long rounds = cases(200);
    for (long round = 0; round < rounds; round++) {
        const bool edges = round % 2;
        const double scale = ldexp(1, round % 5 ? 0 : (int)random_below(&random, 700) - 570);
        const double thickness = round % 8 < 6 ? 0 : ldexp(1, 3 - (int)random_below(&random, 30));
        degenerate_pair pairs[ROWS];
        for (int i = 0; i < ROWS; i++) {
            pairs[i] = random_degenerate_pair(&random, edges, thickness);
            for (int k = 0; k < 8; k++) pairs[i].points[k] = scaled(pairs[i].points[k], scale);
        }
        carom_feature_pair found[ROWS];
        assert_ok(carom_feature_impact_batch(NULL, edges ? CAROM_EDGE_EDGE : CAROM_VERTEX_FACE,
                                             (carom_view){pairs, sizeof *pairs, CAROM_F64}, ROWS,
                                             thickness * scale, NULL, found));
        for (int i = 0; i < ROWS; i++) {
            assert_true(found[i].time <= pairs[i].contact);
            /* This also tests the judge. */
            if (pairs[i].contact <= 1 && i == 0)
                assert_true(exact_features_meet(edges, pairs[i].points, 0, 1));
            judge(edges, pairs[i].points, thickness * scale, &found[i]);
            hits += found[i].time <= 1;
            unconverged += found[i].flags & CAROM_NOT_CONVERGED;
        }
    }
    print_message("%ld queries, %ld hits, %ld not converged\n", rounds * ROWS, hits, unconverged);
    assert_in_range(hits, rounds * ROWS / 3, rounds * ROWS * 19 / 20);
    assert_true(unconverged * 1000 <= rounds * ROWS);
}

static carom_feature_pair impact_of(carom_pair_kind kind, const vec3 *before, const vec3 *after,
                                    double thickness)
{
    carom_feature_pair found;
    assert_ok(carom_feature_impact(kind, before, after, thickness, &found));
    return found;
}

TEST(particles_and_segments_meet_in_closed_form)
{
    /* Three, four, five. */
    carom_feature_pair found = impact_of(CAROM_VERTEX_VERTEX, (vec3[]){{-10, 3, 0}, {0, 0, 0}},
                                         (vec3[]){{10, 3, 0}, {0, 0, 0}}, 5);
    assert_near(found.time, 0.3, 1e-13);
    assert_near(norm(sub(found.normal, vec3_of(0.8, -0.6, 0))), 0, 1e-12);
    assert_int_equal(found.kind, CAROM_VERTEX_VERTEX);

    found = impact_of(CAROM_VERTEX_EDGE, (vec3[]){{1, 3, 0}, {0, 0, 0}, {4, 0, 0}},
                      (vec3[]){{1, -1, 0}, {0, 0, 0}, {4, 0, 0}}, 1);
    assert_near(found.time, 0.5, 1e-13);
    assert_near(found.weights[0], -1, 0);
    assert_near(found.weights[1], 0.75, 1e-13);
    assert_near(found.weights[2], 0.25, 1e-13);
    assert_near(found.weights[3], 0, 0);
    assert_int_equal(found.kind, CAROM_VERTEX_EDGE);
}

TEST(a_tiny_gap_is_no_contact)
{
    vec3 before[4] = {{0.2, 0.2, 1e-100}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, after[4];
    memcpy(after, before, sizeof after);
    after[0] = vec3_of(0.3, -0.5, 1e-100);
    assert_true(impact_of(CAROM_VERTEX_FACE, before, after, 0).time == INFINITY);
    after[0] = vec3_of(0.2, 0.2, -1);
    const carom_feature_pair found = impact_of(CAROM_VERTEX_FACE, before, after, 0);
    assert_true(found.time > 0 && found.time < 1e-100 && found.flags == 0);
    assert_near(found.normal.z, -1, 1e-12);
    assert_int_equal(impact_of(CAROM_VERTEX_FACE, before, after, 0.1).flags,
                     CAROM_STARTS_IN_CONTACT);
}

TEST(bad_input_is_named)
{
    vec3 points[3][8] = {0};
    double times[3];
    const carom_view view = {points, sizeof *points, CAROM_F64};
    assert_fails(carom_feature_impact_batch(NULL, CAROM_EDGE_EDGE, view, 3, -1, times, NULL),
                 CAROM_INVALID_INPUT, "thickness is negative");
    assert_fails(carom_feature_impact_batch(NULL, CAROM_ELEMENT_SHAPE, view, 3, 0, times, NULL),
                 CAROM_INVALID_INPUT, "no pair of features");
    points[2][0].x = 100;
    points[2][5].y = NAN;
    assert_fails(carom_feature_impact_batch(NULL, CAROM_EDGE_EDGE, view, 3, 0, times, NULL),
                 CAROM_INVALID_INPUT, "row 2: vertex 1 is not finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(degenerate_pairs_are_never_missed_or_late),
        cmocka_unit_test(particles_and_segments_meet_in_closed_form),
        cmocka_unit_test(a_tiny_gap_is_no_contact),
        cmocka_unit_test(bad_input_is_named),
    };
    return RUN_TESTS(tests);
}
