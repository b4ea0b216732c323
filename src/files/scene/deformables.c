/* The bodies of a scene file that have the key "deformable". */
#include "carom/deformable.h"
#include "files/scene/dynamics.h"

static const double USUAL_POISSON_RATIO = 0.3;

typedef struct soft_entry {
    dynamics *made;
    arena memory;
    const piece *shape;
    field settings;
    transform frame;
    vec3 *points; /* Where its vertices start, in the world. */
    carom_body *handle;
} soft_entry;

static carom_status read_vertex_list(soft_entry *soft, const field *list, carom_script *script)
{
    uint32_t *indices = NULL;
    TRY(ARENA_ALLOCATE(&soft->memory, indices, length_of(list)));
    script->vertices = carom_view_u32(indices, 1);
    script->vertex_count = length_of(list);
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = get_item(list, i);
        size_t index = 0;
        TRY(crm_json_index(&entry, soft->shape->source.vertex_count, &index));
        indices[i] = (uint32_t)index;
    }
    return CAROM_OK;
}

static carom_status add_scripted(soft_entry *soft, const field *entry)
{
    const field vertices = get_field(entry, "vertices"), keyframes = get_field(entry, "keyframes");
    carom_script script = {.size = sizeof script,
                           .velocity = vector_or(get_field(entry, "velocity"), vec3_splat(0)),
                           .angular_velocity =
                               vector_or(get_field(entry, "angular_velocity"), vec3_splat(0)),
                           .until = number_or(get_field(entry, "until"), INFINITY)};
    TRY(read_vertex_list(soft, &vertices, &script));
    if (script.vertex_count == 0)
        return FAIL_AT(&vertices, "expected a list of at least one vertex");
    const uint32_t *indices = script.vertices.data;
    for (size_t i = 0; i < script.vertex_count; i++)
        script.pivot =
            along(script.pivot, soft->points[indices[i]], 1 / (double)script.vertex_count);
    script.pivot = vector_or(get_field(entry, "pivot"), script.pivot);
    TRY(crm_read_keyframes(&soft->memory, &keyframes, (carom_pose){.rotation.w = 1},
                           &script.keyframes, &script.keyframe_count));
    return blame(entry, carom_simulation_script(soft->made->simulation, *soft->handle, &script));
}

/* Reads some vertices of a frame, or with NULL all, and gives them the body's scale and pose. */
static carom_status read_frame(soft_entry *soft, const field *name, const uint32_t *indices,
                               size_t count, vec3 *points)
{
    const char *path = NULL;
    carom_mesh_file *frame = NULL;
    TRY(crm_path_beside(&soft->memory, soft->made->path, text_or(*name, ""), &path));
    TRY(blame(name, carom_read_mesh(soft->made->all.store.context, path, &frame)));
    const size_t found = frame->vertex_count, wanted = soft->shape->source.vertex_count;
    for (size_t i = 0; found == wanted && i < count; i++)
        points[i] = transform_point(
            &soft->frame,
            times(soft->shape->scale, vec3_from(frame->vertices + 3 * (indices ? indices[i] : i))));
    carom_mesh_file_destroy(frame);
    return found == wanted
               ? CAROM_OK
               : FAIL_AT(name, "%s has %zu vertices, but the body has %zu", path, found, wanted);
}

/* With a mass, the frames move only the pinned vertices. */
static carom_status hold_vertices(soft_entry *soft, bool dynamic)
{
    const field pinned = get_field(&soft->settings, "pinned"),
                frames = get_field(&soft->settings, "frames");
    carom_script script = {.size = sizeof script,
                           .frame_count = length_of(&frames),
                           .frame_time = number_or(get_field(&soft->settings, "frame_time"), 0)};
    TRY(read_vertex_list(soft, &pinned, &script));
    TRY(carom_simulation_hold(soft->made->simulation, *soft->handle, script.vertices,
                              script.vertex_count, (carom_view){0}, 0));
    if (!dynamic) {
        uint32_t *all = NULL;
        script.vertex_count = soft->shape->source.vertex_count;
        TRY(ARENA_ALLOCATE(&soft->memory, all, script.vertex_count));
        for (uint32_t i = 0; i < script.vertex_count; i++) all[i] = i;
        script.vertices = carom_view_u32(all, 1);
    }
    if (script.frame_count == 0 || script.vertex_count == 0) return CAROM_OK;
    vec3 *points = NULL;
    TRY(ARENA_ALLOCATE(&soft->memory, points, script.frame_count * script.vertex_count));
    script.frames = carom_view_f64(&points->x, 3);
    for (size_t i = 0; i < script.frame_count; i++) {
        const field name = get_item(&frames, i);
        TRY(read_frame(soft, &name, script.vertices.data, script.vertex_count,
                       points + i * script.vertex_count));
    }
    return blame(&frames, carom_simulation_script(soft->made->simulation, *soft->handle, &script));
}

/* Of the tetrahedra, if there are any. */
static double mean_edge(const piece *shape)
{
    const carom_body_look *source = &shape->source;
    const uint32_t *rows = shape->tetrahedra ? shape->tetrahedra : source->elements;
    const size_t width = shape->tetrahedra ? 4 : 3,
                 corners = shape->tetrahedra ? 4 : source->corners,
                 count = shape->tetrahedra ? shape->tetrahedron_count : source->element_count;
    const size_t edges = count * corners * (corners - 1) / 2;
    double sum = 0;
    for (size_t i = 0; i < count; i++, rows += width)
        for (size_t a = 1; a < corners; a++)
            for (size_t b = a; b-- > 0;)
                sum += norm(sub(source->vertices[rows[a]], source->vertices[rows[b]]));
    return sum > 0 ? sum / (double)edges : 0;
}

