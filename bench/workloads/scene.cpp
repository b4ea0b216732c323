/* A whole step of a scene: move every body, then find the pairs of meshes that collide. */
#include "inputs/boxes.h"
#include "inputs/meshes.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

namespace
{

/* Rings of 256 triangles and diameter 1, one for every two units of volume. */
MovingBodies drifting_rings(size_t count)
{
    generator random = seeded(6);
    const double reach = std::cbrt(2 * double(count)) / 2;
    MovingBodies bodies = {torus(16, 8), {}};
    for (size_t i = 0; i < count; i++) {
        const carom_pose pose = {random_point(&random, reach), random_rotation(&random)};
        const carom_vec3 shift = random_point(&random, step_length);
        bodies.frames[0].push_back(pose);
        bodies.frames[1].push_back({pose.position + shift, pose.rotation});
    }
    return bodies;
}

} // namespace

void scene_rows(Bench &bench)
{
    bench.row("scene/step/10k",
              [&] { bench.compare(&Library::moving_bodies, drifting_rings(10000), {}); });
}
