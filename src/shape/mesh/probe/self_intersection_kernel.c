/* Self-intersections. Floats clear nearly every pair, and exact predicates decide the rest.
 *
 * Most pairs that come close are neighbours, which touch at their shared vertices and which no gap
 * separates. So the filter looks for a *wall*: a plane with one triangle on or behind it, and every
 * corner of the other either strictly in front or a shared vertex that lies in the plane. Then they
 * have nothing else in common. Each wall is defined by exact vertices and a direction that may be
 * inexact, so only the evaluation of its sign needs an error bound. */
#include "bounds/bvh/obb_tests.h"
#include "bounds/bvh/walk.h"
#include "primitive/crossing.h"
#include "shape/mesh/mesh.h"

/* With coordinates up to 1 rounded to floats, a wall's height is off by less than this times the
 * pair's extent, and the face's by that times the triangle's extent again. */
static const float WALL_ERROR = 0x1p-18F;

/* A leaf's triangles with their walls: one upright on each edge, and the face itself. */
typedef struct walled_leaf {
    const mesh_leaf *leaf;
    float_block normals[4];
    float offsets[4][BLOCK], extents[BLOCK];
} walled_leaf;

enum { FACE = 3 };

typedef struct walled_lanes {
    fvec3 corners[3], normals[4];
    floats offsets[4], extent;
    words vertices[3];
} walled_lanes;

LANE_INLINE floats taxicab(fvec3 a)
{
    return lane_abs(a.x) + lane_abs(a.y) + lane_abs(a.z);
}

static void raise_walls(const mesh_leaf *leaf, walled_leaf *walled)
{
    walled->leaf = leaf;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        fvec3 corners[3], edges[3];
        for (int i = 0; i < 3; i++) corners[i] = fvec3_load(&leaf->corners[i], at);
        for (int i = 0; i < 3; i++) edges[i] = sub(corners[(i + 1) % 3], corners[i]);
        const floats longest =
            lane_max(lane_max(squared(edges[0]), squared(edges[1])), squared(edges[2]));
        const floats extent = lane_sqrt(longest) + WALL_ERROR;
        const fvec3 normal = cross(edges[0], edges[1]), up = direction_of(normal);

        /* An edge's wall holds only if the third corner is surely behind it. */
        const float_mask proper = lane_less(WALL_ERROR * extent, dot(normal, up));
        for (int i = 0; i < 4; i++) {
            const fvec3 wall =
                i == FACE ? normal
                          : choose(proper, cross(edges[i % 3], up), fvec3_splat(vec3_splat(0)));
            fvec3_store(&walled->normals[i], at, wall);
            floats_store(walled->offsets[i] + at, dot(wall, corners[i % 3]));
        }
        floats_store(walled->extents + at, extent);
    }
}

/* The triangles from lane `at` on, or with `repeat` the one in that lane, in every lane. */
LANE_INLINE walled_lanes load_walled(const walled_leaf *walled, unsigned at, bool repeat)
{
    walled_lanes lanes;
    const mesh_leaf *leaf = walled->leaf;
    for (int i = 0; i < 3; i++) {
        lanes.corners[i] =
            repeat ? fvec3_repeat(&leaf->corners[i], at) : fvec3_load(&leaf->corners[i], at);
        lanes.vertices[i] =
            repeat ? words_splat(leaf->vertices[i][at]) : words_load(leaf->vertices[i] + at);
    }
    for (int i = 0; i < 4; i++) {
        lanes.normals[i] =
            repeat ? fvec3_repeat(&walled->normals[i], at) : fvec3_load(&walled->normals[i], at);
        lanes.offsets[i] =
            repeat ? floats_splat(walled->offsets[i][at]) : floats_load(walled->offsets[i] + at);
    }
    lanes.extent = repeat ? floats_splat(walled->extents[at]) : floats_load(walled->extents + at);
    return lanes;
}

