/* Verdicts and distances for batches of configurations. */
#include "base/parallel.h"
#include "robot/inquiry.h"

enum { VERDICTS_PER_TASK = 64 * BLOCK, DISTANCES_PER_TASK = 16 };

static carom_status judge_block(workspace *own, size_t first, unsigned count, bool *collides)
{
    const inquiry *asked = own->asked;
    const size_t width = asked->robot->value_count;
    for (unsigned lane = 0; lane < count; lane++) {
        double *values = own->configurations + lane * width;
        TRY(crm_read_configuration(asked->robot, asked->query.configurations, first + lane,
                                   values));
        crm_set_lane(own, lane, values);
    }
    unsigned colliding = 0, doubtful = 0;
    own->doubts.count = 0;
    crm_outline_world(own, count);
    TRY(crm_run_screen(own, first_bits(count), &colliding));
    for (size_t i = 0; i < own->doubts.count; i++) doubtful |= own->doubts.items[i].lanes;
    for (unsigned lane = 0; lane < count; lane++) collides[lane] = colliding >> lane & 1;
    FOR_EACH_BIT (lane, doubtful & ~colliding) {
        crm_place_frames(asked->robot, own->configurations + lane * width, own->frames);
        for (size_t i = 0; i < own->doubts.count && !collides[lane]; i++)
            if (own->doubts.items[i].lanes >> lane & 1)
                TRY(crm_doubt_collides(own, own->doubts.items[i], asked->query.margin,
                                       &collides[lane]));
    }
    return CAROM_OK;
}

static carom_status judge_rows(void *data, size_t begin, size_t end)
{
    const inquiry *asked = data;
    workspace own;
    carom_status status = crm_open_workspace(asked, &own);
    own.screen.proves = true;
    for (size_t row = begin; row < end && status == CAROM_OK; row += BLOCK)
        status = judge_block(&own, row, (unsigned)(end - row < BLOCK ? end - row : BLOCK),
                             (bool *)asked->results + row);
    crm_close_workspace(&own);
    return status;
}

carom_status carom_robot_collides(carom_context *context, const carom_robot *robot,
                                  const carom_robot_query *query, bool *collides)
{
    inquiry asked = {0};
    asked.results = collides;
    TRY(crm_begin_inquiry(context, robot, query, 1, &asked));
    return crm_parallel_for(context, asked.query.count, VERDICTS_PER_TASK, judge_rows, &asked);
}

typedef struct distance_job {
    inquiry asked;
    double cutoff;
    double *gradients;
} distance_job;

static void keep_if_closer(const carom_robot_gap *found, double *cutoff, carom_robot_gap *best)
{
    if (found->pair.a == CAROM_NO_INDEX || !(found->distance < best->distance)) return;
    *best = *found;
    *cutoff = scalar_min(*cutoff, found->distance);
}

/* The pair whose balls are nearest goes first, since it will cut off most of the others. */
static carom_status find_closest(const workspace *own, double cutoff, carom_robot_gap *best)
{
    const carom_robot *robot = own->asked->robot;
    const limb_pair *pairs = robot->pairs.items;
    carom_robot_gap found;
    *best = (carom_robot_gap){no_robot_pair(), INFINITY, cutoff, INFINITY, .normal = {0, 0, 1}};
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < robot->pairs.count; i++) {
        const double gap =
            gap_of_balls(&robot->limbs[pairs[i].a], &robot->limbs[pairs[i].b], own->frames);
        if (gap < least) nearest = i;
        least = scalar_min(least, gap);
    }
    for (size_t i = 0; i < robot->pairs.count; i++) {
        const limb_pair pair = pairs[(nearest + i) % robot->pairs.count];
        if (gap_of_balls(&robot->limbs[pair.a], &robot->limbs[pair.b], own->frames) > cutoff)
            continue;
        TRY(crm_measure_pair(own, pair, cutoff, &found));
        keep_if_closer(&found, &cutoff, best);
    }
    for (uint32_t i = robot->limb_count; own->asked->query.world && i-- > 0;) {
        if (!robot->limbs[i].meets_world) continue;
        TRY(crm_measure_in_world(own, i, cutoff, &found));
        keep_if_closer(&found, &cutoff, best);
    }
    return CAROM_OK;
}

/* Adds how fast each value moves a point of a link or an attached shape along a direction. */
static void add_rates(const workspace *own, uint32_t index, vec3 point, vec3 direction,
                      double *gradient)
{
    const carom_robot *robot = own->asked->robot;
    if (index == CAROM_NO_INDEX) return;
    const size_t links = robot->given.link_count;
    const uint32_t link = index < links ? index : robot->given.attachments[index - links].link;
    for (uint32_t i = robot->links[link].frame; i > 0; i = robot->frames[i].parent) {
        const robot_frame *frame = &robot->frames[i];
        const vec3 axis = turned_by(own->frames[i].rotation, vec3_of(0, 0, 1));
        gradient[frame->value] +=
            frame->multiplier *
            dot(direction, frame->slides ? axis : cross(axis, sub(point, own->frames[i].position)));
    }
}

static carom_status measure_row(const workspace *own, const distance_job *job, size_t row)
{
    const carom_robot *robot = job->asked.robot;
    carom_robot_gap *gap = (carom_robot_gap *)job->asked.results + row;
    TRY(crm_read_configuration(robot, job->asked.query.configurations, row, own->configurations));
    crm_place_frames(robot, own->configurations, own->frames);
    TRY(find_closest(own, job->cutoff, gap));
    if (!job->gradients) return CAROM_OK;
    double *gradient = job->gradients + row * robot->value_count;
    memset(gradient, 0, robot->value_count * sizeof *gradient);
    add_rates(own, gap->pair.a, gap->point_a, negated(gap->normal), gradient);
    add_rates(own, gap->pair.b, gap->point_b, gap->normal, gradient);
    return CAROM_OK;
}

static carom_status measure_rows(void *data, size_t begin, size_t end)
{
    const distance_job *job = data;
    workspace own;
    carom_status status = crm_open_workspace(&job->asked, &own);
    for (size_t row = begin; row < end && status == CAROM_OK; row++)
        status = measure_row(&own, job, row);
    crm_close_workspace(&own);
    return status;
}

carom_status carom_robot_distance(carom_context *context, const carom_robot *robot,
                                  const carom_robot_query *query, double cutoff,
                                  carom_robot_gap *gaps, double *gradients)
{
    distance_job job = {.asked.results = gaps, .cutoff = cutoff};
    job.gradients = gradients;
    TRY(crm_check_limit(cutoff, "cutoff"));
    TRY(crm_begin_inquiry(context, robot, query, 0, &job.asked));
    return crm_parallel_for(context, job.asked.query.count, DISTANCES_PER_TASK, measure_rows, &job);
}
