/* Two meshes near contact, where a query has the most to do. */
#include "carom_library.h"
#include "inputs/meshes.h"
#include "inputs/poses.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

namespace
{

MeshPair against_its_copy(const std::string &file)
{
    const Mesh mesh = with_unit_diagonal(data_mesh(file));
    const Shape shape = make_shape(mesh);
    return {MeshPair::collide, mesh, mesh, near_first_contact(shape, shape, 400, -0.02, 0.02)};
}

/* The robot of FCL's own tests, anywhere in its room. */
MeshPair robot_in_room()
{
    MeshPair pair = {MeshPair::collide, data_mesh("env.obj"), data_mesh("rob.obj"), Poses(2000)};
    const carom_aabb room = bounds_of(pair.fixed);
    generator random = seeded(5);
    for (carom_pose &pose : pair.poses)
        pose = {random_within(&random, room), random_rotation(&random)};
    return pair;
}

void keep_poses_apart(MeshPair &pair)
{
    const Shape fixed = make_shape(pair.fixed), moving = make_shape(pair.moving);
    const auto touching = [&](const carom_pose &pose) { return touches(fixed, moving, pose); };
    pair.poses.erase(std::remove_if(pair.poses.begin(), pair.poses.end(), touching),
                     pair.poses.end());
}

void add_rows(Bench &bench, const std::string &name, const std::function<MeshPair()> &make)
{
    bench.row("mesh/collide/" + name, [&] {
        const MeshPair pair = make();
        bench.compare(&Library::mesh_pair, pair, {4, pair.poses.size()});
    });
    bench.row("mesh/all-pairs/" + name, [&] {
        MeshPair pair = make();
        pair.question = MeshPair::all_pairs;
        /* Libraries may differ on the few triangles that barely touch. */
        bench.compare(&Library::mesh_pair, pair, {8, pair.poses.size(), {1, 0.01}});
    });
    bench.row("mesh/distance/" + name, [&] {
        MeshPair pair = make();
        pair.question = MeshPair::distance;
        keep_poses_apart(pair);
        const double size = diagonal_of(bounds_of(pair.fixed));
        bench.compare(&Library::mesh_pair, pair, {4, pair.poses.size(), {1e-6 * size, 0}});
    });
}

} // namespace

void mesh_pair_rows(Bench &bench)
{
    for (const char *file : {"koala.obj", "fandisk.off", "featuretype.STL"})
        add_rows(bench, file, [&] { return against_its_copy(file); });
    add_rows(bench, "env-rob", robot_in_room);
}
