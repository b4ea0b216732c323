/* Findings and their assembly, as the data of the page in io/report/page. */
#include "io/report/page_figure.h"
#include "io/report/report.h"
#include "shape/mesh/mesh.h"

/* Round shapes are drawn with few facets. Those of the worst pairs get a second, finer figure for
 * their sections, until such figures take up this many bytes. */
enum { FINE_BYTES = 6000000 };

typedef struct subject_report {
    const report *found;
    const char *subject;
} subject_report;

static void put_vector(output *json, const char *key, vec3 a)
{
    crm_put_format(json, ",\"%s\":", key);
    crm_put_decimals(json, (double[]){a.x, a.y, a.z}, 3);
}

/* What is infinite becomes null. */
static void put_number(output *json, const char *key, double number)
{
    crm_put_format(json, ",\"%s\":%s", key,
                   isfinite(number) ? carom_format_number(number).text : "null");
}

/* A leg is 17 doubles: its start, position, rotation, velocity, spin and pivot. */
static void put_leg(output *block, const leg *own)
{
    const carom_quat q = own->pose.rotation;
    crm_put_numbers(block, &own->start, 1, 8);
    crm_put_numbers(block, &own->pose.position, 3, 8);
    crm_put_numbers(block, (double[]){q.x, q.y, q.z, q.w}, 4, 8);
    crm_put_numbers(block, (vec3[]){own->velocity, own->spin, own->pivot}, 9, 8);
}

static itinerary way_shown(const report *found, const member *own)
{
    return found->shown.moving ? own->way : (itinerary){0};
}

/* A body that stands still has one leg. */
static void put_legs(page_data *data, const report *found)
{
    for (size_t i = 0; i < found->shown.bodies; i++) {
        const member *own = &found->assembly->members.items[i];
        const itinerary way = way_shown(found, own);
        const leg still = crm_leg_from(way, &own->body.at, 0, &(double){0});
        if (way.count == 0) put_leg(&data->block, &still);
        for (size_t k = 0; k < way.count; k++) put_leg(&data->block, &way.legs[k]);
    }
    crm_put_place(data, "legs");
}

static uintptr_t key_of(const report *found, size_t body)
{
    return (uintptr_t)body_at(found->assembly, body)->shape;
}

/* Equal shapes are one shape in an assembly, so each is written once. Enters their `numbers`. */
static carom_status put_figures(page_data *data, const report *found, dictionary *numbers)
{
    crm_put_text(data->json, "\"figures\":[");
    for (size_t i = 0; i < found->shown.bodies; i++) {
        const uintptr_t key = key_of(found, i);
        if (crm_dictionary_find(numbers, &key, sizeof key)) continue;
        TRY(crm_dictionary_set(numbers, &key, sizeof key, numbers->entries.count));
        crm_put_text(data->json, i ? "," : "");
        TRY(crm_put_page_figure(data, body_at(found->assembly, i)->shape, false));
    }
    crm_put_text(data->json, "]");
    return CAROM_OK;
}

/* Each follows the number of a body that has its shape. `done` holds the shapes so far. */
static carom_status put_fine_figures(page_data *data, const report *found, dictionary *done)
{
    const carom_findings *shown = &found->shown;
    const size_t limit = data->block.bytes->count + FINE_BYTES;
    crm_put_text(data->json, ",\"fine\":[");
    for (size_t i = 0; i / 2 <= shown->pair_count && data->block.bytes->count < limit; i++) {
        const carom_finding *pair =
            i / 2 < shown->pair_count ? &shown->pairs[shown->ranking[i / 2]] : shown->closest;
        if (!pair) break;
        const uint32_t body = i % 2 ? pair->b : pair->a;
        const carom_shape *shape = body_at(found->assembly, body)->shape;
        const uintptr_t key = key_of(found, body);
        if (!crm_has_fine_figure(shape) || crm_dictionary_find(done, &key, sizeof key)) continue;
        crm_put_format(data->json, "%s[%u,", done->entries.count ? "," : "", (unsigned)body);
        TRY(crm_dictionary_set(done, &key, sizeof key, 0));
        TRY(crm_put_page_figure(data, shape, true));
        crm_put_text(data->json, "]");
    }
    crm_put_text(data->json, "]");
    return CAROM_OK;
}

/* Each is its name, its figure and its number of legs. */
static void put_bodies(output *json, const report *found, const dictionary *numbers)
{
    crm_put_text(json, ",\"bodies\":[");
    for (size_t i = 0; i < found->shown.bodies; i++) {
        const member *own = &found->assembly->members.items[i];
        const uintptr_t key = key_of(found, i);
        const size_t legs = way_shown(found, own).count;
        crm_put_text(json, i ? ",[" : "[");
        crm_put_string(json, own->name);
        crm_put_format(json, ",%zu,%zu]", crm_dictionary_find(numbers, &key, sizeof key)->value,
                       legs > 0 ? legs : 1);
    }
    crm_put_text(json, "]");
}

