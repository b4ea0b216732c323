/* The triangles of two meshes that come close. */
#ifndef CAROM_QUERY_MIDPHASE_MESH_PAIR_H
#define CAROM_QUERY_MIDPHASE_MESH_PAIR_H

#include "query/pair.h"
#include "shape/mesh/mesh.h"

/* Points are in the pair's frame. The distance is within the pair's error of the true one. */
typedef struct triangle_gap {
    uint32_t a, b;
    double distance;
    vec3 point_a, point_b;
} triangle_gap;

typedef struct triangle_search triangle_search;

struct triangle_search {
    /* Told of each pair whose distance is at most `reach`. It may shorten the reach, and a negative
     * one ends the search. */
    carom_status (*visit)(triangle_search *search, const triangle_gap *gap);
    double reach;
    bool nearest_first; /* Worth its cost if the reach is going to shrink. */
    /* Optional, and only if the reach is the pair's error. It is then told instead of `visit` of
     * the pairs that clearly cross, which saves finding their points. */
    carom_status (*crossed)(triangle_search *search, uint32_t a, uint32_t b);
};

DECLARE_KERNEL(carom_status, crm_search_triangles, const shape_pair *pair, triangle_search *search);

/* Adds the bounds and a normal, which is accurate unless the triangles meet. */
convex_gap crm_gap_of_triangles(const shape_pair *pair, const triangle_gap *triangles);

#endif
