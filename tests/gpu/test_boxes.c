/* Overlapping boxes on a GPU. */
#include "base/sort.h"
#include "bounds/aabb.h"
#include "gpu/device.h"

typedef aabb box_maker(generator *random, uint32_t index, uint32_t count);

static aabb similar(generator *random, uint32_t index, uint32_t count)
{
    (void)index;
    const vec3 corner = random_point(random, cbrt(count) / 2);
    return (aabb){corner, add(corner, add(vec3_splat(1), random_point(random, 0.5)))};
}

/* Neighbours touch exactly, or miss by the last bit of a double. */
static aabb flush(generator *random, uint32_t index, uint32_t count)
{
    const vec3 p = similar(random, index, count).lower;
    const vec3 corner = {round(p.x) + 100, round(p.y), round(p.z)};
    aabb box = {corner, add(corner, vec3_splat(1))};
    if (index % 2) box.upper.x = nextafter(box.upper.x, 0);
    return box;
}

static aabb of_every_size(generator *random, uint32_t index, uint32_t count)
{
    const vec3 centre = scaled(similar(random, index, count).lower, 6);
    return aabb_grown((aabb){centre, centre}, 0.01 * pow(2000, random_between(random, 0, 1)));
}

static aabb with_infinite_ones(generator *random, uint32_t index, uint32_t count)
{
    aabb box = similar(random, index, count);
    if (index % 500 == 0) box = (aabb){vec3_splat(-INFINITY), {INFINITY, INFINITY, box.upper.z}};
    if (index % 500 == 1) box.lower.y = box.upper.y = INFINITY;
    if (index % 500 == 2) box = (aabb){vec3_splat(1e300), vec3_splat(1.7e308)};
    return box;
}

static aabb shifted(aabb box, vec3 shift)
{
    return (aabb){add(box.lower, shift), add(box.upper, shift)};
}

/* Each cluster fits in one cell of the first sort, and some in one of the second. */
static aabb in_far_clusters(generator *random, uint32_t index, uint32_t count)
{
    const double offsets[] = {0, 0, 1e5, -3e6, 1e5 + 300};
    aabb box = shifted(similar(random, index, count / 5), vec3_of(offsets[index % 5], 0, 0));
    return index % 50 == 7 ? shifted(box, vec3_of(0, ldexp(1, (int)index % 90), 0)) : box;
}

/* Floats cannot tell the boxes of the far half apart. */
static aabb beyond_floats(generator *random, uint32_t index, uint32_t count)
{
    return shifted(similar(random, index, count), vec3_splat(index % 2 ? 1e13 : 0));
}

static aabb tiny(generator *random, uint32_t index, uint32_t count)
{
    const aabb box = similar(random, index, count);
    return (aabb){scaled(box.lower, 1e-48), scaled(box.upper, 1e-48)};
}

static aabb repeated_points(generator *random, uint32_t index, uint32_t count)
{
    (void)count;
    const vec3 point = vec3_of(index % 3 ? random_below(random, 20) : -0.0, 0, 0);
    return (aabb){point, point};
}

static aabb *make_boxes(box_maker *make, uint32_t count)
{
    generator random = seeded(count);
    aabb *boxes = HOST_ARRAY(aabb, count);
    for (uint32_t i = 0; i < count; i++) boxes[i] = make(&random, i, count);
    return boxes;
}

static carom_status pair(carom_context *context, const aabb *boxes, size_t count,
                         carom_index_pairs *pairs)
{
    return carom_overlapping_boxes(context, carom_view_f64(&boxes->lower.x, 6),
                                   carom_view_f64(&boxes->upper.x, 6), count, pairs);
}

static carom_index_pairs sorted_copy(carom_index_pairs pairs)
{
    carom_index_pairs copy = {TO_HOST(pairs.items, pairs.count), pairs.count, pairs.count};
    assert_ok(crm_sort_pairs(&copy));
    return copy;
}

/* One list serves every call, wherever the last one left it. */
static void expect_brute_force(box_maker *make, uint32_t count)
{
    aabb *boxes = make_boxes(make, count);
    carom_index_pairs pairs = {0};
    const carom_index_pair *first_order = NULL;
    for (int turn = 0; turn < 3; turn++) {
        const place where = turn == 1 ? ON_HOST : ON_DEVICE;
        assert_ok(pair(gpu, PUT(where, boxes, count), count, &pairs));
        if (pairs.count > 0) assert_int_equal(lies_on_gpu(pairs.items), where == ON_DEVICE);
        if (!first_order) first_order = TO_HOST(pairs.items, pairs.count);
        assert_memory_equal(TO_HOST(pairs.items, pairs.count), first_order,
                            pairs.count * sizeof *first_order);
    }
    const carom_index_pairs found = sorted_copy(pairs);
    size_t seen = 0;
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = a + 1; b < count; b++) {
            if (!aabb_overlap(boxes[a], boxes[b])) continue;
            assert_true(seen < found.count && found.items[seen].a == a && found.items[seen].b == b);
            seen++;
        }
    assert_int_equal(found.count, seen);
    assert_ok(pair(NULL, boxes, count, &pairs));
    assert_int_equal(pairs.count, seen);
    carom_free(pairs.items);
    free_arrays(NULL);
}

TEST(every_small_count)
{
    for (uint32_t count = 0; count < 70; count++) expect_brute_force(similar, count);
}

TEST(awkward_sets_against_brute_force)
{
    box_maker *const makers[] = {similar,         flush,         of_every_size, with_infinite_ones,
                                 in_far_clusters, beyond_floats, tiny};
    for (size_t i = 0; i < COUNT_OF(makers); i++) expect_brute_force(makers[i], 5000);
    expect_brute_force(repeated_points, 1500);
}

TEST(large_sets_equal_the_cpus)
{
    enum { COUNT = 200000 };
    box_maker *const makers[] = {similar, in_far_clusters};
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        const aabb *boxes = make_boxes(makers[i], COUNT);
        carom_index_pairs found = {0}, expected = {0};
        assert_ok(pair(gpu, TO_GPU(boxes, COUNT), COUNT, &found));
        assert_ok(pair(NULL, boxes, COUNT, &expected));
        assert_int_equal(found.count, expected.count);
        assert_memory_equal(sorted_copy(found).items, sorted_copy(expected).items,
                            found.count * sizeof *found.items);
        carom_free(found.items);
        carom_free(expected.items);
    }
}

TEST(a_bad_box_is_named)
{
    aabb *boxes = make_boxes(similar, 600);
    carom_index_pairs pairs = {0};
    assert_ok(pair(gpu, TO_GPU(boxes, 600), 600, &pairs));
    boxes[500].lower.z = 1e9;
    assert_fails(pair(gpu, TO_GPU(boxes, 600), 600, &pairs), CAROM_INVALID_INPUT, "box 500 has");
    for (int i = 100; i < 600; i++) boxes[i].lower.x = NAN;
    assert_fails(pair(gpu, TO_GPU(boxes, 600), 600, &pairs), CAROM_INVALID_INPUT, "box 100 has");
    assert_int_equal(pairs.count, 0);
    carom_free(pairs.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_small_count), GPU_TEST(awkward_sets_against_brute_force),
        GPU_TEST(large_sets_equal_the_cpus), GPU_TEST(a_bad_box_is_named)};
    return RUN_GPU_TESTS(tests);
}
