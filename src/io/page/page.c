#include "io/page/page.h"

/* Browsers refuse a string of much over twice this. */
static const size_t MOST_BYTES = 350000000;

void crm_put_place(page_data *data, const char *key)
{
    const size_t end = data->block.bytes->count / 4;
    crm_put_format(data->json, "\"%s\":[%zu,%zu],", key, data->mark, end - data->mark);
    data->mark = end;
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

void crm_write_page(const page_text *text, page_filler *fill, const void *source,
                    const char *advice, output *out)
{
    carom_bytes block = {0};
    page_data data = {out, {&block, CAROM_OK}, 0};
    crm_put_text(out, (const char *)text->head);
    crm_put_text(out, "<script id=\"data\" type=\"application/json\">");
    const carom_status status = fill(&data, source);
    if (out->status == CAROM_OK) out->status = status;
    if (out->status == CAROM_OK) out->status = data.block.status;
    if (out->status == CAROM_OK && block.count > MOST_BYTES)
        out->status =
            FAIL(CAROM_INVALID_INPUT, "the page has %zu MB, which no browser would open; %s",
                 block.count / 1000000, advice);
    crm_put_text(out, "</script>\n<script id=\"words\" type=\"text/plain\">");
    put_base64(out, &block);
    crm_put_text(out, "</script>\n");
    crm_put_text(out, (const char *)text->tail);
    carom_free(block.items);
}
