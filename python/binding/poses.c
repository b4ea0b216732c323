#include "poses.h"

#include "arrays.h"
#include "plain.h"
#include "results.h"
#include "work.h"

pose_reading read_pose(PyObject *object, const char *name, carom_pose *pose)
{
    *pose = (carom_pose){.rotation.w = 1};
    if (object == Py_None) return POSE_READ;
    double n[MATRIX_NUMBERS];
    const size_t count = read_numbers(object, n);
    if (count == MATRIX_NUMBERS) {
        if (carom_pose_from_matrix(n, pose) == CAROM_OK) return POSE_READ;
        PyErr_Format(PyExc_ValueError, "%s: %s", name, carom_last_error());
        return POSE_FAILED;
    }
    if (count != 3 && count != 7) return POSE_OF_ANOTHER_FORM;
    pose->position = (carom_vec3){n[0], n[1], n[2]};
    if (count == 7) pose->rotation = (carom_quat){n[3], n[4], n[5], n[6]};
    return POSE_READ;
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
