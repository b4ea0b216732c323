/* How far spheres reach outside a shape, by branch and bound over cubes.
 *
 * No point of a sphere is farther out than its radius plus its centre's signed distance. Where the
 * shape is convex that is reached, and the first point tried settles the matter. */
#include "fit/spheres.h"
#include "shape/nearest.h"

/* The search ends once its bound is this near a point that it has found, or after this many. */
static const double SHARE = 0.98;
enum { MOST_CUBES = 60000, MOST_LEVELS = 14 };

typedef struct reach_cube {
    vec3 centre;
    double bound;
    uint32_t sphere;
} reach_cube;

typedef LIST(reach_cube) cube_list;

typedef struct overshoot_search {
    const carom_shape *shape;
    const carom_ball *spheres;
    double found, settled; /* The farthest point so far, and the highest bound that was let go. */
    cube_list cubes, next;
} overshoot_search;

/* Tries the point of the sphere that is nearest to the cube's centre. */
static carom_status try_cube(overshoot_search *s, reach_cube cube, double half)
{
    const carom_ball own = s->spheres[cube.sphere];
    const vec3 offset = sub(cube.centre, own.center);
    if (norm(highest(sub(magnitudes(offset), vec3_splat(half)), vec3_splat(0))) > own.radius)
        return CAROM_OK;
    /* Moving to the nearest point of a ball brings a point nearer to all the rest of it. */
    const vec3 point =
        along(own.center, offset, scalar_min(own.radius / (norm(offset) + TINY_DIVISOR), 1));
    const nearest_point seen = crm_shape_nearest(s->shape, point);
    s->found = scalar_max(s->found, seen.distance);
    cube.bound = scalar_min(cube.bound, seen.distance + sqrt(3) * half);
    if (seen.distance > 0)
        cube.bound = scalar_min(cube.bound, norm(sub(own.center, seen.closest)) + own.radius);
    return LIST_PUSH(&s->next, cube);
}

static carom_status search(overshoot_search *s, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const carom_ball own = s->spheres[i];
        const nearest_point seen = crm_shape_nearest(s->shape, own.center);
        const vec3 outermost = along(own.center, seen.gradient, own.radius);
        s->found = scalar_max(s->found, crm_shape_nearest(s->shape, outermost).distance);
        TRY(LIST_PUSH(&s->next, (reach_cube){own.center, seen.distance + own.radius, i}));
    }
    size_t work = 0;
    for (int level = 1; s->next.count > 0; level++) {
        const cube_list open = s->next;
        s->next = s->cubes;
        s->next.count = 0;
        s->cubes = open;
        const bool last = level == MOST_LEVELS || work > MOST_CUBES + 200 * count;
        for (const reach_cube *cube = open.items; cube < open.items + open.count; cube++) {
            if (last || SHARE * cube->bound <= s->found) {
                s->settled = scalar_max(s->settled, cube->bound);
                continue;
            }
            const double half = ldexp(s->spheres[cube->sphere].radius, -level);
            for (int k = 0; k < 8; k++, work++) {
                const vec3 way = {k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1};
                TRY(try_cube(
                    s, (reach_cube){along(cube->centre, way, half), cube->bound, cube->sphere},
                    half));
            }
        }
    }
    return CAROM_OK;
}

carom_status crm_measure_overshoot(const carom_shape *shape, const carom_balls *spheres,
                                   double *overshoot)
{
    overshoot_search s = {.shape = shape, .spheres = spheres->items};
    const carom_status status = search(&s, spheres->count);
    *overshoot = s.settled + 2 * POINT_ERROR * shape->radius + shape->blur;
    carom_free(s.cubes.items);
    carom_free(s.next.items);
    return status;
}
