/* Making robots, and their descriptions as nested tuples, from which they can be made again. */
#include "robot_object.h"

#include "poses.h"
#include "results.h"
#include "shape_object.h"
#include "work.h"

static const char CAPSULE[] = "carom.Robot";

static void destroy_robot(PyObject *capsule)
{
    carom_robot_destroy(PyCapsule_GetPointer(capsule, CAPSULE));
}

static PyObject *take_robot(bool ok, carom_robot *robot)
{
    PyObject *capsule = ok ? PyCapsule_New(robot, CAPSULE, destroy_robot) : NULL;
    if (!capsule) carom_robot_destroy(robot);
    return capsule;
}

int to_robot(PyObject *capsule, void *held)
{
    held_robot *own = held;
    own->robot = PyCapsule_GetPointer(capsule, CAPSULE);
    return own->robot && succeeded(carom_robot_describe(own->robot, &own->info));
}

static bool is_tuple(PyObject *object)
{
    if (!PyTuple_Check(object)) PyErr_SetString(PyExc_TypeError, "expected a tuple");
    return PyTuple_Check(object);
}

#define PARSE(object, ...) (is_tuple(object) && PyArg_ParseTuple(object, __VA_ARGS__))

/* `kept` is a list that holds any room that the item points to. */
typedef bool item_reader(PyObject *object, PyObject *kept, void *item);

/* Reads a tuple, which cannot change while the library works from it. */
static bool read_items(PyObject *tuple, PyObject *kept, item_reader *read, size_t item_size,
                       void *items, size_t *count)
{
    if (!is_tuple(tuple)) return false;
    const Py_ssize_t length = PyTuple_Size(tuple);
    char *room = NULL;
    REFERENCE array = new_array((size_t)length, item_size, (void *)&room);
    if (!array || PyList_Append(kept, array) != 0) return false;
    memcpy(items, (void *)&room, sizeof room);
    *count = (size_t)length;
    for (Py_ssize_t i = 0; i < length; i++, room += item_size)
        if (!read(PyTuple_GetItem(tuple, i), kept, room)) return false;
    return true;
}

#define READ_ITEMS(tuple, kept, read, items, count)                                                \
    read_items(tuple, kept, read, sizeof *(items), (void *)&(items), &(count))

static bool read_package(PyObject *object, PyObject *Py_UNUSED(kept), void *item)
{
    carom_package *own = item;
    return PARSE(object, "sO&", &own->name, to_path, &own->folder);
}

static bool read_index(PyObject *object, PyObject *Py_UNUSED(kept), void *item)
{
    return PyArg_Parse(object, "I", item);
}

static bool read_pair(PyObject *object, PyObject *Py_UNUSED(kept), void *item)
{
    carom_index_pair *own = item;
    return PARSE(object, "II", &own->a, &own->b);
}

static bool read_part(PyObject *object, PyObject *Py_UNUSED(kept), void *item)
{
    carom_part *own = item;
    return PARSE(object, "O&O&", to_shape, &own->shape, to_pose, &own->pose);
}

static bool read_link(PyObject *object, PyObject *kept, void *item)
{
    carom_link *own = item;
    PyObject *parts = NULL;
    return PARSE(object, "sO", &own->name, &parts) &&
           READ_ITEMS(parts, kept, read_part, own->parts, own->part_count);
}

static bool read_joint(PyObject *object, PyObject *Py_UNUSED(kept), void *item)
{
    carom_joint *own = item;
    return PARSE(object, "siIIIO&(ddd)dddddd", &own->name, &own->type, &own->parent, &own->child,
                 &own->mimics, to_pose, &own->origin, INTO_XYZ(own->axis), &own->lower, &own->upper,
                 &own->multiplier, &own->offset, &own->effort, &own->velocity);
}

static bool read_attachment(PyObject *object, PyObject *kept, void *item)
{
    carom_attachment *own = item;
    PyObject *part = NULL, *touching = NULL;
    size_t count = 0;
    const bool ok = PARSE(object, "sOOI", &own->name, &part, &touching, &own->link) &&
                    read_part(part, kept, &own->part) &&
                    READ_ITEMS(touching, kept, read_index, own->touching, count);
    own->touching_count = (uint32_t)count;
    return ok;
}

