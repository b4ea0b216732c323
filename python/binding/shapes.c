/* Making shapes, and reading them back. */
#include "poses.h"
#include "results.h"
#include "shape_object.h"
#include "work.h"

FUNCTION(make_primitive)
{
    int type = 0;
    double lengths[3] = {0};
    carom_shape *shape = NULL;
    if (!PyArg_ParseTuple(args, "i|ddd", &type, lengths, lengths + 1, lengths + 2)) return NULL;
    const size_t count = (size_t)PyTuple_Size(args) - 1;
    const bool ok =
        succeeded(carom_primitive_create((carom_shape_type)type, lengths, count, &shape));
    return take_shape(ok, shape);
}

FUNCTION(make_convex)
{
    ROWS(points, 3);
    carom_shape *shape = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&", to_rows, &points) &&
                    WORK(job, carom_convex_build(job.context, points.view, points.count, &shape));
    return take_shape(ok, shape);
}

FUNCTION(make_mesh)
{
    ROWS(vertices, 3);
    ROWS(triangles, 3);
    carom_mesh_options options = {.size = sizeof options};
    carom_shape *shape = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&O&i(ddd)", to_rows, &vertices, to_rows, &triangles,
                                     &options.fill, INTO_XYZ(options.scale)) &&
                    WORK(job, carom_mesh_create(job.context, vertices.view, vertices.count,
                                                triangles.view, triangles.count, &options, &shape));
    return take_shape(ok, shape);
}

FUNCTION(make_compound)
{
    PyObject *shapes = NULL;
    packed poses = {.item_size = sizeof(carom_pose)};
    if (!PyArg_ParseTuple(args, "O!O&", &PyTuple_Type, &shapes, to_packed, &poses)) return NULL;
    carom_part *parts = NULL;
    REFERENCE room = new_array(poses.count, sizeof *parts, &parts);
    for (size_t i = 0; room && i < poses.count; i++) {
        PyObject *part = PyTuple_GetItem(shapes, (Py_ssize_t)i);
        if (!part || !to_shape(part, &parts[i].shape)) return NULL;
        parts[i].pose = ((const carom_pose *)poses.items)[i];
    }
    carom_shape *shape = NULL;
    work job;
    const bool ok =
        room && WORK(job, carom_compound_build(job.context, parts, poses.count, &shape));
    return take_shape(ok, shape);
}

FUNCTION(fit_boxes)
{
    const carom_shape *mesh = NULL;
    size_t count = 0;
    carom_shape *boxes = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&O&", to_shape, &mesh, to_count, &count) &&
                    WORK(job, carom_fit_boxes(job.context, mesh, count, &boxes));
    return take_shape(ok, boxes);
}

FUNCTION(shape_info)
{
    const carom_shape *shape = only_shape(args);
    if (!shape) return NULL;
    const carom_aabb box = carom_shape_bounds(shape);
    return Py_BuildValue("i((ddd)(ddd))n", (int)carom_shape_type_of(shape), XYZ(box.lower),
                         XYZ(box.upper), (Py_ssize_t)carom_shape_memory(shape));
}

FUNCTION(mass)
{
    const carom_shape *shape = only_shape(args);
    carom_mass found;
    work job;
    if (!shape || !WORK(job, carom_shape_mass(shape, &found))) return NULL;
    return Py_BuildValue("d(ddd)N", found.volume, XYZ(found.center_of_mass),
                         copy_of(found.inertia, 9, sizeof(double)));
}

FUNCTION(primitive_info)
{
    const carom_shape *shape = only_shape(args);
    carom_primitive_info info;
    if (!shape || !succeeded(carom_primitive_describe(shape, &info))) return NULL;
    return Py_BuildValue("dd(ddd)(ddd)", info.radius, info.length, XYZ(info.size), XYZ(info.radii));
}

FUNCTION(convex_info)
{
    const carom_shape *shape = only_shape(args);
    carom_convex_info info;
    if (!shape || !succeeded(carom_convex_describe(shape, &info))) return NULL;
    size_t corners = 0;
    for (uint32_t i = 0; i < info.face_count; i++) corners += info.faces[i].count;
    return Py_BuildValue("NNNI", copy_of(info.vertices, info.vertex_count, sizeof *info.vertices),
                         copy_of(info.faces, info.face_count, sizeof *info.faces),
                         copy_of(info.corners, corners, sizeof *info.corners), info.dimension);
}

static const carom_shape *only_mesh(PyObject *args, carom_mesh_info *info)
{
    const carom_shape *shape = only_shape(args);
    return shape && succeeded(carom_mesh_describe(shape, info)) ? shape : NULL;
}

FUNCTION(mesh_info)
{
    carom_mesh_info info;
    if (!only_mesh(args, &info)) return NULL;
    return Py_BuildValue("ddIIINNiI", info.area, info.volume, info.triangles, info.vertices,
                         info.shells, PyBool_FromLong(info.closed), PyBool_FromLong(info.solid),
                         (int)info.fill, info.holes);
}

FUNCTION(mesh_arrays)
{
    carom_mesh_info info;
    const carom_shape *mesh = only_mesh(args, &info);
    const carom_vec3 *vertices = NULL;
    const uint32_t *triangles = NULL;
    if (!mesh || !succeeded(carom_mesh_arrays(mesh, &vertices, &triangles))) return NULL;
    return Py_BuildValue("NN", copy_of(vertices, info.vertices, sizeof *vertices),
                         copy_of(triangles, info.triangles, 3 * sizeof *triangles));
}

FUNCTION(mesh_shells)
{
    carom_mesh_info info;
    const carom_shape *mesh = only_mesh(args, &info);
    uint32_t *shells = NULL;
    REFERENCE result = mesh ? new_array(info.triangles, sizeof *shells, &shells) : NULL;
    return result && succeeded(carom_mesh_shells(mesh, shells)) ? Py_NewRef(result) : NULL;
}

FUNCTION(self_intersections)
{
    const carom_shape *mesh = only_shape(args);
    carom_index_pairs pairs = {0};
    work job;
    const bool ok = mesh && WORK(job, carom_mesh_self_intersections(job.context, mesh, &pairs));
    return TAKE_LIST(ok, pairs);
}

/* Each part's shape, the shape's address, by which repeats are known, and its pose. */
FUNCTION(compound_parts)
{
    const carom_shape *compound = only_shape(args);
    const carom_part *parts = NULL;
    size_t count = 0;
    if (!compound || !succeeded(carom_compound_parts(compound, &parts, &count))) return NULL;
    REFERENCE list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        REFERENCE part =
            Py_BuildValue("NNN", take_shape(true, carom_shape_retain(parts[i].shape)),
                          PyLong_FromVoidPtr((void *)parts[i].shape), pose_tuple(&parts[i].pose));
        if (!part || PyList_Append(list, part) != 0) return NULL;
    }
    return Py_XNewRef(list);
}

PyMethodDef shape_functions[] = {ENTRY(make_primitive),
                                 ENTRY(make_convex),
                                 ENTRY(make_mesh),
                                 ENTRY(make_compound),
                                 ENTRY(fit_boxes),
                                 ENTRY(shape_info),
                                 ENTRY(mass),
                                 ENTRY(primitive_info),
                                 ENTRY(convex_info),
                                 ENTRY(mesh_info),
                                 ENTRY(mesh_arrays),
                                 ENTRY(mesh_shells),
                                 ENTRY(self_intersections),
                                 ENTRY(compound_parts),
                                 {0}};
