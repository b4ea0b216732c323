/* Three filters, each finer and dearer than the last: boxes against boxes, one triangle against a
 * leaf in floats, and closest points in doubles for a pair in each lane. */
#include "primitive/closest.h"
#include "primitive/triangle.h"
#include "query/midphase/mesh_pair.h"
#include "query/midphase/tree_walk.h"
#include "query/midphase/triangle_filters.h"

enum { MANY_FRUITLESS = 64, POSED_LEAVES = 16 };

/* Pairs that have passed the floats. */
typedef struct candidates {
    double_block corners[2][3]; /* Each in its own mesh's frame. */
    uint32_t triangles[2][BLOCK];
    unsigned count;
} candidates;

/* A leaf's triangles in a's float frame, each between two planes across its normal. */
typedef struct posed_leaf {
    const mesh_leaf *leaf;
    unsigned all, lanes; /* Those that it has, and those that are near the other leaf. */
    bool has_planes;
    float_block corners[3], normal;
    float low[BLOCK], high[BLOCK], longest_edge[BLOCK];
    /* With a tilt: the spread of each triangle_role, and each triangle_region. */
    float spread[BLOCK], levels[3][BLOCK], slopes[3][BLOCK];
    float_block outwards[3];
} posed_leaf;

typedef struct mesh_walk {
    const shape_pair *pair;
    const triangle_mesh *meshes[2];
    piece_search *search;
    unsigned fruitless;      /* Pairs measured since the last that was within reach. */
    uint32_t last_fruitless; /* A triangle of a among them. */
    candidates queue;
    tree_walk boxes;
    posed_leaf posed[2][POSED_LEAVES]; /* The latest, since each leaf meets several. */
} mesh_walk;

/* What a measured distance may be, for a true one within the search's reach. */
static double reach_of(const mesh_walk *walk)
{
    return walk->search->reach < 0 ? -1 : walk->search->reach + walk->pair->error;
}

static closest_points measure(const mesh_walk *walk, unsigned lanes)
{
    const transform *frame = &walk->pair->b_to_a;
    const dvec3 axes[3] = {dvec3_splat(frame->axes[0]), dvec3_splat(frame->axes[1]),
                           dvec3_splat(frame->axes[2])};
    dvec3 a[3], b[3];
    for (int i = 0; i < 3; i++) {
        a[i] = dvec3_load(&walk->queue.corners[0][i], 0);
        b[i] = add(combined(dvec3_load(&walk->queue.corners[1][i], 0), axes),
                   dvec3_splat(frame->origin));
    }
    closest_points best = triangles_piercing(a, b);

    /* A pierced lane keeps its answer, so that it does not depend on the others beside it. */
    const double touching = 0.25 * walk->pair->error;
    const double_mask pierced =
        lane_at_most(best.distance_squared, doubles_splat(touching * touching));
    if ((lanes & ~doubles_bits(pierced)) == 0) return best;
    const doubles first_answer = best.distance_squared;
    best.distance_squared = lane_select(pierced, doubles_splat(0), first_answer);
    keep_closer_on_features(&best, a, b);
    best.distance_squared = lane_select(pierced, first_answer, best.distance_squared);
    return best;
}

static carom_status flush(mesh_walk *walk)
{
    candidates *queue = &walk->queue;
    piece_search *search = walk->search;
    const unsigned lanes = first_bits(queue->count);
    walk->fruitless += queue->count;
    queue->count = 0;
    if (lanes == 0 || search->reach < 0) return CAROM_OK;

    walk->last_fruitless = queue->triangles[0][0];
    const closest_points best = measure(walk, lanes);
    const doubles distance = lane_sqrt(best.distance_squared);
    double distances[DOUBLE_LANES];
    double_block points_a, points_b;
    doubles_store(distances, distance);
    dvec3_store(&points_a, 0, best.a);
    dvec3_store(&points_b, 0, best.b);
    FOR_EACH_BIT (lane,
                  lanes & doubles_bits(lane_at_most(distance, doubles_splat(reach_of(walk))))) {
        if (distances[lane] > reach_of(walk)) continue;
        const triangle_separation gap = {queue->triangles[0][lane], queue->triangles[1][lane],
                                         distances[lane], double_block_get(&points_a, lane),
                                         double_block_get(&points_b, lane)};
        walk->fruitless = 0;
        TRY(search->visit_measured ? search->visit_measured(search, &gap)
                                   : search->visit(search, gap.a, gap.b));
    }
    walk_set_reach(&walk->boxes, reach_of(walk));
    return CAROM_OK;
}

