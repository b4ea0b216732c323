#include "bounds/volumes/point_set.h"

#include "base/memory.h"
#include "base/view.h"
#include "carom/bounds.h"

#include <float.h>

static vec3 point_in(carom_view view, size_t row)
{
    double xyz[3];
    view_read(view, row, 3, xyz);
    return vec3_of(xyz[0], xyz[1], xyz[2]);
}

carom_status carom_aabb_of_points(carom_view points, size_t count, carom_aabb *box)
{
    REQUIRE(box);
    if (count == 0) return FAIL(CAROM_INVALID_INPUT, "there is no point to bound");
    TRY(view_check(points, count, "points"));
    aabb bounds = aabb_empty();
    for (size_t i = 0; i < count; i++) {
        const vec3 point = point_in(points, i);
        if (!vec3_in_range(point))
            return FAIL(CAROM_INVALID_INPUT, "point %zu is not finite, or is beyond %g", i,
                        CAROM_MAX_LENGTH);
        bounds = aabb_with(bounds, point);
    }
    *box = bounds;
    return CAROM_OK;
}

carom_status crm_point_set_read(carom_view view, size_t count, point_set *set)
{
    *set = (point_set){.count = count};
    aabb bounds;
    TRY(carom_aabb_of_points(view, count, &bounds));
    const double size = largest(aabb_sides(bounds));
    if (size > 0 && size < CAROM_MIN_SIZE)
        return FAIL(CAROM_INVALID_INPUT, "the points' extent is smaller than the least size, %g",
                    CAROM_MIN_SIZE);
    set->origin = aabb_centre(bounds);
    TRY(ALLOCATE(set->points, count));
    for (size_t i = 0; i < count; i++) set->points[i] = point_in(view, i);
    return CAROM_OK;
}

vec3 crm_point_set_support(const void *data, vec3 direction)
{
    const point_set *set = data;
    size_t best = 0;
    double farthest = -INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        const double reach = dot(sub(set->points[i], set->origin), direction);
        if (reach <= farthest) continue;
        farthest = reach;
        best = i;
    }
    return sub(set->points[best], set->origin);
}

vec3 crm_point_set_farthest(const point_set *set, vec3 from)
{
    vec3 best = from;
    for (size_t i = 0; i < set->count; i++) {
        const vec3 point = sub(set->points[i], set->origin);
        if (squared(sub(point, from)) > squared(sub(best, from))) best = point;
    }
    return best;
}

double crm_float_rounding(carom_view points, size_t count)
{
    double largest_yet = 0;
    for (size_t i = 0; i < count; i++) {
        const vec3 point = point_in(points, i);
        const double size = largest(magnitudes(point));
        if (!(size <= FLT_MAX &&
              vec3_equal(point, vec3_of((float)point.x, (float)point.y, (float)point.z))))
            return 0;
        largest_yet = scalar_max(largest_yet, size);
    }
    return largest_yet * FLT_EPSILON / 2;
}
