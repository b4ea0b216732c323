/* Joins in pairs the triangles at edges that have more than two.
 *
 * Any pairing gives closed shells, but where parts overlap, a wrong one leaves the overlap outside
 * them all. So what tells the parts apart goes first: the order of the file, and then triangles
 * that are known to belong together. The rest are paired across the wedges of material between
 * them, which needs no order, and gives one shell for all that is covered, one for all that is
 * covered twice, and so on. */
#include "shape/mesh/build/junctions.h"

/* Each pass can tie more triangles together, but the last step needs none of them. */
enum { KINSHIP_PASSES = 4 };

/* The most triangles at one edge among which backs are looked for. */
enum { MOST_TWO_SIDED = 64 };

typedef struct pairer {
    triangle_mesh *mesh;
    shell_list *shells;
    edge_uses *uses;
    uint32_t *ranges; /* For each triangle; NULL once they have been used. */
    int8_t *turns;
} pairer;

/* A single use is a rim, and needs no more thought. */
static carom_status set_rims_aside(pairer *p)
{
    edge_use *uses = p->uses->items;
    size_t kept = 0;
    for (size_t first = 0, run = 0; first < p->uses->count; first += run) {
        run = uses_of_edge(uses + first, p->uses->count - first);
        if (run == 1) TRY(LIST_PUSH(&p->shells->rims, uses[first]));
        for (size_t i = 0; i < run && run > 1; i++) uses[kept++] = uses[first + i];
    }
    p->uses->count = kept;
    return CAROM_OK;
}

/* Notes that the range which holds one triangle must also hold another. */
static void tie(uint32_t *lasts, uint32_t a, uint32_t b)
{
    const uint32_t low = a < b ? a : b, high = a ^ b ^ low;
    if (lasts[low] < high) lasts[low] = high;
}

/* Cuts the file into the shortest ranges that are each closed. A triangle and its own back are
 * closed too, but are not a part. */
static carom_status find_ranges(pairer *p)
{
    TRY(ALLOCATE_ZEROED(p->ranges, p->mesh->info.triangles));
    for (uint32_t i = 0; i < p->mesh->info.triangles; i++)
        tie(p->ranges, sets_find(p->shells->sets, i).root, i);
    FOR_EACH_EDGE (uses, run, p->uses) {
        bool in_pairs = run % 2 == 0;
        for (size_t i = 0; i + 1 < run; i += 2) {
            tie(p->ranges, use_triangle(uses[i]), use_triangle(uses[i + 1]));
            in_pairs = in_pairs && !crm_is_fold(p->mesh, uses[i], uses[i + 1]);
        }
        if (!in_pairs) tie(p->ranges, use_triangle(uses[0]), use_triangle(uses[run - 1]));
    }
    for (uint32_t i = 0, range = 0, last = 0; i < p->mesh->info.triangles; i++) {
        if (i > last) range = i;
        if (p->ranges[i] > last) last = p->ranges[i];
        p->ranges[i] = range;
    }
    return CAROM_OK;
}

static uint32_t family_of(const pairer *p, edge_use use)
{
    return p->ranges ? p->ranges[use_triangle(use)]
                     : sets_find(p->shells->sets, use_triangle(use)).root;
}

static bool join_if_sound(const pairer *p, edge_use a, edge_use b)
{
    return !crm_is_fold(p->mesh, a, b) &&
           sets_join(p->shells->sets, use_triangle(a), use_triangle(b),
                     use_descends(a) == use_descends(b));
}

/* Joins two uses that are the only ones of their family at an edge, or the last ones there. */
static carom_status pair_kin(const pairer *p)
{
    size_t kept = 0;
    for (size_t first = 0, run = 0; first < p->uses->count; first += run) {
        edge_use *uses = p->uses->items + first, *left = p->uses->items + kept;
        run = uses_of_edge(uses, p->uses->count - first);
        const uint64_t edge = uses[0].key;
        for (size_t i = 0; i < run; i++) uses[i].key = family_of(p, uses[i]);
        TRY(crm_sort_keyed(uses, run));
        size_t count = 0;
        for (size_t i = 0, kin = 0; i < run; i += kin) {
            kin = uses_of_edge(uses + i, run - i);
            for (size_t k = i; k < i + kin; k++) uses[k].key = edge;
            if (kin == 2 && join_if_sound(p, uses[i], uses[i + 1])) continue;
            for (size_t k = i; k < i + kin; k++) left[count++] = uses[k];
        }
        if (count != 2 || !join_if_sound(p, left[0], left[1])) kept += count;
    }
    p->uses->count = kept;
    return CAROM_OK;
}

