#include "support/harness.h"
#include "support/lanes_probe.h"
#include "support/random.h"

static void check(const lane_results *out, const double a[BLOCK], const double b[BLOCK])
{
    double least = INFINITY, greatest = -INFINITY, sum = 0;
    for (int i = 0; i < BLOCK; i++) {
        assert_near(out->min[i], fmin(a[i], b[i]), 0);
        assert_near(out->max[i], fmax(a[i], b[i]), 0);
        assert_near(out->root_of_abs[i], sqrt(fabs(a[i])), 1e-6);
        assert_near(out->mul_add[i], a[i] * b[i] + 3, 0);
        assert_near(out->selected[i], a[i] < b[i] ? a[i] + 1 : -b[i], 0);
        assert_int_equal(out->less >> i & 1, a[i] < b[i]);
        assert_int_equal(out->at_most >> i & 1, a[i] <= b[i]);
        least = fmin(least, a[i]);
        greatest = fmax(greatest, a[i]);
        sum += a[i];
    }
    assert_near(out->least, least, 0);
    assert_near(out->greatest, greatest, 0);
    assert_near(out->sum, sum, 0);
}

TEST(operations_match_scalar_arithmetic)
{
    generator random = seeded(1);
    for (int round = 0; round < 200; round++) {
        double a[BLOCK], b[BLOCK];
        float narrow_a[BLOCK], narrow_b[BLOCK];
        for (int i = 0; i < BLOCK; i++) {
            a[i] = narrow_a[i] = (float)random_below(&random, 21) - 10;
            b[i] = narrow_b[i] = (float)random_below(&random, 21) - 10;
        }
        const lane_results narrow = ACTIVE_KERNEL(probe_floats)(narrow_a, narrow_b);
        const lane_results wide = ACTIVE_KERNEL(probe_doubles)(a, b);
        check(&narrow, a, b);
        check(&wide, a, b);
    }
}

TEST(packing_keeps_order_and_stays_within_a_block)
{
    uint32_t block[BLOCK];
    for (uint32_t i = 0; i < BLOCK; i++) block[i] = 100 + i;
    for (unsigned bits = 0; bits < 1U << BLOCK; bits++) {
        uint32_t packed[2 * BLOCK] = {0}, expected[2 * BLOCK] = {0};
        unsigned count = 0;
        for (unsigned i = 0; i < BLOCK; i++)
            if (bits >> i & 1) expected[count++] = block[i];
        assert_int_equal(ACTIVE_KERNEL(probe_pack)(packed, bits, block), count);
        assert_memory_equal(packed, expected, count * sizeof *packed);
        assert_memory_equal(packed + BLOCK, expected + BLOCK, BLOCK * sizeof *packed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_match_scalar_arithmetic),
        cmocka_unit_test(packing_keeps_order_and_stays_within_a_block),
    };
    return RUN_TESTS(tests);
}
