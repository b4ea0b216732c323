#include "output/findings.h"

#include "input/verdict.h"
#include "output/pairs.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool has_closest(const findings *found)
{
    return found->closest.bodies.a != CAROM_NO_BODY;
}

static carom_index_pair source_triangles(const self_intersection *self, size_t index)
{
    const carom_index_pair pair = self->triangles->items[index];
    const piece *source = self->owner->piece;
    return (carom_index_pair){source_triangle(source, pair.a), source_triangle(source, pair.b)};
}

static void write_self_intersection(json_writer *out, const self_intersection *self)
{
    begin_object(out, NULL, ONE_LINE);
    write_string(out, "body", self->owner->name);
    begin_list(out, "triangle_pairs", ONE_LINE);
    for (size_t i = 0; i < self->triangles->count; i++) {
        const carom_index_pair pair = source_triangles(self, i);
        begin_list(out, NULL, ONE_LINE);
        write_count(out, NULL, pair.a);
        write_count(out, NULL, pair.b);
        end_list(out);
    }
    end_list(out);
    end_object(out);
}

void write_findings(const findings *found)
{
    json_writer out = {.stream = stdout};
    begin_object(&out, NULL, LINE_EACH);
    write_boolean(&out, "clear", findings_are_clear(found));
    write_count(&out, "bodies", found->all->body_count);
    write_number(&out, "clearance", found->clearance);
    begin_list(&out, "pairs", LINE_EACH);
    for (size_t i = 0; i < found->pairs.count; i++)
        write_pair(&out, NULL, ONE_LINE, found->all, &found->pairs.items[i]);
    end_list(&out);
    if (has_closest(found))
        write_pair(&out, "closest", ONE_LINE, found->all, &found->closest);
    else
        write_null(&out, "closest");
    if (found->self_checked) {
        begin_list(&out, "self", LINE_EACH);
        for (size_t i = 0; i < found->self_count; i++)
            write_self_intersection(&out, &found->self[i]);
        end_list(&out);
    }
    end_object(&out);
}

/* Ties keep the order of the list. */
static int compare_worst_first(const void *left, const void *right)
{
    const ranked_pair *a = left, *b = right;
    if (a->figure != b->figure) return a->figure < b->figure ? -1 : 1;
    return (a->pair > b->pair) - (a->pair < b->pair);
}

static void add_pair(table *sheet, const char *result, const world *all,
                     const carom_body_separation *pair)
{
    const remark said = remark_on_pair(all, pair);
    table_cell(sheet, "%s", result);
    table_cell(sheet, "%s", body_a(all, pair)->name);
    table_cell(sheet, "%s", body_b(all, pair)->name);
    table_cell(sheet, "%g", pair_figure(all, pair));
    if (isinf(pair->separation.distance))
        table_cell(sheet, "%s", said.text);
    else
        table_cell(sheet, "%s%s%s", describe_pair_point(all, pair, pair->separation.deepest).text,
                   *said.text ? ", " : "", said.text);
}

static const char *result_of(const world *all, const carom_body_separation *pair)
{
    if (!pair_collides(pair)) return "too close";
    if (pair_is_in_doubt(all, pair)) return "may collide";
    return pair_touches(all, pair) ? "touches" : "overlaps";
}

ranked_pair *rank_pairs(const findings *found)
{
    const carom_body_separations *pairs = &found->pairs;
    ranked_pair *sorted = allocate(pairs->count, sizeof *sorted);
    for (size_t i = 0; i < pairs->count; i++)
        sorted[i] = (ranked_pair){pair_figure(found->all, &pairs->items[i]), &pairs->items[i]};
    qsort(sorted, pairs->count, sizeof *sorted, compare_worst_first);
    return sorted;
}

static void print_pairs(const findings *found)
{
    const world *all = found->all;
    const size_t count = found->pairs.count;
    ranked_pair *sorted = rank_pairs(found);
    table sheet = {.alignment = "lllrl"};
    table_heading(&sheet, (const char *[]){"Result", "Body", "Against", "Distance", "Where"});
    for (size_t i = 0; i < count; i++)
        add_pair(&sheet, result_of(all, sorted[i].pair), all, sorted[i].pair);
    if (has_closest(found))
        add_pair(&sheet, pair_collides(&found->closest) ? "worst allowed" : "closest clear", all,
                 &found->closest);
    table_finish(&sheet);
    putchar('\n');
    free(sorted);
}

static void add_first_triangles(table *sheet, const self_intersection *self)
{
    enum { SHOWN = 3 };
    char list[SHOWN * sizeof ", 4294967295 and 4294967295"] = "";
    for (size_t i = 0; i < self->triangles->count && i < SHOWN; i++) {
        const carom_index_pair pair = source_triangles(self, i);
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%u and %u", i ? ", " : "", (unsigned)pair.a,
                 (unsigned)pair.b);
    }
    table_cell(sheet, "%s%s", list, self->triangles->count > SHOWN ? ", ..." : "");
}

static void print_self_intersections(const findings *found)
{
    table sheet = {.alignment = "lrl"};
    table_heading(&sheet, (const char *[]){"Intersects itself", "Pairs", "Triangles"});
    for (size_t i = 0; i < found->self_count; i++) {
        table_cell(&sheet, "%s", found->self[i].owner->name);
        table_cell(&sheet, "%zu", found->self[i].triangles->count);
        add_first_triangles(&sheet, &found->self[i]);
    }
    table_finish(&sheet);
    putchar('\n');
}

static void print_pair_counts(const findings *found)
{
    size_t collisions = 0, touches = 0, doubts = 0;
    for (size_t i = 0; i < found->pairs.count; i++) {
        collisions += pair_collides(&found->pairs.items[i]);
        doubts += pair_is_in_doubt(found->all, &found->pairs.items[i]);
        touches += pair_touches(found->all, &found->pairs.items[i]);
    }
    const size_t near = found->pairs.count - collisions;
    printf(", %zu collision%s", collisions, plural(collisions));
    if (found->clearance < 0) printf(" beyond the %g allowed", -found->clearance);
    if (touches > 0) printf(" (%zu only touching)", touches);
    if (doubts > 0) printf(" (%zu in doubt)", doubts);
    if (found->clearance > 0)
        printf(", %zu %spair%s within %g", near, collisions ? "more " : "", plural(near),
               found->clearance);
}

static void print_summary(const findings *found)
{
    const size_t bodies = found->all->body_count;
    printf("%s: %zu %s", findings_are_clear(found) ? "Clear" : "Not clear", bodies,
           bodies == 1 ? "body" : "bodies");
    if (bodies > 1) print_pair_counts(found);
    if (found->self_checked) printf(", %zu with self-intersections", found->self_count);
    puts(".");
}

void print_findings(const findings *found)
{
    if (found->pairs.count > 0 || has_closest(found)) print_pairs(found);
    if (found->self_count > 0) print_self_intersections(found);
    print_summary(found);
}
