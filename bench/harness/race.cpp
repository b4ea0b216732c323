#include "harness/race.h"

#include <cmath>
#include <ctime>
#include <tuple>

namespace
{

/* A turn repeats a short run for this long, so that it is measured warm. */
constexpr double turn_seconds = 0.05;

/* A setting whose first run was this many times slower than its peer's best takes no more turns. */
constexpr double hopeless = 1.6;

/* Nor does one whose first run was longer than this, which already averages out brief noise. */
constexpr double long_run_seconds = 2;

double now(Role role)
{
    timespec time{};
    clock_gettime(role == Role::carom_threaded ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID, &time);
    return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

double time_run(Trial &trial, Role role)
{
    trial.prepare();
    const double start = now(role);
    trial.run();
    return now(role) - start;
}

double time_turn(Trial &trial, Role role)
{
    double total = 0;
    int runs = 0;
    for (; total < turn_seconds; runs++) total += time_run(trial, role);
    return total / runs;
}

size_t count_differences(const Answers &given, const Answers &expected, Tolerance tolerance)
{
    if (given.size() != expected.size()) return std::max(given.size(), expected.size());
    size_t count = 0;
    for (size_t i = 0; i < given.size(); i++)
        count += !(std::abs(given[i] - expected[i]) <=
                   tolerance.absolute + tolerance.relative * std::abs(expected[i]));
    return count;
}

void retire_hopeless(const std::vector<Result> &results,
                     std::vector<std::unique_ptr<Trial>> &trials)
{
    for (size_t i = 0; i < results.size(); i++) {
        const Result &result = results[i];
        if (result.role != Role::peer) continue;
        const bool outrun = std::any_of(results.begin(), results.end(), [&](const Result &other) {
            return other.library == result.library && !other.differences &&
                   result.seconds > hopeless * other.seconds;
        });
        if (outrun || result.seconds > long_run_seconds) trials[i].reset();
    }
}

} // namespace

const Result *best_of(const std::vector<Result> &results, Role role)
{
    const auto rank = [](const Result &r) { return std::tuple(r.differences > 0, r.seconds); };
    const Result *best = nullptr;
    for (const Result &result : results)
        if (result.role == role && (!best || rank(result) < rank(*best))) best = &result;
    return best;
}

std::vector<Result> race(const std::vector<Entrant> &entrants, Tolerance tolerance, int rounds)
{
    std::vector<Result> results;
    std::vector<std::unique_ptr<Trial>> trials;
    Answers expected;
    for (const Entrant &entrant : entrants) {
        Trial &trial = *trials.emplace_back(entrant.setting.start());
        const double seconds = time_run(trial, entrant.role);
        const Answers answers = trial.answers();
        if (results.empty()) expected = answers;
        results.push_back({entrant.library, entrant.setting.name, entrant.role, seconds,
                           count_differences(answers, expected, tolerance)});
        retire_hopeless(results, trials);
    }
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < trials.size(); i++) {
            if (!trials[i]) continue;
            Result &result = results[i];
            result.seconds = std::min(result.seconds, time_turn(*trials[i], result.role));
        }
    return results;
}

std::vector<Result> lockstep(const std::vector<Entrant> &entrants, Tolerance tolerance, int runs)
{
    std::vector<Result> results;
    std::vector<std::unique_ptr<Trial>> trials;
    for (const Entrant &entrant : entrants) {
        trials.push_back(entrant.setting.start());
        results.push_back({entrant.library, entrant.setting.name, entrant.role, 0, 0});
    }
    for (int run = 0; run < runs; run++)
        for (size_t i = 0; i < trials.size(); i++)
            results[i].seconds += time_run(*trials[i], results[i].role) / runs;
    Answers expected;
    for (size_t i = 0; i < trials.size(); i++) {
        const Answers answers = trials[i]->answers();
        if (i == 0) expected = answers;
        results[i].differences = count_differences(answers, expected, tolerance);
    }
    return results;
}
