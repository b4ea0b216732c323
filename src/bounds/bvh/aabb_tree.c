#include "bounds/bvh/aabb_tree.h"

#include "base/parallel.h"

enum { LEAVES_PER_TASK = 256, SEEKERS_PER_TASK = 128 };

static void aabb_block_set(aabb_block *block, unsigned lane, aabb box)
{
    double_block_set(&block->lower, lane, box.lower);
    double_block_set(&block->upper, lane, box.upper);
}

typedef struct leaf_job {
    const box_source *source;
    const hierarchy *layout;
    aabb_tree *tree;
} leaf_job;

static carom_status fill_leaves(void *data, size_t begin, size_t end)
{
    const leaf_job *job = data;
    for (size_t i = begin; i < end; i++) {
        const index_range range = job->layout->leaves.items[i];
        const uint32_t width = range.end - range.begin, *items = job->layout->items + range.begin;
        aabb_leaf *leaf = &job->tree->leaves[i];
        for (unsigned lane = 0; lane < BLOCK; lane++)
            leaf->items[lane] = items[lane < width ? lane : 0];

        aabb boxes[BLOCK], whole = aabb_empty();
        job->source->read(job->source->data, leaf->items, BLOCK, boxes);
        for (unsigned lane = 0; lane < BLOCK; lane++) {
            aabb_block_set(&leaf->boxes, lane, boxes[lane]);
            whole = aabb_union(whole, boxes[lane]);
        }
        job->tree->summaries[i] = (aabb_leaf_summary){whole, node_of(true, width, i)};
    }
    return CAROM_OK;
}

static aabb box_of(const aabb_tree *tree, tree_node node)
{
    if (node_is_leaf(node)) return tree->summaries[node_index(node)].box;
    aabb whole = aabb_empty();
    for (unsigned lane = 0; lane < node_width(node); lane++)
        whole = aabb_union(whole, aabb_block_get(&tree->branches[node_index(node)].boxes, lane));
    return whole;
}

static carom_status fit(carom_context *context, const box_source *source, const hierarchy *layout,
                        aabb_tree *tree)
{
    tree->leaf_count = (uint32_t)layout->leaves.count;
    tree->top = node_of(false, 1, layout->branches.count - 1);
    TRY(ALLOCATE(tree->leaves, tree->leaf_count));
    TRY(ALLOCATE(tree->summaries, tree->leaf_count));
    TRY(ALLOCATE(tree->branches, layout->branches.count));
    leaf_job job = {source, layout, tree};
    TRY(crm_parallel_for(context, tree->leaf_count, LEAVES_PER_TASK, fill_leaves, &job));

    for (size_t i = 0; i < layout->branches.count; i++) {
        const hierarchy_branch *plan = &layout->branches.items[i];
        aabb_branch *branch = &tree->branches[i];
        for (unsigned lane = 0; lane < BLOCK; lane++) {
            const bool used = lane < plan->width;
            const tree_node child = plan->children[used ? lane : 0];
            branch->children[lane] = child;
            branch->last_leaf[lane] = leaves_under(layout, child).end - 1;
            aabb_block_set(&branch->boxes, lane,
                           used ? box_of(tree, child) : aabb_block_get(&branch->boxes, 0));
        }
    }
    return CAROM_OK;
}

carom_status crm_aabb_tree_build(carom_context *context, const box_source *source, aabb_tree *tree)
{
    *tree = (aabb_tree){0};
    if (source->count == 0) return CAROM_OK;
    hierarchy layout;
    carom_status status = ACTIVE_KERNEL(crm_hierarchy_build)(source, &layout);
    if (status == CAROM_OK) status = fit(context, source, &layout, tree);
    hierarchy_free(&layout);
    if (status != CAROM_OK) crm_aabb_tree_free(tree);
    return status;
}

size_t crm_aabb_tree_memory(const aabb_tree *tree)
{
    return crm_block_bytes(tree->leaves) + crm_block_bytes(tree->summaries) +
           crm_block_bytes(tree->branches);
}

void crm_aabb_tree_free(aabb_tree *tree)
{
    carom_free(tree->leaves);
    carom_free(tree->summaries);
    carom_free(tree->branches);
    *tree = (aabb_tree){0};
}

static void read_array(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    for (size_t i = 0; i < count; i++) boxes[i] = ((const aabb *)data)[items[i]];
}

box_source crm_boxes_in(const aabb *boxes, uint32_t count)
{
    return (box_source){read_array, boxes, count};
}

carom_status crm_aabb_tree_pairs(carom_context *context, const aabb_tree *a, const aabb_tree *b,
                                 double reach, carom_index_pairs *pairs)
{
    if (b->leaf_count == 0) return CAROM_OK;
    aabb_pairing pairing = {a, b, reach};
    return crm_parallel_pairs(context, a->leaf_count, LEAVES_PER_TASK,
                              ACTIVE_KERNEL(crm_aabb_leaf_pairs), &pairing, pairs);
}

carom_status crm_aabb_tree_seek(carom_context *context, const box_source *seekers,
                                const aabb_tree *tree, double reach, carom_index_pairs *pairs)
{
    if (tree->leaf_count == 0) return CAROM_OK;
    aabb_seekers job = {seekers, tree, reach};
    return crm_parallel_pairs(context, seekers->count, SEEKERS_PER_TASK,
                              ACTIVE_KERNEL(crm_aabb_seeker_pairs), &job, pairs);
}
