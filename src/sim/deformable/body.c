/* Adding deformable bodies to a simulation, holding their vertices, and reading them back. */
#include "base/options.h"
#include "base/view.h"
#include "deform/surface.h"
#include "sim/deformable/system.h"

/* The defaults. Lengths are in metres, if the gravity is the Earth's in whatever unit it has. */
static const double EARTH = 9.81, HANGING_STRAIN = 0.004, STRETCH_LIMIT = 0.03,
                    BENDING_LENGTH = 0.02, DAMPING = 0.01;

carom_status crm_soft_body_allocate(soft_body *body)
{
    TRY(ALLOCATE(body->rest, body->count));
    TRY(ALLOCATE(body->positions, body->count));
    TRY(ALLOCATE(body->velocities, body->count));
    TRY(ALLOCATE(body->holds, body->count));
    for (int kind = 0; kind < 3; kind++)
        TRY(ALLOCATE(body->given[kind], body->element_counts[kind] * (size_t)(3 - kind)));
    return CAROM_OK;
}

void crm_soft_body_free(soft_body *body)
{
    if (!body) return;
    void *const arrays[] = {body->rest,     body->positions,     body->velocities,  body->holds,
                            body->given[0], body->given[1],      body->given[2],    body->twins,
                            body->masses,   body->springs.items, body->hinges.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) carom_free(arrays[i]);
    carom_free(body);
}

static carom_status read_shape(carom_view vertices, size_t count, const carom_elements *elements,
                               soft_body *body)
{
    if (!elements->triangle_count && !elements->segment_count && !elements->particle_count)
        return FAIL(CAROM_INVALID_INPUT,
                    "a deformable body needs a triangle, a segment or a particle");
    TRY(view_check(vertices, count, "vertices"));
    for (int kind = 0; kind < 3; kind++) {
        const element_list list = elements_of_kind(elements, kind);
        TRY(view_check(list.rows, list.count, list.name));
        if (list.count > CAROM_MAX_SURFACE_COUNT || count > CAROM_MAX_SURFACE_COUNT)
            return FAIL(CAROM_INVALID_INPUT, "there are more than %d vertices or %s",
                        CAROM_MAX_SURFACE_COUNT, list.name);
        body->element_counts[kind] = (uint32_t)list.count;
    }
    body->count = (uint32_t)count;
    TRY(crm_soft_body_allocate(body));
    for (int kind = 0; kind < 3; kind++) {
        const element_list list = elements_of_kind(elements, kind);
        for (size_t row = 0; row < list.count; row++)
            TRY(view_indices(list.rows, row, 3 - kind, count, list.name,
                             body->given[kind] + row * (size_t)(3 - kind)));
    }
    for (uint32_t i = 0; i < body->count; i++) {
        body->rest[i] = body->positions[i] = view_vector(vertices, i);
        body->holds[i] = (hold){body->rest[i], NAN};
        if (!vec3_in_range(body->rest[i]))
            return FAIL(CAROM_INVALID_INPUT, "vertex %u is not finite, or is beyond %g", i,
                        CAROM_MAX_LENGTH);
    }
    return CAROM_OK;
}

