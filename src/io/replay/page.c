/* A replay as the data of the player in io/replay/page. */
#include "io/page/page.h"
#include "io/replay/replay.h"

static void put_vector(page_data *p, vec3 a)
{
    crm_put_numbers(&p->block, (float[]){as_float(a.x), as_float(a.y), as_float(a.z)}, 3, 4);
}

static void put_figure(page_data *p, const figure *own)
{
    static const char *const keys[3] = {"triangles", "segments", "particles"};
    crm_put_text(p->json, "{");
    for (size_t i = 0; i < own->vertices.count; i++) put_vector(p, own->vertices.items[i]);
    crm_put_place(p, "vertices");
    for (int kind = 0; kind < 3; kind++) {
        crm_put_numbers(&p->block, own->elements[kind].items, own->elements[kind].count, 4);
        crm_put_place(p, keys[kind]);
    }
    crm_put_numbers(&p->block, own->values, own->values ? own->vertex_count : 0, 4);
    crm_put_place(p, "values");
    const carom_shape_type type = carom_shape_type_of(own->shape);
    crm_put_format(p->json, "\"count\":%zu,\"kind\":\"%s\",\"thickness\":", own->vertex_count,
                   !own->shape               ? "surface"
                   : type == CAROM_HALFSPACE ? "plane"
                   : type == CAROM_SPHERE    ? "ball"
                                             : "solid");
    crm_put_decimal(p->json, own->thickness);
    crm_put_text(p->json, "}");
}

/* A placing is eight words: its actor, and a position with a rotation or else where its points are.
 */
static void put_frame(page_data *p, const carom_replay *replay, size_t at)
{
    const replay_frame *own = &replay->frames.items[at];
    crm_put_text(p->json, "{");
    for (size_t i = own->first_placing; i < placings_end(replay, at); i++) {
        const placing *next = &replay->placings.items[i];
        const carom_quat q = next->pose.rotation;
        crm_put_numbers(&p->block, &next->actor, 1, 4);
        if (!figure_of(replay, next->actor)->shape) {
            crm_put_numbers(&p->block, (uint32_t[7]){(uint32_t)next->first_point}, 7, 4);
            continue;
        }
        put_vector(p, crm_centre_in_replay(replay, next));
        crm_put_numbers(&p->block, (float[]){(float)q.x, (float)q.y, (float)q.z, (float)q.w}, 4, 4);
    }
    crm_put_place(p, "placings");
    for (size_t i = own->first_mark; i < marks_end(replay, at); i++) {
        if (replay->marks.items[i].label) continue;
        put_vector(p, sub(replay->marks.items[i].point, replay->origin));
        put_vector(p, unit_or(replay->marks.items[i].vector, vec3_splat(0)));
    }
    crm_put_place(p, "contacts");
    crm_put_text(p->json, "\"time\":");
    crm_put_decimal(p->json, own->time);
    if (replay->has_energies) crm_put_text(p->json, ",\"energies\":");
    if (replay->has_energies) crm_put_decimals(p->json, own->energies, 3);
    crm_put_text(p->json, "}");
}

static void put_findings(page_data *p, const carom_replay *replay)
{
    size_t count = 0;
    for (size_t at = 0; at < replay->frames.count; at++)
        for (size_t i = replay->frames.items[at].first_mark; i < marks_end(replay, at); i++) {
            const mark *own = &replay->marks.items[i];
            const vec3 from = sub(own->point, replay->origin), way = own->vector;
            if (!own->label) continue;
            crm_put_format(p->json, "%s{\"frame\":%zu,\"label\":", count++ ? "," : "", at);
            crm_put_string(p->json, own->label);
            crm_put_text(p->json, ",\"line\":");
            crm_put_decimals(p->json, (double[]){from.x, from.y, from.z, way.x, way.y, way.z}, 6);
            crm_put_text(p->json, "}");
        }
}

static carom_status put_data(page_data *p, const void *source)
{
    const carom_replay *replay = source;
    output *json = p->json;
    crm_put_text(json, "{");
    crm_put_numbers(&p->block, replay->points.items, replay->points.count, 4);
    crm_put_place(p, "points");
    crm_put_text(json, "\"title\":");
    crm_put_string(json, replay->title);
    crm_put_text(json, ",\"figures\":[");
    for (size_t i = 0; i < replay->figures.count; i++) {
        crm_put_text(json, i ? "," : "");
        put_figure(p, &replay->figures.items[i]);
    }
    crm_put_text(json, "],\"actors\":[");
    for (uint32_t i = 0; i < replay->actors.count; i++) {
        const actor *own = &replay->actors.items[i];
        crm_put_format(json, "%s{\"figure\":%u,\"look\":%d,\"color\":%u,\"name\":", i ? "," : "",
                       (unsigned)own->figure, (int)own->look, (unsigned)crm_color_of(replay, i));
        crm_put_string(json, own->name);
        crm_put_text(json, "}");
    }
    crm_put_text(json, "],\"frames\":[");
    for (size_t at = 0; at < replay->frames.count; at++) {
        crm_put_text(json, at ? "," : "");
        put_frame(p, replay, at);
    }
    crm_put_text(json, "],\"findings\":[");
    put_findings(p, replay);
    crm_put_text(json, "],\"notes\":[");
    for (size_t i = 0, count = 0; i < replay->notes.count; i++) {
        if (!replay->notes.items[i].text) continue;
        crm_put_text(json, count++ ? ",[" : "[");
        crm_put_string(json, replay->notes.items[i].label);
        crm_put_text(json, ",");
        crm_put_string(json, replay->notes.items[i].text);
        crm_put_text(json, "]");
    }
    crm_put_text(json, "]}");
    return CAROM_OK;
}

void crm_write_replay_page(const carom_replay *replay, output *out)
{
    crm_write_page(&crm_replay_page, put_data, replay, "keep fewer frames", out);
}
