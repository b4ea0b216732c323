/* Balls and boxes around a shape. */
#include "bounds/volumes/ball.h"
#include "bounds/volumes/obb.h"
#include "shape/curve/tube.h"
#include "shape/ops.h"

static vec3 shape_farthest(const void *body, vec3 from)
{
    const carom_shape *shape = body;
    return shape->ops->farthest(shape, from);
}

carom_status carom_ball_of_shape(const carom_shape *shape, carom_ball *around)
{
    TRY(crm_expect_finite(shape));
    REQUIRE(around);
    const double slack =
        shape->slack + shape->blur + (shape->searched ? 4 * PROBE_TOLERANCE * shape->radius : 0);
    *around = crm_smallest_ball(shape_farthest, shape, shape->centre, slack);
    return CAROM_OK;
}

carom_status carom_aabb_of_shape(const carom_shape *shape, const carom_pose *pose, carom_aabb *box)
{
    TRY(crm_expect_finite(shape));
    REQUIRE(box);
    placement at, world;
    TRY(crm_place(NULL, "", &world));
    TRY(crm_place(pose, "pose", &at));
    transform frame = at.frame;
    frame.origin = crm_precise_offset(&world, vec3_splat(0), &at, shape->centre);
    const double room = SHAPE_ERROR * shape->radius + shape->slack + shape->blur +
                        PRECISE_ERROR * (norm(shape->centre) + norm(at.frame.origin));
    const vec3 rooms = along(vec3_splat(room), magnitudes(frame.origin), ROUNDINGS(4));
    const aabb tight = crm_shape_tight_box(shape, &frame);
    *box = (aabb){sub(tight.lower, rooms), add(tight.upper, rooms)};
    return CAROM_OK;
}

static vec3 support_point(const void *shape, vec3 direction)
{
    return crm_shape_support(shape, direction).point;
}

carom_status carom_obb_of_shape(const carom_shape *shape, carom_obb *box)
{
    TRY(crm_expect_finite(shape));
    REQUIRE(box);
    return crm_obb_fit(support_point, shape, shape->centre, shape->slack + shape->blur, box);
}
