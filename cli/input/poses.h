/* Poses in scene files. */
#ifndef CLI_INPUT_POSES_H
#define CLI_INPUT_POSES_H

#include "carom/geometry.h"
#include "support/field.h"

/* Reads an object's "position" and "rotation", which may both be absent. */
bool read_pose(const field *object, carom_pose *pose);

/* How far from the written position the nearest doubles may be. `pose` may be NULL. */
double pose_rounding(const carom_pose *pose);

#endif
