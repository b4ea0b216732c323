#include "inputs/points.h"

#include "inputs/meshes.h"
#include "inputs/vectors.h"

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

ClosestPoints far_points(const std::string &file, size_t count)
{
    ClosestPoints problem = {float_mesh(file), std::vector<carom_vec3>(count)};
    const carom_aabb bounds = bounds_of(problem.mesh),
                     box = {1.2 * bounds.lower, 1.2 * bounds.upper};
    generator random = seeded(21);
    for (carom_vec3 &point : problem.points) point = as_floats(random_within(&random, box));
    return problem;
}

ClosestPoints near_points(const std::string &file, size_t count)
{
    ClosestPoints problem = {float_mesh(file), std::vector<carom_vec3>(count)};
    generator random = seeded(22);
    for (carom_vec3 &point : problem.points)
        point = as_floats(random_near(&random, problem.mesh, 0.01));
    return problem;
}
