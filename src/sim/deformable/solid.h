/* A soft solid: linear tetrahedra of a neo-Hookean material, whose forces are explicit.
 *
 * Its energy for each unit of volume is mu/2 (|F|^2 - 3) - mu ln J + lambda/2 (J - 1)^2. Below
 * CRUSHED the logarithm goes on as a parabola, so a flat or inverted tetrahedron has a finite force
 * that rights it. In the last term J is averaged at the nodes (Bonet and Burton, 1998), or a
 * material that keeps its volume would lock. */
#ifndef CAROM_SIM_DEFORMABLE_SOLID_H
#define CAROM_SIM_DEFORMABLE_SOLID_H

#include "base/kernel.h"
#include "fit/tetrahedra.h"
#include "sim/deformable/body.h"

#define CRUSHED 0.2

/* A symmetric matrix over a tetrahedron's three edges from its first corner. */
enum { XX, YY, ZZ, XY, YZ, ZX, ENTRIES };

/* The lanes from `count` on repeat the first. */
typedef struct tetrahedron_bundle {
    uint32_t corners[4][BLOCK];
    double inverse_metric[ENTRIES][BLOCK]; /* At rest. */
    double volume[BLOCK];
    uint32_t count;
} tetrahedron_bundle;

/* What a bundle adds to a body's `lags`: the metric that each of its dampers has reached. */
enum { BUNDLE_LAGS = ENTRIES * BLOCK };

/* Rows that lanes read whole. */
typedef struct solid_node {
    vec3 place;
    double pressure;
} solid_node;

typedef struct node_load {
    vec3 force;
    double volume; /* Of all its tetrahedra. */
} node_load;

/* Its nodes are those of its body, and then the hanging ones. */
struct soft_solid {
    double young_modulus, poisson_ratio;
    tetrahedron_list tetrahedra;
    hanging_list hanging;

    /* All that follows is made from the above. */
    double mu, lambda, volume;
    size_t node_count, bundle_count;
    tetrahedron_bundle *bundles;
    double *rest_volumes; /* For each node, as in a node_load. */
    solid_node *nodes;    /* These two are scratch. */
    node_load *loads;
};

carom_status crm_check_elasticity(double young_modulus, double poisson_ratio);

void crm_soft_solid_free(soft_solid *solid);

/* Fills the body's masses and rate, for one that has its twins. */
carom_status crm_build_solid(soft_body *body);

/* Those of the bundles, and then each node's share of its volume. */
static inline size_t lags_of_solid(const soft_solid *solid)
{
    return solid->bundle_count * BUNDLE_LAGS + solid->node_count;
}

/* Sets the lags so that no damper pulls. */
void crm_relax_solid(const soft_body *body, const vec3 *points, double *lags);

/* Leaves the forces on the body's nodes in the solid's `loads`, and moves the lags on. Returns a
 * bound on how many times stiffer than at rest any part is. */
double crm_load_solid(const soft_body *body, const vec3 *points, damper pull, double *lags);

carom_status crm_add_solid_energy(const soft_body *body, double *energy);

/* The two halves of finding the forces, from the solid's `nodes` into its zeroed `loads`. */
DECLARE_KERNEL(void, crm_gather_volumes, const soft_solid *solid);
DECLARE_KERNEL(double, crm_gather_forces, const soft_solid *solid, damper pull, double *lags);

#endif