/* Where a two-sided surface simply goes on, front joins front and back joins back. */
static bool pair_two_sided(const pairer *p, const edge_use uses[4])
{
    edge_use up[4], down[4];
    size_t ups = 0, downs = 0;
    for (int i = 0; i < 4; i++) *(use_descends(uses[i]) ? &down[downs++] : &up[ups++]) = uses[i];
    if (ups != downs) return false;
    const size_t back = crm_is_fold(p->mesh, up[0], down[1]);
    return crm_is_fold(p->mesh, up[0], down[back]) && crm_is_fold(p->mesh, up[1], down[1 - back]) &&
           join_if_sound(p, up[0], down[1 - back]) && join_if_sound(p, up[1], down[back]);
}

/* Whether every triangle at a junction has another on its back. */
static bool is_two_sided(const pairer *p)
{
    FOR_EACH_EDGE (uses, run, p->uses) {
        for (size_t i = 0; i < run; i++) {
            bool backed = false;
            for (size_t k = 0; k < run && run <= MOST_TWO_SIDED && !backed; k++)
                backed = use_descends(uses[i]) != use_descends(uses[k]) &&
                         crm_is_fold(p->mesh, uses[i], uses[k]);
            if (!backed) return false;
        }
    }
    return true;
}

/* Both sides of a hole must not end in one shell, where their rims would cancel. */
static void keep_sides_apart(const pairer *p)
{
    edge_use *uses = p->uses->items;
    size_t kept = 0;
    for (size_t first = 0, run = 0; first < p->uses->count; first += run) {
        run = uses_of_edge(uses + first, p->uses->count - first);
        if (run == 4 && pair_two_sided(p, uses + first)) continue;
        for (size_t i = 0; i < run; i++) uses[kept++] = uses[first + i];
    }
    p->uses->count = kept;
}

static carom_status join_unless_folded(const pairer *p, edge_use a, edge_use b)
{
    if (!p->shells->unfolds || !crm_is_fold(p->mesh, a, b)) return join_across(p->shells, a, b);
    return append_uses(&p->shells->rims, (const edge_use[]){a, b}, 2);
}

/* Matches the starts and ends of material around an edge, as brackets are matched. */
static carom_status pair_around(const pairer *p, const junctions *j, edge_use *uses, size_t count)
{
    size_t first = 0, waiting = 0;
    for (size_t i = 0; i < count; i++) {
        if (waiting > 0 && ends_material(j, uses[i]) && !ends_material(j, uses[waiting - 1]))
            TRY(join_unless_folded(p, uses[--waiting], uses[i]));
        else
            uses[waiting++] = uses[i];
    }
    for (; first + 1 < waiting; first++) TRY(join_unless_folded(p, uses[--waiting], uses[first]));
    return append_uses(&p->shells->rims, uses + first, waiting - first);
}

static carom_status pair_across_wedges(pairer *p)
{
    TRY(crm_list_shells(p->mesh, p->shells));
    TRY(ALLOCATE(p->turns, p->shells->count));
    const junctions j = {p->mesh, p->shells, p->uses, p->turns};
    TRY(crm_turn_patches(&j));
    TRY(crm_sort_around_edges(&j));
    FOR_EACH_EDGE (uses, run, p->uses) TRY(pair_around(p, &j, uses, run));
    return CAROM_OK;
}

static carom_status pair_all(pairer *p)
{
    TRY(set_rims_aside(p));
    if (p->uses->count == 0) return CAROM_OK;
    TRY(append_uses(&p->shells->junctions, p->uses->items, p->uses->count));
    TRY(ALLOCATE(p->shells->patches, p->mesh->info.triangles));
    for (uint32_t i = 0; i < p->mesh->info.triangles; i++)
        p->shells->patches[i] = sets_find(p->shells->sets, i).root;
    TRY(find_ranges(p));
    TRY(pair_kin(p));
    carom_free(p->ranges);
    p->ranges = NULL;
    if (p->shells->unfolds && is_two_sided(p)) keep_sides_apart(p);
    size_t before = 0;
    for (int pass = 0; pass < KINSHIP_PASSES && p->uses->count != before; pass++) {
        before = p->uses->count;
        TRY(pair_kin(p));
    }
    return p->uses->count == 0 ? CAROM_OK : pair_across_wedges(p);
}

carom_status crm_pair_uses(triangle_mesh *mesh, shell_list *shells, edge_uses *uses)
{
    pairer p = {.mesh = mesh, .shells = shells, .uses = uses};
    const carom_status status = pair_all(&p);
    carom_free(p.ranges);
    carom_free(p.turns);
    return status;
}
