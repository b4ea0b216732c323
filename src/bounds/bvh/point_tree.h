/* A k-d tree of points in the plane, which finds those in a triangle. */
#ifndef CAROM_BOUNDS_BVH_POINT_TREE_H
#define CAROM_BOUNDS_BVH_POINT_TREE_H

#include "math/predicates.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct point2 {
    double x, y;
} point2;

/* Exactly +1 if the path a, b, c turns left, -1 if it turns right, and otherwise 0. */
static inline int turn(point2 a, point2 b, point2 c)
{
    return crm_orient2d(a.x, a.y, b.x, b.y, c.x, c.y);
}

/* The tree is an array. The middle node of a range is the root of that range. */
typedef struct point_node {
    point2 point;
    point2 low, high; /* Bounds of the range. */
    uint32_t id;
} point_node;

/* Makes a tree of nodes that have their `point` and `id`. */
void crm_build_point_tree(point_node *nodes, size_t count);

typedef struct point_search {
    point2 triangle[3]; /* Anticlockwise. */
    bool (*matches)(const void *data, uint32_t id);
    const void *data;
    uint64_t visits; /* Grows by the nodes that are looked at. */
} point_search;

/* Whether a point matches. All in or on the triangle are tried, and some others near it. */
bool crm_search_point_tree(const point_node *nodes, size_t count, point_search *search);

#endif
