/* What a workload sees of the harness. */
#ifndef BENCH_HARNESS_BENCH_H
#define BENCH_HARNESS_BENCH_H

#include "harness/report.h"
#include "harness/roster.h"

#include <stdexcept>

struct Options {
    std::vector<std::string> filters, only;
    int rounds = 5;
    bool list = false, verbose = false;
};

/* Thrown by a row that lacks its input. */
struct Skipped : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Bench
{
  public:
    explicit Bench(Options options);

    /* Calls `measure` if the command line selects this row. Inputs are made inside it, so that a
     * row that is not selected costs nothing. */
    void row(const std::string &name, const std::function<void()> &measure);

    /* Races every setting of every library, and prints the current row. */
    template <class Problem>
    void compare(Settings (Library::*question)(const Problem &) const, const Problem &problem,
                 const Goal &goal)
    {
        std::vector<Entrant> entrants;
        for (const Member &member : roster)
            for (Setting &setting : (member.library->*question)(problem))
                entrants.push_back({member.name, member.role, std::move(setting)});
        compare(entrants, goal);
    }

    /* The seconds for a run of each of carom's own settings, which take turns. */
    std::vector<double> time(const Settings &settings) const;

    /* Prints a figure, under the current row's name and a suffix, beside its upper limit. */
    void limit(const std::string &suffix, double value, double most, const char *unit,
               const std::string &detail = "") const;

    size_t rows_selected() const { return selected; }
    /* Whether a row ended in an error, or with answers that nobody confirmed. */
    bool failed() const { return failure; }

  private:
    void compare(const std::vector<Entrant> &entrants, const Goal &goal);

    Options options;
    std::vector<Member> roster;
    std::string current_row;
    size_t selected = 0;
    bool failure = false;
};

#endif
