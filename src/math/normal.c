#include "math/normal.h"

#include "math/exact_sum.h"
#include "math/vector.h"

#include <limits.h>

/* The cross product, scaled by a power of two to a length near 1. */
static vec3 exact_cross(vec3 a, vec3 b, vec3 c)
{
    double fractions[3];
    int exponents[3], greatest = INT_MIN;
    for (int i = 0; i < 3; i++) {
        const int x = (i + 1) % 3, y = (i + 2) % 3;
        const double ax = coordinate(a, x), bx = coordinate(b, x), cx = coordinate(c, x);
        const double ay = coordinate(a, y), by = coordinate(b, y), cy = coordinate(c, y);
        const product_of_three terms[] = {{{ax, by, 1}},  {{ay, bx, -1}}, {{bx, cy, 1}},
                                          {{by, cx, -1}}, {{cx, ay, 1}},  {{cy, ax, -1}}};
        fractions[i] = crm_value_of_sum(terms, 6, &exponents[i]);
        if (fractions[i] != 0 && exponents[i] > greatest) greatest = exponents[i];
    }
    for (int i = 0; i < 3; i++)
        if (fractions[i] != 0) fractions[i] = ldexp(fractions[i], exponents[i] - greatest);
    return vec3_of(fractions[0], fractions[1], fractions[2]);
}

vec3 crm_triangle_normal(vec3 a, vec3 b, vec3 c)
{
    const vec3 u = sub(b, a), v = sub(c, a);
    vec3 normal = cross(u, v);
    /* Doubles serve unless the product cancels more than a bit, or nears underflow. */
    if (4 * squared(normal) < squared(u) * squared(v) + NO_SQUARE) normal = exact_cross(a, b, c);
    return unit_or(normal, vec3_splat(0));
}
