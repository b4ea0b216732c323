#include "robot/inquiry.h"

#include "base/options.h"
#include "base/view.h"
#include "math/trigonometry.h"
#include "query/time_of_impact/motion.h"
#include "shape/convex_shape.h"

/* A part of the robot's extent: more than floats lose for each joint of a chain, and in a test. */
static const double JOINT_ERROR = 4e-6, TEST_ERROR = 2e-6;

carom_status crm_begin_inquiry(carom_context *context, const carom_robot *robot,
                               const carom_robot_query *query, size_t cost, inquiry *made)
{
    REQUIRE(robot);
    REQUIRE(query);
    made->robot = robot;
    TRY(READ_OPTIONS(carom_robot_query, query, &made->query));
    const size_t count = made->query.count;
    TRY(crm_check_clearance(made->query.margin, "margin"));
    if (count > 0 && !made->results) return FAIL(CAROM_INVALID_INPUT, "the results are NULL");
    if (robot->value_count > 0)
        TRY(view_check(made->query.configurations, count, "configurations"));
    if (made->query.world) TRY(crm_scene_refresh(made->query.world));
    return crm_cover_for(context, robot, cost * count, &made->cover);
}

static void *take(char **next, size_t bytes)
{
    void *own = *next;
    *next += (bytes + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;
    return own;
}

carom_status crm_open_workspace(const inquiry *asked, workspace *own)
{
    const carom_robot *robot = asked->robot;
    const size_t frames = robot->frame_count, limbs = robot->limb_count;
    const size_t sizes[] = {frames * sizeof(float[BLOCK]),
                            frames * sizeof(lane_frame),
                            limbs * sizeof(float_block),
                            asked->cover->balls.count * sizeof(float_block),
                            asked->cover->balls.count * sizeof(bool),
                            (size_t)BLOCK * robot->value_count * sizeof(double),
                            robot->speed_count * sizeof(double),
                            frames * sizeof(carom_pose),
                            limbs * sizeof(swept_ball)};
    size_t total = 0;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) total += sizes[i] + BLOCK_ALIGNMENT;
    own->asked = asked;
    own->extent = -1;
    own->doubts = (doubt_list){0};
    char *next = own->block = crm_allocate(total, 1);
    if (!next) return CAROM_OUT_OF_MEMORY;
    own->screen = (screen){robot, asked->cover, own->outlines,
                           .margin = (float)(asked->query.margin / robot->size)};
    own->screen.values = memset(take(&next, sizes[0]), 0, sizes[0]);
    own->screen.frames = take(&next, sizes[1]);
    own->screen.roots = take(&next, sizes[2]);
    own->screen.balls = take(&next, sizes[3]);
    own->screen.placed = take(&next, sizes[4]);
    own->configurations = take(&next, sizes[5]);
    own->speeds = take(&next, sizes[6]);
    own->frames = take(&next, sizes[7]);
    own->swept = take(&next, sizes[8]);
    return CAROM_OK;
}

void crm_close_workspace(workspace *own)
{
    carom_free(own->block);
    carom_free(own->doubts.items);
}

/* A box is cut down to the robot's surroundings, so that a floor of any size loses no digits. */
static obstacle_outline outline_of(const scene_body *body, double extent, double scale)
{
    const carom_shape *shape = body->shape;
    const carom_shape_type type = shape->type;
    const transform *frame = &body->at.frame;
    const bool padded = type == CAROM_SPHERE || type == CAROM_CAPSULE;
    const double rounding =
        (padded ? body_of(shape)->rounding : 0) + body->options.padding + shape->blur;
    aabb core = shape_is_finite(shape)
                    ? aabb_grown(shape->bounds, padded ? -body_of(shape)->rounding : 0)
                    : (aabb){vec3_splat(-INFINITY), {INFINITY, INFINITY, 0}};
    const vec3 root = untransform_point(frame, vec3_splat(0));
    const double room = extent + rounding;
    /* What is far larger than the robot and has no flat sides gives no proof. */
    const bool vast =
        rounding > 4 * extent || (type == CAROM_CYLINDER && core.upper.x > 4 * extent);
    obstacle_outline made = {.rounding = vast ? INFINITY : (float)(rounding * scale),
                             .round = type == CAROM_CYLINDER && !vast,
                             .exact = !vast && (padded || type == CAROM_BOX ||
                                                type == CAROM_CYLINDER || type == CAROM_HALFSPACE),
                             .body = body};
    const vec3 far = vec3_of(made.round ? INFINITY : room, made.round ? INFINITY : room, room);
    core = (aabb){highest(core.lower, lowest(sub(root, far), core.upper)),
                  lowest(core.upper, highest(add(root, far), core.lower))};
    const vec3 centre = vast ? vec3_splat(0) : transform_point(frame, aabb_centre(core));
    for (int i = 0; i < 3; i++) {
        made.centre[i] = (float)(coordinate(centre, i) * scale);
        made.half[i] =
            vast ? 0 : (float)(scalar_max(coordinate(aabb_sides(core), i), 0) * scale / 2);
        for (int k = 0; k < 3; k++) made.axes[i][k] = (float)coordinate(frame->axes[i], k);
    }
    return made;
}

