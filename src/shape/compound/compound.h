/* The inside of a compound. */
#ifndef CAROM_SHAPE_COMPOUND_COMPOUND_H
#define CAROM_SHAPE_COMPOUND_COMPOUND_H

#include "bounds/bvh/aabb_tree.h"
#include "carom/compound.h"
#include "shape/shape.h"

/* A shape that is no compound. Nested compounds are flattened into these. */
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

/* For a zeroed compound and at least one part. After a failure it can only be freed. */
carom_status crm_compound_build(compound_shape *compound, const carom_part *parts, size_t count);

/* The frame of a valid part's centre, as seen from `origin` in the compound's frame. */
transform crm_part_frame(const carom_part *part, vec3 origin);

void crm_compound_clear(compound_shape *compound);
size_t crm_compound_memory(const compound_shape *compound);
shape_point crm_compound_support(const compound_shape *compound, vec3 direction);

#endif
