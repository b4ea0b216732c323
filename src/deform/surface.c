/* Making a surface, and giving it positions. */
#include "deform/surface.h"

#include "base/options.h"
#include "base/view.h"
#include "query/time_of_impact/motion.h"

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

static carom_status read_paths(carom_surface *surface, carom_view before, carom_view after,
                               size_t count)
{
    moving_vertices *vertices = &surface->vertices;
    vertices->count = surface->least_count;
    if (!vertices->paths) TRY(ALLOCATE(vertices->paths, vertices->count));
    if (!vertices->floats) TRY(ALLOCATE(vertices->floats, vertices->count));
    for (size_t i = 0; i < count; i++) {
        const vertex_path path = {view_vector(before, i), 0, view_vector(after, i), 0};
        if (!vec3_in_range(path.before) || !vec3_in_range(path.after))
            return FAIL(CAROM_INVALID_INPUT,
                        "vertex %zu is not finite %s the step, or is beyond %g", i,
                        vec3_in_range(path.before) ? "after" : "before", CAROM_MAX_LENGTH);
        if (i < vertices->count) vertices->paths[i] = path;
    }
    return CAROM_OK;
}

static vec3 median_of(vec3 a, vec3 b, vec3 c)
{
    return highest(lowest(a, b), lowest(highest(a, b), c));
}

/* The origin lies among most of the vertices, so a few strays do not cost the rest their digits. */
static void make_floats(const feature_set *used, moving_vertices *vertices)
{
    const size_t count = used->features.count;
    const feature *features = used->features.items;
    vec3 samples[3];
    for (size_t i = 0; i < 3; i++)
        samples[i] = vertices->paths[features[(2 * i + 1) * count / 6].vertices[0]].before;
    const vec3 origin = median_of(samples[0], samples[1], samples[2]);
    vec3 farthest = vec3_splat(TINY_SQUARE);
    for (size_t i = 0; i < count; i++) {
        const vertex_path *path = &vertices->paths[features[i].vertices[0]];
        farthest = highest(farthest, highest(magnitudes(sub(path->before, origin)),
                                             magnitudes(sub(path->after, origin))));
    }
    const double scale = 1 / power_of_two_above(largest(farthest));
    vertices->frame = (float_frame){origin, scale};
    for (size_t i = 0; i < count; i++) {
        const uint32_t vertex = features[i].vertices[0];
        const vec3 a = scaled(sub(vertices->paths[vertex].before, origin), scale);
        const vec3 b = scaled(sub(vertices->paths[vertex].after, origin), scale);
        vertices->floats[vertex] = (float_path){
            {{(float)a.x, (float)a.y, (float)a.z}, {(float)b.x, (float)b.y, (float)b.z}}};
    }
}

carom_status carom_surface_move(carom_context *context, carom_surface *surface, carom_view before,
                                carom_view after, size_t count)
{
    REQUIRE(surface);
    surface->placed = false;
    if (!after.data) after = before;
    TRY(view_check(before, count, "before"));
    TRY(view_check(after, count, "after"));
    TRY(crm_check_vertex_count(surface, count));
    TRY(read_paths(surface, before, after, count));
    if (surface->least_count > 0) make_floats(&surface->sets[VERTICES], &surface->vertices);
    for (int i = 0; i < FEATURE_CLASSES; i++)
        TRY(crm_feature_tree_update(context, &surface->sets[i], &surface->vertices));
    surface->placed = true;
    return CAROM_OK;
}

carom_status crm_surface_query(carom_context *context, const carom_surface *surface,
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
