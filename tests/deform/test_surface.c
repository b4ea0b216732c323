/* A surface's trees against all its pairs, on each instruction set, and without memory. */
#include "support/meshes.h"

enum { TRIANGLES = 120, VERTICES = 3 * TRIANGLES };

typedef struct cloud {
    vec3 before[VERTICES], after[VERTICES];
    uint32_t indices[VERTICES];
} cloud;

static void scatter(generator *random, cloud *made)
{
    for (uint32_t i = 0; i < VERTICES; i++) {
        made->indices[i] = i;
        made->before[i] = i % 3 ? add(made->before[i - 1], random_point(random, 0.2))
                                : add(random_point(random, 1), vec3_of(1e6, 0, 0));
        made->after[i] = add(made->before[i], random_point(random, 0.2));
    }
}

static carom_status place(const cloud *given, carom_surface **surface)
{
    const carom_elements elements = {.size = sizeof elements,
                                     .triangles = carom_view_u32(given->indices, 3),
                                     .triangle_count = TRIANGLES};
    const carom_status status = *surface ? CAROM_OK : carom_surface_create(&elements, surface);
    if (status != CAROM_OK) return status;
    return carom_surface_move(NULL, *surface, carom_view_f64(&given->before->x, 3),
                              carom_view_f64(&given->after->x, 3), VERTICES);
}

static double time_of(const cloud *given, carom_pair_kind kind, const uint32_t v[4],
                      double thickness)
{
    vec3 before[4], after[4];
    for (int k = 0; k < 4; k++) {
        before[k] = given->before[v[k]];
        after[k] = given->after[v[k]];
    }
    carom_feature_pair found;
    assert_ok(carom_feature_impact(kind, before, after, thickness, &found));
    return found.time;
}

static size_t count_impacts(const cloud *given, double thickness, double *first)
{
    size_t count = 0;
    for (uint32_t i = 0; i < VERTICES; i++)
        for (uint32_t j = 0; j < VERTICES; j++) {
            if (i / 3 == j / 3) continue;
            const uint32_t edges[4] = {i - (i % 3 > 0), i + (i % 3 < 2), j - (j % 3 > 0),
                                       j + (j % 3 < 2)};
            const double times[2] = {i < j ? time_of(given, CAROM_EDGE_EDGE, edges, thickness)
                                           : INFINITY,
                                     j % 3 ? INFINITY
                                           : time_of(given, CAROM_VERTEX_FACE,
                                                     (uint32_t[]){i, j, j + 1, j + 2}, thickness)};
            count += (size_t)(times[0] <= 1) + (times[1] <= 1);
            *first = fmin(*first, fmin(times[0], times[1]));
        }
    return count;
}

TEST(the_trees_lose_no_pair)
{
    generator random = seeded(1);
    carom_surface *surface = NULL;
    carom_feature_pairs all = {0};
    for (int round = 0; round < 4; round++) {
        static cloud given;
        scatter(&random, &given);
        assert_ok(place(&given, &surface));
        const carom_surface_options options = {sizeof options, .thickness = round % 2 * 1e-3};
        double time = INFINITY;
        carom_feature_pair first;
        assert_ok(carom_surface_impacts(NULL, surface, &options, &all));
        assert_ok(carom_surface_first_impact(NULL, surface, &options, &first));
        assert_int_equal(all.count, count_impacts(&given, options.thickness, &time));
        assert_true(all.count > 10 && first.time == time);
    }
    assert_in_range(carom_surface_memory(surface), 1, 1500 * TRIANGLES);
    carom_free(all.items);
    carom_surface_destroy(surface);
}

TEST(a_surface_needs_positions)
{
    carom_surface *surface = NULL;
    assert_ok(carom_surface_create(&(carom_elements){.size = sizeof(carom_elements)}, &surface));
    assert_fails(carom_surface_safe_step(NULL, surface, NULL, &(double){0}), CAROM_INVALID_INPUT,
                 "no positions yet");
    carom_surface_destroy(surface);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trees_lose_no_pair),
        cmocka_unit_test(a_surface_needs_positions),
    };
    return RUN_TESTS(tests);
}
