/* The findings of a check. */
#include "base/options.h"
#include "base/sort.h"
#include "carom/mesh.h"
#include "check/findings.h"
#include "check/verdict.h"
#include "shape/ops.h"

static void offer_as_closest(report *found, carom_finding pair)
{
    if (found->shown.closest && !(pair.figure < found->closest.figure)) return;
    found->closest = pair;
    found->shown.closest = &found->closest;
}

static carom_status offer_closest_of(carom_context *context, const carom_scene *scene,
                                     report *found)
{
    carom_body_separation pair;
    TRY(carom_scene_closest(context, scene, NULL, INFINITY, &pair));
    if (pair.bodies.a != CAROM_NO_BODY)
        offer_as_closest(found, crm_judge_pair(found->assembly, &pair));
    return CAROM_OK;
}

/* Pairs that collide are all measured, even if they pass, since the worst of them need not be the
 * one with the least distance. Each is then ignored in `rest`, which leaves those farther apart. */
static carom_status sort_out(carom_context *context, carom_scene *rest,
                             carom_body_separations *near, report *found)
{
    const double clearance = found->shown.clearance;
    TRY(carom_scene_distances(context, rest, NULL, fmax(clearance, 0), near));
    for (size_t i = 0; i < near->count; i++) {
        const carom_body_separation *own = &near->items[i];
        const carom_finding pair = crm_judge_pair(found->assembly, own);
        TRY(carom_scene_ignore(rest, own->bodies.a, own->bodies.b, true));
        if (own->separation.lower > clearance || crm_is_excused(found->assembly, &pair, clearance))
            offer_as_closest(found, pair);
        else
            TRY(LIST_PUSH(&found->pairs, pair));
    }
    return offer_closest_of(context, rest, found);
}

static carom_status find_pairs(carom_context *context, report *found)
{
    carom_scene *rest = NULL;
    carom_body_separations near = {0};
    TRY(carom_scene_copy(found->assembly->scene, &rest));
    const carom_status status = sort_out(context, rest, &near, found);
    carom_free(near.items);
    carom_scene_destroy(rest);
    return status;
}

static carom_status rank_pairs(report *found)
{
    const size_t count = found->pairs.count;
    keyed *order = NULL;
    uint32_t *ranking = NULL;
    TRY(ARENA_ALLOCATE(&found->memory, order, count));
    TRY(ARENA_ALLOCATE(&found->memory, ranking, count));
    for (size_t i = 0; i < count; i++)
        order[i] = (keyed){key_of_number(found->pairs.items[i].figure), i};
    TRY(crm_sort_keyed(order, count));
    for (size_t i = 0; i < count; i++) ranking[i] = (uint32_t)order[i].value;
    found->shown.ranking = ranking;
    return CAROM_OK;
}

static carom_status check_against_itself(carom_context *context, size_t index, report *found)
{
    const member *own = &found->assembly->members.items[index];
    shape_facts *facts = own->facts;
    if (!(facts->traits & HAS_MESH) || facts->shape->ops->parts) return CAROM_OK;
    if (!facts->self_checked)
        TRY(carom_mesh_self_intersections(context, facts->shape, &facts->self_intersections));
    facts->self_checked = true;
    const carom_index_pairs *met = &facts->self_intersections;
    if (met->count == 0) return CAROM_OK;
    carom_index_pair *numbered = NULL;
    TRY(ARENA_ALLOCATE(&found->memory, numbered, met->count));
    for (size_t i = 0; i < met->count; i++)
        numbered[i] = (carom_index_pair){triangle_in_file(own, met->items[i].a),
                                         triangle_in_file(own, met->items[i].b)};
    return LIST_PUSH(&found->self, (carom_self_finding){index, own->name, numbered, met->count});
}

static bool is_open(const member *own)
{
    return own->traits & HAS_OPEN_MESH;
}

static bool is_compound_with_mesh(const member *own)
{
    return own->facts->shape->ops->parts && own->traits & HAS_MESH;
}

static bool is_swept(const member *own)
{
    return own->facts->shape->type == CAROM_SWEPT;
}

