/* Batches of arrangements of a scene. */
#include "arrays.h"
#include "results.h"
#include "scene_object.h"
#include "work.h"

typedef struct batch {
    held_scene held;
    rows poses;
    carom_arrangements arrangements;
    double limit;
    PyObject *names;
    packed pairs;
} batch;

static void release_batch(batch *given)
{
    release_scene(&given->held);
    release_rows(&given->poses);
}

#define BATCH(name)                                                                                \
    SCOPED(release_batch)                                                                          \
    batch name = {.poses.columns = 7, .pairs.item_size = sizeof(carom_body_pair)}
#define ARRANGED(given) (given).held.scene, &(given).arrangements, (given).poses.count

/* Reads (scene, bodies, poses, limit), and then any names of columns, and any pairs. */
static bool parse_batch(PyObject *args, batch *given)
{
    packed bodies = {.item_size = sizeof(carom_body)};
    given->names = args; /* A tuple that names no column. */
    if (!PyArg_ParseTuple(args, "O&O&O&d|O!O&", to_held_scene, &given->held, to_packed, &bodies,
                          to_layers, &given->poses, &given->limit, &PyTuple_Type, &given->names,
                          to_packed, &given->pairs))
        return false;
    given->arrangements = (carom_arrangements){bodies.items, bodies.count, given->poses.view,
                                               given->poses.buffer.strides[0]};
    if ((size_t)given->poses.buffer.shape[1] == bodies.count) return true;
    PyErr_Format(PyExc_ValueError, "expected poses for %zu bodies", bodies.count);
    return false;
}

FUNCTION(scene_collide_batch)
{
    BATCH(given);
    bool *collides = NULL;
    work job;
    if (!parse_batch(args, &given)) return NULL;
    REFERENCE result = new_array(given.poses.count, sizeof *collides, &collides);
    if (!result ||
        !WORK(job, carom_scene_collide_batch(job.context, ARRANGED(given), given.limit, collides)))
        return NULL;
    return Py_NewRef(result);
}

FUNCTION(scene_closest_batch)
{
    BATCH(given);
    carom_separation_columns columns = {.size = sizeof columns};
    carom_body_pair *closest = NULL;
    work job;
    if (!parse_batch(args, &given)) return NULL;
    REFERENCE gaps = new_columns(SEPARATION, given.names, given.poses.count, &columns);
    REFERENCE pairs = gaps ? new_array(given.poses.count, sizeof *closest, &closest) : NULL;
    if (!pairs || !WORK(job, carom_scene_closest_batch(job.context, ARRANGED(given), given.limit,
                                                       closest, &columns)))
        return NULL;
    return PyTuple_Pack(2, gaps, pairs);
}

FUNCTION(scene_measure_batch)
{
    BATCH(given);
    carom_separation_columns columns = {.size = sizeof columns};
    size_t count = 0;
    work job;
    if (!parse_batch(args, &given)) return NULL;
    if (__builtin_mul_overflow(given.poses.count, given.pairs.count, &count))
        return PyErr_NoMemory();
    REFERENCE result = new_columns(SEPARATION, given.names, count, &columns);
    if (!result ||
        !WORK(job, carom_scene_measure_batch(job.context, ARRANGED(given), given.pairs.items,
                                             given.pairs.count, given.limit, &columns)))
        return NULL;
    return Py_NewRef(result);
}

PyMethodDef arrangement_functions[] = {
    ENTRY(scene_collide_batch), ENTRY(scene_closest_batch), ENTRY(scene_measure_batch), {0}};
