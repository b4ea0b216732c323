/* Whether a bounding volume holds a point, in rational numbers. */
#ifndef TESTS_SUPPORT_EXACT_VOLUMES_H
#define TESTS_SUPPORT_EXACT_VOLUMES_H

#include "carom/bounds.h"

bool exact_ball_holds(const carom_ball *ball, carom_vec3 point);
bool exact_obb_holds(const carom_obb *box, carom_vec3 point);

#endif
