/* Random convex shapes and awkward poses, and brute-force answers about them in long doubles. */
#ifndef TESTS_SUPPORT_CONVEX_H
#define TESTS_SUPPORT_CONVEX_H

#include "support/meshes.h"

enum { MOST_POINTS = 7 };

typedef struct convex_case {
    carom_shape_type type;
    vec3 half; /* A box's half sides or an ellipsoid's radii; otherwise radius, radius, half length.
                */
    vec3 points[MOST_POINTS];
    int point_count;
    carom_shape *shape;
    carom_pose pose;
} convex_case;

/* About `scale` across. An awkward one may be thin, flat, or a hull far from its own origin. */
convex_case random_convex(generator *random, double scale, bool awkward);

/* The signed distance of a point, as the library's point query has it. */
double height_above(const carom_shape *shape, const carom_pose *pose, vec3 point);

/* Takes a list that ends in NULL. */
void release_all(carom_shape *const *shapes);

double size_of_case(const convex_case *c);
bool is_curved(const convex_case *c);

/* The gap between the two support planes across a direction, which no signed distance is below. */
long double plane_gap(const convex_case *a, const convex_case *b, vec3 normal);

/* The widest such gap. For flat-sided shapes it tries every pair of features, and so is the signed
 * distance. For curved ones it climbs from many directions, `start` among them. */
long double widest_plane_gap(const convex_case *a, const convex_case *b, vec3 start);

#endif
