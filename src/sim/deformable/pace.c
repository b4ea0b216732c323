/* How many substeps a step needs, so that each body is as stiff as it was told to be. */
#include "sim/deformable/solid.h"
#include "sim/deformable/substeps.h"

/* Sweeps over springs are less accurate than a solid's forces, and want shorter substeps. */
enum { LEAST_SUBSTEPS = 24, LEAST_SOLID_SUBSTEPS = 6, LONGEST_PERIOD = 10 };

/* Radians in a substep: of a typical spring, which then undoes all of its stretch; and of a hinge
 * in its period. */
static const double SPRING_PHASE = 1.4, HINGE_PHASE = 0.7;

/* Radians of a solid's fastest mode, which grows beyond 2: as planned, and the most that is kept.
 */
static const double SOLID_PHASE = 1.55, MOST_SOLID_PHASE = 1.8;

/* A damper is a dashpot behind a spring, this many times as stiff as the material. */
static const double LEAST_BRACING = 1, MOST_NEEDED_BRACING = 8, MOST_BRACING = 30;

/* Radians in a step, from which a body's slowest stretching is too fast to be seen. */
static const double UNSEEN_PHASE = 10;

/* Under a load, the strain is to exceed the limit by no more than that again, or than this. */
static const double LEAST_LIMIT = 0.01;

/* Of the rate at which a load would swing on one vertex; tuned for the least bounce. */
static const double YIELDING = 0.3;

/* A load gets at most this many times the substeps that would carry it as the body carries itself.
 * So pins that pull cloth past its limit, which no stiffness prevents, cost nothing. */
static const double MOST_HURRY = 24;

/* What is left of a hurry after a step. Stiffening a stretched spring adds energy, so under a load
 * it must not follow the swings. */
static const double CALMING = 0.95, LOADED_CALMING = 0.995;

/* A step is taken again if it needed this many times its substeps. */
static const double HEADROOM = 1.25;

static const double LEFT_OVER = 1e-6;

static double least_substeps(const soft_body *body)
{
    return body->solid ? LEAST_SOLID_SUBSTEPS : LEAST_SUBSTEPS;
}

void crm_brace(soft_body *body, double step)
{
    const double slowest = PI / 2 * body->wave_speed / crm_measure_soft_body(body).size;
    const double needed =
        slowest * step > UNSEEN_PHASE
            ? LEAST_BRACING
            : scalar_clamp(body->material.damping * slowest, LEAST_BRACING, MOST_NEEDED_BRACING);
    const double substep = step / least_substeps(body),
                 phase = body->stretch_rate * substep + TINY_SCALE;
    const double spare = SPRING_PHASE * SPRING_PHASE / (phase * phase) - 1;
    /* A dashpot that follows within a substep needs no more. */
    const double most = body->material.damping * scalar_max(1 / substep, body->stretch_rate);
    body->bracing = scalar_min(scalar_clamp(spare, needed, MOST_BRACING), most);
    body->hinge_bracing = scalar_min(needed, most);
}

static double stretch_rate_of(const soft_body *body)
{
    return body->stretch_rate * sqrt(1 + body->bracing);
}

static double hinge_rate_of(const soft_body *body)
{
    return body->hinge_rate * sqrt(1 + body->hinge_bracing);
}

