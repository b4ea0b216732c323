/* Replays and pictures. */
#include "poses.h"
#include "results.h"
#include "shape_object.h"
#include "simulations.h"
#include "surfaces.h"
#include "work.h"

static const char REPLAY[] = "replay";

static void destroy_replay(PyObject *capsule)
{
    carom_replay_destroy(PyCapsule_GetPointer(capsule, REPLAY));
}

FUNCTION(replay_create)
{
    const char *title = NULL;
    carom_replay *made = NULL;
    if (!PyArg_ParseTuple(args, "s", &title) || !succeeded(carom_replay_create(title, &made)))
        return NULL;
    PyObject *capsule = PyCapsule_New(made, REPLAY, destroy_replay);
    if (!capsule) carom_replay_destroy(made);
    return capsule;
}

FUNCTION(replay_capture)
{
    LOAN(own, REPLAY);
    SIMULATION(source);
    work job;
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_loan, &source) ||
        !WORK(job, carom_replay_capture(own.object, source.object)))
        return NULL;
    Py_RETURN_NONE;
}

FUNCTION(replay_color)
{
    LOAN(own, REPLAY);
    const char *name = NULL;
    unsigned color = 0;
    if (!PyArg_ParseTuple(args, "O&sI", to_loan, &own, &name, &color)) return NULL;
    return none_after(carom_replay_color(own.object, name, color));
}

FUNCTION(replay_note)
{
    LOAN(own, REPLAY);
    const char *label = NULL, *text = NULL;
    if (!PyArg_ParseTuple(args, "O&ss", to_loan, &own, &label, &text)) return NULL;
    return none_after(carom_replay_note(own.object, label, text));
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
        !WORK(job, carom_replay_add_shape(own.object, name, (carom_look)look, shape, &actor)))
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
        !succeeded(carom_replay_add_surface(own.object, name, (carom_look)look, &given.elements,
                                            count, thickness, values.view, &actor)))
        return NULL;
    return PyLong_FromUnsignedLong(actor);
}

FUNCTION(replay_begin_frame)
{
    LOAN(own, REPLAY);
    double time = 0;
    if (!PyArg_ParseTuple(args, "O&d", to_loan, &own, &time)) return NULL;
    return none_after(carom_replay_begin_frame(own.object, time));
}

FUNCTION(replay_place)
{
    LOAN(own, REPLAY);
    unsigned actor = 0;
    carom_pose pose;
    if (!PyArg_ParseTuple(args, "O&IO&", to_loan, &own, &actor, to_pose, &pose)) return NULL;
    return none_after(carom_replay_place(own.object, actor, &pose));
}

FUNCTION(replay_deform)
{
    LOAN(own, REPLAY);
    ROWS(vertices, 3);
    unsigned actor = 0;
    if (!PyArg_ParseTuple(args, "O&IO&", to_loan, &own, &actor, to_rows, &vertices)) return NULL;
    return none_after(carom_replay_deform(own.object, actor, vertices.view, vertices.count));
}

FUNCTION(replay_mark)
{
    LOAN(own, REPLAY);
    const char *label = NULL;
    carom_vec3 point, vector;
    if (!PyArg_ParseTuple(args, "O&z(ddd)(ddd)", to_loan, &own, &label, INTO_XYZ(point),
                          INTO_XYZ(vector)))
        return NULL;
    return none_after(carom_replay_mark(own.object, label, point, vector));
}

FUNCTION(replay_encode)
{
    LOAN(own, REPLAY);
    unsigned format = 0;
    carom_bytes bytes = {0};
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&I", to_loan, &own, &format) &&
                    WORK(job, carom_replay_encode(own.object, (carom_replay_format)format, &bytes));
    return take_bytes(ok, bytes);
}

FUNCTION(replay_save)
{
    LOAN(own, REPLAY);
    const char *path = NULL;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_path, &path) ||
        !WORK(job, carom_replay_save(own.object, path)))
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
