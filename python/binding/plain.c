#include "plain.h"

#include "arrays.h"

bool read_number(PyObject *object, double *number)
{
    if (!PyLong_CheckExact(object) && !PyFloat_Check(object)) return false;
    *number = PyLong_CheckExact(object) ? PyLong_AsDouble(object) : PyFloat_AsDouble(object);
    if (*number != -1 || !PyErr_Occurred()) return true;
    PyErr_Clear();
    return false;
}

/* No Python code runs in the loop, so a list cannot change under it. */
static size_t from_items(PyObject *items, Py_ssize_t count,
                         PyObject *(*item_at)(PyObject *, Py_ssize_t), double *numbers)
{
    if (count > MOST_IN_A_VECTOR) return 0;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!read_number(item_at(items, i), &numbers[i])) return 0;
    return (size_t)count;
}

static double element_at(const char *place, carom_element type)
{
#define READ(c_type)                                                                               \
    {                                                                                              \
        c_type value;                                                                              \
        memcpy(&value, place, sizeof value);                                                       \
        return (double)value;                                                                      \
    }
    switch (type) {
    case CAROM_F32: READ(float)
    case CAROM_U16: READ(uint16_t)
    case CAROM_U32: READ(uint32_t)
    case CAROM_I32: READ(int32_t)
    case CAROM_U64: READ(uint64_t)
    case CAROM_I64: READ(int64_t)
    default: READ(double)
    }
#undef READ
}

static size_t from_buffer(const Py_buffer *buffer, double *numbers)
{
    carom_element type = CAROM_F64;
    if (!element_of(buffer, &type)) return 0;
    const Py_ssize_t *shape = buffer->shape, *strides = buffer->strides;
    const char *start = buffer->buf;
    if (buffer->ndim == 1 && shape[0] <= MOST_IN_A_VECTOR) {
        for (Py_ssize_t i = 0; i < shape[0]; i++)
            numbers[i] = element_at(start + i * strides[0], type);
        return (size_t)shape[0];
    }
    if (buffer->ndim != 2 || shape[0] != 4 || shape[1] != 4) return 0;
    for (Py_ssize_t i = 0; i < MATRIX_NUMBERS; i++)
        numbers[i] = element_at(start + i / 4 * strides[0] + i % 4 * strides[1], type);
    return MATRIX_NUMBERS;
}

/* A masked array's buffer hides its mask. The look-up is slow, so the last type to pass is kept. */
static bool may_be_masked(PyObject *array)
{
    static _Thread_local PyObject *unmasked;
    if ((PyObject *)Py_TYPE(array) == unmasked) return false;
    if (PyObject_HasAttrString(array, "mask")) return true;
    PyObject *old = unmasked;
    unmasked = Py_NewRef((PyObject *)Py_TYPE(array));
    Py_XDECREF(old);
    return false;
}

size_t read_numbers(PyObject *object, double numbers[MATRIX_NUMBERS])
{
    if (PyTuple_CheckExact(object))
        return from_items(object, PyTuple_Size(object), PyTuple_GetItem, numbers);
    if (PyList_CheckExact(object)) {
        LOCK(object);
        return from_items(object, PyList_Size(object), PyList_GetItem, numbers);
    }
    if (!PyObject_CheckBuffer(object) || may_be_masked(object)) return 0;
    Py_buffer buffer;
    if (PyObject_GetBuffer(object, &buffer, PyBUF_RECORDS_RO) != 0) {
        PyErr_Clear();
        return 0;
    }
    const size_t count = from_buffer(&buffer, numbers);
    PyBuffer_Release(&buffer);
    return count;
}

bool read_vector(PyObject *object, carom_vec3 *vector)
{
    double numbers[MATRIX_NUMBERS];
    if (read_numbers(object, numbers) != 3) return false;
    *vector = (carom_vec3){numbers[0], numbers[1], numbers[2]};
    return true;
}
