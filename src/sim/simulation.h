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

/* Bodies that might meet within a step. Each neighbourhood goes through the step by its own clock,
 * so nothing outside it changes its course. */
typedef struct neighbourhood {
    double time;
    double span;      /* Of its current substep; 0 once it has finished the step. */
    double move;      /* How much of that it moves, before its next impact. */
    double top_speed; /* That it was given room for. */
    size_t substeps, precise_substeps; /* These count those that an impact cuts short. */
    /* Whether each impact is taken at its own time. Otherwise only those that could tunnel are, and
     * the rest are taken at the start of the substep. */
    bool precise;
    /* Whether a dynamic body that would meet something is halted, rather than ending the substep.
     */
    bool halting;
    bool meeting;    /* Its contacts are to be brought up to date, */
    bool stirred;    /* and a body has been struck or woken since. */
    bool outgrown;   /* A body is about to leave its box. */
    uint32_t rounds; /* Of impacts in this substep. */
} neighbourhood;

/* The neighbourhood of all that is fixed, which takes no substep. */
enum { STILL = 0 };

typedef LIST(body_pair) pair_list;

struct carom_simulation {
    carom_simulation_options options;
    double time;
    LIST(sim_body) bodies;
    LIST(uint32_t) free_slots; /* It always has room for every slot. */
    uint64_t serials;
    LIST(pair_rule) rules; /* Sorted. */

    LIST(aabb) boxes; /* For each slot. Each holds its body's way, with room to spare. */
    pair_list pairs;  /* Of those boxes, sorted by their keys. */
    bool pairs_are_stale;

    struct soft_system *soft; /* Made from the deformable bodies when a step needs it. */
    size_t soft_count;
    bool has_scripts; /* Or has had some. */

    LIST(carom_event) events;
    carom_contact_callback *callback;
    void *callback_user;

    /* The rest is scratch. For each slot and one more: the rates at the end of the step, and those
     * that ease overlaps without leaving any velocity. */
    LIST(body_rates) rates, easing;
    LIST(char) rows;
    pair_list spare_pairs;
    /* The pairs that take the current substep, and have contacts or have just lost them. It holds
     * from crm_find_contacts() until pairs are found again. */
    LIST(uint32_t) engaged;
    LIST(neighbourhood) neighbourhoods;
};

/* For a pass over them in order, since it asks for the memory of a later one. */
static inline body_pair *engaged_pair(const carom_simulation *sim, size_t at)
{
    const size_t later = at + 8;
    if (later < sim->engaged.count) prefetch(&sim->pairs.items[sim->engaged.items[later]]);
    return &sim->pairs.items[sim->engaged.items[at]];
}

static inline neighbourhood *around_body(const carom_simulation *sim, const sim_body *body)
{
    return &sim->neighbourhoods.items[body->neighbourhood];
}

/* Bodies of two neighbourhoods may have boxes that meet, but cannot do so themselves. */
static inline neighbourhood *around_pair(const carom_simulation *sim, const body_pair *pair)
{
    const uint32_t a = sim->bodies.items[pair->a].neighbourhood,
                   b = sim->bodies.items[pair->b].neighbourhood;
    return &sim->neighbourhoods.items[a == STILL || b == STILL || a == b ? a | b : STILL];
}

static inline bool are_several(const carom_simulation *sim)
{
    return sim->neighbourhoods.count > STILL + 2;
}

carom_status crm_find_sim_body(const carom_simulation *sim, carom_body handle, sim_body **body);

/* Gives a filled body a slot, a handle and a copy of its name, and takes over what it holds. */
carom_status crm_admit_body(carom_simulation *sim, const sim_body *made, const char *name,
                            carom_body *handle);

/* carom_simulation_steer(), but it leaves the body its script. */
carom_status crm_steer(carom_simulation *sim, sim_body *body, const carom_pose *pose,
                       double duration);

/* These check a caller's arguments. */
carom_status crm_check_simulation_options(const carom_simulation_options *options);
carom_status crm_check_duration(double duration);

/* With the restitution and the friction filled in, and `ignored` also by their groups. A sensor
 * ignores all but rigid bodies that are no sensors. */
pair_rule crm_rule_for(const carom_simulation *sim, uint32_t a, uint32_t b);

typedef struct rigid_substep {
    carom_context *context;
    double span; /* Of a whole one. */
} rigid_substep;

