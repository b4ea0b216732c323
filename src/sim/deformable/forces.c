/* What springs and hinges do in a substep, and the energy that they hold. */
#include "sim/deformable/springs.h"
#include "sim/simulation.h"

/* In squared radians: a bend that is too slight to have a direction to damp along. */
static const double NO_BEND = 1e-20;

static const double YIELD = 0.8;

/* The part of its error that a spring or a hinge undoes, given the part that its force alone would.
 * In a sweep, the neighbours that came before it have added half of that to what it sees. */
static double swept_share(double share)
{
    return scalar_min(share / (1 + share / 2), 1);
}

/* No damper could keep up with what lies beyond the limit, and a heavy ball would bounce on it for
 * ever. So for each step the limit yields by most of what exceeds it, which only loses energy. */
static double limit_of(const soft_body *body, const spring *own)
{
    const double limit = body->material.stretch_limit * own->length;
    const double length = norm(sub(body->positions[own->ends[1]], body->positions[own->ends[0]]));
    return limit + YIELD * scalar_max(length - own->length - limit, 0);
}

/* `latest` holds for each vertex how many bundles there were when it last joined one. */
static carom_status fill_bundles(const soft_body *body, const double *inverse_masses,
                                 double substep, size_t *latest, spring_bundles *bundles)
{
    spring_bundle *last = NULL;
    for (size_t i = 0; i < body->springs.count; i++) {
        const spring *own = &body->springs.items[i];
        const uint32_t a = body->first + own->ends[0], b = body->first + own->ends[1];
        const double mobility = inverse_masses[a] + inverse_masses[b];
        if (mobility == 0) continue;
        if (!last || last->count == BUNDLED_SPRINGS || last->give != own->give ||
            latest[own->ends[0]] == bundles->count || latest[own->ends[1]] == bundles->count) {
            TRY(LIST_PUSH(bundles, (spring_bundle){.give = own->give}));
            last = &bundles->items[bundles->count - 1];
        }
        latest[own->ends[0]] = latest[own->ends[1]] = bundles->count;
        const uint32_t lane = last->count++;
        last->ends[0][lane] = a;
        last->ends[1][lane] = b;
        last->length[lane] = own->length;
        last->limit[lane] = limit_of(body, own);
        last->share[lane] = swept_share(own->stiffness * mobility * (substep * substep));
        last->first_part[lane] = inverse_masses[a] / mobility;
    }
    return CAROM_OK;
}

carom_status crm_bundle_springs(const soft_body *body, const double *inverse_masses, double substep,
                                spring_bundles *bundles)
{
    size_t *latest = NULL;
    TRY(ALLOCATE_ZEROED(latest, body->count));
    const carom_status status = fill_bundles(body, inverse_masses, substep, latest, bundles);
    carom_free(latest);
    return status;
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
        const double mobility = mobility_of(own, inverse_masses) + TINY_SQUARE;
        const double share = swept_share(own->stiffness * mobility * substep * substep * period);
        const double bent = own->angle > 0 ? 1 - own->angle / (norm(bend) + TINY_SCALE) : 1;
        push_hinge(own, inverse_masses,
                   scaled(bend, -bent * scalar_min(share, 1.0 / period) / mobility), points);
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
        const double rate =
            dot(sub(velocities[b], velocities[a]), edge) / (squared(edge) + TINY_DIVISOR);
        const vec3 impulse =
            scaled(edge, rate * damper / (1 + damper * (inverse_masses[a] + inverse_masses[b])));
        velocities[a] = along(velocities[a], impulse, inverse_masses[a]);
        velocities[b] = along(velocities[b], impulse, -inverse_masses[b]);
    }
    for (size_t i = 0; i < body->hinges.count; i++) {
        const hinge *own = &body->hinges.items[i];
        const vec3 bend = weighted_sum(own, points);
        const double damper = own->stiffness * relaxation;
        const double rate = dot(weighted_sum(own, velocities), bend) / (squared(bend) + NO_BEND);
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
    state->kind = CAROM_BODY_DEFORMABLE;
    state->vertex_count = body->count;
}
