/* Cuts triangles into convex pieces that are each wholly exposed or wholly buried.
 *
 * A place is buried if the point that is a flush gap above it lies in a part. That can change only
 * where another part's triangle passes through the plane at that height, so those are the cuts, and
 * faces that are flush need no case of their own. Each cut follows the other triangle's plane,
 * which puts a crease exactly where it is. Of two faces that are exposed in one place, the earlier
 * stays.
 */
#include "primitive/triangle.h"
#include "shape/union/exposure.h"

enum { MAX_CORNERS = 12, MANY_TRACES = 16, MOST_HALVINGS = 8 };

/* The sine below which a triangle is too nearly level for its plane to place a cut, and the cosine
 * above which two may lie on each other. */
static const double LEAST_SLANT = 1e-2, ALIGNED = 0.99;

typedef struct polygon {
    vec3 corners[MAX_CORNERS];
    unsigned count;
    size_t next; /* The first of the traces that it has still to meet. */
} polygon;

typedef struct neighbour {
    aabb box;
    vec3 corners[3];
    uint32_t triangle;
} neighbour;

/* Where a neighbour passes the triangle. */
typedef struct trace {
    const neighbour *twin; /* One that may lie on it. The rest is for any other. */
    plane cut;
    vec3 way;        /* Along the cut, */
    double from, to; /* and how far that way it runs from the cut's point. */
} trace;

typedef struct cutter {
    const exposure *exposure;
    obb_slot slot;
    bool gathered; /* The neighbours are those of that leaf. */
    triangle_indices near;
    LIST(neighbour) neighbours;

    uint32_t triangle;
    plane own;
    double thin; /* A narrower piece is not cut off, since it might face only a flush gap. */
    LIST(trace) traces;
    LIST(polygon) waiting;
} cutter;

static double highest_of(const polygon *piece, plane over)
{
    double most = -INFINITY;
    for (unsigned i = 0; i < piece->count; i++)
        most = scalar_max(most, height_of(piece->corners[i], over));
    return most;
}

static plane reversed(plane cut)
{
    return (plane){cut.point, negated(cut.normal)};
}

/* Rounding can dent a polygon, so the room for corners is checked. */
static void split(const polygon *piece, plane cut, polygon *above, polygon *below)
{
    above->count = below->count = 0;
    for (unsigned i = 0;
         i < piece->count && above->count + 1 < MAX_CORNERS && below->count + 1 < MAX_CORNERS;
         i++) {
        const vec3 from = piece->corners[i], to = piece->corners[(i + 1) % piece->count];
        const double here = height_of(from, cut), there = height_of(to, cut);
        if (here >= 0) above->corners[above->count++] = from;
        if (here <= 0) below->corners[below->count++] = from;
        if ((here > 0 && there < 0) || (here < 0 && there > 0))
            above->corners[above->count++] = below->corners[below->count++] =
                along(from, sub(to, from), here / (here - there));
    }
}

static carom_status add_crossing(cutter *c, const neighbour *other, const double heights[3],
                                 double level)
{
    vec3 ends[2];
    int found = 0;
    for (int i = 0; i < 3; i++) {
        const double here = heights[i] - level, there = heights[(i + 1) % 3] - level;
        if ((here > 0) == (there > 0)) continue;
        const vec3 from = other->corners[i];
        ends[found++] = along(from, sub(other->corners[(i + 1) % 3], from), here / (here - there));
    }
    if (found < 2) return CAROM_OK;
    const vec3 normal = crm_unit_normal(other->corners), line = cross(normal, c->own.normal);
    const bool slanted = norm(line) > LEAST_SLANT;
    const vec3 way = unit_or(slanted ? line : sub(ends[1], ends[0]), vec3_splat(0));
    const double length = dot(sub(ends[1], ends[0]), way);
    const plane cut = {ends[0],
                       slanted ? scaled(normal, 1 / norm(line)) : cross(way, c->own.normal)};
    return LIST_PUSH(&c->traces,
                     (trace){NULL, cut, way, scalar_min(length, 0), scalar_max(length, 0)});
}

static bool may_be_twin(const cutter *c, const neighbour *other)
{
    const triangle_mesh *mesh = c->exposure->mesh;
    if (other->triangle > c->triangle) return false;
    const vec3 area = area_vector(other->corners);
    const double agreement = dot(area, c->own.normal);
    return agreement * agreement > ALIGNED * ALIGNED * squared(area) &&
           (is_in_doubt(mesh, c->triangle) || is_in_doubt(mesh, other->triangle) ||
            agreement * mesh->roles[c->triangle].facing * mesh->roles[other->triangle].facing > 0);
}

