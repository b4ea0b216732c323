/* Adding the bodies of a simulation, and acting on them. */
#include "poses.h"
#include "results.h"
#include "scene_object.h"
#include "shape_object.h"
#include "simulations.h"
#include "surfaces.h"
#include "work.h"

/* `given` is NULL for None, and otherwise points at `value`. */
typedef struct optional_vector {
    carom_vec3 value;
    const carom_vec3 *given;
} optional_vector;

static int to_optional_vector(PyObject *object, void *result)
{
    optional_vector *vector = result;
    vector->given = object == Py_None ? NULL : &vector->value;
    return !vector->given || PyArg_Parse(object, "(ddd)", INTO_XYZ(vector->value));
}

FUNCTION(simulation_add)
{
    SIMULATION(own);
    const carom_shape *shape = NULL;
    carom_pose pose;
    carom_body_options filter;
    carom_rigid_options chosen = {.size = sizeof chosen, .filter = &filter};
    optional_vector centre = {0};
    carom_body body = CAROM_NO_BODY;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&O&zddO&O&(ddd)(ddd)(dddd)IO&", to_loan, &own, to_shape, &shape,
                          to_pose, &pose, &chosen.name, &chosen.mass, &chosen.density, to_matrix,
                          chosen.inertia, to_optional_vector, &centre, INTO_XYZ(chosen.velocity),
                          INTO_XYZ(chosen.angular_velocity), &chosen.restitution, &chosen.friction,
                          &chosen.rolling_friction, &chosen.spinning_friction, &chosen.sensor,
                          to_body_options, &filter))
        return NULL;
    chosen.center_of_mass = centre.given;
    if (!WORK_UNLESS(is_quick(shape), job,
                     carom_simulation_add(own.object, shape, &pose, &chosen, &body)))
        return NULL;
    return PyLong_FromUnsignedLongLong(body);
}

FUNCTION(simulation_add_deformable)
{
    SIMULATION(own);
    ROWS(vertices, 3);
    ELEMENTS(given);
    carom_body_options filter;
    carom_deformable_options chosen = {.size = sizeof chosen, .filter = &filter};
    carom_body body = CAROM_NO_BODY;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&O&z(dddddddd)(ddd)(ddd)O&", to_loan, &own, to_rows, &vertices,
                          to_elements, &given, &chosen.name, &chosen.mass, &chosen.density,
                          &chosen.thickness, &chosen.friction, &chosen.stretch_stiffness,
                          &chosen.stretch_limit, &chosen.bending_stiffness, &chosen.damping,
                          INTO_XYZ(chosen.velocity), INTO_XYZ(chosen.angular_velocity),
                          to_body_options, &filter) ||
        !WORK(job, carom_simulation_add_deformable(own.object, vertices.view, vertices.count,
                                                   &given.elements, &chosen, &body)))
        return NULL;
    return PyLong_FromUnsignedLongLong(body);
}

/* Its cells are triangles to fill, or else tetrahedra. */
FUNCTION(simulation_add_solid)
{
    SIMULATION(own);
    ROWS(vertices, 3);
    ROWS(triangles, 3);
    ROWS(tetrahedra, 4);
    PyObject *cells = NULL;
    int filled = 0;
    carom_body_options filter;
    carom_deformable_options chosen = {.size = sizeof chosen, .filter = &filter};
    carom_body body = CAROM_NO_BODY;
    if (!PyArg_ParseTuple(args, "O&O&pOz(ddddddd)(ddd)(ddd)O&", to_loan, &own, to_rows, &vertices,
                          &filled, &cells, &chosen.name, &chosen.mass, &chosen.density,
                          &chosen.thickness, &chosen.friction, &chosen.young_modulus,
                          &chosen.poisson_ratio, &chosen.damping, INTO_XYZ(chosen.velocity),
                          INTO_XYZ(chosen.angular_velocity), to_body_options, &filter) ||
        !to_rows(cells, filled ? &triangles : &tetrahedra))
        return NULL;
    const carom_elements skin = {
        .size = sizeof skin, .triangles = triangles.view, .triangle_count = triangles.count};
    work job;
    if (!WORK(job, filled ? carom_simulation_add_deformable(own.object, vertices.view,
                                                            vertices.count, &skin, &chosen, &body)
                          : carom_simulation_add_tetrahedra(own.object, vertices.view,
                                                            vertices.count, tetrahedra.view,
                                                            tetrahedra.count, &chosen, &body)))
        return NULL;
    return PyLong_FromUnsignedLongLong(body);
}

FUNCTION(simulation_remove)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    if (!PyArg_ParseTuple(args, "O&O&", to_loan, &own, to_bits, &body)) return NULL;
    return none_after(carom_simulation_remove(own.object, body));
}

FUNCTION(simulation_ignore)
{
    SIMULATION(own);
    carom_body a = CAROM_NO_BODY, b = CAROM_NO_BODY;
    int ignored = 0;
    if (!PyArg_ParseTuple(args, "O&O&O&p", to_loan, &own, to_bits, &a, to_bits, &b, &ignored))
        return NULL;
    return none_after(carom_simulation_ignore(own.object, a, b, ignored));
}

