/* The inside of a sphere tree: a compound of its leaves, and the levels above them. */
#ifndef CAROM_SHAPE_SPHERE_TREE_SPHERE_TREE_H
#define CAROM_SHAPE_SPHERE_TREE_SPHERE_TREE_H

#include "carom/sphere_tree.h"
#include "shape/compound/compound.h"

#include <assert.h>

enum { MAX_SPHERE_LEVELS = 16 };

/* Each sphere answers for a part of the shape, and holds it. Its children share that part among
 * them; they may reach outside their parent. It starts zeroed. */
typedef struct sphere_levels {
    carom_balls spheres;    /* Level by level, in the shape's own frame. */
    LIST(uint32_t) parents; /* Indices into `spheres`; the root's is 0. */
    uint32_t count;
    uint32_t starts[MAX_SPHERE_LEVELS + 1];
    double overshoot, volume_ratio;
} sphere_levels;

typedef struct sphere_tree {
    compound_shape compound;
    sphere_levels levels;
    uint32_t *first_children, *next_siblings; /* 0 for none. */
} sphere_tree;

static inline const sphere_tree *as_sphere_tree(const carom_shape *shape)
{
    assert(shape->type == CAROM_SPHERE_TREE);
    return (const sphere_tree *)shape;
}

/* What each leaf answers for: the hull of some balls, measured from an origin. */
typedef struct leaf_claims {
    const carom_ball *balls;
    const size_t *starts; /* For each leaf, and one more; NULL if each has one ball. */
    vec3 origin;
} leaf_claims;

/* Groups leaves into levels. Free those even on failure. */
carom_status crm_stack_spheres(const carom_ball *leaves, uint32_t count, leaf_claims claims,
                               sphere_levels *levels);

/* Takes over valid levels if it succeeds. */
carom_status crm_sphere_tree_create(carom_context *context, sphere_levels *levels,
                                    carom_shape **shape);

carom_status crm_check_sphere(carom_ball sphere, size_t index);

void crm_sphere_levels_free(sphere_levels *levels);

extern const shape_ops crm_sphere_tree_ops;

#endif
