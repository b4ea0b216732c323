#include "input/poses.h"

#include <float.h>
#include <math.h>

bool read_pose(const field *object, carom_pose *pose)
{
    const field position = member(object, "position"), rotation = member(object, "rotation");
    double p[3] = {0, 0, 0}, q[4] = {1, 0, 0, 0};
    if (position.json && !read_numbers(&position, 3, p)) return false;
    if (rotation.json && !read_numbers(&rotation, 4, q))
        return FAIL("%s; a rotation is a quaternion [w, x, y, z]", failure_cause());
    if (q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0)
        return FAIL_AT(&rotation, "a quaternion cannot be zero; [1, 0, 0, 0] is no rotation");
    *pose = (carom_pose){{p[0], p[1], p[2]}, {q[0], q[1], q[2], q[3]}};
    return true;
}

double pose_rounding(const carom_pose *pose)
{
    if (!pose) return 0;
    return DBL_EPSILON / 2 * hypot(hypot(pose->position.x, pose->position.y), pose->position.z);
}
