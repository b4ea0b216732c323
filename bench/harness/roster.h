/* The libraries that take part in a run. */
#ifndef BENCH_HARNESS_ROSTER_H
#define BENCH_HARNESS_ROSTER_H

#include "harness/race.h"

struct Member {
    std::string name;
    Role role;
    const Library *library;
};

/* carom first, then carom on two threads, then each peer that loads. If `only` is not empty, it
 * names the ones wanted beside carom. Prints each one's version, or why it is missing. */
std::vector<Member> assemble_roster(const std::vector<std::string> &only);

#endif
