/** @file
 * How the library writes numbers and files, for programs that add formats of their own. */
#ifndef CAROM_WRITING_H
#define CAROM_WRITING_H

#include "carom/base.h"

CAROM_BEGIN_DECLARATIONS

/** A number in decimal, ending in a zero byte. */
typedef struct carom_number_text {
    char text[32];
} carom_number_text;

/** Spells a number so that it reads back as the same double: with at most 15 digits if those do,
 * and otherwise 17. The decimal mark is a point in any locale. The text is always valid JSON, so
 * what is not finite gives "0", and so does -0. */
CAROM_API carom_number_text carom_format_number(double number);

/** Writes `size` bytes to a file, which is replaced in one step once all of them are on the disk.
 * A link keeps pointing at the file, and an older file's permissions are kept.
 *
 * @retval CAROM_IO_ERROR  Any file that was at `path` is unchanged. The message begins with `path`.
 */
CAROM_API carom_status carom_replace_file(const char *path, const void *bytes, size_t size);

CAROM_END_DECLARATIONS

#endif
