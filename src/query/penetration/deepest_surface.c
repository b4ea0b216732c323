/* Takes each surface down to the triangles that may lie deep in the other shape. */
#include "base/interrupt.h"
#include "bounds/bvh/walk.h"
#include "primitive/triangle.h"
#include "query/distance/approach.h"
#include "query/midphase/mesh_convex.h"
#include "query/penetration/intrusion.h"
#include "shape/compound/compound.h"
#include "shape/convex_shape.h"
#include "shape/face.h"
#include "shape/mesh/mesh.h"

enum {
    /* Fragments for one surface, and for each triangle of the two. Flush faces take about ten. */
    BASE_WORK = 100000,
    WORK_PER_TRIANGLE = 100,
    SINKING_STEPS = 3,
};

/* Whether a shape could lie in a seam between two solids without being deep in either. */
static bool is_sheet(const carom_shape *shape, double accuracy)
{
    return crm_core_depth(shape) <= 2 * accuracy;
}

static bool has_seams(const carom_shape *shape, site place)
{
    return place.member != CAROM_NO_INDEX ||
           (shape->kind == KIND_MESH && as_mesh(shape)->info.shells > 1);
}

/* The penetration of two convex pieces is at least the depth of any point of one in the other. */
static carom_status note_pieces(depth_search *search, const member_pair *members, uint32_t triangle)
{
    const distance_goal goal =
        goal_within(search->depth > search->accuracy ? -0.5 * search->depth : search->accuracy);
    convex_distance gap;
    const shape_pair *pair = &members->pair;
    TRY(crm_piece_distance(pair, pair->a->kind == KIND_MESH ? triangle : CAROM_NO_INDEX,
                           pair->b->kind == KIND_MESH ? triangle : CAROM_NO_INDEX, &goal, &gap));
    if (gap.lower > goal.cutoff) return CAROM_OK;
    gap = crm_seen_in_whole(members, &gap, triangle, triangle).gap;
    crm_note_depth(search, -gap.upper, middle_of(&gap), gap.normal);
    return CAROM_OK;
}

/* How much deeper than at its middle the host can be at `middle ± spoke`. The
 * depth in a convex host stays under its tangent plane. */
static double deepening(const intrusion *in, const nearest_point *host, vec3 spoke)
{
    return in->host->kind == KIND_CONVEX ? fabs(dot(spoke, host->gradient)) : norm(spoke);
}

/* Whether a host that is a mesh surely has no triangle near a box. */
static bool is_clear_of_surface(const intrusion *in, const transform *frame, vec3 half,
                                double reach)
{
    const convex_body box = box_body(half, 0);
    const mesh_and_body pair = {as_mesh(in->host), &box, transform_inverse(frame), in->error,
                                false};
    (void)ACTIVE_KERNEL(crm_triangles_near_body)(&pair, &reach, stop_at_first, NULL);
    return reach >= 0;
}

static double bound_child(const intrusion *in, obb_slot slot)
{
    transform frame;
    const vec3 half = box_in_slot(&as_mesh(in->guest)->tree, slot, &frame);
    frame = transform_compose(&in->guest_to_host, &frame);

    const double slack = FLOAT_SLACK * in->guest->radius, radius = norm(half) + slack;
    const nearest_point host =
        crm_probe_point(in->host, (point_probe){frame.origin, radius, PROBE_SIGNED});
    if (host.distance > 0 && host.distance <= radius && in->host->kind == KIND_MESH) {
        /* The axes are floats, so the frame is rigid only to within their slack. */
        const double reach = slack + FLOAT_SLACK * (in->host->radius + norm(frame.origin)) +
                             as_mesh(in->host)->crack_width;
        if (is_clear_of_surface(in, &frame, half, reach)) return -INFINITY;
    }
    double spread = slack;
    for (int i = 0; i < 3; i++) spread += coordinate(half, i) * deepening(in, &host, frame.axes[i]);
    return scalar_min(spread, radius) - host.distance;
}

