/* The depth-first walk of a wide tree, or of two. The caller chooses what it keeps about each node
 * that waits, and tests the children in its own way:
 *
 *     TREE_WALK(entry) walk;
 *     entry next = root;
 *     for (WALK_START(walk, next); WALK_NEXT(walk, next);)
 *         ... WALK_ADD(walk, child), or WALK_ADD_IN_ORDER(walk, child) ... */
#ifndef CAROM_BOUNDS_BVH_WALK_H
#define CAROM_BOUNDS_BVH_WALK_H

#include "bounds/bvh/hierarchy.h"

#include <assert.h>

/* Appends `entry` to a stack, but below those from `floor` up that have a smaller `bound`. */
#define PUSH_IN_ORDER(stack, count, floor, entry)                                                  \
    do {                                                                                           \
        size_t place = (count)++;                                                                  \
        for (; place > (floor) && (stack)[place - 1].bound < (entry).bound; place--)               \
            (stack)[place] = (stack)[place - 1];                                                   \
        (stack)[place] = (entry);                                                                  \
    } while (0)

/* It has room for the nodes of so many trees, and for the items of a leaf. The children of the
 * latest node start at `floor`. */
#define TREES_WALK(entry, trees)                                                                   \
    struct {                                                                                       \
        size_t count, floor;                                                                       \
        entry waiting[(trees)*MAX_WAITING_NODES + BLOCK];                                          \
    }
#define TREE_WALK(entry) TREES_WALK(entry, 1)

#define WALK_START(walk, root) ((walk).waiting[0] = (root), (walk).count = 1)

/* Takes the latest node, and tells whether there was one. */
#define WALK_NEXT(walk, next)                                                                      \
    ((walk).count > 0 &&                                                                           \
     ((walk).floor = --(walk).count, (next) = (walk).waiting[(walk).floor], true))

#define WALK_HAS_ROOM(walk) ((walk).count < sizeof((walk).waiting) / sizeof(*(walk).waiting))

#define WALK_ADD(walk, child)                                                                      \
    (assert(WALK_HAS_ROOM(walk)), (walk).waiting[(walk).count++] = (child))

/* Of the children of one node, that with the least `bound` is then taken first. */
#define WALK_ADD_IN_ORDER(walk, child)                                                             \
    do {                                                                                           \
        assert(WALK_HAS_ROOM(walk));                                                               \
        PUSH_IN_ORDER((walk).waiting, (walk).count, (walk).floor, child);                          \
    } while (0)

#endif
