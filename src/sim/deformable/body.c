/* Adding deformable bodies to a simulation. */
#include "base/options.h"
#include "base/view.h"
#include "deform/surface.h"
#include "sim/deformable/solid.h"
#include "sim/deformable/system.h"

/* The defaults. Lengths are in metres, if the gravity is the Earth's in whatever unit it has. */
static const double EARTH = 9.81, HANGING_STRAIN = 0.004, STRETCH_LIMIT = 0.03,
                    BENDING_LENGTH = 0.02, DAMPING = 0.01;

carom_status crm_soft_body_allocate(soft_body *body)
{
    if (!body->rest) TRY(ALLOCATE(body->rest, body->nodes));
    TRY(ALLOCATE(body->positions, body->nodes));
    TRY(ALLOCATE(body->velocities, body->nodes));
    TRY(ALLOCATE(body->holds, body->nodes));
    for (int kind = 0; kind < 3; kind++)
        if (!body->given[kind])
            TRY(ALLOCATE(body->given[kind], body->element_counts[kind] * (size_t)(3 - kind)));
    return CAROM_OK;
}

void crm_soft_body_free(soft_body *body)
{
    if (!body) return;
    void *const arrays[] = {body->rest,     body->positions,     body->velocities,   body->holds,
                            body->given[0], body->given[1],      body->given[2],     body->twins,
                            body->masses,   body->springs.items, body->hinges.items, body->lags};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) carom_free(arrays[i]);
    crm_soft_solid_free(body->solid);
    carom_free(body);
}

/* A caller's shape: elements, or else tetrahedra. */
typedef struct given_shape {
    carom_view vertices;
    size_t count;
    carom_elements elements;
    carom_view tetrahedra;
    size_t tetrahedron_count;
} given_shape;

static carom_status read_vertices(const given_shape *given, soft_body *body)
{
    TRY(view_check(given->vertices, given->count, "vertices"));
    if (given->count > CAROM_MAX_SURFACE_COUNT)
        return FAIL(CAROM_INVALID_INPUT, "there are more than %d vertices",
                    CAROM_MAX_SURFACE_COUNT);
    body->nodes = body->count = (uint32_t)given->count;
    TRY(ALLOCATE(body->rest, body->count));
    for (uint32_t i = 0; i < body->count; i++)
        if (!vec3_in_range(body->rest[i] = view_vector(given->vertices, i)))
            return FAIL(CAROM_INVALID_INPUT, "vertex %u is not finite, or is beyond %g", i,
                        CAROM_MAX_LENGTH);
    return CAROM_OK;
}

static carom_status read_elements(const carom_elements *elements, soft_body *body)
{
    if (!elements->triangle_count && !elements->segment_count && !elements->particle_count)
        return FAIL(CAROM_INVALID_INPUT,
                    "a deformable body needs a triangle, a segment or a particle");
    for (int kind = 0; kind < 3; kind++) {
        const element_list list = elements_of_kind(elements, kind);
        TRY(view_check(list.rows, list.count, list.name));
        if (list.count > CAROM_MAX_SURFACE_COUNT)
            return FAIL(CAROM_INVALID_INPUT, "there are more than %d %s", CAROM_MAX_SURFACE_COUNT,
                        list.name);
        body->element_counts[kind] = (uint32_t)list.count;
        TRY(ALLOCATE(body->given[kind], list.count * (size_t)(3 - kind)));
        for (size_t row = 0; row < list.count; row++)
            TRY(view_indices(list.rows, row, 3 - kind, body->count, list.name,
                             body->given[kind] + row * (size_t)(3 - kind)));
    }
    return CAROM_OK;
}

static carom_status read_tetrahedra(const given_shape *given, soft_body *body, double *volume)
{
    tetrahedron_list *all = &body->solid->tetrahedra;
    TRY(crm_read_tetrahedra(given->tetrahedra, given->tetrahedron_count, body->rest, body->count,
                            all));
    for (size_t i = 0; i < all->count; i++) {
        const uint32_t *c = all->items[i].corners;
        const vec3 *rest = body->rest;
        *volume += six_volumes((vec3[]){rest[c[0]], rest[c[1]], rest[c[2]], rest[c[3]]}) / 6;
    }
    uint32_t *twins = NULL;
    size_t count = 0;
    TRY(ALLOCATE(twins, body->count));
    carom_status status = crm_find_twins(body->rest, body->count, twins);
    if (status == CAROM_OK) status = crm_skin_of_tetrahedra(all, twins, &body->given[0], &count);
    carom_free(twins);
    body->element_counts[0] = (uint32_t)count;
    return status;
}

/* Vertices that a crack has parted are put together, and so become twins. */
static carom_status take_filling(filling *made, soft_body *body)
{
    vec3 *rest = NULL;
    body->nodes = body->count + (uint32_t)made->inner.count;
    TRY(ALLOCATE(rest, body->nodes));
    for (uint32_t i = 0; i < body->nodes; i++)
        rest[i] = i < body->count ? body->rest[made->twins[i]] : made->inner.items[i - body->count];
    carom_free(body->rest);
    body->rest = rest;
    body->solid->tetrahedra = made->tetrahedra;
    body->solid->hanging = made->hanging;
    made->tetrahedra.items = NULL;
    made->hanging.items = NULL;
    return CAROM_OK;
}

