/* Filling a replay. */
#include "io/replay/replay.h"

#include "base/options.h"
#include "base/view.h"
#include "deform/surface.h"
#include "io/whole_file.h"
#include "math/rotation.h"
#include "shape/tessellation.h"

#include <strings.h>

/* How far from 1 the square of a quaternion may be, and be kept as given. */
static const double UNIT_ERROR = 1e-12;

/* A frame keeps an even sample of more contacts than this. */
enum { MOST_CONTACTS = 1500, RECENT_FIGURES = 256 };

static carom_status copy_text(const char *text, char **copy)
{
    const size_t size = text ? strlen(text) + 1 : 1;
    TRY(ALLOCATE(*copy, size));
    memcpy(*copy, text ? text : "", size);
    return CAROM_OK;
}

carom_status carom_replay_create(const char *title, carom_replay **replay)
{
    REQUIRE(replay);
    TRY(ALLOCATE_ZEROED(*replay, 1));
    if (copy_text(title, &(*replay)->title) == CAROM_OK) return CAROM_OK;
    carom_free(*replay);
    *replay = NULL;
    return CAROM_OUT_OF_MEMORY;
}

static void clear_figure(figure *own)
{
    carom_shape_release(own->shape);
    carom_free(own->vertices.items);
    for (int kind = 0; kind < 3; kind++) carom_free(own->elements[kind].items);
    carom_free(own->values);
}

void carom_replay_destroy(carom_replay *replay)
{
    if (!replay) return;
    for (size_t i = 0; i < replay->figures.count; i++) clear_figure(&replay->figures.items[i]);
    for (size_t i = 0; i < replay->actors.count; i++) carom_free(replay->actors.items[i].name);
    for (size_t i = 0; i < replay->marks.count; i++) carom_free(replay->marks.items[i].label);
    for (size_t i = 0; i < replay->notes.count; i++) {
        carom_free(replay->notes.items[i].label);
        carom_free(replay->notes.items[i].text);
    }
    void *const lists[] = {replay->title,
                           replay->figures.items,
                           replay->actors.items,
                           replay->frames.items,
                           replay->placings.items,
                           replay->marks.items,
                           replay->points.items,
                           replay->notes.items,
                           replay->actor_of_slot.items,
                           replay};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) carom_free(lists[i]);
}

static carom_status add_note(carom_replay *replay, const char *label, const char *text,
                             uint32_t color)
{
    note made = {.color = color};
    TRY(LIST_RESERVE(&replay->notes, 1));
    TRY(copy_text(label, &made.label));
    if (!text || copy_text(text, &made.text) == CAROM_OK) return LIST_PUSH(&replay->notes, made);
    carom_free(made.label);
    return CAROM_OUT_OF_MEMORY;
}

carom_status carom_replay_note(carom_replay *replay, const char *label, const char *text)
{
    REQUIRE(replay);
    REQUIRE(text);
    return add_note(replay, label, text, 0);
}

carom_status carom_replay_color(carom_replay *replay, const char *name, uint32_t color)
{
    REQUIRE(replay);
    if (color > 0xFFFFFF)
        return FAIL(CAROM_INVALID_INPUT, "a colour is 0xRRGGBB, and not 0x%X", (unsigned)color);
    return add_note(replay, name, NULL, color);
}

uint32_t crm_color_of(const carom_replay *replay, uint32_t index)
{
    static const uint32_t palette[] = {0x3f88c5, 0xf2a541, 0x44af8a, 0xe0605a, 0x8f72c9,
                                       0xe8cf52, 0x4bb8cf, 0xe28ab2, 0x8fb34a};
    const actor *own = &replay->actors.items[index];
    for (size_t i = replay->notes.count; i-- > 0;)
        if (!replay->notes.items[i].text && !strcmp(replay->notes.items[i].label, own->name))
            return replay->notes.items[i].color;
    if (own->look == CAROM_LOOK_ALERT) return 0xe2483d;
    return own->look == CAROM_LOOK_BACKGROUND ? 0xb9bfc7
                                              : palette[index % (sizeof palette / sizeof *palette)];
}

