#include "records.h"

#include <structmember.h>

/* Its data is the bytes of a struct, or anything else that the package understands. */
typedef struct record {
    PyObject base;
    PyObject *data;
} record;

/* A descriptor. It reads a double from a record's bytes itself, and leaves all else to its own
 * method `_read`. */
typedef struct reader {
    PyObject base;
    Py_ssize_t end; /* Of the double; 0 if it is of another field. */
} reader;

static PyTypeObject *record_type, *reader_type;

PyObject *new_record(PyObject *type, const void *bytes, size_t size)
{
    if (!PyType_Check(type) || !PyType_IsSubtype((PyTypeObject *)type, record_type))
        return PyErr_Format(PyExc_TypeError, "expected a class of results");
    REFERENCE made = PyType_GenericAlloc((PyTypeObject *)type, 0);
    if (made) ((record *)made)->data = PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size);
    return made && ((record *)made)->data ? Py_NewRef(made) : NULL;
}

static void deallocate_record(PyObject *self)
{
    Py_XDECREF(((record *)self)->data);
    free_instance(self);
}

static PyObject *read_field(PyObject *self, PyObject *owner, PyObject *Py_UNUSED(type))
{
    if (!owner) return Py_NewRef(self);
    LOCK(owner);
    PyObject *data = PyObject_TypeCheck(owner, record_type) ? ((record *)owner)->data : NULL;
    const Py_ssize_t end = ((reader *)self)->end;
    double value = 0;
    if (!data || !PyBytes_CheckExact(data) || end < (Py_ssize_t)sizeof value ||
        end > PyBytes_Size(data))
        return PyObject_CallMethod(self, "_read", "(O)", owner);
    memcpy(&value, PyBytes_AsString(data) + end - sizeof value, sizeof value);
    return PyFloat_FromDouble(value);
}

bool add_record_types(PyObject *module)
{
    static PyMemberDef data[] = {{"_data", T_OBJECT_EX, offsetof(record, data), 0, NULL}, {0}};
    static PyMemberDef end[] = {{"_end", T_PYSSIZET, offsetof(reader, end), 0, NULL}, {0}};
    PyType_Slot record_slots[] = {
        {Py_tp_members, data}, SLOT(Py_tp_dealloc, deallocate_record), {0}};
    PyType_Slot reader_slots[] = {{Py_tp_members, end}, SLOT(Py_tp_descr_get, read_field), {0}};
    const unsigned flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE;
    return add_type(module,
                    &(PyType_Spec){"carom._core.Record", sizeof(record), 0, flags, record_slots},
                    &record_type) &&
           add_type(module,
                    &(PyType_Spec){"carom._core.Reader", sizeof(reader), 0, flags, reader_slots},
                    &reader_type);
}
