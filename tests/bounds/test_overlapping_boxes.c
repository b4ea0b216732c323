#include "base/sort.h"
#include "bounds/volumes/aabb.h"
#include "support/harness.h"
#include "support/random.h"

enum { MOST = 6000 };
static aabb boxes[MOST];

static carom_status find(carom_context *context, size_t count, carom_index_pairs *pairs)
{
    return carom_overlapping_boxes(context, carom_view_f64(&boxes[0].lower.x, 6),
                                   carom_view_f64(&boxes[0].upper.x, 6), count, pairs);
}

static bool overlap(aabb a, aabb b)
{
    return a.lower.x <= b.upper.x && a.lower.y <= b.upper.y && a.lower.z <= b.upper.z &&
           b.lower.x <= a.upper.x && b.lower.y <= a.upper.y && b.lower.z <= a.upper.z;
}

static void check_against_brute_force(uint32_t count)
{
    carom_context *context = NULL;
    assert_ok(carom_context_create(
        &(carom_context_options){.size = sizeof(carom_context_options), .threads = 3}, &context));
    carom_index_pairs pairs = {0}, threaded = {0};
    assert_ok(find(NULL, count, &pairs));
    assert_ok(find(context, count, &threaded));
    assert_int_equal(threaded.count, pairs.count);
    assert_memory_equal(threaded.items, pairs.items, pairs.count * sizeof *pairs.items);

    assert_ok(crm_sort_pairs(&pairs));
    size_t next = 0;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = a + 1; b < count; b++) {
            if (!overlap(boxes[a], boxes[b])) continue;
            assert_true(next < pairs.count && pairs.items[next].a == a && pairs.items[next].b == b);
            next++;
        }
    }
    assert_int_equal(pairs.count, next);
    carom_free(pairs.items);
    carom_free(threaded.items);
    carom_context_destroy(context);
}

/* Whole numbers, so that many boxes just touch. */
static void scatter(generator *random, uint32_t count, double reach, double most_log_side)
{
    for (uint32_t i = 0; i < count; i++) {
        const vec3 at = random_point(random, reach);
        boxes[i].lower = vec3_of(round(at.x), round(at.y), round(at.z));
        const double side = floor(exp(random_between(random, -1, most_log_side)));
        boxes[i].upper = add(boxes[i].lower, vec3_of(side, side + i % 2, side));
    }
}

TEST(every_small_count)
{
    generator random = seeded(1);
    for (uint32_t count = 0; count < 300; count += 1 + count / 70) {
        scatter(&random, count, 6, 2);
        check_against_brute_force(count);
    }
}

/* Gaps of one rounding vanish in the grid's floats, and flat crowds leave it one cell thick. */
TEST(crowds_of_similar_boxes_that_all_but_touch)
{
    generator random = seeded(6);
    for (int flat_axes = 0; flat_axes < 7; flat_axes++) {
        scatter(&random, 3000,
                flat_axes == 0                         ? 12
                : count_bits((unsigned)flat_axes) == 1 ? 40
                                                       : 3e3,
                1);
        for (uint32_t i = 0; i < 3000; i++) {
            double corners[2][3], *lower = corners[0], *upper = corners[1];
            memcpy(corners, &boxes[i], sizeof corners);
            for (int k = 0; k < 3; k++) {
                if (flat_axes >> k & 1) lower[k] = 0, upper[k] = 1;
                if (random_below(&random, 3) == 0 && upper[k] > lower[k])
                    upper[k] = nextafter(upper[k], -INFINITY);
                if (random_below(&random, 200) == 0) upper[k] += 9;
            }
            memcpy(&boxes[i], corners, sizeof corners);
        }
        boxes[5] = (aabb){vec3_splat(-INFINITY), vec3_of(INFINITY, INFINITY, 0)};
        boxes[6] = boxes[7] = (aabb){vec3_splat(1e200), vec3_splat(1e250)};
        boxes[8] = (aabb){vec3_splat(1e251), vec3_splat(INFINITY)};
        check_against_brute_force(3000);
    }
}

TEST(mixed_sizes_with_infinite_boxes)
{
    generator random = seeded(2);
    scatter(&random, MOST, 300, 5);
    boxes[7] = (aabb){vec3_splat(-INFINITY), vec3_of(INFINITY, INFINITY, 0)};
    boxes[MOST / 2] = (aabb){vec3_splat(-INFINITY), vec3_splat(INFINITY)};
    boxes[9] = (aabb){vec3_splat(INFINITY), vec3_splat(INFINITY)};
    check_against_brute_force(MOST);
}

TEST(clusters_too_far_apart_for_floats)
{
    generator random = seeded(3);
    scatter(&random, 3000, 20, 1.5);
    for (uint32_t i = 0; i < 3000; i++) {
        const vec3 shift = vec3_splat(1e14 * (i % 3));
        boxes[i] = (aabb){add(boxes[i].lower, shift), add(boxes[i].upper, shift)};
    }
    check_against_brute_force(3000);
}

TEST(identical_boxes_and_boxes_of_every_magnitude)
{
    for (uint32_t i = 0; i < 700; i++) boxes[i] = (aabb){vec3_splat(1), vec3_splat(2)};
    check_against_brute_force(700);
    for (int i = 0; i < 2000; i++)
        boxes[i] = (aabb){vec3_splat(ldexp(1, i - 1000)), vec3_splat(ldexp(2, i - 1000))};
    check_against_brute_force(2000);
}

TEST(floats_are_read_in_place_and_a_zero_stride_repeats)
{
    const float lower[] = {0, 0, 0, 5, 0, 0, 9, 9, 9}, upper[] = {9, 9, 9};
    carom_index_pairs pairs = {0};
    assert_ok(carom_overlapping_boxes(NULL, carom_view_f32(lower, 3), carom_view_f32(upper, 0), 3,
                                      &pairs));
    assert_int_equal(pairs.count, 3);
    carom_free(pairs.items);
}

TEST(a_bad_box_is_named)
{
    generator random = seeded(4);
    carom_index_pairs pairs = {0};
    scatter(&random, 50, 5, 1);
    boxes[31].upper.y = NAN;
    assert_fails(find(NULL, 50, &pairs), CAROM_INVALID_INPUT, "box 31 ");
    boxes[12].upper.z = -100;
    assert_fails(find(NULL, 50, &pairs), CAROM_INVALID_INPUT, "box 12 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_count),
        cmocka_unit_test(crowds_of_similar_boxes_that_all_but_touch),
        cmocka_unit_test(mixed_sizes_with_infinite_boxes),
        cmocka_unit_test(clusters_too_far_apart_for_floats),
        cmocka_unit_test(identical_boxes_and_boxes_of_every_magnitude),
        cmocka_unit_test(floats_are_read_in_place_and_a_zero_stride_repeats),
        cmocka_unit_test(a_bad_box_is_named),
    };
    return RUN_TESTS(tests);
}
