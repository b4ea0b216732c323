/* Rigid bodies under each response, against the textbook's answers. */
#include "sim/worlds.h"

TEST(free_flight_is_a_parabola)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const carom_body body = put(sim, ball(0.1), ORIGIN, RIGID(.mass = 2, .velocity = {1, 2, 3}));
    run(sim, 0.3333);
    run(sim, 0.6667);
    assert_near(carom_simulation_time(sim), 1, 1e-12);
    assert_near_vector(position_of(sim, body), vec3_of(1, 2, 3 - GRAVITY / 2), 1e-10);
    assert_near(energy_of(sim).kinetic + energy_of(sim).potential, 14, 1e-9);
    carom_simulation_destroy(sim);
}

/* A spin about the middle axis is unstable, so the body flips over. */
TEST(a_tumbling_body_keeps_its_energy_and_its_momentum)
{
    carom_simulation *sim = world(RESPONSE, 0);
    const carom_body body =
        put(sim, block(0.1, 0.4, 0.9), ORIGIN, RIGID(.mass = 1, .angular_velocity = {0.1, 30, 0}));
    const carom_energy start = energy_of(sim);
    assert_near(start.angular_momentum.y, 30 * (0.01 + 0.81) / 12, 1e-12);
    double lowest_tip = 1;
    for (int i = 0; i < 200; i++) {
        run(sim, 0.05);
        assert_near(energy_of(sim).kinetic / start.kinetic, 1, 0.001);
        assert_near_vector(energy_of(sim).angular_momentum, start.angular_momentum, 1e-9);
        lowest_tip =
            fmin(lowest_tip, turned_by(state_of(sim, body).pose.rotation, vec3_of(0, 1, 0)).y);
    }
    assert_near(lowest_tip, -1, 0.01);
    carom_simulation_destroy(sim);
}

/* There its path is searched for impacts, though it meets nothing. */
TEST(a_fast_tumbler_keeps_its_energy_beside_a_floor)
{
    carom_simulation *sim = world(RESPONSE, 0);
    put(sim, ground(), ORIGIN, NULL);
    put(sim, block(0.2, 0.05, 0.1), vec3_of(0, 0, 0.13),
        RIGID(.mass = 1, .angular_velocity = {120, 120, 106}));
    const double energy = energy_of(sim).kinetic;
    run(sim, 2);
    assert_near(energy_of(sim).kinetic, energy, 1e-3 * energy);
    carom_simulation_destroy(sim);
}

TEST(forces_torques_and_blows_act_by_newtons_laws)
{
    carom_simulation *sim = world(RESPONSE, 0);
    const carom_body body = put(sim, ball(0.5), ORIGIN, RIGID(.mass = 10)); /* Its moment is 1. */
    assert_ok(carom_simulation_set_force(sim, body, vec3_of(20, 0, 0), vec3_of(0, 0, 2)));
    run(sim, 1);
    assert_ok(carom_simulation_set_force(sim, body, ORIGIN, ORIGIN));
    run(sim, 0.5);
    assert_near_vector(position_of(sim, body), vec3_of(2, 0, 0), 1e-10);
    assert_near(state_of(sim, body).pose.rotation.z, sin(1), 1e-10);
    assert_ok(carom_simulation_strike(sim, body, vec3_of(0, 10, 0), &(vec3){2.5, 0, 0}));
    assert_near_vector(velocity_of(sim, body), vec3_of(2, 1, 0), 1e-10);
    assert_near_vector(state_of(sim, body).angular_velocity, vec3_of(0, 0, 7), 1e-9);
    carom_simulation_destroy(sim);
}

TEST(a_body_turns_about_its_centre_of_mass)
{
    carom_simulation *sim = world(RESPONSE, 0);
    const carom_body body =
        put(sim, block(4, 1, 1), ORIGIN,
            RIGID(.mass = 1, .center_of_mass = &(vec3){1, 0, 0}, .angular_velocity = {0, 0, 1},
                  .inertia = {{1, 0.5, 0}, {0.5, 2, 0}, {0, 0, 3}}));
    run(sim, 1);
    assert_near_vector(state_of(sim, body).pose.position, vec3_of(1 - cos(1), -sin(1), 0), 1e-9);
    assert_near(energy_of(sim).kinetic, 1.5, 1e-9);
    carom_simulation_destroy(sim);
}

