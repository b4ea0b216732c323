/* Saved simulations. One set of functions both writes and reads, so the two cannot drift apart.
 * docs/saved-shapes.md is the definition. */
#include "base/sort.h"
#include "io/saved/envelope.h"
#include "io/whole_file.h"
#include "sim/deformable/solid.h"
#include "sim/deformable/system.h"

#include <float.h>

/* How far from 1 the square of a saved rotation may be, and that of a normal. */
static const double ROTATION_ERROR = 1e-6, NORMAL_ERROR = 1e-3;

static const envelope STATE = {"\211CARST\r\n", "simulation", 2};

enum { FREE_SLOT, RIGID, DEFORMABLE, SOLID };

/* The fewest bytes that each of these takes. */
enum {
    SHAPE_BYTES = 8,
    SLOT_BYTES = 12,
    RULE_BYTES = 25,
    PAIR_BYTES = 100,
    PATCH_BYTES = 100,
    VERTEX_BYTES = 97,
    SCRIPT_BYTES = 100
};

typedef struct listed_shape {
    carom_shape *shape;
} listed_shape;

typedef struct archive {
    output out;           /* Its status serves reading too. */
    const char *at, *end; /* NULL while writing. */
    uint32_t version;     /* What a later one has added is left at zero. */
    carom_context *context;
    LIST(listed_shape) shapes;
    uint32_t *shape_of; /* While writing, for each slot. */
} archive;

static bool reading(const archive *io)
{
    return io->at && io->out.status == CAROM_OK;
}

static bool going(const archive *io)
{
    return io->out.status == CAROM_OK;
}

static void expect(archive *io, bool holds, const char *otherwise)
{
    if (reading(io) && !holds) io->out.status = FAIL(CAROM_BAD_FILE, "%s", otherwise);
}

static void attempt(archive *io, carom_status status)
{
    if (going(io)) io->out.status = status == CAROM_INVALID_INPUT ? CAROM_BAD_FILE : status;
}

/* Whether what is left to read can hold that many items. */
static bool has_room(archive *io, uint64_t count, size_t size)
{
    if (io->at)
        expect(io, count <= (size_t)(io->end - io->at) / size,
               "it is too short for what it claims to hold");
    return going(io);
}

static void numbers(archive *io, void *values, size_t count, size_t size)
{
    if (!io->at) crm_put_numbers(&io->out, values, count, size);
    if (!io->at || !has_room(io, count, size)) return;
    copy_little_endian(values, io->at, count, size);
    io->at += count * size;
}

#define WHOLE(io, value) numbers((io), &(value), 1, sizeof(value))

/* Doubles, or structs of nothing else, that are at most `limit` in magnitude. */
static void reals(archive *io, void *values, size_t bytes, double limit)
{
    numbers(io, values, bytes / sizeof(double), sizeof(double));
    for (size_t at = 0; at < bytes && reading(io); at += sizeof(double)) {
        double value = 0;
        memcpy(&value, (char *)values + at, sizeof value);
        expect(io, fabs(value) <= limit, "a number is out of range");
    }
}

#define REAL(io, value) reals((io), &(value), sizeof(value), 1e150)
#define LENGTH(io, value) reals((io), &(value), sizeof(value), CAROM_MAX_LENGTH)
#define UNBOUNDED(io, value) reals((io), &(value), sizeof(value), INFINITY)

static void flag(archive *io, bool *value)
{
    uint8_t byte = *value;
    WHOLE(io, byte);
    if (io->at) *value = byte != 0;
}

static void rotation(archive *io, carom_quat *q)
{
    REAL(io, *q);
    expect(io, fabs(q->w * q->w + squared(quat_vector(*q)) - 1) < ROTATION_ERROR,
           "a rotation is not of unit length");
}

/* Gives a list that is being read its count, and zeroed items. */
#define COUNT(io, list, least_bytes)                                                               \
    do {                                                                                           \
        uint32_t wanted = (uint32_t)(list)->count;                                                 \
        WHOLE(io, wanted);                                                                         \
        if (!reading(io) || !has_room(io, wanted, least_bytes) || wanted == 0) break;              \
        attempt(io, ALLOCATE_ZEROED((list)->items, wanted));                                       \
        if (going(io)) (list)->count = (list)->capacity = wanted;                                  \
    } while (0)

