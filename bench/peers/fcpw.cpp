/* No package has FCPW's headers, so this embeds Python and calls its module. One call takes all the
 * points, already in FCPW's own form, so none of the time is Python's. */
#include "library.h"

#include <Python.h>

#include <stdexcept>

#include <dlfcn.h>
#include <sched.h>

namespace
{

constexpr char script[] = R"py(
import sys
sys.path.insert(0, folder)
import importlib.metadata, fcpw, numpy

def rows(data, kind):
    return numpy.frombuffer(data, kind).reshape(-1, 3)

def version():
    return importlib.metadata.version("fcpw") + " (Python module)"

class Trial:
    def __init__(self, vertices, triangles, points, tree):
        self.scene = fcpw.scene_3D()
        self.scene.set_object_count(1)
        self.scene.set_object_vertices(numpy.asfortranarray(rows(vertices, "f8"), "f4"), 0)
        self.scene.set_object_triangles(numpy.asfortranarray(rows(triangles, "u4"), "i4"), 0)
        self.scene.build(getattr(fcpw.aggregate_type, tree), True)
        self.points = numpy.asfortranarray(rows(points, "f8"), "f4")
        self.limits = numpy.full(len(self.points), numpy.inf, "f4")
        self.found = fcpw.interaction_3D_list()

    def run(self):
        self.scene.find_closest_points(self.points, self.limits, self.found)

    def answers(self):
        return numpy.array([each.d for each in self.found], "f8").tobytes()
)py";

using Object = std::unique_ptr<PyObject, void (*)(PyObject *)>;

Object checked(PyObject *result)
{
    if (result) return {result, Py_DecRef};
    PyErr_Print();
    throw std::runtime_error("FCPW's module failed");
}

/* Runs the script once, and returns its names. */
PyObject *script_module()
{
    static PyObject *const module = [] {
        /* Python's extensions expect its symbols to be global, and ours are private. */
        Dl_info python;
        if (dladdr(reinterpret_cast<void *>(Py_DecRef), &python))
            dlopen(python.dli_fname, RTLD_NOW | RTLD_GLOBAL);
        /* Idle threads of NumPy's would be charged to whoever is being timed. */
        setenv("OPENBLAS_NUM_THREADS", "1", 1);
        PyConfig config;
        PyConfig_InitIsolatedConfig(&config);
        PyConfig_SetBytesString(&config, &config.program_name, BENCH_PYTHON);
        const PyStatus status = Py_InitializeFromConfig(&config);
        PyConfig_Clear(&config);
        if (PyStatus_Exception(status)) throw std::runtime_error("Python could not start");
        PyObject *main = PyImport_AddModule("__main__"), *names = PyModule_GetDict(main);
        PyModule_AddStringConstant(main, "folder", BENCH_FCPW_FOLDER);
        checked(PyRun_String(script, Py_file_input, names, names));
        return main;
    }();
    return module;
}

template <class Row> Object bytes_of(const std::vector<Row> &rows)
{
    return checked(PyBytes_FromStringAndSize(reinterpret_cast<const char *>(rows.data()),
                                             Py_ssize_t(rows.size() * sizeof(Row))));
}

class PointTrial : public Trial
{
  public:
    PointTrial(const ClosestPoints &problem, const char *tree)
        : trial(checked(PyObject_CallMethod(
              script_module(), "Trial", "OOOs", bytes_of(problem.mesh.vertices).get(),
              bytes_of(problem.mesh.triangles).get(), bytes_of(problem.points).get(), tree)))
    {
    }
    /* The call always starts threads. They are kept on one processor, and their times add up. */
    void run() override
    {
        cpu_set_t all, one;
        sched_getaffinity(0, sizeof all, &all);
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
        PyObject *result = PyObject_CallMethod(trial.get(), "run", nullptr);
        sched_setaffinity(0, sizeof all, &all);
        checked(result);
    }
    Answers answers() const override
    {
        const Object bytes = checked(PyObject_CallMethod(trial.get(), "answers", nullptr));
        Answers distances(size_t(PyBytes_Size(bytes.get())) / sizeof(double));
        memcpy(distances.data(), PyBytes_AsString(bytes.get()), distances.size() * sizeof(double));
        return distances;
    }

  private:
    Object trial;
};

class Fcpw : public Library
{
  public:
    std::string version() const override
    {
        return PyUnicode_AsUTF8(
            checked(PyObject_CallMethod(script_module(), "version", nullptr)).get());
    }
    Settings closest_points(const ClosestPoints &problem) const override
    {
        if (problem.with_sign) return {};
        Settings settings;
        for (const char *tree : {"bvh_surface_area", "bvh_overlap_surface_area", "bvh_volume",
                                 "bvh_longest_axis_center"})
            settings.push_back(setting<PointTrial>(tree, problem, tree));
        return settings;
    }
};

} // namespace

const Library *bench_peer()
{
    static const Fcpw peer;
    return &peer;
}
