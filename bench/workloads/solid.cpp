/* A soft cube that lands on a sphere. solid_rows.py sets the same one beside MuJoCo. */
#include "carom_library.h"
#include "workloads/cloth.h"
#include "workloads/workloads.h"

#include <algorithm>

namespace
{

constexpr double side = 0.3, radius = 0.5, drop = 0.05;
constexpr int steps = 60;

/* Cells along an edge, for 20,250 and 196,608 tetrahedra. */
constexpr uint32_t coarse = 15, fine = 32;

/* Each cell is six tetrahedra around its diagonal. */
struct Cube {
    std::vector<carom_vec3> vertices;
    std::vector<uint32_t> corners;

    explicit Cube(uint32_t cells)
    {
        const uint32_t row = cells + 1;
        const double spacing = side / cells;
        for (uint32_t i = 0; i < row * row * row; i++) {
            const uint32_t x = i / (row * row), y = i / row % row, z = i % row;
            vertices.push_back(
                {x * spacing - side / 2, y * spacing - side / 2, z * spacing + radius + drop});
            if (std::max({x, y, z}) == cells) continue;
            std::array<uint32_t, 3> path = {1, row, row * row};
            do {
                corners.insert(corners.end(), {i, i + path[0], i + path[0] + path[1],
                                               i + path[0] + path[1] + path[2]});
            } while (std::next_permutation(path.begin(), path.end()));
        }
    }
};

carom_deformable_timings land(uint32_t cells)
{
    const Cube cube(cells);
    const OwnedSimulation simulation = simulation_with_sphere(radius);
    carom_deformable_options solid = {};
    solid.size = sizeof solid;
    solid.density = 1000;
    solid.friction = 0.5;
    solid.thickness = 0.15 * side / cells;
    solid.young_modulus = 1e5;
    solid.poisson_ratio = 0.3;
    check(carom_simulation_add_tetrahedra(
        simulation.get(), carom_view_f64(&cube.vertices[0].x, 3), cube.vertices.size(),
        carom_view_u32(cube.corners.data(), 4), cube.corners.size() / 4, &solid, nullptr));
    return time_steps(simulation.get(), steps);
}

} // namespace

void solid_rows(Bench &bench)
{
    bench.row("solid/landing", [&] {
        const carom_deformable_timings spent = land(coarse);
        const double step = spent.total / steps, drape = drape_step_seconds();
        bench.limit("/drape", step / drape, 2, "x",
                    format_seconds(step) + ", of which detection " +
                        format_seconds(spent.detection / steps) + "; the drape " +
                        format_seconds(drape));
    });
    bench.row("solid/scaling", [&] {
        const double less = land(coarse).total / steps, more = land(fine).total / steps;
        bench.limit("/step", more / less, 15, "x",
                    format_seconds(less) + " to " + format_seconds(more));
    });
}
