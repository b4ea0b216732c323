#include "harness/report.h"

#include <cstdio>

namespace
{

struct Line {
    std::string row, carom, threaded, peer_time, peer, ratio, target, verdict;
};

void print(const Line &line)
{
    std::printf("%-36s %9s %9s %9s  %-22s %7s %8s  %s\n", line.row.c_str(), line.carom.c_str(),
                line.threaded.c_str(), line.peer_time.c_str(), line.peer.c_str(),
                line.ratio.c_str(), line.target.c_str(), line.verdict.c_str());
}

std::string time_each(const Result *result, const Goal &goal)
{
    return result ? format_seconds(result->seconds / double(goal.items)) : "";
}

std::string full_name(const Result &result)
{
    return result.setting.empty() ? result.library : result.library + " " + result.setting;
}

std::string disagreement(const Result &result)
{
    return result.differences ? "answers that differ: " + std::to_string(result.differences) : "";
}

void print_beside(const std::string &row, const Goal &goal, const std::vector<Result> &results,
                  const Result *peer, double target)
{
    const Result *carom = best_of(results, Role::carom);
    const Result *threaded = best_of(results, Role::carom_threaded);
    Line line;
    line.row = row;
    line.carom = time_each(carom, goal);
    line.threaded = time_each(threaded, goal);
    if (peer) {
        const double ratio = peer->seconds / carom->seconds;
        line.peer_time = time_each(peer, goal);
        line.peer = full_name(*peer);
        line.ratio = format_number(ratio, "x");
        if (target > 0) {
            line.target = format_number(target, "x");
            line.verdict = ratio >= target ? "met" : "missed";
        }
        if (peer->differences) line.verdict = "THE PEER DISAGREES; " + disagreement(*peer);
    }
    if (threaded && threaded->differences) line.verdict = "THREADS CHANGE THE ANSWER";
    print(line);
}

} // namespace

std::string format_number(double number, const char *unit)
{
    char text[64];
    std::snprintf(text, sizeof text, number < 999.5 ? "%.3g%s" : "%.0f%s", number, unit);
    return text;
}

std::string format_seconds(double seconds)
{
    if (seconds >= 1) return format_number(seconds, " s");
    if (seconds >= 1e-3) return format_number(seconds * 1e3, " ms");
    if (seconds >= 1e-6) return format_number(seconds * 1e6, " us");
    return format_number(seconds * 1e9, " ns");
}

void print_heading()
{
    std::puts("");
    print({"row", "carom", "2 threads", "best peer", "", "ratio", "target", ""});
}

void print_race(const std::string &row, const Goal &goal, const std::vector<Result> &results)
{
    bool printed = false;
    for (const auto &[peer, target] : goal.of_peers) {
        std::vector<Result> own;
        for (const Result &result : results)
            if (result.library == peer) own.push_back(result);
        if (own.empty()) continue;
        print_beside(row, goal, results, best_of(own, Role::peer), target);
        printed = true;
    }
    if (!printed) print_beside(row, goal, results, best_of(results, Role::peer), goal.speedup);
}

void print_every_setting(const Goal &goal, const std::vector<Result> &results)
{
    for (const Result &result : results)
        std::printf("    %-32s %9s  %s\n", full_name(result).c_str(),
                    time_each(&result, goal).c_str(), disagreement(result).c_str());
}

void print_limit(const std::string &row, double value, double limit, const char *unit,
                 const std::string &detail)
{
    print({row, format_number(value, unit), "", "", detail, "", "<= " + format_number(limit, unit),
           value <= limit ? "met" : "missed"});
}

void print_remark(const std::string &row, const std::string &remark)
{
    std::printf("%-36s %s\n", row.c_str(), remark.c_str());
}