/* From the root, of any limb, if each frame slides by no more than it does in one of the rows. */
static double extent_of(const workspace *own, size_t count)
{
    const carom_robot *robot = own->asked->robot;
    double extent = robot->length;
    for (uint32_t i = 1; i < robot->frame_count; i++) {
        double most = 0;
        for (size_t row = 0; robot->frames[i].slides && row < count; row++)
            most = scalar_max(most, fabs(value_of(&robot->frames[i],
                                                  own->configurations + row * robot->value_count)));
        extent += most;
    }
    return extent + own->asked->query.margin;
}

void crm_outline_world(workspace *own, size_t count)
{
    const double size = own->asked->robot->size, needed = extent_of(own, count);
    if (needed <= own->extent) return;
    const double extent = own->extent = 1.25 * needed + TINY_LENGTH;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < own->asked->robot->frame_count; i++)
        if (own->asked->robot->frames[i].depth > depth) depth = own->asked->robot->frames[i].depth;
    own->screen.slack = (float)(extent / size * (JOINT_ERROR * depth + 8 * TEST_ERROR));
    own->screen.obstacle_count = 0;
    const carom_scene *world = own->asked->query.world;
    const aabb around = {vec3_splat(-extent), vec3_splat(extent)};
    for (size_t slot = 0; world && slot < world->bodies.count; slot++) {
        const scene_body *body = &world->bodies.items[slot];
        const bool many = world->body_count > 16 * (size_t)MOST_OUTLINES;
        if (!many && !(body->shape && body->options.mask & 1 &&
                       aabb_overlap(world->boxes.items[slot], around)))
            continue;
        if (many || own->screen.obstacle_count == MOST_OUTLINES) {
            own->outlines[0] = (obstacle_outline){.rounding = INFINITY};
            own->screen.obstacle_count = 1;
            break;
        }
        own->outlines[own->screen.obstacle_count++] = outline_of(body, extent, 1 / size);
    }
}

static float lane_value(const carom_robot *robot, const robot_frame *frame, double value)
{
    if (frame->slides) return (float)(value / robot->size);
    return (float)(fabs(value) > PI ? value - 2 * PI * rint(value / (2 * PI)) : value);
}

void crm_set_lane(const workspace *own, unsigned lane, const double *configuration)
{
    const carom_robot *robot = own->asked->robot;
    for (uint32_t i = 1; i < robot->frame_count; i++)
        own->screen.values[i][lane] =
            lane_value(robot, &robot->frames[i], value_of(&robot->frames[i], configuration));
}

void crm_spread_lanes(const workspace *own, const double *start, const double *end,
                      const double *shares, unsigned count)
{
    const carom_robot *robot = own->asked->robot;
    for (uint32_t i = 1; i < robot->frame_count; i++) {
        const robot_frame *frame = &robot->frames[i];
        const double first = value_of(frame, start), change = value_of(frame, end) - first;
        for (unsigned lane = 0; lane < count; lane++)
            own->screen.values[i][lane] = lane_value(robot, frame, first + shares[lane] * change);
    }
}

carom_status crm_run_screen(workspace *own, unsigned lanes, unsigned *colliding)
{
    const carom_robot *robot = own->asked->robot;
    const size_t most = (size_t)robot->limb_count * own->screen.obstacle_count + robot->pairs.count;
    TRY(LIST_RESERVE(&own->doubts, most * count_bits(lanes)));
    *colliding = ACTIVE_KERNEL(crm_screen)(&own->screen, lanes, &own->doubts);
    return CAROM_OK;
}
