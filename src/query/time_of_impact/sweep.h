/* The search for the first time at which two moving things come within a clearance.
 *
 * Everything is measured from the first one's centre at time 0, in a frame that has the world's
 * axes and follows that one's pivot. */
#ifndef CAROM_QUERY_TIME_OF_IMPACT_SWEEP_H
#define CAROM_QUERY_TIME_OF_IMPACT_SWEEP_H

#include "query/pair.h"
#include "query/time_of_impact/motion.h"
#include "shape/convex_shape.h"

/* A triangle whose corners move on straight lines, as seen from their mean. Equal corners make a
 * segment or a particle. */
typedef struct element_path {
    vec3 corners[3], velocities[3];
    double radius, speed; /* The most that any corner has. */
} element_path;

/* A shape, a convex piece of one, or an element. */
typedef struct mover {
    course path;
    const carom_shape *shape;    /* NULL for an element. */
    const convex_body *body;     /* Its hull; NULL for an element or a half-space. */
    const element_path *element; /* Otherwise NULL. */
} mover;

typedef struct sweep {
    double clearance;
    /* A gap that is within this of the clearance counts as contact. Steps aim for half of it, which
     * is many times `error`. */
    double tolerance;
    double error;     /* A bound on what rounding adds to a distance, at any time. */
    double first;     /* The earliest contact so far, or INFINITY. */
    long effort_left; /* Once it is spent, every doubt is a contact. */
} sweep;

/* Where a mover stands at one time. An element needs the room, to pass for a convex shape. */
typedef struct stance {
    transform frame;
    const carom_shape *shape;
    const convex_body *body;
    convex_shape room;
} stance;

void crm_take_stance(const mover *own, double time, stance *now);

/* The pair's "world" is the sweep's frame. */
shape_pair crm_pair_of_stances(const sweep *search, const stance now[2]);

/* A bound on how fast the distance of any two pieces changes, between two times. */
double crm_closing_speed(const mover sides[2], double from, double until);

/* The first time from `from` to `until` at which the hulls are not proved apart, or INFINITY. */
double crm_sweep_hulls(sweep *search, const mover sides[2], double from, double until);

/* Lowers `search->first` to the first contact of two whole shapes or elements between two times.
 * Neither may start inside the other. */
void crm_sweep_shapes(sweep *search, const mover sides[2], double from, double until);

#endif
