/* Mesh files and saved shapes. Paths come as bytes. */
#include "results.h"
#include "shape_object.h"
#include "work.h"

static PyObject *contents_of(const carom_mesh_file *file)
{
    REFERENCE names = PyList_New(0);
    for (size_t i = 0; names && i < file->part_count; i++) {
        const char *text = file->part_names[i];
        REFERENCE name = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
        if (!name || PyList_Append(names, name) != 0) return NULL;
    }
    return Py_BuildValue(
        "NNONd", copy_of(file->vertices, file->vertex_count, 3 * sizeof(double)),
        copy_of(file->triangles, file->triangle_count, 3 * sizeof(uint32_t)), names,
        copy_of(file->triangle_parts, file->triangle_count, sizeof(uint32_t)), file->rounding);
}

/* From a path, or from a name and the file's bytes. */
FUNCTION(read_mesh)
{
    const char *name = NULL;
    packed bytes = {.item_size = 1};
    carom_mesh_file *file = NULL;
    work job;
    const bool ok =
        PyArg_ParseTuple(args, "O&|O&", to_path, &name, to_packed, &bytes) &&
        WORK(job, bytes.items ? carom_parse_mesh(job.context, bytes.items, bytes.count, name, &file)
                              : carom_read_mesh(job.context, name, &file));
    PyObject *contents = ok ? contents_of(file) : NULL;
    carom_mesh_file_destroy(file);
    return contents;
}

FUNCTION(load_mesh)
{
    const char *path = NULL;
    carom_mesh_options options = {.size = sizeof options};
    carom_shape *shape = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&i(ddd)", to_path, &path, &options.fill,
                                     INTO_XYZ(options.scale)) &&
                    WORK(job, carom_load_mesh(job.context, path, &options, &shape));
    return take_shape(ok, shape);
}

FUNCTION(encode)
{
    const carom_shape *shape = NULL;
    carom_bytes bytes = {0};
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&", to_shape, &shape) &&
                    WORK(job, carom_shape_encode(shape, &bytes));
    return take_bytes(ok, bytes);
}

FUNCTION(decode)
{
    packed bytes = {.item_size = 1};
    carom_shape *shape = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&", to_packed, &bytes) &&
                    WORK(job, carom_shape_decode(job.context, bytes.items, bytes.count, &shape));
    return take_shape(ok, shape);
}

FUNCTION(save)
{
    const carom_shape *shape = NULL;
    const char *path = NULL;
    work job;
    if (!PyArg_ParseTuple(args, "O&O&", to_shape, &shape, to_path, &path) ||
        !WORK(job, carom_shape_save(shape, path)))
        return NULL;
    Py_RETURN_NONE;
}

FUNCTION(load)
{
    const char *path = NULL;
    carom_shape *shape = NULL;
    work job;
    const bool ok = PyArg_ParseTuple(args, "O&", to_path, &path) &&
                    WORK(job, carom_shape_load(job.context, path, &shape));
    return take_shape(ok, shape);
}

PyMethodDef file_functions[] = {ENTRY(read_mesh),
                                ENTRY(load_mesh),
                                ENTRY(encode),
                                ENTRY(decode),
                                ENTRY(save),
                                ENTRY(load),
                                {0}};
