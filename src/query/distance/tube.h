/* Tubes against pieces, as in dispatch.h. */
#ifndef CAROM_QUERY_DISTANCE_TUBE_H
#define CAROM_QUERY_DISTANCE_TUBE_H

#include "query/dispatch.h"
#include "shape/curve/tube.h"

/* The least signed distance between any convex part of one piece and any of the other. Apart, that
 * is their distance. In overlap, `-upper` is a proven depth, but no translation is promised. */
carom_status crm_tube_distance(const shape_pair *pair, const uint32_t pieces[2],
                               const distance_goal *goal, convex_distance *gap);

/* The same for two swept shapes, with the parameters of the two balls. */
convex_distance crm_swept_distance(const shape_pair *pair, const uint32_t pieces[2],
                                   const distance_goal *goal, double parameters[2]);

/* The same where a is swept and b is no tube. */
convex_distance crm_swept_convex_distance(const shape_pair *pair, const uint32_t pieces[2],
                                          const distance_goal *goal, double parameters[2]);

/* The same where a is revolved. */
carom_status crm_revolved_distance(const shape_pair *pair, const uint32_t pieces[2],
                                   const distance_goal *goal, convex_distance *gap);

/* The distance and the gradient alone, from b's piece as crm_piece_body() gives it. */
nearest_point crm_nearest_on_piece(const shape_pair *pair, const convex_body *body, vec3 origin,
                                   vec3 point);

/* The convex hull of an arc, measured from `origin`. */
typedef struct arc_hull {
    const tube_shape *tube;
    const arc *part;
    vec3 origin;
} arc_hull;

/* Sets the origin. The body refers to `outline`. */
convex_body crm_arc_body(arc_hull *outline);

/* crm_visit_pieces() for a pair with a tube, roughly the nearest first. */
carom_status crm_visit_tube_pieces(const shape_pair *pair, piece_search *search);

#endif
