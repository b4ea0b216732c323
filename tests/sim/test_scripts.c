/* Paths that a simulation follows by itself. */
#include "sim/worlds.h"

static const carom_keyframe PATH[] = {{0, {{0, 0, 0}, {1, 0, 0, 0}}},
                                      {1, {{2, 0, 0}, {0, 0, 0, 3}}}};

TEST(a_body_follows_its_keyframes_and_then_stays)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const carom_body body = put(sim, block(1, 1, 1), vec3_splat(0), RIGID(.friction = 0));
    assert_ok(carom_simulation_script(
        sim, body, &(carom_script){sizeof(carom_script), .keyframes = PATH, .keyframe_count = 2}));
    run(sim, 0.5);
    const carom_pose halfway = state_of(sim, body).pose;
    assert_near_vector(halfway.position, vec3_of(1, 0, 0), 1e-12);
    assert_near(fabs(halfway.rotation.z), sqrt(0.5), 1e-12);
    run(sim, 1);
    assert_near_vector(state_of(sim, body).pose.position, vec3_of(2, 0, 0), 1e-12);
    assert_near_vector(velocity_of(sim, body), vec3_splat(0), 0);
    carom_simulation_destroy(sim);
}

TEST(a_script_that_cannot_be_followed_is_refused)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    const carom_body fixed = put(sim, block(1, 1, 1), vec3_splat(0), RIGID(.friction = 0)),
                     heavy = put(sim, block(1, 1, 1), vec3_of(5, 0, 0), RIGID(.mass = 1));
    const carom_keyframe backwards[] = {PATH[1], PATH[0]};
    carom_script plan = {sizeof plan, .keyframes = PATH, .keyframe_count = 2};
    assert_fails(carom_simulation_script(sim, heavy, &plan), CAROM_INVALID_INPUT, "has a mass");
    plan.keyframes = backwards;
    assert_fails(carom_simulation_script(sim, fixed, &plan), CAROM_INVALID_INPUT,
                 "must be finite and rise");
    plan = (carom_script){sizeof plan, .vertices = carom_view_u32(&(uint32_t){0}, 1),
                          .vertex_count = 1};
    assert_fails(carom_simulation_script(sim, fixed, &plan), CAROM_INVALID_INPUT, "is rigid");
    carom_simulation_destroy(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(a_body_follows_its_keyframes_and_then_stays),
        UNDER(IMPULSE, a_script_that_cannot_be_followed_is_refused),
    };
    return RUN_TESTS(tests);
}
