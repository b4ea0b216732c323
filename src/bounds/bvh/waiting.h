/* The nodes that a depth-first search has yet to open. */
#ifndef CAROM_BOUNDS_BVH_WAITING_H
#define CAROM_BOUNDS_BVH_WAITING_H

#include "bounds/bvh/hierarchy.h"

/* Appends `entry` to a stack, but below those from `floor` up that have a smaller `bound`. So among
 * the children of one node, the most promising is taken first. */
#define PUSH_IN_ORDER(stack, count, floor, entry)                                                  \
    do {                                                                                           \
        size_t place = (count)++;                                                                  \
        for (; place > (floor) && (stack)[place - 1].bound < (entry).bound; place--)               \
            (stack)[place] = (stack)[place - 1];                                                   \
        (stack)[place] = (entry);                                                                  \
    } while (0)

#endif