carom_status crm_choose_substeps(soft_step *step)
{
    const double whole = step->sim->options.step;
    double frequency = 0, hinges = 0;
    for (size_t i = 0; i < step->system->slots.count; i++) {
        const soft_body *body = body_in_system(step, i);
        const double rate = stretch_rate_of(body), hurry = step->states[i].hurry;
        hinges = scalar_max(hinges, hinge_rate_of(body));
        frequency =
            scalar_max(frequency, body->solid ? rate * sqrt(scalar_max(hurry, 1)) / SOLID_PHASE
                                              : scalar_max(rate / SPRING_PHASE, hurry));
        frequency =
            scalar_max(frequency, scalar_max(hinges / SPRING_PHASE, least_substeps(body) / whole));
        if (frequency * whole <= CAROM_MAX_SUBSTEPS && isfinite(rate * hurry)) continue;
        step->unsolved = true;
        return FAIL(CAROM_CONFLICT,
                    "at time %g, %s is too stiff for its mass%s: a step would take more than %d "
                    "substeps",
                    step->sim->time - step->time,
                    crm_label_body(&step->sim->bodies.items[step->system->slots.items[i]]).text,
                    body->solid && hurry > 2 ? ", as it is deformed" : "", CAROM_MAX_SUBSTEPS);
    }
    const double count = scalar_max(frequency * step->time, 1);
    step->period = hinges == 0 ? 1
                               : (int)scalar_clamp(HINGE_PHASE * count / (hinges * step->time), 1,
                                                   scalar_min(LONGEST_PERIOD, count));
    step->substeps = step->period * (int)ceil(count / step->period - LEFT_OVER);
    return CAROM_OK;
}

bool crm_is_stiff(const soft_step *step)
{
    bool stiff = step->system->has_solids || step->system->pinches.paths.count > 0;
    for (size_t i = 0; i < step->system->slots.count; i++)
        stiff |= step->states[i].hurry * step->sim->options.step > LEAST_SUBSTEPS;
    return stiff;
}

bool crm_keeps_pace(const soft_step *step, const soft_body *body, double stiffening)
{
    const double phase = stretch_rate_of(body) * step->time / step->substeps;
    return phase * phase * stiffening <= MOST_SOLID_PHASE * MOST_SOLID_PHASE;
}

/* The mass of all else that takes part, which a body may have to carry. */
static double load_on(const soft_step *step, const soft_body *body)
{
    const collision_problem *problem = &step->system->problem;
    double carried = -body->material.mass;
    for (size_t i = 0; i < step->system->slots.count; i++)
        carried += body_in_system(step, i)->material.mass;
    for (size_t i = 0; i < problem->obstacles.count; i++)
        if (step->paces[i].touched && problem->obstacles.items[i].inverse_mass > 0)
            carried += 1 / problem->obstacles.items[i].inverse_mass;
    return scalar_max(carried, 0);
}

/* Whatever the substep, a load swings on the limit by about the root of a vertex's share of the
 * mass in each. Yielding at that rate damps it the most. */
double crm_yielding_of(const soft_step *step, const soft_body *body)
{
    const double mass = body->material.mass, carried = load_on(step, body);
    return carried > 0 ? YIELDING * sqrt(mass / body->count / (mass + carried)) : 0;
}

/* Beyond its limit a spring is as stiff as its ends' mass over the square of a substep. So what it
 * exceeds that by tells its tension, and the substeps in a unit of time that would hold that. */
static double frequency_for_load(const soft_step *step, const soft_body *body)
{
    const double most =
        MOST_HURRY * body->stretch_rate * sqrt(load_on(step, body) / body->material.mass);
    if (!(most > 0)) return 0;
    const double allowed = scalar_max(body->material.stretch_limit, LEAST_LIMIT);
    const double excess = crm_lasting_excess(&step->system->springs, body, step->system->end);
    return scalar_min(step->substeps / step->time * sqrt(excess / allowed),
                      scalar_min(most, CAROM_MAX_SUBSTEPS / step->sim->options.step));
}

bool crm_review_substeps(const soft_step *step, bool finished)
{
    bool enough = finished;
    for (size_t i = 0; i < step->system->slots.count; i++) {
        const soft_body *body = body_in_system(step, i);
        body_state *own = &step->states[i];
        if (body->solid) {
            own->hurry =
                finished ? own->stiffening : scalar_max(own->hurry, HEADROOM * own->stiffening);
        } else if (finished && body->springs.count > 0) {
            const double needed = frequency_for_load(step, body);
            const double calming = load_on(step, body) > 0 ? LOADED_CALMING : CALMING;
            const bool short_of_it = needed * step->time > HEADROOM * step->substeps;
            own->hurry = scalar_max(needed, short_of_it ? 0 : calming * own->hurry);
            enough &= !short_of_it;
        }
    }
    return enough;
}
