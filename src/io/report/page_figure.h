/* A shape as the page of a check draws it and cuts it. */
#ifndef CAROM_IO_REPORT_PAGE_FIGURE_H
#define CAROM_IO_REPORT_PAGE_FIGURE_H

#include "io/page/page.h"
#include "shape/shape.h"

/* Whether more facets would draw it better, and would not be too many. */
bool crm_has_fine_figure(const carom_shape *shape);

/* Writes a JSON object. Its `vertices` are doubles, from the shape's `centre`, and a mesh's keep
 * their numbers. Its `triangles` begin with those that bound material, which face outwards and take
 * up `solid` indices. A half-space is null. `fine` asks for more facets on what is round. */
carom_status crm_put_page_figure(page_data *data, const carom_shape *shape, bool fine);

#endif
