/** @file
 * Versions, statuses, memory, and the arrays that go in and come out. */
#ifndef CAROM_BASE_H
#define CAROM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The version of these headers. */
#define CAROM_VERSION_MAJOR 0
#define CAROM_VERSION_MINOR 1
#define CAROM_VERSION_PATCH 0

#if defined(_WIN32) && defined(CAROM_EXPORTS)
#define CAROM_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CAROM_API __attribute__((visibility("default")))
#else
#define CAROM_API
#endif

#ifdef __cplusplus
#define CAROM_BEGIN_DECLARATIONS extern "C" {
#define CAROM_END_DECLARATIONS }
#else
#define CAROM_BEGIN_DECLARATIONS
#define CAROM_END_DECLARATIONS
#endif

CAROM_BEGIN_DECLARATIONS

/** The version of the linked library, such as "0.1.0". */
CAROM_API const char *carom_version(void);

/** The vector code in use: "avx512", "avx2", "neon" or "plain".
 *
 * It is the widest that the processor has, unless the environment variable CAROM_ISA names another
 * that it has. The choice is made once, on first use. */
CAROM_API const char *carom_instruction_set(void);

/** How a call ended. Success is zero, so `if (status)` tests for failure. */
typedef enum carom_status {
    CAROM_OK = 0,
    CAROM_INVALID_INPUT = 1, /**< An argument is wrong, or past a documented limit. */
    CAROM_OUT_OF_MEMORY = 2, /**< Nothing has leaked, and every object is still usable. */
    CAROM_CANCELLED = 3,     /**< The progress callback asked to stop. */
    CAROM_IO_ERROR = 4,      /**< A file could not be read or written; errno says why. */
    CAROM_BAD_FILE = 5,      /**< A file is damaged, or is not of a format that carom reads. */
    CAROM_CONFLICT = 6 /**< Bodies are forced where they cannot go. The last good state is kept. */
} carom_status;

/** A few fixed words for a status, such as "out of memory". */
CAROM_API const char *carom_status_name(carom_status status);

/** The cause of the calling thread's latest failure, or "" if it has had none.
 * The text stays valid until the next failure on that thread. */
CAROM_API const char *carom_last_error(void);

/** A source of memory. Both functions may be called from several threads at once. */
typedef struct carom_allocator {
    /** Returns `size` bytes, aligned as malloc aligns them, or NULL. `size` is never zero. */
    void *(*allocate)(void *user, size_t size);
    /** Takes back a block from `allocate`, with the size that it was asked for. */
    void (*release)(void *user, void *block, size_t size);
    void *user;
} carom_allocator;

/** Routes all of the library's later allocations through `allocator`; NULL restores malloc.
 *
 * Each block returns to the allocator that gave it, so existing objects stay valid. No other thread
 * may be inside the library during this call. */
CAROM_API carom_status carom_set_allocator(const carom_allocator *allocator);

/** The type of the numbers in a view. */
typedef enum carom_element {
    CAROM_F64 = 0,
    CAROM_F32 = 1,
    CAROM_U16 = 2,
    CAROM_U32 = 3,
    CAROM_I32 = 4,
    CAROM_U64 = 5,
    CAROM_I64 = 6
} carom_element;

/** Rows of numbers, read where they lie. The numbers of one row are adjacent, at any alignment. */
typedef struct carom_view {
    const void *data;   /**< The first number of the first row. */
    ptrdiff_t stride;   /**< Bytes from one row to the next. 0 repeats the first row. */
    carom_element type; /**< Coordinates may be of any type; indices must be integers. */
} carom_view;

/** A view of packed rows of `columns` doubles. */
static inline carom_view carom_view_f64(const double *data, int columns)
{
    carom_view view = {data, (ptrdiff_t)sizeof *data * columns, CAROM_F64};
    return view;
}

/** A view of packed rows of `columns` floats. */
static inline carom_view carom_view_f32(const float *data, int columns)
{
    carom_view view = {data, (ptrdiff_t)sizeof *data * columns, CAROM_F32};
    return view;
}

/** A view of packed rows of `columns` 32-bit indices. */
static inline carom_view carom_view_u32(const uint32_t *data, int columns)
{
    carom_view view = {data, (ptrdiff_t)sizeof *data * columns, CAROM_U32};
    return view;
}

/** Stands for an index that does not apply. */
#define CAROM_NO_INDEX UINT32_MAX

typedef struct carom_index_pair {
    uint32_t a, b;
} carom_index_pair;

/** A list that the library fills, like every result of unknown length.
 *
 * Start with a zeroed list. A call replaces its contents and grows it as needed, so no answer is
 * ever dropped; after a failure it is empty. Pass the same list again to reuse its memory, and end
 * with `carom_free(list.items)`. */
typedef struct carom_index_pairs {
    carom_index_pair *items;
    size_t count, capacity;
} carom_index_pairs;

/** Frees the `items` of a list. NULL is allowed. */
CAROM_API void carom_free(void *items);

CAROM_END_DECLARATIONS

#endif
