/* What only the emulator can show: each call of CUDA and each allocation failing in turn, what goes
 * between host and device, and a second GPU. */
#include "emulator.h"
#include "exercises/exercises.h"
#include "gpu/device.h"

enum { ROWS = 40 };

/* The arrays of every job below. The shapes are new for each, so that sending them can fail too. */
static struct {
    carom_pose poses[ROWS];
    vec3 points[3 * ROWS], moved[3 * ROWS];
    uint32_t corners[3 * ROWS];
    carom_shape *shapes[3];
} inputs;

static int make_inputs(__attribute__((unused)) void **state)
{
    generator random = seeded(1);
    for (uint32_t i = 0; i < 3 * ROWS; i++) {
        inputs.poses[i / 3] = random_pose(&random, 0.8);
        inputs.points[i] = random_point(&random, 1);
        inputs.moved[i] = add(inputs.points[i], add(vec3_splat(0.3), random_point(&random, 0.3)));
        inputs.corners[i] = i;
    }
    return 0;
}

/* Sums up its answers, or leaves them safe after a failure. */
typedef carom_status job(place where, trial *sum);

/* For what a test does around the call that it is failing. */
static long spare_calls;
#define FAILING(call)                                                                              \
    (emulator_fail_after(spare_calls), last_status = (call), has_failed = emulator_fail_after(-1), \
     last_status)
static carom_status last_status;
static bool has_failed;

static carom_status judge_pairs(place where, trial *sum)
{
    const carom_shape *each[ROWS];
    for (int i = 0; i < ROWS; i++) each[i] = inputs.shapes[i % 3];
    const carom_posed_shapes a = {.shape = inputs.shapes[0]};
    const carom_posed_shapes b = {NULL, each, carom_view_poses(PUT(where, inputs.poses, ROWS))};
    bool *collides = ANSWERS(where, bool, ROWS);
    const carom_status status = FAILING(carom_collide_batch(gpu, &a, &b, ROWS, -0.2, collides));
    collides = TO_HOST(collides, ROWS);
    for (int i = 0; status != CAROM_OK && i < ROWS; i++) assert_int_equal(collides[i], true);
    NOTE_ARRAY(sum, collides, ROWS);
    return status;
}

static carom_status build_field(place where, trial *sum)
{
    const carom_level_set_options options = {sizeof options, 8, .band = where == ON_DEVICE ? 3 : 0};
    carom_shape *field = NULL;
    const carom_status status =
        FAILING(carom_level_set_from_shape(gpu, inputs.shapes[0], &options, &field));
    assert_true((field != NULL) == (status == CAROM_OK));
    if (field) note_shape(sum, field);
    return status;
}

static carom_status pair_all_boxes(place where, trial *sum)
{
    const carom_view lower = carom_view_f64(PUT(where, inputs.points, 3 * ROWS), 3);
    carom_index_pairs pairs = {0};
    const carom_status status = FAILING(
        carom_overlapping_boxes(gpu, lower, carom_view_f64(&inputs.moved->x, 3), 3 * ROWS, &pairs));
    assert_true((pairs.count > 0) == (status == CAROM_OK));
    NOTE_ARRAY(sum, TO_HOST(pairs.items, pairs.count), pairs.count);
    carom_free(pairs.items);
    return status;
}

static carom_status sweep(carom_surface *surface, carom_view before, carom_feature_pair *first,
                          carom_feature_pairs *lists)
{
    const carom_surface_options resting = {sizeof resting, .skip_resting = 1};
    TRY(carom_surface_move(gpu, surface, before, carom_view_f64(&inputs.moved->x, 3), ROWS));
    TRY(carom_surface_first_impact(gpu, surface, NULL, first));
    TRY(carom_surface_impacts(gpu, surface, NULL, &lists[0]));
    return carom_surface_impacts(gpu, surface, &resting, &lists[1]);
}

static carom_status sweep_surface(place where, trial *sum)
{
    const carom_elements elements = {sizeof elements,
                                     .triangles = carom_view_u32(inputs.corners, 3),
                                     .triangle_count = ROWS / 3};
    const carom_view before = carom_view_f64(PUT(where, inputs.points, ROWS), 3);
    carom_surface *surface = NULL;
    carom_feature_pair first = {0};
    carom_feature_pairs lists[2] = {{0}, {0}};
    assert_ok(carom_surface_create(&elements, &surface));
    const carom_status status = FAILING(sweep(surface, before, &first, lists));
    assert_true((lists[1].count > 0) == (status == CAROM_OK));
    NOTE(sum, first);
    for (int i = 0; i < 2; i++) {
        NOTE_ARRAY(sum, TO_HOST(lists[i].items, lists[i].count), lists[i].count);
        carom_free(lists[i].items);
    }
    carom_surface_destroy(surface);
    return status;
}

static carom_status run(job *work, place where, long spare, uint64_t *digest)
{
    const carom_shape_type types[3] = {CAROM_CONVEX, CAROM_CYLINDER, CAROM_COMPOUND};
    for (int i = 0; i < 3; i++) inputs.shapes[i] = example_shape(types[i]);
    trial sum = {0};
    spare_calls = spare;
    const carom_status status = work(where, &sum);
    *digest = sum.digest;
    for (int i = 0; i < 3; i++) carom_shape_release(inputs.shapes[i]);
    free_arrays(NULL);
    assert_int_equal(emulator_live_blocks(), 0);
    return status;
}

