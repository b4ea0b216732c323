/* The surface of a union of solids.
 *
 * Two shapes that are apart are measured by their parts, as those were given. Only within a union
 * does it matter that some faces are buried. For that it keeps its *boundary*: a mesh of those
 * pieces of the parts' triangles that have material on one side alone, and of the sheets that are
 * outside. It has the union's centre, and its `blur` is how far it may stand out of the union. */
#ifndef CAROM_SHAPE_UNION_BOUNDARY_H
#define CAROM_SHAPE_UNION_BOUNDARY_H

#include "shape/mesh/mesh.h"
#include "shape/nearest.h"
#include "shape/ray.h"

/* Parts of a union's size. Faces that are nearer each other than the first are flush, and a file's
 * rounding may widen that up to the second. */
#define FLUSH_GAP 1e-6
#define WIDEST_FLUSH_GAP 1e-4

static inline double crm_flush_gap(const triangle_mesh *mesh, double size)
{
    return scalar_clamp(16 * mesh->rounding, FLUSH_GAP * size, WIDEST_FLUSH_GAP * size) +
           2 * mesh->crack_width + ROUNDINGS(16) * norm(mesh->shape.centre);
}

typedef struct union_parts {
    triangle_mesh *mesh; /* With its tree, `shells`, `roles` and `layers`. */
    uint32_t shell_count;
    /* Optional, where a shell may lie against itself: for each triangle, a label for a part of its
     * shell that does not. */
    const uint32_t *patches;
    double flush;
} union_parts;

/* Marks the triangles that are `covered`, and leaves `*boundary` NULL if none is. Its `sources`
 * hold the mesh's triangles, caps included, and its `crack_width` is the flush gap. */
carom_status crm_find_boundary(carom_context *context, const union_parts *parts,
                               triangle_mesh **boundary);

/* Corrects what the parts have answered for a point, or for a ray at the union `whole`. */
nearest_point crm_nearest_on_boundary(const triangle_mesh *boundary, vec3 point,
                                      nearest_point of_parts);
ray_hit crm_hit_on_boundary(const carom_shape *whole, const triangle_mesh *boundary,
                            const ray_probe *ray, ray_hit of_parts);

#endif
