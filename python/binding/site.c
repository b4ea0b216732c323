#include "site.h"

/* The layout of DLPack's DLTensor, with which the struct in a capsule named "dltensor" begins. */
typedef struct dlpack_tensor {
    char *data;
    int32_t device_type, device_id, dimensions;
    uint8_t kind, bits;
    uint16_t lanes;
    const int64_t *shape, *strides; /* Strides count items. NULL if the array is packed. */
    uint64_t byte_offset;
} dlpack_tensor;

enum { DLPACK_CUDA = 2, DLPACK_CUDA_MANAGED = 13 };
enum { DLPACK_INT, DLPACK_UINT, DLPACK_FLOAT };

void release_site(site *held)
{
    carom_context_destroy(held->context);
}

int to_site(PyObject *gpu, void *result)
{
    site *where = result;
    if (gpu == Py_None) return 1;
    REFERENCE queue = PyObject_GetAttrString(gpu, "queue");
    const char *device = NULL;
    PyObject *number = NULL;
    if (!queue || !PyArg_Parse(queue, "(sO!)", &device, &PyLong_Type, &number)) return 0;
    void *stream = PyLong_AsVoidPtr(number);
    where->gpu = gpu;
    return !PyErr_Occurred() && new_context(device, stream, &where->context);
}

/* As the module `struct` writes it; empty if it has no such type. */
static const char *format_of(const dlpack_tensor *tensor)
{
    static const char *const formats[3][4] = {[DLPACK_INT] = {"b", "h", "i", "q"},
                                              [DLPACK_UINT] = {"B", "H", "I", "Q"},
                                              [DLPACK_FLOAT] = {"", "e", "f", "d"}};
    for (int size = 0; size < 4; size++)
        if (tensor->kind <= DLPACK_FLOAT && tensor->lanes == 1 && tensor->bits == 8 << size)
            return formats[tensor->kind][size];
    return "";
}

bool borrow_gpu_array(const site *where, PyObject *object, gpu_array *array)
{
    *array = (gpu_array){0};
    if (!where || !where->gpu) return true;
    REFERENCE capsule = PyObject_CallMethod(where->gpu, "lend", "(O)", object);
    if (capsule == Py_None) return true;
    const dlpack_tensor *tensor = capsule ? PyCapsule_GetPointer(capsule, "dltensor") : NULL;
    if (!tensor) return false;
    if ((tensor->device_type != DLPACK_CUDA && tensor->device_type != DLPACK_CUDA_MANAGED) ||
        tensor->dimensions < 1 || tensor->dimensions > 2)
        return PyErr_Format(PyExc_TypeError, "expected rows of numbers on an NVIDIA GPU") != NULL;

    *array = (gpu_array){.capsule = Py_NewRef(capsule),
                         .data = tensor->data ? tensor->data + tensor->byte_offset : NULL,
                         .item_size = tensor->bits / 8,
                         .dimensions = tensor->dimensions,
                         .format = format_of(tensor)};
    Py_ssize_t packed = 1;
    for (int i = tensor->dimensions; i-- > 0; packed *= array->shape[i]) {
        array->shape[i] = (Py_ssize_t)tensor->shape[i];
        array->strides[i] =
            array->item_size * (tensor->strides ? (Py_ssize_t)tensor->strides[i] : packed);
    }
    return true;
}

PyObject *new_gpu_bytes(const site *where, size_t bytes, void *address)
{
    REFERENCE made = PyObject_CallMethod(where->gpu, "empty", "n", (Py_ssize_t)bytes);
    gpu_array array;
    if (!made || !borrow_gpu_array(where, made, &array)) return NULL;
    REFERENCE capsule = array.capsule;
    if (!capsule || array.dimensions != 1 || array.shape[0] != (Py_ssize_t)bytes)
        return PyErr_Format(PyExc_TypeError, "expected %zu bytes on the GPU", bytes);
    memcpy(address, &array.data, sizeof array.data);
    return Py_NewRef(made);
}
