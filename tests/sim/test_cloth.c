/* Deformable bodies in a simulation. */
#include "sim/sheets.h"

TEST(cloth_falls_as_a_stone_does)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const carom_body body = put_square(
        sim, ORIGIN, 0.5, 5, DEFORMABLE(.density = 0.2, .thickness = 0.002, .velocity.x = 1));
    run(sim, 0.5);
    assert_near(state_of(sim, body).mass, 0.05, 1e-15);
    assert_near_vector(position_of(sim, body), vec3_of(0.5, 0, -GRAVITY / 8), 1e-3);
    assert_near_vector(velocity_of(sim, body), vec3_of(1, 0, -GRAVITY / 2), 1e-6);
    carom_simulation_destroy(sim);
}

/* Hung by one end, a length L of weight W stretches by W L / 2 over its stiffness. */
TEST(hanging_stretch_does_not_depend_on_the_resolution)
{
    for (uint32_t side = 5; side < 20; side += 6) {
        carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
        const carom_deformable_options *options =
            DEFORMABLE(.mass = 0.2, .stretch_stiffness = 50, .damping = 0.05, .thickness = 0.002);
        sheet cloth = {0};
        sheet_add(&cloth, vec3_of(0, 0, -0.5), vec3_of(1, 0, 0), vec3_of(0, 0, -1), side);
        const carom_body bodies[2] = {
            put_sheet(sim, &cloth, options),
            put_rod(sim, vec3_of(0, 1, 0), vec3_of(0, 1, -1), side, options)};
        assert_ok(
            carom_simulation_hold(sim, bodies[0], (carom_view){0}, side, (carom_view){0}, STEP));
        pin(sim, bodies[1], &(uint32_t){0}, 1);
        run(sim, 0.3);
        const double expected = 0.2 * GRAVITY / 2 / 50;
        assert_near(-1 - mean_height(sim, bodies[0], side * side - 1 - side / 2), expected,
                    0.2 * expected);
        assert_near(-1 - mean_height(sim, bodies[1], side - 1), expected, 0.05 * expected);
        carom_simulation_destroy(sim);
    }
}

/* A cantilever's tip sinks by W L³ / 8 over its stiffness. The clamp is halfway along its segment.
 */
TEST(a_rod_bends_as_a_beam)
{
    for (uint32_t count = 6; count <= 48; count *= 2) {
        carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
        const double half = 0.3 / (2 * count - 3);
        const carom_body rod =
            put_rod(sim, vec3_of(-half, 0, 0), vec3_of(0.3, 0, 0), count,
                    DEFORMABLE(.density = 0.1, .bending_stiffness = 0.05, .damping = 0.05));
        pin(sim, rod, (uint32_t[]){0, 1}, 2);
        run(sim, 1);
        const double expected = 0.1 * GRAVITY * pow(0.3, 4) / 8 / 0.05;
        assert_near(-mean_height(sim, rod, count - 1), expected, 0.1 * expected);
        carom_simulation_destroy(sim);
    }
}

TEST(cloth_slides_to_rest_by_coulombs_law)
{
    for (int i = 0; i < 3; i++) {
        const vec3 way = {cos(i), sin(i), 0}, start = {0, 0, 0.004};
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        put(sim, ground(), ORIGIN, RIGID(.friction = 1));
        const carom_body body = put_square(
            sim, start, 0.3, 4,
            DEFORMABLE(.mass = 0.1, .thickness = 0.004, .friction = 0.25, .velocity = way));
        run(sim, 0.4);
        assert_near_vector(position_of(sim, body), along(start, way, 1 / GRAVITY), 0.005);
        assert_near(energy_of(sim).kinetic, 0, 1e-7);
        carom_simulation_destroy(sim);
    }
}

TEST(a_sheet_folds_onto_the_floor_without_crossing)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.6));
    sheet cloth = {0};
    sheet_add(&cloth, vec3_of(0, 0, 0.22), vec3_of(0.1, 0, 0.005), vec3_of(0, 0.01, 0.4), 8);
    const carom_body body = put_sheet(
        sim, &cloth,
        DEFORMABLE(.density = 0.2, .thickness = RESPONSE == CAROM_RESPONSE_EVENT ? 0 : 0.002,
                   .friction = 0.6, .velocity.z = -2));
    for (int frame = 0; frame < 5; frame++) {
        run(sim, 0.1);
        assert_int_equal(crossings_of(&cloth, info_of(sim, body).vertices), 0);
        assert_true(lowest_of(sim, body) > 0);
    }
    assert_between(position_of(sim, body).z, 0, 0.06);
    carom_simulation_destroy(sim);
}

