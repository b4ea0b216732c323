/* The one place that chooses a method for two shapes, by their kinds.
 *
 * A pair is first taken apart into *members* (members.h), which are no compounds, and those into
 * convex *pieces*: a convex shape, a triangle of a mesh, or a piece of a tube's curve. Verdict,
 * distance, depth, contacts and time of impact differ only in what they do with two pieces. */
#ifndef CAROM_QUERY_DISPATCH_H
#define CAROM_QUERY_DISPATCH_H

#include "query/pair.h"

/* Points are in the pair's frame. The distance is within the pair's error of the true one. */
typedef struct triangle_separation {
    uint32_t a, b;
    double distance;
    vec3 point_a, point_b;
} triangle_separation;

typedef struct piece_search piece_search;

/* A query puts this first in its own state. A whole shape is the piece CAROM_NO_INDEX. */
struct piece_search {
    double reach; /* A visit may shorten it, and a negative one ends the search. */
    carom_status (*visit)(piece_search *search, uint32_t a, uint32_t b);
    /* Optional, and then told of two triangles instead: the walk has measured those already. */
    carom_status (*visit_measured)(piece_search *search, const triangle_separation *gap);
    /* Optional, and only for a reach of 0. It is told instead of the triangles that clearly cross,
     * which saves finding their points. */
    carom_status (*visit_crossed)(piece_search *search, uint32_t a, uint32_t b);
    /* If above 0, the shapes are apart and only local minima of their distance are wanted, with
     * what could become one by a turn of this many radians. Other triangles may be left out. */
    double tilt;
    bool nearest_first; /* Worth its cost if the reach is going to shrink. */
    bool whole_tubes;   /* A tube is one piece, unless the other shape is a mesh. */
};

/* For two finite members: visits all the pieces that may be within reach of each other. It fails
 * only where a visit does. */
carom_status crm_visit_pieces(const shape_pair *pair, piece_search *search);

/* Whether crm_find_distance() also measures an overlap of the two. */
bool crm_has_direct_depth(const shape_pair *pair);

/* The distance of any two shapes. If `lower` is above the goal's cutoff, nothing else is known.
 * Without a direct depth, the cutoff is at least 0, and an overlap is told as by
 * crm_find_nearest(). `found` starts with any hint. */
carom_status crm_find_distance(const shape_pair *pair, const distance_goal *goal,
                               pair_distance *found);

#endif
