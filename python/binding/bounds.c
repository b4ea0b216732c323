/* Bounding volumes, as nested tuples. */
#include "poses.h"
#include "results.h"
#include "shape_object.h"
#include "work.h"

/* What a volume is made for. */
typedef struct contents {
    const carom_shape *shape; /* NULL for points. */
    carom_pose pose;
    rows points;
} contents;

static void release_contents(contents *given)
{
    release_rows(&given->points);
}

#define CONTENTS(name)                                                                             \
    SCOPED(release_contents) contents name = {.pose.rotation.w = 1, .points.columns = 3}
#define POINTS(given) (given).points.view, (given).points.count

static bool parse_contents(PyObject *args, contents *given)
{
    PyObject *object = NULL;
    if (!PyArg_ParseTuple(args, "O|O&", &object, to_pose, &given->pose)) return false;
    return PyObject_CheckBuffer(object) ? to_rows(object, &given->points)
                                        : to_shape(object, &given->shape);
}

FUNCTION(ball_of)
{
    CONTENTS(given);
    carom_ball ball;
    work job;
    if (!parse_contents(args, &given) ||
        !WORK(job, given.shape ? carom_ball_of_shape(given.shape, &ball)
                               : carom_ball_of_points(POINTS(given), &ball)))
        return NULL;
    return Py_BuildValue("(ddd)d", XYZ(ball.center), ball.radius);
}

FUNCTION(aabb_of)
{
    CONTENTS(given);
    carom_aabb box;
    work job;
    if (!parse_contents(args, &given) ||
        !WORK(job, given.shape ? carom_aabb_of_shape(given.shape, &given.pose, &box)
                               : carom_aabb_of_points(POINTS(given), &box)))
        return NULL;
    return Py_BuildValue("(ddd)(ddd)", XYZ(box.lower), XYZ(box.upper));
}

FUNCTION(obb_of)
{
    CONTENTS(given);
    carom_obb box;
    work job;
    if (!parse_contents(args, &given) ||
        !WORK(job, given.shape ? carom_obb_of_shape(given.shape, &box)
                               : carom_obb_of_points(POINTS(given), &box)))
        return NULL;
    return Py_BuildValue("N(ddd)", pose_tuple(&box.pose), XYZ(box.size));
}

FUNCTION(ball_overlap)
{
    carom_ball a, b;
    bool overlap = true;
    if (!PyArg_ParseTuple(args, "((ddd)d)((ddd)d)", INTO_XYZ(a.center), &a.radius,
                          INTO_XYZ(b.center), &b.radius) ||
        !succeeded(carom_ball_overlap(&a, &b, &overlap)))
        return NULL;
    return PyBool_FromLong(overlap);
}

FUNCTION(aabb_overlap)
{
    carom_aabb a, b;
    bool overlap = true;
    if (!PyArg_ParseTuple(args, "((ddd)(ddd))((ddd)(ddd))", INTO_XYZ(a.lower), INTO_XYZ(a.upper),
                          INTO_XYZ(b.lower), INTO_XYZ(b.upper)) ||
        !succeeded(carom_aabb_overlap(&a, &b, &overlap)))
        return NULL;
    return PyBool_FromLong(overlap);
}

/* The axis that separates two oriented boxes, or None. */
FUNCTION(obb_axis)
{
    carom_obb a, b;
    carom_vec3 axis;
    bool overlap = true;
    if (!PyArg_ParseTuple(args, "O&(ddd)O&(ddd)", to_pose, &a.pose, INTO_XYZ(a.size), to_pose,
                          &b.pose, INTO_XYZ(b.size)) ||
        !succeeded(carom_obb_overlap(&a, &b, &overlap, &axis)))
        return NULL;
    return overlap ? Py_NewRef(Py_None) : Py_BuildValue("ddd", XYZ(axis));
}

/* The library reads each box several times, so they come as bytes, which no thread can change. */
FUNCTION(overlapping_boxes)
{
    packed lower = {.item_size = sizeof(carom_vec3)}, upper = lower;
    if (!PyArg_ParseTuple(args, "O&O&", to_packed, &lower, to_packed, &upper)) return NULL;
    if (lower.count != upper.count)
        return PyErr_Format(PyExc_ValueError, "there are %zu lower corners, but %zu upper ones",
                            lower.count, upper.count);
    carom_index_pairs pairs = {0};
    work job;
    const bool ok =
        WORK(job, carom_overlapping_boxes(job.context, carom_view_f64(lower.items, 3),
                                          carom_view_f64(upper.items, 3), lower.count, &pairs));
    return TAKE_LIST(ok, pairs);
}

PyMethodDef bounds_functions[] = {ENTRY(ball_of),
                                  ENTRY(aabb_of),
                                  ENTRY(obb_of),
                                  ENTRY(ball_overlap),
                                  ENTRY(aabb_overlap),
                                  ENTRY(obb_axis),
                                  ENTRY(overlapping_boxes),
                                  {0}};
