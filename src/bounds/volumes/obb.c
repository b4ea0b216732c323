/* Fits a box to a body through its support points: whichever of them stick out of the core's box
 * join the core, and the search runs again. */
#include "bounds/volumes/obb.h"

#include "bounds/volumes/point_set.h"
#include "math/pose.h"

/* Parts of a box's cost: the gain that makes another box better, and that is worth another round.
 */
static const double BETTER = 0x1p-30, WORTH_A_ROUND = 0x1p-20;

enum { MAX_ROUNDS = 8 };
_Static_assert(98 + 6 * MAX_ROUNDS <= CORE_CAPACITY, "each round adds up to six points");

/* Parts of the body's size: the pad of box_cost(), and what covers the rounding of a side. */
static const double PAD = 0x1p-24, SIDE_ERROR = 0x1p-44;

static void add_to_core(box_core *core, vec3 point)
{
    for (uint32_t i = 0; i < core->count; i++)
        if (vec3_equal(core->points[i], point)) return;
    core->points[core->count++] = point;
}

void crm_core_gather(support_function *support, const void *body, const oriented_box *guide,
                     double pad, bool dense, box_core *core)
{
    const vec3 s = add(aabb_sides(guide->extent), vec3_splat(pad));
    const vec3 stretch = {s.y * s.z, s.z * s.x, s.x * s.y};
    const int reach = dense ? 2 : 1, side = 2 * reach + 1;
    core->count = 0;
    for (int i = 0; i < side * side * side; i++) {
        const int x = i % side - reach, y = i / side % side - reach, z = i / side / side - reach;
        if (largest(magnitudes(vec3_of(x, y, z))) < reach) continue;
        const vec3 direction = combined(times(vec3_of(x, y, z), stretch), guide->axes);
        add_to_core(core, support(body, unit_or(direction, guide->axes[0])));
    }
}

oriented_box crm_box_measure(support_function *support, const void *body, const vec3 axes[3],
                             box_core *core)
{
    oriented_box box = {{axes[0], axes[1], axes[2]}, aabb_empty()};
    for (int i = 0; i < 6; i++) {
        const vec3 point = support(body, scaled(axes[i / 2], i % 2 ? -1 : 1));
        box.extent = aabb_with(box.extent, projected(point, axes));
        add_to_core(core, point);
    }
    return box;
}

carom_status crm_box_fit(support_function *support, const void *body, oriented_box *box)
{
    const transform upright = transform_identity();
    box_core core = {.count = 0};
    *box = crm_box_measure(support, body, upright.axes, &core);
    const double pad = PAD * largest(aabb_sides(box->extent));
    oriented_box trial = crm_box_settle(&core, *box, pad);
    trial = crm_box_measure(support, body, trial.axes, &core);
    crm_core_gather(support, body, &trial, pad, true, &core);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        TRY(crm_box_search(&core, pad, &trial));
        const oriented_box whole = crm_box_measure(support, body, trial.axes, &core);
        if (box_cost(&whole, pad) < box_cost(box, pad) * (1 - BETTER)) *box = whole;
        if (box_cost(box, pad) <= box_cost(&trial, pad) * (1 + WORTH_A_ROUND)) break;
    }
    return CAROM_OK;
}

/* The sides are measured last, from the very quaternion and centre that the caller gets. */
carom_status crm_obb_fit(support_function *support, const void *body, vec3 origin, double slack,
                         carom_obb *obb)
{
    oriented_box box;
    TRY(crm_box_fit(support, body, &box));
    const vec3 middle = combined(aabb_centre(box.extent), box.axes);
    const vec3 limit = vec3_splat(CAROM_MAX_LENGTH);
    const carom_pose pose = {highest(lowest(add(origin, middle), limit), negated(limit)),
                             crm_rotation_of(box.axes)};
    placement at;
    TRY(crm_place(&pose, "the box", &at));
    box_core touching = {.count = 0};
    const aabb extent = crm_box_measure(support, body, at.frame.axes, &touching).extent;
    const vec3 centre = projected(sub(pose.position, origin), at.frame.axes);
    const vec3 half = highest(sub(extent.upper, centre), sub(centre, extent.lower));
    const double room = SIDE_ERROR * (norm(half) + norm(centre)) + slack;
    *obb = (carom_obb){pose, scaled(add(half, vec3_splat(room)), 2)};
    return CAROM_OK;
}

carom_status carom_obb_of_points(carom_view points, size_t count, carom_obb *box)
{
    REQUIRE(box);
    point_set set;
    carom_status status = crm_point_set_read(points, count, &set);
    if (status == CAROM_OK) status = crm_obb_fit(crm_point_set_support, &set, set.origin, 0, box);
    carom_free(set.points);
    return status;
}
