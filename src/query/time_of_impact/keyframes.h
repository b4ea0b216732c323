/* A path through poses at given times. */
#ifndef CAROM_QUERY_TIME_OF_IMPACT_KEYFRAMES_H
#define CAROM_QUERY_TIME_OF_IMPACT_KEYFRAMES_H

#include "base/status.h"
#include "carom/script.h"

SHARED_API carom_status crm_check_keyframes(const carom_keyframe *keyframes, size_t count);

/* For at least one keyframe, all of which have passed that check. */
SHARED_API carom_pose crm_keyframe_pose(const carom_keyframe *keyframes, size_t count, double time);

#endif
