/* The collisions of moving vertices in one step, and their resolution.
 *
 * A *contact constraint* is a contact made linear: its normal and weights stay as they were found,
 * and the gap along that normal must not end below a goal. Constraints push apart at close range,
 * and answer the continuous impacts that remain. Impact zones are the fail-safe (Bridson, Fedkiw
 * and Anderson, 2002). Unlike there, all constraints are solved together, as Harmon and others
 * (2008) do. */
#ifndef CAROM_SIM_COLLISION_STEP_COLLISION_H
#define CAROM_SIM_COLLISION_STEP_COLLISION_H

#include "base/memory.h"
#include "carom/collision_step.h"
#include "sim/inertia.h"

typedef struct obstacle {
    const carom_shape *shape;
    vec3 centre;         /* The point that it turns about, in its own frame. */
    vec3 position;       /* Of that point, at the start. */
    carom_quat rotation; /* At the start. */
    vec3 shift, turn;    /* Over the step. Constraints change these if it has a mass. */
    double inverse_mass;
    symmetric inverse_inertia;
    double padding;
    uint32_t slot; /* For the caller. */
} obstacle;

typedef struct constraint {
    uint32_t vertices[4];
    double weights[4];
    vec3 normal;
    vec3 origin;      /* Less this, the weighted sum is how far the two sides have moved apart. */
    double gap, goal; /* At the start, and the least at the end. */
    double mass, friction;
    uint32_t obstacle; /* Or CAROM_NO_INDEX. It is the second side, */
    vec3 arm;          /* and is touched here, as seen from its centre. */
    double impulse;    /* In mass times length, */
    vec3 traction;     /* and so is this. */
    vec3 slid;         /* How far the sides had moved when friction last let them. */
    double thickness, time;
    double total; /* The sum of its impulses over the substeps. */
    bool pinched; /* It is solved with its load paths. */
} constraint;

typedef struct pair_material {
    double thickness, friction;
    bool ignored;
    bool same_body; /* Then the rest shape may narrow the thickness. */
} pair_material;

/* For a vertex with another, or with an obstacle. */
typedef pair_material material_source(const void *data, uint32_t vertex, uint32_t other,
                                      uint32_t obstacle);

typedef struct collision_problem {
    carom_context *context;
    carom_surface *surface;
    size_t count;
    const vec3 *start, *rest; /* `rest` may be NULL. */
    vec3 *end;
    const double *inverse_masses;
    LIST(obstacle) obstacles;
    double thickness; /* The most that any pair keeps; more than 0. */
    material_source *material_of;
    const void *data;

    LIST(constraint) constraints;
    /* The least of the starting gaps within the surface, and from obstacles, that have been seen.
     */
    double least_gaps[2];
    carom_feature_pairs found;
    carom_contact_list manifold;
    uint32_t conflict_obstacle;
    carom_collision_report report;
    size_t passes; /* Searches of all the elements, each after a refit. */
    double search_seconds;
} collision_problem;

void crm_collision_free(collision_problem *problem);

/* A thickness of zero leaves no gap to certify, so a part of the edges' length stands in for it. */
#define LEAST_THICKNESS 1e-4

static inline vec3 obstacle_moved(const obstacle *solid, vec3 arm)
{
    return add(solid->shift, cross(solid->turn, arm));
}

/* The trace bounds the turning in every direction, so that friction is stable too. */
static inline double mobility_at(const obstacle *solid, vec3 arm)
{
    const vec3 *rows = solid->inverse_inertia.rows;
    return solid->inverse_mass + (rows[0].x + rows[1].y + rows[2].z) * squared(arm) / 2;
}

static inline void push_obstacle(obstacle *solid, vec3 arm, vec3 impulse)
{
    if (solid->inverse_mass == 0) return;
    solid->shift = along(solid->shift, impulse, solid->inverse_mass);
    solid->turn = add(solid->turn, applied(&solid->inverse_inertia, cross(arm, impulse)));
}

