#include "output/findings.h"

#include "inputs.h"
#include "output/destination.h"
#include "output/table.h"
#include "support/files.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct remark {
    char text[80];
} remark;

/* What one number cannot tell about the pair, in a few words; usually "". */
static remark remark_on(const carom_finding *pair)
{
    const double SHOWN_PRECISION = 1e-5;
    const carom_separation *gap = &pair->separation;
    if (isinf(gap->distance)) return (remark){"no move frees it"};
    remark said = {""};
    if (pair->coarse) {
        snprintf(said.text, sizeof said.text, "between %g and %g, given the level set's error",
                 gap->lower, gap->upper);
        return said;
    }
    if (!(gap->flags & CAROM_WIDE_BOUNDS) || pair->touches) return said;

    if (gap->distance >= 0)
        snprintf(said.text, sizeof said.text, "between %g and %g", gap->lower, gap->upper);
    else if (gap->upper - gap->distance <= SHOWN_PRECISION * -gap->distance)
        return said;
    else if (pair->figure == gap->upper)
        snprintf(said.text, sizeof said.text, "at least %g deep; a move of %g frees it",
                 -gap->upper, -gap->distance);
    else
        snprintf(said.text, sizeof said.text, "they cross; a move of %g frees it", -gap->distance);
    return said;
}

static void add_pair(table *sheet, const carom_findings *found, const carom_finding *pair)
{
    const remark said = remark_on(pair);
    const bool passes = pair == found->closest;
    table_cell(sheet, "%s",
               passes ? pair->collides ? "worst allowed" : "closest clear"
               : pair->in_doubt && pair->kind == CAROM_CLASH_OVERLAPS
                   ? "may collide"
                   : carom_clash_name(pair->kind));
    if (found->compared) table_cell(sheet, "%s", passes ? "" : carom_novelty_name(pair->status));
    table_cell(sheet, "%s", pair->name_a);
    table_cell(sheet, "%s", pair->name_b);
    if (found->moving) table_cell(sheet, "%g", pair->time);
    table_cell(sheet, "%g", pair->figure);
    if (isinf(pair->separation.distance))
        table_cell(sheet, "%s", said.text);
    else
        table_cell(sheet, "%s%s%s", describe_point(pair->place, pair->size).text,
                   *said.text ? ", " : "", said.text);
}

static void print_pairs(const carom_findings *found)
{
    const char *const titles[] = {"Result",  found->compared ? "Status" : NULL, "Body",
                                  "Against", found->moving ? "Time" : NULL,     "Distance",
                                  "Where"};
    enum { COLUMNS = sizeof titles / sizeof *titles };
    const char *shown[COLUMNS];
    char alignment[COLUMNS + 1] = "";
    for (size_t i = 0, count = 0; i < COLUMNS; i++) {
        if (!titles[i]) continue;
        alignment[count] = "llllrrl"[i];
        shown[count++] = titles[i];
    }
    table sheet = {.alignment = alignment};
    table_heading(&sheet, shown);
    for (size_t i = 0; i < found->pair_count; i++)
        add_pair(&sheet, found, &found->pairs[found->ranking[i]]);
    if (found->closest) add_pair(&sheet, found, found->closest);
    table_finish(&sheet);
    putchar('\n');
}

static void print_resolved(carom_baseline gone)
{
    table sheet = {.alignment = "ll"};
    table_heading(&sheet, (const char *[]){"Resolved", "Against"});
    for (size_t i = 0; i < gone.count; i++) {
        table_cell(&sheet, "%s", gone.items[i].a);
        table_cell(&sheet, "%s", gone.items[i].b);
    }
    table_finish(&sheet);
    putchar('\n');
}

static void add_first_triangles(table *sheet, const carom_self_finding *self)
{
    enum { SHOWN = 3 };
    char list[SHOWN * sizeof ", 4294967295 and 4294967295"] = "";
    for (size_t i = 0; i < self->count && i < SHOWN; i++) {
        const carom_index_pair pair = self->triangles[i];
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%u and %u", i ? ", " : "", (unsigned)pair.a,
                 (unsigned)pair.b);
    }
    table_cell(sheet, "%s%s", list, self->count > SHOWN ? ", ..." : "");
}

static void print_self_intersections(const carom_findings *found)
{
    table sheet = {.alignment = "lrl"};
    table_heading(&sheet, (const char *[]){"Intersects itself", "Pairs", "Triangles"});
    for (size_t i = 0; i < found->self_count; i++) {
        table_cell(&sheet, "%s", found->self[i].name);
        table_cell(&sheet, "%zu", found->self[i].count);
        add_first_triangles(&sheet, &found->self[i]);
    }
    table_finish(&sheet);
    putchar('\n');
}

static void print_pair_counts(const carom_findings *found)
{
    size_t collisions = 0, touches = 0, doubts = 0;
    for (size_t i = 0; i < found->pair_count; i++) {
        collisions += found->pairs[i].collides;
        doubts += found->pairs[i].in_doubt;
        touches += found->pairs[i].touches;
    }
    const size_t near = found->pair_count - collisions;
    printf(", %zu collision%s", collisions, plural(collisions));
    if (found->clearance < 0) printf(" beyond the %g allowed", -found->clearance);
    if (found->tolerant) printf(" beyond the tolerance of %g", found->tolerance);
    if (touches > 0) printf(" (%zu only touching)", touches);
    if (doubts > 0) printf(" (%zu in doubt)", doubts);
    if (found->clearance > 0)
        printf(", %zu %spair%s within %g", near, collisions ? "more " : "", plural(near),
               found->clearance);
}

