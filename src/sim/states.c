/* Reading and changing how bodies stand and move. */
#include "base/options.h"
#include "base/sort.h"
#include "sim/deformable/system.h"
#include "sim/simulation.h"

static carom_body_state state_of(const sim_body *body)
{
    carom_body_state state = {.pose = {placement_of(body).frame.origin, body->now.rotation},
                              .velocity = body->now.velocity,
                              .angular_velocity = body->now.spin,
                              .center_of_mass = body->now.position,
                              .mass = body->mass,
                              .body = body->handle,
                              .user = body->filter.user,
                              .order = body->serial,
                              .name = body->name ? body->name : "",
                              .shape = body->shape,
                              .kind = body->mass > 0 ? CAROM_BODY_DYNAMIC : CAROM_BODY_FIXED,
                              .asleep = body->asleep,
                              .sensor = body->sensor};
    if (body->soft) crm_describe_soft_body(body->soft, &state);
    return state;
}

carom_status carom_simulation_state(const carom_simulation *simulation, carom_body body,
                                    carom_body_state *state)
{
    REQUIRE(state);
    sim_body *own = NULL;
    TRY(crm_find_sim_body(simulation, body, &own));
    *state = state_of(own);
    return CAROM_OK;
}

carom_status carom_simulation_states(const carom_simulation *simulation, carom_body_states *states)
{
    REQUIRE(simulation);
    REQUIRE(states);
    states->count = 0;
    const sim_body *bodies = simulation->bodies.items;
    keyed *order = NULL;
    size_t count = 0;
    TRY(LIST_RESERVE(states, simulation->bodies.count));
    TRY(ALLOCATE(order, simulation->bodies.count));
    for (size_t i = 0; i < simulation->bodies.count; i++)
        if (is_in_use(&bodies[i])) order[count++] = (keyed){bodies[i].serial, i};
    const carom_status status = crm_sort_keyed(order, count);
    for (size_t i = 0; i < count && status == CAROM_OK; i++)
        states->items[states->count++] = state_of(&bodies[order[i].value]);
    carom_free(order);
    return status;
}

carom_status carom_simulation_filter(const carom_simulation *simulation, carom_body body,
                                     carom_body_options *filter)
{
    REQUIRE(filter);
    sim_body *own = NULL;
    TRY(crm_find_sim_body(simulation, body, &own));
    return WRITE_OPTIONS(carom_body_options, &own->filter, filter);
}

static carom_status fill_scene(const carom_simulation *sim, carom_body_states *states,
                               carom_scene **scene)
{
    TRY(carom_simulation_states(sim, states));
    TRY(carom_scene_create(scene));
    for (const carom_body_state *own = states->items; own < states->items + states->count; own++) {
        carom_body_options filter = sim->bodies.items[slot_of(own->body)].filter;
        filter.size = sizeof filter;
        filter.user = own->body;
        if (own->shape) TRY(carom_scene_add(*scene, own->shape, &own->pose, &filter, NULL));
    }
    return CAROM_OK;
}

carom_status carom_simulation_scene(const carom_simulation *simulation, carom_scene **scene)
{
    REQUIRE(scene);
    carom_scene *made = NULL;
    carom_body_states states = {0};
    const carom_status status = fill_scene(simulation, &states, &made);
    carom_free(states.items);
    if (status != CAROM_OK) carom_scene_destroy(made);
    *scene = status == CAROM_OK ? made : NULL;
    return status;
}

static carom_status find_rigid(const carom_simulation *sim, carom_body handle, sim_body **body)
{
    TRY(crm_find_sim_body(sim, handle, body));
    return (*body)->shape ? CAROM_OK
                          : FAIL(CAROM_INVALID_INPUT, "the body is deformable, not rigid");
}

static carom_status find_dynamic(const carom_simulation *sim, carom_body handle, sim_body **body)
{
    TRY(find_rigid(sim, handle, body));
    return (*body)->mass > 0
               ? CAROM_OK
               : FAIL(CAROM_INVALID_INPUT, "the body has no mass, so no force moves it");
}

/* Two bodies without mass have a pair only once one of them moves. */
static void note_start(carom_simulation *sim, const sim_body *body)
{
    sim->pairs_are_stale |= body->mass == 0 && !is_active(body);
}