/* Tells whether any other part comes near at all. */
static carom_status find_traces(cutter *c, const vec3 corners[3], bool *touched)
{
    const exposure *e = c->exposure;
    const aabb room = aabb_grown(box_of_triangle(corners), 2 * e->flush);
    const bool both = is_in_doubt(e->mesh, c->triangle);
    const int8_t facing = e->mesh->roles[c->triangle].facing;
    c->traces.count = 0;
    for (const neighbour *other = c->neighbours.items;
         other < c->neighbours.items + c->neighbours.count; other++) {
        if (!aabb_overlap(room, other->box) || e->labels[other->triangle] == e->labels[c->triangle])
            continue;
        double heights[3];
        for (int i = 0; i < 3; i++) heights[i] = height_of(other->corners[i], c->own);
        const vec3 all = {heights[0], heights[1], heights[2]};
        if (largest(all) < -2 * e->flush || largest(negated(all)) < -2 * e->flush) continue;
        *touched = true;
        if (may_be_twin(c, other)) TRY(LIST_PUSH(&c->traces, (trace){.twin = other}));
        const bool is_sheet = e->mesh->layers &&
                              e->mesh->layers[other->triangle] == CAROM_NO_INDEX &&
                              !e->mesh->cycles;
        for (int side = -1; side <= 1 && !is_sheet; side += 2)
            if (both || side == facing) TRY(add_crossing(c, other, heights, side * e->flush));
    }
    return CAROM_OK;
}

/* Leaves one half in `*piece`, and the other waiting. */
static carom_status meet_crossing(cutter *c, const trace *line, polygon *piece)
{
    double low = INFINITY, high = -INFINITY, from = INFINITY, to = -INFINITY;
    for (unsigned i = 0; i < piece->count; i++) {
        const vec3 corner = piece->corners[i],
                   next = piece->corners[i + 1 < piece->count ? i + 1 : 0];
        const double here = height_of(corner, line->cut), there = height_of(next, line->cut);
        low = scalar_min(low, here);
        high = scalar_max(high, here);
        if ((here > 0) == (there > 0)) continue;
        const vec3 crossing = along(corner, sub(next, corner), here / (here - there));
        from = scalar_min(from, dot(sub(crossing, line->cut.point), line->way));
        to = scalar_max(to, dot(sub(crossing, line->cut.point), line->way));
    }
    if (low > -c->thin || high < c->thin || to < line->from + c->thin || from > line->to - c->thin)
        return CAROM_OK;
    const polygon whole = *piece;
    polygon other = {.next = piece->next};
    split(&whole, line->cut, &other, piece);
    return LIST_PUSH(&c->waiting, other);
}

/* If a part of the piece lies on the twin, that goes and the rest waits. */
static carom_status meet_twin(cutter *c, const neighbour *twin, const polygon *piece, bool *gone)
{
    const vec3 normal = crm_unit_normal(twin->corners);
    const size_t before = c->waiting.count;
    polygon shared = *piece;
    bool overlaps = true;
    for (int i = 0; i < 3 && overlaps; i++) {
        const vec3 from = twin->corners[i];
        const plane wall = {from,
                            unit_or(cross(sub(twin->corners[(i + 1) % 3], from), normal), normal)};
        overlaps = highest_of(&shared, reversed(wall)) > c->thin;
        if (!overlaps || highest_of(&shared, wall) <= c->thin) continue;
        const polygon whole = shared;
        polygon outside = {.next = piece->next};
        split(&whole, wall, &outside, &shared);
        TRY(LIST_PUSH(&c->waiting, outside));
    }
    const plane face = {twin->corners[0], normal};
    *gone = overlaps && scalar_max(highest_of(&shared, face),
                                   highest_of(&shared, reversed(face))) <= c->exposure->flush;
    if (!*gone) c->waiting.count = before;
    return CAROM_OK;
}

/* A twin may add three corners. */
static carom_status make_room(cutter *c, polygon *piece)
{
    if (piece->count + 5 <= MAX_CORNERS) return CAROM_OK;
    const unsigned half = piece->count / 2;
    polygon other = {{piece->corners[0]}, 1 + piece->count - half, piece->next};
    memcpy(other.corners + 1, piece->corners + half, (piece->count - half) * sizeof(vec3));
    piece->count = half + 1;
    return LIST_PUSH(&c->waiting, other);
}

/* A sheet must be so on both of its sides. */
static bool is_plainly_buried(const cutter *c, const vec3 *corners, unsigned count)
{
    const exposure *e = c->exposure;
    const int8_t facing = e->mesh->roles[c->triangle].facing;
    for (int side = -1; side <= 1; side += 2)
        if (facing != -side &&
            !crm_in_convex_shell(e, corners, count, scaled(c->own.normal, side * e->flush)))
            return false;
    return true;
}

/* Deep in a crowd, each small piece of a triangle is in one part although the whole is in none. */
static bool is_buried_in_halves(const cutter *c, const vec3 corners[3], int halvings)
{
    if (is_plainly_buried(c, corners, 3)) return true;
    if (halvings == 0 || !is_plainly_buried(c, corners, 1)) return false;
    const vec3 middle = scaled(add(corners[1], corners[2]), 0.5);
    return is_buried_in_halves(c, (vec3[]){middle, corners[0], corners[1]}, halvings - 1) &&
           is_buried_in_halves(c, (vec3[]){middle, corners[2], corners[0]}, halvings - 1);
}

