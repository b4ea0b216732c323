/* The triangles of other parts that come near a leaf, in floats. */
#include "bounds/bvh/obb_tests.h"
#include "bounds/bvh/walk.h"
#include "shape/union/exposure.h"

carom_status KERNEL(crm_triangles_near_leaf)(const exposure *e, obb_slot slot,
                                             triangle_indices *near)
{
    const obb_tree *tree = &e->mesh->tree;
    const floats one = floats_splat(1),
                 reach = floats_splat((float)(2 * FLOAT_SLACK + 2 * e->flush / tree->unit));
    const obb_lanes box = obb_repeat(tree, slot, one);
    const uint32_t own = e->slot_labels[slot];
    near->count = 0;
    TREE_WALK(tree_node) nodes;
    tree_node node = node_in(tree, root_slot(tree));
    for (WALK_START(nodes, node); WALK_NEXT(nodes, node);) {
        if (node_is_leaf(node)) {
            const mesh_leaf *leaf = &e->mesh->leaves[node_index(node)];
            FOR_EACH_BIT (lane, node_lanes(node) & triangles_near_obb(leaf->corners, &box, reach))
                if (e->labels[leaf->triangles[lane]] != own)
                    TRY(LIST_PUSH(near, leaf->triangles[lane]));
            continue;
        }
        const obb_branch *branch = &tree->branches[node_index(node)];
        float gaps[BLOCK];
        FOR_EACH_BIT (lane, node_lanes(node) & children_near_obb(branch, one, &box, reach, gaps))
            if (own == CAROM_NO_INDEX || e->slot_labels[node_index(node) * BLOCK + lane] != own)
                WALK_ADD(nodes, branch->children[lane]);
    }
    return CAROM_OK;
}
