/* The boxes of a tree that each of many scattered boxes meets.
 *
 * The branches stay in the cache, but the leaves do not. So a leaf is only asked of the memory when
 * it is reached, and is opened a few seekers later. */
#include "bounds/bvh/aabb_tree.h"
#include "bounds/bvh/matches.h"
#include "bounds/bvh/walk.h"

enum { SEEKERS_AT_ONCE = BLOCK, VISITS_HELD = 4 * BLOCK };

typedef struct leaf_visit {
    uint32_t seeker; /* Counted from `first`. */
    tree_node leaf;
} leaf_visit;

typedef struct seeking {
    const aabb_seekers *job;
    uint32_t first;
    aabb boxes[SEEKERS_AT_ONCE];
    leaf_visit visits[VISITS_HELD + BLOCK];
    unsigned visit_count;
    carom_index_pairs *pairs;
} seeking;

/* Rounding is monotonic, so a branch passes whatever a box under it would. */
LANE_INLINE unsigned within_reach(const aabb_block *boxes, const aabb *box, double reach)
{
    const dvec3 grown = dvec3_splat(vec3_splat(reach));
    const dvec3 low = dvec3_splat(box->lower), high = add(dvec3_splat(box->upper), grown);
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += DOUBLE_LANES) {
        const dvec3 lower = dvec3_load(&boxes->lower, at);
        const dvec3 upper = add(dvec3_load(&boxes->upper, at), grown);
        bits |= doubles_bits(lane_at_most(lower.x, high.x) & lane_at_most(low.x, upper.x) &
                             lane_at_most(lower.y, high.y) & lane_at_most(low.y, upper.y) &
                             lane_at_most(lower.z, high.z) & lane_at_most(low.z, upper.z))
                << at;
    }
    return bits;
}

static carom_status open_leaves(seeking *s)
{
    matches found;
    unsigned count = 0;
    for (unsigned i = 0; i < s->visit_count; i++) {
        const leaf_visit visit = s->visits[i];
        const aabb_leaf *leaf = &s->job->tree->leaves[node_index(visit.leaf)];
        const unsigned met = node_lanes(visit.leaf) &
                             within_reach(&leaf->boxes, &s->boxes[visit.seeker], s->job->reach);
        count = matches_add(&found, count, leaf->items, met, s->first + visit.seeker);
        if (count <= MATCHES_HELD) continue;
        TRY(matches_report(&found, count, false, s->pairs));
        count = 0;
    }
    s->visit_count = 0;
    return matches_report(&found, count, false, s->pairs);
}

static carom_status find_leaves(seeking *s, uint32_t seeker)
{
    const aabb_tree *tree = s->job->tree;
    TREE_WALK(tree_node) walk;
    const tree_node root = tree->branches[node_index(tree->top)].children[0];
    tree_node node = node_is_leaf(root) ? tree->top : root;
    for (WALK_START(walk, node); WALK_NEXT(walk, node);) {
        const aabb_branch *branch = &tree->branches[node_index(node)];
        const unsigned near =
            node_lanes(node) & within_reach(&branch->boxes, &s->boxes[seeker], s->job->reach);
        FOR_EACH_BIT (lane, near) {
            const tree_node child = branch->children[lane];
            if (!node_is_leaf(child)) {
                WALK_ADD(walk, child);
                continue;
            }
            prefetch_bytes(&tree->leaves[node_index(child)], sizeof(aabb_leaf));
            s->visits[s->visit_count++] = (leaf_visit){seeker, child};
        }
        if (s->visit_count > VISITS_HELD) TRY(open_leaves(s));
    }
    return CAROM_OK;
}

carom_status KERNEL(crm_aabb_seeker_pairs)(void *seekers, size_t begin, size_t end,
                                           carom_index_pairs *pairs)
{
    seeking s = {.job = seekers, .pairs = pairs};
    for (s.first = (uint32_t)begin; s.first < end; s.first += SEEKERS_AT_ONCE) {
        const size_t count = end - s.first < SEEKERS_AT_ONCE ? end - s.first : SEEKERS_AT_ONCE;
        uint32_t items[SEEKERS_AT_ONCE];
        for (uint32_t i = 0; i < SEEKERS_AT_ONCE; i++) items[i] = s.first + i;
        s.job->source->read(s.job->source->data, items, count, s.boxes);
        for (uint32_t i = 0; i < count; i++) TRY(find_leaves(&s, i));
        TRY(open_leaves(&s));
    }
    return CAROM_OK;
}
