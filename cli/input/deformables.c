/* The bodies of a scene file that have the key "deformable". */
#include "input/dynamics.h"

#include <math.h>

static bool read_vertex_list(const field *list, size_t limit, script *made)
{
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = element(list, i);
        size_t index = 0;
        if (!read_index(&entry, limit, &index)) return false;
        APPEND(made->indices, made->count, (uint32_t)index);
    }
    return true;
}

static bool add_scripted(dynamics *made, const field *entry, const carom_vec3 *points, size_t count,
                         carom_body handle)
{
    const field vertices = member(entry, "vertices"), keyframes = member(entry, "keyframes");
    APPEND(made->scripts, made->script_count, (script){.body = handle, .until = INFINITY});
    script *own = &made->scripts[made->script_count - 1];
    if (!read_vertex_list(&vertices, count, own)) return false;
    if (own->count == 0) return FAIL_AT(&vertices, "expected a list of at least one vertex");
    for (size_t i = 0; i < own->count; i++) {
        const carom_vec3 p = points[own->indices[i]], sum = own->pivot;
        const double share = 1 / (double)own->count;
        own->pivot = (carom_vec3){sum.x + share * p.x, sum.y + share * p.y, sum.z + share * p.z};
    }
    take_vector(entry, "pivot", &own->pivot);
    take_vector(entry, "velocity", &own->velocity);
    take_vector(entry, "angular_velocity", &own->spin);
    take_amount(entry, "until", &own->until);
    read_keyframes(&keyframes, (carom_pose){.rotation.w = 1}, own);
    own->places = allocate(own->count, sizeof *own->places);
    for (size_t i = 0; i < own->count; i++) {
        const carom_vec3 p = points[own->indices[i]];
        own->places[i] = (carom_vec3){p.x - own->pivot.x, p.y - own->pivot.y, p.z - own->pivot.z};
    }
    return true;
}

/* The frames move all the vertices for now, so that the first can place them. */
static script script_of_frames(const field *settings, const given_mesh *source,
                               const carom_pose *pose)
{
    const field frames = member(settings, "frames"), *root = settings;
    while (root->parent) root = root->parent;
    script made = {.vertex_count = source->vertex_count, .pose = *pose, .scale = source->scale};
    for (size_t i = 0; i < length_of(&frames); i++)
        APPEND(made.paths, made.path_count,
               path_beside(root->key, json_string_value(element(&frames, i).json)));
    take_amount(settings, "frame_time", &made.frame_time);
    for (uint32_t i = 0; made.paths && i < source->vertex_count; i++)
        APPEND(made.indices, made.count, i);
    return made;
}

/* A fifth of the mean edge or, without edges, a hundredth of the size. */
static double usual_thickness(const piece *shape)
{
    const given_mesh *source = &shape->source;
    double sum = 0;
    const size_t sides = source->corners == 3 ? 3 : 1, count = sides * source->element_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = source->elements + 3 * (i / sides);
        const carom_vec3 a = source->vertices[corners[i % sides]],
                         b = source->vertices[corners[(i % sides + 1) % 3]];
        sum += hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
    }
    return sum > 0 ? 0.2 * sum / (double)count : 0.01 * piece_size(shape);
}

static bool add_elements(dynamics *made, const field *settings, const piece *shape,
                         const carom_vec3 *points, const carom_rigid_options *common,
                         carom_body *handle)
{
    const given_mesh *source = &shape->source;
    carom_deformable_options options = {.size = sizeof options,
                                        .name = common->name,
                                        .mass = common->mass,
                                        .density = common->density,
                                        .thickness = usual_thickness(shape),
                                        .friction = common->friction,
                                        .velocity = common->velocity,
                                        .angular_velocity = common->angular_velocity,
                                        .filter = common->filter};
    take_amount(settings, "thickness", &options.thickness);
    take_amount(settings, "stretch_stiffness", &options.stretch_stiffness);
    take_amount(settings, "stretch_limit", &options.stretch_limit);
    take_amount(settings, "bending_stiffness", &options.bending_stiffness);
    take_amount(settings, "damping", &options.damping);
    const carom_view rows = carom_view_u32(source->elements, 3);
    carom_elements elements = {
        .size = sizeof elements, .triangles = rows, .segments = rows, .particles = rows};
    *(source->corners == 3   ? &elements.triangle_count
      : source->corners == 2 ? &elements.segment_count
                             : &elements.particle_count) = source->element_count;
    return succeeded(
        carom_simulation_add_deformable(made->simulation, carom_view_f64(&points->x, 3),
                                        source->vertex_count, &elements, &options, handle));
}

static bool refuse_rigid_keys(const field *entry, const body *own)
{
    static const char *const keys[] = {"inertia", "center_of_mass", "keyframes"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (member(entry, keys[i]).json)
            return FAIL_AT(entry, "\"%s\" is deformable, so it takes no \"%s\"", own->name,
                           keys[i]);
    return own->piece->source.vertices ||
           FAIL_AT(entry, "\"%s\" is deformable, so its shape must be a mesh, a rod or particles",
                   own->name);
}

bool add_deformable_body(dynamics *made, const field *entry, const body *own,
                         const carom_pose *pose, const carom_rigid_options *common,
                         carom_body *handle)
{
    if (!refuse_rigid_keys(entry, own)) return false;
    const field settings = member(entry, "deformable"), pinned = member(&settings, "pinned"),
                scripted = member(&settings, "scripted");
    const given_mesh *source = &own->piece->source;
    const bool dynamic = common->mass > 0 || common->density > 0;
    carom_vec3 *points = allocate(source->vertex_count, sizeof *points);
    for (size_t i = 0; i < source->vertex_count; i++)
        points[i] = placed_point(pose, source->vertices[i]);
    script frames = script_of_frames(&settings, source, pose);
    bool ok = (!frames.paths || script_points(made->all.context, &frames, 0, points)) &&
              add_elements(made, &settings, own->piece, points, common, handle);
    if (!ok) ok = FAIL_AT(entry, "\"%s\": %s", own->name, failure_cause());
    /* With a mass, the frames move only the pinned vertices. */
    if (dynamic || !frames.paths) {
        free(frames.indices);
        frames.indices = NULL;
        frames.count = 0;
        ok = ok && read_vertex_list(&pinned, source->vertex_count, &frames) &&
             succeeded(carom_simulation_hold(made->simulation, *handle,
                                             carom_view_u32(frames.indices, 1), frames.count,
                                             (carom_view){0}, 0));
    }
    frames.body = *handle;
    if (frames.paths && frames.count > 0)
        APPEND(made->scripts, made->script_count, frames);
    else
        script_free(&frames);
    for (size_t i = 0; ok && i < length_of(&scripted); i++) {
        const field group = element(&scripted, i);
        ok = add_scripted(made, &group, points, source->vertex_count, *handle);
    }
    free(points);
    return ok;
}
