/* Where a ray meets the triangles of a mesh or a hull, however closely it grazes them. */
#include "shape/mesh/probe/surface_ray.h"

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
    if ((least < 0 && most > 0) || farthest < -thickness) return no_triangle_hit();
    /* Weights of one sign give a real point of the triangle. It counts if it is on the ray, unless
     * the triangle is seen as no more than a line, along which the ray may meet it sooner. */
    if (fabs(sum) == magnitude && magnitude > doubts &&
        fabs(weighted.x) + fabs(weighted.y) < thickness * magnitude) {
        const double depth = weighted.z / sum;
        if (depth >= -thickness)
            return (triangle_hit){depth, rank_of_crossing(depth, sum * facing, thickness), 0};
    }
    const double depth = depth_in_tube(corners, thickness);
    return (triangle_hit){depth, depth + 16 * thickness, 0};
}

/* A ray does not slip through a crack beside a triangle, unless it starts there. */
static triangle_hit meet_crack(const vec3 corners[3], double width)
{
    const double depth = meet_triangle(corners, 0, width).depth;
    return depth > 2 * width ? (triangle_hit){depth, depth + 16 * width, 0} : no_triangle_hit();
}

static transform frame_of(const ray_probe *ray)
{
    transform frame = {.origin = ray->start};
    /* The sum has no -0, which the lanes could not tell from 0. */
    frame_around(add(ray->direction, vec3_splat(0)), frame.axes);
    return frame;
}

static triangle_hit meet_in_frame(const triangle_mesh *mesh, const transform *frame,
                                  double thickness, uint32_t triangle)
{
    vec3 corners[3];
    centred_corners(mesh, triangle, corners);
    for (int i = 0; i < 3; i++) corners[i] = untransform_point(frame, corners[i]);
    triangle_hit hit = meet_triangle(corners, triangle_facing(mesh, triangle), thickness);
    if (hit.depth == INFINITY && mesh->crack_width > thickness &&
        mesh->roles[triangle].borders_crack)
        hit = meet_crack(corners, mesh->crack_width);
    hit.triangle = triangle;
    return hit;
}

triangle_hit crm_ray_at_triangle(const triangle_mesh *mesh, const ray_probe *ray, uint32_t triangle)
{
    const transform frame = frame_of(ray);
    return meet_in_frame(mesh, &frame, ray->thickness, triangle);
}

typedef struct surface_search {
    const triangle_mesh *mesh;
    transform frame; /* Of the ray. */
    double thickness;
    triangle_hit first;
} surface_search;

static carom_status keep_first(void *data, uint32_t triangle, double *reach)
{
    surface_search *search = data;
    const triangle_hit hit =
        meet_in_frame(search->mesh, &search->frame, search->thickness, triangle);
    if (comes_before(hit, search->first)) search->first = hit;
    *reach = scalar_min(scalar_max(hit.rank, 0), *reach);
    return CAROM_OK;
}

triangle_hit crm_first_triangle(const triangle_mesh *mesh, const ray_probe *ray)
{
    surface_search search = {mesh, frame_of(ray), ray->thickness, no_triangle_hit()};
    if (is_speck(mesh, ray))
        return meet_in_frame(mesh, &search.frame, ray->thickness + 2 * mesh->shape.radius, 0);
    const double width = ray->thickness + mesh->crack_width;
    double reach = ray->length + RANK_REACH * width;
    (void)ACTIVE_KERNEL(crm_mesh_along_ray)(mesh, ray->start, ray->direction, TUBE_REACH * width,
                                            &reach, keep_first, &search);
    return search.first;
}

static ray_hit hit_of(const triangle_mesh *mesh, const ray_probe *ray, triangle_hit first)
{
    if (first.depth == INFINITY) return ray_miss();
    const double distance = scalar_max(first.depth, 0);
    const vec3 normal = triangle_normal(mesh, first.triangle);
    int side = triangle_facing(mesh, first.triangle);
    if (side == 0) side = dot(normal, ray->direction) > 0 ? -1 : 1;
    return (ray_hit){distance, along(ray->start, ray->direction, distance),
                     squared(normal) > 0 ? scaled(normal, side) : negated(ray->direction),
                     CAROM_NO_INDEX, given_triangle(mesh, first.triangle)};
}

void crm_surface_rays(const triangle_mesh *mesh, const ray_probe *rays, unsigned count,
                      ray_hit *hits)
{
    enum { FEWEST_IN_BUNDLE = 4 };
    if (count >= FEWEST_IN_BUNDLE) {
        ACTIVE_KERNEL(crm_mesh_first_hits)(mesh, rays, count, hits);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        hits[i] = rays[i].length < 0 ? ray_miss()
                                     : hit_of(mesh, &rays[i], crm_first_triangle(mesh, &rays[i]));
}
