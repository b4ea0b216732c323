/* The problems of points and rays against one mesh. Every coordinate is exact in a float. */
#ifndef BENCH_PROBES_H
#define BENCH_PROBES_H

#include "problems.h"

/* The answers are the unsigned distances. The closest point and its triangle are wanted too. */
struct ClosestPoints {
    Mesh mesh;
    std::vector<carom_vec3> points;
    bool with_sign = false; /* Makes the answers negative inside. */
};

/* The answers are the distances to the first hits, or `no_hit`. The normal and the triangle are
 * wanted too. */
struct RayCasts {
    static constexpr double no_hit = -1;
    Mesh mesh;
    std::vector<carom_vec3> origins, directions; /* The directions are units, but for rounding. */
};

#endif
