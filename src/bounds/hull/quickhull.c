/* Quickhull (Barber, Dobkin and Huhdanpaa, 1996), with two departures. Every decision is an exact
 * predicate, so the skin is always convex and needs no repair. And it grows in rounds, each of
 * which takes in a random point from every run of the given ones, with runs half as long as before.
 * That refines the hull evenly: finishing one region first is quadratic on the rims of a cylinder.
 */
#include "base/parallel.h"
#include "bounds/hull/steps.h"
#include "math/predicates.h"

#define NONE CAROM_NO_INDEX

typedef struct waiting_point {
    uint32_t triangle; /* One that it lies above, or NONE once the hull holds it. */
    uint32_t next;     /* In that triangle's list. */
} waiting_point;

typedef struct skin_builder {
    carom_context *context;
    const vec3 *points;
    hull_skin *skin;
    waiting_point *waiting;
    uint32_t *spokes; /* For a corner of the horizon, the new edge from the apex to it. */
    LIST(uint32_t) visible, fresh, unused; /* Triangles. */
    LIST(uint32_t) horizon; /* The edges of hidden triangles that border visible ones. */
} skin_builder;

static bool is_above(const skin_builder *b, uint32_t triangle, uint32_t point)
{
    const uint32_t *c = b->skin->items[triangle].corners;
    return crm_orient3d(b->points[c[0]], b->points[c[1]], b->points[c[2]], b->points[point]) > 0;
}

static void join_edges(hull_skin *skin, uint32_t edge, uint32_t twin)
{
    skin->items[edge / 3].twins[edge % 3] = twin;
    skin->items[twin / 3].twins[twin % 3] = edge;
}

static carom_status add_triangle(skin_builder *b, uint32_t first, uint32_t second, uint32_t third)
{
    TRY(LIST_RESERVE(b->skin, 1));
    const uint32_t triangle =
        b->unused.count > 0 ? b->unused.items[--b->unused.count] : (uint32_t)b->skin->count++;
    b->skin->items[triangle] =
        (skin_triangle){.corners = {first, second, third}, .outside = NONE, .tested = NONE};
    return LIST_PUSH(&b->fresh, triangle);
}

/* A point that was above a visible triangle is now above a fresh one, or else inside the hull. */
static void assign(skin_builder *b, uint32_t point)
{
    for (size_t i = 0; i < b->fresh.count; i++) {
        const uint32_t triangle = b->fresh.items[i];
        if (!is_above(b, triangle, point)) continue;
        b->waiting[point] = (waiting_point){triangle, b->skin->items[triangle].outside};
        b->skin->items[triangle].outside = point;
        /* The next point is likely to be above the same one. */
        b->fresh.items[i] = b->fresh.items[0];
        b->fresh.items[0] = triangle;
        return;
    }
    b->waiting[point].triangle = NONE;
}

/* The point highest above a triangle. Any would be correct, so where heights are lost in rounding
 * the random `point` stays. */
static uint32_t choose_apex(const skin_builder *b, uint32_t point)
{
    const skin_triangle *triangle = &b->skin->items[b->waiting[point].triangle];
    const vec3 corner = b->points[triangle->corners[0]];
    const vec3 u = sub(b->points[triangle->corners[1]], corner);
    const vec3 v = sub(b->points[triangle->corners[2]], corner), normal = cross(u, v);
    const double noise = ROUNDINGS(32) * largest(magnitudes(u)) * largest(magnitudes(v));
    double greatest = 0;
    for (uint32_t i = triangle->outside; i != NONE; i = b->waiting[i].next) {
        const vec3 offset = sub(b->points[i], corner);
        const double height = dot(offset, normal) - noise * largest(magnitudes(offset));
        if (height <= greatest) continue;
        greatest = height;
        point = i;
    }
    return point;
}

