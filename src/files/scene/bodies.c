/* The bodies of a scene file, and the pairs that it leaves out. */
#include "check/exclusions.h"
#include "files/scene/shapes.h"

#include <stdio.h>

enum { SCENE_VERSION = 1 };

/* The library takes an empty mask to mean all groups, so the highest bit stands in for it. */
enum { DEFAULT_BIT = 0, NOBODY_BIT = 63, MAX_NAMED_GROUPS = NOBODY_BIT - 1 };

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

/* The assembly's bodies that one name in the file stands for. */
typedef struct body_range {
    size_t first, count;
} body_range;

typedef struct scene_reader {
    loader *all;
    shape_reader shapes;
    dictionary names;        /* Indices into `ranges`, */
    LIST(body_range) ranges; /* which starts with the entries of "bodies". */
    member_list sides[2];    /* Of the entry of "ignore" that is being read. */
} scene_reader;

static carom_status check_version(const field *root)
{
    const field version = get_field(root, "version");
    double number = SCENE_VERSION;
    if (version.json) TRY(read_number(&version, &number));
    if (number < 1 || number != floor(number))
        return FAIL_AT(&version, "%g is not a version; expected %d", number, SCENE_VERSION);
    if (number <= SCENE_VERSION) return CAROM_OK;
    return FAIL_AT(&version, "%g is newer than this carom, which reads version %d", number,
                   SCENE_VERSION);
}

carom_status crm_read_pose(const field *object, carom_pose *pose)
{
    const field position = get_field(object, "position"), rotation = get_field(object, "rotation");
    double p[3] = {0, 0, 0}, q[4] = {1, 0, 0, 0};
    if (position.json) TRY(crm_json_numbers(&position, 3, p));
    if (rotation.json && crm_json_numbers(&rotation, 4, q) != CAROM_OK)
        return DAMAGED("%s; a rotation is a quaternion [w, x, y, z]", carom_last_error());
    if (q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0)
        return FAIL_AT(&rotation, "a quaternion cannot be zero; [1, 0, 0, 0] is no rotation");
    *pose = (carom_pose){{p[0], p[1], p[2]}, {q[0], q[1], q[2], q[3]}};
    return CAROM_OK;
}

static carom_status read_group_list(group_table *table, const field *list, uint64_t *bits)
{
    if (list->json) TRY(expect_list(list));
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = get_item(list, i);
        const char *name = NULL;
        size_t bit = DEFAULT_BIT;
        TRY(read_string(&entry, &name));
        if (strcmp(name, "default") != 0 && !look_up(&table->bits, name, &bit)) {
            bit = table->bits.entries.count + 1;
            if (bit > MAX_NAMED_GROUPS)
                return FAIL_AT(&entry, "\"%.200s\" is past the limit of %d groups", name,
                               MAX_NAMED_GROUPS);
            TRY(enter(&table->bits, name, bit));
        }
        *bits |= UINT64_C(1) << bit;
    }
    return CAROM_OK;
}

static carom_status read_filter(group_table *table, const field *entry, carom_body_options *filter)
{
    const field groups = get_field(entry, "groups"), mask = get_field(entry, "mask"),
                padding = get_field(entry, "padding");
    *filter = (carom_body_options){.size = sizeof *filter,
                                   .mask = mask.json ? UINT64_C(1) << NOBODY_BIT : 0};
    if (padding.json) TRY(crm_json_nonnegative(&padding, &filter->padding));
    TRY(read_group_list(table, &groups, &filter->groups));
    if (groups.json && filter->groups == 0)
        return FAIL_AT(&groups, "a body needs a group; leave the key out for \"default\", or give "
                                "\"mask\": [] to meet nothing");
    table->occupied |= filter->groups;
    return read_group_list(table, &mask, &filter->mask);
}

static carom_status name_range(scene_reader *reader, const char *name, body_range range)
{
    TRY(enter(&reader->names, name, reader->ranges.count));
    return LIST_PUSH(&reader->ranges, range);
}

static carom_status read_body(scene_reader *reader, const field *entry)
{
    const field given_name = get_field(entry, "name"), shape = get_field(entry, "shape");
    char place[sizeof "bodies[18446744073709551615]"];
    snprintf(place, sizeof place, "bodies[%zu]", entry->index);
    const char *name = "";
    size_t namesake = 0;
    TRY(crm_expect_holder_keys(entry, body_keys));
    if (given_name.json) TRY(read_string(&given_name, &name));
    if (!*name) name = place;
    if (look_up(&reader->names, name, &namesake))
        return FAIL_AT(entry, "the name \"%.200s\" is already that of bodies[%zu]", name, namesake);

    carom_pose pose;
    carom_body_options filter;
    asset made;
    TRY(crm_read_pose(entry, &pose));
    TRY(crm_check_body_motion(entry));
    TRY(read_filter(&reader->all->groups, entry, &filter));
    TRY(crm_read_shape(&reader->shapes, &shape, &made));
    const size_t first = reader->all->bodies.count;
    TRY(name_range(reader, name, (body_range){first, made.count}));
    TRY(blame(entry, crm_place_asset(reader->all, made, name, &pose, &filter)));
    return crm_script_members(reader->all, entry, pose, first);
}

