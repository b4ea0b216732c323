/* A sheet that falls over a sphere, and hangs there in folds. */
#include "carom/carom.h"
#include "carom_library.h"
#include "inputs/sheets.h"
#include "workloads/workloads.h"

#include <memory>

namespace
{

constexpr double step_seconds = 0.005;

/* The thickness is a fifth of the mesh's spacing, so that the contacts grow as the mesh does. */
carom_deformable_timings drape(size_t triangles, int steps)
{
    const Sheet sheet(triangles, [](double u, double v) {
        return carom_vec3{u - 0.5, v - 0.5, 0.205};
    });
    carom_simulation_options options = carom_simulation_defaults();
    options.step = step_seconds;
    carom_simulation *made = nullptr;
    check(carom_simulation_create(&options, &made));
    const std::unique_ptr<carom_simulation, void (*)(carom_simulation *)> simulation(
        made, carom_simulation_destroy);

    carom_shape *sphere = nullptr;
    check(carom_sphere_create(0.2, &sphere));
    carom_rigid_options ball = {};
    ball.size = sizeof ball;
    ball.friction = 0.5;
    const carom_status added = carom_simulation_add(made, sphere, nullptr, &ball, nullptr);
    carom_shape_release(sphere);
    check(added);

    carom_deformable_options cloth = {};
    cloth.size = sizeof cloth;
    cloth.mass = 0.2;
    cloth.friction = 0.5;
    cloth.thickness = 0.2 * (sheet.vertices[1].x - sheet.vertices[0].x + sheet.vertices[1].y -
                             sheet.vertices[0].y);
    const carom_elements elements = sheet.elements();
    check(carom_simulation_add_deformable(made, sheet.view(), sheet.vertices.size(), &elements,
                                          &cloth, nullptr));
    check(carom_simulation_advance(nullptr, made, steps * step_seconds));
    carom_deformable_timings timings = {};
    check(carom_simulation_timings(made, &timings));
    return timings;
}

} // namespace

void cloth_rows(Bench &bench)
{
    bench.row("cloth/drape", [&] {
        const int steps = 300;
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
