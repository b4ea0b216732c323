/* The distance of two polytopes that have moved a little: their nearest features nearly always stay
 * the same, and one support plane proves that they have. */
#ifndef CAROM_QUERY_DISTANCE_LASTING_H
#define CAROM_QUERY_DISTANCE_LASTING_H

#include "query/pair.h"

/* The simplex of a search, as the numbers of its corners on each core. Any numbers are safe. */
typedef struct lasting_simplex {
    uint32_t count, of_a[3], of_b[3];
} lasting_simplex;

/* The simplex that a search left in `warm`. It is empty unless both cores are boxes or hulls, and
 * the gap shows that they are apart. */
DECLARE_KERNEL(void, crm_note_simplex, const shape_pair *pair, const warm_start *warm,
               const convex_distance *gap, lasting_simplex *simplex);

/* Returns false unless the cores are apart, and nearest at that simplex. */
DECLARE_KERNEL(bool, crm_lasting_distance, const shape_pair *pair, const lasting_simplex *simplex,
               convex_distance *gap);

#endif
