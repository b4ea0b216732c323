#include "results.h"

enum { MOST_FIELDS = 17 };

typedef struct field {
    const char *name, *dtype;
    size_t offset, size;
    size_t column; /* The offset of its pointer in the struct of columns; 0 if it has none. */
} field;

/* Indices are read as signed, which makes CAROM_NO_INDEX -1. */
#define REAL "f8"
#define VECTOR "3f8"
#define INDEX "i4"
#define WIDE "i8"

/* NOLINTBEGIN(bugprone-macro-parentheses): these take the names of members. */
#define PLACE(type, member) offsetof(type, member), sizeof(((type *)NULL)->member)
#define FIELD(type, name, dtype)                                                                   \
    {                                                                                              \
#name, dtype, PLACE(type, name), 0                                                         \
    }
#define WITHIN(type, outer, name, dtype)                                                           \
    {                                                                                              \
#name, dtype, PLACE(type, outer.name), 0                                                   \
    }
#define COLUMN(type, name, dtype)                                                                  \
    {                                                                                              \
#name, dtype, PLACE(type, name), offsetof(type##_columns, name)                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define SEPARATION_FIELDS(F)                                                                       \
    F(distance, REAL), F(lower, REAL), F(upper, REAL), F(normal, VECTOR), F(point_a, VECTOR),      \
        F(point_b, VECTOR), F(deepest, VECTOR), F(part_a, INDEX), F(part_b, INDEX),                \
        F(triangle_a, INDEX), F(triangle_b, INDEX), F(flags, INDEX), F(u, REAL), F(v, REAL)
#define OF_SEPARATION(name, dtype) COLUMN(carom_separation, name, dtype)
#define OF_BODY_SEPARATION(name, dtype) WITHIN(carom_body_separation, separation, name, dtype)

#define IMPACT_FIELDS(F)                                                                           \
    F(time, REAL), F(distance, REAL), F(normal, VECTOR), F(point_a, VECTOR), F(point_b, VECTOR),   \
        F(part_a, INDEX), F(part_b, INDEX), F(triangle_a, INDEX), F(triangle_b, INDEX),            \
        F(flags, INDEX)
#define OF_IMPACT(name, dtype) FIELD(carom_impact, name, dtype)
#define OF_BODY_IMPACT(name, dtype) WITHIN(carom_body_impact, impact, name, dtype)
#define OF_FEATURES(name, dtype) FIELD(carom_feature_pair, name, dtype)
#define OF_STATE(name, dtype) FIELD(carom_body_state, name, dtype)
#define OF_EVENT(name, dtype) FIELD(carom_event, name, dtype)
#define OF_BODY_CONTACT(name, dtype) FIELD(carom_body_contact, name, dtype)
#define OF_ENERGY(name, dtype) FIELD(carom_energy, name, dtype)
#define OF_REPORT(name) FIELD(carom_collision_report, name, WIDE)

/* clang-format off */
static const struct layout {
    const char *name;
    size_t size;
    field fields[MOST_FIELDS];
} layouts[] = {
    [SEPARATION] = {"separation", sizeof(carom_separation), {SEPARATION_FIELDS(OF_SEPARATION)}},
    [BODY_SEPARATION] = {"body_separation", sizeof(carom_body_separation), {
        SEPARATION_FIELDS(OF_BODY_SEPARATION),
        WITHIN(carom_body_separation, bodies, user_a, WIDE), WITHIN(carom_body_separation, bodies, user_b, WIDE)}},
    [BODY_PAIR] = {"body_pair", sizeof(carom_body_pair), {
        FIELD(carom_body_pair, a, "u8"), FIELD(carom_body_pair, b, "u8"),
        FIELD(carom_body_pair, user_a, WIDE), FIELD(carom_body_pair, user_b, WIDE)}},
    [CONTACT] = {"contact", sizeof(carom_contact), {
        FIELD(carom_contact, point_a, VECTOR), FIELD(carom_contact, point_b, VECTOR),
        FIELD(carom_contact, normal, VECTOR), FIELD(carom_contact, distance, REAL),
        FIELD(carom_contact, id, "u8"), FIELD(carom_contact, row, WIDE),
        FIELD(carom_contact, patch, INDEX),
        FIELD(carom_contact, part_a, INDEX), FIELD(carom_contact, part_b, INDEX),
        FIELD(carom_contact, triangle_a, INDEX), FIELD(carom_contact, triangle_b, INDEX)}},
    [NEAR_PAIR] = {"near_pair", sizeof(carom_near_pair), {
        FIELD(carom_near_pair, a, INDEX), FIELD(carom_near_pair, b, INDEX),
        FIELD(carom_near_pair, distance, REAL),
        FIELD(carom_near_pair, point_a, VECTOR), FIELD(carom_near_pair, point_b, VECTOR)}},
    [NEAREST] = {"nearest", sizeof(carom_nearest), {
        COLUMN(carom_nearest, distance, REAL), COLUMN(carom_nearest, gradient, VECTOR),
        COLUMN(carom_nearest, closest, VECTOR), COLUMN(carom_nearest, user, WIDE),
        COLUMN(carom_nearest, part, INDEX), COLUMN(carom_nearest, triangle, INDEX),
        {"unsigned_distance", REAL, PLACE(carom_nearest, distance),
         offsetof(carom_nearest_columns, unsigned_distance)}}},
    [RAY_HIT] = {"ray_hit", sizeof(carom_ray_hit), {
        COLUMN(carom_ray_hit, distance, REAL), COLUMN(carom_ray_hit, point, VECTOR),
        COLUMN(carom_ray_hit, normal, VECTOR), COLUMN(carom_ray_hit, user, WIDE),
        COLUMN(carom_ray_hit, part, INDEX), COLUMN(carom_ray_hit, triangle, INDEX)}},
    [ESTIMATE] = {"estimate", sizeof(carom_estimate), {
        FIELD(carom_estimate, lower, REAL), FIELD(carom_estimate, tests, WIDE),
        FIELD(carom_estimate, collides, "?"), FIELD(carom_estimate, complete, "?")}},
    [CONVEX_FACE] = {"convex_face", sizeof(carom_convex_face), {
        FIELD(carom_convex_face, normal, VECTOR),
        FIELD(carom_convex_face, first, INDEX), FIELD(carom_convex_face, count, INDEX)}},
    [IMPACT] = {"impact", sizeof(carom_impact), {IMPACT_FIELDS(OF_IMPACT)}},
    [BODY_IMPACT] = {"body_impact", sizeof(carom_body_impact), {
        IMPACT_FIELDS(OF_BODY_IMPACT),
        WITHIN(carom_body_impact, bodies, user_a, WIDE),
        WITHIN(carom_body_impact, bodies, user_b, WIDE)}},
    [FEATURE_PAIR] = {"feature_pair", sizeof(carom_feature_pair), {
        OF_FEATURES(time, REAL), OF_FEATURES(distance, REAL), OF_FEATURES(normal, VECTOR),
        OF_FEATURES(point, VECTOR), OF_FEATURES(weights, "4f8"), OF_FEATURES(vertices, "4i4"),
        OF_FEATURES(count_a, INDEX), OF_FEATURES(kind, INDEX), OF_FEATURES(flags, INDEX),
        OF_FEATURES(triangle_a, INDEX), OF_FEATURES(triangle_b, INDEX), OF_FEATURES(part_b, INDEX)}},
    [CROSSING] = {"crossing", sizeof(carom_crossing), {
        FIELD(carom_crossing, edge, "2i4"), FIELD(carom_crossing, element, "3i4"),
        FIELD(carom_crossing, edge_triangle, INDEX), FIELD(carom_crossing, element_triangle, INDEX),
        FIELD(carom_crossing, edge_is_other, INDEX)}},
    [BODY_STATE] = {"body_state", sizeof(carom_body_state), {
        OF_STATE(pose, "7f8"), OF_STATE(velocity, VECTOR), OF_STATE(angular_velocity, VECTOR),
        OF_STATE(center_of_mass, VECTOR), OF_STATE(mass, REAL), OF_STATE(body, "u8"),
        OF_STATE(order, WIDE), OF_STATE(kind, INDEX), OF_STATE(asleep, INDEX), OF_STATE(sensor, INDEX),
        OF_STATE(vertex_count, WIDE)}},
    [EVENT] = {"event", sizeof(carom_event), {
        WITHIN(carom_event, bodies, user_a, WIDE), WITHIN(carom_event, bodies, user_b, WIDE),
        OF_EVENT(time, REAL), OF_EVENT(point, VECTOR), OF_EVENT(normal, VECTOR),
        OF_EVENT(impulse, REAL), OF_EVENT(distance, REAL), OF_EVENT(kind, INDEX)}},
    [BODY_CONTACT] = {"body_contact", sizeof(carom_body_contact), {
        WITHIN(carom_body_contact, bodies, user_a, WIDE),
        WITHIN(carom_body_contact, bodies, user_b, WIDE),
        OF_BODY_CONTACT(point, VECTOR), OF_BODY_CONTACT(normal, VECTOR),
        OF_BODY_CONTACT(force, VECTOR), OF_BODY_CONTACT(distance, REAL)}},
    [ENERGY] = {"energy", sizeof(carom_energy), {
        OF_ENERGY(kinetic, REAL), OF_ENERGY(potential, REAL), OF_ENERGY(elastic, REAL),
        OF_ENERGY(momentum, VECTOR), OF_ENERGY(angular_momentum, VECTOR)}},
    [COLLISION_REPORT] = {"collision_report", sizeof(carom_collision_report), {
        OF_REPORT(contacts), OF_REPORT(impacts), OF_REPORT(rounds), OF_REPORT(zones),
        OF_REPORT(zone_vertices), OF_REPORT(crossings)}},
    [ROBOT_GAP] = {"robot_gap", sizeof(carom_robot_gap), {
        WITHIN(carom_robot_gap, pair, a, "u4"), WITHIN(carom_robot_gap, pair, b, "u4"),
        WITHIN(carom_robot_gap, pair, user, WIDE), FIELD(carom_robot_gap, distance, REAL),
        FIELD(carom_robot_gap, lower, REAL), FIELD(carom_robot_gap, upper, REAL),
        FIELD(carom_robot_gap, normal, VECTOR), FIELD(carom_robot_gap, point_a, VECTOR),
        FIELD(carom_robot_gap, point_b, VECTOR)}},
    [ROBOT_CONTACT] = {"robot_contact", sizeof(carom_robot_contact), {
        FIELD(carom_robot_contact, time, REAL)}},
};
/* clang-format on */

static bool put(PyObject *dict, const char *key, PyObject *stolen)
{
    REFERENCE value = stolen;
    return value && PyDict_SetItemString(dict, key, value) == 0;
}

PyObject *describe_layouts(void)
{
    REFERENCE all = PyDict_New();
    for (const struct layout *layout = layouts; all && layout < layouts + COUNT_OF(layouts);
         layout++) {
        REFERENCE fields = PyDict_New();
        for (const field *f = layout->fields; fields && f->name; f++)
            if (!put(fields, f->name, Py_BuildValue("sn", f->dtype, (Py_ssize_t)f->offset)))
                return NULL;
        if (!put(all, layout->name, Py_BuildValue("On", fields, (Py_ssize_t)layout->size)))
            return NULL;
    }
    return Py_XNewRef(all);
}

PyObject *new_array(size_t count, size_t item_size, void *items)
{
    if (count > PY_SSIZE_T_MAX / 2 / item_size) return PyErr_NoMemory();
    /* In two steps, since Python 3.11 mishandles a bytearray that it failed to allocate. */
    REFERENCE array = PyByteArray_FromStringAndSize(NULL, 0);
    if (!array || PyByteArray_Resize(array, (Py_ssize_t)(count * item_size)) != 0) return NULL;
    const char *start = count > 0 ? PyByteArray_AsString(array) : NULL;
    memcpy(items, &start, sizeof start);
    return Py_NewRef(array);
}

PyObject *new_columns(layout_id layout, PyObject *names, size_t count, void *columns)
{
    REFERENCE arrays = PyDict_New();
    for (const field *f = layouts[layout].fields; arrays && f->name; f++) {
        REFERENCE name = PyUnicode_FromString(f->name);
        const int wanted = name ? PySequence_Contains(names, name) : -1;
        if (wanted < 0) return NULL;
        if (wanted && f->column &&
            !put(arrays, f->name, new_array(count, f->size, (char *)columns + f->column)))
            return NULL;
    }
    return Py_XNewRef(arrays);
}

PyObject *copy_of(const void *items, size_t count, size_t item_size)
{
    void *room = NULL;
    PyObject *array = new_array(count, item_size, &room);
    if (room) memcpy(room, items, count * item_size);
    return array;
}

PyObject *take_items(bool ok, void *items, size_t count, size_t item_size)
{
    PyObject *copy = ok ? copy_of(items, count, item_size) : NULL;
    carom_free(items);
    return copy;
}

PyObject *take_bytes(bool ok, carom_bytes bytes)
{
    PyObject *copy =
        ok ? PyBytes_FromStringAndSize((const char *)bytes.items, (Py_ssize_t)bytes.count) : NULL;
    carom_free(bytes.items);
    return copy;
}
