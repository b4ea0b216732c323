/* Tubes against pieces. A *piece* is a convex shape, a triangle of a mesh, or one of the pieces of
 * a tube's curve; CAROM_NO_INDEX stands for all of a tube. */
#ifndef CAROM_QUERY_DISTANCE_TUBE_H
#define CAROM_QUERY_DISTANCE_TUBE_H

#include "query/pair.h"
#include "shape/curve/tube.h"

/* The least signed distance between any convex part of one piece and any of the other. Apart, that
 * is their distance. In overlap, `-upper` is a proven depth, but no translation is promised. */
carom_status crm_tube_gap(const shape_pair *pair, const uint32_t pieces[2], const gap_goal *goal,
                          convex_gap *gap);

/* The same for two swept shapes, with the parameters of the two balls. */
convex_gap crm_swept_gap(const shape_pair *pair, const uint32_t pieces[2], const gap_goal *goal,
                         double parameters[2]);

/* The same where a is swept and b is no tube. */
convex_gap crm_swept_convex_gap(const shape_pair *pair, const uint32_t pieces[2],
                                const gap_goal *goal, double parameters[2]);

/* The same where a is revolved. */
carom_status crm_revolved_gap(const shape_pair *pair, const uint32_t pieces[2],
                              const gap_goal *goal, convex_gap *gap);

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

/* It may shorten `*reach`; a negative one ends the search. */
typedef carom_status piece_visitor(void *data, uint32_t piece_a, uint32_t piece_b, double *reach);

/* For a pair with a tube: visits the pieces that may be within `*reach` of each other, roughly the
 * nearest first. */
carom_status crm_visit_tube_pieces(const shape_pair *pair, double *reach, piece_visitor *visit,
                                   void *data);

#endif
