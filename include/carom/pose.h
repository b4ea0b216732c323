/** @file
 * Poses as 4×4 matrices, which lie row by row and have the position in their last column. */
#ifndef CAROM_POSE_H
#define CAROM_POSE_H

#include "carom/base.h"
#include "carom/geometry.h"

CAROM_BEGIN_DECLARATIONS

/** How far from rigid a matrix may be: in the lengths of its axes, the cosines between them, and
 * its last row. */
#define CAROM_RIGID_TOLERANCE 1e-5

/** Finds the pose that is nearest to a matrix. Its quaternion is of unit length.
 *
 * @retval CAROM_INVALID_INPUT  The matrix is not finite, or it scales, shears, mirrors or projects.
 *                              The message says which.
 */
CAROM_API carom_status carom_pose_from_matrix(const double matrix[16], carom_pose *pose);

/** The reverse of carom_pose_from_matrix(). */
CAROM_API carom_status carom_pose_to_matrix(const carom_pose *pose, double matrix[16]);

CAROM_END_DECLARATIONS

#endif
