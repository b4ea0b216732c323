/* The nearest point of a mesh's triangles. Floats find every triangle that may hold it, and doubles
 * choose among those, so the answer does not depend on the order of the search. */
#include "bounds/bvh/obb_descent.h"
#include "primitive/closest.h"
#include "shape/mesh/probe/surface.h"

/* From farther than this many radii, floats could no longer tell the near side from the far side,
 * so they see the point drawn in. That shortens every distance by the same length, but for
 * radius / (2 (FAR_AWAY - 1)) at most. */
enum { FAR_AWAY = 256 };

enum { MAX_CANDIDATES = 2 * BLOCK };

typedef struct candidate {
    float square;   /* Of its distance. */
    uint32_t place; /* Its leaf's index times BLOCK, plus its lane there. */
} candidate;

typedef struct nearest_search {
    float seen[3]; /* The point, in the tree's floats. */
    float slack;
    float limit;          /* A triangle with a larger square is not the nearest. */
    float squares[BLOCK]; /* Of the leaf that was last culled. */
    unsigned count;
    candidate candidates[MAX_CANDIDATES];

    const triangle_mesh *mesh;
    vec3 point;
    double best_square;
    shape_point best;
} nearest_search;

LANE_INLINE floats unit_ratio(floats above, floats below)
{
    const floats ratio = above / (below + TINY_FLOAT_DIVISOR);
    return lane_min(lane_max(ratio, floats_splat(0)), floats_splat(1));
}

LANE_INLINE floats edge_square(fvec3 offset, fvec3 span)
{
    return squared(along(offset, span, -unit_ratio(dot(offset, span), squared(span))));
}

/* The method of primitive/closest.h in floats: each term is the distance to a real point of the
 * triangle, and the least is right to a few roundings even for a sliver. */
LANE_INLINE floats triangle_squares(const mesh_leaf *leaf, unsigned at, fvec3 point)
{
    const fvec3 first = fvec3_load(&leaf->corners[0], at), offset = sub(point, first);
    const fvec3 base = sub(fvec3_load(&leaf->corners[1], at), first);
    const fvec3 side = sub(fvec3_load(&leaf->corners[2], at), first);
    const floats inverse = 1.0F / (squared(base) + TINY_FLOAT_DIVISOR);
    const floats lean = dot(side, base) * inverse, forward = dot(offset, base) * inverse;
    const fvec3 rise = along(side, base, -lean);
    const floats t = unit_ratio(dot(along(offset, base, -forward), rise), squared(rise));
    const floats s = lane_min(lane_max(forward - t * lean, floats_splat(0)), 1.0F - t);
    const floats to_face = squared(along(along(offset, base, -s), side, -t));
    const floats on_base = lane_min(lane_max(forward, floats_splat(0)), floats_splat(1));
    return lane_min(
        lane_min(to_face, squared(along(offset, base, -on_base))),
        lane_min(edge_square(offset, side), edge_square(sub(offset, base), sub(side, base))));
}

/* Ties go to the earlier triangle. */
static void decide_in_doubles(nearest_search *search, const candidate *some, unsigned count)
{
    double_block block[3];
    uint32_t triangles[DOUBLE_LANES];
    for (unsigned i = 0; i < DOUBLE_LANES; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it loses track of the count. */
        const uint32_t place = some[i < count ? i : 0].place;
        const mesh_leaf *leaf = &search->mesh->leaves[place / BLOCK];
        triangles[i] = leaf->triangles[place % BLOCK];
        for (int k = 0; k < 3; k++)
            double_block_set(&block[k], i,
                             centred_vertex(search->mesh, leaf->vertices[k][place % BLOCK]));
    }
    const dvec3 point = dvec3_splat(search->point);
    const dvec3 corners[3] = {dvec3_load(&block[0], 0), dvec3_load(&block[1], 0),
                              dvec3_load(&block[2], 0)};
    const face plane = face_of(corners);
    closest_points best = closest_none();
    keep_closer(&best, face_foot(&plane, point), point);
    for (int k = 0; k < 3; k++) {
        const segment edge = segment_between(corners[k], corners[(k + 1) % 3]);
        keep_closer(&best, segment_nearest(&edge, point), point);
    }

    double squares[DOUBLE_LANES];
    doubles_store(squares, best.distance_squared);
    dvec3_store(&block[0], 0, best.a);
    for (unsigned i = 0; i < DOUBLE_LANES && i < count; i++) {
        if (squares[i] > search->best_square ||
            (squares[i] == search->best_square && triangles[i] > search->best.triangle))
            continue;
        search->best_square = squares[i];
        search->best = (shape_point){double_block_get(&block[0], i), CAROM_NO_INDEX, triangles[i]};
    }
}

