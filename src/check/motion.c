/* Bodies that are apart or flush are swept to their next impact, and so are those that a short lift
 * parts. Others are judged at steps so short that they cannot use up their room, or cross a wall,
 * in between. */
#include "check/motion.h"

#include "check/thickness.h"
#include "query/time_of_impact/impact.h"
#include "scene/body_pair.h"

enum { MOST_STEPS = 200000, MOST_UNFINISHED_SWEEPS = 64, MOST_DESCENTS = 64 };

/* Parts of the duration: how closely a failure's time is found, and the first step of a descent. */
static const double TIME_GRAIN = 1e-6, FIRST_STRIDE = 1e-3;

/* A part of the smaller body's size. No step is shorter, however thin a wall. */
static const double LEAST_STRIDE = 1e-5;

/* A cosine. */
static const double TURNED_ROUND = -0.9;

/* A clearance is the least once none is below this part of it. */
static const double NEARLY = 0.996;

carom_status crm_take_leg(const member *own, leg from, double until, stretch *taken)
{
    const double span = until - from.start;
    const carom_motion motion = {from.pose, scaled(from.velocity, span), scaled(from.spin, span),
                                 .pivot = from.pivot};
    TRY(crm_read_motion(&motion, own->name, &taken->moving));
    taken->moving.shape = own->body.shape;
    taken->box = crm_swept_box(&taken->moving, crm_posed_box(own->body.shape, &taken->moving.at,
                                                             own->body.options.padding));
    return CAROM_OK;
}

/* Both bodies from a time until either changes its leg, or the check ends. */
typedef struct span {
    double start, end;
    stretch sides[2];
} span;

static const member *side_of(const followed_pair *own, int side)
{
    return member_of(own->place->rules.assembly, side ? own->pair.b : own->pair.a);
}

static carom_status span_from(const followed_pair *own, double time, span *now)
{
    leg legs[2];
    *now = (span){.start = time, .end = own->place->duration};
    for (int side = 0; side < 2; side++) {
        double end = 0;
        legs[side] =
            crm_leg_from(side_of(own, side)->way, &side_of(own, side)->body.at, time, &end);
        now->end = fmin(now->end, end);
    }
    TRY(crm_take_leg(side_of(own, 0), legs[0], now->end, &now->sides[0]));
    return crm_take_leg(side_of(own, 1), legs[1], now->end, &now->sides[1]);
}

static carom_status judge_at(followed_pair *own, double time, double cutoff, verdict *found)
{
    span now;
    TRY(span_from(own, time, &now));
    scene_body a = *own->pair.a, b = *own->pair.b;
    a.at = now.sides[0].moving.at;
    b.at = now.sides[1].moving.at;
    TRY(crm_judge(&own->place->rules, (body_match){&a, &b}, cutoff, 0, found));
    found->found.time = time;
    return crm_pace_pair(own->steps, own->pair);
}

/* A bound on how far any point of one shape travels in a span, as the other sees it. */
static double travel_seen_from(const moving_shape *own, const moving_shape *other, double padding)
{
    if (!shape_is_finite(own->shape)) return INFINITY;
    const vec3 turn = sub(own->spin, other->spin), shift = sub(own->velocity, other->velocity),
               offset = sub(transform_point(&own->at.frame, own->pivot),
                            transform_point(&other->at.frame, other->pivot));
    const double of_pivot = scalar_max(norm(sub(shift, cross(other->spin, offset))),
                                       norm(sub(shift, cross(other->spin, add(offset, shift)))));
    const aabb box = own->shape->bounds;
    double swing = 0;
    for (int i = 0; i < 8; i++) {
        const vec3 arm =
            sub(vec3_of(i & 1 ? box.upper.x : box.lower.x, i & 2 ? box.upper.y : box.lower.y,
                        i & 4 ? box.upper.z : box.lower.z),
                own->pivot);
        /* The turn, as the shape sees it, swings about its own spin by no more than the last term.
         */
        const double wobble = scalar_min(norm(cross(own->spin, turn)), 2 * norm(turn));
        swing = scalar_max(swing, norm(cross(turn, transform_direction(&own->at.frame, arm))) +
                                      wobble * norm(arm));
    }
    return of_pivot + swing + norm(turn) * padding;
}