/* Places one of the guest's triangles, and makes it the face that is being searched. */
static void turn_to_triangle(intrusion *in, uint32_t triangle, vec3 corners[3])
{
    const triangle_mesh *guest = as_mesh(in->guest);
    centred_corners(guest, triangle, corners);
    for (int i = 0; i < 3; i++) corners[i] = transform_point(&in->guest_to_host, corners[i]);
    in->outward =
        scaled(crm_unit_normal(corners), guest->info.solid ? guest->roles[triangle].facing : 0);
}

/* Whether all of a triangle is too near one of the host's to matter. */
static bool hugs_surface(const intrusion *in, const vec3 corners[3], const nearest_point *host)
{
    if (host->triangle == CAROM_NO_INDEX) return false;
    vec3 nearest[3];
    centred_corners(as_mesh(in->host), host->triangle, nearest);
    for (int i = 0; i < 3; i++)
        if (crm_distance_to_triangle(nearest, corners[i]) > host_depth_of_interest(in))
            return false;
    return true;
}

static double bound_triangle(intrusion *in, uint32_t triangle)
{
    vec3 corners[3];
    turn_to_triangle(in, triangle, corners);
    const vec3 middle = combined(vec3_splat(1.0 / 3), corners);
    const nearest_point host = crm_sample_depth(in, middle);
    double spread = 0;
    for (int i = 0; i < 3; i++)
        spread = scalar_max(spread, deepening(in, &host, sub(corners[i], middle)));
    if (in->host->kind == KIND_MESH && spread >= host.distance && hugs_surface(in, corners, &host))
        return -INFINITY;
    return spread - host.distance;
}

typedef struct waiting {
    double bound; /* Minus the greatest depth that it may hold. */
    uint32_t id;
} waiting;

static carom_status search_triangle(intrusion *in, uint32_t triangle)
{
    if (in->host->kind != KIND_MESH) return note_pieces(in->search, in->members, triangle);
    vec3 corners[3];
    turn_to_triangle(in, triangle, corners);
    return crm_search_face(in, corners);
}

static carom_status search_node(intrusion *in, tree_node node)
{
    TRY(crm_heed_interrupt());
    const triangle_mesh *guest = as_mesh(in->guest);
    const bool leaf = node_is_leaf(node);
    const uint32_t index = node_index(node);
    waiting children[BLOCK];
    size_t count = 0;
    for (unsigned lane = 0; lane < node_width(node); lane++) {
        const uint32_t id = leaf ? guest->leaves[index].triangles[lane]
                                 : guest->tree.branches[index].children[lane];
        const waiting child = {
            -(leaf ? bound_triangle(in, id) : bound_child(in, index * BLOCK + lane)), id};
        PUSH_IN_ORDER(children, count, 0, child);
    }
    /* Until there is some depth, what only touches may still lead to a flush face. */
    while (count > 0 && !in->search->unfinished) {
        const waiting next = children[--count];
        const bool touching = in->search->depth <= in->search->accuracy;
        if (-next.bound <= (touching ? -in->search->accuracy : host_depth_of_interest(in))) break;
        TRY(leaf ? search_triangle(in, next.id) : search_node(in, next.id));
    }
    return CAROM_OK;
}

/* Follows the host's normals down to the guest's lowest point. */
static void sink(intrusion *in, vec3 out_of_host)
{
    for (int step = 0; step < SINKING_STEPS; step++) {
        const vec3 down = negated(projected(out_of_host, in->guest_to_host.axes));
        const vec3 lowest = core_support(body_of(in->guest), down);
        out_of_host = crm_sample_depth(in, transform_point(&in->guest_to_host, lowest)).gradient;
    }
}

static carom_status search_fan(intrusion *in, const vec3 *points, const uint32_t *indices,
                               uint32_t count)
{
    for (uint32_t i = 1; i + 1 < count && !in->search->unfinished; i++) {
        const vec3 corners[3] = {transform_point(&in->guest_to_host, points[indices[0]]),
                                 transform_point(&in->guest_to_host, points[indices[i]]),
                                 transform_point(&in->guest_to_host, points[indices[i + 1]])};
        TRY(crm_search_face(in, corners));
    }
    return CAROM_OK;
}

