/* How the program fails. A function that can fail returns false and leaves its cause here; callers
 * may put their own context in front, and main() prints the result once. */
#ifndef CLI_SUPPORT_FAILURE_H
#define CLI_SUPPORT_FAILURE_H

#include "carom/writing.h"
#include "support/heap.h"

typedef enum exit_status { STATUS_CLEAR = 0, STATUS_COLLISION = 1, STATUS_ERROR = 2 } exit_status;

/* Replaces the cause. The arguments may include failure_cause() itself. */
void set_failure(const char *format, ...) PRINTF_LIKE(1, 2);
const char *failure_cause(void);

#define FAIL(...) (set_failure(__VA_ARGS__), false)

/* Fails with a message such as: unknown option "--prats"; did you mean "--parts"? */
#define FAIL_UNKNOWN(kind, guess)                                                                  \
    FAIL("unknown %s \"%s\"; %s \"%s\"%s", kind, (guess)->typed,                                   \
         (guess)->close ? "did you mean" : "the nearest is", (guess)->nearest,                     \
         (guess)->close ? "?" : "")

/* Turns the outcome of a library call into the program's kind. */
static inline bool succeeded(carom_status status)
{
    return status == CAROM_OK || FAIL("%s", carom_last_error());
}

/* Both write one line of printable text to standard error. */
void print_failure(void);
void print_warning(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
