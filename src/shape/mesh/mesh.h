/* The inside of a mesh, and the steps that build one. */
#ifndef CAROM_SHAPE_MESH_MESH_H
#define CAROM_SHAPE_MESH_MESH_H

#include "bounds/bvh/aabb_tree.h"
#include "bounds/bvh/obb_tree.h"
#include "carom/mesh.h"
#include "shape/shape.h"

#include <assert.h>

typedef struct mesh_triangle {
    uint32_t corners[3];
} mesh_triangle;

/* Up to BLOCK triangles. Unused lanes repeat the first. */
typedef struct mesh_leaf {
    float_block corners[3]; /* In the tree's floats. */
    uint32_t vertices[3][BLOCK];
    uint32_t triangles[BLOCK];
} mesh_leaf;

/* How a triangle counts when a ray asks whether a point is inside, and how it meets the others. */
typedef struct triangle_role {
    /* 1 if its normal points out of the material, -1 if into it. 0 if its shell is one-sided, so
     * that only the parity of crossings has a meaning, or is a sheet, which no cap closes. */
    int8_t facing;
    int8_t weight; /* In the winding number of the surface whose boundary is `rims`. */
    /* A direction in which an edge or a vertex is nearest to something belongs to the triangle
     * there whose normal is nearest. It is within `spread` times SPREAD_UNIT of that normal, and
     * leans over edge k by at most BENDS[bend_k]. */
    uint8_t spread;
    uint8_t bend_0 : 4, bend_1 : 4, bend_2 : 4;
    bool borders_crack : 1; /* It has a neighbour with which it shares no edge. */
    bool spare : 1;         /* It repeats another, or has no area, and so bounds nothing. */
    bool covered : 1;       /* Some of it is not on the `boundary`. */
} triangle_role;

/* A distance between two unit vectors. */
#define SPREAD_UNIT (1.0 / 128)

/* Slopes. The last stands for any. */
enum { SHARP_BEND = 15 };
static const float BENDS[SHARP_BEND + 1] = {0.01F,  0.02F, 0.03F, 0.045F, 0.065F, 0.09F,
                                            0.125F, 0.18F, 0.25F, 0.35F,  0.5F,   0.7F,
                                            1.05F,  1.6F,  3,     1e9F};

/* An edge around a hole. */
typedef struct rim_edge {
    uint32_t from, to;
} rim_edge;

/* What a triangle of a boundary is a piece of, as a result names that. */
typedef struct triangle_source {
    uint32_t part, triangle;
} triangle_source;

typedef struct triangle_mesh {
    carom_shape shape;
    carom_mesh_info info;
    vec3 *vertices;           /* Distinct and all in use, with the coordinates as given. */
    mesh_triangle *triangles; /* In the order given, and then the caps. */
    /* A solid's holes are spanned by *caps*: triangles like any other, but which `info` does not
     * count and which no result names. */
    uint32_t cap_count;
    /* Where cracks were closed: the given triangles with one vertex for all those that were merged,
     * so that they enclose a volume. Otherwise NULL. */
    mesh_triangle *faces;

    obb_tree tree;
    mesh_leaf *leaves;

    /* For each given triangle, and for the caps too until the build ends. After that it is NULL if
     * there is only one shell. */
    uint32_t *shells;
    /* For each triangle, twice its shell's place in an order where each shell is followed by its
     * voids, plus one for a void. CAROM_NO_INDEX for a sheet. NULL if all would be 0. */
    uint32_t *layers;
    /* For each given triangle, a word. If those along a ray do not cancel, it starts within a
     * closed surface that may be a part. NULL unless parts share edges and cannot be told apart. */
    uint64_t *cycles;
    /* A triangle of each connected piece, voids included. If no surface comes between, then all of
     * a piece is inside another shape or none of it is. */
    LIST(uint32_t) pieces;
    triangle_role *roles;
    /* For each *corner*, which is 3 times a triangle plus 0 to 2, the next at the same vertex. They
     * form rings. Only a mesh that gives contacts has them. */
    uint32_t *fans;
    double rounding;    /* How far its file may have moved a coordinate, once that is scaled. */
    double crack_width; /* The widest gap that was ignored. */
    /* Of a filled mesh whose winding number may reach one half outside the caps; else empty. */
    LIST(rim_edge) rims;

    /* Where shells touch or overlap, the surface of their union; see shape/union/boundary.h. */
    struct triangle_mesh *boundary;
    triangle_source *sources; /* Of a mesh that is such a surface: for each triangle. */

    /* Of a solid that is convex, or all but; otherwise NULL. It has the same centre. */
    carom_shape *hull;
    /* Parts by which that must shrink towards its inner point: to lie within the mesh, which moves
     * no point by more than `dent`; and to lie behind every triangle's plane, which may be 1. */
    double to_inside, to_kernel, dent;
} triangle_mesh;

static inline const triangle_mesh *as_mesh(const carom_shape *shape)
{
    assert(shape->kind == KIND_MESH);
    return (const triangle_mesh *)shape;
}

/* The length of `triangles` and `roles`. */
static inline uint32_t triangles_with_caps(const triangle_mesh *mesh)
{
    return mesh->info.triangles + mesh->cap_count;
}

/* The index by which a result names a triangle: CAROM_NO_INDEX for a cap or in a level set. */
static inline uint32_t given_triangle(const triangle_mesh *mesh, uint32_t triangle)
{
    return triangle < mesh->info.triangles && mesh->shape.type == CAROM_MESH ? triangle
                                                                             : CAROM_NO_INDEX;
}

