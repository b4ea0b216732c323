/* The search for the first time at which two moving things come within a clearance.
 *
 * Everything is measured from the first one's centre at time 0, in a frame that has the world's
 * axes and follows that one's pivot. */
#ifndef CAROM_QUERY_TIME_OF_IMPACT_SWEEP_H
#define CAROM_QUERY_TIME_OF_IMPACT_SWEEP_H

#include "query/dispatch.h"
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

/* The ways in which the latest vertices were shrunk. It starts zeroed. */
enum { REMEMBERED_VERTICES = 128 };

typedef struct shrink_memory {
    struct shrunk_vertex {
        const carom_shape *shape;
        uint32_t vertex;
        vec3 way;
    } vertices[REMEMBERED_VERTICES];
} shrink_memory;

typedef struct sweep {
    /* If it is negative, the search is for pieces that overlap by that much; see sliding.c. */
    double clearance;
    /* A gap that is within this of the clearance counts as contact. Steps aim for half of it, which
     * is many times `error`. */
    double tolerance;
    double error;     /* A bound on what rounding adds to a distance, at any time. */
    double first;     /* The earliest contact so far, or INFINITY. */
    long effort_left; /* Once it is spent, every doubt is a contact. */

    vec3 guess; /* At the normal of a contact; zero for none. */

    /* The pieces that meet at `first`, in the sweep's frame. Their distance is infinite if the
     * search did not come by it. */
    pair_distance met;
    site members[2];       /* That are being swept. */
    shrink_memory *shrunk; /* For a negative clearance. */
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

/* A bound on how fast turning or deforming moves any point. */
double crm_swing_of(const mover *own);

/* A bound on how fast the distance of any two pieces changes, between two times. */
double crm_closing_speed(const mover sides[2], double from, double until);

/* The first time from `from` to `until` at which the hulls are not proved apart, or INFINITY. */
double crm_sweep_hulls(sweep *search, const mover sides[2], double from, double until);

/* How far turning and acceleration take any two points from a straight pass, within a span. */
double crm_stray_of(const mover sides[2], double span);

/* Whether two finite shapes pass each other on a straight line, without turning. */
bool crm_is_straight(const mover sides[2]);

/* crm_sweep_hulls(), but first by a cast if they are straight. `gap` is how they stand at that time
 * if the cast proved it, and otherwise has an infinite distance. */
double crm_cast_hulls(sweep *search, const mover sides[2], double from, double until,
                      convex_distance *gap);

/* A triangle is not met before `time`. `gap` is as above. */
typedef void triangle_visitor(void *data, uint32_t triangle, double time,
                              const convex_distance *gap);

/* Whether one side is a mesh and the other a convex shape, which the call below can take. */
bool crm_can_cast_at_mesh(const sweep *search, const mover sides[2], int mesh_side, double reach);

/* Visits the triangles that may come within `reach` before `search->first`, between two times. */
void crm_cast_at_triangles(sweep *search, const mover sides[2], int mesh_side, double reach,
                           double from, double until, triangle_visitor *visit, void *data);

/* How two finite movers stand at a time, in the sweep's frame. */
convex_distance crm_gap_at(const sweep *search, const mover sides[2], double time);

/* The gap between their planes of support across a normal. */
double crm_gap_across(const mover sides[2], double time, vec3 normal);

/* How far shrinking may move a corner, as a multiple of the overlap that is sought. */
enum { MOST_SHRINKING = 16 };

/* Whether any overlap with a shape can be seen on its pieces as they are. */
bool crm_is_thick(const carom_shape *shape, double overlap);

/* A triangle of a solid mesh, moved into that by twice the overlap and rounded by as much. Returns
 * false for any other triangle. */
bool crm_shrunk_triangle(const sweep *search, const carom_shape *shape, uint32_t triangle,
                         convex_body *body, vec3 *origin);

/* For two members at their stances, at least one of them a mesh and neither a tube: visits the
 * pieces that may come within `search->reach` while b moves by `travel`, which is in a's frame. */
void crm_visit_passing_pieces(const shape_pair *pair, vec3 travel, piece_search *search);

/* Lowers `search->first` to the first contact of two whole shapes or elements between two times.
 * Neither may start inside the other. */
void crm_sweep_shapes(sweep *search, const mover sides[2], double from, double until);

#endif
