/* Meshes that are convex, beside carom's own hulls of their vertices. */
#include "carom_shape_pairs.h"
#include "inputs/meshes.h"
#include "inputs/solids.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

namespace
{

constexpr size_t pair_count = 2000;

void compare_with_hulls(Bench &bench, const std::vector<Solid> &shapes)
{
    ShapePairs hulls = {ShapePairs::depth, ShapePairs::single, shapes,
                        random_rows(shapes, pair_count)};
    const std::vector<double> gaps = signed_distances(hulls);
    size_t kept = 0;
    for (size_t i = 0; i < gaps.size(); i++)
        if (gaps[i] < 0) hulls.rows[kept++] = hulls.rows[i];
    hulls.rows.resize(kept);
    ShapePairs meshes = hulls;
    for (Solid &solid : meshes.shapes) solid.kind = Solid::mesh;
    const std::vector<double> seconds =
        bench.time({carom_shape_pairs(hulls, nullptr)[0], carom_shape_pairs(meshes, nullptr)[0]});
    bench.limit("", seconds[1] / seconds[0], 2, "x",
                format_seconds(seconds[1] / double(kept)) + " for " +
                    format_seconds(seconds[0] / double(kept)));
}

/* As an STL file has it: rounding bends each square face one way or the other. */
std::vector<Solid> boxes_in_floats()
{
    const std::vector<Triangle> faces = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6},
                                         {0, 1, 5}, {0, 5, 4}, {2, 6, 7}, {2, 7, 3},
                                         {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    generator random = seeded(42);
    std::vector<Solid> shapes = primitives(Solid::box);
    for (Solid &solid : shapes) {
        const carom_vec3 x = random_direction(&random), side = cross(x, random_direction(&random));
        const carom_vec3 y = 1 / length(side) * side, z = cross(x, y);
        const carom_vec3 h = solid.half;
        solid = {Solid::hull, h, {{}, faces}};
        for (int k = 0; k < 8; k++) {
            const carom_vec3 corner =
                (k & 1 ? h.x : -h.x) * x + (k & 2 ? h.y : -h.y) * y + (k & 4 ? h.z : -h.z) * z;
            solid.surface.vertices.push_back({float(corner.x), float(corner.y), float(corner.z)});
        }
    }
    return shapes;
}

/* These were hulls until they were simplified, which left dents of up to 0.4% of their size. */
std::vector<Solid> panda_links()
{
    std::vector<Solid> shapes;
    for (const std::string link : {"link0", "link1", "link2", "link3", "link4", "link5", "link7"}) {
        Mesh mesh =
            with_unit_diagonal(data_mesh("../robots/vamp-panda/meshes/collision/" + link + ".obj"));
        for (carom_vec3 &vertex : mesh.vertices) vertex = 2.6 * vertex;
        shapes.push_back({Solid::hull, {}, mesh});
    }
    return shapes;
}

} // namespace

void convex_mesh_rows(Bench &bench)
{
    for (const uint32_t corners : {8, 32, 256})
        bench.row("convex-mesh/depth/hull-" + std::to_string(corners),
                  [&] { compare_with_hulls(bench, hulls(corners)); });
    bench.row("convex-mesh/depth/float-box", [&] { compare_with_hulls(bench, boxes_in_floats()); });
    bench.row("convex-mesh/depth/panda", [&] { compare_with_hulls(bench, panda_links()); });
}
