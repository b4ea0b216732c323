/* Points and rays at a mesh, in no order that a cache could use. */
#include "carom_library.h"
#include "inputs/meshes.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

namespace
{

constexpr size_t count = 100000;

/* The peers work in floats, so that is all that anyone is given. */
carom_vec3 as_floats(carom_vec3 v)
{
    /* Without `volatile`, GCC 12's vectoriser drops the conversions. */
    const volatile float x = float(v.x), y = float(v.y), z = float(v.z);
    return {x, y, z};
}

Mesh float_mesh(const std::string &file)
{
    Mesh mesh = with_unit_diagonal(data_mesh(file));
    for (carom_vec3 &vertex : mesh.vertices) vertex = as_floats(vertex);
    return mesh;
}

carom_aabb surroundings(const Mesh &mesh)
{
    const carom_aabb box = bounds_of(mesh);
    return {1.2 * box.lower, 1.2 * box.upper};
}

ClosestPoints far_points(const std::string &file)
{
    ClosestPoints problem = {float_mesh(file), std::vector<carom_vec3>(count)};
    const carom_aabb box = surroundings(problem.mesh);
    generator random = seeded(21);
    for (carom_vec3 &point : problem.points) point = as_floats(random_within(&random, box));
    return problem;
}

ClosestPoints near_points(const std::string &file)
{
    ClosestPoints problem = {float_mesh(file), std::vector<carom_vec3>(count)};
    generator random = seeded(22);
    for (carom_vec3 &point : problem.points)
        point = as_floats(random_near(&random, problem.mesh, 0.01));
    return problem;
}

/* Whether a shift of a few floats' roundings leaves a ray's answer much the same. On an outline it
 * does not, and a peer that works in floats would be marked wrong there. */
bool is_clear_cut(const Shape &shape, carom_vec3 origin, carom_vec3 direction)
{
    const auto length = [&](carom_vec3 shift) {
        carom_ray_hit hit;
        check(
            carom_raycast(shape.get(), nullptr, origin + 1e-6 * shift, direction, INFINITY, &hit));
        return std::min(hit.distance, 10.0);
    };
    const double own = length({0, 0, 0});
    const carom_vec3 shifts[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    return std::all_of(std::begin(shifts), std::end(shifts),
                       [&](carom_vec3 shift) { return std::abs(length(shift) - own) < 1e-4; });
}

/* Either from a sphere around the mesh towards its bounds, or from among them in any direction. */
RayCasts rays(const std::string &file, bool inward)
{
    RayCasts problem = {float_mesh(file), {}, {}};
    const Shape shape = make_shape(problem.mesh);
    const carom_aabb box = bounds_of(problem.mesh);
    generator random = seeded(23);
    while (problem.origins.size() < count) {
        const carom_vec3 within = random_within(&random, box), unit = random_direction(&random);
        const carom_vec3 origin = as_floats(inward ? unit : within);
        const carom_vec3 direction =
            as_floats(inward ? 1 / length(within - unit) * (within - unit) : unit);
        if (!is_clear_cut(shape, origin, direction)) continue;
        problem.origins.push_back(origin);
        problem.directions.push_back(direction);
    }
    return problem;
}

} // namespace

void probe_rows(Bench &bench)
{
    const Tolerance tolerance = {1e-4, 0}; /* Floats lose that much on slivers. */
    for (const std::string file : {"koala.obj", "fandisk.off", "featuretype.STL"}) {
        bench.row("point/far/" + file, [&] {
            bench.compare(&Library::closest_points, far_points(file), {2, count, tolerance});
        });
        bench.row("point/near/" + file, [&] {
            bench.compare(&Library::closest_points, near_points(file), {1.3, count, tolerance});
        });
        bench.row("point/signed/" + file, [&] {
            ClosestPoints problem = near_points(file);
            problem.with_sign = true;
            bench.compare(&Library::closest_points, problem, {0, count, tolerance});
        });
        for (const bool inward : {true, false})
            bench.row((inward ? "ray/inward/" : "ray/scattered/") + file, [&] {
                bench.compare(&Library::ray_casts, rays(file, inward),
                              {0, count, tolerance, 0, {{"jolt", 2}, {"embree", 0.7}}});
            });
    }
}
