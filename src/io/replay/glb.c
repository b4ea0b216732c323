/* A replay as binary glTF 2.0. Shapes move by their nodes, and surfaces by a morph target for each
 * frame. An actor that is absent from a frame is scaled to nothing. */
#include "io/replay/replay.h"

enum { MOST_TARGETS = 200 };

/* Of the top-level lists that are filled side by side. */
enum { ACCESSORS, VIEWS, MESHES, MATERIALS, NODES, SAMPLERS, CHANNELS, SECTIONS };

typedef struct document {
    const carom_replay *replay;
    carom_bytes bytes[SECTIONS + 1]; /* The last is the buffer. */
    output parts[SECTIONS + 1];
    unsigned counts[SECTIONS];
    LIST(float) floats; /* For the next accessor. */
    size_t *placed; /* For each actor and frame, one more than its placing; 0 if it is absent. */
    unsigned (*shared)[3]; /* For each figure of a shape, one more than its accessors. */
    unsigned times;
    double reach; /* Of all that is finite. */
} document;

/* Begins an entry, and returns its index. */
static unsigned begin(document *d, int section)
{
    if (d->counts[section] > 0) crm_put_text(&d->parts[section], ",");
    return d->counts[section]++;
}

static void push(document *d, double value)
{
    if (LIST_PUSH(&d->floats, as_float(value)) != CAROM_OK)
        d->parts[SECTIONS].status = CAROM_OUT_OF_MEMORY;
}

static void push_vector(document *d, vec3 a)
{
    for (int axis = 0; axis < 3; axis++) push(d, coordinate(a, axis));
}

/* Leaves the accessor's object open. */
static unsigned add_words(document *d, const void *items, size_t count, unsigned width, bool real)
{
    begin(d, VIEWS);
    crm_put_format(&d->parts[VIEWS], "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}",
                   d->bytes[SECTIONS].count, 4 * count);
    crm_put_numbers(&d->parts[SECTIONS], items, count, 4);
    const unsigned index = begin(d, ACCESSORS);
    crm_put_format(&d->parts[ACCESSORS],
                   "{\"bufferView\":%u,\"componentType\":%d,\"count\":%zu,\"type\":\"%s\"", index,
                   real ? 5126 : 5125, count / width,
                   width == 1   ? "SCALAR"
                   : width == 3 ? "VEC3"
                                : "VEC4");
    return index;
}

/* Makes an accessor of the floats that have been pushed. */
static unsigned add_floats(document *d, unsigned width)
{
    double least[4] = {INFINITY, INFINITY, INFINITY, INFINITY},
           most[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < d->floats.count; i++) {
        least[i % width] = scalar_min(least[i % width], d->floats.items[i]);
        most[i % width] = scalar_max(most[i % width], d->floats.items[i]);
    }
    const unsigned index = add_words(d, d->floats.items, d->floats.count, width, true);
    d->floats.count = 0;
    crm_put_text(&d->parts[ACCESSORS], ",\"min\":");
    crm_put_decimals(&d->parts[ACCESSORS], least, (int)width);
    crm_put_text(&d->parts[ACCESSORS], ",\"max\":");
    crm_put_decimals(&d->parts[ACCESSORS], most, (int)width);
    crm_put_text(&d->parts[ACCESSORS], "}");
    return index;
}

static unsigned add_indices(document *d, const index_list *list)
{
    const unsigned index = add_words(d, list->items, list->count, 1, false);
    crm_put_text(&d->parts[ACCESSORS], "}");
    return index;
}

/* Spreads `count` picks evenly over the frames, from the first to the last. */
static size_t picked_frame(const document *d, size_t pick, size_t count)
{
    return count > 1 ? pick * (d->replay->frames.count - 1) / (count - 1) : 0;
}

/* Times start at 0 and must rise as floats. */
static unsigned add_times(document *d, size_t count)
{
    const replay_frame *frames = d->replay->frames.items;
    float last = -1;
    for (size_t pick = 0; pick < count; pick++) {
        const size_t at = picked_frame(d, pick, count);
        last = fmaxf(as_float(frames[at].time - frames->time), nextafterf(last, INFINITY));
        push(d, last);
    }
    return add_floats(d, 1);
}

