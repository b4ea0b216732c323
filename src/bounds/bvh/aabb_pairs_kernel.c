/* All overlapping boxes, a leaf at a time.
 *
 * Mispredicted branches would cost more than the comparisons. So each step packs its survivors into
 * a list, and the next runs down that list in one flat loop: the leaves near ours, then their boxes
 * that touch our leaf's box, then each of those against our sixteen. */
#include "bounds/bvh/aabb_tree.h"
#include "bounds/bvh/matches.h"
#include "bounds/bvh/walk.h"

enum { LIST_LENGTH = 256 };

typedef struct leaf_search {
    const aabb_tree *other;
    bool same_tree;
    aabb_block boxes; /* Ours, grown by the reach. */
    aabb whole;
    const uint32_t *items;
    unsigned lanes;
    carom_index_pairs *pairs;

    /* Boxes of the other tree, as leaf * BLOCK + lane. */
    uint32_t candidates[LIST_LENGTH + BLOCK];
    unsigned candidate_count;
} leaf_search;

LANE_INLINE unsigned overlaps(const aabb_block *boxes, aabb box)
{
    const dvec3 low = dvec3_splat(box.lower), high = dvec3_splat(box.upper);
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += DOUBLE_LANES) {
        const dvec3 lower = dvec3_load(&boxes->lower, at), upper = dvec3_load(&boxes->upper, at);
        bits |= doubles_bits(lane_at_most(lower.x, high.x) & lane_at_most(low.x, upper.x) &
                             lane_at_most(lower.y, high.y) & lane_at_most(low.y, upper.y) &
                             lane_at_most(lower.z, high.z) & lane_at_most(low.z, upper.z))
                << at;
    }
    return bits;
}

static carom_status test_candidates(leaf_search *search)
{
    const aabb_block boxes = search->boxes;
    const aabb_leaf *leaves = search->other->leaves;
    matches found;
    unsigned count = 0;
    for (unsigned i = 0; i < search->candidate_count; i++) {
        const aabb_leaf *leaf = &leaves[search->candidates[i] / BLOCK];
        const unsigned lane = search->candidates[i] % BLOCK;
        const unsigned met = search->lanes & overlaps(&boxes, aabb_block_get(&leaf->boxes, lane));
        count = matches_add(&found, count, search->items, met, leaf->items[lane]);
        if (count <= MATCHES_HELD) continue;
        TRY(matches_report(&found, count, search->same_tree, search->pairs));
        count = 0;
    }
    search->candidate_count = 0;
    return matches_report(&found, count, search->same_tree, search->pairs);
}

static carom_status test_own_leaf(const leaf_search *search, const aabb_leaf *leaf, unsigned width)
{
    matches found;
    unsigned count = 0;
    for (unsigned lane = 1; lane < width; lane++) {
        const unsigned met = overlaps(&search->boxes, aabb_block_get(&leaf->boxes, lane));
        count = matches_add(&found, count, leaf->items, met & first_bits(lane), leaf->items[lane]);
    }
    return matches_report(&found, count, true, search->pairs);
}

static carom_status open_leaves(leaf_search *search, const tree_node *leaves, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const uint32_t index = node_index(leaves[i]);
        const unsigned near =
            node_lanes(leaves[i]) & overlaps(&search->other->leaves[index].boxes, search->whole);
        uint32_t places[BLOCK];
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
            words_store(places + at, words_counting() + (index * BLOCK + at));
        search->candidate_count +=
            block_pack(search->candidates + search->candidate_count, near, places);
        if (search->candidate_count > LIST_LENGTH) TRY(test_candidates(search));
    }
    return CAROM_OK;
}

LANE_INLINE unsigned leaf_children(const aabb_branch *branch)
{
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
        bits |= floats_bits(words_equal(words_load(branch->children + at) >> 31, words_splat(1)))
                << at;
    return bits;
}

LANE_INLINE unsigned children_after(const aabb_branch *branch, double leaf)
{
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += DOUBLE_LANES)
        bits |= doubles_bits(lane_less(doubles_splat(leaf), doubles_load(branch->last_leaf + at)))
                << at;
    return bits;
}

/* Searches the other tree's leaves that come after `last_skipped`. */
static carom_status search_tree(leaf_search *search, double last_skipped)
{
    TREE_WALK(tree_node) walk;
    tree_node node = search->other->top, leaves[LIST_LENGTH + BLOCK];
    unsigned leaf_count = 0;
    for (WALK_START(walk, node); WALK_NEXT(walk, node);) {
        const aabb_branch *branch = &search->other->branches[node_index(node)];
        const unsigned near = node_lanes(node) & overlaps(&branch->boxes, search->whole) &
                              children_after(branch, last_skipped);
        const unsigned are_leaves = leaf_children(branch);
        walk.count += block_pack(walk.waiting + walk.count, near & ~are_leaves, branch->children);
        leaf_count += block_pack(leaves + leaf_count, near & are_leaves, branch->children);
        if (leaf_count <= LIST_LENGTH) continue;
        TRY(open_leaves(search, leaves, leaf_count));
        leaf_count = 0;
    }
    TRY(open_leaves(search, leaves, leaf_count));
    return test_candidates(search);
}

carom_status KERNEL(crm_aabb_leaf_pairs)(void *pairing, size_t begin, size_t end,
                                         carom_index_pairs *pairs)
{
    const aabb_pairing *job = pairing;
    leaf_search search;
    search.other = job->b;
    search.same_tree = job->a == job->b;
    search.pairs = pairs;
    search.candidate_count = 0;

    /* Rounding is monotonic, so a grown box still reaches every box that it would if exact. */
    const dvec3 reach = dvec3_splat(vec3_splat(job->reach));
    for (size_t i = begin; i < end; i++) {
        const aabb_leaf *leaf = &job->a->leaves[i];
        const aabb_leaf_summary *summary = &job->a->summaries[i];
        for (unsigned at = 0; at < BLOCK; at += DOUBLE_LANES) {
            dvec3_store(&search.boxes.lower, at, sub(dvec3_load(&leaf->boxes.lower, at), reach));
            dvec3_store(&search.boxes.upper, at, add(dvec3_load(&leaf->boxes.upper, at), reach));
        }
        search.whole = aabb_grown(summary->box, job->reach);
        search.items = leaf->items;
        search.lanes = node_lanes(summary->node);
        if (search.same_tree) TRY(test_own_leaf(&search, leaf, node_width(summary->node)));
        TRY(search_tree(&search, search.same_tree ? (double)i : -1));
    }
    return CAROM_OK;
}
