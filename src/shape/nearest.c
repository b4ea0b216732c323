#include "shape/nearest.h"

#include "bounds/bvh/obb_tree.h"
#include "shape/ops.h"

#include <assert.h>

/* From this many radii, rounding hides as much of a shape's form as the spread of the lines of
 * sight changes. A point that is farther is drawn in, which errs by less than a rounding of its
 * distance.
 */
static const double HORIZON = 0x1p26;

static bool is_beyond_horizon(const carom_shape *shape, vec3 point)
{
    const double horizon = HORIZON * shape->radius;
    return shape_is_finite(shape) && squared(point) > horizon * horizon;
}

void crm_probe_points(const carom_shape *shape, const point_probe *probes, unsigned count,
                      nearest_point *found)
{
    const shape_ops *ops = shape->ops;
    if (count == 0) return;
    if (ops->field && probes->manner & PROBE_FIELD) {
        ops->field(shape, probes, count, found);
        return;
    }
    assert(count <= MAX_BUNDLE);
    point_probe seen[MAX_BUNDLE];
    for (unsigned i = 0; i < count; i++) {
        const vec3 point = probes[i].point;
        seen[i] = probes[i];
        if (is_beyond_horizon(shape, point))
            seen[i] = (point_probe){scaled(point, HORIZON * shape->radius / norm(point)), INFINITY,
                                    PROBE_SIGNED};
        /* A depth is within any reach. A bundle's search goes by the distance without its sign. */
        if (ops->points && may_be_inside(shape, point)) seen[i].reach = INFINITY;
    }
    if (ops->points) ops->points(shape, seen, count, found);
    for (unsigned i = 0; i < count; i++) {
        if (!ops->points) found[i] = ops->point(shape, seen[i]);
        if (!is_beyond_horizon(shape, probes[i].point)) continue;
        const vec3 offset = sub(probes[i].point, found[i].closest);
        found[i].distance = norm(offset);
        found[i].gradient = unit_or(offset, found[i].gradient);
    }
}

nearest_point crm_shape_nearest(const carom_shape *shape, vec3 point)
{
    return crm_probe_point(shape, (point_probe){point, INFINITY, PROBE_SIGNED});
}
