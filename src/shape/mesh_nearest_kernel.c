/* The nearest point of a mesh's triangles. Floats find every triangle that may hold it, and doubles
 * choose among those, so the answer does not depend on the order of the search. */
#include "bounds/obb_tests.h"
#include "bounds/waiting.h"
#include "primitive/closest.h"
#include "shape/mesh.h"

/* From farther than this many radii, floats could no longer tell the near side from the far side,
 * so they see the point drawn in. That shortens every distance by the same length, but for
 * radius / (2 (FAR_AWAY - 1)) at most. */
enum { FAR_AWAY = 256 };

enum { MAX_CANDIDATES = 4 * BLOCK };

typedef struct candidate {
    float square;   /* Of its distance. */
    uint32_t place; /* Its leaf's index times BLOCK, plus its lane there. */
} candidate;

typedef struct nearest_search {
    fvec3 seen; /* The point, in the tree's floats. */
    float slack;
    float limit; /* A triangle with a larger square is not the nearest. */
    unsigned count;
    candidate candidates[MAX_CANDIDATES];

    const triangle_mesh *mesh;
    vec3 point;
    double best_square;
    shape_point best;
} nearest_search;

LANE_INLINE floats unit_ratio(floats above, floats below)
{
    const floats ratio = above / (below + 1e-24F);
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
    const floats inverse = 1.0F / (squared(base) + 1e-24F);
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

LANE_INLINE void search_leaf(nearest_search *search, tree_node node)
{
    const mesh_leaf *leaf = &search->mesh->leaves[node_index(node)];
    float squares[BLOCK];
    floats least = floats_splat(INFINITY);
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const floats square = triangle_squares(leaf, at, search->seen);
        floats_store(squares + at, square);
        least = lane_min(least, square);
    }
    if (!floats_bits(lane_at_most(least, floats_splat(search->limit)))) return;
    const float reach = sqrtf(floats_least(least)) + search->slack;
    if (reach * reach < search->limit) search->limit = reach * reach;

    unsigned near = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
        near |= floats_bits(lane_at_most(floats_load(squares + at), floats_splat(search->limit)))
                << at;
    if (search->count > MAX_CANDIDATES - BLOCK) settle_candidates(search);
    FOR_EACH_BIT (lane, near & node_lanes(node))
        search->candidates[search->count++] =
            (candidate){squares[lane], node_index(node) * BLOCK + lane};
}

typedef struct waiting {
    float bound; /* The square of the distance to its box. */
    tree_node node;
} waiting;

static void walk(nearest_search *search)
{
    const obb_tree *tree = &search->mesh->tree;
    waiting stack[MAX_WAITING_NODES];
    size_t count = 0;
    stack[count++] = (waiting){0, node_in(tree, root_slot(tree))};
    while (count > 0) {
        const waiting next = stack[--count];
        if (next.bound > search->limit) continue;
        if (node_is_leaf(next.node)) {
            search_leaf(search, next.node);
            continue;
        }
        const obb_branch *branch = &tree->branches[node_index(next.node)];
        float squares[BLOCK];
        unsigned near = 0;
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
            const obb_lanes box = obb_load(branch, at, floats_splat(1));
            const fvec3 seen = magnitudes(projected(sub(search->seen, box.centre), box.axes));
            const floats square = positive_square(sub(seen, box.half));
            floats_store(squares + at, square);
            near |= floats_bits(lane_at_most(square, floats_splat(search->limit))) << at;
        }
        const size_t floor = count;
        FOR_EACH_BIT (lane, near & node_lanes(next.node)) {
            const waiting child = {squares[lane], branch->children[lane]};
            PUSH_IN_ORDER(stack, count, floor, child);
        }
    }
}

shape_point KERNEL(crm_mesh_closest)(const triangle_mesh *mesh, vec3 point, double reach)
{
    const double scale = 1 / mesh->tree.unit, radius = mesh->shape.radius, away = norm(point);
    vec3 seen = point;
    double slack = FLOAT_SLACK * (radius + away);
    if (away > FAR_AWAY * radius) {
        seen = scaled(point, FAR_AWAY * radius / away);
        slack = (FLOAT_SLACK * (1 + FAR_AWAY) + 1.0 / FAR_AWAY) * radius;
        reach = INFINITY;
    }
    const float seen_reach = (float)scalar_min((reach + slack) * scale, 2 * FAR_AWAY);

    nearest_search search; /* Not zeroed, for its size. */
    search.seen = fvec3_splat(scaled(seen, scale));
    search.slack = (float)(slack * scale);
    search.limit = seen_reach * seen_reach;
    search.count = 0;
    search.mesh = mesh;
    search.point = point;
    search.best_square = INFINITY;
    search.best = (shape_point){point, CAROM_NO_INDEX, CAROM_NO_INDEX};
    walk(&search);
    settle_candidates(&search);
    return search.best;
}
