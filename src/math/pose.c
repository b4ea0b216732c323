#include "math/pose.h"

#include "math/double_double.h"

static double quat_dot(carom_quat a, carom_quat b)
{
    return (a.w * b.w + a.x * b.x) + (a.y * b.y + a.z * b.z);
}

static double quat_squared(carom_quat q)
{
    return quat_dot(q, q);
}

/* Scales by a power of two, which keeps the rotation exactly. */
static carom_status rescale(carom_quat *q, const char *name)
{
    if (!isfinite(q->w) || !isfinite(q->x) || !isfinite(q->y) || !isfinite(q->z))
        return FAIL(CAROM_INVALID_INPUT, "%s: the rotation is not finite", name);
    const double most = fmax(fmax(fabs(q->w), fabs(q->x)), fmax(fabs(q->y), fabs(q->z)));
    if (most == 0)
        return FAIL(CAROM_INVALID_INPUT,
                    "%s: the rotation is a zero quaternion (no rotation is w x y z = 1 0 0 0)",
                    name);
    const int shift = -ilogb(most);
    *q = (carom_quat){ldexp(q->w, shift), ldexp(q->x, shift), ldexp(q->y, shift),
                      ldexp(q->z, shift)};
    return CAROM_OK;
}

carom_status crm_place(const carom_pose *pose, const char *name, placement *placed)
{
    if (!pose) {
        *placed = (placement){transform_identity(), {1, 0, 0, 0}};
        return CAROM_OK;
    }
    if (!vec3_in_range(pose->position))
        return FAIL(CAROM_INVALID_INPUT, "%s: the position is not finite, or is beyond %g", name,
                    CAROM_MAX_LENGTH);
    carom_quat q = pose->rotation;
    if (!(quat_squared(q) > 0x1p-40 && quat_squared(q) < 0x1p40)) TRY(rescale(&q, name));

    const double s = 2 / quat_squared(q);
    const double xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    const double xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    const double wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    *placed = (placement){{{{1 - s * (yy + zz), s * (xy + wz), s * (xz - wy)},
                            {s * (xy - wz), 1 - s * (xx + zz), s * (yz + wx)},
                            {s * (xz + wy), s * (yz - wx), 1 - s * (xx + yy)}},
                           pose->position},
                          q};
    return CAROM_OK;
}

/* For a rotation, each row is a multiple of the quaternion, and the longest cancels nothing
 * (Shepperd, 1978). Otherwise the nearest rotation is the rows' leading eigenvector (Bar-Itzhack,
 * 2000), and each product with them multiplies the error by that of the axes. */
static carom_quat rotation_of(const vec3 axes[3], int refinements)
{
    const vec3 x = axes[0], y = axes[1], z = axes[2];
    const carom_quat rows[4] = {{1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                                {y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z},
                                {z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y},
                                {x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}};
    carom_quat q = rows[0];
    for (int i = 1; i < 4; i++)
        if (quat_squared(rows[i]) > quat_squared(q)) q = rows[i];
    for (int i = 0; i < refinements; i++)
        q = (carom_quat){quat_dot(rows[0], q), quat_dot(rows[1], q), quat_dot(rows[2], q),
                         quat_dot(rows[3], q)};
    const double length = sqrt(quat_squared(q));
    return (carom_quat){q.w / length, q.x / length, q.y / length, q.z / length};
}

carom_quat crm_rotation_of(const vec3 axes[3])
{
    return rotation_of(axes, 0);
}

carom_quat crm_nearest_rotation(const vec3 axes[3])
{
    return rotation_of(axes, 2);
}

/* With u the quaternion's vector part, the turned point is v + 2 (w u×v + u×(u×v)) / |q|². */
static dd_vec3 turned_precisely(carom_quat q, vec3 point)
{
    const dd_vec3 u = dd3_of(vec3_of(q.x, q.y, q.z)), v = dd3_of(point);
    const double_double w = {q.w, 0}, length = dd_add(dd_multiply(w, w), dd3_dot(u, u));
    const dd_vec3 once = dd3_cross(u, v);
    const dd_vec3 change = dd3_add(dd3_scaled(once, w), dd3_cross(u, once));
    return dd3_add(v, dd3_scaled(change, dd_divide((double_double){2, 0}, length)));
}

vec3 crm_precise_offset(const placement *a, vec3 point_a, const placement *b, vec3 point_b)
{
    const dd_vec3 turned = dd3_add(turned_precisely(a->rotation, negated(point_a)),
                                   turned_precisely(b->rotation, point_b));
    return dd3_rounded(dd3_add(dd3_between(a->frame.origin, b->frame.origin), turned));
}
