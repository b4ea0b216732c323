/* A robot of balls, which need no fitting, among the shapes of a variant. */
#include "exercises/exercises.h"

static carom_robot *arm_of_balls(const trial *t)
{
    carom_shape *ball = NULL;
    assert_ok(carom_sphere_create(0.2, &ball));
    const carom_part parts[] = {{ball, pose_at(vec3_of(1, 0, 0))},
                                {ball, pose_at(vec3_of(0.5, 0, 0))}};
    const carom_link links[] = {{"base", parts, 1}, {"upper", parts, 2}, {"fore", parts, 1}};
    const carom_joint joints[] = {
        {"shoulder", CAROM_JOINT_REVOLUTE, 0, 1, 0, parts[0].pose, {0, 0, 1}, .lower = -3, 3},
        {"elbow", CAROM_JOINT_REVOLUTE, 1, 2, 0, parts[0].pose, {0, 0, 1}, .lower = -3, 3}};
    const carom_robot_description whole = {
        sizeof whole, 0, "arm", links, joints, &(carom_index_pair){1, 0}, NULL, 3, 2, 1, 0};
    carom_robot *arm = NULL, *holding = NULL;
    PERSIST_NEW(carom_robot_create(t->context, &whole, &arm), arm);
    PERSIST(carom_robot_prepare(t->context, arm), true);
    const carom_attachment held = {NULL, parts[1], &(uint32_t){1}, 1, 2};
    PERSIST_NEW(carom_robot_attach(t->context, arm, &held, &holding), holding);
    carom_robot_destroy(arm);
    carom_shape_release(ball);
    return holding;
}

void use_robot(trial *t)
{
    carom_robot *robot = arm_of_balls(t);
    carom_shape *obstacle = example_shape((carom_shape_type)t->variant);
    carom_scene *world = NULL;
    const carom_pose place = pose_at(vec3_of(2, 1.7, 0));
    assert_ok(carom_scene_create(&world));
    assert_ok(carom_scene_add(world, obstacle, &place, NULL, NULL));
    double *values = SCRATCH(double, 2 * (size_t)t->size + 2);
    for (size_t i = 0; i < 2 * (size_t)t->size + 2; i++) values[i] = 3 * sin(1.7 * (double)i);
    const carom_robot_query query = {
        sizeof query, 0,   world, carom_view_f64(values, 2), carom_view_f64(values + 2, 2),
        t->size,      0.01};
    bool *verdicts = SCRATCH(bool, t->size);
    carom_pose *poses = SCRATCH(carom_pose, 3 * (size_t)t->size);
    carom_robot_contact *contacts = SCRATCH(carom_robot_contact, t->size);
    carom_robot_gap *gaps = SCRATCH(carom_robot_gap, t->size);
    PERSIST(carom_robot_link_poses(robot, query.configurations, t->size, poses), true);
    PERSIST(carom_robot_collides(t->context, robot, &query, verdicts), true);
    NOTE_ARRAY(t, verdicts, t->size);
    PERSIST(carom_robot_motion_free(t->context, robot, &query, verdicts), true);
    NOTE_ARRAY(t, verdicts, t->size);
    PERSIST(carom_robot_first_contact(t->context, robot, &query, contacts), true);
    for (size_t i = 0; i < t->size; i++) NOTE(t, contacts[i].time);
    PERSIST(carom_robot_distance(t->context, robot, &query, INFINITY, gaps, NULL), true);
    for (size_t i = 0; i < t->size; i++) NOTE(t, gaps[i].distance);
    carom_scene_destroy(world);
    carom_shape_release(obstacle);
    carom_robot_destroy(robot);
}