static void add_channel(document *d, unsigned node, const char *path, unsigned times,
                        unsigned values)
{
    const unsigned sampler = begin(d, SAMPLERS);
    crm_put_format(&d->parts[SAMPLERS], "{\"input\":%u,\"output\":%u,\"interpolation\":\"%s\"}",
                   times, values, strcmp(path, "scale") ? "LINEAR" : "STEP");
    begin(d, CHANNELS);
    crm_put_format(&d->parts[CHANNELS], "{\"sampler\":%u,\"target\":{\"node\":%u,\"path\":\"%s\"}}",
                   sampler, node, path);
}

static unsigned add_normals(document *d, const figure *own)
{
    vec3 *sums = NULL;
    if (ALLOCATE_ZEROED(sums, own->vertex_count) != CAROM_OK)
        d->parts[SECTIONS].status = CAROM_OUT_OF_MEMORY;
    for (size_t i = 0; sums && i < own->elements[0].count; i++) {
        const uint32_t *c = own->elements[0].items + i / 3 * 3;
        const vec3 *at = own->vertices.items;
        sums[c[i % 3]] =
            add(sums[c[i % 3]], cross(sub(at[c[1]], at[c[0]]), sub(at[c[2]], at[c[0]])));
    }
    for (size_t i = 0; sums && i < own->vertex_count; i++)
        push_vector(d, unit_or(sums[i], unit_or(own->vertices.items[i], vec3_of(0, 0, 1))));
    carom_free(sums);
    return add_floats(d, 3);
}

static void add_shape_mesh(document *d, uint32_t index)
{
    const figure *own = figure_of(d->replay, index);
    unsigned *shared = d->shared[d->replay->actors.items[index].figure];
    if (!shared[0]) {
        const double scale = shape_is_finite(own->shape) ? 1 : 2 * d->reach;
        for (size_t i = 0; i < own->vertex_count; i++)
            push_vector(d, scaled(own->vertices.items[i], scale));
        shared[0] = 1 + add_floats(d, 3);
        shared[1] = 1 + add_indices(d, &own->elements[0]);
        shared[2] = own->faceted ? 0 : 1 + add_normals(d, own);
    }
    crm_put_format(
        &d->parts[MESHES],
        "{\"primitives\":[{\"material\":%u,\"indices\":%u,\"attributes\":{\"POSITION\":%u",
        (unsigned)index, shared[1] - 1, shared[0] - 1);
    if (shared[2]) crm_put_format(&d->parts[MESHES], ",\"NORMAL\":%u", shared[2] - 1);
    crm_put_text(&d->parts[MESHES], "}}]}");
}

/* An absent actor stays where it last was, or first will be. */
static const placing *latest(const document *d, uint32_t index, size_t at, const placing *last)
{
    const size_t number = d->placed[index * d->replay->frames.count + at];
    return number ? &d->replay->placings.items[number - 1] : last;
}

static void add_surface_mesh(document *d, uint32_t index, const placing *first)
{
    static const int modes[3] = {4, 1, 0};
    const figure *own = figure_of(d->replay, index);
    const float *points = d->replay->points.items;
    const size_t frames = d->replay->frames.count;
    const unsigned targets = frames > MOST_TARGETS ? MOST_TARGETS
                             : frames > 1          ? (unsigned)frames
                                                   : 0;
    for (size_t i = 0; i < 3 * own->vertex_count; i++) push(d, points[first->first_point + i]);
    const unsigned positions = add_floats(d, 3);
    const placing *now = first;
    for (unsigned target = 0; target < targets; target++) {
        now = latest(d, index, picked_frame(d, target, targets), now);
        for (size_t i = 0; i < 3 * own->vertex_count; i++)
            push(d, (double)points[now->first_point + i] - points[first->first_point + i]);
        add_floats(d, 3);
    }
    const char *opening = "{\"primitives\":[";
    for (int kind = 0; kind < 3; kind++) {
        if (own->elements[kind].count == 0) continue;
        crm_put_format(
            &d->parts[MESHES],
            "%s{\"mode\":%d,\"material\":%u,\"indices\":%u,\"attributes\":{\"POSITION\":%u}",
            opening, modes[kind], (unsigned)index, add_indices(d, &own->elements[kind]), positions);
        for (unsigned target = 0; target < targets; target++)
            crm_put_format(&d->parts[MESHES], "%s{\"POSITION\":%u}",
                           target ? "," : ",\"targets\":[", positions + 1 + target);
        crm_put_text(&d->parts[MESHES], targets ? "]}" : "}");
        opening = ",";
    }
    crm_put_text(&d->parts[MESHES], "]}");
    if (targets == 0) return;
    for (unsigned i = 0; i < targets * targets; i++) push(d, i / targets == i % targets);
    const unsigned weights = add_floats(d, 1);
    add_channel(d, index, "weights", add_times(d, targets), weights);
}

