/* The signed distance of two large meshes in shallow overlap, which no peer measures. */
#include "inputs/meshes.h"
#include "inputs/poses.h"
#include "workloads/workloads.h"

#include <cmath>
#include <numeric>

namespace
{

class DepthTrial : public Trial
{
  public:
    DepthTrial(const carom_pose &pose, const carom_shape *mesh) : pose(pose), mesh(mesh) {}
    void run() override
    {
        carom_separation found;
        check(carom_distance(mesh, nullptr, mesh, &pose, INFINITY, &found));
        if (!(found.distance < 0)) throw std::runtime_error("an overlap has no depth");
    }

  private:
    const carom_pose &pose;
    const carom_shape *mesh;
};

void time_depth(Bench &bench, const Mesh &mesh)
{
    constexpr double most_milliseconds = 20;
    const Shape shape = make_shape(with_unit_diagonal(mesh));
    const Poses poses = near_first_contact(shape, shape, 16, -0.02, -0.002);
    Settings each_pose;
    for (const carom_pose &pose : poses)
        if (touches(shape, shape, pose))
            each_pose.push_back(setting<DepthTrial>("", pose, shape.get()));
    if (each_pose.empty()) throw std::runtime_error("no pose overlaps");

    const std::vector<double> seconds = bench.time(each_pose);
    const double mean = std::accumulate(seconds.begin(), seconds.end(), 0.0) / seconds.size();
    bench.limit("", 1e3 * *std::max_element(seconds.begin(), seconds.end()), most_milliseconds,
                " ms", "slowest; mean " + format_seconds(mean));
}

} // namespace

void mesh_depth_rows(Bench &bench)
{
    bench.row("depth/torus-50k", [&] { time_depth(bench, torus(250, 100)); });
    bench.row("depth/cycloidal.ply", [&] { time_depth(bench, data_mesh("cycloidal.ply")); });
    bench.row("depth/koala.obj", [&] { time_depth(bench, data_mesh("koala.obj")); });
}
