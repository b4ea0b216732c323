/* The inside of a scene. */
#ifndef CAROM_SCENE_SCENE_H
#define CAROM_SCENE_SCENE_H

#include "base/lock.h"
#include "bounds/bvh/aabb_tree.h"
#include "carom/scene.h"
#include "query/pair.h"

typedef struct scene_body {
    const carom_shape *shape; /* NULL while the slot is free. */
    carom_pose pose;
    placement at;
    carom_body_options options; /* With the defaults filled in. */
    carom_body handle;          /* The slot, below a count of its uses. */
    uint64_t serial;            /* Rises with each body added. */
    carom_body *ignored;        /* Each ignored pair is listed by both of its bodies, in order. */
    uint32_t ignored_count, ignored_capacity;
} scene_body;

/* A tree over some of the bodies. Its items index `slots`. */
typedef struct body_tree {
    aabb_tree tree;
    uint32_t *slots;
} body_tree;

/* Rebuilding a tree costs about as much as searching it, so trees are never patched and never
 * degrade. Bodies that have changed lately get a small tree of their own, and their entries in the
 * large one are passed over. */
enum { SETTLED, RECENT, TREES };

typedef struct pair_cache pair_cache;

struct carom_scene {
    LIST(scene_body) bodies;
    LIST(aabb) boxes;      /* For each slot, in the world frame and with the padding; or empty. */
    LIST(bool) is_recent;  /* For each slot. */
    LIST(uint32_t) recent; /* These two always have room for every slot. */
    LIST(uint32_t) free_slots;
    size_t body_count;
    uint64_t serials;
    carom_body first_use;

    /* Brought up to date by the first query after a change, under the lock. */
    body_tree trees[TREES];
    size_t recent_work; /* Bodies put in recent trees since the settled one was built. */
    atomic_bool stale;
    yield_lock lock;

    _Atomic(pair_cache *) pair_cache; /* NULL before the first query for it, and during one. */
};

static inline uint32_t slot_of(carom_body handle)
{
    return (uint32_t)handle;
}

/* It reads the box, which is nearer to hand than the body. */
static inline bool slot_is_used(const carom_scene *scene, uint32_t slot)
{
    return scene->boxes.items[slot].lower.x < INFINITY;
}

/* Refuses a handle that is not of a body in the scene. */
carom_status crm_find_body(const carom_scene *scene, carom_body handle, scene_body **body);

/* Checks a caller's options, and fills in their defaults. `filter` is untouched after a failure. */
carom_status crm_read_filter(const carom_body_options *options, carom_body_options *filter);

static inline bool filters_meet(const carom_body_options *a, const carom_body_options *b)
{
    return (a->groups & b->mask) && (b->groups & a->mask);
}

/* Fills the shape, pose and options of a body from a caller's arguments, which it checks. */
carom_status crm_describe_body(const carom_shape *shape, const carom_pose *pose,
                               const carom_body_options *options, scene_body *body);

/* Holds the body with its padding, and with room for any rounding in a query. */
static inline aabb body_box(const scene_body *body)
{
    return crm_posed_box(body->shape, &body->at, body->options.padding);
}

bool crm_body_ignores(const scene_body *body, carom_body other);

/* The data of a box_source. Two of its boxes overlap if the bodies' own are within `reach`. */
typedef struct slot_boxes {
    const aabb *boxes;
    const uint32_t *slots;
    double reach;
} slot_boxes;

void crm_read_slot_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes);

/* It takes no context, since a progress callback under the lock could not use the scene. */
carom_status crm_scene_refresh(const carom_scene *scene);
void crm_body_tree_free(body_tree *tree);

static inline bool entry_is_current(const carom_scene *scene, int tree, uint32_t slot)
{
    return (tree != SETTLED) | !scene->is_recent.items[slot];
}

/* The body behind an item of one of the trees, or NULL if that entry is out of date. */
static inline const scene_body *body_in_tree(const carom_scene *scene, int tree, uint32_t item)
{
    const uint32_t slot = scene->trees[tree].slots[item];
    return entry_is_current(scene, tree, slot) ? &scene->bodies.items[slot] : NULL;
}

#endif
