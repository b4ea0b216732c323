/** @file
 * How the library writes numbers, text and files, for programs that add formats of their own. */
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

/** Where users' text is to go. In each, a byte that is not UTF-8 is spelled out, as in \xE9. */
typedef enum carom_text_style {
    CAROM_TEXT_PLAIN = 0,    /**< Nothing else changes. */
    CAROM_TEXT_TERMINAL = 1, /**< Control characters are spelled out too. */
    CAROM_TEXT_JSON = 2,     /**< A string in quotes, which also suits YAML and a page's script. */
    CAROM_TEXT_XML = 3, /**< The content of an element or a quoted attribute, in XML or HTML. */
    CAROM_TEXT_CSV = 4  /**< A cell in quotes, which no spreadsheet takes for a formula. */
} carom_text_style;

/** Spells text so that what reads it takes it as text.
 *
 * @param[out] escaped  For carom_free(); NULL after a failure.
 */
CAROM_API carom_status carom_escape_text(const char *text, carom_text_style style, char **escaped);

/** Guesses which word was meant, for a message. Start with only `typed` set. */
typedef struct carom_spelling {
    const char *typed;
    const char *nearest; /**< NULL until a word has been considered. */
    size_t edits;
    bool close; /**< The nearest word is near enough to have been meant. */
} carom_spelling;

/** Keeps the pointer `word` if that is the nearest so far. */
CAROM_API void carom_spelling_consider(carom_spelling *guess, const char *word);

/** Writes `size` bytes to a file, which is replaced in one step once all of them are on the disk.
 * A link keeps pointing at the file, and an older file's permissions are kept.
 *
 * @retval CAROM_IO_ERROR  Any file that was at `path` is unchanged. The message begins with `path`.
 */
CAROM_API carom_status carom_replace_file(const char *path, const void *bytes, size_t size);

CAROM_END_DECLARATIONS

#endif
