/* Soft solids, against the closed forms of elasticity. */
#include "sim/solids.h"

#define JELLY(...) DEFORMABLE(.density = 1000, .thickness = 0.002, __VA_ARGS__)

static lattice box;

static double height_of_layer(const carom_simulation *sim, carom_body body, uint32_t first)
{
    double sum = 0;
    for (uint32_t i = 0; i < box.layer; i++) sum += info_of(sim, body).vertices[first + i].z;
    return sum / box.layer;
}

static void hold_bottom(carom_simulation *sim, carom_body body)
{
    assert_ok(carom_simulation_hold(sim, body, (carom_view){0}, box.layer, (carom_view){0}, STEP));
}

static double volume_of(const carom_simulation *sim, carom_body body)
{
    const carom_deformable_info info = info_of(sim, body);
    double sum = 0;
    for (size_t i = 0; i < 3 * info.triangle_count; i += 3)
        sum += dot(info.vertices[info.triangles[i]], cross(info.vertices[info.triangles[i + 1]],
                                                           info.vertices[info.triangles[i + 2]]));
    return sum / 6;
}

/* The bar hangs from z = 0. It stretches by rho g L^2 / 2 E, and stores a third of its weight times
 * that. Its held end cannot narrow, which makes it a little stiffer, and rubber the most. */
TEST(a_bar_stretches_alike_at_any_modulus_step_and_unit)
{
    static const struct {
        double modulus, ratio, step, unit, damping;
    } cases[] = {{1e6, 0, 0.004, 1, 0.03},
                 {1e6, 0.3, 0.02, 1, 0.03},
                 {1e6, 0.49, 0.001, 1, 0.03},
                 {1e6, 0.3, 0.004, 1000, 0.03},
                 {1e10, 0.3, 0.004, 1, 0.01}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double unit = cases[i].unit, give = cases[i].ratio > 0.4 ? 0.1 : 0.02;
        carom_simulation_options options = carom_simulation_defaults();
        options.step = cases[i].step;
        options.gravity.z = -GRAVITY * unit;
        carom_simulation *sim = NULL;
        assert_ok(carom_simulation_create(&options, &sim));
        lattice_of(&box, ORIGIN, scaled(vec3_of(0.1, 0.1, -1), unit), 2, 12);
        const carom_body bar =
            put_lattice(sim, &box,
                        DEFORMABLE(.mass = 10, .young_modulus = cases[i].modulus / unit,
                                   .poisson_ratio = cases[i].ratio, .damping = cases[i].damping));
        hold_bottom(sim, bar);
        run(sim, 0.4);
        const double stretch = unit * 1000 * GRAVITY / (2 * cases[i].modulus),
                     energy = 10 * GRAVITY * unit * stretch / 3;
        assert_near(-unit - height_of_layer(sim, bar, box.count - box.layer), stretch,
                    give * stretch);
        assert_near(energy_of(sim).elastic, energy, 1.4 * give * energy);
        carom_simulation_destroy(sim);
    }
}

static double sag_of_beam(double ratio)
{
    carom_simulation_options options = carom_simulation_defaults();
    options.gravity = vec3_of(GRAVITY, 0, 0);
    carom_simulation *sim = NULL;
    assert_ok(carom_simulation_create(&options, &sim));
    lattice_of(&box, ORIGIN, vec3_of(0.1, 0.1, 0.5), 4, 20);
    const carom_body beam = put_lattice(
        sim, &box, JELLY(.young_modulus = 3e6, .poisson_ratio = ratio, .damping = 0.06));
    hold_bottom(sim, beam);
    run(sim, 0.4);
    const double sag = info_of(sim, beam).vertices[box.count - 13].x - 0.05;
    carom_simulation_destroy(sim);
    return sag;
}

/* A beam's tip sinks by 3 rho g L^4 / 2 E h^2, whatever the ratio. Linear tetrahedra, four across,
 * are about a tenth too stiff in bending, and the held end stiffens rubber more. */
