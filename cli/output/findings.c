#include "output/findings.h"

#include "inputs.h"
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

static void add_pair(table *sheet, const char *result, const carom_finding *pair)
{
    const remark said = remark_on(pair);
    table_cell(sheet, "%s", result);
    table_cell(sheet, "%s", pair->name_a);
    table_cell(sheet, "%s", pair->name_b);
    table_cell(sheet, "%g", pair->figure);
    if (isinf(pair->separation.distance))
        table_cell(sheet, "%s", said.text);
    else
        table_cell(sheet, "%s%s%s", describe_point(pair->separation.deepest, pair->size).text,
                   *said.text ? ", " : "", said.text);
}

static const char *result_of(const carom_finding *pair)
{
    if (!pair->collides) return "too close";
    if (pair->in_doubt) return "may collide";
    return pair->touches ? "touches" : "overlaps";
}

static void print_pairs(const carom_findings *found)
{
    table sheet = {.alignment = "lllrl"};
    table_heading(&sheet, (const char *[]){"Result", "Body", "Against", "Distance", "Where"});
    for (size_t i = 0; i < found->pair_count; i++) {
        const carom_finding *pair = &found->pairs[found->ranking[i]];
        add_pair(&sheet, result_of(pair), pair);
    }
    if (found->closest)
        add_pair(&sheet, found->closest->collides ? "worst allowed" : "closest clear",
                 found->closest);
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
    if (touches > 0) printf(" (%zu only touching)", touches);
    if (doubts > 0) printf(" (%zu in doubt)", doubts);
    if (found->clearance > 0)
        printf(", %zu %spair%s within %g", near, collisions ? "more " : "", plural(near),
               found->clearance);
}

static void print_summary(const carom_findings *found)
{
    const size_t bodies = found->bodies;
    printf("%s: %zu %s", found->clear ? "Clear" : "Not clear", bodies,
           bodies == 1 ? "body" : "bodies");
    if (bodies > 1) print_pair_counts(found);
    if (found->self_checked) printf(", %zu with self-intersections", found->self_count);
    puts(".");
}

void print_check(const carom_findings *found)
{
    if (found->pair_count > 0 || found->closest) print_pairs(found);
    if (found->self_count > 0) print_self_intersections(found);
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

bool report_findings(const arguments *given, const carom_findings *found, findings_printer *print)
{
    if (given->output &&
        carom_findings_save(found, base_name(given->inputs[0]), given->output) != CAROM_OK)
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
