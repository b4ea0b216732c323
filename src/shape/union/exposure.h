/* The steps that find which pieces of a union's triangles are on its outside. */
#ifndef CAROM_SHAPE_UNION_EXPOSURE_H
#define CAROM_SHAPE_UNION_EXPOSURE_H

#include "shape/union/boundary.h"

/* How a piece lies: 1 or -1 as a triangle's `facing` does, 0 for a sheet, or else this. */
enum { BURIED = 2 };

typedef struct plane {
    vec3 point, normal;
} plane;

static inline double height_of(vec3 point, plane over)
{
    return dot(sub(point, over.point), over.normal);
}

static inline aabb box_of_triangle(const vec3 corners[3])
{
    return aabb_with(aabb_with((aabb){corners[0], corners[0]}, corners[1]), corners[2]);
}

typedef struct exposure {
    const triangle_mesh *mesh;
    const uint32_t *labels; /* For each triangle. Two with one label do not cover each other. */
    uint32_t *slot_labels;
    double flush;
    bool has_patches;
    aabb *boxes; /* Of the shells. */
    aabb_tree tree;
    /* A small convex shell is known by its faces, which spares most rays and most cuts. */
    LIST(plane) faces;
    index_range *faces_of; /* For each shell; empty for any other. */
} exposure;

/* Fills in all from `boxes` on. */
carom_status crm_index_shells(carom_context *context, exposure *e, uint32_t count);

/* Whether some points, moved by `lift`, all lie in one of the convex shells. */
bool crm_in_convex_shell(const exposure *e, const vec3 *points, unsigned count, vec3 lift);

/* Whether both sides of a triangle must be tested, since its facing does not tell where the
 * material is. */
static inline bool is_in_doubt(const triangle_mesh *mesh, uint32_t triangle)
{
    return mesh->cycles || mesh->roles[triangle].facing == 0 ||
           (mesh->layers && mesh->layers[triangle] % 2);
}

/* How a triangle lies at one of its points, going by what is a flush gap off it. */
int crm_exposure_at(const exposure *e, uint32_t triangle, vec3 point, vec3 normal);

typedef LIST(uint32_t) triangle_indices;

/* Lists the triangles of other labels that may come within two flush gaps of a leaf. */
DECLARE_KERNEL(carom_status, crm_triangles_near_leaf, const exposure *e, obb_slot slot,
               triangle_indices *near);

typedef struct exposed_piece {
    vec3 corners[3]; /* From the centre. */
    uint32_t triangle;
    int facing;
} exposed_piece;

typedef LIST(exposed_piece) exposed_pieces;

/* What has become of a whole triangle, if it is not one of the ways in which a piece lies. */
enum { UNTOUCHED = 3, IN_PIECES = 4 };

/* For the triangles of the leaves in a range of slots: sets their `fates`, and appends the exposed
 * pieces of those that are IN_PIECES. */
carom_status crm_cut_triangles(const exposure *e, size_t begin, size_t end, int8_t *fates,
                               exposed_pieces *pieces);

#endif
