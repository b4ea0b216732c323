#include "shape_object.h"

typedef struct shape_object {
    PyObject base;
    carom_shape *shape;
} shape_object;

static PyTypeObject *shape_type;

const carom_shape *shape_in(PyObject *object)
{
    return PyObject_TypeCheck(object, shape_type) ? ((shape_object *)object)->shape : NULL;
}

int to_shape(PyObject *object, void *shape)
{
    const carom_shape *found = *(const carom_shape **)shape = shape_in(object);
    if (found) return 1;
    if (PyObject_TypeCheck(object, shape_type))
        PyErr_SetString(PyExc_TypeError, "the shape was never initialised");
    else
        PyErr_Format(PyExc_TypeError, "expected a carom shape, but got %R", Py_TYPE(object));
    return 0;
}

PyObject *take_shape(bool ok, carom_shape *shape)
{
    PyObject *object = ok ? PyType_GenericAlloc(shape_type, 0) : NULL;
    if (object)
        ((shape_object *)object)->shape = shape;
    else
        carom_shape_release(shape);
    return object;
}

/* Shares the shape of another object. */
static int initialise(PyObject *self, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    const carom_shape *shape = NULL;
    if (!PyArg_ParseTuple(args, "O&:Shape", to_shape, &shape)) return -1;
    LOCK(self);
    if (shape_in(self)) {
        PyErr_SetString(PyExc_TypeError, "a shape cannot be changed; make a new one");
        return -1;
    }
    ((shape_object *)self)->shape = carom_shape_retain(shape);
    return 0;
}

static void deallocate(PyObject *self)
{
    carom_shape_release(((shape_object *)self)->shape);
    free_instance(self);
}

bool add_shape_type(PyObject *module)
{
    PyType_Slot slots[] = {SLOT(Py_tp_init, initialise), SLOT(Py_tp_dealloc, deallocate), {0}};
    PyType_Spec spec = {"carom._core.Shape", sizeof(shape_object), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    return add_type(module, &spec, &shape_type);
}

void release_side(side *held)
{
    PyMem_Free((void *)held->posed.shapes);
    release_rows(&held->poses);
}

bool read_side(PyObject *pair, size_t count, side *held)
{
    PyObject *shapes = NULL;
    if (!PyArg_ParseTuple(pair, "OO&", &shapes, to_rows, &held->poses) ||
        !stretch_rows(&held->poses, count))
        return false;
    held->posed.poses = held->poses.view;
    if (!PyTuple_Check(shapes)) return to_shape(shapes, &held->posed.shape);
    if ((size_t)PyTuple_Size(shapes) != count) {
        PyErr_Format(PyExc_ValueError, "expected %zu shapes", count);
        return false;
    }
    const carom_shape **each = PyMem_Calloc(count, sizeof(const carom_shape *));
    held->posed.shapes = each;
    if (!each) return PyErr_NoMemory() != NULL;
    for (size_t i = 0; i < count; i++)
        if (!to_shape(PyTuple_GetItem(shapes, (Py_ssize_t)i), &each[i])) return false;
    return true;
}
