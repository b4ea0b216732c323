/* Random robots in random worlds, against every pair of their parts in turn. */
#include "exercises/exercises.h"
#include "math/rotation.h"
#include "support/random.h"

enum { LINKS = 6, MOST_OBSTACLES = 70, ROWS = 37, SAMPLES = 60 };

typedef struct setting {
    carom_robot *robot;
    carom_scene *world;
    carom_part parts[LINKS], obstacles[MOST_OBSTACLES];
    double paddings[MOST_OBSTACLES], unit, margin;
    carom_joint joints[LINKS - 1];
    size_t obstacle_count;
    carom_robot_info info;
} setting;

/* Only balls and boxes are quick to fit. */
static carom_part random_part(generator *random, double size, uint32_t kinds, double reach)
{
    const double a = size * random_between(random, 0.02, 1),
                 b = size * random_between(random, 0.3, 1);
    carom_shape *shape = NULL;
    switch (random_below(random, kinds)) {
    case 0: assert_ok(carom_sphere_create(a / 2, &shape)); break;
    case 1: assert_ok(carom_box_create(vec3_of(a, b, size), &shape)); break;
    case 2: assert_ok(carom_cylinder_create(a / 2, b, &shape)); break;
    case 3: assert_ok(carom_capsule_create(a / 4, b, &shape)); break;
    default: assert_ok(carom_cone_create(a, b, &shape));
    }
    carom_pose pose = random_pose(random, reach);
    pose.rotation = quat_unit(pose.rotation);
    return (carom_part){shape, pose};
}

/* The last joint mimics the first. */
static void make_robot(generator *random, setting *s, uint32_t kinds)
{
    static const char *const names[LINKS] = {"a", "b", "c", "d", "e", "f"};
    carom_link links[LINKS];
    for (uint32_t i = 0; i < LINKS; i++) {
        s->parts[i] = random_part(random, 0.15 * s->unit, kinds, 0.1 * s->unit);
        links[i] = (carom_link){names[i], &s->parts[i], 1};
        if (i == 0) continue;
        const bool slides = i > 1 && i < LINKS - 1 && random_below(random, 4) == 0;
        s->joints[i - 1] = (carom_joint){names[i],
                                         slides ? CAROM_JOINT_PRISMATIC : CAROM_JOINT_REVOLUTE,
                                         i > 1 && random_below(random, 4) == 0 ? i - 2 : i - 1,
                                         i,
                                         i == LINKS - 1,
                                         .multiplier = -2.5,
                                         .offset = 0.3};
        s->joints[i - 1].origin = random_pose(random, 0.3 * s->unit);
        s->joints[i - 1].axis = random_point(random, 3);
    }
    const carom_robot_description whole = {sizeof whole, .links = links, .joints = s->joints,
                                           .link_count = LINKS, .joint_count = LINKS - 1};
    assert_ok(carom_robot_create(NULL, &whole, &s->robot));
    assert_ok(carom_robot_describe(s->robot, &s->info));
}

static void make_world(generator *random, setting *s)
{
    assert_ok(carom_scene_create(&s->world));
    for (size_t i = 0; i < s->obstacle_count; i++) {
        carom_part *own = &s->obstacles[i];
        *own =
            random_part(random, (s->obstacle_count > 10 ? 0.03 : 0.3) * s->unit, 5, 0.7 * s->unit);
        if (i == 0) {
            carom_shape *floor = NULL;
            carom_shape_release((carom_shape *)own->shape);
            assert_ok(random_below(random, 2)
                          ? carom_halfspace_create(&floor)
                          : carom_cylinder_create(50 * s->unit, s->unit / 9, &floor));
            *own = (carom_part){floor, pose_at(vec3_of(0, 0, -0.7 * s->unit))};
        }
        s->paddings[i] = i % 3 == 1 ? 0.01 * s->unit : 0;
        const carom_body_options options = {.size = sizeof options, .padding = s->paddings[i]};
        assert_ok(carom_scene_add(s->world, own->shape, &own->pose, &options, NULL));
    }
}

static double distance_between(carom_part a, carom_part b)
{
    carom_separation found;
    assert_ok(carom_distance(a.shape, &a.pose, b.shape, &b.pose, INFINITY, &found));
    return found.distance;
}

