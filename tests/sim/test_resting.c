/* Bodies that are hard to bring to rest. */
#include "sim/worlds.h"

/* Its contact patches are wide, and only their middles touch. */
TEST(a_finely_curved_mesh_rests_on_its_lowest_points)
{
    soup mesh = {0};
    soup_add_torus(&mesh, 0.1, 0.04, 64, 48);
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, block(2, 2, 1), vec3_of(0, 0, -0.5), RIGID(.friction = 0.5));
    const carom_body body = put(sim, soup_shape(&mesh, CAROM_FILL_AUTO), vec3_of(0, 0, 0.05),
                                RIGID(.mass = 1, .friction = 0.5));
    run(sim, 1);
    assert_near(position_of(sim, body).z, 0.04, 1e-3);
    assert_near(norm(velocity_of(sim, body)), 0, 2e-3);
    carom_simulation_destroy(sim);
    soup_free(&mesh);
}

TEST(a_light_block_bears_one_a_thousand_times_as_heavy)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    put(sim, block(0.2, 0.2, 0.2), vec3_of(0, 0, 0.1), RIGID(.mass = 1, .friction = 0.5));
    const carom_body top =
        put(sim, block(0.2, 0.2, 0.2), vec3_of(0, 0, 0.3), RIGID(.mass = 1000, .friction = 0.5));
    for (int i = 0; i < 100; i++) {
        run(sim, STEP);
        assert_near_vector(position_of(sim, top), vec3_of(0, 0, 0.3), 1e-3);
    }
    carom_simulation_destroy(sim);
}

static carom_shape *square(double half)
{
    soup mesh = {0};
    soup_add_quad(&mesh, vec3_of(-half, -half, 0), vec3_of(half, -half, 0), vec3_of(half, half, 0),
                  vec3_of(-half, half, 0));
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    soup_free(&mesh);
    return shape;
}

TEST(a_plate_with_no_thickness_rests_on_another)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, square(1), ORIGIN, RIGID(.friction = 0.5));
    const carom_body plate =
        put(sim, square(0.1), vec3_of(0.3, 0, 0.02), RIGID(.mass = 1, .friction = 0.5));
    run(sim, 1);
    assert_between(position_of(sim, plate).z, 0, 1e-3);
    carom_simulation_destroy(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER_EACH(a_finely_curved_mesh_rests_on_its_lowest_points),
        UNDER(IMPULSE, a_light_block_bears_one_a_thousand_times_as_heavy),
        UNDER(EVENT, a_light_block_bears_one_a_thousand_times_as_heavy),
        UNDER(IMPULSE, a_plate_with_no_thickness_rests_on_another),
        UNDER(EVENT, a_plate_with_no_thickness_rests_on_another),
    };
    return RUN_TESTS(tests);
}
