/* The paths that a simulation follows by itself. */
#ifndef CAROM_SIM_SCRIPT_H
#define CAROM_SIM_SCRIPT_H

#include "base/memory.h"
#include "carom/script.h"
#include "math/vector.h"

/* Of a rigid body if it has no vertices. The fields are those of carom_script. */
typedef struct script {
    LIST(carom_keyframe) keyframes;
    LIST(uint32_t) vertices; /* CAROM_NO_INDEX for one that has been freed. */
    LIST(vec3) frames;       /* At least one whole frame, from the pivot. */
    double frame_time, until;
    vec3 pivot, velocity, spin;
} script;

typedef LIST(script) script_list;

struct sim_body;

/* Checks a script against the body that has it. */
carom_status crm_check_script(const script *own, const struct sim_body *body);

/* Tells each scripted body and vertex where to be at a time that is at most a step away. */
carom_status crm_follow_scripts(carom_simulation *sim, double time);

void crm_end_scripts(script_list *scripts);

/* Takes the first `count` of some vertices out of a deformable body's scripts. They are given as
 * for carom_simulation_hold(), and have been checked. */
carom_status crm_unscript_vertices(struct sim_body *body, carom_view indices, size_t count);

#endif
