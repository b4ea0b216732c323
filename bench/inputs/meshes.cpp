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

double terrain_height(double x, double y)
{
    return 1.5 * std::sin(x / 9) * std::cos(y / 7) + 0.1 * std::sin(1.3 * x) * std::sin(1.7 * y);
}

Mesh terrain(uint32_t side)
{
    Mesh mesh;
    for (uint32_t i = 0; i <= side; i++)
        for (uint32_t j = 0; j <= side; j++) {
            const double x = (i - side / 2.0) / 2, y = (j - side / 2.0) / 2;
            const uint32_t at = i * (side + 1) + j, next = at + side + 1;
            mesh.vertices.push_back({x, y, terrain_height(x, y)});
            if (i == side || j == side) continue;
            mesh.triangles.push_back({at, next, next + 1});
            mesh.triangles.push_back({at, next + 1, at + 1});
        }
    return mesh;
}

namespace
{

/* A thread with fewer sides is so bumpy that a nut stays where it is, even with no friction. */
constexpr uint32_t thread_sides = 96;

struct RingPoint {
    double radius, z;
};

/* Adds a ring of points, and the band that joins it to the ring before. */
void add_ring(Mesh &mesh, const std::function<RingPoint(double turn)> &point)
{
    const auto first = uint32_t(mesh.vertices.size());
    for (uint32_t i = 0; i < thread_sides; i++) {
        const double turn = (i + 0.5) / thread_sides;
        const auto [radius, z] = point(turn);
        const uint32_t at = first + i, next = first + (i + 1) % thread_sides;
        mesh.vertices.push_back(
            {radius * std::cos(2 * M_PI * turn), radius * std::sin(2 * M_PI * turn), z});
        if (first == 0) continue;
        mesh.triangles.push_back({at - thread_sides, next - thread_sides, next});
        mesh.triangles.push_back({at - thread_sides, next, at});
    }
}

/* Four rings for each pitch follow the edges of the crest and of the root. Two more close the ends.
 */
Mesh threaded(uint32_t turns, double play, const std::function<double(double turn)> &rim)
{
    const double half = turns * thread_pitch / 2;
    Mesh mesh;
    add_ring(mesh, [&](double turn) { return RingPoint{rim(turn), -half}; });
    for (int ring = -1; ring <= int(4 * turns); ring++)
        add_ring(mesh, [&](double turn) {
            const double pitches =
                std::clamp((ring + std::fmod(4 * turn, 1)) / 4, 0.0, double(turns));
            const double from_root = std::abs(std::remainder(pitches - turn - 0.125, 1));
            return RingPoint{0.0042 + play + 0.0008 * std::clamp(4 * from_root - 0.5, 0.0, 1.0),
                             pitches * thread_pitch - half};
        });
    add_ring(mesh, [&](double turn) { return RingPoint{rim(turn), half}; });
    return mesh;
}

} // namespace

Mesh bolt(uint32_t turns)
{
    return threaded(turns, 0, [](double) { return 0.0; });
}

Mesh nut(uint32_t turns)
{
    const auto hexagon = [](double turn) {
        return 0.008 / std::cos(std::remainder(2 * M_PI * turn, M_PI / 3));
    };
    Mesh mesh = threaded(turns, 1e-4, hexagon);
    const double bottom = mesh.vertices[0].z;
    add_ring(mesh, [&](double turn) { return RingPoint{hexagon(turn), bottom}; });
    for (Triangle &triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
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
