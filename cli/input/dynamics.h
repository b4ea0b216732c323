/* A scene file as a simulation. */
#ifndef CLI_INPUT_DYNAMICS_H
#define CLI_INPUT_DYNAMICS_H

#include "input/scripts.h"
#include "input/world.h"

/* Start with only `all.context` set, and end with dynamics_free(). */
typedef struct dynamics {
    world all; /* A body's user value in the simulation is its index here too. */
    carom_simulation *simulation;
    carom_simulation_options options;
    double duration;
    carom_body *handles;
    uint32_t *colors; /* CAROM_NO_INDEX where the file gives none. */
    script *scripts;
    size_t script_count;
} dynamics;

/* What the command line puts in place of the file's settings. */
typedef struct overrides {
    const char *response;  /* Or NULL. */
    double duration, step; /* Or 0. */
} overrides;

bool read_dynamics(const char *path, overrides given, dynamics *made);
void dynamics_free(dynamics *made);

/* For the entry of a body that has the key "deformable". */
bool add_deformable_body(dynamics *made, const field *entry, const body *own,
                         const carom_pose *pose, const carom_rigid_options *common,
                         carom_body *handle);

#endif
