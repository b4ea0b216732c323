#include "files/scene/dynamics.h"

#include "base/options.h"
#include "query/time_of_impact/keyframes.h"

#include <stdlib.h>

static const double USUAL_FRICTION = 0.5;

static carom_status create_simulation(const field *root, const carom_simulation_overrides *given,
                                      dynamics *made)
{
    carom_simulation_options options = carom_simulation_defaults();
    const field penalty = get_field(root, "penalty"), response = get_field(root, "response"),
                sleep = get_field(root, "sleep");
    options.gravity = vector_or(get_field(root, "gravity"), options.gravity);
    options.step =
        given->step != 0 ? given->step : number_or(get_field(root, "step"), options.step);
    options.iterations = (uint32_t)number_or(get_field(root, "iterations"), 0);
    options.keep_awake = json_is(&sleep, JSON_IS_FALSE);
    options.proximity = number_or(get_field(&penalty, "proximity"), 0);
    options.stiffness = number_or(get_field(&penalty, "stiffness"), 0);
    options.substeps = (uint32_t)number_or(get_field(&penalty, "substeps"), 0);
    if (response.json) TRY(crm_read_response(&response, &options.response));
    if (given->response) options.response = *given->response;
    return carom_simulation_create(&options, &made->simulation);
}

static carom_status read_inertia(const field *entry, double inertia[3][3])
{
    const field rows = get_field(entry, "inertia");
    for (size_t i = 0; i < length_of(&rows); i++) {
        const field row = get_item(&rows, i);
        TRY(json_is(&row, JSON_IS_LIST) ? crm_json_numbers(&row, 3, inertia[i])
                                        : read_number(&row, &inertia[i][i]));
    }
    return CAROM_OK;
}

static carom_status add_rigid_body(dynamics *made, const field *entry, carom_pose pose,
                                   carom_rigid_options options)
{
    const field keyframes = get_field(entry, "keyframes"),
                given_centre = get_field(entry, "center_of_mass");
    const piece *own = made->all.bodies.items[entry->index].piece;
    if (own->source.corners == 1 || own->source.corners == 2)
        return DAMAGED("a rod or particles must be \"deformable\"");
    if (keyframes.json && (options.mass > 0 || options.density > 0))
        return DAMAGED(
            "a body with a mass or a density moves by itself, and takes no \"keyframes\"");
    if (keyframes.json && (has_field(entry, "velocity") || has_field(entry, "angular_velocity")))
        return DAMAGED("script a body by its velocities or by \"keyframes\", but not by both");
    const vec3 centre = vector_or(given_centre, vec3_splat(0));
    if (given_centre.json || keyframes.json) options.center_of_mass = &centre;
    carom_script path = {.size = sizeof path};
    carom_body *handle = &made->handles[entry->index];
    TRY(read_inertia(entry, options.inertia));
    TRY(crm_read_keyframes(&made->all.store.memory, &keyframes, pose, &path.keyframes,
                           &path.keyframe_count));
    if (path.keyframe_count > 0) pose = crm_keyframe_pose(path.keyframes, path.keyframe_count, 0);
    TRY(carom_simulation_add(made->simulation, own->shape, &pose, &options, handle));
    return path.keyframe_count > 0 ? carom_simulation_script(made->simulation, *handle, &path)
                                   : CAROM_OK;
}

static carom_status add_body(dynamics *made, const field *entry, carom_body_look *look)
{
    const scene_body *placed = body_at(made->all.assembly, entry->index);
    const field sensor = get_field(entry, "sensor");
    carom_body_options filter = placed->options;
    filter.size = sizeof filter;
    const carom_rigid_options options = {
        .size = sizeof options,
        .name = made->all.assembly->members.items[entry->index].name,
        .mass = number_or(get_field(entry, "mass"), 0),
        .density = number_or(get_field(entry, "density"), 0),
        .velocity = vector_or(get_field(entry, "velocity"), vec3_splat(0)),
        .angular_velocity = vector_or(get_field(entry, "angular_velocity"), vec3_splat(0)),
        .restitution = number_or(get_field(entry, "restitution"), 0),
        .friction = number_or(get_field(entry, "friction"), USUAL_FRICTION),
        .filter = &filter,
        .rolling_friction = number_or(get_field(entry, "rolling_friction"), 0),
        .spinning_friction = number_or(get_field(entry, "spinning_friction"), 0),
        .sensor = json_is(&sensor, JSON_IS_TRUE)};
    const char *color = text_or(get_field(entry, "color"), NULL);
    *look = made->all.bodies.items[entry->index].piece->source;
    look->color = color ? (uint32_t)strtoul(color + 1, NULL, 16) : CAROM_NO_INDEX;
    if (has_field(entry, "deformable"))
        return crm_add_deformable_entry(made, entry, &placed->pose, &options);
    return blame_body(entry, options.name, add_rigid_body(made, entry, placed->pose, options));
}

