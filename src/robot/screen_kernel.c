#include "robot/screen.h"

enum { COVER_PLACED = 1, INNER_PLACED = 2 };

/* The part of a block that one vector holds. */
typedef struct lanes_at {
    const screen *own;
    unsigned at;
    unsigned open; /* The bits of the lanes that are in use, and have no collision yet. */
    doubt_list *doubts;
} lanes_at;

/* From Taylor's series at half the angle, to within 1e-6. */
LANE_INLINE void turn_by(floats angle, floats *cosine, floats *sine)
{
    const floats x = 0.5F * angle, s = x * x;
    const floats odd =
        x * (1 + s * (-1.0F / 6 +
                      s * (1.0F / 120 +
                           s * (-1.0F / 5040 + s * (1.0F / 362880 + s * (-1.0F / 39916800))))));
    const floats even =
        1 + s * (-0.5F + s * (1.0F / 24 + s * (-1.0F / 720 +
                                               s * (1.0F / 40320 + s * (-1.0F / 3628800 +
                                                                        s * (1.0F / 479001600))))));
    *cosine = even * even - odd * odd;
    *sine = 2 * odd * even;
}

LANE_INLINE fvec3 repeated(float x, float y, float z)
{
    return (fvec3){floats_splat(x), floats_splat(y), floats_splat(z)};
}

LANE_INLINE fvec3 rounded(vec3 a)
{
    return repeated((float)a.x, (float)a.y, (float)a.z);
}

typedef struct posed_lanes {
    fvec3 axes[3], origin;
} posed_lanes;

LANE_INLINE posed_lanes frame_in(const lanes_at *l, uint32_t index)
{
    const lane_frame *own = &l->own->frames[index];
    return (posed_lanes){{fvec3_load(&own->axes[0], l->at), fvec3_load(&own->axes[1], l->at),
                          fvec3_load(&own->axes[2], l->at)},
                         fvec3_load(&own->origin, l->at)};
}

LANE_INLINE fvec3 placed_in(const posed_lanes *frame, fvec3 point)
{
    return along(along(along(frame->origin, frame->axes[0], point.x), frame->axes[1], point.y),
                 frame->axes[2], point.z);
}

LANE_INLINE void place_frames(const lanes_at *l)
{
    const screen *own = l->own;
    const carom_robot *robot = own->robot;
    const double scale = 1 / robot->size;
    for (int k = 0; k < 3; k++)
        fvec3_store(&own->frames->axes[k], l->at, repeated(k == 0, k == 1, k == 2));
    fvec3_store(&own->frames->origin, l->at, repeated(0, 0, 0));
    for (uint32_t i = 1; i < robot->frame_count; i++) {
        const robot_frame *frame = &robot->frames[i];
        const posed_lanes parent = frame_in(l, frame->parent);
        const floats value = floats_load(own->values[i] + l->at);
        fvec3 axes[3], origin = placed_in(&parent, rounded(scaled(frame->origin.position, scale)));
        for (int k = 0; k < 3; k++) axes[k] = combined(rounded(frame->axes[k]), parent.axes);
        floats cosine = floats_splat(1), sine = floats_splat(0);
        if (frame->slides)
            origin = along(origin, axes[2], value);
        else
            turn_by(value, &cosine, &sine);
        lane_frame *made = &own->frames[i];
        fvec3_store(&made->axes[0], l->at, along(scaled(axes[0], cosine), axes[1], sine));
        fvec3_store(&made->axes[1], l->at, along(scaled(axes[1], cosine), axes[0], -sine));
        fvec3_store(&made->axes[2], l->at, axes[2]);
        fvec3_store(&made->origin, l->at, origin);
    }
    for (uint32_t i = 0; i < robot->limb_count; i++) {
        const posed_lanes frame = frame_in(l, robot->limbs[i].at.frame);
        fvec3_store(&own->roots[i], l->at,
                    placed_in(&frame, rounded(scaled(robot->limbs[i].ball.center, scale))));
        own->placed[i] = 0;
    }
}

typedef struct ball_range {
    size_t begin, end;
} ball_range;

/* Places them when they are first needed. */
LANE_INLINE ball_range balls_of(const lanes_at *l, uint32_t index, bool inner)
{
    const screen *own = l->own;
    const limb_balls all = own->cover->limbs[index];
    const size_t begin = all.first + (inner ? all.covering : 0);
    const ball_range range = {begin, begin + (inner ? all.inner : all.covering)};
    const uint8_t bit = inner ? INNER_PLACED : COVER_PLACED;
    if (own->placed[index] & bit) return range;
    own->placed[index] |= bit;
    const posed_lanes frame = frame_in(l, own->robot->limbs[index].at.frame);
    for (size_t i = range.begin; i < range.end; i++) {
        const float_ball ball = own->cover->balls.items[i];
        fvec3_store(&own->balls[i], l->at, placed_in(&frame, repeated(ball.x, ball.y, ball.z)));
    }
    return range;
}

/* The bits of the lanes in which a square is at most that of a reach, if that is not negative. */
LANE_INLINE unsigned within(floats square, float reach)
{
    return floats_bits(lane_at_most(square, floats_splat(reach * fabsf(reach))));
}

