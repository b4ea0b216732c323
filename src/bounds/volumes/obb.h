/* Fitting one oriented box, in doubles.
 *
 * A box depends only on a body's extreme points. So its axes are sought for a small *core* of
 * those, and only its sides are measured against the whole body. */
#ifndef CAROM_BOUNDS_VOLUMES_OBB_H
#define CAROM_BOUNDS_VOLUMES_OBB_H

#include "base/status.h"
#include "bounds/volumes/aabb.h"
#include "carom/bounds.h"

typedef struct oriented_box {
    vec3 axes[3]; /* Right-handed. */
    aabb extent;  /* Along the axes. */
} oriented_box;

/* The volume with `pad` added to each side's length, which also ranks boxes that are flat. */
static inline double box_cost(const oriented_box *box, double pad)
{
    const vec3 sides = add(aabb_sides(box->extent), vec3_splat(pad));
    return sides.x * sides.y * sides.z;
}

/* A point of a body that is farthest along a unit direction. */
typedef vec3 support_function(const void *body, vec3 direction);

enum { CORE_CAPACITY = 160 };

typedef struct box_core {
    vec3 points[CORE_CAPACITY];
    uint32_t count;
} box_core;

/* Replaces a core by the extreme points in 26 directions, or if `dense` in 98. They are spread
 * evenly over a body that roughly fills `guide`. */
void crm_core_gather(support_function *support, const void *body, const oriented_box *guide,
                     double pad, bool dense, box_core *core);

/* The box around a body on the given axes. The points that touch it join the core. */
oriented_box crm_box_measure(support_function *support, const void *body, const vec3 axes[3],
                             box_core *core);

/* The box around a core on the given axes. */
oriented_box crm_box_on_axes(const box_core *core, const vec3 axes[3]);

/* The cheapest box around a core that has the unit vector `held` as an axis. */
oriented_box crm_box_about(const box_core *core, vec3 held, double pad);

/* Turns a box around a core about each of its axes, for as long as that makes it cheaper. */
oriented_box crm_box_settle(const box_core *core, oriented_box box, double pad);

/* A thorough search for the cheapest box around a core, which starts from the axes of `*box`. */
carom_status crm_box_search(const box_core *core, double pad, oriented_box *box);

/* A tight box around a body, which is measured from a point near it. */
carom_status crm_box_fit(support_function *support, const void *body, oriented_box *box);

/* The same for a caller, with room for rounding. The body is measured from `origin` and the box
 * from zero. `slack` is how far rounding may have moved the body's points. */
carom_status crm_obb_fit(support_function *support, const void *body, vec3 origin, double slack,
                         carom_obb *obb);

#endif
