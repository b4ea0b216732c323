/* Motions that come in. */
#ifndef PYTHON_MOTIONS_H
#define PYTHON_MOTIONS_H

#include "binding.h"

/* A converter for the bytes of one carom_motion. */
int to_motion(PyObject *bytes, void *motion);

#endif
