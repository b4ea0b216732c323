/* Gives a solid mesh its hull if it is convex, or all but, and proves how well that fits.
 *
 * The hull is shrunk about its inner point until each triangle has a support plane of it behind. No
 * triangle then enters it, so it lies in the mesh if that point does. */
#include "carom/convex.h"
#include "shape/convex_shape.h"
#include "shape/mesh/probe/inside.h"
#include "shape/mesh/probe/surface.h"

/* Parts of the size: the deepest dent that is worth a hull, how far a vertex may stand before a
 * triangle of such a mesh, and the width under which a triangle's plane says nothing. */
static const double MOST_DENT = 0x1p-5, MOST_AHEAD = 0x1p-3, SLIVER = 0x1p-8;

enum {
    MOST_VERTICES = 1 << 14, /* A hull takes 10 to 70 times as long to build as the mesh. */
    SAMPLES = 1 << 12,
};

/* Sets each triangle against a few vertices from all over, or against all if they are few. A
 * concave mesh nearly always fails within its first triangles. */
static bool may_be_convex(const triangle_mesh *mesh)
{
    const uint32_t count = triangles_with_caps(mesh), vertices = mesh->info.vertices;
    const uint32_t each = 2 + SAMPLES / count < vertices ? 2 + SAMPLES / count : vertices;
    const double size = shape_size(&mesh->shape);
    uint64_t step = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* These primes divide neither count, so every triangle and vertex has its turn. */
        const uint32_t triangle = (uint32_t)(i * UINT64_C(2654435761) % count);
        vec3 c[3];
        centred_corners(mesh, triangle, c);
        const vec3 normal = scaled(area_vector(c), mesh->roles[triangle].facing);
        const double longest =
            sqrt(scalar_max(squared(sub(c[1], c[0])),
                            scalar_max(squared(sub(c[2], c[1])), squared(sub(c[0], c[2])))));
        const double most =
            MOST_AHEAD * size * scalar_max(norm(normal), SLIVER * longest * longest);
        for (uint32_t k = 0; k < each; k++, step += 1000003)
            if (dot(sub(centred_vertex(mesh, (uint32_t)(step % vertices)), c[0]), normal) > most)
                return false;
    }
    return true;
}

/* The part by which the hull must shrink, for its support plane across a unit vector to be behind a
 * triangle. The corners are measured from its inner point. */
static double shrinking_for(const convex_body *solid, const vec3 corners[3], vec3 normal)
{
    const double height = dot(sub(core_support(solid, normal), solid->inner), normal);
    const double least = -largest(negated(projected(normal, corners)));
    return height > 0 ? (height - least + ROUNDINGS(32) * solid->radius) / height : 1;
}

/* A sliver's own plane may be far off, so the face of the hull above it is tried too. */
static void shrink_past(triangle_mesh *mesh, uint32_t triangle)
{
    const convex_body *solid = body_of(mesh->hull);
    vec3 corners[3];
    centred_corners(mesh, triangle, corners);
    const vec3 middle = combined(vec3_splat(1.0 / 3), corners);
    for (int k = 0; k < 3; k++) corners[k] = sub(corners[k], solid->inner);
    const vec3 normal = scaled(triangle_normal(mesh, triangle), triangle_facing(mesh, triangle));
    double part = squared(normal) > 0 ? shrinking_for(solid, corners, normal) : 1;
    if (!mesh->roles[triangle].spare)
        mesh->to_kernel = scalar_clamp(part + AMPLE_ERROR, mesh->to_kernel, 1);
    if (part > mesh->to_inside)
        part = scalar_min(
            part, shrinking_for(solid, corners, crm_shape_nearest(mesh->hull, middle).gradient));
    mesh->to_inside = scalar_max(mesh->to_inside, part);
}

static bool hull_fits(triangle_mesh *mesh)
{
    const convex_body *solid = body_of(mesh->hull);
    const double reach = solid->radius + norm(solid->inner);
    const double most = MOST_DENT * shape_size(&mesh->shape) / reach;
    mesh->to_inside = ROUNDINGS(256);
    mesh->to_kernel = mesh->crack_width > 0;
    for (uint32_t i = 0; i < triangles_with_caps(mesh) && mesh->to_inside <= most; i++)
        shrink_past(mesh, i);
    mesh->dent = mesh->to_inside * reach;
    return mesh->to_inside <= most && crm_mesh_contains(mesh, solid->inner);
}

carom_status crm_mesh_find_hull(carom_context *context, triangle_mesh *mesh)
{
    if (!mesh->info.solid || mesh->info.shells > 1 || mesh->rims.count > 0 || mesh->boundary ||
        mesh->info.vertices > MOST_VERTICES || !may_be_convex(mesh))
        return CAROM_OK;
    TRY(carom_convex_build(context, carom_view_f64(&mesh->vertices->x, 3), mesh->info.vertices,
                           &mesh->hull));
    assert(vec3_equal(mesh->hull->centre, mesh->shape.centre));
    if (as_convex_hull(mesh->hull)->outline.dimension == 3 && hull_fits(mesh)) return CAROM_OK;
    carom_shape_release(mesh->hull);
    mesh->hull = NULL;
    return CAROM_OK;
}
