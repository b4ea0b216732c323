/* Mesh files and saved shapes. Paths come as bytes. */
#include "results.h"
#include "shape_object.h"
#include "work.h"

/* One of a mesh file's arrays, as a buffer. To copy them would take as long as to read a binary
 * file. */
typedef struct file_array {
    PyObject base;
    PyObject *owner; /* The capsule of the file. */
    void *items;
    Py_ssize_t size;
} file_array;

static PyTypeObject *array_type;

static int get_buffer(PyObject *self, Py_buffer *view, int flags)
{
    const file_array *array = (file_array *)self;
    return PyBuffer_FillInfo(view, self, array->items, array->size, false, flags);
}

static void deallocate_array(PyObject *self)
{
    Py_DECREF(((file_array *)self)->owner);
    free_instance(self);
}

bool add_file_array_type(PyObject *module)
{
    PyType_Slot slots[] = {
        SLOT(Py_bf_getbuffer, get_buffer), SLOT(Py_tp_dealloc, deallocate_array), {0}};
    PyType_Spec spec = {"carom._core.FileArray", sizeof(file_array), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    return add_type(module, &spec, &array_type);
}

static PyObject *array_in(PyObject *owner, const void *items, size_t count, size_t item_size)
{
    file_array *array = (file_array *)PyType_GenericAlloc(array_type, 0);
    if (!array) return NULL;
    array->owner = Py_NewRef(owner);
    array->items = (void *)items;
    array->size = (Py_ssize_t)(count * item_size);
    return &array->base;
}

static void destroy_file(PyObject *capsule)
{
    carom_mesh_file_destroy(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *contents_of(PyObject *owner)
{
    const carom_mesh_file *file = PyCapsule_GetPointer(owner, NULL);
    REFERENCE names = PyList_New(0);
    for (size_t i = 0; names && i < file->part_count; i++) {
        const char *text = file->part_names[i];
        REFERENCE name = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
        if (!name || PyList_Append(names, name) != 0) return NULL;
    }
    return Py_BuildValue(
        "NNONdN", array_in(owner, file->vertices, file->vertex_count, 3 * sizeof(double)),
        array_in(owner, file->triangles, file->triangle_count, 3 * sizeof(uint32_t)), names,
        array_in(owner, file->triangle_parts, file->triangle_count, sizeof(uint32_t)),
        file->rounding,
        file->tetrahedra
            ? array_in(owner, file->tetrahedra, file->tetrahedron_count, 4 * sizeof(uint32_t))
            : PyByteArray_FromStringAndSize(NULL, 0));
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
    REFERENCE owner = ok ? PyCapsule_New(file, NULL, destroy_file) : NULL;
    if (!owner) carom_mesh_file_destroy(file);
    return owner ? contents_of(owner) : NULL;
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
