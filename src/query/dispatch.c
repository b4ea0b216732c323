#include "query/dispatch.h"

#include "query/distance/approach.h"
#include "query/distance/separation.h"
#include "query/distance/tube.h"
#include "query/midphase/mesh_convex.h"
#include "query/midphase/mesh_pair.h"

#include <assert.h>

static carom_status between_bodies(const shape_pair *pair, const distance_goal *goal,
                                   pair_distance *found)
{
    const convex_pair bodies = {body_of(pair->a), body_of(pair->b), &pair->b_to_a, pair->error};
    found->a = found->b = NO_SITE;
    return ACTIVE_KERNEL(crm_convex_distance)(&bodies, goal, &found->gap);
}

static carom_status from_plane(const shape_pair *pair, const distance_goal *goal,
                               pair_distance *found)
{
    (void)goal;
    *found = crm_halfspace_distance(pair);
    return CAROM_OK;
}

static carom_status between_pieces(const shape_pair *pair, const distance_goal *goal,
                                   pair_distance *found)
{
    assert(goal->cutoff >= 0);
    if (!crm_find_nearest(pair, goal->cutoff, found))
        found->gap.lower = scalar_max(nextafter(goal->cutoff, INFINITY), sphere_distance(pair));
    return CAROM_OK;
}

static carom_status walk_nothing(const shape_pair *pair, piece_search *search)
{
    (void)pair;
    return search->visit(search, CAROM_NO_INDEX, CAROM_NO_INDEX);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status visit_triangle_of_a(void *data, uint32_t triangle, double *reach)
{
    (void)reach;
    return ((piece_search *)data)->visit(data, triangle, CAROM_NO_INDEX);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status visit_triangle_of_b(void *data, uint32_t triangle, double *reach)
{
    (void)reach;
    return ((piece_search *)data)->visit(data, CAROM_NO_INDEX, triangle);
}

static carom_status walk_mesh_a(const shape_pair *pair, piece_search *search)
{
    const mesh_and_body mixed = {as_mesh(pair->a), body_of(pair->b),
                                 transform_inverse(&pair->b_to_a), pair->error, search->tilt > 0};
    return ACTIVE_KERNEL(crm_triangles_near_body)(&mixed, &search->reach, visit_triangle_of_a,
                                                  search);
}

static carom_status walk_mesh_b(const shape_pair *pair, piece_search *search)
{
    const mesh_and_body mixed = {as_mesh(pair->b), body_of(pair->a), pair->b_to_a, pair->error,
                                 search->tilt > 0};
    return ACTIVE_KERNEL(crm_triangles_near_body)(&mixed, &search->reach, visit_triangle_of_b,
                                                  search);
}

static carom_status walk_meshes(const shape_pair *pair, piece_search *search)
{
    return ACTIVE_KERNEL(crm_search_triangles)(pair, search);
}

static carom_status walk_tubes(const shape_pair *pair, piece_search *search)
{
    return (search->whole_tubes ? walk_nothing : crm_visit_tube_pieces)(pair, search);
}

typedef struct route {
    carom_status (*distance)(const shape_pair *pair, const distance_goal *goal,
                             pair_distance *found);
    carom_status (*walk)(const shape_pair *pair, piece_search *search); /* For finite members. */
} route;

static const route BODIES = {between_bodies, walk_nothing}, PLANE = {from_plane, NULL},
                   MESH_A = {between_pieces, walk_mesh_a}, MESH_B = {between_pieces, walk_mesh_b},
                   MESHES = {between_pieces, walk_meshes}, TUBES = {between_pieces, walk_tubes},
                   TUBE_MESH = {between_pieces, crm_visit_tube_pieces},
                   MEMBERS = {between_pieces, NULL};

/* The kind of a chooses the row, and that of b the column, in the same order. */
static const route *const ROUTES[KINDS][KINDS] = {
    [KIND_CONVEX] = {&BODIES, &PLANE, &MESH_B, &MEMBERS, &TUBES},
    [KIND_HALFSPACE] = {&PLANE, &PLANE, &PLANE, &PLANE, &PLANE},
    [KIND_MESH] = {&MESH_A, &PLANE, &MESHES, &MEMBERS, &TUBE_MESH},
    [KIND_COMPOUND] = {&MEMBERS, &PLANE, &MEMBERS, &MEMBERS, &MEMBERS},
    [KIND_TUBE] = {&TUBES, &PLANE, &TUBE_MESH, &MEMBERS, &TUBES},
};

static const route *route_of(const shape_pair *pair)
{
    return ROUTES[pair->a->kind][pair->b->kind];
}

carom_status crm_visit_pieces(const shape_pair *pair, piece_search *search)
{
    assert(route_of(pair)->walk);
    return route_of(pair)->walk(pair, search);
}

bool crm_has_direct_depth(const shape_pair *pair)
{
    return route_of(pair)->distance != between_pieces;
}

carom_status crm_find_distance(const shape_pair *pair, const distance_goal *goal,
                               pair_distance *found)
{
    return route_of(pair)->distance(pair, goal, found);
}
