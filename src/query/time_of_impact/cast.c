/* Sweeps in which nothing turns, or in which turning is small enough to be added to the clearance.
 */
#include "query/midphase/mesh_cast.h"
#include "query/time_of_impact/sweep.h"

double crm_stray_of(const mover sides[2], double span)
{
    const vec3 pull = sub(sides[1].path.acceleration, sides[0].path.acceleration);
    const double bend = vec3_equal(pull, vec3_splat(0)) ? 0 : norm(pull);
    return (crm_swing_of(&sides[0]) + crm_swing_of(&sides[1])) * span / 2 + bend * span * span / 8;
}

bool crm_is_straight(const mover sides[2])
{
    return sides[0].body && sides[1].body && crm_stray_of(sides, 1) == 0;
}

/* Each side is turned as it is halfway, and its pivot runs along a chord. Returns how b then moves
 * past a. */
static vec3 straighten(const mover sides[2], double from, double until, transform frames[2])
{
    const double span = until - from;
    vec3 moves[2];
    for (int i = 0; i < 2; i++) {
        const course *path = &sides[i].path;
        const vec3 speed = along(path->velocity, path->acceleration, from);
        moves[i] = travel_of(speed, path->acceleration, span);
        const bool turns = !vec3_equal(path->spin, vec3_splat(0));
        frames[i] = course_at(path, turns ? from + span / 2 : from);
        if (turns)
            frames[i].origin =
                sub(frames[i].origin, travel_of(speed, path->acceleration, span / 2));
    }
    return sub(moves[1], moves[0]);
}

/* The time that goes with a part of the way. */
static double time_at(double from, double until, double travel, double length)
{
    return travel > 0 ? from + (until - from) * scalar_min(travel / length, 1) : from;
}

static convex_distance gap_of_hit(const sweep *search, vec3 normal, vec3 point_a)
{
    const double distance = search->clearance + search->tolerance / 2;
    return (convex_distance){
        distance, distance - search->tolerance / 2, distance + search->tolerance / 2, normal,
        point_a,  along(point_a, normal, distance)};
}

/* Where the origin of a mover is, if that does not swing. */
static vec3 origin_at(const mover *own, double time)
{
    return add(own->path.start.origin, travel_of(own->path.velocity, own->path.acceleration, time));
}

double crm_cast_hulls(sweep *search, const mover sides[2], double from, double until,
                      convex_distance *gap)
{
    gap->distance = INFINITY;
    if (!crm_is_straight(sides) || sides[0].body->kind == CORE_CUSTOM ||
        sides[1].body->kind == CORE_CUSTOM || until < from)
        return crm_sweep_hulls(search, sides, from, until);
    transform frames[2];
    const vec3 move = straighten(sides, from, until, frames);
    convex_cast cast;
    aim_cast(&cast, &frames[0], &frames[1], move);
    cast.a = sides[0].body;
    cast.b = sides[1].body;
    cast.guess = search->guess;
    cast.clearance = search->clearance;
    cast.tolerance = search->tolerance;
    cast.error = search->error;
    cast_result found;
    ACTIVE_KERNEL(crm_convex_cast)(&cast, &found);
    if (found.outcome == CAST_CLEAR) return INFINITY;
    const double time = time_at(from, until, found.travel, cast.length);
    if (found.outcome == CAST_UNSURE) return crm_sweep_hulls(search, sides, time, until);
    *gap = gap_of_hit(search, found.normal, add(origin_at(&sides[0], time), found.point_a));
    return time;
}

typedef struct mesh_sweep {
    sweep *search;
    const mover *sides;
    int mesh_side;
    const vec3 *axes; /* Of the mesh. */
    double from, until, length;
    bool exact;
    triangle_visitor *visit;
    void *data;
} mesh_sweep;

static void visit_triangle(void *data, uint32_t triangle, const cast_result *found, double *length)
{
    const mesh_sweep *s = data;
    const double time = time_at(s->from, s->until, found->travel, s->length);
    convex_distance gap = {.distance = INFINITY};
    if (s->exact && found->outcome == CAST_HIT) {
        const vec3 normal = combined(found->normal, s->axes);
        const vec3 point =
            add(origin_at(&s->sides[s->mesh_side], time), combined(found->point_a, s->axes));
        gap = gap_of_hit(s->search, normal, point);
        if (s->mesh_side == 1) gap = gap_of_hit(s->search, negated(normal), gap.point_b);
    }
    s->visit(s->data, triangle, time, &gap);
    const double first = s->search->first;
    if (first <= s->from)
        *length = -1;
    else if (first < s->until)
        *length = s->length * ((first - s->from) / (s->until - s->from));
}

bool crm_can_cast_at_mesh(const sweep *search, const mover sides[2], int mesh_side, double reach)
{
    const mover *mesh = &sides[mesh_side], *other = &sides[!mesh_side];
    /* Beyond rims there is material that no triangle bounds, and only a measuring finds that. */
    return mesh->shape && mesh->shape->kind == KIND_MESH && other->shape &&
           other->shape->kind == KIND_CONVEX && as_mesh(mesh->shape)->rims.count == 0 &&
           cast_radius(other->body, reach, search->tolerance) <
               MOST_CAST_RADII * mesh->shape->radius;
}

void crm_cast_at_triangles(sweep *search, const mover sides[2], int mesh_side, double reach,
                           double from, double until, triangle_visitor *visit, void *data)
{
    transform frames[2];
    const vec3 move = scaled(straighten(sides, from, until, frames), mesh_side ? -1 : 1);
    const transform to_mesh = transform_inverse(&frames[mesh_side]), same = transform_identity();
    const transform body = transform_compose(&to_mesh, &frames[!mesh_side]);
    const double stray = crm_stray_of(sides, until - from);
    convex_cast cast = {.b = sides[!mesh_side].body,
                        .clearance = reach + stray,
                        .tolerance = search->tolerance,
                        .error = search->error};
    aim_cast(&cast, &same, &body, transform_direction(&to_mesh, move));
    mesh_sweep s = {.search = search,
                    .sides = sides,
                    .mesh_side = mesh_side,
                    .axes = frames[mesh_side].axes,
                    .from = from,
                    .until = until,
                    .length = cast.length,
                    .exact = crm_is_straight(sides) && reach == search->clearance,
                    .visit = visit,
                    .data = data};
    ACTIVE_KERNEL(crm_cast_at_mesh)
    (as_mesh(sides[mesh_side].shape), &cast, body.axes, visit_triangle, &s);
}
