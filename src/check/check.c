/* The findings of a check. */
#include "base/options.h"
#include "base/sort.h"
#include "carom/mesh.h"
#include "check/survey.h"
#include "query/time_of_impact/motion.h"
#include "shape/ops.h"

/* By status, then by kind, and then by depth or gap. */
static carom_status rank_pairs(report *found)
{
    const size_t count = found->pairs.count;
    const carom_finding *pairs = found->pairs.items;
    keyed *order = NULL;
    uint32_t *ranking = NULL;
    TRY(ARENA_ALLOCATE(&found->memory, order, count));
    TRY(ARENA_ALLOCATE(&found->memory, ranking, count));
    for (size_t i = 0; i < count; i++) order[i] = (keyed){key_of_number(pairs[i].figure), i};
    TRY(crm_sort_keyed(order, count));
    for (size_t i = 0; i < count; i++) {
        const carom_finding *own = &pairs[order[i].value];
        order[i].key =
            pair_key(own->status == CAROM_NOVELTY_KNOWN, CAROM_CLASH_DUPLICATE - own->kind);
    }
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
    return LIST_PUSH(&found->self,
                     (carom_self_finding){index, own->name, numbered, .count = met->count});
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
    if (found->shown.moving && found->assembly->unscripted)
        TRY(WARN(&found->memory, &found->warnings,
                 "bodies that have a mass or deform, such as %s, are held still; only a simulation "
                 "moves them",
                 found->assembly->unscripted));
    if (!found->shown.self_checked) return CAROM_OK;
    TRY(warn_of(found, is_compound_with_mesh, "--self does not look at the meshes in a compound"));
    return warn_of(found, is_swept, "--self does not look for loops in a swept shape");
}

static carom_status warn_of_caps(carom_context *context, const carom_finding *pair,
                                 double clearance, report *found)
{
    if (pair->time > 0) return CAROM_OK;
    return crm_warn_of_caps(context, found->assembly, (carom_index_pair){pair->a, pair->b},
                            clearance, &found->memory, &found->warnings);
}

static carom_status find_pairs(carom_context *context, report *found)
{
    const carom_findings *shown = &found->shown;
    stage place = {{found->assembly, shown->clearance, shown->tolerant, shown->tolerance},
                   shown->moving,
                   .duration = shown->duration};
    carom_status status = crm_stage_set(&place);
    if (status == CAROM_OK && !found->only_distance)
        status = crm_find_failures(context, &place, found);
    if (status == CAROM_OK) status = crm_find_closest(context, &place, found);
    crm_stage_free(&place);
    return status;
}

static carom_status check_all(carom_context *context, const carom_baseline *baseline, report *found)
{
    TRY(find_pairs(context, found));
    for (size_t i = 0; i < found->pairs.count; i++)
        TRY(warn_of_caps(context, &found->pairs.items[i], found->shown.clearance, found));
    for (size_t i = 0; found->shown.self_checked && i < found->shown.bodies; i++)
        TRY(check_against_itself(context, i, found));
    if (baseline) TRY(crm_compare_with_baseline(baseline, found));
    TRY(rank_pairs(found));
    return warn_of_blind_spots(found);
}

static carom_status measure_closest(carom_context *context, report *found)
{
    TRY(find_pairs(context, found));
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
    shown->clear = true;
    for (size_t i = 0; i < shown->pair_count; i++)
        shown->clear &= shown->pairs[i].status == CAROM_NOVELTY_KNOWN;
    for (size_t i = 0; i < shown->self_count; i++)
        shown->clear &= shown->self[i].status == CAROM_NOVELTY_KNOWN;
    *findings = shown;
    return CAROM_OK;
}

static carom_status choose_duration(double given, report *found)
{
    const carom_assembly *assembly = found->assembly;
    bool scripted = false, endless = false;
    double last = 0;
    for (size_t i = 0; i < assembly->members.count; i++) {
        const itinerary way = assembly->members.items[i].way;
        if (way.count == 0) continue;
        scripted = true;
        endless |= leg_moves(&way.legs[way.count - 1]);
        last = fmax(last, way.legs[way.count - 1].start);
    }
    if (!scripted)
        return FAIL(CAROM_INVALID_INPUT, "there is no motion to follow: no body without a mass has "
                                         "keyframes or a velocity");
    if (given == 0 && assembly->duration < 0 && endless)
        return FAIL(CAROM_INVALID_INPUT, "a script never ends, so the check needs a duration");
    found->shown.duration = given > 0 ? given : assembly->duration >= 0 ? assembly->duration : last;
    return CAROM_OK;
}

static carom_status apply_options(const carom_check_options *chosen, report *found)
{
    carom_findings *shown = &found->shown;
    shown->clearance = chosen->clearance;
    shown->self_checked = chosen->self;
    shown->tolerant = chosen->tolerance;
    shown->tolerance = chosen->tolerance ? *chosen->tolerance : 0;
    shown->moving = chosen->motion;
    if (!(fabs(shown->clearance) <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "the clearance is %g, but must be at most %g in size",
                    shown->clearance, CAROM_MAX_LENGTH);
    TRY(crm_check_clearance(shown->tolerance, "tolerance"));
    TRY(crm_check_clearance(chosen->duration, "duration"));
    if (shown->moving) return choose_duration(chosen->duration, found);
    return chosen->duration == 0
               ? CAROM_OK
               : FAIL(CAROM_INVALID_INPUT, "a duration is only for a check of motion");
}

carom_status carom_check(carom_context *context, carom_assembly *assembly,
                         const carom_check_options *options, carom_findings **findings)
{
    report *found = NULL;
    carom_check_options chosen;
    TRY(begin_report(assembly, findings, &found));
    carom_status status = READ_OPTIONS(carom_check_options, options, &chosen);
    if (status == CAROM_OK) status = apply_options(&chosen, found);
    if (status == CAROM_OK) status = check_all(context, chosen.baseline, found);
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
