/* Moving features, and deforming surfaces. */
#include "surfaces.h"

#include "lent.h"
#include "motions.h"
#include "results.h"
#include "shape_object.h"
#include "work.h"

FUNCTION(feature_impacts)
{
    int kind = 0, details = 0;
    double thickness = 0;
    PyObject *array = NULL;
    if (!PyArg_ParseTuple(args, "iOdp", &kind, &array, &thickness, &details)) return NULL;
    ROWS(points, kind == CAROM_VERTEX_VERTEX ? 12 : kind == CAROM_VERTEX_EDGE ? 18 : 24);
    if (!to_rows(array, &points)) return NULL;
    double *times = NULL;
    carom_feature_pair *impacts = NULL;
    REFERENCE result = details ? new_array(points.count, sizeof *impacts, &impacts)
                               : new_array(points.count, sizeof *times, &times);
    work job;
    if (!result ||
        !WORK(job, carom_feature_impact_batch(job.context, (carom_pair_kind)kind, points.view,
                                              points.count, thickness, times, impacts)))
        return NULL;
    return Py_NewRef(result);
}

void release_elements(held_elements *held)
{
    for (int i = 0; i < 3; i++) release_rows(&held->lists[i]);
}

int to_elements(PyObject *tuple, void *result)
{
    held_elements *held = result;
    rows *lists = held->lists;
    for (int i = 0; i < 3; i++) lists[i].columns = 3 - i;
    if (!PyArg_Parse(tuple, "(O&O&O&)", to_rows, &lists[0], to_rows, &lists[1], to_rows, &lists[2]))
        return 0;
    held->elements = (carom_elements){sizeof(carom_elements), 0,
                                      lists[0].view,          lists[1].view,
                                      lists[2].view,          lists[0].count,
                                      lists[1].count,         lists[2].count};
    return 1;
}

static void destroy_surface(PyObject *capsule)
{
    carom_surface_destroy(PyCapsule_GetPointer(capsule, SURFACE_KIND));
}

/* The groups and the masks come in one array, one after the other. */
FUNCTION(surface_create)
{
    ELEMENTS(given);
    packed filters = {.item_size = 2 * sizeof(uint64_t)};
    carom_surface *surface = NULL;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&", to_elements, &given, to_packed, &filters)) return NULL;
    const uint64_t *groups = filters.items;
    const bool ok =
        WORK(job, carom_surface_create(&given.elements, &surface)) &&
        (filters.count == 0 || succeeded(carom_surface_set_groups(
                                   surface, groups, groups + filters.count, filters.count)));
    PyObject *capsule = ok ? PyCapsule_New(surface, SURFACE_KIND, destroy_surface) : NULL;
    if (!capsule) carom_surface_destroy(surface);
    return capsule;
}

FUNCTION(surface_move)
{
    LOAN(own, SURFACE_KIND);
    ROWS(before, 3);
    ROWS(after, 3);
    work job;
    if (!PyArg_ParseTuple(args, "O&O&O&", to_loan, &own, to_rows, &before, to_rows, &after))
        return NULL;
    if (before.count != after.count)
        return PyErr_Format(PyExc_ValueError,
                            "there are %zu vertices before the step, but %zu after", before.count,
                            after.count);
    if (!WORK(job,
              carom_surface_move(job.context, own.object, before.view, after.view, before.count)))
        return NULL;
    Py_RETURN_NONE;
}

typedef struct question {
    loan own, other;
    carom_motion motion;
    carom_surface_options options;
} question;

static void release_question(question *asked)
{
    end_loan(&asked->own);
    end_loan(&asked->other);
}

#define QUESTION(name)                                                                             \
    SCOPED(release_question) question name = {.own.kind = SURFACE_KIND, .other.kind = SURFACE_KIND}

/* Reads (surface, against, thickness, skip_resting), where `against` is None, a surface, or a shape
 * and its motion. */
static bool parse_question(PyObject *args, question *asked)
{
    carom_surface_options *options = &asked->options;
    PyObject *against = NULL;
    int skip = 0;
    if (!PyArg_ParseTuple(args, "O&Odp", to_loan, &asked->own, &against, &options->thickness,
                          &skip))
        return false;
    options->size = sizeof *options;
    options->skip_resting = (uint32_t)skip;
    if (PyTuple_Check(against)) {
        options->motion = &asked->motion;
        return PyArg_ParseTuple(against, "O&O&", to_shape, &options->shape, to_motion,
                                &asked->motion);
    }
    const bool ok = to_loan(against, &asked->other);
    options->other = asked->other.object;
    return ok;
}

FUNCTION(surface_first_impact)
{
    QUESTION(asked);
    carom_feature_pair first;
    work job;
    if (!parse_question(args, &asked) ||
        !WORK(job,
              carom_surface_first_impact(job.context, asked.own.object, &asked.options, &first)))
        return NULL;
    return BYTES_OF(first);
}

FUNCTION(surface_safe_step)
{
    QUESTION(asked);
    double fraction = 0;
    work job;
    if (!parse_question(args, &asked) ||
        !WORK(job,
              carom_surface_safe_step(job.context, asked.own.object, &asked.options, &fraction)))
        return NULL;
    return PyFloat_FromDouble(fraction);
}

static PyObject *list_pairs(PyObject *args, __typeof__(carom_surface_near) *find)
{
    QUESTION(asked);
    carom_feature_pairs list = {0};
    work job;
    const bool ok = parse_question(args, &asked) &&
                    WORK(job, find(job.context, asked.own.object, &asked.options, &list));
    return TAKE_LIST(ok, list);
}

FUNCTION(surface_impacts)
{
    return list_pairs(args, carom_surface_impacts);
}

FUNCTION(surface_near)
{
    return list_pairs(args, carom_surface_near);
}

FUNCTION(surface_crossings)
{
    QUESTION(asked);
    carom_crossings list = {0};
    work job;
    if (!parse_question(args, &asked)) return NULL;
    if (asked.options.shape)
        return PyErr_Format(PyExc_TypeError, "crossings are between surfaces; near() with a "
                                             "distance of 0 finds what meets a rigid shape");
    const bool ok = WORK(
        job, carom_surface_crossings(job.context, asked.own.object, asked.options.other, &list));
    return TAKE_LIST(ok, list);
}

PyMethodDef surface_functions[] = {
    ENTRY(feature_impacts),      ENTRY(surface_create),    ENTRY(surface_move),
    ENTRY(surface_first_impact), ENTRY(surface_safe_step), ENTRY(surface_impacts),
    ENTRY(surface_near),         ENTRY(surface_crossings), {0}};
