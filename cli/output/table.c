#include "output/table.h"

#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A wider cell pushes the rest of its row aside, so that one long name does not pad every row. */
enum { WIDEST_COLUMN = 72, GUTTER = 2 };

void table_cell(table *sheet, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = vformat_text(format, values);
    va_end(values);
    APPEND(sheet->cells, sheet->cell_count, printable(text));
    free(text);
}

void table_heading(table *sheet, const char *const *titles)
{
    sheet->headed = true;
    for (size_t i = 0; sheet->alignment[i]; i++) table_cell(sheet, "%s", titles[i]);
}

static void repeat(char mark, size_t count)
{
    while (count-- > 0) putchar(mark);
}

/* Blanks are owed until text follows them, so no line ends in one. */
static void print_row(const table *sheet, const size_t *widths, char *const *cells)
{
    size_t owed = (size_t)sheet->indent;
    for (size_t i = 0; sheet->alignment[i]; i++) {
        const size_t width = text_width(cells[i]);
        const size_t spare = width < widths[i] ? widths[i] - width : 0;
        const size_t before = sheet->alignment[i] == 'r' ? spare : 0;
        repeat(' ', owed + before);
        fputs(cells[i], stdout);
        owed = spare - before + GUTTER;
    }
    putchar('\n');
}

static void print_rule(const table *sheet, const size_t *widths)
{
    for (size_t i = 0; sheet->alignment[i]; i++) {
        repeat(' ', i == 0 ? (size_t)sheet->indent : GUTTER);
        repeat('-', widths[i]);
    }
    putchar('\n');
}

void table_finish(table *sheet)
{
    const size_t columns = strlen(sheet->alignment);
    size_t *widths = allocate(columns, sizeof *widths);
    for (size_t i = 0; i < sheet->cell_count; i++) {
        const size_t width = text_width(sheet->cells[i]);
        if (width > widths[i % columns] && width <= WIDEST_COLUMN) widths[i % columns] = width;
    }
    for (size_t first = 0; first < sheet->cell_count; first += columns) {
        print_row(sheet, widths, sheet->cells + first);
        if (first == 0 && sheet->headed) print_rule(sheet, widths);
    }
    table_free(sheet);
    free(widths);
}

void table_free(table *sheet)
{
    for (size_t i = 0; i < sheet->cell_count; i++) free(sheet->cells[i]);
    free(sheet->cells);
}

/* Keeps five digits of `size`. Adding zero turns -0 into 0. */
static double rounded(double coordinate, double size)
{
    if (size == 0) return coordinate;
    const double step = pow(10, floor(log10(size)) - 4);
    return round(coordinate / step) * step + 0.0;
}

point_text describe_point(carom_vec3 point, double size)
{
    point_text shown;
    snprintf(shown.text, sizeof shown.text, "(%.14g, %.14g, %.14g)", rounded(point.x, size),
             rounded(point.y, size), rounded(point.z, size));
    return shown;
}

carom_vec3 sides_of(carom_aabb box)
{
    return (carom_vec3){box.upper.x - box.lower.x, box.upper.y - box.lower.y,
                        box.upper.z - box.lower.z};
}

double size_of(carom_aabb box)
{
    const carom_vec3 sides = sides_of(box);
    return fmax(sides.x, fmax(sides.y, sides.z));
}