TEST(rubber_does_not_lock_in_bending)
{
    const double expected = 1.5 * 1000 * GRAVITY * pow(0.5, 4) / (3e6 * 0.01);
    assert_between(sag_of_beam(0.3), 0.85 * expected, 1.05 * expected);
    assert_between(sag_of_beam(0.49), 0.8 * expected, 1.05 * expected);
}

TEST(a_block_carries_a_rigid_weight_of_a_hundred_times_its_mass)
{
    carom_simulation *sim = world(RESPONSE, GRAVITY);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    lattice_of(&box, vec3_of(-0.1, -0.1, 0.002), vec3_splat(0.2), 3, 3);
    const carom_body pad =
        put_lattice(sim, &box,
                    DEFORMABLE(.mass = 1, .young_modulus = 1e6, .thickness = 0.002, .damping = 0.03,
                               .friction = 0.5));
    const carom_body weight =
        put(sim, block(0.3, 0.3, 0.1), vec3_of(0, 0, 0.254), RIGID(.mass = 100, .friction = 0.5));
    run(sim, 0.6);
    const double expected = 100.5 * GRAVITY * 0.2 / (1e6 * 0.04),
                 height = height_of_layer(sim, pad, box.count - box.layer) -
                          height_of_layer(sim, pad, 0);
    assert_near(0.2 - height, expected, 0.05 * expected);
    assert_near_vector(velocity_of(sim, weight), ORIGIN, 1e-3);
    carom_simulation_destroy(sim);
}

/* Its top is held, and taken through its bottom. */
TEST(a_tetrahedron_that_was_turned_inside_out_rights_itself)
{
    const vec3 corners[4] = {{0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0}, {0.03, 0.03, 0.1}};
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, 0);
    carom_body body = 0;
    assert_ok(carom_simulation_add_tetrahedra(
        sim, rows_of(corners), 4, carom_view_u32((uint32_t[]){0, 1, 2, 3}, 4), 1,
        JELLY(.young_modulus = 1e5, .poisson_ratio = 0.45), &body));
    assert_ok(carom_simulation_ignore(sim, body, body, true));
    pin(sim, body, (uint32_t[]){0, 1, 2}, 3);
    const carom_view top = carom_view_u32(&(uint32_t){3}, 1);
    assert_ok(carom_simulation_hold(sim, body, top, 1, rows_of(&(vec3){0.03, 0.03, -0.1}), 0.1));
    run(sim, 0.2);
    assert_true(volume_of(sim, body) < 0);
    assert_ok(carom_simulation_let_go(sim, body, top, 1));
    run(sim, 1);
    assert_near_vector(info_of(sim, body).vertices[3], corners[3], 1e-4);
    carom_simulation_destroy(sim);
}

TEST(foam_that_is_pressed_to_a_fifth_recovers)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    lattice_of(&box, vec3_of(-0.1, -0.1, 0.002), vec3_of(0.2, 0.2, 0.1), 4, 2);
    const carom_body foam = put_lattice(sim, &box, JELLY(.young_modulus = 1e5, .friction = 0.5));
    const carom_body plate =
        put(sim, block(1, 1, 0.02), vec3_of(0, 0, 0.12), RIGID(.friction = 0.5));
    for (int stroke = 0; stroke < 2; stroke++) {
        const carom_pose end = pose_at(vec3_of(0, 0, stroke ? 0.12 : 0.034));
        assert_ok(carom_simulation_steer(sim, plate, &end, 0.3));
        run(sim, 0.4);
        assert_near(volume_of(sim, foam), stroke ? 0.004 : 0.0008, 1e-4);
    }
    carom_simulation_destroy(sim);
}

TEST(a_free_solid_keeps_its_spin)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, 0);
    lattice_of(&box, ORIGIN, vec3_of(0.2, 0.2, 0.05), 2, 1);
    put_lattice(sim, &box,
                JELLY(.young_modulus = 1e6, .poisson_ratio = 0.3, .angular_velocity.z = 10,
                      .damping = 0.1));
    const carom_energy before = energy_of(sim);
    run(sim, 1);
    assert_near_vector(energy_of(sim).angular_momentum, before.angular_momentum,
                       1e-9 * norm(before.angular_momentum));
    assert_near(energy_of(sim).kinetic, before.kinetic, 0.005 * before.kinetic);
    carom_simulation_destroy(sim);
}

