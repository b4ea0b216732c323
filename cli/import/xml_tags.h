/* Just enough XML to go through a document's tags. Whether it is well formed is left to Assimp. */
#ifndef CLI_IMPORT_XML_TAGS_H
#define CLI_IMPORT_XML_TAGS_H

#include <stdbool.h>
#include <stddef.h>

#define BLANKS " \t\r\n"

/* A tag's text, from after its "<" up to its ">". */
typedef struct tag {
    const char *start, *end;
} tag;

/* The first in `text`, comments included. Its `end` is NULL if there is none. */
tag next_tag(const char *text);

bool is_named(tag found, const char *name);

static inline bool has_content(tag found)
{
    return found.end[-1] != '/';
}

/* Where an attribute's value starts; NULL if it is absent. */
const char *attribute(tag found, const char *name);
double numeric_attribute(tag found, const char *name, double absent);

/* Of those between a tag and the next. */
size_t count_words(tag found);

/* Moves past a word, and returns its value or NaN. As for Assimp, a comma is a decimal point. */
double take_number(const char **text);

#endif
