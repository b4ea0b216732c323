/* Circular functions from the four operations and square roots alone, so that a rotation has the
 * same bits with any C library. */
#ifndef CAROM_MATH_TRIGONOMETRY_H
#define CAROM_MATH_TRIGONOMETRY_H

typedef struct circle_point {
    double cosine, sine;
} circle_point;

/* For an angle of up to 2^40. Each is within 4 roundings of 1 + |angle|, and the sine of a small
 * angle within 4 of itself. */
circle_point crm_circle_point(double angle);

/* The angle of a direction with `rise` at least 0, from 0 to pi, to within 16 roundings. */
double crm_angle_of(double run, double rise);

#endif
