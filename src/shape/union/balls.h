/* The union of some balls, which needs no facets. From within it, the nearest point of its surface
 * lies straight out from the ball in which the point is deepest, or else on a *crease*: an arc on
 * which two balls meet, and which is in no third. */
#ifndef CAROM_SHAPE_UNION_BALLS_H
#define CAROM_SHAPE_UNION_BALLS_H

#include "base/memory.h"
#include "base/sort.h"
#include "bounds/bvh/aabb_tree.h"
#include "shape/material.h"
#include "shape/nearest.h"

/* One ball, and the others that meet it. */
typedef struct ball_neighbours {
    const carom_ball *balls;
    const aabb_tree *boxes; /* Of the balls. */
    uint32_t own;
    LIST(keyed) near; /* Their values are balls, and those that cover most of it come first. */
} ball_neighbours;

carom_status crm_find_ball_neighbours(ball_neighbours *around);

typedef struct crease {
    vec3 centre, middle, across; /* The last two are units, and the first of them meets the arc. */
    double radius, cosine, sine; /* Those are of half its angle. */
    uint32_t ball;
} crease;

/* It starts zeroed. */
typedef struct ball_creases {
    LIST(crease) arcs;
    aabb_tree tree;
} ball_creases;

/* `boxes` is a tree of the balls. Free the creases even after a failure. */
carom_status crm_find_creases(carom_context *context, const carom_ball *balls, uint32_t count,
                              const aabb_tree *boxes, ball_creases *creases);

/* For a point in the union. Its `part` is a ball, and its distance is infinite if there is none. */
nearest_point crm_nearest_crease(const ball_creases *creases, vec3 point);

/* To about 0.3%. */
carom_status crm_union_material(const carom_ball *balls, uint32_t count, material *whole);

#endif
