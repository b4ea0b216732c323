/* One lane of a search, for the code that finishes pairs one at a time. */
#ifndef CAROM_CONVEX_GJK_LANE_H
#define CAROM_CONVEX_GJK_LANE_H

#include "convex/gjk.h"
#include "convex/minkowski.h"

LANE_INLINE int corners_in_lane(const gjk_lanes *g, unsigned lane)
{
    return (int)(1 + (doubles_bits(g->kept[0]) >> lane & 1) +
                 (doubles_bits(g->kept[1]) >> lane & 1) + (g->enclosed >> lane & 1));
}

/* For a lane that has just ended `near`, in a search that keeps its points. */
LANE_INLINE void read_simplex(const gjk_lanes *g, unsigned lane, core_distance *gap)
{
    const unsigned enclosed = g->enclosed >> lane & 1;
    gap->corners = corners_in_lane(g, lane);
    for (int i = 0; i < 4; i++)
        gap->simplex[i] = (corner){dvec3_lane(g->corners[i], lane), dvec3_lane(g->on_a[i], lane)};
    gap->lower = doubles_lane(g->lower, lane);
    gap->distance = gap->upper = enclosed ? 0 : doubles_lane(g->length, lane);
    gap->normal = dvec3_lane(g->normal, lane);
    gap->on_a = dvec3_lane(gjk_point_a(g), lane);
}

#endif
