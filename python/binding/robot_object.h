/* A robot, in a capsule. It never changes, so whoever holds that may use it without the GIL. */
#ifndef PYTHON_ROBOT_OBJECT_H
#define PYTHON_ROBOT_OBJECT_H

#include "binding.h"

typedef struct held_robot {
    const carom_robot *robot;
    carom_robot_info info;
} held_robot;

int to_robot(PyObject *capsule, void *held);

#endif
