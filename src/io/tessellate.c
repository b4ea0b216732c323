/* Triangles that look like a shape. */
#include "io/replay/replay.h"
#include "math/trigonometry.h"
#include "shape/compound/compound.h"
#include "shape/convex_shape.h"
#include "shape/mesh/mesh.h"
#include "shape/curve/tube.h"

/* Round shapes get this many facets around, or the fewer where a compound has many members. */
enum { FINE = 48, COARSE = 16, MANY_MEMBERS = 100 };

/* The cosine of a turn in a profile that is drawn as an edge. */
static const double SHARP = 0.8;

typedef struct potter {
    figure *made;
    transform frame;
    uint32_t around;
} potter;

static carom_status add_triangle(potter *p, uint32_t a, uint32_t b, uint32_t c)
{
    index_list *corners = &p->made->elements[0];
    TRY(LIST_RESERVE(corners, 3));
    memcpy(corners->items + corners->count, (uint32_t[]){a, b, c}, sizeof(uint32_t[3]));
    corners->count += 3;
    return CAROM_OK;
}

static carom_status add_vertex(potter *p, vec3 point)
{
    return LIST_PUSH(&p->made->vertices, transform_point(&p->frame, point));
}

/* Adds the ellipse with two half axes, and perhaps a band from the last one. */
static carom_status add_ring(potter *p, vec3 centre, vec3 u, vec3 v, bool joined)
{
    const uint32_t first = (uint32_t)p->made->vertices.count, n = p->around;
    for (uint32_t i = 0; i < n; i++) {
        const circle_point at = crm_circle_point(2 * PI * i / n);
        const uint32_t here = first + i, next = first + (i + 1) % n;
        TRY(add_vertex(p, along(along(centre, u, at.cosine), v, at.sine)));
        if (joined) TRY(add_triangle(p, here - n, next - n, next));
        if (joined) TRY(add_triangle(p, here - n, next, here));
    }
    return CAROM_OK;
}

static carom_status add_level_ring(potter *p, double radius, double z, bool joined)
{
    return add_ring(p, vec3_of(0, 0, z), vec3_of(radius, 0, 0), vec3_of(0, radius, 0), joined);
}

/* An ellipsoid whose halves are each `stretch` from its centre along z. */
static carom_status add_ovoid(potter *p, vec3 centre, vec3 radii, double stretch)
{
    const uint32_t half = p->around / 4;
    for (uint32_t i = 0; i <= 2 * half + 1; i++) {
        if (i == half && stretch == 0) continue;
        const circle_point at = crm_circle_point(PI / 2 * (i > half ? i - 1 : i) / half);
        const double z = (i > half ? stretch : -stretch) - radii.z * at.cosine;
        TRY(add_ring(p, add(centre, vec3_of(0, 0, z)), vec3_of(radii.x * at.sine, 0, 0),
                     vec3_of(0, radii.y * at.sine, 0), i > 0));
    }
    return CAROM_OK;
}

static carom_status add_frustum(potter *p, double bottom, double top, double half)
{
    const double profile[4][2] = {{0, -half}, {bottom, -half}, {top, half}, {0, half}};
    for (int i = 0; i < 6; i++)
        TRY(add_level_ring(p, profile[(i + 1) / 2][0], profile[(i + 1) / 2][1], i % 2));
    return CAROM_OK;
}

static carom_status add_quad(potter *p, vec3 centre, vec3 u, vec3 v)
{
    const uint32_t first = (uint32_t)p->made->vertices.count;
    for (int i = 0; i < 4; i++)
        TRY(add_vertex(p, along(along(centre, u, i == 1 || i == 2 ? 1 : -1), v, i < 2 ? -1 : 1)));
    TRY(add_triangle(p, first, first + 1, first + 2));
    return add_triangle(p, first, first + 2, first + 3);
}

static carom_status add_box(potter *p, vec3 half)
{
    const vec3 axes[3] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    for (int i = 0; i < 6; i++) {
        const double side = i < 3 ? 1 : -1;
        TRY(add_quad(p, scaled(axes[i % 3], side), scaled(axes[(i + 1) % 3], side),
                     axes[(i + 2) % 3]));
    }
    return CAROM_OK;
}

static carom_status add_hull(potter *p, const convex_hull *solid)
{
    for (uint32_t f = 0; f < solid->outline.face_count; f++) {
        const hull_face *face = &solid->outline.faces[f];
        const uint32_t first = (uint32_t)p->made->vertices.count;
        for (uint32_t k = 0; k < face->count; k++) {
            TRY(add_vertex(p, solid->centred[solid->outline.corners[face->first + k]]));
            if (k >= 2) TRY(add_triangle(p, first, first + k - 1, first + k));
        }
    }
    return CAROM_OK;
}

