#include "query/outline.h"

#include "shape/convex_shape.h"
#include "shape/mesh/mesh.h"
#include "shape/curve/tube.h"

enum { RIM_CORNERS = 16, SIDE_NAME = 2 * RIM_CORNERS, NAMES_PER_JOINT = 64 };

static void add_corner(outline *made, vec3 point, uint32_t name)
{
    made->corners[made->count] = point;
    made->names[made->count++] = name;
}

static void outline_box(vec3 half, vec3 direction, outline *made)
{
    const vec3 size = magnitudes(direction);
    const int axis = size.z == largest(size) ? 2 : size.y == largest(size);
    const uint32_t first = 1U << (axis + 1) % 3, second = 1U << (axis + 2) % 3;
    const uint32_t around[4] = {0, first, first | second, second};
    for (int i = 0; i < 4; i++) {
        const uint32_t name = around[i] | (uint32_t)(coordinate(direction, axis) > 0) << axis;
        add_corner(made,
                   times(half, vec3_of(name & 1 ? 1 : -1, name & 2 ? 1 : -1, name & 4 ? 1 : -1)),
                   name);
    }
}

/* The line along the side, unless the capsule stands more nearly on end. */
static void outline_capsule(const convex_body *body, vec3 direction, outline *made)
{
    if (body->form == FORM_POINT || fabs(direction.z) > sqrt(0.5)) {
        add_corner(made, along(core_support(body, direction), direction, body->rounding),
                   body->form == FORM_SEGMENT && direction.z < 0);
        return;
    }
    made->roundness[0] = made->roundness[1] = body->rounding;
    add_corner(made, rim_support(body->rounding, body->half.z, direction), 0);
    add_corner(made, rim_support(body->rounding, -body->half.z, direction), 1);
}

static void outline_disc(double radius, double z, outline *made)
{
    static const double cosines[RIM_CORNERS / 4 + 1] = {1, 0.92387953251128674, 0.70710678118654752,
                                                        0.38268343236508977, 0};
    for (uint32_t i = 0; i < RIM_CORNERS; i++) {
        vec3 point = {radius * cosines[i % 4], radius * cosines[4 - i % 4], z};
        for (uint32_t quarter = 0; quarter < i / 4; quarter++)
            point = vec3_of(-point.y, point.x, z);
        add_corner(made, point, i + (z > 0 ? RIM_CORNERS : 0));
    }
}

/* Of a cylinder or a cone: the flat end or the line along the side, whichever is more nearly level.
 */
static void outline_turned(const convex_body *body, vec3 direction, outline *made)
{
    const vec3 half = body->half, foot = rim_support(half.x, -half.z, direction);
    const vec3 head =
        body->kind == CORE_CONE ? vec3_of(0, 0, half.z) : vec3_of(foot.x, foot.y, half.z);
    const double side_slope = fabs(dot(unit_or(sub(head, foot), direction), direction));
    const double end_slope = norm(vec3_of(direction.x, direction.y, 0));
    if (end_slope <= side_slope && (body->kind == CORE_CYLINDER || direction.z < 0)) {
        outline_disc(half.x, copysign(half.z, direction.z), made);
        return;
    }
    made->roundness[0] = half.x;
    made->roundness[1] = body->kind == CORE_CONE ? 0 : half.x;
    add_corner(made, foot, SIDE_NAME);
    add_corner(made, head, SIDE_NAME + 1);
}

/* How steeply the most nearly level of a face's two edges at a vertex falls away from it. */
static double least_fall(const convex_hull *solid, const hull_face *face, uint32_t vertex,
                         vec3 direction)
{
    const uint32_t *corners = solid->outline.corners + face->first;
    uint32_t at = 0;
    while (corners[at] != vertex) at++;
    double least = INFINITY;
    for (uint32_t step = 1; step < face->count; step += face->count - 2) {
        const vec3 edge =
            sub(solid->centred[vertex], solid->centred[corners[(at + step) % face->count]]);
        least = scalar_min(least, dot(unit_or(edge, direction), direction));
    }
    return least;
}