static carom_status fill_mesh(soft_body *body, double *volume)
{
    if (body->element_counts[0] == 0 || body->element_counts[1] + body->element_counts[2] > 0)
        return FAIL(CAROM_INVALID_INPUT,
                    "a solid is a closed mesh or tetrahedra, and has no rods or particles");
    filling made = {0};
    carom_status status = crm_fill_with_tetrahedra(NULL, body->rest, body->count, body->given[0],
                                                   body->element_counts[0], &made);
    if (status == CAROM_OK) status = take_filling(&made, body);
    *volume = made.volume;
    crm_filling_free(&made);
    return status;
}

static carom_status read_solid(const carom_deformable_options *options, soft_body *body)
{
    TRY(crm_check_elasticity(options->young_modulus, options->poisson_ratio));
    if (options->stretch_stiffness != 0 || options->stretch_limit != 0 ||
        options->bending_stiffness != 0)
        return FAIL(CAROM_INVALID_INPUT, "a solid has a young_modulus, and takes no "
                                         "stretch_stiffness, stretch_limit or bending_stiffness");
    if (options->mass == 0 && options->density == 0)
        return FAIL(CAROM_INVALID_INPUT, "a solid with a young_modulus needs a mass or a density");
    TRY(ALLOCATE_ZEROED(body->solid, 1));
    body->solid->young_modulus = options->young_modulus;
    body->solid->poisson_ratio = options->poisson_ratio;
    return CAROM_OK;
}

/* `*volume` is left alone unless it is a solid. */
static carom_status read_shape(const given_shape *given, const carom_deformable_options *options,
                               soft_body *body, double *volume)
{
    const bool has_tetrahedra = given->tetrahedron_count > 0;
    if (has_tetrahedra || options->young_modulus != 0) TRY(read_solid(options, body));
    if (!body->solid && options->poisson_ratio != 0)
        return FAIL(CAROM_INVALID_INPUT, "a poisson_ratio needs a young_modulus");
    TRY(read_vertices(given, body));
    TRY(has_tetrahedra ? read_tetrahedra(given, body, volume)
                       : read_elements(&given->elements, body));
    if (body->solid && !has_tetrahedra) TRY(fill_mesh(body, volume));
    TRY(crm_soft_body_allocate(body));
    for (uint32_t i = 0; i < body->nodes; i++) {
        body->positions[i] = body->rest[i];
        body->holds[i] = (hold){body->rest[i], NAN};
    }
    return CAROM_OK;
}

static carom_status read_material(const carom_deformable_options *given, double gravity,
                                  double volume, soft_body *body)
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
    made->mass = given->mass + given->density * (body->solid      ? volume
                                                 : own.area > 0   ? own.area
                                                 : own.length > 0 ? own.length
                                                                  : body->element_counts[2]);
    if ((made->mass > 0 || body->solid) && made->mass < LEAST_SOFT_MASS)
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
    memset(body->velocities, 0, body->nodes * sizeof *body->velocities);
    carom_body_state whole;
    crm_describe_soft_body(body, &whole);
    for (uint32_t i = 0; i < body->nodes; i++)
        body->velocities[i] = add(given->velocity, cross(given->angular_velocity,
                                                         sub(body->rest[i], whole.center_of_mass)));
    return CAROM_OK;
}

static carom_status add_body(carom_simulation *simulation, const given_shape *given,
                             const carom_deformable_options *options, carom_body *body)
{
    REQUIRE(simulation);
    carom_deformable_options chosen;
    sim_body made = {.now.rotation.w = 1};
    double volume = 0;
    TRY(READ_OPTIONS(carom_deformable_options, options, &chosen));
    TRY(crm_read_filter(chosen.filter, &made.filter));
    if (made.filter.padding > 0)
        return FAIL(CAROM_INVALID_INPUT, "a deformable body has a thickness, and takes no padding");
    made.friction = chosen.friction;
    TRY(ALLOCATE_ZEROED(made.soft, 1));
    carom_status status = read_shape(given, &chosen, made.soft, &volume);
    if (status == CAROM_OK)
        status = read_material(&chosen, norm(simulation->options.gravity), volume, made.soft);
    if (status == CAROM_OK) status = crm_build_soft_model(made.soft, simulation->options.step);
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

carom_status carom_simulation_add_deformable(carom_simulation *simulation, carom_view vertices,
                                             size_t count, const carom_elements *elements,
                                             const carom_deformable_options *options,
                                             carom_body *body)
{
    REQUIRE(elements);
    given_shape given = {vertices, .count = count};
    TRY(READ_OPTIONS(carom_elements, elements, &given.elements));
    return add_body(simulation, &given, options, body);
}

carom_status carom_simulation_add_tetrahedra(carom_simulation *simulation, carom_view vertices,
                                             size_t count, carom_view tetrahedra,
                                             size_t tetrahedron_count,
                                             const carom_deformable_options *options,
                                             carom_body *body)
{
    if (tetrahedron_count == 0) return FAIL(CAROM_INVALID_INPUT, "a solid needs a tetrahedron");
    const given_shape given = {vertices, count, .tetrahedra = tetrahedra, tetrahedron_count};
    return add_body(simulation, &given, options, body);
}
