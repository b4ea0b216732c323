/* Text from users' files and arguments, which may hold any bytes. */
#ifndef CLI_SUPPORT_TEXT_H
#define CLI_SUPPORT_TEXT_H

#include "carom/writing.h"

#include <stdio.h>

/* Writes text as carom_escape_text() spells it. */
void put_escaped(FILE *stream, const char *text, carom_text_style style);

/* A new copy in which controls and invalid bytes are spelled out, as in \x1B. */
char *printable(const char *text);

/* The columns that printable text takes on a terminal. */
size_t text_width(const char *text);

/* The ending of a noun that is counted. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
