/* The types under the package's results, which make a single query cheap. */
#ifndef PYTHON_RECORDS_H
#define PYTHON_RECORDS_H

#include "binding.h"

bool add_record_types(PyObject *module);

/* An instance of `type`, which must derive from Record, that holds a copy of a struct. */
PyObject *new_record(PyObject *type, const void *bytes, size_t size);

#endif
