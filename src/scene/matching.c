#include "scene/matching.h"

#include "base/options.h"
#include "bounds/broad_phase/box_pairs.h"

carom_status crm_matching_start(const carom_scene *scene, const carom_against *against,
                                matching *match)
{
    if (!scene) return FAIL(CAROM_INVALID_INPUT, "the scene is NULL");
    carom_against chosen;
    TRY(READ_OPTIONS(carom_against, against, &chosen));
    if (chosen.scene && chosen.shape)
        return FAIL(CAROM_INVALID_INPUT, "test against a second scene or a shape, but not both");
    match->scene = scene;
    match->other = chosen.shape ? NULL : chosen.scene ? chosen.scene : scene;
    if (chosen.shape || chosen.pose || chosen.options)
        TRY(crm_describe_body(chosen.shape, chosen.pose, chosen.options, &match->outsider));
    return CAROM_OK;
}

bool crm_bodies_match(body_match pair)
{
    return pair.a->serial < pair.b->serial && groups_meet(pair) &&
           !crm_body_ignores(pair.a, pair.b->handle);
}

static bool passes(const matching *match, body_match pair)
{
    if (!pair.a || !pair.b) return false;
    return match->other == match->scene ? crm_bodies_match(pair) : groups_meet(pair);
}

/* One body's search through the trees of a scene. */
typedef struct neighbour_search {
    const matching *match;
    const carom_scene *searched;
    int tree;
    const scene_body *seeker;
    bool seeker_is_a;
    match_visitor *visit;
    void *data;
} neighbour_search;

static carom_status meet(void *data, uint32_t item, double *reach)
{
    const neighbour_search *search = data;
    const scene_body *found = body_in_tree(search->searched, search->tree, item);
    const body_match pair = search->seeker_is_a ? (body_match){search->seeker, found}
                                                : (body_match){found, search->seeker};
    return passes(search->match, pair) ? search->visit(search->data, pair, reach) : CAROM_OK;
}

static carom_status seek(neighbour_search *search, const scene_body *seeker, aabb box,
                         double *reach)
{
    search->seeker = seeker;
    for (search->tree = 0; search->tree < TREES; search->tree++)
        TRY(crm_aabb_tree_near(&search->searched->trees[search->tree].tree, box, reach, meet,
                               search));
    return CAROM_OK;
}

carom_status crm_visit_matches(const matching *match, double *reach, match_visitor *visit,
                               void *data)
{
    neighbour_search search = {
        .match = match, .searched = match->scene, .visit = visit, .data = data};
    if (!match->other) {
        TRY(crm_scene_refresh(match->scene));
        return seek(&search, &match->outsider, body_box(&match->outsider), reach);
    }

    /* The smaller scene's bodies do the seeking. */
    search.seeker_is_a = match->scene->body_count <= match->other->body_count;
    search.searched = search.seeker_is_a ? match->other : match->scene;
    const carom_scene *seekers = search.seeker_is_a ? match->scene : match->other;
    TRY(crm_scene_refresh(search.searched));
    for (size_t slot = 0; slot < seekers->bodies.count && *reach >= 0; slot++)
        if (seekers->bodies.items[slot].shape)
            TRY(seek(&search, &seekers->bodies.items[slot], seekers->boxes.items[slot], reach));
    return CAROM_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a match_visitor. */
static carom_status append(void *data, body_match pair, double *reach)
{
    (void)reach;
    body_matches *pairs = data;
    return LIST_PUSH(pairs, pair);
}

static carom_status list_between_scenes(carom_context *context, const matching *match, double reach,
                                        carom_index_pairs *items, body_matches *pairs)
{
    TRY(crm_scene_refresh(match->scene));
    TRY(crm_scene_refresh(match->other));
    for (int trees = 0; trees < TREES * TREES; trees++) {
        const int tree_a = trees / TREES, tree_b = trees % TREES;
        items->count = 0;
        TRY(crm_aabb_tree_pairs(context, &match->scene->trees[tree_a].tree,
                                &match->other->trees[tree_b].tree, reach, items));
        for (size_t i = 0; i < items->count; i++) {
            const body_match pair = {body_in_tree(match->scene, tree_a, items->items[i].a),
                                     body_in_tree(match->other, tree_b, items->items[i].b)};
            if (passes(match, pair)) TRY(LIST_PUSH(pairs, pair));
        }
    }
    return CAROM_OK;
}

/* A fresh grid finds these faster than a tree that is already built. */
carom_status crm_slots_within(carom_context *context, const carom_scene *scene, double reach,
                              carom_index_pairs *pairs)
{
    uint32_t *slots = NULL, count = 0;
    TRY(ALLOCATE(slots, scene->body_count));
    for (uint32_t slot = 0; slot < scene->bodies.count; slot++)
        if (slot_is_used(scene, slot)) slots[count++] = slot;
    const slot_boxes boxes = {scene->boxes.items, slots, reach};
    const carom_status status =
        crm_box_pairs(context, &(box_source){crm_read_slot_boxes, &boxes, count}, pairs);
    for (size_t i = 0; i < pairs->count; i++)
        pairs->items[i] = (carom_index_pair){slots[pairs->items[i].a], slots[pairs->items[i].b]};
    carom_free(slots);
    return status;
}

static carom_status list_within_scene(carom_context *context, const matching *match, double reach,
                                      carom_index_pairs *items, body_matches *pairs)
{
    TRY(crm_slots_within(context, match->scene, reach, items));
    TRY(LIST_RESERVE(pairs, items->count));
    for (size_t i = 0; i < items->count; i++) {
        const body_match pair = match_of_slots(match->scene, items->items[i]);
        if (crm_bodies_match(pair)) pairs->items[pairs->count++] = pair;
    }
    return CAROM_OK;
}

carom_status crm_list_matches(carom_context *context, const matching *match, double reach,
                              body_matches *pairs)
{
    if (!match->other) return crm_visit_matches(match, &reach, append, pairs);
    carom_index_pairs items = {0};
    const carom_status status =
        (match->other == match->scene ? list_within_scene
                                      : list_between_scenes)(context, match, reach, &items, pairs);
    carom_free(items.items);
    return status;
}
