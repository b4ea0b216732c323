/* Where a call's arrays are: on the host, or on a GPU in the arrays of PyTorch or CuPy.
 *
 * Those are borrowed by DLPack. The caller's library also makes the results, so that its own rules
 * for streams decide when their memory is used again. */
#ifndef PYTHON_SITE_H
#define PYTHON_SITE_H

#include "work.h"

/* Zeroed, it is the host. */
typedef struct site {
    PyObject *gpu;          /* A carom._gpu.Gpu, which is borrowed. */
    carom_context *context; /* On that GPU and the caller's stream, for this call alone. */
} site;

void release_site(site *held);

#define SITE(name) SCOPED(release_site) site name = {0}

/* For a Gpu, or None. */
int to_site(PyObject *gpu, void *result);

/* Like WORK(), with the site's context if it has one. */
#define WORK_AT(where, job, call) (begin_work(&(job), (where)->context) && end_work(&(job), (call)))

/* Describes an array of one or two dimensions on the site's GPU, as a buffer would. */
typedef struct gpu_array {
    PyObject *capsule; /* Keeps it in place. */
    char *data;
    Py_ssize_t shape[2], strides[2], item_size;
    int dimensions;
    const char *format;
} gpu_array;

/* Leaves `capsule` NULL for anything that is not on a GPU. Returns false after an exception. */
bool borrow_gpu_array(const site *where, PyObject *object, gpu_array *array);

/* A new array of bytes on the site's GPU. `address` is that of a pointer to set. */
PyObject *new_gpu_bytes(const site *where, size_t bytes, void *address);

#endif
