/* Copies a scene. It reads nothing that a query writes, so the copy builds its own trees. */
#include "scene/scene.h"

#include <string.h>

static carom_status copy_slot(const carom_scene *scene, uint32_t slot, carom_scene *copy)
{
    scene_body body = scene->bodies.items[slot];
    const carom_body *ignored = body.ignored;
    body.ignored = NULL;
    body.ignored_capacity = body.ignored_count;
    if (body.ignored_count > 0) {
        TRY(ALLOCATE(body.ignored, body.ignored_count));
        memcpy(body.ignored, ignored, body.ignored_count * sizeof *ignored);
    }
    carom_shape_retain(body.shape);
    copy->bodies.items[copy->bodies.count++] = body;
    copy->boxes.items[copy->boxes.count++] = scene->boxes.items[slot];
    copy->is_recent.items[copy->is_recent.count++] = true;
    copy->recent.items[copy->recent.count++] = slot;
    return CAROM_OK;
}

static carom_status fill(const carom_scene *scene, carom_scene *copy)
{
    const size_t slots = scene->bodies.count;
    TRY(LIST_RESERVE(&copy->bodies, slots));
    TRY(LIST_RESERVE(&copy->boxes, slots));
    TRY(LIST_RESERVE(&copy->is_recent, slots));
    TRY(LIST_RESERVE(&copy->recent, slots));
    TRY(LIST_RESERVE(&copy->free_slots, slots));
    for (uint32_t slot = 0; slot < slots; slot++) TRY(copy_slot(scene, slot, copy));
    for (size_t i = 0; i < scene->free_slots.count; i++)
        TRY(LIST_PUSH(&copy->free_slots, scene->free_slots.items[i]));
    copy->body_count = scene->body_count;
    copy->serials = scene->serials;
    copy->first_use = scene->first_use;
    atomic_init(&copy->stale, true);
    return CAROM_OK;
}

carom_status carom_scene_copy(const carom_scene *scene, carom_scene **copy)
{
    REQUIRE(copy);
    *copy = NULL;
    REQUIRE(scene);
    TRY(ALLOCATE_ZEROED(*copy, 1));
    const carom_status status = fill(scene, *copy);
    if (status == CAROM_OK) return status;
    carom_scene_destroy(*copy);
    *copy = NULL;
    return status;
}