/* Takes over `made`, unless that is NULL. */
static carom_status add_actor(carom_replay *replay, carom_status status, figure *made, actor own,
                              const char *name, uint32_t *index)
{
    if (status == CAROM_OK && (unsigned)own.look > CAROM_LOOK_ALERT)
        status = FAIL(CAROM_INVALID_INPUT, "the look is no carom_look");
    if (status == CAROM_OK) status = LIST_RESERVE(&replay->figures, 1);
    if (status == CAROM_OK) status = LIST_RESERVE(&replay->actors, 1);
    if (status == CAROM_OK) status = copy_text(name, &own.name);
    if (status != CAROM_OK && made) clear_figure(made);
    TRY(status);
    if (made) replay->figures.items[own.figure = (uint32_t)replay->figures.count++] = *made;
    if (index) *index = (uint32_t)replay->actors.count;
    replay->actors.items[replay->actors.count++] = own;
    return CAROM_OK;
}

static carom_status draw_shape(figure *made)
{
    tessellation drawn;
    const carom_status status = crm_tessellate(made->shape, &drawn);
    made->vertices.items = drawn.vertices.items;
    made->vertices.count = made->vertices.capacity = made->vertex_count = drawn.vertices.count;
    made->elements[0] = (index_list){drawn.corners.items, drawn.corners.count, drawn.corners.count};
    made->faceted = drawn.faceted;
    return status;
}

carom_status carom_replay_add_shape(carom_replay *replay, const char *name, carom_look look,
                                    const carom_shape *shape, uint32_t *index)
{
    REQUIRE(replay);
    REQUIRE(shape);
    for (size_t i = replay->figures.count; i-- > 0 && i + RECENT_FIGURES >= replay->figures.count;)
        if (replay->figures.items[i].shape == shape)
            return add_actor(replay, CAROM_OK, NULL, (actor){.figure = (uint32_t)i, .look = look},
                             name, index);
    figure made = {.shape = carom_shape_retain(shape)};
    return add_actor(replay, draw_shape(&made), &made, (actor){.look = look}, name, index);
}

static carom_status read_surface(const carom_elements *elements, carom_view values, figure *made)
{
    carom_elements given;
    TRY(READ_OPTIONS(carom_elements, elements, &given));
    for (int kind = 0; kind < 3; kind++) {
        const element_list list = elements_of_kind(&given, kind);
        TRY(view_check(list.rows, list.count, list.name));
        TRY(LIST_RESERVE(&made->elements[kind], list.count * (size_t)(3 - kind)));
        for (size_t row = 0; row < list.count;
             row++, made->elements[kind].count += (size_t)(3 - kind))
            TRY(view_indices(list.rows, row, 3 - kind, made->vertex_count, list.name,
                             made->elements[kind].items + made->elements[kind].count));
    }
    if (!values.data) return CAROM_OK;
    TRY(view_check(values, made->vertex_count, "values"));
    TRY(ALLOCATE(made->values, made->vertex_count));
    for (size_t i = 0; i < made->vertex_count; i++) {
        double value = 0;
        view_read(values, i, 1, &value);
        made->values[i] = (float)scalar_clamp(value, -1e30, 1e30);
    }
    return CAROM_OK;
}

carom_status carom_replay_add_surface(carom_replay *replay, const char *name, carom_look look,
                                      const carom_elements *elements, size_t vertex_count,
                                      double thickness, carom_view values, uint32_t *index)
{
    REQUIRE(replay);
    REQUIRE(elements);
    if (!(thickness >= 0 && thickness <= CAROM_MAX_LENGTH) || vertex_count == 0 ||
        vertex_count > CAROM_MAX_SURFACE_COUNT)
        return FAIL(CAROM_INVALID_INPUT, "the thickness or the count of vertices is out of range");
    figure made = {.vertex_count = vertex_count, .thickness = thickness};
    return add_actor(replay, read_surface(elements, values, &made), &made, (actor){.look = look},
                     name, index);
}

carom_status carom_replay_begin_frame(carom_replay *replay, double time)
{
    REQUIRE(replay);
    const double last =
        replay->frames.count > 0 ? replay->frames.items[replay->frames.count - 1].time : -INFINITY;
    if (!(time > last && fabs(time) <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "a frame at time %g cannot follow one at %g", time, last);
    return LIST_PUSH(&replay->frames,
                     (replay_frame){time, replay->placings.count, replay->marks.count, {0, 0, 0}});
}

static carom_status expect_actor(const carom_replay *replay, uint32_t index, bool with_shape)
{
    if (!replay || replay->frames.count == 0)
        return FAIL(CAROM_INVALID_INPUT, "the replay is NULL, or has no frame yet");
    if (index < replay->actors.count && (figure_of(replay, index)->shape != NULL) == with_shape)
        return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the replay has no %s that is actor %u",
                with_shape ? "shape" : "surface", (unsigned)index);
}

