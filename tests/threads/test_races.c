/* Drives each threaded path, and expects the bits of one thread. `make test-threads` runs this
 * under ThreadSanitizer. Each size is about the least at which its work is shared. */
#include "exercises/exercises.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { THREADS = 3 };

/* A scheduler that starts a thread for each item. */
typedef struct seat {
    pthread_t thread;
    carom_task *task;
    void *job;
    size_t item;
    atomic_bool taken;
} seat;

typedef struct scheduler {
    seat seats[THREADS];
    size_t count, jobs;
} scheduler;

static void *take_seat(void *data)
{
    seat *own = data;
    atomic_store_explicit(&own->taken, true, memory_order_relaxed);
    own->task(own->job, own->item, own->item + 1);
    return NULL;
}

/* It returns only once its threads run, so that the caller cannot finish a short job alone. */
static void *enqueue(void *user, carom_task *task, void *job, size_t count)
{
    scheduler *s = user;
    s->count = count;
    s->jobs++;
    for (size_t i = 0; i < count; i++) {
        s->seats[i] = (seat){.task = task, .job = job, .item = i};
        assert_int_equal(pthread_create(&s->seats[i].thread, NULL, take_seat, &s->seats[i]), 0);
    }
    for (size_t i = 0; i < count; i++)
        while (!atomic_load_explicit(&s->seats[i].taken, memory_order_relaxed)) sched_yield();
    return s;
}

static void wait_for(__attribute__((unused)) void *user, void *ticket)
{
    const scheduler *s = ticket;
    for (size_t i = 0; i < s->count; i++) pthread_join(s->seats[i].thread, NULL);
}

/* Gives the pool its turn on a busy machine. */
static bool make_way(__attribute__((unused)) void *user, double fraction)
{
    sched_yield();
    return fraction >= 0 && fraction <= 1;
}

static carom_context *context_with(carom_context_options options)
{
    carom_context *context = NULL;
    options.size = sizeof options;
    options.threads = THREADS;
    assert_ok(carom_context_create(&options, &context));
    return context;
}

static void shared_out(void **state)
{
    const trial *t = *state;
    scheduler s = {0};
    carom_context *contexts[] = {
        context_with((carom_context_options){.progress = make_way}),
        context_with((carom_context_options){.enqueue = enqueue, .wait = wait_for, .user = &s})};
    const uint64_t expected = digest_of(*t, NULL);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(digest_of(*t, contexts[i]), expected);
        carom_context_destroy(contexts[i]);
    }
    assert_true(s.jobs > 0);
}

/* What several callers use at once. */
static struct {
    carom_scene *scene;
    carom_body bodies[65];
    carom_surface *surface;
    carom_shape *shape;
} common;

static void question_common_scene(trial *t)
{
    question_scene(t, common.scene, common.bodies);
}

static void question_common_surface(trial *t)
{
    question_surface(t, common.surface, (carom_surface_options){.skip_resting = 1});
    question_surface(t, common.surface, (carom_surface_options){.shape = common.shape});
}

/* Each caller has been given a reference, so whichever ends last frees the shape. */
static void use_up_common_shape(trial *t)
{
    for (int i = 0; i < 1000; i++) carom_shape_release(carom_shape_retain(common.shape));
    note_shape(t, common.shape);
}

static void *call(void *data)
{
    trial *t = data;
    t->digest = digest_of(*t, t->context);
    return NULL;
}

/* The callers share one context too. Returns the digest that they all must get. */
static uint64_t side_by_side(trial t)
{
    t.context = context_with((carom_context_options){0});
    trial trials[THREADS];
    pthread_t callers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        trials[i] = t;
        assert_int_equal(pthread_create(&callers[i], NULL, call, &trials[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(callers[i], NULL);
    carom_context_destroy(t.context);
    for (int i = 1; i < THREADS; i++) assert_int_equal(trials[i].digest, trials[0].digest);
    return trials[0].digest;
}

/* Whichever asks first after a change rebuilds a tree: here the small one, and then the large. */
TEST(callers_share_a_scene)
{
    const trial t = {question_common_scene, COUNT_OF(common.bodies) - 1, CAROM_BOX, NULL, 0};
    generator random = seeded(1);
    common.scene = busy_scene(&t, common.bodies);
    for (int round = 0; round < 2; round++) {
        const uint64_t digest = side_by_side(t);
        assert_int_equal(digest, digest_of(t, NULL));
        for (uint32_t i = 0; i < t.size; i++) {
            const carom_pose pose = random_pose(&random, 4);
            assert_ok(carom_scene_move(common.scene, common.bodies[i], &pose));
        }
    }
    carom_scene_destroy(common.scene);
}

static void make_common_surface(trial *t)
{
    const layers given = two_layers(t->size, 0.1);
    common.surface = moving_surface(t, &given, given.before, given.after);
}

TEST(callers_share_a_surface_and_a_shape)
{
    const trial asking = {.run = question_common_surface}, using = {.run = use_up_common_shape};
    common.shape = example_shape(CAROM_COMPOUND);
    digest_of((trial){.run = make_common_surface, .size = 8}, NULL);
    const uint64_t answers = side_by_side(asking);
    assert_int_equal(answers, digest_of(asking, NULL));
    carom_surface_destroy(common.surface);

    for (int i = 0; i < THREADS; i++) carom_shape_retain(common.shape);
    const uint64_t expected = digest_of(using, NULL);
    assert_int_equal(side_by_side(using), expected);
}

#define SHARED_OUT(run, size, variant) TRIAL(shared_out, run, size, variant)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHARED_OUT(build_mesh, 56, CLEAN),
        SHARED_OUT(fit_level_set, 24, CAROM_MESH),
        SHARED_OUT(fit_level_set, 20, FROM_FUNCTION),
        SHARED_OUT(ask_pair_batches, 600, CAROM_CONVEX),
        SHARED_OUT(ask_pair_batches, 16, CAROM_MESH),
        SHARED_OUT(ask_probe_batches, 600, CAROM_MESH),
        SHARED_OUT(ask_probe_batches, 600, CAROM_LEVEL_SET),
        SHARED_OUT(pair_boxes, 9000, 0),
        SHARED_OUT(pair_boxes, 9000, 1),
        SHARED_OUT(use_scene, 300, CAROM_BOX),
        SHARED_OUT(check_assembly, 12, CAROM_MESH),
        SHARED_OUT(use_robot, 1500, CAROM_BOX),
        SHARED_OUT(sweep_features, 5000, CAROM_EDGE_EDGE),
        SHARED_OUT(use_surface, 24, CAROM_SPHERE),
        SHARED_OUT(correct_step, 16, CAROM_RESPONSE_IMPULSE),
        SHARED_OUT(simulate, 1200, CAROM_RESPONSE_IMPULSE | WITH_CLOTH),
        SHARED_OUT(simulate, 80, CAROM_RESPONSE_PENALTY),
        SHARED_OUT(simulate, 300, CAROM_RESPONSE_EVENT),
        cmocka_unit_test(callers_share_a_scene),
        cmocka_unit_test(callers_share_a_surface_and_a_shape),
    };
    return RUN_TESTS(tests);
}
