/* A chain of cubic Bézier pieces in x, y, z and a radius, with a binary tree over them.
 * It stands for the union of its balls or, if `discs` is set, of its discs across the z axis. */
#ifndef CAROM_SHAPE_CURVE_CURVE_H
#define CAROM_SHAPE_CURVE_CURVE_H

#include "base/memory.h"
#include "carom/bounds.h"
#include "convex/convex.h"
#include "math/pose.h"

typedef carom_ball ball;

static inline ball ball_between(ball a, ball b, double t)
{
    return (ball){along(a.center, sub(b.center, a.center), t),
                  a.radius + t * (b.radius - a.radius)};
}

static inline ball ball_step(ball from, ball to, double scale)
{
    return (ball){scaled(sub(to.center, from.center), scale), (to.radius - from.radius) * scale};
}

typedef struct bezier {
    ball control[4];
} bezier;

static inline bezier bezier_line(ball from, ball to)
{
    return (bezier){{from, ball_between(from, to, 1.0 / 3), ball_between(from, to, 2.0 / 3), to}};
}

/* A ball of a piece, with its first two derivatives. */
typedef struct bezier_point {
    ball value, slope, bend;
} bezier_point;

static inline bezier_point bezier_at(const bezier *piece, double t)
{
    const ball *c = piece->control;
    const ball a = ball_between(c[0], c[1], t), b = ball_between(c[1], c[2], t);
    const ball d = ball_between(c[2], c[3], t);
    const ball early = ball_between(a, b, t), late = ball_between(b, d, t);
    return (bezier_point){ball_between(early, late, t), ball_step(early, late, 3),
                          ball_step(ball_step(a, b, 1), ball_step(b, d, 1), 6)};
}

static inline bezier_point bezier_point_in(const transform *frame, bezier_point at)
{
    at.value.center = transform_point(frame, at.value.center);
    at.slope.center = transform_direction(frame, at.slope.center);
    at.bend.center = transform_direction(frame, at.bend.center);
    return at;
}

static inline void bezier_split(const bezier *piece, double t, bezier parts[2])
{
    const ball *c = piece->control;
    const ball a = ball_between(c[0], c[1], t), b = ball_between(c[1], c[2], t);
    const ball d = ball_between(c[2], c[3], t);
    const ball early = ball_between(a, b, t), late = ball_between(b, d, t);
    const ball joint = ball_between(early, late, t), last = c[3];
    parts[0] = (bezier){{c[0], a, early, joint}};
    parts[1] = (bezier){{joint, late, d, last}};
}

/* Nothing of a piece reaches farther along a direction in which its radii count `spread` times. */
static inline double bezier_reach(const bezier *piece, vec3 direction, double spread)
{
    double reach = -INFINITY;
    for (int i = 0; i < 4; i++)
        reach = scalar_max(reach, dot(piece->control[i].center, direction) +
                                      piece->control[i].radius * spread);
    return reach;
}

/* No centre of a piece is farther from a point. */
static inline double bezier_spread(const bezier *piece, vec3 point)
{
    double most = 0;
    for (int i = 0; i < 4; i++)
        most = scalar_max(most, squared(sub(piece->control[i].center, point)));
    return sqrt(most);
}

/* How far a piece is from running evenly along its chord. */
static inline double bezier_unevenness(const bezier *piece)
{
    const ball *c = piece->control;
    double most = 0;
    for (int i = 1; i < 3; i++) {
        const ball miss = ball_step(ball_between(c[0], c[3], i / 3.0), c[i], 1);
        most = scalar_max(most, largest(magnitudes(miss.center)) + fabs(miss.radius));
    }
    return most;
}

/* The given pieces are cut until each is nearly straight. */
typedef struct curve_piece {
    bezier shape;
    double from, to; /* In the caller's parameter. */
} curve_piece;

/* Some pieces in a row. They lie within the hull of their two ends once those have grown by
 * `stray`, and hold that hull once they have shrunk by as much. */
typedef struct curve_node {
    ball ends[2];
    double stray;
} curve_node;

enum { TILTS = 64 };

typedef struct curve {
    LIST(curve_piece) pieces;
    curve_node *nodes; /* A node comes before its first half, and that before its second. */
    /* With discs: for directions that tilt in even steps from straight down to straight up, the
     * piece that reaches farthest. It rises with the tilt, so two of these enclose the one between.
     */
    uint32_t leaders[TILTS + 1];
    bool discs;
} curve;

/* Appends a piece. With discs, its z must rise evenly or not at all. */
carom_status crm_curve_add(curve *chain, const bezier *piece, double from, double to);

/* Moves the pieces by `shift`, and builds the tree. */
carom_status crm_curve_finish(curve *chain, vec3 shift);

void crm_curve_free(curve *chain);
size_t crm_curve_memory(const curve *chain);

/* What searches divide: a node of several pieces, or a stretch of one piece. */
typedef struct arc {
    bezier hull; /* The stretch itself; for several pieces, only a convex bound. */
    uint32_t node, begin, end;
    double from, to; /* Within its one piece, from 0 to 1. */
} arc;

static inline bool is_stretch(const arc *part)
{
    return part->end - part->begin == 1;
}

/* One piece, or with CAROM_NO_INDEX the whole curve. */
arc crm_arc_of(const curve *chain, uint32_t piece);

void crm_halve_arc(const curve *chain, const arc *whole, arc halves[2]);

/* As in curve_node. */
double crm_arc_stray(const curve *chain, const arc *part);

/* A ball that holds an arc. */
ball crm_ball_around_arc(const arc *part);

/* A point of the arc itself that is farthest along a direction, as for core_support(). */
vec3 crm_arc_support(const curve *chain, const arc *part, vec3 direction);

/* How far an arc of balls reaches along a vector no longer than 1; for several pieces, only a
 * bound. */
double crm_arc_reach(const arc *part, vec3 direction);

/* Whether a curve of balls, going on from one end of a piece (`way` is -1 or 1), rises along a unit
 * direction more steeply than `slope`. */
bool crm_curve_rises_beyond(const curve *chain, uint32_t piece, int way, vec3 direction,
                            double slope);

/* The share of its radius by which a ball or a disc reaches along a direction. */
static inline double spread_along(const curve *chain, vec3 direction)
{
    return norm(vec3_of(direction.x, direction.y, chain->discs ? 0 : direction.z));
}

/* The point of one ball or disc that is farthest along a direction. */
static inline vec3 edge_along(const curve *chain, ball own, vec3 direction)
{
    if (chain->discs) return rim_support(own.radius, own.center.z, direction);
    return along(own.center, unit_or(direction, vec3_of(0, 0, 1)), own.radius);
}

#endif
