/* The inside of a level set, or signed distance field (SDF). To other shapes and to rays it is a
 * mesh: its zero surface, and then a triangle without extent for each *fine point*. Those are
 * points of the source's boundary, put wherever that would otherwise be over a cell from the mesh.
 */
#ifndef CAROM_SHAPE_LEVEL_SET_LEVEL_SET_H
#define CAROM_SHAPE_LEVEL_SET_LEVEL_SET_H

#include "carom/level_set.h"
#include "shape/level_set/grid.h"
#include "shape/mesh/mesh.h"
#include "shape/nearest.h"
#include "shape/ray.h"

#include <assert.h>

/* Room for the widest band, on both sides of the most cells. */
enum { MAX_TILES = (CAROM_MAX_RESOLUTION + 2 * 64) / TILE + 1 };

/* What makes a level set. It starts zeroed. */
typedef struct level_set_parts {
    field_grid grid;
    LIST(vec3) fine_points; /* In cells. */
    uint32_t resolution, band;
    double error;
} level_set_parts;

typedef struct level_set_shape {
    triangle_mesh mesh;
    level_set_parts parts;
    aabb_tree fine_tree; /* Of the fine points, measured from the centre. */
} level_set_shape;

static inline vec3 fine_point(const level_set_shape *field, size_t index)
{
    const field_grid *grid = &field->parts.grid;
    return along(sub(grid->origin, field->mesh.shape.centre), field->parts.fine_points.items[index],
                 grid->cell);
}

static inline const level_set_shape *as_level_set(const carom_shape *shape)
{
    assert(shape->type == CAROM_LEVEL_SET);
    return (const level_set_shape *)shape;
}

/* It may take over the parts. `surface` is their contour, and is left with more. */
carom_status crm_level_set_create(carom_context *context, level_set_parts *parts, contour *surface,
                                  carom_shape **shape);

/* A mesh of a contour, in the grid's frame. */
carom_status crm_mesh_of_contour(carom_context *context, const field_grid *grid,
                                 const contour *surface, carom_shape **mesh);

void crm_level_set_parts_free(level_set_parts *parts);

extern const shape_ops crm_level_set_ops;

/* crm_probe_points() from the grid. */
void crm_sample_field(const level_set_shape *field, const point_probe *probes, unsigned count,
                      nearest_point *found);

/* The operation `rays`. */
void crm_level_set_rays(const carom_shape *shape, const ray_probe *rays, unsigned count,
                        ray_hit *hits);

/* What the grid alone says of a point's distance, without the error. Where it has no value, one
 * end is infinite. The point is measured from the shape's centre. */
typedef struct field_range {
    double least, most;
} field_range;

field_range crm_field_range(const level_set_shape *field, vec3 point);

#endif