TEST(bodies_part_by_their_restitution)
{
    for (int i = 0; i < 30; i++) {
        const double restitution = i % 5 / 4.0, speed = (double[]){0.2, 2, 9}[i % 3];
        carom_simulation *sim = world(RESPONSE, 0);
        const carom_body a = put(sim, i % 2 ? ball(0.1) : block(0.2, 0.2, 0.2), ORIGIN,
                                 RIGID(.mass = 1, .velocity.x = speed, .restitution = restitution));
        const carom_body b = put(sim, block(0.2, 0.3, 0.3), vec3_of(0.213, 0, 0), RIGID(.mass = 3));
        run(sim, 0.12);
        assert_near((velocity_of(sim, b).x - velocity_of(sim, a).x) / speed, restitution,
                    RESPONSE == CAROM_RESPONSE_PENALTY ? 0.05 : 1e-6);
        assert_near_vector(energy_of(sim).momentum, vec3_of(speed, 0, 0), 1e-10);
        carom_simulation_destroy(sim);
    }
}

TEST(an_elastic_ball_keeps_its_height)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, NULL);
    put(sim, ball(0.1), vec3_of(0, 0, 0.4), RIGID(.mass = 1, .restitution = 1));
    run(sim, 5);
    assert_int_equal(events_of(sim, CAROM_EVENT_IMPACT, NULL, 0), 10);
    assert_near((energy_of(sim).kinetic + energy_of(sim).potential) / GRAVITY, 0.4,
                RESPONSE == CAROM_RESPONSE_PENALTY ? 0.03 : 1e-3);
    carom_simulation_destroy(sim);
}

TEST(glancing_blows_keep_both_momenta_and_gain_no_energy)
{
    generator random = seeded(1);
    for (long i = 0; i < cases(30); i++) {
        carom_simulation *sim = world(RESPONSE, 0);
        for (int side = -1; side <= 1; side += 2) {
            carom_pose pose = random_pose(&random, 0.03);
            pose.position.x += 0.3 * side;
            put_posed(sim, i % 3 == 0 && side > 0 ? ring(0.15) : block(0.2, 0.25, 0.3), pose,
                      RIGID(.mass = 2 + side, .velocity.x = -2 * side, .friction = 0.4,
                            .angular_velocity = random_point(&random, 3), .restitution = 0.6));
        }
        const carom_energy before = energy_of(sim);
        run(sim, 0.2);
        const carom_energy after = energy_of(sim);
        assert_true(events_of(sim, CAROM_EVENT_IMPACT, NULL, 0) > 0);
        assert_near_vector(after.momentum, before.momentum, 1e-10);
        assert_near_vector(after.angular_momentum, before.angular_momentum, 2e-3);
        assert_between(after.kinetic / before.kinetic, 0, 1.001);
        carom_simulation_destroy(sim);
    }
}

TEST(a_block_slides_as_far_in_every_direction)
{
    for (int i = 0; i < 7; i++) {
        const vec3 way = {cos(i * 0.4), sin(i * 0.4), 0}, start = {0, 0, 0.05};
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        put(sim, ground(), ORIGIN, RIGID(.friction = 1));
        const carom_body body = put(sim, block(0.4, 0.4, 0.1), start,
                                    RIGID(.mass = 3, .friction = 0.25, .velocity = scaled(way, 2)));
        run(sim, 0.6);
        assert_near_vector(position_of(sim, body), along(start, way, 4 / (2 * 0.5 * GRAVITY)),
                           0.006);
        carom_simulation_destroy(sim);
    }
}

TEST(a_block_holds_on_a_slope_only_within_the_angle_of_friction)
{
    for (int steep = 0; steep < 2; steep++) {
        const double angle = atan(steep ? 0.6 : 0.45);
        const carom_quat tilt = quat_turning(vec3_of(0.6 * angle, 0.8 * angle, 0));
        const vec3 start = turned_by(tilt, vec3_of(0, 0, 0.05));
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        put_posed(sim, ground(), (carom_pose){ORIGIN, tilt}, RIGID(.friction = 0.5));
        const carom_body body = put_posed(sim, block(0.4, 0.4, 0.1), (carom_pose){start, tilt},
                                          RIGID(.mass = 1, .friction = 0.5));
        run(sim, 1);
        assert_near(norm(sub(position_of(sim, body), start)),
                    fmax(GRAVITY * (sin(angle) - 0.5 * cos(angle)) / 2, 0), steep ? 0.025 : 0.002);
        carom_simulation_destroy(sim);
    }
}