static void transfer_shapes(archive *io)
{
    COUNT(io, &io->shapes, SHAPE_BYTES);
    carom_bytes bytes = {0};
    for (size_t i = 0; i < io->shapes.count && going(io); i++) {
        if (!io->at) attempt(io, carom_shape_encode(io->shapes.items[i].shape, &bytes));
        uint64_t size = bytes.count;
        WHOLE(io, size);
        if (!io->at) numbers(io, bytes.items, size, 1);
        if (!io->at || !has_room(io, size, 1)) continue;
        attempt(io, carom_shape_decode(io->context, io->at, size, &io->shapes.items[i].shape));
        io->at += size;
    }
    carom_free(bytes.items);
}

static void transfer_name(archive *io, char **name)
{
    uint32_t length = *name ? (uint32_t)strlen(*name) : 0;
    WHOLE(io, length);
    if (length == 0 || !has_room(io, length, 1)) return;
    if (io->at) attempt(io, ALLOCATE_ZEROED(*name, (size_t)length + 1));
    if (going(io)) numbers(io, *name, length, 1);
}

static void transfer_rigid(archive *io, const carom_simulation *sim, uint32_t slot, sim_body *body)
{
    uint32_t shape = io->at ? 0 : io->shape_of[slot];
    WHOLE(io, shape);
    expect(io, shape < io->shapes.count, "a body has no shape");
    if (reading(io)) body->shape = carom_shape_retain(io->shapes.items[shape].shape);
    LENGTH(io, body->centre);
    REAL(io, body->mass);
    REAL(io, body->own.moments);
    rotation(io, &body->own.frame);
    /* A pose and a centre that are both in range can add up to this. */
    reals(io, &body->now.position, sizeof(vec3), 3 * CAROM_MAX_LENGTH);
    rotation(io, &body->now.rotation);
    LENGTH(io, body->now.velocity);
    REAL(io, body->now.spin);
    LENGTH(io, body->user);
    REAL(io, body->carried);
    UNBOUNDED(io, body->stop_time);
    REAL(io, body->rest_position);
    REAL(io, body->rest_rotation);
    REAL(io, body->rest_time);
    flag(io, &body->asleep);
    WHOLE(io, body->island);
    UNBOUNDED(io, sim->boxes.items[slot]);
    if (io->version > 1) {
        LENGTH(io, body->rolling);
        LENGTH(io, body->spinning);
        flag(io, &body->sensor);
        REAL(io, body->repaid);
        LENGTH(io, body->lag);
        expect(io, body->rolling >= 0 && body->spinning >= 0 && body->lag >= 0,
               "a friction or a time is negative");
    }
    if (!reading(io)) return;
    const vec3 moments = body->own.moments;
    expect(io,
           body->mass == 0 ? !body->asleep
                           : body->mass >= LEAST_MASS && shape_is_finite(body->shape),
           "a mass is out of range");
    /* A tumbling body's spin can grow by the ratio of its moments, which adding it limits. */
    expect(io,
           moments.x >= LEAST_INERTIA && moments.x <= moments.y && moments.y <= moments.z &&
               moments.z <= 1e7 * moments.x,
           "an inertia is out of range");
    crm_size_body(body);
    crm_refresh_body(body, sim->options.gravity);
}

static void transfer_vertices(archive *io, soft_body *body)
{
    reals(io, body->rest, body->nodes * sizeof(vec3), CAROM_MAX_LENGTH);
    reals(io, body->positions, body->nodes * sizeof(vec3), CAROM_MAX_LENGTH);
    reals(io, body->velocities, body->nodes * sizeof(vec3), 1e150);
    for (uint32_t i = 0; i < body->nodes && going(io); i++) {
        hold *own = &body->holds[i];
        bool held = !io->at && !isnan(own->arrival);
        flag(io, &held);
        LENGTH(io, own->target);
        if (held) REAL(io, own->arrival);
        if (!held && io->at) own->arrival = NAN;
    }
    for (int kind = 0; kind < 3; kind++) {
        const size_t count = body->element_counts[kind] * (size_t)(3 - kind);
        numbers(io, body->given[kind], count, sizeof(uint32_t));
        for (size_t i = 0; i < count && reading(io); i++)
            expect(io, body->given[kind][i] < body->count, "an element has no such vertex");
    }
}

