/* How far one convex body can move on a straight line before it comes within a clearance of
 * another. As in distance.h, each answer has a witness: a plane that parts the bodies all the way
 * there, and for a hit a point on each. Whatever has no such proof is left to the caller. */
#ifndef CAROM_CONVEX_CAST_H
#define CAROM_CONVEX_CAST_H

#include "convex/distance.h"

/* Vectors are in any one frame, which is the cast's. */
typedef struct convex_cast {
    const convex_body *a, *b;
    vec3 way[3];     /* Axes of unit length, and b moves against the third. */
    vec3 seen[2][3]; /* The same in the frames of a and b. */
    vec3 offset;     /* From a's origin to b's, at the start. */
    vec3 guess;      /* At the normal; zero for none. */
    double length;
    double clearance; /* If negative, an overlap. */
    /* A gap within this of the clearance is a contact, and a hit is half of it short. It is at
     * least 16 times `error`, which bounds the rounding of the poses and of the whole move. */
    double tolerance, error;
} convex_cast;

typedef enum cast_outcome { CAST_CLEAR, CAST_HIT, CAST_UNSURE } cast_outcome;

typedef struct cast_result {
    cast_outcome outcome;
    double travel; /* That is proved free. It is above 0 only if the start is no contact. */
    vec3 normal;   /* Of the last plane that was tried, from a towards b. */
    double rear;   /* The least height of b's core along that, from b's origin. */
    vec3 point_a;  /* Of a hit, from a's origin. */
} cast_result;

static inline void aim_cast(convex_cast *cast, const transform *a, const transform *b, vec3 move)
{
    cast->length = norm(move);
    frame_around(unit_or(negated(move), vec3_of(0, 0, 1)), cast->way);
    for (int k = 0; k < 3; k++) {
        cast->seen[0][k] = projected(cast->way[k], a->axes);
        cast->seen[1][k] = projected(cast->way[k], b->axes);
    }
    cast->offset = sub(b->origin, a->origin);
}

DECLARE_KERNEL(void, crm_convex_cast, const convex_cast *cast, cast_result *result);

#endif
