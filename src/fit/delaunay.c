/* The Bowyer-Watson algorithm, in a biased randomised insertion order (BRIO).
 *
 * The test against a cell's sphere is rounded. But each cavity is cut back until its new point sees
 * all of its walls, by an exact test. So the cells always tile the frame, and rounding can only
 * make them a little less than Delaunay. */
#include "fit/delaunay.h"

#include "base/parallel.h"
#include "math/predicates.h"

/* Parts of the unit ball's radius. The jitter is well above rounding and below the finest gap. */
static const double JITTER = 1e-8, FRAME_REACH = 1e3;

enum { POINTS_PER_REPORT = 1024, MORTON_BITS = 19, LAST_ROUND = 7 };

static uint64_t scrambled(uint64_t bits)
{
    for (int i = 0; i < 3; i++) bits = ((bits ^ bits >> 31) + 1) * 0x9e3779b97f4a7c15U;
    return bits ^ bits >> 32;
}

vec3 crm_jitter(uint64_t seed)
{
    const uint64_t bits = scrambled(seed), mask = (1U << 21) - 1;
    const vec3 whole = {(double)(bits & mask), (double)(bits >> 21 & mask), (double)(bits >> 43)};
    return along(vec3_splat(-1), whole, 0x1p-20);
}

void crm_delaunay_free(delaunay *d)
{
    void *const blocks[] = {d->points.items, d->cells.items, d->vacant.items,
                            d->cavity.items, d->fresh.items, d->edges.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) carom_free(blocks[i]);
    *d = (delaunay){0};
}

carom_status crm_delaunay_append(delaunay *d, vec3 point)
{
    static const vec3 frame[FRAME_POINTS] = {{1, 1, 1}, {-1, 1, -1}, {1, -1, -1}, {-1, -1, 1}};
    if (d->points.count == 0) {
        const uint32_t none = CAROM_NO_INDEX;
        for (int k = 0; k < FRAME_POINTS; k++)
            TRY(LIST_PUSH(&d->points, scaled(frame[k], FRAME_REACH)));
        TRY(LIST_PUSH(&d->cells, (delaunay_cell){{0, 1, 2, 3}, {none, none, none, none}, 0, 0}));
    }
    const vec3 moved = along(point, crm_jitter(d->points.count), JITTER);
    return LIST_PUSH(&d->points, moved);
}

/* 1 if the point is on the same side of a face as the cell is. */
static int side_of_face(const delaunay *d, const delaunay_cell *own, int face, vec3 point)
{
    const vec3 *p = d->points.items;
    const int *k = FACE_OPPOSITE[face];
    return crm_orient3d(p[own->corners[k[0]]], p[own->corners[k[1]]], p[own->corners[k[2]]], point);
}

static bool sphere_holds(const delaunay *d, const delaunay_cell *own, vec3 point)
{
    vec3 p[4];
    for (int k = 0; k < 4; k++) p[k] = sub(d->points.items[own->corners[k]], point);
    const vec3 first = cross(p[0], p[1]), last = cross(p[2], p[3]);
    return squared(p[0]) * dot(last, p[1]) - squared(p[1]) * dot(last, p[0]) +
               squared(p[2]) * dot(first, p[3]) - squared(p[3]) * dot(first, p[2]) >
           0;
}

/* Walks to the cell that holds a point. Faces are tried in a random order, which breaks cycles. */
static uint32_t locate(const delaunay *d, vec3 point)
{
    uint32_t at = d->latest, from = CAROM_NO_INDEX;
    for (size_t step = 0; step < 4 * d->cells.count && at != CAROM_NO_INDEX; step++) {
        const delaunay_cell *own = &d->cells.items[at];
        const int first = (int)(scrambled(step) % 4);
        int tried = 0;
        for (; tried < 4; tried++) {
            const int face = (first + tried) % 4;
            if (own->neighbours[face] != from && side_of_face(d, own, face, point) < 0) break;
        }
        if (tried == 4) return at;
        from = at;
        at = own->neighbours[(first + tried) % 4];
    }
    return CAROM_NO_INDEX;
}

static carom_status grow_cavity(delaunay *d, uint32_t seed, uint32_t point)
{
    delaunay_cell *cells = d->cells.items;
    d->cavity.count = 0;
    cells[seed].visit = point;
    TRY(LIST_PUSH(&d->cavity, seed));
    for (size_t i = 0; i < d->cavity.count; i++)
        for (int face = 0; face < 4; face++) {
            const uint32_t next = cells[d->cavity.items[i]].neighbours[face];
            if (next == CAROM_NO_INDEX || cells[next].visit == point ||
                !sphere_holds(d, &cells[next], d->points.items[point]))
                continue;
            cells[next].visit = point;
            TRY(LIST_PUSH(&d->cavity, next));
        }
    return CAROM_OK;
}

static bool is_wall(const delaunay *d, const delaunay_cell *own, int face, uint32_t point)
{
    const uint32_t next = own->neighbours[face];
    return next == CAROM_NO_INDEX || d->cells.items[next].visit != point;
}

