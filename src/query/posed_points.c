/* Points in the world frame, against one posed shape. */
#include "bounds/obb_tree.h"
#include "query/probe.h"

HOST_DEVICE void crm_posed_points(const carom_shape *shape, const placement *at,
                                  const point_probe *probes, unsigned count, nearest_point *found)
{
    point_probe seen[MAX_BUNDLE];
    memcpy(seen, probes, count * sizeof *seen);
    for (unsigned i = 0; i < count; i++) {
        seen[i].point = projected(offset_of(shape, &at[i], probes[i].point), at[i].frame.axes);
    }
    crm_probe_points(shape, seen, count, found);
    for (unsigned i = 0; i < count; i++) {
        const transform *frame = &at[i].frame;
        const vec3 closest = found[i].closest;
        found[i].gradient = transform_direction(frame, found[i].gradient);
        /* Measured from whichever is nearer, the point or the shape's origin. */
        found[i].closest =
            squared(seen[i].point) < squared(shape->centre)
                ? add(probes[i].point, transform_direction(frame, sub(closest, seen[i].point)))
                : transform_point(frame, add(shape->centre, closest));
    }
}
