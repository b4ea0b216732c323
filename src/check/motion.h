/* Follows two scripted bodies continuously. */
#ifndef CAROM_CHECK_MOTION_H
#define CAROM_CHECK_MOTION_H

#include "check/stage.h"
#include "query/time_of_impact/motion.h"
#include "scene/watch.h"

/* A body's motion from the start of a leg to a later time, as one step. */
typedef struct stretch {
    moving_shape moving;
    aabb box; /* Holds it all the way, with its padding. */
} stretch;

carom_status crm_take_leg(const member *own, leg from, double until, stretch *taken);

typedef struct followed_pair {
    const stage *place;
    body_match pair; /* In order, and as the stage has it. */
    pace *steps;
    bool unproved; /* The work ran out, at the time of the result. */
} followed_pair;

/* Gives the first failure or, if there is none, the worst that was seen to pass. That is beyond the
 * cutoff if they were never seen to meet. Running out of work is a failure. */
carom_status crm_first_failure(followed_pair *own, verdict *found);

/* For a pair that passes: its least clearance along the way, unless that is beyond the cutoff. */
carom_status crm_least_clearance(followed_pair *own, double cutoff, verdict *found);

#endif
