/* Sorted lists of pairs of features. */
#include "deform/pairs.h"

static carom_status order_features(const carom_feature_pairs *pairs, keyed *order)
{
    for (size_t i = 0; i < pairs->count; i++) order[i] = (keyed){minor_key(&pairs->items[i]), i};
    TRY(crm_sort_keyed(order, pairs->count));
    for (size_t i = 0; i < pairs->count; i++)
        order[i].key = major_key(&pairs->items[order[i].value]);
    return crm_sort_keyed(order, pairs->count);
}

/* Sorts a list, and of pairs with the same features keeps the nearest. */
static carom_status sort_features(carom_feature_pairs *pairs)
{
    if (pairs->count < 2) return CAROM_OK;
    keyed *order = NULL;
    carom_feature_pairs sorted = {0};
    TRY(ALLOCATE(order, pairs->count));
    carom_status status = order_features(pairs, order);
    if (status == CAROM_OK) status = LIST_RESERVE(&sorted, pairs->count);
    for (size_t i = 0; i < pairs->count && status == CAROM_OK; i++) {
        const carom_feature_pair *own = &pairs->items[order[i].value];
        if (sorted.count == 0 || crm_compare_features(own, &sorted.items[sorted.count - 1]) != 0)
            sorted.items[sorted.count++] = *own;
        else if (crm_is_better_pair(own, &sorted.items[sorted.count - 1]))
            sorted.items[sorted.count - 1] = *own;
    }
    carom_free(order);
    TRY(status);
    carom_free(pairs->items);
    *pairs = sorted;
    return CAROM_OK;
}

carom_status crm_finish_features(carom_status status, carom_feature_pairs *pairs)
{
    if (status == CAROM_OK) status = sort_features(pairs);
    if (status != CAROM_OK) pairs->count = 0;
    return status;
}
