/* Asking a robot about rows of configurations. */
#include "arrays.h"
#include "results.h"
#include "robot_object.h"
#include "scene_object.h"
#include "work.h"

typedef struct question {
    held_robot held;
    held_scene world;
    rows starts, ends;
    carom_robot_query query;
} question;

static void release_question(question *own)
{
    release_scene(&own->world);
    release_rows(&own->starts);
    release_rows(&own->ends);
}

#define QUESTION(name) SCOPED(release_question) question name = {0}

/* Reads a robot, a scene or None, a length, the configurations, and for motions their ends. */
static bool read_question(PyObject *args, bool motions, question *own)
{
    PyObject *world = NULL, *starts = NULL, *ends = NULL;
    carom_robot_query *query = &own->query;
    if (!PyArg_ParseTuple(args, motions ? "O&OdOO" : "O&OdO", to_robot, &own->held, &world,
                          &query->margin, &starts, &ends))
        return false;
    own->starts.columns = own->ends.columns = (int)own->held.info.value_count;
    if ((world != Py_None && !to_held_scene(world, &own->world)) ||
        !to_rows(starts, &own->starts) || (motions && !to_rows(ends, &own->ends)))
        return false;
    const size_t count = motions && own->starts.count == 1 ? own->ends.count : own->starts.count;
    if (!stretch_rows(&own->starts, count) || (motions && !stretch_rows(&own->ends, count)))
        return false;
    *query = (carom_robot_query){sizeof *query,  0,     own->world.scene, own->starts.view,
                                 own->ends.view, count, query->margin};
    return true;
}

FUNCTION(robot_prepare)
{
    held_robot held;
    work job;
    if (!PyArg_ParseTuple(args, "O&", to_robot, &held) ||
        !WORK(job, carom_robot_prepare(job.context, held.robot)))
        return NULL;
    Py_RETURN_NONE;
}

FUNCTION(robot_link_poses)
{
    QUESTION(own);
    carom_pose *poses = NULL;
    work job;
    if (!read_question(args, false, &own)) return NULL;
    const size_t count = own.query.count, links = own.held.info.description->link_count;
    REFERENCE array = new_array(count, links * sizeof *poses, (void *)&poses);
    return array && WORK(job, carom_robot_link_poses(own.held.robot, own.starts.view, count, poses))
               ? Py_NewRef(array)
               : NULL;
}

static PyObject *judge(PyObject *args, bool motions)
{
    QUESTION(own);
    bool *verdicts = NULL;
    work job;
    if (!read_question(args, motions, &own)) return NULL;
    REFERENCE array = new_array(own.query.count, sizeof *verdicts, (void *)&verdicts);
    return array && WORK(job, (motions ? carom_robot_motion_free : carom_robot_collides)(
                                  job.context, own.held.robot, &own.query, verdicts))
               ? Py_NewRef(array)
               : NULL;
}

FUNCTION(robot_collides)
{
    return judge(args, false);
}

FUNCTION(robot_motion_free)
{
    return judge(args, true);
}

FUNCTION(robot_first_contact)
{
    QUESTION(own);
    carom_robot_contact *contacts = NULL;
    work job;
    if (!read_question(args, true, &own)) return NULL;
    REFERENCE array = new_array(own.query.count, sizeof *contacts, (void *)&contacts);
    return array && WORK(job, carom_robot_first_contact(job.context, own.held.robot, &own.query,
                                                        contacts))
               ? Py_NewRef(array)
               : NULL;
}

/* The length is the cutoff. */
FUNCTION(robot_distance)
{
    QUESTION(own);
    carom_robot_gap *gaps = NULL;
    double *gradients = NULL;
    work job;
    if (!read_question(args, false, &own)) return NULL;
    const double cutoff = own.query.margin;
    own.query.margin = 0;
    REFERENCE array = new_array(own.query.count, sizeof *gaps, (void *)&gaps);
    REFERENCE rates = array ? new_array(own.query.count * own.held.info.value_count,
                                        sizeof *gradients, (void *)&gradients)
                            : NULL;
    return rates && WORK(job, carom_robot_distance(job.context, own.held.robot, &own.query, cutoff,
                                                   gaps, gradients))
               ? PyTuple_Pack(2, array, rates)
               : NULL;
}

PyMethodDef robot_functions[] = {ENTRY(robot_prepare),
                                 ENTRY(robot_link_poses),
                                 ENTRY(robot_collides),
                                 ENTRY(robot_motion_free),
                                 ENTRY(robot_first_contact),
                                 ENTRY(robot_distance),
                                 {0}};
