/* The questions put to every library, in terms that belong to none of them.
 * Each says what its answers are, so that any two libraries can be compared number by number. */
#ifndef BENCH_PROBLEMS_H
#define BENCH_PROBLEMS_H

#include "carom/base.h"
#include "carom/geometry.h"

#include <algorithm>
#include <array>
#include <vector>

using Answers = std::vector<double>;
using IndexPairs = std::vector<carom_index_pair>;
using Triangle = std::array<uint32_t, 3>;
using Boxes = std::vector<carom_aabb>;
using Poses = std::vector<carom_pose>; /* Their quaternions are of unit length. */

struct Mesh {
    std::vector<carom_vec3> vertices;
    std::vector<Triangle> triangles;
};

/* The answers have one number for each pose of the moving mesh. */
struct MeshPair {
    enum Question {
        collide,   /* 1 or 0. */
        all_pairs, /* How many pairs of triangles cross. */
        distance
    };
    Question question;
    Mesh fixed, moving;
    Poses poses;
};

/* Boxes in two frames, a step apart. The answer is the digest of the overlapping pairs. */
struct BroadPhase {
    enum Question {
        fresh,    /* The first frame, from nothing. */
        next_step /* From each frame to the other in turn, starting at the first. */
    };
    Question question;
    std::array<Boxes, 2> frames;
};

/* Copies of a mesh that move from each frame to the other in turn, starting at the first.
 * The answer is the digest of the pairs that collide. */
struct MovingBodies {
    Mesh mesh;
    std::array<Poses, 2> frames;
};

/* The size and a hash of a set of pairs, whatever their order and the order within each. */
inline Answers digest(const carom_index_pair *pairs, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        const auto [low, high] = std::minmax(pairs[i].a, pairs[i].b);
        const uint64_t mixed = (uint64_t{low} << 32 | high) * 0x9e3779b97f4a7c15U;
        hash += mixed ^ mixed >> 29;
    }
    return {double(count), double(hash >> 11)};
}

inline Answers digest(const IndexPairs &pairs)
{
    return digest(pairs.data(), pairs.size());
}

#endif
