/* Adding, moving and removing bodies. */
#include "scene/scene.h"

#include "base/options.h"
#include "base/view.h"
#include "carom/bounds.h"
#include "scene/pair_cache.h"

static const carom_body ONE_USE = (carom_body)1 << 32;

carom_status carom_scene_create(carom_scene **scene)
{
    REQUIRE(scene);
    TRY(ALLOCATE_ZEROED(*scene, 1));
    /* Each scene counts uses from a place of its own, so that another's handles are refused. */
    static atomic_uint scenes;
    (*scene)->first_use = (atomic_fetch_add(&scenes, 1) * 0x9e3779b1U >> 1) * ONE_USE;
    return CAROM_OK;
}

void carom_scene_destroy(carom_scene *scene)
{
    if (!scene) return;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        carom_shape_release((carom_shape *)scene->bodies.items[i].shape);
        carom_free(scene->bodies.items[i].ignored);
    }
    for (int i = 0; i < TREES; i++) crm_body_tree_free(&scene->trees[i]);
    crm_pair_cache_destroy(scene->pair_cache);
    carom_free(scene->bodies.items);
    carom_free(scene->boxes.items);
    carom_free(scene->is_recent.items);
    carom_free(scene->recent.items);
    carom_free(scene->free_slots.items);
    carom_free(scene);
}

size_t carom_scene_count(const carom_scene *scene)
{
    return scene ? scene->body_count : 0;
}

carom_status crm_find_body(const carom_scene *scene, carom_body handle, scene_body **body)
{
    if (!scene) return FAIL(CAROM_INVALID_INPUT, "the scene is NULL");
    *body = slot_of(handle) < scene->bodies.count ? &scene->bodies.items[slot_of(handle)] : NULL;
    if (*body && (*body)->shape && (*body)->handle == handle) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT,
                "the scene has no body %llu; it may have been removed, or be of another scene",
                (unsigned long long)handle);
}

static carom_status set_pose(scene_body *body, const carom_pose *pose)
{
    TRY(crm_place(pose, "the body's pose", &body->at));
    body->pose = pose ? *pose : (carom_pose){.rotation = {1, 0, 0, 0}};
    return CAROM_OK;
}

