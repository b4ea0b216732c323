/* Which triangles of a leaf a ray may meet, in the tree's floats. */
#ifndef CAROM_SHAPE_MESH_PROBE_RAY_CULL_H
#define CAROM_SHAPE_MESH_PROBE_RAY_CULL_H

#include "shape/mesh/mesh.h"

/* Triangles are sheared until a ray runs along the axis that it follows most, which comes last in
 * `axes`. That lengthens no coordinate of an offset by more than half. */
typedef struct sheared_line {
    unsigned axes[3];
    float slopes[2], origins[2];
    float thickness; /* It includes FLOAT_SLACK. */
} sheared_line;

LANE_INLINE floats coordinates(const float_block *block, unsigned axis, unsigned at)
{
    return floats_load((const float *)((const char *)block + axis * sizeof block->x) + at);
}

/* Looking along the line, keeps the triangles that come within its thickness of it. */
LANE_INLINE unsigned triangles_near_line(const float_block corners[3], const sheared_line *line)
{
    const floats thickness = floats_splat(1.5F * line->thickness);
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        floats seen[2][3], low[2], high[2], sides[3];
        for (int k = 0; k < 2; k++) {
            for (int i = 0; i < 3; i++)
                seen[k][i] = lane_mul_add(
                    coordinates(&corners[i], line->axes[2], at), floats_splat(-line->slopes[k]),
                    coordinates(&corners[i], line->axes[k], at) - line->origins[k]);
            low[k] = lane_min(lane_min(seen[k][0], seen[k][1]), seen[k][2]);
            high[k] = lane_max(lane_max(seen[k][0], seen[k][1]), seen[k][2]);
        }
        for (int i = 0; i < 3; i++)
            sides[i] = lane_mul_add(seen[0][i], seen[1][(i + 1) % 3],
                                    -(seen[1][i] * seen[0][(i + 1) % 3]));
        const floats doubt = thickness * ((high[0] - low[0]) + (high[1] - low[1]) + thickness);
        const floats least = lane_min(lane_min(sides[0], sides[1]), sides[2]);
        const floats most = lane_max(lane_max(sides[0], sides[1]), sides[2]);
        const floats beside = lane_max(lane_max(low[0], low[1]), -lane_min(high[0], high[1]));
        bits |= floats_bits(lane_at_most(lane_min(-least, most), doubt) &
                            lane_at_most(beside, thickness))
                << at;
    }
    return bits;
}

#endif