/* The mesh whose triangles all lie on the outside of this one's material. */
static inline const triangle_mesh *outside_of(const triangle_mesh *mesh)
{
    return mesh->boundary ? mesh->boundary : mesh;
}

static inline vec3 centred_vertex(const triangle_mesh *mesh, uint32_t vertex)
{
    return sub(mesh->vertices[vertex], mesh->shape.centre);
}

static inline void centred_corners(const triangle_mesh *mesh, uint32_t triangle, vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = centred_vertex(mesh, mesh->triangles[triangle].corners[i]);
}

static inline uint32_t corner_vertex(const triangle_mesh *mesh, uint32_t corner)
{
    return mesh->triangles[corner / 3].corners[corner % 3];
}

/* In the same triangle. */
static inline uint32_t corner_after(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* Runs a statement for each corner at the vertex of `entry`, which comes last. */
#define FOR_EACH_IN_FAN(corner, mesh, entry)                                                       \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): it is declared. */                              \
    for (uint32_t corner = (mesh)->fans[entry]; (corner) != CAROM_NO_INDEX;                        \
         (corner) = (corner) == (entry) ? CAROM_NO_INDEX : (mesh)->fans[corner])

static inline const uint32_t *face_corners(const triangle_mesh *mesh, uint32_t triangle)
{
    return (mesh->faces && triangle < mesh->info.triangles ? mesh->faces
                                                           : mesh->triangles)[triangle]
        .corners;
}

static inline leaf_points corners_in_leaves(const triangle_mesh *mesh)
{
    return (leaf_points){mesh->leaves, sizeof *mesh->leaves, 3};
}

/* Asks the memory for one triangle of a leaf, without waiting for it. */
LANE_INLINE void prefetch_triangle(const triangle_mesh *mesh, tree_node node, unsigned lane)
{
    const mesh_leaf *leaf = &mesh->leaves[node_index(node)];
    for (int k = 0; k < 3; k++) prefetch(&mesh->vertices[leaf->vertices[k][lane]].y);
    prefetch(&mesh->triangles[leaf->triangles[lane]].corners[1]);
    if (mesh->roles) prefetch(&mesh->roles[leaf->triangles[lane]]);
}

/* Twice the area, along the normal. */
static inline vec3 area_vector(const vec3 corners[3])
{
    return cross(sub(corners[1], corners[0]), sub(corners[2], corners[0]));
}

/* Whether two corners are one vertex. */
static inline bool is_collapsed(mesh_triangle triangle)
{
    const uint32_t *c = triangle.corners;
    return c[0] == c[1] || c[1] == c[2] || c[2] == c[0];
}

extern const shape_ops crm_mesh_ops;

void crm_mesh_clear(triangle_mesh *mesh);
size_t crm_mesh_memory(const triangle_mesh *mesh);

typedef struct mesh_arrays {
    carom_view vertices, triangles;
    size_t vertex_count, triangle_count;
    vec3 scale;
    double rounding; /* Before scaling. */
    bool disjoint;   /* The shells are known not to overlap. */
} mesh_arrays;

/* For a zeroed mesh. After a failure it can only be freed. */
carom_status crm_mesh_build(carom_context *context, triangle_mesh *mesh, const mesh_arrays *arrays,
                            carom_fill fill);

/* The steps of that, in order. */
carom_status crm_mesh_weld(triangle_mesh *mesh, const mesh_arrays *arrays);
carom_status crm_mesh_measure_bounds(triangle_mesh *mesh);
carom_status crm_mesh_find_solid(carom_context *context, triangle_mesh *mesh, bool disjoint);
carom_status crm_mesh_link_fans(triangle_mesh *mesh);

/* An optional step after those. */
carom_status crm_mesh_find_hull(carom_context *context, triangle_mesh *mesh);

/* Whether each edge has an even number of triangles, once the finest cracks are closed. Format 1 of
 * the saved shapes calls only such a mesh a solid. */
carom_status crm_mesh_is_even(const mesh_arrays *arrays, bool *even);

/* A part of finding the solid, since the tree must hold the caps, and voids are found with it. */
carom_status crm_mesh_build_tree(carom_context *context, triangle_mesh *mesh);

/* Visits the triangles that may come within `thickness` of a ray before `*reach`, roughly in order.
 * The start is measured from the mesh's centre, and is near the mesh. The direction is a unit. */
DECLARE_KERNEL(carom_status, crm_mesh_along_ray, const triangle_mesh *mesh, vec3 start,
               vec3 direction, double thickness, double *reach, item_visitor *visit, void *data);

DECLARE_KERNEL(shape_point, crm_mesh_support, const triangle_mesh *mesh, vec3 direction);

/* For each obb_slot, the one label of all the triangles under it, or CAROM_NO_INDEX. */
carom_status crm_label_slots(const triangle_mesh *mesh, const uint32_t *labels, uint32_t **slots);

/* A search for a mesh's self-intersections, caps included. */
typedef struct self_pairing {
    const triangle_mesh *mesh;
    /* If not NULL, only triangles of different shells are paired. From crm_label_slots(). */
    const uint32_t *slot_shells;
} self_pairing;

/* Appends the pairs in no particular order, each with its lower triangle first. */
carom_status crm_mesh_find_self_pairs(carom_context *context, self_pairing pairing,
                                      carom_index_pairs *pairs);

/* The same, for those whose earlier leaf is a child of the branches in a range. */
DECLARE_KERNEL(carom_status, crm_mesh_self_pairs, void *pairing, size_t begin, size_t end,
               carom_index_pairs *pairs);

#endif
