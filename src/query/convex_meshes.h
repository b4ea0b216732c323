/* Meshes that are convex, or all but, as their hulls.
 *
 * A hull holds its mesh, so whatever parts the hulls parts the meshes. The rest of an answer is
 * taken only if it is proved of the triangles: by the mesh's `dent`, or because its points lie on
 * them. Otherwise the caller goes on as for any mesh. */
#ifndef CAROM_QUERY_CONVEX_MESHES_H
#define CAROM_QUERY_CONVEX_MESHES_H

#include "query/distance/separation.h"
#include "shape/mesh/mesh.h"

/* A part of a mesh's size: a dent that is lost in the accuracy of any answer. */
#define NO_DENT (FLAT_ACCURACY / 32)

/* The hull of a mesh whose dent is within a part of its size; otherwise the shape itself. */
static inline const carom_shape *hull_within(const carom_shape *shape, double part)
{
    if (shape->kind != KIND_MESH || !as_mesh(shape)->hull) return shape;
    return as_mesh(shape)->dent <= part * shape_size(shape) ? as_mesh(shape)->hull : shape;
}

static inline shape_pair hulls_within(const shape_pair *pair, double part)
{
    shape_pair hulls = *pair;
    hulls.a = hull_within(pair->a, part);
    hulls.b = hull_within(pair->b, part);
    return hulls;
}

/* Whether it has a mesh, and is two convex shapes once those are hulls. */
static inline bool has_convex_hulls(const shape_pair *pair)
{
    return pair_has(pair, KIND_MESH) && hull_within(pair->a, 1)->kind == KIND_CONVEX &&
           hull_within(pair->b, 1)->kind == KIND_CONVEX;
}

/* Names the triangle that is nearest to a point of a mesh's hull, and returns how far that is. */
double crm_name_triangle(const carom_shape *mesh, vec3 point, uint32_t *triangle);

/* The same for the contacts from `begin` on, on each side on which `hulls` differs from `pair`. */
void crm_name_contacts(const shape_pair *pair, const shape_pair *hulls,
                       carom_contact_list *contacts, size_t begin);

/* As crm_convex_distance(), for a pair that has_convex_hulls() and a goal whose `enough` is at
 * least 0. Returns whether `found` stands. */
bool crm_approach_by_hulls(const shape_pair *pair, const distance_goal *goal, bool with_points,
                           pair_distance *found);

/* As crm_separate(), for such a pair. If `*stands` is left false, `result` is as it was. */
carom_status crm_separate_by_hulls(const shape_pair *pair, double cutoff, pair_answer *result,
                                   bool *stands);

#endif
