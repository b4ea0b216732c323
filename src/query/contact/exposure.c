/* Whether the normal between two pieces is also that of their whole shapes. */
#include "primitive/triangle.h"
#include "query/contact/near_pieces.h"
#include "query/distance/tube.h"
#include "query/midphase/mesh_convex.h"

/* A slope that counts as level along a curve. */
static const double CURVE_SLOPE = 1e-3;

/* A part of the radius: how far outside a surface its normal is tested. And how far from 1 the
 * cosine may be there. */
static const double STEP_OUT = 0x1p-12, SAME_NORMAL = 5e-5;

/* How far from 1 the cosine may be between a face's normal and a contact's on it. And how many
 * times as high as the doubt about a place a wall must be. */
static const double OWN_NORMAL = 2e-6, LEAST_WALL = 4;

/* A gap is in a's frame. These give one side's point and outward normal in that side's own. */
static vec3 own_point(const shape_pair *pair, int side, const convex_distance *gap)
{
    return side ? untransform_point(&pair->b_to_a, gap->point_b) : gap->point_a;
}

static vec3 own_normal(const shape_pair *pair, int side, const convex_distance *gap)
{
    return side ? negated(projected(gap->normal, pair->b_to_a.axes)) : gap->normal;
}

/* Whether a normal of one piece is also that of its whole shape. If it is, then from just outside,
 * the nearest point lies straight back. */
static bool is_true_normal(const shape_pair *pair, int side, const convex_distance *gap)
{
    const carom_shape *shape = side ? pair->b : pair->a;
    const vec3 point = own_point(pair, side, gap);
    const vec3 normal = own_normal(pair, side, gap);
    const double radius =
        shape->kind == KIND_TUBE ? shape->radius : scalar_min(pair->a->radius, pair->b->radius);
    const nearest_point seen =
        crm_shape_nearest(shape, along(point, normal, STEP_OUT * radius + 64 * pair->error));
    return seen.distance > 0 && dot(seen.gradient, normal) > 1 - SAME_NORMAL;
}

/* The least gap of a piece is a local minimum of its curve, unless it is at a joint and goes on
 * falling beyond that. It counts even if it is buried in another part of the same shape. */
static bool is_local_minimum(const shape_pair *pair, int side, uint32_t piece,
                             const convex_distance *gap)
{
    const carom_shape *shape = side ? pair->b : pair->a;
    const curve *chain = &as_tube(shape)->body;
    const vec3 point = own_point(pair, side, gap);
    const vec3 normal = own_normal(pair, side, gap);
    for (int way = -1; way <= 1; way += 2) {
        const ball end = chain->pieces.items[piece].shape.control[way > 0 ? 3 : 0];
        if (norm(sub(edge_along(chain, end, normal), point)) <= 4 * pair_accuracy(pair) &&
            crm_curve_rises_beyond(chain, piece, way, normal, CURVE_SLOPE))
            return false;
    }
    return true;
}

bool crm_belongs_to_tube(const shape_pair *pair, int side, uint32_t piece,
                         const convex_distance *gap)
{
    const carom_shape *shape = side ? pair->b : pair->a;
    if (shape->type == CAROM_SWEPT && !is_local_minimum(pair, side, piece, gap)) return false;
    return shape->kind != KIND_TUBE || !has_false_normals(pair) || is_true_normal(pair, side, gap);
}

/* A place on a mesh and a normal there, in the mesh's frame. */
typedef struct lookout {
    const triangle_mesh *mesh;
    vec3 point, up;
    double slope, near;
    vec3 offsets[3]; /* Of the triangle's corners. */
    vec3 to_other;   /* The offset of the other shape's centre. */
} lookout;

static bool rises_to(const lookout *from, uint32_t vertex)
{
    const vec3 offset = sub(centred_vertex(from->mesh, vertex), from->point);
    const double height = dot(offset, from->up) - from->near;
    return height > 0 && height * height > from->slope * from->slope * squared(offset);
}

/* Whether the normal is the triangle's own, and that stands on a neighbour as a wall does on a
 * floor. What touches its foot must be stopped. The side of a tile lies below the next tile
 * instead. */
