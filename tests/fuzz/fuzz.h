/* What the fuzz targets share. Each fuzz_<name>.c defines try_input(), and aborts on a fault. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "carom/carom.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The target. It may change the bytes, and tells whether they were accepted. */
bool try_input(char *bytes, size_t size);

/* Calls it on a copy of just the right size, with the library's memory rationed and counted.
 * impatient_context() cancels once it has had `patience` reports of progress. */
bool run_input(const void *bytes, size_t size, size_t patience);

#define EXPECT(condition) ((condition) ? (void)0 : report_fault(__FILE__, __LINE__, #condition))
_Noreturn void report_fault(const char *file, int line, const char *condition);

/* Whether a call succeeded. It may fail only with `refusal`, and must then name the cause. */
bool accepted(carom_status status, carom_status refusal);

/* For input that may rightly ask for any amount of work: a context that cancels it, and a form
 * of accepted() that also allows for that, and for the end of the ration. */
carom_context *impatient_context(void);
bool afforded(carom_status status, carom_status refusal);

/* Whether a JSON text can name no file outside its own folder. */
bool stays_in_folder(const char *text, size_t size);

/* Gives a saved file the size and the checksum that let a reader past its envelope. */
void reseal(char *bytes, size_t size);

/* These use what was made, and check what the interface promises of the results. */
void exercise_shape(const carom_shape *shape);
void exercise_pair(const carom_shape *a, const carom_shape *b, const carom_pose *pose_b);
void exercise_simulation(carom_simulation *simulation);
void expect_sound_separation(const carom_separation *gap);

void expect_sound_file(const carom_mesh_file *file);

static inline bool is_finite(carom_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline bool same_bytes(const carom_bytes *a, const carom_bytes *b)
{
    return a->count == b->count && !memcmp(a->items, b->items, a->count);
}

#endif