static void animate(document *d, uint32_t index, const placing *first)
{
    const size_t frames = d->replay->frames.count;
    bool moves = false, absent = false;
    for (size_t at = 0; at < frames; at++) {
        const placing *own = latest(d, index, at, NULL);
        absent |= !own;
        moves |= own && memcmp(&own->pose, &first->pose, sizeof own->pose) != 0;
    }
    for (size_t at = 0; at < frames && absent; at++)
        push_vector(d, vec3_splat(latest(d, index, at, NULL) != NULL));
    if (absent) add_channel(d, index, "scale", d->times, add_floats(d, 3));
    if (!moves || !figure_of(d->replay, index)->shape) return;
    const placing *now = first;
    for (size_t at = 0; at < frames; at++)
        push_vector(d, crm_centre_in_replay(d->replay, now = latest(d, index, at, now)));
    add_channel(d, index, "translation", d->times, add_floats(d, 3));
    now = first;
    for (size_t at = 0; at < frames; at++) {
        const carom_quat q = (now = latest(d, index, at, now))->pose.rotation;
        push_vector(d, vec3_of(q.x, q.y, q.z));
        push(d, q.w);
    }
    add_channel(d, index, "rotation", d->times, add_floats(d, 4));
}

static void add_actor(document *d, uint32_t index)
{
    const actor *own = &d->replay->actors.items[index];
    const figure *drawn = figure_of(d->replay, index);
    const uint32_t color = crm_color_of(d->replay, index);
    double factors[4] = {[3] = own->look == CAROM_LOOK_GHOST ? 0.35 : 1};
    for (int i = 0; i < 3; i++)
        factors[i] = (color >> (16 - 8 * i) & 255) * (color >> (16 - 8 * i) & 255) / 65025.0;
    begin(d, MATERIALS);
    crm_put_format(&d->parts[MATERIALS],
                   "{\"doubleSided\":true,\"alphaMode\":\"%s\",\"pbrMetallicRoughness\":{"
                   "\"metallicFactor\":0,\"roughnessFactor\":0.6,\"baseColorFactor\":",
                   own->look == CAROM_LOOK_GHOST ? "BLEND" : "OPAQUE");
    crm_put_decimals(&d->parts[MATERIALS], factors, 4);
    crm_put_text(&d->parts[MATERIALS], "}}");

    const placing *first = NULL;
    for (size_t at = 0; at < d->replay->frames.count && !first; at++)
        first = latest(d, index, at, NULL);
    output *node = &d->parts[NODES];
    begin(d, NODES);
    crm_put_text(node, "{\"name\":");
    crm_put_string(node, own->name);
    if (first &&
        drawn->elements[0].count + drawn->elements[1].count + drawn->elements[2].count > 0) {
        crm_put_format(node, ",\"mesh\":%u", begin(d, MESHES));
        if (drawn->shape) {
            const vec3 at = crm_centre_in_replay(d->replay, first);
            const carom_quat q = first->pose.rotation;
            add_shape_mesh(d, index);
            crm_put_text(node, ",\"translation\":");
            crm_put_decimals(node, (double[]){at.x, at.y, at.z}, 3);
            crm_put_text(node, ",\"rotation\":");
            crm_put_decimals(node, (double[]){q.x, q.y, q.z, q.w}, 4);
        } else {
            add_surface_mesh(d, index, first);
        }
        animate(d, index, first);
    }
    crm_put_text(node, "}");
}

