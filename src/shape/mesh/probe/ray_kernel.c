/* Finds the triangles along rays, in floats. */
#include "bounds/bvh/obb_descent.h"
#include "shape/mesh/mesh.h"

/* Lengths are in the tree's unit. */
typedef struct ray_search {
    float start[3], direction[3], thickness;
    /* Triangles are sheared until the ray runs along the axis that it follows most, which comes
     * last in `axes`. That lengthens no coordinate of an offset by more than half. */
    unsigned axes[3];
    float slopes[2], origins[2];
    double slack, scale;
    const triangle_mesh *mesh;
    mesh_ray *ray;
    item_visitor *visit;
} ray_search;

LANE_INLINE floats entries(const void *searches, unsigned which, const obb_lanes *boxes)
{
    const ray_search *search = (const ray_search *)searches + which;
    float_mask meets;
    const floats entry =
        obb_ray_entry(boxes, fvec3_of_floats(search->start), fvec3_of_floats(search->direction),
                      floats_splat(search->thickness), floats_splat(NEVER), &meets);
    return lane_select(meets, entry, floats_splat(NEVER));
}

LANE_INLINE floats coordinates(const float_block *block, unsigned axis, unsigned at)
{
    return floats_load((const float *)((const char *)block + axis * sizeof block->x) + at);
}

/* Looking along the ray, keeps the triangles that come within its thickness of it. */
LANE_INLINE unsigned triangles_near(void *searches, unsigned which, tree_node node)
{
    const ray_search *search = (const ray_search *)searches + which;
    const float_block *corners = search->mesh->leaves[node_index(node)].corners;
    const floats thickness = floats_splat(1.5F * search->thickness);
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        floats seen[2][3], low[2], high[2], sides[3];
        for (int k = 0; k < 2; k++) {
            for (int i = 0; i < 3; i++)
                seen[k][i] = lane_mul_add(
                    coordinates(&corners[i], search->axes[2], at), floats_splat(-search->slopes[k]),
                    coordinates(&corners[i], search->axes[k], at) - search->origins[k]);
            low[k] = lane_min(lane_min(seen[k][0], seen[k][1]), seen[k][2]);
            high[k] = lane_max(lane_max(seen[k][0], seen[k][1]), seen[k][2]);
        }
        for (int i = 0; i < 3; i++)
            sides[i] = lane_mul_add(seen[0][i], seen[1][(i + 1) % 3],
                                    -(seen[1][i] * seen[0][(i + 1) % 3]));
        const floats doubt = thickness * ((high[0] - low[0]) + (high[1] - low[1]) + thickness);
        const floats least = lane_min(lane_min(sides[0], sides[1]), sides[2]);
        const floats most = lane_max(lane_max(sides[0], sides[1]), sides[2]);
        const floats beside = lane_max(lane_max(low[0], low[1]), -lane_min(high[0], high[1]));
        bits |= floats_bits(lane_at_most(lane_min(-least, most), doubt) &
                            lane_at_most(beside, thickness))
                << at;
    }
    return bits;
}

LANE_INLINE void foresee(const void *searches, unsigned which, tree_node node, unsigned lane)
{
    prefetch_triangle(((const ray_search *)searches)[which].mesh, node, lane);
}

LANE_INLINE float limit_of(const ray_search *search)
{
    const double reach = search->ray->reach;
    return reach < 0
               ? -1
               : (float)scalar_clamp((reach + search->slack) * search->scale, LEAST_LIMIT, 1e30);
}

LANE_INLINE float visit_triangles(void *searches, unsigned which, tree_node node, unsigned lanes)
{
    const ray_search *search = (const ray_search *)searches + which;
    mesh_ray *ray = search->ray;
    FOR_EACH_BIT (lane, lanes) {
        const uint32_t triangle = search->mesh->leaves[node_index(node)].triangles[lane];
        if (ray->reach >= 0) ray->status = search->visit(ray->data, triangle, &ray->reach);
        if (ray->status != CAROM_OK) ray->reach = -1;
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
        search->axes[k] = axes[k];
    }
    const double inverse = 1 / d[axes[2]];
    for (int k = 0; k < 2; k++) {
        const double slope = d[axes[k]] * inverse;
        search->slopes[k] = (float)slope;
        search->origins[k] = (float)(s[axes[k]] - slope * s[axes[2]]);
    }
}

void KERNEL(crm_mesh_along_rays)(const triangle_mesh *mesh, mesh_ray *rays, unsigned count,
                                 item_visitor *visit)
{
    ray_search searches[MAX_BUNDLE];
    float limits[MAX_BUNDLE];
    const double scale = 1 / mesh->tree.unit;
    for (unsigned i = 0; i < count; i++) {
        ray_search *search = &searches[i];
        limits[i] = -1;
        rays[i].status = CAROM_OK;
        if (rays[i].reach < 0) {
            *search = (ray_search){.mesh = mesh, .ray = &rays[i], .visit = visit};
            continue;
        }
        aim(search, scaled(rays[i].start, scale), rays[i].direction);
        search->slack = FLOAT_SLACK * (mesh->shape.radius + norm(rays[i].start));
        search->thickness = (float)((rays[i].thickness + search->slack) * scale);
        search->scale = scale;
        search->mesh = mesh;
        search->ray = &rays[i];
        search->visit = visit;
        limits[i] = limit_of(search);
    }
    descend(
        &mesh->tree,
        (descent_steps){entries, triangles_near, foresee, visit_triangles, corners_in_leaves(mesh)},
        searches, count, limits);
}

carom_status KERNEL(crm_mesh_along_ray)(const triangle_mesh *mesh, vec3 start, vec3 direction,
                                        double thickness, double *reach, item_visitor *visit,
                                        void *data)
{
    mesh_ray ray = {start, direction, thickness, *reach, data, CAROM_OK};
    KERNEL(crm_mesh_along_rays)(mesh, &ray, 1, visit);
    *reach = ray.reach;
    return ray.status;
}
