/* The module carom._core: the C interface, with buffers for arrays and bytes for structs.
 *
 * The package around it gives Python's objects those forms, and gives results their classes. This
 * layer still checks every type and size, so that no call of it can crash the interpreter. */
#ifndef PYTHON_BINDING_H
#define PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "carom/carom.h"

#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Calls `release` with a variable's address when it goes out of scope. */
#define SCOPED(release) __attribute__((cleanup(release)))

/* Without the GIL, this holds an object's lock until the end of its scope. As with the GIL, others
 * may take it while the thread waits, or does work that lets go of the interpreter. */
#ifdef Py_GIL_DISABLED
#define LOCK(object)                                                                               \
    SCOPED(PyCriticalSection_End) PyCriticalSection section;                                       \
    PyCriticalSection_Begin(&section, object)
#else
#define LOCK(object) (void)(object)
#endif

/* The module. Its lock guards the context, the hook, the versions of scenes and the loans. */
extern PyObject *shared_state;

/* Defines a function of the module, which holds that lock outside its work, and lists one. */
#define FUNCTION(name)                                                                             \
    static PyObject *unlocked_##name(PyObject *args);                                              \
    static PyObject *name(PyObject *Py_UNUSED(module), PyObject *args)                             \
    {                                                                                              \
        LOCK(shared_state);                                                                        \
        return unlocked_##name(args);                                                              \
    }                                                                                              \
    static PyObject *unlocked_##name(PyObject *args)
#define ENTRY(name)                                                                                \
    {                                                                                              \
#name, name, METH_VARARGS, NULL                                                            \
    }

/* The same for one that is called so often that a tuple of its arguments would show, and the lock
 * too. */
#define FAST_FUNCTION(name)                                                                        \
    static PyObject *name(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count)
#define FAST_ENTRY(name)                                                                           \
    {                                                                                              \
#name, (PyCFunction)(void (*)(void))(name), METH_FASTCALL, NULL                            \
    }

/* Each file lists its own functions. */
extern PyMethodDef arrangement_functions[], body_functions[], bounds_functions[], file_functions[],
    impact_functions[], pair_functions[], pose_functions[], probe_functions[], replay_functions[],
    response_functions[], robot_functions[], robot_object_functions[], sensed_functions[],
    scene_functions[], scene_file_functions[], shape_functions[], simulation_functions[],
    stand_in_functions[], surface_functions[], work_functions[];

bool add_file_array_type(PyObject *module);

static inline void drop_reference(PyObject **object)
{
    Py_XDECREF(*object);
}

/* Owns a reference until the end of its scope. */
#define REFERENCE SCOPED(drop_reference) PyObject *

/* Makes a type, unless an earlier import of the module has, and adds it. */
static inline bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type)
{
    if (!*type) *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && PyModule_AddType(module, *type) == 0;
}

/* The end of the deallocation of a heap type's instance. */
static inline void free_instance(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    (__extension__(freefunc) PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

/* ISO C has no conversion from a function to `void *`, but every system that runs Python does. */
#define SLOT(slot, function)                                                                       \
    {                                                                                              \
        slot, __extension__(void *)(function)                                                      \
    }

#endif