TEST(a_ball_and_a_free_sheet_share_their_momentum)
{
    carom_simulation *sim = world(RESPONSE, 0);
    const carom_body cloth = put_square(
        sim, ORIGIN, 0.5, 6, DEFORMABLE(.mass = 0.5, .thickness = 0.01, .friction = 0.3));
    const carom_body body = put(sim, ball(0.08), vec3_of(0.01, 0.02, 0.1),
                                RIGID(.mass = 0.5, .velocity.z = -1, .friction = 0.3));
    const double start = energy_of(sim).kinetic;
    run(sim, 0.3);
    const carom_energy energy = energy_of(sim);
    assert_near_vector(energy.momentum, vec3_of(0, 0, -0.5), 0.005);
    assert_between(energy.kinetic + energy.elastic, 0, start);
    assert_true(velocity_of(sim, cloth).z < -0.1 && velocity_of(sim, body).z > -0.9);
    carom_simulation_destroy(sim);
}

TEST(a_hammock_catches_a_ball_and_lets_it_go)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const uint32_t corners[] = {0, 6, 42, 48};
    const carom_body cloth = put_square(
        sim, ORIGIN, 0.6, 7, DEFORMABLE(.mass = 0.2, .thickness = 0.01, .friction = 0.5));
    pin(sim, cloth, corners, 4);
    const carom_body body =
        put(sim, ball(0.08), vec3_of(0, 0, 0.12), RIGID(.mass = 0.5, .friction = 0.5));
    run(sim, 1.5);
    assert_between(position_of(sim, body).z, -0.1, 0.08);
    const double speed = velocity_of(sim, body).z;
    assert_near(speed, 0, 0.5);
    assert_near_vector(info_of(sim, cloth).vertices[48], vec3_of(0.3, 0.3, 0), 0);
    assert_ok(carom_simulation_remove(sim, cloth));
    run(sim, 0.1);
    assert_near(velocity_of(sim, body).z - speed, -0.1 * GRAVITY, 1e-6);
    carom_simulation_destroy(sim);
}

/* The floor may stop it in the rigid half of a step. The cloth must neither stop it again, nor be a
 * spring. */
TEST(a_body_that_lands_on_a_rug_stays_down)
{
    for (int i = 0; i < 6; i++) {
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        put(sim, ground(), vec3_of(0, 0, -0.0021), RIGID(.friction = 0.5));
        put_square(sim, ORIGIN, 1, 8, DEFORMABLE(.mass = 0.2, .thickness = 0.002, .friction = 0.5));
        const carom_body body =
            put(sim, i % 2 ? ball(0.05) : block(0.1, 0.1, 0.1),
                vec3_of(0.03, 0.02, 0.35 + 0.01 * i), RIGID(.mass = 0.2, .friction = 0.5));
        run(sim, 0.28);
        for (int k = 0; k < 25; k++) {
            run(sim, STEP);
            assert_near(position_of(sim, body).z, 0.052, 0.015);
        }
        carom_simulation_destroy(sim);
    }
}

/* It stretches the cloth to its limit, where no damper acts. */
TEST(a_hammock_damps_a_heavy_ball)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const uint32_t corners[] = {0, 6, 42, 48};
    pin(sim, put_square(sim, ORIGIN, 0.6, 7, DEFORMABLE(.mass = 0.2, .thickness = 0.01)), corners,
        4);
    const carom_body body = put(sim, ball(0.08), vec3_of(0, 0, 0.3), RIGID(.mass = 10));
    run(sim, 3);
    for (int i = 0; i < 100; i++) {
        run(sim, STEP);
        assert_near(velocity_of(sim, body).z, 0, 0.5); /* It came at 2.5. */
    }
    carom_simulation_destroy(sim);
}

/* Each is far smaller than a triangle, and meets it in the middle. */
TEST(small_and_fast_things_do_not_pass_through)
{
    for (int i = 0; i < 6; i++) {
        carom_simulation *sim = world(RESPONSE, 0);
        const carom_body cloth =
            put_square(sim, ORIGIN, 1, 2, DEFORMABLE(.mass = i % 2, .thickness = 0.001));
        const vec3 start = {0.2, -0.1, 0.1}, velocity = {0, 0, -40};
        carom_body shot = 0;
        if (i / 2 == 0)
            shot = put(sim, ball(0.005), start, RIGID(.mass = 0.01, .velocity = velocity));
        if (i / 2 == 1)
            shot = put_rod(sim, start, vec3_of(0.2, -0.1, 0.11), 2,
                           DEFORMABLE(.mass = 0.01, .velocity = velocity));
        const carom_elements point = {sizeof point, .particles = carom_view_u32(&(uint32_t){0}, 1),
                                      .particle_count = 1};
        if (i / 2 == 2)
            assert_ok(carom_simulation_add_deformable(
                sim, rows_of(&start), 1, &point, DEFORMABLE(.mass = 0.01, .velocity = velocity),
                &shot));
        run(sim, 0.02);
        const vec3 *p = info_of(sim, cloth).vertices;
        assert_int_equal(exact_orientation(p[0], p[1], p[3], position_of(sim, shot)), 1);
        carom_simulation_destroy(sim);
    }
}

