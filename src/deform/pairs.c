#include "deform/pairs.h"

#include "base/sort.h"

/* A weight that only rounding keeps from zero. */
static const double NEGLIGIBLE = 0x1p-46;

/* The distinct vertices of one feature. */
typedef struct side {
    uint32_t vertices[3], triangle;
    double weights[3];
    unsigned count;
} side;

static side side_of(const feature *own, const double *weights, int corners, bool reduced)
{
    side made = {.triangle = own->triangle};
    for (int k = 0; k < corners; k++) {
        if (reduced && weights[k] <= NEGLIGIBLE) continue;
        if (made.count == 0 || made.vertices[made.count - 1] != own->vertices[k])
            made.vertices[made.count++] = own->vertices[k];
        made.weights[made.count - 1] += weights[k];
    }
    return made;
}

static bool comes_second(const side *a, const side *b)
{
    return a->count != b->count ? a->count > b->count : a->vertices[0] > b->vertices[0];
}

carom_feature_pair crm_describe_features(const moving_pair *pair, const feature_impact *impact,
                                         pair_names names)
{
    const feature_gap *gap = &impact->gap;
    const int split = (int)pair->form;
    const side sides[2] = {side_of(names.first, gap->weights, split, names.reduced),
                           side_of(names.second, gap->weights + split, 4 - split, names.reduced)};
    const bool turned = names.within ? comes_second(&sides[0], &sides[1]) : names.exchanged;
    const side *a = &sides[turned], *b = &sides[!turned];
    const unsigned total = a->count + b->count;
    carom_feature_pair made = {.time = impact->time,
                               .distance = gap->distance,
                               .normal = turned ? negated(gap->normal) : gap->normal,
                               .count_a = a->count,
                               .kind = a->count == 2 && b->count == 2 ? CAROM_EDGE_EDGE : total - 1,
                               .flags = !impact->converged  ? CAROM_NOT_CONVERGED
                                        : impact->time == 0 ? CAROM_STARTS_IN_CONTACT
                                                            : 0U,
                               .triangle_a = a->triangle,
                               .triangle_b = b->triangle,
                               .part_b = CAROM_NO_INDEX};
    for (unsigned k = 0; k < 4; k++) {
        const unsigned in_b = k < total ? k - a->count : b->count - 1;
        made.vertices[k] = k < a->count ? a->vertices[k] : b->vertices[in_b];
        made.weights[k] = k < a->count ? -a->weights[k] : k < total ? b->weights[in_b] : 0;
    }
    for (int k = turned ? split : 0; k < (turned ? 4 : split); k++) {
        const vec3 at = along(pair->before[k], sub(pair->after[k], pair->before[k]), impact->time);
        made.point = along(made.point, at, gap->weights[k]);
    }
    return made;
}

int crm_compare_features(const carom_feature_pair *a, const carom_feature_pair *b)
{
    for (int k = 0; k < 4; k++)
        if (a->vertices[k] != b->vertices[k]) return a->vertices[k] < b->vertices[k] ? -1 : 1;
    return (int)a->count_a - (int)b->count_a;
}

/* Ties go by all that a pair holds, so the one that is kept does not depend on the order. */
static bool is_better(const carom_feature_pair *a, const carom_feature_pair *b)
{
    return a->distance != b->distance ? a->distance < b->distance : memcmp(a, b, sizeof *a) < 0;
}

static carom_status order_features(const carom_feature_pairs *pairs, keyed *order)
{
    for (size_t i = 0; i < pairs->count; i++) {
        const carom_feature_pair *own = &pairs->items[i];
        order[i] = (keyed){pair_key(own->vertices[2], own->vertices[3] << 2 | own->count_a), i};
    }
    TRY(crm_sort_keyed(order, pairs->count));
    for (size_t i = 0; i < pairs->count; i++) {
        const uint32_t *vertices = pairs->items[order[i].value].vertices;
        order[i].key = pair_key(vertices[0], vertices[1]);
    }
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
        else if (is_better(own, &sorted.items[sorted.count - 1]))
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
