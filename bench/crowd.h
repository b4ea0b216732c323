/* Many balls, of which some move in each step, and all the pairs of them that then touch. */
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "problems.h"

/* A run is one step. The answer is the digest of the pairs that have a mover of the last step,
 * since a peer may leave the others out. Coordinates are multiples of `pitch`, so that floats
 * decide exactly whether two balls touch. */
struct Crowd {
    static constexpr double radius = 0.5, pitch = 0x1p-10;
    static constexpr int untimed_steps = 3;
    std::vector<carom_vec3> centres, shifts;
    size_t movers;
    bool in_turns; /* Each step moves the next `movers` balls of `order`, not the same ones. */
    std::vector<uint32_t> order;
};

/* Where the balls of a crowd are, step by step. */
class CrowdMotion
{
  public:
    explicit CrowdMotion(const Crowd &crowd) : centres(crowd.centres), crowd(crowd) {}

    void advance()
    {
        const auto first = crowd.order.begin() + long(next);
        moved.assign(first, first + long(crowd.movers));
        std::sort(moved.begin(), moved.end());
        if (crowd.in_turns) next = (next + crowd.movers) % crowd.order.size();
        places.clear();
        for (const uint32_t i : moved) {
            const carom_vec3 from = centres[i], by = crowd.shifts[i];
            places.push_back(centres[i] = {from.x + by.x, from.y + by.y, from.z + by.z});
        }
    }

    Answers answers(const IndexPairs &pairs) const
    {
        IndexPairs kept;
        for (const carom_index_pair pair : pairs)
            if (has_moved(pair.a) || has_moved(pair.b)) kept.push_back(pair);
        return digest(kept);
    }

    std::vector<uint32_t> moved;    /* In the last step, in ascending order, */
    std::vector<carom_vec3> places; /* and to where. */

  private:
    bool has_moved(uint32_t i) const { return std::binary_search(moved.begin(), moved.end(), i); }

    std::vector<carom_vec3> centres;
    const Crowd &crowd;
    size_t next = 0;
};

#endif
