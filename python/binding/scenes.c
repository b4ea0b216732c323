/* Changing a scene, and asking it about pairs of bodies. */
#include "poses.h"
#include "results.h"
#include "scene_object.h"
#include "shape_object.h"
#include "work.h"

int to_body_options(PyObject *tuple, void *result)
{
    carom_body_options *options = result;
    *options = (carom_body_options){.size = sizeof *options};
    return PyArg_Parse(tuple, "(O&O&dO&)", to_bits, &options->groups, to_bits, &options->mask,
                       &options->padding, to_bits, &options->user);
}

/* Evaluates to None, after a change to `scene` that its other arguments have been read for. */
#define CHANGE(object, call)                                                                       \
    ((scene = scene_to_change(object)) && succeeded(call) ? Py_NewRef(Py_None) : NULL)

FUNCTION(scene_add)
{
    PyObject *object = NULL;
    const carom_shape *shape = NULL;
    carom_pose pose;
    carom_body_options options;
    if (!PyArg_ParseTuple(args, "OO&O&O&", &object, to_shape, &shape, to_pose, &pose,
                          to_body_options, &options))
        return NULL;
    carom_scene *scene = scene_to_change(object);
    carom_body body = CAROM_NO_BODY;
    if (!scene || !succeeded(carom_scene_add(scene, shape, &pose, &options, &body))) return NULL;
    return PyLong_FromUnsignedLongLong(body);
}

FUNCTION(scene_remove)
{
    PyObject *object = NULL;
    carom_scene *scene = NULL;
    carom_body body = CAROM_NO_BODY;
    if (!PyArg_ParseTuple(args, "OO&", &object, to_bits, &body)) return NULL;
    return CHANGE(object, carom_scene_remove(scene, body));
}

FUNCTION(scene_move)
{
    PyObject *object = NULL;
    carom_scene *scene = NULL;
    carom_body body = CAROM_NO_BODY;
    carom_pose pose;
    if (!PyArg_ParseTuple(args, "OO&O&", &object, to_bits, &body, to_pose, &pose)) return NULL;
    return CHANGE(object, carom_scene_move(scene, body, &pose));
}

FUNCTION(scene_move_batch)
{
    PyObject *object = NULL;
    carom_scene *scene = NULL;
    packed bodies = {.item_size = sizeof(carom_body)};
    ROWS(poses, 7);
    if (!PyArg_ParseTuple(args, "OO&O&", &object, to_packed, &bodies, to_rows, &poses) ||
        !stretch_rows(&poses, bodies.count))
        return NULL;
    return CHANGE(object, carom_scene_move_batch(scene, bodies.items, poses.view, bodies.count));
}

FUNCTION(scene_configure)
{
    PyObject *object = NULL;
    carom_scene *scene = NULL;
    carom_body body = CAROM_NO_BODY;
    carom_body_options options;
    if (!PyArg_ParseTuple(args, "OO&O&", &object, to_bits, &body, to_body_options, &options))
        return NULL;
    return CHANGE(object, carom_scene_configure(scene, body, &options));
}

FUNCTION(scene_ignore)
{
    PyObject *object = NULL;
    carom_scene *scene = NULL;
    carom_body a = CAROM_NO_BODY, b = CAROM_NO_BODY;
    int ignored = 0;
    if (!PyArg_ParseTuple(args, "OO&O&p", &object, to_bits, &a, to_bits, &b, &ignored)) return NULL;
    return CHANGE(object, carom_scene_ignore(scene, a, b, ignored));
}

FUNCTION(scene_get)
{
    HELD_SCENE(held);
    carom_body body = CAROM_NO_BODY;
    carom_pose pose;
    carom_body_options options = {.size = sizeof options};
    if (!PyArg_ParseTuple(args, "O&O&", to_held_scene, &held, to_bits, &body) ||
        !succeeded(carom_scene_get(held.scene, body, NULL, &pose, &options)))
        return NULL;
    return Py_BuildValue("NKKd", pose_tuple(&pose), (unsigned long long)options.groups,
                         (unsigned long long)options.mask, options.padding);
}

typedef struct question {
    held_scene own, other;
    carom_against against;
    carom_pose pose;
    carom_body_options options;
    double limit;
} question;

static void release_question(question *asked)
{
    release_scene(&asked->own);
    release_scene(&asked->other);
}

#define QUESTION(name)                                                                             \
    SCOPED(release_question) question name = {.against.size = sizeof(carom_against)}
#define ASKING(asked) (asked).own.scene, &(asked).against, (asked).limit

/* Reads (scene, limit, against), where that is None, a scene, or (shape, pose, options). */
static bool parse_question(PyObject *args, question *asked)
{
    PyObject *against = NULL;
    if (!PyArg_ParseTuple(args, "O&dO", to_held_scene, &asked->own, &asked->limit, &against))
        return false;
    if (against == Py_None) return true;
    if (!PyTuple_Check(against)) {
        const bool ok = to_held_scene(against, &asked->other);
        asked->against.scene = asked->other.scene;
        return ok;
    }
    asked->against.pose = &asked->pose;
    asked->against.options = &asked->options;
    return PyArg_ParseTuple(against, "O&O&O&", to_shape, &asked->against.shape, to_pose,
                            &asked->pose, to_body_options, &asked->options);
}

FUNCTION(scene_collide)
{
    QUESTION(asked);
    bool collides = true;
    work job;
    if (!parse_question(args, &asked) ||
        !WORK(job, carom_scene_collide(job.context, ASKING(asked), &collides)))
        return NULL;
    return PyBool_FromLong(collides);
}

FUNCTION(scene_collisions)
{
    QUESTION(asked);
    carom_body_pairs list = {0};
    work job;
    const bool ok = parse_question(args, &asked) &&
                    WORK(job, carom_scene_collisions(job.context, ASKING(asked), &list));
    return TAKE_LIST(ok, list);
}

FUNCTION(scene_distances)
{
    QUESTION(asked);
    carom_body_separations list = {0};
    work job;
    const bool ok = parse_question(args, &asked) &&
                    WORK(job, carom_scene_distances(job.context, ASKING(asked), &list));
    return TAKE_LIST(ok, list);
}

FUNCTION(scene_closest)
{
    QUESTION(asked);
    carom_body_separation closest;
    work job;
    if (!parse_question(args, &asked) ||
        !WORK(job, carom_scene_closest(job.context, ASKING(asked), &closest)))
        return NULL;
    return BYTES_OF(closest);
}

PyMethodDef scene_functions[] = {
    ENTRY(scene_add),        ENTRY(scene_remove),    ENTRY(scene_move),    ENTRY(scene_move_batch),
    ENTRY(scene_configure),  ENTRY(scene_ignore),    ENTRY(scene_get),     ENTRY(scene_collide),
    ENTRY(scene_collisions), ENTRY(scene_distances), ENTRY(scene_closest), {0}};
