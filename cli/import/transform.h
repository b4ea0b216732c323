/* Affine maps, in doubles. */
#ifndef CLI_IMPORT_TRANSFORM_H
#define CLI_IMPORT_TRANSFORM_H

#include <stdbool.h>

typedef struct transform {
    double row[3][4];
} transform;

transform scaling(double x, double y, double z);
transform translation(const double offset[3]);

/* By the quaternion x y z w, which has any length but 0. */
transform rotation(const double quaternion[4]);

/* From 16 numbers. Fails if the last row is not 0 0 0 1. */
bool read_matrix(const double numbers[16], bool by_columns, transform *map);

/* `inner` is applied first. */
transform compose(transform outer, transform inner);

#endif
