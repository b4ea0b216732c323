/* What springs and hinges do in a substep, and the energy that they hold. */
#include "sim/deformable/solid.h"
#include "sim/deformable/springs.h"
#include "sim/simulation.h"

/* The part of its error that a spring or a hinge undoes, given the part that its force alone would.
 * In a sweep, the neighbours that came before it have added half of that to what it sees. */
static double swept_share(double share)
{
    return scalar_min(share / (1 + share / 2), 1);
}

/* An element's share together with its damper's. Where that would be more than a substep can undo,
 * at `most`, it is the damper that gives way. */
static double braced_share(double alone, double most, damper pull)
{
    return scalar_min(alone * (1 + pull.stiffness), scalar_max(alone, most));
}

static double limit_of(const soft_body *body, const spring *own)
{
    const double limit = body->material.stretch_limit * own->length;
    const double length = norm(sub(body->positions[own->ends[1]], body->positions[own->ends[0]]));
    return limit + YIELD * scalar_max(length - own->length - limit, 0);
}

double crm_lasting_excess(const spring_bundles *bundles, const soft_body *body, const vec3 *points)
{
    double most = 0;
    for (const spring_bundle *own = bundles->items; own < bundles->items + bundles->count; own++)
        for (uint32_t i = 0; i < own->count && own->ends[0][0] - body->first < body->nodes; i++) {
            const double length = norm(sub(points[own->ends[1][i]], points[own->ends[0][i]]));
            most = scalar_max(most, (length - own->length[i] - own->limit[i]) /
                                        scalar_max(own->length[i], body->scale / 2));
        }
    return most / (1 - YIELD);
}

/* `latest` holds for each vertex how many bundles there were when it last joined one. */
static carom_status fill_bundles(const soft_body *body, const double *inverse_masses,
                                 double substep, double yielding, double *lags, size_t *latest,
                                 spring_bundles *bundles)
{
    const damper pull = damper_for(body->material.damping, body->bracing, substep);
    spring_bundle *last = NULL;
    for (size_t i = 0; i < body->springs.count; i++) {
        const spring *own = &body->springs.items[i];
        const uint32_t a = body->first + own->ends[0], b = body->first + own->ends[1];
        const double mobility = inverse_masses[a] + inverse_masses[b];
        if (mobility == 0) continue;
        if (!last || last->count == BUNDLED_SPRINGS || last->give != own->give ||
            latest[own->ends[0]] == bundles->count || latest[own->ends[1]] == bundles->count) {
            TRY(LIST_PUSH(bundles, (spring_bundle){.give = own->give,
                                                   .following = pull.following,
                                                   .stretch_limit = body->material.stretch_limit,
                                                   .yielding = yielding}));
            last = &bundles->items[bundles->count - 1];
        }
        latest[own->ends[0]] = latest[own->ends[1]] = bundles->count;
        const uint32_t lane = last->count++;
        last->ends[0][lane] = a;
        last->ends[1][lane] = b;
        last->length[lane] = own->length;
        last->limit[lane] = limit_of(body, own);
        const double alone = own->stiffness * mobility * (substep * substep),
                     share = braced_share(alone, 2, pull);
        last->share[lane] = swept_share(share);
        last->damped[lane] = (share - alone) / scalar_max(1 + share / 2, share);
        last->homes[lane] = &lags[i];
        last->lag[lane] = lags[i];
        last->first_part[lane] = inverse_masses[a] / mobility;
    }
    return CAROM_OK;
}

carom_status crm_bundle_springs(const soft_body *body, const double *inverse_masses, double substep,
                                double yielding, double *lags, spring_bundles *bundles)
{
    size_t *latest = NULL;
    TRY(ALLOCATE_ZEROED(latest, body->count));
    const carom_status status =
        fill_bundles(body, inverse_masses, substep, yielding, lags, latest, bundles);
    carom_free(latest);
    return status;
}

void crm_keep_lags(const spring_bundles *bundles)
{
    for (const spring_bundle *own = bundles->items; own < bundles->items + bundles->count; own++)
        for (uint32_t lane = 0; lane < own->count; lane++) *own->homes[lane] = own->lag[lane];
}

static inline vec3 weighted_sum(const hinge *own, const vec3 *values)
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
                     int period, vec3 *points, double *lags)
{
    const damper pull = damper_for(body->material.damping, body->hinge_bracing, substep * period);
    const double most = 2 / (2.0 * period - 1), time_squared = substep * substep * period;
    for (size_t i = 0; i < body->hinges.count; i++) {
        const hinge *own = &body->hinges.items[i];
        const vec3 bend = weighted_sum(own, points);
        const double mobility = mobility_of(own, inverse_masses) + TINY_SQUARE,
                     angle = norm(bend) + TINY_SCALE, bent = angle - own->angle;
        const double alone = own->stiffness * mobility * time_squared,
                     share = braced_share(alone, most, pull);
        /* As swept_share() of that, but never more than the period allows. */
        const double push = (share * (bent - lags[i]) + alone * lags[i]) /
                            (scalar_max(1 + share / 2, share * period) * angle * mobility);
        lags[i] += pull.following * (bent - push * angle * mobility / 2 - lags[i]);
        push_hinge(own, inverse_masses, scaled(bend, -push), points);
    }
}

static double stretch_of(const soft_body *body, const spring *own)
{
    return norm(sub(body->positions[own->ends[1]], body->positions[own->ends[0]])) - own->length;
}

static double bend_of(const soft_body *body, const hinge *own)
{
    return norm(weighted_sum(own, body->positions)) - own->angle;
}

void crm_relax(soft_body *body)
{
    if (body->solid) crm_relax_solid(body, body->positions, body->lags);
    for (size_t i = 0; i < body->springs.count; i++) {
        const spring *own = &body->springs.items[i];
        const double stretch = stretch_of(body, own);
        body->lags[i] =
            stretch - (1 - BUCKLED) * scalar_clamp(stretch, -own->give * own->length, 0);
    }
    for (size_t i = 0; i < body->hinges.count; i++)
        body->lags[body->springs.count + i] = bend_of(body, &body->hinges.items[i]);
}

carom_status crm_add_soft_energy(const soft_body *body, vec3 gravity, carom_energy *energy)
{
    for (uint32_t i = 0; i < body->nodes; i++)
        add_point_energy(body->masses[i], body->positions[i], body->velocities[i], gravity, energy);
    for (size_t i = 0; i < body->springs.count; i++) {
        const spring *own = &body->springs.items[i];
        const double stretch = stretch_of(body, own);
        const double firm = stretch - scalar_clamp(stretch, -own->give * own->length, 0);
        energy->elastic +=
            own->stiffness * (BUCKLED * stretch * stretch + (1 - BUCKLED) * firm * firm) / 2;
    }
    for (size_t i = 0; i < body->hinges.count; i++) {
        const double bend = bend_of(body, &body->hinges.items[i]);
        energy->elastic += body->hinges.items[i].stiffness * bend * bend / 2;
    }
    return body->solid ? crm_add_solid_energy(body, &energy->elastic) : CAROM_OK;
}

void crm_describe_soft_body(const soft_body *body, carom_body_state *state)
{
    vec3 centre = vec3_splat(0), velocity = centre;
    for (uint32_t i = 0; i < body->nodes; i++) {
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
