/* Times libraries against each other on one problem, and checks that their answers agree. */
#ifndef BENCH_HARNESS_RACE_H
#define BENCH_HARNESS_RACE_H

#include "library.h"

/* Two numbers agree if they differ by at most absolute + relative * |carom's|. */
struct Tolerance {
    double absolute = 0, relative = 0;
};

enum class Role { carom, carom_threaded, peer };

struct Entrant {
    std::string library;
    Role role;
    Setting setting;
};

struct Result {
    std::string library, setting;
    Role role;
    double seconds;     /* For one run: the best round of a race, or the mean of a lockstep. */
    size_t differences; /* How many of its answers disagree with those of the first entrant. */
};

/* The fastest result in a role, preferring those that agree; NULL if there is none. */
const Result *best_of(const std::vector<Result> &results, Role role);

/* Runs every entrant once for its answers, then lets those still in contention take turns. */
std::vector<Result> race(const std::vector<Entrant> &entrants, Tolerance tolerance, int rounds);

/* For a problem that changes as it runs, such as a simulation. Every entrant makes the same `runs`,
 * in turn, and all of them count. A race would compare different stretches of the simulation. */
std::vector<Result> lockstep(const std::vector<Entrant> &entrants, Tolerance tolerance, int runs);

#endif
