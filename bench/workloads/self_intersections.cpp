/* The exact self-intersections of real meshes, from flawless to badly broken. */
#include "inputs/meshes.h"
#include "workloads/workloads.h"

void self_intersection_rows(Bench &bench)
{
    for (const std::string file :
         {"koala.obj", "pizza.obj", "cycloidal.ply", "fandisk.off", "box.STL", "spot.obj",
          "featuretype.STL", "env.obj", "Spider_binary.stl", "rob.obj"})
        bench.row("self-intersect/" + file,
                  [&] { bench.compare(&Library::self_intersections, data_mesh(file), {5}); });
}
