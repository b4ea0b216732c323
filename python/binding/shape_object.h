/* The base of the package's shapes. It is given its shape once and keeps it, so whoever holds the
 * object may use the shape without the GIL. */
#ifndef PYTHON_SHAPE_OBJECT_H
#define PYTHON_SHAPE_OBJECT_H

#include "arrays.h"

bool add_shape_type(PyObject *module);

/* NULL, with no exception, for anything but a shape that has been initialised. */
const carom_shape *shape_in(PyObject *object);

int to_shape(PyObject *object, void *shape);

/* The one argument of a call; NULL after an exception. */
static inline const carom_shape *only_shape(PyObject *args)
{
    const carom_shape *shape = NULL;
    return PyArg_ParseTuple(args, "O&", to_shape, &shape) ? shape : NULL;
}

/* Takes over a reference to `shape`, and gives its object if `ok`. */
PyObject *take_shape(bool ok, carom_shape *shape);

/* One side of a batch. */
typedef struct side {
    carom_posed_shapes posed;
    rows poses;
} side;

void release_side(side *held);

#define SIDE(name) SCOPED(release_side) side name = {.poses.columns = 7}

/* Reads a pair of a shape, or a tuple with one for each row, and rows of poses. */
bool read_side(PyObject *pair, size_t count, side *held);

#endif
