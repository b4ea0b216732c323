/* The material of a point cloud, by quasi-Monte Carlo integration.
 *
 * The centres are grouped by the cubes of a grid that is as fine as a ball is wide. Each group
 * samples the box around its balls, and counts the samples whose nearest centre is its own. Few of
 * those boxes overlap, however heavily the balls do, so the work is linear. */
#include "base/sort.h"
#include "shape/sensed/point_cloud.h"

enum { SAMPLES = 1 << 16 };

typedef struct sampler {
    const compound_shape *cloud;
    size_t samples; /* For each group. */
    vec3 share;     /* Of the sides of a box: where the latest sample was. */
} sampler;

/* Cubes whose keys collide make one group, which is still counted correctly. */
static uint64_t group_of(const compound_shape *cloud, uint32_t member)
{
    const vec3 place = scaled(member_origin(cloud, member), 0.5 / cloud_radius(cloud));
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        key = (key ^ key_of_number(floor(coordinate(place, axis)))) * 0x9e3779b97f4a7c15U;
        key ^= key >> 32;
    }
    return key;
}

/* The additive sequence of the real root of x⁴ = x + 1 (Roberts, 2018). */
static vec3 next_share(vec3 share)
{
    const vec3 next =
        add(share, vec3_of(0.8191725133961644, 0.6710436067037892, 0.5497004779019702));
    return sub(next, vec3_of(floor(next.x), floor(next.y), floor(next.z)));
}

static void add_group(sampler *s, const keyed *group, const keyed *end, material *whole)
{
    const double radius = cloud_radius(s->cloud);
    aabb centres = aabb_empty();
    for (const keyed *own = group; own < end; own++)
        centres = aabb_with(centres, member_origin(s->cloud, (uint32_t)own->value));
    const vec3 sides = add(aabb_sides(centres), vec3_splat(2 * radius));
    material sample = {.volume = sides.x * sides.y * sides.z / (double)s->samples};
    for (size_t i = 0; i < s->samples; i++) {
        s->share = next_share(s->share);
        sample.centre = add(centres.lower, sub(times(s->share, sides), vec3_splat(radius)));
        const uint32_t nearest = crm_nearest_ball(s->cloud, sample.centre, radius);
        if (nearest != CAROM_NO_INDEX && group_of(s->cloud, nearest) == group->key &&
            norm(sub(sample.centre, member_origin(s->cloud, nearest))) <= radius)
            join(whole, &sample);
    }
}

static void add_groups(const compound_shape *cloud, const keyed *members, material *whole)
{
    const keyed *last = members + cloud->member_count;
    size_t groups = 1;
    for (const keyed *own = members + 1; own < last; own++) groups += own->key != own[-1].key;
    sampler s = {cloud, 1 + SAMPLES / groups, vec3_splat(0.5)};
    for (const keyed *group = members, *end = members; group < last; group = end) {
        while (end < last && end->key == group->key) end++;
        add_group(&s, group, end, whole);
    }
}

carom_status crm_cloud_measure(const carom_shape *shape, material *whole)
{
    const compound_shape *cloud = as_compound(shape);
    if (cloud_radius(cloud) == 0) {
        for (uint32_t i = 0; i < cloud->member_count; i++)
            whole->centre =
                along(whole->centre, member_origin(cloud, i), 1.0 / cloud->member_count);
        return CAROM_OK;
    }
    keyed *members = NULL;
    TRY(ALLOCATE(members, cloud->member_count));
    for (uint32_t i = 0; i < cloud->member_count; i++) members[i] = (keyed){group_of(cloud, i), i};
    const carom_status status = crm_sort_keyed(members, cloud->member_count);
    if (status == CAROM_OK) add_groups(cloud, members, whole);
    carom_free(members);
    return status;
}
