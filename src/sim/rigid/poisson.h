/* One impact at any number of points, by Poisson's law: the impulses that stop them all, and then a
 * part of those again. Where every point was closing and nothing rubs, a restitution of 1 makes
 * that a reflection, which keeps the energy. */
#ifndef CAROM_SIM_RIGID_POISSON_H
#define CAROM_SIM_RIGID_POISSON_H

#include "sim/rigid/contact_rows.h"

enum { MOST_IMPACT_SWEEPS = 200 };

typedef struct struck_patch {
    patch_rows rows; /* They need only their bodies, arms and coefficients. */
    unsigned count;
    double restitution;
    lane_rates *sides[2]; /* Patches that share a body share these. */

    /* The rest is scratch, about the end of the first phase. */
    lane_rates earlier[2];
    struct {
        double impulse;
        dvec3 friction;
    } stopping[PATCH_POINTS];
} struck_patch;

/* Changes the rates, and leaves the rows with their whole impulses. It never adds energy. */
void crm_solve_impact(struck_patch *patches, size_t count, int most_sweeps);

#endif
