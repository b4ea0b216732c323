/* Marching cubes (Lorensen and Cline, 1987), with each cell's polygons traced from its faces in
 * place of a given table. Both cells of a face cut it alike, so the surface is closed.
 *
 * A corner of a cell is three bits, one for each axis. An edge is 8 times its axis plus its lower
 * corner. */
#include "shape/level_set/grid.h"

enum { EDGE_NAMES = 24, NO_EDGE = EDGE_NAMES };

/* A vertex keeps this part of an edge from its nodes, so that no two coincide. */
static const double CLEARANCE = 0x1p-12;

/* The polygons of a cell, for one choice of inner corners. */
typedef struct cell_polygons {
    uint8_t edges[12], ends[4], count;
    bool ambiguous;
} cell_polygons;

typedef struct tracer {
    cell_polygons known[256]; /* Traced when first met. */
    contour *surface;
    node_place first;
    tile_window window;
    uint32_t vertices[TILE + 1][TILE + 1][TILE + 1][3]; /* On each node's edges, plus one. */
} tracer;

static unsigned edge_between(unsigned a, unsigned b)
{
    return (a ^ b) / 2 * 8 + (a & b);
}

/* Links each crossed edge to the next around its polygon. Where a face has two ways, its inner
 * corners are joined. Returns whether any has. */
static bool link_edges(unsigned inside, uint8_t next[EDGE_NAMES])
{
    bool ambiguous = false;
    memset(next, NO_EDGE, EDGE_NAMES);
    for (unsigned face = 0; face < 6; face++) {
        const unsigned axis = face / 2, side = face % 2, base = side << axis;
        const unsigned u = 1U << (axis + 2 - side) % 3, v = 1U << (axis + 1 + side) % 3;
        const unsigned ring[4] = {base, base | u, base | u | v, base | v};
        unsigned exits = 0;
        for (unsigned i = 0; i < 4; i++) {
            if (!(inside >> ring[i] & 1) || inside >> ring[(i + 1) % 4] & 1) continue;
            unsigned last = i + 1;
            while (!(inside >> ring[(last + 1) % 4] & 1)) last++;
            next[edge_between(ring[last % 4], ring[(last + 1) % 4])] =
                (uint8_t)edge_between(ring[i], ring[(i + 1) % 4]);
            exits++;
        }
        ambiguous |= exits == 2;
    }
    return ambiguous;
}

static double finite_value(const tracer *t, node_place at)
{
    return scalar_clamp(t->window.values[at.i][at.j][at.k], -1e38, 1e38);
}

static node_place corner_of(node_place cell, unsigned corner)
{
    return (node_place){cell.i + (corner & 1), cell.j + (corner >> 1 & 1), cell.k + (corner >> 2)};
}

static uint32_t vertex_on(tracer *t, node_place cell, unsigned edge)
{
    const unsigned axis = edge / 8;
    const node_place low = corner_of(cell, edge % 8);
    uint32_t *known = &t->vertices[low.i][low.j][low.k][axis];
    if (*known) return *known - 1;
    const double from = finite_value(t, low), to = finite_value(t, corner_of(low, 1U << axis));
    const double share = scalar_clamp(from / (from - to), CLEARANCE, 1 - CLEARANCE);
    t->surface->vertices.items[t->surface->vertices.count++] = along(
        add(place_of(t->first), place_of(low)), vec3_of(axis == 0, axis == 1, axis == 2), share);
    *known = (uint32_t)t->surface->vertices.count;
    return *known - 1;
}

/* A fan from a corner could put an edge in a face that the polygon crosses twice. */
static void add_polygon(contour *surface, const uint32_t *loop, unsigned count, bool from_middle)
{
    uint32_t hub = loop[0];
    if (from_middle) {
        vec3 sum = vec3_splat(0);
        for (unsigned i = 0; i < count; i++) sum = add(sum, surface->vertices.items[loop[i]]);
        hub = (uint32_t)surface->vertices.count;
        surface->vertices.items[surface->vertices.count++] = scaled(sum, 1.0 / count);
    }
    for (unsigned i = !from_middle; i + !from_middle < count; i++) {
        const uint32_t corners[3] = {hub, loop[i], loop[i + 1 < count ? i + 1 : 0]};
        memcpy(surface->corners.items + surface->corners.count, corners, sizeof corners);
        surface->corners.count += 3;
    }
}

static cell_polygons polygons_of(unsigned inside)
{
    uint8_t next[EDGE_NAMES], total = 0;
    cell_polygons made = {.ambiguous = link_edges(inside, next)};
    for (uint8_t start = 0; start < (uint8_t)EDGE_NAMES; start++) {
        if (next[start] == NO_EDGE) continue;
        for (uint8_t edge = start; next[edge] != NO_EDGE;) {
            made.edges[total++] = edge;
            const uint8_t after = next[edge];
            next[edge] = NO_EDGE;
            edge = after;
        }
        made.ends[made.count++] = total;
    }
    return made;
}

static carom_status trace_cell(tracer *t, node_place cell, unsigned inside)
{
    TRY(LIST_RESERVE(&t->surface->vertices, 14));
    TRY(LIST_RESERVE(&t->surface->corners, 36));
    cell_polygons *own = &t->known[inside];
    if (own->count == 0) *own = polygons_of(inside);
    for (unsigned polygon = 0, at = 0; polygon < own->count; polygon++) {
        uint32_t loop[12] = {0};
        unsigned count = 0;
        while (at < own->ends[polygon]) loop[count++] = vertex_on(t, cell, own->edges[at++]);
        add_polygon(t->surface, loop, count, own->ambiguous && count >= 6);
    }
    return CAROM_OK;
}

static carom_status trace_tile(tracer *t)
{
    unsigned rows[TILE + 1][TILE + 1] = {0}; /* A bit for each node that is inside. */
    for (unsigned row = 0; row < (TILE + 1) * (TILE + 1); row++)
        for (unsigned k = 0, i = row / (TILE + 1), j = row % (TILE + 1); k <= TILE; k++)
            rows[i][j] |= (unsigned)(t->window.values[i][j][k] <= 0) << k;
    memset(t->vertices, 0, sizeof t->vertices);
    for (uint32_t row = 0; row < TILE * TILE; row++) {
        const uint32_t i = row / TILE, j = row % TILE;
        const unsigned r[4] = {rows[i][j], rows[i + 1][j], rows[i][j + 1], rows[i + 1][j + 1]};
        const unsigned any = r[0] | r[1] | r[2] | r[3], all = r[0] & r[1] & r[2] & r[3];
        FOR_EACH_BIT (k, (any | any >> 1) & ~(all & all >> 1) & first_bits(TILE)) {
            unsigned inside = 0;
            for (unsigned c = 0; c < 8; c++) inside |= (r[c % 4] >> (k + c / 4) & 1) << c;
            TRY(trace_cell(t, (node_place){i, j, k}, inside));
        }
    }
    return CAROM_OK;
}

carom_status crm_contour(const field_grid *grid, bool distances, contour *surface)
{
    tracer t = {.surface = surface};
    for (size_t tile = 0; tile < tile_count(grid); tile++) {
        if (distances && !may_hold_surface(grid, tile)) continue;
        t.first = first_node_of(grid, tile);
        crm_read_window(grid, t.first, &t.window);
        TRY(trace_tile(&t));
    }
    return CAROM_OK;
}

void crm_contour_free(contour *surface)
{
    carom_free(surface->vertices.items);
    carom_free(surface->corners.items);
    *surface = (contour){0};
}
