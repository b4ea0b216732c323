/* Large batches on a GPU: with their arrays there, with those on the host, and on the CPU instead.
 */
#include "carom_gpu_trials.h"
#include "carom_shape_pairs.h"
#include "inputs/boxes.h"
#include "inputs/points.h"
#include "inputs/solids.h"
#include "workloads/workloads.h"

namespace
{

constexpr size_t million = 1000000;

using Context = Owned<carom_context, carom_context_destroy>;

Context open(const char *device)
{
    carom_context_options options = {};
    options.size = sizeof options;
    options.device = device;
    carom_context *context = nullptr;
    if (carom_context_create(&options, &context)) throw Skipped(carom_last_error());
    return Context(context);
}

struct Target {
    double seconds = 0; /* With the arrays on an H100; 0 if there is none. */
    double tolerance = 0;
};

/* The problem is made only once a GPU has been found. */
template <class Make> void add_row(Bench &bench, const std::string &name, Target target, Make make)
{
    bench.row("gpu/" + name, [&] {
        const Context gpu = open("cuda"), cpu = open("cpu");
        const auto problem = make();
        std::vector<Entrant> entrants;
        for (const Site site : {Site{cpu.get(), false}, {gpu.get(), true}, {gpu.get(), false}})
            entrants.push_back({"carom", Role::carom_threaded, at_site(site, problem)});
        const std::vector<Result> results = race(entrants, {target.tolerance, 0}, bench.rounds());
        const size_t differences = results[1].differences + results[2].differences;
        if (differences)
            throw std::runtime_error(std::to_string(differences) +
                                     " answers differ from the CPU's");

        std::string line = format_seconds(results[1].seconds) + " on " + carom_gpu_name(gpu.get()) +
                           "; " + format_seconds(results[2].seconds) + " with transfers; " +
                           format_seconds(results[0].seconds) + " on " +
                           std::to_string(carom_context_threads(cpu.get())) + " threads";
        if (target.seconds > 0)
            line += "; target " + format_seconds(target.seconds) +
                    (results[1].seconds < target.seconds ? " met" : " missed");
        print_remark("gpu/" + name, line);
    });
}

ClosestPoints with_sign(ClosestPoints problem)
{
    problem.with_sign = true;
    return problem;
}

void point_rows(Bench &bench)
{
    const std::string mesh = "koala.obj";
    add_row(bench, "point/far", {10e-3, 1e-12}, [&] { return far_points(mesh, million); });
    add_row(bench, "point/near", {10e-3, 1e-12}, [&] { return near_points(mesh, million); });
    add_row(bench, "point/signed", {0, 1e-12},
            [&] { return with_sign(far_points(mesh, million)); });

    /* The CPU samples in floats, so the two grids differ by those. */
    const Target fields = {0, 1e-5};
    const auto field = [&](uint32_t band, bool builds) {
        return FieldJob{with_sign(band ? near_points(mesh, million / 100)
                                       : far_points(mesh, builds ? million / 100 : million)),
                        {sizeof(carom_level_set_options), 256, band, 0, 0},
                        builds};
    };
    add_row(bench, "levelset/sample", fields, [&] { return field(0, false); });
    add_row(bench, "levelset/full", fields, [&] { return field(0, true); });
    add_row(bench, "levelset/band", fields, [&] { return field(3, true); });
}

void step_rows(Bench &bench)
{
    for (const std::string scene : {"cloth-ball", "cloth-funnel", "armadillo-rollers", "rod-twist"})
        for (const bool first_only : {true, false}) {
            const std::string path = "ccd/frames/" + scene;
            add_row(bench, (first_only ? "step/first/" : "step/all/") + scene,
                    {first_only && scene == "cloth-ball" ? 10e-3 : 0}, [&] {
                        return Step{data_file(path + ".t0.ply"), data_file(path + ".t1.ply"),
                                    first_only};
                    });
        }
}

/* A million rows that suit a question, as in the rows of one thread. Half of the pairs overlap in
 * those for a verdict, and in those that are `mixed`. */
ShapePairs million_pairs(const std::vector<Solid> &shapes, ShapePairs::Question question,
                         bool mixed)
{
    const ShapePairs all = {question, ShapePairs::batched, shapes,
                            random_rows(shapes, mixed ? million : 3 * million)};
    if (mixed) return all;
    const std::vector<double> gaps = signed_distances(all);
    ShapePairs chosen = {question, ShapePairs::batched, shapes, {}};
    for (size_t i = 0; chosen.rows.size() < million; i++)
        if ((gaps.at(i) > 0) == (question == ShapePairs::distance))
            chosen.rows.push_back(all.rows[i]);
    return chosen;
}

void pair_rows(Bench &bench)
{
    const double flat = 2e-9, curved = 2e-6; /* The accuracy, for shapes about 2 long. */
    add_row(bench, "convex/collide/hull-32", {},
            [] { return million_pairs(hulls(32), ShapePairs::collide, true); });
    add_row(bench, "convex/distance/hull-32", {5e-3, flat},
            [] { return million_pairs(hulls(32), ShapePairs::distance, false); });
    add_row(bench, "convex/mixed/hull-32", {0, flat},
            [] { return million_pairs(hulls(32), ShapePairs::distance, true); });
    add_row(bench, "convex/mixed/cylinder", {0, curved},
            [] { return million_pairs(primitives(Solid::cylinder), ShapePairs::distance, true); });
}

} // namespace

void gpu_rows(Bench &bench)
{
    point_rows(bench);
    add_row(bench, "boxes/similar", {1.1e-3}, [] { return similar_boxes(million); });
    add_row(bench, "boxes/mixed", {}, [] { return mixed_boxes(million); });
    step_rows(bench);
    pair_rows(bench);
}
