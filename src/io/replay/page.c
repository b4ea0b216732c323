/* A replay as one page: the player in io/replay/page, with its data as JSON and one block of 32-bit
 * words. The JSON gives places in that block as [first word, count]. */
#include "io/replay/replay.h"

/* The build makes these from io/replay/page. The first ends where the data goes. */
extern const unsigned char crm_page_head[], crm_page_tail[];

/* Browsers refuse a string of much over twice this. */
static const size_t MOST_BYTES = 350000000;

typedef struct page {
    const carom_replay *replay;
    output *json, block;
    size_t mark; /* Where the current place begins. */
} page;

static void put_vector(page *p, vec3 a)
{
    crm_put_numbers(&p->block, (float[]){as_float(a.x), as_float(a.y), as_float(a.z)}, 3, 4);
}

/* Names the words that have been added since the last place. */
static void put_place(page *p, const char *key)
{
    const size_t end = p->block.bytes->count / 4;
    crm_put_format(p->json, "\"%s\":[%zu,%zu],", key, p->mark, end - p->mark);
    p->mark = end;
}

static void put_figure(page *p, const figure *own)
{
    static const char *const keys[3] = {"triangles", "segments", "particles"};
    crm_put_text(p->json, "{");
    for (size_t i = 0; i < own->vertices.count; i++) put_vector(p, own->vertices.items[i]);
    put_place(p, "vertices");
    for (int kind = 0; kind < 3; kind++) {
        crm_put_numbers(&p->block, own->elements[kind].items, own->elements[kind].count, 4);
        put_place(p, keys[kind]);
    }
    crm_put_numbers(&p->block, own->values, own->values ? own->vertex_count : 0, 4);
    put_place(p, "values");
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
static void put_frame(page *p, size_t at)
{
    const carom_replay *replay = p->replay;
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
    put_place(p, "placings");
    for (size_t i = own->first_mark; i < marks_end(replay, at); i++) {
        if (replay->marks.items[i].label) continue;
        put_vector(p, sub(replay->marks.items[i].point, replay->origin));
        put_vector(p, unit_or(replay->marks.items[i].vector, vec3_splat(0)));
    }
    put_place(p, "contacts");
    crm_put_text(p->json, "\"time\":");
    crm_put_decimal(p->json, own->time);
    if (replay->has_energies) crm_put_text(p->json, ",\"energies\":");
    if (replay->has_energies) crm_put_decimals(p->json, own->energies, 3);
    crm_put_text(p->json, "}");
}

static void put_findings(page *p)
{
    const carom_replay *replay = p->replay;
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

static void put_data(page *p)
{
    const carom_replay *replay = p->replay;
    output *json = p->json;
    crm_put_text(json, "{");
    crm_put_numbers(&p->block, replay->points.items, replay->points.count, 4);
    put_place(p, "points");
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
        put_frame(p, at);
    }
    crm_put_text(json, "],\"findings\":[");
    put_findings(p);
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
}

static void put_base64(output *out, const carom_bytes *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes->count; at += 3) {
        const size_t count = bytes->count - at < 3 ? bytes->count - at : 3;
        uint32_t bits = 0;
        for (size_t k = 0; k < count; k++) bits |= (uint32_t)bytes->items[at + k] << (16 - 8 * k);
        char text[4] = {'=', '=', '=', '='};
        for (size_t k = 0; k <= count; k++) text[k] = digits[bits >> (18 - 6 * k) & 63];
        crm_put_numbers(out, text, 4, 1);
    }
}

void crm_write_page(const carom_replay *replay, output *out)
{
    carom_bytes block = {0};
    page p = {replay, out, {&block, CAROM_OK}, 0};
    crm_put_text(out, (const char *)crm_page_head);
    crm_put_text(out, "<script id=\"data\" type=\"application/json\">");
    put_data(&p);
    if (out->status == CAROM_OK) out->status = p.block.status;
    if (out->status == CAROM_OK && block.count > MOST_BYTES)
        out->status = FAIL(CAROM_INVALID_INPUT,
                           "the replay has %zu MB, which no browser would open; keep fewer frames",
                           block.count / 1000000);
    crm_put_text(out, "</script>\n<script id=\"words\" type=\"text/plain\">");
    put_base64(out, &block);
    crm_put_text(out, "</script>\n");
    crm_put_text(out, (const char *)crm_page_tail);
    carom_free(block.items);
}
