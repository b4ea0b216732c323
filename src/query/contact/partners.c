/* Thins out the pairs of triangles of two meshes, so that each triangle keeps its nearest. */
#include "primitive/triangle.h"
#include "query/contact/manifold.h"
#include "query/contact/near_pieces.h"

/* A part of the smaller shape's radius: the longest edge of a fine triangle. */
static const double FINE_EDGE = 0.1;

/* The sine within which two triangles may lie on each other. */
static const double FLUSH = 2e-3;

typedef struct partner {
    uint32_t triangle;
    bool fine;
    size_t nearest; /* Its pair. */
    double distance;
    vec3 normal; /* In a's frame. */
} partner;

/* The triangles of one side. A slot is 1 more than a place in the list, or 0. */
typedef struct partner_table {
    LIST(partner) list;
    uint32_t *slots;
    size_t mask;
} partner_table;

static uint32_t *slot_of(const partner_table *table, uint32_t triangle)
{
    size_t at = mixed_in(1, triangle) & table->mask;
    while (table->slots[at] && table->list.items[table->slots[at] - 1].triangle != triangle)
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

static partner new_partner(const shape_pair *pair, int side, uint32_t triangle)
{
    vec3 c[3];
    centred_corners(as_mesh(side ? pair->b : pair->a), triangle, c);
    const double most = FINE_EDGE * scalar_min(pair->a->radius, pair->b->radius);
    const vec3 edges = {squared(sub(c[1], c[0])), squared(sub(c[2], c[1])),
                        squared(sub(c[0], c[2]))};
    const vec3 normal = unit_or(area_vector(c), vec3_splat(0));
    return (partner){triangle, largest(edges) < most * most, 0, INFINITY,
                     side ? transform_direction(&pair->b_to_a, normal) : normal};
}

static carom_status find_partners(const shape_pair *pair, int side, const separation_list *pairs,
                                  partner_table *table)
{
    while (table->mask < pairs->count + pairs->count / 2) table->mask = 2 * table->mask + 1;
    TRY(ALLOCATE_ZEROED(table->slots, table->mask + 1));
    TRY(LIST_RESERVE(&table->list, pairs->count));
    for (size_t i = 0; i < pairs->count; i++) {
        const triangle_separation *own = &pairs->items[i];
        const uint32_t triangle = side ? own->b : own->a;
        uint32_t *slot = slot_of(table, triangle);
        if (*slot == 0) {
            table->list.items[table->list.count++] = new_partner(pair, side, triangle);
            *slot = (uint32_t)table->list.count;
        }
        partner *best = &table->list.items[*slot - 1];
        if (own->distance >= best->distance) continue;
        best->nearest = i;
        best->distance = own->distance;
    }
    return CAROM_OK;
}

static void thin_out(const partner_table tables[2], bool strictly, separation_list *pairs)
{
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const triangle_separation *own = &pairs->items[i];
        const partner *a = &tables[0].list.items[*slot_of(&tables[0], own->a) - 1];
        const partner *b = &tables[1].list.items[*slot_of(&tables[1], own->b) - 1];
        const bool needs_outline =
            !a->fine || !b->fine || squared(cross(a->normal, b->normal)) <= FLUSH * FLUSH;
        if (a->nearest == i || b->nearest == i || (needs_outline && !strictly))
            pairs->items[kept++] = *own;
    }
    pairs->count = kept;
}

carom_status crm_keep_nearest_partners(const shape_pair *pair, bool strictly,
                                       separation_list *pairs)
{
    partner_table tables[2] = {0};
    carom_status status = find_partners(pair, 0, pairs, &tables[0]);
    if (status == CAROM_OK) status = find_partners(pair, 1, pairs, &tables[1]);
    if (status == CAROM_OK) thin_out(tables, strictly, pairs);
    for (int side = 0; side < 2; side++) {
        carom_free(tables[side].list.items);
        carom_free(tables[side].slots);
    }
    return status;
}
