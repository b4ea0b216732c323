#include "lent.h"

int to_loan(PyObject *capsule, void *held)
{
    loan *asked = held;
    if (capsule == Py_None) return 1;
    if (!PyCapsule_IsValid(capsule, asked->kind))
        return PyErr_Format(PyExc_TypeError, "expected a %s", asked->kind) != NULL;
    if (PyCapsule_GetContext(capsule))
        return PyErr_Format(PyExc_RuntimeError, "the %s is in use by another call", asked->kind) !=
               NULL;
    asked->object = PyCapsule_GetPointer(capsule, asked->kind);
    asked->capsule = Py_NewRef(capsule);
    return PyCapsule_SetContext(capsule, capsule) == 0;
}

void end_loan(loan *held)
{
    if (!held->capsule) return;
    (void)PyCapsule_SetContext(held->capsule, NULL);
    Py_DECREF(held->capsule);
}
