#include "math/trigonometry.h"

#include "math/scalar.h"

#include <stdint.h>

/* Taylor's series in Horner's form. Up to pi / 4, the first term left out is below 2^-60. */
static double series(double square, int first)
{
    double sum = 1;
    for (int k = first + 16; k >= first; k -= 2) sum = 1 - sum * square * (1.0 / (k * (k + 1)));
    return sum;
}

circle_point crm_circle_point(double angle)
{
    /* The remainder is exact, and keeps the count of quarters within an integer. */
    if (!(fabs(angle) < 0x1p40)) angle = fmod(angle, 2 * PI);
    if (isnan(angle)) return (circle_point){NAN, NAN};
    const double quarters = rint(angle * (2 / PI)), rest = angle - quarters * (PI / 2);
    const double cosine = series(rest * rest, 1), sine = rest * series(rest * rest, 2);
    switch ((uint64_t)(int64_t)quarters % 4) {
    case 0: return (circle_point){cosine, sine};
    case 1: return (circle_point){-sine, cosine};
    case 2: return (circle_point){-cosine, -sine};
    default: return (circle_point){sine, -cosine};
    }
}

double crm_angle_of(double run, double rise)
{
    if (run < 0) return PI - crm_angle_of(-run, rise);
    if (rise == 0) return 0;
    if (rise > run) return PI / 2 - crm_angle_of(rise, run);
    /* Two halvings bring the tangent below 0.2. */
    double tangent = rise / run, sum = 0;
    for (int i = 0; i < 2; i++) tangent /= 1 + sqrt(1 + tangent * tangent);
    for (int k = 25; k >= 1; k -= 2) sum = 1.0 / k - sum * tangent * tangent;
    return 4 * tangent * sum;
}