static double relative_travel(const followed_pair *own, const span *now)
{
    const moving_shape *a = &now->sides[0].moving, *b = &now->sides[1].moving;
    if (!shape_is_finite(a->shape) && !shape_is_finite(b->shape))
        return squared(a->spin) + squared(b->spin) > 0 ? INFINITY
                                                       : norm(sub(a->velocity, b->velocity));
    return scalar_min(travel_seen_from(a, b, own->pair.a->options.padding),
                      travel_seen_from(b, a, own->pair.b->options.padding));
}

/* The time of an impact within a span, or INFINITY. The goal's clearance is that of the bodies. */
static carom_status sweep_span(followed_pair *own, const span *now, impact_goal goal, double *time,
                               bool *converged)
{
    *time = INFINITY;
    *converged = true;
    if (aabb_distance(now->sides[0].box, now->sides[1].box) > goal.clearance ||
        relative_travel(own, now) == 0)
        return CAROM_OK;
    const scene_body *a = own->pair.a, *b = own->pair.b;
    goal.horizon = 1;
    goal.clearance += a->options.padding + b->options.padding + a->shape->blur + b->shape->blur;
    carom_impact impact;
    TRY(crm_shape_impact(&now->sides[0].moving, &now->sides[1].moving, goal, &impact));
    if (impact.time <= 1)
        *time = fmin(now->start + impact.time * (now->end - now->start), now->end);
    *converged = !(impact.flags & CAROM_NOT_CONVERGED);
    return crm_pace_pair(own->steps, own->pair);
}

/* The first time from `*time` on at which the gap falls to a clearance, or INFINITY. */
static carom_status come_within(followed_pair *own, double clearance, double *time)
{
    for (int unfinished = 0; *time < own->place->duration;) {
        span now;
        bool converged = false;
        TRY(span_from(own, *time, &now));
        TRY(sweep_span(own, &now, (impact_goal){.clearance = clearance}, time, &converged));
        own->unproved =
            !converged && (++unfinished == MOST_UNFINISHED_SWEEPS || *time == now.start);
        if (*time == INFINITY)
            *time = now.end;
        else if (converged || own->unproved)
            return CAROM_OK;
    }
    *time = INFINITY;
    return CAROM_OK;
}

/* For a pair that is apart at `time`, and fails as soon as it is within the clearance. */
static carom_status fail_on_arrival(followed_pair *own, double time, verdict *found)
{
    const double clearance = own->place->rules.clearance;
    TRY(come_within(own, clearance, &time));
    if (time == INFINITY) return CAROM_OK;
    TRY(judge_at(own, time, INFINITY, found));
    found->fails = true;
    carom_finding *pair = &found->found;
    if (pair->kind != CAROM_CLASH_NONE) return CAROM_OK;
    /* A sweep stops just short of its goal. */
    pair->collides = pair->touches = clearance == 0 && !own->unproved;
    pair->kind = pair->touches ? CAROM_CLASH_TOUCHES : CAROM_CLASH_TOO_CLOSE;
    if (pair->touches) pair->figure = 0;
    return CAROM_OK;
}

/* `found` fails, and the pair passes at `passing`. The time given is one at which it still does. */
static carom_status narrow_down(followed_pair *own, double passing, double cutoff, verdict *found)
{
    while (found->found.time - passing > TIME_GRAIN * own->place->duration) {
        verdict middle;
        TRY(judge_at(own, (passing + found->found.time) / 2, cutoff, &middle));
        if (middle.fails)
            *found = middle;
        else
            passing = middle.found.time;
    }
    found->found.time = passing;
    return CAROM_OK;
}

