/* Questions about two posed shapes. */
#include "poses.h"
#include "records.h"
#include "results.h"
#include "shape_object.h"
#include "work.h"

typedef struct one_pair {
    const carom_shape *a, *b;
    carom_pose pose_a, pose_b;
    double limit;
    carom_cache *cache; /* NULL, or `own_cache`, which other threads cannot reach. */
    carom_cache own_cache;
} one_pair;

#define POSED(pair) (pair).a, &(pair).pose_a, (pair).b, &(pair).pose_b

static bool is_cache(PyObject *object)
{
    return PyByteArray_Check(object) && PyByteArray_Size(object) == sizeof(carom_cache);
}

/* Reads (a, pose_a, b, pose_b, limit, cache). */
static pose_reading read_one_pair(PyObject *const *args, Py_ssize_t count, one_pair *pair)
{
    if (count != 6 || (args[5] != Py_None && !is_cache(args[5]))) {
        PyErr_SetString(PyExc_TypeError, "expected two posed shapes, a limit and a carom.Cache");
        return POSE_FAILED;
    }
    pair->cache = args[5] == Py_None ? NULL : &pair->own_cache;
    if (pair->cache) {
        LOCK(args[5]);
        memcpy(pair->cache, PyByteArray_AsString(args[5]), sizeof *pair->cache);
    }
    pair->a = shape_in(args[0]);
    pair->b = shape_in(args[2]);
    if (!pair->a || !pair->b || !PyFloat_Check(args[4])) return POSE_OF_ANOTHER_FORM;
    pair->limit = PyFloat_AsDouble(args[4]);
    const pose_reading first = read_pose(args[1], "pose_a", &pair->pose_a);
    return first == POSE_READ ? read_pose(args[3], "pose_b", &pair->pose_b) : first;
}

static void keep_cache(const one_pair *pair, PyObject *object)
{
    if (!pair->cache) return;
    LOCK(object);
    if (is_cache(object)) memcpy(PyByteArray_AsString(object), pair->cache, sizeof *pair->cache);
}

#define ANSWER(pair, job, call) WORK_UNLESS(is_quick((pair).a) && is_quick((pair).b), job, call)

/* These three give None for arguments that the package must first convert. */

FAST_FUNCTION(collide)
{
    one_pair pair;
    const pose_reading reading = read_one_pair(args, count, &pair);
    if (reading != POSE_READ) return reading == POSE_FAILED ? NULL : Py_NewRef(Py_None);
    bool collides = true;
    work job;
    if (!ANSWER(pair, job, carom_collide_cached(POSED(pair), pair.limit, pair.cache, &collides)))
        return NULL;
    keep_cache(&pair, args[5]);
    return PyBool_FromLong(collides);
}

/* Its last argument is the class of its result. */
FAST_FUNCTION(distance)
{
    one_pair pair;
    const pose_reading reading = read_one_pair(args, count - 1, &pair);
    if (reading != POSE_READ) return reading == POSE_FAILED ? NULL : Py_NewRef(Py_None);
    carom_separation found;
    work job;
    if (!ANSWER(pair, job, carom_distance_cached(POSED(pair), pair.limit, pair.cache, &found)))
        return NULL;
    keep_cache(&pair, args[5]);
    return new_record(args[6], &found, sizeof found);
}

FAST_FUNCTION(contacts)
{
    one_pair pair;
    const pose_reading reading = read_one_pair(args, count, &pair);
    if (reading != POSE_READ) return reading == POSE_FAILED ? NULL : Py_NewRef(Py_None);
    carom_contact_list list = {0};
    work job;
    const bool ok =
        ANSWER(pair, job, carom_contacts_cached(POSED(pair), pair.limit, pair.cache, &list));
    if (ok) keep_cache(&pair, args[5]);
    return TAKE_LIST(ok, list);
}

static bool parse_one_pair(PyObject *args, one_pair *pair)
{
    pair->limit = 0;
    return PyArg_ParseTuple(args, "O&O&O&O&|d", to_shape, &pair->a, to_pose, &pair->pose_a,
                            to_shape, &pair->b, to_pose, &pair->pose_b, &pair->limit);
}

