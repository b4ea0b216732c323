/** @file
 * Cloth, rods, particles and soft solids in a simulation. They collide with themselves, with each
 * other and both ways with rigid bodies, by their edges and faces as well as their vertices. */
#ifndef CAROM_DEFORMABLE_H
#define CAROM_DEFORMABLE_H

#include "carom/simulation.h"
#include "carom/surface.h"

CAROM_BEGIN_DECLARATIONS

/** The most substeps in a step. A body that is too stiff for them stops the run. */
#define CAROM_MAX_SUBSTEPS 1000000

/** A body with neither a `mass` nor a `density` is scripted: all its vertices are held. Like a
 * scripted rigid body, it passes through whatever else has no mass, with a warning if that is
 * rigid. */
typedef struct carom_deformable_options {
    uint32_t size;    /**< Set to sizeof(carom_deformable_options). */
    uint32_t unused;  /**< Leave at 0. */
    const char *name; /**< For messages and replays. It is copied, and may be NULL. */
    double mass;
    /** For each unit of a solid's volume; otherwise of area, of length, or else for a particle. */
    double density;
    double thickness; /**< The whole gap that it keeps. A pair takes the larger of two. */
    double friction;  /**< A pair takes the geometric mean. */

    /** The tension at a strain of 1: a force for a rod, and a force for each unit of width for
     * cloth. 0 takes one at which the body stretches 0.4% when it hangs by its own weight. */
    double stretch_stiffness;
    /** The strain from which it stiffens as much as its load needs. 0 takes 0.03 with the
     * default stiffness, and otherwise no limit. */
    double stretch_limit;
    /** The moment at a curvature of 1, for cloth for each unit of width. 0 takes a bending length
     * of 2 cm, like cotton's. */
    double bending_stiffness;
    /** The time that it takes a stretch or a bend to relax. 0 takes 0.01. No air is felt. */
    double damping;

    carom_vec3 velocity, angular_velocity; /**< At the start, as for a rigid body. */
    const carom_body_options *filter;      /**< Its groups, mask and user value, or NULL. */

    /** If not 0, the body is a solid. It then needs a mass or a density, and takes none of the
     * three settings for stretching and bending. */
    double young_modulus;
    double poisson_ratio; /**< From 0 to under 0.5. Rubber has about 0.49, and most metals 0.3. */
} carom_deformable_options;

/** Adds a body that is at rest in the shape that it is given. Its triangles are cloth, and its
 * segments are rods. With a Young's modulus, the triangles must bound a solid instead, which is
 * filled with tetrahedra. Vertices at one position move as one. `body` may be NULL.
 *
 * If it crosses itself or any other body, carom_simulation_advance() refuses to start. Under
 * CAROM_RESPONSE_PENALTY, which may leave crossings of its own, that holds only at time 0.
 *
 * @param vertices  `count` rows of x y z, in the world frame.
 */
CAROM_API carom_status carom_simulation_add_deformable(carom_simulation *simulation,
                                                       carom_view vertices, size_t count,
                                                       const carom_elements *elements,
                                                       const carom_deformable_options *options,
                                                       carom_body *body);

/** Adds a solid of your own tetrahedra, as carom_simulation_add_deformable() adds a body. Its
 * triangles are the faces that only one of them has.
 *
 * @param tetrahedra  Rows of four indices into `vertices`, in either handedness.
 * @retval CAROM_INVALID_INPUT  An index is out of range, a tetrahedron is flat, or the options have
 *                              no Young's modulus.
 */
CAROM_API carom_status carom_simulation_add_tetrahedra(
    carom_simulation *simulation, carom_view vertices, size_t count, carom_view tetrahedra,
    size_t tetrahedron_count, const carom_deformable_options *options, carom_body *body);

/** Takes hold of some vertices. They move evenly to their targets in `duration`, and stay there.
 * Call this before each step to follow any path.
 *
 * @param indices  `count` rows of one integer. No `data` means the first `count` vertices.
 * @param targets  `count` rows of x y z. No `data` pins them where they are.
 */
CAROM_API carom_status carom_simulation_hold(carom_simulation *simulation, carom_body body,
                                             carom_view indices, size_t count, carom_view targets,
                                             double duration);

/** Lets go of vertices that were held. They keep their velocities. */
CAROM_API carom_status carom_simulation_let_go(carom_simulation *simulation, carom_body body,
                                               carom_view indices, size_t count);

/** The arrays live as long as the body, and follow it. */
typedef struct carom_deformable_info {
    size_t vertex_count;
    const carom_vec3 *vertices, *velocities;
    const double *masses; /**< A solid that was filled has the rest of its mass inside. */
    const uint32_t *triangles, *segments, *particles; /**< As given, in rows of 3, 2 and 1. */
    size_t triangle_count, segment_count, particle_count;
    double thickness;
    uint64_t reserved[4];
} carom_deformable_info;

/** Reads back a deformable body as it is now, in the world frame. */
CAROM_API carom_status carom_simulation_describe_deformable(const carom_simulation *simulation,
                                                            carom_body body,
                                                            carom_deformable_info *info);

/** Seconds that the deformable bodies have taken, since one was last added or removed. */
typedef struct carom_deformable_timings {
    double total;     /**< With the stretching and the bending. */
    double detection; /**< Refitting the trees, and finding contacts and impacts. */
    double response;
    uint64_t passes; /**< Of the detection over all the elements. A step has at least one. */
    uint64_t reserved[4];
} carom_deformable_timings;

CAROM_API carom_status carom_simulation_timings(const carom_simulation *simulation,
                                                carom_deformable_timings *timings);

CAROM_END_DECLARATIONS

#endif
