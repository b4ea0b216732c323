#include "files/document/csv.h"

carom_status crm_csv_open(csv_reader *in, span bytes)
{
    TRY(crm_decode_document(&in->blocks, bytes, NULL, "\\x", &in->all));
    return memchr(in->all.start, 0, in->all.length)
               ? DAMAGED("it is not text; save the table as CSV")
               : CAROM_OK;
}

void crm_csv_rewind(csv_reader *in, char separator)
{
    in->at = in->all.start;
    in->end = in->all.start + in->all.length;
    in->next_line = 1;
    in->separator = separator;
}

void crm_csv_close(csv_reader *in)
{
    crm_free_blocks(&in->blocks);
    carom_free(in->text.items);
    carom_free(in->cells.items);
}

static char take(csv_reader *in)
{
    const char own = *in->at++;
    in->next_line += own == '\n' || (own == '\r' && (in->at == in->end || *in->at != '\n'));
    return own;
}

static bool ends_cell(const csv_reader *in)
{
    return in->at == in->end || *in->at == in->separator || is_line_break(*in->at);
}

static carom_status read_quoted(csv_reader *in)
{
    for (in->at++; in->at < in->end;) {
        const char own = take(in);
        if (own == '"' && (in->at == in->end || *in->at != '"')) return CAROM_OK;
        in->at += own == '"';
        TRY(LIST_PUSH(&in->text, own));
    }
    return DAMAGED("line %zu: a quotation mark is never closed", in->line);
}

static carom_status read_cell(csv_reader *in)
{
    size_t start = in->text.count;
    while (in->at < in->end && *in->at == ' ') in->at++;
    if (in->at < in->end && *in->at == '"') TRY(read_quoted(in));
    while (!ends_cell(in)) TRY(LIST_PUSH(&in->text, *in->at++));
    while (start < in->text.count && is_space(in->text.items[start])) start++;
    while (start < in->text.count && is_space(in->text.items[in->text.count - 1])) in->text.count--;
    TRY(LIST_PUSH(&in->text, '\0'));
    return LIST_PUSH(&in->cells, start);
}

carom_status crm_csv_next(csv_reader *in)
{
    for (in->cells.count = 0; in->cells.count == 0 && in->at < in->end;) {
        in->text.count = 0;
        in->line = in->next_line;
        in->remark = *in->at == '#';
        in->at += in->remark;
        do TRY(read_cell(in));
        while (in->at < in->end && take(in) == in->separator);
        while (in->cells.count > 0 && !*csv_cell(in, in->cells.count - 1)) in->cells.count--;
    }
    return CAROM_OK;
}
