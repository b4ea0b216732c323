/* A Panda arm in the planning scenes of the test data: configurations, edges and whole plans, on
 * one thread. Each time is the CPU's, at the best of several rounds. */
#include "carom/files.h"
#include "planning/problem.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 3, STATES = 4096, EDGES = 256, PLANS = 6, MOST_SCENES = 64, DENSELY = 1000 };

typedef struct totals {
    double configurations, edges, free_edges;
    double plans[2][MOST_SCENES * PLANS];
    size_t scenes, colliding[2], unsolved[2];
} totals;

void expect(carom_status status)
{
    if (status == CAROM_OK) return;
    fprintf(stderr, "%s\n", carom_last_error());
    exit(2);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#define TIME_BEST(best, ...)                                                                       \
    for (int round = ((best) = INFINITY, 0); round < ROUNDS; round++) {                            \
        const double began = now();                                                                \
        __VA_ARGS__;                                                                               \
        (best) = fmin(best, now() - began);                                                        \
    }

static double number_in(const json_t *object, const char *key, size_t index)
{
    const json_t *own = json_object_get(object, key);
    return json_number_value(json_is_array(own) ? json_array_get(own, index) : own);
}

static carom_vec3 vector_in(const json_t *object, const char *key)
{
    return (carom_vec3){number_in(object, key, 0), number_in(object, key, 1),
                        number_in(object, key, 2)};
}

static problem read_problem(const carom_robot *robot, const json_t *scene)
{
    problem own = {.robot = robot};
    carom_robot_info info;
    expect(carom_robot_describe(robot, &info));
    for (size_t i = 0; i < JOINTS; i++) {
        own.lower.q[i] = info.description->joints[info.joints[i]].lower;
        own.upper.q[i] = info.description->joints[info.joints[i]].upper;
        own.start.q[i] = number_in(scene, "start", i);
        own.goal.q[i] = number_in(scene, "goal", i);
    }
    expect(carom_scene_create(&own.world));
    const json_t *obstacles = json_object_get(scene, "obstacles");
    for (size_t i = 0; i < json_array_size(obstacles); i++) {
        const json_t *item = json_array_get(obstacles, i);
        const carom_vec3 axis = vector_in(item, "quaternion_xyzw");
        const carom_pose pose = {vector_in(item, "position"),
                                 {number_in(item, "quaternion_xyzw", 3), axis.x, axis.y, axis.z}};
        carom_shape *shape = NULL;
        expect(json_object_get(item, "size")
                   ? carom_box_create(vector_in(item, "size"), &shape)
                   : carom_cylinder_create(number_in(item, "radius", 0),
                                           number_in(item, "length", 0), &shape));
        expect(carom_scene_add(own.world, shape, &pose, NULL, NULL));
        carom_shape_release(shape);
    }
    arrange_links(&own);
    return own;
}

/* An edge runs from a free configuration, for one radian, towards another. */
static void time_queries(const problem *own, totals *all)
{
    static state states[STATES], starts[EDGES], ends[EDGES];
    static bool collides[STATES], is_free[EDGES];
    uint64_t seed = all->scenes;
    for (size_t i = 0; i < STATES; i++) states[i] = random_state(own, &seed);
    carom_robot_query query = {sizeof query, 0, own->world, carom_view_f64(states->q, JOINTS),
                               .count = STATES};
    double best = 0;
    TIME_BEST(best, expect(carom_robot_collides(NULL, own->robot, &query, collides)))
    all->configurations += best / STATES;
    query = (carom_robot_query){sizeof query,
                                0,
                                own->world,
                                carom_view_f64(starts->q, JOINTS),
                                carom_view_f64(ends->q, JOINTS),
                                0,
                                0};
    for (size_t i = 1; i < STATES && query.count < EDGES; i++) {
        if (collides[i]) continue;
        starts[query.count] = states[i];
        ends[query.count++] = state_between(&states[i], &states[i - 1],
                                            1 / length_between(&states[i], &states[i - 1]));
    }
    TIME_BEST(best, expect(carom_robot_motion_free(NULL, own->robot, &query, is_free)))
    all->edges += best / (double)query.count;
    size_t kept = 0;
    for (size_t i = 0; i < query.count; i++) {
        starts[kept] = starts[i];
        ends[kept] = ends[i];
        kept += is_free[i];
    }
    query.count = kept;
    TIME_BEST(best, expect(carom_robot_motion_free(NULL, own->robot, &query, is_free)))
    all->free_edges += best / (double)kept;
}

static void time_plans(const problem *own, totals *all)
{
    static path found;
    for (size_t i = 0; i < 2 * (size_t)PLANS; i++) {
        const size_t way = i % 2, seed = i / 2;
        TIME_BEST(all->plans[way][all->scenes * PLANS + seed],
                  plan(own, way ? sampled_edge : proved_edge, seed, &found))
        bool is_free = true;
        for (size_t k = 1; k < found.count && is_free; k++)
            is_free = is_free_at_samples(own, &found.states[k - 1], &found.states[k], DENSELY);
        all->colliding[way] += !is_free;
        all->unsolved[way] += found.count == 0;
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(totals *all)
{
    const double each = 1e6 / (double)all->scenes;
    const size_t plans = all->scenes * PLANS;
    printf("a configuration in a batch  %8.3f us\n", all->configurations * each);
    printf("an edge of 1 rad            %8.3f us, or %.0f configurations\n", all->edges * each,
           all->edges / all->configurations);
    printf("one that is free            %8.3f us, or %.0f (target: 64)\n", all->free_edges * each,
           all->free_edges / all->configurations);
    for (int way = 0; way < 2; way++) {
        qsort(all->plans[way], plans, sizeof(double), compare_times);
        printf("median plan, %-14s %8.3f ms; of %zu, %zu unsolved and %zu in collision\n",
               way ? "arrangements" : "proved", 1e3 * all->plans[way][plans / 2], plans,
               all->unsolved[way], all->colliding[way]);
    }
    printf("ratio of the plans          %8.2f (target: 10)\n",
           all->plans[1][plans / 2] / all->plans[0][plans / 2]);
}

int main(void)
{
    static totals all;
    char urdf[4096], srdf[4096], list[4096];
    const char *data = getenv("CAROM_TEST_DATA");
    if (!data) return puts("CAROM_TEST_DATA is not set, so the robot is skipped") < 0;
    snprintf(urdf, sizeof urdf, "%s/robots/vamp-panda/panda.urdf", data);
    snprintf(srdf, sizeof srdf, "%s/robots/vamp-panda/panda.srdf", data);
    snprintf(list, sizeof list, "%s/robots/scenes-panda.json", data);
    carom_robot *robot = NULL;
    expect(carom_load_robot(
        NULL, urdf, &(carom_robot_options){sizeof(carom_robot_options), .srdf = srdf}, &robot));
    const double began = now();
    expect(carom_robot_prepare(NULL, robot));
    printf("fitting the spheres, once   %8.3f s\n", now() - began);
    json_t *file = json_load_file(list, 0, NULL);
    const json_t *scenes = json_object_get(file, "scenes");
    for (; all.scenes < json_array_size(scenes) && all.scenes < MOST_SCENES; all.scenes++) {
        const problem own = read_problem(robot, json_array_get(scenes, all.scenes));
        time_queries(&own, &all);
        time_plans(&own, &all);
        carom_scene_destroy(own.world);
        carom_scene_destroy(own.arranged);
    }
    if (all.scenes > 0) report(&all);
    json_decref(file);
    carom_robot_destroy(robot);
    return all.scenes == 0 || all.colliding[0] > 0;
}
