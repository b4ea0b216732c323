/* Asks a shape a question of each kind, at the shape's own scale. */
#include "fuzz.h"
#include "math/vector.h"
#include "shape/compound/compound.h"
#include "shape/level_set/level_set.h"

static bool is_unit(vec3 v)
{
    return fabs(squared(v) - 1) < 1e-9;
}

void expect_sound_separation(const carom_separation *gap)
{
    EXPECT(gap->lower <= gap->distance && gap->distance <= gap->upper);
    EXPECT(is_unit(gap->normal));
    EXPECT(isinf(gap->distance) || (is_finite(gap->point_a) && is_finite(gap->point_b)));
}

static void expect_sound_contacts(const carom_shape *a, const carom_shape *b,
                                  const carom_pose *pose_b, bool collides)
{
    carom_contact_list contacts = {0};
    if (accepted(carom_contacts(a, NULL, b, pose_b, 0, &contacts), CAROM_INVALID_INPUT))
        EXPECT((contacts.count > 0) == collides);
    for (size_t i = 0; i < contacts.count; i++) {
        const carom_contact *own = &contacts.items[i];
        EXPECT(is_unit(own->normal) && is_finite(own->point_a) && is_finite(own->point_b));
    }
    carom_free(contacts.items);
}

void exercise_pair(const carom_shape *a, const carom_shape *b, const carom_pose *pose_b)
{
    carom_separation gap;
    bool collides = false;
    if (!accepted(carom_distance(a, NULL, b, pose_b, INFINITY, &gap), CAROM_INVALID_INPUT)) return;
    expect_sound_separation(&gap);
    EXPECT(carom_collide(a, NULL, b, pose_b, 0, &collides) == CAROM_OK);
    EXPECT(collides || gap.upper > 0);
    expect_sound_contacts(a, b, pose_b, collides);
}

/* A box around a point of the surface cannot be missed. */
static void touch(const carom_shape *shape, vec3 point, double side)
{
    carom_shape *box = NULL;
    if (!accepted(carom_box_create(vec3_of(side, side, side), &box), CAROM_INVALID_INPUT)) return;
    const carom_pose pose = {point, {4, 1, 2, 3}};
    bool collides = false;
    (void)carom_collide(shape, NULL, box, &pose, 0, &collides);
    EXPECT(collides);
    exercise_pair(shape, box, &pose);
    carom_shape_release(box);
}

/* A level set puts a closest point within twice this of its surface. */
static double stray_of(const carom_shape *shape, double distance)
{
    if (shape->type == CAROM_LEVEL_SET)
        return fmax(as_level_set(shape)->parts.grid.cell, fabs(distance) / 10);
    double most = 0;
    for (uint32_t i = 0; shape->kind == KIND_COMPOUND && i < as_compound(shape)->member_count; i++)
        most = fmax(most, stray_of(member_of(as_compound(shape), i).shape, distance));
    return most;
}

static void probe(const carom_shape *shape, carom_aabb bounds)
{
    const vec3 sides = sub(bounds.upper, bounds.lower),
               centre = add(bounds.lower, scaled(sides, 0.5));
    const double size = largest(sides) + 1e-12 * norm(centre);
    const vec3 outwards = {0.75, 0.5, 0.25}, beyond = add(centre, scaled(outwards, size));
    carom_nearest nearest;
    if (accepted(carom_signed_distance(shape, NULL, centre, &nearest), CAROM_INVALID_INPUT))
        EXPECT(isfinite(nearest.distance) && is_unit(nearest.gradient));
    if (!accepted(carom_signed_distance(shape, NULL, beyond, &nearest), CAROM_INVALID_INPUT))
        return;
    EXPECT(isfinite(nearest.distance) && is_unit(nearest.gradient) && is_finite(nearest.closest));
    touch(shape, nearest.closest, size / 16 + 4 * stray_of(shape, nearest.distance));

    carom_ray_hit hit;
    EXPECT(carom_raycast(shape, NULL, beyond, scaled(outwards, -1), INFINITY, &hit) == CAROM_OK);
    EXPECT(hit.distance >= 0 && (isinf(hit.distance) || is_unit(hit.normal)));
}

static void expect_round_trip(const carom_shape *shape)
{
    carom_bytes first = {0}, second = {0};
    carom_shape *copy = NULL;
    EXPECT(carom_shape_encode(shape, &first) == CAROM_OK);
    EXPECT(carom_shape_decode(NULL, first.items, first.count, &copy) == CAROM_OK);
    EXPECT(carom_shape_encode(copy, &second) == CAROM_OK);
    EXPECT(same_bytes(&first, &second));
    carom_shape_release(copy);
    carom_free(first.items);
    carom_free(second.items);
}

void exercise_shape(const carom_shape *shape)
{
    expect_round_trip(shape);
    if (carom_shape_type_of(shape) == CAROM_HALFSPACE) return;
    const carom_aabb bounds = carom_shape_bounds(shape);
    EXPECT(is_finite(bounds.lower) && is_finite(bounds.upper));
    EXPECT(bounds.lower.x <= bounds.upper.x && bounds.lower.y <= bounds.upper.y &&
           bounds.lower.z <= bounds.upper.z);
    carom_mass mass;
    EXPECT(carom_shape_mass(shape, &mass) == CAROM_OK);
    EXPECT(mass.volume >= 0 && isfinite(mass.volume) && is_finite(mass.center_of_mass));
    for (int i = 0; i < 9; i++) EXPECT(isfinite(mass.inertia[i / 3][i % 3]));
    probe(shape, bounds);
}
