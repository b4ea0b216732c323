/* A context with a GPU: its memory, its threads, and the calls that stay on the CPU. */
#include "exercises/exercises.h"
#include "gpu/device.h"

#include <pthread.h>

TEST(a_missing_gpu_is_named)
{
    const carom_context_options options = {.size = sizeof options, .device = "cuda:4000"};
    carom_context *context = gpu;
    assert_fails(carom_context_create(&options, &context), CAROM_DEVICE_ERROR,
                 "there is no GPU cuda:4000");
    assert_null(context);
    assert_non_null(carom_gpu_name(gpu));
}

TEST(a_full_gpu_is_out_of_memory_and_still_usable)
{
    void *block = &block;
    assert_fails(carom_gpu_allocate(gpu, (size_t)1 << 50, &block), CAROM_OUT_OF_MEMORY,
                 "out of memory");
    assert_null(block);
    assert_fails(carom_gpu_allocate(gpu, SIZE_MAX, &block), CAROM_OUT_OF_MEMORY, "out of memory");
    const double numbers[3] = {1, 2, 3};
    assert_memory_equal(TO_HOST((double *)TO_GPU(numbers, 3), 3), numbers, sizeof numbers);
}

TEST(a_shape_is_sent_once)
{
    carom_shape *mesh = example_shape(CAROM_MESH);
    const carom_shape *first = NULL, *second = NULL;
    carom_context *other = NULL;
    assert_ok(carom_context_create(
        &(carom_context_options){sizeof(carom_context_options), .device = "cuda:0"}, &other));
    assert_ok(carom_gpu_shape(other, mesh, &first));
    carom_context_destroy(other);
    assert_ok(carom_gpu_shape(gpu, mesh, &second));
    assert_ptr_equal(first, second);
    assert_true(lies_on_gpu(first));
    carom_shape_release(mesh);
}

TEST(queries_without_kernels_refuse_the_gpus_arrays)
{
    carom_shape *ball = example_shape(CAROM_SPHERE);
    const carom_pose pose = pose_at(vec3_splat(0));
    const carom_posed_shapes side = {ball, NULL, carom_view_poses(TO_GPU(&pose, 1))};
    const carom_moving_shapes moving = {.shape = ball, .motions = side.poses};
    carom_contact_list contacts = {0};
    carom_impact impact;
    assert_fails(carom_contacts_batch(gpu, &side, &side, 1, 0, &contacts), CAROM_INVALID_INPUT,
                 "poses is on the GPU, but this query runs only on the CPU");
    assert_fails(carom_time_of_impact_batch(gpu, &moving, &moving, 1, NULL, &impact),
                 CAROM_INVALID_INPUT, "motions is on the GPU");
    carom_shape_release(ball);
}

/* These use the host's arrays, and mix calls that have kernels with calls that have none. */
static void changes_no_answer(void **state)
{
    const trial *t = *state;
    assert_int_equal(digest_of(*t, gpu), digest_of(*t, NULL));
}

enum { RACERS = 4, RACE_ROWS = 64 };

typedef struct racer {
    const carom_shape *shape;
    const carom_surface *surface;
    double distances[RACE_ROWS];
    size_t near_count;
    carom_status status;
} racer;

static void *race(void *data)
{
    racer *own = data;
    const vec3 point = {0.1, 0.2, 3};
    const carom_nearest_columns columns = {sizeof columns, .distance = own->distances};
    const carom_surface_options options = {sizeof options, .thickness = 2};
    carom_feature_pairs near = {0};
    own->status = carom_signed_distance_batch(gpu, &(carom_posed_shapes){.shape = own->shape},
                                              carom_view_f64(&point.x, 0), RACE_ROWS, &columns);
    if (own->status == CAROM_OK)
        own->status = carom_surface_near(gpu, own->surface, &options, &near);
    own->near_count = near.count;
    carom_free(near.items);
    return NULL;
}

/* They race to send the shape, and to fetch the surface's positions. */
TEST(threads_share_a_context)
{
    const vec3 points[2] = {{0, 0, 0}, {1, 0, 0}};
    const carom_elements elements = {sizeof elements,
                                     .particles = carom_view_u32((const uint32_t[]){0, 1}, 1),
                                     .particle_count = 2};
    carom_shape *mesh = example_shape(CAROM_MESH);
    carom_surface *surface = NULL;
    assert_ok(carom_surface_create(&elements, &surface));
    assert_ok(carom_surface_move(gpu, surface, carom_view_f64(&points->x, 3), (carom_view){0}, 2));
    carom_nearest expected;
    assert_ok(carom_signed_distance(mesh, NULL, vec3_of(0.1, 0.2, 3), &expected));
    racer racers[RACERS];
    pthread_t threads[RACERS];
    for (int i = 0; i < RACERS; i++) {
        racers[i] = (racer){.shape = mesh, .surface = surface};
        assert_int_equal(pthread_create(&threads[i], NULL, race, &racers[i]), 0);
    }
    for (int i = 0; i < RACERS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(racers[i].status, CAROM_OK);
        assert_near(racers[i].distances[RACE_ROWS - 1], expected.distance, 0);
        assert_int_equal(racers[i].near_count, 1);
    }
    carom_surface_destroy(surface);
    carom_shape_release(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_missing_gpu_is_named),
        GPU_TEST(a_full_gpu_is_out_of_memory_and_still_usable),
        GPU_TEST(a_shape_is_sent_once),
        GPU_TEST(queries_without_kernels_refuse_the_gpus_arrays),
        GPU_TEST(threads_share_a_context),
        TRIAL(changes_no_answer, ask_probe_batches, 300, CAROM_MESH),
        TRIAL(changes_no_answer, use_surface, 8, CAROM_BOX),
        TRIAL(changes_no_answer, correct_step, 8, CAROM_RESPONSE_IMPULSE),
        TRIAL(changes_no_answer, use_scene, 40, CAROM_MESH),
        TRIAL(changes_no_answer, simulate, 1, WITH_CLOTH)};
    return RUN_GPU_TESTS(tests);
}
