/* A step of a pile of boxes and hulls in a bin, while it falls and once it has settled, and how
 * deep its bodies overlap. */
#include "carom_shape_pairs.h"
#include "inputs/solids.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

#include <map>

namespace
{

constexpr size_t layers = 10;
constexpr double spacing = 1.1; /* More than any body's diameter. */

/* The steps that a row times: `runs` times Pile::steps_in_a_run, after the untimed ones. */
struct Phase {
    int untimed_steps, runs;
};

/* The first second is cheap, since most bodies are still in the air. The next one, in which the
 * upper layers land, costs carom the most. */
constexpr Phase falling = {60, 4}, settled = {150, 6};

/* Eight boxes and eight hulls of 16 corners, dropped from a lattice at random rotations. */
Pile pile_of(size_t columns, size_t rows, Phase phase)
{
    generator random = seeded(30);
    Pile pile;
    pile.untimed_steps = phase.untimed_steps;
    for (int i = 0; i < 8; i++) {
        pile.shapes.push_back(
            {Solid::box, random_within(&random, {{0.25, 0.2, 0.15}, {0.35, 0.3, 0.25}}), {}});
        pile.shapes.push_back(random_hull(&random, 16, {0.5, 0.45, 0.4}));
    }
    for (size_t z = 0; z < layers; z++)
        for (size_t y = 0; y < rows; y++)
            for (size_t x = 0; x < columns; x++) {
                const carom_vec3 cell = {double(x) + 0.5, double(y) + 0.5, double(z) + 0.5};
                pile.bodies.push_back(
                    {random_below(&random, 16), {spacing * cell, random_rotation(&random)}, false});
            }
    const carom_vec3 half = spacing / 2 * carom_vec3{double(columns), double(rows), layers};
    const auto add_wall = [&](carom_vec3 size, carom_vec3 offset) {
        pile.bodies.push_back({uint32_t(pile.shapes.size()), {half + offset, {1, 0, 0, 0}}, true});
        pile.shapes.push_back({Solid::box, size, {}});
    };
    add_wall({half.x, half.y, 1}, {0, 0, -half.z - 1});
    for (const double side : {-1.0, 1.0}) {
        add_wall({1, half.y, half.z}, {side * (half.x + 1), 0, 0});
        add_wall({half.x, 1, half.z}, {0, side * (half.y + 1), 0});
    }
    return pile;
}

struct Overlap {
    double deepest = 0, each = 0; /* The second is the sum of all depths over the bodies. */
};

/* From the poses alone, by certified distances and not by any library's own contacts. */
Overlap overlap_of(const Pile &pile, const Poses &poses)
{
    carom_scene *created = nullptr;
    check(carom_scene_create(&created));
    const Owned<carom_scene, carom_scene_destroy> scene(created);
    std::vector<Shape> shapes;
    shapes.reserve(pile.shapes.size());
    for (const Solid &solid : pile.shapes) shapes.push_back(make_shape(solid));
    for (size_t i = 0; i < poses.size(); i++)
        check(carom_scene_add(created, shapes[pile.bodies[i].shape].get(), &poses[i], nullptr,
                              nullptr));
    List<carom_body_separations> gaps;
    check(carom_scene_distances(nullptr, created, nullptr, 0, &gaps));
    Overlap overlap;
    for (size_t i = 0; i < gaps.count; i++) {
        const double depth = std::max(-gaps.items[i].separation.distance, 0.0);
        overlap.deepest = std::max(overlap.deepest, depth);
        overlap.each += depth / double(poses.size());
    }
    return overlap;
}

double mean_height(const Pile &pile, const Poses &poses)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < poses.size(); i++) {
        if (pile.bodies[i].fixed) continue;
        sum += poses[i].position.z;
        count++;
    }
    return sum / count;
}

void compare_piles(Bench &bench, Phase phase)
{
    Pile pile = pile_of(25, 20, phase);
    std::map<std::string, Overlap> overlaps;
    pile.judge = [&](const std::string &library, const Poses &poses) {
        overlaps[library] = overlap_of(pile, poses);
        return Answers{mean_height(pile, poses)};
    };
    /* No two piles fall alike, but they must come to about the same height. */
    bench.compare(&Library::pile, pile, {2, Pile::steps_in_a_run, {0, 0.25}, phase.runs});
    const Overlap own = overlaps.at("carom");
    overlaps.erase("carom");
    for (const auto &[peer, theirs] : overlaps) {
        bench.limit("/deepest", 1e3 * own.deepest, 1e3 * theirs.deepest, " mm", peer);
        bench.limit("/overlap", 1e3 * own.each, 1e3 * theirs.each, " mm", peer + ", a body");
    }
}

void compare_sizes(const Bench &bench)
{
    Pile small = pile_of(25, 20, settled), large = pile_of(100, 50, settled);
    small.judge = large.judge = [](const std::string &, const Poses &) { return Answers{}; };
    const Library &carom = carom_on_one_thread();
    const std::vector<double> seconds =
        bench.time({carom.pile(small).at(0), carom.pile(large).at(0)});
    bench.limit("/time", seconds[1] / seconds[0], 15, "x",
                format_seconds(seconds[0] / Pile::steps_in_a_run) + " to " +
                    format_seconds(seconds[1] / Pile::steps_in_a_run));
}

} // namespace

void pile_rows(Bench &bench)
{
    bench.row("pile/falling/5k", [&] { compare_piles(bench, falling); });
    bench.row("pile/settled/5k", [&] { compare_piles(bench, settled); });
    bench.row("scaling/pile", [&] { compare_sizes(bench); });
}
