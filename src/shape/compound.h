/* The inside of a compound. */
#ifndef CAROM_SHAPE_COMPOUND_H
#define CAROM_SHAPE_COMPOUND_H

#include "bounds/aabb_tree.h"
#include "carom/compound.h"
#include "shape/shape.h"

/* A convex shape or a mesh. Nested compounds are flattened into these. */
typedef struct compound_member {
    const carom_shape *shape;
    transform frame; /* From its centre to the compound's. */
    uint32_t part;   /* The given part that it is, or belongs to. */
} compound_member;

typedef struct compound_shape {
    carom_shape shape;
    carom_part *parts; /* These hold the references. */
    compound_member *members;
    uint32_t part_count, member_count, nesting;
    aabb_tree tree; /* Of the members, measured from the centre and with room for rounding. */
} compound_shape;

static inline const compound_shape *as_compound(const carom_shape *shape)
{
    return (const compound_shape *)shape;
}

void crm_compound_clear(compound_shape *compound);
size_t crm_compound_memory(const compound_shape *compound);
shape_point crm_compound_support(const compound_shape *compound, vec3 direction);

#endif
