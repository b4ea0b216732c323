/* Telling the user when a result rests on a hole that carom has capped. */
#ifndef CLI_INPUT_CAPS_H
#define CLI_INPUT_CAPS_H

#include "input/world.h"

/* For two bodies that come within `clearance` as they stand in the world's scene: warns if they
 * would not without their caps. */
bool warn_if_capped(const world *all, const body *a, const body *b, double clearance);

#endif
