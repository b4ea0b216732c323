#include "records.h"
#include "results.h"
#include "scene_object.h"
#include "shape_object.h"
#include "work.h"

PyObject *shared_state;

FUNCTION(instruction_set)
{
    return PyArg_ParseTuple(args, "") ? PyUnicode_FromString(carom_instruction_set()) : NULL;
}

/* The number of each type of shape, by its keyword. The numbers have no gaps. */
static bool add_type_numbers(PyObject *module)
{
    REFERENCE types = PyDict_New();
    for (carom_shape_type type = CAROM_SPHERE; types && carom_shape_type_keyword(type); type++) {
        REFERENCE number = PyLong_FromLong(type);
        if (!number || PyDict_SetItemString(types, carom_shape_type_keyword(type), number) < 0)
            return false;
    }
    return types && PyModule_AddObjectRef(module, "SHAPE_TYPES", types) == 0;
}

static bool add_constants(PyObject *module)
{
#define CONSTANT(name)                                                                             \
    {                                                                                              \
#name, CAROM_##name                                                                        \
    }
    static const struct {
        const char *name;
        long value;
    } constants[] = {CONSTANT(FILL_AUTO),
                     CONSTANT(FILL_SOLID),
                     CONSTANT(FILL_SURFACE),
                     CONSTANT(WIDE_BOUNDS),
                     CONSTANT(BEYOND_CUTOFF),
                     CONSTANT(DEPTH_UNKNOWN),
                     CONSTANT(NOT_CONVERGED),
                     CONSTANT(STARTS_IN_CONTACT),
                     CONSTANT(VERTEX_VERTEX),
                     CONSTANT(VERTEX_EDGE),
                     CONSTANT(VERTEX_FACE),
                     CONSTANT(EDGE_EDGE),
                     CONSTANT(ELEMENT_SHAPE),
                     CONSTANT(BODY_FIXED),
                     CONSTANT(BODY_DYNAMIC),
                     CONSTANT(BODY_DEFORMABLE),
                     CONSTANT(EVENT_IMPACT),
                     CONSTANT(EVENT_CONTACT_BEGINS),
                     CONSTANT(EVENT_CONTACT_ENDS),
                     CONSTANT(EVENT_STARTED_OVERLAPPING),
                     CONSTANT(EVENT_CRUSHED),
                     CONSTANT(EVENT_TOO_MANY_IMPACTS),
                     CONSTANT(EVENT_CROSSED),
                     CONSTANT(EVENT_PASSED_THROUGH),
                     CONSTANT(MAX_THREADS),

                     {"CACHE_BYTES", sizeof(carom_cache)}};
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) != 0)
            return false;
    REFERENCE layouts = describe_layouts();
    return PyModule_AddObjectRef(module, "LAYOUTS", layouts) == 0 &&
           PyModule_AddStringConstant(module, "VERSION", carom_version()) == 0;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyMethodDef own_functions[] = {ENTRY(instruction_set), {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "carom._core", .m_size = -1,
                                     .m_methods = own_functions};
    PyMethodDef *const lists[] = {
        arrangement_functions, body_functions,       bounds_functions,
        file_functions,        impact_functions,     pair_functions,
        pose_functions,        probe_functions,      replay_functions,
        response_functions,    robot_functions,      robot_object_functions,
        sensed_functions,      scene_functions,      scene_file_functions,
        shape_functions,       simulation_functions, stand_in_functions,
        surface_functions,     work_functions,       NULL};
    REFERENCE module = PyModule_Create(&definition);
    if (!shared_state) shared_state = Py_XNewRef(module);
#ifdef Py_GIL_DISABLED
    if (module && PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) != 0) return NULL;
#endif
    for (size_t i = 0; module && lists[i]; i++)
        if (PyModule_AddFunctions(module, lists[i]) != 0) return NULL;
    if (!module || !add_shape_type(module) || !add_type_numbers(module) ||
        !add_scene_type(module) || !add_record_types(module) || !add_conflict_error(module) ||
        !add_file_array_type(module) || !add_constants(module))
        return NULL;
    return Py_NewRef(module);
}
