/* The springs of one step, in the form in which its many substeps sweep them. */
#ifndef CAROM_SIM_DEFORMABLE_SPRINGS_H
#define CAROM_SIM_DEFORMABLE_SPRINGS_H

#include "base/kernel.h"
#include "sim/deformable/body.h"

/* No damper could keep up with what lies beyond the limit, and a heavy ball would bounce on it for
 * ever. So the limit gives way by this part of what exceeds it, which only loses energy: by a share
 * of that in each substep, its `yielding`, and by the rest before each step. */
#define YIELD 0.93

enum { BUNDLED_SPRINGS = BLOCK };

/* No two of its springs share a vertex. The lanes from `count` on are zero. */
typedef struct spring_bundle {
    uint32_t ends[2][BUNDLED_SPRINGS];
    double length[BUNDLED_SPRINGS];
    double share[BUNDLED_SPRINGS];      /* Of its stretch that a substep undoes. */
    double first_part[BUNDLED_SPRINGS]; /* Of that move, which falls to the first end. */
    double limit[BUNDLED_SPRINGS];      /* The stretch from which a substep undoes all. */
    double damped[BUNDLED_SPRINGS];     /* How much of `share` is its damper's. */
    double lag[BUNDLED_SPRINGS];
    double *homes[BUNDLED_SPRINGS]; /* Where each lag is kept between steps. */
    double give, following;
    double stretch_limit, yielding; /* See YIELD. */
    uint32_t count;
} spring_bundle;

typedef LIST(spring_bundle) spring_bundles;

/* Appends a body's springs. Their ends, and `inverse_masses`, count the system's vertices. */
carom_status crm_bundle_springs(const soft_body *body, const double *inverse_masses, double substep,
                                double yielding, double *lags, spring_bundles *bundles);

/* The greatest strain beyond its limit that a body would come to, if its tensions at the system's
 * `points` lasted. */
double crm_lasting_excess(const spring_bundles *bundles, const soft_body *body, const vec3 *points);

/* Writes each lag back to where it came from. */
void crm_keep_lags(const spring_bundles *bundles);

/* One number beyond the last point must be readable. */
DECLARE_KERNEL(void, crm_pull_springs, const spring_bundles *bundles, vec3 *points);

/* Moves each point on as far as it came from `previous`, and by its fall. */
DECLARE_KERNEL(void, crm_carry_points, size_t count, const vec3 *falls, vec3 *previous,
               vec3 *points);

#endif
