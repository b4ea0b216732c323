/* The keys of a scene file that describe motion. Checks and distances do not use their values, but
 * a mistake in one is still an error. */
#ifndef CLI_INPUT_MOTION_H
#define CLI_INPUT_MOTION_H

#include "support/field.h"

/* By carom_response. */
extern const char *const response_names[3];
bool find_response(const char *name, uint32_t *response);

bool check_scene_motion(const field *root);
bool check_body_motion(const field *entry);
/* An entry of "pairs", except for the names in it. */
bool check_pair_motion(const field *entry);

#endif