TEST(a_sliding_ball_comes_to_roll_at_five_sevenths)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.3));
    const carom_body body = put(sim, ball(0.1), vec3_of(0, 0, 0.1),
                                RIGID(.density = 900, .friction = 0.3, .velocity = {2.1, 2.8, 0}));
    run(sim, 2);
    assert_near_vector(velocity_of(sim, body), vec3_of(1.5, 2, 0), 0.01);
    assert_near_vector(state_of(sim, body).angular_velocity, vec3_of(-20, 15, 0), 0.1);
    carom_simulation_destroy(sim);
}

TEST(a_blow_travels_through_a_cradle)
{
    carom_simulation *sim = world(RESPONSE, 0);
    carom_body balls[5];
    for (int i = 0; i < 5; i++)
        balls[i] = put(sim, ball(0.05), vec3_of(i ? 0.1 * i : -0.05, 0, 0),
                       RIGID(.mass = 1, .restitution = 1, .velocity.x = i == 0));
    run(sim, 0.2);
    for (int i = 0; i < 5; i++) assert_near(velocity_of(sim, balls[i]).x, i == 4, 1e-6);
    carom_simulation_destroy(sim);
}

TEST(a_fast_body_does_not_tunnel)
{
    for (int i = 0; i < 24; i++) {
        carom_simulation *sim = world(RESPONSE, 0);
        const carom_body wall =
            put(sim, block(0.002, 2, 2), vec3_of(1, 0, 0), RIGID(.mass = i % 2 ? 50 : 0));
        carom_shape *shape = i % 3 == 0   ? ball(0.01)
                             : i % 3 == 1 ? block(0.01, 0.02, 0.03)
                                          : ring(0.02);
        const carom_body shot =
            put(sim, shape, ORIGIN,
                RIGID(.mass = 0.01, .velocity = {100 + 120 * i, 1, 2}, .restitution = i % 4 / 4.0,
                      .angular_velocity = {0, i, 0}));
        for (int step = 0; step < 6; step++) {
            run(sim, STEP);
            const carom_pose pose = state_of(sim, wall).pose;
            const vec3 seen =
                turned_by(quat_inverse(pose.rotation), sub(position_of(sim, shot), pose.position));
            assert_near(fmax(seen.x, 0), 0, 0);
        }
        assert_true(velocity_of(sim, shot).x < 100 + 119 * i);
        carom_simulation_destroy(sim);
    }
}

/* A bat that turns a quarter in one step. */
TEST(a_fast_scripted_body_does_not_tunnel)
{
    carom_simulation *sim = world(RESPONSE, 0);
    put(sim, block(2, 0.01, 0.2), ORIGIN, RIGID(.angular_velocity.z = 400));
    const carom_body body =
        put(sim, ball(0.01), vec3_of(0.5, 0.5, 0), RIGID(.mass = 1, .restitution = 1));
    run(sim, STEP);
    assert_near(norm(velocity_of(sim, body)), 2 * 400 * sqrt(0.5), 2);
    carom_simulation_destroy(sim);
}

TEST(endless_bounces_settle)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, NULL);
    const carom_body body =
        put(sim, ball(0.1), vec3_of(0, 0, 0.3), RIGID(.mass = 1, .restitution = 0.8));
    run(sim, 3);
    assert_between((double)events_of(sim, CAROM_EVENT_IMPACT, NULL, 0), 8, 40);
    assert_near(position_of(sim, body).z, 0.1,
                RESPONSE == CAROM_RESPONSE_PENALTY ? 6e-4
                : RESPONSE == CAROM_RESPONSE_EVENT ? 1e-6
                                                   : 1e-4);
    assert_true(state_of(sim, body).asleep);
    carom_simulation_destroy(sim);
}

TEST(a_tower_stands_sleeps_and_wakes)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    carom_body boxes[8];
    for (int i = 0; i < 8; i++)
        boxes[i] = put(sim, block(0.2, 0.2, 0.2), vec3_of(0.01 * (i % 2), 0, 0.1 + 0.201 * i),
                       RIGID(.density = 500, .friction = 0.5));
    run(sim, 3);
    assert_near_vector(position_of(sim, boxes[7]), vec3_of(0.01, 0, 1.5), 0.01);
    for (int i = 0; i < 8; i++) assert_true(state_of(sim, boxes[i]).asleep);

    assert_ok(carom_simulation_remove(sim, boxes[0]));
    run(sim, 0.1);
    for (int i = 1; i < 8; i++) assert_near(velocity_of(sim, boxes[i]).z, -0.1 * GRAVITY, 0.05);
    carom_simulation_destroy(sim);
}

