/* The problems of making a mesh's signed distance field, and of reading it. */
#ifndef BENCH_LEVEL_SETS_H
#define BENCH_LEVEL_SETS_H

#include "problems.h"

/* The answers are the field's values at the points, in cells. */
struct LevelSet {
    enum Question {
        build, /* From the mesh's arrays to a finished field. Reading it is not timed. */
        sample /* Reads a finished field. The gradients are wanted too. */
    };
    Question question;
    Mesh mesh;
    carom_aabb bounds;   /* Of the mesh. A full field must fill them. */
    uint32_t resolution; /* Cells along the longest side of the bounds. */
    uint32_t band;       /* Cells on each side of the surface; 0 for a full field. */
    std::vector<carom_vec3> points;

    double cell() const
    {
        const auto &[low, high] = bounds;
        return std::max({high.x - low.x, high.y - low.y, high.z - low.z}) / resolution;
    }
};

#endif
