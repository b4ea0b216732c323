/* Moore and Wilhelms, "Collision Detection and Response for Computer Animation" (1988): two convex
 * polyhedra meet if a vertex of one is inside the other, or else an edge passes through a face, or
 * else their faces coincide. We widen the last case to every way of grazing within the rounding of
 * the poses, so that it also catches whatever rounding hides from the first two. */
#include "base/memory.h"
#include "carom/reference.h"
#include "math/predicates.h"
#include "primitive/closest.h"
#include "query/pair.h"
#include "shape/convex_shape.h"

typedef struct edge {
    vec3 from, to;
} edge;

typedef struct polyhedron {
    hull outline;
    LIST(edge) edges; /* A segment or a point has one. */
} polyhedron;

static vec3 corner_of(const hull *outline, const hull_face *side, uint32_t k)
{
    return outline->vertices[outline->corners[side->first + k % side->count]];
}

static double height_above(const hull *outline, const hull_face *side, vec3 point)
{
    return dot(sub(point, corner_of(outline, side, 0)), side->normal);
}

/* Whether a point in the plane of a face is within its edges, as seen along an axis. */
static bool is_in_face(const hull *outline, const hull_face *side, vec3 point)
{
    const int z = largest_axis(magnitudes(side->normal)), x = (z + 1) % 3, y = (z + 2) % 3;
    for (uint32_t k = 0; k < side->count; k++) {
        const vec3 a = corner_of(outline, side, k), b = corner_of(outline, side, k + 1);
        const int turn = crm_orient2d(coordinate(a, x), coordinate(a, y), coordinate(b, x),
                                      coordinate(b, y), coordinate(point, x), coordinate(point, y));
        if (turn * coordinate(side->normal, z) < 0) return false;
    }
    return true;
}

static bool has_vertex_inside(const hull *guest, const hull *host)
{
    for (uint32_t i = 0; i < guest->vertex_count && host->dimension == 3; i++) {
        bool inside = true;
        for (const hull_face *f = host->faces; f < host->faces + host->face_count && inside; f++)
            inside = crm_orient3d(corner_of(host, f, 0), corner_of(host, f, 1),
                                  corner_of(host, f, 2), guest->vertices[i]) <= 0;
        if (inside) return true;
    }
    return false;
}

static bool has_edge_through_face(const polyhedron *guest, const hull *host)
{
    for (const hull_face *f = host->faces; f < host->faces + host->face_count; f++) {
        for (size_t i = 0; i < guest->edges.count; i++) {
            const edge e = guest->edges.items[i];
            const double from = height_above(host, f, e.from), to = height_above(host, f, e.to);
            if ((from > 0) != (to > 0) &&
                is_in_face(host, f, along(e.from, sub(e.to, e.from), from / (from - to))))
                return true;
        }
    }
    return false;
}

static bool has_vertex_on_face(const hull *guest, const hull *host, double error)
{
    for (const hull_face *f = host->faces; f < host->faces + host->face_count; f++) {
        for (uint32_t i = 0; i < guest->vertex_count; i++) {
            const double height = height_above(host, f, guest->vertices[i]);
            if (fabs(height) <= error &&
                is_in_face(host, f, along(guest->vertices[i], f->normal, -height)))
                return true;
        }
    }
    return false;
}

static segment segment_of(edge e)
{
    return segment_between(dvec3_splat(e.from), dvec3_splat(e.to));
}

/* Where faces coincide, a corner of one lies on the other, or their edges cross. */
static bool faces_coincide(const polyhedron *a, const polyhedron *b, double error)
{
    closest_points closest = closest_none();
    for (size_t i = 0; i < a->edges.count; i++) {
        for (size_t j = 0; j < b->edges.count; j++) {
            const segment of_a = segment_of(a->edges.items[i]),
                          of_b = segment_of(b->edges.items[j]);
            keep_closer_on_segments(&closest, &of_a, &of_b);
        }
    }
    return doubles_bits(lane_at_most(closest.distance_squared, doubles_splat(error * error))) !=
               0 ||
           has_vertex_on_face(&a->outline, &b->outline, error) ||
           has_vertex_on_face(&b->outline, &a->outline, error);
}

static carom_status list_edges(polyhedron *made)
{
    const hull *outline = &made->outline;
    const vec3 *vertices = outline->vertices;
    if (outline->dimension < 2)
        return LIST_PUSH(&made->edges, (edge){vertices[0], vertices[outline->dimension]});
    for (const hull_face *f = outline->faces; f < outline->faces + outline->face_count; f++) {
        for (uint32_t k = 0; k < f->count; k++) {
            const uint32_t *c = outline->corners + f->first, next = c[(k + 1) % f->count];
            if (c[k] < next) TRY(LIST_PUSH(&made->edges, (edge){vertices[c[k]], vertices[next]}));
        }
    }
    return CAROM_OK;
}

/* Posing bends the faces, so this takes the hull of the posed vertices afresh. */
static carom_status place(const carom_shape *shape, const transform *frame, polyhedron *made)
{
    const bool is_box = shape->type == CAROM_BOX;
    if (!is_box && shape->type != CAROM_CONVEX)
        return FAIL(CAROM_INVALID_INPUT, "the reference test takes only boxes and convex hulls");
    const uint32_t count = is_box ? 8 : as_convex_hull(shape)->outline.vertex_count;
    vec3 *points = NULL;
    TRY(ALLOCATE(points, count));
    for (uint32_t i = 0; i < count; i++) {
        const vec3 signs = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        points[i] = transform_point(frame, is_box ? times(body_of(shape)->half, signs)
                                                  : as_convex_hull(shape)->centred[i]);
    }
    const carom_status status = crm_hull_build(NULL, points, count, &made->outline);
    carom_free(points);
    return status == CAROM_OK ? list_edges(made) : status;
}

carom_status carom_moore_wilhelms(const carom_shape *a, const carom_pose *pose_a,
                                  const carom_shape *b, const carom_pose *pose_b, bool *collides)
{
    REQUIRE(collides);
    *collides = true;
    shape_pair pair;
    TRY(crm_pair_from(a, pose_a, b, pose_b, &pair));
    const transform unmoved = transform_identity();
    polyhedron p = {0}, q = {0};
    carom_status status = place(a, &unmoved, &p);
    if (status == CAROM_OK) status = place(b, &pair.b_to_a, &q);
    if (status == CAROM_OK)
        *collides = has_vertex_inside(&p.outline, &q.outline) ||
                    has_vertex_inside(&q.outline, &p.outline) ||
                    has_edge_through_face(&p, &q.outline) ||
                    has_edge_through_face(&q, &p.outline) || faces_coincide(&p, &q, pair.error);
    crm_hull_free(&p.outline);
    crm_hull_free(&q.outline);
    carom_free(p.edges.items);
    carom_free(q.edges.items);
    return status;
}
