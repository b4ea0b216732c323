/* What springs and hinges do in a substep, and the energy that they hold. */
#include "sim/simulation.h"
#include "sim/soft_body.h"

/* The part of its stiffness that a spring has while it buckles. */
static const double BUCKLED = 0.01;

/* The stretch that a spring's whole stiffness would need, for the same force. */
static double felt_stretch(const spring *own, double length)
{
    const double stretch = length - own->length;
    const double buckled = scalar_clamp(stretch, -own->give * own->length, 0);
    return stretch - (1 - BUCKLED) * buckled;
}

void crm_pull_springs(const soft_body *body, const double *inverse_masses, double substep,
                      vec3 *points)
{
    const double longest = 1 + body->material.stretch_limit;
    for (size_t i = 0; i < body->springs.count; i++) {
        const spring *own = &body->springs.items[i];
        const uint32_t a = own->ends[0], b = own->ends[1];
        const vec3 edge = sub(points[b], points[a]);
        const double length = norm(edge), mobility = inverse_masses[a] + inverse_masses[b];
        const double share = scalar_min(own->stiffness * mobility * (substep * substep), 1);
        const double excess = scalar_max(length - longest * own->length, 0);
        const double pull = (share * felt_stretch(own, length) + (1 - share) * excess) /
                            (length * mobility + 1e-300);
        const vec3 impulse = scaled(edge, mobility > 0 ? pull : 0);
        points[a] = along(points[a], impulse, inverse_masses[a]);
        points[b] = along(points[b], impulse, -inverse_masses[b]);
    }
}

static vec3 weighted_sum(const hinge *own, const vec3 *values)
{
    const vec3 first = values[own->vertices[0]];
    vec3 sum = vec3_splat(0);
    for (int k = 1; k < 4; k++)
        sum = along(sum, sub(values[own->vertices[k]], first), own->weights[k]);
    return sum;
}

static double mobility_of(const hinge *own, const double *inverse_masses)
{
    double sum = 0;
    for (int k = 0; k < 4; k++)
        sum += own->weights[k] * own->weights[k] * inverse_masses[own->vertices[k]];
    return sum;
}

static void push_hinge(const hinge *own, const double *inverse_masses, vec3 impulse, vec3 *values)
{
    for (int k = 0; k < 4; k++) {
        const uint32_t vertex = own->vertices[k];
        values[vertex] = along(values[vertex], impulse, own->weights[k] * inverse_masses[vertex]);
    }
}

/* Hinges are mostly far softer than springs, so they act for `period` substeps at once. */
void crm_bend_hinges(const soft_body *body, const double *inverse_masses, double substep,
                     int period, vec3 *points)
{
    for (size_t i = 0; i < body->hinges.count; i++) {
        const hinge *own = &body->hinges.items[i];
        const vec3 bend = weighted_sum(own, points);
        const double most = 1 / (mobility_of(own, inverse_masses) * period + 1e-200);
        const double bent = own->angle > 0 ? 1 - own->angle / (norm(bend) + 1e-100) : 1;
        push_hinge(
            own, inverse_masses,
            scaled(bend, -bent * scalar_min(own->stiffness * substep * substep * period, most)),
            points);
    }
}

/* Only the rates of stretching and bending are damped, and so no rigid motion is. */
void crm_damp(const soft_body *body, const double *inverse_masses, const vec3 *points, double time,
              vec3 *velocities)
{
    const double relaxation = body->material.damping * time;
    for (size_t i = 0; i < body->springs.count; i++) {
        const spring *own = &body->springs.items[i];
        const uint32_t a = own->ends[0], b = own->ends[1];
        const vec3 edge = sub(points[b], points[a]);
        const bool buckled = own->give > 0 && squared(edge) < own->length * own->length;
        const double damper = own->stiffness * relaxation * (buckled ? BUCKLED : 1);
        const double rate = dot(sub(velocities[b], velocities[a]), edge) / (squared(edge) + 1e-300);
        const vec3 impulse =
            scaled(edge, rate * damper / (1 + damper * (inverse_masses[a] + inverse_masses[b])));
        velocities[a] = along(velocities[a], impulse, inverse_masses[a]);
        velocities[b] = along(velocities[b], impulse, -inverse_masses[b]);
    }
    for (size_t i = 0; i < body->hinges.count; i++) {
        const hinge *own = &body->hinges.items[i];
        const vec3 bend = weighted_sum(own, points);
        const double damper = own->stiffness * relaxation;
        const double rate = dot(weighted_sum(own, velocities), bend) / (squared(bend) + 1e-20);
        push_hinge(own, inverse_masses,
                   scaled(bend, -rate * damper / (1 + damper * mobility_of(own, inverse_masses))),
                   velocities);
    }
}

void crm_add_soft_energy(const soft_body *body, vec3 gravity, carom_energy *energy)
{
    for (uint32_t i = 0; i < body->count; i++)
        add_point_energy(body->masses[i], body->positions[i], body->velocities[i], gravity, energy);
    for (size_t i = 0; i < body->springs.count; i++) {
        const spring *own = &body->springs.items[i];
        const double stretch =
            norm(sub(body->positions[own->ends[1]], body->positions[own->ends[0]])) - own->length;
        const double firm = stretch - scalar_clamp(stretch, -own->give * own->length, 0);
        energy->elastic +=
            own->stiffness * (BUCKLED * stretch * stretch + (1 - BUCKLED) * firm * firm) / 2;
    }
    for (size_t i = 0; i < body->hinges.count; i++) {
        const double bend = norm(weighted_sum(&body->hinges.items[i], body->positions)) -
                            body->hinges.items[i].angle;
        energy->elastic += body->hinges.items[i].stiffness * bend * bend / 2;
    }
}

void crm_describe_soft_body(const soft_body *body, carom_body_state *state)
{
    vec3 centre = vec3_splat(0), velocity = centre;
    for (uint32_t i = 0; i < body->count; i++) {
        const double share =
            body->material.mass > 0 ? body->masses[i] / body->material.mass : 1.0 / body->count;
        centre = along(centre, body->positions[i], share);
        velocity = along(velocity, body->velocities[i], share);
    }
    state->pose = (carom_pose){centre, {1, 0, 0, 0}};
    state->center_of_mass = centre;
    state->velocity = velocity;
    state->mass = body->material.mass;
    state->kind = CAROM_DEFORMABLE;
    state->vertex_count = body->count;
}
