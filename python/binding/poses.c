#include "poses.h"

#include "arrays.h"
#include "results.h"
#include "work.h"

static pose_reading from_numbers(const double *n, Py_ssize_t count, carom_pose *pose)
{
    *pose = (carom_pose){{n[0], n[1], n[2]}, {.w = 1}};
    if (count == 7) pose->rotation = (carom_quat){n[3], n[4], n[5], n[6]};
    return POSE_READ;
}

/* No Python code runs in the loop, so a list cannot change under it. */
static pose_reading from_items(PyObject *items, Py_ssize_t count,
                               PyObject *(*item_at)(PyObject *, Py_ssize_t), carom_pose *pose)
{
    double numbers[7];
    if (count != 3 && count != 7) return POSE_OF_ANOTHER_FORM;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = item_at(items, i);
        if (!PyLong_CheckExact(item) && !PyFloat_Check(item)) return POSE_OF_ANOTHER_FORM;
        numbers[i] = PyLong_CheckExact(item) ? PyLong_AsDouble(item) : PyFloat_AsDouble(item);
        if (numbers[i] != -1 || !PyErr_Occurred()) continue;
        PyErr_Clear();
        return POSE_OF_ANOTHER_FORM;
    }
    return from_numbers(numbers, count, pose);
}

static pose_reading from_buffer(const Py_buffer *buffer, const char *name, carom_pose *pose)
{
    carom_element type = CAROM_F32;
    if (!element_of(buffer, &type) || type != CAROM_F64) return POSE_OF_ANOTHER_FORM;
    const Py_ssize_t *shape = buffer->shape, *strides = buffer->strides;
    const char *start = buffer->buf;
    double numbers[16];
    if (buffer->ndim == 1 && (shape[0] == 3 || shape[0] == 7)) {
        for (Py_ssize_t i = 0; i < shape[0]; i++)
            memcpy(&numbers[i], start + i * strides[0], sizeof *numbers);
        return from_numbers(numbers, shape[0], pose);
    }
    if (buffer->ndim != 2 || shape[0] != 4 || shape[1] != 4) return POSE_OF_ANOTHER_FORM;
    for (Py_ssize_t i = 0; i < 16; i++)
        memcpy(&numbers[i], start + i / 4 * strides[0] + i % 4 * strides[1], sizeof *numbers);
    if (carom_pose_from_matrix(numbers, pose) == CAROM_OK) return POSE_READ;
    PyErr_Format(PyExc_ValueError, "%s: %s", name, carom_last_error());
    return POSE_FAILED;
}

pose_reading read_pose(PyObject *object, const char *name, carom_pose *pose)
{
    if (object == Py_None) return from_numbers((double[3]){0}, 3, pose);
    if (PyTuple_CheckExact(object))
        return from_items(object, PyTuple_Size(object), PyTuple_GetItem, pose);
    if (PyList_CheckExact(object))
        return from_items(object, PyList_Size(object), PyList_GetItem, pose);
    if (!PyObject_CheckBuffer(object)) return POSE_OF_ANOTHER_FORM;
    Py_buffer buffer;
    if (PyObject_GetBuffer(object, &buffer, PyBUF_RECORDS_RO) != 0) {
        PyErr_Clear();
        return POSE_OF_ANOTHER_FORM;
    }
    const pose_reading reading = from_buffer(&buffer, name, pose);
    PyBuffer_Release(&buffer);
    return reading;
}

int to_pose(PyObject *object, void *pose)
{
    const pose_reading reading = read_pose(object, "pose", pose);
    if (reading == POSE_OF_ANOTHER_FORM) PyErr_SetString(PyExc_TypeError, "expected one pose");
    return reading == POSE_READ;
}

PyObject *pose_tuple(const carom_pose *pose)
{
    return Py_BuildValue("ddddddd", XYZ(pose->position), pose->rotation.w, XYZ(pose->rotation));
}

typedef carom_status conversion(const double *from, double *to);

static carom_status matrix_to_pose(const double *from, double *to)
{
    return carom_pose_from_matrix(from, (carom_pose *)to);
}

static carom_status pose_to_matrix(const double *from, double *to)
{
    return carom_pose_to_matrix((const carom_pose *)from, to);
}

/* Gives the converted rows, or else the index of the first bad one and the cause. */
static PyObject *convert_rows(PyObject *args, conversion *convert, int from_width, size_t to_width)
{
    ROWS(given, from_width);
    double *out = NULL, row[16];
    if (!PyArg_ParseTuple(args, "O&", to_rows, &given)) return NULL;
    if (given.view.type != CAROM_F64) return PyErr_Format(PyExc_TypeError, "expected doubles");
    REFERENCE result = new_array(given.count, to_width * sizeof *out, &out);
    if (!result) return NULL;

    size_t done = 0;
    PyThreadState *thread = given.count > 1000 ? PyEval_SaveThread() : NULL;
    for (; done < given.count; done++) {
        memcpy(row, (const char *)given.view.data + (ptrdiff_t)done * given.view.stride,
               (size_t)from_width * sizeof *row);
        if (convert(row, out + done * to_width) != CAROM_OK) break;
    }
    if (thread) PyEval_RestoreThread(thread);
    return done == given.count ? Py_NewRef(result)
                               : Py_BuildValue("ns", (Py_ssize_t)done, carom_last_error());
}

FUNCTION(poses_from_matrices)
{
    return convert_rows(args, matrix_to_pose, 16, 7);
}

FUNCTION(matrices_from_poses)
{
    return convert_rows(args, pose_to_matrix, 7, 16);
}

/* The seven numbers of a pose that read_pose() can read, or None. */
FUNCTION(plain_pose)
{
    PyObject *object = NULL;
    const char *name = NULL;
    carom_pose pose;
    if (!PyArg_ParseTuple(args, "Os", &object, &name)) return NULL;
    const pose_reading reading = read_pose(object, name, &pose);
    if (reading == POSE_FAILED) return NULL;
    return reading == POSE_READ ? pose_tuple(&pose) : Py_NewRef(Py_None);
}

PyMethodDef pose_functions[] = {
    ENTRY(poses_from_matrices), ENTRY(matrices_from_poses), ENTRY(plain_pose), {0}};
