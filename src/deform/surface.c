/* Making a surface, and giving it positions. */
#include "deform/surface.h"

#include "base/options.h"
#include "base/view.h"
#include "query/motion.h"

carom_status carom_surface_create(const carom_elements *elements, carom_surface **surface)
{
    REQUIRE(surface);
    *surface = NULL;
    REQUIRE(elements);
    carom_elements given;
    TRY(READ_OPTIONS(carom_elements, elements, &given));
    carom_surface *made = NULL;
    TRY(ALLOCATE_ZEROED(made, 1));
    const carom_status status = crm_list_features(&given, made);
    if (status == CAROM_OK)
        *surface = made;
    else
        carom_surface_destroy(made);
    return status;
}

void carom_surface_destroy(carom_surface *surface)
{
    if (!surface) return;
    for (int i = 0; i < FEATURE_CLASSES; i++) crm_feature_set_free(&surface->sets[i]);
    carom_free(surface->filters);
    carom_free(surface->vertices.paths);
    carom_free(surface->vertices.floats);
    carom_free(surface->copy.block);
    carom_free(surface);
}

size_t carom_surface_memory(const carom_surface *surface)
{
    if (!surface) return 0;
    size_t bytes = crm_block_bytes(surface) + crm_block_bytes(surface->filters) +
                   crm_block_bytes(surface->vertices.paths) +
                   crm_block_bytes(surface->vertices.floats);
    for (int i = 0; i < FEATURE_CLASSES; i++) bytes += crm_feature_set_memory(&surface->sets[i]);
    return bytes;
}

carom_status crm_check_vertex_count(const carom_surface *surface, size_t count)
{
    if (count >= surface->least_count) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "there are %zu vertices, but the elements use vertex %zu",
                count, surface->least_count - 1);
}

carom_status carom_surface_set_groups(carom_surface *surface, const uint64_t *groups,
                                      const uint64_t *masks, size_t count)
{
    REQUIRE(surface);
    vertex_filter *filters = NULL;
    if (groups || masks) {
        TRY(crm_check_vertex_count(surface, count));
        TRY(ALLOCATE(filters, surface->least_count));
        for (size_t i = 0; i < surface->least_count; i++)
            filters[i] = (vertex_filter){groups ? groups[i] : 1, masks ? masks[i] : UINT64_MAX};
    }
    carom_free(surface->filters);
    surface->filters = filters;
    return CAROM_OK;
}

carom_status crm_refuse_vertex(size_t index, bool after)
{
    return FAIL(CAROM_INVALID_INPUT, "vertex %zu is not finite %s the step, or is beyond %g", index,
                after ? "after" : "before", CAROM_MAX_LENGTH);
}

static carom_status make_room(carom_surface *surface)
{
    moving_vertices *vertices = &surface->vertices;
    vertices->count = surface->least_count;
    if (!vertices->paths) TRY(ALLOCATE(vertices->paths, vertices->count));
    return vertices->floats ? CAROM_OK : ALLOCATE(vertices->floats, vertices->count);
}

static void make_floats(const feature_set *used, moving_vertices *vertices)
{
    const size_t count = used->features.count;
    const feature *features = used->features.items;
    const vec3 origin = origin_among(features, count, vertices->paths);
    double farthest = LEAST_SPAN;
    for (size_t i = 0; i < count; i++)
        farthest = scalar_max(farthest,
                              farthest_on_path(&vertices->paths[features[i].vertices[0]], origin));
    const double scale = 1 / power_of_two_above(farthest);
    vertices->frame = (float_frame){origin, scale};
    for (size_t i = 0; i < count; i++) {
        const uint32_t vertex = features[i].vertices[0];
        const vec3 a = scaled(sub(vertices->paths[vertex].before, origin), scale);
        const vec3 b = scaled(sub(vertices->paths[vertex].after, origin), scale);
        vertices->floats[vertex] = (float_path){
            {{(float)a.x, (float)a.y, (float)a.z}, {(float)b.x, (float)b.y, (float)b.z}}};
    }
}

