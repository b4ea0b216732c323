/* The parsers of the Python package: its json, pyexpat and zipfile, through carom._parsers. Each
 * function takes Python's lock for itself, since the readers run without it. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "files/parsers/parsers.h"

#include <math.h>

static void release_lock(const PyGILState_STATE *state)
{
    PyGILState_Release(*state);
}

static void drop_reference(PyObject **object)
{
    Py_XDECREF(*object);
}

/* Both hold until the end of their scope. */
#define IN_PYTHON                                                                                  \
    __attribute__((cleanup(release_lock), unused)) const PyGILState_STATE lock = PyGILState_Ensure()
#define REFERENCE __attribute__((cleanup(drop_reference))) PyObject *

/* Turns the exception into a status. A ValueError tells of damage. Any other but a lack of memory,
 * such as that of Ctrl-C, is left for the package to raise. */
static carom_status failure(void)
{
    const bool memory = PyErr_ExceptionMatches(PyExc_MemoryError);
    if (!memory && !PyErr_ExceptionMatches(PyExc_ValueError))
        return FAIL(CAROM_CANCELLED, "interrupted");
    REFERENCE type = NULL;
    REFERENCE value = NULL;
    REFERENCE trace = NULL;
    PyErr_Fetch(&type, &value, &trace);
    if (memory) return FAIL(CAROM_OUT_OF_MEMORY, "out of memory: no room to parse a file");
    REFERENCE text = PyObject_Str(value);
    REFERENCE bytes = text ? PyUnicode_AsEncodedString(text, "utf-8", "backslashreplace") : NULL;
    PyErr_Clear();
    return FAIL(CAROM_BAD_FILE, "%s", bytes ? PyBytes_AsString(bytes) : "the file is damaged");
}

/* Takes over the reference to `arguments`, which may be NULL after an exception. */
static PyObject *call(const char *name, PyObject *arguments)
{
    REFERENCE owned = arguments;
    REFERENCE module = owned ? PyImport_ImportModule("carom._parsers") : NULL;
    REFERENCE function = module ? PyObject_GetAttrString(module, name) : NULL;
    return function ? PyObject_CallObject(function, owned) : NULL;
}

/* Python gets a copy, since the frames of an exception would outlive the bytes. */
#define BYTES(given) (given).start, (Py_ssize_t)(given).length

static carom_status copy_string(arena *memory, PyObject *string, bool strict, const char **copy,
                                size_t *length)
{
    Py_ssize_t size = 0;
    const char *text = PyUnicode_AsUTF8AndSize(string, &size);
    REFERENCE mended = NULL;
    if (!text || strlen(text) != (size_t)size) {
        PyErr_Clear();
        mended = call("mend_string", Py_BuildValue("(Oi)", string, strict));
        if (!mended || !(text = PyUnicode_AsUTF8AndSize(mended, &size))) return failure();
    }
    *length = (size_t)size;
    return crm_arena_copy(memory, text, *length, copy);
}

static carom_status convert(arena *memory, PyObject *value, bool strict, int depth,
                            json_node *node);

static carom_status convert_items(arena *memory, PyObject *value, bool strict, int depth,
                                  json_node *node)
{
    if (depth == MAX_JSON_DEPTH) return TOO_DEEP_FOR_JSON();
    node->kind = PyList_Check(value) ? JSON_IS_LIST : JSON_IS_OBJECT;
    node->count = (size_t)PyObject_Length(value);
    TRY(ARENA_ALLOCATE(memory, node->items, node->count));
    Py_ssize_t at = 0;
    for (json_node *item = node->items; item < node->items + node->count; item++) {
        PyObject *key = NULL,
                 *own = node->kind == JSON_IS_LIST ? PyList_GetItem(value, at++) : NULL;
        if (!own && PyDict_Next(value, &at, &key, &own))
            TRY(copy_string(memory, key, strict, &item->key, &(size_t){0}));
        TRY(convert(memory, own, strict, depth + 1, item));
    }
    return CAROM_OK;
}

