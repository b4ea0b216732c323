/* Each allocation of every public call fails in turn. */
#include "exercises/exercises.h"
#include "sim/worlds.h"

static void starve(const trial *t, carom_context *context, long stride)
{
    const uint64_t expected = digest_of(*t, NULL);
    start_starving(stride);
    const uint64_t digest = digest_of(*t, context);
    const long refusals = stop_starving();
    assert_true(refusals > 0);
    assert_int_equal(digest, expected);
}

static void alone(void **state)
{
    starve(*state, NULL, 1);
}

/* The time grows as the square of a call's allocations. Where it makes hundreds, in a loop, they
 * are all tried only in a long run. */
static void sampled(void **state)
{
    starve(*state, NULL, getenv("CAROM_TEST_EFFORT") ? 1 : 149);
}

/* Threads fill lists of their own, and hand their failures to the caller. */
static void on_threads(void **state)
{
    const carom_context_options options = {.size = sizeof options, .threads = 3};
    carom_context *context = NULL;
    assert_ok(carom_context_create(&options, &context));
    starve(*state, context, 1);
    carom_context_destroy(context);
}

static void make_context(trial *t)
{
    const carom_context_options options = {.size = sizeof options, .threads = t->size};
    carom_context *context = NULL;
    PERSIST_NEW(carom_context_create(&options, &context), context);
    assert_int_equal(carom_context_threads(context), t->size);
    carom_context_destroy(context);
}

/* The events of a run, by their kind. */
typedef struct history {
    size_t counts[CAROM_EVENT_PASSED_THROUGH + 1];
    double impulse;
} history;

static carom_status advance_to(carom_simulation *sim, double end, history *seen)
{
    const double start = carom_simulation_time(sim);
    const carom_status status = carom_simulation_advance(NULL, sim, fmax(end - start, 0));
    if (status != CAROM_OK && carom_simulation_time(sim) > start) restart_attempts();
    const carom_event *events = NULL;
    size_t count = 0;
    assert_ok(carom_simulation_events(sim, &events, &count));
    for (size_t i = 0; i < count; i++) {
        seen->counts[events[i].kind]++;
        seen->impulse += events[i].impulse;
    }
    return status;
}

/* A step that fails may have begun to solve its contacts, so the run is not the same to the bit. */
static void step_beside_a_twin(trial *t)
{
    carom_simulation *starved = busy_world(t), *twin = busy_world(t);
    history seen = {0}, expected = {0};
    for (int step = 1; step <= 3; step++) {
        PERSIST(advance_to(starved, step * STEP, &seen), isfinite(energy_of(starved).kinetic));
        assert_ok(advance_to(twin, step * STEP, &expected));
    }
    carom_body_states states = {0};
    assert_ok(carom_simulation_states(twin, &states));
    for (const carom_body_state *own = states.items; own < states.items + states.count; own++) {
        assert_near_vector(position_of(starved, own->body), own->center_of_mass, 1e-5);
        assert_near_vector(velocity_of(starved, own->body), own->velocity, 1e-2);
    }
    assert_true(expected.counts[CAROM_EVENT_IMPACT] > 0);
    for (size_t kind = 0; kind < COUNT_OF(seen.counts); kind++)
        assert_int_equal(seen.counts[kind], expected.counts[kind]);
    assert_near(seen.impulse, expected.impulse, 1e-3 * expected.impulse);
    carom_free(states.items);
    carom_simulation_destroy(starved);
    carom_simulation_destroy(twin);
}

#define ALONE(run, size, variant) TRIAL(alone, run, size, variant)
#define SAMPLED(run, size, variant) TRIAL(sampled, run, size, variant)
#define ON_THREADS(run, size, variant) TRIAL(on_threads, run, size, variant)
#define UNDER_EACH_RESPONSE(run, size, extra)                                                      \
    ALONE(run, size, CAROM_RESPONSE_IMPULSE | (extra)),                                            \
        ALONE(run, size, CAROM_RESPONSE_PENALTY | (extra)),                                        \
        ALONE(run, size, CAROM_RESPONSE_EVENT | (extra))