/* glTF has y up, so one node turns all the others. */
static void add_root(document *d)
{
    const vec3 origin = d->replay->origin;
    begin(d, NODES);
    crm_put_text(&d->parts[NODES],
                 "{\"name\":\"z "
                 "up\",\"rotation\":[-0.7071067811865476,0,0,0.7071067811865476],\"translation\":");
    crm_put_decimals(&d->parts[NODES], (double[]){origin.x, origin.z, -origin.y}, 3);
    for (size_t i = 0; i < d->replay->actors.count; i++)
        crm_put_format(&d->parts[NODES], "%s%zu", i ? "," : ",\"children\":[", i);
    crm_put_text(&d->parts[NODES], d->replay->actors.count ? "]}" : "}");
}

static void put_json(const document *d, output *out)
{
    static const char *const keys[SECTIONS] = {
        ",\"accessors\":[", ",\"bufferViews\":[", ",\"meshes\":[",
        ",\"materials\":[", ",\"nodes\":[",       ",\"animations\":[{\"samplers\":[",
        ",\"channels\":["};
    crm_put_format(out,
                   "{\"asset\":{\"version\":\"2.0\",\"generator\":\"carom\"},\"scene\":0,"
                   "\"scenes\":[{\"nodes\":[%zu]}],\"buffers\":[{\"byteLength\":%zu}]",
                   d->replay->actors.count, d->bytes[SECTIONS].count);
    for (int i = 0; i < SECTIONS; i++) {
        if (d->counts[i] == 0) continue;
        crm_put_text(out, keys[i]);
        crm_put_numbers(out, d->bytes[i].items, d->bytes[i].count, 1);
        crm_put_text(out, i == CHANNELS ? "]}]" : "]");
    }
    crm_put_text(out, "}");
    while (out->status == CAROM_OK && out->bytes->count % 4 != 0) crm_put_text(out, " ");
}

static carom_status fill(document *d)
{
    const carom_replay *replay = d->replay;
    TRY(ALLOCATE_ZEROED(d->placed, replay->actors.count * replay->frames.count));
    TRY(ALLOCATE_ZEROED(d->shared, replay->figures.count));
    for (size_t at = 0; at < replay->frames.count; at++)
        for (size_t i = replay->frames.items[at].first_placing; i < placings_end(replay, at); i++) {
            const placing *own = &replay->placings.items[i];
            const carom_shape *shape = figure_of(replay, own->actor)->shape;
            d->placed[own->actor * replay->frames.count + at] = i + 1;
            d->reach = scalar_max(d->reach, norm(sub(own->pose.position, replay->origin)) +
                                                (shape ? shape->radius : 0));
        }
    d->times = add_times(d, replay->frames.count);
    for (uint32_t i = 0; i < replay->actors.count; i++) add_actor(d, i);
    add_root(d);
    for (int i = 0; i <= SECTIONS; i++) TRY(d->parts[i].status);
    return CAROM_OK;
}

void crm_write_glb(const carom_replay *replay, output *out)
{
    document d = {.replay = replay};
    for (int i = 0; i <= SECTIONS; i++) d.parts[i].bytes = &d.bytes[i];
    out->status = fill(&d);
    crm_put_numbers(out, (uint32_t[5]){0}, 5, 4);
    put_json(&d, out);
    const size_t json = out->bytes->count - 20, buffer = d.bytes[SECTIONS].count;
    if (out->status == CAROM_OK && json + buffer + 28 > UINT32_MAX)
        out->status = FAIL(CAROM_INVALID_INPUT,
                           "the replay is over the 4 GB that glTF allows; keep fewer frames");
    crm_put_numbers(out, (uint32_t[]){(uint32_t)buffer, 0x004E4942}, 2, 4);
    crm_put_numbers(out, d.bytes[SECTIONS].items, buffer, 1);
    if (out->status == CAROM_OK)
        copy_little_endian(
            out->bytes->items,
            (uint32_t[]){0x46546C67, 2, (uint32_t)out->bytes->count, (uint32_t)json, 0x4E4F534A}, 5,
            4);
    for (int i = 0; i <= SECTIONS; i++) carom_free(d.bytes[i].items);
    carom_free(d.floats.items);
    carom_free(d.placed);
    carom_free(d.shared);
}
