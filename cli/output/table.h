/* Aligned text for people to read. Any bytes may go in; only printable text comes out. */
#ifndef CLI_OUTPUT_TABLE_H
#define CLI_OUTPUT_TABLE_H

#include "carom/geometry.h"
#include "support/heap.h"

#include <stdbool.h>

typedef struct table {
    const char *alignment; /* A letter for each column: 'l' for left, 'r' for right. */
    bool headed;           /* The first row is a heading, and gets a rule under it. */
    int indent;
    char **cells;
    size_t cell_count;
} table;

/* Fills the next cell, row by row. */
void table_cell(table *sheet, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a row of a label and a formatted value to a table of two columns. */
#define TABLE_ENTRY(sheet, label, ...)                                                             \
    (table_cell(sheet, "%s", label), table_cell(sheet, __VA_ARGS__))

/* Adds a row of fixed words, one for each column. */
void table_heading(table *sheet, const char *const *titles);

/* Prints the table to standard output, and frees its cells. */
void table_finish(table *sheet);
void table_free(table *sheet);

typedef struct point_text {
    char text[80];
} point_text;

/* Gives the digits that matter on an object of `size`, however far it is from the origin. */
point_text describe_point(carom_vec3 point, double size);

/* The lengths of a box's sides, and the longest of them. */
carom_vec3 sides_of(carom_aabb box);
double size_of(carom_aabb box);

#endif
