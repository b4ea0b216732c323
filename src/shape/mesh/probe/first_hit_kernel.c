/* Where each of many rays first meets a mesh.
 *
 * A ray opens only a handful of nodes, so alone it would spend most of its time on mispredicted
 * branches. Here every ray opens one node in each round: the nearest that it has waiting. A round
 * is a few flat loops, over the branches, the leaves, and the triangles that those let through. */
#include "shape/mesh/probe/ray_bundle.h"

enum {
    /* The nearest node is chosen from this many at the top of a stack. */
    WINDOW = FLOAT_LANES < BLOCK / 2 ? BLOCK / 2 : FLOAT_LANES,
    /* A ray whose stack grows past this is cast again alone. */
    STACK_END = 4 * BLOCK,
    /* With room for the children of a branch. An odd count of cache lines spreads the stacks over
     * the cache's sets. */
    STACK_ROOM = STACK_END + BLOCK + BLOCK / 2,
    /* A tree with no more than this takes about a megabyte, and prefetching it only costs time. */
    CACHED_BRANCHES = 96,
    BRANCH_VECTORS = BLOCK / FLOAT_LANES,
};

/* Each flat loop is a function of its own, and so has all the registers to itself. */
#define STAGE static __attribute__((noinline))

/* No tree has that many leaves. */
static const tree_node NO_NODE = UINT32_MAX;

/* The nodes that wait, with where the ray enters each. The first WINDOW keys are NEVER. */
typedef struct ray_stack {
    float keys[STACK_ROOM];
    tree_node nodes[STACK_ROOM];
} ray_stack;

/* Rays, each with a node or a triangle. */
typedef struct ray_list {
    uint32_t rays[MAX_RAYS + BLOCK], items[MAX_RAYS + BLOCK];
    unsigned count;
} ray_list;

typedef struct bundle_search {
    ray_bundle bundle;
    ray_stack stacks[MAX_RAYS];
    uint32_t tops[MAX_RAYS];
    ray_list active, branches, leaves, triangles;
} bundle_search;

/* For a hit from the scalar routines. */
static __attribute__((noinline)) void keep_rare_hit(ray_bundle *bundle, size_t ray,
                                                    triangle_hit hit)
{
    const uint32_t *c = bundle->mesh->triangles[hit.triangle].corners;
    const vec3 *v = bundle->mesh->vertices;
    keep_if_first(bundle, ray, hit, accurate_area_vector(v[c[0]], v[c[1]], v[c[2]]),
                  triangle_facing(bundle->mesh, hit.triangle));
}

static void cast_alone(ray_bundle *bundle, size_t ray)
{
    keep_rare_hit(bundle, ray, crm_first_triangle(bundle->mesh, &bundle->rays[ray]));
}

/* For up to a block of triangles. `rays` must be valid up to the end of the last vector. */
STAGE void meet_triangles(ray_bundle *bundle, const uint32_t *rays, const uint32_t *triangles,
                          unsigned count)
{
    const triangle_mesh *mesh = bundle->mesh;
    double_block corners[3];
    for (int k = 0; k < 3; k++)
        dvec3_store(&corners[k], (count - 1) / DOUBLE_LANES * DOUBLE_LANES,
                    dvec3_splat(vec3_splat(0)));
    for (unsigned i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            double_block_set(&corners[k], i,
                             mesh->vertices[mesh->triangles[triangles[i]].corners[k]]);
    crossings found;
    found.sure = 0;
    for (unsigned at = 0; at < count; at += DOUBLE_LANES) {
        const ray_lanes some = gather_rays(bundle->rays, rays + at);
        cross_triangles(mesh, &some, corners, at, &found);
    }
    for (unsigned i = 0; i < count; i++) {
        const ray_probe *ray = &bundle->rays[rays[i]];
        if (__builtin_expect(!(found.sure >> i & 1), 0)) {
            keep_rare_hit(bundle, rays[i], crm_ray_at_triangle(mesh, ray, triangles[i]));
            continue;
        }
        const int facing = triangle_facing(mesh, triangles[i]);
        const double rank = rank_of_crossing(found.depth[i], found.sum[i] * facing, ray->thickness);
        keep_if_first(bundle, rays[i], (triangle_hit){found.depth[i], rank, triangles[i]},
                      double_block_get(&found.area, i), facing);
    }
}

STAGE void open_leaves(bundle_search *search)
{
    const mesh_leaf *leaves = search->bundle.mesh->leaves;
    ray_list *near = &search->triangles;
    unsigned count = 0;
    for (unsigned i = 0, visits = search->leaves.count; i < visits; i++) {
        const uint32_t ray = search->leaves.rays[i];
        const tree_node node = search->leaves.items[i];
        const mesh_leaf *leaf = &leaves[node_index(node)];
        const sheared_line line = line_of(&search->bundle, ray);
        const unsigned lanes = triangles_near_line(leaf->corners, &line) & node_lanes(node);
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
            words_store(near->rays + count + at, words_splat(ray));
        count += block_pack(near->items + count, lanes, leaf->triangles);
        if (count <= MAX_RAYS - DOUBLE_LANES && i + 1 < visits) continue;
        memset(near->rays + count, 0, DOUBLE_LANES * sizeof *near->rays);
        for (unsigned at = 0; at < count; at += BLOCK)
            meet_triangles(&search->bundle, near->rays + at, near->items + at,
                           count - at < BLOCK ? count - at : BLOCK);
        count = 0;
    }
}

LANE_INLINE fvec3 repeat_vector(const ray_floats *vectors, size_t ray)
{
    return (fvec3){floats_splat(vectors[0][ray]), floats_splat(vectors[1][ray]),
                   floats_splat(vectors[2][ray])};
}

static __attribute__((noinline)) unsigned oriented_boxes_met(const ray_bundle *bundle, size_t ray,
                                                             const obb_branch *branch)
{
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const obb_lanes boxes = obb_load(branch, at, floats_splat(1));
        float_mask meets;
        (void)obb_ray_entry(
            &boxes, repeat_vector(bundle->start, ray), repeat_vector(bundle->direction, ray),
            floats_splat(bundle->thickness[ray]), floats_splat(bundle->limit[ray]), &meets);
        bits |= floats_bits(meets) << at;
    }
    return bits;
}

