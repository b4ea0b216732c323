/* Swept and revolved shapes, level sets and sphere trees. */
#include "results.h"
#include "shape_object.h"
#include "work.h"

static PyObject *make_from_rows(PyObject *args, int columns,
                                carom_status (*create)(carom_view, size_t, carom_shape **))
{
    ROWS(given, columns);
    carom_shape *shape = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&", to_rows, &given) &&
                    WORK(job, create(given.view, given.count, &shape));
    return take_shape(ok, shape);
}

FUNCTION(make_swept)
{
    return make_from_rows(args, 4, carom_swept_create);
}

FUNCTION(make_swept_through)
{
    return make_from_rows(args, 4, carom_swept_through);
}

FUNCTION(make_revolved)
{
    return make_from_rows(args, 2, carom_revolved_create);
}

FUNCTION(make_sphere_tree)
{
    ROWS(spheres, 4);
    carom_shape *tree = NULL;
    work job;
    const bool ok =
        PyArg_ParseTuple(args, "O&", to_rows, &spheres) &&
        WORK(job, carom_sphere_tree_build(job.context, spheres.view, spheres.count, &tree));
    return take_shape(ok, tree);
}

FUNCTION(control_points)
{
    const carom_shape *swept = only_shape(args);
    const carom_ball *points = NULL;
    size_t count = 0;
    if (!swept || !succeeded(carom_swept_control_points(swept, &points, &count))) return NULL;
    return copy_of(points, count, sizeof *points);
}

FUNCTION(spheres_at)
{
    const carom_shape *swept = NULL;
    packed places = {.item_size = sizeof(double)};
    carom_ball *spheres = NULL;
    if (!PyArg_ParseTuple(args, "O&O&", to_shape, &swept, to_packed, &places)) return NULL;
    REFERENCE result = new_array(places.count, sizeof *spheres, &spheres);
    for (size_t i = 0; result && i < places.count; i++)
        if (!succeeded(
                carom_swept_sphere_at(swept, ((const double *)places.items)[i], &spheres[i])))
            return NULL;
    return Py_XNewRef(result);
}

FUNCTION(profile)
{
    const carom_shape *revolved = only_shape(args);
    const carom_profile_row *given = NULL;
    size_t count = 0;
    if (!revolved || !succeeded(carom_revolved_profile(revolved, &given, &count))) return NULL;
    return copy_of(given, count, sizeof *given);
}

/* Reads (resolution, band, thickness). */
static int to_field_options(PyObject *tuple, void *result)
{
    carom_level_set_options *options = result;
    *options = (carom_level_set_options){.size = sizeof *options};
    return PyArg_Parse(tuple, "(IId)", &options->resolution, &options->band, &options->thickness);
}

FUNCTION(field_of_shape)
{
    const carom_shape *source = NULL;
    carom_level_set_options options;
    carom_shape *field = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&O&", to_shape, &source, to_field_options, &options) &&
                    WORK(job, carom_level_set_from_shape(job.context, source, &options, &field));
    return take_shape(ok, field);
}

/* With None for the margin, it asks which points are inside. */
FUNCTION(field_holds)
{
    const carom_shape *field = NULL;
    ROWS(points, 3);
    PyObject *limit = NULL;
    double margin = 0;
    bool *verdicts = NULL;
    if (!PyArg_ParseTuple(args, "O&O&O", to_shape, &field, to_rows, &points, &limit) ||
        (limit != Py_None && !PyArg_Parse(limit, "d", &margin)))
        return NULL;
    REFERENCE result = new_array(points.count, sizeof *verdicts, &verdicts);
    work job;
    if (!result ||
        !WORK(job, limit == Py_None ? carom_level_set_contains(job.context, field, points.view,
                                                               points.count, verdicts)
                                    : carom_level_set_within(job.context, field, points.view,
                                                             points.count, margin, verdicts)))
        return NULL;
    return Py_NewRef(result);
}

FUNCTION(field_of_grid)
{
    ROWS(values, 1);
    carom_grid grid;
    carom_level_set_options options;
    size_t *counts = grid.counts;
    if (!PyArg_ParseTuple(args, "O&(O&O&O&)(ddd)dO&", to_rows, &values, to_count, &counts[0],
                          to_count, &counts[1], to_count, &counts[2], INTO_XYZ(grid.origin),
                          &grid.cell, to_field_options, &options))
        return NULL;
    if ((double)counts[0] * (double)counts[1] * (double)counts[2] != (double)values.count)
        return PyErr_Format(PyExc_ValueError, "expected a value for each node");
    grid.values = values.view;
    carom_shape *field = NULL;
    work job;
    const bool ok = WORK(job, carom_level_set_from_grid(job.context, &grid, &options, &field));
    return take_shape(ok, field);
}

typedef struct field_call {
    work job;
    PyObject *function; /* From a bytearray of points to the bytes of their values. */
} field_call;