/* The better face on the most nearly level edge at the leading vertex. */
static const hull_face *leading_face(const convex_hull *solid, vec3 direction)
{
    const hull *h = &solid->outline;
    const uint32_t vertex = support_index(&solid->base.body.hull, direction);
    const hull_face *best = NULL;
    double least = INFINITY;
    for (uint32_t i = h->vertex_starts[vertex]; i < h->vertex_starts[vertex + 1]; i++) {
        const hull_face *face = &h->faces[h->vertex_faces[i]];
        const double fall = least_fall(solid, face, vertex, direction);
        if (best && (fall > least || (fall == least && dot(face->normal, direction) <=
                                                           dot(best->normal, direction))))
            continue;
        best = face;
        least = fall;
    }
    return best;
}

static void outline_hull(const convex_hull *solid, vec3 direction, outline *made)
{
    const hull *h = &solid->outline;
    if (h->face_count == 0) {
        for (uint32_t i = 0; i < h->vertex_count; i++) add_corner(made, solid->centred[i], i);
        return;
    }
    const hull_face *face = leading_face(solid, direction);
    const uint64_t count = face->count < MAX_OUTLINE_CORNERS ? face->count : MAX_OUTLINE_CORNERS;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t vertex = h->corners[face->first + i * face->count / count];
        add_corner(made, solid->centred[vertex], vertex);
    }
}

/* The direction out of the side of a straight piece of balls that is nearest to a given one. */
static vec3 flank_normal(ball chord, vec3 direction)
{
    const vec3 axis = unit_or(chord.center, direction);
    const double lean = scalar_clamp(-chord.radius / (norm(chord.center) + 1e-300), -1, 1);
    const vec3 across = unit_or(along(direction, axis, -dot(direction, axis)), direction);
    return along(scaled(axis, lean), across, sqrt(1 - lean * lean));
}

/* A flat end, or the line along a straight side. A curved piece has only its nearest point, which
 * its patch finds anyway. */
static void outline_tube(const tube_shape *tube, uint32_t piece, vec3 direction, outline *made)
{
    const curve *body = &tube->body;
    const arc own = crm_arc_of(body, piece);
    const ball ends[2] = {own.hull.control[0], own.hull.control[3]};
    const ball chord = ball_step(ends[0], ends[1], 1);
    const double spread = spread_along(body, direction),
                 length = norm(chord.center) + fabs(chord.radius);
    const double rise = fabs(dot(chord.center, direction) + chord.radius * spread);
    const bool upwards = direction.z > 0, is_step = chord.center.z == 0;
    if (body->discs &&
        (is_step || (piece == (upwards ? body->pieces.count - 1 : 0) && spread * length <= rise))) {
        outline_disc(is_step ? scalar_max(ends[0].radius, ends[1].radius) : ends[upwards].radius,
                     ends[upwards].center.z, made);
    } else if (crm_arc_stray(body, &own) <= CURVE_TOLERANCE * tube->shape.radius) {
        const vec3 way = body->discs ? direction : flank_normal(chord, direction);
        for (uint32_t i = 0; i < 2 && rise < 0.5 * length; i++) {
            made->roundness[i] = ends[i].radius;
            add_corner(made, edge_along(body, ends[i], way), SIDE_NAME + i * NAMES_PER_JOINT);
        }
    }
    for (unsigned i = 0; i < made->count; i++) made->names[i] += piece * NAMES_PER_JOINT;
}

void crm_outline_of(const carom_shape *shape, uint32_t triangle, vec3 direction, outline *made)
{
    made->count = 0;
    made->roundness[0] = made->roundness[1] = 0;
    if (shape->kind == KIND_TUBE) {
        outline_tube(as_tube(shape), triangle, direction, made);
        return;
    }
    if (shape->kind == KIND_MESH) {
        const uint32_t *corners = as_mesh(shape)->triangles[triangle].corners;
        for (int i = 0; i < 3; i++)
            add_corner(made, centred_vertex(as_mesh(shape), corners[i]), corners[i]);
        return;
    }
    const convex_body *body = body_of(shape);
    if (body->kind == CORE_HULL)
        outline_hull(as_convex_hull(shape), direction, made);
    else if (body->kind == CORE_ELLIPSOID)
        add_corner(made, core_support(body, direction), 0);
    else if (body->kind != CORE_BOX)
        outline_turned(body, direction, made);
    else if (body->form == FORM_BOX)
        outline_box(body->half, direction, made);
    else
        outline_capsule(body, direction, made);
}
