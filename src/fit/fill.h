/* The steps that fill a mesh with tetrahedra. Points are measured from the mesh's centre. */
#ifndef CAROM_FIT_FILL_H
#define CAROM_FIT_FILL_H

#include "base/parallel.h"
#include "fit/delaunay.h"
#include "shape/mesh/probe/surface.h"

typedef enum node_kind { NODE_GIVEN, NODE_INNER, NODE_HANGING } node_kind;

typedef struct fill_node {
    vec3 point;
    vec3 normal;       /* Out of the solid; zero for an inner node. */
    double clearance;  /* No surface is nearer than this. */
    hanging_node hang; /* Its vertices are nodes. */
    node_kind kind;
    uint32_t number;        /* In the result. It is known from the start for a given node. */
    uint32_t next_in_grid;  /* These two end with CAROM_NO_INDEX. */
    uint32_t next_opposite; /* Among the nodes that replace one across a gap. */
    uint32_t stands_for;    /* Of such a node: itself, or one that was already near it. */
} fill_node;

typedef struct filler {
    carom_context *context;
    const triangle_mesh *mesh;
    uint32_t *node_of_vertex; /* For each of the mesh's vertices. */
    uint32_t given_count;     /* Those nodes come first. */
    double area;              /* Of the solid shells. */
    double blur;              /* A point that is nearer the surface than this is on it. */
    double spacing;           /* Of the nodes, where the mesh is no finer. */
    size_t crowd;             /* The most surface nodes around a leaf of the octree. */
    size_t most_tetrahedra;

    LIST(fill_node) nodes;
    uint32_t *grid; /* A hash table of cubes, each with the latest surface node in it. */
    size_t grid_size;
    delaunay cells;              /* Its points are the frame's, and then the nodes. */
    tetrahedron_list tetrahedra; /* Their corners are nodes. */
} filler;

/* A part of the cube of its longest edge: six times the volume of a tetrahedron that has none. */
#define NO_VOLUME 1e-9

/* The cosine of the widest angle between the normals of nodes on one side of the solid. */
#define SAME_SIDE 0.3

/* A part of the volume over the area: how far the skin may stray from the surface. */
#define STRAY 0.02

static inline double stray_of(const filler *f)
{
    return STRAY * f->mesh->info.volume / f->area + f->blur;
}

static inline carom_status report_now_and_then(const filler *f, size_t done, size_t count)
{
    return done % 1024 ? CAROM_OK : crm_report_progress(f->context, (double)done / (double)count);
}

static inline void points_of(const filler *f, tetrahedron own, vec3 corners[4])
{
    for (int k = 0; k < 4; k++) corners[k] = f->nodes.items[own.corners[k]].point;
}

static inline uint32_t node_at_corner(const filler *f, uint32_t triangle, int corner)
{
    return f->node_of_vertex[f->mesh->triangles[triangle].corners[corner % 3]];
}

static inline void points_of_triangle(const filler *f, uint32_t triangle, vec3 corners[3])
{
    for (int k = 0; k < 3; k++) corners[k] = f->nodes.items[node_at_corner(f, triangle, k)].point;
}

/* The corner from which it runs to the next. */
static inline int longest_edge(const vec3 p[3])
{
    return largest_axis(
        vec3_of(squared(sub(p[1], p[0])), squared(sub(p[2], p[1])), squared(sub(p[0], p[2]))));
}

static inline bool bounds_material(const triangle_mesh *mesh, uint32_t triangle)
{
    return !mesh->roles[triangle].spare &&
           (mesh->cycles || !mesh->layers || mesh->layers[triangle] != CAROM_NO_INDEX);
}

static inline vec3 outward_normal(const triangle_mesh *mesh, uint32_t triangle)
{
    return scaled(triangle_normal(mesh, triangle), triangle_facing(mesh, triangle) < 0 ? -1 : 1);
}

/* The other kernels fuse products with sums, which would break ties differently. */
static inline shape_point foot_on(const triangle_mesh *mesh, vec3 point)
{
    shape_point foot;
    crm_mesh_closest_plain(mesh, &(point_probe){point, INFINITY, PROBE_UNSIGNED}, 1, &foot);
    return foot;
}

static inline fill_node plain_node(node_kind kind, vec3 point)
{
    return (fill_node){.point = point,
                       .kind = kind,
                       .number = CAROM_NO_INDEX,
                       .next_in_grid = CAROM_NO_INDEX,
                       .next_opposite = CAROM_NO_INDEX};
}

/* fill_nodes.c */

/* The distance to the outside of the solid, or 0 if that is at most `least`, itself at least the
 * blur. */
double crm_distance_beyond(const filler *f, vec3 point, double least);

/* The distance to the outside of the solid, which is negative in it and 0 within the blur. */
double crm_fill_distance(const filler *f, vec3 point);

/* The weights need not add up to 1. */
fill_node crm_hang_on(const filler *f, uint32_t triangle, const double weights[3]);

/* A hanging node at the nearest point of the solid's outside. */
fill_node crm_hang_near(const filler *f, vec3 point);

/* The nearest surface node within `reach` whose normal agrees with this one's, or CAROM_NO_INDEX.
 * It looks no farther than the spacing, and passes over a hanging node if the surface sags by
 * `most_sag` on the way to it. */
uint32_t crm_find_surface_node(const filler *f, const fill_node *own, double reach,
                               double most_sag);
carom_status crm_add_surface_node(filler *f, fill_node own);

/* Keeps the given nodes alone, in a grid of the present spacing. */
void crm_restart_nodes(filler *f);

/* fill_surface.c: starts again from the given nodes, and widens the spacing until the samples are
 * few. */
carom_status crm_place_hanging_nodes(filler *f);

/* fill_inside.c */
carom_status crm_place_inner_nodes(filler *f);

/* fill_carve.c: lists the tetrahedra that are in the solid, and adds the nodes that this takes. */
carom_status crm_carve_solid(filler *f);

/* fill_polish.c */

bool crm_has_volume(const vec3 corners[4]);

/* Moves inner nodes, and then drops the slivers that would still set the time step. */
carom_status crm_improve_tetrahedra(filler *f);

/* Adds a tetrahedron wherever the corners of a triangle are not yet joined by others. */
carom_status crm_attach_vertices(filler *f);

#endif
