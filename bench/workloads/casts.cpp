/* Convex shapes that are cast, without turning, at hulls and at meshes. */
#include "carom_casts.h"
#include "carom_shape_pairs.h"
#include "inputs/meshes.h"
#include "inputs/solids.h"
#include "inputs/vectors.h"
#include "workloads/workloads.h"

namespace
{

constexpr size_t count = 2000;
constexpr carom_pose identity = {{0, 0, 0}, {1, 0, 0, 0}};

/* Jolt stops within 1e-4 of contact. A glancing cast travels many times that before it touches. */
constexpr double slack = 2e-4, tolerance = 5e-3;

/* Whether a cast starts apart, and has much the same answer from a little to each side. */
bool is_clear_cut(const Shape &a, const Shape &b, const Casts::Row &row)
{
    const double own = cast_length(a, b, row);
    const carom_vec3 shifts[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    return own != 0 && std::all_of(std::begin(shifts), std::end(shifts), [&](carom_vec3 shift) {
               Casts::Row beside = row;
               beside.pose_b.position = row.pose_b.position + slack * shift;
               return std::abs(cast_length(a, b, beside) - own) < tolerance;
           });
}

void compare(Bench &bench, std::vector<Solid> solids,
             const std::function<Casts::Row(generator *)> &draw)
{
    Casts problem = {std::move(solids), {}};
    std::vector<Shape> shapes;
    shapes.reserve(problem.shapes.size());
    for (const Solid &solid : problem.shapes) shapes.push_back(make_shape(solid));
    generator random = seeded(40);
    while (problem.rows.size() < count)
        if (const Casts::Row row = draw(&random); is_clear_cut(shapes[row.a], shapes[row.b], row))
            problem.rows.push_back(row);
    bench.compare(&Library::casts, problem, {1, count, {tolerance, 0}});
}

/* From `far` away, through a point within `spread` of the origin, and as far again. */
Casts::Row through_origin(generator *random, double far, double spread)
{
    const carom_vec3 start = far * random_direction(random);
    const carom_vec3 move = 2 * (random_point(random, spread) - start);
    return {{0, 1, identity, {start, random_rotation(random)}}, move};
}

void cast_at_hulls(Bench &bench, double spread)
{
    const std::vector<Solid> shapes = hulls(32);
    compare(bench, shapes, [&](generator *random) {
        Casts::Row row = through_origin(random, 4, spread);
        row.a = random_below(random, uint32_t(shapes.size()));
        row.b = random_below(random, uint32_t(shapes.size()));
        row.pose_a.rotation = random_rotation(random);
        return row;
    });
}

Solid cast_shape(Solid::Kind kind, double size)
{
    generator random = seeded(41);
    if (kind == Solid::capsule) return {kind, size * carom_vec3{0.2, 0.2, 0.3}, {}};
    return random_hull(&random, 32, size * carom_vec3{0.5, 0.35, 0.25});
}

void cast_at_koala(Bench &bench, Solid::Kind kind)
{
    const Solid koala = {Solid::mesh, {}, with_unit_diagonal(data_mesh("koala.obj"))};
    compare(bench, {koala, cast_shape(kind, 0.1)},
            [](generator *random) { return through_origin(random, 0.7, 0.2); });
}

/* A fall of 6 m from 2 m above the ground, with up to 3 m of drift. */
void cast_at_terrain(Bench &bench, Solid::Kind kind)
{
    compare(bench, {{Solid::mesh, {}, terrain(224)}, cast_shape(kind, 1)}, [](generator *random) {
        carom_vec3 start = random_point(random, 50), move = random_point(random, 3);
        start.z = terrain_height(start.x, start.y) + 2;
        move.z = -6;
        return Casts::Row{{0, 1, identity, {start, random_rotation(random)}}, move};
    });
}

} // namespace

void cast_rows(Bench &bench)
{
    bench.row("cast/hull-32/aimed", [&] { cast_at_hulls(bench, 0.5); });
    bench.row("cast/hull-32/wide", [&] { cast_at_hulls(bench, 1.8); });
    for (const Solid::Kind kind : {Solid::capsule, Solid::hull}) {
        const std::string name = kind == Solid::hull ? "hull-32" : "capsule";
        bench.row("cast/koala/" + name, [&] { cast_at_koala(bench, kind); });
        bench.row("cast/terrain/" + name, [&] { cast_at_terrain(bench, kind); });
    }
}
