/* Poses to and from matrices. */
#include "carom/pose.h"
#include "math/pose.h"

static carom_status check_rigid(const double m[16], const vec3 axes[3])
{
    for (int i = 0; i < 16; i++)
        if (!(fabs(m[i]) <= CAROM_MAX_LENGTH))
            return FAIL(CAROM_INVALID_INPUT, "the matrix is not finite, or reaches beyond %g",
                        CAROM_MAX_LENGTH);
    if (scalar_max(largest(magnitudes(vec3_of(m[12], m[13], m[14]))), fabs(m[15] - 1)) >
        CAROM_RIGID_TOLERANCE)
        return FAIL(CAROM_INVALID_INPUT,
                    "the matrix is not rigid: its last row is %g %g %g %g, and not 0 0 0 1; "
                    "is it transposed?",
                    m[12], m[13], m[14], m[15]);
    for (int i = 0; i < 3; i++)
        if (fabs(norm(axes[i]) - 1) > CAROM_RIGID_TOLERANCE)
            return FAIL(CAROM_INVALID_INPUT,
                        "the matrix is not rigid: it scales %c by %.9g; scale the shape instead",
                        "xyz"[i], norm(axes[i]));
    for (int i = 0; i < 3; i++)
        if (fabs(dot(axes[i], axes[(i + 1) % 3])) > CAROM_RIGID_TOLERANCE)
            return FAIL(CAROM_INVALID_INPUT, "the matrix is not rigid: it shears %c and %c",
                        "xyz"[i], "yzx"[i]);
    if (dot(cross(axes[0], axes[1]), axes[2]) < 0)
        return FAIL(CAROM_INVALID_INPUT,
                    "the matrix is not rigid: it mirrors; mirror the shape instead");
    return CAROM_OK;
}

carom_status carom_pose_from_matrix(const double matrix[16], carom_pose *pose)
{
    REQUIRE(matrix);
    REQUIRE(pose);
    const double *m = matrix;
    const vec3 axes[3] = {{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}};
    TRY(check_rigid(m, axes));
    *pose = (carom_pose){{m[3], m[7], m[11]}, crm_nearest_rotation(axes)};
    return CAROM_OK;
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
