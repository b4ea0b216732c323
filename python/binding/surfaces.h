/* The elements of a deforming surface, as they come in. */
#ifndef PYTHON_SURFACES_H
#define PYTHON_SURFACES_H

#include "arrays.h"

#define SURFACE_KIND "surface"

typedef struct held_elements {
    carom_elements elements;
    rows lists[3];
} held_elements;

void release_elements(held_elements *held);

#define ELEMENTS(name) SCOPED(release_elements) held_elements name = {0}

/* For (triangles, segments, particles). */
int to_elements(PyObject *tuple, void *result);

#endif