/* Soft or stiff, it lands on a corner and tumbles. */
TEST(a_landing_adds_no_energy)
{
    for (int power = 5; power <= 9; power += 2) {
        carom_simulation *sim = world(RESPONSE, GRAVITY);
        put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
        put(sim, ball(0.1), vec3_of(0.15, 0.15, 0), RIGID(.friction = 0.5));
        lattice_of(&box, vec3_of(0, 0, 0.4), vec3_splat(0.1), 2, 2);
        const carom_body body =
            put_lattice(sim, &box,
                        JELLY(.young_modulus = pow(10, power), .poisson_ratio = 0.3,
                              .friction = 0.5, .angular_velocity = {3, 1, 2}));
        const carom_energy start = energy_of(sim);
        for (int i = 0; i < 150; i++) {
            run(sim, STEP);
            const carom_energy now = energy_of(sim);
            assert_between(now.kinetic + now.potential + now.elastic, 0,
                           1.001 * (start.kinetic + start.potential));
            assert_true(lowest_of(sim, body) > 0);
        }
        carom_simulation_destroy(sim);
    }
}

TEST(a_solid_rests_on_a_rug_on_a_slope_and_goes_on_from_a_save)
{
    carom_simulation_options options = carom_simulation_defaults();
    options.gravity.x = 3;
    carom_simulation *sim = NULL, *twin = NULL;
    assert_ok(carom_simulation_create(&options, &sim));
    put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    put_square(sim, vec3_of(0, 0, 0.002), 0.5, 8,
               DEFORMABLE(.mass = 0.02, .thickness = 0.002, .friction = 0.5));
    lattice_of(&box, vec3_of(-0.1, -0.1, 0.004), vec3_of(0.2, 0.2, 0.1), 2, 1);
    const carom_body body =
        put_lattice(sim, &box, JELLY(.young_modulus = 1e6, .poisson_ratio = 0.3, .friction = 0.5));
    run(sim, 0.2);
    const vec3 settled = position_of(sim, body);
    carom_bytes bytes = {0};
    assert_ok(carom_simulation_encode(sim, &bytes));
    assert_ok(carom_simulation_decode(NULL, bytes.items, bytes.count, &twin));
    carom_free(bytes.items);
    run(sim, 0.5);
    run(twin, 0.5);
    assert_near_vector(position_of(sim, body), settled, 5e-4);
    assert_memory_equal(info_of(sim, body).vertices, info_of(twin, body).vertices,
                        box.count * sizeof(vec3));
    carom_simulation_destroy(sim);
    carom_simulation_destroy(twin);
}

/* One has two shells that overlap, and the other has a face missing. */
/* The floor bears both, through a plate that has a hundredth of the solid's mass. */
TEST(a_solid_does_not_push_a_light_plate_into_the_floor)
{
    carom_simulation_options options = carom_simulation_defaults();
    options.response = RESPONSE;
    options.gravity.x = 3;
    carom_simulation *sim = NULL;
    assert_ok(carom_simulation_create(&options, &sim));
    const carom_body floor = put(sim, ground(), ORIGIN, RIGID(.friction = 0.5));
    const carom_body plate =
        put(sim, block(0.3, 0.3, 0.02), vec3_of(0, 0, 0.01), RIGID(.mass = 0.04, .friction = 0.5));
    lattice_of(&box, vec3_of(-0.1, -0.1, 0.022), vec3_of(0.2, 0.2, 0.1), 2, 1);
    put_lattice(sim, &box, JELLY(.young_modulus = 1e6, .poisson_ratio = 0.3, .friction = 0.5));
    run(sim, 0.5);
    assert_near_vector(position_of(sim, plate), vec3_of(0, 0, 0.01), 5e-4);
    carom_body_contacts contacts = {0};
    assert_ok(carom_simulation_contacts(sim, &contacts));
    double borne = 0;
    for (size_t i = 0; i < contacts.count; i++)
        if (contacts.items[i].bodies.a == floor) borne += contacts.items[i].force.z;
    /* A penalty reports the force of its last substep, and not the mean. */
    assert_near(borne / (4.04 * GRAVITY), 1, RESPONSE == CAROM_RESPONSE_PENALTY ? 0.15 : 0.02);
    carom_free(contacts.items);
    carom_simulation_destroy(sim);
}

