/* Running a simulation: events, changes on the way, refusals, threads and memory. */
#include "base/status.h"
#include "sim/worlds.h"

static const carom_status BAD = CAROM_INVALID_INPUT;

/* Balls of radius 0.01 that all reach a wall within one step, the last added first. */
TEST(impacts_come_in_order_at_their_own_times)
{
    carom_simulation *sim = world(RESPONSE, 0);
    carom_body balls[6];
    for (int i = 0; i < 6; i++)
        balls[i] = put(sim, ball(0.01), vec3_of(i, 0, 0.01 + 0.0118 - 0.0006 * i),
                       RIGID(.mass = 2, .velocity.z = -1, .restitution = 0.5));
    const carom_body wall =
        put(sim, ground(), ORIGIN,
            RIGID(.filter = &(carom_body_options){sizeof(carom_body_options), .user = 77}));
    run(sim, 0.1);
    carom_event found[6];
    assert_int_equal(events_of(sim, CAROM_EVENT_IMPACT, found, 6), 6);
    const bool soft = RESPONSE == CAROM_RESPONSE_PENALTY;
    for (int i = 0; i < 6; i++) {
        const carom_event *own = &found[5 - i];
        assert_true(own->bodies.a == balls[i] && own->bodies.b == wall);
        assert_int_equal(own->bodies.user_b, 77);
        assert_near(own->time, 0.0118 - 0.0006 * i, soft ? 3e-4 : 1e-5);
        assert_near(own->impulse, 3, soft ? 0.1 : 1e-9);
        assert_near_vector(own->normal, vec3_of(0, 0, -1), 1e-9);
        assert_near_vector(own->point, vec3_of(i, 0, 0), 1e-4);
    }
    run(sim, 0.1);
    assert_int_equal(events_of(sim, CAROM_EVENT_IMPACT, NULL, 0), 0);
    carom_simulation_destroy(sim);
}

/* Galperin (2003): with masses in the ratio 10000, the impacts count the digits of pi. */
TEST(two_balls_and_a_wall_meet_314_times)
{
    carom_simulation *sim = world(RESPONSE, 0);
    put(sim, ground(), ORIGIN, NULL);
    put(sim, ball(0.1), vec3_of(0, 0, 1.1), RIGID(.mass = 1, .restitution = 1));
    put(sim, ball(0.1), vec3_of(0, 0, 1.5), RIGID(.mass = 1e4, .velocity.z = -1, .restitution = 1));
    run(sim, 12);
    assert_int_equal(events_of(sim, CAROM_EVENT_IMPACT, NULL, 0), 314);
    assert_near(energy_of(sim).kinetic, 5000, 1e-6);
    carom_simulation_destroy(sim);
}

TEST(a_contact_begins_bears_the_weight_and_ends)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const carom_body box = put(sim, block(0.4, 0.3, 0.2), vec3_of(0, 0, 0.15), RIGID(.mass = 2));
    put(sim, ground(), ORIGIN, NULL);
    for (int stage = 0; stage < 2; stage++) { /* Awake, and then asleep. */
        run(sim, stage ? 1.001 : 0.3);
        assert_int_equal(events_of(sim, CAROM_EVENT_CONTACT_BEGINS, NULL, 0), !stage);
        assert_int_equal(state_of(sim, box).asleep, stage);
        carom_body_contacts contacts = {0};
        assert_ok(carom_simulation_contacts(sim, &contacts));
        vec3 total = ORIGIN;
        for (size_t i = 0; i < contacts.count; i++) {
            assert_near(contacts.items[i].point.z, 0, 2e-3);
            total = add(total, contacts.items[i].force);
        }
        assert_near_vector(total, vec3_of(0, 0, -2 * GRAVITY), 0.05);
        carom_free(contacts.items);
    }
    assert_ok(carom_simulation_strike(sim, box, vec3_of(0, 0, 6), NULL));
    run(sim, 0.1);
    assert_int_equal(events_of(sim, CAROM_EVENT_CONTACT_ENDS, NULL, 0), 1);
    carom_simulation_destroy(sim);
}

