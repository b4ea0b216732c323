/* Whether two bounding volumes overlap. */
#include "bounds/volumes/aabb.h"
#include "carom/bounds.h"
#include "math/pose.h"

#include <float.h>

/* What posing and projecting may add to a gap, as a part of the boxes' radii and their offset. */
static const double GAP_ERROR = 0x1p-47;

static carom_status check_length(double length, const char *name, const char *field)
{
    if (length >= 0 && length <= DBL_MAX) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "%s: the %s is %s", name, field,
                length < 0 ? "negative" : "not finite");
}

static carom_status check_ball(const carom_ball *ball, const char *name)
{
    if (!ball) return FAIL(CAROM_INVALID_INPUT, "%s is NULL", name);
    if (!vec3_in_range(ball->center))
        return FAIL(CAROM_INVALID_INPUT, "%s: the center is not finite, or is beyond %g", name,
                    CAROM_MAX_LENGTH);
    return check_length(ball->radius, name, "radius");
}

carom_status carom_ball_overlap(const carom_ball *a, const carom_ball *b, bool *overlap)
{
    REQUIRE(overlap);
    *overlap = true;
    TRY(check_ball(a, "ball a"));
    TRY(check_ball(b, "ball b"));
    const double reach = (a->radius + b->radius) * (1 + ROUNDINGS(16));
    /* DBL_MIN covers squares that underflow. */
    *overlap = squared(sub(b->center, a->center)) <= reach * reach + DBL_MIN;
    return CAROM_OK;
}

static carom_status check_aabb(const aabb *box, const char *name)
{
    if (!box) return FAIL(CAROM_INVALID_INPUT, "%s is NULL", name);
    if (aabb_overlap(*box, *box)) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "%s has a NaN or is inside out", name);
}

carom_status carom_aabb_overlap(const carom_aabb *a, const carom_aabb *b, bool *overlap)
{
    REQUIRE(overlap);
    *overlap = true;
    TRY(check_aabb(a, "box a"));
    TRY(check_aabb(b, "box b"));
    *overlap = aabb_overlap(*a, *b);
    return CAROM_OK;
}

static carom_status place_obb(const carom_obb *box, const char *name, placement *placed)
{
    if (!box) return FAIL(CAROM_INVALID_INPUT, "%s is NULL", name);
    for (int i = 0; i < 3; i++) TRY(check_length(coordinate(box->size, i), name, "size"));
    return crm_place(&box->pose, name, placed);
}

/* The separating-axis test of Gottschalk, Lin and Manocha (1996), in a's frame. They expand each
 * projection symbolically, and near parallel edges its terms are all rounding. We form each axis
 * and project on it: a gap along any direction at all is a proof, so an inexact axis does no harm.
 */
carom_status carom_obb_overlap(const carom_obb *a, const carom_obb *b, bool *overlap,
                               carom_vec3 *axis)
{
    REQUIRE(overlap);
    *overlap = true;
    if (axis) *axis = vec3_splat(0);
    placement at_a, at_b;
    TRY(place_obb(a, "box a", &at_a));
    TRY(place_obb(b, "box b", &at_b));
    const vec3 offset = untransform_point(&at_a.frame, at_b.frame.origin);
    vec3 axes[15] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    vec3 *axes_b = axes + 3;
    for (int i = 0; i < 3; i++) axes_b[i] = projected(at_b.frame.axes[i], at_a.frame.axes);
    for (int i = 0; i < 9; i++) axes[6 + i] = unit_or(cross(axes[i / 3], axes_b[i % 3]), axes[0]);

    double widest = GAP_ERROR * (norm(a->size) + norm(b->size) + norm(offset)) + sqrt(DBL_MIN);
    for (int i = 0; i < 15; i++) {
        const double between = dot(offset, axes[i]);
        const double widths = dot(a->size, magnitudes(axes[i])) +
                              dot(b->size, magnitudes(projected(axes[i], axes_b)));
        if (fabs(between) - widths / 2 <= widest) continue;
        widest = fabs(between) - widths / 2;
        *overlap = false;
        if (!axis) break;
        *axis = transform_direction(&at_a.frame, scaled(axes[i], copysign(1, between)));
    }
    return CAROM_OK;
}
