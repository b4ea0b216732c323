#include "library.h"

#include <openvdb/math/Stencils.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/FastSweeping.h>
#include <openvdb/tools/Interpolation.h>
#include <openvdb/tools/MeshToVolume.h>
#include <tbb/global_control.h>

namespace
{

namespace tools = openvdb::tools;
using Grid = openvdb::FloatGrid;

/* Leaves out the passes that mend self-intersections or save memory. */
constexpr int no_cleanup = tools::DISABLE_INTERSECTING_VOXEL_REMOVAL |
                           tools::DISABLE_RENORMALIZATION | tools::DISABLE_NARROW_BAND_TRIMMING;

openvdb::Vec3d in_cells(carom_vec3 point, double cell)
{
    return openvdb::Vec3d(point.x, point.y, point.z) * (1 / cell);
}

/* The interface that meshToVolume reads a mesh through. */
struct MeshAdapter {
    size_t polygonCount() const { return mesh.triangles.size(); }
    size_t pointCount() const { return mesh.vertices.size(); }
    size_t vertexCount(size_t) const { return 3; }
    void getIndexSpacePoint(size_t triangle, size_t corner, openvdb::Vec3d &point) const
    {
        point = in_cells(mesh.vertices[mesh.triangles[triangle][corner]], cell);
    }
    const Mesh &mesh;
    double cell;
};

/* A full field is swept out from a band. Widening the band is exact, but several times slower. */
Grid::Ptr make_field(const LevelSet &problem, int flags)
{
    const double cell = problem.cell();
    const float width = problem.band ? float(problem.band) : float(openvdb::LEVEL_SET_HALF_WIDTH);
    const auto transform = openvdb::math::Transform::createLinearTransform(cell);
    const Grid::Ptr band =
        tools::meshToVolume<Grid>(MeshAdapter{problem.mesh, cell}, *transform, width, width, flags);
    if (problem.band) return band;

    Grid box;
    box.setTransform(transform);
    box.denseFill({openvdb::Coord::floor(in_cells(problem.bounds.lower, cell)),
                   openvdb::Coord::ceil(in_cells(problem.bounds.upper, cell))},
                  0);
    return tools::maskSdf(*band, box);
}

class BuildTrial : public Trial
{
  public:
    BuildTrial(const LevelSet &problem, int flags) : problem(problem), flags(flags) {}
    void prepare() override { grid.reset(); }
    void run() override { grid = make_field(problem, flags); }
    Answers answers() const override
    {
        const double cell = problem.cell();
        const auto nodes = grid->getConstAccessor();
        Answers values;
        for (const carom_vec3 &point : problem.points)
            values.push_back(tools::BoxSampler::sample(nodes, in_cells(point, cell)) / cell);
        return values;
    }

  private:
    const LevelSet &problem;
    int flags;
    Grid::Ptr grid;
};

class SampleTrial : public Trial
{
  public:
    explicit SampleTrial(const LevelSet &problem)
        : problem(problem), grid(make_field(problem, 0)), values(problem.points.size()),
          gradients(problem.points.size())
    {
    }
    void run() override
    {
        const double cell = problem.cell();
        /* It reads the eight nodes once, for both the value and the gradient. */
        openvdb::math::BoxStencil<Grid, false> stencil(*grid);
        for (size_t i = 0; i < values.size(); i++) {
            const openvdb::Vec3s point(in_cells(problem.points[i], cell));
            stencil.moveTo(openvdb::Coord::floor(point));
            values[i] = stencil.interpolation(point);
            gradients[i] = stencil.gradient(point);
        }
    }
    Answers answers() const override
    {
        Answers cells;
        for (const float value : values) cells.push_back(value / problem.cell());
        return cells;
    }

  private:
    const LevelSet &problem;
    Grid::Ptr grid;
    std::vector<float> values;
    std::vector<openvdb::Vec3s> gradients;
};

class OpenVdb : public Library
{
  public:
    OpenVdb() { openvdb::initialize(); }
    std::string version() const override { return OPENVDB_LIBRARY_VERSION_STRING; }
    Settings level_set(const LevelSet &problem) const override
    {
        if (problem.question == LevelSet::sample) return {setting<SampleTrial>("", problem)};
        return {setting<BuildTrial>("no cleanup", problem, no_cleanup),
                setting<BuildTrial>("default", problem, 0)};
    }

  private:
    tbb::global_control one_thread{tbb::global_control::max_allowed_parallelism, 1};
};

} // namespace

const Library *bench_peer()
{
    static const OpenVdb peer;
    return &peer;
}
