/* Solids made of tetrahedra. */
#ifndef CAROM_FIT_TETRAHEDRA_H
#define CAROM_FIT_TETRAHEDRA_H

#include "base/memory.h"
#include "carom/context.h"
#include "math/vector.h"

/* Its corners are right-handed: the first three run anticlockwise, as seen from the last. */
typedef struct tetrahedron {
    uint32_t corners[4];
} tetrahedron;

typedef LIST(tetrahedron) tetrahedron_list;

/* A node on a triangle of the surface. It has no motion of its own, but stays at the weighted sum
 * of three of the given vertices. */
typedef struct hanging_node {
    uint32_t vertices[3];
    uint32_t unused;
    double weights[3]; /* At least 0, and they add up to 1. */
} hanging_node;

typedef LIST(hanging_node) hanging_list;

/* Its nodes are numbered in this order: the given vertices, the inner ones, the hanging ones. */
typedef struct filling {
    LIST(vec3) inner;
    hanging_list hanging;
    tetrahedron_list tetrahedra;
    /* For each given vertex, the one that stands for it: itself, or the first of those that a crack
     * has parted from it. Only those take part. */
    uint32_t *twins;
    double volume; /* Of the solid itself, which the tetrahedra match only closely. */
} filling;

/* Fills the solid that some triangles bound, flawed or not, as carom_mesh_create() judges it. Each
 * vertex that a triangle uses has a twin that is a corner of a tetrahedron, or that a hanging node
 * of one depends on. The indices are in range, and the vertices finite. `made` starts zeroed; free
 * it even after a failure. It refuses a surface, by that name. */
carom_status crm_fill_with_tetrahedra(carom_context *context, const vec3 *vertices,
                                      uint32_t vertex_count, const uint32_t *triangles,
                                      uint32_t triangle_count, filling *made);

void crm_filling_free(filling *made);

static inline double six_volumes(const vec3 corners[4])
{
    return dot(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])),
               sub(corners[3], corners[0]));
}

/* Checks a caller's rows of four indices into finite vertices, and makes each right-handed. */
SHARED_API carom_status crm_read_tetrahedra(carom_view rows, size_t count, const vec3 *vertices,
                                            size_t vertex_count, tetrahedron_list *read);

/* For each vertex, the first that is at the same position. */
SHARED_API carom_status crm_find_twins(const vec3 *vertices, uint32_t count, uint32_t *twins);

/* Lists the faces that only one tetrahedron has, as rows of three corners that face outwards.
 * Corners with one twin count as one; `twins` may be NULL. `*corners` is for carom_free(). */
SHARED_API carom_status crm_skin_of_tetrahedra(const tetrahedron_list *all, const uint32_t *twins,
                                               uint32_t **corners, size_t *triangle_count);

#endif