static carom_status convert(arena *memory, PyObject *value, bool strict, int depth, json_node *node)
{
    if (PyFloat_Check(value)) {
        node->number = PyFloat_AsDouble(value);
        node->kind = isfinite(node->number) ? JSON_IS_NUMBER : JSON_IS_NULL;
        return node->kind == JSON_IS_NUMBER || !strict
                   ? CAROM_OK
                   : FAIL(CAROM_BAD_FILE, "a number is NaN, or too large");
    }
    if (PyUnicode_Check(value)) {
        node->kind = JSON_IS_STRING;
        return copy_string(memory, value, strict, &node->text, &node->count);
    }
    if (PyList_Check(value) || PyDict_Check(value))
        return convert_items(memory, value, strict, depth, node);
    node->kind = value == Py_True ? JSON_IS_TRUE : value == Py_False ? JSON_IS_FALSE : JSON_IS_NULL;
    return CAROM_OK;
}

carom_status crm_parse_json(arena *memory, span text, bool strict, json_node *root)
{
    IN_PYTHON;
    REFERENCE document = call("parse_json", Py_BuildValue("(s#i)", BYTES(text), strict));
    if (document) return convert(memory, document, strict, 0, root);
    if (!PyErr_ExceptionMatches(PyExc_RecursionError)) return failure();
    PyErr_Clear();
    return TOO_DEEP_FOR_JSON();
}

struct xml_parser {
    PyObject *expat;
    xml_handlers handlers;
    carom_status status; /* Of the handler that raised an exception to stop the parser. */
    LIST(const char *) attributes;
};

static PyObject *outcome(xml_parser *own, carom_status status)
{
    if ((own->status = status) == CAROM_OK) Py_RETURN_NONE;
    PyErr_SetNone(PyExc_StopIteration);
    return NULL;
}

/* The parser gives only valid Unicode, so only a lack of memory can fail this. */
static carom_status as_span(PyObject *string, span *text)
{
    Py_ssize_t size = 0;
    text->start = PyUnicode_AsUTF8AndSize(string, &size);
    text->length = (size_t)size;
    return text->start ? CAROM_OK : failure();
}

static carom_status start_element(xml_parser *own, PyObject *name, PyObject *attributes)
{
    const size_t count = (size_t)PyList_Size(attributes);
    span text;
    TRY(LIST_RESERVE(&own->attributes, count + 1));
    for (size_t i = 0; i < count; i++) {
        TRY(as_span(PyList_GetItem(attributes, (Py_ssize_t)i), &text));
        own->attributes.items[i] = text.start;
    }
    own->attributes.items[count] = NULL;
    TRY(as_span(name, &text));
    return own->handlers.start(own->handlers.user, text.start, own->attributes.items);
}

#define HANDLER(name) static PyObject *name(PyObject *capsule, PyObject *args)
#define ARGUMENT(index) PyTuple_GetItem(args, index)

HANDLER(on_start)
{
    xml_parser *own = PyCapsule_GetPointer(capsule, NULL);
    return outcome(own, start_element(own, ARGUMENT(0), ARGUMENT(1)));
}

HANDLER(on_text)
{
    xml_parser *own = PyCapsule_GetPointer(capsule, NULL);
    span text;
    const carom_status status = as_span(ARGUMENT(0), &text);
    return outcome(own, status == CAROM_OK ? own->handlers.text(own->handlers.user, text) : status);
}

HANDLER(on_end)
{
    (void)args;
    xml_parser *own = PyCapsule_GetPointer(capsule, NULL);
    return outcome(own, own->handlers.end(own->handlers.user));
}

HANDLER(on_entity)
{
    xml_parser *own = PyCapsule_GetPointer(capsule, NULL);
    return outcome(own, own->handlers.entity(own->handlers.user, ARGUMENT(2) == Py_None));
}

HANDLER(on_skipped)
{
    span name;
    const carom_status status = as_span(ARGUMENT(0), &name);
    return outcome(PyCapsule_GetPointer(capsule, NULL),
                   status == CAROM_OK ? UNDEFINED_ENTITY(name.start) : status);
}

