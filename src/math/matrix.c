/* Poses to and from matrices. */
#include "carom/pose.h"
#include "math/pose.h"

carom_status carom_pose_from_matrix(const double matrix[16], carom_pose *pose)
{
    REQUIRE(matrix);
    REQUIRE(pose);
    return crm_pose_of_matrix(matrix, pose);
}

carom_status carom_pose_to_matrix(const carom_pose *pose, double matrix[16])
{
    REQUIRE(matrix);
    placement at;
    TRY(crm_place(pose, "the pose", &at));
    for (int row = 0; row < 3; row++) {
        for (int k = 0; k < 3; k++) matrix[4 * row + k] = coordinate(at.frame.axes[k], row);
        matrix[4 * row + 3] = coordinate(at.frame.origin, row);
        matrix[12 + row] = 0;
    }
    matrix[15] = 1;
    return CAROM_OK;
}