static void offer_origin(carom_replay *replay, vec3 point)
{
    if (!replay->has_origin) replay->origin = point;
    replay->has_origin = true;
}

vec3 crm_centre_in_replay(const carom_replay *replay, const placing *own)
{
    const carom_shape *shape = figure_of(replay, own->actor)->shape;
    return add(sub(own->pose.position, replay->origin),
               turned_by(own->pose.rotation, shape->centre));
}

carom_status carom_replay_place(carom_replay *replay, uint32_t index, const carom_pose *pose)
{
    placement at;
    TRY(expect_actor(replay, index, true));
    TRY(crm_place(pose, "pose", &at));
    const carom_shape *shape = figure_of(replay, index)->shape;
    if (shape_is_finite(shape)) offer_origin(replay, transform_point(&at.frame, shape->centre));
    const carom_quat q = at.rotation;
    const bool unit = fabs(q.w * q.w + squared(quat_vector(q)) - 1) < UNIT_ERROR;
    return LIST_PUSH(&replay->placings,
                     (placing){index, .pose = {at.frame.origin, unit ? q : quat_unit(q)}});
}

carom_status carom_replay_deform(carom_replay *replay, uint32_t index, carom_view vertices,
                                 size_t count)
{
    TRY(expect_actor(replay, index, false));
    if (count != figure_of(replay, index)->vertex_count)
        return FAIL(CAROM_INVALID_INPUT, "the surface has %zu vertices, and not %zu",
                    (size_t)figure_of(replay, index)->vertex_count, count);
    TRY(view_check(vertices, count, "vertices"));
    TRY(LIST_RESERVE(&replay->points, 3 * count));
    placing made = {index, .pose.rotation.w = 1, .first_point = replay->points.count};
    for (size_t i = 0; i < count; i++) {
        const vec3 point = view_vector(vertices, i);
        if (!vec3_in_range(point))
            return FAIL(CAROM_INVALID_INPUT, "vertex %zu is not finite, or is beyond %g", i,
                        CAROM_MAX_LENGTH);
        offer_origin(replay, point);
        made.pose.position = along(made.pose.position, point, 1 / (double)count);
        for (int axis = 0; axis < 3; axis++)
            replay->points.items[made.first_point + 3 * i + (size_t)axis] =
                as_float(coordinate(sub(point, replay->origin), axis));
    }
    TRY(LIST_PUSH(&replay->placings, made));
    replay->points.count += 3 * count;
    return CAROM_OK;
}

carom_status carom_replay_mark(carom_replay *replay, const char *label, carom_vec3 point,
                               carom_vec3 direction)
{
    if (!replay || replay->frames.count == 0)
        return FAIL(CAROM_INVALID_INPUT, "the replay is NULL, or has no frame yet");
    if (!vec3_in_range(point) || !vec3_in_range(direction))
        return FAIL(CAROM_INVALID_INPUT, "the mark is not finite");
    mark made = {point, direction, NULL};
    TRY(LIST_RESERVE(&replay->marks, 1));
    if (label) TRY(copy_text(label, &made.label));
    return LIST_PUSH(&replay->marks, made);
}

static carom_status capture_body(carom_replay *replay, const carom_simulation *sim,
                                 const carom_body_state *state)
{
    const uint32_t slot = (uint32_t)state->body;
    while (replay->actor_of_slot.count <= slot)
        TRY(LIST_PUSH(&replay->actor_of_slot, CAROM_NO_INDEX));
    uint32_t *index = &replay->actor_of_slot.items[slot];
    carom_deformable_info soft;
    if (!state->shape) TRY(carom_simulation_describe_deformable(sim, state->body, &soft));
    const bool known =
        *index != CAROM_NO_INDEX && replay->actors.items[*index].body == state->body &&
        figure_of(replay, *index)->shape == state->shape &&
        (state->shape || figure_of(replay, *index)->vertex_count == soft.vertex_count);
    if (!known && state->shape)
        TRY(carom_replay_add_shape(replay, state->name,
                                   state->mass > 0 ? CAROM_LOOK_COLORED : CAROM_LOOK_BACKGROUND,
                                   state->shape, index));
    if (!known && !state->shape) {
        const carom_elements elements = {sizeof elements,
                                         0,
                                         carom_view_u32(soft.triangles, 3),
                                         carom_view_u32(soft.segments, 2),
                                         carom_view_u32(soft.particles, 1),
                                         soft.triangle_count,
                                         soft.segment_count,
                                         soft.particle_count};
        TRY(carom_replay_add_surface(replay, state->name, CAROM_LOOK_COLORED, &elements,
                                     soft.vertex_count, soft.thickness, (carom_view){0}, index));
    }
    replay->actors.items[*index].body = state->body;
    TRY(state->shape ? carom_replay_place(replay, *index, &state->pose)
                     : carom_replay_deform(replay, *index, carom_view_f64(&soft.vertices->x, 3),
                                           soft.vertex_count));
    placing *own = &replay->placings.items[replay->placings.count - 1];
    own->pose.position = state->pose.position;
    own->velocity = state->velocity;
    own->spin = state->angular_velocity;
    return CAROM_OK;
}

