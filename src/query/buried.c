/* One mesh inside another, with no contact between their surfaces. */
#include "query/mesh_pair.h"
#include "shape/mesh_inside.h"

/* A mesh that was filled in spite of holes can be entered without crossing a triangle. The other's
 * edges are then sampled, at least this many times across the filled mesh. */
enum { SAMPLES_ACROSS = 64 };

typedef struct burial {
    const triangle_mesh *outer, *inner;
    const transform *inner_to_outer;
    uint32_t triangle; /* Of the inner mesh, */
    vec3 point;        /* with a point of it in the outer one's frame. */
} burial;

static bool point_is_buried(burial *b, uint32_t triangle, vec3 point)
{
    b->triangle = triangle;
    b->point = point;
    return crm_mesh_contains(b->outer, point);
}

static vec3 placed_corner(const burial *b, uint32_t triangle, int corner)
{
    return transform_point(b->inner_to_outer,
                           centred_vertex(b->inner, b->inner->triangles[triangle].corners[corner]));
}

/* Samples the part of an edge that is within the outer mesh's sphere. */
static bool edge_is_buried(burial *b, uint32_t triangle, vec3 start, vec3 end)
{
    const double radius = b->outer->shape.radius, length = norm(sub(end, start));
    const vec3 direction = unit_or(sub(end, start), vec3_of(1, 0, 0));
    const double middle = -dot(start, direction), step = 2 * radius / SAMPLES_ACROSS;
    if (norm(along(start, direction, scalar_clamp(middle, 0, length))) > radius) return false;
    const double first = scalar_max(0, middle - radius);
    for (int i = 0; i <= SAMPLES_ACROSS && first + i * step <= length; i++)
        if (point_is_buried(b, triangle, along(start, direction, first + i * step))) return true;
    return false;
}

static bool any_buried(burial *b)
{
    if (!b->outer->info.solid) return false;
    for (size_t i = 0; i < b->inner->pieces.count; i++) {
        const uint32_t triangle = b->inner->pieces.items[i];
        /* Unlike a corner, the middle of a face cannot poke out through a crack. */
        const vec3 corners[3] = {placed_corner(b, triangle, 0), placed_corner(b, triangle, 1),
                                 placed_corner(b, triangle, 2)};
        if (point_is_buried(b, triangle, combined(vec3_splat(1.0 / 3), corners))) return true;
    }
    if (b->outer->rims.count == 0) return false;
    for (uint32_t i = 0; i < b->inner->info.triangles; i++)
        for (int k = 0; k < 3; k++)
            if (edge_is_buried(b, i, placed_corner(b, i, k), placed_corner(b, i, (k + 1) % 3)))
                return true;
    return false;
}

bool crm_find_buried(const shape_pair *pair, triangle_gap *place)
{
    if (sphere_gap(pair) > 0) return false;
    burial b_in_a = {
        .outer = as_mesh(pair->a), .inner = as_mesh(pair->b), .inner_to_outer = &pair->b_to_a};
    if (any_buried(&b_in_a)) {
        *place = (triangle_gap){CAROM_NO_INDEX, b_in_a.triangle, 0, b_in_a.point, b_in_a.point};
        return true;
    }
    const transform a_to_b = transform_inverse(&pair->b_to_a);
    burial a_in_b = {
        .outer = as_mesh(pair->b), .inner = as_mesh(pair->a), .inner_to_outer = &a_to_b};
    if (!any_buried(&a_in_b)) return false;
    const vec3 point = transform_point(&pair->b_to_a, a_in_b.point);
    *place = (triangle_gap){a_in_b.triangle, CAROM_NO_INDEX, 0, point, point};
    return true;
}
