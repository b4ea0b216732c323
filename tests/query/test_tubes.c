/* Swept and revolved shapes that are degenerate, or that meet exactly. They are judged by their own
 * balls and discs, each of which is a primitive. */
#include "query/specimens.h"

enum { SLICES = 60, MOST_ROWS = 7 };

typedef struct tube {
    carom_shape *shape;
    carom_profile_row profile[MOST_ROWS];
    size_t rows; /* 0 if it is swept. */
} tube;

static double on_lattice(generator *random)
{
    return random_below(random, 4) ? 0.25 * random_below(random, 5) : random_between(random, 0, 1);
}

static tube random_tube(generator *random, bool swept)
{
    tube made = {.rows = swept ? 0 : 2 + random_below(random, MOST_ROWS - 1)};
    carom_ball control[MOST_ROWS];
    const bool planar = random_below(random, 2);
    for (size_t i = 0; i < MOST_ROWS; i++) {
        control[i].center.x = on_lattice(random);
        control[i].center.y = planar ? 0 : on_lattice(random);
        control[i].center.z = on_lattice(random);
        control[i].radius = on_lattice(random) / 2;
        if (i > 0 && random_below(random, 4) == 0) control[i] = control[i - 1];
        made.profile[i] = (carom_profile_row){
            (i ? made.profile[i - 1].z : 0) + control[i].center.z / 2, control[i].radius};
    }
    assert_ok(
        swept ? carom_swept_create(carom_view_f64(&control->center.x, 4), MOST_ROWS, &made.shape)
              : carom_revolved_create(carom_view_f64(&made.profile->z, 2), made.rows, &made.shape));
    return made;
}

static carom_pose awkward_pose(generator *random)
{
    if (random_below(random, 2)) return random_pose(random, 1);
    const carom_quat turns[] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {1, 0, 1, 0}};
    carom_pose pose = {.rotation = turns[random_below(random, COUNT_OF(turns))]};
    pose.position.x = on_lattice(random);
    pose.position.z = on_lattice(random);
    return pose;
}

/* Tries the balls along a swept shape, or the discs at a profile's rows. */
static bool slice_is_within(const tube *own, const carom_shape *other, const carom_pose *pose,
                            double margin)
{
    bool within = false;
    for (size_t i = 0; i < (own->rows ? own->rows : SLICES + 1) && !within; i++) {
        carom_ball slice = {{0, 0, own->profile[i % MOST_ROWS].z},
                            own->profile[i % MOST_ROWS].radius};
        carom_shape *part = NULL;
        if (!own->rows)
            assert_ok(carom_swept_sphere_at(own->shape, 2.0 * (double)i / SLICES, &slice));
        assert_ok(own->rows ? carom_cylinder_create(slice.radius, 0, &part)
                            : carom_sphere_create(slice.radius, &part));
        const carom_pose at = pose_at(slice.center);
        assert_ok(carom_collide(part, &at, other, pose, margin, &within));
        carom_shape_release(part);
    }
    return within;
}

static void check_pair(const tube *own, const carom_shape *other, const carom_pose *pose)
{
    const double accuracy = 4e-6;
    carom_separation found, mirrored;
    bool collides = false;
    carom_contact_list contacts = {0};
    assert_ok(carom_distance(own->shape, NULL, other, pose, INFINITY, &found));
    assert_ok(carom_distance(other, pose, own->shape, NULL, INFINITY, &mirrored));
    assert_ok(carom_collide(own->shape, NULL, other, pose, 0, &collides));
    assert_ok(carom_contacts(own->shape, NULL, other, pose, 0.01, &contacts));
    assert_true(found.lower <= found.distance && found.distance <= found.upper &&
                isfinite(found.upper));
    assert_near(norm(found.normal), 1, 1e-9);
    assert_true(found.lower <= mirrored.upper && mirrored.lower <= found.upper);
    assert_true(fabs(found.distance) <= accuracy || collides == (found.distance < 0));
    assert_true(fabs(found.distance - 0.01) <= accuracy ||
                (contacts.count > 0) == (found.distance < 0.01));
    for (size_t i = 0; i < contacts.count; i++)
        assert_near(norm(contacts.items[i].normal), 1, 1e-9);
    carom_free(contacts.items);
    if (found.lower <= 0) return;
    assert_false(found.lower > accuracy &&
                 slice_is_within(own, other, pose, found.lower - accuracy));
    assert_int_equal(found.flags, 0);
    assert_near(nearest_to(own->shape, NULL, found.point_a).distance, 0, accuracy);
    assert_near(nearest_to(other, pose, found.point_b).distance, 0, accuracy);
}

TEST(awkward_tubes_against_every_kind_of_shape)
{
    generator random = seeded(1);
    carom_shape *others[5] = {cube_shape(0.25)};
    assert_ok(carom_box_create(vec3_of(0.5, 1, 0.5), &others[1]));
    assert_ok(carom_capsule_create(0.25, 0.5, &others[2]));
    assert_ok(carom_cylinder_create(0.25, 0.5, &others[3]));
    assert_ok(carom_halfspace_create(&others[4]));
    for (long i = 0; i < cases(160); i++) {
        const tube own = random_tube(&random, i % 2), second = random_tube(&random, i / 2 % 8 == 5);
        const carom_pose pose = awkward_pose(&random);
        const long which = i / 2 % 8;
        check_pair(&own, which < 5 ? others[which] : which < 7 ? second.shape : own.shape, &pose);
        carom_shape_release(own.shape);
        carom_shape_release(second.shape);
    }
    for (size_t i = 0; i < 5; i++) carom_shape_release(others[i]);
}

TEST(a_ray_to_a_point_of_the_shape_meets_it_by_then)
{
    generator random = seeded(2);
    for (long i = 0; i < cases(2000); i++) {
        const tube own = random_tube(&random, i % 2);
        const vec3 origin = sub(scaled(awkward_pose(&random).position, 3), vec3_splat(i % 4 < 2));
        const carom_nearest nearest = nearest_to(own.shape, NULL, origin);
        assert_close(along(nearest.closest, nearest.gradient, nearest.distance), origin, 1e-8);
        assert_near(norm(nearest.gradient), 1, 1e-12);
        const carom_aabb box = carom_shape_bounds(own.shape);
        /* From farther, the rounding of the aim could take the ray past a rim. */
        if (nearest.distance > 1e-6 && nearest.distance < 16 * norm(sub(box.upper, box.lower))) {
            const carom_ray_hit hit =
                cast_at(own.shape, NULL, origin, sub(nearest.closest, origin));
            assert_near(hit.distance, nearest.distance, 2e-6);
            assert_near(norm(hit.normal), 1, 1e-12);
        }
        carom_shape_release(own.shape);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_tubes_against_every_kind_of_shape),
        cmocka_unit_test(a_ray_to_a_point_of_the_shape_meets_it_by_then),
    };
    return RUN_TESTS(tests);
}
