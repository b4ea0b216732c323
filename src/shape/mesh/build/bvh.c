/* Puts a mesh's triangles in leaves, under a tree of oriented boxes. */
#include "base/parallel.h"
#include "shape/mesh/mesh.h"

enum { LEAVES_PER_TASK = 256 };

static void read_triangle_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    const triangle_mesh *mesh = data;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = mesh->triangles[items[i]].corners;
        const vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]];
        boxes[i] = aabb_with((aabb){lowest(a, b), highest(a, b)}, mesh->vertices[corners[2]]);
    }
}

typedef struct leaf_job {
    triangle_mesh *mesh;
    const hierarchy *layout;
} leaf_job;

static carom_status fill_leaves(void *data, size_t begin, size_t end)
{
    const leaf_job *job = data;
    const triangle_mesh *mesh = job->mesh;
    const double scale = 1 / mesh->tree.unit;
    for (size_t i = begin; i < end; i++) {
        const index_range range = job->layout->leaves.items[i];
        mesh_leaf *leaf = &mesh->leaves[i];
        for (unsigned lane = 0; lane < BLOCK; lane++) {
            const uint32_t triangle =
                job->layout->items[range.begin + (lane < range.end - range.begin ? lane : 0)];
            leaf->triangles[lane] = triangle;
            for (int k = 0; k < 3; k++)
                leaf->vertices[k][lane] = mesh->triangles[triangle].corners[k];
        }
        for (int k = 0; k < 3; k++)
            for (unsigned lane = 0; lane < BLOCK; lane++)
                float_block_set(&leaf->corners[k], lane,
                                scaled(centred_vertex(mesh, leaf->vertices[k][lane]), scale));
    }
    return CAROM_OK;
}

static carom_status fit(carom_context *context, triangle_mesh *mesh, const hierarchy *layout)
{
    mesh->tree.unit = power_of_two_above(scalar_max(mesh->shape.radius, CAROM_MIN_SIZE / 4));
    TRY(ALLOCATE(mesh->leaves, layout->leaves.count));
    leaf_job job = {mesh, layout};
    TRY(crm_parallel_for(context, layout->leaves.count, LEAVES_PER_TASK, fill_leaves, &job));
    return ACTIVE_KERNEL(crm_obb_tree_fit)(context, layout, corners_in_leaves(mesh), &mesh->tree);
}

carom_status crm_mesh_build_tree(carom_context *context, triangle_mesh *mesh)
{
    carom_free(mesh->leaves);
    carom_free(mesh->tree.branches);
    mesh->leaves = NULL;
    mesh->tree = (obb_tree){0};
    hierarchy layout;
    const box_source source = {read_triangle_boxes, mesh, triangles_with_caps(mesh)};
    carom_status status = ACTIVE_KERNEL(crm_hierarchy_build)(&source, &layout);
    if (status == CAROM_OK) status = fit(context, mesh, &layout);
    hierarchy_free(&layout);
    return status;
}

/* Children come before their parents. */
carom_status crm_label_slots(const triangle_mesh *mesh, const uint32_t *labels, uint32_t **slots)
{
    TRY(ALLOCATE(*slots, (size_t)mesh->tree.branch_count * BLOCK));
    uint32_t *made = *slots;
    for (obb_slot slot = 0; slot < mesh->tree.branch_count * BLOCK; slot++) {
        const tree_node node = node_in(&mesh->tree, slot);
        for (unsigned lane = 0; lane < node_width(node); lane++) {
            const uint32_t below = node_is_leaf(node)
                                       ? labels[mesh->leaves[node_index(node)].triangles[lane]]
                                       : made[node_index(node) * BLOCK + lane];
            made[slot] = lane == 0 || below == made[slot] ? below : CAROM_NO_INDEX;
        }
    }
    return CAROM_OK;
}