TEST(bodies_come_and_go_in_a_run)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, NULL);
    const carom_body table = put(sim, block(1, 1, 1), vec3_of(0, 0, 0.5), NULL);
    const carom_body first =
        put(sim, ball(0.1), vec3_of(0, 0, 1.1), RIGID(.mass = 1, .name = "first"));
    run(sim, 1);
    assert_true(state_of(sim, first).asleep);
    assert_ok(carom_simulation_remove(sim, table));
    const carom_body second = put(sim, ball(0.1), vec3_of(1, 0, 0.5), RIGID(.mass = 1));
    assert_fails(carom_simulation_remove(sim, table), BAD, "not in the simulation");
    run(sim, 1);
    carom_body_states states = {0};
    assert_ok(carom_simulation_states(sim, &states));
    assert_int_equal(states.count, 3);
    assert_string_equal(states.items[1].name, "first");
    assert_true(states.items[2].body == second && states.items[2].order == 3);
    for (int i = 1; i < 3; i++) assert_near(states.items[i].pose.position.z, 0.1, 1e-3);
    carom_free(states.items);
    carom_simulation_destroy(sim);
}

/* Each way of taking a sleeper's support away, or of putting something into it. */
TEST(a_sleeper_notices_changes_around_it)
{
    for (int way = 0; way < 6; way++) {
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        const carom_body table = put(sim, block(1, 1, 1), vec3_of(0, 0, -0.5), NULL);
        const carom_body box = put(sim, block(0.2, 0.2, 0.2), vec3_of(0, 0, 0.1), RIGID(.mass = 1));
        run(sim, 1);
        assert_true(state_of(sim, box).asleep);
        const carom_pose away = pose_at(vec3_of(0, 0, -50));
        if (way == 0) assert_ok(carom_simulation_set_state(sim, table, &away, NULL, NULL));
        if (way == 1) assert_ok(carom_simulation_set_state(sim, table, NULL, &away.position, NULL));
        if (way == 2) assert_ok(carom_simulation_steer(sim, table, &away, 0.01));
        if (way == 3) assert_ok(carom_simulation_ignore(sim, table, box, true));
        if (way == 4) assert_ok(carom_simulation_set_force(sim, box, vec3_of(9, 0, 0), ORIGIN));
        if (way == 5) put(sim, ball(0.1), vec3_of(0.15, 0, 0.1), NULL);
        run(sim, 0.5);
        assert_near(fmin(norm(sub(position_of(sim, box), vec3_of(0, 0, 0.1))), 0.01), 0.01, 0);
        carom_simulation_destroy(sim);
    }
}

TEST(rules_for_pairs_and_filters_are_followed)
{
    const double rebounds[] = {0.25, 1, -1, -1, 0.25};
    for (int way = 0; way < 5; way++) {
        carom_simulation *sim = world(RESPONSE, 0);
        const carom_body_options filter = {sizeof filter, .mask = way == 3 ? 2 : 0};
        const carom_body wall = put(sim, block(1, 1, 0.1), ORIGIN, RIGID(.restitution = 0.25));
        const carom_body body = put(sim, ball(0.1), vec3_of(0, 0, 0.2),
                                    RIGID(.mass = 1, .velocity.z = -1, .filter = &filter));
        run(sim, 0.02);
        if (way == 1) assert_ok(carom_simulation_set_pair(sim, body, wall, 1, -1));
        if (way == 2 || way == 4) assert_ok(carom_simulation_ignore(sim, body, wall, true));
        run(sim, 0.02);
        if (way == 4) assert_ok(carom_simulation_ignore(sim, wall, body, false));
        run(sim, 0.2);
        assert_near(velocity_of(sim, body).z, rebounds[way], 0.05);
        carom_simulation_destroy(sim);
    }
}

TEST(bad_settings_are_refused_by_name)
{
    const char *const names[] = {"step", "step", "gravity", "response", "proximity", "stiffness"};
    carom_simulation_options options[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) options[i] = carom_simulation_defaults();
    options[0].step = 0;
    options[1].step = NAN;
    options[2].gravity.y = INFINITY;
    options[3].response = 3;
    options[4].proximity = options[5].stiffness = -1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        carom_simulation *sim = NULL;
        assert_fails(carom_simulation_create(&options[i], &sim), BAD, names[i]);
        assert_null(sim);
    }
}