/* For the rest of a step, which lasts `span`. */
carom_status crm_find_neighbourhoods(carom_context *context, carom_simulation *sim, double span);
/* Whether a body has been given more speed than its neighbourhood has room for. */
bool crm_outruns(const carom_simulation *sim);
/* Makes them one, at the start of the step. */
void crm_unite_neighbourhoods(carom_simulation *sim);

/* How a body would move in `span` from its present rates, as far as they are known. */
moving_shape crm_free_motion(const sim_body *body, double span);

/* Makes sure that there is a pair for any two bodies that may meet, if they move as `motion_of`
 * says. It looks at the neighbourhoods that are `meeting`, as the next three do. */
typedef moving_shape motion_source(const carom_simulation *sim, uint32_t slot, double span);
carom_status crm_find_pairs(carom_simulation *sim, const rigid_substep *ahead,
                            motion_source *motion_of);

/* Fills what follows from a pair's bodies and the rules. */
void crm_describe_pair(const carom_simulation *sim, body_pair *pair);

/* Brings the contacts of the active pairs up to date. */
carom_status crm_find_contacts(carom_simulation *sim, const rigid_substep *ahead);
carom_status crm_screen_contacts(carom_simulation *sim);

/* The closing speed below which a contact rests and does not bounce. */
double crm_resting_speed(const carom_simulation *sim, const body_pair *pair, vec3 normal);

/* A bound on how fast any point of one body passes the other. */
double crm_passing_speed(const sim_body *a, const sim_body *b, vec3 velocity, const vec3 spins[2]);

/* Resolves the impacts that are due, where a neighbourhood is `meeting` and not yet `stirred`. */
carom_status crm_resolve_impacts(carom_simulation *sim);

/* Sets the springs and the dampers of the penalty response. */
void crm_set_springs(carom_simulation *sim, double span);
/* Follows them through the move that is about to be made, and notes the impacts that are over. */
carom_status crm_follow_springs(carom_simulation *sim, double span);
/* The closing speed that is too much for a pair's springs. */
double crm_bottoming_speed(const carom_simulation *sim, const body_pair *pair);
/* 0 under the other responses. */
double crm_proximity_of(const carom_simulation *sim, const body_pair *pair);
double crm_damping_ratio(double restitution);
uint32_t crm_penalty_substeps(const carom_simulation *sim);

/* Fills `rates` and `easing`, and the pairs' impulses. */
carom_status crm_solve_contacts(carom_simulation *sim, const rigid_substep *ahead);

/* How a body is to move by those rates. Such a motion takes all of `span`. */
moving_shape crm_planned_motion(const carom_simulation *sim, uint32_t slot, double span);

/* Shortens each neighbourhood's `move` to its next impact. */
carom_status crm_find_next_impacts(carom_simulation *sim, const rigid_substep *ahead);

/* Adds the events of the pairs that are `watched`, for the move that is about to be made. */
carom_status crm_watch_pairs(carom_simulation *sim);

/* Fails if a body would leave the range of numbers. */
carom_status crm_check_paths(const carom_simulation *sim);
void crm_move_bodies(carom_simulation *sim, const rigid_substep *ahead);

/* Moves the rigid bodies on to a time that is at most a step away. */
carom_status crm_step_rigid(carom_context *context, carom_simulation *sim, double until);

/* Wakes a body with its island, and starts its rest afresh. */
void crm_wake(carom_simulation *sim, sim_body *body);
/* Wakes the sleepers that moving bodies are about to touch. */
void crm_wake_touched(carom_simulation *sim);
carom_status crm_let_sleep(carom_simulation *sim);

/* In the order of their adding. Returns whether that exchanged them. */
bool crm_name_bodies(const carom_simulation *sim, uint32_t a, uint32_t b, carom_body_pair *names);

/* The normal is from `a` towards `b`, which may be in either order. */
carom_status crm_add_event(carom_simulation *sim, uint32_t a, uint32_t b, carom_event event);

/* An event at a pair's deepest point, or between its bodies if it has none. */
carom_status crm_add_pair_event(carom_simulation *sim, const body_pair *pair, carom_event_kind kind,
                                double time, double impulse);

/* Adds the events for contacts that have begun, ended or been crushed. */
carom_status crm_note_contacts(carom_simulation *sim);
carom_status crm_order_events(carom_simulation *sim);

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