static carom_body body_named(const dynamics *made, const dictionary *names, field name)
{
    size_t index = 0;
    return look_up(names, text_or(name, ""), &index) ? made->handles[index] : CAROM_NO_BODY;
}

static carom_status ignore_pairs(const dynamics *made)
{
    carom_index_pairs ignored = {0};
    carom_status status = carom_assembly_ignored(made->all.assembly, &ignored);
    for (size_t i = 0; status == CAROM_OK && i < ignored.count; i++)
        status = carom_simulation_ignore(made->simulation, made->handles[ignored.items[i].a],
                                         made->handles[ignored.items[i].b], true);
    carom_free(ignored.items);
    return status;
}

static carom_status add_rules(dynamics *made, const field *root, dictionary *names)
{
    const field ignore = get_field(root, "ignore"), pairs = get_field(root, "pairs");
    for (size_t i = 0; i < made->all.bodies.count; i++)
        TRY(enter(names, made->all.assembly->members.items[i].name, i));
    TRY(ignore_pairs(made));
    for (size_t i = 0; i < length_of(&ignore); i++) {
        const field pair = get_item(&ignore, i);
        const carom_body own = body_named(made, names, get_item(&pair, 0));
        if (own == CAROM_NO_BODY || own != body_named(made, names, get_item(&pair, 1))) continue;
        carom_body_state state;
        TRY(carom_simulation_state(made->simulation, own, &state));
        if (state.kind == CAROM_BODY_DEFORMABLE)
            TRY(carom_simulation_ignore(made->simulation, own, own, true));
    }
    for (size_t i = 0; i < length_of(&pairs); i++) {
        const field pair = get_item(&pairs, i);
        TRY(blame(&pair, carom_simulation_set_pair(made->simulation,
                                                   body_named(made, names, get_field(&pair, "a")),
                                                   body_named(made, names, get_field(&pair, "b")),
                                                   number_or(get_field(&pair, "restitution"), -1),
                                                   number_or(get_field(&pair, "friction"), -1))));
    }
    return CAROM_OK;
}

static carom_status add_bodies(dynamics *made, const field *root,
                               const carom_simulation_overrides *given, carom_simulation_file *file)
{
    const field bodies = get_field(root, "bodies");
    const size_t count = made->all.bodies.count;
    carom_body_look *looks = NULL;
    TRY(create_simulation(root, given, made));
    TRY(ARENA_ALLOCATE(&made->all.store.memory, made->handles, count));
    TRY(ARENA_ALLOCATE(made->all.store.lasting, looks, count));
    file->looks = looks;
    file->duration = number_or(get_field(root, "duration"), USUAL_DURATION);
    for (size_t i = 0; i < count; i++) {
        const field entry = get_item(&bodies, i);
        TRY(add_body(made, &entry, &looks[i]));
    }
    dictionary names = {0};
    const carom_status status = add_rules(made, root, &names);
    crm_dictionary_free(&names);
    TRY(status);
    /* It refuses a deformable body that starts with a crossing. */
    return carom_simulation_advance(made->all.store.context, made->simulation, 0);
}

static carom_status read_dynamics(carom_context *context, const carom_simulation_overrides *given,
                                  dynamics *made, carom_simulation_file *file)
{
    const char *path = made->path;
    field root;
    TRY(crm_begin_loading(context, &made->all));
    made->all.store.keeps_sources = made->all.store.whole_meshes = true;
    if (!has_ending(path, ".json"))
        return DAMAGED("%s: a simulation needs a scene, whose name ends in .json", path);
    TRY(crm_read_json_file(&made->all.store.memory, path, &root));
    TRY(within(path, crm_read_scene(&made->all, path, &root)));
    TRY(crm_finish_loading(&made->all, path));
    return within(path, add_bodies(made, &root, given, file));
}

carom_status carom_load_simulation(carom_context *context, const char *path,
                                   const carom_simulation_overrides *overrides,
                                   carom_simulation_file **file)
{
    REQUIRE(file);
    *file = NULL;
    REQUIRE(path);
    carom_simulation_overrides given;
    TRY(READ_OPTIONS(carom_simulation_overrides, overrides, &given));
    carom_simulation_file *whole = NULL;
    TRY(ALLOCATE_ZEROED(whole, 1));
    dynamics made = {.path = path};
    const carom_status status = read_dynamics(context, &given, &made, whole);
    whole->simulation = made.simulation;
    whole->assembly = made.all.assembly;
    made.all.assembly = NULL;
    crm_free_loader(&made.all);
    if (status == CAROM_OK)
        *file = whole;
    else
        carom_simulation_file_destroy(whole);
    return status;
}

void carom_simulation_file_destroy(carom_simulation_file *file)
{
    if (!file) return;
    carom_simulation_destroy(file->simulation);
    carom_assembly_destroy(file->assembly);
    carom_free(file);
}
