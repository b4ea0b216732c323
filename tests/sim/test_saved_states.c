/* A saved simulation goes on with the same bits, and damage to one is refused. */
#include "io/saved/checksum.h"
#include "sim/sheets.h"

/* It has a sleeper, a steered body, a force, a rule, a free slot and a shared shape. */
static carom_simulation *busy_world(carom_response response, bool cloth)
{
    generator random = seeded(1);
    carom_simulation *sim = world(response, GRAVITY);
    const carom_body wall = put(sim, ground(), ORIGIN, RIGID(.friction = 0.5, .name = "floor"));
    const carom_body sleeper =
        put(sim, block(0.1, 0.1, 0.1), vec3_of(0.6, 0, 0.05), RIGID(.mass = 1));
    const carom_body gone = put(sim, ball(0.1), vec3_of(9, 9, 9), NULL);
    const carom_body pusher = put(sim, ball(0.1), vec3_of(1, 0, 0.05), NULL);
    run(sim, 0.4);
    assert_true(state_of(sim, sleeper).asleep);
    carom_shape *const shapes[] = {block(0.1, 0.12, 0.15), ball(0.06),
                                   cloth ? ball(0.05) : ring(0.07)};
    for (int i = 0; i < (cloth ? 2 : 5); i++) {
        carom_pose pose = random_pose(&random, 0.02);
        pose.position.z = 0.12 + 0.2 * i;
        const carom_body body = put_posed(sim, carom_shape_retain(shapes[i % 3]), pose,
                                          RIGID(.density = 300, .friction = 0.4, .restitution = 0.3,
                                                .angular_velocity = random_point(&random, 3)));
        if (i == 0) assert_ok(carom_simulation_set_pair(sim, wall, body, 0.6, 0.9));
        if (i == 1)
            assert_ok(
                carom_simulation_set_force(sim, body, vec3_of(0.1, 0, 0), vec3_of(0, 0, 1e-3)));
    }
    for (int i = 0; i < 3; i++) carom_shape_release(shapes[i]);
    if (cloth) {
        sheet square = {0};
        sheet_add_level(&square, vec3_of(0, 0, 0.23), 0.4, 5);
        const carom_body body =
            put_sheet(sim, &square, DEFORMABLE(.mass = 0.1, .thickness = 0.004, .friction = 0.4));
        pin(sim, body, (uint32_t[]){0, 4, 20}, 3);
        assert_ok(carom_simulation_hold(sim, body, carom_view_u32(&(uint32_t){24}, 1), 1,
                                        rows_of(&(vec3){0.15, 0.15, 0.3}), 0.31));
    }
    assert_ok(
        carom_simulation_steer(sim, pusher, &(carom_pose){{0.7, 0, 0.05}, {1, 0, 0, 1}}, 0.35));
    assert_ok(carom_simulation_remove(sim, gone));
    return sim;
}

static carom_bytes saved(const carom_simulation *sim)
{
    carom_bytes bytes = {0};
    assert_ok(carom_simulation_encode(sim, &bytes));
    return bytes;
}

/* Through the public interface, so that what the format leaves out shows. */
static void assert_same_course(const carom_simulation *a, const carom_simulation *b)
{
    carom_body_states states = {0};
    assert_ok(carom_simulation_states(a, &states));
    for (size_t i = 0; i < states.count; i++) {
        const carom_body_state *own = &states.items[i], other = state_of(b, own->body);
        assert_near_vector(own->pose.position, other.pose.position, 0);
        assert_memory_equal(own, &other, offsetof(carom_body_state, name));
        assert_string_equal(own->name, other.name);
        assert_int_equal(own->asleep, other.asleep);
        if (own->kind == CAROM_BODY_DEFORMABLE)
            assert_memory_equal(info_of(a, own->body).vertices, info_of(b, own->body).vertices,
                                own->vertex_count * sizeof(vec3));
    }
    carom_free(states.items);
    for (carom_event_kind kind = CAROM_EVENT_IMPACT; kind <= CAROM_EVENT_CROSSED; kind++)
        assert_int_equal(events_of(a, kind, NULL, 0), events_of(b, kind, NULL, 0));
}