static carom_status search_outline(intrusion *in, vec3 direction)
{
    uint32_t in_order[MAX_FACE_CORNERS];
    support_face face;
    crm_supporting_face(in->guest, CAROM_NO_INDEX, direction, &face);
    for (uint32_t i = 0; i < face.count; i++) in_order[i] = i;
    return search_fan(in, face.corners, in_order, face.count);
}

static carom_status search_segment(intrusion *in, vec3 from, vec3 to)
{
    return search_fan(in, (vec3[]){from, to}, (uint32_t[]){0, 0, 1}, 3);
}

static carom_status search_hull(intrusion *in, const convex_hull *guest)
{
    const hull *solid = &guest->outline;
    if (solid->face_count == 0)
        return search_segment(in, guest->centred[0], guest->centred[solid->vertex_count - 1]);
    for (const hull_face *f = solid->faces; f < solid->faces + solid->face_count; f++)
        TRY(search_fan(in, guest->centred, solid->corners + f->first, f->count));
    return CAROM_OK;
}

/* The faces of a flat-sided core. Of a curved one it takes the longest axis, which is all there is
 * of a needle, and leaves the rest to sink() and the search of the interior. */
static carom_status search_core(intrusion *in)
{
    const convex_body *body = body_of(in->guest);
    const transform own = transform_identity();
    if (body->kind == CORE_HULL) return search_hull(in, as_convex_hull(in->guest));
    for (int side = 0; side < 6 && body->form == FORM_BOX; side++)
        TRY(search_outline(in, scaled(own.axes[side / 2], side % 2 ? -1 : 1)));
    if (body->form == FORM_BOX) return CAROM_OK;
    const vec3 half = body->half;
    const int axis = body->kind != CORE_ELLIPSOID || half.z == largest(half) ? 2 : half.y > half.x;
    return search_segment(in, times(half, own.axes[axis]), negated(times(half, own.axes[axis])));
}

static carom_status search_convex_guest(intrusion *in)
{
    const vec3 inner = body_of(in->guest)->inner;
    in->rounding = -crm_shape_nearest(in->guest, inner).distance;
    const vec3 way_out = crm_sample_depth(in, transform_point(&in->guest_to_host, inner)).gradient;
    in->rounding = body_of(in->guest)->rounding;
    if (body_of(in->guest)->form == FORM_POINT) return CAROM_OK;
    in->search->look_inside = true;
    sink(in, way_out);
    const vec3 found = projected(in->search->direction, in->host_to_whole.axes);
    if (squared(found) > 0) sink(in, in->host_is_a ? found : negated(found));
    return search_core(in);
}

static size_t triangles_of(const carom_shape *shape)
{
    if (shape->kind == KIND_MESH) return triangles_with_caps(as_mesh(shape));
    return shape->type == CAROM_CONVEX ? 2 * (size_t)as_convex_hull(shape)->outline.vertex_count
                                       : 0;
}

static carom_status search_intrusion(depth_search *search, const member_pair *members,
                                     bool host_is_a)
{
    const shape_pair *pair = &members->pair;
    intrusion in = {.search = search,
                    .members = members,
                    .guest = host_is_a ? pair->b : pair->a,
                    .host = host_is_a ? pair->a : pair->b,
                    .host_is_a = host_is_a,
                    .guest_to_host = host_is_a ? pair->b_to_a : transform_inverse(&pair->b_to_a),
                    .host_to_whole = host_is_a
                                         ? pair->a_to_world
                                         : transform_compose(&pair->a_to_world, &pair->b_to_a),
                    .error = pair->error,
                    .work_left = BASE_WORK + WORK_PER_TRIANGLE *
                                                 (triangles_of(pair->a) + triangles_of(pair->b))};
    if (in.host->kind == KIND_MESH && !as_mesh(in.host)->info.solid) return CAROM_OK;
    if (in.guest->kind == KIND_TUBE) {
        crm_search_tube(&in);
        return CAROM_OK;
    }
    const obb_tree *tree = in.guest->kind == KIND_MESH ? &as_mesh(in.guest)->tree : NULL;
    const carom_status status =
        tree ? search_node(&in, node_in(tree, root_slot(tree))) : search_convex_guest(&in);
    carom_free(in.fragments.items);
    carom_free(in.suspects.items);
    return status;
}