TEST(a_flawed_mesh_is_filled_and_stands)
{
    for (int holed = 0; holed < 2; holed++) {
        soup mesh = {0};
        soup_add_torus(&mesh, 0.1, 0.04, 12, 6);
        if (!holed) soup_add_torus(&mesh, 0.13, 0.03, 10, 5);
        carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
        put(sim, ground(), vec3_of(0, 0, -0.06), RIGID(.friction = 0.5));
        const vec3 *corners = mesh.triangles->corners;
        const uint32_t count = 3 * (mesh.count - (uint32_t)holed);
        uint32_t indices[3 * 244];
        for (uint32_t i = 0; i < count; i++) indices[i] = i;
        const carom_elements elements = {sizeof elements, .triangles = carom_view_u32(indices, 3),
                                         .triangle_count = count / 3};
        carom_body body = 0;
        assert_ok(carom_simulation_add_deformable(sim, rows_of(corners), count, &elements,
                                                  JELLY(.young_modulus = 3e5, .poisson_ratio = 0.3),
                                                  &body));
        assert_int_equal(info_of(sim, body).vertex_count, count);
        run(sim, 0.3);
        const vec3 shift = sub(info_of(sim, body).vertices[0], corners[0]);
        assert_near(shift.z, -0.023, 0.003);
        for (size_t i = 0; i < count; i++)
            assert_near_vector(sub(info_of(sim, body).vertices[i], corners[i]), shift, 0.002);
        soup_free(&mesh);
        carom_simulation_destroy(sim);
    }
}

TEST(bad_solids_are_refused_by_their_cause)
{
    carom_simulation *sim = world(CAROM_RESPONSE_IMPULSE, GRAVITY);
    lattice_of(&box, ORIGIN, vec3_splat(1), 1, 1);
    const struct {
        const carom_deformable_options *options;
        const char *cause;
    } cases[] = {{JELLY(.young_modulus = 0), "young_modulus"},
                 {JELLY(.young_modulus = NAN), "young_modulus"},
                 {JELLY(.young_modulus = 1, .poisson_ratio = 0.5), "poisson_ratio"},
                 {JELLY(.young_modulus = 1, .stretch_limit = 1), "stretch_limit"},
                 {DEFORMABLE(.young_modulus = 1), "a mass or a density"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(add_lattice(sim, &box, cases[i].options, NULL), CAROM_INVALID_INPUT,
                     cases[i].cause);
    box.tetrahedra[2][3] = 8;
    assert_fails(add_lattice(sim, &box, JELLY(.young_modulus = 1), NULL), CAROM_INVALID_INPUT,
                 "index 8");
    box.tetrahedra[2][3] = box.tetrahedra[2][0];
    assert_fails(add_lattice(sim, &box, JELLY(.young_modulus = 1), NULL), CAROM_INVALID_INPUT,
                 "tetrahedron 2 is flat");
    carom_simulation_destroy(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bar_stretches_alike_at_any_modulus_step_and_unit),
        cmocka_unit_test(rubber_does_not_lock_in_bending),
        UNDER_EACH(a_block_carries_a_rigid_weight_of_a_hundred_times_its_mass),
        cmocka_unit_test(a_tetrahedron_that_was_turned_inside_out_rights_itself),
        cmocka_unit_test(foam_that_is_pressed_to_a_fifth_recovers),
        cmocka_unit_test(a_free_solid_keeps_its_spin),
        UNDER_EACH(a_landing_adds_no_energy),
        cmocka_unit_test(a_solid_rests_on_a_rug_on_a_slope_and_goes_on_from_a_save),
        UNDER_EACH(a_solid_does_not_push_a_light_plate_into_the_floor),
        cmocka_unit_test(a_flawed_mesh_is_filled_and_stands),
        cmocka_unit_test(bad_solids_are_refused_by_their_cause),
    };
    return RUN_TESTS(tests);
}
