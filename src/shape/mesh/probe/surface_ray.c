/* Where a ray first meets the triangles of a mesh or a hull. */
#include "shape/mesh/probe/surface.h"
#include "shape/ray.h"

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
    const double farthest = scalar_max(scalar_max(corners[0].z, corners[1].z), corners[2].z);
    if ((least < 0 && most > 0) || farthest < -thickness)
        return (triangle_hit){INFINITY, INFINITY, 0};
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

/* A ray does not slip through a crack beside a triangle, unless it starts there. */
static triangle_hit meet_crack(const vec3 corners[3], double width)
{
    const double depth = meet_triangle(corners, 0, width).depth;
    return depth > 2 * width ? (triangle_hit){depth, depth + 16 * width, 0}
                             : (triangle_hit){INFINITY, INFINITY, 0};
}

typedef struct surface_search {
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
    triangle_hit hit =
        meet_triangle(corners, triangle_facing(search->mesh, triangle), search->thickness);
    const double crack = search->mesh->crack_width;
    if (hit.depth == INFINITY && crack > search->thickness &&
        search->mesh->roles[triangle].borders_crack)
        hit = meet_crack(corners, crack);
    if (hit.rank > search->best.rank ||
        (hit.rank == search->best.rank && triangle > search->best.triangle))
        return CAROM_OK;
    search->best = (triangle_hit){hit.depth, hit.rank, triangle};
    *reach = scalar_min(scalar_max(hit.rank, 0), *reach);
    return CAROM_OK;
}

static ray_hit hit_of(const surface_search *search, const ray_probe *ray)
{
    if (search->best.depth == INFINITY) return ray_miss();
    const double distance = scalar_max(search->best.depth, 0);
    const vec3 normal = triangle_normal(search->mesh, search->best.triangle);
    int side = triangle_facing(search->mesh, search->best.triangle);
    if (side == 0) side = dot(normal, ray->direction) > 0 ? -1 : 1;
    return (ray_hit){distance, along(ray->start, ray->direction, distance),
                     squared(normal) > 0 ? scaled(normal, side) : negated(ray->direction),
                     CAROM_NO_INDEX, given_triangle(search->mesh, search->best.triangle)};
}

void crm_surface_rays(const triangle_mesh *mesh, const ray_probe *rays, unsigned count,
                      ray_hit *hits)
{
    surface_search searches[MAX_BUNDLE];
    mesh_ray paths[MAX_BUNDLE];
    for (unsigned i = 0; i < count; i++) {
        const ray_probe *ray = &rays[i];
        surface_search *search = &searches[i];
        search->best = (triangle_hit){INFINITY, INFINITY, 0};
        paths[i].reach = -1;
        search->mesh = mesh;
        if (ray->length < 0) continue;
        search->thickness = ray->thickness;
        search->frame.origin = ray->start;
        frame_around(ray->direction, search->frame.axes);
        if (ray->thickness < mesh->shape.radius) {
            paths[i] = (mesh_ray){ray->start,
                                  ray->direction,
                                  2 * (ray->thickness + mesh->crack_width),
                                  ray->length + 32 * ray->thickness,
                                  search,
                                  CAROM_OK};
        } else {
            /* The shape is a speck, out of the range of floats. Any triangle can stand for it. */
            search->thickness += 2 * mesh->shape.radius;
            (void)keep_first(search, 0, &paths[i].reach);
        }
    }
    ACTIVE_KERNEL(crm_mesh_along_rays)(mesh, paths, count, keep_first);
    for (unsigned i = 0; i < count; i++) hits[i] = hit_of(&searches[i], &rays[i]);
}
