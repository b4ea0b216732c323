/* Points and rays against shapes or a scene. */
#include "plain.h"
#include "poses.h"
#include "records.h"
#include "results.h"
#include "scene_object.h"
#include "shape_object.h"
#include "work.h"

typedef struct target {
    side shapes;
    held_scene held; /* Empty for shapes. */
    unsigned long long mask;
} target;

static void release_target(target *aimed)
{
    release_side(&aimed->shapes);
    release_scene(&aimed->held);
}

#define TARGET(name) SCOPED(release_target) target name = {.shapes.poses.columns = 7}

/* Reads (scene, mask), or the side of a batch. */
static bool read_target(PyObject *pair, size_t count, target *aimed)
{
    PyObject *first = PyTuple_GetItem(pair, 0);
    if (!first) return false;
    return is_scene(first)
               ? PyArg_ParseTuple(pair, "O&K", to_held_scene, &aimed->held, &aimed->mask)
               : read_side(pair, count, &aimed->shapes);
}

static carom_status find_nearest(carom_context *context, const target *aimed, carom_view points,
                                 size_t count, const carom_nearest_columns *columns)
{
    if (!aimed->held.scene)
        return carom_signed_distance_batch(context, &aimed->shapes.posed, points, count, columns);
    return carom_scene_signed_distance_batch(context, aimed->held.scene, aimed->mask, points, count,
                                             columns);
}

FUNCTION(signed_distance)
{
    TARGET(aimed);
    ROWS(points, 3);
    PyObject *pair = NULL, *names = NULL;
    size_t count = 0;
    carom_nearest_columns columns = {.size = sizeof columns};
    work job;
    if (!PyArg_ParseTuple(args, "O!O&O&O!", &PyTuple_Type, &pair, to_rows, &points, to_count,
                          &count, &PyTuple_Type, &names) ||
        !read_target(pair, count, &aimed) || !stretch_rows(&points, count))
        return NULL;
    REFERENCE result = new_columns(NEAREST, names, count, &columns);
    if (!result || !WORK(job, find_nearest(job.context, &aimed, points.view, count, &columns)))
        return NULL;
    return Py_NewRef(result);
}

static carom_status cast(carom_context *context, const target *aimed, const carom_rays *rays,
                         size_t count, const carom_ray_hit_columns *columns)
{
    if (!aimed->held.scene)
        return carom_raycast_batch(context, &aimed->shapes.posed, rays, count, columns);
    return carom_scene_raycast_batch(context, aimed->held.scene, aimed->mask, rays, count, columns);
}

FUNCTION(raycast)
{
    TARGET(aimed);
    ROWS(origins, 3);
    ROWS(directions, 3);
    ROWS(lengths, 1);
    PyObject *pair = NULL, *names = NULL;
    size_t count = 0;
    carom_ray_hit_columns columns = {.size = sizeof columns};
    work job;
    if (!PyArg_ParseTuple(args, "O!O&O&O&O&O!", &PyTuple_Type, &pair, to_rows, &origins, to_rows,
                          &directions, to_rows, &lengths, to_count, &count, &PyTuple_Type,
                          &names) ||
        !read_target(pair, count, &aimed) || !stretch_rows(&origins, count) ||
        !stretch_rows(&directions, count) || !stretch_rows(&lengths, count))
        return NULL;
    const carom_rays rays = {origins.view, directions.view, lengths.view};
    REFERENCE result = new_columns(RAY_HIT, names, count, &columns);
    if (!result || !WORK(job, cast(job.context, &aimed, &rays, count, &columns))) return NULL;
    return Py_NewRef(result);
}

/* One point or ray in plain numbers, against (shape, pose) or (scene, mask). */
typedef struct one_probe {
    held_scene held;
    unsigned long long mask;
    const carom_shape *shape;
    carom_pose pose;
    carom_vec3 point, direction;
    double length;
} one_probe;

static void release_probe(one_probe *probe)
{
    release_scene(&probe->held);
}

/* Reads (target, where, point, class) or (target, where, origin, direction, length, class). */
static pose_reading read_probe(PyObject *const *args, Py_ssize_t count, bool ray, one_probe *probe)
{
    if (count != (ray ? 6 : 4)) {
        PyErr_SetString(PyExc_TypeError, "expected a target, a point or a ray, and a class");
        return POSE_FAILED;
    }
    if (!read_vector(args[2], &probe->point) ||
        (ray && !(read_vector(args[3], &probe->direction) && read_number(args[4], &probe->length))))
        return POSE_OF_ANOTHER_FORM;
    probe->shape = shape_in(args[0]);
    if (probe->shape) return read_pose(args[1], "pose", &probe->pose);
    if (!is_scene(args[0])) return POSE_OF_ANOTHER_FORM;
    const bool ok = PyArg_Parse(args[1], "K", &probe->mask) && to_held_scene(args[0], &probe->held);
    return ok ? POSE_READ : POSE_FAILED;
}

#define ANSWER(probe, job, of_shape, of_scene)                                                     \
    ((probe).shape ? WORK_UNLESS(is_quick((probe).shape), job, of_shape) : WORK(job, of_scene))

/* These two give None for arguments that the package must first convert. */

FAST_FUNCTION(signed_distance_once)
{
    SCOPED(release_probe) one_probe p = {0};
    const pose_reading reading = read_probe(args, count, false, &p);
    if (reading != POSE_READ) return reading == POSE_FAILED ? NULL : Py_NewRef(Py_None);
    carom_nearest found;
    work job;
    if (!ANSWER(p, job, carom_signed_distance(p.shape, &p.pose, p.point, &found),
                carom_scene_signed_distance(p.held.scene, p.mask, p.point, &found)))
        return NULL;
    return new_record(args[3], &found, sizeof found);
}

FAST_FUNCTION(raycast_once)
{
    SCOPED(release_probe) one_probe p = {0};
    const pose_reading reading = read_probe(args, count, true, &p);
    if (reading != POSE_READ) return reading == POSE_FAILED ? NULL : Py_NewRef(Py_None);
    carom_ray_hit hit;
    work job;
    if (!ANSWER(p, job, carom_raycast(p.shape, &p.pose, p.point, p.direction, p.length, &hit),
                carom_scene_raycast(p.held.scene, p.mask, p.point, p.direction, p.length, &hit)))
        return NULL;
    return new_record(args[5], &hit, sizeof hit);
}

PyMethodDef probe_functions[] = {ENTRY(signed_distance),
                                 ENTRY(raycast),
                                 FAST_ENTRY(signed_distance_once),
                                 FAST_ENTRY(raycast_once),
                                 {0}};