FUNCTION(mesh_crossings)
{
    one_pair pair;
    carom_index_pairs list = {0};
    work job;
    const bool ok =
        parse_one_pair(args, &pair) && WORK(job, carom_mesh_crossings(POSED(pair), &list));
    return TAKE_LIST(ok, list);
}

FUNCTION(mesh_near)
{
    one_pair pair;
    carom_near_pairs list = {0};
    work job;
    const bool ok =
        parse_one_pair(args, &pair) && WORK(job, carom_mesh_near(POSED(pair), pair.limit, &list));
    return TAKE_LIST(ok, list);
}

FUNCTION(moore_wilhelms)
{
    one_pair pair;
    bool collides = true;
    work job;
    if (!parse_one_pair(args, &pair) || !WORK(job, carom_moore_wilhelms(POSED(pair), &collides)))
        return NULL;
    return PyBool_FromLong(collides);
}

typedef struct batch {
    side a, b;
    size_t count;
    double limit;
    PyObject *names;
} batch;

static void release_batch(batch *held)
{
    release_side(&held->a);
    release_side(&held->b);
}

#define BATCH(name) SCOPED(release_batch) batch name = {.a.poses.columns = 7, .b.poses.columns = 7}
#define ROWS_OF(batch) &(batch).a.posed, &(batch).b.posed, (batch).count, (batch).limit

static bool parse_batch(PyObject *args, batch *held)
{
    PyObject *a = NULL, *b = NULL;
    held->names = args; /* A tuple that names no column. */
    return PyArg_ParseTuple(args, "O!O!O&d|O!", &PyTuple_Type, &a, &PyTuple_Type, &b, to_count,
                            &held->count, &held->limit, &PyTuple_Type, &held->names) &&
           read_side(a, held->count, &held->a) && read_side(b, held->count, &held->b);
}

FUNCTION(collide_batch)
{
    BATCH(given);
    bool *collides = NULL;
    work job;
    REFERENCE result =
        parse_batch(args, &given) ? new_array(given.count, sizeof *collides, &collides) : NULL;
    if (!result || !WORK(job, carom_collide_batch(job.context, ROWS_OF(given), collides)))
        return NULL;
    return Py_NewRef(result);
}

FUNCTION(distance_batch)
{
    BATCH(given);
    carom_separation_columns columns = {.size = sizeof columns};
    work job;
    if (!parse_batch(args, &given)) return NULL;
    REFERENCE result = new_columns(SEPARATION, given.names, given.count, &columns);
    if (!result || !WORK(job, carom_distance_batch(job.context, ROWS_OF(given), &columns)))
        return NULL;
    return Py_NewRef(result);
}

FUNCTION(contacts_batch)
{
    BATCH(given);
    carom_contact_list list = {0};
    work job;
    const bool ok = parse_batch(args, &given) &&
                    WORK(job, carom_contacts_batch(job.context, ROWS_OF(given), &list));
    return TAKE_LIST(ok, list);
}

FUNCTION(estimate_batch)
{
    BATCH(given);
    PyObject *pairs = NULL;
    carom_budget budget = {.size = sizeof budget};
    unsigned tests = 0;
    if (!PyArg_ParseTuple(args, "O!(II)", &PyTuple_Type, &pairs, &budget.levels, &tests) ||
        !parse_batch(pairs, &given))
        return NULL;
    budget.tests = tests;
    carom_estimate *estimates = NULL;
    work job;
    REFERENCE result = new_array(given.count, sizeof *estimates, &estimates);
    if (!result ||
        !WORK(job, carom_estimate_gap_batch(job.context, ROWS_OF(given), &budget, estimates)))
        return NULL;
    return Py_NewRef(result);
}

PyMethodDef pair_functions[] = {FAST_ENTRY(collide),
                                FAST_ENTRY(distance),
                                FAST_ENTRY(contacts),
                                ENTRY(mesh_crossings),
                                ENTRY(mesh_near),
                                ENTRY(moore_wilhelms),
                                ENTRY(collide_batch),
                                ENTRY(distance_batch),
                                ENTRY(contacts_batch),
                                ENTRY(estimate_batch),
                                {0}};
