/* Writes JSON as it is produced, so that a long report needs no second copy.
 *
 * Each function takes the value's key in the enclosing object, or NULL anywhere else. */
#ifndef CLI_OUTPUT_JSON_WRITER_H
#define CLI_OUTPUT_JSON_WRITER_H

#include "carom/geometry.h"

#include <stdbool.h>
#include <stdio.h>

/* Start with only `stream` set. */
typedef struct json_writer {
    FILE *stream;
    int depth;
    int inline_depth; /* Containers from this depth on stay on one line; 0 if none does. */
    bool follows_value;
} json_writer;

typedef enum json_layout { ONE_LINE, LINE_EACH } json_layout;

void begin_object(json_writer *out, const char *key, json_layout layout);
void end_object(json_writer *out);
void begin_list(json_writer *out, const char *key, json_layout layout);
void end_list(json_writer *out);

void write_null(json_writer *out, const char *key);
void write_boolean(json_writer *out, const char *key, bool truth);
void write_count(json_writer *out, const char *key, size_t count);
/* Reads back as the same double. What is not finite becomes null. */
void write_number(json_writer *out, const char *key, double number);
void write_vector(json_writer *out, const char *key, carom_vec3 vector);
void write_string(json_writer *out, const char *key, const char *text);

#endif
