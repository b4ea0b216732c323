#include "arrays.h"

void release_rows(rows *held)
{
    if (held->buffer.obj) PyBuffer_Release(&held->buffer);
}

bool element_of(const Py_buffer *buffer, carom_element *type)
{
    static const struct {
        const char *codes;
        Py_ssize_t size;
    } elements[] = {[CAROM_F64] = {"d", 8},  [CAROM_F32] = {"f", 4},  [CAROM_U16] = {"H", 2},
                    [CAROM_U32] = {"IL", 4}, [CAROM_I32] = {"il", 4}, [CAROM_U64] = {"LQ", 8},
                    [CAROM_I64] = {"lq", 8}};
    const char *code = buffer->format ? buffer->format : "B";
    if (*code == '@' || *code == '=' || *code == (PY_LITTLE_ENDIAN ? '<' : '>')) code++;
    if (!code[0] || code[1] || !buffer->strides) return false;
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        *type = (carom_element)i;
        if (buffer->itemsize == elements[i].size && strchr(elements[i].codes, *code)) return true;
    }
    return false;
}

static int hold(PyObject *array, int dimensions, rows *held)
{
    Py_buffer *buffer = &held->buffer;
    if (PyObject_GetBuffer(array, buffer, PyBUF_RECORDS_RO) != 0) return 0;
    const int last = dimensions - 1;
    if (buffer->ndim != dimensions || !element_of(buffer, &held->view.type) ||
        buffer->shape[last] != held->columns ||
        (held->columns > 1 && buffer->len > 0 && buffer->strides[last] != buffer->itemsize)) {
        PyErr_Format(PyExc_TypeError, "expected %d dimensions, with rows of %d adjacent numbers",
                     dimensions, held->columns);
        return 0;
    }
    held->view.data = buffer->buf;
    held->view.stride = buffer->strides[last - 1];
    held->count = (size_t)buffer->shape[0];
    return 1;
}

int to_rows(PyObject *array, void *result)
{
    return hold(array, 2, result);
}

int to_layers(PyObject *array, void *result)
{
    return hold(array, 3, result);
}

bool stretch_rows(rows *held, size_t count)
{
    if (held->count == 1) held->view.stride = 0;
    if (held->count == 1 || held->count == count) return true;
    PyErr_Format(PyExc_ValueError, "expected %zu rows, but there are %zu", count, held->count);
    return false;
}

int to_count(PyObject *number, void *result)
{
    const Py_ssize_t count = PyNumber_AsSsize_t(number, PyExc_ValueError);
    *(size_t *)result = (size_t)count;
    if (count < 0 && !PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, "the count is negative");
    return count >= 0;
}

int to_bits(PyObject *number, void *bits)
{
    *(uint64_t *)bits = PyLong_AsUnsignedLongLong(number);
    return !PyErr_Occurred();
}

/* The format "y" would also take buffers that do not end in a null character. */
int to_path(PyObject *bytes, void *result)
{
    return PyBytes_AsStringAndSize(bytes, result, NULL) == 0;
}

int to_packed(PyObject *bytes, void *result)
{
    packed *list = result;
    list->items = PyBytes_AsString(bytes);
    if (list->items) list->count = (size_t)PyBytes_Size(bytes) / list->item_size;
    return list->items != NULL;
}

int to_matrix(PyObject *bytes, void *matrix)
{
    packed given = {.item_size = sizeof(double[3][3])};
    if (!to_packed(bytes, &given)) return 0;
    if (given.count != 1) return PyErr_Format(PyExc_TypeError, "expected one matrix") != NULL;
    memcpy(matrix, given.items, given.item_size);
    return 1;
}
