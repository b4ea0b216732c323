/* A scene that any threads may share with no lock.
 *
 * A query holds the scene's current version, and works on it without the GIL. A change that finds
 * the version in use goes to a copy, which becomes the current one. So nobody waits: not a progress
 * callback that moves a body, nor the child of a fork whose other threads are gone. */
#ifndef PYTHON_SCENE_OBJECT_H
#define PYTHON_SCENE_OBJECT_H

#include "binding.h"

bool add_scene_type(PyObject *module);
bool is_scene(PyObject *object);

typedef struct held_scene {
    PyObject *owner, *version;
    const carom_scene *scene;
} held_scene;

void release_scene(held_scene *held);

#define HELD_SCENE(name) SCOPED(release_scene) held_scene name = {0}

int to_held_scene(PyObject *object, void *held);

/* A converter for (groups, mask, padding, user). */
int to_body_options(PyObject *tuple, void *result);

/* Valid until Python code next runs. NULL after raising an exception. */
carom_scene *scene_to_change(PyObject *object);

#endif