static inline void enqueue(mesh_walk *walk, int side, const mesh_leaf *leaf, unsigned lane)
{
    candidates *queue = &walk->queue;
    queue->triangles[side][queue->count] = leaf->triangles[lane];
    for (int i = 0; i < 3; i++)
        double_block_set(&queue->corners[side][i], queue->count,
                         centred_vertex(walk->meshes[side], leaf->vertices[i][lane]));
}

/* Places the corners, and keeps the lanes that are within reach of the other leaf's box. */
LANE_INLINE posed_leaf *pose_leaf(mesh_walk *walk, const slot_pair *leaves, int side)
{
    const tree_walk *boxes = &walk->boxes;
    const tree_node node = node_in(boxes->trees[side], leaves->slots[side]);
    const mesh_leaf *leaf = &walk->meshes[side]->leaves[node_index(node)];
    posed_leaf *posed = &walk->posed[side][node_index(node) % POSED_LEAVES];
    const bool known = posed->leaf == leaf;
    posed->leaf = leaf;
    posed->all = node_lanes(node);
    posed->has_planes = known && posed->has_planes;
    for (int i = 0; i < 3 && !known; i++) {
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
            const fvec3 corner =
                scaled(fvec3_load(&posed->leaf->corners[i], at), floats_splat(boxes->scales[side]));
            fvec3_store(&posed->corners[i], at,
                        side ? moved_point(&boxes->to_other[1], corner) : corner);
        }
    }
    obb_lanes box = walk_box(boxes, !side, leaves->slots[!side]);
    if (side == 0) box = moved_box(&boxes->to_other[1], box);
    posed->lanes =
        posed->all & triangles_near_obb(posed->corners, &box, floats_splat(boxes->reach));
    return posed;
}

LANE_INLINE void find_planes(posed_leaf *posed)
{
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        if ((posed->all >> at & first_bits(FLOAT_LANES)) == 0) continue;
        const fvec3 corners[3] = {fvec3_load(&posed->corners[0], at),
                                  fvec3_load(&posed->corners[1], at),
                                  fvec3_load(&posed->corners[2], at)};
        const fvec3 first = sub(corners[1], corners[0]), second = sub(corners[2], corners[0]);
        const fvec3 normal = direction_of(cross(first, second));
        const interval slab = shadow(corners, normal);
        fvec3_store(&posed->normal, at, normal);
        floats_store(posed->low + at, slab.low);
        floats_store(posed->high + at, slab.high);
        floats_store(posed->longest_edge + at,
                     lane_sqrt(lane_max(lane_max(squared(first), squared(second)),
                                        squared(sub(second, first)))));
    }
}

/* A sliver's normal is only as good as the floats that its corners are in. */
LANE_INLINE void find_regions(const triangle_mesh *mesh, posed_leaf *posed)
{
    const float rounding = 0x1p-19F;
    memset(posed->spread, 0, sizeof posed->spread);
    memset(posed->slopes, 0, sizeof posed->slopes);
    FOR_EACH_BIT (lane, posed->all) {
        const triangle_role role = mesh->roles[posed->leaf->triangles[lane]];
        posed->spread[lane] = role.spread;
        posed->slopes[0][lane] = BENDS[role.bend_0];
        posed->slopes[1][lane] = BENDS[role.bend_1];
        posed->slopes[2][lane] = BENDS[role.bend_2];
    }
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        if ((posed->all >> at & first_bits(FLOAT_LANES)) == 0) continue;
        const fvec3 c[3] = {fvec3_load(&posed->corners[0], at), fvec3_load(&posed->corners[1], at),
                            fvec3_load(&posed->corners[2], at)};
        const floats area = norm(cross(sub(c[1], c[0]), sub(c[2], c[0])));
        const floats length = floats_load(posed->longest_edge + at) + rounding;
        const floats doubt =
            lane_min(rounding * length / (area + TINY_FLOAT_SQUARE), floats_splat(4));
        floats_store(posed->spread + at,
                     floats_load(posed->spread + at) * (float)SPREAD_UNIT + doubt);
        for (int k = 0; k < 3; k++) {
            const fvec3 outward =
                direction_of(cross(sub(c[(k + 1) % 3], c[k]), fvec3_load(&posed->normal, at)));
            const floats slope = floats_load(posed->slopes[k] + at);
            fvec3_store(&posed->outwards[k], at, outward);
            floats_store(posed->slopes[k] + at, slope + doubt);
            floats_store(posed->levels[k] + at, dot(c[k], outward) +
                                                    (1.0F + slope) * (4 * rounding) +
                                                    4.0F * doubt * doubt + doubt * length);
        }
    }
}

