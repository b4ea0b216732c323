/* Points and rays against shapes or a scene. */
#include "poses.h"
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

static bool parse_probe(PyObject *args, one_probe *probe)
{
    PyObject *first = NULL, *second = NULL;
    if (!PyArg_ParseTuple(args, "OO(ddd)|(ddd)d", &first, &second, INTO_XYZ(probe->point),
                          INTO_XYZ(probe->direction), &probe->length))
        return false;
    if (is_scene(first))
        return PyArg_Parse(second, "K", &probe->mask) && to_held_scene(first, &probe->held);
    return to_shape(first, &probe->shape) && to_pose(second, &probe->pose);
}

FUNCTION(signed_distance_once)
{
    SCOPED(release_probe) one_probe p = {0};
    carom_nearest found;
    work job;
    if (!parse_probe(args, &p) ||
        !WORK(job, p.shape ? carom_signed_distance(p.shape, &p.pose, p.point, &found)
                           : carom_scene_signed_distance(p.held.scene, p.mask, p.point, &found)))
        return NULL;
    return BYTES_OF(found);
}

FUNCTION(raycast_once)
{
    SCOPED(release_probe) one_probe p = {0};
    carom_ray_hit hit;
    work job;
    if (!parse_probe(args, &p) ||
        !WORK(job, p.shape ? carom_raycast(p.shape, &p.pose, p.point, p.direction, p.length, &hit)
                           : carom_scene_raycast(p.held.scene, p.mask, p.point, p.direction,
                                                 p.length, &hit)))
        return NULL;
    return BYTES_OF(hit);
}

PyMethodDef probe_functions[] = {
    ENTRY(signed_distance), ENTRY(raycast), ENTRY(signed_distance_once), ENTRY(raycast_once), {0}};
