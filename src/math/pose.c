#include "math/pose.h"

static double quat_squared(carom_quat q)
{
    return (q.w * q.w + q.x * q.x) + (q.y * q.y + q.z * q.z);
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

/* Each row is a multiple of the quaternion. The longest cancels nothing (Shepperd, 1978). */
carom_quat crm_rotation_of(const vec3 axes[3])
{
    const vec3 x = axes[0], y = axes[1], z = axes[2];
    const carom_quat rows[4] = {{1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                                {y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z},
                                {z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y},
                                {x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}};
    carom_quat q = rows[0];
    for (int i = 1; i < 4; i++)
        if (quat_squared(rows[i]) > quat_squared(q)) q = rows[i];
    const double length = sqrt(quat_squared(q));
    return (carom_quat){q.w / length, q.x / length, q.y / length, q.z / length};
}

/* A number as the sum of two doubles, good to about 104 bits (Dekker, 1971). */
typedef struct twofold {
    double high, low;
} twofold;

static twofold exact_sum(double a, double b)
{
    const double sum = a + b, from_b = sum - a;
    return (twofold){sum, (a - (sum - from_b)) + (b - from_b)};
}

static twofold twofold_add(twofold a, twofold b)
{
    const twofold sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static twofold twofold_times(twofold a, double factor)
{
    const double product = a.high * factor;
    return exact_sum(product, fma(a.high, factor, -product) + a.low * factor);
}

static twofold twofold_divide(twofold a, twofold b)
{
    const double first = a.high / b.high;
    return exact_sum(first, twofold_add(a, twofold_times(b, -first)).high / b.high);
}

static void twofold_cross(const double u[3], const twofold v[3], twofold product[3])
{
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        product[i] = twofold_add(twofold_times(v[k], u[j]), twofold_times(v[j], -u[k]));
    }
}

/* With u the quaternion's vector part, the turned point is v + 2 (w u×v + u×(u×v)) / |q|². */
static void turn_precisely(carom_quat q, vec3 point, twofold turned[3])
{
    const double u[3] = {q.x, q.y, q.z};
    const twofold v[3] = {{point.x, 0}, {point.y, 0}, {point.z, 0}};
    twofold once[3], twice[3], length = twofold_times((twofold){q.w, 0}, q.w);
    twofold_cross(u, v, once);
    twofold_cross(u, once, twice);
    for (int i = 0; i < 3; i++)
        length = twofold_add(length, twofold_times((twofold){u[i], 0}, u[i]));
    for (int i = 0; i < 3; i++) {
        const twofold change = twofold_add(twofold_times(once[i], q.w), twice[i]);
        turned[i] = twofold_add(v[i], twofold_divide(twofold_times(change, 2), length));
    }
}

vec3 crm_precise_offset(const placement *a, vec3 point_a, const placement *b, vec3 point_b)
{
    twofold back[3], forth[3];
    turn_precisely(a->rotation, negated(point_a), back);
    turn_precisely(b->rotation, point_b, forth);
    double offset[3];
    for (int i = 0; i < 3; i++) {
        const twofold between =
            exact_sum(coordinate(b->frame.origin, i), -coordinate(a->frame.origin, i));
        offset[i] = twofold_add(between, twofold_add(back[i], forth[i])).high;
    }
    return vec3_of(offset[0], offset[1], offset[2]);
}
