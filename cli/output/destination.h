/* The file that a command writes. It is replaced in one step, or not at all. */
#ifndef CLI_OUTPUT_DESTINATION_H
#define CLI_OUTPUT_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

/* Fails now, before any long work, if `path` could not be written or is the file `source`. */
bool check_destination(const char *path, const char *source);

/* It need not look for errors of the stream. */
typedef bool content_writer(FILE *stream, const void *content);

/* Collects the content in memory, for carom_replace_file(). */
bool write_destination(const char *path, content_writer *fill, const void *content);

#endif