/* Stacks the children that a ray meets, and returns the new top. */
LANE_INLINE size_t push_children(const ray_bundle *bundle, size_t ray, const obb_branch *branch,
                                 ray_stack *stack, size_t top)
{
    const unsigned allowed =
        __builtin_expect(branch->oblique, 0) ? oriented_boxes_met(bundle, ray, branch) : UINT32_MAX;
    floats enters[BRANCH_VECTORS], leaves[BRANCH_VECTORS];
    for (size_t j = 0; j < BRANCH_VECTORS; j++) {
        enters[j] = floats_splat(LEAST_LIMIT);
        leaves[j] = floats_splat(bundle->limit[ray]);
    }
    for (size_t k = 0; k < 3; k++) {
        const size_t side = bundle->near_side[k][ray];
        const char *bounds = (const char *)branch->bounds + k * sizeof branch->bounds->x;
        const float *near = (const float *)(bounds + side),
                    *far = (const float *)(bounds + sizeof(float_block) - side);
        const floats inverse = floats_splat(bundle->inverse[k][ray]);
        for (size_t j = 0; j < BRANCH_VECTORS; j++) {
            enters[j] =
                lane_max(enters[j], lane_mul_add(floats_load(near + j * FLOAT_LANES), inverse,
                                                 floats_splat(bundle->enters[k][ray])));
            leaves[j] =
                lane_min(leaves[j], lane_mul_add(floats_load(far + j * FLOAT_LANES), inverse,
                                                 floats_splat(bundle->leaves[k][ray])));
        }
    }
    for (size_t j = 0; j < BRANCH_VECTORS; j++) {
        const unsigned met =
            floats_bits(lane_at_most(enters[j], leaves[j])) & allowed >> j * FLOAT_LANES;
        words_pack(stack->keys + top, met, words_load(&enters[j]));
        words_pack(stack->nodes + top, met, words_load(branch->children + j * FLOAT_LANES));
        top += count_bits(met);
    }
    return top;
}

STAGE void open_branches(bundle_search *search)
{
    const obb_branch *branches = search->bundle.mesh->tree.branches;
    for (unsigned i = 0, visits = search->branches.count; i < visits; i++) {
        const size_t ray = search->branches.rays[i];
        size_t top =
            push_children(&search->bundle, ray, &branches[node_index(search->branches.items[i])],
                          &search->stacks[ray], search->tops[ray]);
        if (__builtin_expect(top > STACK_END, 0)) {
            cast_alone(&search->bundle, ray);
            top = WINDOW;
        }
        search->tops[ray] = (uint32_t)top;
    }
}

/* The bits of the least key in a window, with its place in the lowest of them. */
LANE_INLINE uint32_t least_key(const float *keys)
{
    floats least = floats_splat(NEVER);
    for (unsigned at = 0; at < WINDOW; at += FLOAT_LANES) {
        float placed[FLOAT_LANES];
        words_store(placed, (words_load(keys + at) & ~(BLOCK - 1U)) | (words_counting() + at));
        least = at == 0 ? floats_load(placed) : lane_min(least, floats_load(placed));
    }
    const float key = floats_least(least);
    uint32_t bits = 0;
    memcpy(&bits, &key, sizeof bits);
    return bits;
}

