/* The contact callback, and the scene of a running simulation. */
#include "sim/worlds.h"

typedef struct belt {
    carom_body body;
    vec3 velocity;
} belt;

static bool run_belt(void *user, carom_contact_patch *patch)
{
    const belt *own = user;
    if (patch->bodies.a == own->body) patch->surface_velocity_a = own->velocity;
    if (patch->bodies.b == own->body) patch->surface_velocity_b = own->velocity;
    return true;
}

TEST(a_belt_brings_a_parcel_up_to_speed_by_its_friction)
{
    for (int belt_first = 0; belt_first < 2; belt_first++) {
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        belt own = {.velocity = {0.6, 0.8, 0}};
        carom_body parcel = CAROM_NO_BODY;
        for (int i = 0; i < 2; i++) {
            if (i == belt_first)
                parcel = put(sim, block(0.4, 0.4, 0.1), vec3_of(0, 0, 0.05),
                             RIGID(.mass = 2, .friction = 0.2));
            else
                own.body = put(sim, block(9, 9, 1), vec3_of(0, 0, -0.5), RIGID(.friction = 0.2));
        }
        run(sim, 2);
        assert_true(state_of(sim, parcel).asleep);
        assert_ok(carom_simulation_set_contact_callback(sim, run_belt, &own));
        run(sim, 0.25);
        assert_near_vector(velocity_of(sim, parcel), scaled(own.velocity, 0.2 * GRAVITY / 4),
                           0.005);
        run(sim, 1);
        assert_near_vector(velocity_of(sim, parcel), own.velocity, 1e-4);
        carom_simulation_destroy(sim);
    }
}

static bool hold_from_above(void *user, carom_contact_patch *patch)
{
    (void)user;
    return patch->normal.z > 0.9 && patch->distances[0] > -0.08 && patch->velocity.z < 0.1;
}

TEST(a_body_jumps_through_a_platform_and_lands_on_it)
{
    const double speeds[] = {5, 9, 60};
    for (size_t i = 0; i < 2 * COUNT_OF(speeds); i++) {
        const double speed = speeds[i / 2];
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        put(sim, block(4, 4, 0.1), vec3_of(0, 0, 0.95), NULL);
        const carom_body body = put(sim, i % 2 ? ball(0.1) : block(0.2, 0.2, 0.2), ORIGIN,
                                    RIGID(.mass = 1, .velocity.z = speed));
        assert_ok(carom_simulation_set_contact_callback(sim, hold_from_above, NULL));
        run(sim, speed / GRAVITY);
        assert_near(position_of(sim, body).z, speed * speed / (2 * GRAVITY), 1e-9);
        assert_int_equal(events_of(sim, CAROM_EVENT_IMPACT, NULL, 0), 0);
        assert_int_equal(events_of(sim, CAROM_EVENT_CRUSHED, NULL, 0), 0);
        run(sim, speed / GRAVITY + 0.5);
        assert_near(position_of(sim, body).z, 1.1, 0.002);
        carom_simulation_destroy(sim);
    }
}

static bool set_restitution(void *user, carom_contact_patch *patch)
{
    assert_near_vector(patch->normal, vec3_of(0, 0, 1), 1e-12);
    assert_near(patch->points[0].x, 3, 1e-12);
    patch->restitution = *(const double *)user;
    return true;
}

TEST(a_patch_bounces_as_the_callback_says)
{
    carom_simulation *sim = world(RESPONSE, 0);
    put(sim, ground(), ORIGIN, NULL);
    const carom_body body =
        put(sim, ball(0.1), vec3_of(3, 0, 0.2), RIGID(.mass = 1, .velocity.z = -2));
    double restitution = 2;
    assert_ok(carom_simulation_set_contact_callback(sim, set_restitution, &restitution));
    assert_fails(carom_simulation_advance(NULL, sim, 0.1), CAROM_INVALID_INPUT,
                 "callback for body 0 and body 1, the restitution is 2");
    restitution = 0.75;
    run(sim, 0.1);
    assert_near(velocity_of(sim, body).z, 1.5, 0.05);
    carom_simulation_destroy(sim);
}

TEST(a_scene_names_the_bodies_by_their_handles)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, 0);
    const carom_body_options filter = {.size = sizeof filter, .groups = 4, .padding = 0.25};
    const carom_body floor = put(sim, ground(), ORIGIN, NULL);
    const carom_body body =
        put(sim, ball(1), vec3_of(0, 0, 3), RIGID(.mass = 1, .velocity.x = 5, .filter = &filter));
    run(sim, 1);
    carom_scene *scene = NULL;
    assert_ok(carom_simulation_scene(sim, &scene));
    carom_simulation_destroy(sim);
    for (uint64_t mask = 1; mask <= 5; mask += 4) {
        carom_ray_hit hit;
        assert_ok(carom_scene_raycast(scene, mask, vec3_of(5, 0, 9), vec3_of(0, 0, -1), 99, &hit));
        assert_int_equal(hit.user, mask == 1 ? floor : body);
        assert_near(hit.distance, mask == 1 ? 9 : 5, 1e-9);
    }
    carom_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(a_belt_brings_a_parcel_up_to_speed_by_its_friction),
        UNDER_EACH(a_body_jumps_through_a_platform_and_lands_on_it),
        UNDER_EACH(a_patch_bounces_as_the_callback_says),
        cmocka_unit_test(a_scene_names_the_bodies_by_their_handles),
    };
    return RUN_TESTS(tests);
}