/* A fifth of the mean edge or, without edges, a hundredth of the size. A solid may be as coarse as
 * a box, so it takes at most a hundredth of the longest side of its bounds. */
static double usual_thickness(const piece *shape, bool solid)
{
    const double edge = mean_edge(shape);
    if (edge == 0) return 0.01 * shape_size(shape->shape);
    if (!solid) return 0.2 * edge;
    const vec3 *vertices = shape->source.vertices;
    const uint32_t *used = shape->source.elements;
    vec3 low = vertices[used[0]], high = low;
    for (size_t i = 1; i < 3 * shape->source.element_count; i++) {
        low = lowest(low, vertices[used[i]]);
        high = highest(high, vertices[used[i]]);
    }
    return scalar_min(0.2 * edge, 0.01 * largest(sub(high, low)));
}

static carom_status add_elements(soft_entry *soft, const carom_rigid_options *common)
{
    const carom_body_look *source = &soft->shape->source;
    const field *settings = &soft->settings;
    const bool solid = has_field(settings, "young_modulus");
    const carom_deformable_options options = {
        .size = sizeof options,
        .name = common->name,
        .mass = common->mass,
        .density = common->density,
        .thickness = number_or(get_field(settings, "thickness"),
                               usual_thickness(soft->shape, solid || soft->shape->tetrahedra)),
        .stretch_stiffness = number_or(get_field(settings, "stretch_stiffness"), 0),
        .stretch_limit = number_or(get_field(settings, "stretch_limit"), 0),
        .bending_stiffness = number_or(get_field(settings, "bending_stiffness"), 0),
        .damping = number_or(get_field(settings, "damping"), 0),
        .friction = common->friction,
        .velocity = common->velocity,
        .angular_velocity = common->angular_velocity,
        .filter = common->filter,
        .young_modulus = number_or(get_field(settings, "young_modulus"), 0),
        .poisson_ratio =
            number_or(get_field(settings, "poisson_ratio"), solid ? USUAL_POISSON_RATIO : 0)};
    const carom_view points = carom_view_f64(&soft->points->x, 3);
    if (soft->shape->tetrahedra && (solid || common->mass > 0 || common->density > 0))
        return carom_simulation_add_tetrahedra(soft->made->simulation, points, source->vertex_count,
                                               carom_view_u32(soft->shape->tetrahedra, 4),
                                               soft->shape->tetrahedron_count, &options,
                                               soft->handle);
    const carom_view rows = carom_view_u32(source->elements, 3);
    carom_elements elements = {
        .size = sizeof elements, .triangles = rows, .segments = rows, .particles = rows};
    *(source->corners == 3   ? &elements.triangle_count
      : source->corners == 2 ? &elements.segment_count
                             : &elements.particle_count) = source->element_count;
    return carom_simulation_add_deformable(soft->made->simulation, points, source->vertex_count,
                                           &elements, &options, soft->handle);
}

static carom_status add_soft_body(soft_entry *soft, const field *entry,
                                  const carom_rigid_options *common)
{
    const field frames = get_field(&soft->settings, "frames"), first = get_item(&frames, 0),
                scripted = get_field(&soft->settings, "scripted");
    const carom_body_look *source = &soft->shape->source;
    TRY(ARENA_ALLOCATE(&soft->memory, soft->points, source->vertex_count));
    for (size_t i = 0; i < source->vertex_count; i++)
        soft->points[i] = transform_point(&soft->frame, source->vertices[i]);
    if (first.json) TRY(read_frame(soft, &first, NULL, source->vertex_count, soft->points));
    TRY(blame_body(entry, common->name, add_elements(soft, common)));
    TRY(hold_vertices(soft, common->mass > 0 || common->density > 0));
    for (size_t i = 0; i < length_of(&scripted); i++) {
        const field group = get_item(&scripted, i);
        TRY(add_scripted(soft, &group));
    }
    return CAROM_OK;
}

carom_status crm_add_deformable_entry(dynamics *made, const field *entry, const carom_pose *pose,
                                      const carom_rigid_options *common)
{
    static const char *const rigid_keys[] = {"inertia", "center_of_mass", "keyframes"};
    for (size_t i = 0; i < COUNT_OF(rigid_keys); i++)
        if (has_field(entry, rigid_keys[i]))
            return FAIL_AT(entry, "\"%.200s\" is deformable, so it takes no \"%s\"", common->name,
                           rigid_keys[i]);
    placement at;
    TRY(crm_place(pose, "pose", &at));
    soft_entry soft = {.made = made,
                       .shape = made->all.bodies.items[entry->index].piece,
                       .settings = get_field(entry, "deformable"),
                       .frame = at.frame,
                       .handle = &made->handles[entry->index]};
    if (!soft.shape->source.vertices)
        return FAIL_AT(entry,
                       "\"%.200s\" is deformable, so its shape must be a mesh, a rod or particles, "
                       "or tetrahedra",
                       common->name);
    const carom_status status = add_soft_body(&soft, entry, common);
    crm_arena_free(&soft.memory);
    return status;
}