/* The ring's hull would stop on the post's top. */
TEST(a_concave_ring_falls_over_a_post)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    put(sim, block(0.1, 0.1, 0.4), vec3_of(0, 0, 0.2), NULL);
    const carom_body body =
        put_posed(sim, ring(0.2), (carom_pose){{0.02, 0, 0.5}, {1, 0.05, 0.02, 0}},
                  RIGID(.density = 500, .friction = 0.5));
    run(sim, 1);
    assert_near(position_of(sim, body).z, 0.05, 0.002);
    assert_near(norm(velocity_of(sim, body)), 0, 0.01);
    carom_simulation_destroy(sim);
}

static carom_shape *level_set_of(carom_shape *source)
{
    const carom_level_set_options options = {.size = sizeof options, .resolution = 16};
    carom_shape *shape = NULL;
    assert_ok(carom_level_set_from_shape(NULL, source, &options, &shape));
    carom_shape_release(source);
    return shape;
}

static carom_shape *any_shape(uint32_t kind)
{
    static const double spheres[] = {0, 0,    -0.07, 0.05, 0.03, 0, 0,    0.03,
                                     0, 0.02, 0.02,  0.03, 0,    0, 0.07, 0.04};
    static const double profile[] = {-0.1, 0.03, -0.04, 0.05, 0.04, 0.02, 0.1, 0.03};
    static const double corners[] = {0.1, 0, 0, 0, 0.1, 0, 0, 0, 0.1, -0.06, -0.06, -0.06};
    carom_shape *shape = NULL;
    switch (kind % 12) {
    case 0: return ball(0.08);
    case 1: return block(0.2, 0.1, 0.05);
    case 2: return ring(0.09);
    case 3: assert_ok(carom_capsule_create(0.04, 0.15, &shape)); break;
    case 4: assert_ok(carom_cylinder_create(0.07, 0.1, &shape)); break;
    case 5: assert_ok(carom_cone_create(0.07, 0.15, &shape)); break;
    case 6: assert_ok(carom_ellipsoid_create(vec3_of(0.1, 0.07, 0.04), &shape)); break;
    case 7: assert_ok(carom_convex_create(carom_view_f64(corners, 3), 4, &shape)); break;
    case 8: assert_ok(carom_swept_create(carom_view_f64(spheres, 4), 4, &shape)); break;
    case 9: assert_ok(carom_revolved_create(carom_view_f64(profile, 2), 4, &shape)); break;
    case 10: return level_set_of(block(0.12, 0.1, 0.14));
    default: assert_ok(carom_sphere_tree_create(carom_view_f64(spheres, 4), 4, &shape));
    }
    return shape;
}

static double deepest_overlap(const carom_simulation *sim)
{
    carom_body_states states = {0};
    assert_ok(carom_simulation_states(sim, &states));
    double deepest = 0;
    for (const carom_body_state *a = states.items; a < states.items + states.count; a++)
        for (const carom_body_state *b = states.items; b < a; b++) {
            carom_separation found;
            assert_ok(carom_distance(a->shape, &a->pose, b->shape, &b->pose, 0.01, &found));
            deepest = fmax(deepest, -found.distance);
        }
    carom_free(states.items);
    return deepest;
}

TEST(shapes_of_every_type_pile_up_without_gaining_energy)
{
    generator random = seeded(2);
    for (uint32_t i = 0; i < (uint32_t)cases(6); i++) {
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
        for (uint32_t k = 0; k < 3; k++) {
            carom_pose pose = random_pose(&random, 0.03);
            pose.position.z = 0.15 + 0.27 * k;
            put_posed(sim, any_shape(k < 2 ? 2 * i + k : random_below(&random, 12)), pose,
                      RIGID(.density = 500, .friction = 0.5, .restitution = 0.3));
        }
        const double start = energy_of(sim).potential;
        for (int frame = 0; frame < 8; frame++) {
            run(sim, 0.1);
            assert_between((energy_of(sim).kinetic + energy_of(sim).potential) / start, 0, 1.001);
            assert_near(deepest_overlap(sim), 0, 0.005);
            assert_int_equal(events_of(sim, CAROM_EVENT_CRUSHED, NULL, 0), 0);
        }
        carom_simulation_destroy(sim);
    }
}

