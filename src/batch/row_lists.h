/* The methods by which lists of convex rows are answered. A row that one cannot answer is left. */
#ifndef CAROM_BATCH_ROW_LISTS_H
#define CAROM_BATCH_ROW_LISTS_H

#include "batch/posed_lanes.h"

/* Work runs in phases over this many rows. While one vector waits for its divisions or its support
 * points, the processor gets on with the next. */
enum { CHUNK = 32, GROUPS = CHUNK / DOUBLE_LANES };

typedef struct row_list {
    row_index rows[ROWS_AT_ONCE + DOUBLE_LANES];
    unsigned count;
} row_list;

/* Fills the last vector by repeating a row. */
static inline void pad(row_list *list)
{
    for (unsigned i = list->count; i % DOUBLE_LANES != 0; i++) list->rows[i] = list->rows[i - 1];
}

static inline unsigned chunk_length(const row_list *list, unsigned at)
{
    return list->count - at < CHUNK ? list->count - at : CHUNK;
}

/* For verdicts where the margin and the roundings add up to zero. */
DECLARE_KERNEL(void, crm_search_signs, const row_block *block, const row_list *list);

DECLARE_KERNEL(carom_status, crm_search_gaps, const row_block *block, const row_list *list);

#endif
