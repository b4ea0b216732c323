/** @file
 * The formulas of collision response, for use with any integrator. */
#ifndef CAROM_RESPONSE_H
#define CAROM_RESPONSE_H

#include "carom/base.h"
#include "carom/geometry.h"

CAROM_BEGIN_DECLARATIONS

/** How contacts are answered. */
typedef enum carom_response {
    /** All contacts of a step together, with fast impacts at their own times. */
    CAROM_RESPONSE_IMPULSE = 0,
    CAROM_RESPONSE_PENALTY = 1, /**< A damped repulsion that begins at a proximity. */
    CAROM_RESPONSE_EVENT = 2    /**< One impact at a time, strictly in order. */
} carom_response;

/** "impulse", "penalty" or "event", as a scene file has it; NULL for a number that is none. */
CAROM_API const char *carom_response_name(uint32_t response);

/** Finds the velocities of two bodies on a line after they collide.
 *
 * @param masses       More than 0. One may be INFINITY.
 * @param restitution  From 0 for plastic to 1 for elastic.
 */
CAROM_API carom_status carom_collision_velocities(const double masses[2], const double before[2],
                                                  double restitution, double after[2]);

/** A body as an impulse sees it, in the world frame. Zeroed, it is fixed. */
typedef struct carom_struck_body {
    carom_vec3 center_of_mass, velocity, angular_velocity;
    double inverse_mass;
    double inverse_inertia[3][3]; /**< About the centre of mass; symmetric. */
} carom_struck_body;

/** Finds the impulse on `b` at a contact. That on `a` is its opposite, and both are zero if the
 * bodies are parting. The impulse that stops them is followed by `restitution` times as much along
 * the normal, which is Poisson's law. Friction is Coulomb's, and no energy is ever gained.
 *
 * @param a, b    Their velocities are left as they are after the impulse.
 * @param normal  From `a` towards `b`, of any length but zero.
 */
CAROM_API carom_status carom_contact_impulse(carom_struck_body *a, carom_struck_body *b,
                                             carom_vec3 point, carom_vec3 normal,
                                             double restitution, double friction,
                                             carom_vec3 *impulse);

CAROM_END_DECLARATIONS

#endif