/* Of the distance from its core. */
LANE_INLINE floats square_from(const obstacle_outline *solid, fvec3 point)
{
    const fvec3 offset = sub(point, repeated(solid->centre[0], solid->centre[1], solid->centre[2]));
    const floats zero = floats_splat(0);
    floats seen[3];
    for (int k = 0; k < 3; k++)
        seen[k] = dot(offset, repeated(solid->axes[k][0], solid->axes[k][1], solid->axes[k][2]));
    const floats z = lane_max(lane_abs(seen[2]) - solid->half[2], zero);
    if (solid->round) {
        const floats out =
            lane_max(lane_sqrt(seen[0] * seen[0] + seen[1] * seen[1]) - solid->half[0], zero);
        return out * out + z * z;
    }
    const floats x = lane_max(lane_abs(seen[0]) - solid->half[0], zero),
                 y = lane_max(lane_abs(seen[1]) - solid->half[1], zero);
    return x * x + y * y + z * z;
}

LANE_INLINE unsigned meets_obstacle(const lanes_at *l, ball_range range,
                                    const obstacle_outline *solid, float reach)
{
    unsigned met = 0;
    for (size_t i = range.begin; i < range.end; i++)
        met |= within(square_from(solid, fvec3_load(&l->own->balls[i], l->at)),
                      l->own->cover->balls.items[i].radius + reach);
    return met;
}

/* Only the balls of the first that come near the second's root, in the lanes that are asked. */
LANE_INLINE unsigned meet_each_other(const lanes_at *l, limb_pair pair, bool inner, float reach,
                                     unsigned asked)
{
    const screen *own = l->own;
    const float_ball *balls = own->cover->balls.items;
    const ball_range first = balls_of(l, pair.a, inner);
    const fvec3 root = fvec3_load(&own->roots[pair.b], l->at);
    const float around = (float)(own->robot->limbs[pair.b].ball.radius / own->robot->size) + reach;
    unsigned met = 0;
    for (size_t i = first.begin; i < first.end; i++) {
        const fvec3 centre = fvec3_load(&own->balls[i], l->at);
        const unsigned near =
            asked & ~met & within(squared(sub(centre, root)), balls[i].radius + around);
        if (!near) continue;
        const ball_range second = balls_of(l, pair.b, inner);
        for (size_t k = second.begin; k < second.end; k++)
            met |= near & within(squared(sub(centre, fvec3_load(&own->balls[k], l->at))),
                                 balls[i].radius + balls[k].radius + reach);
    }
    return met;
}

LANE_INLINE void add_doubt(lanes_at *l, uint32_t first, uint32_t obstacle, unsigned lanes)
{
    if (lanes) l->doubts->items[l->doubts->count++] = (doubt){first, obstacle, lanes << l->at};
}

LANE_INLINE float reach_at(const screen *own, double speed)
{
    return (own->margin + own->slack + (float)(speed * own->half_span / own->robot->size)) *
           1.00001F;
}

LANE_INLINE void screen_against_world(lanes_at *l, uint32_t index)
{
    const screen *own = l->own;
    const fvec3 root = fvec3_load(&own->roots[index], l->at);
    const float radius = (float)(own->robot->limbs[index].ball.radius / own->robot->size),
                reach =
                    reach_at(own, own->speeds ? speed_in_world(own->robot, own->speeds, index) : 0);
    for (uint32_t i = 0; i < own->obstacle_count; i++) {
        const obstacle_outline *solid = &own->obstacles[i];
        unsigned near =
            l->open & within(square_from(solid, root), radius + solid->rounding + reach);
        if (near)
            near &= meets_obstacle(l, balls_of(l, index, false), solid, solid->rounding + reach);
        if (near && own->proves && solid->exact)
            l->open &= ~meets_obstacle(l, balls_of(l, index, true), solid,
                                       solid->rounding + own->margin - own->slack);
        add_doubt(l, index, i, near & l->open);
    }
}

LANE_INLINE void screen_pair(lanes_at *l, uint32_t index)
{
    const screen *own = l->own;
    const carom_robot *robot = own->robot;
    const limb_pair pair = robot->pairs.items[index];
    const float reach = reach_at(own, own->speeds ? speed_of_pair(robot, own->speeds, pair) : 0);
    const double radii = robot->limbs[pair.a].ball.radius + robot->limbs[pair.b].ball.radius;
    unsigned near = l->open & within(squared(sub(fvec3_load(&own->roots[pair.a], l->at),
                                                 fvec3_load(&own->roots[pair.b], l->at))),
                                     (float)(radii / robot->size) + reach);
    if (near) near = meet_each_other(l, pair, false, reach, near);
    if (near && own->proves)
        l->open &= ~meet_each_other(l, pair, true, own->margin - own->slack, near);
    add_doubt(l, index, CAROM_NO_INDEX, near & l->open);
}

unsigned KERNEL(crm_screen)(const screen *own, unsigned lanes, doubt_list *doubts)
{
    const carom_robot *robot = own->robot;
    unsigned colliding = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const unsigned used = lanes >> at & first_bits(FLOAT_LANES);
        lanes_at l = {own, at, used, .doubts = doubts};
        if (!used) continue;
        place_frames(&l);
        /* The far end is the likeliest to collide. */
        for (uint32_t i = robot->limb_count; i-- > 0 && l.open;)
            if (robot->limbs[i].meets_world) screen_against_world(&l, i);
        for (uint32_t i = 0; i < robot->pairs.count && l.open; i++) screen_pair(&l, i);
        colliding |= (used & ~l.open) << at;
    }
    return colliding;
}