TEST(a_new_rule_for_a_pair_does_not_begin_its_contact_again)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
    const carom_body floor = put(sim, ground(), ORIGIN, NULL);
    const carom_body box =
        put(sim, block(1, 1, 1), vec3_of(0, 0, 0.5), RIGID(.mass = 1, .velocity.x = 1));
    run(sim, 0.1);
    assert_int_equal(events_of(sim, CAROM_EVENT_CONTACT_BEGINS, NULL, 0), 1);
    assert_ok(carom_simulation_set_pair(sim, floor, box, 0, 0.5));
    assert_ok(carom_simulation_ignore(sim, floor, box, false));
    run(sim, 0.1);
    assert_int_equal(events_of(sim, CAROM_EVENT_CONTACT_BEGINS, NULL, 0), 0);
    assert_near(velocity_of(sim, box).x, 1 - 0.5 * GRAVITY * 0.1, 1e-3);
    carom_simulation_destroy(sim);
}

TEST(a_refused_advance_has_no_events)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
    put(sim, ground(), ORIGIN, NULL);
    put(sim, ball(1), vec3_of(0, 0, 1.1), RIGID(.mass = 1));
    run(sim, 0.5);
    assert_int_equal(events_of(sim, CAROM_EVENT_IMPACT, NULL, 0), 1);
    assert_fails(carom_simulation_advance(NULL, sim, -1), BAD, "duration");
    assert_int_equal(events_of(sim, CAROM_EVENT_IMPACT, NULL, 0), 0);
    carom_simulation_destroy(sim);
}

TEST(bad_bodies_and_changes_are_refused_by_name)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
    carom_shape *const shapes[] = {ball(1), ground(), point_shape()};
    const struct {
        int shape;
        const carom_rigid_options *options;
        const char *words;
    } refusals[] = {
        {0, RIGID(.mass = -1), "mass"},
        {0, RIGID(.density = NAN), "density"},
        {0, RIGID(.mass = 1, .density = 1), "not both"},
        {0, RIGID(.restitution = 1.01), "restitution"},
        {0, RIGID(.restitution = -0.01), "restitution"},
        {0, RIGID(.friction = -1), "friction"},
        {0, RIGID(.velocity.x = NAN), "velocity"},
        {0, RIGID(.mass = 1, .inertia = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}), "inertia"},
        {0, RIGID(.mass = 1, .inertia = {{1, 0.5, 0}, {0, 1, 0}, {0, 0, 1}}), "symmetric"},
        {1, RIGID(.mass = 1), "half-space"},
        {2, RIGID(.density = 1), "no volume"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_fails(
            carom_simulation_add(sim, shapes[refusals[i].shape], NULL, refusals[i].options, NULL),
            BAD, refusals[i].words);
    const carom_body wall = put(sim, shapes[1], ORIGIN, NULL);
    const carom_body body = put(sim, shapes[0], vec3_of(0, 0, 5), RIGID(.mass = 1));
    carom_shape_release(shapes[2]);
    assert_int_equal(state_of(sim, wall).order, 0);
    assert_fails(carom_simulation_advance(NULL, sim, -1), BAD, "duration");
    assert_fails(carom_simulation_steer(sim, body, NULL, 1), BAD, "mass");
    assert_fails(carom_simulation_steer(sim, wall, NULL, 0), BAD, "duration");
    assert_fails(carom_simulation_strike(sim, wall, ORIGIN, NULL), BAD, "no mass");
    assert_fails(carom_simulation_set_force(sim, body, vec3_splat(NAN), ORIGIN), BAD, "force");
    assert_fails(carom_simulation_set_pair(sim, body, wall, NAN, 0), BAD, "restitution");
    assert_fails(carom_simulation_ignore(sim, body, body, true), BAD, "itself");
    assert_fails(carom_simulation_remove(sim, 0), BAD, "not in the simulation");
    carom_simulation_destroy(sim);
}

