/* Tables as spreadsheets save them: RFC 4180, with any separator. */
#ifndef CAROM_FILES_DOCUMENT_CSV_H
#define CAROM_FILES_DOCUMENT_CSV_H

#include "files/document/document.h"

/* It starts zeroed. End with crm_csv_close() in any case. */
typedef struct csv_reader {
    block_list blocks;
    span all;
    const char *at, *end;
    char separator;
    bool remark;            /* The row began with #, which is not part of its first cell. */
    size_t line, next_line; /* On which this row and the next begin. */
    LIST(char) text;        /* Of the row's cells, without quotes or blanks around them. */
    LIST(size_t) cells;     /* Where each starts in that. Empty ones at the end are left out. */
} csv_reader;

carom_status crm_csv_open(csv_reader *in, span bytes);
void crm_csv_close(csv_reader *in);

/* Goes to the start. This must come before the first row. */
void crm_csv_rewind(csv_reader *in, char separator);

/* Reads the next row that is not empty. At the end there are no cells. */
carom_status crm_csv_next(csv_reader *in);

static inline const char *csv_cell(const csv_reader *in, size_t column)
{
    return column < in->cells.count ? in->text.items + in->cells.items[column] : "";
}

#endif