/* Sheets give no depth to go by, but one of their normals is the likeliest way apart. */
static void note_sheet(depth_search *search, const carom_shape *shape, uint32_t triangle,
                       const transform *to_whole)
{
    if (shape->kind != KIND_MESH || triangle == CAROM_NO_INDEX) return;
    vec3 corners[3];
    centred_corners(as_mesh(shape), triangle, corners);
    const vec3 normal = transform_direction(to_whole, crm_unit_normal(corners));
    crm_note_depth(search, 0, search->place, normal);
    crm_note_depth(search, 0, search->place, negated(normal));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a member_visitor. */
static carom_status search_members(void *data, const member_pair *members, double *reach)
{
    (void)reach;
    depth_search *search = data;
    const shape_pair *pair = &members->pair;
    pair_distance meeting = no_hint();
    if (!crm_come_within(pair, 0, &meeting)) return CAROM_OK;
    const bool thin_a = is_sheet(pair->a, search->accuracy),
               thin_b = is_sheet(pair->b, search->accuracy);
    if (thin_a || thin_b) {
        const transform b_to_whole = transform_compose(&pair->a_to_world, &pair->b_to_a);
        /* No search covers all of a curved sheet. */
        search->sheet_meets |= (thin_a && pair->a->curved) || (thin_b && pair->b->curved) ||
                               (thin_a && (thin_b || has_seams(pair->b, members->b))) ||
                               (thin_b && has_seams(pair->a, members->a));
        note_sheet(search, pair->a, meeting.a.triangle, &pair->a_to_world);
        note_sheet(search, pair->b, meeting.b.triangle, &b_to_whole);
    }
    /* A revolved shape is searched slice by slice, and a point can be deeper in all than in one. */
    search->look_inside |= pair->a->type == CAROM_REVOLVED || pair->b->type == CAROM_REVOLVED;
    if (!pair_has(pair, KIND_MESH)) return note_pieces(search, members, CAROM_NO_INDEX);
    /* A host that is no mesh goes first: it is the quicker, and it shows its guest which way is
     * down. */
    const bool a_first = pair->b->kind == KIND_MESH;
    member_pair outsides = *members;
    outsides.pair = crm_outsides_of(pair);
    TRY(search_intrusion(search, &outsides, a_first));
    return search_intrusion(search, &outsides, !a_first);
}

carom_status crm_search_surfaces(const shape_pair *pair, depth_search *search)
{
    double reach = 0;
    return crm_visit_members(pair, &reach, search_members, search);
}

typedef struct union_search {
    depth_search *search;
    bool host_is_a;
} union_search;

/* NOLINTNEXTLINE(readability-non-const-parameter): a member_visitor. */
static carom_status search_in_union(void *data, const member_pair *members, double *reach)
{
    (void)reach;
    const union_search *s = data;
    member_pair outsides = *members;
    outsides.pair = crm_outsides_of(&members->pair);
    return search_intrusion(s->search, &outsides, s->host_is_a);
}

carom_status crm_search_unions(const shape_pair *pair, depth_search *search)
{
    for (int side = 0; side < 2; side++) {
        shape_pair seen = *pair;
        const carom_shape **host = side ? &seen.b : &seen.a;
        if ((*host)->kind != KIND_COMPOUND) continue;
        const compound_shape *compound = as_compound(*host);
        search->look_inside |= compound->balls != NULL;
        if (!compound->boundary) continue;
        *host = &compound->boundary->shape;
        TRY(crm_visit_members(&seen, &(double){0}, search_in_union,
                              &(union_search){search, side == 0}));
    }
    return CAROM_OK;
}
