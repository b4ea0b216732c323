/* Holds the headers and the shared library to the record of every release. It is the compiler and
 * the linker that find a break, so this runs on any target. */
#include <carom/carom.h>

#include <stdio.h>

#define SAME_TYPE(a, ...) __builtin_types_compatible_p(__typeof__(a) *, __typeof__(__VA_ARGS__) *)
#define HOLDS(condition) _Static_assert(condition, "this breaks a released interface");

/* The layouts are those of 64-bit targets. */
#define LAID_OUT(condition) HOLDS(sizeof(void *) != 8 || (condition))

#define FUNCTION(name, ...) HOLDS(SAME_TYPE(name, __VA_ARGS__))
#define FILES_FUNCTION FUNCTION
#define TYPE(name, ...) HOLDS(SAME_TYPE(name, __VA_ARGS__))
#define STRUCT(name, size) LAID_OUT(sizeof(name) == (size))
#define GROWING_STRUCT(name, size) LAID_OUT(sizeof(name) >= (size))
#define FIELD(name, field, offset, ...)                                                            \
    HOLDS(SAME_TYPE(((name *)0)->field, __VA_ARGS__)) LAID_OUT(offsetof(name, field) == (offset))
#define CONSTANT(name, value)
#define LIMIT(name, value)
#include "c_interface.inc"

#undef FUNCTION
#undef CONSTANT
#undef LIMIT

typedef void any_function(void);

/* Volatile, so that the linker and then the loader must find each function. */
static int is_missing(any_function *volatile function, const char *name)
{
    return !function && fprintf(stderr, "%s is missing\n", name);
}

/* Some of these are doubles, which a static assertion cannot compare. */
static int is_broken(bool holds, const char *name)
{
    return !holds && fprintf(stderr, "%s has changed\n", name);
}

int main(void)
{
    int faults = 0;
#define FUNCTION(name, ...) faults += is_missing((any_function *)(name), #name);
#define CONSTANT(name, value) faults += is_broken((double)(name) == (double)(value), #name);
#define LIMIT(name, value) faults += is_broken((double)(name) >= (double)(value), #name);
#ifndef HAS_FILES
#undef FILES_FUNCTION
#define FILES_FUNCTION(name, ...)
#endif
#undef HOLDS
#define HOLDS(condition)
#include "c_interface.inc"
    return faults != 0;
}
