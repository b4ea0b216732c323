/* Pairs of convex shapes, and a convex shape against a mesh. */
#include "carom_shape_pairs.h"
#include "inputs/meshes.h"
#include "inputs/poses.h"
#include "inputs/solids.h"
#include "workloads/workloads.h"

#include <cmath>

namespace
{

constexpr size_t pair_count = 20000;

/* The peers stop iterating at 1e-6 by default, and cannot tell the sign of anything smaller. */
constexpr double flat_tolerance = 1e-5;
/* On a curved surface their EPA runs out of faces before it gets that close. */
constexpr double curved_tolerance = 1e-4;

constexpr std::array question_names = {"collide", "distance", "depth", "contacts"};
constexpr std::array call_suffixes = {"/batch", "/single", "/cached"};

/* Makes the shapes and the rows, once for all the questions about them. */
class Source
{
  public:
    Source(std::string name, std::function<ShapePairs()> make)
        : name(std::move(name)), make(std::move(make))
    {
    }

    void add_row(Bench &bench, ShapePairs::Question question, ShapePairs::Calls calls,
                 double speedup = 0)
    {
        const std::string prefix = std::string("convex/") + question_names.at(question);
        bench.row(prefix + "/" + name + call_suffixes.at(calls), [&] {
            const ShapePairs problem = select(question, calls);
            const Solid::Kind kind = problem.convex_kind();
            const bool curved = kind == Solid::cylinder || kind == Solid::ellipsoid;
            bench.compare(
                &Library::shape_pairs, problem,
                {speedup, problem.rows.size(), {curved ? curved_tolerance : flat_tolerance, 0}});
        });
    }

    /* What the cache leaves of carom's own time. */
    void add_cache_row(Bench &bench, ShapePairs::Question question, double most)
    {
        bench.row(
            std::string("convex/") + question_names.at(question) + "/" + name + "/saving", [&] {
                const ShapePairs cold = select(question, ShapePairs::single),
                                 warm = select(question, ShapePairs::warm);
                const std::vector<double> seconds = bench.time(
                    {carom_shape_pairs(cold, nullptr)[0], carom_shape_pairs(warm, nullptr)[0]});
                const double rows = double(cold.rows.size());
                bench.limit("", seconds[1] / seconds[0], most, "x",
                            format_seconds(seconds[1] / rows) + " for " +
                                format_seconds(seconds[0] / rows));
            });
    }

  private:
    /* The rows that suit a question, without the few that all but touch. */
    ShapePairs select(ShapePairs::Question question, ShapePairs::Calls calls)
    {
        if (gaps.empty()) gaps = signed_distances(all = make());
        ShapePairs problem = {question, calls, all.shapes, {}};
        for (size_t i = 0; i < gaps.size(); i++)
            if (question != (gaps[i] > 0 ? ShapePairs::depth : ShapePairs::distance) &&
                std::abs(gaps[i]) > flat_tolerance)
                problem.rows.push_back(all.rows[i]);
        return problem;
    }

    std::string name;
    std::function<ShapePairs()> make;
    ShapePairs all = {};
    std::vector<double> gaps;
};

ShapePairs at_random(const std::vector<Solid> &shapes)
{
    return {{}, {}, shapes, random_rows(shapes, pair_count)};
}

ShapePairs moving_slowly()
{
    constexpr int steps = 100;
    const std::vector<Solid> shapes = hulls(32);
    return {{}, {}, shapes, in_slow_motion(random_rows(shapes, pair_count / steps), steps)};
}

ShapePairs hull_against_mesh()
{
    generator random = seeded(24);
    ShapePairs problem = {};
    problem.shapes = {{Solid::mesh, {}, with_unit_diagonal(data_mesh("koala.obj"))},
                      random_hull(&random, 32, {0.2, 0.14, 0.1})};
    const Shape mesh = make_shape(problem.shapes[0]), hull = make_shape(problem.shapes[1]);
    for (const carom_pose &pose : near_first_contact(mesh, hull, 400, -0.02, 0.02))
        problem.rows.push_back({0, 1, {{0, 0, 0}, {1, 0, 0, 0}}, pose});
    return problem;
}

void hull_rows(Bench &bench, uint32_t corners)
{
    Source source("hull-" + std::to_string(corners), [=] { return at_random(hulls(corners)); });
    source.add_row(bench, ShapePairs::collide, ShapePairs::batched, 4);
    source.add_row(bench, ShapePairs::distance, ShapePairs::batched, 4);
    source.add_row(bench, ShapePairs::depth, ShapePairs::batched, 3);
    source.add_row(bench, ShapePairs::collide, ShapePairs::single, 1);
    source.add_row(bench, ShapePairs::distance, ShapePairs::single, 1.5);
    source.add_row(bench, ShapePairs::depth, ShapePairs::single, 1.5);
}

Source primitive_source(const char *name, Solid::Kind kind)
{
    return {name, [=] { return at_random(primitives(kind)); }};
}

void primitive_rows(Bench &bench)
{
    Source boxes = primitive_source("box", Solid::box);
    boxes.add_row(bench, ShapePairs::collide, ShapePairs::batched, 8);
    boxes.add_row(bench, ShapePairs::contacts, ShapePairs::batched, 0.7);
    boxes.add_row(bench, ShapePairs::contacts, ShapePairs::single);
    primitive_source("capsule", Solid::capsule)
        .add_row(bench, ShapePairs::distance, ShapePairs::batched, 8);
    for (Source round : {primitive_source("cylinder", Solid::cylinder),
                         primitive_source("ellipsoid", Solid::ellipsoid)})
        for (const auto question : {ShapePairs::distance, ShapePairs::depth})
            round.add_row(bench, question, ShapePairs::batched);
}

} // namespace

void convex_rows(Bench &bench)
{
    for (const uint32_t corners : {8, 32, 256}) hull_rows(bench, corners);
    primitive_rows(bench);

    Source slow("slow-32", moving_slowly);
    for (const auto question : {ShapePairs::collide, ShapePairs::distance, ShapePairs::depth})
        for (const auto calls : {ShapePairs::single, ShapePairs::warm})
            slow.add_row(bench, question, calls);
    slow.add_row(bench, ShapePairs::contacts, ShapePairs::single);
    slow.add_row(bench, ShapePairs::contacts, ShapePairs::warm, 8);
    slow.add_cache_row(bench, ShapePairs::distance, 1.0 / 3);

    Source mesh("koala", hull_against_mesh);
    for (const auto question : {ShapePairs::collide, ShapePairs::distance})
        mesh.add_row(bench, question, ShapePairs::single);
}
