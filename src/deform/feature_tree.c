#include "deform/feature_tree.h"

#include "base/parallel.h"

enum { LEAVES_PER_TASK = 1024 };

/* Turning a flat sheet can double its bulk, and is no reason to rebuild. */
static const double DEGRADED = 2.2;

typedef struct feature_boxes {
    const feature *features;
    const vertex_path *paths;
} feature_boxes;

static void read_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    const feature_boxes *source = data;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *v = source->features[items[i]].vertices;
        const vec3 first = source->paths[v[0]].before;
        boxes[i] = aabb_with(aabb_with((aabb){first, first}, source->paths[v[1]].before),
                             source->paths[v[2]].before);
    }
}

static void drop_tree(feature_set *set)
{
    carom_free(set->leaves);
    carom_free(set->homes);
    carom_free(set->branches);
    *set = (feature_set){.features = set->features, .corners = set->corners};
}

static void fill_leaf(const feature_set *set, const uint32_t *items, unsigned width,
                      feature_leaf *leaf)
{
    for (unsigned lane = 0; lane < BLOCK; lane++) {
        const uint32_t item = items[lane < width ? lane : 0];
        leaf->items[lane] = item;
        for (int k = 0; k < 3; k++) leaf->vertices[k][lane] = set->features.items[item].vertices[k];
    }
}

static void fill_branch(feature_set *set, const hierarchy *layout, uint32_t index)
{
    const hierarchy_branch *plan = &layout->branches.items[index];
    feature_branch *branch = &set->branches[index];
    for (unsigned lane = 0; lane < BLOCK; lane++) {
        const tree_node child = plan->children[lane < plan->width ? lane : 0];
        branch->children[lane] = child;
        branch->last_leaf[lane] = (float)(leaves_under(layout, child).end - 1);
        if (lane < plan->width && node_is_leaf(child))
            set->homes[node_index(child)] =
                (leaf_home){index, (uint16_t)lane, (uint16_t)node_width(child)};
    }
}

static carom_status lay_out(feature_set *set, const hierarchy *layout)
{
    TRY(ALLOCATE(set->leaves, layout->leaves.count));
    TRY(ALLOCATE(set->homes, layout->leaves.count));
    TRY(ALLOCATE_ZEROED(set->branches, layout->branches.count));
    set->leaf_count = (uint32_t)layout->leaves.count;
    set->branch_count = (uint32_t)layout->branches.count;
    for (uint32_t i = 0; i < set->leaf_count; i++) {
        const index_range range = layout->leaves.items[i];
        fill_leaf(set, layout->items + range.begin, range.end - range.begin, &set->leaves[i]);
    }
    for (uint32_t i = 0; i < set->branch_count; i++) fill_branch(set, layout, i);
    set->least_bulk = INFINITY;
    return CAROM_OK;
}

static carom_status build(feature_set *set, const moving_vertices *vertices)
{
    drop_tree(set);
    const feature_boxes boxes = {set->features.items, vertices->paths};
    hierarchy layout;
    carom_status status = ACTIVE_KERNEL(crm_hierarchy_build)(
        &(box_source){read_boxes, &boxes, (uint32_t)set->features.count}, &layout);
    if (status == CAROM_OK) status = lay_out(set, &layout);
    hierarchy_free(&layout);
    return status;
}

static carom_status refit(carom_context *context, feature_set *set, const moving_vertices *vertices,
                          bool *degraded)
{
    TRY(crm_parallel_for(context, set->leaf_count, LEAVES_PER_TASK,
                         ACTIVE_KERNEL(crm_refit_feature_leaves),
                         &(leaf_refit){set, vertices->floats}));
    const double bulk =
        sqrt(ACTIVE_KERNEL(crm_refit_feature_branches)(set)) / vertices->frame.scale;
    set->least_bulk = scalar_min(set->least_bulk, bulk);
    *degraded = bulk > sqrt(DEGRADED) * set->least_bulk;
    return CAROM_OK;
}

carom_status crm_feature_tree_update(carom_context *context, feature_set *set,
                                     const moving_vertices *vertices)
{
    if (set->features.count == 0) return CAROM_OK;
    bool degraded = true;
    if (set->leaf_count > 0) TRY(refit(context, set, vertices, &degraded));
    if (!degraded) return CAROM_OK;
    TRY(build(set, vertices));
    return refit(context, set, vertices, &degraded);
}

void crm_feature_set_free(feature_set *set)
{
    drop_tree(set);
    carom_free(set->features.items);
}

size_t crm_feature_set_memory(const feature_set *set)
{
    return crm_block_bytes(set->features.items) + crm_block_bytes(set->leaves) +
           crm_block_bytes(set->homes) + crm_block_bytes(set->branches);
}
