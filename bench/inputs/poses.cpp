#include "inputs/poses.h"

#include "inputs/vectors.h"

bool touches(const Shape &fixed, const Shape &moving, const carom_pose &pose)
{
    bool collides = false;
    check(carom_collide(fixed.get(), nullptr, moving.get(), &pose, 0, &collides));
    return collides;
}

Poses near_first_contact(const Shape &fixed, const Shape &moving, size_t count, double least,
                         double most)
{
    constexpr double stride = 0.02;
    generator random = seeded(4);
    Poses poses(count);
    for (carom_pose &pose : poses) {
        const carom_quat rotation = random_rotation(&random);
        const carom_vec3 direction = random_direction(&random);
        const auto at = [&](double offset) { return carom_pose{offset * direction, rotation}; };
        double apart = 1;
        for (const double step : {stride, stride / 4, stride / 16})
            while (apart > 0 && !touches(fixed, moving, at(apart - step))) apart -= step;
        pose = at(apart + random_between(&random, least, most));
    }
    return poses;
}
