#include "scene/matching.h"

#include "base/options.h"

carom_status crm_matching_start(carom_context *context, const carom_scene *scene,
                                const carom_against *against, matching *match)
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
    if (chosen.scene) TRY(crm_scene_refresh(context, chosen.scene));
    return crm_scene_refresh(context, scene);
}

/* Within one scene, only the order with the earlier body first passes. */
static bool passes(const matching *match, body_match pair)
{
    const scene_body *a = pair.a, *b = pair.b;
    if (!a || !b || !(a->options.groups & b->options.mask) ||
        !(b->options.groups & a->options.mask))
        return false;
    return match->other != match->scene ||
           (a->serial < b->serial && !crm_body_ignores(a, b->handle));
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
    if (!match->other)
        return seek(&search, &match->outsider, crm_body_box(&match->outsider), reach);

    /* The smaller scene's bodies do the seeking. */
    search.seeker_is_a = match->scene->body_count <= match->other->body_count;
    search.searched = search.seeker_is_a ? match->other : match->scene;
    const carom_scene *seekers = search.seeker_is_a ? match->scene : match->other;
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

typedef struct tree_pairing {
    int tree_a, tree_b;
    carom_index_pairs items;
} tree_pairing;

static carom_status list_between_trees(carom_context *context, const matching *match, double reach,
                                       tree_pairing *pairing, body_matches *pairs)
{
    pairing->items.count = 0;
    TRY(crm_aabb_tree_pairs(context, &match->scene->trees[pairing->tree_a].tree,
                            &match->other->trees[pairing->tree_b].tree, reach, &pairing->items));
    TRY(LIST_RESERVE(pairs, pairing->items.count));
    for (size_t i = 0; i < pairing->items.count; i++) {
        body_match pair = {body_in_tree(match->scene, pairing->tree_a, pairing->items.items[i].a),
                           body_in_tree(match->other, pairing->tree_b, pairing->items.items[i].b)};
        if (match->other == match->scene && pair.a && pair.b && pair.b->serial < pair.a->serial)
            pair = (body_match){pair.b, pair.a};
        if (passes(match, pair)) pairs->items[pairs->count++] = pair;
    }
    return CAROM_OK;
}

carom_status crm_list_matches(carom_context *context, const matching *match, double reach,
                              body_matches *pairs)
{
    if (!match->other) return crm_visit_matches(match, &reach, append, pairs);
    tree_pairing pairing = {0};
    carom_status status = CAROM_OK;
    for (int i = 0; i < TREES * TREES && status == CAROM_OK; i++) {
        pairing.tree_a = i / TREES;
        pairing.tree_b = i % TREES;
        if (match->other != match->scene || pairing.tree_a >= pairing.tree_b)
            status = list_between_trees(context, match, reach, &pairing, pairs);
    }
    carom_free(pairing.items.items);
    return status;
}
