#include "inputs/meshes.h"

#include "carom_library.h"
#include "harness/bench.h"
#include "inputs/vectors.h"

#include <filesystem>
#include <map>

namespace
{

bool has_area(const Mesh &mesh, const Triangle &triangle)
{
    const carom_vec3 corner = mesh.vertices[triangle[0]];
    const carom_vec3 u = mesh.vertices[triangle[1]] - corner;
    const carom_vec3 v = mesh.vertices[triangle[2]] - corner;
    return u.y * v.z != u.z * v.y || u.z * v.x != u.x * v.z || u.x * v.y != u.y * v.x;
}

Mesh welded(const carom_mesh_file &file)
{
    Mesh mesh;
    std::map<std::array<double, 3>, uint32_t> known;
    std::vector<uint32_t> merged(file.vertex_count);
    for (size_t i = 0; i < file.vertex_count; i++) {
        const double *p = file.vertices + 3 * i;
        const auto [entry, is_new] = known.insert({{p[0], p[1], p[2]}, uint32_t(known.size())});
        if (is_new) mesh.vertices.push_back({p[0], p[1], p[2]});
        merged[i] = entry->second;
    }
    for (size_t i = 0; i < file.triangle_count; i++) {
        const uint32_t *corners = file.triangles + 3 * i;
        const Triangle triangle = {merged[corners[0]], merged[corners[1]], merged[corners[2]]};
        if (has_area(mesh, triangle)) mesh.triangles.push_back(triangle);
    }
    return mesh;
}

} // namespace

Mesh data_mesh(const std::string &name)
{
    const char *folder = std::getenv("CAROM_TEST_DATA");
    if (!folder || !*folder) throw Skipped("CAROM_TEST_DATA is not set");
    const std::string path = std::string(folder) + "/meshes/" + name;
    if (!std::filesystem::exists(path)) throw Skipped("there is no " + path);

    carom_mesh_file *file = nullptr;
    check(carom_mesh_file_read(nullptr, path.c_str(), &file));
    const Owned<carom_mesh_file, carom_mesh_file_destroy> owner(file);
    return welded(*file);
}

Mesh with_unit_diagonal(Mesh mesh)
{
    const carom_aabb box = bounds_of(mesh);
    const carom_vec3 centre = 0.5 * (box.lower + box.upper);
    const double scale = 1 / diagonal_of(box);
    for (carom_vec3 &vertex : mesh.vertices) vertex = scale * (vertex - centre);
    return mesh;
}

Mesh torus(uint32_t around, uint32_t across)
{
    constexpr double ring = 0.35, tube = 0.15;
    const auto at = [=](uint32_t i, uint32_t j) { return i % around * across + j % across; };
    Mesh mesh;
    for (uint32_t i = 0; i < around; i++)
        for (uint32_t j = 0; j < across; j++) {
            const double u = 2 * M_PI * i / around, v = 2 * M_PI * j / across;
            const double radius = ring + tube * std::cos(v);
            mesh.vertices.push_back(
                {radius * std::cos(u), radius * std::sin(u), tube * std::sin(v)});
            mesh.triangles.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1)});
            mesh.triangles.push_back({at(i, j), at(i + 1, j + 1), at(i, j + 1)});
        }
    return mesh;
}

carom_vec3 random_near(generator *random, const Mesh &mesh, double reach)
{
    const Triangle &t = mesh.triangles[random_below(random, uint32_t(mesh.triangles.size()))];
    const double across = std::sqrt(random_between(random, 0, 1));
    const double along = random_between(random, 0, 1), away = random_between(random, 0, reach);
    const carom_vec3 base = along * mesh.vertices[t[1]] + (1 - along) * mesh.vertices[t[2]];
    return (1 - across) * mesh.vertices[t[0]] + across * base + away * random_direction(random);
}

carom_aabb bounds_of(const Mesh &mesh)
{
    carom_vec3 low = mesh.vertices.at(0), high = low;
    for (const carom_vec3 &p : mesh.vertices) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
    return {low, high};
}

double diagonal_of(const carom_aabb &box)
{
    return length(box.upper - box.lower);
}
