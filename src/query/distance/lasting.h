/* The signed distance of two polytopes that have moved a little. Their nearest features nearly
 * always stay the same, and one support plane proves that they have.
 *
 * In overlap that plane shows only that the depth is no greater. The polytope that EPA ended with
 * shows that it is no less, if it still surrounds the origin and has no shallower face. */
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

/* An epa_trail in the same terms. Any contents are safe. */
typedef struct lasting_polytope {
    uint16_t of_a[TRAIL_CORNERS], of_b[TRAIL_CORNERS];
    uint8_t faces[TRAIL_FACES][3];
    uint8_t corner_count, face_count;
} lasting_polytope;

/* Returns false, and writes nothing, unless both cores are boxes or hulls. */
DECLARE_KERNEL(bool, crm_note_polytope, const shape_pair *pair, const epa_trail *trail,
               lasting_polytope *last);

/* Returns false unless the cores overlap, and that polytope has the one shortest way out. */
DECLARE_KERNEL(bool, crm_lasting_depth, const shape_pair *pair, const lasting_polytope *last,
               convex_distance *gap);

#endif
