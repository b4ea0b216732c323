/** @file
 * Bodies in time: rigid ones of every shape here, and deformable ones in deformable.h.
 *
 * One thread at a time may use a simulation. The number of threads in a context never changes its
 * course, and a change that fails leaves it as it was. */
#ifndef CAROM_SIMULATION_H
#define CAROM_SIMULATION_H

#include "carom/response.h"
#include "carom/saved.h"
#include "carom/scene.h"

CAROM_BEGIN_DECLARATIONS

typedef struct carom_simulation carom_simulation;

/** `step` and `gravity` are taken as they are, so start from carom_simulation_defaults(). */
typedef struct carom_simulation_options {
    uint32_t size;     /**< Set to sizeof(carom_simulation_options). */
    uint32_t response; /**< A carom_response. */
    double step;       /**< More than 0. */
    carom_vec3 gravity;
    /** The most sweeps over an island's contacts in a step. 0 takes 10, or for few contacts up to
     * 50. What they leave unsettled is solved exactly, unless it is a large heap. */
    uint32_t iterations;
    uint32_t keep_awake; /**< If not 0, no body ever sleeps. */

    /** For CAROM_RESPONSE_PENALTY between rigid bodies: the gap at which the repulsion begins. 0
     * takes 0.5% of the smaller body's radius. */
    double proximity;
    /** Its force for each unit by which that gap has closed. 0 takes a stiffness for each pair that
     * makes an elastic bounce last 0.8 of a step. */
    double stiffness;
    uint32_t substeps; /**< In a step. 0 takes as many as the stiffness needs. */
    uint32_t unused;   /**< Leave at 0. */
} carom_simulation_options;

/** Steps of 0.004, and a gravity of 9.81 down the z axis. NULL options mean these. */
static inline carom_simulation_options carom_simulation_defaults(void)
{
    carom_simulation_options options = {sizeof options, 0, 0.004, {0, 0, -9.81}, 0, 0, 0, 0, 0, 0};
    return options;
}

/** Makes a simulation with no bodies, at time 0. */
CAROM_API carom_status carom_simulation_create(const carom_simulation_options *options,
                                               carom_simulation **simulation);

/** Frees a simulation and drops its references to shapes. NULL is allowed. */
CAROM_API void carom_simulation_destroy(carom_simulation *simulation);

/** Reads the options back. `options->size` must be set. */
CAROM_API carom_status carom_simulation_get_options(const carom_simulation *simulation,
                                                    carom_simulation_options *options);

/** A body with a `mass` or a `density` is dynamic. Any other is fixed, or scripted if it has a
 * velocity. Zeroed options give a fixed body without friction. */
typedef struct carom_rigid_options {
    uint32_t size;    /**< Set to sizeof(carom_rigid_options). */
    uint32_t unused;  /**< Leave at 0. */
    const char *name; /**< For messages and replays. It is copied, and may be NULL. */
    double mass, density;
    /** About the centre of mass, in the shape's frame. All zero takes that of a uniform solid, or
     * of a uniform shell for a shape with no volume. */
    double inertia[3][3];
    const carom_vec3 *center_of_mass; /**< In the shape's frame. NULL takes the shape's own. */
    /** Of the centre of mass, and about it; in the world frame. */
    carom_vec3 velocity, angular_velocity;
    /** A pair takes the larger restitution, from 0 to 1, and the geometric mean of the frictions.
     */
    double restitution, friction;
    const carom_body_options *filter; /**< Its groups, mask, padding and user value, or NULL. */
    /** Lengths. Times the normal force, each is the most torque that a contact sets against
     * rolling, or against spinning about its normal. A pair takes the larger. */
    double rolling_friction, spinning_friction;
    /** If not 0, the body pushes nothing and is pushed by nothing. Any rigid body that enters or
     * leaves it, however fast, gives CAROM_EVENT_CONTACT_BEGINS or CAROM_EVENT_CONTACT_ENDS. */
    uint32_t sensor;
    uint32_t spare; /**< Leave at 0. */
} carom_rigid_options;

/** Adds a rigid body, at any time. It takes a reference of its own to `shape`. `body` may be NULL.
 *
 * @retval CAROM_INVALID_INPUT  The message names what is out of range. A half-space cannot be
 *                              dynamic, and a shape with no volume needs a mass and not a density.
 */
CAROM_API carom_status carom_simulation_add(carom_simulation *simulation, const carom_shape *shape,
                                            const carom_pose *pose,
                                            const carom_rigid_options *options, carom_body *body);

/** Removes a body of any kind, and wakes what it touched. Its handle is never valid again. */
CAROM_API carom_status carom_simulation_remove(carom_simulation *simulation, carom_body body);

/** Lets two bodies pass through each other, or with `ignored` false ends that. A deformable body
 * may be given twice. */
