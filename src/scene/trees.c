/* Keeping a scene's two trees up to date. */
#include "scene/scene.h"

void crm_body_tree_free(body_tree *tree)
{
    crm_aabb_tree_free(&tree->tree);
    carom_free(tree->slots);
    tree->slots = NULL;
}

void crm_read_slot_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    const slot_boxes *chosen = data;
    for (size_t i = 0; i < count; i++) {
        boxes[i] = chosen->boxes[chosen->slots[items[i]]];
        boxes[i].upper = add(boxes[i].upper, vec3_splat(chosen->reach));
    }
}

/* The old tree goes last, so that the child of a fork at this moment does not free it again. */
static void install(carom_scene *scene, int which, body_tree made)
{
    body_tree old = scene->trees[which];
    scene->trees[which] = made;
    crm_body_tree_free(&old);
}

static carom_status rebuild(carom_scene *scene, int which)
{
    body_tree made = {0};
    const size_t candidates = which == RECENT ? scene->recent.count : scene->bodies.count;
    TRY(ALLOCATE(made.slots, candidates));
    uint32_t count = 0;
    for (uint32_t i = 0; i < candidates; i++) {
        const uint32_t slot = which == RECENT ? scene->recent.items[i] : i;
        if (slot_is_used(scene, slot)) made.slots[count++] = slot;
    }
    const slot_boxes chosen = {scene->boxes.items, made.slots, 0};
    const carom_status status =
        crm_aabb_tree_build(NULL, &(box_source){crm_read_slot_boxes, &chosen, count}, &made.tree);
    if (status != CAROM_OK) {
        crm_body_tree_free(&made);
        return status;
    }
    install(scene, which, made);
    return CAROM_OK;
}

/* Everything settles when a good part has changed, or when the small trees have together cost as
 * much as a few large ones. Bodies that no longer move then leave the small tree. */
static carom_status update(carom_scene *scene)
{
    const size_t recent = scene->recent.count, all = scene->bodies.count;
    if (4 * recent < all && scene->recent_work < 4 * all) {
        scene->recent_work += recent;
        return rebuild(scene, RECENT);
    }
    TRY(rebuild(scene, SETTLED));
    install(scene, RECENT, (body_tree){0});
    for (size_t i = 0; i < recent; i++) scene->is_recent.items[scene->recent.items[i]] = false;
    scene->recent.count = 0;
    scene->recent_work = 0;
    return CAROM_OK;
}

carom_status crm_scene_refresh(const carom_scene *scene)
{
    /* The trees are no part of a scene's value. */
    carom_scene *cached = (carom_scene *)scene;
    if (!atomic_load_explicit(&cached->stale, memory_order_acquire)) return CAROM_OK;
    lock_acquire(&cached->lock);
    carom_status status = CAROM_OK;
    if (atomic_load_explicit(&cached->stale, memory_order_relaxed)) status = update(cached);
    if (status == CAROM_OK) atomic_store_explicit(&cached->stale, false, memory_order_release);
    lock_release(&cached->lock);
    return status;
}
