/* Failing with a message. */
#ifndef CAROM_BASE_STATUS_H
#define CAROM_BASE_STATUS_H

#include "carom/base.h"

/* Marks an internal function that src/files uses, which is a shared library of its own. The two are
 * only ever installed together, so no promise of compatibility covers it. */
#define SHARED_API CAROM_API

/* Room for a long path and a sentence about it. */
enum { MESSAGE_CAPACITY = 4608 };

/* Sets the calling thread's message. The arguments may include the current message. */
SHARED_API __attribute__((format(printf, 1, 2), cold)) void crm_set_error(const char *format, ...);

/* Evaluates to `status`, after setting the message. */
#define FAIL(status, ...) (crm_set_error(__VA_ARGS__), (carom_status)(status))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const carom_status tried = (call);                                                         \
        if (tried != CAROM_OK) return tried;                                                       \
    } while (0)

/* Returns from the calling function if a pointer argument is missing. */
#define REQUIRE(argument)                                                                          \
    do {                                                                                           \
        if (!(argument)) return FAIL(CAROM_INVALID_INPUT, "%s: %s is NULL", __func__, #argument);  \
    } while (0)

#endif