static void transfer_hanging_node(archive *io, const soft_body *body, hanging_node *own)
{
    numbers(io, own->vertices, 3, sizeof *own->vertices);
    reals(io, own->weights, sizeof own->weights, 1);
    for (int k = 0; k < 3; k++)
        expect(io, own->vertices[k] < body->count && own->weights[k] >= 0,
               "a node hangs from no such vertex");
}

static void transfer_solid(archive *io, soft_body *body)
{
    if (io->at) attempt(io, ALLOCATE_ZEROED(body->solid, 1));
    if (!going(io)) return;
    soft_solid *solid = body->solid;
    WHOLE(io, body->nodes);
    REAL(io, solid->young_modulus);
    REAL(io, solid->poisson_ratio);
    if (reading(io)) attempt(io, crm_check_elasticity(solid->young_modulus, solid->poisson_ratio));
    COUNT(io, &solid->hanging, 3 * (sizeof(uint32_t) + sizeof(double)));
    for (size_t i = 0; i < solid->hanging.count && going(io); i++)
        transfer_hanging_node(io, body, &solid->hanging.items[i]);
    COUNT(io, &solid->tetrahedra, sizeof(tetrahedron));
    numbers(io, solid->tetrahedra.items, 4 * solid->tetrahedra.count, sizeof(uint32_t));
    expect(io, body->nodes >= body->count && solid->tetrahedra.count > 0 && body->material.mass > 0,
           "a solid is empty");
    for (size_t i = 0; i < 4 * solid->tetrahedra.count && reading(io); i++)
        expect(io,
               solid->tetrahedra.items[i / 4].corners[i % 4] < body->nodes + solid->hanging.count,
               "a tetrahedron has no such node");
}

/* The same bits need these. A body is whole without them, so lags that do not fit are dropped. */
static void transfer_lags(archive *io, soft_body *body)
{
    uint64_t count = body->lag_count;
    REAL(io, body->hurry);
    expect(io, body->hurry >= 0, "a body's substeps are out of range");
    WHOLE(io, count);
    if (count == body->lag_count)
        reals(io, body->lags, count * sizeof(double), 1e150);
    else if (has_room(io, count, sizeof(double)))
        io->at += count * sizeof(double);
}

static void transfer_deformable(archive *io, const carom_simulation *sim, bool solid,
                                sim_body *owner)
{
    if (io->at) attempt(io, ALLOCATE_ZEROED(owner->soft, 1));
    if (!going(io)) return;
    soft_body *body = owner->soft;
    soft_material *material = &body->material;
    double *const amounts[] = {&material->mass,          &material->thickness,
                               &material->stretch[0],    &material->stretch[1],
                               &material->bending[0],    &material->bending[1],
                               &material->stretch_limit, &material->damping};
    for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++) {
        reals(io, amounts[i], sizeof(double), 1e300);
        expect(io, *amounts[i] >= 0, "a material has a negative amount");
    }
    WHOLE(io, body->count);
    numbers(io, body->element_counts, 3, sizeof(uint32_t));
    const uint64_t corners =
        3ULL * body->element_counts[0] + 2ULL * body->element_counts[1] + body->element_counts[2];
    expect(io,
           corners > 0 && material->thickness <= CAROM_MAX_LENGTH &&
               (material->mass == 0 || material->mass >= LEAST_SOFT_MASS),
           "a deformable body is empty, or out of range");
    if (solid) transfer_solid(io, body);
    if (!solid && io->at) body->nodes = body->count;
    if (!has_room(io, body->nodes, VERTEX_BYTES) || !has_room(io, corners, sizeof(uint32_t)))
        return;
    if (io->at) attempt(io, crm_soft_body_allocate(body));
    if (going(io)) transfer_vertices(io, body);
    if (reading(io)) {
        owner->now.rotation.w = 1;
        owner->stop_time = INFINITY;
        attempt(io, crm_build_soft_model(body, sim->options.step));
    }
    if (going(io) && io->version > 1) transfer_lags(io, body);
}