int main(void)
{
    const struct CMUnitTest tests[] = {
        ALONE(make_context, 3, 0),
        ALONE(build_shape, 0, CAROM_SPHERE),
        ALONE(build_shape, 0, CAROM_BOX),
        ALONE(build_shape, 0, CAROM_CAPSULE),
        ALONE(build_shape, 0, CAROM_CYLINDER),
        ALONE(build_shape, 0, CAROM_CONE),
        ALONE(build_shape, 0, CAROM_ELLIPSOID),
        ALONE(build_shape, 0, CAROM_HALFSPACE),
        ALONE(build_shape, 0, CAROM_CONVEX),
        ALONE(build_shape, 0, CAROM_MESH),
        ALONE(build_shape, 0, CAROM_COMPOUND),
        ALONE(build_shape, 0, CAROM_SWEPT),
        ALONE(build_shape, 0, CAROM_REVOLVED),
        ALONE(build_shape, 0, CAROM_LEVEL_SET),
        ALONE(build_shape, 0, CAROM_SPHERE_TREE),
        ALONE(build_shape, 0, CAROM_POINT_CLOUD),
        ALONE(build_shape, 0, CAROM_VOXELS),
        ALONE(build_shape, 0, CAROM_HEIGHT_FIELD),
        ALONE(build_hull, 9, 1),
        ALONE(build_hull, 20, 2),
        ALONE(build_hull, 40, 3),
        ALONE(build_mesh, 6, CLEAN),
        ALONE(build_mesh, 6, CRACKED),
        ALONE(build_mesh, 6, HOLED),
        ALONE(read_mesh_files, 0, 0),
        ALONE(fit_level_set, 5, CAROM_MESH),
        ALONE(fit_level_set, 3, CAROM_BOX),
        ALONE(fit_level_set, 3, FROM_FUNCTION),
        ALONE(fit_level_set, 3, FROM_GRID),
        ALONE(fit_oriented_box, 1, CAROM_MESH),
        SAMPLED(fit_oriented_box, 1, CAROM_CONE),
        ALONE(fit_boxes, 2, TWO_TRIANGLES),
        SAMPLED(fit_boxes, 2, CAROM_MESH),
        ALONE(fit_spheres, 1, TWO_TRIANGLES),
        SAMPLED(fit_spheres, 2, CAROM_MESH),
        SAMPLED(fit_spheres, 1, CAROM_CONE),
        ALONE(fit_inscribed_spheres, 2, CAROM_MESH),
        ALONE(ask_pair, CAROM_ELLIPSOID, CAROM_CYLINDER),
        ALONE(ask_pair, CAROM_BOX, CAROM_CONVEX),
        ALONE(ask_pair, CAROM_HALFSPACE, CAROM_MESH),
        ALONE(ask_pair, CAROM_HALFSPACE, CAROM_SWEPT),
        ALONE(ask_pair, CAROM_MESH, CAROM_BOX),
        ALONE(ask_pair, CAROM_MESH, CAROM_MESH),
        ALONE(ask_pair, CAROM_COMPOUND, CAROM_CAPSULE),
        ALONE(ask_pair, CAROM_SWEPT, CAROM_SWEPT),
        ALONE(ask_pair, CAROM_SWEPT, CAROM_MESH),
        ALONE(ask_pair, CAROM_REVOLVED, CAROM_BOX),
        ALONE(ask_pair, CAROM_LEVEL_SET, CAROM_SPHERE),
        ALONE(ask_pair, CAROM_SPHERE_TREE, CAROM_SPHERE_TREE),
        ALONE(ask_pair, CAROM_SPHERE_TREE, CAROM_MESH),
        ALONE(ask_pair, CAROM_POINT_CLOUD, CAROM_BOX),
        ALONE(ask_pair, CAROM_VOXELS, CAROM_HEIGHT_FIELD),
        ALONE(ask_pair_batches, 5, CAROM_CONVEX),
        ON_THREADS(ask_pair_batches, 9, CAROM_MESH),
        ALONE(pair_boxes, 5000, 0),
        ON_THREADS(pair_boxes, 5000, 0),
        ON_THREADS(pair_boxes, 5000, 1),
        ALONE(use_scene, 9, CAROM_MESH),
        ON_THREADS(use_scene, 60, CAROM_BOX),
        ALONE(check_assembly, 3, CAROM_BOX),
        SAMPLED(check_assembly, 3, CAROM_COMPOUND),
        ON_THREADS(check_assembly, 6, CAROM_BOX),
        ALONE(use_robot, 5, CAROM_MESH),
        ON_THREADS(use_robot, 40, CAROM_BOX),
        ALONE(use_surface, 3, CAROM_MESH),
        ON_THREADS(use_surface, 8, CAROM_SPHERE),
        UNDER_EACH_RESPONSE(correct_step, 2, 0),
        UNDER_EACH_RESPONSE(simulate, 3, WITH_CLOTH),
        UNDER_EACH_RESPONSE(step_beside_a_twin, 3, 0),
        UNDER_EACH_RESPONSE(step_beside_a_twin, 3, WITH_CLOTH),
        SAMPLED(simulate, 1, WITH_SOLIDS),
        ALONE(step_beside_a_twin, 1, WITH_SOLIDS),
        ALONE(record_replay, 1, WITH_CLOTH),
    };
    return RUN_TESTS(tests);
}
