/* Signed distance fields of a scanned mesh and of a CAD part: making them, and reading them. */
#include "inputs/meshes.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

namespace
{

constexpr uint32_t resolution = 256, full = 0, narrow = 3;

/* Enough that the nodes which they read do not stay in a cache from one run to the next. */
constexpr size_t count = 1000000;

LevelSet level_set(LevelSet::Question question, const std::string &file, uint32_t band)
{
    const Mesh mesh = with_unit_diagonal(data_mesh(file));
    LevelSet problem = {question, mesh, bounds_of(mesh), resolution, band, {}};
    problem.points.resize(count);
    generator random = seeded(31);
    /* Within a cell of the surface, all eight nodes around a point are in the band. */
    for (carom_vec3 &point : problem.points)
        point = band == full ? random_within(&random, problem.bounds)
                             : random_near(&random, mesh, problem.cell());
    return problem;
}

} // namespace

void level_set_rows(Bench &bench)
{
    /* In cells. The libraries place their nodes differently, which tells at ridges and edges, and
     * a peer that sweeps a full field outwards drifts with the distance. */
    const Tolerance tolerance = {0.8, 0.03};
    for (const std::string file : {"koala.obj", "fandisk.off"}) {
        const auto row = [&](const std::string &name, LevelSet::Question question, uint32_t band,
                             const Goal &goal) {
            bench.row(name + file, [&] {
                bench.compare(&Library::level_set, level_set(question, file, band), goal);
            });
        };
        row("levelset/full/", LevelSet::build, full, {4, 1, tolerance});
        row("levelset/band/", LevelSet::build, narrow, {3, 1, tolerance});
        row("levelset/sample/full/", LevelSet::sample, full, {3, count, tolerance});
        row("levelset/sample/band/", LevelSet::sample, narrow, {3, count, tolerance});
    }
}
