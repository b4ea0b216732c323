/* The tolerances that the whole library shares, each with what it scales with. One that belongs to
 * a single method is named at the top of that method's file. None is a length in the user's units.
 */
#ifndef CAROM_MATH_TOLERANCES_H
#define CAROM_MATH_TOLERANCES_H

/* What `count` operations on doubles may lose, as a part of the largest number in them. */
#define ROUNDINGS(count) ((count)*0x1p-53)

/* Factors that make a computed length a sure bound, after the few roundings of a norm. */
#define ROUND_UP (1 + ROUNDINGS(8))
#define ROUND_DOWN (1 - ROUNDINGS(8))

/* A pair's error is SHAPE_ERROR of its two radii, plus OFFSET_ERROR of the offset between their
 * centres. Every guarantee rests on it. Counted in roundings:
 *
 *   A rotation matrix, from its quaternion, errs by 15 on its diagonal and by 7 elsewhere, and so
 *   by 29 in any direction. Applying it adds 6. So one turn costs 35 of the vector's length.
 *
 *                                                                        radii   offset
 *   Turning and subtracting centres at PLAIN_CENTRE_LIMIT: 8 (35 + 2)      296        2
 *   The offset, into a's frame                                                       35
 *   b's axes, into a's frame: two matrices and their product                68
 *   Left for support points, placing them, and heights or closest points   148       27
 *                                                                          512       64
 *
 * The last of these is an allowance for a few dozen operations, which the tests check against exact
 * arithmetic. Farther centres are posed in double-doubles, at PRECISE_ERROR of their distance. */
#define SHAPE_ERROR ROUNDINGS(512)
#define OFFSET_ERROR ROUNDINGS(64)
#define PLAIN_CENTRE_LIMIT 8.0
#define PRECISE_ERROR 0x1p-98

/* A part of the numbers at hand: far more than any of our sums may round, for places where a looser
 * bound costs nothing. */
#define AMPLE_ERROR 0x1p-40

/* A part of a shape's radius: more than a point query may err by, even one that searches a curve.
 */
#define POINT_ERROR 0x1p-30

/* Parts of a pair's size: how closely the bounds on a distance are promised to agree. */
#define FLAT_ACCURACY 1e-9
#define CURVED_ACCURACY 1e-6

/* These scale with nothing. They keep a divisor or a root from zero, and are lost in the rounding
 * of any length from CAROM_MIN_SIZE up, or of its square. */
#define TINY_DIVISOR 1e-300
#define TINY_LENGTH 1e-150 /* Its square does not underflow. */

/* The same, where the quotient is then multiplied by something large. */
#define TINY_SCALE 1e-100
#define TINY_SQUARE 1e-200

/* A vector that is shorter has no direction: its square may have lost digits. */
#define NO_LENGTH 1e-140
#define NO_SQUARE 1e-280

/* The same as TINY_DIVISOR for floats that are scaled to about 1: under a root, and as a divisor.
 */
#define TINY_FLOAT_SQUARE 1e-36F
#define TINY_FLOAT_DIVISOR 1e-24F

/* More than such a float loses by underflow. */
#define FLOAT_UNDERFLOW 1e-30

#endif
