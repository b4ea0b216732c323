/* Rays against a level set. A part that is too thin for the zero surface is known only by its fine
 * points, and a ray that meets it passes within a cell of one. */
#include "shape/level_set/level_set.h"
#include "shape/mesh/probe/surface.h"

/* In cells. A fine point that is nearer than this to the ray's hit on the surface, or to its start,
 * belongs to that. */
static const double NEAR_HIT = 2, NEAR_START = 1;

typedef struct fine_search {
    const level_set_shape *field;
    const ray_probe *ray;
    double distance;
} fine_search;

static carom_status pass_fine_point(void *data, uint32_t item, double *reach)
{
    fine_search *search = data;
    const double cell = search->field->parts.grid.cell;
    const vec3 offset = sub(fine_point(search->field, item), search->ray->start);
    const double distance = dot(offset, search->ray->direction);
    if (distance > 0 && distance < *reach && norm(offset) > NEAR_START * cell &&
        norm(along(offset, search->ray->direction, -distance)) <= cell + search->ray->thickness)
        *reach = search->distance = distance;
    return CAROM_OK;
}

void crm_level_set_rays(const carom_shape *shape, const ray_probe *rays, unsigned count,
                        ray_hit *hits)
{
    const level_set_shape *field = as_level_set(shape);
    const double cell = field->parts.grid.cell;
    crm_surface_rays(&field->mesh, rays, count, hits);
    for (unsigned i = 0; i < count && field->parts.fine_points.count > 0; i++) {
        const ray_probe *ray = &rays[i];
        fine_search search = {field, ray, INFINITY};
        double reach = scalar_min(hits[i].distance - NEAR_HIT * cell, ray->length);
        if (reach < 0) continue;
        (void)crm_aabb_tree_along(&field->fine_tree, ray->start, ray->direction,
                                  cell + ray->thickness, &reach, pass_fine_point, &search);
        if (search.distance == INFINITY) continue;
        const vec3 point = along(ray->start, ray->direction, search.distance);
        /* The grid knows the way to such a part from just before it. */
        const nearest_point before =
            crm_probe_point(shape, (point_probe){along(point, ray->direction, -NEAR_HIT * cell),
                                                 INFINITY, PROBE_FIELD});
        if (before.distance > 0)
            hits[i] = (ray_hit){search.distance, point,
                                dot(before.gradient, ray->direction) < 0 ? before.gradient
                                                                         : negated(ray->direction),
                                CAROM_NO_INDEX, CAROM_NO_INDEX};
    }
}
