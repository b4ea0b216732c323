/* The triangles of two meshes that come close. */
#ifndef CAROM_QUERY_MIDPHASE_MESH_PAIR_H
#define CAROM_QUERY_MIDPHASE_MESH_PAIR_H

#include "query/dispatch.h"
#include "shape/mesh/mesh.h"

/* crm_visit_pieces() for two meshes. */
DECLARE_KERNEL(carom_status, crm_search_triangles, const shape_pair *pair, piece_search *search);

/* Adds the bounds and a normal, which is accurate unless the triangles meet. */
convex_distance crm_distance_of_triangles(const shape_pair *pair,
                                          const triangle_separation *triangles);

#endif
