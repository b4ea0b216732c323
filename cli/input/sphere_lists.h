/* Rows of x y z radius, in a scene or in a file of their own. */
#ifndef CLI_INPUT_SPHERE_LISTS_H
#define CLI_INPUT_SPHERE_LISTS_H

#include "input/asset.h"
#include "support/field.h"

/* How rows of numbers become a shape. The last number of a row is a radius. */
typedef struct row_form {
    int columns;
    carom_status (*create)(carom_view rows, size_t count, carom_shape **shape);
} row_form;

enum { SPHERE_COLUMNS = 4, USUAL_SPHERE_COUNT = 64 };

/* A failure names the number at fault, or else the list. */
bool build_from_rows(const field *list, row_form form, piece *whole);

/* Makes a tree of the "spheres" in a JSON file, whose other keys do not matter. */
bool load_sphere_list(const char *path, piece *whole);

#endif