FUNCTION(simulation_set_pair)
{
    SIMULATION(own);
    carom_body a = CAROM_NO_BODY, b = CAROM_NO_BODY;
    double restitution = 0, friction = 0;
    if (!PyArg_ParseTuple(args, "O&O&O&dd", to_loan, &own, to_bits, &a, to_bits, &b, &restitution,
                          &friction))
        return NULL;
    return none_after(carom_simulation_set_pair(own.object, a, b, restitution, friction));
}

FUNCTION(simulation_set_state)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    PyObject *place = NULL;
    carom_pose pose;
    optional_vector velocity = {0}, spin = {0};
    if (!PyArg_ParseTuple(args, "O&O&OO&O&", to_loan, &own, to_bits, &body, &place,
                          to_optional_vector, &velocity, to_optional_vector, &spin) ||
        !to_pose(place, &pose))
        return NULL;
    return none_after(carom_simulation_set_state(own.object, body, place == Py_None ? NULL : &pose,
                                                 velocity.given, spin.given));
}

FUNCTION(simulation_steer)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    carom_pose pose;
    double duration = 0;
    if (!PyArg_ParseTuple(args, "O&O&O&d", to_loan, &own, to_bits, &body, to_pose, &pose,
                          &duration))
        return NULL;
    return none_after(carom_simulation_steer(own.object, body, &pose, duration));
}

FUNCTION(simulation_set_force)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    carom_vec3 force, torque;
    if (!PyArg_ParseTuple(args, "O&O&(ddd)(ddd)", to_loan, &own, to_bits, &body, INTO_XYZ(force),
                          INTO_XYZ(torque)))
        return NULL;
    return none_after(carom_simulation_set_force(own.object, body, force, torque));
}

FUNCTION(simulation_strike)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    carom_vec3 impulse;
    optional_vector point = {0};
    if (!PyArg_ParseTuple(args, "O&O&(ddd)O&", to_loan, &own, to_bits, &body, INTO_XYZ(impulse),
                          to_optional_vector, &point))
        return NULL;
    return none_after(carom_simulation_strike(own.object, body, impulse, point.given));
}

FUNCTION(simulation_hold)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    ROWS(indices, 1);
    ROWS(targets, 3);
    PyObject *given = NULL;
    double duration = 0;
    if (!PyArg_ParseTuple(args, "O&O&O&Od", to_loan, &own, to_bits, &body, to_rows, &indices,
                          &given, &duration) ||
        (given != Py_None && (!to_rows(given, &targets) || !stretch_rows(&targets, indices.count))))
        return NULL;
    return none_after(carom_simulation_hold(own.object, body, indices.view, indices.count,
                                            targets.view, duration));
}

FUNCTION(simulation_let_go)
{
    SIMULATION(own);
    carom_body body = CAROM_NO_BODY;
    ROWS(indices, 1);
    if (!PyArg_ParseTuple(args, "O&O&O&", to_loan, &own, to_bits, &body, to_rows, &indices))
        return NULL;
    return none_after(carom_simulation_let_go(own.object, body, indices.view, indices.count));
}

static bool read_deformable(PyObject *args, loan *own, carom_deformable_info *info)
{
    carom_body body = CAROM_NO_BODY;
    return PyArg_ParseTuple(args, "O&O&", to_loan, own, to_bits, &body) &&
           succeeded(carom_simulation_describe_deformable(own->object, body, info));
}

FUNCTION(simulation_vertices)
{
    SIMULATION(own);
    carom_deformable_info info;
    if (!read_deformable(args, &own, &info)) return NULL;
    return copy_of(info.vertices, info.vertex_count, sizeof *info.vertices);
}

FUNCTION(simulation_deformable)
{
    SIMULATION(own);
    carom_deformable_info info;
    if (!read_deformable(args, &own, &info)) return NULL;
    return Py_BuildValue(
        "NNNNNNd", copy_of(info.vertices, info.vertex_count, sizeof *info.vertices),
        copy_of(info.velocities, info.vertex_count, sizeof *info.velocities),
        copy_of(info.masses, info.vertex_count, sizeof *info.masses),
        copy_of(info.triangles, info.triangle_count, 3 * sizeof(uint32_t)),
        copy_of(info.segments, info.segment_count, 2 * sizeof(uint32_t)),
        copy_of(info.particles, info.particle_count, sizeof(uint32_t)), info.thickness);
}

PyMethodDef body_functions[] = {
    ENTRY(simulation_add),        ENTRY(simulation_add_deformable), ENTRY(simulation_remove),
    ENTRY(simulation_ignore),     ENTRY(simulation_set_pair),       ENTRY(simulation_set_state),
    ENTRY(simulation_steer),      ENTRY(simulation_set_force),      ENTRY(simulation_strike),
    ENTRY(simulation_hold),       ENTRY(simulation_let_go),         ENTRY(simulation_vertices),
    ENTRY(simulation_deformable), ENTRY(simulation_add_solid),      {0}};