carom_status carom_simulation_set_state(carom_simulation *simulation, carom_body body,
                                        const carom_pose *pose, const carom_vec3 *velocity,
                                        const carom_vec3 *angular_velocity)
{
    carom_simulation *sim = simulation;
    sim_body *own = NULL;
    placement at;
    TRY(find_rigid(sim, body, &own));
    TRY(crm_place(pose, "pose", &at));
    if (velocity) TRY(crm_check_vector(*velocity, "velocity"));
    if (angular_velocity) TRY(crm_check_vector(*angular_velocity, "angular velocity"));
    crm_end_scripts(&own->scripts);
    crm_wake(sim, own);
    note_start(sim, own);
    if (velocity) own->now.velocity = *velocity;
    if (angular_velocity) own->now.spin = *angular_velocity;
    if (velocity || angular_velocity) own->stop_time = INFINITY;
    if (!pose) return CAROM_OK;
    own->now.position = transform_point(&at.frame, own->centre);
    own->now.rotation = quat_unit(at.rotation);
    own->placed = true;
    crm_refresh_body(own, sim->options.gravity);
    for (size_t i = 0; i < sim->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[i];
        const uint32_t slot = (uint32_t)body;
        if (pair->a == slot || pair->b == slot)
            crm_wake(sim, &sim->bodies.items[pair->a ^ pair->b ^ slot]);
    }
    return CAROM_OK;
}

carom_status crm_steer(carom_simulation *sim, sim_body *body, const carom_pose *pose,
                       double duration)
{
    placement at;
    TRY(crm_place(pose, "pose", &at));
    TRY(crm_check_duration(duration));
    if (body->mass > 0)
        return FAIL(CAROM_INVALID_INPUT, "the body has a mass, so it cannot be steered");
    const vec3 shift = sub(transform_point(&at.frame, body->centre), body->now.position);
    const vec3 turn = turn_of(quat_after(at.rotation, quat_inverse(body->now.rotation)));
    /* What is left of an earlier way by rounding must not keep sleepers awake. */
    const bool there =
        norm(turn) <= ROUNDINGS(128) &&
        norm(shift) <= ROUNDINGS(128) * (norm(body->now.position) + norm(body->centre));
    const vec3 velocity = scaled(shift, there ? 0 : 1 / duration);
    TRY(crm_check_vector(velocity, "velocity that it needs to arrive in time"));
    if (!there) note_start(sim, body);
    body->now.velocity = velocity;
    body->now.spin = scaled(turn, there ? 0 : 1 / duration);
    body->stop_time = sim->time + duration;
    return CAROM_OK;
}

carom_status carom_simulation_steer(carom_simulation *simulation, carom_body body,
                                    const carom_pose *pose, double duration)
{
    sim_body *own = NULL;
    TRY(find_rigid(simulation, body, &own));
    TRY(crm_steer(simulation, own, pose, duration));
    crm_end_scripts(&own->scripts);
    return CAROM_OK;
}

carom_status carom_simulation_set_force(carom_simulation *simulation, carom_body body,
                                        carom_vec3 force, carom_vec3 torque)
{
    sim_body *own = NULL;
    TRY(find_dynamic(simulation, body, &own));
    TRY(crm_check_vector(force, "force"));
    TRY(crm_check_vector(torque, "torque"));
    if (vec3_equal(force, own->user.force) && vec3_equal(torque, own->user.torque)) return CAROM_OK;
    own->user = (load){force, torque};
    crm_wake(simulation, own);
    crm_refresh_body(own, simulation->options.gravity);
    return CAROM_OK;
}

carom_status carom_simulation_strike(carom_simulation *simulation, carom_body body,
                                     carom_vec3 impulse, const carom_vec3 *point)
{
    sim_body *own = NULL;
    TRY(find_dynamic(simulation, body, &own));
    TRY(crm_check_vector(impulse, "impulse"));
    if (point) TRY(crm_check_vector(*point, "point"));
    crm_wake(simulation, own);
    const vec3 arm = point ? sub(*point, own->now.position) : vec3_splat(0);
    const vec3 velocity = along(own->now.velocity, impulse, own->inverse_mass),
               spin = add(own->now.spin, applied(&own->inverse_inertia, cross(arm, impulse)));
    TRY(crm_check_vector(velocity, "velocity after the impulse"));
    TRY(crm_check_vector(spin, "angular velocity after the impulse"));
    own->now.velocity = velocity;
    own->now.spin = spin;
    return CAROM_OK;
}

carom_status carom_simulation_energy(const carom_simulation *simulation, carom_energy *energy)
{
    REQUIRE(simulation);
    REQUIRE(energy);
    *energy = (carom_energy){0};
    for (size_t i = 0; i < simulation->bodies.count; i++) {
        const sim_body *body = &simulation->bodies.items[i];
        const vec3 gravity = simulation->options.gravity;
        if (body->soft) TRY(crm_add_soft_energy(body->soft, gravity, energy));
        if (body->mass == 0) continue;
        const vec3 own = momentum_of(body, body->now.spin);
        add_point_energy(body->mass, body->now.position, body->now.velocity, gravity, energy);
        energy->kinetic += dot(own, body->now.spin) / 2;
        energy->angular_momentum = add(energy->angular_momentum, own);
    }
    for (size_t i = 0; i < simulation->pairs.count; i++)
        energy->elastic += scalar_max(simulation->pairs.items[i].stored, 0);
    return CAROM_OK;
}
