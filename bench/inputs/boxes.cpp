#include "inputs/boxes.h"

#include "inputs/vectors.h"

namespace
{

carom_aabb box_around(carom_vec3 centre, carom_vec3 sides)
{
    return {centre - 0.5 * sides, centre + 0.5 * sides};
}

carom_vec3 sides_near_one(generator *random)
{
    return carom_vec3{1, 1, 1} + random_point(random, 0.5);
}

} // namespace

Boxes similar_boxes(size_t count)
{
    generator random = seeded(1);
    const double reach = std::cbrt(double(count)) / 2;
    Boxes boxes(count);
    for (carom_aabb &box : boxes) {
        const carom_vec3 centre = random_point(&random, reach);
        box = box_around(centre, sides_near_one(&random));
    }
    return boxes;
}

Boxes mixed_boxes(size_t count)
{
    /* These spacings give about as many pairs a box as similar_boxes() has. */
    constexpr size_t cluster_size = 1000;
    constexpr double smallest = 0.02, cluster_reach = 20, cluster_spacing = 90;

    generator random = seeded(2);
    const double reach = cluster_spacing * std::sqrt(double(count) / cluster_size) / 2;
    const carom_aabb region = {{-reach, -reach, 0}, {reach, reach, 2 * cluster_reach}};
    Boxes boxes = {{{-2 * reach, -2 * reach, -1}, {2 * reach, 2 * reach, 0}}};
    carom_vec3 cluster = random_within(&random, region);
    while (boxes.size() < count) {
        if (boxes.size() % cluster_size == 0) cluster = random_within(&random, region);
        carom_vec3 centre = cluster + random_point(&random, cluster_reach);
        centre = centre + random_point(&random, cluster_reach);
        const double size = smallest * std::pow(1000, random_between(&random, 0, 1));
        boxes.push_back(box_around(centre, size * sides_near_one(&random)));
    }
    return boxes;
}

Boxes after_one_step(Boxes boxes)
{
    generator random = seeded(3);
    for (carom_aabb &box : boxes) {
        const carom_vec3 shift = random_point(&random, step_length);
        box = {box.lower + shift, box.upper + shift};
    }
    return boxes;
}
