/* The eigenvectors of a symmetric 3x3 matrix, by Jacobi's method. */
#ifndef CAROM_MATH_EIGENVECTORS_H
#define CAROM_MATH_EIGENVECTORS_H

#include "math/vector.h"

/* From the entries xx yy zz and yz zx xy, a right-handed frame in no order. A diagonal matrix gives
 * exactly the coordinate axes. Convergence is quadratic, so eight sweeps leave only rounding. */
static inline void eigenvectors(vec3 diagonal, vec3 across, vec3 axes[3])
{
    const double unit = largest(highest(magnitudes(diagonal), magnitudes(across))) + 0x1p-1022;
    double on[3] = {diagonal.x / unit, diagonal.y / unit, diagonal.z / unit};
    double off[3] = {across.x / unit, across.y / unit, across.z / unit};
    for (int k = 0; k < 3; k++) axes[k] = vec3_of(k == 0, k == 1, k == 2);
    for (int sweep = 0; sweep < 8; sweep++) vec3_jacobi_sweep(on, off, axes, 0x1p-120, 0);
}

#endif
