/* The rows of a batch of pairs. */
#ifndef CAROM_BATCH_PAIR_ROWS_H
#define CAROM_BATCH_PAIR_ROWS_H

#include "batch/posed_shapes.h"
#include "query/distance/separation.h"

typedef struct pair_batch {
    carom_posed_shapes sides[2]; /* With the poses filled in. */
    double limit;                /* The margin, or the cutoff. */
    bool *collides;              /* NULL if the columns are wanted instead. */
    carom_separation_columns columns;
} pair_batch;

void crm_store_separation(const carom_separation_columns *columns, size_t row,
                          const carom_separation *separation);

enum { ROWS_AT_ONCE = 256 };

/* Answers what it can of up to ROWS_AT_ONCE rows, and sets `left` for the others: those that are
 * not two convex shapes, are invalid, or need special care. */
DECLARE_KERNEL(carom_status, crm_convex_rows, const pair_batch *batch, size_t begin, size_t count,
               bool *left);

#endif