/* Whether each of two triangles may reach into the other's region. */
LANE_INLINE float_mask face_each_other(const posed_leaf *many, unsigned at, const fvec3 a[3],
                                       const posed_leaf *one, unsigned lane, const fvec3 b[3])
{
    triangle_region of_a, of_b;
    floats over_a[3], over_b[3];
    for (int k = 0; k < 3; k++) {
        of_a.outwards[k] = fvec3_load(&many->outwards[k], at);
        of_a.levels[k] = floats_load(many->levels[k] + at);
        of_a.slopes[k] = floats_load(many->slopes[k] + at);
        of_b.outwards[k] = fvec3_repeat(&one->outwards[k], lane);
        of_b.levels[k] = floats_splat(one->levels[k][lane]);
        of_b.slopes[k] = floats_splat(one->slopes[k][lane]);
        over_a[k] =
            lane_abs(dot(b[k], fvec3_load(&many->normal, at)) - floats_load(many->low + at));
        over_b[k] = lane_abs(dot(a[k], fvec3_repeat(&one->normal, lane)) - one->low[lane]);
    }
    return may_enter(&of_a, b, over_a) & may_enter(&of_b, a, over_b);
}

typedef struct culled {
    unsigned near, crossing; /* Those that surely cross are not also listed as near. */
} culled;

/* The lanes of `many` that no direction keeps out of reach of one triangle of `one`. */
LANE_INLINE culled triangles_near(const posed_leaf *many, const posed_leaf *one, unsigned lane,
                                  floats reach, bool only_crossings, float tilt)
{
    const fvec3 b[3] = {fvec3_repeat(&one->corners[0], lane), fvec3_repeat(&one->corners[1], lane),
                        fvec3_repeat(&one->corners[2], lane)};
    const interval slab_b = {floats_splat(one->low[lane]), floats_splat(one->high[lane])};
    culled kept = {0, 0};
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        unsigned near = many->lanes >> at & first_bits(FLOAT_LANES);
        if (near && tilt > 0)
            near &= floats_bits(
                may_face(fvec3_load(&many->normal, at), fvec3_repeat(&one->normal, lane),
                         floats_load(many->spread + at) + (one->spread[lane] + tilt)));
        if (near == 0) continue;
        const fvec3 a[3] = {fvec3_load(&many->corners[0], at), fvec3_load(&many->corners[1], at),
                            fvec3_load(&many->corners[2], at)};
        if (tilt > 0) near &= floats_bits(face_each_other(many, at, a, one, lane, b));
        if (near == 0) continue;
        const interval slab_a = {floats_load(many->low + at), floats_load(many->high + at)};
        const floats by_faces =
            lane_max(gap_between(slab_a, shadow(b, fvec3_load(&many->normal, at))),
                     gap_between(slab_b, shadow(a, fvec3_repeat(&one->normal, lane))));
        near &= floats_bits(lane_at_most(by_faces, reach));
        if (only_crossings && near) {
            /* The reach is then the slack alone, of which corners need only 16 roundings. */
            const crossing_verdict verdict =
                judge_crossing(a, floats_load(many->longest_edge + at) + reach, b,
                               one->longest_edge[lane] + reach, 0.125F * reach);
            kept.crossing |= (near & verdict.crossing) << at;
            near &= ~(verdict.crossing | verdict.apart);
        }
        if (near == 0) continue;
        near &= floats_bits(near_across_centres(a, b, reach));
        if (count_bits(near) > 2) near &= floats_bits(near_across_edges(a, b, reach));
        kept.near |= near << at;
    }
    return kept;
}

