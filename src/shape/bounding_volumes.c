/* Balls and boxes around a shape. */
#include "bounds/volumes/ball.h"
#include "bounds/volumes/obb.h"
#include "bounds/volumes/point_set.h"
#include "shape/compound/compound.h"
#include "shape/convex_shape.h"
#include "shape/mesh/mesh.h"
#include "shape/curve/tube.h"

static vec3 farther(vec3 a, vec3 b, vec3 from)
{
    return squared(sub(b, from)) > squared(sub(a, from)) ? b : a;
}

/* The farthest point is radii × u for a unit u with u = -radii × from / (λ - radii²), where λ is at
 * least the longest radius squared. Bisection finds λ, and the longest axis takes up what length is
 * left, which also covers a `from` that has no part along it. */
static vec3 ellipsoid_farthest(vec3 radii, vec3 from)
{
    const int longest = largest_axis(radii);
    const vec3 pull = times(radii, negated(from)), squares = times(radii, radii);
    const vec3 gaps = sub(vec3_splat(largest(squares)), squares);
    double low = 0, high = 2 * largest(magnitudes(pull));
    vec3 u = vec3_splat(0);
    for (int i = 0; i < 100 && high > 1e-250; i++) {
        const double middle = (low + high) / 2;
        const vec3 trial = {pull.x / (gaps.x + middle), pull.y / (gaps.y + middle),
                            pull.z / (gaps.z + middle)};
        if (squared(trial) > 1) {
            low = middle;
        } else {
            high = middle;
            u = trial;
        }
    }
    const double own = coordinate(u, longest);
    const double filled = copysign(sqrt(own * own + (1 - squared(u))), coordinate(pull, longest));
    return times(radii, along(u, transform_identity().axes[longest], filled - own));
}

static vec3 primitive_farthest(const convex_body *body, vec3 from)
{
    const vec3 up = {0, 0, 1}, away = unit_or(negated(from), up), half = body->half;
    if (body->kind == CORE_ELLIPSOID) return ellipsoid_farthest(half, from);
    if (body->kind == CORE_CONE)
        return farther(rim_support(half.x, -half.z, away), scaled(up, half.z), from);
    /* The corners of a box, and the rims of a cylinder, are all equally far from its centre. */
    const vec3 corner = core_support(body, away);
    return along(corner, unit_or(sub(corner, from), up), body->rounding);
}

static vec3 farthest_of_ball(const curve *chain, ball own, vec3 from)
{
    return edge_along(chain, own, sub(own.center, from));
}

/* The farthest point of an arc's hull is on one of its control balls or discs. */
static void search_arc(const tube_shape *tube, const arc *part, vec3 from, vec3 *best)
{
    double bound = 0;
    for (int i = 0; i < 4; i++) {
        const vec3 point = farthest_of_ball(&tube->body, part->hull.control[i], from);
        bound = scalar_max(bound, norm(sub(point, from)));
        if (is_stretch(part) && i % 3 == 0) *best = farther(*best, point, from);
    }
    if (bound <= norm(sub(*best, from)) + PROBE_TOLERANCE * tube->shape.radius + 0x1p-48 * bound)
        return;
    arc halves[2];
    crm_halve_arc(&tube->body, part, halves);
    for (int i = 0; i < 2; i++) search_arc(tube, &halves[i], from, best);
}

static vec3 tube_farthest(const tube_shape *tube, vec3 from)
{
    vec3 best = from;
    for (size_t i = 0; i < 2 * tube->body.pieces.count; i++) {
        const ball end = tube->body.pieces.items[i / 2].shape.control[i % 2 * 3];
        best = farther(best, farthest_of_ball(&tube->body, end, from), from);
    }
    const arc whole = crm_arc_of(&tube->body, CAROM_NO_INDEX);
    search_arc(tube, &whole, from, &best);
    return best;
}

static vec3 shape_farthest(const void *body, vec3 from);

static vec3 compound_farthest(const compound_shape *compound, vec3 from)
{
    vec3 best = from;
    for (uint32_t i = 0; i < compound->member_count; i++) {
        const compound_member *member = &compound->members[i];
        const vec3 seen = untransform_point(&member->frame, from);
        if (norm(seen) + member->shape->radius < norm(sub(best, from))) continue;
        const vec3 point = transform_point(&member->frame, shape_farthest(member->shape, seen));
        best = farther(best, point, from);
    }
    return best;
}

static bool holds_tube(const carom_shape *shape)
{
    for (uint32_t i = 0; shape->kind == KIND_COMPOUND && i < as_compound(shape)->member_count; i++)
        if (as_compound(shape)->members[i].shape->kind == KIND_TUBE) return true;
    return shape->kind == KIND_TUBE;
}

static vec3 shape_farthest(const void *body, vec3 from)
{
    const carom_shape *shape = body;
    point_set vertices = {.origin = shape->centre};
    switch (shape->type) {
    case CAROM_SWEPT:
    case CAROM_REVOLVED: return tube_farthest(as_tube(shape), from);
    case CAROM_SPHERE_TREE:
    case CAROM_COMPOUND: return compound_farthest(as_compound(shape), from);
    case CAROM_LEVEL_SET:
    case CAROM_MESH:
        vertices.points = as_mesh(shape)->vertices;
        vertices.count = as_mesh(shape)->info.vertices;
        break;
    case CAROM_CONVEX:
        vertices.points = as_convex_hull(shape)->outline.vertices;
        vertices.count = as_convex_hull(shape)->outline.vertex_count;
        break;
    default: return primitive_farthest(body_of(shape), from);
    }
    return crm_point_set_farthest(&vertices, from);
}

carom_status carom_ball_of_shape(const carom_shape *shape, carom_ball *around)
{
    TRY(crm_expect_finite(shape));
    REQUIRE(around);
    const double slack =
        shape->slack + shape->blur + (holds_tube(shape) ? 4 * PROBE_TOLERANCE * shape->radius : 0);
    *around = crm_smallest_ball(shape_farthest, shape, shape->centre, slack);
    return CAROM_OK;
}

carom_status carom_aabb_of_shape(const carom_shape *shape, const carom_pose *pose, carom_aabb *box)
{
    TRY(crm_expect_finite(shape));
    REQUIRE(box);
    placement at, world;
    TRY(crm_place(NULL, "", &world));
    TRY(crm_place(pose, "pose", &at));
    transform frame = at.frame;
    frame.origin = crm_precise_offset(&world, vec3_splat(0), &at, shape->centre);
    const double room = 0x1p-44 * shape->radius + shape->slack + shape->blur +
                        0x1p-98 * (norm(shape->centre) + norm(at.frame.origin));
    const vec3 rooms = along(vec3_splat(room), magnitudes(frame.origin), 0x1p-51);
    const aabb tight = crm_shape_tight_box(shape, &frame);
    *box = (aabb){sub(tight.lower, rooms), add(tight.upper, rooms)};
    return CAROM_OK;
}

static vec3 support_point(const void *shape, vec3 direction)
{
    return crm_shape_support(shape, direction).point;
}

carom_status carom_obb_of_shape(const carom_shape *shape, carom_obb *box)
{
    TRY(crm_expect_finite(shape));
    REQUIRE(box);
    return crm_obb_fit(support_point, shape, shape->centre, shape->slack + shape->blur, box);
}
