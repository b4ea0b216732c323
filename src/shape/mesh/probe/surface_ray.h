/* Which triangle of a mesh or a hull a ray meets first. */
#ifndef CAROM_SHAPE_MESH_PROBE_SURFACE_RAY_H
#define CAROM_SHAPE_MESH_PROBE_SURFACE_RAY_H

#include "shape/mesh/probe/surface.h"

/* How far beside a ray a hit may lie, and how far beyond its end one may rank, in units of its
 * thickness plus the width of the mesh's cracks. */
enum { TUBE_REACH = 2, RANK_REACH = 32 };

typedef struct triangle_hit {
    double depth; /* Infinite for a miss. */
    /* The depth, but at one place a way in goes before a way out, and both before a graze. */
    double rank;
    uint32_t triangle;
} triangle_hit;

static inline triangle_hit no_triangle_hit(void)
{
    return (triangle_hit){INFINITY, INFINITY, 0};
}

/* `outwards` is positive where the ray leaves a solid. */
static inline double rank_of_crossing(double depth, double outwards, double thickness)
{
    return depth + 8 * (outwards > 0) * thickness;
}

/* Ties go to the earlier triangle, so the answer does not depend on the order of a search. */
static inline bool comes_before(triangle_hit a, triangle_hit b)
{
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.triangle < b.triangle));
}

/* Such a mesh is out of the range of floats, and any triangle can stand for it. */
static inline bool is_speck(const triangle_mesh *mesh, const ray_probe *ray)
{
    return ray->thickness >= mesh->shape.radius;
}

triangle_hit crm_ray_at_triangle(const triangle_mesh *mesh, const ray_probe *ray,
                                 uint32_t triangle);

/* The first of those over the whole mesh, for a ray whose length is not negative. */
triangle_hit crm_first_triangle(const triangle_mesh *mesh, const ray_probe *ray);

/* crm_surface_rays() for many rays. Each gets the bits that it would alone. */
DECLARE_KERNEL(void, crm_mesh_first_hits, const triangle_mesh *mesh, const ray_probe *rays,
               unsigned count, ray_hit *hits);

#endif
