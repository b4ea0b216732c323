/* Fails each allocation of a call in turn. */
#ifndef TESTS_EXERCISES_STARVING_H
#define TESTS_EXERCISES_STARVING_H

#include "support/harness.h"

/* The library must give back all that it takes between these two. The second returns how many
 * allocations were refused. With a `stride` above 1, only one in that many is. */
void start_starving(long stride);
long stop_starving(void);

/* While starving, repeats `call` on the same objects with its first allocation refused, then its
 * second, and so on until it succeeds. Each refusal must come back as CAROM_OUT_OF_MEMORY, with
 * `afterwards` true. At other times this is assert_ok(). No other call is ever refused. */
#define PERSIST(call, afterwards)                                                                  \
    for (begin_attempts(); was_refused((call), #call); next_attempt()) assert_true(afterwards)

/* For a call that has failed, but has done a part of its work that it will not repeat. */
void restart_attempts(void);

void begin_attempts(void);
bool was_refused(carom_status status, const char *call);
void next_attempt(void);

#endif
