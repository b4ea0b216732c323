/* A sheet that falls over a sphere, and hangs there in folds. */
#include "workloads/cloth.h"

#include "carom_library.h"
#include "inputs/sheets.h"
#include "workloads/workloads.h"

namespace
{

constexpr int drape_steps = 300;

/* The thickness is a fifth of the mesh's spacing, so that the contacts grow as the mesh does. */
carom_deformable_timings drape(size_t triangles, int steps)
{
    const Sheet sheet(triangles, [](double u, double v) {
        return carom_vec3{u - 0.5, v - 0.5, 0.205};
    });
    const OwnedSimulation simulation = simulation_with_sphere(0.2);
    carom_deformable_options cloth = {};
    cloth.size = sizeof cloth;
    cloth.mass = 0.2;
    cloth.friction = 0.5;
    cloth.thickness = 0.2 * (sheet.vertices[1].x - sheet.vertices[0].x + sheet.vertices[1].y -
                             sheet.vertices[0].y);
    const carom_elements elements = sheet.elements();
    check(carom_simulation_add_deformable(simulation.get(), sheet.view(), sheet.vertices.size(),
                                          &elements, &cloth, nullptr));
    return time_steps(simulation.get(), steps);
}

} // namespace

OwnedSimulation simulation_with_sphere(double radius)
{
    carom_simulation_options options = carom_simulation_defaults();
    options.step = soft_step_seconds;
    carom_simulation *made = nullptr;
    check(carom_simulation_create(&options, &made));
    OwnedSimulation simulation(made, carom_simulation_destroy);

    carom_shape *sphere = nullptr;
    check(carom_sphere_create(radius, &sphere));
    carom_rigid_options ball = {};
    ball.size = sizeof ball;
    ball.friction = 0.5;
    const carom_status added = carom_simulation_add(made, sphere, nullptr, &ball, nullptr);
    carom_shape_release(sphere);
    check(added);
    return simulation;
}

carom_deformable_timings time_steps(carom_simulation *simulation, int steps)
{
    check(carom_simulation_advance(nullptr, simulation, steps * soft_step_seconds));
    carom_deformable_timings timings = {};
    check(carom_simulation_timings(simulation, &timings));
    return timings;
}

double drape_step_seconds()
{
    return drape(20000, drape_steps).total / drape_steps;
}

void cloth_rows(Bench &bench)
{
    bench.row("cloth/drape", [&] {
        const int steps = drape_steps;
        const carom_deformable_timings spent = drape(20000, steps);
        bench.limit("/step", 1e3 * spent.total / steps, 40, " ms",
                    "detection " + format_seconds(spent.detection / steps) + ", response " +
                        format_seconds(spent.response / steps));
    });
    bench.row("cloth/scaling", [&] {
        const int steps = 60;
        const carom_deformable_timings small = drape(20000, steps), large = drape(200000, steps);
        const double less = small.detection / double(small.passes),
                     more = large.detection / double(large.passes);
        bench.limit("/pass", more / less, 15, "x",
                    format_seconds(less) + " to " + format_seconds(more));
    });
}
