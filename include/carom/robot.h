/** @file
 * Robots: trees of links on joints that take one value each. Answers are those of the links' own
 * shapes, and a motion that is called free is proved so. carom_load_robot() reads one from URDF.
 *
 * A robot never changes, and any threads may use one at once. A *configuration* is a row of an
 * angle or a length for each joint that is neither fixed nor a mimic, in the joints' order. Limits
 * are not enforced. The root link is at the origin.
 *
 * A link is not tested against those that are fixed to it, and a link that no joint moves is not
 * tested against the world. `world` may be NULL. To its filters, links are in the default group. */
#ifndef CAROM_ROBOT_H
#define CAROM_ROBOT_H

#include "carom/compound.h"
#include "carom/scene.h"

CAROM_BEGIN_DECLARATIONS

/** The most links in a robot, with its attached shapes. */
#define CAROM_MAX_LINKS 4096

typedef struct carom_robot carom_robot;

typedef struct carom_link {
    const char *name;
    const carom_part *parts; /**< Finite shapes, in the link's frame. There may be none. */
    size_t part_count;
} carom_link;

typedef enum carom_joint_type {
    CAROM_JOINT_FIXED = 0,
    CAROM_JOINT_REVOLUTE = 1, /**< With infinite limits, it is what URDF calls continuous. */
    CAROM_JOINT_PRISMATIC = 2
} carom_joint_type;

typedef struct carom_joint {
    const char *name;
    carom_joint_type type;
    uint32_t parent, child; /**< Links. */
    /** 0, or 1 more than the joint that it mimics: its value is that one's times `multiplier`, plus
     * `offset`. */
    uint32_t mimics;
    carom_pose origin; /**< Of the child in the parent, at a value of 0. */
    carom_vec3 axis;   /**< In the child's frame, and of any length but zero. */
    double lower, upper;
    double multiplier, offset;
    double effort, velocity; /**< Only kept, for writing them out again. */
} carom_joint;

/** A shape that a link holds. It is tested against the world, and against every link but its own,
 * those fixed to that, and those in `touching`. */
typedef struct carom_attachment {
    const char *name;
    carom_part part; /**< In the link's frame. */
    const uint32_t *touching;
    uint32_t touching_count;
    uint32_t link;
} carom_attachment;

typedef struct carom_robot_description {
    uint32_t size; /**< Set to sizeof(carom_robot_description). */
    /** If 0, links on the two sides of one moving joint are not tested against each other.
     * Otherwise only `disabled` says so, as an SRDF does. */
    uint32_t tests_neighbours;
    const char *name;
    const carom_link *links;
    const carom_joint *joints;
    const carom_index_pair *disabled; /**< Pairs of links that are not tested. */
    const carom_attachment *attachments;
    size_t link_count, joint_count, disabled_count, attachment_count;
} carom_robot_description;

/** Makes a robot from a copy of a description, and takes references to its shapes.
 *
 * @param[out] robot  For carom_robot_destroy(); NULL after a failure.
 * @retval CAROM_INVALID_INPUT  The joints do not form one tree, or a number is out of range.
 */
CAROM_API carom_status carom_robot_create(carom_context *context,
                                          const carom_robot_description *description,
                                          carom_robot **robot);

/** Makes a new robot that also holds a shape. */
CAROM_API carom_status carom_robot_attach(carom_context *context, const carom_robot *robot,
                                          const carom_attachment *attachment,
                                          carom_robot **holding);

/** Frees a robot. NULL is allowed. */
CAROM_API void carom_robot_destroy(carom_robot *robot);

/** What it points to lives as long as the robot. */
typedef struct carom_robot_info {
    const carom_robot_description *description;
    const uint32_t *joints; /**< The one that each value of a configuration belongs to. */
    size_t value_count;
    size_t pair_count; /**< Of its links and attached shapes that are tested against each other. */
    /** The longest sum, from the root, of joint offsets, prismatic travel and a shape's extent. */
    double reach;
    uint64_t reserved[4];
} carom_robot_info;

