/* What the harness asks of a library, be it carom or a peer. */
#ifndef BENCH_LIBRARY_H
#define BENCH_LIBRARY_H

#include "casts.h"
#include "crowd.h"
#include "level_sets.h"
#include "pile.h"
#include "probes.h"
#include "problems.h"
#include "shape_pairs.h"

#include <functional>
#include <memory>
#include <string>

/* One library at work on one problem. The constructor does the set-up, and only run() is timed. */
class Trial
{
  public:
    virtual ~Trial() = default;
    /* Comes before each run, to free the last result or to move the inputs. */
    virtual void prepare() {}
    virtual void run() = 0;
    /* Asked once: after the first run of a race, or after the last run of a lockstep. */
    virtual Answers answers() const { return {}; }
};

/* One way to configure a library. It starts on demand, since a trial can hold gigabytes. */
struct Setting {
    std::string name;
    std::function<std::unique_ptr<Trial>()> start;
};
using Settings = std::vector<Setting>;

/* The setting that constructs `Kind(problem, options...)`. The problem must outlive it. */
template <class Kind, class Problem, class... Options>
Setting setting(std::string name, const Problem &problem, Options... options)
{
    return {std::move(name),
            [&problem, options...] { return std::make_unique<Kind>(problem, options...); }};
}

/* For each kind of problem, the settings worth trying; none if the library does not solve it. */
class Library
{
  public:
    virtual ~Library() = default;
    virtual std::string version() const = 0;

    virtual Settings mesh_pair(const MeshPair &) const { return {}; }
    virtual Settings shape_pairs(const ShapePairs &) const { return {}; }
    virtual Settings casts(const Casts &) const { return {}; }
    /* Makes a mesh ready for mesh_pair(). There are no answers. */
    virtual Settings mesh_build(const Mesh &) const { return {}; }
    /* The answer is the digest of the pairs. Putting the mesh in its own form is not timed. */
    virtual Settings self_intersections(const Mesh &) const { return {}; }
    virtual Settings broad_phase(const BroadPhase &) const { return {}; }
    virtual Settings moving_bodies(const MovingBodies &) const { return {}; }
    virtual Settings crowd(const Crowd &) const { return {}; }
    virtual Settings closest_points(const ClosestPoints &) const { return {}; }
    virtual Settings ray_casts(const RayCasts &) const { return {}; }
    virtual Settings level_set(const LevelSet &) const { return {}; }
    virtual Settings pile(const Pile &) const { return {}; }
};

/* The one entry point of a peer's module. */
extern "C" const Library *bench_peer();

#endif