static carom_status fit_trees(carom_context *context, carom_surface *surface)
{
    if (surface->least_count > 0) make_floats(&surface->sets[VERTICES], &surface->vertices);
    for (int i = 0; i < FEATURE_CLASSES; i++)
        TRY(crm_feature_tree_update(context, &surface->sets[i], &surface->vertices));
    atomic_store(&surface->on_host, true);
    return CAROM_OK;
}

static carom_status move_on_host(carom_context *context, carom_surface *surface, carom_view before,
                                 carom_view after, size_t count)
{
    TRY(make_room(surface));
    for (size_t i = 0; i < count; i++) {
        const vertex_path path = {view_vector(before, i), 0, view_vector(after, i), 0};
        if (!vec3_in_range(path.before) || !vec3_in_range(path.after))
            return crm_refuse_vertex(i, vec3_in_range(path.before));
        if (i < surface->least_count) surface->vertices.paths[i] = path;
    }
    return fit_trees(context, surface);
}

static carom_status move(const gpu_backend *gpu, carom_context *context, carom_surface *surface,
                         carom_view before, carom_view after, size_t count)
{
    surface->placed = surface->copy.placed = false;
    atomic_store(&surface->on_host, false);
    if (!after.data) after = before;
    TRY(view_check(before, count, "before"));
    TRY(view_check(after, count, "after"));
    TRY(crm_check_vertex_count(surface, count));
    TRY((gpu ? gpu->move_surface : move_on_host)(context, surface, before, after, count));
    surface->placed = true;
    surface->copy.placed = gpu != NULL;
    return CAROM_OK;
}

carom_status crm_surface_move(carom_context *context, carom_surface *surface, carom_view before,
                              carom_view after, size_t count)
{
    return move(NULL, context, surface, before, after, count);
}

carom_status carom_surface_move(carom_context *context, carom_surface *surface, carom_view before,
                                carom_view after, size_t count)
{
    REQUIRE(surface);
    return move(crm_gpu_of(context), context, surface, before, after, count);
}

static carom_status fetch_positions(carom_surface *surface)
{
    if (atomic_load(&surface->on_host)) return CAROM_OK;
    TRY(make_room(surface));
    TRY(crm_gpu_backend()->fetch_surface(surface));
    return fit_trees(NULL, surface); /* A progress callback must not run under the lock. */
}

carom_status crm_fetch_surfaces(const surface_query *query)
{
    for (int i = 0; i < 2; i++) {
        /* Where the positions are kept is no part of a surface's value. */
        carom_surface *surface = (carom_surface *)query->surfaces[i];
        if (atomic_load(&surface->on_host)) continue;
        crm_lock(&surface->fetching);
        const carom_status status = fetch_positions(surface);
        crm_unlock(&surface->fetching);
        TRY(status);
    }
    return CAROM_OK;
}

carom_status crm_read_surface_query(carom_context *context, const carom_surface *surface,
                                    const carom_surface_options *options, surface_query *query)
{
    if (!surface) return FAIL(CAROM_INVALID_INPUT, "the surface is NULL");
    carom_surface_options *chosen = &query->options;
    TRY(READ_OPTIONS(carom_surface_options, options, chosen));
    TRY(crm_check_clearance(chosen->thickness, "thickness"));
    if (chosen->other && chosen->shape)
        return FAIL(CAROM_INVALID_INPUT, "test against a second surface or a shape, but not both");
    if (chosen->motion && !chosen->shape)
        return FAIL(CAROM_INVALID_INPUT, "there is a motion, but no shape");
    query->context = context;
    query->surfaces[0] = surface;
    query->surfaces[1] = chosen->other ? chosen->other : surface;
    query->within = query->surfaces[1] == surface;
    if (!surface->placed || !query->surfaces[1]->placed)
        return FAIL(CAROM_INVALID_INPUT, "the %ssurface has no positions yet",
                    surface->placed ? "other " : "");
    return CAROM_OK;
}

carom_status crm_surface_query(carom_context *context, const carom_surface *surface,
                               const carom_surface_options *options, surface_query *query)
{
    TRY(crm_read_surface_query(context, surface, options, query));
    return crm_fetch_surfaces(query);
}
