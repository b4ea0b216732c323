/* The quick contacts of revolved shapes, against the certified distance. */
#include "query/contact/revolved.h"
#include "support/harness.h"
#include "support/random.h"

static const double PIN[][2] = {{0, 1.016},      {0.75, 1.414},  {2.25, 1.953},   {3.375, 2.255},
                                {4.5, 2.383},    {5.875, 2.282}, {7.25, 1.852},   {8.625, 1.236},
                                {9.375, 0.983},  {10, 0.899},    {10.875, 0.935}, {11.75, 1.047},
                                {12.625, 1.203}, {13.5, 1.274},  {14.4, 1.08},    {14.8, 0.685},
                                {15, 0}};
static const double BARREL[][2] = {{0, 2}, {3, 2.8}, {7, 2.9}, {11, 1.8}};
static const carom_pose AT_REST = {{0, 0, 0}, {1, 0, 0, 0}};

static carom_shape *revolved(const double (*rows)[2], size_t count)
{
    carom_shape *shape = NULL;
    assert_ok(carom_revolved_create(carom_view_f64(rows[0], 2), count, &shape));
    return shape;
}

/* Slides b along the shortest line to a small gap or overlap. */
static carom_separation bring_near(generator *random, const carom_shape *a, const carom_shape *b,
                                   carom_pose *pose)
{
    carom_separation apart;
    do {
        *pose = random_pose(random, 16);
        assert_ok(carom_distance(a, &AT_REST, b, pose, INFINITY, &apart));
    } while (apart.distance < 0.1);
    pose->position =
        along(pose->position, apart.normal, random_between(random, -0.005, 0.1) - apart.distance);
    assert_ok(carom_distance(a, &AT_REST, b, pose, INFINITY, &apart));
    return apart;
}

static double distance_to(const carom_shape *shape, const carom_pose *pose, vec3 point)
{
    carom_nearest nearest;
    assert_ok(carom_signed_distance(shape, pose, point, &nearest));
    return nearest.distance;
}

static void compare(generator *random, const carom_shape *a, const carom_shape *b)
{
    assert_true(crm_suits_revolved_contacts(a, b));
    const long count = cases(60);
    long told = 0;
    for (long i = 0; i < count; i++) {
        carom_pose pose;
        const carom_separation truth = bring_near(random, a, b, &pose);
        shape_pair pair;
        revolved_contacts found;
        assert_ok(crm_pair_from(a, &AT_REST, b, &pose, &pair));
        if (!crm_revolved_contacts(&pair, 0.3, &found)) continue;
        told++;
        double least = INFINITY;
        for (const carom_contact *own = found.items; own < found.items + found.count; own++) {
            least = fmin(least, own->distance);
            assert_near(distance_to(a, &AT_REST, own->point_a), 0, 1e-3);
            assert_near(distance_to(b, &pose, own->point_b), 0, 1e-3);
        }
        assert_near(least, truth.distance, 1e-3);
    }
    assert_true(4 * told > 3 * count);
}

static void the_nearest_contact_is_at_the_certified_distance(void **state)
{
    (void)state;
    generator random = seeded(1);
    carom_shape *shapes[7] = {revolved(PIN, 17), revolved(BARREL, 4)};
    assert_ok(carom_sphere_create(4.3, &shapes[2]));
    assert_ok(carom_box_create(vec3_of(20, 9, 0.5), &shapes[3]));
    assert_ok(carom_capsule_create(0.3, 12, &shapes[4]));
    assert_ok(carom_halfspace_create(&shapes[5]));
    assert_ok(carom_sphere_create(0.2, &shapes[6]));
    for (int i = 0; i < 2; i++)
        for (int k = i; k < 7; k++) compare(&random, shapes[k % 2 ? i : k], shapes[k % 2 ? k : i]);
    for (int i = 0; i < 7; i++) carom_shape_release(shapes[i]);
}

static void straight_sides_and_steps_are_left_to_the_general_search(void **state)
{
    (void)state;
    static const double tube[][2] = {{0, 1}, {5, 1}};
    static const double stepped[][2] = {{0, 1}, {1, 1.5}, {2, 1.6}, {2, 1}, {3, 1.2}, {4, 1}};
    carom_shape *shapes[3] = {revolved(PIN, 17), revolved(tube, 2), revolved(stepped, 6)};
    assert_false(crm_suits_revolved_contacts(shapes[0], shapes[1]));
    assert_false(crm_suits_revolved_contacts(shapes[2], shapes[0]));
    for (int i = 0; i < 3; i++) carom_shape_release(shapes[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_contact_is_at_the_certified_distance),
        cmocka_unit_test(straight_sides_and_steps_are_left_to_the_general_search),
    };
    return RUN_TESTS(tests);
}
