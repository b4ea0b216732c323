#include "input/scene_file.h"

#include "input/motion.h"
#include "input/poses.h"
#include "input/shapes.h"

#include <math.h>
#include <string.h>

enum { SCENE_VERSION = 1 };

/* Ignoring two bodies that were split ignores every pair of their parts, one by one. */
enum { MAX_IGNORED_PART_PAIRS = 10 * 1000 * 1000 };

static const char *const scene_keys[] = {
    "version", "shapes", "bodies", "ignore",
    /* These describe motion, which checks and distances do not involve. */
    "gravity", "duration", "step", "response", "pairs", "iterations", "sleep", "penalty", NULL};

static const char *const body_keys[] = {
    "name", "shape", "position", "rotation", "padding", "groups", "mask",
    /* So do these. */
    "mass", "density", "inertia", "center_of_mass", "velocity", "angular_velocity", "keyframes",
    "restitution", "friction", "rolling_friction", "spinning_friction", "sensor", "deformable",
    "color", NULL};

/* The world's bodies that one name in the file stands for. */
typedef struct body_range {
    size_t first, count;
} body_range;

typedef struct scene_reader {
    world *all;
    shape_reader shapes;
    name_table names; /* Indices into `ranges`, which starts with the entries of "bodies". */
    body_range *ranges;
    size_t range_count;
    size_t ignored_part_pairs;
} scene_reader;

static bool check_version(const field *root)
{
    const field version = member(root, "version");
    double number = SCENE_VERSION;
    if (version.json && !read_number(&version, &number)) return false;
    if (number < 1 || number != floor(number))
        return FAIL_AT(&version, "%g is not a version; expected %d", number, SCENE_VERSION);
    return number <= SCENE_VERSION ||
           FAIL_AT(&version, "%g is newer than this carom, which reads version %d", number,
                   SCENE_VERSION);
}

static void name_range(scene_reader *reader, const char *name, body_range range)
{
    names_set(&reader->names, name, reader->range_count);
    APPEND(reader->ranges, reader->range_count, range);
}

static bool read_named_body(scene_reader *reader, const field *entry, const char *name)
{
    size_t namesake = 0;
    if (names_find(&reader->names, name, &namesake))
        return FAIL_AT(entry, "the name \"%s\" is already that of bodies[%zu]", name, namesake);

    world *all = reader->all;
    const field shape = member(entry, "shape"), padding = member(entry, "padding");
    carom_pose pose;
    carom_body_options options = {0};
    size_t asset_index = 0;
    if (!read_pose(entry, &pose) ||
        (padding.json && !read_nonnegative(&padding, &options.padding)) ||
        !check_body_motion(entry) || !read_groups(&all->groups, entry, &options) ||
        !read_shape(&reader->shapes, &shape, &asset_index))
        return false;
    name_range(reader, name, (body_range){all->body_count, all->assets[asset_index].count});
    return world_place(all, asset_index, name, &pose, options) || BLAME(entry);
}

static bool read_body(scene_reader *reader, const field *entry)
{
    char place[sizeof "bodies[18446744073709551615]"];
    snprintf(place, sizeof place, "bodies[%zu]", entry->index);
    const field given_name = member(entry, "name");
    const char *name = place;
    if (!expect_holder_keys(entry, body_keys) ||
        (given_name.json && !read_string(&given_name, &name)))
        return false;
    return read_named_body(reader, entry, *name ? name : place);
}

/* Lets "ignore" name single parts too. */
static void name_parts(scene_reader *reader, size_t first)
{
    for (size_t i = first; i < reader->all->body_count; i++) {
        const char *name = reader->all->bodies[i].name;
        if (!names_find(&reader->names, name, NULL)) name_range(reader, name, (body_range){i, 1});
    }
}

static bool find_range(const scene_reader *reader, field entry, body_range *range)
{
    const char *name = NULL;
    if (!read_string(&entry, &name)) return false;
    size_t index = SIZE_MAX;
    names_find(&reader->names, name, &index);
    if (index < reader->range_count) {
        *range = reader->ranges[index];
        return true;
    }
    const spelling guess = spelling_among_keys(name, reader->names.entries);
    if (strchr(name, '/') && !reader->all->split && !spelling_is_close(&guess))
        return FAIL_AT(&entry, "unknown body \"%s\"; naming a part needs --parts", name);
    set_unknown("body", &guess);
    return BLAME(&entry);
}

static bool ignore_ranges(const world *all, body_range a, body_range b)
{
    for (size_t i = a.first; i < a.first + a.count; i++)
        for (size_t j = b.first; j < b.first + b.count; j++)
            if (i != j && !succeeded(carom_scene_ignore(all->scene, all->bodies[i].handle,
                                                        all->bodies[j].handle, true)))
                return false;
    return true;
}

static bool read_ignored_pair(scene_reader *reader, const field *pair)
{
    body_range a, b;
    if (length_of(pair) != 2) return FAIL_AT(pair, "expected a list of two names of bodies");
    if (!find_range(reader, element(pair, 0), &a) || !find_range(reader, element(pair, 1), &b))
        return false;
    reader->ignored_part_pairs += a.count * b.count - 1;
    if (reader->ignored_part_pairs > MAX_IGNORED_PART_PAIRS)
        return FAIL_AT(pair, "more than %d pairs of parts are ignored; use \"groups\" and \"mask\"",
                       MAX_IGNORED_PART_PAIRS);
    return ignore_ranges(reader->all, a, b) || BLAME(pair);
}

static bool check_pair(scene_reader *reader, const field *pair)
{
    body_range range;
    return check_pair_motion(pair) && find_range(reader, member(pair, "a"), &range) &&
           find_range(reader, member(pair, "b"), &range);
}

static bool read_each(scene_reader *reader, const field *list,
                      bool (*read_one)(scene_reader *, const field *))
{
    if (!expect_list(list)) return false;
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = element(list, i);
        if (!read_one(reader, &entry)) return false;
    }
    return true;
}

bool read_scene(world *all, const field *root)
{
    const field shapes = member(root, "shapes"), pairs = member(root, "pairs");
    const field bodies = member(root, "bodies"), ignore = member(root, "ignore");
    /* The version comes first, because a newer one explains any unknown key. */
    if (!check_version(root) || !expect_keys(root, scene_keys) || !check_scene_motion(root) ||
        (shapes.json && !check_definitions(&shapes)))
        return false;

    const size_t first = all->body_count;
    scene_reader reader = {.all = all, .shapes = shape_reader_for(all, &shapes)};
    bool ok = read_each(&reader, &bodies, read_body) &&
              (!pairs.json || read_each(&reader, &pairs, check_pair));
    if (ok && ignore.json) {
        name_parts(&reader, first);
        ok = read_each(&reader, &ignore, read_ignored_pair);
    }
    shape_reader_free(&reader.shapes);
    names_free(&reader.names);
    free(reader.ranges);
    return ok;
}

bool read_scene_file(world *all, const char *path)
{
    field root;
    const bool ok = read_document(path, &root) && read_scene(all, &root);
    json_decref(root.json);
    return ok;
}
