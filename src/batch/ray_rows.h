/* Rows of rays at one posed shape, brought to its frame and back in lanes. */
#ifndef CAROM_BATCH_RAY_ROWS_H
#define CAROM_BATCH_RAY_ROWS_H

#include "base/kernel.h"
#include "query/point_ray/probe.h"

typedef struct ray_rows {
    const carom_shape *shape;
    const transform *frame;
    const carom_rays *rays;
    const carom_ray_hit_columns *columns;
    size_t begin;
    unsigned count; /* At most MAX_RAYS. */
} ray_rows;

/* Fills the columns with what crm_posed_rays() would find. It declines, and writes nothing, unless
 * the rows fill whole vectors and all of them are valid and within the PLAIN limits. */
DECLARE_KERNEL(bool, crm_cast_plain_rows, const ray_rows *rows);

#endif
