/* Orientation tests whose signs are exact for all finite doubles. */
#ifndef CAROM_MATH_PREDICATES_H
#define CAROM_MATH_PREDICATES_H

#include "carom/geometry.h"

/* 1 if a, b, c turn anticlockwise, -1 if clockwise, and 0 if they lie on a line. */
int crm_orient2d(double ax, double ay, double bx, double by, double cx, double cy);

/* The sign of (b - a) × (c - a) · (d - a): 1 if a, b, c turn anticlockwise as seen from d. */
int crm_orient3d(carom_vec3 a, carom_vec3 b, carom_vec3 c, carom_vec3 d);

#endif
