/* Where a ray first meets the triangles of a mesh or a hull. */
#include "shape/ray.h"
#include "shape/surface.h"

/* Below, corners are seen from the ray: it starts at the origin and runs along z. */

/* Keeps the part of a polygon where dot(point, normal) <= limit. Returns how many corners it has.
 */
static int clip(const vec3 *polygon, int count, vec3 normal, double limit, vec3 *kept)
{
    int length = 0;
    for (int i = 0; i < count; i++) {
        const vec3 here = polygon[i], next = polygon[(i + 1) % count];
        const double above = dot(here, normal) - limit, next_above = dot(next, normal) - limit;
        if (above <= 0) kept[length++] = here;
        if ((above <= 0) != (next_above <= 0))
            kept[length++] = along(here, sub(next, here), above / (above - next_above));
    }
    return length;
}

/* The first point of a triangle in a square tube about the ray. Every new corner is a real point of
 * an edge, so this holds for slivers and for triangles that are seen edge on. */
static double depth_in_tube(const vec3 corners[3], double thickness)
{
    static const vec3 walls[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}};
    /* Rounding may dent the polygon, but a wall can add no more than half as many corners again. */
    vec3 polygons[2][19] = {{corners[0], corners[1], corners[2]}};
    int count = 3;
    for (int i = 0; i < 5; i++)
        count = clip(polygons[i % 2], count, walls[i], thickness, polygons[(i + 1) % 2]);
    double depth = INFINITY;
    for (int i = 0; i < count; i++) depth = scalar_min(depth, polygons[1][i].z);
    return depth;
}

typedef struct triangle_hit {
    double depth;
    /* The depth, but at one place a way in goes before a way out, and both before a graze. */
    double rank;
    uint32_t triangle;
} triangle_hit;

static triangle_hit meet_triangle(const vec3 corners[3], int facing, double thickness)
{
    vec3 weighted = vec3_splat(0);
    double sum = 0, magnitude = 0, doubts = 0, least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        const vec3 a = corners[(i + 1) % 3], b = corners[(i + 2) % 3];
        const double weight = a.x * b.y - a.y * b.x;
        const double doubt = 2 * thickness * (fabs(a.x) + fabs(a.y) + fabs(b.x) + fabs(b.y));
        weighted = along(weighted, corners[i], weight);
        sum += weight;
        magnitude += fabs(weight);
        doubts += doubt;
        least = scalar_min(least, weight + doubt);
        most = scalar_max(most, weight - doubt);
    }
    if (least < 0 && most > 0) return (triangle_hit){INFINITY, INFINITY, 0};
    /* Weights of one sign give a real point of the triangle. It counts if it is on the ray, unless
     * the triangle is seen as no more than a line, along which the ray may meet it sooner. */
    if (fabs(sum) == magnitude && magnitude > doubts &&
        fabs(weighted.x) + fabs(weighted.y) < thickness * magnitude) {
        const double depth = weighted.z / sum;
        if (depth >= -thickness)
            return (triangle_hit){depth, depth + (sum * facing > 0 ? 8 * thickness : 0), 0};
    }
    const double depth = depth_in_tube(corners, thickness);
    return (triangle_hit){depth, depth + 16 * thickness, 0};
}

typedef struct surface_search {
    const carom_shape *shape;
    const triangle_mesh *mesh;
    transform frame; /* Of the ray. */
    double thickness;
    triangle_hit best;
} surface_search;

/* Ties go to the earlier triangle, so the answer does not depend on the order of the search. */
static carom_status keep_first(void *data, uint32_t triangle, double *reach)
{
    surface_search *search = data;
    vec3 corners[3];
    centred_corners(search->mesh, triangle, corners);
    for (int i = 0; i < 3; i++) corners[i] = untransform_point(&search->frame, corners[i]);
    const triangle_hit hit =
        meet_triangle(corners, triangle_facing(search->shape, triangle), search->thickness);
    if (hit.rank > search->best.rank ||
        (hit.rank == search->best.rank && triangle > search->best.triangle))
        return CAROM_OK;
    search->best = (triangle_hit){hit.depth, hit.rank, triangle};
    *reach = scalar_clamp(hit.rank, 0, *reach);
    return CAROM_OK;
}

ray_hit crm_surface_ray(const carom_shape *mesh_or_hull, const ray_probe *ray)
{
    const triangle_mesh *mesh = surface_of(mesh_or_hull);
    surface_search search = {
        mesh_or_hull, mesh, {.origin = ray->start}, ray->thickness, {INFINITY, INFINITY, 0}};
    frame_around(ray->direction, search.frame.axes);
    double reach = ray->length + 32 * ray->thickness;
    if (ray->thickness < mesh->shape.radius) {
        (void)ACTIVE_KERNEL(crm_mesh_along_ray)(mesh, ray->start, ray->direction,
                                                2 * ray->thickness, &reach, keep_first, &search);
    } else {
        /* The shape is a speck, out of the range of floats. Any triangle can stand for it. */
        search.thickness += 2 * mesh->shape.radius;
        (void)keep_first(&search, 0, &reach);
    }
    if (search.best.depth == INFINITY) return ray_miss();

    const double distance = scalar_max(search.best.depth, 0);
    const vec3 normal = triangle_normal(mesh, search.best.triangle);
    int side = triangle_facing(mesh_or_hull, search.best.triangle);
    if (side == 0) side = dot(normal, ray->direction) > 0 ? -1 : 1;
    return (ray_hit){distance, along(ray->start, ray->direction, distance),
                     squared(normal) > 0 ? scaled(normal, side) : negated(ray->direction),
                     CAROM_NO_INDEX, triangle_name(mesh_or_hull, search.best.triangle)};
}
