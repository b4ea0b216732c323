/* Items joined into sets, each lying either with its set's root or against it. */
#ifndef CAROM_BASE_DISJOINT_SETS_H
#define CAROM_BASE_DISJOINT_SETS_H

#include "base/memory.h"

/* A link is twice the parent's index, plus one if the item lies against its parent.
 * The root of a set is its lowest item. */
typedef struct disjoint_sets {
    uint32_t *links;
} disjoint_sets;

typedef struct set_member {
    uint32_t root;
    bool reversed;
} set_member;

static inline carom_status sets_create(disjoint_sets *sets, uint32_t count)
{
    TRY(ALLOCATE(sets->links, count));
    for (uint32_t i = 0; i < count; i++) sets->links[i] = 2 * i;
    return CAROM_OK;
}

static inline set_member sets_find(disjoint_sets sets, uint32_t item)
{
    uint32_t reversed = 0;
    while (sets.links[item] / 2 != item) {
        const uint32_t link = sets.links[item];
        const uint32_t shortcut = sets.links[link / 2] ^ (link & 1);
        sets.links[item] = shortcut;
        reversed ^= shortcut & 1;
        item = shortcut / 2;
    }
    return (set_member){item, reversed != 0};
}

/* Returns false if the two were joined already, and the other way about. */
static inline bool sets_join(disjoint_sets sets, uint32_t a, uint32_t b, bool opposed)
{
    const set_member first = sets_find(sets, a), second = sets_find(sets, b);
    const bool reversed = (first.reversed != second.reversed) != opposed;
    if (first.root == second.root) return !reversed;
    const uint32_t low = first.root < second.root ? first.root : second.root;
    sets.links[first.root ^ second.root ^ low] = 2 * low + reversed;
    return true;
}

#endif
