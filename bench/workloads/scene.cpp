/* A whole step of a scene: move bodies, then find the pairs that collide. */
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

carom_vec3 on_pitch(carom_vec3 v)
{
    const carom_vec3 steps = 1 / Crowd::pitch * v;
    return Crowd::pitch * carom_vec3{std::round(steps.x), std::round(steps.y), std::round(steps.z)};
}

/* As dense as the rings: each ball touches about two others. Each keeps its own velocity. */
Crowd drifting_balls(size_t count, size_t movers, bool in_turns)
{
    generator random = seeded(7);
    const double reach = std::cbrt(2 * double(count)) / 2;
    Crowd crowd = {{}, {}, movers, in_turns, {}};
    for (uint32_t i = 0; i < count; i++) {
        crowd.centres.push_back(on_pitch(random_point(&random, reach)));
        crowd.shifts.push_back(on_pitch(random_point(&random, step_length)));
        crowd.order.push_back(i);
        std::swap(crowd.order[i], crowd.order[random_below(&random, i + 1)]);
    }
    return crowd;
}

} // namespace

void scene_rows(Bench &bench)
{
    bench.row("scene/step/10k",
              [&] { bench.compare(&Library::moving_bodies, drifting_rings(10000), {}); });

    /* The mean of many steps in lockstep includes those in which a library rebuilds something. */
    const auto add_row = [&](const char *name, size_t movers, bool in_turns, int steps,
                             double target) {
        bench.row(name, [&] {
            bench.compare(&Library::crowd, drifting_balls(50000, movers, in_turns),
                          {0, 1, {}, steps, {{"jolt", target}}});
        });
    };
    add_row("scene/same-1%/50k", 500, false, 500, 1);
    add_row("scene/any-1%/50k", 500, true, 500, 1);
    add_row("scene/all/50k", 50000, false, 20, 7);
}
