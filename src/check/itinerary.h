/* A scripted body's way, as legs in each of which it moves and turns at constant rates. */
#ifndef CAROM_CHECK_ITINERARY_H
#define CAROM_CHECK_ITINERARY_H

#include "base/arena.h"
#include "carom/script.h"
#include "math/pose.h"

typedef struct leg {
    double start;
    carom_pose pose;     /* At the start, with a unit quaternion. */
    vec3 velocity, spin; /* Per unit of time, and in the world frame. */
    vec3 pivot;          /* In the body's frame. */
} leg;

/* The first leg starts at time 0, and the last never ends. A body with no script has none. */
typedef struct itinerary {
    leg *legs;
    size_t count;
} itinerary;

/* Checks a caller's script. `way` is untouched after a failure. */
carom_status crm_plan_itinerary(arena *memory, const placement *at, const carom_script *plan,
                                itinerary *way);

/* Makes a body's way that of a part which it carries at a valid pose. */
SHARED_API void crm_carry(itinerary way, carom_pose part);

/* The leg of a body that stands at `at` unless it has a script, restated to start at `time`. */
leg crm_leg_from(itinerary way, const placement *at, double time, double *end);

/* Whether two bodies keep their relative pose all the way, as the parts of one do. */
bool crm_move_as_one(itinerary a, itinerary b);

static inline bool leg_moves(const leg *own)
{
    return squared(own->velocity) + squared(own->spin) > 0;
}

#endif
