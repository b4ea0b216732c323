#include "output/findings.h"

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
    json_writer out = {0};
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

static double rank(const carom_body_gap *pair)
{
    return pair_is_measured(pair) ? pair->separation.distance : -INFINITY;
}

/* Ties keep the order of the bodies. */
static int compare_worst_first(const void *left, const void *right)
{
    const carom_body_gap *a = left, *b = right;
    if (pair_collides(a) != pair_collides(b)) return pair_collides(a) ? -1 : 1;
    if (rank(a) != rank(b)) return rank(a) < rank(b) ? -1 : 1;
    if (a->bodies.user_a != b->bodies.user_a) return a->bodies.user_a < b->bodies.user_a ? -1 : 1;
    return (a->bodies.user_b > b->bodies.user_b) - (a->bodies.user_b < b->bodies.user_b);
}

static void add_pair(table *sheet, const char *verdict, const world *all,
                     const carom_body_gap *pair)
{
    const carom_vec3 a = pair->separation.point_a, b = pair->separation.point_b;
    const carom_vec3 middle = {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
    table_cell(sheet, "%s", verdict);
    table_cell(sheet, "%s", body_a(all, pair)->name);
    table_cell(sheet, "%s", body_b(all, pair)->name);
    if (pair_is_measured(pair))
        table_cell(sheet, "%g", pair->separation.distance);
    else
        table_cell(sheet, "-");
    table_cell(sheet, "%s", describe_pair_point(all, pair, middle).text);
}

static void print_pairs(const findings *found)
{
    const size_t count = found->pairs.count;
    carom_body_gap *sorted = allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) sorted[i] = found->pairs.items[i];
    qsort(sorted, count, sizeof *sorted, compare_worst_first);

    table sheet = {.alignment = "lllrl"};
    table_heading(&sheet, (const char *[]){"Result", "Body", "Against", "Distance", "Where"});
    for (size_t i = 0; i < count; i++)
        add_pair(&sheet, pair_collides(&sorted[i]) ? "collides" : "too close", found->all,
                 &sorted[i]);
    if (has_closest(found)) add_pair(&sheet, "closest clear", found->all, &found->closest);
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

static void print_summary(const findings *found)
{
    size_t collisions = 0;
    for (size_t i = 0; i < found->pairs.count; i++)
        collisions += pair_collides(&found->pairs.items[i]);
    const size_t bodies = found->all->body_count, near = found->pairs.count - collisions;

    printf("%s: %zu %s", findings_are_clear(found) ? "Clear" : "Not clear", bodies,
           bodies == 1 ? "body" : "bodies");
    if (bodies > 1) printf(", %zu collision%s", collisions, plural(collisions));
    if (bodies > 1 && found->clearance > 0)
        printf(", %zu %spair%s within %g", near, collisions ? "more " : "", plural(near),
               found->clearance);
    if (found->self_checked) printf(", %zu with self-intersections", found->self_count);
    puts(".");
}

void print_findings(const findings *found)
{
    if (found->pairs.count > 0 || has_closest(found)) print_pairs(found);
    if (found->self_count > 0) print_self_intersections(found);
    print_summary(found);
}
