/* Calls into the library: errors as exceptions, and long work without the GIL. */
#ifndef PYTHON_WORK_H
#define PYTHON_WORK_H

#include "binding.h"

/* Raises the exception for a failure. */
bool succeeded(carom_status status);

/* The result of a function that gives nothing: None, or NULL after a failure. */
static inline PyObject *none_after(carom_status status)
{
    return succeeded(status) ? Py_NewRef(Py_None) : NULL;
}

bool add_conflict_error(PyObject *module);

typedef struct work {
    carom_context *context;
    PyObject *context_owner; /* Keeps the context, should another thread replace it. */
    PyThreadState *thread;
    struct work *outer;            /* A progress callback may start work of its own. */
    double next_report, next_look; /* The second is for Ctrl-C within one query. */
    bool reported, interrupted;
} work;

/* 0 threads takes the context that all calls share. */
bool begin_work(work *job, uint32_t threads);
bool end_work(work *job, carom_status status);

/* Makes a call without the GIL, and evaluates to whether it succeeded. The call may use
 * `job.context`, through which Ctrl-C and progress reach Python. */
#define WORK(job, call) WORK_ON(0, job, call)
#define WORK_ON(threads, job, call) (begin_work(&(job), threads) && end_work(&(job), (call)))

/* Whether one query of a shape ends sooner than the GIL could be handed over. */
static inline bool is_quick(const carom_shape *shape)
{
    return carom_shape_type_of(shape) <= CAROM_CONVEX;
}

#define WORK_UNLESS(quick, job, call) ((quick) ? succeeded(call) : WORK(job, call))

#endif
