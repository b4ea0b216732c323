/* Paths, and whole files in memory. */
#ifndef CLI_SUPPORT_FILES_H
#define CLI_SUPPORT_FILES_H

#include <stdbool.h>
#include <stdio.h>

/* The part of a path after its last slash. */
const char *base_name(const char *path);

/* Compares in any letter case. `ending` includes its dot. */
bool has_ending(const char *path, const char *ending);

/* A new path to what the file `referrer` calls `reference`, which may use backslashes. */
char *path_beside(const char *referrer, const char *reference);

/* The same, for a reference with escapes such as %20. */
char *path_of_uri(const char *referrer, const char *uri);

/* Bytes for free(), followed by a zero that `size` does not count. */
typedef struct blob {
    char *bytes;
    size_t size;
} blob;

/* A failure's cause does not name the stream. */
bool read_stream(FILE *stream, blob *content);
bool read_file(const char *path, blob *content);

/* Drops a byte-order mark, and turns UTF-16 into UTF-8. `path` is for the message. */
bool decode_text(const char *path, blob *content);

#endif
