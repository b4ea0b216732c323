/* Two rigid bodies whose boxes meet, and their contacts. A pair lasts from step to step, so that
 * its contacts can be reused and its impulses start the next solution. */
#ifndef CAROM_SIM_RIGID_PAIR_H
#define CAROM_SIM_RIGID_PAIR_H

#include "base/memory.h"
#include "sim/body.h"

enum { PATCH_POINTS = 4 };

typedef struct contact_point {
    vec3 arm;        /* From a's centre to halfway between the surfaces, in the world frame. */
    double gap;      /* Less the pair's skin. */
    double impulse;  /* On b in the latest step, along the normal */
    vec3 friction;   /* and across it. */
    vec3 swerve;     /* The rate at which its passing velocity changes as the contact moves on. */
    vec3 anchors[2]; /* On each body, from its centre and in its own frame. */
    uint64_t id;
} contact_point;

typedef struct patch {
    vec3 normal, own_normal; /* In the world frame, and in a's. */
    uint32_t count;
    /* A bit for each point that is on its way to an impact, and so is left out of the solution. */
    uint32_t awaited;
    bool wedged; /* It overlaps, and cannot be eased. */
    /* The pair's, and no belt, unless the caller's callback has changed them. */
    double friction, restitution;
    vec3 belt;   /* The velocity of b past a at which it sticks. */
    vec3 torque; /* The impulse against rolling and spinning in the latest step. */
    contact_point points[PATCH_POINTS];
} patch;

/* Where b stands in a's frame. */
typedef struct relative_pose {
    vec3 offset;
    carom_quat rotation;
} relative_pose;

/* Most stages pass over most pairs, and all that they need for that is in the first cache line. */
typedef struct body_pair {
    _Alignas(BLOCK_ALIGNMENT) uint32_t a;
    uint32_t b; /* Slots. a is the larger body. */
    LIST(patch) patches;
    double gap;       /* A bound on the least, for where the bodies are now. */
    double thickness; /* An overlap of much more than this might come out on the wrong side. */

    bool watched;  /* It has no contacts: one is a sensor, or neither has a mass. */
    bool by_rings; /* Its contacts come from crm_revolved_contacts(), where that can tell them. */
    bool turns;    /* It has friction against rolling or spinning. */
    bool active;   /* One of the bodies moves. */
    bool stepping; /* It is active, and takes the current substep. */
    bool arriving; /* A patch that has not pressed may do so in that. */
    bool awaits;   /* A point is on its way to an impact. */
    bool passing;  /* A patch has been dropped from it. */
    bool bounces;  /* A patch has a restitution, */
    bool wedged;   /* or is wedged. */
    bool pressing; /* In the latest step. */
    bool touching; /* As the events have it. */
    bool distant;  /* Its next contact is left to a search for the time of impact. */
    bool due;      /* Time has been brought to its impact. */
    bool uneven;   /* Its patches are curved, so their corners are not the points that touch. */
    bool warned;

    relative_pose measured; /* When the patches were found. */
    double covered;         /* They held all that was then within this gap; -1 before that. */

    double size;     /* The smaller radius, which tolerances scale with. */
    double skin;     /* The gap that counts as touching. */
    double slop;     /* The overlap that is left alone. */
    double bottom;   /* The overlap that is left to the penalty response's springs; else 0. */
    double pressure; /* The impulses that its points start from, */
    vec3 push;       /* and their sum as vectors, on b. */
    double carried;  /* The time at which the points were last put where they are, */
    vec3 offset;     /* and b's centre then, from a's. */
    double restitution, friction;
    double deepest; /* The overlap that it was placed with, and has not yet been eased out of. */

    /* Under the penalty response: the spring and the damper of each point, times the substep. */
    double spring, damper, damping_ratio;
    double firm;     /* The gap at which the springs bottom out. */
    double yielding; /* Until this time they give way to an impact. After it they bear a load. */
    /* Of an impact under way: its time, its impulse and the energy in its springs; else -1 and 0.
     */
    double onset, absorbed, stored;
} body_pair;

static inline uint64_t key_of_slots(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static inline uint64_t key_of_pair(const body_pair *pair)
{
    return key_of_slots(pair->a, pair->b);
}

/* Contacts are found this far ahead, so a pair that travels no farther needs no sweep. */
static inline double safe_travel(const body_pair *pair)
{
    return pair->thickness / 2;
}

/* How much deeper a pair that has contacts may go, before the search for impacts stops it. */
static inline double search_slack(const body_pair *pair)
{
    return pair->thickness / 4;
}

static inline vec3 arm_of_b(const sim_body *a, const sim_body *b, const contact_point *point)
{
    return sub(point->arm, sub(b->now.position, a->now.position));
}

/* How fast a point's gap shrinks. */
static inline double closing_at(const sim_body *a, const sim_body *b, vec3 normal,
                                const contact_point *point)
{
    return dot(sub(velocity_at(a, point->arm), velocity_at(b, arm_of_b(a, b, point))), normal);
}

/* One that has pressed already does not count. `near` is the gap at which it would. */
static inline bool is_about_to_press(const sim_body *a, const sim_body *b, const patch *own,
                                     double near, double span)
{
    for (uint32_t k = 0; k < own->count; k++)
        if (own->points[k].impulse > 0) return false;
    const double gain = span * norm(sub(a->acceleration, b->acceleration));
    for (const contact_point *point = own->points; point < own->points + own->count; point++)
        if (point->gap <= near + span * (closing_at(a, b, own->normal, point) + gain)) return true;
    return false;
}

/* Runs a statement for each point of a pair, with `own` set to its patch. */
#define FOR_EACH_POINT(own, point, pair)                                                           \
    for (patch * (own) = (pair)->patches.items;                                                    \
         (pair)->patches.count > 0 && (own) < (pair)->patches.items + (pair)->patches.count;       \
         (own)++)                                                                                  \
        for (contact_point * (point) = (own)->points; (point) < (own)->points + (own)->count;      \
             (point)++)

#endif
