/* The operations of a sphere tree. Its source is not saved, so what a saved one claims about that
 * is taken on trust. All that its own queries rely on is checked. */
#include "shape/sphere_tree/sphere_tree.h"

static void clear(carom_shape *shape)
{
    sphere_tree *tree = (sphere_tree *)shape;
    crm_compound_clear(shape);
    crm_sphere_levels_free(&tree->levels);
    carom_free(tree->first_children);
    carom_free(tree->next_siblings);
}

static size_t memory(const carom_shape *shape)
{
    const sphere_tree *tree = as_sphere_tree(shape);
    const compound_shape *leaves = &tree->compound;
    return crm_compound_memory(shape) + leaves->part_count * crm_block_bytes(leaves->parts->shape) +
           crm_block_bytes(tree->levels.spheres.items) +
           crm_block_bytes(tree->levels.parents.items) + 2 * crm_block_bytes(tree->first_children);
}

static void save(const carom_shape *shape, record_writer *out)
{
    const sphere_levels *levels = &as_sphere_tree(shape)->levels;
    put_doubles(out, (double[]){levels->overshoot, levels->volume_ratio}, 2);
    put_u32(out, levels->count);
    put(out, levels->starts + 1, levels->count, sizeof *levels->starts);
    put_doubles(out, levels->spheres.items, 4 * levels->spheres.count);
    put(out, levels->parents.items, levels->parents.count, sizeof *levels->parents.items);
}

static carom_status check_family(const sphere_levels *levels)
{
    for (uint32_t level = 0; level < levels->count; level++) {
        for (uint32_t i = levels->starts[level]; i < levels->starts[level + 1]; i++) {
            const uint32_t parent = levels->parents.items[i];
            TRY(crm_check_sphere(levels->spheres.items[i], i));
            if (level == 0 ? parent != 0
                           : parent < levels->starts[level - 1] || parent >= levels->starts[level])
                return FAIL(CAROM_INVALID_INPUT,
                            "the parent of sphere %u is not on the level above", i);
        }
    }
    return CAROM_OK;
}

static carom_status take_levels(record_reader *in, sphere_levels *levels)
{
    TRY(take(in, &levels->overshoot, 1, sizeof(double)));
    TRY(take(in, &levels->volume_ratio, 1, sizeof(double)));
    TRY(take(in, &levels->count, 1, sizeof(uint32_t)));
    if (levels->count == 0 || levels->count > MAX_SPHERE_LEVELS || !(levels->overshoot >= 0))
        return FAIL(CAROM_INVALID_INPUT, "it has an impossible overshoot or count of levels");
    TRY(take(in, levels->starts + 1, levels->count, sizeof(uint32_t)));
    for (uint32_t level = 0; level < levels->count; level++)
        if (levels->starts[1] != 1 || levels->starts[level + 1] <= levels->starts[level])
            return FAIL(CAROM_INVALID_INPUT, "level %u has an impossible count of spheres", level);
    const size_t count = levels->starts[levels->count];
    TRY(expect(in, count, sizeof(carom_ball)));
    TRY(LIST_RESERVE(&levels->spheres, count));
    TRY(LIST_RESERVE(&levels->parents, count));
    TRY(take(in, levels->spheres.items, 4 * count, sizeof(double)));
    TRY(take(in, levels->parents.items, count, sizeof(uint32_t)));
    levels->spheres.count = levels->parents.count = count;
    return check_family(levels);
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    sphere_levels levels = {0};
    carom_status status = take_levels(in, &levels);
    if (status == CAROM_OK) status = crm_sphere_tree_create(in->context, &levels, shape);
    crm_sphere_levels_free(&levels);
    return status;
}

const shape_ops crm_sphere_tree_ops = {
    COMPOUND_OPS,   .type = CAROM_SPHERE_TREE, .name = "sphere tree", .keyword = "spheretree",
    .clear = clear, .memory = memory,          .save = save,          .load = load,
};