static bool evaluate(PyObject *function, const carom_vec3 *points, size_t count, double *values)
{
    REFERENCE given = copy_of(points, count, sizeof *points);
    REFERENCE result = given ? PyObject_CallFunctionObjArgs(function, given, NULL) : NULL;
    packed found = {.item_size = sizeof *values};
    if (!result || !to_packed(result, &found)) return false;
    if (found.count != count)
        return PyErr_Format(PyExc_ValueError, "expected a value for each point");
    memcpy(values, found.items, count * sizeof *values);
    return true;
}

static bool call_python(void *user, const carom_vec3 *points, size_t count, double *values)
{
    field_call *call = user;
    PyEval_RestoreThread(call->job.thread);
    const bool ok = evaluate(call->function, points, count, values);
    call->job.thread = PyEval_SaveThread();
    return ok;
}

FUNCTION(field_of_function)
{
    field_call call;
    carom_aabb bounds;
    carom_level_set_options options;
    carom_shape *field = NULL;
    const bool ok = PyArg_ParseTuple(args, "O(ddd)(ddd)O&", &call.function, INTO_XYZ(bounds.lower),
                                     INTO_XYZ(bounds.upper), to_field_options, &options) &&
                    WORK(call.job, carom_level_set_from_function(call.job.context, call_python,
                                                                 &call, bounds, &options, &field));
    return take_shape(ok, field);
}

FUNCTION(field_info)
{
    const carom_shape *field = only_shape(args);
    carom_level_set_info info;
    if (!field || !succeeded(carom_level_set_describe(field, &info))) return NULL;
    return Py_BuildValue("(ddd)dd(III)III", XYZ(info.origin), info.cell, info.error, info.counts[0],
                         info.counts[1], info.counts[2], info.resolution, info.band,
                         info.fine_points);
}

FUNCTION(field_values)
{
    const carom_shape *field = only_shape(args);
    carom_level_set_info info;
    if (!field || !succeeded(carom_level_set_describe(field, &info))) return NULL;
    double *values = NULL;
    work job;
    REFERENCE result = new_array((size_t)info.counts[0] * info.counts[1] * info.counts[2],
                                 sizeof *values, &values);
    return result && WORK(job, carom_level_set_values(field, values)) ? Py_NewRef(result) : NULL;
}

FUNCTION(field_surface)
{
    const carom_shape *field = only_shape(args);
    carom_shape *mesh = NULL;
    work job;
    const bool ok = field && WORK(job, carom_level_set_surface(job.context, field, &mesh));
    return take_shape(ok, mesh);
}

FUNCTION(fit_spheres)
{
    const carom_shape *source = NULL;
    carom_sphere_fit_options options = {.size = sizeof options};
    carom_shape *tree = NULL;
    work job;
    const bool ok =
        PyArg_ParseTuple(args, "O&Id", to_shape, &source, &options.count, &options.overshoot) &&
        WORK(job, carom_fit_spheres(job.context, source, &options, &tree));
    return take_shape(ok, tree);
}

FUNCTION(inscribed_spheres)
{
    const carom_shape *source = NULL;
    size_t count = 0;
    carom_balls spheres = {0};
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&O&", to_shape, &source, to_count, &count) &&
                    WORK(job, carom_fit_inscribed_spheres(job.context, source, count, &spheres));
    return TAKE_LIST(ok, spheres);
}

FUNCTION(tree_info)
{
    const carom_shape *tree = only_shape(args);
    carom_sphere_tree_info info;
    if (!tree || !succeeded(carom_sphere_tree_describe(tree, &info))) return NULL;
    return Py_BuildValue("ddII", info.overshoot, info.volume_ratio, info.levels, info.leaves);
}

FUNCTION(tree_level)
{
    const carom_shape *tree = NULL;
    unsigned level = 0;
    const carom_ball *spheres = NULL;
    size_t count = 0;
    if (!PyArg_ParseTuple(args, "O&I", to_shape, &tree, &level) ||
        !succeeded(carom_sphere_tree_level(tree, level, &spheres, &count)))
        return NULL;
    return copy_of(spheres, count, sizeof *spheres);
}

PyMethodDef stand_in_functions[] = {ENTRY(make_swept),
                                    ENTRY(make_swept_through),
                                    ENTRY(make_revolved),
                                    ENTRY(make_sphere_tree),
                                    ENTRY(control_points),
                                    ENTRY(spheres_at),
                                    ENTRY(profile),
                                    ENTRY(field_of_shape),
                                    ENTRY(field_of_grid),
                                    ENTRY(field_holds),
                                    ENTRY(field_of_function),
                                    ENTRY(field_info),
                                    ENTRY(field_values),
                                    ENTRY(field_surface),
                                    ENTRY(fit_spheres),
                                    ENTRY(inscribed_spheres),
                                    ENTRY(tree_info),
                                    ENTRY(tree_level),
                                    {0}};
