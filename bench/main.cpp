/* The command line of the benchmarks. docs/benchmarks.md describes the method. */
#include "workloads/workloads.h"

#include <cstdio>
#include <cstdlib>

namespace
{

constexpr char usage[] = R"(Usage: carom_bench [OPTION]... [FILTER]...
Times carom beside its peers, on the rows whose names contain any FILTER, or on all.

  --list         name the rows and stop
  --only NAME    run carom and NAME alone: carom, threads or a peer; may be repeated
  --rounds N     turns for each contender, each at least 50 ms long (default 5)
  --verbose      show every setting of every library

CAROM_TEST_DATA names the folder that holds meshes/; rows that need it are otherwise skipped.
Exit status: 0, whether or not targets are met; 1 if answers disagree; 2 for a bad command line.
)";

int parse_rounds(const std::string &text)
{
    char *end = nullptr;
    const long rounds = std::strtol(text.c_str(), &end, 10);
    if (text.empty() || *end || rounds < 0 || rounds > 1000000)
        throw std::invalid_argument("--rounds takes a number from 0 to 1000000, not " + text);
    return int(rounds);
}

Options parse(const std::vector<std::string> &words)
{
    Options options;
    for (size_t i = 0; i < words.size(); i++) {
        const std::string &word = words[i];
        const auto value = [&] {
            if (++i == words.size()) throw std::invalid_argument(word + " needs a value");
            return words[i];
        };
        if (word == "--list")
            options.list = true;
        else if (word == "--verbose")
            options.verbose = true;
        else if (word == "--only")
            options.only.push_back(value());
        else if (word == "--rounds")
            options.rounds = parse_rounds(value());
        else if (word[0] == '-')
            throw std::invalid_argument("unknown option " + word);
        else
            options.filters.push_back(word);
    }
    return options;
}

} // namespace

int main(int argc, char **argv)
try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (std::count(words.begin(), words.end(), "--help")) {
        std::fputs(usage, stdout);
        return 0;
    }
    Bench bench(parse(words));
    for (const auto workload : workloads) workload(bench);
    if (!bench.rows_selected()) throw std::invalid_argument("no row matches");
    return bench.failed();
} catch (const std::exception &error) {
    std::fprintf(stderr, "carom_bench: %s; see --help\n", error.what());
    return 2;
}
