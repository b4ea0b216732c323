#include "planning/problem.h"
#include "support/random.h"

#include <math.h>

static const double RANGE = 1;
enum { MOST_ROUNDS = 200000 };

typedef struct tree {
    state states[MOST_STATES];
    uint32_t parents[MOST_STATES], count;
} tree;

static double square_between(const state *a, const state *b)
{
    double sum = 0;
    for (int i = 0; i < JOINTS; i++) sum += (a->q[i] - b->q[i]) * (a->q[i] - b->q[i]);
    return sum;
}

double length_between(const state *a, const state *b)
{
    return sqrt(square_between(a, b));
}

state state_between(const state *a, const state *b, double share)
{
    state own;
    for (int i = 0; i < JOINTS; i++) own.q[i] = a->q[i] + share * (b->q[i] - a->q[i]);
    return own;
}

state random_state(const problem *own, uint64_t *seed)
{
    generator random = {*seed};
    state drawn;
    for (int i = 0; i < JOINTS; i++)
        drawn.q[i] = random_between(&random, own->lower.q[i], own->upper.q[i]);
    *seed = random.state;
    return drawn;
}

static uint32_t nearest_in(const tree *own, const state *target)
{
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < own->count; i++) {
        const double square = square_between(&own->states[i], target);
        if (square < least) nearest = i;
        if (square < least) least = square;
    }
    return nearest;
}

typedef enum growth { TRAPPED, ADVANCED, REACHED } growth;

static growth grow(const problem *own, edge_check *is_free, tree *grown, uint32_t from,
                   const state *target)
{
    const state *start = &grown->states[from];
    const double length = length_between(start, target);
    const state next = length > RANGE ? state_between(start, target, RANGE / length) : *target;
    if (grown->count == MOST_STATES || !is_free(own, start, &next)) return TRAPPED;
    grown->parents[grown->count] = from;
    grown->states[grown->count++] = next;
    return length > RANGE ? ADVANCED : REACHED;
}

/* From the newest state of each tree, which are the same, to their roots. */
static void join(const tree trees[2], path *found)
{
    for (uint32_t i = trees[0].count - 1; i > 0; i = trees[0].parents[i]) found->count++;
    size_t place = found->count++;
    for (uint32_t i = trees[0].count - 1; place != SIZE_MAX; i = trees[0].parents[i])
        found->states[place--] = trees[0].states[i];
    for (uint32_t i = trees[1].count - 1; i > 0; i = trees[1].parents[i])
        found->states[found->count++] = trees[1].states[trees[1].parents[i]];
}

void plan(const problem *own, edge_check *is_free, uint64_t seed, path *found)
{
    static tree trees[2];
    trees[0].states[0] = own->start;
    trees[1].states[0] = own->goal;
    trees[0].count = trees[1].count = 1;
    found->count = 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        /* The smaller tree grows, as in VAMP. */
        tree *first = &trees[trees[1].count < trees[0].count], *second = &trees[first == trees];
        const state drawn = random_state(own, &seed);
        if (grow(own, is_free, first, nearest_in(first, &drawn), &drawn) == TRAPPED) continue;
        const state *target = &first->states[first->count - 1];
        growth last = grow(own, is_free, second, nearest_in(second, target), target);
        while (last == ADVANCED) last = grow(own, is_free, second, second->count - 1, target);
        if (last != REACHED) continue;
        join(trees, found);
        return;
    }
}
