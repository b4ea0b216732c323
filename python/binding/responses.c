/* Collision response for the caller's own integrator: the formulas, and the collision step. */
#include "lent.h"
#include "results.h"
#include "shape_object.h"
#include "surfaces.h"
#include "work.h"

FUNCTION(collision_velocities)
{
    double masses[2], before[2], after[2], restitution = 0;
    if (!PyArg_ParseTuple(args, "(dd)(dd)d", &masses[0], &masses[1], &before[0], &before[1],
                          &restitution) ||
        !succeeded(carom_collision_velocities(masses, before, restitution, after)))
        return NULL;
    return Py_BuildValue("dd", after[0], after[1]);
}

static int to_struck_body(PyObject *tuple, void *result)
{
    carom_struck_body *body = result;
    return PyArg_Parse(tuple, "((ddd)(ddd)(ddd)dO&)", INTO_XYZ(body->center_of_mass),
                       INTO_XYZ(body->velocity), INTO_XYZ(body->angular_velocity),
                       &body->inverse_mass, to_matrix, body->inverse_inertia);
}

/* Gives the impulse, and then the velocity and the angular velocity of each body. */
FUNCTION(contact_impulse)
{
    carom_struck_body a, b;
    carom_vec3 point, normal, impulse;
    double restitution = 0, friction = 0;
    if (!PyArg_ParseTuple(args, "O&O&(ddd)(ddd)dd", to_struck_body, &a, to_struck_body, &b,
                          INTO_XYZ(point), INTO_XYZ(normal), &restitution, &friction) ||
        !succeeded(carom_contact_impulse(&a, &b, point, normal, restitution, friction, &impulse)))
        return NULL;
    const carom_vec3 found[] = {impulse, a.velocity, a.angular_velocity, b.velocity,
                                b.angular_velocity};
    return copy_of(found, COUNT_OF(found), sizeof *found);
}

/* The result is the memory that `options` then points into. The tuple keeps the shapes alive. */
static PyObject *read_obstacles(PyObject *shapes, packed motions, carom_collision_options *options)
{
    if ((size_t)PyTuple_Size(shapes) != motions.count)
        return PyErr_Format(PyExc_ValueError, "expected a motion for each obstacle");
    carom_obstacle *obstacles = NULL;
    REFERENCE memory = new_array(motions.count, sizeof *obstacles, &obstacles);
    for (size_t i = 0; memory && i < motions.count; i++) {
        if (!to_shape(PyTuple_GetItem(shapes, (Py_ssize_t)i), &obstacles[i].shape)) return NULL;
        obstacles[i].motion = ((const carom_motion *)motions.items)[i];
    }
    options->obstacles = obstacles;
    options->obstacle_count = motions.count;
    return Py_XNewRef(memory);
}

/* After a conflict, the pair that could not be kept apart is in the bytearray `pinch`. */
FUNCTION(collision_step)
{
    LOAN(own, SURFACE_KIND);
    ROWS(before, 3);
    ROWS(after, 3);
    ROWS(masses, 1);
    ROWS(rest, 3);
    ROWS(scripted, 1);
    packed motions = {.item_size = sizeof(carom_motion)};
    carom_collision_options chosen = {.size = sizeof chosen};
    PyObject *shapes = NULL, *at_rest = NULL, *pinch = NULL;
    if (!PyArg_ParseTuple(args, "O&O&O&O&OO&(Iddp)O!O&Y", to_loan, &own, to_rows, &before, to_rows,
                          &after, to_rows, &masses, &at_rest, to_rows, &scripted, &chosen.response,
                          &chosen.thickness, &chosen.friction, &chosen.trust_start, &PyTuple_Type,
                          &shapes, to_packed, &motions, &pinch) ||
        !stretch_rows(&after, before.count) || !stretch_rows(&masses, before.count) ||
        (at_rest != Py_None && (!to_rows(at_rest, &rest) || !stretch_rows(&rest, before.count))))
        return NULL;
    chosen.rest = rest.view;
    chosen.scripted = scripted.view;
    chosen.scripted_count = scripted.count;
    carom_vec3 *corrected = NULL;
    REFERENCE obstacles = read_obstacles(shapes, motions, &chosen);
    REFERENCE result = obstacles ? new_array(before.count, sizeof *corrected, &corrected) : NULL;
    if (!result) return NULL;
    carom_collision_report report = {0};
    work job;
    if (WORK(job, carom_collision_step(job.context, own.object, before.view, after.view,
                                       masses.view, before.count, &chosen, corrected, &report)))
        return Py_BuildValue("ON", result, BYTES_OF(report));
    if (PyByteArray_Size(pinch) == sizeof report.conflict)
        memcpy(PyByteArray_AsString(pinch), &report.conflict, sizeof report.conflict);
    return NULL;
}

PyMethodDef response_functions[] = {
    ENTRY(collision_velocities), ENTRY(contact_impulse), ENTRY(collision_step), {0}};
