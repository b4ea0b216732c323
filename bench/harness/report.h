/* The table on standard output. */
#ifndef BENCH_HARNESS_REPORT_H
#define BENCH_HARNESS_REPORT_H

#include "harness/race.h"

struct Goal {
    double speedup = 0; /* Over the fastest peer that agrees; 0 if there is no target. */
    size_t items = 1;   /* Times are shown for one of this many queries in a run. */
    Tolerance tolerance = {};
    int lockstep_runs = 0; /* If not 0, this many runs in lockstep replace the race. */
    /* Targets beside single peers. Each gets a line of its own, in place of the best peer's. */
    std::vector<std::pair<std::string, double>> of_peers = {};
};

std::string format_seconds(double seconds);
std::string format_number(double number, const char *unit);

void print_heading();
void print_race(const std::string &row, const Goal &goal, const std::vector<Result> &results);
void print_every_setting(const Goal &goal, const std::vector<Result> &results);
/* A figure of carom's own, which should not exceed `limit`. */
void print_limit(const std::string &row, double value, double limit, const char *unit,
                 const std::string &detail);
void print_remark(const std::string &row, const std::string &remark);

#endif
