/* Proves motions in joint space. A span of one is free where its middle has more room than the
 * limbs can travel in half of it. Spans that the balls leave in doubt are divided, and once they
 * are short the true shapes take over, which at the last advance by as much as their gap allows. */
#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/view.h"
#include "robot/inquiry.h"

enum {
    MOTIONS_PER_TASK = 16,
    DIVISIONS = 4,
    CONFIGURATIONS_PER_MOTION = 32,
    MOST_CREEPING_STEPS = 1000
};

/* Parts of the robot's length: a gap that counts as contact, unless it is opening; and the least
 * travel for which a span is divided. */
static const double ARRIVED = 2e-5, SHORT_TRAVEL = 0.004;

typedef struct motion_job {
    inquiry asked;
    bool verdicts; /* Any contact will do, and the results are bools. */
} motion_job;

typedef struct prover {
    workspace room;
    bool any;
    const double *start, *end;
    double *between;
    double short_span; /* Half of one that is not divided. */
    carom_robot_contact first;
} prover;

static void go_to(const prover *p, double time)
{
    const carom_robot *robot = p->room.asked->robot;
    for (uint32_t i = 0; i < robot->value_count; i++)
        p->between[i] = p->start[i] + time * (p->end[i] - p->start[i]);
    crm_place_frames(robot, p->between, p->room.frames);
}

static bool is_decided_by(const prover *p, double time)
{
    return p->first.time <= (p->any ? 1 : time);
}

static carom_status advance(prover *p, doubt own, double speed, double time, double until)
{
    const carom_robot *robot = p->room.asked->robot;
    const double margin = p->room.asked->query.margin;
    double last = 0;
    for (int creeping = 0; time < p->first.time;) {
        carom_robot_gap gap;
        go_to(p, time);
        TRY(crm_heed_interrupt());
        TRY(crm_measure_doubt(&p->room, own, margin + speed * (until - time), &gap));
        const double room = gap.lower - margin;
        if (gap.pair.a == CAROM_NO_INDEX || room > speed * (until - time)) break;
        const bool close = room <= ARRIVED * robot->length;
        /* In a very long slide, a step may be lost to rounding. */
        if (!(time + room / speed > time) || room <= 0 ||
            (close && (room <= last || ++creeping == MOST_CREEPING_STEPS)))
            p->first = (carom_robot_contact){gap.pair, time};
        else
            time += room / speed;
        last = room;
    }
    return CAROM_OK;
}

/* A verdict costs far less than a distance, so a stretch is halved on verdicts while it is long. */
static carom_status bisect(prover *p, doubt own, double speed, double time, double until)
{
    const double margin = p->room.asked->query.margin, middle = (time + until) / 2,
                 travel = speed * (until - time) / 2;
    bool near = false;
    if (is_decided_by(p, time)) return CAROM_OK;
    go_to(p, middle);
    TRY(crm_heed_interrupt());
    TRY(crm_doubt_collides(&p->room, own, margin + travel, &near));
    if (!near) return CAROM_OK;
    if (p->any) TRY(crm_doubt_collides(&p->room, own, margin, &near));
    if (p->any && near) {
        p->first.time = middle;
        return CAROM_OK;
    }
    if (travel <= SHORT_TRAVEL * p->room.asked->robot->length || middle == time || middle == until)
        return advance(p, own, speed, time, until);
    TRY(bisect(p, own, speed, time, middle));
    return bisect(p, own, speed, middle, until);
}

typedef struct spans {
    double middles[BLOCK], half;
    unsigned count;
} spans;

/* Takes the true shapes through the spans from the first of some lanes to the last. */
static carom_status settle(prover *p, doubt own, const spans *all, unsigned lanes)
{
    double time = 1, until = 0;
    FOR_EACH_BIT (lane, lanes) {
        time = scalar_min(time, scalar_max(all->middles[lane] - all->half, 0));
        until = scalar_min(all->middles[lane] + all->half, 1);
    }
    const carom_robot *robot = p->room.asked->robot;
    const double speed = own.obstacle == CAROM_NO_INDEX
                             ? speed_of_pair(robot, p->room.speeds, robot->pairs.items[own.first])
                             : speed_in_world(robot, p->room.speeds, own.first);
    return lanes ? bisect(p, own, speed, time, until) : CAROM_OK;
}

/* Shorter spans would not help against an outline that is larger than its body. */
static carom_status settle_outlined(prover *p, doubt_range range, const spans *all)
{
    for (doubt *own = p->room.doubts.items + range.begin; own < p->room.doubts.items + range.end;
         own++) {
        if (own->obstacle == CAROM_NO_INDEX || p->room.outlines[own->obstacle].exact) continue;
        TRY(settle(p, *own, all, own->lanes));
        own->lanes = 0;
    }
    return CAROM_OK;
}

/* Each run of neighbouring spans is one stretch. */
static carom_status settle_short(prover *p, doubt_range range, const spans *all)
{
    for (size_t i = range.begin; i < range.end; i++) {
        const doubt own = p->room.doubts.items[i];
        unsigned run = 0;
        FOR_EACH_BIT (lane, own.lanes) {
            run |= 1U << lane;
            if (own.lanes >> lane & 2 &&
                all->middles[lane + 1] - all->middles[lane] < 3 * all->half)
                continue;
            TRY(settle(p, own, all, run));
            run = 0;
        }
    }
    return CAROM_OK;
}

static carom_status prove_spans(prover *p, const spans *all, doubt_range suspects);

