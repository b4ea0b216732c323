#include "gpu/shapes.h"

bool crm_gpu_takes_points(const carom_shape *shape)
{
    if (surface_of(shape)) return surface_of(shape)->tree.depth <= MAX_GPU_DESCENT;
    return shape->kind == KIND_CONVEX || shape->kind == KIND_HALFSPACE;
}

/* The pointers of a copy that must lead to the GPU. Each holds a block, or NULL. */
typedef struct shape_arrays {
    void *fields[10];
    size_t count;
} shape_arrays;

static void list_mesh_arrays(triangle_mesh *mesh, shape_arrays *arrays)
{
    *arrays =
        (shape_arrays){{&mesh->vertices, &mesh->triangles, &mesh->tree.branches, &mesh->leaves,
                        &mesh->layers, &mesh->cycles, &mesh->roles, &mesh->rims.items},
                       8};
}

static void copy_struct(const carom_shape *shape, resident_shape *copy, shape_arrays *arrays)
{
    *copy = (resident_shape){.original = shape, .takes_points = crm_gpu_takes_points(shape)};
    /* Other threads may be changing the members that are left out. */
    memcpy(&copy->as, shape, offsetof(carom_shape, references));
    if (shape->kind == KIND_CONVEX || shape->kind == KIND_MESH)
        memcpy((char *)&copy->as + sizeof *shape, shape + 1, crm_block_size(shape) - sizeof *shape);

    *arrays = (shape_arrays){0};
    if (shape->kind == KIND_MESH) list_mesh_arrays(&copy->as.mesh, arrays);
    if (shape->type == CAROM_LEVEL_SET) {
        arrays->fields[arrays->count++] = &copy->as.field.parts.grid.slots;
        arrays->fields[arrays->count++] = &copy->as.field.parts.grid.stored;
    }
    if (shape->type == CAROM_CONVEX) {
        memcpy(&copy->as.convex.skin, surface_of(shape), sizeof(triangle_mesh));
        list_mesh_arrays(&copy->as.convex.skin, arrays);
        arrays->fields[arrays->count++] = &copy->as.convex.hull.base.body.hull.blocks;
        arrays->fields[arrays->count++] = &copy->as.convex.hull.base.body.hull.cells;
    }
}

static const void *block_in(const void *field)
{
    const void *block = NULL;
    memcpy(&block, field, sizeof block);
    return block;
}

static size_t padded(size_t bytes)
{
    return (bytes + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;
}

/* The struct and its arrays share one block, and the arrays start on cache lines. */
static carom_status send(gpu_call *call, const carom_shape *shape, void **block)
{
    resident_shape copy;
    shape_arrays arrays;
    copy_struct(shape, &copy, &arrays);
    const size_t first = padded(sizeof copy) + GPU_BLOCK_OFFSET;
    size_t bytes = first;
    for (size_t i = 0; i < arrays.count; i++)
        bytes += padded(crm_block_size(block_in(arrays.fields[i])));
    TRY(crm_gpu_keep(call, bytes, 1, block));

    char *next = (char *)*block + first;
    for (size_t i = 0; i < arrays.count; i++) {
        const void *array = block_in(arrays.fields[i]);
        if (!array) continue;
        TRY(crm_cuda_copy(call->queue, next, array, crm_block_size(array)));
        memcpy(arrays.fields[i], &next, sizeof next);
        next += padded(crm_block_size(array));
    }
    if (shape->type == CAROM_CONVEX)
        copy.as.convex.hull.skin = &((resident_shape *)*block)->as.convex.skin;
    /* Once the copy is listed, other streams may read it. */
    return crm_gpu_fetch(call, *block, &copy, sizeof copy);
}

static const resident_shape *copy_on(int device, const shape_copy *copy)
{
    while (copy && copy->device != device) copy = copy->next;
    return copy ? copy->block : NULL;
}

carom_status crm_gpu_resident(gpu_call *call, const carom_shape *shape,
                              const resident_shape **resident)
{
    /* The copies are no part of a shape's value. */
    ATOMIC(shape_copy *) *copies = &((carom_shape *)shape)->copies;
    shape_copy *known = atomic_load_explicit(copies, memory_order_acquire), *made = NULL;
    if ((*resident = copy_on(call->queue.device, known))) return CAROM_OK;

    TRY(ALLOCATE(made, 1));
    *made = (shape_copy){known, call->queue.device, NULL};
    const carom_status status = send(call, shape, &made->block);
    /* Another thread may have been quicker. */
    while (status == CAROM_OK && !(*resident = copy_on(made->device, made->next))) {
        if (!atomic_compare_exchange_weak(copies, &made->next, made)) continue;
        *resident = made->block;
        return CAROM_OK;
    }
    carom_free(made->block);
    carom_free(made);
    return status;
}

carom_view crm_view_of_shapes(const carom_posed_shapes *side)
{
    return side->shapes ? (carom_view){side->shapes, sizeof(void *), CAROM_U64}
                        : (carom_view){&side->shape, 0, CAROM_U64};
}

carom_status crm_gpu_view_of_shapes(gpu_call *call, carom_view *shapes, size_t count)
{
    bool held = false;
    TRY(crm_gpu_holds(call, shapes->data, sizeof(void *), "shapes", &held));
    if (held) return CAROM_OK;
    if (shapes->stride == 0) count = 1;
    const resident_shape **residents = NULL;
    TRY(crm_host_scratch(call, count, sizeof(void *), &residents));
    for (size_t row = 0; row < count; row++) {
        const carom_shape *shape = pointer_in_row(*shapes, row);
        residents[row] = NULL;
        if (shape) TRY(crm_gpu_resident(call, shape, &residents[row]));
    }
    return crm_gpu_send(call, residents, count, sizeof(void *), &shapes->data);
}
