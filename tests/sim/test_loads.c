/* Cloth and rods under loads far above their own weight, and what their constants mean. */
#include "sim/sheets.h"

#define RUG DEFORMABLE(.mass = 0.2, .thickness = 0.004, .friction = 0.5)

/* The greatest strain of a sheet's edges. */
static double strain_of(const sheet *cloth, const vec3 *now)
{
    double most = 0;
    for (uint32_t i = 0; i < 3 * cloth->triangle_count; i++) {
        const uint32_t a = cloth->triangles[i / 3][i % 3], b = cloth->triangles[i / 3][(i + 1) % 3];
        most = fmax(most,
                    norm(sub(now[a], now[b])) / norm(sub(cloth->points[a], cloth->points[b])) - 1);
    }
    return most;
}

static void lay_rugs(carom_simulation *sim, int layers)
{
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    for (int i = 0; i < layers; i++)
        put_square(sim, vec3_of(0.013 * i, 0.007 * i, 0.004 * (i + 1)), 0.8, 9 - (uint32_t)i, RUG);
}

/* Each gap that the blow has closed may open again. */
TEST(a_heavy_body_lands_on_rugs_and_lies_still)
{
    for (int i = 0; i < 6; i++) {
        const int layers = 1 + i / 3;
        const double gaps = 0.004 * (layers + 1);
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        lay_rugs(sim, layers);
        const double half = i % 3 == 2 ? 0.015 : 0.1; /* The small one fits within a triangle. */
        const carom_body body =
            put(sim, i % 3 == 1 ? ball(half) : block(3 * half, 3 * half, 2 * half),
                vec3_of(0.03, 0.02, 0.6), RIGID(.mass = 20, .friction = 0.5));
        double lowest = INFINITY;
        for (int k = 0; k < 160; k++) {
            run(sim, STEP);
            lowest = fmin(lowest, position_of(sim, body).z);
            assert_between(position_of(sim, body).z - lowest, 0, gaps + 0.001);
        }
        assert_between(position_of(sim, body).z, half + gaps / 2, half + 1.1 * gaps);
        assert_near(velocity_of(sim, body).z, 0, 1e-3);
        if (i % 3 != 1) assert_near_vector(velocity_of(sim, body), ORIGIN, 1e-3);
        carom_simulation_destroy(sim);
    }
}

static carom_simulation *slope(carom_response response, double tangent)
{
    carom_simulation_options options = carom_simulation_defaults();
    options.response = response;
    options.gravity = scaled(vec3_of(tangent, 0, -1), GRAVITY / hypot(1, tangent));
    carom_simulation *sim = NULL;
    assert_ok(carom_simulation_create(&options, &sim));
    return sim;
}

TEST(a_crate_on_rugs_holds_within_its_friction)
{
    for (int layers = 1; layers <= 2; layers++) {
        carom_simulation *sim = slope(RESPONSE, 0.4);
        lay_rugs(sim, layers);
        const carom_body crate =
            put(sim, block(0.3, 0.3, 0.1), vec3_of(0, 0, 0.054 + 0.004 * layers),
                RIGID(.mass = 50, .friction = 0.5));
        run(sim, 0.3);
        const vec3 settled = position_of(sim, crate);
        run(sim, 1);
        assert_near_vector(position_of(sim, crate), settled, 1e-3);
        carom_simulation_destroy(sim);
    }
}

/* The pair of the lower friction slides, and the rug goes with the other. */
TEST(a_rug_is_not_shot_out_from_under_five_thousand_times_its_mass)
{
    carom_simulation *sim = slope(CAROM_RESPONSE_IMPULSE, 0.25);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    put_square(sim, vec3_of(0, 0, 0.004), 1, 11, RUG);
    const vec3 start = {0.03, 0.02, 0.108};
    const carom_body crate =
        put(sim, block(0.25, 0.25, 0.2), start, RIGID(.mass = 1000, .friction = 0.5));
    run(sim, 0.8);
    assert_near(position_of(sim, crate).z, start.z, 1e-3);
    assert_near_vector(position_of(sim, crate), start, 0.02); /* It may slip a little. */
    carom_simulation_destroy(sim);
}

TEST(a_crate_on_a_rug_slides_by_coulombs_law)
{
    for (int rug_slides = 0; rug_slides < 2; rug_slides++) {
        carom_simulation *sim = slope(CAROM_RESPONSE_IMPULSE, 0.4);
        put(sim, ground(), ORIGIN, RIGID(.friction = rug_slides ? 0.08 : 2));
        const carom_body rug = put_square(sim, vec3_of(0, 0, 0.004), 0.8, 9, RUG);
        const carom_body crate = put(sim, block(0.3, 0.3, 0.1), vec3_of(0, 0, 0.058),
                                     RIGID(.mass = 20, .friction = rug_slides ? 2 : 0.08));
        run(sim, 0.4);
        const double speed = 0.4 * GRAVITY * (0.4 - 0.2) / hypot(1, 0.4);
        assert_near(velocity_of(sim, crate).x, speed, 0.03 * speed);
        assert_near(velocity_of(sim, rug).x, rug_slides * speed, 0.03 * speed);
        carom_simulation_destroy(sim);
    }
}

