/* Results that go out: a struct as bytes, a list as a bytearray, and a batch as a dict of those. */
#ifndef PYTHON_RESULTS_H
#define PYTHON_RESULTS_H

#include "binding.h"

typedef enum layout_id {
    SEPARATION,
    BODY_SEPARATION,
    BODY_PAIR,
    CONTACT,
    NEAR_PAIR,
    NEAREST,
    RAY_HIT,
    ESTIMATE,
    CONVEX_FACE,
    IMPACT,
    BODY_IMPACT,
    FEATURE_PAIR,
    CROSSING,
    BODY_STATE,
    EVENT,
    BODY_CONTACT,
    ENERGY,
    COLLISION_REPORT,
    ROBOT_GAP,
    ROBOT_CONTACT
} layout_id;

/* For each struct, the arguments of the NumPy dtype that reads it. */
PyObject *describe_layouts(void);

/* Room for `count` items, not yet filled in. `items` is the address of a pointer to set. */
PyObject *new_array(size_t count, size_t item_size, void *items);

/* Makes an array for each field in the tuple `names`, and points the library's `columns` at them.
 */
PyObject *new_columns(layout_id layout, PyObject *names, size_t count, void *columns);

PyObject *copy_of(const void *items, size_t count, size_t item_size);

/* Frees the items of one of the library's lists, and gives a copy of them if `ok`. */
PyObject *take_items(bool ok, void *items, size_t count, size_t item_size);

/* The same for a file, as bytes. */
PyObject *take_bytes(bool ok, carom_bytes bytes);

#define TAKE_LIST(ok, list) take_items((ok), (list).items, (list).count, sizeof *(list).items)
#define BYTES_OF(record) PyBytes_FromStringAndSize((const char *)&(record), sizeof(record))

/* The arguments for "(ddd)", to read a vector or to build one. */
#define XYZ(v) (v).x, (v).y, (v).z
#define INTO_XYZ(v) &(v).x, &(v).y, &(v).z

#endif
