/* The inside of a simulation, and the stages of a step of its rigid bodies. */
#ifndef CAROM_SIM_SIMULATION_H
#define CAROM_SIM_SIMULATION_H

#include "scene/scene.h"
#include "sim/rigid/pair.h"

/* What the caller has said about two bodies. */
typedef struct pair_rule {
    uint64_t key;                 /* Of their slots. */
    double restitution, friction; /* Negative for the usual. */
    bool ignored;
} pair_rule;

/* A cache line, from which lanes read whole rows. */
typedef struct body_rates {
    vec3 velocity;
    double inverse_mass;
    vec3 spin;
    double spare;
} body_rates;

struct carom_simulation {
    carom_simulation_options options;
    double time;
    LIST(sim_body) bodies;
    LIST(uint32_t) free_slots; /* It always has room for every slot. */
    uint64_t serials;
    LIST(pair_rule) rules; /* Sorted. */

    LIST(aabb) boxes;      /* For each slot. Each holds its body's way, with room to spare. */
    LIST(body_pair) pairs; /* Of those boxes, sorted by their keys. */
    bool pairs_are_stale;

    struct soft_system *soft; /* Made from the deformable bodies when a step needs it. */
    size_t soft_count;

    LIST(carom_event) events;

    /* The rest is scratch. For each slot and one more: the rates at the end of the step, and those
     * that ease overlaps without leaving any velocity. */
    LIST(body_rates) rates, easing;
    LIST(char) rows;
};

carom_status crm_find_sim_body(const carom_simulation *sim, carom_body handle, sim_body **body);

/* Gives a filled body a slot, a handle and a copy of its name, and takes over what it holds. */
carom_status crm_admit_body(carom_simulation *sim, const sim_body *made, const char *name,
                            carom_body *handle);

/* These check a caller's arguments. */
carom_status crm_check_simulation_options(const carom_simulation_options *options);
carom_status crm_check_duration(double duration);

/* With the restitution and the friction filled in, and `ignored` also by their groups. */
pair_rule crm_rule_for(const carom_simulation *sim, uint32_t a, uint32_t b);

/* How far a solution looks ahead, and how it treats impacts. */
typedef struct rigid_substep {
    carom_context *context;
    double span;
    /* Whether each impact is taken at its own time. Otherwise only those that could tunnel are, and
     * the rest are taken at the start of the substep. */
    bool precise;
    /* Whether a dynamic body that would meet something is halted, rather than ending the substep.
     */
    bool halting;
} rigid_substep;

/* How a body would move in `span` from its present rates, as far as they are known. */
moving_shape crm_free_motion(const sim_body *body, double span);

/* Makes sure that there is a pair for any two bodies that may meet, if they move as `motion_of`
 * says. */
typedef moving_shape motion_source(const carom_simulation *sim, uint32_t slot, double span);
carom_status crm_find_pairs(carom_simulation *sim, const rigid_substep *ahead,
                            motion_source *motion_of);

/* Fills what follows from a pair's bodies and the rules. */
void crm_describe_pair(const carom_simulation *sim, body_pair *pair);

/* Brings the contacts of the active pairs up to date. */
carom_status crm_find_contacts(carom_simulation *sim, const rigid_substep *ahead);

/* The closing speed below which a contact rests and does not bounce. */
double crm_resting_speed(const carom_simulation *sim, const body_pair *pair, vec3 normal);

/* A bound on how fast any point of one body passes the other. */
double crm_passing_speed(const sim_body *a, const sim_body *b, vec3 velocity, const vec3 spins[2]);

/* Resolves the impacts that are due, one pair after another. */
carom_status crm_resolve_impacts(carom_simulation *sim, const rigid_substep *ahead, bool *any);

/* Sets the springs and the dampers of the penalty response, and notes its impacts. */
void crm_set_springs(carom_simulation *sim, double span);
carom_status crm_note_penalty_impacts(carom_simulation *sim);
/* Lets each spring begin where `time` of the easing leaves it, so that easing stores no energy. */
void crm_ease_springs(carom_simulation *sim, double time);
double crm_proximity_of(const carom_simulation *sim, const body_pair *pair);
double crm_damping_ratio(double restitution);
uint32_t crm_penalty_substeps(const carom_simulation *sim);

/* Fills `rates` and `easing`, and the pairs' impulses. */
carom_status crm_solve_contacts(carom_simulation *sim, const rigid_substep *ahead);

/* How a body is to move by those rates. Such a motion takes all of `span`. */
moving_shape crm_planned_motion(const carom_simulation *sim, uint32_t slot, double span);

/* Shortens `*time`, which is at most the span, to the next impact. */
carom_status crm_find_next_impact(carom_simulation *sim, const rigid_substep *ahead, double *time);

/* Fails if a body would leave the range of numbers. */
carom_status crm_check_paths(const carom_simulation *sim, double span);
/* `sought` is the time that the search for the next impact was given, and `time` what it left. */
void crm_move_bodies(carom_simulation *sim, double span, double sought, double time);

/* Moves the rigid bodies on to a time that is at most a step away. */
carom_status crm_step_rigid(carom_context *context, carom_simulation *sim, double until);

/* Wakes a body with its island, and starts its rest afresh. */
void crm_wake(carom_simulation *sim, sim_body *body);
/* Wakes the sleepers that moving bodies are about to touch, and tells whether there were any. */
bool crm_wake_touched(carom_simulation *sim, double span);
carom_status crm_let_sleep(carom_simulation *sim);

/* The normal is from `a` towards `b`, which may be in either order. */
carom_status crm_add_event(carom_simulation *sim, uint32_t a, uint32_t b, carom_event event);

/* An event at a pair's deepest point, or between its bodies if it has none. */
carom_status crm_add_pair_event(carom_simulation *sim, const body_pair *pair, carom_event_kind kind,
                                double time, double impulse);

/* Adds the events for contacts that have begun, ended or been crushed. */
carom_status crm_note_contacts(carom_simulation *sim);
void crm_order_events(carom_simulation *sim);

/* The normal and the force are as for `a` and `b` in the order given. */
carom_status crm_add_body_contact(const carom_simulation *sim, uint32_t a, uint32_t b,
                                  carom_body_contact contact, carom_body_contacts *contacts);

static inline void add_point_energy(double mass, vec3 position, vec3 velocity, vec3 gravity,
                                    carom_energy *energy)
{
    energy->kinetic += mass * squared(velocity) / 2;
    energy->potential -= mass * dot(gravity, position);
    energy->momentum = along(energy->momentum, velocity, mass);
    energy->angular_momentum = along(energy->angular_momentum, cross(position, velocity), mass);
}

#endif