static inline vec3 moved_apart(const collision_problem *problem, const constraint *own)
{
    const uint32_t *v = own->vertices;
    vec3 sum = along(negated(own->origin), problem->end[v[0]], own->weights[0]);
    for (int k = 1; k < 4 && v[k] != v[k - 1]; k++)
        sum = along(sum, problem->end[v[k]], own->weights[k]);
    if (own->obstacle == CAROM_NO_INDEX) return sum;
    return add(sum, obstacle_moved(&problem->obstacles.items[own->obstacle], own->arm));
}

static inline void push_apart(collision_problem *problem, const constraint *own, vec3 impulse)
{
    const uint32_t *v = own->vertices;
    for (int k = 0; k < 4 && (k == 0 || v[k] != v[k - 1]); k++)
        problem->end[v[k]] =
            along(problem->end[v[k]], impulse, own->weights[k] * problem->inverse_masses[v[k]]);
    if (own->obstacle != CAROM_NO_INDEX)
        push_obstacle(&problem->obstacles.items[own->obstacle], own->arm, impulse);
}

static inline vec3 within_cone(vec3 traction, vec3 normal, double limit)
{
    const vec3 flat = along(traction, normal, -dot(traction, normal));
    return squared(flat) <= limit * limit ? flat : scaled(flat, limit / norm(flat));
}

/* Appends a constraint for each pair that comes within its thickness, times `reach`, on the way
 * from `start` to `end`; or with `horizon` at 0, that starts so. Their goals are their thicknesses.
 */
carom_status crm_find_constraints(collision_problem *problem, double reach, double horizon);

/* Appends a constraint for each pair that comes nearer than it safely may, and keeps the first of
 * them as the report's conflict. Those constraints have every vertex of their features. */
carom_status crm_find_dangers(collision_problem *problem, double comfort);

/* Fills `found` with the elements that touch an obstacle before `horizon`, on the last paths that
 * were searched. */
carom_status crm_search_obstacle(collision_problem *problem, const obstacle *solid, double horizon,
                                 bool skip_resting);

/* A contact's plane stands in the way of what would only graze an obstacle's edge. This is how much
 * more room there really is at the end, up to half a thickness. */
double crm_room_past_edge(const collision_problem *problem, const constraint *own);

/* Sets the masses of the constraints from `begin` on, once those of the obstacles are known. */
void crm_weigh_constraints(collision_problem *problem, size_t begin);

/* The goal that undoes only a part of an overlap, so that no pair is fired apart. */
static inline double gentle_goal(const constraint *own)
{
    return scalar_min(own->goal, own->gap + 0.1 * (own->thickness - own->gap));
}

/* How far its sides are to have moved apart by a part of the step. One that starts within its
 * thickness gains its goal evenly. */
static inline double wanted_by(const constraint *own, double elapsed)
{
    return scalar_min(own->goal - own->gap, elapsed * (own->goal - own->gap));
}

/* Changes its impulse and its traction, so that its sides have moved apart by at least `wanted`.
 * Returns how far that moved them, as a part of the thickness. */
double crm_solve_constraint(collision_problem *problem, constraint *own, double wanted);

/* Sweeps all the constraints until they hold, or for a fixed number of times. */
void crm_solve_constraints(collision_problem *problem, int sweeps);

/* Takes the impacts at the thickness in order of time. Returns in `*crowded` whether there were too
 * many, so that the rest were taken together. */
carom_status crm_resolve_in_order(collision_problem *problem, bool *crowded);

/* Changes the ends until the step is proved free of crossings. crm_find_constraints() must have
 * seen the start. Fails with CAROM_CONFLICT, but without a message, if that cannot be done. */
carom_status crm_make_safe(collision_problem *problem);

/* The last resort of that. */
carom_status crm_move_zones(collision_problem *problem);

/* Counts the crossings at `positions`, where the obstacles have taken `share` of their way, and
 * describes the first as a pair. */
carom_status crm_count_crossings(collision_problem *problem, const vec3 *positions, double share,
                                 size_t *count, carom_feature_pair *first,
                                 uint32_t *first_obstacle);

typedef struct element_name {
    char text[48];
} element_name;

/* For messages: a triangle if there is one, and otherwise what is at a vertex. */
element_name crm_name_element(uint32_t triangle, uint32_t vertex);

/* An obstacle, for what is left of its way after a part of it. */
obstacle crm_obstacle_after(const obstacle *solid, double share);

#endif
