/* The penalty response: a spring and a damper that never pull. The spring is explicit, which keeps
 * an elastic bounce elastic. The damper and the friction are implicit, and so always stable.
 *
 * A spring has only so far to go. A blow that is too hard for it is an impact that takes no time,
 * and under a load that is too great it bottoms out, and becomes a hard contact. */
#include "sim/simulation.h"

/* Radians of a contact's own vibration: in a step by default, and at most in a substep. */
static const double PER_STEP = 4, PER_SUBSTEP = 0.2;

/* Springs that have not turned an impact back after this many steps never will. */
static const double LONGEST_IMPACT = 2;

/* Outside an impact, springs bear this many times the pair's own weight. If they bore a whole tall
 * stack, it would buckle. */
static const double BORNE_WEIGHTS = 4;

/* Leaves a restitution of 0.015. */
static const double MOST_DAMPING = 4;

/* Parts of a pair's size: the usual proximity, and an overlap that is as good as eased. */
static const double PROXIMITY = 0.005, EASED = 1e-8;

double crm_proximity_of(const carom_simulation *sim, const body_pair *pair)
{
    if (sim->options.response != CAROM_RESPONSE_PENALTY) return 0;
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

/* Too few substeps soften a spring, and do not make it unstable. */
static double rate_for(const carom_simulation *sim, double mass)
{
    const carom_simulation_options *options = &sim->options;
    const double wanted =
        options->stiffness > 0 ? sqrt(options->stiffness / mass) : PER_STEP / options->step;
    return options->substeps > 0
               ? scalar_min(wanted, 2 * PER_SUBSTEP * options->substeps / options->step)
               : wanted;
}

double crm_bottoming_speed(const carom_simulation *sim, const body_pair *pair)
{
    const double mobility =
        sim->bodies.items[pair->a].inverse_mass + sim->bodies.items[pair->b].inverse_mass;
    return rate_for(sim, 1 / mobility) * (crm_proximity_of(sim, pair) + safe_travel(pair));
}

/* The points that are in reach. */
typedef struct springs {
    contact_point middle;
    vec3 normal;
    double count, depths;
    double squares; /* The sum of each one's depth, times that of a substep ago. */
    double power;   /* The sum of each one's depth, times its closing speed. */
    double fastest; /* Of those speeds. */
} springs;

static springs find_springs(const carom_simulation *sim, const body_pair *pair, double span)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const double onset = crm_proximity_of(sim, pair) - pair->deepest;
    springs found = {.fastest = -INFINITY};
    FOR_EACH_POINT (own, point, pair) {
        const double depth = onset - point->gap, closing = closing_at(a, b, own->normal, point);
        if (depth <= 0) continue;
        found.middle.arm = add(found.middle.arm, point->arm);
        found.normal = add(found.normal, own->normal);
        found.count++;
        found.depths += depth;
        found.squares += depth * scalar_max(depth - span * closing, 0);
        found.power += depth * closing;
        found.fastest = scalar_max(found.fastest, closing);
    }
    found.middle.arm = scaled(found.middle.arm, 1 / scalar_max(found.count, 1));
    found.normal = unit_or(found.normal, vec3_splat(0));
    return found;
}

/* The caller's callback may have given the first patch a restitution of its own. */
static double damping_of(const body_pair *pair)
{
    const double restitution = pair->patches.items->restitution;
    return restitution == pair->restitution ? pair->damping_ratio : crm_damping_ratio(restitution);
}

/* During an impact points come and go. So while the springs open, their stiffness is whatever gives
 * back just the energy that they have taken, and no more than that in the last substep. */
static double opening_stiffness(const body_pair *pair, const springs *found, double mass,
                                double span)
{
    const double stored = scalar_max(pair->stored, 0), parting = -found->power / found->depths;
    const double most_impulse = mass * (sqrt(parting * parting + 2 * stored / mass) - parting);
    return scalar_min(2 * stored / (found->squares + TINY_DIVISOR),
                      most_impulse / (span * found->depths));
}

