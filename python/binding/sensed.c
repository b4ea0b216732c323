/* Point clouds, voxels and height fields. */
#include "results.h"
#include "shape_object.h"
#include "work.h"

typedef carom_status constructor(carom_context *context, carom_view rows, size_t count,
                                 double length, carom_shape **shape);

static PyObject *make_from_places(PyObject *args, constructor *create)
{
    ROWS(places, 3);
    double length = 0;
    carom_shape *shape = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&d", to_rows, &places, &length) &&
                    WORK(job, create(job.context, places.view, places.count, length, &shape));
    return take_shape(ok, shape);
}

FUNCTION(make_point_cloud)
{
    return make_from_places(args, carom_point_cloud_create);
}

FUNCTION(make_voxels)
{
    return make_from_places(args, carom_voxels_create);
}

FUNCTION(make_height_field)
{
    ROWS(heights, 1);
    size_t row_count = 0, columns = 0;
    double cell = 0, bottom = 0;
    PyObject *given = NULL;
    if (!PyArg_ParseTuple(args, "O&(O&O&)dO", to_rows, &heights, to_count, &row_count, to_count,
                          &columns, &cell, &given) ||
        (given != Py_None && !PyArg_Parse(given, "d", &bottom)))
        return NULL;
    if ((double)row_count * (double)columns != (double)heights.count)
        return PyErr_Format(PyExc_ValueError, "expected a height for each node");
    carom_shape *field = NULL;
    work job;
    const bool ok =
        WORK(job, carom_height_field_create(job.context, heights.view, row_count, columns, cell,
                                            given == Py_None ? NULL : &bottom, &field));
    return take_shape(ok, field);
}

FUNCTION(cloud_info)
{
    const carom_shape *cloud = only_shape(args);
    carom_point_cloud_info info;
    if (!cloud || !succeeded(carom_point_cloud_describe(cloud, &info))) return NULL;
    return Py_BuildValue("nd", (Py_ssize_t)info.count, info.radius);
}

FUNCTION(cloud_points)
{
    const carom_shape *cloud = only_shape(args);
    carom_point_cloud_info info;
    if (!cloud || !succeeded(carom_point_cloud_describe(cloud, &info))) return NULL;
    return copy_of(info.points, info.count, sizeof *info.points);
}

FUNCTION(voxels_info)
{
    const carom_shape *voxels = only_shape(args);
    carom_voxels_info info;
    if (!voxels || !succeeded(carom_voxels_describe(voxels, &info))) return NULL;
    return Py_BuildValue("nd", (Py_ssize_t)info.count, info.cell);
}

FUNCTION(voxels_cells)
{
    const carom_shape *voxels = only_shape(args);
    carom_voxels_info info;
    if (!voxels || !succeeded(carom_voxels_describe(voxels, &info))) return NULL;
    return copy_of(info.cells, info.count, 3 * sizeof *info.cells);
}

FUNCTION(height_field_info)
{
    const carom_shape *field = only_shape(args);
    carom_height_field_info info;
    if (!field || !succeeded(carom_height_field_describe(field, &info))) return NULL;
    return Py_BuildValue("nndd", (Py_ssize_t)info.rows, (Py_ssize_t)info.columns, info.cell,
                         info.bottom);
}

FUNCTION(height_field_heights)
{
    const carom_shape *field = only_shape(args);
    carom_height_field_info info;
    if (!field || !succeeded(carom_height_field_describe(field, &info))) return NULL;
    double *heights = NULL;
    REFERENCE result = new_array(info.rows * info.columns, sizeof *heights, &heights);
    const char *row = info.heights.data;
    for (size_t i = 0; result && i < info.rows * info.columns; i++)
        memcpy(&heights[i], row + (ptrdiff_t)i * info.heights.stride, sizeof *heights);
    return Py_XNewRef(result);
}

PyMethodDef sensed_functions[] = {ENTRY(make_point_cloud),     ENTRY(make_voxels),
                                  ENTRY(make_height_field),    ENTRY(cloud_info),
                                  ENTRY(cloud_points),         ENTRY(voxels_info),
                                  ENTRY(voxels_cells),         ENTRY(height_field_info),
                                  ENTRY(height_field_heights), {0}};