FUNCTION(load_robot)
{
    const char *path = NULL;
    PyObject *packages = NULL;
    carom_robot_options options = {.size = sizeof options};
    carom_robot *robot = NULL;
    work job;
    REFERENCE kept = PyList_New(0);
    const bool ok =
        kept &&
        PyArg_ParseTuple(args, "O&O|O&", to_path, &path, &packages, to_path, &options.srdf) &&
        READ_ITEMS(packages, kept, read_package, options.packages, options.package_count) &&
        WORK(job, carom_load_robot(job.context, path, &options, &robot));
    return take_robot(ok, robot);
}

FUNCTION(robot_create)
{
    carom_robot_description own = {.size = sizeof own};
    PyObject *links = NULL, *joints = NULL, *disabled = NULL, *held = NULL;
    carom_robot *robot = NULL;
    work job;
    REFERENCE kept = PyList_New(0);
    const bool ok =
        kept &&
        PyArg_ParseTuple(args, "sOOOOI", &own.name, &links, &joints, &disabled, &held,
                         &own.tests_neighbours) &&
        READ_ITEMS(links, kept, read_link, own.links, own.link_count) &&
        READ_ITEMS(joints, kept, read_joint, own.joints, own.joint_count) &&
        READ_ITEMS(disabled, kept, read_pair, own.disabled, own.disabled_count) &&
        READ_ITEMS(held, kept, read_attachment, own.attachments, own.attachment_count) &&
        WORK(job, carom_robot_create(job.context, &own, &robot));
    return take_robot(ok, robot);
}

FUNCTION(robot_attach)
{
    held_robot held;
    PyObject *object = NULL;
    carom_attachment attachment;
    carom_robot *robot = NULL;
    work job;
    REFERENCE kept = PyList_New(0);
    const bool ok = kept && PyArg_ParseTuple(args, "O&O", to_robot, &held, &object) &&
                    read_attachment(object, kept, &attachment) &&
                    WORK(job, carom_robot_attach(job.context, held.robot, &attachment, &robot));
    return take_robot(ok, robot);
}

static PyObject *tuple_of(const void *items, size_t count, size_t item_size,
                          PyObject *(*describe)(const void *))
{
    REFERENCE tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *own = describe((const char *)items + i * item_size);
        if (!own || PyTuple_SetItem(tuple, (Py_ssize_t)i, own) != 0) return NULL;
    }
    return Py_XNewRef(tuple);
}

#define TUPLE_OF(items, count, describe) tuple_of(items, count, sizeof *(items), describe)

static PyObject *describe_index(const void *item)
{
    return PyLong_FromUnsignedLong(*(const uint32_t *)item);
}

static PyObject *describe_pair(const void *item)
{
    const carom_index_pair *own = item;
    return Py_BuildValue("II", own->a, own->b);
}

static PyObject *describe_part(const void *item)
{
    const carom_part *own = item;
    return Py_BuildValue("NN", take_shape(true, carom_shape_retain(own->shape)),
                         pose_tuple(&own->pose));
}

static PyObject *describe_link(const void *item)
{
    const carom_link *own = item;
    return Py_BuildValue("sN", own->name, TUPLE_OF(own->parts, own->part_count, describe_part));
}

static PyObject *describe_joint(const void *item)
{
    const carom_joint *own = item;
    return Py_BuildValue("siIIIN(ddd)dddddd", own->name, own->type, own->parent, own->child,
                         own->mimics, pose_tuple(&own->origin), XYZ(own->axis), own->lower,
                         own->upper, own->multiplier, own->offset, own->effort, own->velocity);
}

static PyObject *describe_attachment(const void *item)
{
    const carom_attachment *own = item;
    return Py_BuildValue("sNNI", own->name, describe_part(&own->part),
                         TUPLE_OF(own->touching, own->touching_count, describe_index), own->link);
}

/* The arguments of robot_create(), the joints that take the values, and the reach. */
FUNCTION(robot_describe)
{
    held_robot held;
    if (!PyArg_ParseTuple(args, "O&", to_robot, &held)) return NULL;
    const carom_robot_description *own = held.info.description;
    return Py_BuildValue(
        "(sNNNNI)Nd", own->name, TUPLE_OF(own->links, own->link_count, describe_link),
        TUPLE_OF(own->joints, own->joint_count, describe_joint),
        TUPLE_OF(own->disabled, own->disabled_count, describe_pair),
        TUPLE_OF(own->attachments, own->attachment_count, describe_attachment),
        own->tests_neighbours, TUPLE_OF(held.info.joints, held.info.value_count, describe_index),
        held.info.reach);
}

PyMethodDef robot_object_functions[] = {
    ENTRY(load_robot), ENTRY(robot_create), ENTRY(robot_attach), ENTRY(robot_describe), {0}};
