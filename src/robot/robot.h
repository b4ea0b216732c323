/* The inside of a robot. Links that are fixed together share a *frame*, and each frame but the
 * root's turns about, or slides along, its own z axis. A *limb* is a link with shapes, or an
 * attached shape. */
#ifndef CAROM_ROBOT_ROBOT_H
#define CAROM_ROBOT_ROBOT_H

#include "base/arena.h"
#include "carom/bounds.h"
#include "carom/robot.h"
#include "math/rotation.h"
#include "scene/body_pair.h"

/* A frame comes after its parent, and the first is the root's. */
typedef struct robot_frame {
    uint32_t parent, depth;
    uint32_t
        value; /* Of a configuration. The joint's own is that times `multiplier`, plus `offset`. */
    bool slides;
    double multiplier, offset;
    carom_pose origin; /* In its parent, at a value of 0. */
    vec3 axes[3];      /* Of that. */
} robot_frame;

typedef struct mount {
    uint32_t frame;
    carom_pose pose;
} mount;

/* In units of the robot's `size`. */
typedef struct float_ball {
    float x, y, z, radius;
} float_ball;

typedef struct limb {
    carom_shape *shape;
    mount at;
    carom_ball ball;       /* Around it, in its frame. */
    float_ball small_ball; /* The same. */
    uint32_t index;        /* As results name it. */
    bool meets_world;
    size_t first_speed; /* See crm_bound_speeds(). */
} limb;

typedef struct limb_pair {
    uint32_t a, b;
    uint32_t joints[2]; /* Between each and the last frame that they have in common. */
} limb_pair;

enum { BALLS_IN_A_GROUP = 4 };

/* Some of a cover's balls, which are followed by one around each group of them. */
typedef struct ball_set {
    uint32_t first, count;
} ball_set;

/* In a limb's frame. */
typedef struct limb_balls {
    ball_set covering, inner;
} limb_balls;

typedef struct robot_cover {
    limb_balls *limbs;
    LIST(float_ball) balls;
    double overshoot;
    bool fitted; /* Otherwise each part has just one ball around it. */
} robot_cover;

struct carom_robot {
    carom_robot_description given;
    uint32_t *value_joints;
    uint32_t value_count, frame_count, limb_count;
    robot_frame *frames;
    mount *links;
    limb *limbs;
    LIST(limb_pair) pairs;
    size_t speed_count;
    double reach, length;  /* The second leaves out prismatic travel, unless that is all. */
    double size;           /* The unit of floats, which stays when a shape is attached. */
    LIST(carom_part) held; /* Those whose shapes it has a reference to. */
    arena memory;

    /* These change, even in a robot that is const. Whoever fits first stores the result. */
    robot_cover *rough;
    _Atomic(robot_cover *) fitted;
    atomic_size_t asked;
};

static inline carom_pose pose_after(carom_pose outer, carom_pose inner)
{
    return (carom_pose){add(outer.position, turned_by(outer.rotation, inner.position)),
                        quat_after(outer.rotation, inner.rotation)};
}

static inline float_ball in_floats(vec3 centre, double radius, double scale)
{
    return (float_ball){(float)(centre.x * scale), (float)(centre.y * scale),
                        (float)(centre.z * scale), (float)(radius * scale)};
}

static inline double value_of(const robot_frame *frame, const double *configuration)
{
    return frame->multiplier * configuration[frame->value] + frame->offset;
}

/* Checks a description, and copies it into a zeroed robot. */
carom_status crm_copy_description(const carom_robot_description *description, carom_robot *robot);

/* Makes the frames, the links' mounts and the values from that. */
carom_status crm_build_frames(carom_robot *robot);

/* In its parent. */
carom_pose crm_frame_pose(const robot_frame *frame, double value);
void crm_place_frames(const carom_robot *robot, const double *configuration, carom_pose *frames);

/* Reads a row of a caller's view, and refuses what is not finite. */
carom_status crm_read_configuration(const carom_robot *robot, carom_view rows, size_t row,
                                    double *configuration);

/* A ball that holds a limb throughout a motion, as seen from one frame. */
typedef struct swept_ball {
    carom_ball ball;
    uint32_t frame;
} swept_ball;

/* Fills, for each limb and each count k of joints from it towards the root, `first_speed + k` with
 * a bound on how far those move any of its points along a motion. `swept` is room for the limbs. */
void crm_bound_speeds(const carom_robot *robot, const double *start, const double *end,
                      swept_ball *swept, double *speeds);

static inline double speed_in_world(const carom_robot *robot, const double *speeds, uint32_t index)
{
    const limb *own = &robot->limbs[index];
    return speeds[own->first_speed + robot->frames[own->at.frame].depth];
}

static inline double speed_of_pair(const carom_robot *robot, const double *speeds, limb_pair pair)
{
    return speeds[robot->limbs[pair.a].first_speed + pair.joints[0]] +
           speeds[robot->limbs[pair.b].first_speed + pair.joints[1]];
}

/* `known` may be NULL, or a cover of the robot's first `known_count` limbs. */
carom_status crm_cover_robot(carom_context *context, const carom_robot *robot, bool fit,
                             const robot_cover *known, uint32_t known_count, robot_cover **made);
void crm_free_cover(robot_cover *cover);

/* The best that there is, or that is due once so many more configurations are asked about. */
carom_status crm_cover_for(carom_context *context, const carom_robot *robot, size_t configurations,
                           const robot_cover **cover);

scene_body crm_place_limb(const limb *own, const carom_pose *frames);

static inline double gap_of_balls(const limb *a, const limb *b, const carom_pose *frames)
{
    const carom_pose first = frames[a->at.frame], second = frames[b->at.frame];
    return norm(sub(add(first.position, turned_by(first.rotation, a->ball.center)),
                    add(second.position, turned_by(second.rotation, b->ball.center)))) *
               (1 - AMPLE_ERROR) -
           a->ball.radius - b->ball.radius;
}

static inline carom_robot_pair no_robot_pair(void)
{
    return (carom_robot_pair){CAROM_NO_INDEX, CAROM_NO_INDEX, CAROM_NO_BODY, 0};
}

#endif