/* The spans are in order of time, so a contact makes the later ones needless. */
static carom_status divide(prover *p, doubt_range range, const spans *all)
{
    unsigned doubtful = 0;
    for (size_t i = range.begin; i < range.end; i++) doubtful |= p->room.doubts.items[i].lanes;
    spans finer = {.half = all->half / DIVISIONS};
    FOR_EACH_BIT (lane, doubtful) {
        for (int k = 0; k < DIVISIONS; k++)
            finer.middles[finer.count++] =
                all->middles[lane] + (2 * k + 1 - DIVISIONS) * finer.half;
        range.lanes |= 1U << lane;
        if (finer.count < BLOCK && doubtful >> lane > 1) continue;
        if (is_decided_by(p, *finer.middles - finer.half)) break;
        TRY(prove_spans(p, &finer, range));
        finer.count = range.lanes = 0;
    }
    return CAROM_OK;
}

static carom_status prove_spans(prover *p, const spans *all, doubt_range suspects)
{
    workspace *room = &p->room;
    doubt_range range = {.begin = room->doubts.count};
    unsigned colliding = 0;
    crm_spread_lanes(room, p->start, p->end, all->middles, all->count);
    room->screen.half_span = all->half / room->asked->robot->size;
    room->screen.suspects = suspects;
    TRY(crm_heed_interrupt());
    TRY(crm_run_screen(room, first_bits(all->count), &colliding));
    range.end = room->doubts.count;
    if (colliding) p->first.time = 1;
    if (!colliding && range.end > range.begin) {
        TRY(settle_outlined(p, range, all));
        TRY((all->half <= p->short_span ? settle_short : divide)(p, range, all));
    }
    room->doubts.count = range.begin;
    return CAROM_OK;
}

/* Most motions that are blocked at all are so at one of a few samples, which is far quicker to see.
 */
static carom_status sample(prover *p)
{
    workspace *room = &p->room;
    double times[BLOCK];
    unsigned colliding = 0;
    for (unsigned lane = 0; lane < BLOCK; lane++) times[lane] = 1 - (double)lane / BLOCK;
    crm_spread_lanes(room, p->start, p->end, times, BLOCK);
    room->screen.speeds = NULL;
    room->screen.suspects.lanes = 0;
    TRY(crm_run_screen(room, first_bits(BLOCK), &colliding));
    bool collides = colliding;
    for (size_t i = 0; i < room->doubts.count && !collides; i++) {
        const doubt own = room->doubts.items[i];
        unsigned doubtful = own.lanes; /* The middle one is tried. */
        for (unsigned passed = count_bits(own.lanes) / 2; passed > 0; passed--)
            doubtful &= doubtful - 1;
        go_to(p, times[__builtin_ctz(doubtful)]);
        TRY(crm_doubt_collides(room, own, room->asked->query.margin, &collides));
    }
    room->doubts.count = 0;
    if (collides) p->first.time = 1;
    return CAROM_OK;
}

static carom_status prove_row(prover *p, size_t row)
{
    workspace *room = &p->room;
    const carom_robot *robot = room->asked->robot;
    double *start = room->configurations, *end = start + robot->value_count;
    p->start = start;
    p->end = end;
    p->between = end + robot->value_count;
    p->first = (carom_robot_contact){no_robot_pair(), INFINITY};
    TRY(crm_read_configuration(robot, room->asked->query.configurations, row, start));
    TRY(crm_read_configuration(robot, room->asked->query.ends, row, end));
    crm_outline_world(room, 2);
    if (p->any) TRY(sample(p));
    if (p->first.time < INFINITY) return CAROM_OK;
    room->screen.speeds = room->speeds;
    crm_bound_speeds(robot, start, end, room->swept, room->speeds);
    double fastest = TINY_SCALE;
    for (uint32_t i = 0; i < robot->limb_count; i++)
        fastest = scalar_max(fastest, speed_in_world(robot, room->speeds, i));
    p->short_span =
        scalar_max(SHORT_TRAVEL * robot->length, room->asked->cover->overshoot / 2) / fastest;
    spans whole = {.half = 0.5 / BLOCK, .count = BLOCK};
    for (unsigned lane = 0; lane < BLOCK; lane++) whole.middles[lane] = (lane + 0.5) / BLOCK;
    return prove_spans(p, &whole, (doubt_range){0});
}

static carom_status prove_rows(void *data, size_t begin, size_t end)
{
    const motion_job *job = data;
    prover p;
    carom_status status = crm_open_workspace(&job->asked, &p.room);
    p.room.screen.proves = p.room.screen.stops = p.any = job->verdicts;
    for (size_t row = begin; row < end && status == CAROM_OK; row++) {
        status = prove_row(&p, row);
        if (job->verdicts)
            ((bool *)job->asked.results)[row] = status == CAROM_OK && p.first.time == INFINITY;
        else
            ((carom_robot_contact *)job->asked.results)[row] = p.first;
    }
    crm_close_workspace(&p.room);
    return status;
}

static carom_status prove_all(carom_context *context, const carom_robot *robot,
                              const carom_robot_query *query, motion_job *job)
{
    TRY(crm_begin_inquiry(context, robot, query, CONFIGURATIONS_PER_MOTION, &job->asked));
    const carom_robot_query *own = &job->asked.query;
    if (robot->value_count > 0) TRY(view_check(own->ends, own->count, "ends"));
    return crm_parallel_for(context, own->count, MOTIONS_PER_TASK, prove_rows, job);
}

carom_status carom_robot_first_contact(carom_context *context, const carom_robot *robot,
                                       const carom_robot_query *query,
                                       carom_robot_contact *contacts)
{
    return prove_all(context, robot, query, &(motion_job){.asked.results = contacts});
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through `results`. */
carom_status carom_robot_motion_free(carom_context *context, const carom_robot *robot,
                                     const carom_robot_query *query, bool *is_free)
{
    return prove_all(context, robot, query,
                     &(motion_job){.asked.results = is_free, .verdicts = true});
}
