/* The operations of a convex hull. */
#include "shape/ops.h"

#include "bounds/volumes/point_set.h"
#include "carom/convex.h"
#include "shape/convex_shape.h"
#include "shape/mesh/probe/surface.h"

static void clear(carom_shape *shape)
{
    convex_hull *made = (convex_hull *)shape;
    crm_hull_skin_free(made->skin);
    crm_hull_free(&made->outline);
    crm_hull_free(&made->flattened);
    crm_support_map_free(&made->flattened_map);
    carom_free(made->centred);
    crm_support_map_free(&made->base.body.hull);
}

static size_t memory(const carom_shape *shape)
{
    const convex_hull *made = as_convex_hull(shape);
    return crm_block_bytes(made) + crm_hull_memory(&made->outline) +
           crm_hull_skin_memory(made->skin) + crm_block_bytes(made->centred) +
           crm_support_map_memory(&made->base.body.hull) + crm_hull_memory(&made->flattened) +
           crm_support_map_memory(&made->flattened_map);
}

static vec3 find_farthest(const carom_shape *shape, vec3 from)
{
    const hull *solid = &as_convex_hull(shape)->outline;
    const point_set vertices = {
        .points = solid->vertices, .count = solid->vertex_count, .origin = shape->centre};
    return crm_point_set_farthest(&vertices, from);
}

static carom_status measure(const carom_shape *shape, material *whole)
{
    const hull *solid = &as_convex_hull(shape)->outline;
    shell_sums sums = {0};
    for (uint32_t i = 0; i < solid->face_count; i++) {
        const uint32_t *c = solid->corners + solid->faces[i].first;
        for (uint32_t k = 2; k < solid->faces[i].count; k++)
            crm_sum_triangle(&sums, solid->vertices, (uint32_t[]){c[0], c[k - 1], c[k]},
                             solid->dimension == 3);
    }
    *whole = crm_shell_material(&sums, shape);
    whole->area /= 2; /* A flat hull has its area on both sides. */
    return CAROM_OK;
}

/* `away` leads from the nearest point of the boundary. Going on that way, a point outside only gets
 * farther from a convex shape, while one inside must meet the boundary again. That holds however
 * thin the hull is, where the heights above its faces would be lost in rounding. */
static bool hull_contains(const carom_shape *shape, vec3 point, vec3 away)
{
    const double rounding = RAY_ROUNDING * shape->radius;
    if (as_convex_hull(shape)->outline.dimension < 3 ||
        dot(sub(point, core_support(body_of(shape), away)), away) > rounding)
        return false;
    ray_hit hit;
    crm_surface_rays(as_convex_hull(shape)->skin, &(ray_probe){point, away, INFINITY, rounding}, 1,
                     &hit);
    return hit.distance < INFINITY;
}

static void find_nearest(const carom_shape *shape, const point_probe *probes, unsigned count,
                         nearest_point *found)
{
    crm_surface_points(shape, as_convex_hull(shape)->skin, hull_contains, probes, count, found);
}

static void cast_rays(const carom_shape *shape, const ray_probe *rays, unsigned count,
                      ray_hit *hits)
{
    crm_surface_rays(as_convex_hull(shape)->skin, rays, count, hits);
}

static carom_status tessellate(const carom_shape *shape, tessellation *out)
{
    const convex_hull *solid = as_convex_hull(shape);
    for (uint32_t f = 0; f < solid->outline.face_count; f++) {
        const hull_face *face = &solid->outline.faces[f];
        const uint32_t first = (uint32_t)out->vertices.count;
        for (uint32_t k = 0; k < face->count; k++) {
            TRY(crm_draw_vertex(out, solid->centred[solid->outline.corners[face->first + k]]));
            if (k >= 2) TRY(crm_draw_triangle(out, first, first + k - 1, first + k));
        }
    }
    return CAROM_OK;
}

static void save(const carom_shape *shape, record_writer *out)
{
    const hull *solid = &as_convex_hull(shape)->outline;
    put_u32(out, solid->vertex_count);
    put_doubles(out, solid->vertices, 3 * (size_t)solid->vertex_count);
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    uint32_t count = 0;
    TRY(take_rows(in, 3, sizeof(double), &count, &in->arrays[0]));
    return carom_convex_build(in->context, carom_view_f64(in->arrays[0], 3), count, shape);
}

const shape_ops crm_hull_ops = {
    CONVEX_OPS,
    .type = CAROM_CONVEX,
    .name = "convex hull",
    .keyword = "convex",
    .clear = clear,
    .memory = memory,
    .farthest = find_farthest,
    .measure = measure,
    .points = find_nearest,
    .rays = cast_rays,
    .face = crm_hull_face,
    .tessellate = tessellate,
    .save = save,
    .load = load,
};