static void transfer_body(archive *io, carom_simulation *sim, uint32_t slot)
{
    sim_body *body = &sim->bodies.items[slot];
    uint32_t kind = body->shape         ? RIGID
                    : !body->soft       ? FREE_SLOT
                    : body->soft->solid ? SOLID
                                        : DEFORMABLE;
    WHOLE(io, kind);
    WHOLE(io, body->handle);
    expect(io, kind <= (io->version > 1 ? SOLID : DEFORMABLE) && slot_of(body->handle) == slot,
           "a body is of no known kind, or out of place");
    if (kind == FREE_SLOT || !going(io)) return;
    WHOLE(io, body->serial);
    transfer_name(io, &body->name);
    WHOLE(io, body->filter.groups);
    WHOLE(io, body->filter.mask);
    WHOLE(io, body->filter.user);
    LENGTH(io, body->filter.padding);
    REAL(io, body->restitution);
    REAL(io, body->friction);
    flag(io, &body->placed);
    expect(io, body->filter.padding >= 0 && body->serial < sim->serials,
           "a padding or a body's number is out of range");
    if (reading(io)) attempt(io, crm_check_material(body->restitution, body->friction));
    if (kind == RIGID) transfer_rigid(io, sim, slot, body);
    if (kind >= DEFORMABLE) transfer_deformable(io, sim, kind == SOLID, body);
    if (io->at) sim->soft_count += kind >= DEFORMABLE;
}

/* The order within an island has no effect, so only its first body is saved. */
static void link_sleepers(archive *io, carom_simulation *sim)
{
    sim_body *bodies = sim->bodies.items;
    for (uint32_t slot = 0; slot < sim->bodies.count && reading(io); slot++) {
        if (!bodies[slot].asleep) continue;
        const uint32_t root = bodies[slot].island;
        expect(io, root <= slot && bodies[root].asleep && bodies[root].island == root,
               "a sleeping body has no island");
        if (!going(io)) return;
        bodies[slot].next_asleep = slot == root ? CAROM_NO_INDEX : bodies[root].next_asleep;
        if (slot != root) bodies[root].next_asleep = slot;
    }
}

static void transfer_free_slots(archive *io, carom_simulation *sim)
{
    size_t count = 0;
    for (size_t i = 0; i < sim->bodies.count; i++) count += !is_in_use(&sim->bodies.items[i]);
    if (reading(io)) attempt(io, LIST_RESERVE(&sim->free_slots, sim->bodies.count));
    if (reading(io)) sim->free_slots.count = count;
    for (size_t i = 0; i < count && going(io); i++) {
        uint32_t *slot = &sim->free_slots.items[i];
        WHOLE(io, *slot);
        if (!reading(io)) continue;
        sim_body *body = *slot < sim->bodies.count ? &sim->bodies.items[*slot] : NULL;
        expect(io, body && !is_in_use(body) && body->jolt == 0, "a free slot is in use");
        if (body) body->jolt = 1;
    }
}

static void transfer_rules(archive *io, carom_simulation *sim)
{
    COUNT(io, &sim->rules, RULE_BYTES);
    for (size_t i = 0; i < sim->rules.count && going(io); i++) {
        pair_rule *rule = &sim->rules.items[i];
        WHOLE(io, rule->key);
        reals(io, &rule->restitution, sizeof(double), 1);
        LENGTH(io, rule->friction);
        flag(io, &rule->ignored);
        expect(io, i == 0 || rule[-1].key < rule->key, "the rules for pairs are out of order");
    }
}

static void transfer_patch(archive *io, patch *own)
{
    REAL(io, own->own_normal);
    REAL(io, own->normal);
    expect(io,
           fabs(squared(own->own_normal) - 1) < NORMAL_ERROR &&
               fabs(squared(own->normal) - 1) < NORMAL_ERROR,
           "a normal is not of unit length");
    WHOLE(io, own->count);
    expect(io, own->count >= 1 && own->count <= PATCH_POINTS,
           "a patch has an impossible count of points");
    for (uint32_t k = 0; going(io) && k < own->count; k++) {
        contact_point *point = &own->points[k];
        WHOLE(io, point->id);
        reals(io, point->anchors, sizeof point->anchors, 1e100); /* The arm is made from them. */
        REAL(io, point->arm);
        REAL(io, point->gap);
        REAL(io, point->impulse);
        REAL(io, point->friction);
        if (io->version > 1) REAL(io, point->swerve);
    }
    if (io->version == 1) return;
    REAL(io, own->torque);
    flag(io, &own->wedged);
}