static void put_pair(output *json, const carom_finding *pair)
{
    const char *kind = carom_clash_name(pair->kind);
    crm_put_format(json, "{\"a\":%u,\"b\":%u,\"kind\":\"%s\",\"status\":\"%s\"", (unsigned)pair->a,
                   (unsigned)pair->b, kind ? kind : "apart", carom_novelty_name(pair->status));
    if (pair->in_doubt) crm_put_text(json, ",\"inDoubt\":true");
    put_number(json, "figure", pair->figure);
    put_number(json, "time", pair->time);
    put_vector(json, "place", pair->place);
    put_vector(json, "normal", pair->separation.normal);
    crm_put_text(json, "}");
}

/* Its `triangles` are those that meet, two by two, with the vertices of the body's figure. */
static void put_self_finding(page_data *data, const report *found, const carom_self_finding *own)
{
    const shape_facts *facts = found->assembly->members.items[own->body].facts;
    const mesh_triangle *triangles = as_mesh(facts->shape)->triangles;
    for (size_t i = 0; i < facts->self_intersections.count; i++) {
        const carom_index_pair met = facts->self_intersections.items[i];
        crm_put_numbers(&data->block, triangles[met.a].corners, 3, 4);
        crm_put_numbers(&data->block, triangles[met.b].corners, 3, 4);
    }
    crm_put_text(data->json, "{");
    crm_put_place(data, "triangles");
    crm_put_format(data->json, "\"body\":%zu,\"status\":\"%s\"}", own->body,
                   carom_novelty_name(own->status));
}

static void put_resolved(output *json, const carom_known_clash *gone)
{
    const char *kind = carom_clash_name(gone->kind);
    crm_put_text(json, "{\"a\":");
    crm_put_string(json, gone->a);
    crm_put_text(json, ",\"b\":");
    crm_put_string(json, gone->b);
    crm_put_format(json, ",\"kind\":\"%s\"}", kind ? kind : "");
}

static void put_findings(page_data *data, const report *found)
{
    const carom_findings *shown = &found->shown;
    output *json = data->json;
    crm_put_text(json, ",\"pairs\":[");
    for (size_t i = 0; i < shown->pair_count; i++) {
        crm_put_text(json, i ? "," : "");
        put_pair(json, &shown->pairs[shown->ranking[i]]);
    }
    crm_put_text(json, "],\"self\":[");
    for (size_t i = 0; i < shown->self_count; i++) {
        crm_put_text(json, i ? "," : "");
        put_self_finding(data, found, &shown->self[i]);
    }
    crm_put_text(json, "],\"resolved\":[");
    for (size_t i = 0; i < shown->resolved.count; i++) {
        crm_put_text(json, i ? "," : "");
        put_resolved(json, &shown->resolved.items[i]);
    }
    crm_put_text(json, shown->closest ? "],\"closest\":" : "]");
    if (shown->closest) put_pair(json, shown->closest);
}

static void put_summary(output *json, const report *found, const char *subject)
{
    const carom_findings *shown = &found->shown;
    crm_put_text(json, ",\"subject\":");
    crm_put_string(json, subject);
    crm_put_format(json, ",\"judged\":%d,\"passed\":%d,\"compared\":%d", !found->only_distance,
                   shown->clear, shown->compared);
    put_number(json, "clearance", shown->clearance);
    if (shown->tolerant) put_number(json, "tolerance", shown->tolerance);
    if (shown->moving) put_number(json, "duration", shown->duration);
    crm_put_text(json, ",\"warnings\":[");
    const carom_warnings lists[2] = {carom_assembly_warnings(found->assembly), shown->warnings};
    for (size_t list = 0, count = 0; list < 2; list++)
        for (size_t i = 0; i < lists[list].count; i++) {
            crm_put_text(json, count++ ? "," : "");
            crm_put_string(json, lists[list].items[i]);
        }
    crm_put_text(json, "]");
}

static carom_status put_data(page_data *data, const void *source)
{
    const subject_report *given = source;
    dictionary fine = {0}, numbers = {0};
    crm_put_text(data->json, "{");
    put_legs(data, given->found);
    carom_status status = put_figures(data, given->found, &numbers);
    if (status == CAROM_OK) status = put_fine_figures(data, given->found, &fine);
    if (status == CAROM_OK) put_bodies(data->json, given->found, &numbers);
    crm_dictionary_free(&fine);
    crm_dictionary_free(&numbers);
    TRY(status);
    put_findings(data, given->found);
    put_summary(data->json, given->found, given->subject);
    crm_put_text(data->json, "}");
    return CAROM_OK;
}

void crm_write_report_page(const report *found, const char *subject, output *out)
{
    crm_write_page(&crm_report_page, put_data, &(subject_report){found, subject},
                   "check fewer parts at a time, or write another format", out);
}