static carom_status add_mesh(potter *p, const triangle_mesh *mesh)
{
    const uint32_t first = (uint32_t)p->made->vertices.count;
    p->made->faceted |= mesh->shape.type == CAROM_MESH;
    for (uint32_t i = 0; i < mesh->info.vertices; i++) TRY(add_vertex(p, centred_vertex(mesh, i)));
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        const uint32_t *c = mesh->triangles[i].corners;
        TRY(add_triangle(p, first + c[0], first + c[1], first + c[2]));
    }
    return CAROM_OK;
}

static carom_status add_revolved(potter *p, const curve *outline)
{
    vec3 heading = vec3_splat(0);
    for (size_t i = 0; i < outline->pieces.count; i++) {
        const bezier *piece = &outline->pieces.items[i].shape;
        const vec3 from = piece->control[0].center, to = piece->control[3].center;
        const vec3 way = unit_or(sub(to, from), heading);
        if (dot(way, heading) < SHARP) TRY(add_level_ring(p, from.x, from.z, false));
        const vec3 middle = bezier_at(piece, 0.5).value.center;
        if (outline->pieces.count < 100) TRY(add_level_ring(p, middle.x, middle.z, true));
        TRY(add_level_ring(p, to.x, to.z, true));
        heading = way;
    }
    return CAROM_OK;
}

/* Each ring is where a ball touches the envelope. Balls close the ends and the corners. */
static carom_status add_swept(potter *p, const curve *chain)
{
    vec3 heading = vec3_splat(0), axes[3];
    frame_around(vec3_of(0, 0, 1), axes);
    for (size_t i = 0; i < chain->pieces.count; i++) {
        const bezier *piece = &chain->pieces.items[i].shape;
        const ball chord = ball_step(piece->control[0], piece->control[3], 1);
        const bool joined = dot(unit_or(chord.center, heading), heading) >= SHARP;
        if (!joined)
            TRY(add_ovoid(p, piece->control[0].center, vec3_splat(0.999 * piece->control[0].radius),
                          0));
        for (int k = joined; k < 3; k++) {
            const bezier_point at = bezier_at(piece, k / 2.0);
            const ball slope =
                squared(at.slope.center) > 1e-6 * squared(chord.center) ? at.slope : chord;
            const vec3 last = axes[0];
            frame_around(heading = unit_or(slope.center, axes[2]), axes);
            axes[0] = unit_or(along(last, heading, -dot(last, heading)), axes[0]);
            const double lean = scalar_clamp(slope.radius / (norm(slope.center) + 1e-300), -1, 1);
            const vec3 u = scaled(axes[0], at.value.radius * sqrt(1 - lean * lean));
            TRY(add_ring(p, along(at.value.center, heading, -at.value.radius * lean), u,
                         cross(heading, u), k > 0));
        }
    }
    const ball end = chain->pieces.items[chain->pieces.count - 1].shape.control[3];
    return add_ovoid(p, end.center, vec3_splat(0.999 * end.radius), 0);
}

static carom_status add_shape(potter *p, const carom_shape *shape)
{
    if (shape->kind == KIND_HALFSPACE)
        return add_quad(p, vec3_splat(0), vec3_of(1, 0, 0), vec3_of(0, 1, 0));
    if (shape->kind == KIND_MESH) return add_mesh(p, as_mesh(shape));
    if (shape->type == CAROM_REVOLVED) return add_revolved(p, &as_tube(shape)->outline);
    if (shape->type == CAROM_SWEPT) return add_swept(p, &as_tube(shape)->body);
    const convex_body *body = body_of(shape);
    switch (shape->type) {
    case CAROM_CONVEX: return add_hull(p, as_convex_hull(shape));
    case CAROM_BOX: return add_box(p, body->half);
    case CAROM_CYLINDER: return add_frustum(p, body->half.x, body->half.x, body->half.z);
    case CAROM_CONE: return add_frustum(p, body->half.x, 0, body->half.z);
    case CAROM_ELLIPSOID: return add_ovoid(p, vec3_splat(0), body->half, 0);
    default: return add_ovoid(p, vec3_splat(0), vec3_splat(body->rounding), body->half.z);
    }
}

carom_status crm_tessellate(figure *made)
{
    potter p = {made, transform_identity(), FINE};
    const compound_shape *whole =
        made->shape->kind == KIND_COMPOUND ? as_compound(made->shape) : NULL;
    if (!whole) TRY(add_shape(&p, made->shape));
    for (uint32_t i = 0; whole && i < whole->member_count; i++) {
        p = (potter){made, whole->members[i].frame,
                     whole->member_count > MANY_MEMBERS ? COARSE : FINE};
        TRY(add_shape(&p, whole->members[i].shape));
    }
    made->vertex_count = made->vertices.count;
    return CAROM_OK;
}