static void settle_candidates(nearest_search *search)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < search->count; i++) {
        search->candidates[kept] = search->candidates[i];
        kept += search->candidates[i].square <= search->limit;
    }
    for (unsigned i = 0; i < kept; i += DOUBLE_LANES)
        decide_in_doubles(search, search->candidates + i, kept - i);
    search->count = 0;
}

LANE_INLINE floats box_squares(const void *searches, unsigned which, const obb_lanes *boxes)
{
    const nearest_search *search = (const nearest_search *)searches + which;
    const fvec3 offset = sub(fvec3_of_floats(search->seen), boxes->centre);
    return positive_square(sub(magnitudes(projected(offset, boxes->axes)), boxes->half));
}

LANE_INLINE unsigned squares_within_limit(const nearest_search *search)
{
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
        bits |= floats_bits(
                    lane_at_most(floats_load(search->squares + at), floats_splat(search->limit)))
                << at;
    return bits;
}

LANE_INLINE unsigned cull_triangles(void *searches, unsigned which, tree_node node)
{
    nearest_search *search = (nearest_search *)searches + which;
    const mesh_leaf *leaf = &search->mesh->leaves[node_index(node)];
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
        floats_store(search->squares + at,
                     triangle_squares(leaf, at, fvec3_of_floats(search->seen)));
    return squares_within_limit(search);
}

LANE_INLINE void foresee(const void *searches, unsigned which, tree_node node, unsigned lane)
{
    const mesh_leaf *leaf =
        &((const nearest_search *)searches)[which].mesh->leaves[node_index(node)];
    for (int k = 0; k < 3; k++) prefetch(&leaf->vertices[k][lane]);
    prefetch(&leaf->triangles[lane]);
}

LANE_INLINE float keep_candidates(void *searches, unsigned which, tree_node node, unsigned lanes)
{
    nearest_search *search = (nearest_search *)searches + which;
    floats least = floats_load(search->squares);
    for (unsigned at = FLOAT_LANES; at < BLOCK; at += FLOAT_LANES)
        least = lane_min(least, floats_load(search->squares + at));
    const float reach = sqrtf(floats_least(least)) + search->slack;
    if (reach * reach < search->limit) search->limit = reach * reach;

    if (search->count > MAX_CANDIDATES - BLOCK) settle_candidates(search);
    FOR_EACH_BIT (lane, lanes & squares_within_limit(search))
        search->candidates[search->count++] =
            (candidate){search->squares[lane], node_index(node) * BLOCK + lane};
    return search->limit;
}

LANE_INLINE void start_search(nearest_search *search, const triangle_mesh *mesh, point_probe probe)
{
    const double scale = 1 / mesh->tree.unit, radius = mesh->shape.radius, away = norm(probe.point);
    vec3 seen = scaled(probe.point, scale);
    double slack = FLOAT_SLACK * (radius + away);
    if (away > FAR_AWAY * radius) {
        seen = scaled(seen, FAR_AWAY * radius / away);
        slack = (FLOAT_SLACK * (1 + FAR_AWAY) + 1.0 / FAR_AWAY) * radius;
        probe.reach = INFINITY;
    }
    const float reach = (float)scalar_min((probe.reach + slack) * scale, 2 * FAR_AWAY);
    for (int k = 0; k < 3; k++) search->seen[k] = (float)coordinate(seen, k);
    search->slack = (float)(slack * scale) + sqrtf(LEAST_LIMIT);
    search->limit = reach * reach + LEAST_LIMIT;
    search->count = 0;
    search->mesh = mesh;
    search->point = probe.point;
    search->best_square = INFINITY;
    search->best = (shape_point){probe.point, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

void KERNEL(crm_mesh_closest)(const triangle_mesh *mesh, const point_probe *probes, unsigned count,
                              shape_point *closest)
{
    nearest_search searches[MAX_BUNDLE];
    float limits[MAX_BUNDLE];
    for (unsigned i = 0; i < count; i++) {
        start_search(&searches[i], mesh, probes[i]);
        limits[i] = searches[i].limit;
    }
    descend(&mesh->tree,
            (descent_steps){box_squares, cull_triangles, foresee, keep_candidates,
                            corners_in_leaves(mesh)},
            searches, count, limits);
    for (unsigned i = 0; i < count; i++) {
        settle_candidates(&searches[i]);
        closest[i] = searches[i].best;
    }
}
