#include "shape/sphere_tree/sphere_tree.h"

#include "base/view.h"
#include "carom/primitives.h"

carom_status crm_check_sphere(carom_ball sphere, size_t index)
{
    if (sphere.radius < 0)
        return FAIL(CAROM_INVALID_INPUT, "sphere %zu has a negative radius", index);
    if (vec3_in_range(sphere.center) && sphere.radius <= CAROM_MAX_LENGTH) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "sphere %zu is not finite, or is beyond %g", index,
                CAROM_MAX_LENGTH);
}

static carom_status unite_leaves(carom_context *context, compound_shape *compound,
                                 const carom_ball *leaves, size_t count)
{
    carom_part *parts = NULL;
    TRY(ALLOCATE_ZEROED(parts, count));
    carom_status status = CAROM_OK;
    for (size_t i = 0; i < count && status == CAROM_OK; i++) {
        carom_shape *sphere = NULL;
        status = carom_sphere_create(leaves[i].radius, &sphere);
        parts[i] = (carom_part){sphere, {leaves[i].center, {1, 0, 0, 0}}};
    }
    if (status == CAROM_OK) status = crm_compound_build(context, compound, parts, count);
    for (size_t i = 0; i < count; i++) carom_shape_release((carom_shape *)parts[i].shape);
    carom_free(parts);
    return status;
}

static carom_status build(carom_context *context, sphere_tree *tree, sphere_levels *levels)
{
    const size_t count = levels->spheres.count, first_leaf = levels->starts[levels->count - 1];
    TRY(unite_leaves(context, &tree->compound, levels->spheres.items + first_leaf,
                     count - first_leaf));
    TRY(ALLOCATE_ZEROED(tree->first_children, count));
    TRY(ALLOCATE_ZEROED(tree->next_siblings, count));
    for (uint32_t i = (uint32_t)count - 1; i > 0; i--) {
        tree->next_siblings[i] = tree->first_children[levels->parents.items[i]];
        tree->first_children[levels->parents.items[i]] = i;
    }
    tree->levels = *levels;
    *levels = (sphere_levels){0};
    return CAROM_OK;
}

carom_status crm_sphere_tree_create(carom_context *context, sphere_levels *levels,
                                    carom_shape **shape)
{
    TRY(crm_shape_create(&crm_sphere_tree_ops, sizeof(sphere_tree), shape));
    return crm_shape_finish(build(context, (sphere_tree *)*shape, levels), shape);
}

static carom_status stack_given(carom_view view, uint32_t count, carom_ball *room,
                                sphere_levels *levels)
{
    carom_ball *leaves = room, *centred = room + count;
    for (uint32_t i = 0; i < count; i++) {
        double row[4];
        view_read(view, i, 4, row);
        leaves[i] = (carom_ball){{row[0], row[1], row[2]}, row[3]};
        TRY(crm_check_sphere(leaves[i], i));
        centred[i] = (carom_ball){sub(leaves[i].center, leaves[0].center), row[3]};
    }
    levels->volume_ratio = 1;
    return crm_stack_spheres(leaves, count, (leaf_claims){centred, NULL, leaves[0].center}, levels);
}

carom_status carom_sphere_tree_create(carom_view spheres, size_t count, carom_shape **tree)
{
    return carom_sphere_tree_build(NULL, spheres, count, tree);
}

carom_status carom_sphere_tree_build(carom_context *context, carom_view spheres, size_t count,
                                     carom_shape **tree)
{
    REQUIRE(tree);
    *tree = NULL;
    if (count == 0 || count > CAROM_MAX_PARTS)
        return FAIL(CAROM_INVALID_INPUT, "a sphere tree needs 1 to %d spheres, but has %zu",
                    CAROM_MAX_PARTS, count);
    TRY(view_check(spheres, count, "spheres"));
    carom_ball *room = NULL;
    TRY(ALLOCATE(room, 2 * count));
    sphere_levels levels = {0};
    carom_status status = stack_given(spheres, (uint32_t)count, room, &levels);
    if (status == CAROM_OK) status = crm_sphere_tree_create(context, &levels, tree);
    crm_sphere_levels_free(&levels);
    carom_free(room);
    return status;
}

void crm_sphere_levels_free(sphere_levels *levels)
{
    carom_free(levels->spheres.items);
    carom_free(levels->parents.items);
    *levels = (sphere_levels){0};
}

carom_status carom_sphere_tree_describe(const carom_shape *tree, carom_sphere_tree_info *info)
{
    TRY(crm_expect_type(tree, CAROM_SPHERE_TREE));
    REQUIRE(info);
    const sphere_levels *levels = &as_sphere_tree(tree)->levels;
    *info = (carom_sphere_tree_info){.overshoot = levels->overshoot,
                                     .volume_ratio = levels->volume_ratio,
                                     .levels = levels->count,
                                     .leaves = as_compound(tree)->part_count};
    return CAROM_OK;
}

carom_status carom_sphere_tree_level(const carom_shape *tree, uint32_t level,
                                     const carom_ball **spheres, size_t *count)
{
    TRY(crm_expect_type(tree, CAROM_SPHERE_TREE));
    REQUIRE(spheres);
    REQUIRE(count);
    const sphere_levels *levels = &as_sphere_tree(tree)->levels;
    if (level >= levels->count)
        return FAIL(CAROM_INVALID_INPUT, "there is no level %u; the last is %u", level,
                    levels->count - 1);
    *spheres = levels->spheres.items + levels->starts[level];
    *count = levels->starts[level + 1] - levels->starts[level];
    return CAROM_OK;
}
