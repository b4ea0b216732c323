/** @file
 * Saves a shape of any type, to memory or to a file.
 *
 * The format is the same on every machine, and every later release reads it. A shape that is read
 * back gives the same answers as the one that was saved, bit for bit. Files end in ".carom". */
#ifndef CAROM_SAVED_H
#define CAROM_SAVED_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** A list, used as carom_index_pairs is. */
typedef struct carom_bytes {
    unsigned char *items;
    size_t count, capacity;
} carom_bytes;

/** Writes a shape to memory. One that a compound uses many times is written once. */
CAROM_API carom_status carom_shape_encode(const carom_shape *shape, carom_bytes *bytes);

/** Builds the shape that carom_shape_encode() wrote.
 *
 * @param[out] shape  A new reference, for carom_shape_release(); NULL after a failure.
 * @retval CAROM_BAD_FILE  The bytes are cut short, damaged, of another format or from a newer
 *                         release. The message says which.
 */
CAROM_API carom_status carom_shape_decode(carom_context *context, const void *bytes, size_t size,
                                          carom_shape **shape);

/** Writes a shape to a file. The file is replaced in one step, once all of it is on the disk.
 *
 * @retval CAROM_IO_ERROR  Any file that was at `path` is unchanged.
 */
CAROM_API carom_status carom_shape_save(const carom_shape *shape, const char *path);

/** carom_shape_decode() for a file. Messages begin with its path. */
CAROM_API carom_status carom_shape_load(carom_context *context, const char *path,
                                        carom_shape **shape);

CAROM_END_DECLARATIONS

#endif
