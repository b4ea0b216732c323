/* The files on the command line. Any warning about them is printed at once. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "carom/files.h"
#include "command.h"

#define SAVED_ENDING ".carom"

/* All of them, as one assembly. */
bool read_inputs(const arguments *given, carom_context *context, carom_assembly **assembly);

/* The same for the one mesh or saved shape that a command describes or approximates. */
bool read_lone_mesh(const arguments *given, carom_context *context, carom_assembly **assembly);

/* The one robot that a command takes. */
bool read_robot(const arguments *given, carom_context *context, carom_robot **robot);

static inline carom_robot_info info_of(const carom_robot *robot)
{
    carom_robot_info info = {0};
    (void)carom_robot_describe(robot, &info);
    return info;
}

/* Gives a new configuration: 0 for each joint, or the limit that is nearest to that. */
double *rest_of(const carom_robot *robot);

static inline carom_member member_of(const carom_assembly *assembly, size_t index)
{
    carom_member member = {0};
    (void)carom_assembly_member(assembly, index, &member);
    return member;
}

/* Those from `first` on. */
void print_warnings(carom_warnings warnings, size_t first);

#endif
