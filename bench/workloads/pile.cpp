/* A step of many rigid bodies, while they fall and once they have settled, and how deep they
 * overlap: boxes and hulls in a bin or on a terrain, and concave meshes in a bin. */
#include "carom_pile.h"
#include "carom_shape_pairs.h"
#include "inputs/meshes.h"
#include "inputs/solids.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

#include <ctime>
#include <map>
#include <numeric>

namespace
{

constexpr double spacing = 1.1; /* More than any body's diameter. */

/* The steps that a row times: `runs` times Pile::steps_in_a_run, after the untimed ones. */
struct Phase {
    int untimed_steps, runs;
};

/* The first second is cheap, since most bodies are still in the air. The next one, in which the
 * upper layers land, costs carom the most. */
constexpr Phase falling = {60, 4}, settled = {150, 6};

struct Lattice {
    size_t columns, rows, layers;
};

/* Bodies of the pile's shapes, at random rotations. */
void add_lattice(Pile &pile, generator *random, Lattice size, carom_vec3 corner, carom_vec3 pitch)
{
    for (size_t z = 0; z < size.layers; z++)
        for (size_t y = 0; y < size.rows; y++)
            for (size_t x = 0; x < size.columns; x++) {
                const carom_vec3 at = {(double(x) + 0.5) * pitch.x, (double(y) + 0.5) * pitch.y,
                                       (double(z) + 0.5) * pitch.z};
                const uint32_t shape = random_below(random, uint32_t(pile.shapes.size()));
                pile.bodies.push_back({shape, {corner + at, random_rotation(random)}, false});
            }
}

void add_fixed(Pile &pile, Solid solid, carom_vec3 at)
{
    pile.bodies.push_back({uint32_t(pile.shapes.size()), {at, {1, 0, 0, 0}}, true});
    pile.shapes.push_back(std::move(solid));
}

void fill_bin(Pile &pile, generator *random, Lattice size)
{
    add_lattice(pile, random, size, {}, {spacing, spacing, spacing});
    const carom_vec3 half =
        spacing / 2 * carom_vec3{double(size.columns), double(size.rows), double(size.layers)};
    const auto add_wall = [&](carom_vec3 sides, carom_vec3 offset) {
        add_fixed(pile, {Solid::box, sides, {}}, half + offset);
    };
    add_wall({half.x, half.y, 1}, {0, 0, -half.z - 1});
    for (const double side : {-1.0, 1.0}) {
        add_wall({1, half.y, half.z}, {side * (half.x + 1), 0, 0});
        add_wall({half.x, 1, half.z}, {0, side * (half.y + 1), 0});
    }
}

/* Eight boxes, and eight hulls of 16 corners. */
Pile with_convex_shapes(generator *random)
{
    Pile pile;
    for (int i = 0; i < 8; i++) {
        pile.shapes.push_back(
            {Solid::box, random_within(random, {{0.25, 0.2, 0.15}, {0.35, 0.3, 0.25}}), {}});
        pile.shapes.push_back(random_hull(random, 16, {0.5, 0.45, 0.4}));
    }
    return pile;
}

Pile pile_of(size_t columns, size_t rows)
{
    generator random = seeded(30);
    Pile pile = with_convex_shapes(&random);
    fill_bin(pile, &random, {columns, rows, 10});
    return pile;
}

/* The ground stands 2 m up, so that the mean height is well above 0. */
Pile on_terrain()
{
    generator random = seeded(31);
    Pile pile = with_convex_shapes(&random);
    add_lattice(pile, &random, {25, 20, 2}, {-37.5, -30, 5}, {3, 3, 3});
    add_fixed(pile, {Solid::mesh, {}, terrain(224)}, {0, 0, 2});
    return pile;
}

Pile hundred_in_a_bin(Solid::Kind kind, const Mesh &mesh)
{
    generator random = seeded(32);
    Pile pile;
    pile.shapes = {{kind, {}, mesh}};
    fill_bin(pile, &random, {4, 5, 5});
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

void compare_piles(Bench &bench, Pile pile, Phase phase, const char *peer, double target)
{
    pile.untimed_steps = phase.untimed_steps;
    std::map<std::string, Overlap> overlaps;
    pile.judge = [&](const std::string &library, const Poses &poses) {
        overlaps[library] = overlap_of(pile, poses);
        return Answers{mean_height(pile, poses)};
    };
    /* No two piles fall alike, but they must come to about the same height. */
    Goal goal = {0, Pile::steps_in_a_run, {0, 0.25}, phase.runs, {{peer, target}}};
    if (!pile.moves_meshes()) goal.of_peers.emplace_back("bullet32", 0);
    bench.compare(&Library::pile, pile, goal);
    const Overlap own = overlaps.at("carom");
    overlaps.erase("carom");
    for (const auto &[name, theirs] : overlaps) {
        bench.limit("/deepest", 1e3 * own.deepest, 1e3 * theirs.deepest, " mm", name);
        bench.limit("/overlap", 1e3 * own.each, 1e3 * theirs.each, " mm", name + ", a body");
    }
}

/* The seconds that each step takes. */
std::vector<double> time_steps(carom_simulation *simulation, double step, size_t count)
{
    std::vector<double> seconds(count);
    for (double &each : seconds) {
        const std::clock_t start = std::clock();
        check(carom_simulation_advance(nullptr, simulation, step));
        each = double(std::clock() - start) / CLOCKS_PER_SEC;
    }
    return seconds;
}

double sum_of(const std::vector<double> &numbers)
{
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

void compare_with_hulls(const Bench &bench, const Mesh &mesh)
{
    constexpr size_t steps = 180;
    const auto run = [&](Solid::Kind kind) {
        return time_steps(make_simulation(hundred_in_a_bin(kind, mesh)).get(), Pile::step, steps);
    };
    const std::vector<double> hulls = run(Solid::hull), meshes = run(Solid::mesh);
    const double mean = sum_of(meshes) / steps;
    const double slowest = *std::max_element(meshes.begin(), meshes.end());
    bench.limit("/over-hulls", sum_of(meshes) / sum_of(hulls), 30, "x",
                format_seconds(sum_of(hulls) / steps) + " to " + format_seconds(mean));
    bench.limit("/slowest-step", slowest / mean, 5, "x", format_seconds(slowest));
}

/* With no friction, the nut turns down the bolt, and only the facets slow it. All options are the
 * defaults. */
void turn_nut(const Bench &bench)
{
    const carom_simulation_options options = carom_simulation_defaults();
    carom_simulation *created = nullptr;
    check(carom_simulation_create(&options, &created));
    const Simulation simulation(created);
    carom_rigid_options rigid = {};
    rigid.size = sizeof rigid;
    check(carom_simulation_add(created, make_shape(bolt(16)).get(), nullptr, &rigid, nullptr));
    const carom_pose start = {{0, 0, 5 * thread_pitch}, {1, 0, 0, 0}};
    rigid.mass = 0.01;
    rigid.angular_velocity = {0, 0, -10};
    check(carom_simulation_add(created, make_shape(nut(4)).get(), &start, &rigid, nullptr));
    const auto steps = size_t(std::lround(0.5 / options.step));
    const double seconds = sum_of(time_steps(created, options.step, steps));

    List<carom_body_states> states;
    check(carom_simulation_states(created, &states));
    const carom_pose end = states.items[1].pose;
    const double down = (start.position.z - end.position.z) / thread_pitch;
    const double turns = -std::atan2(end.rotation.z, end.rotation.w) / M_PI;
    if (down < 0.25 || std::abs(std::remainder(down - turns, 1)) > 0.1)
        throw std::runtime_error("the nut did not follow its thread");
    bench.limit("", 2 * seconds, 3, " s", format_number(down, " turns"));
}

void compare_sizes(const Bench &bench)
{
    Pile small = pile_of(25, 20), large = pile_of(100, 50);
    small.untimed_steps = large.untimed_steps = settled.untimed_steps;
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
    bench.row("pile/falling/5k",
              [&] { compare_piles(bench, pile_of(25, 20), falling, "jolt", 1.2); });
    bench.row("pile/settled/5k",
              [&] { compare_piles(bench, pile_of(25, 20), settled, "jolt", 2.5); });
    bench.row("terrain/falling/1k", [&] {
        compare_piles(bench, on_terrain(), {45, 5}, "jolt", 0.8);
    });
    bench.row("terrain/settled/1k", [&] {
        compare_piles(bench, on_terrain(), {300, 6}, "jolt", 1);
    });
    bench.row("bin/rings", [&] {
        compare_piles(bench, hundred_in_a_bin(Solid::mesh, torus(16, 8)), {0, 12}, "bullet32", 1.5);
    });
    bench.row("bin/spot",
              [&] { compare_with_hulls(bench, with_unit_diagonal(data_mesh("spot.obj"))); });
    bench.row("nut-on-bolt", [&] { turn_nut(bench); });
    bench.row("scaling/pile", [&] { compare_sizes(bench); });
}
