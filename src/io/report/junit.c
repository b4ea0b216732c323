/* Findings as JUnit XML: a failed case for each that is new or worse, a skipped one for each that
 * is known, and a passed one for each that is resolved and for all the other pairs together. */
#include "io/report/report.h"

#include <stdio.h>
#include <stdlib.h>

static void put_xml(output *out, const char *text)
{
    crm_put_escaped(out, text, CAROM_TEXT_XML);
}

/* To six digits, for people. */
static void put_figure(output *out, const char *before, double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.6g", number);
    crm_put_text(out, before);
    crm_put_text(out, isfinite(number) ? carom_format_number(strtod(text, NULL)).text : "infinite");
}

static void begin_case(output *out, const char *subject, const char *a, const char *b)
{
    crm_put_text(out, "    <testcase classname=\"");
    put_xml(out, subject);
    crm_put_text(out, "\" name=\"");
    put_xml(out, a);
    if (b) crm_put_text(out, " against ");
    if (b) put_xml(out, b);
    crm_put_text(out, "\"");
}

static void begin_message(output *out, const carom_findings *found, carom_novelty status,
                          const char *kind)
{
    if (status == CAROM_NOVELTY_KNOWN)
        crm_put_text(out, ">\n      <skipped message=\"");
    else
        crm_put_format(out, ">\n      <failure type=\"%s\" message=\"", kind);
    if (found->compared) crm_put_format(out, "%s: ", carom_novelty_name(status));
    crm_put_text(out, kind);
}

static void put_pair(output *out, const carom_findings *found, const carom_finding *pair)
{
    begin_message(out, found, pair->status, carom_clash_name(pair->kind));
    put_figure(out, pair->collides ? ", depth " : ", gap ",
               pair->collides ? pair->depth : pair->separation.distance);
    for (int axis = 0; axis < 3; axis++)
        put_figure(out, axis ? ", " : ", at (", coordinate(pair->place, axis));
    crm_put_text(out, ")");
    if (found->moving) put_figure(out, ", time ", pair->time);
}

void crm_write_report_junit(const report *found, const char *subject, output *out)
{
    const carom_findings *shown = &found->shown;
    const size_t count = shown->pair_count + shown->self_count;
    size_t known = 0;
    for (size_t i = 0; i < shown->pair_count; i++)
        known += shown->pairs[i].status == CAROM_NOVELTY_KNOWN;
    for (size_t i = 0; i < shown->self_count; i++)
        known += shown->self[i].status == CAROM_NOVELTY_KNOWN;
    crm_put_text(out,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"");
    put_xml(out, subject);
    crm_put_format(out, "\" tests=\"%zu\" failures=\"%zu\"", count + shown->resolved.count + 1,
                   count - known);
    crm_put_format(out, " errors=\"0\" skipped=\"%zu\">\n", known);
    for (size_t i = 0; i < count; i++) {
        if (i < shown->pair_count) {
            const carom_finding *pair = &shown->pairs[shown->ranking[i]];
            begin_case(out, subject, pair->name_a, pair->name_b);
            put_pair(out, shown, pair);
        } else {
            const carom_self_finding *own = &shown->self[i - shown->pair_count];
            begin_case(out, subject, own->name, "itself");
            begin_message(out, shown, own->status, "meets itself");
            crm_put_format(out, ", in %zu pairs of triangles", own->count);
        }
        crm_put_text(out, "\"/>\n    </testcase>\n");
    }
    for (size_t i = 0; i < shown->resolved.count; i++) {
        begin_case(out, subject, shown->resolved.items[i].a, shown->resolved.items[i].b);
        crm_put_text(out, "/>\n");
    }
    begin_case(out, subject, count > 0 ? "all other pairs" : "all pairs", NULL);
    crm_put_text(out, "/>\n  </testsuite>\n</testsuites>\n");
}
