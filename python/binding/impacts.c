/* Moving shapes: motions, and the times at which they meet. */
#include "motions.h"
#include "results.h"
#include "scene_object.h"
#include "shape_object.h"
#include "work.h"

int to_motion(PyObject *bytes, void *motion)
{
    packed given = {.item_size = sizeof(carom_motion)};
    if (!to_packed(bytes, &given)) return 0;
    if (given.count != 1) return PyErr_Format(PyExc_TypeError, "expected one motion") != NULL;
    memcpy(motion, given.items, sizeof(carom_motion));
    return 1;
}

/* For (clearance, skip_resting). */
static int to_impact_options(PyObject *tuple, void *result)
{
    carom_impact_options *options = result;
    *options = (carom_impact_options){.size = sizeof *options};
    int skip = 0;
    const int ok = PyArg_Parse(tuple, "(dp)", &options->clearance, &skip);
    options->skip_resting = (uint32_t)skip;
    return ok;
}

/* Puts the row before the cause, if there is more than one. */
static PyObject *refuse_row(size_t row, size_t count)
{
    if (count == 1) return PyErr_Format(PyExc_ValueError, "%s", carom_last_error());
    return PyErr_Format(PyExc_ValueError, "row %zu: %s", row, carom_last_error());
}

FUNCTION(motions_between)
{
    packed ends = {.item_size = 2 * sizeof(carom_pose)};
    carom_motion *motions = NULL;
    if (!PyArg_ParseTuple(args, "O&", to_packed, &ends)) return NULL;
    REFERENCE result = new_array(ends.count, sizeof *motions, &motions);
    const carom_pose *poses = ends.items;
    for (size_t i = 0; result && i < ends.count; i++)
        if (carom_motion_between(&poses[2 * i], &poses[2 * i + 1], &motions[i]) != CAROM_OK)
            return refuse_row(i, ends.count);
    return Py_XNewRef(result);
}

FUNCTION(motion_poses)
{
    typedef struct timed_motion {
        carom_motion motion;
        double time;
    } timed_motion;
    packed given = {.item_size = sizeof(timed_motion)};
    carom_pose *poses = NULL;
    if (!PyArg_ParseTuple(args, "O&", to_packed, &given)) return NULL;
    REFERENCE result = new_array(given.count, sizeof *poses, &poses);
    const timed_motion *each = given.items;
    for (size_t i = 0; result && i < given.count; i++)
        if (carom_motion_pose(&each[i].motion, each[i].time, &poses[i]) != CAROM_OK)
            return refuse_row(i, given.count);
    return Py_XNewRef(result);
}

static carom_status sweep_sides(carom_context *context, const side *a, const side *b, size_t count,
                                const carom_impact_options *options, carom_impact *impacts)
{
    const carom_moving_shapes sides[2] = {{a->posed.shape, a->posed.shapes, a->posed.poses},
                                          {b->posed.shape, b->posed.shapes, b->posed.poses}};
    return carom_time_of_impact_batch(context, &sides[0], &sides[1], count, options, impacts);
}

FUNCTION(time_of_impact_batch)
{
    SIDE(a);
    SIDE(b);
    a.poses.columns = b.poses.columns = sizeof(carom_motion) / sizeof(double);
    PyObject *given[2] = {NULL, NULL};
    size_t count = 0;
    carom_impact_options options;
    if (!PyArg_ParseTuple(args, "O!O!O&O&", &PyTuple_Type, &given[0], &PyTuple_Type, &given[1],
                          to_count, &count, to_impact_options, &options) ||
        !read_side(given[0], count, &a) || !read_side(given[1], count, &b))
        return NULL;
    carom_impact *impacts = NULL;
    work job;
    REFERENCE result = new_array(count, sizeof *impacts, &impacts);
    if (!result || !WORK(job, sweep_sides(job.context, &a, &b, count, &options, impacts)))
        return NULL;
    return Py_NewRef(result);
}

FUNCTION(time_of_impact)
{
    const carom_shape *a = NULL, *b = NULL;
    carom_motion motions[2];
    carom_impact_options options;
    carom_impact impact;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&O&O&O&", to_shape, &a, to_motion, &motions[0], to_shape, &b,
                          to_motion, &motions[1], to_impact_options, &options) ||
        !WORK(job, carom_time_of_impact(a, &motions[0], b, &motions[1], &options, &impact)))
        return NULL;
    return BYTES_OF(impact);
}

FUNCTION(scene_first_impact)
{
    HELD_SCENE(held);
    packed bodies = {.item_size = sizeof(carom_body)},
           motions = {.item_size = sizeof(carom_motion)};
    carom_impact_options options;
    if (!PyArg_ParseTuple(args, "O&O&O&O&", to_held_scene, &held, to_packed, &bodies, to_packed,
                          &motions, to_impact_options, &options))
        return NULL;
    if (bodies.count != motions.count)
        return PyErr_Format(PyExc_ValueError, "there are %zu bodies, but %zu motions", bodies.count,
                            motions.count);
    carom_body_impact first;
    work job;
    if (!WORK(job, carom_scene_first_impact(job.context, held.scene, bodies.items, motions.items,
                                            bodies.count, &options, &first)))
        return NULL;
    return BYTES_OF(first);
}

FUNCTION(scene_cast)
{
    HELD_SCENE(held);
    const carom_shape *shape = NULL;
    carom_motion motion;
    carom_body_options filter;
    carom_impact_options options;
    carom_body_impact first;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&O&O&O&", to_held_scene, &held, to_shape, &shape, to_motion,
                          &motion, to_body_options, &filter, to_impact_options, &options) ||
        !WORK(job, carom_scene_cast(held.scene, shape, &motion, &filter, &options, &first)))
        return NULL;
    return BYTES_OF(first);
}

PyMethodDef impact_functions[] = {ENTRY(motions_between),
                                  ENTRY(motion_poses),
                                  ENTRY(time_of_impact),
                                  ENTRY(time_of_impact_batch),
                                  ENTRY(scene_first_impact),
                                  ENTRY(scene_cast),
                                  {0}};