/* Lets "ignore" name single parts too. */
static carom_status name_parts(scene_reader *reader, size_t first)
{
    for (size_t i = first; i < reader->all->bodies.count; i++) {
        const char *name = reader->all->assembly->members.items[i].name;
        if (!look_up(&reader->names, name, NULL)) TRY(name_range(reader, name, (body_range){i, 1}));
    }
    return CAROM_OK;
}

static carom_status find_range(const scene_reader *reader, field entry, body_range *range)
{
    carom_spelling guess = {0};
    size_t index = SIZE_MAX;
    TRY(read_string(&entry, &guess.typed));
    look_up(&reader->names, guess.typed, &index);
    if (index < reader->ranges.count) {
        *range = reader->ranges.items[index];
        return CAROM_OK;
    }
    for (size_t i = 0; i < reader->names.entries.count; i++)
        carom_spelling_consider(&guess, reader->names.entries.items[i].key);
    if (strchr(guess.typed, '/') && !reader->all->split && !guess.close)
        return FAIL_AT(&entry, "unknown body \"%.200s\"; naming a part needs --parts", guess.typed);
    return UNKNOWN_AT(&entry, "body", &guess);
}

static carom_status list_range(body_range range, member_list *members)
{
    for (size_t i = 0; i < range.count; i++) TRY(LIST_PUSH(members, (uint32_t)(range.first + i)));
    return CAROM_OK;
}

/* An entry is a pattern only if no body has that very name. */
static carom_status list_named(const scene_reader *reader, field entry, member_list *members)
{
    const char *text = text_or(entry, "");
    members->count = 0;
    if (!strpbrk(text, "*?") || look_up(&reader->names, text, NULL)) {
        body_range range;
        TRY(find_range(reader, entry, &range));
        return list_range(range, members);
    }
    for (size_t i = 0; i < reader->names.entries.count; i++) {
        const dictionary_entry *name = &reader->names.entries.items[i];
        if (crm_matches(text, name->key))
            TRY(list_range(reader->ranges.items[name->value], members));
    }
    return members->count > 0 ? CAROM_OK : FAIL_AT(&entry, "\"%.200s\" matches no body", text);
}

static carom_status read_ignored_pair(scene_reader *reader, const field *pair)
{
    if (length_of(pair) != 2) return FAIL_AT(pair, "expected a list of two names of bodies");
    for (size_t side = 0; side < 2; side++)
        TRY(list_named(reader, get_item(pair, side), &reader->sides[side]));
    return crm_exclude(reader->all->assembly, reader->sides);
}

static carom_status check_pair(scene_reader *reader, const field *pair)
{
    body_range range;
    TRY(crm_check_pair_motion(pair));
    TRY(find_range(reader, get_field(pair, "a"), &range));
    return find_range(reader, get_field(pair, "b"), &range);
}

static carom_status read_each(scene_reader *reader, const field *list,
                              carom_status (*read_one)(scene_reader *, const field *))
{
    TRY(expect_list(list));
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = get_item(list, i);
        TRY(read_one(reader, &entry));
    }
    return CAROM_OK;
}

static carom_status read_bodies(scene_reader *reader, const field *root)
{
    const field bodies = get_field(root, "bodies"), pairs = get_field(root, "pairs"),
                ignore = get_field(root, "ignore");
    const size_t first = reader->all->bodies.count;
    TRY(read_each(reader, &bodies, read_body));
    if (pairs.json) TRY(read_each(reader, &pairs, check_pair));
    if (!ignore.json) return CAROM_OK;
    TRY(name_parts(reader, first));
    return read_each(reader, &ignore, read_ignored_pair);
}

carom_status crm_read_scene(loader *all, const char *path, const field *root)
{
    /* The version comes first, because a newer one explains any unknown key. */
    TRY(check_version(root));
    TRY(crm_json_keys(root, scene_keys));
    TRY(crm_check_scene_motion(root));
    crm_note_duration(all->assembly, root);
    const field shapes = get_field(root, "shapes");
    scene_reader reader = {.all = all};
    carom_status status = crm_open_shapes(all, path, &shapes, &reader.shapes);
    if (status == CAROM_OK) status = read_bodies(&reader, root);
    crm_close_shapes(&reader.shapes);
    crm_dictionary_free(&reader.names);
    carom_free(reader.ranges.items);
    carom_free(reader.sides[0].items);
    carom_free(reader.sides[1].items);
    return status;
}