/* Takes each active ray's next node off its stack, or NO_NODE if all are beyond its limit. */
STAGE void choose_nodes(bundle_search *search)
{
    for (unsigned i = 0, count = search->active.count; i < count; i++) {
        const size_t ray = search->active.rays[i];
        ray_stack *stack = &search->stacks[ray];
        size_t floor = search->tops[ray];
        uint32_t key = 0, most = 0; /* As integers, positive floats keep their order. */
        memcpy(&most, &search->bundle.limit[ray], sizeof most);
        most |= BLOCK - 1;
        do {
            floor -= WINDOW;
            key = least_key(stack->keys + floor);
        } while (__builtin_expect((key > most) * floor > WINDOW, 0));
        const size_t place = floor + key % BLOCK, last = floor + WINDOW - 1;
        search->active.items[i] = stack->nodes[place] | (key > most) * NO_NODE;
        stack->keys[place] = stack->keys[last];
        stack->nodes[place] = stack->nodes[last];
        search->tops[ray] = (uint32_t)last;
    }
}

LANE_INLINE unsigned append(ray_list *list, unsigned count, unsigned bits, words rays, words nodes)
{
    words_pack(list->rays + count, bits, rays);
    words_pack(list->items + count, bits, nodes);
    return count + count_bits(bits);
}

/* Sorts the active rays by the kind of their next node, and drops those that have none. Returns
 * whether any are left. */
STAGE bool sort_rays(bundle_search *search)
{
    ray_list *active = &search->active;
    unsigned left = 0, branches = 0, leaves = 0;
    words_store(active->items + active->count, words_splat(NO_NODE));
    for (unsigned at = 0, count = active->count; at < count; at += FLOAT_LANES) {
        const words rays = words_load(active->rays + at), nodes = words_load(active->items + at);
        const unsigned going =
            floats_bits(words_equal(nodes, words_splat(NO_NODE))) ^ first_bits(FLOAT_LANES);
        const unsigned to_branch = floats_bits(words_equal(nodes >> 31, words_splat(0)));
        words_pack(active->rays + left, going, rays);
        left += count_bits(going);
        branches = append(&search->branches, branches, to_branch, rays, nodes);
        leaves = append(&search->leaves, leaves, going ^ to_branch, rays, nodes);
    }
    active->count = left;
    search->branches.count = branches;
    search->leaves.count = leaves;
    return left > 0;
}

STAGE void prefetch_nodes(const bundle_search *search)
{
    const triangle_mesh *mesh = search->bundle.mesh;
    const size_t start = offsetof(obb_branch, children);
    for (unsigned i = 0; i < search->branches.count; i++) {
        const obb_branch *branch = &mesh->tree.branches[node_index(search->branches.items[i])];
        prefetch_bytes((const char *)branch + start, sizeof *branch - start);
    }
    for (unsigned i = 0; i < search->leaves.count; i++) {
        const mesh_leaf *leaf = &mesh->leaves[node_index(search->leaves.items[i])];
        prefetch_bytes(leaf->corners, sizeof leaf->corners);
        prefetch(leaf->triangles);
    }
}

STAGE void start_at_root(bundle_search *search)
{
    ray_bundle *bundle = &search->bundle;
    const triangle_mesh *mesh = bundle->mesh;
    const tree_node root = node_in(&mesh->tree, root_slot(&mesh->tree));
    search->active.count = bundle->count;
    for (unsigned i = 0; i < bundle->count; i++) {
        for (unsigned at = 0; at < WINDOW; at += FLOAT_LANES)
            floats_store(search->stacks[i].keys + at, floats_splat(NEVER));
        search->tops[i] = WINDOW;
        search->active.rays[i] = i;
        search->active.items[i] = root | (bundle->rays[i].length < 0) * NO_NODE;
        if (!is_speck(mesh, &bundle->rays[i]) || search->active.items[i] == NO_NODE) continue;
        cast_alone(bundle, i);
        search->active.items[i] = NO_NODE;
    }
}

void KERNEL(crm_mesh_first_hits)(const triangle_mesh *mesh, const ray_probe *rays, unsigned count,
                                 ray_hit *hits)
{
    bundle_search search;
    start_bundle(&search.bundle, mesh, rays, count);
    for (start_at_root(&search); sort_rays(&search); choose_nodes(&search)) {
        if (mesh->tree.branch_count > CACHED_BRANCHES) prefetch_nodes(&search);
        open_branches(&search);
        open_leaves(&search);
    }
    for (unsigned at = 0; at < count; at += DOUBLE_LANES) {
        const ray_lanes some = rays_from(&search.bundle, at);
        report_hits(mesh, &some, &search.bundle.first, at, count, hits);
    }
}
