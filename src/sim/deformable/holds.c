/* Holding a deformable body's vertices, and reading it back. */
#include "base/view.h"
#include "sim/deformable/system.h"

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