/* Visible triangles lose their first corner, which marks them as unused. */
static carom_status find_horizon(skin_builder *b, uint32_t apex)
{
    skin_triangle *triangles = b->skin->items;
    b->visible.count = b->horizon.count = 0;
    TRY(LIST_PUSH(&b->visible, b->waiting[apex].triangle));
    triangles[b->waiting[apex].triangle].corners[0] = NONE;
    for (size_t i = 0; i < b->visible.count; i++) {
        for (int k = 0; k < 3; k++) {
            const uint32_t twin = triangles[b->visible.items[i]].twins[k];
            skin_triangle *neighbour = &triangles[twin / 3];
            if (neighbour->corners[0] == NONE) continue;
            if (neighbour->tested != apex && is_above(b, twin / 3, apex)) {
                neighbour->corners[0] = NONE;
                TRY(LIST_PUSH(&b->visible, twin / 3));
            } else {
                neighbour->tested = apex;
                TRY(LIST_PUSH(&b->horizon, twin));
            }
        }
    }
    return CAROM_OK;
}

/* The horizon is a simple loop, so each of its corners has one spoke. */
static carom_status raise_cone(skin_builder *b, uint32_t apex)
{
    b->fresh.count = 0;
    for (size_t i = 0; i < b->horizon.count; i++) {
        const uint32_t edge = b->horizon.items[i], start = edge_start(b->skin, next_edge(edge));
        TRY(add_triangle(b, start, edge_start(b->skin, edge), apex));
        join_edges(b->skin, edge, 3 * b->fresh.items[i]);
        b->spokes[start] = 3 * b->fresh.items[i] + 2;
    }
    for (size_t i = 0; i < b->fresh.count; i++) {
        const uint32_t to_apex = 3 * b->fresh.items[i] + 1;
        join_edges(b->skin, to_apex, b->spokes[edge_start(b->skin, to_apex)]);
    }
    return CAROM_OK;
}

static carom_status add_point(skin_builder *b, uint32_t apex)
{
    TRY(find_horizon(b, apex));
    TRY(raise_cone(b, apex));
    for (size_t i = 0; i < b->visible.count; i++) {
        for (uint32_t point = b->skin->items[b->visible.items[i]].outside; point != NONE;) {
            const uint32_t next = b->waiting[point].next;
            if (point != apex) assign(b, point);
            point = next;
        }
        TRY(LIST_PUSH(&b->unused, b->visible.items[i]));
    }
    b->waiting[apex].triangle = NONE;
    return CAROM_OK;
}

static carom_status start_tetrahedron(skin_builder *b, const uint32_t simplex[4])
{
    TRY(add_triangle(b, simplex[0], simplex[1], simplex[2]));
    for (uint32_t edge = 0; edge < 3; edge++) TRY(LIST_PUSH(&b->horizon, edge));
    TRY(raise_cone(b, simplex[3]));
    return LIST_PUSH(&b->fresh, 0);
}

static carom_status grow(skin_builder *b, uint32_t count, const uint32_t simplex[4])
{
    TRY(ALLOCATE(b->waiting, count));
    TRY(ALLOCATE(b->spokes, count));
    TRY(start_tetrahedron(b, simplex));
    for (uint32_t i = 0; i < count; i++) assign(b, i);
    uint64_t random = 0;
    for (uint32_t run = (uint32_t)power_of_two_above(count); run > 0; run /= 2) {
        for (uint32_t first = 0; first < count; first += run) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            const uint32_t point = first + (uint32_t)((random >> 32) * run >> 32);
            while (point < count && b->waiting[point].triangle != NONE)
                TRY(add_point(b, choose_apex(b, point)));
        }
        TRY(crm_report_progress(b->context, 1.0 / run));
    }
    return CAROM_OK;
}

carom_status crm_hull_skin(carom_context *context, const vec3 *points, uint32_t count,
                           const uint32_t simplex[4], hull_skin *skin)
{
    skin_builder b = {.context = context, .points = points, .skin = skin};
    const carom_status status = grow(&b, count, simplex);
    carom_free(b.waiting);
    carom_free(b.spokes);
    carom_free(b.visible.items);
    carom_free(b.fresh.items);
    carom_free(b.unused.items);
    carom_free(b.horizon.items);
    return status;
}
