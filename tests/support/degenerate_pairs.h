/* Moving features that meet exactly, or all but: coplanar, parallel, collapsed or at an end. */
#ifndef TESTS_SUPPORT_DEGENERATE_PAIRS_H
#define TESTS_SUPPORT_DEGENERATE_PAIRS_H

#include "support/meshes.h"

typedef struct degenerate_pair {
    vec3 points[8];
    double contact; /* A time at which they are sure to touch, or INFINITY. */
} degenerate_pair;

static inline vec3 lattice_point(generator *random, uint32_t reach, vec3 axes)
{
    double at[3];
    for (int i = 0; i < 3; i++) at[i] = 8 * ((double)random_below(random, 2 * reach + 1) - reach);
    return times(vec3_of(at[0], at[1], at[2]), axes);
}

/* Small whole numbers make the contact exact. */
static inline degenerate_pair exact_contact(generator *random, bool edges)
{
    const uint32_t form = random_below(random, 8), reach = 1 + random_below(random, 4);
    const vec3 axes = vec3_of(1, form != 0, form > 2);
    vec3 at[4], speed[4];
    for (int k = 0; k < 4; k++) {
        at[k] = lattice_point(random, reach, axes);
        speed[k] = lattice_point(random, random_below(random, 3) ? reach : 0,
                                 form == 2 ? vec3_splat(1) : axes);
    }
    if (form == 3) at[3] = add(at[2], sub(at[1], at[edges ? 0 : 2]));
    const double u = random_below(random, 5) / 8.0, v = random_below(random, 5) / 8.0;
    const vec3 own = edges ? along(at[0], sub(at[1], at[0]), 2 * u) : at[0];
    const vec3 other = edges ? along(at[2], sub(at[3], at[2]), 2 * v)
                             : along(along(at[1], sub(at[2], at[1]), u), sub(at[3], at[1]), v);
    degenerate_pair made = {.contact = random_below(random, 9) / 8.0};
    for (int k = 0; k < 4; k++) {
        if (k <= edges) at[k] = add(at[k], sub(other, own));
        made.points[k] = along(at[k], speed[k], -made.contact);
        made.points[4 + k] = along(at[k], speed[k], 1 - made.contact);
    }
    return made;
}

/* Spoils the contact by rounding, or by a shift of any size, or leaves it and moves far away. */
static inline degenerate_pair random_degenerate_pair(generator *random, bool edges,
                                                     double thickness)
{
    degenerate_pair made = exact_contact(random, edges);
    const uint32_t change = random_below(random, 6);
    const carom_pose turn = random_pose(random, random_below(random, 2) ? 0 : 100);
    const double tiny = ldexp(1, -(int)random_below(random, 60));
    const vec3 offset = vec3_splat(ldexp(1, (int)random_below(random, 30)));
    const vec3 lift = {0, 0, thickness + (random_below(random, 2) ? tiny : 0)};
    for (int k = 0; k < 8; k++) {
        vec3 *point = &made.points[k];
        if (change == 0) *point = add(*point, offset);
        if (change == 1 || change == 2) *point = add(*point, k % 4 <= edges ? lift : vec3_splat(0));
        if (change == 2 || change == 3) *point = posed_point(&turn, *point);
        if (change == 4) *point = add(*point, random_point(random, tiny));
        if (change == 5) *point = times(*point, vec3_of(1, tiny, 0x1p-20));
    }
    if (change != 0 && change != 5) made.contact = INFINITY;
    return made;
}

#endif
