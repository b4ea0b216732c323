/* The inside of a compound. */
#ifndef CAROM_SHAPE_COMPOUND_COMPOUND_H
#define CAROM_SHAPE_COMPOUND_COMPOUND_H

#include "bounds/bvh/aabb_tree.h"
#include "carom/compound.h"
#include "shape/mesh/mesh.h"
#include "shape/ops.h"
#include "shape/union/balls.h"

#include <assert.h>

/* A shape that is no compound. Nested compounds are flattened into these. */
typedef struct compound_member {
    const carom_shape *shape;
    transform frame; /* From its centre to the compound's. */
    uint32_t part;   /* The given part that it is, or belongs to. */
    bool united;     /* It may touch another. */
} compound_member;

typedef struct compound_shape {
    carom_shape shape;
    carom_part *parts;        /* These hold the references. */
    compound_member *members; /* Read them with member_of(). */
    uint32_t part_count, member_count, nesting;
    aabb_tree tree; /* Of the members, measured from the centre and with room for rounding. */

    /* If the united members are all spheres, they have creases. Otherwise they have a boundary,
     * unless nothing is buried. */
    carom_ball *balls; /* For each member; one that is not united has no radius here. */
    ball_creases creases;
    triangle_mesh *boundary;
    material united; /* Of the members within the boundary. */

    /* A point cloud has these in place of `parts` and `members`: one ball, and the places where it
     * stands, as they were given. */
    carom_shape *ball;
    vec3 *points;
} compound_shape;

static inline const compound_shape *as_compound(const carom_shape *shape)
{
    assert(shape->kind == KIND_COMPOUND);
    return (const compound_shape *)shape;
}

/* Of a point cloud's ball. */
static inline vec3 member_origin(const compound_shape *cloud, uint32_t index)
{
    return sub(cloud->points[index], cloud->shape.centre);
}

static inline compound_member member_of(const compound_shape *compound, uint32_t index)
{
    if (!compound->ball) return compound->members[index];
    transform frame = transform_identity();
    frame.origin = member_origin(compound, index);
    return (compound_member){compound->ball, frame, index, compound->ball->radius > 0};
}

/* A shape that is no compound is its own only member. */
static inline uint32_t members_in(const carom_shape *shape)
{
    return shape->kind == KIND_COMPOUND ? as_compound(shape)->member_count : 1;
}

/* For a zeroed compound and at least one part. After a failure it can only be freed. */
carom_status crm_compound_build(carom_context *context, compound_shape *compound,
                                const carom_part *parts, size_t count);

/* The last step of that. `boxes` are those of the members. */
carom_status crm_compound_unite(carom_context *context, compound_shape *compound,
                                const aabb *boxes);

/* Adds the material of a shape, as it stands in a frame, a number of times. */
void crm_add_placed(material *whole, const material *own, const transform *frame, double times);

/* Whether a normal of a member, at a point of its surface, is also one of the union. `near` is the
 * height of a step that counts as flush, and `slope` the angle that counts as level. */
bool crm_is_outer_normal(const compound_shape *compound, uint32_t member, vec3 point, vec3 normal,
                         double near, double slope);

/* The frame of a valid part's centre, as seen from `origin` in the compound's frame. */
transform crm_part_frame(const carom_part *part, vec3 origin);

/* The operations that it shares with the types that are built on one. */
void crm_compound_clear(carom_shape *shape);
size_t crm_compound_memory(const carom_shape *shape);
shape_point crm_compound_support(const carom_shape *shape, vec3 direction);
vec3 crm_compound_farthest(const carom_shape *shape, vec3 from);
carom_status crm_compound_measure(const carom_shape *shape, material *whole);
double crm_compound_depth(const carom_shape *shape);
nearest_point crm_compound_point(const carom_shape *shape, point_probe probe);
ray_hit crm_compound_ray(const carom_shape *shape, const ray_probe *ray);
carom_status crm_compound_tessellate(const carom_shape *shape, tessellation *out);

#define COMPOUND_OPS                                                                               \
    .kind = KIND_COMPOUND, .support = crm_compound_support, .farthest = crm_compound_farthest,     \
    .measure = crm_compound_measure, .core_depth = crm_compound_depth,                             \
    .point = crm_compound_point, .ray = crm_compound_ray, .tessellate = crm_compound_tessellate

extern const shape_ops crm_compound_ops;

#endif
