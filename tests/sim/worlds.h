/* Short ways to set up and read a simulation. Each asserts that it worked. */
#ifndef TESTS_SIM_WORLDS_H
#define TESTS_SIM_WORLDS_H

#include "math/rotation.h"
#include "support/meshes.h"

/* An entry of a cmocka array, or three, for a test that reads RESPONSE. */
#define UNDER(response, test)                                                                      \
    {                                                                                              \
#test " under " #response, test, NULL, NULL, &(carom_response)                             \
        {                                                                                          \
            CAROM_RESPONSE_##response                                                              \
        }                                                                                          \
    }
#define UNDER_EACH(test) UNDER(IMPULSE, test), UNDER(PENALTY, test), UNDER(EVENT, test)
#define RESPONSE (*(const carom_response *)*state)

#define RIGID(...) (&(carom_rigid_options){.size = sizeof(carom_rigid_options), __VA_ARGS__})
#define DEFORMABLE(...)                                                                            \
    (&(carom_deformable_options){.size = sizeof(carom_deformable_options), __VA_ARGS__})

#define assert_near_vector(value, expected, tolerance)                                             \
    assert_near(norm(sub((value), (expected))), 0, tolerance)
#define assert_between(value, low, high)                                                           \
    assert_near(value, ((low) + (high)) / 2.0, ((high) - (low)) / 2.0)

static const double GRAVITY = 9.81, STEP = 0.004;
static const vec3 ORIGIN = {0, 0, 0};

static inline carom_simulation *world(carom_response response, double gravity)
{
    carom_simulation_options options = carom_simulation_defaults();
    options.response = response;
    options.gravity.z = -gravity;
    carom_simulation *sim = NULL;
    assert_ok(carom_simulation_create(&options, &sim));
    return sim;
}

static inline carom_shape *ball(double radius)
{
    carom_shape *shape = NULL;
    assert_ok(carom_sphere_create(radius, &shape));
    return shape;
}

static inline carom_shape *block(double x, double y, double z)
{
    carom_shape *shape = NULL;
    assert_ok(carom_box_create(vec3_of(x, y, z), &shape));
    return shape;
}

static inline carom_shape *ground(void)
{
    carom_shape *shape = NULL;
    assert_ok(carom_halfspace_create(&shape));
    return shape;
}

/* A concave mesh about the z axis, with a tube of a quarter of its radius. */
static inline carom_shape *ring(double radius)
{
    soup mesh = {0};
    soup_add_torus(&mesh, radius, radius / 4, 8, 4);
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    soup_free(&mesh);
    return shape;
}

/* These hand the shape over to the simulation. */
static inline carom_body put_posed(carom_simulation *sim, carom_shape *shape, carom_pose pose,
                                   const carom_rigid_options *options)
{
    carom_body body = 0;
    assert_ok(carom_simulation_add(sim, shape, &pose, options, &body));
    carom_shape_release(shape);
    return body;
}

static inline carom_body put(carom_simulation *sim, carom_shape *shape, vec3 position,
                             const carom_rigid_options *options)
{
    return put_posed(sim, shape, pose_at(position), options);
}

static inline void run(carom_simulation *sim, double duration)
{
    assert_ok(carom_simulation_advance(NULL, sim, duration));
}

static inline carom_body_state state_of(const carom_simulation *sim, carom_body body)
{
    carom_body_state state;
    assert_ok(carom_simulation_state(sim, body, &state));
    return state;
}

static inline vec3 position_of(const carom_simulation *sim, carom_body body)
{
    return state_of(sim, body).center_of_mass;
}

static inline vec3 velocity_of(const carom_simulation *sim, carom_body body)
{
    return state_of(sim, body).velocity;
}

static inline carom_energy energy_of(const carom_simulation *sim)
{
    carom_energy energy;
    assert_ok(carom_simulation_energy(sim, &energy));
    return energy;
}

/* Counts the latest events of a kind, and copies as many as there is room for. */
static inline size_t events_of(const carom_simulation *sim, carom_event_kind kind,
                               carom_event *found, size_t room)
{
    const carom_event *events = NULL;
    size_t count = 0, total = 0;
    assert_ok(carom_simulation_events(sim, &events, &count));
    for (size_t i = 0; i < count; i++) {
        assert_true(i == 0 || events[i - 1].time <= events[i].time);
        if (events[i].kind == kind && total++ < room) found[total - 1] = events[i];
    }
    return total;
}

#endif