/* Takes out the cells with a wall that the point does not see. That may leave none. */
static void trim_cavity(delaunay *d, uint32_t point)
{
    for (size_t before = 0; before != d->cavity.count;) {
        before = d->cavity.count;
        d->cavity.count = 0;
        for (size_t i = 0; i < before; i++) {
            delaunay_cell *own = &d->cells.items[d->cavity.items[i]];
            for (int face = 0; face < 4; face++)
                if (is_wall(d, own, face, point) &&
                    side_of_face(d, own, face, d->points.items[point]) <= 0)
                    own->visit = 0;
            if (own->visit == point) d->cavity.items[d->cavity.count++] = d->cavity.items[i];
        }
    }
}

/* Lists a cell for each wall, with the point as its last corner, and vacates the cavity. */
static carom_status empty_cavity(delaunay *d, uint32_t point)
{
    d->fresh.count = 0;
    TRY(LIST_RESERVE(&d->fresh, 4 * d->cavity.count));
    TRY(LIST_RESERVE(&d->vacant, d->cavity.count));
    for (size_t i = 0; i < d->cavity.count; i++) {
        delaunay_cell *own = &d->cells.items[d->cavity.items[i]];
        for (int face = 0; face < 4; face++) {
            if (!is_wall(d, own, face, point)) continue;
            const int *k = FACE_OPPOSITE[face];
            d->fresh.items[d->fresh.count++] = (delaunay_cell){
                .corners = {own->corners[k[0]], own->corners[k[1]], own->corners[k[2]], point},
                .neighbours = {0, 0, 0, own->neighbours[face]}};
        }
        own->corners[0] = CAROM_NO_INDEX;
        d->vacant.items[d->vacant.count++] = d->cavity.items[i];
    }
    return CAROM_OK;
}

static void link_outwards(delaunay *d, uint32_t index)
{
    const delaunay_cell *own = &d->cells.items[index];
    if (own->neighbours[3] == CAROM_NO_INDEX) return;
    delaunay_cell *next = &d->cells.items[own->neighbours[3]];
    for (int k = 0; k < 4; k++) {
        const uint32_t corner = next->corners[k];
        if (corner != own->corners[0] && corner != own->corners[1] && corner != own->corners[2])
            next->neighbours[k] = index;
    }
}

/* Two new cells meet at each edge of the walls. `edges` is a hash table of those seen once. */
static void link_sideways(delaunay *d, uint32_t index, size_t mask)
{
    delaunay_cell *own = &d->cells.items[index];
    for (uint32_t face = 0; face < 3; face++) {
        const uint32_t a = own->corners[(face + 1) % 3], b = own->corners[(face + 2) % 3];
        const uint64_t key = a < b ? pair_key(a, b) : pair_key(b, a);
        size_t slot = (size_t)(key * 0x9e3779b97f4a7c15U >> 36) & mask;
        while (d->edges.items[slot].key && d->edges.items[slot].key != key)
            slot = (slot + 1) & mask;
        keyed *entry = &d->edges.items[slot];
        if (entry->key) {
            own->neighbours[face] = (uint32_t)(entry->value / 4);
            d->cells.items[entry->value / 4].neighbours[entry->value % 4] = index;
        }
        *entry = (keyed){key, 4 * (uint64_t)index + face};
    }
}

static carom_status insert(delaunay *d, uint32_t point)
{
    const uint32_t seed = locate(d, d->points.items[point]);
    if (seed == CAROM_NO_INDEX) return CAROM_OK;
    TRY(grow_cavity(d, seed, point));
    trim_cavity(d, point);
    TRY(empty_cavity(d, point));

    size_t slots = 16;
    while (slots < 4 * d->fresh.count) slots *= 2;
    TRY(LIST_RESERVE(&d->edges, slots));
    TRY(LIST_RESERVE(&d->cells, d->fresh.count));
    memset(d->edges.items, 0, slots * sizeof *d->edges.items);
    for (size_t i = 0; i < d->fresh.count; i++) {
        d->latest =
            d->vacant.count ? d->vacant.items[--d->vacant.count] : (uint32_t)d->cells.count++;
        d->cells.items[d->latest] = d->fresh.items[i];
        link_outwards(d, d->latest);
        link_sideways(d, d->latest, slots - 1);
    }
    return CAROM_OK;
}

/* Each round has a random seven eighths of the points so far, and runs along a Morton curve. */
static uint64_t place_in_order(vec3 point, uint32_t index)
{
    uint64_t key = LAST_ROUND;
    for (uint64_t bits = scrambled(~(uint64_t)index); key > 0 && bits % 8 == 0; bits /= 8) key--;
    uint32_t steps[3];
    for (int k = 0; k < 3; k++)
        steps[k] = (uint32_t)(scalar_clamp(coordinate(point, k) + 1, 0, 1.999) *
                              (1U << (MORTON_BITS - 1)));
    for (int bit = MORTON_BITS - 1; bit >= 0; bit--)
        for (int k = 0; k < 3; k++) key = 2 * key + (steps[k] >> bit & 1);
    return key;
}

carom_status crm_delaunay_insert(carom_context *context, delaunay *d, uint32_t first)
{
    const size_t count = d->points.count - first;
    keyed *order = NULL;
    TRY(ALLOCATE(order, count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = (keyed){place_in_order(d->points.items[first + i], first + i), first + i};
    carom_status status = crm_sort_keyed(order, count);
    for (size_t i = 0; i < count && status == CAROM_OK; i++) {
        if (i % POINTS_PER_REPORT == 0)
            status = crm_report_progress(context, (double)i / (double)count);
        if (status == CAROM_OK) status = insert(d, (uint32_t)order[i].value);
    }
    carom_free(order);
    return status;
}
