#include "query/members.h"

#include "query/distance/tube.h"
#include "query/midphase/mesh_pair.h"
#include "shape/compound/compound.h"
#include "shape/convex_shape.h"
#include "shape/mesh/mesh.h"
#include "shape/sensed/point_cloud.h"

static member_pair as_they_are(const shape_pair *whole)
{
    member_pair members = {*whole, NO_SITE, NO_SITE};
    members.pair.a_to_world = transform_identity();
    return members;
}

static void enter_a(member_pair *members, uint32_t index)
{
    const compound_member member = member_of(as_compound(members->pair.a), index);
    const transform inwards = transform_inverse(&member.frame);
    members->pair.a = member.shape;
    members->pair.a_to_world = member.frame;
    members->pair.b_to_a = transform_compose(&inwards, &members->pair.b_to_a);
    members->a = (site){index, member.part, CAROM_NO_INDEX};
}

static void enter_b(member_pair *members, uint32_t index)
{
    const compound_member member = member_of(as_compound(members->pair.b), index);
    members->pair.b = member.shape;
    members->pair.b_to_a = transform_compose(&members->pair.b_to_a, &member.frame);
    members->b = (site){index, member.part, CAROM_NO_INDEX};
}

bool crm_members_of(const shape_pair *whole, uint32_t a, uint32_t b, member_pair *members)
{
    *members = as_they_are(whole);
    if (whole->a->kind == KIND_COMPOUND) {
        if (a >= as_compound(whole->a)->member_count) return false;
        enter_a(members, a);
    }
    if (whole->b->kind == KIND_COMPOUND) {
        if (b >= as_compound(whole->b)->member_count) return false;
        enter_b(members, b);
    }
    return true;
}

/* Holds a shape that stands in `frame`. */
static aabb box_around(const carom_shape *shape, const transform *frame, double error)
{
    const vec3 half =
        shape->kind == KIND_HALFSPACE ? vec3_splat(INFINITY) : turned_half(shape, frame);
    return aabb_grown((aabb){sub(frame->origin, half), add(frame->origin, half)}, 2 * error);
}

typedef struct descent {
    const member_pair *outer;
    member_visitor *visit;
    void *data;
} descent;

static carom_status visit_member(void *data, uint32_t index, double *reach);

/* `other` stands in `frame`, as the compound sees it. */
static carom_status visit_near(const carom_shape *shape, const carom_shape *other,
                               const transform *frame, double *reach, descent *next)
{
    const compound_shape *compound = as_compound(shape);
    const double error = next->outer->pair.error;
    const aabb box = box_around(other, frame, error);
    return compound->ball
               ? crm_balls_near(compound, other, frame, box, error, reach, visit_member, next)
               : crm_aabb_tree_near(&compound->tree, box, reach, visit_member, next);
}

static carom_status descend(const member_pair *members, double *reach, member_visitor *visit,
                            void *data)
{
    const shape_pair *pair = &members->pair;
    descent next = {members, visit, data};
    if (pair->a->kind == KIND_COMPOUND)
        return visit_near(pair->a, pair->b, &pair->b_to_a, reach, &next);
    if (pair->b->kind != KIND_COMPOUND) return visit(data, members, reach);
    const transform a_to_b = transform_inverse(&pair->b_to_a);
    return visit_near(pair->b, pair->a, &a_to_b, reach, &next);
}

static carom_status visit_member(void *data, uint32_t index, double *reach)
{
    const descent *step = data;
    member_pair members = *step->outer;
    (members.pair.a->kind == KIND_COMPOUND ? enter_a : enter_b)(&members, index);
    return descend(&members, reach, step->visit, step->data);
}

carom_status crm_visit_members(const shape_pair *whole, double *reach, member_visitor *visit,
                               void *data)
{
    const member_pair members = as_they_are(whole);
    return descend(&members, reach, visit, data);
}

shape_pair crm_outsides_of(const shape_pair *pair)
{
    shape_pair made = *pair;
    if (pair->a->kind == KIND_MESH) made.a = &outside_of(as_mesh(pair->a))->shape;
    if (pair->b->kind == KIND_MESH) made.b = &outside_of(as_mesh(pair->b))->shape;
    return made;
}

static site on_triangle(site member, const carom_shape *shape, uint32_t triangle)
{
    if (shape->kind == KIND_MESH) member.triangle = given_triangle(as_mesh(shape), triangle);
    return member;
}

pair_distance crm_seen_in_whole(const member_pair *members, const convex_distance *gap,
                                uint32_t triangle_a, uint32_t triangle_b)
{
    const transform *frame = &members->pair.a_to_world;
    return (pair_distance){
        {gap->distance, gap->lower, gap->upper, transform_direction(frame, gap->normal),
         transform_point(frame, gap->point_a), transform_point(frame, gap->point_b)},
        on_triangle(members->a, members->pair.a, triangle_a),
        on_triangle(members->b, members->pair.b, triangle_b)};
}

const convex_body *crm_piece_body(const carom_shape *shape, uint32_t triangle, convex_body *room,
                                  vec3 *origin)
{
    *origin = vec3_splat(0);
    if (shape->kind == KIND_CONVEX) return body_of(shape);
    vec3 corners[3];
    centred_corners(as_mesh(shape), triangle, corners);
    *room = triangle_body(corners, origin);
    return room;
}

carom_status crm_distance_of_bodies(const shape_pair *pair, const convex_body *a, vec3 origin_a,
                                    const convex_body *b, vec3 origin_b, const distance_goal *goal,
                                    convex_distance *gap)
{
    transform b_to_a = pair->b_to_a;
    b_to_a.origin = sub(transform_point(&pair->b_to_a, origin_b), origin_a);
    TRY(ACTIVE_KERNEL(crm_convex_distance)(&(convex_pair){a, b, &b_to_a, pair->error}, goal, gap));
    gap->point_a = add(gap->point_a, origin_a);
    gap->point_b = add(gap->point_b, origin_a);
    return CAROM_OK;
}

carom_status crm_piece_distance(const shape_pair *pair, uint32_t piece_a, uint32_t piece_b,
                                const distance_goal *goal, convex_distance *gap)
{
    if (pair_has(pair, KIND_TUBE))
        return crm_tube_distance(pair, (uint32_t[]){piece_a, piece_b}, goal, gap);
    convex_body room_a, room_b;
    vec3 origin_a, origin_b;
    const convex_body *a = crm_piece_body(pair->a, piece_a, &room_a, &origin_a);
    const convex_body *b = crm_piece_body(pair->b, piece_b, &room_b, &origin_b);
    return crm_distance_of_bodies(pair, a, origin_a, b, origin_b, goal, gap);
}

convex_distance crm_distance_of_triangles(const shape_pair *pair,
                                          const triangle_separation *triangles)
{
    const double distance = triangles->distance, error = pair->error;
    const vec3 normal = unit_or(sub(triangles->point_b, triangles->point_a), vec3_of(0, 0, 1));
    convex_distance gap = {distance, distance - error,   distance + error,
                           normal,   triangles->point_a, triangles->point_b};
    /* The line between points that all but meet has no reliable direction. */
    convex_distance searched;
    if (distance > error && distance < 0x1p26 * error &&
        crm_piece_distance(pair, triangles->a, triangles->b,
                           &(distance_goal){INFINITY, 0, normal, NULL}, &searched) == CAROM_OK)
        gap.normal = searched.normal;
    return gap;
}