/* These are what the same bits need. A simulation is whole without them. */
static void transfer_pairs(archive *io, carom_simulation *sim)
{
    flag(io, &sim->pairs_are_stale);
    COUNT(io, &sim->pairs, PAIR_BYTES);
    for (size_t i = 0; i < sim->pairs.count && going(io); i++) {
        body_pair *pair = &sim->pairs.items[i];
        WHOLE(io, pair->a);
        WHOLE(io, pair->b);
        expect(io,
               pair->a < sim->bodies.count && pair->b < sim->bodies.count && pair->a != pair->b &&
                   sim->bodies.items[pair->a].shape && sim->bodies.items[pair->b].shape &&
                   sim->bodies.items[pair->b].radius <= sim->bodies.items[pair->a].radius &&
                   (i == 0 || key_of_pair(pair - 1) < key_of_pair(pair)),
               "a pair of bodies is impossible, or out of order");
        REAL(io, pair->measured);
        double *const amounts[] = {&pair->covered, &pair->gap,      &pair->deepest,
                                   &pair->onset,   &pair->absorbed, &pair->spring};
        for (size_t k = 0; k < sizeof amounts / sizeof *amounts; k++) REAL(io, *amounts[k]);
        bool *const flags[] = {&pair->active, &pair->pressing, &pair->touching, &pair->distant,
                               &pair->due,    &pair->uneven,   &pair->warned};
        for (size_t k = 0; k < sizeof flags / sizeof *flags; k++) flag(io, flags[k]);
        if (io->version == 1) pair->carried = -INFINITY;
        if (io->version > 1) {
            UNBOUNDED(io, pair->carried);
            REAL(io, pair->offset);
            REAL(io, pair->bottom);
            REAL(io, pair->yielding);
            REAL(io, pair->stored);
        }
        COUNT(io, &pair->patches, PATCH_BYTES);
        for (size_t k = 0; k < pair->patches.count; k++)
            transfer_patch(io, &pair->patches.items[k]);
        if (reading(io)) crm_describe_pair(sim, pair);
        expect(io, !pair->watched || pair->patches.count == 0,
               "a pair has contacts that it cannot have");
    }
}

static void transfer_script(archive *io, script *own, const sim_body *body)
{
    COUNT(io, &own->keyframes, sizeof(carom_keyframe));
    reals(io, own->keyframes.items, own->keyframes.count * sizeof(carom_keyframe), DBL_MAX);
    COUNT(io, &own->vertices, sizeof(uint32_t));
    numbers(io, own->vertices.items, own->vertices.count, sizeof(uint32_t));
    COUNT(io, &own->frames, sizeof(vec3));
    reals(io, own->frames.items, own->frames.count * sizeof(vec3), CAROM_MAX_LENGTH);
    UNBOUNDED(io, own->frame_time);
    UNBOUNDED(io, own->until);
    UNBOUNDED(io, own->pivot);
    UNBOUNDED(io, own->velocity);
    UNBOUNDED(io, own->spin);
    if (reading(io)) attempt(io, crm_check_script(own, body));
}

/* A simulation that has had no script ends before these. */
static void transfer_scripts(archive *io, carom_simulation *sim)
{
    if (io->at) sim->has_scripts = io->version > 1 && io->at != io->end;
    for (size_t slot = 0; sim->has_scripts && slot < sim->bodies.count && going(io); slot++) {
        sim_body *body = &sim->bodies.items[slot];
        if (is_in_use(body)) COUNT(io, &body->scripts, SCRIPT_BYTES);
        for (size_t i = 0; i < body->scripts.count && going(io); i++)
            transfer_script(io, &body->scripts.items[i], body);
    }
}

static void transfer(archive *io, carom_simulation *sim)
{
    carom_simulation_options *options = &sim->options;
    uint32_t *const counts[] = {&options->response, &options->iterations, &options->keep_awake,
                                &options->substeps};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) WHOLE(io, *counts[i]);
    REAL(io, options->step);
    REAL(io, options->gravity);
    REAL(io, options->proximity);
    REAL(io, options->stiffness);
    REAL(io, sim->time);
    WHOLE(io, sim->serials);
    expect(io, sim->time >= 0, "the time is negative");
    if (reading(io)) attempt(io, crm_check_simulation_options(options));
    transfer_shapes(io);
    COUNT(io, &sim->bodies, SLOT_BYTES);
    if (reading(io)) attempt(io, ALLOCATE_ZEROED(sim->boxes.items, sim->bodies.count));
    if (reading(io)) sim->boxes.count = sim->boxes.capacity = sim->bodies.count;
    for (uint32_t slot = 0; slot < sim->bodies.count && going(io); slot++)
        transfer_body(io, sim, slot);
    link_sleepers(io, sim);
    transfer_free_slots(io, sim);
    transfer_rules(io, sim);
    transfer_pairs(io, sim);
    transfer_scripts(io, sim);
    /* Version 1 had no pairs of bodies without mass. */
    if (io->version == 1) sim->pairs_are_stale = true;
    expect(io, io->at == io->end, "it has bytes left over");
}