carom_status crm_read_filter(const carom_body_options *options, carom_body_options *filter)
{
    carom_body_options chosen;
    TRY(READ_OPTIONS(carom_body_options, options, &chosen));
    if (!(chosen.padding >= 0 && chosen.padding <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "the padding must be finite and at least 0");
    if (chosen.groups == 0) chosen.groups = 1;
    if (chosen.mask == 0) chosen.mask = UINT64_MAX;
    *filter = chosen;
    return CAROM_OK;
}

carom_status crm_describe_body(const carom_shape *shape, const carom_pose *pose,
                               const carom_body_options *options, scene_body *body)
{
    if (!shape) return FAIL(CAROM_INVALID_INPUT, "the body's shape is NULL");
    *body = (scene_body){.shape = shape};
    TRY(set_pose(body, pose));
    return crm_read_filter(options, &body->options);
}

static void forget_pairs(carom_scene *scene, const scene_body *body)
{
    crm_pair_cache_forget(atomic_load_explicit(&scene->pair_cache, memory_order_relaxed),
                          slot_of(body->handle));
}

static void note_change(carom_scene *scene, const scene_body *body)
{
    const uint32_t slot = slot_of(body->handle);
    scene->boxes.items[slot] = body->shape ? body_box(body) : aabb_empty();
    forget_pairs(scene, body);
    if (!scene->is_recent.items[slot]) scene->recent.items[scene->recent.count++] = slot;
    scene->is_recent.items[slot] = true;
    atomic_store_explicit(&scene->stale, true, memory_order_relaxed);
}

/* Reserves here all that moving and removing the body will need, so that those cannot fail. */
static carom_status add_free_slot(carom_scene *scene)
{
    const size_t slot = scene->bodies.count;
    if (slot == CAROM_MAX_BOXES)
        return FAIL(CAROM_INVALID_INPUT, "a scene holds at most %d bodies", CAROM_MAX_BOXES);
    TRY(LIST_RESERVE(&scene->bodies, 1));
    TRY(LIST_RESERVE(&scene->boxes, 1));
    TRY(LIST_RESERVE(&scene->is_recent, 1));
    TRY(LIST_RESERVE(&scene->recent, slot + 1 - scene->recent.count));
    TRY(LIST_RESERVE(&scene->free_slots, slot + 1));
    scene->bodies.items[scene->bodies.count++] = (scene_body){.handle = scene->first_use + slot};
    scene->boxes.items[scene->boxes.count++] = aabb_empty();
    scene->is_recent.items[scene->is_recent.count++] = false;
    scene->free_slots.items[scene->free_slots.count++] = (uint32_t)slot;
    return CAROM_OK;
}

carom_status carom_scene_add(carom_scene *scene, const carom_shape *shape, const carom_pose *pose,
                             const carom_body_options *options, carom_body *body)
{
    if (body) *body = CAROM_NO_BODY;
    REQUIRE(scene);
    scene_body added;
    TRY(crm_describe_body(shape, pose, options, &added));
    if (scene->free_slots.count == 0) TRY(add_free_slot(scene));

    scene_body *place = &scene->bodies.items[scene->free_slots.items[--scene->free_slots.count]];
    added.handle = place->handle + ONE_USE;
    added.serial = scene->serials++;
    *place = added;
    carom_shape_retain(shape);
    scene->body_count++;
    note_change(scene, place);
    if (body) *body = added.handle;
    return CAROM_OK;
}

carom_status carom_scene_move(carom_scene *scene, carom_body body, const carom_pose *pose)
{
    scene_body *moved = NULL;
    TRY(crm_find_body(scene, body, &moved));
    TRY(set_pose(moved, pose));
    note_change(scene, moved);
    return CAROM_OK;
}

carom_status carom_scene_move_batch(carom_scene *scene, const carom_body *bodies, carom_view poses,
                                    size_t count)
{
    REQUIRE(scene);
    if (count > 0) REQUIRE(bodies);
    TRY(view_check(poses, count, "poses"));
    for (size_t i = 0; i < count; i++) {
        const carom_pose pose = view_pose(poses, i);
        scene_body *body = NULL;
        placement at;
        if (crm_find_body(scene, bodies[i], &body) != CAROM_OK ||
            crm_place(&pose, "pose", &at) != CAROM_OK)
            return FAIL_IN_ROW(i);
    }
    for (size_t i = 0; i < count; i++) {
        const carom_pose pose = view_pose(poses, i);
        TRY(carom_scene_move(scene, bodies[i], &pose));
    }
    return CAROM_OK;
}

carom_status carom_scene_configure(carom_scene *scene, carom_body body,
                                   const carom_body_options *options)
{
    scene_body *changed = NULL;
    TRY(crm_find_body(scene, body, &changed));
    TRY(crm_read_filter(options, &changed->options));
    note_change(scene, changed);
    return CAROM_OK;
}

carom_status carom_scene_get(const carom_scene *scene, carom_body body, const carom_shape **shape,
                             carom_pose *pose, carom_body_options *options)
{
    scene_body *found = NULL;
    TRY(crm_find_body(scene, body, &found));
    if (options) TRY(WRITE_OPTIONS(carom_body_options, &found->options, options));
    if (shape) *shape = found->shape;
    if (pose) *pose = found->pose;
    return CAROM_OK;
}

/* Where `other` is, or would go, in a body's ignored list. */
static uint32_t ignored_place(const scene_body *body, carom_body other)
{
    uint32_t low = 0, high = body->ignored_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (body->ignored[middle] < other)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool crm_body_ignores(const scene_body *body, carom_body other)
{
    const uint32_t place = ignored_place(body, other);
    return place < body->ignored_count && body->ignored[place] == other;
}

static carom_status make_room_to_ignore(scene_body *body)
{
    if (body->ignored_count < body->ignored_capacity) return CAROM_OK;
    size_t capacity = body->ignored_capacity;
    TRY(crm_grow(&body->ignored, &capacity, body->ignored_count, capacity + 1,
                 sizeof *body->ignored));
    body->ignored_capacity = (uint32_t)capacity;
    return CAROM_OK;
}

static void start_ignoring(scene_body *body, carom_body other)
{
    const uint32_t place = ignored_place(body, other);
    carom_body *at = body->ignored + place;
    memmove(at + 1, at, (body->ignored_count++ - place) * sizeof *at);
    *at = other;
}

static void stop_ignoring(scene_body *body, carom_body other)
{
    const uint32_t place = ignored_place(body, other);
    carom_body *at = body->ignored + place;
    memmove(at, at + 1, (--body->ignored_count - place) * sizeof *at);
}

carom_status carom_scene_ignore(carom_scene *scene, carom_body a, carom_body b, bool ignored)
{
    scene_body *first = NULL, *second = NULL;
    TRY(crm_find_body(scene, a, &first));
    TRY(crm_find_body(scene, b, &second));
    if (a == b) return FAIL(CAROM_INVALID_INPUT, "an ignored pair needs two different bodies");
    if (crm_body_ignores(first, b) == ignored) return CAROM_OK;
    if (ignored) {
        TRY(make_room_to_ignore(first));
        TRY(make_room_to_ignore(second));
    }
    (ignored ? start_ignoring : stop_ignoring)(first, b);
    (ignored ? start_ignoring : stop_ignoring)(second, a);
    forget_pairs(scene, first);
    forget_pairs(scene, second);
    return CAROM_OK;
}

carom_status carom_scene_remove(carom_scene *scene, carom_body body)
{
    scene_body *removed = NULL;
    TRY(crm_find_body(scene, body, &removed));
    for (uint32_t i = 0; i < removed->ignored_count; i++)
        stop_ignoring(&scene->bodies.items[slot_of(removed->ignored[i])], body);
    carom_free(removed->ignored);
    carom_shape_release((carom_shape *)removed->shape);
    *removed = (scene_body){.handle = body};
    scene->body_count--;
    note_change(scene, removed);

    /* A slot whose count of uses would wrap is retired, so that no handle comes round again. */
    if (body / ONE_USE < UINT32_MAX)
        scene->free_slots.items[scene->free_slots.count++] = slot_of(body);
    return CAROM_OK;
}
