/* An HTML page that needs no other file, no script and no network. */
#ifndef CLI_PICTURE_PAGE_H
#define CLI_PICTURE_PAGE_H

#include "output/table.h"

#include <stdio.h>

/* The title is the `subject` of the file at `path`. */
void page_begin(FILE *stream, const char *subject, const char *path);
void page_end(FILE *stream);

/* Writes the table, and frees its cells. */
void page_table(FILE *stream, table sheet);

#endif