TEST(a_spike_holds_up_a_coarse_sheet)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    carom_shape *spike = NULL;
    assert_ok(carom_cone_create(0.02, 1, &spike));
    put(sim, spike, vec3_of(0.03, -0.02, -0.5), RIGID(.friction = 1));
    sheet cloth = {0};
    sheet_add_level(&cloth, vec3_of(0, 0, RESPONSE == CAROM_RESPONSE_PENALTY ? 0.006 : 0.05), 0.6,
                    4);
    const carom_body body =
        put_sheet(sim, &cloth, DEFORMABLE(.mass = 0.1, .thickness = 0.005, .friction = 1));
    const vec3 core[3] = {{0.03, -0.02, 0}, {0.02, -0.02, -1}, {0.04, -0.02, -1}};
    for (int frame = 0; frame < 6; frame++) {
        run(sim, 0.05);
        for (uint32_t i = 0; i < cloth.triangle_count; i++) {
            const loose_triangle own = triangle_of(&cloth, info_of(sim, body).vertices, i);
            assert_true(plainly_apart(own.corners, core) ||
                        exact_triangle_distance(own.corners, NULL, core, NULL) > 0);
        }
    }
    assert_true(lowest_of(sim, body) < -0.1);
    carom_simulation_destroy(sim);
}

TEST(held_vertices_follow_their_script_and_can_be_let_go)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const carom_body rod = put_rod(sim, ORIGIN, vec3_of(0, 0, -0.3), 5, DEFORMABLE(.mass = 0.1));
    assert_ok(
        carom_simulation_hold(sim, rod, (carom_view){0}, 1, rows_of(&(vec3){0, 0, 0.2}), 0.2));
    run(sim, 0.05);
    assert_near_vector(info_of(sim, rod).vertices[0], vec3_of(0, 0, 0.05), 1e-12);
    run(sim, 0.95);
    assert_near_vector(info_of(sim, rod).vertices[0], vec3_of(0, 0, 0.2), 0);
    assert_near(lowest_of(sim, rod), -0.1, 0.005);
    assert_ok(carom_simulation_let_go(sim, rod, (carom_view){0}, 1));
    run(sim, 0.1);
    assert_near(velocity_of(sim, rod).z, -0.1 * GRAVITY, 0.02);
    carom_simulation_destroy(sim);
}

TEST(a_pinch_says_when_and_keeps_the_last_good_state)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, NULL);
    const carom_body press =
        put(sim, block(1, 1, 0.2), vec3_of(0, 0, 0.15), RIGID(.velocity.z = -0.5));
    const carom_body body =
        put_square(sim, vec3_of(0, 0, 0.004), 0.3, 4,
                   DEFORMABLE(.mass = 0.1, .thickness = 0.002, .name = "napkin"));
    assert_fails(carom_simulation_advance(NULL, sim, 1), CAROM_CONFLICT, "napkin");
    assert_between(carom_simulation_time(sim), 0.09, 0.1);
    const double ceiling = position_of(sim, press).z - 0.1;
    assert_near(ceiling, 0.05 - 0.5 * carom_simulation_time(sim), 1e-12);
    for (int i = 0; i < 16; i++) assert_between(info_of(sim, body).vertices[i].z, 0, ceiling);
    assert_ok(carom_simulation_set_state(sim, press, NULL, &(vec3){0, 0, 1}, NULL));
    run(sim, 0.05);
    carom_simulation_destroy(sim);
}

TEST(a_start_with_crossings_is_refused_with_their_names)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put_square(sim, ORIGIN, 1, 2, DEFORMABLE(.mass = 1, .name = "sail"));
    const carom_body rod =
        put_rod(sim, vec3_of(-0.2, 0.2, -1), vec3_of(-0.2, 0.2, 1), 2, DEFORMABLE(.mass = 1));
    assert_fails(carom_simulation_advance(NULL, sim, 1), CAROM_INVALID_INPUT,
                 "triangle 1 of \"sail\"");
    assert_near(carom_simulation_time(sim), 0, 0);
    assert_ok(carom_simulation_remove(sim, rod));
    run(sim, STEP);
    put(sim, ball(0.1), ORIGIN, RIGID(.name = "buoy"));
    assert_fails(carom_simulation_advance(NULL, sim, 1), CAROM_INVALID_INPUT, "buoy");
    carom_simulation_destroy(sim);
}

