/* Scene files, their checks, and the program. Paths come as bytes. */
#include "program.h"
#include "results.h"
#include "shape_object.h"
#include "simulations.h"
#include "work.h"

/* The items of a tuple of paths, and then NULL. */
typedef struct words {
    const char **items;
    size_t count;
} words;

static void free_words(words *list)
{
    PyMem_Free((void *)list->items);
}

#define WORDS(name) SCOPED(free_words) words name = {0}

static int to_words(PyObject *tuple, void *result)
{
    if (!PyTuple_Check(tuple)) return PyErr_Format(PyExc_TypeError, "expected a tuple") != NULL;
    const Py_ssize_t count = PyTuple_Size(tuple);
    words *list = result;
    *list = (words){PyMem_Calloc((size_t)count + 1, sizeof *list->items), (size_t)count};
    if (!list->items) return PyErr_NoMemory() != NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!to_path(PyTuple_GetItem(tuple, i), &list->items[i])) return 0;
    return 1;
}

static void destroy_assembly(carom_assembly **assembly)
{
    carom_assembly_destroy(*assembly);
}

static void destroy_findings(carom_findings **findings)
{
    carom_findings_destroy(*findings);
}

/* Takes over the reference to `list`, and gives it back with the sentences. */
static PyObject *with_warnings(PyObject *list, carom_warnings warnings)
{
    for (size_t i = 0; list && i < warnings.count; i++) {
        REFERENCE text = PyUnicode_DecodeFSDefault(warnings.items[i]);
        if (!text || PyList_Append(list, text) != 0) Py_CLEAR(list);
    }
    return list;
}

/* A shape's address tells which bodies share one. */
static PyObject *describe_member(const carom_assembly *assembly, size_t index)
{
    carom_member own;
    if (!succeeded(carom_assembly_member(assembly, index, &own))) return NULL;
    const carom_quat q = own.pose.rotation;
    return Py_BuildValue("sNN(ddddddd)KKd", own.name, PyLong_FromVoidPtr((void *)own.shape),
                         take_shape(true, carom_shape_retain(own.shape)), XYZ(own.pose.position),
                         q.w, XYZ(q), (unsigned long long)own.groups, (unsigned long long)own.mask,
                         own.padding);
}

FUNCTION(load_scene)
{
    WORDS(paths);
    carom_load_options options = {.size = sizeof options};
    SCOPED(destroy_assembly) carom_assembly *assembly = NULL;
    work job;
    if (!PyArg_ParseTuple(args, "O&p", to_words, &paths, &options.parts) ||
        !WORK(job, carom_load_scene(job.context, paths.items, paths.count, &options, &assembly)))
        return NULL;
    REFERENCE bodies = PyList_New(0);
    for (size_t i = 0; bodies && i < carom_assembly_count(assembly); i++) {
        REFERENCE body = describe_member(assembly, i);
        if (!body || PyList_Append(bodies, body) != 0) return NULL;
    }
    carom_index_pairs ignored = {0};
    const bool ok = bodies && succeeded(carom_assembly_ignored(assembly, &ignored));
    REFERENCE pairs = TAKE_LIST(ok, ignored);
    return pairs ? Py_BuildValue("OON", bodies, pairs,
                                 with_warnings(PyList_New(0), carom_assembly_warnings(assembly)))
                 : NULL;
}

FUNCTION(load_simulation)
{
    const char *path = NULL;
    carom_simulation_file *file = NULL;
    work job;
    PyObject *result = NULL;
    if (PyArg_ParseTuple(args, "O&", to_path, &path) &&
        WORK(job, carom_load_simulation(job.context, path, NULL, &file))) {
        REFERENCE simulation = take_simulation(true, file->simulation);
        file->simulation = NULL;
        if (simulation)
            result = Py_BuildValue(
                "ON", simulation,
                with_warnings(PyList_New(0), carom_assembly_warnings(file->assembly)));
    }
    carom_simulation_file_destroy(file);
    return result;
}

static carom_status write_reports(const carom_findings *found, const char *path, words outputs,
                                  carom_bytes *json)
{
    const char *slash = strrchr(path, '/');
    carom_status status = CAROM_OK;
    for (size_t i = 0; status == CAROM_OK && i < outputs.count; i++)
        status = carom_findings_save(found, slash ? slash + 1 : path, outputs.items[i]);
    return status == CAROM_OK ? carom_findings_encode(found, CAROM_REPORT_JSON, NULL, json)
                              : status;
}

static void free_baseline(carom_baseline **baseline)
{
    carom_free(*baseline);
}

static bool ignore_names(carom_assembly *assembly, words names)
{
    for (size_t i = 0; i + 1 < names.count; i += 2)
        if (!succeeded(carom_assembly_ignore_names(assembly, names.items[i], names.items[i + 1])))
            return false;
    return true;
}

static bool check_formats(words outputs)
{
    for (size_t i = 0; i < outputs.count; i++)
        if (!succeeded(carom_report_format_of(outputs.items[i], &(carom_report_format){0})))
            return false;
    return true;
}

/* Gives the findings as JSON, and the warnings. The tuple of baselines has one path or none. */
FUNCTION(check)
{
    WORDS(paths);
    WORDS(outputs);
    WORDS(ignored);
    WORDS(baselines);
    unsigned threads = 0, against = 0;
    int tolerant = 0;
    double tolerance = 0;
    carom_load_options loading = {.size = sizeof loading};
    carom_check_options options = {.size = sizeof options};
    SCOPED(destroy_assembly) carom_assembly *assembly = NULL;
    SCOPED(destroy_findings) carom_findings *found = NULL;
    SCOPED(free_baseline) carom_baseline *baseline = NULL;
    carom_bytes json = {0};
    work job;
    if (!PyArg_ParseTuple(args, "O&O&O&O&IIppppddd", to_words, &paths, to_words, &outputs, to_words,
                          &ignored, to_words, &baselines, &threads, &against, &loading.parts,
                          &options.self, &options.motion, &tolerant, &tolerance, &options.clearance,
                          &options.duration) ||
        !check_formats(outputs) ||
        (baselines.count > 0 && !WORK(job, carom_load_baseline(baselines.items[0], &baseline))))
        return NULL;
    loading.whole_meshes = options.self;
    loading.against = against;
    options.tolerance = tolerant ? &tolerance : NULL;
    options.baseline = baseline;
    if (!WORK_ON(threads, job,
                 carom_load_scene(job.context, paths.items, paths.count, &loading, &assembly)) ||
        !ignore_names(assembly, ignored))
        return NULL;
    if (carom_assembly_count(assembly) == 1 && !options.self)
        return PyErr_Format(
            PyExc_ValueError,
            "%s is a single body; give a second file, or use parts=True or self=True",
            paths.items[0]);
    const bool ok = WORK_ON(threads, job, carom_check(job.context, assembly, &options, &found)) &&
                    WORK(job, write_reports(found, paths.items[0], outputs, &json));
    REFERENCE text = take_bytes(ok, json);
    return ok && text
               ? Py_BuildValue(
                     "ON", text,
                     with_warnings(with_warnings(PyList_New(0), carom_assembly_warnings(assembly)),
                                   found->warnings))
               : NULL;
}

FUNCTION(program)
{
    WORDS(given);
    if (!PyArg_ParseTuple(args, "O&", to_words, &given)) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const int status = run_program((char *const *)given.items);
    PyEval_RestoreThread(thread);
    return PyErr_Occurred() ? NULL : PyLong_FromLong(status);
}

PyMethodDef scene_file_functions[] = {
    ENTRY(load_scene), ENTRY(load_simulation), ENTRY(check), ENTRY(program), {0}};
