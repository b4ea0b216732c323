/** @file
 * Paths that a simulation follows by itself, as those of a scene file. They are saved with it. */
#ifndef CAROM_SCRIPT_H
#define CAROM_SCRIPT_H

#include "carom/simulation.h"

CAROM_BEGIN_DECLARATIONS

/** Between two keyframes the origin moves on a straight line, and turns at a constant rate, the
 * short way. Before the first and after the last, it stays. */
typedef struct carom_keyframe {
    double time;
    carom_pose pose;
} carom_keyframe;

/** A rigid body needs only keyframes. Vertices first take their place among the `frames`, and then
 * move rigidly: by the keyframes or, if there are none, by the velocities. */
typedef struct carom_script {
    uint32_t size;   /**< Set to sizeof(carom_script). */
    uint32_t unused; /**< Leave at 0. */
    /** With rising times. For vertices, each is a shift, and a turn about the pivot. */
    const carom_keyframe *keyframes;
    size_t keyframe_count;

    carom_view vertices; /**< Rows of one index into a deformable body's vertices. */
    size_t vertex_count;
    /** For each frame, a row of x y z for each of those vertices. They are blended linearly. With
     * no frames, the vertices start from where they are. */
    carom_view frames;
    size_t frame_count;
    double frame_time; /**< From each frame to the next; the first is at time 0. */

    carom_vec3 pivot; /**< In the world frame. */
    carom_vec3 velocity, angular_velocity;
    double until; /**< The time at which the velocities end. It may be infinite. */
} carom_script;

/** Has a body without mass, or some vertices of a deformable one, follow a script, which is copied.
 *
 * It replaces any earlier script of that body or those vertices. In turn, steering the body or
 * setting its state ends its script, and holding or letting go of a vertex frees that from one. */
CAROM_API carom_status carom_simulation_script(carom_simulation *simulation, carom_body body,
                                               const carom_script *plan);

CAROM_END_DECLARATIONS

#endif