TEST(a_body_that_leaves_the_range_of_numbers_stops_the_run)
{
    carom_simulation *sim = world(RESPONSE, 0);
    put(sim, ground(), ORIGIN, NULL);
    const carom_body body =
        put(sim, block(1, 2, 3), vec3_of(0, 0, 2), RIGID(.mass = 1e-30, .name = "mote"));
    assert_ok(carom_simulation_set_force(sim, body, vec3_splat(1e28), vec3_splat(1e28)));
    assert_fails(carom_simulation_advance(NULL, sim, 1), CAROM_CONFLICT, "mote");
    assert_true(vec3_in_range(position_of(sim, body)));
    carom_simulation_destroy(sim);
}

static carom_simulation *heap(carom_response response, int count)
{
    generator random = seeded(1);
    carom_simulation *sim = world(response, GRAVITY);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    for (int i = 0; i < count; i++) {
        const int row = i / 2 % 12, column = i / 24;
        put(sim, i % 3 ? ball(0.1) : block(0.19, 0.19, 0.19),
            vec3_of(0.205 * row, 0.205 * column, 0.102 + 0.203 * (i % 2)),
            RIGID(.mass = 1, .friction = 0.5, .restitution = 0.2,
                  .velocity = random_point(&random, 0.3)));
    }
    return sim;
}

static void assert_same(const carom_simulation *a, const carom_simulation *b)
{
    carom_bytes bytes[2] = {{0}, {0}};
    assert_ok(carom_simulation_encode(a, &bytes[0]));
    assert_ok(carom_simulation_encode(b, &bytes[1]));
    assert_true(bytes[0].count == bytes[1].count &&
                !memcmp(bytes[0].items, bytes[1].items, bytes[0].count));
    for (int i = 0; i < 2; i++) carom_free(bytes[i].items);
}

TEST(threads_do_not_change_the_bits)
{
    const int count = RESPONSE == CAROM_RESPONSE_EVENT ? 48 : 288;
    carom_simulation *alone = heap(RESPONSE, count), *shared = heap(RESPONSE, count);
    carom_context *context = NULL;
    assert_ok(carom_context_create(
        &(carom_context_options){sizeof(carom_context_options), .threads = 3}, &context));
    run(alone, 0.06);
    assert_ok(carom_simulation_advance(context, shared, 0.06));
    assert_same(alone, shared);
    carom_context_destroy(context);
    carom_simulation_destroy(alone);
    carom_simulation_destroy(shared);
}

static bool until_half(void *user, double fraction)
{
    (void)user;
    return fraction < 0.5;
}

TEST(a_cancelled_run_goes_on_as_if_it_had_not_stopped)
{
    carom_simulation *whole = heap(RESPONSE, 8), *broken = heap(RESPONSE, 8);
    carom_context *context = NULL;
    assert_ok(carom_context_create(
        &(carom_context_options){sizeof(carom_context_options), .progress = until_half}, &context));
    run(whole, 0.2);
    assert_int_equal(carom_simulation_advance(context, broken, 0.2), CAROM_CANCELLED);
    assert_near(carom_simulation_time(broken), 0.1, 1.01 * STEP);
    while (carom_simulation_time(broken) < 0.199) run(broken, STEP);
    assert_same(whole, broken);
    carom_context_destroy(context);
    carom_simulation_destroy(whole);
    carom_simulation_destroy(broken);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(impacts_come_in_order_at_their_own_times),
        UNDER(EVENT, two_balls_and_a_wall_meet_314_times),
        UNDER_EACH(a_contact_begins_bears_the_weight_and_ends),
        UNDER_EACH(bodies_come_and_go_in_a_run),
        UNDER_EACH(a_sleeper_notices_changes_around_it),
        UNDER_EACH(rules_for_pairs_and_filters_are_followed),
        cmocka_unit_test(bad_settings_are_refused_by_name),
        cmocka_unit_test(a_new_rule_for_a_pair_does_not_begin_its_contact_again),
        cmocka_unit_test(a_refused_advance_has_no_events),
        cmocka_unit_test(bad_bodies_and_changes_are_refused_by_name),
        UNDER_EACH(a_body_that_leaves_the_range_of_numbers_stops_the_run),
        UNDER_EACH(threads_do_not_change_the_bits),
        UNDER_EACH(a_cancelled_run_goes_on_as_if_it_had_not_stopped),
    };
    return RUN_TESTS(tests);
}
