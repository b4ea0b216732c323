#include "work.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

static const double SECONDS_PER_REPORT = 0.1;

static PyObject *shared_context; /* A capsule; NULL until it is needed. */
static PyObject *progress_hook, *conflict_error;
static _Thread_local work *current_work;

bool add_conflict_error(PyObject *module)
{
    static const char doc[] =
        "Things that cannot be moved pinch a deformable body, or a body has left the range of\n"
        "numbers. The message says when and where. A simulation keeps its last good state.\n\n"
        "From collision_step(), `pair` is the FeaturePair that could not be kept apart.\n"
        "Otherwise it is None.";
    REFERENCE members = Py_BuildValue("{sO}", "pair", Py_None);
    if (members && !conflict_error)
        conflict_error =
            PyErr_NewExceptionWithDoc("carom.ConflictError", doc, PyExc_RuntimeError, members);
    return PyModule_AddObjectRef(module, "ConflictError", conflict_error) == 0;
}

bool succeeded(carom_status status)
{
    const int error = errno;
    if (status == CAROM_OK) return true;
    if (PyErr_Occurred()) return false; /* It is what cancelled the work. */
    REFERENCE message = PyUnicode_DecodeFSDefault(carom_last_error());
    if (!message) return false;
    if (status == CAROM_IO_ERROR) {
        REFERENCE details = Py_BuildValue("iO", error, message);
        if (details) PyErr_SetObject(PyExc_OSError, details);
    } else if (status == CAROM_CONFLICT) {
        PyErr_SetObject(conflict_error, message);
    } else {
        PyErr_SetObject(status == CAROM_OUT_OF_MEMORY ? PyExc_MemoryError : PyExc_ValueError,
                        message);
    }
    return false;
}

static void stay_forever(void *Py_UNUSED(argument))
{
    for (;;) pause();
}

static PyObject *current_hook(void)
{
    LOCK(shared_state);
    return Py_XNewRef(progress_hook);
}

static bool call_hook(double fraction)
{
    REFERENCE hook = current_hook();
    REFERENCE result = hook ? PyObject_CallFunction(hook, "d", fraction) : NULL;
    return result || !hook;
}

/* While Python exits, it ends a daemon thread that asks for the GIL. The pool may still be working
 * from this thread's stack, so the thread is parked instead. A negative fraction only looks for
 * signals. */
static bool ask_python(work *job, double fraction)
{
    volatile bool go_on = false;
    pthread_cleanup_push(stay_forever, NULL);
    PyEval_RestoreThread(job->thread);
    go_on = !PyErr_Occurred() && PyErr_CheckSignals() == 0 && (fraction < 0 || call_hook(fraction));
    job->thread = PyEval_SaveThread();
    pthread_cleanup_pop(0);
    return go_on;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool report(void *Py_UNUSED(user), double fraction)
{
    work *job = current_work;
    if (!job) return true;
    if (seconds() < job->next_report) return true;
    job->reported = true;
    if (!ask_python(job, fraction)) return false;
    job->next_report = seconds() + SECONDS_PER_REPORT;
    return true;
}

static bool is_interrupted(void *Py_UNUSED(user))
{
    work *job = current_work;
    if (job && !job->interrupted && seconds() >= job->next_look) {
        job->interrupted = !ask_python(job, -1);
        job->next_look = seconds() + SECONDS_PER_REPORT;
    }
    return job && job->interrupted;
}

static void destroy_context(PyObject *capsule)
{
    carom_context_destroy(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *make_context(uint32_t threads)
{
    const carom_context_options options = {
        .size = sizeof options, .threads = threads, .progress = report};
    carom_context *context = NULL;
    if (!succeeded(carom_context_create(&options, &context))) return NULL;
    PyObject *capsule = PyCapsule_New(context, NULL, destroy_context);
    if (!capsule) carom_context_destroy(context);
    return capsule;
}

static PyObject *context_in_use(void)
{
    LOCK(shared_state);
    if (!shared_context) shared_context = make_context(0);
    return Py_XNewRef(shared_context);
}

bool begin_work(work *job, uint32_t threads)
{
    *job = (work){.context_owner = threads ? make_context(threads) : context_in_use(),
                  .outer = current_work};
    if (!job->context_owner) return false;
    job->context = PyCapsule_GetPointer(job->context_owner, NULL);
    job->next_look = job->next_report = seconds() + SECONDS_PER_REPORT;
    current_work = job;
    carom_set_interrupt(is_interrupted, NULL);
    job->thread = PyEval_SaveThread();
    return true;
}

bool end_work(work *job, carom_status status)
{
    PyEval_RestoreThread(job->thread); /* It preserves errno. */
    current_work = job->outer;
    const bool ok = succeeded(status) && !PyErr_Occurred();
    Py_DECREF(job->context_owner);
    return ok && (!job->reported || call_hook(1));
}

FUNCTION(set_threads)
{
    int threads = 0;
    PyObject *made = PyArg_ParseTuple(args, "i", &threads) ? make_context((uint32_t)threads) : NULL;
    if (!made) return NULL;
    PyObject *old = shared_context;
    shared_context = made;
    Py_XDECREF(old);
    Py_RETURN_NONE;
}

FUNCTION(threads)
{
    REFERENCE context = PyArg_ParseTuple(args, "") ? context_in_use() : NULL;
    return context
               ? PyLong_FromUnsignedLong(carom_context_threads(PyCapsule_GetPointer(context, NULL)))
               : NULL;
}

/* The hook is given the part of a stage that is done, and 1 at the end of the call. */
FUNCTION(set_progress_hook)
{
    PyObject *hook = NULL, *old = progress_hook;
    if (!PyArg_ParseTuple(args, "O", &hook)) return NULL;
    progress_hook = Py_NewRef(hook);
    Py_XDECREF(old);
    Py_RETURN_NONE;
}

PyMethodDef work_functions[] = {ENTRY(set_threads), ENTRY(threads), ENTRY(set_progress_hook), {0}};
