#include "harness/roster.h"

#include "carom_library.h"

#include <cstdio>
#include <stdexcept>

#include <dlfcn.h>
#include <unistd.h>

namespace
{

/* Each peer is a module with private symbols, because they bring clashing versions of Eigen, Boost
 * and OctoMap. */
const Library *load_peer(const std::string &name)
{
    const std::string path = BENCH_PEER_FOLDER "/" + name + ".so";
    if (access(path.c_str(), F_OK) != 0) {
        std::printf("%s: skipped, since it was not found at build time\n", name.c_str());
        return nullptr;
    }
    void *module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void *entry = module ? dlsym(module, "bench_peer") : nullptr;
    if (!entry) {
        std::printf("%s: skipped, since %s\n", name.c_str(), dlerror());
        return nullptr;
    }
    const Library *peer = reinterpret_cast<decltype(bench_peer) *>(entry)();
    std::printf("%s %s\n", name.c_str(), peer->version().c_str());
    return peer;
}

bool contains(const std::vector<std::string> &names, const std::string &name)
{
    return std::find(names.begin(), names.end(), name) != names.end();
}

} // namespace

std::vector<Member> assemble_roster(const std::vector<std::string> &only)
{
    const std::vector<std::string> peers = {BENCH_PEERS};
    for (const std::string &name : only)
        if (name != "carom" && name != "threads" && !contains(peers, name))
            throw std::invalid_argument("no library is called " + name);
    const auto wanted = [&](const std::string &name) {
        return only.empty() || contains(only, name);
    };

    std::vector<Member> roster = {{"carom", Role::carom, &carom_on_one_thread()}};
    std::printf("carom %s\n", carom_on_one_thread().version().c_str());
    if (wanted("threads"))
        roster.push_back({"carom on 2 threads", Role::carom_threaded, &carom_on_two_threads()});
    for (const std::string &name : peers)
        if (const Library *peer = wanted(name) ? load_peer(name) : nullptr)
            roster.push_back({name, Role::peer, peer});
    return roster;
}