TEST(bad_bodies_and_holds_are_refused_by_name)
{
    const carom_status bad = CAROM_INVALID_INPUT;
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
    sheet cloth = {0};
    sheet_add_level(&cloth, ORIGIN, 1, 2);
    const carom_elements elements = elements_of(&cloth);
    const carom_deformable_options *const options[] = {
        DEFORMABLE(.mass = -1), DEFORMABLE(.thickness = NAN), DEFORMABLE(.friction = -1),
        DEFORMABLE(.damping = -1)};
    const char *const names[] = {"mass", "thickness", "friction", "damping"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_fails(carom_simulation_add_deformable(sim, rows_of(cloth.points), 4, &elements,
                                                     options[i], NULL),
                     bad, names[i]);
    assert_fails(
        carom_simulation_add_deformable(sim, rows_of(cloth.points), 3, &elements, NULL, NULL), bad,
        "vert");
    const carom_body body = put_sheet(sim, &cloth, DEFORMABLE(.mass = 1));
    assert_fails(
        carom_simulation_hold(sim, body, carom_view_u32(&(uint32_t){4}, 1), 1, (carom_view){0}, 1),
        bad, "vert");
    assert_fails(carom_simulation_strike(sim, body, ORIGIN, NULL), bad, "deformable");
    carom_simulation_destroy(sim);
}

TEST(threads_do_not_change_the_bits)
{
    carom_simulation *sims[2];
    carom_body body = 0;
    for (uint32_t i = 0; i < 2; i++) {
        carom_context *context = NULL;
        assert_ok(carom_context_create(
            &(carom_context_options){sizeof(carom_context_options), .threads = 1 + 2 * i},
            &context));
        sims[i] = world(RESPONSE, GRAVITY);
        put(sims[i], ball(0.1), vec3_of(0.01, 0, -0.104),
            RIGID(.friction = 0.5, .angular_velocity.z = 3));
        body = put_square(
            sims[i], ORIGIN, 0.4, 25,
            DEFORMABLE(.mass = 0.1, .thickness = 0.003, .friction = 0.5, .velocity.z = -1));
        assert_ok(carom_simulation_advance(context, sims[i], 0.04));
        carom_context_destroy(context);
    }
    assert_memory_equal(info_of(sims[0], body).vertices, info_of(sims[1], body).vertices,
                        MOST_VERTICES * sizeof(vec3));
    for (int i = 0; i < 2; i++) carom_simulation_destroy(sims[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(cloth_falls_as_a_stone_does),
        cmocka_unit_test(hanging_stretch_does_not_depend_on_the_resolution),
        cmocka_unit_test(a_rod_bends_as_a_beam),
        UNDER_EACH(cloth_slides_to_rest_by_coulombs_law),
        UNDER(IMPULSE, a_sheet_folds_onto_the_floor_without_crossing),
        UNDER(EVENT, a_sheet_folds_onto_the_floor_without_crossing),
        UNDER_EACH(a_ball_and_a_free_sheet_share_their_momentum),
        UNDER(IMPULSE, a_body_that_lands_on_a_rug_stays_down),
        UNDER(EVENT, a_body_that_lands_on_a_rug_stays_down),
        UNDER_EACH(a_hammock_damps_a_heavy_ball),
        UNDER_EACH(a_hammock_catches_a_ball_and_lets_it_go),
        UNDER(IMPULSE, small_and_fast_things_do_not_pass_through),
        UNDER(EVENT, small_and_fast_things_do_not_pass_through),
        UNDER_EACH(a_spike_holds_up_a_coarse_sheet),
        UNDER_EACH(held_vertices_follow_their_script_and_can_be_let_go),
        UNDER(IMPULSE, a_pinch_says_when_and_keeps_the_last_good_state),
        UNDER(EVENT, a_pinch_says_when_and_keeps_the_last_good_state),
        UNDER(IMPULSE, a_start_with_crossings_is_refused_with_their_names),
        UNDER(EVENT, a_start_with_crossings_is_refused_with_their_names),
        cmocka_unit_test(bad_bodies_and_holds_are_refused_by_name),
        UNDER_EACH(threads_do_not_change_the_bits),
    };
    return RUN_TESTS(tests);
}
