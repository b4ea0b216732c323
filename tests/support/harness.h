/* What every test program needs: cmocka, checks of statuses and numbers, and the test data. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "carom/carom.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Defines a test. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Runs an array of cmocka tests, unless CAROM_ISA asks for what this processor lacks. */
#define RUN_TESTS(tests) (isa_is_missing() ? 77 : cmocka_run_group_tests(tests, NULL, NULL))

/* Like fail_msg(), but the compiler and the linter know that it does not return. */
#define FAIL_TEST(...)                                                                             \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != CAROM_OK) FAIL_TEST("%s: %s", #call, carom_last_error());                    \
    } while (0)

/* The call must end with `status`, and its message must contain `words`. */
#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        assert_int_equal((call), (status));                                                        \
        if (!strstr(carom_last_error(), (words)))                                                  \
            FAIL_TEST("\"%s\" is not in \"%s\"", (words), carom_last_error());                     \
    } while (0)

#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        const double got = (value), wanted = (expected);                                           \
        if (!(fabs(got - wanted) <= (tolerance)))                                                  \
            FAIL_TEST("%s is %.17g, not %.17g", #value, got, wanted);                              \
    } while (0)

bool isa_is_missing(void);

/* The path of a file under CAROM_TEST_DATA, valid until the next call. Skips the test if that
 * variable is unset. */
const char *test_data(const char *name);

#endif
