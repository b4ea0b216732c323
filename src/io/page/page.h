/* Writes a page that needs nothing else: its markup and scripts, with its data as JSON and one
 * block of 32-bit words. The JSON gives places in that block as [first word, count]. */
#ifndef CAROM_IO_PAGE_PAGE_H
#define CAROM_IO_PAGE_PAGE_H

#include "io/output.h"

/* What stands before the data, and after it. cmake/Page.cmake makes these. */
typedef struct page_text {
    const unsigned char *head, *tail;
} page_text;

extern const page_text crm_replay_page, crm_report_page;

typedef struct page_data {
    output *json, block;
    size_t mark; /* Where the current place begins. */
} page_data;

/* Writes one JSON object, and the words that it names. */
typedef carom_status page_filler(page_data *data, const void *source);

/* `advice` ends the message for a page that is too large to open. */
void crm_write_page(const page_text *text, page_filler *fill, const void *source,
                    const char *advice, output *out);

/* Names the words that have been added since the last place, in a field with a comma after it. */
void crm_put_place(page_data *data, const char *key);

#endif
