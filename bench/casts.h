/* The problem of moving one shape at another on a straight line, one call at a time. */
#ifndef BENCH_CASTS_H
#define BENCH_CASTS_H

#include "shape_pairs.h"

/* The answers are the lengths travelled up to the first contact, or `no_hit`. The normal and the
 * points are wanted too. Every row starts apart, and only its first shape may be a mesh. */
struct Casts {
    static constexpr double no_hit = -1;
    struct Row : ShapePairs::Row {
        carom_vec3 move; /* Of `b`, in the world frame. */
    };
    std::vector<Solid> shapes;
    std::vector<Row> rows;
};

#endif
