#include "scene_object.h"

#include "work.h"

typedef struct scene_object {
    PyObject base;
    PyObject *version; /* A capsule; NULL until it is needed. */
    size_t readers;    /* Of that version. Without the GIL, its count of references is not exact. */
} scene_object;

static PyTypeObject *scene_type;

bool is_scene(PyObject *object)
{
    return PyObject_TypeCheck(object, scene_type);
}

static void destroy_version(PyObject *capsule)
{
    carom_scene_destroy(PyCapsule_GetPointer(capsule, NULL));
}

static carom_scene *current_scene(PyObject *object, bool alone)
{
    if (!is_scene(object)) {
        PyErr_Format(PyExc_TypeError, "expected a carom.Scene, but got %R", Py_TYPE(object));
        return NULL;
    }
    scene_object *own = (scene_object *)object;
    PyObject *old = own->version;
    carom_scene *scene = old ? PyCapsule_GetPointer(old, NULL) : NULL, *made = NULL;
    if (old && (!alone || own->readers == 0)) return scene;
    if (!succeeded(old ? carom_scene_copy(scene, &made) : carom_scene_create(&made))) return NULL;
    PyObject *version = PyCapsule_New(made, NULL, destroy_version);
    if (!version) {
        carom_scene_destroy(made);
        return NULL;
    }
    own->version = version;
    own->readers = 0;
    Py_XDECREF(old);
    return made;
}

int to_held_scene(PyObject *object, void *held)
{
    LOCK(shared_state);
    const carom_scene *scene = current_scene(object, false);
    if (!scene) return 0;
    scene_object *own = (scene_object *)object;
    own->readers++;
    *(held_scene *)held = (held_scene){Py_NewRef(object), Py_NewRef(own->version), scene};
    return 1;
}

void release_scene(held_scene *held)
{
    if (!held->owner) return;
    LOCK(shared_state);
    scene_object *own = (scene_object *)held->owner;
    if (own->version == held->version) own->readers--;
    Py_DECREF(held->version);
    Py_DECREF(held->owner);
}

carom_scene *scene_to_change(PyObject *object)
{
    return current_scene(object, true);
}

FUNCTION(scene_copy)
{
    HELD_SCENE(held);
    if (!PyArg_ParseTuple(args, "O&", to_held_scene, &held)) return NULL;
    REFERENCE twin = PyType_GenericAlloc(scene_type, 0);
    if (!twin) return NULL;
    ((scene_object *)twin)->version = Py_NewRef(held.version);
    ((scene_object *)twin)->readers = 1; /* The original, so the twin takes a copy. */
    return scene_to_change(twin) ? Py_NewRef(twin) : NULL;
}

static void deallocate(PyObject *self)
{
    Py_XDECREF(((scene_object *)self)->version);
    free_instance(self);
}

bool add_scene_type(PyObject *module)
{
    PyType_Slot slots[] = {SLOT(Py_tp_dealloc, deallocate), {0}};
    PyType_Spec spec = {"carom._core.Scene", sizeof(scene_object), 0, Py_TPFLAGS_DEFAULT, slots};
    static PyMethodDef functions[] = {ENTRY(scene_copy), {0}};
    return add_type(module, &spec, &scene_type) && PyModule_AddFunctions(module, functions) == 0;
}