CAROM_API carom_status carom_simulation_ignore(carom_simulation *simulation, carom_body a,
                                               carom_body b, bool ignored);

/** Gives two bodies a restitution and a friction of their own. A negative one keeps the usual. */
CAROM_API carom_status carom_simulation_set_pair(carom_simulation *simulation, carom_body a,
                                                 carom_body b, double restitution, double friction);

typedef enum carom_body_kind {
    CAROM_BODY_FIXED = 0, /**< Or scripted. */
    CAROM_BODY_DYNAMIC = 1,
    CAROM_BODY_DEFORMABLE = 2
} carom_body_kind;

/** For a deformable body, the position and the velocity are those of its centre of mass, and it has
 * no rotation. */
typedef struct carom_body_state {
    carom_pose pose; /**< Of the shape's origin. */
    carom_vec3 velocity, angular_velocity;
    carom_vec3 center_of_mass; /**< In the world frame. */
    double mass;               /**< 0 unless forces move it. */
    carom_body body;
    uint64_t user;
    uint64_t order;           /**< How many bodies were added before it, removed ones included. */
    const char *name;         /**< "" if it has none. It lives as long as the body, */
    const carom_shape *shape; /**< and so does this. NULL for a deformable body. */
    uint32_t kind;            /**< A carom_body_kind. */
    uint32_t asleep;
    uint64_t vertex_count; /**< Of a deformable body. */
    uint32_t sensor;
    uint32_t unused;
    uint64_t reserved[3];
} carom_body_state;

/** A list, used as carom_index_pairs is. */
typedef struct carom_body_states {
    carom_body_state *items;
    size_t count, capacity;
} carom_body_states;

/** Reads where a body is now, and how it moves. */
CAROM_API carom_status carom_simulation_state(const carom_simulation *simulation, carom_body body,
                                              carom_body_state *state);

/** The same for all bodies, in the order in which they were added. */
CAROM_API carom_status carom_simulation_states(const carom_simulation *simulation,
                                               carom_body_states *states);

/** Reads back a body's groups, mask, padding and user value. `filter->size` must be set. */
CAROM_API carom_status carom_simulation_filter(const carom_simulation *simulation, carom_body body,
                                               carom_body_options *filter);

/** Makes a scene of the rigid bodies as they now stand, for rays, casts and overlaps. Each keeps
 * its groups, mask and padding, and its `user` value there is its handle in the simulation. The
 * scene does not follow the simulation, and is yours to destroy. */
CAROM_API carom_status carom_simulation_scene(const carom_simulation *simulation,
                                              carom_scene **scene);

/** Puts a rigid body somewhere else at once, or changes its motion. NULL keeps what it has. */
CAROM_API carom_status carom_simulation_set_state(carom_simulation *simulation, carom_body body,
                                                  const carom_pose *pose,
                                                  const carom_vec3 *velocity,
                                                  const carom_vec3 *angular_velocity);

/** Scripts a body without mass: it moves evenly to a pose in `duration`, pushing what is in its
 * way, and then stays. Call this before each step to follow any path. */
CAROM_API carom_status carom_simulation_steer(carom_simulation *simulation, carom_body body,
                                              const carom_pose *pose, double duration);

/** Sets the force on a dynamic body's centre of mass, and the torque. They last until set again. */
CAROM_API carom_status carom_simulation_set_force(carom_simulation *simulation, carom_body body,
                                                  carom_vec3 force, carom_vec3 torque);

/** Strikes a dynamic body at a point, or with NULL at its centre of mass. */
CAROM_API carom_status carom_simulation_strike(carom_simulation *simulation, carom_body body,
                                               carom_vec3 impulse, const carom_vec3 *point);

/** Moves time on. Steps end at the multiples of `step`, and at the end of `duration`.
 *
 * @retval CAROM_CANCELLED  It stopped between two steps, and may go on.
 * @retval CAROM_CONFLICT   Scripted bodies pinch a deformable one or strike too often for one step,
 *                          or a body has left the range of numbers. The message says when and
 *                          where. The last good state is kept.
 */
CAROM_API carom_status carom_simulation_advance(carom_context *context,
                                                carom_simulation *simulation, double duration);

/** The time that has been reached. */
CAROM_API double carom_simulation_time(const carom_simulation *simulation);

/** Later releases may add kinds. Impacts and contacts are those of rigid bodies with each other. A
 * contact does not end with an event if you remove one of its bodies, or ignore the pair. */
