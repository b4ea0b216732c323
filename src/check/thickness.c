#include "check/thickness.h"

#include "check/skin.h"
#include "primitive/triangle.h"
#include "shape/compound/compound.h"

/* A part of a mesh's radius: how far behind its triangle a ray starts, to be clear of that. */
static const double HEAD_START = 1e-9;

static double measure_mean(const carom_shape *shape)
{
    if (!shape_is_finite(shape)) return INFINITY;
    carom_mesh_info info;
    if (carom_mesh_describe(shape, &info) == CAROM_OK)
        return info.volume > 0 ? info.volume / info.area : 0;
    const double size = shape_size(shape);
    carom_mass mass;
    return carom_shape_mass(shape, &mass) == CAROM_OK && size > 0 ? mass.volume / size / size : 0;
}

static double measure_mesh_wall(const triangle_mesh *mesh)
{
    const triangle_mesh *faces = outside_of(mesh);
    const double start = HEAD_START * mesh->shape.radius + 2 * faces->crack_width;
    double least = 2 * mesh->shape.radius;
    for (uint32_t i = 0; i < faces->info.triangles; i++) {
        if (is_sheet_triangle(faces, i)) return 0;
        vec3 corners[3];
        centred_corners(faces, i, corners);
        const vec3 inwards = scaled(crm_unit_normal(corners), -faces->roles[i].facing);
        if (faces->roles[i].spare || squared(inwards) == 0) continue;
        ray_probe ray = {along(combined(vec3_splat(1.0 / 3), corners), inwards, start), inwards,
                         least, 0};
        ray_hit hit;
        crm_probe_rays(&mesh->shape, &ray, 1, &hit);
        least = scalar_min(least, start + hit.distance);
    }
    return least;
}

static double measure_wall(const carom_shape *shape)
{
    if (!shape_is_finite(shape)) return INFINITY;
    if (shape->kind == KIND_MESH) return measure_mesh_wall(as_mesh(shape));
    if (shape->kind != KIND_COMPOUND) return 2 * crm_core_depth(shape);
    const compound_shape *compound = as_compound(shape);
    double least = INFINITY;
    for (uint32_t i = 0; i < members_in(shape); i++)
        if (i == 0 || member_of(compound, i).shape != member_of(compound, i - 1).shape)
            least = scalar_min(least, measure_wall(member_of(compound, i).shape));
    return least;
}

double crm_mean_thickness(shape_facts *facts)
{
    if (facts->thickness < 0) facts->thickness = measure_mean(facts->shape);
    return facts->thickness;
}

double crm_thinnest_wall(shape_facts *facts)
{
    if (facts->thinnest_wall < 0) facts->thinnest_wall = measure_wall(facts->shape);
    return facts->thinnest_wall;
}
