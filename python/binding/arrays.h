/* Arrays that come in. Functions named to_* are converters for the "O&" of PyArg_ParseTuple(). */
#ifndef PYTHON_ARRAYS_H
#define PYTHON_ARRAYS_H

#include "binding.h"

/* A buffer of rows, which stays in place while this holds it. */
typedef struct rows {
    int columns;
    Py_buffer buffer;
    carom_view view;
    size_t count;
} rows;

void release_rows(rows *held);

#define ROWS(name, width) SCOPED(release_rows) rows name = {.columns = (width)}

/* For an array of (count, columns). */
int to_rows(PyObject *array, void *result);

/* For an array of (count, any, columns). The view is of its first layer. */
int to_layers(PyObject *array, void *result);

/* Checks that there is a row for each of `count`, or else repeats the only one. */
bool stretch_rows(rows *held, size_t count);

/* The type of a buffer's numbers, if a view can have it. */
bool element_of(const Py_buffer *buffer, carom_element *type);

/* For a number of rows. */
int to_count(PyObject *number, void *result);

/* For a uint64_t, such as a body's handle. */
int to_bits(PyObject *number, void *bits);

/* For a path, as bytes. */
int to_path(PyObject *bytes, void *result);

/* Items that Python packed into a bytes object, which cannot change. */
typedef struct packed {
    size_t item_size;
    const void *items;
    size_t count;
} packed;

int to_packed(PyObject *bytes, void *result);

/* For the bytes of a double[3][3]. */
int to_matrix(PyObject *bytes, void *matrix);

#endif
