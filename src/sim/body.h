/* A body of a simulation. */
#ifndef CAROM_SIM_BODY_H
#define CAROM_SIM_BODY_H

#include "carom/simulation.h"
#include "query/time_of_impact/motion.h"
#include "sim/inertia.h"
#include "sim/script.h"

/* How a rigid body stands and moves. A body's "centre" is its centre of mass. */
typedef struct rigid_state {
    vec3 position; /* Of the centre. */
    carom_quat rotation;
    vec3 velocity, spin;
} rigid_state;

/* The least mass and moment of inertia whose inverses and products stay within the range of
 * doubles. */
static const double LEAST_MASS = 1e-100, LEAST_INERTIA = 1e-140;

typedef struct load {
    vec3 force, torque;
} load;

typedef struct sim_body {
    rigid_state now;
    double inverse_mass;       /* 0 unless it is dynamic and awake, */
    symmetric inverse_inertia; /* and so is this, which is in the world frame. */
    vec3 axes[3];
    vec3 acceleration; /* Without contacts. */
    vec3 wobble;       /* The rate at which its spin changes with no torque. */
    double radius;     /* Of the shape; infinite for a half-space. */
    double swing;      /* The most that a radian about the centre moves its surface. */
    double core;       /* About how deep its material is. */
    bool round;        /* Its points of contact change as it rolls. */
    bool asleep;
    bool placed;   /* It has been added or moved by the caller since the last step. */
    bool pressed;  /* A contact pushes it in the current step. */
    bool braced;   /* While contacts are solved: its inverse mass and inertia are lowered. */
    bool swept;    /* Its path in the current step has been fixed by a search for impacts. */
    bool halted;   /* It waits out the current substep, short of an impact. */
    uint32_t jolt; /* The latest pass of impacts that changed its velocity, */
    uint32_t blow; /* and its first blow in that pass. */
    uint32_t neighbourhood;
    bool sensor;
    uint8_t grade; /* From 0 to 2: how slowly its island last settled. */

    const carom_shape *shape; /* NULL if it is deformable, or the slot is free. */
    struct soft_body *soft;
    vec3 centre; /* In the shape's frame. */
    double mass; /* 0 if it is fixed or scripted. */
    inertia own;
    double restitution, friction, rolling, spinning;
    load user;
    load carried; /* What deformable bodies pushed it with in the last step. */

    double lag;       /* Its last substep, if it was pressed in that; else 0. */
    double repaid;    /* The time by which its island has earned what exact solutions have cost. */
    double stop_time; /* When a steered body arrives; otherwise infinite. */
    vec3 rest_position;
    carom_quat rest_rotation;
    double rest_time; /* Since when it has been that near. */
    /* While it sleeps, the first slot of its island and the next; the last has CAROM_NO_INDEX. */
    uint32_t island, next_asleep;

    carom_body handle; /* The slot, below a count of its uses. */
    uint64_t serial;   /* Rises with each body added. */
    carom_body_options filter;
    char *name;
    script_list scripts;
} sim_body;

static inline bool is_in_use(const sim_body *body)
{
    return body->shape || body->soft;
}

/* For messages: its name in quotes, or else its number in the order of adding. */
typedef struct body_label {
    char text[MESSAGE_CAPACITY];
} body_label;

body_label crm_label_body(const sim_body *body);

/* Whether it is awake and dynamic, or scripted and moving. */
static inline bool is_active(const sim_body *body)
{
    return body->inverse_mass > 0 || squared(body->now.velocity) + squared(body->now.spin) > 0;
}

/* Whether anything can have changed between two bodies. */
static inline bool is_disturbed(const sim_body *a, const sim_body *b)
{
    return is_active(a) || is_active(b) || a->placed || b->placed;
}

static inline bool tumbles(const sim_body *body)
{
    return body->inverse_mass > 0 && !is_isotropic(&body->own);
}

static inline vec3 velocity_at(const sim_body *body, vec3 arm)
{
    return add(body->now.velocity, cross(body->now.spin, arm));
}

static inline placement placement_of(const sim_body *body)
{
    const vec3 *axes = body->axes;
    return (placement){
        {{axes[0], axes[1], axes[2]}, sub(body->now.position, combined(body->centre, axes))},
        body->now.rotation};
}

/* The angular momentum that a spin would give a dynamic body. */
static inline vec3 momentum_of(const sim_body *body, vec3 spin)
{
    const carom_quat frame = quat_after(body->now.rotation, body->own.frame);
    return turned_by(frame, times(turned_by(quat_inverse(frame), spin), body->own.moments));
}

/* Fills what follows from the shape and the centre. */
void crm_size_body(sim_body *body);

/* Fills what follows from the rotation, the forces and whether the body sleeps. */
void crm_refresh_body(sim_body *body, vec3 gravity);

/* Fills the shape, the centre, the mass and the inertia from a caller's arguments, which it checks.
 */
carom_status crm_weigh_body(const carom_shape *shape, const carom_rigid_options *options,
                            sim_body *body);

/* These check a caller's arguments. */
carom_status crm_check_material(double restitution, double friction);
carom_status crm_check_amount(double amount, const char *name);
carom_status crm_check_vector(vec3 vector, const char *name);

#endif
