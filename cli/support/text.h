/* Text from users' files and arguments, which may hold any bytes. */
#ifndef CLI_SUPPORT_TEXT_H
#define CLI_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct character {
    uint32_t code; /* The code point, or the first byte if it is not `valid` UTF-8. */
    size_t length; /* In bytes; at least 1. */
    bool valid;
} character;

character first_character(const char *text);

/* Tells whether a terminal would act on a code point, or reorder the line, rather than show it. */
bool is_control(uint32_t code);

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