carom_status crm_xml_open(xml_handlers handlers, xml_parser **parser)
{
    static PyMethodDef methods[] = {{"StartElementHandler", on_start, METH_VARARGS, NULL},
                                    {"CharacterDataHandler", on_text, METH_VARARGS, NULL},
                                    {"EndElementHandler", on_end, METH_VARARGS, NULL},
                                    {"EntityDeclHandler", on_entity, METH_VARARGS, NULL},
                                    {"SkippedEntityHandler", on_skipped, METH_VARARGS, NULL}};
    TRY(ALLOCATE(*parser, 1));
    IN_PYTHON;
    **parser = (xml_parser){.expat = call("open_xml", PyTuple_New(0)), .handlers = handlers};
    REFERENCE capsule = (*parser)->expat ? PyCapsule_New(*parser, NULL, NULL) : NULL;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        REFERENCE handler = capsule ? PyCFunction_New(&methods[i], capsule) : NULL;
        if (!handler || PyObject_SetAttrString((*parser)->expat, methods[i].ml_name, handler) != 0)
            return failure();
    }
    return CAROM_OK;
}

carom_status crm_xml_feed(xml_parser *parser, span piece, bool last)
{
    IN_PYTHON;
    REFERENCE done = call("feed_xml", Py_BuildValue("(Oy#i)", parser->expat, BYTES(piece), last));
    if (done || parser->status == CAROM_OK) return done ? CAROM_OK : failure();
    PyErr_Clear();
    return parser->status;
}

size_t crm_xml_line(const xml_parser *parser)
{
    IN_PYTHON;
    REFERENCE line = PyObject_GetAttrString(parser->expat, "CurrentLineNumber");
    if (!line) PyErr_Clear();
    return line ? PyLong_AsSize_t(line) : 0;
}

void crm_xml_close(xml_parser *parser)
{
    if (!parser) return;
    IN_PYTHON;
    Py_XDECREF(parser->expat);
    carom_free((void *)parser->attributes.items);
    carom_free(parser);
}

carom_status crm_zip_open(arena *memory, span bytes, zip_archive *archive)
{
    IN_PYTHON;
    *archive = (zip_archive){.handle = call("open_zip", Py_BuildValue("(y#)", BYTES(bytes)))};
    REFERENCE entries = archive->handle ? call("list_zip", PyTuple_Pack(1, archive->handle)) : NULL;
    if (!entries) return failure();
    archive->count = (size_t)PyList_Size(entries);
    TRY(ARENA_ALLOCATE(memory, archive->entries, archive->count));
    for (size_t i = 0; i < archive->count; i++) {
        PyObject *name = NULL;
        unsigned long long size = 0;
        if (!PyArg_ParseTuple(PyList_GetItem(entries, (Py_ssize_t)i), "UK", &name, &size))
            return failure();
        archive->entries[i].size = size;
        TRY(copy_string(memory, name, false, &archive->entries[i].name, &(size_t){0}));
    }
    return CAROM_OK;
}

carom_status crm_zip_read(const zip_archive *archive, size_t entry, char *content)
{
    IN_PYTHON;
    const Py_ssize_t size = (Py_ssize_t)archive->entries[entry].size;
    REFERENCE done =
        call("read_zip", Py_BuildValue("(OnN)", archive->handle, (Py_ssize_t)entry,
                                       PyMemoryView_FromMemory(content, size, PyBUF_WRITE)));
    return done ? CAROM_OK : failure();
}

void crm_zip_close(zip_archive *archive)
{
    IN_PYTHON;
    Py_XDECREF((PyObject *)archive->handle);
}

carom_status crm_convert_cad(arena *memory, const char *kind, span bytes, span *glb)
{
    IN_PYTHON;
    REFERENCE made = call("convert_cad", Py_BuildValue("(sy#)", kind, BYTES(bytes)));
    if (!made) return failure();
    glb->length = (size_t)PyBytes_Size(made);
    return crm_arena_copy(memory, PyBytes_AsString(made), glb->length, &glb->start);
}
