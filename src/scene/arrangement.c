#include "scene/arrangement.h"

#include "base/view.h"

enum { MOST_LISTED_MOVERS = 48 };

carom_status crm_plan_arrangements(const carom_scene *scene, const carom_arrangements *given,
                                   size_t count, arrangement_plan *plan)
{
    *plan = (arrangement_plan){.scene = scene};
    if (!scene) return FAIL(CAROM_INVALID_INPUT, "the scene is NULL");
    if (given) plan->given = *given;
    const size_t movers = plan->given.body_count;
    if (movers > 0 && !plan->given.bodies) return FAIL(CAROM_INVALID_INPUT, "bodies is NULL");
    TRY(view_check(plan->given.poses, count > 0 ? movers : 0, "poses"));
    TRY(ALLOCATE(plan->movers, scene->bodies.count));
    memset(plan->movers, 0xff, scene->bodies.count * sizeof *plan->movers);
    for (size_t i = 0; i < movers; i++) {
        scene_body *body = NULL;
        TRY(crm_find_body(scene, plan->given.bodies[i], &body));
        uint32_t *mover = &plan->movers[slot_of(body->handle)];
        if (*mover != CAROM_NO_INDEX)
            return FAIL(CAROM_INVALID_INPUT, "bodies %u and %zu of the arrangements are the same",
                        (unsigned)*mover, i);
        *mover = (uint32_t)i;
    }
    return CAROM_OK;
}

static const scene_body *original(const arrangement_plan *plan, size_t mover)
{
    return &plan->scene->bodies.items[slot_of(plan->given.bodies[mover])];
}

static bool has_bystanders(const arrangement_plan *plan)
{
    return plan->given.body_count < plan->scene->body_count;
}

carom_status crm_plan_search(arrangement_plan *plan)
{
    const size_t movers = plan->given.body_count;
    for (uint32_t a = 0; a < movers && movers <= MOST_LISTED_MOVERS; a++)
        for (uint32_t b = 0; b < movers; b++)
            if (crm_bodies_match((body_match){original(plan, a), original(plan, b)}))
                TRY(LIST_PUSH(&plan->pairs, (carom_index_pair){a, b}));
    return has_bystanders(plan) ? crm_scene_refresh(plan->scene) : CAROM_OK;
}

void crm_arrangement_plan_free(arrangement_plan *plan)
{
    carom_free(plan->movers);
    carom_free(plan->pairs.items);
}

carom_status crm_arrangement_create(const arrangement_plan *plan, arrangement *made)
{
    *made = (arrangement){.plan = plan};
    TRY(ALLOCATE(made->bodies, plan->given.body_count));
    for (size_t i = 0; i < plan->given.body_count; i++) made->bodies[i] = *original(plan, i);
    TRY(ALLOCATE(made->boxes, plan->given.body_count));
    return ALLOCATE(made->near, plan->pairs.count);
}

void crm_arrangement_free(arrangement *own)
{
    carom_free(own->bodies);
    carom_free(own->boxes);
    carom_free(own->near);
}

carom_status crm_arrange(arrangement *own, size_t index)
{
    const carom_arrangements *given = &own->plan->given;
    for (size_t i = 0; i < given->body_count; i++) {
        carom_view poses = given->poses;
        poses.data = (const char *)poses.data + (ptrdiff_t)index * given->stride;
        const carom_pose pose = view_pose(poses, i);
        if (crm_place(&pose, "pose", &own->bodies[i].at) != CAROM_OK)
            return FAIL(CAROM_INVALID_INPUT, "arrangement %zu, body %zu: %s", index, i,
                        carom_last_error());
    }
    return CAROM_OK;
}

typedef struct mover_search {
    arrangement *own;
    const scene_body *seeker;
    int tree;
    match_visitor *visit;
    void *data;
} mover_search;

static carom_status visit_listed(const mover_search *search, double *reach)
{
    const arrangement *own = search->own;
    size_t count = 0;
    for (size_t i = 0; i < own->plan->pairs.count; i++) {
        const carom_index_pair pair = own->plan->pairs.items[i];
        own->near[count] =
            (near_movers){aabb_distance(own->boxes[pair.a], own->boxes[pair.b]), pair};
        count += own->near[count].gap * (1 - ROUNDINGS(32)) <= *reach;
    }
    /* The nearest few usually rule out the rest, so the list is not sorted. */
    while (count > 0) {
        near_movers *nearest = own->near;
        for (size_t i = 1; i < count; i++)
            if (own->near[i].gap < nearest->gap) nearest = &own->near[i];
        if (nearest->gap * (1 - ROUNDINGS(32)) > *reach) break;
        const body_match pair = {&own->bodies[nearest->pair.a], &own->bodies[nearest->pair.b]};
        *nearest = own->near[--count];
        TRY(search->visit(search->data, pair, reach));
    }
    return CAROM_OK;
}

static carom_status meet_mover(void *data, uint32_t mover, double *reach)
{
    const mover_search *search = data;
    const body_match pair = {search->seeker, &search->own->bodies[mover]};
    return crm_bodies_match(pair) ? search->visit(search->data, pair, reach) : CAROM_OK;
}

static carom_status visit_by_tree(mover_search *search, double *reach)
{
    const arrangement *own = search->own;
    const box_source boxes = crm_boxes_in(own->boxes, (uint32_t)own->plan->given.body_count);
    aabb_tree tree;
    carom_status status = crm_aabb_tree_build(NULL, &boxes, &tree);
    for (uint32_t i = 0; i < boxes.count && status == CAROM_OK && *reach >= 0; i++) {
        search->seeker = &own->bodies[i];
        status = crm_aabb_tree_near(&tree, own->boxes[i], reach, meet_mover, search);
    }
    crm_aabb_tree_free(&tree);
    return status;
}

static carom_status meet_bystander(void *data, uint32_t item, double *reach)
{
    const mover_search *search = data;
    const arrangement_plan *plan = search->own->plan;
    const scene_body *found = body_in_tree(plan->scene, search->tree, item);
    if (!found || plan->movers[slot_of(found->handle)] != CAROM_NO_INDEX) return CAROM_OK;
    const body_match pair = found->serial < search->seeker->serial
                                ? (body_match){found, search->seeker}
                                : (body_match){search->seeker, found};
    return crm_bodies_match(pair) ? search->visit(search->data, pair, reach) : CAROM_OK;
}

carom_status crm_visit_arranged(arrangement *own, double *reach, match_visitor *visit, void *data)
{
    const arrangement_plan *plan = own->plan;
    const size_t movers = plan->given.body_count;
    for (size_t i = 0; i < movers; i++) own->boxes[i] = body_box(&own->bodies[i]);
    mover_search search = {.own = own, .visit = visit, .data = data};
    TRY(movers <= MOST_LISTED_MOVERS ? visit_listed(&search, reach)
                                     : visit_by_tree(&search, reach));
    for (size_t i = 0; i < movers && *reach >= 0 && has_bystanders(plan); i++) {
        search.seeker = &own->bodies[i];
        for (search.tree = 0; search.tree < TREES; search.tree++)
            TRY(crm_aabb_tree_near(&plan->scene->trees[search.tree].tree, own->boxes[i], reach,
                                   meet_bystander, &search));
    }
    return CAROM_OK;
}