static bool stands_on(const lookout *from, uint32_t neighbour)
{
    const vec3 own = crm_unit_normal(from->offsets);
    if (!(fabs(dot(own, from->up)) >= 1 - 0.5 * from->slope * from->slope - OWN_NORMAL))
        return false;
    vec3 corners[3];
    centred_corners(from->mesh, neighbour, corners);
    const vec3 normal = crm_unit_normal(corners);
    const double facing = from->mesh->info.solid ? from->mesh->roles[neighbour].facing : 0;
    const double side = facing != 0 ? facing : copysign(1, dot(from->to_other, normal));
    return largest(projected(scaled(normal, side), from->offsets)) > LEAST_WALL * from->near;
}

static bool rises_in(const lookout *from, uint32_t triangle)
{
    const uint32_t *c = from->mesh->triangles[triangle].corners;
    return (rises_to(from, c[0]) || rises_to(from, c[1]) || rises_to(from, c[2])) &&
           !stands_on(from, triangle);
}

static carom_status stop_if_rising(void *data, uint32_t triangle, double *reach)
{
    const lookout *from = data;
    vec3 corners[3];
    centred_corners(from->mesh, triangle, corners);
    if (rises_in(from, triangle) && crm_distance_to_triangle(corners, from->point) <= from->near)
        *reach = -1;
    return CAROM_OK;
}

/* Across a crack or a seam, only the tree can find the neighbours. */
static bool any_rises_from(lookout *from, double error)
{
    const convex_body point = box_body(vec3_splat(0), 0);
    mesh_and_body pair = {from->mesh, &point, transform_identity(), error, false};
    pair.mesh_to_body.origin = negated(from->point);
    double reach = from->near;
    (void)ACTIVE_KERNEL(crm_triangles_near_body)(&pair, &reach, stop_if_rising, from);
    return reach < 0;
}

/* Looks at the triangles that share the corner, or the edge after it, on which the place lies. */
static bool rises_around(const lookout *from, uint32_t corner)
{
    const triangle_mesh *mesh = from->mesh;
    const vec3 start = from->offsets[corner % 3], end = from->offsets[corner_after(corner) % 3];
    const double near = from->near * from->near;
    if (squared(cross(start, sub(end, start))) > near * squared(sub(end, start))) return false;
    const bool at_vertex = squared(start) <= near;
    if (!at_vertex && squared(end) <= near) return false;
    const uint32_t far = corner_vertex(mesh, corner_after(corner));
    FOR_EACH_IN_FAN (other, mesh, corner) {
        const uint32_t after = corner_vertex(mesh, corner_after(other)),
                       before = corner_vertex(mesh, corner_after(corner_after(other)));
        if ((at_vertex || after == far || before == far) &&
            (rises_to(from, after) || rises_to(from, before)) && !stands_on(from, other / 3))
            return true;
    }
    return false;
}

static bool is_exposed_on(const shape_pair *shapes, const convex_distance *gap, int side,
                          uint32_t triangle, double slope)
{
    const carom_shape *shape = side ? shapes->b : shapes->a;
    if (shape->kind != KIND_MESH) return true;
    if (pair_has(shapes, KIND_TUBE) && is_true_normal(shapes, side, gap)) return true;
    lookout from = {
        as_mesh(shape), own_point(shapes, side, gap), own_normal(shapes, side, gap), slope,
        .near = pair_accuracy(shapes) + 16 * shapes->error + as_mesh(shape)->crack_width};
    const transform *frame = &shapes->b_to_a;
    from.to_other = sub(side ? untransform_point(frame, vec3_splat(0)) : frame->origin, from.point);
    centred_corners(from.mesh, triangle, from.offsets);
    for (int k = 0; k < 3; k++) from.offsets[k] = sub(from.offsets[k], from.point);
    if (has_loose_edge(shape, triangle)) return !any_rises_from(&from, shapes->error);
    for (uint32_t k = 0; k < 3; k++)
        if (rises_around(&from, 3 * triangle + k)) return false;
    return true;
}

bool crm_is_exposed(const shape_pair *shapes, const convex_distance *gap,
                    const uint32_t triangles[2], double slope)
{
    return is_exposed_on(shapes, gap, 0, triangles[0], slope) &&
           is_exposed_on(shapes, gap, 1, triangles[1], slope);
}