/* Among many parts, most pieces must go before they have met all the traces. */
static carom_status settle(cutter *c, polygon piece, exposed_pieces *pieces, int *facing)
{
    *facing = BURIED;
    size_t waiting = SIZE_MAX;
    for (bool gone = false; piece.next < c->traces.count;) {
        if (waiting != c->waiting.count && c->traces.count - piece.next > MANY_TRACES &&
            is_plainly_buried(c, piece.corners, piece.count))
            return CAROM_OK;
        waiting = c->waiting.count;
        TRY(make_room(c, &piece));
        const trace *own = &c->traces.items[piece.next++];
        TRY(own->twin ? meet_twin(c, own->twin, &piece, &gone) : meet_crossing(c, own, &piece));
        if (gone) return CAROM_OK;
    }
    vec3 middle = vec3_splat(0);
    for (unsigned i = 0; i < piece.count; i++)
        middle = along(middle, piece.corners[i], 1.0 / piece.count);
    *facing = crm_exposure_at(c->exposure, c->triangle, middle, c->own.normal);
    for (unsigned i = 2; i < piece.count && *facing != BURIED; i++)
        TRY(LIST_PUSH(pieces,
                      (exposed_piece){{piece.corners[0], piece.corners[i - 1], piece.corners[i]},
                                      c->triangle,
                                      *facing}));
    return CAROM_OK;
}

static carom_status gather_neighbours(cutter *c)
{
    const triangle_mesh *mesh = c->exposure->mesh;
    TRY(ACTIVE_KERNEL(crm_triangles_near_leaf)(c->exposure, c->slot, &c->near));
    c->gathered = true;
    c->neighbours.count = 0;
    for (size_t i = 0; i < c->near.count; i++) {
        neighbour other = {.triangle = c->near.items[i]};
        if (mesh->roles[other.triangle].spare) continue;
        centred_corners(mesh, other.triangle, other.corners);
        other.box = box_of_triangle(other.corners);
        TRY(LIST_PUSH(&c->neighbours, other));
    }
    return CAROM_OK;
}

static carom_status cut_triangle(cutter *c, uint32_t triangle, int8_t *fate, exposed_pieces *pieces)
{
    polygon whole = {.count = 3};
    centred_corners(c->exposure->mesh, triangle, whole.corners);
    c->triangle = triangle;
    c->own = (plane){whole.corners[0], crm_unit_normal(whole.corners)};
    if (is_buried_in_halves(c, whole.corners, MOST_HALVINGS)) {
        *fate = BURIED;
        return CAROM_OK;
    }
    bool touched = false;
    if (!c->gathered) TRY(gather_neighbours(c));
    TRY(find_traces(c, whole.corners, &touched));
    if (!touched) return CAROM_OK;
    *fate = BURIED;
    if (squared(c->own.normal) == 0) return CAROM_OK;

    const size_t before = pieces->count;
    TRY(LIST_PUSH(&c->waiting, whole));
    for (bool first = true; c->waiting.count > 0; first = false) {
        int facing = BURIED;
        TRY(settle(c, c->waiting.items[--c->waiting.count], pieces, &facing));
        *fate = (int8_t)(first || facing == *fate ? facing : IN_PIECES);
    }
    if (*fate != IN_PIECES) pieces->count = before;
    return CAROM_OK;
}

static carom_status cut_leaf(cutter *c, obb_slot slot, int8_t *fates, exposed_pieces *pieces)
{
    const triangle_mesh *mesh = c->exposure->mesh;
    const tree_node node = node_in(&mesh->tree, slot);
    const bool repeated = slot % BLOCK != 0 && node == node_in(&mesh->tree, slot - slot % BLOCK);
    if (repeated || !node_is_leaf(node)) return CAROM_OK;
    c->slot = slot;
    c->gathered = false;
    for (unsigned lane = 0; lane < node_width(node) && !(c->gathered && c->neighbours.count == 0);
         lane++) {
        const uint32_t triangle = mesh->leaves[node_index(node)].triangles[lane];
        if (!mesh->roles[triangle].spare) TRY(cut_triangle(c, triangle, &fates[triangle], pieces));
    }
    return CAROM_OK;
}

carom_status crm_cut_triangles(const exposure *e, size_t begin, size_t end, int8_t *fates,
                               exposed_pieces *pieces)
{
    cutter c = {.exposure = e, .thin = e->flush};
    carom_status status = CAROM_OK;
    for (size_t slot = begin; slot < end && status == CAROM_OK; slot++)
        status = cut_leaf(&c, (obb_slot)slot, fates, pieces);
    carom_free(c.near.items);
    carom_free(c.neighbours.items);
    carom_free(c.traces.items);
    carom_free(c.waiting.items);
    return status;
}