/* Whether a wall of `a` keeps `b` away. */
LANE_INLINE float_mask walled_off(const walled_lanes *a, const walled_lanes *b, floats error)
{
    const floats far = floats_splat(INFINITY);
    floats nearest[4] = {far, far, far, far}, farthest = -far;
    for (int k = 0; k < 3; k++) {
        float_mask is_corner[3];
        for (int i = 0; i < 3; i++) is_corner[i] = words_equal(a->vertices[i], b->vertices[k]);
        for (int i = 0; i < 3; i++) {
            const floats height = dot(a->normals[i], b->corners[k]);
            nearest[i] = lane_select(is_corner[i] | is_corner[(i + 1) % 3], nearest[i],
                                     lane_min(nearest[i], height));
        }
        const float_mask shared = is_corner[0] | is_corner[1] | is_corner[2];
        const floats height = dot(a->normals[FACE], b->corners[k]);
        nearest[FACE] = lane_select(shared, nearest[FACE], lane_min(nearest[FACE], height));
        farthest = lane_select(shared, farthest, lane_max(farthest, height));
    }
    const floats by_edges =
        lane_max(lane_max(nearest[0] - a->offsets[0], nearest[1] - a->offsets[1]),
                 nearest[2] - a->offsets[2]);
    const floats by_face = lane_max(nearest[FACE] - a->offsets[FACE], a->offsets[FACE] - farthest);
    /* With every corner shared there is nothing to be in front, and no wall. */
    return (lane_less(error, by_edges) | lane_less(error * a->extent, by_face)) &
           lane_less(nearest[FACE], far);
}

/* The wall across the line between the centres, through the one shared vertex if there is one. It
 * parts triangles that face each other over a vertex, whose edges in a grid are collinear. */
LANE_INLINE unsigned parted_between_centres(const walled_lanes *a, const walled_lanes *b)
{
    const fvec3 towards =
        add(add(sub(b->corners[0], a->corners[0]), sub(b->corners[1], a->corners[1])),
            sub(b->corners[2], a->corners[2]));
    const floats far = floats_splat(INFINITY);
    floats all_a = -far, own_a = -far, all_b = far, own_b = far;
    unsigned once = 0, twice = 0;
    for (int i = 0; i < 3; i++) {
        const words in_a = a->vertices[i], in_b = b->vertices[i];
        const float_mask shared_a = words_equal(in_a, b->vertices[0]) |
                                    words_equal(in_a, b->vertices[1]) |
                                    words_equal(in_a, b->vertices[2]);
        const float_mask shared_b = words_equal(in_b, a->vertices[0]) |
                                    words_equal(in_b, a->vertices[1]) |
                                    words_equal(in_b, a->vertices[2]);
        const floats height_a = dot(towards, a->corners[i]), height_b = dot(towards, b->corners[i]);
        all_a = lane_max(all_a, height_a);
        all_b = lane_min(all_b, height_b);
        own_a = lane_select(shared_a, own_a, lane_max(own_a, height_a));
        own_b = lane_select(shared_b, own_b, lane_min(own_b, height_b));
        twice |= once & floats_bits(shared_a);
        once |= floats_bits(shared_a);
    }
    const floats gap = lane_min(all_b - own_a, own_b - all_a);
    return floats_bits(lane_less(WALL_ERROR * (taxicab(towards) + WALL_ERROR), gap)) & ~twice;
}

/* Which of the `lanes` of `many` may meet one triangle of `one`. */
static unsigned suspects(const walled_leaf *many, unsigned lanes, const walled_leaf *one,
                         unsigned lane)
{
    const walled_lanes b = load_walled(one, lane, true);
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        if ((lanes >> at & first_bits(FLOAT_LANES)) == 0) continue;
        const walled_lanes a = load_walled(many, at, false);
        const floats error =
            WALL_ERROR * (a.extent + b.extent + taxicab(sub(b.corners[0], a.corners[0])));
        lanes &= ~(floats_bits(walled_off(&a, &b, error) | walled_off(&b, &a, error)) << at);
        if ((lanes >> at & first_bits(FLOAT_LANES)) != 0)
            lanes &= ~(parted_between_centres(&a, &b) << at);
    }
    return lanes;
}

typedef struct self_search {
    obb_lanes own_box;
    const triangle_mesh *mesh;
    const uint32_t *slot_shells;
    carom_index_pairs *pairs;
    walled_leaf own;
    tree_node own_node;
    uint32_t own_shell; /* CAROM_NO_INDEX if any other leaf may be of interest. */
} self_search;

