/* The formulas of response.h, against the laws of conservation and of friction. */
#include "sim/worlds.h"

TEST(bodies_on_a_line_keep_momentum_and_part_by_the_restitution)
{
    generator random = seeded(1);
    for (long i = 0; i < cases(1000); i++) {
        const double m[2] = {exp(random_between(&random, -5, 5)), 1};
        const vec3 draw = random_point(&random, 10);
        const double u[2] = {draw.x, draw.y}, restitution = fabs(draw.z) / 10;
        double v[2];
        assert_ok(carom_collision_velocities(m, u, restitution, v));
        assert_near(m[0] * v[0] + v[1], m[0] * u[0] + u[1], 1e-11);
        assert_near(v[1] - v[0], restitution * (u[0] - u[1]), 1e-13);
    }
}

TEST(an_infinite_mass_is_a_wall)
{
    double speeds[2] = {3, -1};
    assert_ok(carom_collision_velocities((double[]){2, INFINITY}, speeds, 0.5, speeds));
    assert_near(speeds[0], -3, 0);
    assert_near(speeds[1], -1, 0);
}

typedef struct free_body {
    carom_struck_body body;
    vec3 axes[3], moments;
} free_body;

static free_body random_body(generator *random)
{
    free_body made = {.body.inverse_mass = random_between(random, 0.1, 5)};
    made.body.center_of_mass = random_point(random, 1);
    made.body.velocity = random_point(random, 3);
    made.body.angular_velocity = random_point(random, 3);
    made.moments = add(vec3_splat(0.55), random_point(random, 0.5));
    frame_around(unit_or(random_point(random, 1), vec3_of(1, 0, 0)), made.axes);
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 9; i++)
            made.body.inverse_inertia[i / 3][i % 3] += coordinate(made.axes[axis], i / 3) *
                                                       coordinate(made.axes[axis], i % 3) /
                                                       coordinate(made.moments, axis);
    return made;
}

static carom_energy totals_of(const free_body pair[2])
{
    carom_energy sum = {0};
    for (int i = 0; i < 2; i++) {
        const carom_struck_body *own = &pair[i].body;
        const vec3 linear = scaled(own->velocity, 1 / own->inverse_mass);
        const vec3 angular = combined(
            times(projected(own->angular_velocity, pair[i].axes), pair[i].moments), pair[i].axes);
        sum.kinetic += (dot(linear, own->velocity) + dot(angular, own->angular_velocity)) / 2;
        sum.momentum = add(sum.momentum, linear);
        sum.angular_momentum =
            add(sum.angular_momentum, add(angular, cross(own->center_of_mass, linear)));
    }
    return sum;
}

/* Of the second body past the first, at the origin. */
static vec3 passing(const free_body pair[2])
{
    const carom_struck_body *a = &pair[0].body, *b = &pair[1].body;
    return sub(sub(b->velocity, cross(b->angular_velocity, b->center_of_mass)),
               sub(a->velocity, cross(a->angular_velocity, a->center_of_mass)));
}

TEST(an_impulse_keeps_both_momenta_and_gains_no_energy)
{
    generator random = seeded(2);
    for (long i = 0; i < cases(5000); i++) {
        free_body pair[2];
        for (int k = 0; k < 2; k++) pair[k] = random_body(&random);
        const vec3 normal = unit_or(random_point(&random, 1), vec3_of(1, 0, 0));
        const double restitution = random_below(&random, 5) / 4.0;
        const double friction = random_below(&random, 4) / 2.0;
        const carom_energy before = totals_of(pair);
        const double closing = -dot(passing(pair), normal);
        const vec3 start = pair[1].body.velocity;
        vec3 impulse;
        assert_ok(carom_contact_impulse(&pair[0].body, &pair[1].body, ORIGIN, scaled(normal, 3),
                                        restitution, friction, &impulse));
        const carom_energy after = totals_of(pair);
        assert_near_vector(after.momentum, before.momentum, 1e-10);
        assert_near_vector(after.angular_momentum, before.angular_momentum, 1e-10);
        assert_near_vector(pair[1].body.velocity, along(start, impulse, pair[1].body.inverse_mass),
                           1e-10);
        assert_between(after.kinetic / before.kinetic, 0, 1 + 1e-9);
        assert_between(norm(cross(impulse, normal)), -1.0, friction * dot(impulse, normal) + 1e-9);
        if (closing <= 0) {
            assert_near(norm(impulse), 0, 0);
            continue;
        }
        const double parting = dot(passing(pair), normal);
        assert_near(fmin(parting, 0), 0, 1e-6 * closing);
        if (friction == 0) assert_near(parting, restitution * closing, 1e-10);
    }
}

/* A solid ball that grips leaves with 5/7 of its speed along the floor. */
TEST(a_ball_slips_or_grips_alike_in_every_direction)
{
    for (int i = 0; i < 24; i++) {
        const vec3 way = {cos(i), sin(i), 0};
        const double friction = i % 2 ? 1 : 0.05;
        carom_struck_body wall = {0};
        carom_struck_body own = {{0, 0, 1},
                                 {way.x, way.y, -1},
                                 .inverse_mass = 1,
                                 .inverse_inertia = {{2.5, 0, 0}, {0, 2.5, 0}, {0, 0, 2.5}}};
        vec3 impulse;
        assert_ok(
            carom_contact_impulse(&wall, &own, ORIGIN, vec3_of(0, 0, 1), 0.5, friction, &impulse));
        assert_near_vector(own.velocity,
                           along(vec3_of(0, 0, 0.5), way, i % 2 ? 5.0 / 7 : 1 - 1.5 * friction),
                           1e-8);
    }
}

TEST(bad_numbers_are_refused_by_name)
{
    const carom_status bad = CAROM_INVALID_INPUT;
    const double ones[2] = {1, 1};
    double out[2];
    assert_fails(carom_collision_velocities((double[]){-1, 1}, ones, 1, out), bad, "masses");
    assert_fails(carom_collision_velocities((double[]){INFINITY, INFINITY}, ones, 1, out), bad,
                 "masses");
    assert_fails(carom_collision_velocities(ones, (double[]){0, NAN}, 1, out), bad, "velocity");
    assert_fails(carom_collision_velocities(ones, ones, 1.1, out), bad, "restitution");
    carom_struck_body wall = {0}, other = {0}, own = {.inverse_mass = 1};
    const vec3 up = {0, 0, 1};
    vec3 impulse;
    assert_fails(carom_contact_impulse(&wall, &own, up, ORIGIN, 0, 0, &impulse), bad, "normal");
    assert_fails(carom_contact_impulse(&wall, &own, up, up, 0, -1, &impulse), bad, "friction");
    assert_fails(carom_contact_impulse(&wall, &other, up, up, 0, 0, &impulse), bad, "neither");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_on_a_line_keep_momentum_and_part_by_the_restitution),
        cmocka_unit_test(an_infinite_mass_is_a_wall),
        cmocka_unit_test(an_impulse_keeps_both_momenta_and_gains_no_energy),
        cmocka_unit_test(a_ball_slips_or_grips_alike_in_every_direction),
        cmocka_unit_test(bad_numbers_are_refused_by_name),
    };
    return RUN_TESTS(tests);
}
