/* Findings as CSV, with a row for each. docs/clash-checks.md defines the columns. */
#include "io/report/report.h"

static void put_text_cell(output *out, const char *text)
{
    crm_put_escaped(out, text, CAROM_TEXT_CSV);
    crm_put_text(out, ",");
}

static void put_number_cell(output *out, double number, const char *end)
{
    if (isfinite(number)) crm_put_decimal(out, number);
    crm_put_text(out, end);
}

static void put_pair(output *out, const carom_findings *found, const carom_finding *pair)
{
    const char *kind = carom_clash_name(pair->kind);
    put_text_cell(out, pair->name_a);
    put_text_cell(out, pair->name_b);
    crm_put_format(out, "%s,", kind ? kind : "");
    put_number_cell(out, pair->depth, ",");
    put_number_cell(out, pair->separation.distance, ",");
    for (int axis = 0; axis < 3; axis++) put_number_cell(out, coordinate(pair->place, axis), ",");
    crm_put_format(out, "%s,", found->compared ? carom_novelty_name(pair->status) : "");
    put_number_cell(out, found->moving ? pair->time : NAN, "\r\n");
}

void crm_write_report_table(const report *found, const char *subject, output *out)
{
    (void)subject;
    const carom_findings *shown = &found->shown;
    crm_put_text(out, "a,b,kind,depth,distance,x,y,z,status,time\r\n");
    if (found->only_distance) put_pair(out, shown, shown->closest);
    for (size_t i = 0; i < shown->pair_count; i++)
        put_pair(out, shown, &shown->pairs[shown->ranking[i]]);
    for (size_t i = 0; i < shown->self_count; i++) {
        put_text_cell(out, shown->self[i].name);
        put_text_cell(out, shown->self[i].name);
        crm_put_format(out, "meets itself,,,,,,%s,\r\n",
                       shown->compared ? carom_novelty_name(shown->self[i].status) : "");
    }
}
