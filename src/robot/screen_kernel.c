#include "robot/screen.h"

/* The part of a block that one vector holds. */
typedef struct lanes_at {
    const screen *own;
    unsigned at;
    unsigned used,
        open; /* The bits of the lanes that are in use, and of those with no collision. */
    doubt_list *doubts;
    size_t earlier; /* How many doubts there were before the block. */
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
        const float_ball ball = robot->limbs[i].small_ball;
        fvec3_store(&own->roots[i], l->at, placed_in(&frame, repeated(ball.x, ball.y, ball.z)));
    }
    memset(own->placed, 0, own->cover->balls.count);
}

typedef struct ball_range {
    size_t begin, end;
} ball_range;

LANE_INLINE ball_range groups_of(ball_set set)
{
    const size_t begin = (size_t)set.first + set.count;
    return (ball_range){begin, begin + (set.count + BALLS_IN_A_GROUP - 1) / BALLS_IN_A_GROUP};
}

LANE_INLINE void place_balls(const lanes_at *l, uint32_t index, ball_range range)
{
    const screen *own = l->own;
    const posed_lanes frame = frame_in(l, own->robot->limbs[index].at.frame);
    for (size_t i = range.begin; i < range.end; i++) {
        const float_ball ball = own->cover->balls.items[i];
        fvec3_store(&own->balls[i], l->at, placed_in(&frame, repeated(ball.x, ball.y, ball.z)));
    }
}

/* One of a limb's sets. Balls are placed when they are first needed. */
typedef struct limb_set {
    uint32_t index;
    ball_set set;
    ball_range groups;
} limb_set;

LANE_INLINE limb_set set_of(const lanes_at *l, uint32_t index, bool inner)
{
    const screen *own = l->own;
    const ball_set set = inner ? own->cover->limbs[index].inner : own->cover->limbs[index].covering;
    const limb_set made = {index, set, groups_of(set)};
    if (set.count == 0 || own->placed[set.first]) return made;
    own->placed[set.first] = true;
    place_balls(l, index, made.groups);
    return made;
}