static double depth_limit(const terms *rules)
{
    return scalar_max(rules->tolerant ? rules->tolerance : 0, -rules->clearance);
}

/* Neither body can cross a wall of the other in so short a move. Only a tolerance asks. */
static double wall_limit(const followed_pair *own)
{
    if (!own->place->rules.tolerant) return INFINITY;
    const double size = fmin(shape_size(own->pair.a->shape), shape_size(own->pair.b->shape));
    const double wall =
        fmin(crm_thinnest_wall(side_of(own, 0)->facts), crm_thinnest_wall(side_of(own, 1)->facts));
    return fmax(wall / 4, LEAST_STRIDE * size);
}

/* How far a pair that passes may move before it is judged again. */
static double stride_after(const followed_pair *own, const verdict *last)
{
    const terms *rules = &own->place->rules;
    const double limit = depth_limit(rules);
    double stride = is_beyond_cutoff(last) ? limit : scalar_clamp(last->room, limit / 100, limit);
    stride = fmin(stride, wall_limit(own));
    /* Parts that leave each other are too close on the way. */
    if (rules->clearance > 0) stride = fmin(stride, rules->clearance / 2);
    return fmax(stride, last->allowance);
}

/* A sweep that gets no farther than a few steps is put off for twice as long as the last time. */
typedef struct patience {
    unsigned long delay, waited;
} patience;

static carom_status advance(followed_pair *own, const verdict *last, patience *sweeps, double *time)
{
    span now;
    TRY(span_from(own, *time, &now));
    const double stride = stride_after(own, last), travel = relative_travel(own, &now);
    const double step = stride >= travel ? INFINITY : (now.end - now.start) * stride / travel;
    *time = fmin(now.start + step, now.end);
    const bool apart = !last->found.collides, sunk = !apart && !last->found.touches;
    const double most_lift = fmin(depth_limit(&own->place->rules), wall_limit(own));
    if (*time == now.end || own->place->rules.clearance > 0 ||
        (sunk && -last->found.separation.lower >= most_lift) ||
        (!apart && sweeps->waited++ < sweeps->delay))
        return CAROM_OK;
    const double slack = fmin(stride / 32, LEAST_STRIDE * last->found.size);
    /* While a body that is lifted out stays clear, the two overlap by no more than the lift.
     * Sliding proves less than that, and gets no effort. */
    const impact_goal goal = {.skip_resting = true,
                              .slides = !sunk,
                              .slack = fmax(slack > 0 ? slack : stride / 32, 2 * last->allowance),
                              .most_lift = sunk ? most_lift : 0,
                              .sliding_effort = sunk ? 1 : 0};
    double impact = 0;
    TRY(sweep_span(own, &now, goal, &impact, &(bool){false}));
    *sweeps = (patience){impact < now.start + 4 * step ? 2 * sweeps->delay + 1 : 0, 0};
    *time = scalar_clamp(impact, *time, now.end);
    return CAROM_OK;
}

/* Two thin plates can pass through each other face to face, and be shallow all the way. Then the
 * short way out turns from behind the motion to ahead of it. */
static carom_status note_change_of_sides(followed_pair *own, const verdict *last, verdict *now)
{
    const carom_separation *before = &last->found.separation, *after = &now->found.separation;
    if (now->fails || !own->place->rules.tolerant || is_beyond_cutoff(last) ||
        is_beyond_cutoff(now) || dot(before->normal, after->normal) > TURNED_ROUND ||
        -before->distance > 4 * last->found.depth + last->allowance)
        return CAROM_OK;
    span then;
    TRY(span_from(own, last->found.time, &then));
    double opening = 0;
    for (int side = 0; side < 2; side++) {
        const moving_shape *body = &then.sides[side].moving;
        const vec3 arm = sub(last->found.place, transform_point(&body->at.frame, body->pivot));
        opening +=
            (side ? 1 : -1) * dot(add(body->velocity, cross(body->spin, arm)), before->normal);
    }
    const double closed = -opening * (now->found.time - then.start) / (then.end - then.start);
    const double stride = stride_after(own, last);
    if (!(closed > 0 && closed <= 2 * stride && closed >= before->distance)) return CAROM_OK;
    now->fails = now->found.collides = true;
    now->found.touches = false;
    now->found.kind = CAROM_CLASH_THROUGH;
    now->found.time = last->found.time;
    return CAROM_OK;
}

