#include "input/sphere_lists.h"

#include "carom/sphere_tree.h"

#include <math.h>

static bool read_row(const field *row, size_t columns, double *numbers)
{
    if (!read_numbers(row, columns, numbers)) return false;
    for (size_t i = 0; i + 1 < columns; i++) {
        const field coordinate = element(row, i);
        if (fabs(numbers[i]) > CAROM_MAX_LENGTH)
            return FAIL_AT(&coordinate, "%g is beyond %g", numbers[i], CAROM_MAX_LENGTH);
    }
    const field radius = element(row, columns - 1);
    return read_extent(&radius, &numbers[columns - 1]) ||
           FAIL("%s; a row ends with a radius", failure_cause());
}

bool build_from_rows(const field *list, row_form form, piece *whole)
{
    if (!expect_list(list)) return false;
    const size_t count = length_of(list), columns = (size_t)form.columns;
    double *numbers = allocate(count, columns * sizeof *numbers);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const field row = element(list, i);
        ok = read_row(&row, columns, numbers + columns * i);
    }
    carom_shape *made = NULL;
    ok = ok && (succeeded(form.create(carom_view_f64(numbers, form.columns), count, &made)) ||
                BLAME(list));
    if (ok) *whole = piece_of(made);
    free(numbers);
    return ok;
}

bool load_sphere_list(const char *path, piece *whole)
{
    field root;
    if (!read_document(path, &root)) return false;
    const field list = member(&root, "spheres");
    const bool ok =
        build_from_rows(&list, (row_form){SPHERE_COLUMNS, carom_sphere_tree_create}, whole);
    json_decref(root.json);
    return ok;
}
