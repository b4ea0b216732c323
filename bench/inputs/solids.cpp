#include "inputs/solids.h"

#include "carom_shape_pairs.h"
#include "inputs/vectors.h"

namespace
{

constexpr size_t shape_count = 16;
constexpr carom_vec3 usual_radii = {1, 0.7, 0.5};

/* 1 or -1 if the other points are all behind or all before the triangle, and otherwise 0. */
int facing(const std::vector<carom_vec3> &points, const Triangle &face)
{
    const carom_vec3 corner = points[face[0]];
    const carom_vec3 normal = cross(points[face[1]] - corner, points[face[2]] - corner);
    bool behind = false, before = false;
    for (uint32_t i = 0; i < points.size() && !(behind && before); i++)
        if (i != face[0] && i != face[1] && i != face[2])
            (dot(points[i] - corner, normal) < 0 ? behind : before) = true;
    return behind - before;
}

/* By brute force, which owes nothing to any contender. No four random points share a plane. */
std::vector<Triangle> hull_faces(const std::vector<carom_vec3> &points)
{
    std::vector<Triangle> faces;
    for (uint32_t i = 0; i < points.size(); i++)
        for (uint32_t j = 0; j < i; j++)
            for (uint32_t k = 0; k < j; k++)
                if (const int side = facing(points, {i, j, k}))
                    faces.push_back(side > 0 ? Triangle{i, j, k} : Triangle{i, k, j});
    return faces;
}

/* The second shape's origin is from 0.4 to 1.6 times `spacing` away from the first's. */
std::vector<ShapePairs::Row> spaced_rows(const std::vector<Solid> &shapes, size_t count,
                                         double spacing)
{
    generator random = seeded(22);
    std::vector<ShapePairs::Row> rows(count);
    for (ShapePairs::Row &row : rows) {
        row.a = random_below(&random, uint32_t(shapes.size()));
        row.b = random_below(&random, uint32_t(shapes.size()));
        row.pose_a = {random_point(&random, 1), random_rotation(&random)};
        const double offset = spacing * random_between(&random, 0.4, 1.6);
        row.pose_b = {row.pose_a.position + offset * random_direction(&random),
                      random_rotation(&random)};
    }
    return rows;
}

bool most_overlap(const std::vector<Solid> &shapes, double spacing)
{
    const std::vector<double> gaps =
        signed_distances({{}, {}, shapes, spaced_rows(shapes, 1000, spacing)});
    const size_t overlaps = std::count_if(gaps.begin(), gaps.end(), [](double d) { return d < 0; });
    return 2 * overlaps > gaps.size();
}

carom_quat turned(carom_quat q, carom_vec3 angle)
{
    const carom_vec3 v = {q.x, q.y, q.z}, axis = v + 0.5 * (q.w * angle + cross(angle, v));
    const double w = q.w - 0.5 * dot(angle, v), norm = std::hypot(w, length(axis));
    return {w / norm, axis.x / norm, axis.y / norm, axis.z / norm};
}

} // namespace

Solid random_hull(generator *random, uint32_t corners, carom_vec3 radii)
{
    std::vector<carom_vec3> points(corners);
    for (carom_vec3 &point : points) {
        const carom_vec3 n = random_direction(random);
        point = {radii.x * n.x, radii.y * n.y, radii.z * n.z};
    }
    return {Solid::hull, radii, {points, hull_faces(points)}};
}

std::vector<Solid> hulls(uint32_t corners)
{
    generator random = seeded(20);
    std::vector<Solid> shapes(shape_count);
    for (Solid &shape : shapes) shape = random_hull(&random, corners, usual_radii);
    return shapes;
}

std::vector<Solid> primitives(Solid::Kind kind)
{
    generator random = seeded(21);
    std::vector<Solid> shapes(shape_count);
    for (Solid &shape : shapes) {
        carom_vec3 half = random_within(&random, {0.6 * usual_radii, usual_radii});
        if (kind == Solid::capsule || kind == Solid::cylinder) half = {half.z, half.z, half.y};
        shape = {kind, half, {}};
    }
    return shapes;
}

std::vector<ShapePairs::Row> random_rows(const std::vector<Solid> &shapes, size_t count)
{
    double spacing = 0.5;
    while (spacing < 3 && most_overlap(shapes, spacing)) spacing += 0.04;
    return spaced_rows(shapes, count, spacing);
}

std::vector<ShapePairs::Row> in_slow_motion(const std::vector<ShapePairs::Row> &starts, int steps)
{
    constexpr double pace = 0.002;
    generator random = seeded(23);
    std::vector<ShapePairs::Row> rows;
    for (ShapePairs::Row row : starts) {
        const carom_vec3 shift = pace * random_direction(&random);
        const carom_vec3 angle = pace * random_direction(&random);
        for (int i = 0; i < steps; i++) {
            row.pose_b = {row.pose_b.position + shift, turned(row.pose_b.rotation, angle)};
            rows.push_back(row);
        }
    }
    return rows;
}
