/* The penalty response: a spring and a damper that never pull. The spring is explicit, which keeps
 * an elastic bounce elastic. The damper and the friction are implicit, and so always stable. */
#include "sim/simulation.h"

/* Radians of a contact's own vibration: in a step by default, and at most in a substep. */
static const double PER_STEP = 4, PER_SUBSTEP = 0.2;

/* Leaves a restitution of 0.015. */
static const double MOST_DAMPING = 4;

/* Parts of a pair's size: the usual proximity, and an overlap that is as good as eased. */
static const double PROXIMITY = 0.005, EASED = 1e-8;

double crm_proximity_of(const carom_simulation *sim, const body_pair *pair)
{
    return sim->options.proximity > 0 ? sim->options.proximity : PROXIMITY * pair->size;
}

/* Halving the argument into a short series keeps the C library out of the result. */
static double decay(double exponent)
{
    const double x = exponent / 1024;
    double value = 1 - x * (1 - x / 2 * (1 - x / 3));
    for (int i = 0; i < 10; i++) value *= value;
    return value;
}

/* The contact ends when its force does, which gives exp(-2 z acos(z) / sqrt(1 - z²)) for a damping
 * ratio z (Schwager and Pöschel, 2007). That quotient is continued past 1 by Borchardt's mean. */
static double restitution_of(double ratio)
{
    double a = ratio, b = 1;
    for (int i = 0; i < 12; i++) {
        a = (a + b) / 2;
        b = sqrt(a * b);
    }
    return decay(2 * ratio / b);
}

double crm_damping_ratio(double restitution)
{
    if (restitution == 0) return MOST_DAMPING;
    double low = 0, high = MOST_DAMPING;
    for (int i = 0; i < 14; i++)
        *(restitution_of((low + high) / 2) > restitution ? &low : &high) = (low + high) / 2;
    return low;
}

uint32_t crm_penalty_substeps(const carom_simulation *sim)
{
    if (sim->options.substeps > 0) return sim->options.substeps;
    double mobility = 0;
    for (size_t i = 0; i < sim->bodies.count; i++)
        if (sim->bodies.items[i].mass > 0)
            mobility = scalar_max(mobility, 2 / sim->bodies.items[i].mass);
    const double stiffness = sim->options.stiffness;
    const double radians =
        stiffness > 0 ? sqrt(stiffness * mobility) * sim->options.step : PER_STEP;
    return (uint32_t)scalar_clamp(ceil(radians / PER_SUBSTEP), 1, 100000);
}

static double mobility_at(const sim_body *body, vec3 arm, vec3 normal)
{
    const vec3 lever = cross(arm, normal);
    return body->inverse_mass + dot(lever, applied(&body->inverse_inertia, lever));
}

/* The points that are in reach share a stiffness that suits the pair's mass at their middle. During
 * an impact each keeps its spring, since one that stiffened while it was pressed would add energy.
 */
static void set_spring(carom_simulation *sim, body_pair *pair, double span)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const double proximity = crm_proximity_of(sim, pair),
                 depth = scalar_max(proximity - pair->gap, 0);
    pair->deepest = a->placed || b->placed ? depth : scalar_min(pair->deepest, depth);
    if (pair->deepest < EASED * pair->size) pair->deepest = 0;
    contact_point middle = {0};
    vec3 normal = vec3_splat(0);
    double count = 0;
    FOR_EACH_POINT(own, point, pair)
    {
        if (point->gap >= proximity - pair->deepest) continue;
        middle.arm = add(middle.arm, point->arm);
        normal = add(normal, own->normal);
        count++;
    }
    if (count == 0 || a->inverse_mass + b->inverse_mass == 0) return;
    middle.arm = scaled(middle.arm, 1 / count);
    normal = unit_or(normal, vec3_splat(0));
    const double mass =
        1 / (mobility_at(a, middle.arm, normal) + mobility_at(b, arm_of_b(a, b, &middle), normal));
    const double wanted = sim->options.stiffness > 0 ? sqrt(sim->options.stiffness / mass)
                                                     : PER_STEP / sim->options.step;
    /* Too few substeps soften the spring, and do not make it unstable. */
    const double rate = scalar_min(wanted, 2 * PER_SUBSTEP / span);
    pair->spring = pair->onset < 0 ? span * mass * rate * rate / count
                                   : scalar_clamp(pair->spring, 0, mass / (span * count));
    pair->damper = 2 * pair->damping_ratio * sqrt(span * mass * pair->spring / count);
    if (!pair->pressing && pair->onset < 0 &&
        closing_at(a, b, normal, &middle) > crm_resting_speed(sim, pair, normal))
        pair->onset = sim->time;
}

void crm_set_springs(carom_simulation *sim, double span)
{
    for (size_t i = 0; i < sim->pairs.count; i++)
        if (sim->pairs.items[i].active) set_spring(sim, &sim->pairs.items[i], span);
}

void crm_ease_springs(carom_simulation *sim, double time)
{
    for (size_t i = 0; i < sim->pairs.count; i++) {
        body_pair *pair = &sim->pairs.items[i];
        if (!pair->active || pair->deepest == 0) continue;
        const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
        const body_rates *ra = &sim->easing.items[pair->a], *rb = &sim->easing.items[pair->b];
        double least = INFINITY;
        FOR_EACH_POINT(own, point, pair)
        {
            const vec3 parting = sub(add(rb->velocity, cross(rb->spin, arm_of_b(a, b, point))),
                                     add(ra->velocity, cross(ra->spin, point->arm)));
            least = scalar_min(least, point->gap + time * dot(parting, own->normal));
        }
        pair->deepest = scalar_max(pair->deepest - (least - pair->gap), 0);
    }
}

carom_status crm_note_penalty_impacts(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->pairs.count; i++) {
        body_pair *pair = &sim->pairs.items[i];
        if (pair->onset < 0) continue;
        const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
        bool moving = false;
        FOR_EACH_POINT(own, point, pair)
        {
            pair->absorbed += point->impulse;
            moving |= point->impulse > 0 && fabs(closing_at(a, b, own->normal, point)) >
                                                crm_resting_speed(sim, pair, own->normal) / 8;
        }
        if (pair->pressing && (moving || sim->time < pair->onset + sim->options.step)) continue;
        if (pair->absorbed > 0)
            TRY(crm_add_pair_event(sim, pair, CAROM_EVENT_IMPACT, pair->onset, pair->absorbed));
        pair->onset = -1;
        pair->absorbed = 0;
    }
    return CAROM_OK;
}
