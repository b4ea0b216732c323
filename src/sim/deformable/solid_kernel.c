#include "sim/deformable/solid.h"

typedef struct lane_edges {
    dvec3 edges[3];
    doubles pressure; /* The mean of the corners'. */
} lane_edges;

LANE_INLINE lane_edges edges_of(const soft_solid *solid, const tetrahedron_bundle *own, unsigned at)
{
    doubles columns[4][4];
    for (int k = 0; k < 4; k++) {
        const char *rows[DOUBLE_LANES];
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++)
            rows[lane] = (const char *)&solid->nodes[own->corners[k][at + lane]];
        doubles_from_rows(rows, 0, columns[k]);
    }
    lane_edges made;
    for (int k = 1; k < 4; k++)
        made.edges[k - 1] = (dvec3){columns[k][0] - columns[0][0], columns[k][1] - columns[0][1],
                                    columns[k][2] - columns[0][2]};
    made.pressure = 0.25 * (columns[0][3] + columns[1][3] + (columns[2][3] + columns[3][3]));
    return made;
}

void KERNEL(crm_gather_volumes)(const soft_solid *solid)
{
    for (size_t i = 0; i < solid->bundle_count; i++) {
        const tetrahedron_bundle *own = &solid->bundles[i];
        double volumes[BLOCK];
        for (unsigned at = 0; at < own->count; at += DOUBLE_LANES) {
            const lane_edges now = edges_of(solid, own, at);
            doubles_store(volumes + at,
                          dot(now.edges[0], cross(now.edges[1], now.edges[2])) * (1.0 / 6));
        }
        for (unsigned lane = 0; lane < own->count; lane++)
            for (int k = 0; k < 4; k++) solid->loads[own->corners[k][lane]].volume += volumes[lane];
    }
}

LANE_INLINE void rows_of(const doubles entries[ENTRIES], dvec3 rows[3])
{
    rows[0] = (dvec3){entries[XX], entries[XY], entries[ZX]};
    rows[1] = (dvec3){entries[XY], entries[YY], entries[YZ]};
    rows[2] = (dvec3){entries[ZX], entries[YZ], entries[ZZ]};
}

LANE_INLINE dvec3 mixed(const dvec3 vectors[3], dvec3 weights)
{
    return along(along(scaled(vectors[0], weights.x), vectors[1], weights.y), vectors[2],
                 weights.z);
}

/* With G the inverse metric at rest and M the metric now, |F|^2 is the sum of G M, entry by entry.
 * The shear's force on edge k is the edges mixed by row k of mu V G, and the damper's by that of
 * mu V G (M - lag) G. Returns the stiffening. */
LANE_INLINE doubles find_forces(const soft_solid *solid, const tetrahedron_bundle *own, unsigned at,
                                damper pull, double *lags, double_block forces[3])
{
    static const int FIRST[ENTRIES] = {0, 1, 2, 0, 1, 2}, SECOND[ENTRIES] = {0, 1, 2, 1, 2, 0};
    const lane_edges now = edges_of(solid, own, at);
    const doubles one = doubles_splat(1), volume = doubles_load(own->volume + at);
    doubles inverse[ENTRIES], lead[ENTRIES], invariant = doubles_splat(0);
#pragma GCC unroll 6
    for (int e = 0; e < ENTRIES; e++) {
        double *lag = lags + (size_t)e * BLOCK + at;
        const doubles metric = dot(now.edges[FIRST[e]], now.edges[SECOND[e]]);
        inverse[e] = doubles_load(own->inverse_metric[e] + at);
        invariant = invariant + (e < XY ? 1.0 : 2.0) * inverse[e] * metric;
        lead[e] = metric - doubles_load(lag);
        doubles_store(lag, doubles_load(lag) + pull.following * lead[e]);
    }
    dvec3 g[3], leads[3];
    rows_of(inverse, g);
    rows_of(lead, leads);
    const dvec3 areas[3] = {cross(now.edges[1], now.edges[2]), cross(now.edges[2], now.edges[0]),
                            cross(now.edges[0], now.edges[1])};
    const doubles per_volume = one / (6 * volume), ratio = dot(now.edges[0], areas[0]) * per_volume;
    const doubles floored = lane_max(ratio, doubles_splat(CRUSHED)),
                  slope = one / (floored * floored);
    const doubles push = now.pressure - solid->mu * (2 * floored - ratio) * slope;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        const dvec3 weights =
            along(g[k], mixed(g, mixed(leads, g[k])), doubles_splat(pull.stiffness));
        dvec3_store(&forces[k], at,
                    along(scaled(mixed(now.edges, weights), -solid->mu * volume), areas[k],
                          push * (-1.0 / 6)));
    }

    const doubles stretch = lane_max(invariant - 2 * lane_min(lane_abs(ratio), one), one);
    const doubles spread =
        (dot(areas[0], areas[0]) + dot(areas[1], areas[1]) + dot(areas[2], areas[2])) * per_volume *
        per_volume / (inverse[XX] + inverse[YY] + inverse[ZZ]);
    return solid->mu * (one + 2 * pull.stiffness * stretch) +
           spread * (solid->lambda * (1 + pull.stiffness) + solid->mu * slope) +
           lane_abs(push + solid->mu) * lane_sqrt(stretch);
}

double KERNEL(crm_gather_forces)(const soft_solid *solid, damper pull, double *lags)
{
    doubles stiffest = doubles_splat(0);
    for (size_t i = 0; i < solid->bundle_count; i++, lags += BUNDLE_LAGS) {
        const tetrahedron_bundle *own = &solid->bundles[i];
        double_block forces[3];
        for (unsigned at = 0; at < BLOCK; at += DOUBLE_LANES)
            stiffest = lane_max(stiffest, find_forces(solid, own, at, pull, lags, forces));
        for (unsigned lane = 0; lane < own->count; lane++) {
            vec3 sum = vec3_splat(0);
            for (int k = 0; k < 3; k++) {
                const vec3 force = double_block_get(&forces[k], lane);
                node_load *corner = &solid->loads[own->corners[k + 1][lane]];
                corner->force = add(corner->force, force);
                sum = add(sum, force);
            }
            node_load *first = &solid->loads[own->corners[0][lane]];
            first->force = sub(first->force, sum);
        }
    }
    return doubles_greatest(stiffest) / ((2 * solid->mu + solid->lambda) * (1 + pull.stiffness));
}
