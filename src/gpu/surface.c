/* Giving a surface its positions on a GPU. Its trees are built anew for each step, which there
 * takes little longer than refitting them would. */
#include "gpu/surface.h"

#include "gpu/backend.h"
#include "gpu/tree.h"

static size_t count_in(const carom_surface *surface, int class_of)
{
    return surface->sets[class_of].features.count;
}

static size_t block_bytes(const carom_surface *surface)
{
    size_t bytes = surface->least_count * sizeof(vertex_path) + sizeof(surface_span);
    for (int i = 0; i < FEATURE_CLASSES; i++)
        bytes += count_in(surface, i) * (4 * sizeof(tree_box) + sizeof(feature));
    return bytes;
}

surface_arrays crm_surface_arrays(const carom_surface *surface)
{
    /* The span comes first, which puts the nodes and the paths on cache lines. */
    _Static_assert(sizeof(surface_span) == GPU_BLOCK_OFFSET, "see above");
    surface_arrays arrays = {.span = surface->copy.block};
    tree_box *nodes = (tree_box *)(arrays.span + 1);
    for (int i = 0; i < FEATURE_CLASSES; nodes += 4 * count_in(surface, i++))
        arrays.trees[i] = nodes;
    arrays.paths = (vertex_path *)nodes;
    feature *features = (feature *)(arrays.paths + surface->least_count);
    for (int i = 0; i < FEATURE_CLASSES; features += count_in(surface, i++))
        arrays.features[i] = features;
    return arrays;
}

static carom_status send_features(gpu_call *call, carom_surface *surface)
{
    surface_copy *copy = &surface->copy;
    if (copy->block && copy->device == call->queue.device) return CAROM_OK;
    carom_free(copy->block);
    *copy = (surface_copy){.device = HOST_MEMORY};
    TRY(crm_gpu_keep(call, block_bytes(surface), 1, &copy->block));
    const surface_arrays arrays = crm_surface_arrays(surface);
    for (int i = 0; i < FEATURE_CLASSES; i++)
        TRY(crm_gpu_fetch(call, arrays.features[i], surface->sets[i].features.items,
                          count_in(surface, i) * sizeof(feature)));
    copy->device = call->queue.device;
    return CAROM_OK;
}

static carom_status build_trees(gpu_call *call, const carom_surface *surface, move_job job)
{
    const surface_arrays arrays = crm_surface_arrays(surface);
    job.features = arrays.features[VERTICES];
    job.feature_count = (uint32_t)count_in(surface, VERTICES);
    if (job.feature_count == 0) return CAROM_OK;
    TRY(crm_find_surface_origin(call->queue, &job, 1));
    TRY(crm_span_vertices(call->queue, &job, job.feature_count));
    for (int i = 0; i < FEATURE_CLASSES; i++) {
        const size_t kept = call->scratch.count;
        const uint32_t count = (uint32_t)count_in(surface, i);
        if (count == 0) continue;
        job.features = arrays.features[i];
        TRY(SCRATCH(call, job.boxes, 2 * (size_t)count));
        TRY(crm_box_features(call->queue, &job, count));
        TRY(crm_gpu_tree(call, job.boxes, count, 2, arrays.trees[i]));
        TRY(crm_gpu_rewind(call, kept));
    }
    return CAROM_OK;
}

static carom_status move(gpu_call *call, carom_surface *surface, move_job job, size_t count)
{
    if (count > UINT32_MAX)
        return FAIL(CAROM_INVALID_INPUT, "%zu vertices are more than a GPU takes", count);
    TRY(send_features(call, surface));
    bool *held = &surface->copy.given_there;
    TRY(crm_gpu_view(call, &job.after, count, 3, "after", held));
    TRY(crm_gpu_view(call, &job.before, count, 3, "before", held));
    job.paths = crm_surface_arrays(surface).paths;
    job.span = crm_surface_arrays(surface).span;
    job.path_count = (uint32_t)surface->least_count;
    TRY(FILLED(call, job.first_invalid, 1, 0xff));
    TRY(crm_read_paths(call->queue, &job, (uint32_t)count));
    uint64_t invalid = 0;
    TRY(crm_gpu_fetch(call, &invalid, job.first_invalid, sizeof invalid));
    if (invalid != UINT64_MAX) return crm_refuse_vertex(invalid / 2, invalid % 2);
    return build_trees(call, surface, job);
}

carom_status crm_gpu_move_surface(carom_context *context, carom_surface *surface, carom_view before,
                                  carom_view after, size_t count)
{
    gpu_call call;
    TRY(crm_gpu_begin(context, &call));
    return crm_gpu_end(&call,
                       move(&call, surface, (move_job){.before = before, .after = after}, count));
}

carom_status crm_gpu_fetch_surface(const carom_surface *surface)
{
    gpu_call call;
    TRY(crm_gpu_begin_on(surface->copy.device, &call));
    return crm_gpu_end(&call, crm_gpu_fetch(&call, surface->vertices.paths,
                                            crm_surface_arrays(surface).paths,
                                            surface->least_count * sizeof(vertex_path)));
}