LANE_INLINE ball_range members_of(const lanes_at *l, const limb_set *own, size_t group)
{
    const size_t begin = own->set.first + (group - own->groups.begin) * BALLS_IN_A_GROUP,
                 end = begin + BALLS_IN_A_GROUP;
    const ball_range range = {begin, end < own->groups.begin ? end : own->groups.begin};
    if (!l->own->placed[group]) place_balls(l, own->index, range);
    l->own->placed[group] = true;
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

LANE_INLINE unsigned near_obstacle(const lanes_at *l, size_t ball, const obstacle_outline *solid,
                                   float reach)
{
    return within(square_from(solid, fvec3_load(&l->own->balls[ball], l->at)),
                  l->own->cover->balls.items[ball].radius + reach);
}

/* These give those of the lanes that are asked in which some ball is within reach. */
LANE_INLINE unsigned meets_obstacle(const lanes_at *l, limb_set own, const obstacle_outline *solid,
                                    float reach, unsigned asked)
{
    unsigned met = 0;
    for (size_t group = own.groups.begin; group < own.groups.end; group++) {
        if (!(asked & ~met & near_obstacle(l, group, solid, reach))) continue;
        const ball_range members = members_of(l, &own, group);
        for (size_t i = members.begin; i < members.end; i++)
            met |= near_obstacle(l, i, solid, reach);
    }
    return met & asked;
}

LANE_INLINE unsigned near_ball(const lanes_at *l, size_t ball, fvec3 centre, float reach)
{
    return within(squared(sub(fvec3_load(&l->own->balls[ball], l->at), centre)),
                  l->own->cover->balls.items[ball].radius + reach);
}

/* Each ball of the first is tried against the second's group before its members. */
LANE_INLINE unsigned members_meet(const lanes_at *l, ball_range first, const limb_set *second,
                                  size_t group, float reach, unsigned asked)
{
    unsigned met = 0;
    for (size_t i = first.begin; i < first.end; i++) {
        const fvec3 centre = fvec3_load(&l->own->balls[i], l->at);
        const float radius = l->own->cover->balls.items[i].radius + reach;
        if (!(asked & near_ball(l, group, centre, radius))) continue;
        const ball_range members = members_of(l, second, group);
        for (size_t k = members.begin; k < members.end; k++) met |= near_ball(l, k, centre, radius);
    }
    return met;
}

LANE_INLINE unsigned meet_each_other(const lanes_at *l, limb_pair pair, bool inner, float reach,
                                     unsigned asked)
{
    const screen *own = l->own;
    const limb_set a = set_of(l, pair.a, inner);
    const fvec3 root = fvec3_load(&own->roots[pair.b], l->at);
    const float around = own->robot->limbs[pair.b].small_ball.radius + reach;
    unsigned met = 0;
    for (size_t i = a.groups.begin; i < a.groups.end; i++) {
        if (!(asked & ~met & near_ball(l, i, root, around))) continue;
        const limb_set b = set_of(l, pair.b, inner);
        const fvec3 centre = fvec3_load(&own->balls[i], l->at);
        for (size_t k = b.groups.begin; k < b.groups.end; k++)
            if (asked & ~met & near_ball(l, k, centre, own->cover->balls.items[i].radius + reach))
                met |= members_meet(l, members_of(l, &a, i), &b, k, reach, asked & ~met);
    }
    return met & asked;
}

LANE_INLINE void add_doubt(lanes_at *l, uint32_t first, uint32_t obstacle, unsigned lanes)
{
    if (!lanes) return;
    doubt *own = l->doubts->items + l->earlier, *end = l->doubts->items + l->doubts->count;
    /* A block's vectors share one entry, or a suspect would be screened once for each. */
    if (l->at == 0 || !l->own->speeds) own = end;
    while (own < end && (own->first != first || own->obstacle != obstacle)) own++;
    if (own == end) l->doubts->items[l->doubts->count++] = (doubt){first, obstacle, 0};
    own->lanes |= lanes << l->at;
}

LANE_INLINE float reach_at(const screen *own, double speed)
{
    return (own->margin + own->slack + (float)(speed * own->half_span)) * 1.00001F;
}

LANE_INLINE bool is_done(const lanes_at *l)
{
    return l->own->stops ? l->open != l->used : !l->open;
}

/* Against the obstacles from `first` up to `end`. */
static void screen_against_world(lanes_at *l, uint32_t index, uint32_t first, uint32_t end)
{
    const screen *own = l->own;
    const fvec3 root = fvec3_load(&own->roots[index], l->at);
    const float radius = own->robot->limbs[index].small_ball.radius,
                reach =
                    reach_at(own, own->speeds ? speed_in_world(own->robot, own->speeds, index) : 0);
    for (uint32_t i = first; i < end; i++) {
        const obstacle_outline *solid = &own->obstacles[i];
        unsigned near =
            l->open & within(square_from(solid, root), radius + solid->rounding + reach);
        if (!near) continue;
        near = meets_obstacle(l, set_of(l, index, false), solid, solid->rounding + reach, near);
        if (near && own->proves && solid->exact)
            l->open &= ~meets_obstacle(l, set_of(l, index, true), solid,
                                       solid->rounding + own->margin - own->slack, near);
        if (is_done(l)) return;
        add_doubt(l, index, i, near & l->open);
    }
}

LANE_INLINE void screen_pair(lanes_at *l, uint32_t index)
{
    const screen *own = l->own;
    const carom_robot *robot = own->robot;
    const limb_pair pair = robot->pairs.items[index];
    const float reach = reach_at(own, own->speeds ? speed_of_pair(robot, own->speeds, pair) : 0),
                radii =
                    robot->limbs[pair.a].small_ball.radius + robot->limbs[pair.b].small_ball.radius;
    unsigned near = l->open & within(squared(sub(fvec3_load(&own->roots[pair.a], l->at),
                                                 fvec3_load(&own->roots[pair.b], l->at))),
                                     radii + reach);
    if (near) near = meet_each_other(l, pair, false, reach, near);
    if (near && own->proves)
        l->open &= ~meet_each_other(l, pair, true, own->margin - own->slack, near);
    add_doubt(l, index, CAROM_NO_INDEX, near & l->open);
}

static void screen_all(lanes_at *l)
{
    const carom_robot *robot = l->own->robot;
    /* The far end is the likeliest to collide. */
    for (uint32_t i = robot->limb_count; i-- > 0 && !is_done(l);)
        if (robot->limbs[i].meets_world) screen_against_world(l, i, 0, l->own->obstacle_count);
    for (uint32_t i = 0; i < robot->pairs.count && !is_done(l); i++) screen_pair(l, i);
}

static void screen_suspects(lanes_at *l)
{
    const doubt_range range = l->own->suspects;
    for (size_t i = range.begin; i < range.end && !is_done(l); i++) {
        const doubt own = l->doubts->items[i];
        if (!(own.lanes & range.lanes)) continue;
        if (own.obstacle == CAROM_NO_INDEX)
            screen_pair(l, own.first);
        else
            screen_against_world(l, own.first, own.obstacle, own.obstacle + 1);
    }
}

unsigned KERNEL(crm_screen)(const screen *own, unsigned lanes, doubt_list *doubts)
{
    const size_t earlier = doubts->count;
    unsigned colliding = 0;
    for (unsigned at = 0; at < BLOCK && !(colliding && own->stops); at += FLOAT_LANES) {
        const unsigned used = lanes >> at & first_bits(FLOAT_LANES);
        lanes_at l = {own, at, used, used, doubts, .earlier = earlier};
        if (!used) continue;
        place_frames(&l);
        (own->suspects.lanes ? screen_suspects : screen_all)(&l);
        colliding |= (used & ~l.open) << at;
    }
    return colliding;
}
