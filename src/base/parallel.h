/* Spreading work over a context's threads. */
#ifndef CAROM_BASE_PARALLEL_H
#define CAROM_BASE_PARALLEL_H

#include "base/status.h"
#include "carom/context.h"

typedef carom_status range_work(void *data, size_t begin, size_t end);

/* Calls `work` on the ranges [k * grain, (k + 1) * grain) that make up [0, count), and reports
 * progress between them. The ranges do not depend on the threads. If several fail, the status and
 * the message are those of the first, as they would be on one thread. */
SHARED_API carom_status crm_parallel_for(carom_context *context, size_t count, size_t grain,
                                         range_work *work, void *data);

/* Reports progress for work on the calling thread. Fails if the caller cancels. */
SHARED_API carom_status crm_report_progress(carom_context *context, double fraction);

typedef carom_status list_finder(void *data, size_t begin, size_t end, void *found);

/* Like crm_parallel_for(), for work that appends to a LIST. The items join `list` in the ranges'
 * order. */
carom_status crm_parallel_list(carom_context *context, size_t count, size_t grain,
                               list_finder *find, void *data, void *list, size_t item_size);

#define PARALLEL_LIST(context, count, grain, find, data, list)                                     \
    crm_parallel_list((context), (count), (grain), (find), (data), (list), sizeof *(list)->items)

typedef carom_status pair_finder(void *data, size_t begin, size_t end, carom_index_pairs *found);

carom_status crm_parallel_pairs(carom_context *context, size_t count, size_t grain,
                                pair_finder *find, void *data, carom_index_pairs *pairs);

#endif