static void check_restoring(carom_response response, bool cloth)
{
    carom_simulation *sim = busy_world(response, cloth);
    for (int i = 0; i < 24; i++) {
        const carom_bytes bytes = saved(sim);
        carom_simulation *copy = NULL;
        assert_ok(carom_simulation_decode(NULL, bytes.items, bytes.count, &copy));
        const carom_bytes again = saved(copy);
        assert_true(again.count == bytes.count && !memcmp(again.items, bytes.items, bytes.count));
        if (i == 9)
            assert_int_equal(put(sim, ball(0.1), vec3_of(3, 0, 0.1), RIGID(.mass = 1)),
                             put(copy, ball(0.1), vec3_of(3, 0, 0.1), RIGID(.mass = 1)));
        run(sim, 0.021);
        run(copy, 0.021);
        assert_same_course(sim, copy);
        carom_free(bytes.items);
        carom_free(again.items);
        carom_simulation_destroy(copy);
    }
    carom_simulation_destroy(sim);
}

TEST(rigid_bodies_go_on_with_the_same_bits)
{
    check_restoring(RESPONSE, false);
}

TEST(cloth_goes_on_with_the_same_bits)
{
    check_restoring(RESPONSE, true);
}

TEST(an_empty_simulation_keeps_its_settings)
{
    const carom_simulation_options options = {
        sizeof options, CAROM_RESPONSE_PENALTY, 0.01, {1, 2, 3}, 4, 1, 0.5, 6, 7, 0};
    carom_simulation *sim = NULL;
    assert_ok(carom_simulation_create(&options, &sim));
    run(sim, 0.5);
    const carom_bytes bytes = saved(sim);
    carom_simulation_destroy(sim);
    assert_ok(carom_simulation_decode(NULL, bytes.items, bytes.count, &sim));
    carom_simulation_options read = {.size = sizeof read};
    assert_ok(carom_simulation_get_options(sim, &read));
    assert_memory_equal(&read, &options, sizeof read);
    assert_near(carom_simulation_time(sim), 0.5, 1e-15);
    carom_simulation_destroy(sim);
    carom_free(bytes.items);
}

static carom_bytes sample(carom_response response, bool cloth)
{
    carom_simulation *sim = busy_world(response, cloth);
    run(sim, 0.2);
    const carom_bytes bytes = saved(sim);
    carom_simulation_destroy(sim);
    return bytes;
}

static void reseal(carom_bytes bytes)
{
    const uint32_t checksum = crm_checksum(bytes.items, bytes.count - 4);
    for (size_t i = 0; i < 4; i++)
        bytes.items[bytes.count - 4 + i] = (unsigned char)(checksum >> (8 * i));
}

TEST(damage_is_refused_and_named)
{
    const carom_bytes bytes = sample(CAROM_RESPONSE_IMPULSE, true);
    carom_simulation *sim = NULL;
    for (size_t size = 1; size < bytes.count; size += 13)
        assert_fails(carom_simulation_decode(NULL, bytes.items, size, &sim), CAROM_BAD_FILE,
                     "cut short");
    for (size_t at = 24; at < bytes.count; at += 13) {
        bytes.items[at] ^= 4;
        assert_fails(carom_simulation_decode(NULL, bytes.items, bytes.count, &sim), CAROM_BAD_FILE,
                     "damaged");
        bytes.items[at] ^= 4;
    }
    assert_fails(carom_simulation_decode(NULL, "solid cube", 10, &sim), CAROM_BAD_FILE,
                 "not a simulation");
    bytes.items[8]++;
    reseal(bytes);
    assert_fails(carom_simulation_decode(NULL, bytes.items, bytes.count, &sim), CAROM_BAD_FILE,
                 "newer");
    assert_null(sim);
    carom_free(bytes.items);
}

