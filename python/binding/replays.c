/* Replays and pictures. */
#include "poses.h"
#include "results.h"
#include "shape_object.h"
#include "simulations.h"
#include "surfaces.h"
#include "work.h"

static const char REPLAY[] = "replay";

/* The library reads as many rows as a surface has vertices, so their number is kept to check. */
typedef struct recording {
    carom_replay *replay;
    PyObject *vertex_counts; /* A dict, by actor. */
} recording;

static carom_replay *replay_in(const loan *own)
{
    return own->object ? ((recording *)own->object)->replay : NULL;
}

static void free_recording(recording *made)
{
    carom_replay_destroy(made->replay);
    Py_XDECREF(made->vertex_counts);
    PyMem_Free(made);
}

static void destroy_replay(PyObject *capsule)
{
    free_recording(PyCapsule_GetPointer(capsule, REPLAY));
}

FUNCTION(replay_create)
{
    const char *title = NULL;
    if (!PyArg_ParseTuple(args, "s", &title)) return NULL;
    recording *made = PyMem_Calloc(1, sizeof *made);
    if (!made) return PyErr_NoMemory();
    made->vertex_counts = PyDict_New();
    const bool ok = made->vertex_counts && succeeded(carom_replay_create(title, &made->replay));
    PyObject *capsule = ok ? PyCapsule_New(made, REPLAY, destroy_replay) : NULL;
    if (!capsule) free_recording(made);
    return capsule;
}

FUNCTION(replay_capture)
{
    LOAN(own, REPLAY);
    SIMULATION(source);
    work job;
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_loan, &source) ||
        !WORK(job, carom_replay_capture(replay_in(&own), source.object)))
        return NULL;
    Py_RETURN_NONE;
}

FUNCTION(replay_color)
{
    LOAN(own, REPLAY);
    const char *name = NULL;
    unsigned color = 0;
    if (!PyArg_ParseTuple(args, "O&sI", to_loan, &own, &name, &color)) return NULL;
    return none_after(carom_replay_color(replay_in(&own), name, color));
}

FUNCTION(replay_note)
{
    LOAN(own, REPLAY);
    const char *label = NULL, *text = NULL;
    if (!PyArg_ParseTuple(args, "O&ss", to_loan, &own, &label, &text)) return NULL;
    return none_after(carom_replay_note(replay_in(&own), label, text));
}

FUNCTION(replay_add_shape)
{
    LOAN(own, REPLAY);
    const char *name = NULL;
    unsigned look = 0;
    const carom_shape *shape = NULL;
    uint32_t actor = 0;
    work job;
    if (!PyArg_ParseTuple(args, "O&sIO&", to_loan, &own, &name, &look, to_shape, &shape) ||
        !WORK(job, carom_replay_add_shape(replay_in(&own), name, (carom_look)look, shape, &actor)))
        return NULL;
    return PyLong_FromUnsignedLong(actor);
}

FUNCTION(replay_add_surface)
{
    LOAN(own, REPLAY);
    ELEMENTS(given);
    ROWS(values, 1);
    const char *name = NULL;
    unsigned look = 0;
    size_t count = 0;
    double thickness = 0;
    PyObject *field = NULL;
    uint32_t actor = 0;
    if (!PyArg_ParseTuple(args, "O&sIO&O&dO", to_loan, &own, &name, &look, to_elements, &given,
                          to_count, &count, &thickness, &field) ||
        (field != Py_None && (!to_rows(field, &values) || !stretch_rows(&values, count))) ||
        !succeeded(carom_replay_add_surface(replay_in(&own), name, (carom_look)look,
                                            &given.elements, count, thickness, values.view,
                                            &actor)))
        return NULL;
    REFERENCE key = PyLong_FromUnsignedLong(actor);
    REFERENCE value = key ? PyLong_FromSize_t(count) : NULL;
    if (!value || PyDict_SetItem(((recording *)own.object)->vertex_counts, key, value) != 0)
        return NULL;
    return Py_NewRef(key);
}

FUNCTION(replay_begin_frame)
{
    LOAN(own, REPLAY);
    double time = 0;
    if (!PyArg_ParseTuple(args, "O&d", to_loan, &own, &time)) return NULL;
    return none_after(carom_replay_begin_frame(replay_in(&own), time));
}

FUNCTION(replay_place)
{
    LOAN(own, REPLAY);
    unsigned actor = 0;
    carom_pose pose;
    if (!PyArg_ParseTuple(args, "O&IO&", to_loan, &own, &actor, to_pose, &pose)) return NULL;
    return none_after(carom_replay_place(replay_in(&own), actor, &pose));
}

FUNCTION(replay_deform)
{
    LOAN(own, REPLAY);
    ROWS(vertices, 3);
    unsigned actor = 0;
    if (!PyArg_ParseTuple(args, "O&IO&", to_loan, &own, &actor, to_rows, &vertices)) return NULL;
    REFERENCE key = PyLong_FromUnsignedLong(actor);
    if (!key) return NULL;
    const recording *held = own.object;
    PyObject *count = held ? PyDict_GetItem(held->vertex_counts, key) : NULL;
    if (!count)
        return PyErr_Format(PyExc_ValueError, "actor %u is no surface that was added", actor);
    if (PyLong_AsSize_t(count) != vertices.count)
        return PyErr_Format(PyExc_ValueError, "the surface has %S vertices, and not %zu", count,
                            vertices.count);
    return none_after(carom_replay_deform(replay_in(&own), actor, vertices.view));
}

FUNCTION(replay_mark)
{
    LOAN(own, REPLAY);
    const char *label = NULL;
    carom_vec3 point, vector;
    if (!PyArg_ParseTuple(args, "O&z(ddd)(ddd)", to_loan, &own, &label, INTO_XYZ(point),
                          INTO_XYZ(vector)))
        return NULL;
    return none_after(carom_replay_mark(replay_in(&own), label, point, vector));
}

FUNCTION(replay_encode)
{
    LOAN(own, REPLAY);
    unsigned format = 0;
    carom_bytes bytes = {0};
    work job;
    const bool ok =
        PyArg_ParseTuple(args, "O&I", to_loan, &own, &format) &&
        WORK(job, carom_replay_encode(replay_in(&own), (carom_replay_format)format, &bytes));
    return take_bytes(ok, bytes);
}

FUNCTION(replay_save)
{
    LOAN(own, REPLAY);
    const char *path = NULL;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_path, &path) ||
        !WORK(job, carom_replay_save(replay_in(&own), path)))
        return NULL;
    Py_RETURN_NONE;
}

PyMethodDef replay_functions[] = {ENTRY(replay_create),
                                  ENTRY(replay_capture),
                                  ENTRY(replay_color),
                                  ENTRY(replay_note),
                                  ENTRY(replay_add_shape),
                                  ENTRY(replay_add_surface),
                                  ENTRY(replay_begin_frame),
                                  ENTRY(replay_place),
                                  ENTRY(replay_deform),
                                  ENTRY(replay_mark),
                                  ENTRY(replay_encode),
                                  ENTRY(replay_save),
                                  {0}};