/* One warning for all the bodies that are chosen, by the first of them. */
static carom_status warn_of(report *found, bool (*chosen)(const member *own), const char *text)
{
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < found->assembly->members.count; i++) {
        const member *own = &found->assembly->members.items[i];
        if (chosen(own) && count++ == 0) first = own->name;
    }
    if (count == 0) return CAROM_OK;
    if (count == 1) return WARN(&found->memory, &found->warnings, "%s: %s", first, text);
    return WARN(&found->memory, &found->warnings, "%s and %zu more: %s", first, count - 1, text);
}

/* Says what a clear result does not cover. */
static carom_status warn_of_blind_spots(report *found)
{
    if (found->shown.bodies > 1)
        TRY(warn_of(found, is_open,
                    "the mesh is an open surface, so a body inside it is not a collision; to fill "
                    "it, give its shape \"solid\": true in a scene file"));
    if (!found->shown.self_checked) return CAROM_OK;
    TRY(warn_of(found, is_compound_with_mesh, "--self does not look at the meshes in a compound"));
    return warn_of(found, is_swept, "--self does not look for loops in a swept shape");
}

static carom_status warn_of_caps(carom_context *context, const carom_finding *pair,
                                 double clearance, report *found)
{
    return crm_warn_of_caps(context, found->assembly, (carom_index_pair){pair->a, pair->b},
                            clearance, &found->memory, &found->warnings);
}

static carom_status check_all(carom_context *context, report *found)
{
    TRY(find_pairs(context, found));
    TRY(rank_pairs(found));
    for (size_t i = 0; i < found->pairs.count; i++)
        TRY(warn_of_caps(context, &found->pairs.items[i], found->shown.clearance, found));
    for (size_t i = 0; found->shown.self_checked && i < found->shown.bodies; i++)
        TRY(check_against_itself(context, i, found));
    return warn_of_blind_spots(found);
}

static carom_status measure_closest(carom_context *context, report *found)
{
    TRY(offer_closest_of(context, found->assembly->scene, found));
    if (!found->shown.closest)
        return FAIL(CAROM_INVALID_INPUT,
                    "there is nothing to measure: every pair of bodies is ignored or masked");
    return warn_of_caps(context, &found->closest, found->closest.separation.upper, found);
}

static carom_status begin_report(const carom_assembly *assembly, carom_findings **findings,
                                 report **found)
{
    REQUIRE(findings);
    *findings = NULL;
    REQUIRE(assembly);
    TRY(ALLOCATE_ZEROED(*found, 1));
    (*found)->assembly = assembly;
    (*found)->shown.bodies = assembly->members.count;
    return CAROM_OK;
}

static carom_status finish_report(carom_status status, report *found, carom_findings **findings)
{
    carom_findings *shown = &found->shown;
    if (status != CAROM_OK) {
        carom_findings_destroy(shown);
        return status;
    }
    shown->pairs = found->pairs.items;
    shown->pair_count = found->pairs.count;
    shown->self = found->self.items;
    shown->self_count = found->self.count;
    shown->warnings = (carom_warnings){found->warnings.items, found->warnings.count};
    shown->clear = shown->pair_count == 0 && shown->self_count == 0;
    *findings = shown;
    return CAROM_OK;
}

static carom_status apply_options(const carom_check_options *options, report *found)
{
    carom_check_options chosen;
    TRY(READ_OPTIONS(carom_check_options, options, &chosen));
    if (!(fabs(chosen.clearance) <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "the clearance is %g, but must be at most %g in size",
                    chosen.clearance, CAROM_MAX_LENGTH);
    found->shown.clearance = chosen.clearance;
    found->shown.self_checked = chosen.self;
    return CAROM_OK;
}

carom_status carom_check(carom_context *context, carom_assembly *assembly,
                         const carom_check_options *options, carom_findings **findings)
{
    report *found = NULL;
    TRY(begin_report(assembly, findings, &found));
    carom_status status = apply_options(options, found);
    if (status == CAROM_OK) status = check_all(context, found);
    return finish_report(status, found, findings);
}

carom_status carom_check_distance(carom_context *context, carom_assembly *assembly,
                                  carom_findings **findings)
{
    report *found = NULL;
    TRY(begin_report(assembly, findings, &found));
    found->only_distance = true;
    return finish_report(measure_closest(context, found), found, findings);
}

void carom_findings_destroy(carom_findings *findings)
{
    report *found = (report *)findings;
    if (!found) return;
    carom_free(found->pairs.items);
    carom_free(found->self.items);
    carom_free((void *)found->warnings.items);
    crm_arena_free(&found->memory);
    carom_free(found);
}
