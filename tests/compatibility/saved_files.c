/* Opens the files that each version of a format has written, from the folder that it is run in, and
 * checks them against closed forms. It needs only the library, so it also serves to test a port. */
#include <carom/carom.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define CHECK_OK(call) CHECK((call) == CAROM_OK)

static const char *subject = "";

static void check(bool holds, const char *condition, int line)
{
    if (holds) return;
    (void)fprintf(stderr, "line %d, %s: %s fails. %s\n", line, subject, condition,
                  carom_last_error());
    exit(1);
}

/* Each shape is highest at (0, 0, 1), to within its error. */
static const struct specimen {
    const char *name;
    carom_shape_type type;
    double error;
} specimens[] = {{"sphere", CAROM_SPHERE, 0},
                 {"box", CAROM_BOX, 0},
                 {"capsule", CAROM_CAPSULE, 0},
                 {"cylinder", CAROM_CYLINDER, 0},
                 {"cone", CAROM_CONE, 0},
                 {"ellipsoid", CAROM_ELLIPSOID, 0},
                 {"convex", CAROM_CONVEX, 0},
                 {"mesh", CAROM_MESH, 0},
                 {"compound", CAROM_COMPOUND, 0},
                 {"swept", CAROM_SWEPT, 0},
                 {"revolved", CAROM_REVOLVED, 0},
                 {"level_set", CAROM_LEVEL_SET, 0.25},
                 {"level_set_band", CAROM_LEVEL_SET, 0.25},
                 {"sphere_tree", CAROM_SPHERE_TREE, 0},
                 {"point_cloud", CAROM_POINT_CLOUD, 0},
                 {"voxels", CAROM_VOXELS, 0},
                 {"height_field", CAROM_HEIGHT_FIELD, 0}};

enum {
    SHAPE_VERSIONS = 2,
    SHAPES = sizeof specimens / sizeof *specimens,
    FIRST_SHAPES = 14, /* Those that version 1 has. */
    ROWS = 40,
    MOST_BYTES = 1 << 16
};

/* While a format is the newest, writing again what was read proves that nothing was lost. */
static void expect_contents(const char *path, const carom_bytes *bytes)
{
    static unsigned char contents[MOST_BYTES];
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    const size_t size = fread(contents, 1, sizeof contents, file);
    CHECK(fclose(file) == 0);
    CHECK(size == bytes->count && memcmp(contents, bytes->items, size) == 0);
}

static carom_shape *open_shape(int version, const char *name, carom_shape_type type,
                               const char *scratch)
{
    static char path[64];
    (void)snprintf(path, sizeof path, "v%d/%s.carom", version, name);
    carom_shape *shape = NULL;
    carom_bytes bytes = {0};
    subject = path;
    CHECK_OK(carom_shape_load(NULL, path, &shape));
    CHECK_OK(carom_shape_save(shape, scratch));
    carom_shape_release(shape);
    CHECK_OK(carom_shape_load(NULL, scratch, &shape));
    CHECK(carom_shape_type_of(shape) == type);
    CHECK_OK(carom_shape_encode(shape, &bytes));
    if (version == SHAPE_VERSIONS) expect_contents(path, &bytes);
    carom_free(bytes.items);
    return shape;
}

/* `b` hangs upside down, at heights that leave gaps of 1 and more. */
static void measure(carom_context *context, const carom_shape *a, double top_of_a,
                    const carom_shape *b, double error)
{
    carom_pose poses[ROWS];
    double distances[ROWS];
    for (int i = 0; i < ROWS; i++) poses[i] = (carom_pose){{0, 0, top_of_a + 2 + i}, {0, 1, 0, 0}};
    const carom_separation_columns columns = {.size = sizeof columns, .distance = distances};
    CHECK_OK(carom_distance_batch(context, &(carom_posed_shapes){.shape = a},
                                  &(carom_posed_shapes){b, NULL, carom_view_poses(poses)}, ROWS,
                                  INFINITY, &columns));
    for (int i = 0; i < ROWS; i++) CHECK(fabs(distances[i] - (1 + i)) <= error + 1e-5);

    carom_impact impact;
    const carom_motion fall = {.pose = poses[0], .velocity = {0, 0, -4}};
    CHECK_OK(carom_time_of_impact(a, NULL, b, &fall, NULL, &impact));
    CHECK(impact.time <= 0.25 && impact.time >= 0.25 - error / 2 - 1e-5);
}

static void check_shapes(carom_context *context, int version, const char *scratch)
{
    carom_shape *ground = open_shape(version, "halfspace", CAROM_HALFSPACE, scratch);
    carom_shape *shapes[SHAPES];
    const int count = version == 1 ? FIRST_SHAPES : SHAPES;
    for (int i = 0; i < count; i++) {
        shapes[i] = open_shape(version, specimens[i].name, specimens[i].type, scratch);
        measure(context, ground, 0, shapes[i], specimens[i].error);
        for (int k = 0; k <= i; k++)
            measure(context, shapes[k], 1, shapes[i], specimens[k].error + specimens[i].error);
    }
    for (int i = 0; i < count; i++) carom_shape_release(shapes[i]);
    carom_shape_release(ground);
}

/* Saved at 0.1 s under the usual gravity. A crate rests on a floor, and a ball and a sheet were let
 * go at a height of 10. A body between the first two has been removed. */
static void check_simulation(carom_context *context, const char *path, bool newest)
{
    static const char *const names[] = {"floor", "crate", "ball", "sheet"};
    const double fallen = 10 - 9.81 * 0.5 * 0.5 / 2, heights[] = {0, 0.5, fallen, fallen};
    carom_simulation *simulation = NULL;
    carom_bytes bytes = {0};
    carom_body_states states = {0};
    subject = path;
    CHECK_OK(carom_simulation_load(context, path, &simulation));
    CHECK_OK(carom_simulation_encode(simulation, &bytes));
    if (newest) expect_contents(path, &bytes);
    carom_free(bytes.items);
    CHECK_OK(carom_simulation_advance(context, simulation, 0.4));
    CHECK(fabs(carom_simulation_time(simulation) - 0.5) < 1e-12);
    CHECK_OK(carom_simulation_states(simulation, &states));
    CHECK(states.count == 4);
    for (size_t i = 0; i < 4; i++) {
        CHECK(strcmp(states.items[i].name, names[i]) == 0);
        CHECK(fabs(states.items[i].center_of_mass.z - heights[i]) < 0.02);
    }
    carom_free(states.items);
    carom_simulation_destroy(simulation);
}

/* The argument is a path to write to. */
int main(int count, char **arguments)
{
    carom_context *context = NULL;
    CHECK(count == 2);
    const carom_context_options options = {.size = sizeof options, .threads = 3};
    CHECK_OK(carom_context_create(&options, &context));
    for (int version = 1; version <= SHAPE_VERSIONS; version++)
        check_shapes(context, version, arguments[1]);
    check_simulation(context, "v1/simulation.state", false);
    check_simulation(context, "v2/simulation.state", true);
    carom_context_destroy(context);
    printf("all files open, on %s\n", carom_instruction_set());
}