/* The default limit is 0.03. */
TEST(a_hammock_keeps_near_its_limit_under_any_load)
{
    for (int load = 10; load <= 1000; load *= 10) {
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        sheet cloth = {0};
        sheet_add_level(&cloth, ORIGIN, 1, 9);
        for (uint32_t i = 0; i < cloth.count; i++)
            cloth.points[i].z = 0.6 * squared(cloth.points[i]);
        const carom_body hammock = put_sheet(sim, &cloth, RUG);
        for (uint32_t row = 0; row < 9; row++)
            pin(sim, hammock, (uint32_t[]){9 * row, 9 * row + 8}, 2);
        const carom_body weight =
            put(sim, ball(0.15), vec3_of(0.01, 0.02, 0.17), RIGID(.mass = 0.2 * load));
        for (int i = 0; i < 150; i++) {
            run(sim, STEP);
            assert_between(strain_of(&cloth, info_of(sim, hammock).vertices), 0, 0.08);
        }
        assert_between(position_of(sim, weight).z, 0, 0.17);
        /* The springs of a penalty bounce for longer. */
        assert_near(velocity_of(sim, weight).z, 0, RESPONSE == CAROM_RESPONSE_PENALTY ? 0.5 : 0.1);
        carom_simulation_destroy(sim);
    }
}

/* It needs thousands of substeps. Hung by one end, it stretches by W L / 2 over its stiffness. */
TEST(a_very_stiff_rod_is_as_stiff_as_it_is_told)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
    const carom_body rod = put_rod(sim, ORIGIN, vec3_of(0, 0, -1), 21,
                                   DEFORMABLE(.mass = 0.2, .stretch_stiffness = 1e8));
    pin(sim, rod, &(uint32_t){0}, 1);
    run(sim, 0.3);
    const double expected = 0.2 * GRAVITY / 2 / 1e8;
    assert_near(-1 - info_of(sim, rod).vertices[20].z, expected, 0.03 * expected);
    carom_simulation_destroy(sim);
}

TEST(what_is_too_stiff_to_be_solved_stops_the_run)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
    const carom_body rod =
        put_rod(sim, ORIGIN, vec3_of(0, 0, -1), 21,
                DEFORMABLE(.name = "wire", .mass = 0.2, .stretch_stiffness = 1e20));
    assert_fails(carom_simulation_advance(NULL, sim, STEP), CAROM_CONFLICT, "too stiff");
    assert_near(carom_simulation_time(sim), 0, 0);
    assert_near(info_of(sim, rod).vertices[20].z, -1, 0);
    carom_simulation_destroy(sim);
}

/* A swing of angular frequency w dies away as exp(-damping w^2 t / 2). The slowest of a hanging rod
 * has w = pi/2 sqrt(stiffness / (mass length)), and soon is all that is left. */
TEST(damping_does_not_depend_on_the_resolution)
{
    const double frequency = PI / 2 * sqrt(50 / 0.2), period = 2 * PI / frequency,
                 balance = -1 - 0.2 * GRAVITY / 2 / 50;
    for (uint32_t count = 9; count < 600; count *= 4) {
        carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
        const carom_body rod = put_rod(sim, ORIGIN, vec3_of(0, 0, -1), count,
                                       DEFORMABLE(.mass = 0.2, .stretch_stiffness = 50,
                                                  .bending_stiffness = 1e-12, .damping = 0.005));
        pin(sim, rod, &(uint32_t){0}, 1);
        run(sim, 2 * period);
        const double before = info_of(sim, rod).vertices[count - 1].z - balance;
        run(sim, 2 * period);
        const double after = info_of(sim, rod).vertices[count - 1].z - balance,
                     expected = 0.005 * frequency * frequency * period;
        assert_near(log(before / after), expected, 0.08 * expected);
        carom_simulation_destroy(sim);
    }
}

TEST(a_scripted_sheet_is_warned_of_when_it_enters_a_fixed_body)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), vec3_of(0, 0, -0.5), NULL);
    put(sim, ball(0.1), vec3_of(0, 0, -0.3), NULL);
    const carom_body body = put_square(sim, ORIGIN, 1, 2, DEFORMABLE(.thickness = 0.01));
    vec3 targets[4];
    for (int i = 0; i < 4; i++)
        targets[i] = add(info_of(sim, body).vertices[i], vec3_of(0, 0, -0.5));
    assert_ok(carom_simulation_hold(sim, body, (carom_view){0}, 4, rows_of(targets), 0.5));
    run(sim, 0.6);
    carom_event event = {0};
    assert_int_equal(events_of(sim, CAROM_EVENT_PASSED_THROUGH, &event, 1), 1);
    assert_near(event.time, 0.2, 1e-3);
    carom_simulation_destroy(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(a_heavy_body_lands_on_rugs_and_lies_still),
        UNDER_EACH(a_crate_on_rugs_holds_within_its_friction),
        cmocka_unit_test(a_rug_is_not_shot_out_from_under_five_thousand_times_its_mass),
        cmocka_unit_test(a_crate_on_a_rug_slides_by_coulombs_law),
        UNDER_EACH(a_hammock_keeps_near_its_limit_under_any_load),
        cmocka_unit_test(a_very_stiff_rod_is_as_stiff_as_it_is_told),
        cmocka_unit_test(what_is_too_stiff_to_be_solved_stops_the_run),
        cmocka_unit_test(damping_does_not_depend_on_the_resolution),
        UNDER_EACH(a_scripted_sheet_is_warned_of_when_it_enters_a_fixed_body),
    };
    return RUN_TESTS(tests);
}
