/* Gathers a binary tree into wide branches, at the least cost over all the ways to do it, by
 * dynamic programming as in Ylitie, Karras and Laine (2017).
 *
 * A branch is opened about as often as it has leaves under it, so that is its cost. Gathering
 * greedily from the leaves would save a little memory, but make the tree twice as deep. */
#include "bounds/bvh/gathering.h"

/* Added to the cost of each branch, for its memory. */
enum { BRANCH_COST = 2 * BLOCK };

/* For 1 to BLOCK lanes, how many go to a fork's first part. With 0, the fork is one branch. */
typedef uint8_t fork_plan[BLOCK];

typedef struct gathering {
    hierarchy *layout;
    const uint32_t *middles;
    fork_plan *plans;
} gathering;

/* A subtree. Forks are numbered depth first, and a single leaf has none. */
typedef struct subtree {
    index_range leaves;
    uint32_t fork;
} subtree;

static uint32_t size_of(subtree part)
{
    return part.leaves.end - part.leaves.begin;
}

static void halve(const gathering *g, subtree whole, subtree parts[2])
{
    const uint32_t middle = g->middles[whole.fork];
    parts[0] = (subtree){{whole.leaves.begin, middle}, whole.fork + 1};
    parts[1] = (subtree){{middle, whole.leaves.end}, whole.fork + size_of(parts[0])};
}

/* Plans a subtree, and finds its least cost if it may take 1 to BLOCK lanes of its parent. */
static void plan(const gathering *g, subtree whole, uint64_t costs[BLOCK])
{
    if (size_of(whole) == 1) {
        memset(costs, 0, BLOCK * sizeof *costs);
        return;
    }
    subtree parts[2];
    uint64_t below[2][BLOCK];
    halve(g, whole, parts);
    for (int i = 0; i < 2; i++) plan(g, parts[i], below[i]);
    uint8_t *shares = g->plans[whole.fork];
    for (unsigned lanes = 2; lanes <= BLOCK; lanes++) {
        costs[lanes - 1] = UINT64_MAX;
        for (unsigned first = 1; first < lanes && first <= size_of(parts[0]); first++) {
            const uint64_t cost = below[0][first - 1] + below[1][lanes - first - 1];
            shares[lanes - 1] = cost < costs[lanes - 1] ? (uint8_t)first : shares[lanes - 1];
            costs[lanes - 1] = cost < costs[lanes - 1] ? cost : costs[lanes - 1];
        }
    }
    const uint64_t as_branch = costs[BLOCK - 1] + size_of(whole) + BRANCH_COST;
    for (unsigned i = 0; i == 0 || costs[i] > as_branch; i++) {
        costs[i] = as_branch;
        shares[i] = 0;
    }
}

static carom_status add_branch(const gathering *g, subtree whole, unsigned lanes, tree_node *node);

/* Makes a subtree into as many as `lanes` more children of a branch. */
static carom_status add_children(const gathering *g, subtree whole, unsigned lanes,
                                 hierarchy_branch *parent)
{
    if (size_of(whole) == 1) {
        const index_range items = g->layout->leaves.items[whole.leaves.begin];
        parent->children[parent->width++] =
            node_of(true, items.end - items.begin, whole.leaves.begin);
        return CAROM_OK;
    }
    const unsigned share = g->plans[whole.fork][lanes - 1];
    if (share == 0) return add_branch(g, whole, BLOCK, &parent->children[parent->width++]);
    subtree parts[2];
    halve(g, whole, parts);
    TRY(add_children(g, parts[0], share, parent));
    return add_children(g, parts[1], lanes - share, parent);
}

static carom_status add_branch(const gathering *g, subtree whole, unsigned lanes, tree_node *node)
{
    hierarchy_branch branch = {.leaves = whole.leaves};
    TRY(add_children(g, whole, lanes, &branch));
    *node = node_of(false, branch.width, g->layout->branches.count);
    return LIST_PUSH(&g->layout->branches, branch);
}

carom_status crm_gather_branches(hierarchy *layout, const uint32_t *middles)
{
    gathering g = {layout, middles, NULL};
    const subtree all = {{0, (uint32_t)layout->leaves.count}, 0};
    uint64_t costs[BLOCK];
    tree_node above_root = 0;
    TRY(ALLOCATE_ZEROED(g.plans, size_of(all) - 1));
    plan(&g, all, costs);
    const carom_status status = add_branch(&g, all, 1, &above_root);
    carom_free(g.plans);
    return status;
}