TEST(no_failure_of_cuda_goes_unreported)
{
    job *const jobs[] = {judge_pairs, build_field, pair_all_boxes, sweep_surface};
    for (size_t i = 0; i < PLACES * COUNT_OF(jobs); i++) {
        uint64_t expected = 0, digest = 0;
        long spare = 0;
        assert_ok(run(jobs[i / PLACES], (place)(i % PLACES), -1, &expected));
        while (run(jobs[i / PLACES], (place)(i % PLACES), spare, &digest) != CAROM_OK) {
            assert_true(has_failed);
            assert_true(last_status == CAROM_OUT_OF_MEMORY || last_status == CAROM_DEVICE_ERROR);
            spare++;
        }
        assert_false(has_failed);
        assert_true(spare > 5);
        assert_int_equal(digest, expected);
    }
}

static void starve(void **state)
{
    const trial *t = *state;
    const uint64_t expected = digest_of(*t, gpu);
    start_starving(1);
    const uint64_t digest = digest_of(*t, gpu);
    assert_true(stop_starving() > 0);
    assert_int_equal(digest, expected);
    assert_int_equal(emulator_live_blocks(), 0);
}

TEST(resident_data_stays_on_the_gpu)
{
    enum { COUNT = 5000 };
    generator random = seeded(2);
    carom_shape *mesh = example_shape(CAROM_MESH), *hull = example_shape(CAROM_CONVEX);
    carom_pose *given = HOST_ARRAY(carom_pose, COUNT);
    for (size_t i = 0; i < COUNT; i++) given[i] = random_pose(&random, 1);
    const carom_view poses = carom_view_poses(TO_GPU(given, COUNT));
    const carom_nearest_columns nearest = {sizeof nearest,
                                           .distance = ANSWERS(ON_DEVICE, double, COUNT)};
    const carom_separation_columns gaps = {sizeof gaps, .distance = nearest.distance};
    carom_index_pairs pairs = {0};
    assert_ok(carom_gpu_shape(gpu, mesh, NULL));
    assert_ok(carom_gpu_shape(gpu, hull, NULL));
    const size_t before = emulator_bytes_moved();
    assert_ok(carom_signed_distance_batch(gpu, &(carom_posed_shapes){.shape = mesh}, poses, COUNT,
                                          &nearest));
    assert_ok(carom_distance_batch(gpu, &(carom_posed_shapes){.shape = hull},
                                   &(carom_posed_shapes){hull, NULL, poses}, COUNT, INFINITY,
                                   &gaps));
    assert_ok(carom_overlapping_boxes(gpu, poses, poses, COUNT, &pairs));
    assert_in_range(emulator_bytes_moved() - before, 1, 500);
    carom_free(pairs.items);
    carom_shape_release(mesh);
    carom_shape_release(hull);
}

static bool refuse(__attribute__((unused)) void *user, __attribute__((unused)) double fraction)
{
    return false;
}

TEST(a_second_gpu_with_its_own_stream)
{
    int stream = 0;
    const carom_context_options options = {sizeof options, .progress = refuse, .device = "cuda:1",
                                           .stream = &stream};
    carom_context *second = NULL;
    assert_ok(carom_context_create(&options, &second));
    carom_shape *ball = example_shape(CAROM_SPHERE);
    const carom_shape *handles[2];
    assert_ok(carom_gpu_shape(gpu, ball, &handles[0]));
    assert_ok(carom_gpu_shape(second, ball, &handles[1]));
    assert_ptr_not_equal(handles[0], handles[1]);

    const carom_posed_shapes side = {.shape = ball};
    const carom_nearest_columns none = {.size = sizeof none};
    assert_fails(carom_signed_distance_batch(second, &side,
                                             carom_view_f64(TO_GPU(inputs.points, 1), 3), 1, &none),
                 CAROM_INVALID_INPUT, "points is on cuda:0, but the context's GPU is cuda:1");
    assert_fails(
        carom_signed_distance_batch(second, &side, carom_view_f64(&inputs.points->x, 3), 1, &none),
        CAROM_CANCELLED, "cancelled");
    assert_ptr_equal(emulator_last_stream(), &stream);
    gpu_card current = {.queue.device = -1};
    assert_ok(crm_cuda_open(&current));
    assert_int_equal(current.queue.device, 0);
    carom_shape_release(ball);
    carom_context_destroy(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(no_failure_of_cuda_goes_unreported, make_inputs),
        TRIAL(starve, ask_probe_batches, 20, CAROM_MESH),
        TRIAL(starve, ask_pair_batches, 4, CAROM_COMPOUND),
        TRIAL(starve, pair_boxes, 100, 0),
        TRIAL(starve, use_surface, 3, CAROM_SPHERE),
        TRIAL(starve, sweep_features, 20, CAROM_EDGE_EDGE),
        GPU_TEST(resident_data_stays_on_the_gpu),
        GPU_TEST(a_second_gpu_with_its_own_stream)};
    return RUN_GPU_TESTS(tests);
}
