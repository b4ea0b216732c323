/* A few numbers that come in, in the forms that need no help from NumPy. */
#ifndef PYTHON_PLAIN_H
#define PYTHON_PLAIN_H

#include "binding.h"

/* These give false or 0, with no exception, for what the package must first convert. */

/* For a float or an int. */
bool read_number(PyObject *object, double *number);

enum { MOST_IN_A_VECTOR = 7, MATRIX_NUMBERS = 16 };

/* For a short tuple, list or array of those, or a 4x4 array. Gives how many there are. */
size_t read_numbers(PyObject *object, double numbers[MATRIX_NUMBERS]);

bool read_vector(PyObject *object, carom_vec3 *vector);

#endif