static carom_status read_material(const carom_deformable_options *given, double gravity,
                                  soft_body *body)
{
    const double amounts[] = {given->mass,
                              given->density,
                              given->thickness,
                              given->friction,
                              given->stretch_stiffness,
                              given->stretch_limit,
                              given->bending_stiffness,
                              given->damping};
    static const char *const names[] = {
        "mass",          "density",           "thickness", "friction", "stretch stiffness",
        "stretch limit", "bending stiffness", "damping"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        TRY(crm_check_amount(amounts[i], names[i]));
    if (given->mass > 0 && given->density > 0)
        return FAIL(CAROM_INVALID_INPUT, "give a mass or a density, but not both");
    const soft_measures own = crm_measure_soft_body(body);
    soft_material *made = &body->material;
    made->mass = given->mass + given->density * (own.area > 0     ? own.area
                                                 : own.length > 0 ? own.length
                                                                  : body->element_counts[2]);
    if (made->mass > 0 && made->mass < LEAST_SOFT_MASS)
        return FAIL(CAROM_INVALID_INPUT, "a mass of %g is out of range", made->mass);
    made->thickness = given->thickness;
    made->damping = given->damping > 0 ? given->damping : DAMPING;
    made->stretch_limit = given->stretch_limit > 0       ? given->stretch_limit
                          : given->stretch_stiffness > 0 ? CAROM_MAX_LENGTH
                                                         : STRETCH_LIMIT;
    if (gravity == 0) gravity = EARTH;
    const double reach = scalar_min(BENDING_LENGTH * gravity / EARTH, own.size / 4);
    /* Triangles may all be flat, so there is a least area, as there is for their masses. */
    const double area = own.area + own.scale * (own.length + own.scale * body->element_counts[2]);
    const double weight =
        gravity * made->mass / scalar_max(area, LEAST_AREA * own.scale * own.scale);
    for (int rod = 0; rod < 2; rod++) {
        const double width = rod ? own.scale : 1;
        made->stretch[rod] = given->stretch_stiffness > 0
                                 ? given->stretch_stiffness
                                 : weight * width * own.size / HANGING_STRAIN;
        made->bending[rod] = given->bending_stiffness > 0 ? given->bending_stiffness
                                                          : weight * width * reach * reach * reach;
    }
    return CAROM_OK;
}

static carom_status set_going(const carom_deformable_options *given, soft_body *body)
{
    TRY(crm_check_vector(given->velocity, "velocity"));
    TRY(crm_check_vector(given->angular_velocity, "angular velocity"));
    if (body->material.mass == 0 && squared(given->velocity) + squared(given->angular_velocity) > 0)
        return FAIL(CAROM_INVALID_INPUT, "a deformable body with no mass moves only as its "
                                         "vertices are told to, so it takes no velocity");
    memset(body->velocities, 0, body->count * sizeof *body->velocities);
    carom_body_state whole;
    crm_describe_soft_body(body, &whole);
    for (uint32_t i = 0; i < body->count; i++)
        body->velocities[i] = add(given->velocity, cross(given->angular_velocity,
                                                         sub(body->rest[i], whole.center_of_mass)));
    return CAROM_OK;
}

carom_status carom_simulation_add_deformable(carom_simulation *simulation, carom_view vertices,
                                             size_t count, const carom_elements *elements,
                                             const carom_deformable_options *options,
                                             carom_body *body)
{
    REQUIRE(simulation);
    REQUIRE(elements);
    carom_elements lists;
    carom_deformable_options chosen;
    sim_body made = {.now.rotation.w = 1};
    TRY(READ_OPTIONS(carom_elements, elements, &lists));
    TRY(READ_OPTIONS(carom_deformable_options, options, &chosen));
    TRY(crm_read_filter(chosen.filter, &made.filter));
    if (made.filter.padding > 0)
        return FAIL(CAROM_INVALID_INPUT, "a deformable body has a thickness, and takes no padding");
    made.friction = chosen.friction;
    TRY(ALLOCATE_ZEROED(made.soft, 1));
    carom_status status = read_shape(vertices, count, &lists, made.soft);
    if (status == CAROM_OK)
        status = read_material(&chosen, norm(simulation->options.gravity), made.soft);
    if (status == CAROM_OK) status = crm_build_soft_model(made.soft);
    if (status == CAROM_OK) status = set_going(&chosen, made.soft);
    if (status == CAROM_OK) status = crm_admit_body(simulation, &made, chosen.name, body);
    if (status != CAROM_OK) {
        crm_soft_body_free(made.soft);
        return status;
    }
    simulation->soft_count++;
    crm_drop_soft_system(simulation);
    return CAROM_OK;
}

static carom_status find_soft(const carom_simulation *sim, carom_body handle, soft_body **body)
{
    sim_body *own = NULL;
    TRY(crm_find_sim_body(sim, handle, &own));
    *body = own->soft;
    return *body ? CAROM_OK : FAIL(CAROM_INVALID_INPUT, "the body is rigid, not deformable");
}

/* The first pass only checks, so that a failure changes nothing. */
static carom_status set_holds(sim_body *owner, carom_view indices, size_t count, carom_view targets,
                              double arrival)
{
    soft_body *body = owner->soft;
    if (indices.data) TRY(view_check(indices, count, "indices"));
    if (targets.data) TRY(view_check(targets, count, "targets"));
    if (!indices.data && count > body->count)
        return FAIL(CAROM_INVALID_INPUT, "the body has %u vertices, and not %zu", body->count,
                    count);
    for (int pass = 0; pass < 2; pass++) {
        if (pass == 1) TRY(crm_unscript_vertices(owner, indices, count));
        for (size_t row = 0; row < count; row++) {
            uint32_t vertex = (uint32_t)row;
            if (indices.data) TRY(view_indices(indices, row, 1, body->count, "indices", &vertex));
            const vec3 target = targets.data ? view_vector(targets, row) : body->positions[vertex];
            if (crm_check_vector(target, "target") != CAROM_OK) return FAIL_IN_ROW(row);
            if (pass == 0) continue;
            body->holds[body->twins[vertex]] = (hold){target, arrival};
            if (!targets.data && !isnan(arrival)) body->velocities[vertex] = vec3_splat(0);
        }
    }
    return CAROM_OK;
}

carom_status carom_simulation_hold(carom_simulation *simulation, carom_body body,
                                   carom_view indices, size_t count, carom_view targets,
                                   double duration)
{
    soft_body *own = NULL;
    TRY(find_soft(simulation, body, &own));
    if (targets.data) TRY(crm_check_duration(duration));
    return set_holds(&simulation->bodies.items[slot_of(body)], indices, count, targets,
                     simulation->time + (targets.data ? duration : 0));
}

carom_status carom_simulation_let_go(carom_simulation *simulation, carom_body body,
                                     carom_view indices, size_t count)
{
    soft_body *own = NULL;
    TRY(find_soft(simulation, body, &own));
    if (own->material.mass == 0)
        return FAIL(CAROM_INVALID_INPUT, "the body has no mass, so its vertices are always held");
    return set_holds(&simulation->bodies.items[slot_of(body)], indices, count, (carom_view){0},
                     NAN);
}

carom_status carom_simulation_describe_deformable(const carom_simulation *simulation,
                                                  carom_body body, carom_deformable_info *info)
{
    REQUIRE(info);
    soft_body *own = NULL;
    TRY(find_soft(simulation, body, &own));
    *info = (carom_deformable_info){.vertex_count = own->count,
                                    .vertices = own->positions,
                                    .velocities = own->velocities,
                                    .masses = own->masses,
                                    .triangles = own->given[0],
                                    .segments = own->given[1],
                                    .particles = own->given[2],
                                    .triangle_count = own->element_counts[0],
                                    .segment_count = own->element_counts[1],
                                    .particle_count = own->element_counts[2],
                                    .thickness = own->material.thickness};
    return CAROM_OK;
}