static carom_status capture(carom_replay *replay, const carom_simulation *sim,
                            carom_body_states *states, carom_body_contacts *contacts)
{
    carom_energy energy;
    TRY(carom_simulation_states(sim, states));
    TRY(carom_simulation_contacts(sim, contacts));
    TRY(carom_simulation_energy(sim, &energy));
    for (size_t i = 0; i < states->count; i++) TRY(capture_body(replay, sim, &states->items[i]));
    for (size_t i = 0; i < contacts->count; i += 1 + contacts->count / MOST_CONTACTS)
        TRY(carom_replay_mark(replay, NULL, contacts->items[i].point, contacts->items[i].normal));
    memcpy(replay->frames.items[replay->frames.count - 1].energies,
           (double[]){energy.kinetic, energy.potential, energy.elastic}, sizeof(double[3]));
    replay->has_energies = true;
    return CAROM_OK;
}

carom_status carom_replay_capture(carom_replay *replay, const carom_simulation *simulation)
{
    REQUIRE(simulation);
    TRY(carom_replay_begin_frame(replay, carom_simulation_time(simulation)));
    carom_body_states states = {0};
    carom_body_contacts contacts = {0};
    const size_t points = replay->points.count;
    const carom_status status = capture(replay, simulation, &states, &contacts);
    if (status != CAROM_OK) {
        const replay_frame *last = &replay->frames.items[--replay->frames.count];
        replay->placings.count = last->first_placing;
        replay->marks.count = last->first_mark;
        replay->points.count = points;
    }
    carom_free(states.items);
    carom_free(contacts.items);
    return status;
}

carom_status carom_replay_encode(const carom_replay *replay, carom_replay_format format,
                                 carom_bytes *bytes)
{
    REQUIRE(bytes);
    bytes->count = 0;
    REQUIRE(replay);
    if ((unsigned)format > CAROM_FORMAT_CSV)
        return FAIL(CAROM_INVALID_INPUT, "the format is no carom_replay_format");
    if (replay->frames.count == 0) return FAIL(CAROM_INVALID_INPUT, "the replay has no frame");
    output out = {bytes, CAROM_OK};
    (format == CAROM_FORMAT_HTML  ? crm_write_replay_page
     : format == CAROM_FORMAT_GLB ? crm_write_glb
                                  : crm_write_csv)(replay, &out);
    if (out.status != CAROM_OK) bytes->count = 0;
    return out.status;
}

carom_status carom_replay_save(const carom_replay *replay, const char *path)
{
    static const char *const endings[] = {
        [CAROM_FORMAT_HTML] = ".html", [CAROM_FORMAT_GLB] = ".glb", [CAROM_FORMAT_CSV] = ".csv"};
    REQUIRE(path);
    const char *ending = strrchr(path, '.');
    int format = 0;
    while (format <= CAROM_FORMAT_CSV && !(ending && !strcasecmp(ending, endings[format])))
        format++;
    if (format > CAROM_FORMAT_CSV)
        return FAIL(CAROM_INVALID_INPUT, "%s: a replay's name must end in .html, .glb or .csv",
                    path);
    carom_bytes bytes = {0};
    carom_status status = carom_replay_encode(replay, (carom_replay_format)format, &bytes);
    if (status == CAROM_OK) status = carom_replace_file(path, bytes.items, bytes.count);
    carom_free(bytes.items);
    return status;
}
