/* Which pairs of links need no testing, by sampling. */
#include "base/parallel.h"
#include "math/trigonometry.h"
#include "robot/robot.h"

/* A part of the reach. */
static const double NEAR = 0.01;

/* Links often meet only where a joint is at its limit, so this part of the values is. */
static const double AT_LIMIT = 0.1;

enum { SAMPLES_PER_REPORT = 256 };

typedef struct candidate {
    const limb *a, *b;
    bool was_near, was_free;
} candidate;

typedef struct survey {
    const carom_robot *robot;
    LIST(candidate) open; /* Those that may still be always in contact, or never. */
    double *values;
    carom_pose *frames;
    uint64_t state;
} survey;

/* From 0 to 1, by a linear congruence. */
static double draw(survey *s)
{
    s->state = s->state * 6364136223846793005U + 1442695040888963407U;
    return (double)(s->state >> 11) * 0x1p-53;
}

static void sample(survey *s)
{
    for (uint32_t i = 0; i < s->robot->value_count; i++) {
        const carom_joint *joint = &s->robot->given.joints[s->robot->value_joints[i]];
        const double range = joint->type == CAROM_JOINT_PRISMATIC ? s->robot->size : PI;
        const bool limited = fabs(joint->lower) + fabs(joint->upper) < 1e6 * range;
        const double lower = limited ? joint->lower : -range,
                     upper = limited ? joint->upper : range;
        const double share = scalar_clamp((draw(s) - AT_LIMIT / 2) / (1 - AT_LIMIT), 0, 1);
        s->values[i] = lower + share * (upper - lower);
    }
    crm_place_frames(s->robot, s->values, s->frames);
}

static carom_status test(const survey *s, candidate *own)
{
    const double margin = own->was_near ? 0 : NEAR * s->robot->size;
    bool meets = false;
    if (gap_of_balls(own->a, own->b, s->frames) <= margin) {
        const scene_body a = crm_place_limb(own->a, s->frames),
                         b = crm_place_limb(own->b, s->frames);
        TRY(crm_bodies_collide((body_match){&a, &b}, margin, &meets));
        own->was_near |= meets;
        if (meets && margin > 0) TRY(crm_bodies_collide((body_match){&a, &b}, 0, &meets));
    }
    own->was_free |= !meets;
    return CAROM_OK;
}

static carom_status list_candidates(survey *s, carom_needless_pairs *pairs)
{
    const carom_robot *robot = s->robot;
    const limb *end = robot->limbs + robot->limb_count - robot->given.attachment_count;
    for (const limb *a = robot->limbs; a < end; a++)
        for (const limb *b = a + 1; b < end; b++) {
            const uint32_t first = a->at.frame, second = b->at.frame;
            if (first == second || robot->frames[first].parent == second ||
                robot->frames[second].parent == first)
                TRY(LIST_PUSH(pairs,
                              (carom_needless_pair){a->index, b->index, CAROM_PAIR_ADJACENT}));
            else
                TRY(LIST_PUSH(&s->open, (candidate){.a = a, .b = b}));
        }
    return CAROM_OK;
}

static carom_status run(carom_context *context, survey *s, carom_needless_pairs *pairs)
{
    TRY(ALLOCATE(s->values, s->robot->value_count));
    TRY(ALLOCATE(s->frames, s->robot->frame_count));
    TRY(list_candidates(s, pairs));
    for (int i = 0; i < CAROM_SURVEY_SAMPLES; i++) {
        if (i % SAMPLES_PER_REPORT == 0)
            TRY(crm_report_progress(context, (double)i / CAROM_SURVEY_SAMPLES));
        sample(s);
        size_t kept = 0;
        for (size_t k = 0; k < s->open.count; k++) {
            candidate *own = &s->open.items[k];
            TRY(test(s, own));
            if (!own->was_near || !own->was_free) s->open.items[kept++] = *own;
        }
        s->open.count = kept;
    }
    for (size_t i = 0; i < s->open.count; i++) {
        const candidate own = s->open.items[i];
        TRY(LIST_PUSH(pairs,
                      (carom_needless_pair){own.a->index, own.b->index,
                                            own.was_near ? CAROM_PAIR_ALWAYS : CAROM_PAIR_NEVER}));
    }
    return CAROM_OK;
}

carom_status carom_robot_needless_pairs(carom_context *context, const carom_robot *robot,
                                        carom_needless_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    REQUIRE(robot);
    survey s = {.robot = robot};
    const carom_status status = run(context, &s, pairs);
    if (status != CAROM_OK) pairs->count = 0;
    carom_free(s.open.items);
    carom_free(s.values);
    carom_free(s.frames);
    return status;
}
