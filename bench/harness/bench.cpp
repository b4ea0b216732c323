#include "harness/bench.h"

#include <cstdio>

Bench::Bench(Options options) : options(std::move(options))
{
    if (this->options.list) return;
    roster = assemble_roster(this->options.only);
    print_heading();
}

void Bench::row(const std::string &name, const std::function<void()> &measure)
{
    const auto &filters = options.filters;
    const auto matches = [&](const std::string &part) { return name.find(part) != name.npos; };
    if (!filters.empty() && std::none_of(filters.begin(), filters.end(), matches)) return;
    selected++;
    if (options.list) {
        std::puts(name.c_str());
        return;
    }
    current_row = name;
    try {
        measure();
    } catch (const Skipped &reason) {
        print_remark(name, std::string("skipped: ") + reason.what());
    } catch (const std::exception &error) {
        print_remark(name, std::string("FAILED: ") + error.what());
        failure = true;
    }
    std::fflush(stdout);
}

void Bench::compare(const std::vector<Entrant> &entrants, const Goal &goal)
{
    const std::vector<Result> results = goal.lockstep_runs
                                            ? lockstep(entrants, goal.tolerance, goal.lockstep_runs)
                                            : race(entrants, goal.tolerance, options.rounds);
    print_race(current_row, goal, results);
    if (options.verbose) print_every_setting(goal, results);
    for (const Role role : {Role::carom_threaded, Role::peer})
        if (const Result *best = best_of(results, role)) failure |= best->differences > 0;
}

std::vector<double> Bench::time(const Settings &settings) const
{
    std::vector<Entrant> entrants;
    for (const Setting &setting : settings) entrants.push_back({"carom", Role::carom, setting});
    std::vector<double> seconds;
    for (const Result &result : race(entrants, {}, options.rounds))
        seconds.push_back(result.seconds);
    return seconds;
}

void Bench::limit(const std::string &suffix, double value, double most, const char *unit,
                  const std::string &detail) const
{
    print_limit(current_row + suffix, value, most, unit, detail);
}