TEST(a_steered_platform_carries_its_load_and_stops)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const carom_body platform =
        put(sim, block(2, 2, 0.2), vec3_of(0, 0, -0.1), RIGID(.friction = 1));
    const carom_body box =
        put(sim, block(0.4, 0.4, 0.2), vec3_of(0, 0, 0.1), RIGID(.mass = 1, .friction = 1));
    run(sim, 1);
    assert_true(state_of(sim, box).asleep);
    assert_ok(
        carom_simulation_steer(sim, platform, &(carom_pose){{0.3, 0, 0}, {1, 0, 0, 0}}, 1.001));
    run(sim, 1.5);
    assert_near_vector(position_of(sim, platform), vec3_of(0.3, 0, 0), 1e-10);
    assert_near_vector(position_of(sim, box), vec3_of(0.3, 0, 0.2), 0.008);
    carom_simulation_destroy(sim);
}

TEST(bodies_that_start_overlapping_are_eased_apart)
{
    for (int i = 0; i < 4; i++) {
        carom_simulation *sim = world(RESPONSE, 0);
        carom_body pair[2];
        for (int k = 0; k < 2; k++)
            pair[k] = put(sim, i % 2 ? ball(0.1) : block(0.2, 0.2, 0.2),
                          vec3_of(i < 2 ? 0.1 * k : 0, 0, 0), RIGID(.mass = 1, .restitution = 1));
        run(sim, STEP);
        assert_int_equal(events_of(sim, CAROM_EVENT_STARTED_OVERLAPPING, NULL, 0), 1);
        run(sim, 6);
        assert_int_equal(events_of(sim, CAROM_EVENT_CRUSHED, NULL, 0), 0);
        assert_near(fmin(norm(sub(position_of(sim, pair[0]), position_of(sim, pair[1]))), 0.2), 0.2,
                    1e-3);
        assert_near(norm(velocity_of(sim, pair[0])), 0,
                    RESPONSE == CAROM_RESPONSE_PENALTY ? 1e-3 : 1e-9);
        carom_simulation_destroy(sim);
    }
}

TEST(a_crushed_body_is_reported_and_the_run_goes_on)
{
    for (int i = 1; i < 4; i++) {
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
        put(sim, block(2, 2, 1), vec3_of(0, 0, 0.75), RIGID(.velocity.z = -1, .friction = 0.5));
        const carom_body body =
            put(sim, i % 2 ? ball(0.1) : block(0.2, 0.2, 0.2), vec3_of(0, 0, 0.1),
                RIGID(.mass = 1, .friction = 0.5, .restitution = i == 3));
        run(sim, 0.24);
        assert_true(events_of(sim, CAROM_EVENT_CRUSHED, NULL, 0) > 0);
        assert_near(norm(position_of(sim, body)), 0, 1);
        assert_near(norm(velocity_of(sim, body)), 0, 100);
        carom_simulation_destroy(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(free_flight_is_a_parabola),
        UNDER_EACH(a_tumbling_body_keeps_its_energy_and_its_momentum),
        UNDER_EACH(a_fast_tumbler_keeps_its_energy_beside_a_floor),
        UNDER_EACH(forces_torques_and_blows_act_by_newtons_laws),
        UNDER_EACH(a_body_turns_about_its_centre_of_mass),
        UNDER_EACH(bodies_part_by_their_restitution),
        UNDER_EACH(an_elastic_ball_keeps_its_height),
        UNDER_EACH(glancing_blows_keep_both_momenta_and_gain_no_energy),
        UNDER_EACH(a_block_slides_as_far_in_every_direction),
        UNDER_EACH(a_block_holds_on_a_slope_only_within_the_angle_of_friction),
        UNDER_EACH(a_sliding_ball_comes_to_roll_at_five_sevenths),
        UNDER(IMPULSE, a_blow_travels_through_a_cradle),
        UNDER(EVENT, a_blow_travels_through_a_cradle),
        UNDER(IMPULSE, a_fast_body_does_not_tunnel),
        UNDER(EVENT, a_fast_body_does_not_tunnel),
        UNDER(IMPULSE, a_fast_scripted_body_does_not_tunnel),
        UNDER(EVENT, a_fast_scripted_body_does_not_tunnel),
        UNDER_EACH(endless_bounces_settle),
        UNDER(IMPULSE, a_tower_stands_sleeps_and_wakes),
        UNDER(PENALTY, a_tower_stands_sleeps_and_wakes),
        UNDER_EACH(shapes_of_every_type_pile_up_without_gaining_energy),
        UNDER_EACH(a_concave_ring_falls_over_a_post),
        UNDER_EACH(a_steered_platform_carries_its_load_and_stops),
        UNDER_EACH(bodies_that_start_overlapping_are_eased_apart),
        UNDER_EACH(a_crushed_body_is_reported_and_the_run_goes_on),
    };
    return RUN_TESTS(tests);
}