static bool is_closer(const verdict *now, const verdict *best)
{
    return !is_beyond_cutoff(now) &&
           (is_beyond_cutoff(best) || now->found.figure < best->found.figure);
}

carom_status crm_first_failure(followed_pair *own, verdict *found)
{
    const terms *rules = &own->place->rules;
    const double cutoff = fmax(rules->clearance, 0);
    patience sweeps = {0};
    verdict last = {.found.separation = separation_beyond(0)};
    double time = 0, before = 0;
    for (long step = 0;; step++) {
        verdict now;
        const double near = is_beyond_cutoff(&last) ? depth_limit(rules) : stride_after(own, &last);
        TRY(judge_at(own, time, fmax(cutoff, 2 * near), &now));
        TRY(note_change_of_sides(own, &last, &now));
        own->unproved = step == MOST_STEPS && !now.fails;
        if (own->unproved) TRY(judge_at(own, time, INFINITY, &now));
        if (step == 0 || now.fails || own->unproved || is_closer(&now, found)) *found = now;
        if (now.fails) return narrow_down(own, before, cutoff, found);
        if (own->unproved) {
            found->fails = true;
            if (found->found.kind == CAROM_CLASH_NONE) found->found.kind = CAROM_CLASH_TOO_CLOSE;
        }
        if (own->unproved || time >= own->place->duration) return CAROM_OK;
        const bool strict = rules->clearance > 0 || (rules->clearance == 0 && !rules->tolerant);
        if (strict && now.found.kind == CAROM_CLASH_NONE) return fail_on_arrival(own, time, found);
        before = time;
        last = now;
        TRY(advance(own, &now, &sweeps, &time));
    }
}

/* Goes on from `time` to a nearby minimum of the gap, and keeps the best that it sees. */
static carom_status descend(followed_pair *own, double time, verdict *best)
{
    const double duration = own->place->duration;
    double stride = FIRST_STRIDE * duration;
    TRY(judge_at(own, time, INFINITY, best));
    for (int i = 0; i < MOST_DESCENTS && fabs(stride) > TIME_GRAIN * duration; i++) {
        if (best->found.collides) break;
        verdict next;
        TRY(judge_at(own, scalar_clamp(best->found.time + stride, time, duration),
                     best->found.figure, &next));
        const bool better =
            !is_beyond_cutoff(&next) && next.found.figure < best->found.figure - best->allowance;
        if (better) *best = next;
        stride *= better ? 2 : -0.5;
    }
    return CAROM_OK;
}

carom_status crm_least_clearance(followed_pair *own, double cutoff, verdict *found)
{
    TRY(judge_at(own, 0, cutoff, found));
    double time = 0;
    for (;;) {
        const double least = is_beyond_cutoff(found) ? cutoff : fmin(found->found.figure, cutoff);
        if (found->found.collides) return CAROM_OK;
        TRY(come_within(own, NEARLY * least, &time));
        if (time == INFINITY || own->unproved) return CAROM_OK;
        verdict nearer;
        TRY(descend(own, time, &nearer));
        /* A gap that is below the accuracy of a sweep cannot be told from none. */
        if (!(nearer.found.figure < least * (1 + NEARLY) / 2)) {
            if (nearer.found.figure < least) *found = nearer;
            return CAROM_OK;
        }
        *found = nearer;
    }
}
