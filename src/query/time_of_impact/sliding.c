/* What lets shapes slide along each other: a sweep for the time at which they overlap by a little.
 *
 * A convex piece that is thick enough overlaps whatever enters it, so it is swept as it is. But
 * triangles have no thickness, and two meshes can pass into each other along their edges, with no
 * two triangles doing more than touch. So one of them is shrunk: its vertices move inwards, which
 * keeps its surface closed. Two pieces that are both thin are taken to meet as soon as they touch.
 */
#include "primitive/triangle.h"
#include "query/midphase/mesh_convex.h"
#include "query/time_of_impact/sweep.h"

/* Normals within this cosine count as one, and a vertex heeds only so many. */
static const double SAME_FACE = 0.999;
enum { MOST_FACES = 64, SWEEPS = 24 };

/* The slices of a revolved shape are thin. */
bool crm_is_thick(const carom_shape *shape, double overlap)
{
    return shape->kind != KIND_MESH && shape->kind != KIND_COMPOUND &&
           shape->type != CAROM_REVOLVED && crm_core_depth(shape) > 1.5 * overlap;
}

typedef struct fan {
    const triangle_mesh *mesh;
    vec3 normals[MOST_FACES];
    unsigned count;
} fan;

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status add_normal(void *data, uint32_t triangle, double *reach)
{
    (void)reach;
    fan *around = data;
    vec3 corners[3];
    centred_corners(around->mesh, triangle, corners);
    const triangle_role role = around->mesh->roles[triangle];
    const vec3 normal = scaled(crm_unit_normal(corners), role.spare ? 0 : role.facing);
    bool known = squared(normal) == 0 || around->count == MOST_FACES;
    for (unsigned i = 0; i < around->count && !known; i++)
        known = dot(normal, around->normals[i]) > SAME_FACE;
    if (!known) around->normals[around->count++] = normal;
    return CAROM_OK;
}

/* The shortest move that takes a vertex one unit behind each face that it lies on, by Hildreth's
 * method. Where there is none, the surface shrinks less, and so meets things sooner. */
static vec3 way_in(const triangle_mesh *mesh, vec3 vertex)
{
    fan around;
    around.mesh = mesh;
    around.count = 0;
    const convex_body point = box_body(vec3_splat(0), 0);
    mesh_and_body pair = {mesh, &point, transform_identity(), SHAPE_ERROR * mesh->shape.radius,
                          false};
    pair.mesh_to_body.origin = negated(vertex);
    (void)ACTIVE_KERNEL(crm_triangles_near_body)(&pair, &(double){mesh->crack_width + pair.error},
                                                 add_normal, &around);

    double shares[MOST_FACES] = {0};
    vec3 move = vec3_splat(0);
    for (unsigned k = 0; k < SWEEPS * around.count; k++) {
        const unsigned i = k % around.count;
        const double change = scalar_max(1 + dot(move, around.normals[i]), -shares[i]);
        shares[i] += change;
        move = along(move, around.normals[i], -change);
    }
    const double most = MOST_SHRINKING / 2.0 - 1;
    return norm(move) > most ? scaled(move, most / norm(move)) : move;
}

bool crm_shrunk_triangle(const sweep *search, const carom_shape *shape, uint32_t triangle,
                         convex_body *body, vec3 *origin)
{
    if (shape->kind != KIND_MESH || !as_mesh(shape)->info.solid ||
        as_mesh(shape)->roles[triangle].facing == 0)
        return false;
    vec3 corners[3];
    centred_corners(as_mesh(shape), triangle, corners);
    for (int k = 0; k < 3; k++) {
        const uint32_t vertex = as_mesh(shape)->triangles[triangle].corners[k];
        struct shrunk_vertex *known = &search->shrunk->vertices[vertex % REMEMBERED_VERTICES];
        if (known->shape != shape || known->vertex != vertex)
            *known = (struct shrunk_vertex){shape, vertex,
                                            way_in(outside_of(as_mesh(shape)), corners[k])};
        corners[k] = along(corners[k], known->way, -2 * search->clearance);
    }
    *body = triangle_body(corners, origin);
    body->rounding = -2 * search->clearance;
    return true;
}