/* The points share a stiffness that suits the pair's mass at their middle. */
static void set_spring(carom_simulation *sim, body_pair *pair, double span)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const neighbourhood *around = around_pair(sim, pair);
    const double depth = scalar_max(crm_proximity_of(sim, pair) - pair->gap, 0);
    pair->deepest = a->placed || b->placed ? depth : scalar_min(pair->deepest, depth);
    if (pair->deepest < EASED * pair->size) pair->deepest = 0;
    const springs found = find_springs(sim, pair, around->span);
    if (found.count == 0 || a->inverse_mass + b->inverse_mass == 0) return;
    const double mass = 1 / (mobility_at(a, found.middle.arm, found.normal) +
                             mobility_at(b, arm_of_b(a, b, &found.middle), found.normal));
    const double rate = scalar_min(rate_for(sim, mass), 2 * PER_SUBSTEP / span),
                 resting = crm_resting_speed(sim, pair, found.normal);
    pair->spring = pair->onset < 0 || found.power > 0
                       ? span * mass * rate * rate / found.count
                       : scalar_min(span * opening_stiffness(pair, &found, mass, around->span),
                                    mass / (4 * span * found.count));
    pair->damper = 2 * damping_of(pair) * span * mass * rate / found.count;
    const bool begins = pair->onset < 0 && found.fastest > resting;
    if (begins) {
        pair->onset = around->time;
        pair->stored = pair->pressing ? pair->spring / span * found.squares / 2 : 0;
    }
    if (begins || found.fastest < -resting)
        pair->yielding = around->time + LONGEST_IMPACT * sim->options.step;
    const bool chosen = sim->options.stiffness > 0 || sim->options.substeps > 0;
    const bool yields = chosen || around->time < pair->yielding;
    const double pull = norm(a->acceleration) + norm(b->acceleration);
    pair->bottom = (yields ? safe_travel(pair) : 0) + pair->deepest;
    pair->firm =
        yields ? -pair->bottom
               : scalar_max(crm_proximity_of(sim, pair) - BORNE_WEIGHTS * pull / (rate * rate), 0) -
                     pair->deepest;
}

void crm_set_springs(carom_simulation *sim, double span)
{
    for (size_t i = 0; i < sim->pairs.count; i++)
        if (sim->pairs.items[i].stepping) set_spring(sim, &sim->pairs.items[i], span);
}

static double parting_at(const carom_simulation *sim, const body_rates *rates,
                         const body_pair *pair, const patch *own, const contact_point *point)
{
    const vec3 arm = arm_of_b(&sim->bodies.items[pair->a], &sim->bodies.items[pair->b], point);
    const body_rates *a = &rates[pair->a], *b = &rates[pair->b];
    return dot(
        sub(add(b->velocity, cross(b->spin, arm)), add(a->velocity, cross(a->spin, point->arm))),
        own->normal);
}

/* Each spring begins where the easing leaves it, so that easing stores no energy. */
static void ease_spring(const carom_simulation *sim, body_pair *pair, double time)
{
    double least = INFINITY;
    FOR_EACH_POINT (own, point, pair)
        least = scalar_min(least, point->gap +
                                      time * parting_at(sim, sim->easing.items, pair, own, point));
    pair->deepest = scalar_max(pair->deepest - (least - pair->gap), 0);
}

static carom_status follow_impact(carom_simulation *sim, body_pair *pair,
                                  const neighbourhood *around, double span)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const double onset = crm_proximity_of(sim, pair) - pair->deepest;
    bool moving = false;
    FOR_EACH_POINT (own, point, pair) {
        const double push = pair->spring * scalar_max(onset - point->gap, 0) * around->move / span,
                     closing = closing_at(a, b, own->normal, point);
        pair->stored += push * (closing - parting_at(sim, sim->rates.items, pair, own, point)) / 2;
        pair->absorbed += point->impulse * around->move / span;
        moving |=
            point->impulse > 0 && fabs(closing) > crm_resting_speed(sim, pair, own->normal) / 8;
    }
    if (pair->pressing && (moving || around->time < pair->yielding)) return CAROM_OK;
    if (pair->absorbed > 0)
        TRY(crm_add_pair_event(sim, pair, CAROM_EVENT_IMPACT, pair->onset, pair->absorbed));
    pair->onset = -1;
    pair->absorbed = pair->stored = 0;
    return CAROM_OK;
}

carom_status crm_follow_springs(carom_simulation *sim, double span)
{
    for (size_t i = 0; i < sim->pairs.count; i++) {
        body_pair *pair = &sim->pairs.items[i];
        if (!pair->stepping) continue;
        const neighbourhood *around = around_pair(sim, pair);
        if (pair->onset >= 0) TRY(follow_impact(sim, pair, around, span));
        if (pair->deepest > 0) ease_spring(sim, pair, around->move);
    }
    return CAROM_OK;
}
