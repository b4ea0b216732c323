/* Making a simulation, running it, and reading how it stands. */
#include "simulations.h"

#include "results.h"
#include "shape_object.h"
#include "work.h"

static void destroy_simulation(PyObject *capsule)
{
    carom_simulation_destroy(PyCapsule_GetPointer(capsule, SIMULATION_KIND));
}

PyObject *take_simulation(bool ok, carom_simulation *made)
{
    PyObject *capsule = ok ? PyCapsule_New(made, SIMULATION_KIND, destroy_simulation) : NULL;
    if (!capsule) carom_simulation_destroy(made);
    return capsule;
}

FUNCTION(simulation_create)
{
    carom_simulation_options chosen = carom_simulation_defaults();
    carom_simulation *made = NULL;
    const bool ok =
        PyArg_ParseTuple(args, "Id(ddd)IpddI", &chosen.response, &chosen.step,
                         INTO_XYZ(chosen.gravity), &chosen.iterations, &chosen.keep_awake,
                         &chosen.proximity, &chosen.stiffness, &chosen.substeps) &&
        succeeded(carom_simulation_create(&chosen, &made));
    return take_simulation(ok, made);
}

/* The one argument of a call. */
static bool only_simulation(PyObject *args, loan *own)
{
    return PyArg_ParseTuple(args, "O&", to_loan, own);
}

FUNCTION(simulation_options)
{
    SIMULATION(own);
    carom_simulation_options chosen = {.size = sizeof chosen};
    if (!only_simulation(args, &own) ||
        !succeeded(carom_simulation_get_options(own.object, &chosen)))
        return NULL;
    return Py_BuildValue("Id(ddd)IIddI", chosen.response, chosen.step, XYZ(chosen.gravity),
                         chosen.iterations, chosen.keep_awake, chosen.proximity, chosen.stiffness,
                         chosen.substeps);
}

FUNCTION(simulation_advance)
{
    SIMULATION(own);
    double duration = 0;
    work job;
    if (!PyArg_ParseTuple(args, "O&d", to_loan, &own, &duration) ||
        !WORK(job, carom_simulation_advance(job.context, own.object, duration)))
        return NULL;
    Py_RETURN_NONE;
}

FUNCTION(simulation_time)
{
    SIMULATION(own);
    return only_simulation(args, &own) ? PyFloat_FromDouble(carom_simulation_time(own.object))
                                       : NULL;
}

FUNCTION(simulation_state)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    carom_body_state state;
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_bits, &body) ||
        !succeeded(carom_simulation_state(own.object, body, &state)))
        return NULL;
    return BYTES_OF(state);
}

/* A body's name, and its shape or None. */
FUNCTION(simulation_body)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    carom_body_state state;
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_bits, &body) ||
        !succeeded(carom_simulation_state(own.object, body, &state)))
        return NULL;
    REFERENCE name = PyUnicode_DecodeUTF8(state.name, (Py_ssize_t)strlen(state.name), "replace");
    if (!name) return NULL;
    REFERENCE shape =
        state.shape ? take_shape(true, carom_shape_retain(state.shape)) : Py_NewRef(Py_None);
    return shape ? PyTuple_Pack(2, name, shape) : NULL;
}

FUNCTION(simulation_filter)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    carom_body_options filter = {.size = sizeof filter};
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_bits, &body) ||
        !succeeded(carom_simulation_filter(own.object, body, &filter)))
        return NULL;
    return Py_BuildValue("KKd", (unsigned long long)filter.groups, (unsigned long long)filter.mask,
                         filter.padding);
}

FUNCTION(simulation_states)
{
    SIMULATION(own);
    carom_body_states list = {0};
    const bool ok =
        only_simulation(args, &own) && succeeded(carom_simulation_states(own.object, &list));
    return TAKE_LIST(ok, list);
}

/* The package's id for a body is its order, since a saved simulation may hold any user values. */
static uint64_t id_of(const carom_simulation *simulation, carom_body body)
{
    carom_body_state state;
    return carom_simulation_state(simulation, body, &state) == CAROM_OK ? state.order : UINT64_MAX;
}

static void put_ids(const carom_simulation *simulation, carom_body_pair *pair)
{
    pair->user_a = id_of(simulation, pair->a);
    pair->user_b = id_of(simulation, pair->b);
}

FUNCTION(simulation_events)
{
    SIMULATION(own);
    const carom_event *events = NULL;
    carom_event *copies = NULL;
    size_t count = 0;
    if (!only_simulation(args, &own) ||
        !succeeded(carom_simulation_events(own.object, &events, &count)))
        return NULL;
    PyObject *result = new_array(count, sizeof *copies, &copies);
    for (size_t i = 0; result && i < count; i++) {
        copies[i] = events[i];
        put_ids(own.object, &copies[i].bodies);
    }
    return result;
}

FUNCTION(simulation_contacts)
{
    SIMULATION(own);
    carom_body_contacts list = {0};
    const bool ok =
        only_simulation(args, &own) && succeeded(carom_simulation_contacts(own.object, &list));
    for (size_t i = 0; ok && i < list.count; i++) put_ids(own.object, &list.items[i].bodies);
    return TAKE_LIST(ok, list);
}

FUNCTION(simulation_energy)
{
    SIMULATION(own);
    carom_energy energy;
    if (!only_simulation(args, &own) || !succeeded(carom_simulation_energy(own.object, &energy)))
        return NULL;
    return BYTES_OF(energy);
}

FUNCTION(simulation_timings)
{
    SIMULATION(own);
    carom_deformable_timings spent;
    if (!only_simulation(args, &own) || !succeeded(carom_simulation_timings(own.object, &spent)))
        return NULL;
    return Py_BuildValue("dddK", spent.total, spent.detection, spent.response,
                         (unsigned long long)spent.passes);
}

FUNCTION(simulation_encode)
{
    SIMULATION(own);
    carom_bytes bytes = {0};
    work job;
    const bool ok =
        only_simulation(args, &own) && WORK(job, carom_simulation_encode(own.object, &bytes));
    return take_bytes(ok, bytes);
}

FUNCTION(simulation_decode)
{
    packed bytes = {.item_size = 1};
    carom_simulation *made = NULL;
    work job;
    const bool ok =
        PyArg_ParseTuple(args, "O&", to_packed, &bytes) &&
        WORK(job, carom_simulation_decode(job.context, bytes.items, bytes.count, &made));
    return take_simulation(ok, made);
}

FUNCTION(simulation_save)
{
    SIMULATION(own);
    const char *path = NULL;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_path, &path) ||
        !WORK(job, carom_simulation_save(own.object, path)))
        return NULL;
    Py_RETURN_NONE;
}

FUNCTION(simulation_load)
{
    const char *path = NULL;
    carom_simulation *made = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&", to_path, &path) &&
                    WORK(job, carom_simulation_load(job.context, path, &made));
    return take_simulation(ok, made);
}

PyMethodDef simulation_functions[] = {ENTRY(simulation_create),
                                      ENTRY(simulation_options),
                                      ENTRY(simulation_advance),
                                      ENTRY(simulation_time),
                                      ENTRY(simulation_state),
                                      ENTRY(simulation_body),
                                      ENTRY(simulation_states),
                                      ENTRY(simulation_events),
                                      ENTRY(simulation_contacts),
                                      ENTRY(simulation_energy),
                                      ENTRY(simulation_filter),
                                      ENTRY(simulation_timings),
                                      ENTRY(simulation_encode),
                                      ENTRY(simulation_decode),
                                      ENTRY(simulation_save),
                                      ENTRY(simulation_load),
                                      {0}};
