/* The distinct vertices, edges and faces of a surface's elements. */
#include "base/view.h"
#include "deform/surface.h"

static void order_two(uint32_t *low, uint32_t *high)
{
    const uint32_t a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

static carom_status read_elements(const carom_elements *elements, int kind, carom_surface *surface,
                                  feature_set *set)
{
    const element_list list = elements_of_kind(elements, kind);
    const int corners = 3 - kind;
    TRY(view_check(list.rows, list.count, list.name));
    if (list.count > CAROM_MAX_SURFACE_COUNT)
        return FAIL(CAROM_INVALID_INPUT, "%zu %s are more than %d", list.count, list.name,
                    CAROM_MAX_SURFACE_COUNT);
    TRY(LIST_RESERVE(&set->features, list.count));
    for (size_t row = 0; row < list.count; row++) {
        feature made = {.triangle = corners == 3 ? (uint32_t)row : CAROM_NO_INDEX};
        uint32_t *v = made.vertices;
        TRY(view_indices(list.rows, row, corners, CAROM_MAX_SURFACE_COUNT, list.name, v));
        for (int k = corners; k < 3; k++) v[k] = v[0];
        order_two(&v[0], &v[1]);
        order_two(&v[1], &v[2]);
        order_two(&v[0], &v[1]);
        if (corners == 2) v[1] = v[2];
        if (v[2] >= surface->least_count) surface->least_count = (size_t)v[2] + 1;
        set->features.items[set->features.count++] = made;
    }
    return CAROM_OK;
}

/* A stable counting sort by one vertex. */
static void sort_by(const feature *from, size_t count, int corner, uint32_t *starts, size_t limit,
                    feature *to)
{
    memset(starts, 0, (limit + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) starts[from[i].vertices[corner] + 1]++;
    for (size_t v = 0; v < limit; v++) starts[v + 1] += starts[v];
    for (size_t i = 0; i < count; i++) to[starts[from[i].vertices[corner]]++] = from[i];
}

/* Sorts the features, and of equal ones keeps that with the lowest triangle. */
static carom_status keep_distinct(feature_set *set, size_t limit)
{
    const size_t count = set->features.count;
    if (count == 0) return CAROM_OK;
    feature *items = set->features.items, *spare = NULL;
    uint32_t *starts = NULL;
    TRY(ALLOCATE(spare, count));
    if (ALLOCATE(starts, limit + 1) != CAROM_OK) {
        carom_free(spare);
        return CAROM_OUT_OF_MEMORY;
    }
    for (int corner = set->corners; corner-- > 0;) {
        sort_by(items, count, corner, starts, limit, spare);
        feature *sorted = spare;
        spare = items;
        items = sorted;
    }
    carom_free(starts);
    carom_free(spare);
    set->features.items = items;
    set->features.capacity = count;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (memcmp(items[i].vertices, items[kept - 1].vertices, sizeof items->vertices) != 0)
            items[kept++] = items[i];
        else if (items[i].triangle < items[kept - 1].triangle)
            items[kept - 1].triangle = items[i].triangle;
    }
    set->features.count = kept;
    TRY(ALLOCATE(spare, kept));
    set->features.items = memcpy(spare, items, kept * sizeof *items);
    set->features.capacity = kept;
    carom_free(items);
    return CAROM_OK;
}

/* Appends the sides of a set's features: the edges of faces, or the ends of edges. An edge whose
 * ends are one vertex is a particle. */
static carom_status add_sides(const feature_set *from, feature_set *to, feature_set *points)
{
    TRY(LIST_RESERVE(&to->features, from->features.count * (size_t)from->corners));
    for (size_t i = 0; i < from->features.count; i++) {
        const feature *whole = &from->features.items[i];
        for (int k = 0; k < from->corners; k++) {
            const uint32_t low = whole->vertices[from->corners == 2 ? k : k / 2];
            const uint32_t high = whole->vertices[from->corners == 2 ? k : 1 + (k > 0)];
            const feature side = {{low, high, high}, whole->triangle};
            TRY(LIST_PUSH(&(low == high ? points : to)->features, side));
        }
    }
    return CAROM_OK;
}

/* Moves the features of `from` to `to` or, those that are single points, to `points`. */
static carom_status pour(feature_set *from, feature_set *to, feature_set *points)
{
    for (size_t i = 0; i < from->features.count; i++) {
        const feature own = from->features.items[i];
        TRY(LIST_PUSH(&(own.vertices[0] == own.vertices[2] ? points : to)->features, own));
    }
    from->features.count = 0;
    return CAROM_OK;
}

static carom_status find_loose(carom_surface *surface)
{
    feature_set *sets = surface->sets;
    bool *on_edge = NULL;
    TRY(ALLOCATE_ZEROED(on_edge, surface->least_count));
    carom_status status = CAROM_OK;
    for (size_t i = 0; i < sets[EDGES].features.count && status == CAROM_OK; i++) {
        const feature edge = sets[EDGES].features.items[i];
        on_edge[edge.vertices[0]] = on_edge[edge.vertices[1]] = true;
        if (edge.triangle == CAROM_NO_INDEX) status = LIST_PUSH(&sets[SEGMENTS].features, edge);
    }
    for (size_t i = 0; i < sets[VERTICES].features.count && status == CAROM_OK; i++) {
        const feature vertex = sets[VERTICES].features.items[i];
        if (!on_edge[vertex.vertices[0]]) status = LIST_PUSH(&sets[PARTICLES].features, vertex);
    }
    carom_free(on_edge);
    return status;
}

carom_status crm_list_features(const carom_elements *elements, carom_surface *surface)
{
    static const int corners[FEATURE_CLASSES] = {
        [VERTICES] = 1, [EDGES] = 2, [FACES] = 3, [SEGMENTS] = 2, [PARTICLES] = 1};
    feature_set *sets = surface->sets;
    for (int i = 0; i < FEATURE_CLASSES; i++) sets[i].corners = corners[i];
    TRY(read_elements(elements, 0, surface, &sets[FACES]));
    TRY(read_elements(elements, 1, surface, &sets[SEGMENTS]));
    TRY(read_elements(elements, 2, surface, &sets[VERTICES]));
    TRY(keep_distinct(&sets[FACES], surface->least_count));
    TRY(add_sides(&sets[FACES], &sets[EDGES], &sets[VERTICES]));
    TRY(pour(&sets[SEGMENTS], &sets[EDGES], &sets[VERTICES]));
    TRY(keep_distinct(&sets[EDGES], surface->least_count));
    TRY(add_sides(&sets[EDGES], &sets[VERTICES], &sets[VERTICES]));
    TRY(keep_distinct(&sets[VERTICES], surface->least_count));
    return find_loose(surface);
}