typedef enum carom_event_kind {
    CAROM_EVENT_IMPACT = 1,
    CAROM_EVENT_CONTACT_BEGINS = 2,
    CAROM_EVENT_CONTACT_ENDS = 3,
    /** The rest are warnings. This pair overlapped when it was placed, and is being eased apart. */
    CAROM_EVENT_STARTED_OVERLAPPING = 4,
    CAROM_EVENT_CRUSHED = 5, /**< The pair is forced deep into each other. The run goes on. */
    /** A step had too many impacts to take one by one. The rest were taken together, or their
     * bodies waited for the next step. */
    CAROM_EVENT_TOO_MANY_IMPACTS = 6,
    /** Under CAROM_RESPONSE_PENALTY, a deformable body has been found crossing something. */
    CAROM_EVENT_CROSSED = 7,
    /** A scripted body is driven into a fixed or scripted one, deeper than touching. */
    CAROM_EVENT_PASSED_THROUGH = 8
} carom_event_kind;

typedef struct carom_event {
    double time;
    carom_body_pair bodies; /**< `a` was added first. */
    carom_vec3 point;
    carom_vec3 normal; /**< A unit vector from `a` towards `b`. */
    double impulse;    /**< Of an impact, along the normal. */
    double distance;   /**< Negative in overlap. */
    uint32_t kind;     /**< A carom_event_kind. */
    uint32_t unused;
    uint64_t reserved[2];
} carom_event;

/** Gives what happened in the latest call of carom_simulation_advance(), in order of time. The
 * array is valid until the next call. Under CAROM_RESPONSE_PENALTY an impact is listed once it is
 * over, with the time at which it began. */
CAROM_API carom_status carom_simulation_events(const carom_simulation *simulation,
                                               const carom_event **events, size_t *count);

/** A point at which two bodies pressed on each other in the latest step. */
typedef struct carom_body_contact {
    carom_body_pair bodies;
    carom_vec3 point, normal;
    carom_vec3 force; /**< On `b`, with the friction. */
    double distance;
    uint64_t reserved[2];
} carom_body_contact;

/** A list, used as carom_index_pairs is. */
typedef struct carom_body_contacts {
    carom_body_contact *items;
    size_t count, capacity;
} carom_body_contacts;

/** Lists the contacts of the latest step. */
CAROM_API carom_status carom_simulation_contacts(const carom_simulation *simulation,
                                                 carom_body_contacts *contacts);

/** Where two rigid bodies touch or are about to, as a contact callback sees it. */
typedef struct carom_contact_patch {
    carom_body_pair bodies; /**< `a` was added first. */
    double time;
    carom_vec3 points[4]; /**< Halfway between the surfaces. */
    double distances[4];  /**< Negative in overlap. */
    uint32_t count;       /**< Of points; at least 1. */
    uint32_t unused;
    carom_vec3 velocity; /**< Of `b` past `a`, at the first point. */

    /** The callback may change the rest. The normal is from `a` towards `b`. */
    carom_vec3 normal;
    double friction, restitution;
    /** How each surface runs over its own body, as a conveyor's belt does; in the world frame. */
    carom_vec3 surface_velocity_a, surface_velocity_b;
    uint64_t reserved[4];
} carom_contact_patch;

/** Returns false to drop the patch. It must not call the simulation. */
typedef bool carom_contact_callback(void *user, carom_contact_patch *patch);

/** Has each patch shown to `callback` before it is solved, or with NULL ends that. It is called on
 * the thread that advances the simulation, at least once in each step while either body is awake,
 * and its changes last until the next call. Setting it wakes all bodies. It is not saved. */
CAROM_API carom_status carom_simulation_set_contact_callback(carom_simulation *simulation,
                                                             carom_contact_callback *callback,
                                                             void *user);

/** Sums over the bodies that forces move. */
typedef struct carom_energy {
    double kinetic;
    double potential;                      /**< In the gravity, and zero at the origin. */
    double elastic;                        /**< In deformable bodies, and in penalty impacts. */
    carom_vec3 momentum, angular_momentum; /**< The second is about the origin. */
    uint64_t reserved[4];
} carom_energy;

CAROM_API carom_status carom_simulation_energy(const carom_simulation *simulation,
                                               carom_energy *energy);

/** Writes all of a simulation, its shapes included. Every later release reads it. */
CAROM_API carom_status carom_simulation_encode(const carom_simulation *simulation,
                                               carom_bytes *bytes);

/** Makes the simulation that was written, with the same handles. With the same release and
 * instruction set, it goes on with the same bits.
 *
 * @retval CAROM_BAD_FILE  The bytes are cut short, damaged, or from a newer release.
 */
CAROM_API carom_status carom_simulation_decode(carom_context *context, const void *bytes,
                                               size_t size, carom_simulation **simulation);

/** The two above for a file, which is written as carom_shape_save() writes one. */
CAROM_API carom_status carom_simulation_save(const carom_simulation *simulation, const char *path);
CAROM_API carom_status carom_simulation_load(carom_context *context, const char *path,
                                             carom_simulation **simulation);

CAROM_END_DECLARATIONS

#endif
