/* Finds the triangles along one ray, in floats. */
#include "bounds/bvh/obb_descent.h"
#include "shape/mesh/probe/ray_cull.h"

/* The floats are in the tree's unit. */
typedef struct ray_search {
    float start[3], direction[3];
    sheared_line line;
    double slack, scale, reach;
    const triangle_mesh *mesh;
    item_visitor *visit;
    void *data;
    carom_status status;
} ray_search;

LANE_INLINE floats entries(const void *searches, unsigned which, const obb_lanes *boxes)
{
    const ray_search *search = (const ray_search *)searches + which;
    float_mask meets;
    const floats entry =
        obb_ray_entry(boxes, fvec3_of_floats(search->start), fvec3_of_floats(search->direction),
                      floats_splat(search->line.thickness), floats_splat(NEVER), &meets);
    return lane_select(meets, entry, floats_splat(NEVER));
}

LANE_INLINE unsigned triangles_near(void *searches, unsigned which, tree_node node)
{
    const ray_search *search = (const ray_search *)searches + which;
    return triangles_near_line(search->mesh->leaves[node_index(node)].corners, &search->line);
}

LANE_INLINE float limit_of(const ray_search *search)
{
    const double limit = (search->reach + search->slack) * search->scale;
    return search->reach < 0 ? -1 : (float)scalar_clamp(limit, LEAST_LIMIT, FARTHEST_LIMIT);
}

LANE_INLINE float visit_triangles(void *searches, unsigned which, tree_node node, unsigned lanes)
{
    ray_search *search = (ray_search *)searches + which;
    FOR_EACH_BIT (lane, lanes) {
        const uint32_t triangle = search->mesh->leaves[node_index(node)].triangles[lane];
        if (search->reach >= 0)
            search->status = search->visit(search->data, triangle, &search->reach);
        if (search->status != CAROM_OK) search->reach = -1;
    }
    return limit_of(search);
}

LANE_INLINE void aim(ray_search *search, vec3 start, vec3 direction)
{
    static const unsigned turns[3][3] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}};
    const vec3 size = magnitudes(direction);
    const unsigned z_leads = size.z > scalar_max(size.x, size.y);
    const unsigned *axes = turns[2 * z_leads + ((size.y > size.x) & ~z_leads)];
    const double s[3] = {start.x, start.y, start.z}, d[3] = {direction.x, direction.y, direction.z};
    for (int k = 0; k < 3; k++) {
        search->start[k] = (float)s[k];
        search->direction[k] = (float)d[k];
        search->line.axes[k] = axes[k];
    }
    const double inverse = 1 / d[axes[2]];
    for (int k = 0; k < 2; k++) {
        const double slope = d[axes[k]] * inverse;
        search->line.slopes[k] = (float)slope;
        search->line.origins[k] = (float)(s[axes[k]] - slope * s[axes[2]]);
    }
}

carom_status KERNEL(crm_mesh_along_ray)(const triangle_mesh *mesh, vec3 start, vec3 direction,
                                        double thickness, double *reach, item_visitor *visit,
                                        void *data)
{
    if (*reach < 0) return CAROM_OK;
    ray_search search = {.slack = FLOAT_SLACK * (mesh->shape.radius + norm(start)),
                         .scale = 1 / mesh->tree.unit,
                         .reach = *reach,
                         .mesh = mesh,
                         .visit = visit,
                         .data = data};
    aim(&search, scaled(start, search.scale), direction);
    search.line.thickness = (float)((thickness + search.slack) * search.scale);
    const descent_steps steps = {
        .bounds = entries, .cull = triangles_near, .examine = visit_triangles};
    descend_alone(&mesh->tree, steps, &search, 0, limit_of(&search));
    *reach = search.reach;
    return search.status;
}
