/* A scene that `carom simulate` is running. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "inputs.h"

typedef struct scene_run {
    carom_context *context;
    carom_simulation_file *file;
    carom_simulation *simulation; /* The file's. */
    carom_simulation_options options;
    double duration;
    carom_body_states start; /* By the bodies' numbers in the file. */
} scene_run;

#endif