static double least_gap(const setting *s, const double *start, const double *end, double time)
{
    double q[LINKS], least = INFINITY;
    carom_pose poses[LINKS];
    carom_part placed[LINKS];
    for (size_t i = 0; i < s->info.value_count; i++) q[i] = start[i] + time * (end[i] - start[i]);
    assert_ok(carom_robot_link_poses(s->robot, carom_view_f64(q, 0), 1, poses));
    for (uint32_t i = 0; i < LINKS; i++) {
        const carom_pose own = s->parts[i].pose;
        placed[i] =
            (carom_part){s->parts[i].shape,
                         {add(poses[i].position, turned_by(poses[i].rotation, own.position)),
                          quat_after(poses[i].rotation, own.rotation)}};
        for (uint32_t k = 0; k < i; k++)
            if (s->joints[i - 1].parent != k)
                least = fmin(least, distance_between(placed[i], placed[k]));
        for (size_t k = 0; i > 0 && k < s->obstacle_count; k++)
            least = fmin(least, distance_between(placed[i], s->obstacles[k]) - s->paddings[k]);
    }
    return least - s->margin;
}

/* Counts the free motions, and those that meet something after their start. */
static void compare(generator *random, const setting *s, size_t outcomes[2])
{
    double starts[ROWS][LINKS], ends[ROWS][LINKS];
    for (size_t i = 0; i < ROWS * s->info.value_count; i++) {
        const size_t row = i % ROWS, value = i / ROWS;
        const double scale = s->joints[value].type == CAROM_JOINT_PRISMATIC ? 0.05 * s->unit : 1;
        starts[row][value] = scale * random_between(random, -7, 7);
        ends[row][value] =
            starts[row][value] + scale * random_between(random, -1, 1) * (double)(1 + row % 4);
    }
    const carom_robot_query query = {sizeof query,
                                     0,
                                     s->world,
                                     carom_view_f64(*starts, LINKS),
                                     carom_view_f64(*ends, LINKS),
                                     ROWS,
                                     s->margin};
    bool collides[ROWS], is_free[ROWS];
    carom_robot_contact contacts[ROWS];
    carom_robot_gap gaps[ROWS];
    assert_ok(carom_robot_collides(NULL, s->robot, &query, collides));
    assert_ok(carom_robot_distance(NULL, s->robot, &query, INFINITY, gaps, NULL));
    assert_ok(carom_robot_motion_free(NULL, s->robot, &query, is_free));
    assert_ok(carom_robot_first_contact(NULL, s->robot, &query, contacts));
    const double error = 1e-6 * s->unit;
    for (size_t row = 0; row < ROWS; row++) {
        const double gap = least_gap(s, starts[row], ends[row], 0), time = contacts[row].time;
        assert_near(gaps[row].distance - s->margin, gap, gap > 0 ? error : 1e-3 * s->unit);
        assert_true(collides[row] == (gap <= 0) || fabs(gap) < error);
        assert_true(!is_free[row] || isinf(time));
        if (gap <= 0) assert_true(time == 0);
        if (time == 0) continue;
        const int samples = s->obstacle_count > 10 ? SAMPLES / 10 : SAMPLES;
        for (int i = 1; i <= samples; i++)
            assert_true(least_gap(s, starts[row], ends[row], fmin(time, 1) * i / samples) > -error);
        if (time <= 1)
            assert_true(least_gap(s, starts[row], ends[row], time) <= 1e-4 * s->info.reach);
        outcomes[time <= 1] += is_free[row] == isinf(time);
    }
}

static void try_robots(long count, size_t obstacles, bool prepared)
{
    generator random = seeded(obstacles + prepared);
    size_t outcomes[2] = {0};
    for (long i = 0; i < count; i++) {
        setting s = {.unit = pow(1000, (double)(i % 3 - 1)), .obstacle_count = obstacles};
        s.margin = i % 2 ? 0.01 * s.unit : 0;
        make_robot(&random, &s, prepared ? 2 : 5);
        make_world(&random, &s);
        if (prepared) assert_ok(carom_robot_prepare(NULL, s.robot));
        compare(&random, &s, outcomes);
        for (size_t k = 0; k < LINKS + obstacles; k++)
            carom_shape_release(
                (carom_shape *)(k < LINKS ? s.parts[k] : s.obstacles[k - LINKS]).shape);
        carom_scene_destroy(s.world);
        carom_robot_destroy(s.robot);
    }
    assert_true(outcomes[0] > 0 && outcomes[1] > 0);
}

TEST(one_ball_for_each_shape_changes_no_answer)
{
    try_robots(cases(15), 6, false);
}

TEST(fitted_balls_change_no_answer)
{
    try_robots(2 + cases(2), 6, true);
}

TEST(a_crowded_world_changes_no_answer)
{
    try_robots(3 + cases(3), MOST_OBSTACLES, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_ball_for_each_shape_changes_no_answer),
                                       cmocka_unit_test(fitted_balls_change_no_answer),
                                       cmocka_unit_test(a_crowded_world_changes_no_answer)};
    return RUN_TESTS(tests);
}