/* Numbers the distinct shapes by their first bodies, so that no address shows in the result. */
static carom_status list_shapes(archive *io, const carom_simulation *sim, keyed *order)
{
    const size_t count = sim->bodies.count;
    TRY(ALLOCATE(io->shape_of, count));
    for (size_t i = 0; i < count; i++) order[i] = (keyed){(uintptr_t)sim->bodies.items[i].shape, i};
    TRY(crm_sort_keyed(order, count));
    for (size_t i = 0; i < count; i++)
        io->shape_of[order[i].value] = i > 0 && order[i].key == order[i - 1].key
                                           ? io->shape_of[order[i - 1].value]
                                           : (uint32_t)order[i].value;
    for (size_t i = 0; i < count; i++) {
        const bool first = io->shape_of[i] == i;
        io->shape_of[i] = first ? (uint32_t)io->shapes.count : io->shape_of[io->shape_of[i]];
        if (first && sim->bodies.items[i].shape)
            TRY(LIST_PUSH(&io->shapes, (listed_shape){(carom_shape *)sim->bodies.items[i].shape}));
    }
    return CAROM_OK;
}

carom_status carom_simulation_encode(const carom_simulation *simulation, carom_bytes *bytes)
{
    REQUIRE(bytes);
    bytes->count = 0;
    REQUIRE(simulation);
    archive io = {.out.bytes = bytes, .version = STATE.version};
    keyed *order = NULL;
    TRY(ALLOCATE(order, simulation->bodies.count));
    io.out.status = list_shapes(&io, simulation, order);
    crm_begin_envelope(&io.out, &STATE);
    if (going(&io)) transfer(&io, (carom_simulation *)simulation);
    crm_seal_envelope(&io.out, &STATE, 1);
    carom_free(order);
    carom_free(io.shape_of);
    carom_free(io.shapes.items);
    if (!going(&io)) bytes->count = 0;
    return io.out.status;
}

carom_status carom_simulation_save(const carom_simulation *simulation, const char *path)
{
    REQUIRE(path);
    carom_bytes bytes = {0};
    carom_status status = carom_simulation_encode(simulation, &bytes);
    if (status == CAROM_OK) status = carom_replace_file(path, bytes.items, bytes.count);
    carom_free(bytes.items);
    return status;
}

static carom_status decode(carom_context *context, const void *bytes, size_t size,
                           carom_simulation **simulation)
{
    archive io = {.out.status = crm_open_envelope(&STATE, bytes, size, 1, &(uint32_t){0}),
                  .context = context};
    carom_simulation *made = NULL;
    if (going(&io)) attempt(&io, carom_simulation_create(NULL, &made));
    if (made) {
        io.version = envelope_version(bytes);
        io.at = (const char *)bytes + HEADER_BYTES;
        io.end = (const char *)bytes + size - CHECKSUM_BYTES;
        transfer(&io, made);
    }
    for (size_t i = 0; i < io.shapes.count; i++) carom_shape_release(io.shapes.items[i].shape);
    carom_free(io.shapes.items);
    if (going(&io))
        *simulation = made;
    else
        carom_simulation_destroy(made);
    return io.out.status;
}

carom_status carom_simulation_decode(carom_context *context, const void *bytes, size_t size,
                                     carom_simulation **simulation)
{
    REQUIRE(simulation);
    *simulation = NULL;
    if (size > 0) REQUIRE(bytes);
    return name_source(decode(context, bytes, size, simulation), "the saved simulation");
}

carom_status carom_simulation_load(carom_context *context, const char *path,
                                   carom_simulation **simulation)
{
    REQUIRE(simulation);
    *simulation = NULL;
    REQUIRE(path);
    char *bytes = NULL;
    size_t size = 0;
    TRY(crm_read_enveloped_file(&STATE, path, &bytes, &size));
    const carom_status status = name_source(decode(context, bytes, size, simulation), path);
    carom_free(bytes);
    return status;
}
