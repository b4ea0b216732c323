/* What the flaws of a mesh cost, beside its clean twin. No peer gives such a mesh an inside. */
#include "inputs/meshes.h"
#include "inputs/poses.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

#include <cmath>

namespace
{

using Damage = void(Mesh &mesh, generator *random);

Triangle &any_triangle(Mesh &mesh, generator *random)
{
    return mesh.triangles[random_below(random, uint32_t(mesh.triangles.size()))];
}

uint32_t add_vertex(Mesh &mesh, carom_vec3 point)
{
    mesh.vertices.push_back(point);
    return uint32_t(mesh.vertices.size() - 1);
}

void make_holes(Mesh &mesh, generator *random)
{
    for (int i = 0; i < 20; i++) {
        any_triangle(mesh, random) = mesh.triangles.back();
        mesh.triangles.pop_back();
    }
}

void make_copies(Mesh &mesh, generator *random)
{
    for (size_t left = mesh.triangles.size() / 100; left > 0; left--)
        mesh.triangles.push_back(Triangle(any_triangle(mesh, random)));
}

void make_flips(Mesh &mesh, generator *random)
{
    for (size_t left = mesh.triangles.size() / 20; left > 0; left--) {
        Triangle &own = any_triangle(mesh, random);
        std::swap(own[1], own[2]);
    }
}

void detach(Mesh &mesh, Triangle &triangle, generator *random)
{
    for (uint32_t &corner : triangle)
        corner = add_vertex(mesh, mesh.vertices[corner] + random_point(random, 2e-6));
}

void make_cracks(Mesh &mesh, generator *random)
{
    for (size_t left = mesh.triangles.size() / 100; left > 0; left--)
        detach(mesh, any_triangle(mesh, random), random);
}

void make_soup(Mesh &mesh, generator *random)
{
    for (Triangle &triangle : mesh.triangles) detach(mesh, triangle, random);
}

/* A loose triangle and a tetrahedron, which both cross the surface. */
void make_strays(Mesh &mesh, generator *random)
{
    const auto corner = [&](carom_vec3 place) {
        return add_vertex(mesh, place + random_point(random, 0.02));
    };
    const carom_vec3 sheet = random_near(random, mesh, 0), solid = random_near(random, mesh, 0);
    const uint32_t a = corner(solid), b = corner(solid), c = corner(solid), d = corner(solid);
    mesh.triangles.insert(mesh.triangles.end(), {{corner(sheet), corner(sheet), corner(sheet)},
                                                 {a, b, c},
                                                 {a, d, b},
                                                 {b, d, c},
                                                 {c, d, a}});
}

class BuildTrial : public Trial
{
  public:
    explicit BuildTrial(const Mesh &mesh) : mesh(mesh) {}
    void prepare() override { shape.reset(); }
    void run() override { shape = make_shape(mesh); }

  private:
    const Mesh &mesh;
    Shape shape;
};

struct Questions {
    Shape other;
    Poses poses;
    std::vector<carom_vec3> points;
};

using Query = void(const carom_shape *mesh, const Questions &asked);

void collide(const carom_shape *mesh, const Questions &asked)
{
    bool collides = false;
    for (const carom_pose &pose : asked.poses)
        check(carom_collide(mesh, nullptr, asked.other.get(), &pose, 0, &collides));
}

void measure_points(const carom_shape *mesh, const Questions &asked)
{
    carom_nearest nearest;
    for (const carom_vec3 &point : asked.points)
        check(carom_signed_distance(mesh, nullptr, point, &nearest));
}

void cast_rays(const carom_shape *mesh, const Questions &asked)
{
    carom_ray_hit hit;
    for (size_t i = 1; i < asked.points.size(); i++)
        check(carom_raycast(mesh, nullptr, asked.points[i], asked.points[i - 1] - asked.points[i],
                            INFINITY, &hit));
}

class QueryTrial : public Trial
{
  public:
    QueryTrial(const Questions &asked, const carom_shape *mesh, Query *query)
        : asked(asked), mesh(mesh), query(query)
    {
    }
    void run() override { query(mesh, asked); }

  private:
    const Questions &asked;
    const carom_shape *mesh;
    Query *query;
};

void compare_twins(Bench &bench, const Mesh &clean, Damage *damage)
{
    generator random = seeded(11);
    Mesh damaged = clean;
    damage(damaged, &random);
    const auto report = [&](const char *suffix, double most, const Settings &twins) {
        const std::vector<double> seconds = bench.time(twins);
        bench.limit(suffix, seconds[1] / seconds[0], most, "x",
                    format_seconds(seconds[1]) + " for " + format_seconds(seconds[0]));
    };
    report("/build", 2, {setting<BuildTrial>("", clean), setting<BuildTrial>("", damaged)});

    const Shape shapes[2] = {make_shape(clean), make_shape(damaged)};
    carom_mesh_info info;
    check(carom_mesh_describe(shapes[1].get(), &info));
    if (!info.solid) throw std::runtime_error("the damaged mesh has no inside");
    Questions asked = {make_shape(clean),
                       near_first_contact(shapes[0], shapes[0], 400, -0.02, 0.02),
                       std::vector<carom_vec3>(10000)};
    for (carom_vec3 &point : asked.points) point = random_near(&random, clean, 0.05);
    const std::pair<const char *, Query *> queries[] = {
        {"/collide", collide}, {"/point", measure_points}, {"/ray", cast_rays}};
    for (const auto &[suffix, query] : queries)
        report(suffix, 1.2,
               {setting<QueryTrial>("", asked, shapes[0].get(), query),
                setting<QueryTrial>("", asked, shapes[1].get(), query)});
}

} // namespace

void damaged_mesh_rows(Bench &bench)
{
    const std::pair<std::string, Damage *> kinds[] = {
        {"holes", make_holes},   {"copies", make_copies}, {"flips", make_flips},
        {"cracks", make_cracks}, {"soup", make_soup},     {"strays", make_strays}};
    for (const std::string file : {"koala.obj", "fandisk.off"})
        for (const auto &kind : kinds)
            bench.row("damaged/" + kind.first + "/" + file, [&] {
                compare_twins(bench, with_unit_diagonal(data_mesh(file)), kind.second);
            });
}