LANE_INLINE carom_status test_triangle(mesh_walk *walk, posed_leaf *const posed[2], int side,
                                       unsigned lane)
{
    piece_search *search = walk->search;
    const culled kept =
        triangles_near(posed[!side], posed[side], lane, floats_splat(walk->boxes.reach),
                       search->visit_crossed != NULL, (float)search->tilt);
    FOR_EACH_BIT (other, kept.crossing) {
        TRY(search->visit_crossed(search, posed[0]->leaf->triangles[side ? other : lane],
                                  posed[1]->leaf->triangles[side ? lane : other]));
    }
    FOR_EACH_BIT (other, search->reach < 0 ? 0 : kept.near) {
        enqueue(walk, side, posed[side]->leaf, lane);
        enqueue(walk, !side, posed[!side]->leaf, other);
        if (++walk->queue.count == DOUBLE_LANES) TRY(flush(walk));
    }
    return CAROM_OK;
}

/* The least and the greatest height of a leaf's live triangles along a direction. */
static void find_heights(const triangle_mesh *mesh, const posed_leaf *posed, vec3 direction,
                         double base, double heights[2])
{
    heights[0] = INFINITY;
    heights[1] = -INFINITY;
    FOR_EACH_BIT (lane, posed->lanes) {
        for (int i = 0; i < 3; i++) {
            const double height =
                base + dot(centred_vertex(mesh, posed->leaf->vertices[i][lane]), direction);
            heights[0] = scalar_min(heights[0], height);
            heights[1] = scalar_max(heights[1], height);
        }
    }
}

/* Between parallel faces, every pair can be within the floats' slack and none within reach. */
static bool only_ties(const mesh_walk *walk, posed_leaf *const posed[2])
{
    const transform *frame = &walk->pair->b_to_a;
    vec3 corners[3];
    centred_corners(walk->meshes[0], walk->last_fruitless, corners);
    const vec3 normal = crm_unit_normal(corners);
    double a[2], b[2];
    find_heights(walk->meshes[0], posed[0], normal, 0, a);
    find_heights(walk->meshes[1], posed[1], projected(normal, frame->axes),
                 dot(frame->origin, normal), b);
    return scalar_max(b[0] - a[1], a[0] - b[1]) > reach_of(walk) + walk->pair->error;
}

static carom_status test_leaves(mesh_walk *walk, const slot_pair *leaves)
{
    posed_leaf *posed[2];
    for (int side = 0; side < 2; side++) {
        posed[side] = pose_leaf(walk, leaves, side);
        if (posed[side]->lanes == 0) return CAROM_OK;
    }
    if (walk->fruitless > MANY_FRUITLESS) {
        if (only_ties(walk, posed)) return CAROM_OK;
        walk->fruitless = 0;
    }
    for (int side = 0; side < 2; side++) {
        if (posed[side]->has_planes) continue;
        find_planes(posed[side]);
        if (walk->search->tilt > 0) find_regions(walk->meshes[side], posed[side]);
        posed[side]->has_planes = true;
    }

    const int fewer = count_bits(posed[1]->lanes) < count_bits(posed[0]->lanes);
    FOR_EACH_BIT (lane, posed[fewer]->lanes) {
        TRY(test_triangle(walk, posed, fewer, lane));
        if (walk->search->reach < 0) return CAROM_OK;
    }
    return walk->search->nearest_first ? flush(walk) : CAROM_OK;
}

carom_status KERNEL(crm_search_triangles)(const shape_pair *pair, piece_search *search)
{
    if (sphere_distance(pair) > search->reach + pair->error) return CAROM_OK;
    mesh_walk walk;
    walk.pair = pair;
    walk.meshes[0] = as_mesh(pair->a);
    walk.meshes[1] = as_mesh(pair->b);
    walk.search = search;
    walk.queue.count = walk.fruitless = 0;
    for (int i = 0; i < POSED_LEAVES; i++) walk.posed[0][i].leaf = walk.posed[1][i].leaf = NULL;
    for (int i = 0; i < 6; i++)
        dvec3_store(&walk.queue.corners[i / 3][i % 3], 0, dvec3_splat(vec3_splat(0)));
    walk_start(&walk.boxes, pair, &walk.meshes[0]->tree, &walk.meshes[1]->tree, reach_of(&walk));

    slot_pair leaves;
    while (search->reach >= 0 && walk_next(&walk.boxes, search->nearest_first, &leaves))
        TRY(test_leaves(&walk, &leaves));
    return flush(&walk);
}