static void print_summary(const carom_findings *found)
{
    const size_t bodies = found->bodies;
    const bool any = found->pair_count + found->self_count > 0;
    const char *verdict = !found->clear ? "Not clear"
                          : any         ? "Clear but for the baseline"
                                        : "Clear";
    printf("%s: %zu %s", verdict, bodies, bodies == 1 ? "body" : "bodies");
    if (bodies > 1) print_pair_counts(found);
    if (found->self_checked) printf(", %zu with self-intersections", found->self_count);
    if (found->moving) printf(", from time 0 to %g", found->duration);
    puts(".");
    if (!found->compared) return;
    size_t counts[CAROM_NOVELTY_KNOWN + 1] = {0};
    for (size_t i = 0; i < found->pair_count; i++) counts[found->pairs[i].status]++;
    for (size_t i = 0; i < found->self_count; i++) counts[found->self[i].status]++;
    printf("%zu new, %zu worse, %zu known, %zu resolved.\n", counts[CAROM_NOVELTY_NEW],
           counts[CAROM_NOVELTY_WORSE], counts[CAROM_NOVELTY_KNOWN], found->resolved.count);
}

void print_check(const carom_findings *found)
{
    if (found->pair_count > 0 || found->closest) print_pairs(found);
    if (found->self_count > 0) print_self_intersections(found);
    if (found->resolved.count > 0) print_resolved(found->resolved);
    print_summary(found);
}

typedef struct side {
    const char *label, *name;
    carom_vec3 point;
    uint32_t part, triangle;
    double parameter; /* Along a swept shape; otherwise negative. */
} side;

static void add_side(table *sheet, const carom_finding *pair, side shown)
{
    char part[sizeof ", on part 4294967295"] = "", triangle[sizeof ", on triangle 4294967295"] = "";
    if (shown.part != CAROM_NO_INDEX)
        snprintf(part, sizeof part, ", on part %u", (unsigned)shown.part);
    if (shown.triangle != CAROM_NO_INDEX)
        snprintf(triangle, sizeof triangle, ", %striangle %u", *part ? "" : "on ",
                 (unsigned)shown.triangle);
    char parameter[32] = "";
    if (shown.parameter >= 0)
        snprintf(parameter, sizeof parameter, ", parameter %g", shown.parameter);
    table_cell(sheet, "%s", shown.label);
    if (isinf(pair->separation.distance))
        table_cell(sheet, "%s", shown.name);
    else
        table_cell(sheet, "%s at %s%s%s%s", shown.name,
                   describe_point(shown.point, pair->size).text, part, triangle, parameter);
}

void print_distance(const carom_findings *found)
{
    const carom_finding *pair = found->closest;
    const carom_separation *gap = &pair->separation;
    const bool overlaps = pair->collides && !pair->touches && !pair->in_doubt;
    const remark said = remark_on(pair);
    table sheet = {.alignment = "ll"};
    TABLE_ENTRY(&sheet, "Distance", "%.9g%s", gap->distance,
                pair->touches    ? " (the bodies touch, within rounding)"
                : pair->in_doubt ? " (the bodies may collide)"
                : overlaps       ? " (the bodies overlap)"
                                 : "");
    add_side(&sheet, pair,
             (side){"From", pair->name_a, gap->point_a, gap->part_a, gap->triangle_a, gap->u});
    add_side(&sheet, pair,
             (side){"To", pair->name_b, gap->point_b, gap->part_b, gap->triangle_b, gap->v});
    TABLE_ENTRY(&sheet, "Direction", "%s", describe_point(gap->normal, 1).text);
    if (overlaps && isfinite(gap->distance))
        TABLE_ENTRY(&sheet, "Deepest", "%s", describe_point(gap->deepest, pair->size).text);
    if (*said.text) TABLE_ENTRY(&sheet, "Note", "%s", said.text);
    table_finish(&sheet);
}

bool check_reports(const arguments *given)
{
    for (size_t i = 0; i < given->output_count; i++) {
        const char *path = given->outputs[i];
        if (!succeeded(carom_report_format_of(path, &(carom_report_format){0}))) return false;
        for (size_t k = 0; k < given->input_count; k++)
            if (!check_destination(path, given->inputs[k])) return false;
        for (size_t k = 0; k < given->against.count; k++)
            if (!check_destination(path, given->against.items[k])) return false;
    }
    return true;
}

bool report_findings(const arguments *given, const carom_findings *found, findings_printer *print)
{
    for (size_t i = 0; i < given->output_count; i++)
        if (carom_findings_save(found, base_name(given->inputs[0]), given->outputs[i]) != CAROM_OK)
            return FAIL("cannot write %s", carom_last_error());
    print_warnings(found->warnings, 0);
    carom_bytes json = {0};
    const bool ok =
        !given->json || succeeded(carom_findings_encode(found, CAROM_REPORT_JSON, NULL, &json));
    if (!given->json)
        print(found);
    else if (ok)
        fwrite(json.items, 1, json.count, stdout);
    carom_free(json.items);
    return ok;
}
