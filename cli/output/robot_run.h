/* What `carom robot` has read and found, and the forms in which that is shown and written. */
#ifndef CLI_OUTPUT_ROBOT_RUN_H
#define CLI_OUTPUT_ROBOT_RUN_H

#include "inputs.h"
#include "output/destination.h"
#include "output/table.h"

typedef struct robot_run {
    const char *source;
    carom_robot *robot;
    carom_robot_info info;
    carom_assembly *obstacles; /* These two may be NULL. */
    carom_scene *world;
    double *path; /* Configurations. Without a path, just the robot at rest. */
    size_t length;
    bool has_path;
    bool clear;
    size_t segment; /* Of the first contact, */
    double fraction;
    carom_robot_gap gap; /* with the closest pair there, or else at the start. */
    carom_needless_pairs needless;
} robot_run;

/* A joint's type, as URDF has it. */
const char *joint_keyword(const carom_joint *joint);

/* Of one side of the run's `gap`. */
const char *name_in_gap(const robot_run *run, bool second);

/* Fills `values` with the configuration that is a part of the way along a segment. */
void follow_path(const robot_run *run, size_t segment, double fraction, double *values);

table tabulate_robot(const robot_run *run);
void print_robot(const robot_run *run);

/* Their content is a robot_run. */
content_writer write_robot_json, write_srdf;

#endif