/* Damage under a right checksum: whatever is accepted can be stepped, or says why not. */
TEST(altered_contents_do_no_harm)
{
    generator random = seeded(2);
    for (int cloth = 0; cloth < 2; cloth++) {
        const carom_bytes bytes = sample(RESPONSE, cloth);
        long refused = 0;
        for (long i = 0; i < cases(150); i++) {
            unsigned char *byte =
                &bytes.items[24 + random_below(&random, (uint32_t)bytes.count - 28)];
            const unsigned char original = *byte;
            *byte = (unsigned char)random_bits(&random);
            reseal(bytes);
            carom_simulation *sim = NULL;
            const carom_status status =
                carom_simulation_decode(NULL, bytes.items, bytes.count, &sim);
            *byte = original;
            assert_int_equal(status, sim ? CAROM_OK : CAROM_BAD_FILE);
            refused += !sim;
            if (sim && carom_simulation_advance(NULL, sim, STEP) == CAROM_OK)
                assert_true(energy_of(sim).kinetic >= 0);
            carom_simulation_destroy(sim);
        }
        assert_true(refused > 0);
        carom_free(bytes.items);
    }
}

static void assert_loads(const carom_simulation *sim)
{
    carom_bytes bytes = saved(sim);
    carom_simulation *copy = NULL;
    assert_ok(carom_simulation_decode(NULL, bytes.items, bytes.count, &copy));
    carom_simulation_destroy(copy);
    carom_free(bytes.items);
}

TEST(no_call_leaves_a_rigid_body_that_cannot_be_loaded)
{
    carom_simulation *sim = world(RESPONSE, 0);
    const carom_body bat = put(sim, ball(1), ORIGIN, RIGID(.velocity.x = 9e49, .restitution = 1));
    const carom_body mote =
        put(sim, ball(1), vec3_of(2, 0, 0), RIGID(.mass = 1e-9, .restitution = 1));
    put(sim, ball(1), vec3_splat(1e50), RIGID(.center_of_mass = &(vec3){1e50, 0, 0}));
    assert_fails(carom_simulation_steer(sim, bat, &(carom_pose){{9, 0, 0}, {1, 0, 0, 0}}, 1e-50),
                 CAROM_INVALID_INPUT, "velocity");
    assert_fails(carom_simulation_strike(sim, mote, vec3_splat(1e49), NULL), CAROM_INVALID_INPUT,
                 "velocity");
    assert_loads(sim);
    assert_fails(carom_simulation_advance(NULL, sim, STEP), CAROM_CONFLICT, "too fast");
    assert_loads(sim);
    carom_simulation_destroy(sim);
}

TEST(cloth_without_area_falls_and_can_be_loaded)
{
    static const double widths[] = {1e3, 1e-160, 1e-320};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        carom_simulation *sim = world(CAROM_RESPONSE_PENALTY, GRAVITY);
        const sheet line = {
            {{0, 0, 0}, {widths[i] / 2, 0, 0}, {widths[i], 0, 0}}, {{0, 1, 2}}, 3, 1};
        const carom_body body = put_sheet(sim, &line, DEFORMABLE(.mass = 1));
        assert_loads(sim);
        run(sim, STEP);
        assert_near(velocity_of(sim, body).z, -GRAVITY * STEP, 1e-9);
        carom_simulation_destroy(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(rigid_bodies_go_on_with_the_same_bits),
        UNDER_EACH(cloth_goes_on_with_the_same_bits),
        cmocka_unit_test(an_empty_simulation_keeps_its_settings),
        cmocka_unit_test(damage_is_refused_and_named),
        UNDER_EACH(altered_contents_do_no_harm),
        UNDER_EACH(no_call_leaves_a_rigid_body_that_cannot_be_loaded),
        cmocka_unit_test(cloth_without_area_falls_and_can_be_loaded),
    };
    return RUN_TESTS(tests);
}
