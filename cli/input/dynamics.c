/* Every key has been checked by the time that it is read here. */
#include "input/dynamics.h"

#include "input/motion.h"
#include "input/scene_file.h"
#include "support/names.h"

static const double USUAL_DURATION = 2, USUAL_FRICTION = 0.5;

static bool read_settings(const field *root, overrides given, dynamics *made)
{
    carom_simulation_options *options = &made->options;
    const field penalty = member(root, "penalty");
    const char *response =
        given.response ? given.response : json_string_value(member(root, "response").json);
    double iterations = 0, substeps = 0;
    *options = carom_simulation_defaults();
    made->duration = USUAL_DURATION;
    take_vector(root, "gravity", &options->gravity);
    take_amount(root, "step", &options->step);
    take_amount(root, "duration", &made->duration);
    take_amount(root, "iterations", &iterations);
    take_amount(&penalty, "proximity", &options->proximity);
    take_amount(&penalty, "stiffness", &options->stiffness);
    take_amount(&penalty, "substeps", &substeps);
    options->iterations = (uint32_t)iterations;
    options->substeps = (uint32_t)substeps;
    options->keep_awake = json_is_false(member(root, "sleep").json);
    if (given.duration > 0) made->duration = given.duration;
    if (given.step > 0) options->step = given.step;
    return (!response || find_response(response, &options->response)) &&
           (succeeded(carom_simulation_create(options, &made->simulation)) || BLAME(root));
}

static void read_inertia(const field *entry, double inertia[3][3])
{
    const field rows = member(entry, "inertia");
    for (size_t i = 0; i < length_of(&rows); i++) {
        const field row = element(&rows, i);
        if (json_is_array(row.json))
            (void)read_numbers(&row, 3, inertia[i]);
        else
            inertia[i][i] = json_number_value(row.json);
    }
}

static bool add_rigid_body(dynamics *made, const field *entry, const body *own, carom_pose pose,
                           carom_rigid_options options, carom_body *handle)
{
    const field keyframes = member(entry, "keyframes");
    if (own->piece->source.corners == 1 || own->piece->source.corners == 2)
        return FAIL("a rod or particles must be \"deformable\"");
    if (keyframes.json && (options.mass > 0 || options.density > 0))
        return FAIL("a body with a mass or a density moves by itself, and takes no \"keyframes\"");
    if (keyframes.json &&
        (member(entry, "velocity").json || member(entry, "angular_velocity").json))
        return FAIL("script a body by its velocities or by \"keyframes\", but not by both");
    carom_vec3 centre = {0, 0, 0};
    take_vector(entry, "center_of_mass", &centre);
    if (member(entry, "center_of_mass").json || keyframes.json) options.center_of_mass = &centre;
    read_inertia(entry, options.inertia);
    script path = {0};
    read_keyframes(&keyframes, pose, &path);
    const bool ok = (!path.keyframes || script_pose(&path, 0, &pose)) &&
                    succeeded(carom_simulation_add(made->simulation, own->piece->shape, &pose,
                                                   &options, handle));
    path.body = *handle;
    if (path.keyframes) APPEND(made->scripts, made->script_count, path);
    return ok;
}

static bool add_body(dynamics *made, const field *entry)
{
    const body *own = &made->all.bodies[entry->index];
    carom_body_options filter = {.size = sizeof filter};
    carom_rigid_options options = {
        .size = sizeof options, .name = own->name, .friction = USUAL_FRICTION, .filter = &filter};
    carom_pose pose;
    take_amount(entry, "mass", &options.mass);
    take_amount(entry, "density", &options.density);
    take_amount(entry, "restitution", &options.restitution);
    take_amount(entry, "friction", &options.friction);
    take_amount(entry, "rolling_friction", &options.rolling_friction);
    take_amount(entry, "spinning_friction", &options.spinning_friction);
    options.sensor = json_is_true(member(entry, "sensor").json);
    take_vector(entry, "velocity", &options.velocity);
    take_vector(entry, "angular_velocity", &options.angular_velocity);
    const char *color = json_string_value(member(entry, "color").json);
    made->colors[entry->index] = color ? (uint32_t)strtoul(color + 1, NULL, 16) : CAROM_NO_INDEX;
    carom_body *handle = &made->handles[entry->index];
    if (!succeeded(carom_scene_get(made->all.scene, own->handle, NULL, &pose, &filter)))
        return false;
    if (member(entry, "deformable").json)
        return add_deformable_body(made, entry, own, &pose, &options, handle);
    return add_rigid_body(made, entry, own, pose, options, handle) ||
           FAIL_AT(entry, "\"%s\": %s", own->name, failure_cause());
}

static carom_body body_named(const dynamics *made, const name_table *names, field name)
{
    size_t index = 0;
    return names_find(names, json_string_value(name.json), &index) ? made->handles[index]
                                                                   : CAROM_NO_BODY;
}

static bool add_rules(dynamics *made, const field *root, const name_table *names)
{
    const field ignore = member(root, "ignore"), pairs = member(root, "pairs");
    for (size_t i = 0; i < length_of(&ignore); i++) {
        const field pair = element(&ignore, i);
        const carom_body a = body_named(made, names, element(&pair, 0)),
                         b = body_named(made, names, element(&pair, 1));
        carom_deformable_info unused;
        if (a == b &&
            carom_simulation_describe_deformable(made->simulation, a, &unused) != CAROM_OK)
            continue;
        if (!succeeded(carom_simulation_ignore(made->simulation, a, b, true))) return BLAME(&pair);
    }
    for (size_t i = 0; i < length_of(&pairs); i++) {
        const field pair = element(&pairs, i);
        double restitution = -1, friction = -1;
        take_amount(&pair, "restitution", &restitution);
        take_amount(&pair, "friction", &friction);
        if (!succeeded(carom_simulation_set_pair(
                made->simulation, body_named(made, names, member(&pair, "a")),
                body_named(made, names, member(&pair, "b")), restitution, friction)))
            return BLAME(&pair);
    }
    return true;
}

static bool add_bodies(dynamics *made, const field *root)
{
    const field bodies = member(root, "bodies");
    made->handles = allocate(made->all.body_count, sizeof *made->handles);
    made->colors = allocate(made->all.body_count, sizeof *made->colors);
    name_table names = {0};
    bool ok = made->all.body_count > 0 || FAIL_AT(root, "the scene has no bodies");
    for (size_t i = 0; ok && i < made->all.body_count; i++) {
        const field entry = element(&bodies, i);
        names_set(&names, made->all.bodies[i].name, i);
        ok = add_body(made, &entry);
    }
    ok = ok && add_rules(made, root, &names);
    names_free(&names);
    return ok;
}

bool read_dynamics(const char *path, overrides given, dynamics *made)
{
    if (!has_ending(path, ".json"))
        return FAIL("%s: simulate takes a scene, whose name ends in .json", path);
    field root;
    made->all.keeps_sources = true;
    const bool ok = read_document(path, &root) && read_scene(&made->all, &root) &&
                    read_settings(&root, given, made) && add_bodies(made, &root) &&
                    (succeeded(carom_simulation_advance(made->all.context, made->simulation, 0)) ||
                     BLAME(&root));
    json_decref(root.json);
    if (ok) warn_of_empty_groups(&made->all.groups);
    return ok;
}

void dynamics_free(dynamics *made)
{
    for (size_t i = 0; i < made->script_count; i++) script_free(&made->scripts[i]);
    free(made->scripts);
    free(made->handles);
    free(made->colors);
    carom_simulation_destroy(made->simulation);
    world_free(&made->all);
}
