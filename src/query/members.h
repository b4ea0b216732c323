/* Takes compounds apart, and meshes into triangles. */
#ifndef CAROM_QUERY_MEMBERS_H
#define CAROM_QUERY_MEMBERS_H

#include "query/pair.h"

/* A member of each of two shapes; one that is not a compound is its own only member. */
typedef struct member_pair {
    shape_pair pair; /* Its "world" is the frame of the whole pair, whose error it keeps. */
    site a, b;
} member_pair;

/* Returns false if there are no such members. An index is ignored unless its shape is a compound.
 */
bool crm_members_of(const shape_pair *whole, uint32_t a, uint32_t b, member_pair *members);

/* It may shorten `*reach`; a negative one ends the search. */
typedef carom_status member_visitor(void *data, const member_pair *members, double *reach);

/* Visits the members that may be within `*reach` of each other, roughly the nearest first. */
carom_status crm_visit_members(const shape_pair *whole, double *reach, member_visitor *visit,
                               void *data);

/* Replaces each mesh whose shells cover each other by its boundary. */
shape_pair crm_outsides_of(const shape_pair *pair);

/* Restates a gap between two members, or between a triangle of either, for the whole pair. */
pair_distance crm_seen_in_whole(const member_pair *members, const convex_distance *gap,
                                uint32_t triangle_a, uint32_t triangle_b);

/* The gap between two *pieces*: a piece is a convex shape, the given triangle of a mesh, or a part
 * of a tube as in tube_gap.h. */
carom_status crm_piece_distance(const shape_pair *pair, uint32_t piece_a, uint32_t piece_b,
                                const distance_goal *goal, convex_distance *gap);

/* A convex shape, or a triangle of a mesh, as a body that is measured from `*origin`. */
const convex_body *crm_piece_body(const carom_shape *shape, uint32_t triangle, convex_body *room,
                                  vec3 *origin);

/* For a body on each side of a pair, each measured from its own origin. */
carom_status crm_distance_of_bodies(const shape_pair *pair, const convex_body *a, vec3 origin_a,
                                    const convex_body *b, vec3 origin_b, const distance_goal *goal,
                                    convex_distance *gap);

#endif
