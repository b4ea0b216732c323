/* Poses that come in. */
#ifndef PYTHON_POSES_H
#define PYTHON_POSES_H

#include "binding.h"

typedef enum pose_reading { POSE_FAILED, POSE_READ, POSE_OF_ANOTHER_FORM } pose_reading;

/* Reads the forms of one pose that need no help from NumPy: None, and those of read_numbers(). */
pose_reading read_pose(PyObject *object, const char *name, carom_pose *pose);

/* A converter for those forms. */
int to_pose(PyObject *object, void *pose);

PyObject *pose_tuple(const carom_pose *pose);

#endif