CAROM_API carom_status carom_robot_describe(const carom_robot *robot, carom_robot_info *info);

/** Fits the spheres that prove most answers early, which takes about 0.2 s for each mesh. A robot
 * does this by itself once it has been asked about 20,000 configurations. */
CAROM_API carom_status carom_robot_prepare(carom_context *context, const carom_robot *robot);

/** Fills `poses` with that of each link, for each of `count` configurations. */
CAROM_API carom_status carom_robot_link_poses(const carom_robot *robot, carom_view configurations,
                                              size_t count, carom_pose *poses);

/** A batch of questions. */
typedef struct carom_robot_query {
    uint32_t size;   /**< Set to sizeof(carom_robot_query). */
    uint32_t unused; /**< Leave at 0. */
    const carom_scene *world;
    carom_view configurations;
    carom_view ends; /**< For motions, each of which is a straight line in joint space. */
    size_t count;
    double margin; /**< A gap of up to this counts as contact. At least 0. */
} carom_robot_query;

/** Tells for each configuration whether any pair is within the margin. */
CAROM_API carom_status carom_robot_collides(carom_context *context, const carom_robot *robot,
                                            const carom_robot_query *query, bool *collides);

/** Two things that are tested against each other. Links go by their indices, and attached shapes
 * follow them. `a` is CAROM_NO_INDEX if there is no such pair. */
typedef struct carom_robot_pair {
    uint32_t a, b;       /**< `b` is CAROM_NO_INDEX for a body of the world, */
    carom_body obstacle; /**< which is this one, */
    uint64_t user;       /**< with this `user` value. */
} carom_robot_pair;

typedef struct carom_robot_gap {
    carom_robot_pair pair;
    double distance, lower, upper; /**< As in carom_separation; infinite if there is no pair. */
    carom_vec3 normal, point_a, point_b;
} carom_robot_gap;

/** Finds the closest pair within `cutoff` for each configuration. The margin is not used.
 *
 * @param[out] gradients  NULL, or a row for each: how that distance changes with each value.
 */
CAROM_API carom_status carom_robot_distance(carom_context *context, const carom_robot *robot,
                                            const carom_robot_query *query, double cutoff,
                                            carom_robot_gap *gaps, double *gradients);

typedef struct carom_robot_contact {
    carom_robot_pair pair;
    /** From 0 to 1, and never late: the gap there is within 1e-4 of the reach from the margin.
     * INFINITY if the motion is proved free. */
    double time;
} carom_robot_contact;

/** Finds where each motion first comes within the margin, however briefly. */
CAROM_API carom_status carom_robot_first_contact(carom_context *context, const carom_robot *robot,
                                                 const carom_robot_query *query,
                                                 carom_robot_contact *contacts);

/** Only the verdicts of that, and faster. */
CAROM_API carom_status carom_robot_motion_free(carom_context *context, const carom_robot *robot,
                                               const carom_robot_query *query, bool *is_free);

/** Why two links need not be tested. */
typedef enum carom_pair_reason {
    CAROM_PAIR_ADJACENT = 0, /**< They are fixed together, or one moving joint is between them. */
    CAROM_PAIR_ALWAYS = 1,   /**< They collided in every sample. */
    CAROM_PAIR_NEVER = 2     /**< In no sample did they come within 1% of the robot's reach. */
} carom_pair_reason;

typedef struct carom_needless_pair {
    uint32_t a, b;
    carom_pair_reason reason;
} carom_needless_pair;

/** A list, used as carom_index_pairs is. */
typedef struct carom_needless_pairs {
    carom_needless_pair *items;
    size_t count, capacity;
} carom_needless_pairs;

/** The number of configurations within the limits that the call below samples. */
#define CAROM_SURVEY_SAMPLES 40000

/** Lists the pairs of links with shapes that an SRDF would disable, whatever this robot disables.
 */
CAROM_API carom_status carom_robot_needless_pairs(carom_context *context, const carom_robot *robot,
                                                  carom_needless_pairs *pairs);

CAROM_END_DECLARATIONS

#endif