static carom_status decide(const self_search *search, const walled_leaf *many, unsigned lanes,
                           const walled_leaf *one, unsigned lane)
{
    FOR_EACH_BIT (other, suspects(many, lanes, one, lane)) {
        const uint32_t first = many->leaf->triangles[other], second = one->leaf->triangles[lane];
        if (search->slot_shells && search->mesh->shells[first] == search->mesh->shells[second])
            continue;
        vec3 a[3], b[3];
        for (int i = 0; i < 3; i++) {
            a[i] = search->mesh->vertices[many->leaf->vertices[i][other]];
            b[i] = search->mesh->vertices[one->leaf->vertices[i][lane]];
        }
        if (!crm_triangles_meet_elsewhere(a, b)) continue;
        TRY(LIST_PUSH(search->pairs, first < second ? (carom_index_pair){first, second}
                                                    : (carom_index_pair){second, first}));
    }
    return CAROM_OK;
}

static const float REACH = (float)(2 * FLOAT_SLACK);

static carom_status test_leaf(const self_search *search, obb_slot slot)
{
    const tree_node node = node_in(&search->mesh->tree, slot);
    const mesh_leaf *leaf = &search->mesh->leaves[node_index(node)];
    const floats one = floats_splat(1), reach = floats_splat(REACH);
    const obb_lanes box = obb_repeat(&search->mesh->tree, slot, one);
    const unsigned ours =
        node_lanes(search->own_node) & triangles_near_obb(search->own.leaf->corners, &box, reach);
    if (ours == 0) return CAROM_OK;
    const unsigned theirs =
        node_lanes(node) & triangles_near_obb(leaf->corners, &search->own_box, reach);
    if (theirs == 0) return CAROM_OK;

    walled_leaf other;
    raise_walls(leaf, &other);
    const bool fewer = count_bits(ours) < count_bits(theirs);
    FOR_EACH_BIT (lane, fewer ? ours : theirs)
        TRY(decide(search, fewer ? &other : &search->own, fewer ? theirs : ours,
                   fewer ? &search->own : &other, lane));
    return CAROM_OK;
}

/* Tests one leaf against itself and all later leaves. */
static carom_status search_from(self_search *search)
{
    const obb_tree *tree = &search->mesh->tree;
    const bool skips_own_shell = search->own_shell != CAROM_NO_INDEX;
    for (unsigned lane = 1; lane < node_width(search->own_node) && !skips_own_shell; lane++)
        TRY(decide(search, &search->own, first_bits(lane), &search->own, lane));

    TREE_WALK(tree_node) nodes;
    tree_node node = node_in(tree, root_slot(tree));
    for (WALK_START(nodes, node); WALK_NEXT(nodes, node) && !node_is_leaf(node);) {
        const obb_branch *branch = &tree->branches[node_index(node)];
        float gaps[BLOCK];
        FOR_EACH_BIT (lane, node_lanes(node) & children_near_obb(branch, floats_splat(1),
                                                                 &search->own_box,
                                                                 floats_splat(REACH), gaps)) {
            const obb_slot slot = node_index(node) * BLOCK + lane;
            if (skips_own_shell && search->slot_shells[slot] == search->own_shell) continue;
            const tree_node child = branch->children[lane];
            if (!node_is_leaf(child))
                WALK_ADD(nodes, child);
            else if (node_index(child) > node_index(search->own_node))
                TRY(test_leaf(search, slot));
        }
    }
    return CAROM_OK;
}

carom_status KERNEL(crm_mesh_self_pairs)(void *pairing, size_t begin, size_t end,
                                         carom_index_pairs *pairs)
{
    const self_pairing *wanted = pairing;
    self_search search = {.mesh = wanted->mesh, .slot_shells = wanted->slot_shells, .pairs = pairs};
    const obb_tree *tree = &search.mesh->tree;
    for (obb_slot slot = (obb_slot)begin * BLOCK; slot < end * BLOCK; slot++) {
        search.own_node = node_in(tree, slot);
        const bool repeated =
            slot % BLOCK != 0 && search.own_node == node_in(tree, slot - slot % BLOCK);
        if (repeated || !node_is_leaf(search.own_node)) continue;
        search.own_shell = search.slot_shells ? search.slot_shells[slot] : CAROM_NO_INDEX;
        search.own_box = obb_repeat(tree, slot, floats_splat(1));
        raise_walls(&search.mesh->leaves[node_index(search.own_node)], &search.own);
        TRY(search_from(&search));
    }
    return CAROM_OK;
}
