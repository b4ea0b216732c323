/* A deformable body, and the model that moves it in many short substeps (Macklin and others, 2019).
 *
 * In cloth and rods, each edge is a spring, and each pair of faces on an edge, or of segments at a
 * vertex, is a hinge. Their stiffnesses follow from the areas and the lengths around them, so that
 * the material, and not the mesh, sets the behaviour. They act on positions, and one that is too
 * stiff for the substep only softens, so slivers are harmless. solid.h has the tetrahedra.
 *
 * Beside each element is a damper. A bare dashpot would need all the elements to be solved
 * together, so it is *braced*: it lies behind a stiffer spring, as in Zener's standard linear
 * solid. Its *lag* is the strain that it has reached. */
#ifndef CAROM_SIM_DEFORMABLE_BODY_H
#define CAROM_SIM_DEFORMABLE_BODY_H

#include "base/memory.h"
#include "carom/deformable.h"
#include "math/vector.h"

/* A part of the squared scale of a body: the area that a flat triangle counts as. */
static const double LEAST_AREA = 1e-6;

/* The least that, shared among the vertices, leaves each a mass within range. */
static const double LEAST_SOFT_MASS = 1e-80;

typedef struct spring {
    uint32_t ends[2];
    double length, stiffness;
    double give; /* The part of its length by which it buckles before it resists being pushed. */
} spring;

/* The part of its stiffness that a spring has while it buckles. */
#define BUCKLED 0.01

/* The weighted sum of its vertices is zero when it is flat, and about as long as its angle. */
typedef struct hinge {
    uint32_t vertices[4];
    double weights[4];
    double angle, stiffness;
} hinge;

/* With the defaults filled in. */
typedef struct soft_material {
    double mass, thickness;
    double stretch[2], bending[2]; /* Of cloth, and of rods. */
    double stretch_limit, damping;
} soft_material;

/* For one substep. */
typedef struct damper {
    double stiffness; /* Against the strain beyond the lag, as a multiple of its element's. */
    double following; /* The part of that strain by which the lag moves on. */
} damper;

static inline damper damper_for(double damping, double bracing, double substep)
{
    const double following = bracing * substep / (damping + bracing * substep + TINY_DIVISOR);
    return (damper){bracing * (1 - following), following};
}

typedef struct soft_solid soft_solid;

typedef struct hold {
    vec3 target;
    double arrival; /* NaN if the vertex is free. */
} hold;

typedef struct soft_body {
    uint32_t count; /* Of the vertices that were given, */
    uint32_t nodes; /* and of all: filling a mesh adds inner ones, which no result shows. */
    vec3 *rest, *positions, *velocities;
    hold *holds;
    uint32_t *given[3]; /* Triangles, segments and particles, as they were given. */
    uint32_t element_counts[3];
    soft_material material;
    soft_solid *solid; /* Or NULL. Its triangles are then only its surface. */
    double *lags;      /* Of the springs and then the hinges, or of the solid. */
    size_t lag_count;
    /* What the last step found it to need: substeps in a unit of time for a load or, for a solid,
     * its stiffening. */
    double hurry;

    /* All that follows is made from the above. */
    uint32_t *twins; /* For each vertex, the first at the same position. Only those take part. */
    double *masses;
    LIST(spring) springs; /* Neighbours in the list share no vertex, so none waits for another. */
    LIST(hinge) hinges;
    double scale;                    /* The mean length of an edge. */
    double stretch_rate, hinge_rate; /* Angular frequencies: typical ones, or a solid's highest. */
    double wave_speed;
    double bracing, hinge_bracing;
    uint32_t first; /* Its first vertex in the simulation's system. */
} soft_body;

static inline uint32_t corner_of(const soft_body *body, int kind, size_t element, int corner)
{
    return body->twins[body->given[kind][element * (size_t)(3 - kind) + (size_t)corner]];
}

static inline bool is_held(const soft_body *body, uint32_t vertex)
{
    return !isnan(body->holds[vertex].arrival) || body->masses[vertex] == 0;
}

/* Allocates those of a body's own arrays that it lacks, by its counts. */
carom_status crm_soft_body_allocate(soft_body *body);
void crm_soft_body_free(soft_body *body);

/* The area of a body's triangles, the length of its segments, and the mean length of an edge. */
typedef struct soft_measures {
    double area, length, scale, size;
} soft_measures;

soft_measures crm_measure_soft_body(const soft_body *body);

/* Makes all that follows from a body's own arrays and its material, for a simulation's step. No
 * damper then pulls. */
carom_status crm_build_soft_model(soft_body *body, double step);

/* Two stages of that. */
void crm_brace(soft_body *body, double step);
void crm_relax(soft_body *body);

/* It changes `points`, which are the body's part of the system's, and the hinges' `lags`. */
void crm_bend_hinges(const soft_body *body, const double *inverse_masses, double substep,
                     int period, vec3 *points, double *lags);

void crm_describe_soft_body(const soft_body *body, carom_body_state *state);
carom_status crm_add_soft_energy(const soft_body *body, vec3 gravity, carom_energy *energy);

#endif
