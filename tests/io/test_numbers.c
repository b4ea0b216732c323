#include "carom/writing.h"
#include "io/samples.h"
#include "io/text/number.h"
#include "support/random.h"

#include <float.h>
#include <locale.h>

static void expect_same_as_strtod(const char *text)
{
    char *wanted_end = NULL;
    const double wanted = strtod(text, &wanted_end);
    decimal number;
    assert_ptr_equal(crm_parse_decimal(text, text + strlen(text), &number), wanted_end);
    if (number.value != wanted || !signbit(number.value) != !signbit(wanted))
        FAIL_TEST("%s gave %a, not %a", text, number.value, wanted);
}

TEST(awkward_spellings_match_strtod)
{
    char texts[] =
        "0 -0 -0.000 +.5 5. 1e 1e+ 1E5x 0e999 1e999 1e-999 1e99999999999999999999 1e23 "
        "9007199254740993 9007199254740992.5 9999999999999999999 18446744073709551616 "
        "4.9e-324 2.4703282292062327e-324 2.2250738585072011e-308 4500000.237 "
        "0.0000000000000000000000000000000000000000000000000000012 000000000000000000001 "
        "0.000000000000000000000000001 1.7976931348623158e308";
    for (const char *text = strtok(texts, " "); text; text = strtok(NULL, " "))
        expect_same_as_strtod(text);
}

TEST(random_digits_match_strtod)
{
    generator random = seeded(1);
    for (int i = 0; i < 200000; i++) {
        char text[64];
        const uint32_t length = 2 + random_below(&random, 22);
        for (uint32_t k = 0; k < length; k++) text[k] = (char)('0' + random_below(&random, 10));
        text[(size_t)random_between(&random, 0, length)] = '.';
        snprintf(text + length, sizeof text - length, "e%d", (int)random_below(&random, 70) - 35);
        expect_same_as_strtod(text);
    }
}

TEST(numbers_near_ties_match_strtod)
{
    generator random = seeded(2);
    for (int i = 0; i < 20000; i++) {
        const double low =
            ldexp(random_between(&random, 1, 2), (int)random_below(&random, 100) - 36);
        const long double middle = ((long double)low + nextafter(low, INFINITY)) / 2;
        char text[1000];
        for (int places = 15; places < 20; places++) {
            snprintf(text, sizeof text, "%.*Le", places, middle);
            expect_same_as_strtod(text);
        }
        const int length = snprintf(text, sizeof text, "%.900Lf", middle);
        expect_same_as_strtod(text);
        text[length - 1] = '1';
        expect_same_as_strtod(text);
    }
}

static void expect_x(const char *number, double x)
{
    char text[256];
    snprintf(text, sizeof text, "v %s 0 0\nf 1 1 1\n", number);
    carom_mesh_file *file = parse_text("a.obj", text);
    assert_near(file->vertices[0], x, 0);
    carom_mesh_file_destroy(file);
}

TEST(decimal_commas_are_read_where_they_can_mean_nothing_else)
{
    expect_x("1,5", 1.5);
    expect_x("-0,125", -0.125);
    expect_x("1234,567", 1234.567);
    expect_x("1,250e+01", 12.5);
    expect_x("1,234 0,5", 1.234);
}

TEST(the_locale_changes_nothing)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8") && !setlocale(LC_ALL, "fr_FR.UTF-8")) skip();
    expect_x("1.5", 1.5);
    expect_x("1.50000000000000000000000001e-30", 1.5e-30);
    assert_string_equal(carom_format_number(-1.5e-30).text, "-1.5e-30");
    setlocale(LC_ALL, "C");
}

TEST(written_numbers_are_short_where_they_can_be_and_always_json)
{
    assert_string_equal(carom_format_number(0.1).text, "0.1");
    assert_string_equal(carom_format_number(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(carom_format_number(-DBL_MIN).text, "-2.2250738585072014e-308");
    assert_string_equal(carom_format_number(-0.0).text, "0");
    assert_string_equal(carom_format_number(NAN).text, "0");
}

TEST(rounding_follows_the_printed_digits)
{
    static const struct {
        const char *vertex;
        double rounding;
    } cases[] = {
        {"1 0.5 -2", 0},
        {"1.0 0.0 250.0", 0},
        {"1000000 0.125 0.001", 0},
        {"1.000000 0.000000 -2.000000", 5e-7},
        {"12.345 0.000 1.500", 5e-4},
        {"123.457 0.00123457 1", 5e-4},
        {"1.234567e+02 1.000000e-16 0.000000e+00", 5e-5},
        {"4500000.237 4500001.125 0.000", 5e-4},
        {"4500000.000000 0.100000 0.000000", 5e-7},
        {"8219.830078 6406.934082 9.603000", 0x1p-11 + 5e-7},
        {"0.33333333333333331 0 1", DBL_EPSILON / 2 + 5e-18},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "v %s\nf 1 1 1\n", cases[i].vertex);
        carom_mesh_file *file = parse_text("a.obj", text);
        assert_near(file->rounding, cases[i].rounding, 0.01 * cases[i].rounding);
        carom_mesh_file_destroy(file);
    }
}

TEST(rounding_of_floats_is_half_a_step_at_the_largest)
{
    const sample stl = binary_stl("", 1, -1500);
    carom_mesh_file *file = parse_bytes("a.stl", stl.bytes, stl.size);
    assert_near(file->rounding, (nextafterf(1500, 2000) - 1500) / 2, 0);
    carom_mesh_file_destroy(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_spellings_match_strtod),
        cmocka_unit_test(random_digits_match_strtod),
        cmocka_unit_test(numbers_near_ties_match_strtod),
        cmocka_unit_test(decimal_commas_are_read_where_they_can_mean_nothing_else),
        cmocka_unit_test(the_locale_changes_nothing),
        cmocka_unit_test(written_numbers_are_short_where_they_can_be_and_always_json),
        cmocka_unit_test(rounding_follows_the_printed_digits),
        cmocka_unit_test(rounding_of_floats_is_half_a_step_at_the_largest),
    };
    return RUN_TESTS(tests);
}
