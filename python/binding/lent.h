/* Objects that a call changes without the GIL. Each lives in a capsule, and is lent to one call at
 * a time: another thread, or a progress callback, that asks for it meanwhile gets an exception. */
#ifndef PYTHON_LENT_H
#define PYTHON_LENT_H

#include "binding.h"

typedef struct loan {
    const char *kind; /* The capsule's name, and what messages call the object. */
    PyObject *capsule;
    void *object;
} loan;

void end_loan(loan *held);

#define LOAN(name, of_kind) SCOPED(end_loan) loan name = {.kind = (of_kind)}

/* A converter. None leaves `object` NULL, which the library refuses where it needs one. */
int to_loan(PyObject *capsule, void *held);

#endif
