/* Seeded random numbers, the same on every platform. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include "carom/geometry.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct generator {
    uint64_t state;
} generator;

/* CAROM_TEST_SEED gives every test other cases. */
static inline generator seeded(uint64_t seed)
{
    const char *text = getenv("CAROM_TEST_SEED");
    return (generator){seed + (text ? strtoull(text, NULL, 10) << 32 : 0)};
}

/* CAROM_TEST_EFFORT multiplies the number of random cases, for a long run. Emulation cuts it. */
static inline long cases(long usual)
{
    const char *text = getenv("CAROM_TEST_EFFORT");
    if (getenv("CAROM_TEST_EMULATED")) usual /= 5;
    return text ? usual * strtol(text, NULL, 10) : usual;
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t random_bits(generator *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint32_t random_below(generator *random, uint32_t limit)
{
    return (uint32_t)(random_bits(random) % limit);
}

static inline double random_between(generator *random, double low, double high)
{
    return low + (high - low) * (double)(random_bits(random) >> 11) * 0x1p-53;
}

static inline carom_vec3 random_point(generator *random, double reach)
{
    carom_vec3 point;
    point.x = random_between(random, -reach, reach);
    point.y = random_between(random, -reach, reach);
    point.z = random_between(random, -reach, reach);
    return point;
}

/* The quaternion is deliberately not of unit length. */
static inline carom_pose random_pose(generator *random, double reach)
{
    const carom_vec3 position = random_point(random, reach), axis = random_point(random, 1);
    return (carom_pose){position, {random_between(random, -1, 1), axis.x, axis.y, axis.z}};
}

#endif
