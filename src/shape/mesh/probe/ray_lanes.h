/* The plain cases of surface_ray.c, with a ray in each lane of doubles and to the same bits. */
#ifndef CAROM_SHAPE_MESH_PROBE_RAY_LANES_H
#define CAROM_SHAPE_MESH_PROBE_RAY_LANES_H

#include "math/double_double.h"
#include "math/unfused.h"
#include "shape/mesh/probe/surface_ray.h"

typedef struct ray_lanes {
    dvec3 start, direction;
    doubles length, thickness;
} ray_lanes;

LANE_INLINE ray_lanes gather_rays(const ray_probe *rays, const uint32_t chosen[DOUBLE_LANES])
{
    _Static_assert(sizeof(ray_probe) == 8 * sizeof(double), "a ray is read as two rows of four");
    const char *rows[DOUBLE_LANES];
    for (unsigned i = 0; i < DOUBLE_LANES; i++) rows[i] = (const char *)&rays[chosen[i]];
    doubles a[4], b[4];
    doubles_from_rows(rows, 0, a);
    doubles_from_rows(rows, 4 * sizeof(double), b);
    return (ray_lanes){{a[0], a[1], a[2]}, {a[3], b[0], b[1]}, b[2], b[3]};
}

LANE_INLINE doubles minus_one_if(double_mask negative)
{
    return lane_select(negative, doubles_splat(-1), doubles_splat(1));
}

/* frame_around(). */
LANE_INLINE void frames_around(dvec3 unit, dvec3 axes[3])
{
    const doubles sign = minus_one_if(lane_less(unit.z, doubles_splat(0)));
    const doubles a = -1 / (sign + unit.z), b = unit.x * unit.y * a;
    axes[0] = (dvec3){1 + sign * unit.x * unit.x * a, sign * b, -sign * unit.x};
    axes[1] = (dvec3){b, sign + unit.y * unit.y * a, -unit.y};
    axes[2] = unit;
}

/* Where the lines of a block of rays cross a triangle each. */
typedef struct crossings {
    unsigned sure;       /* The other lanes are for crm_ray_at_triangle(). */
    double depth[BLOCK]; /* Infinite behind the start. */
    double sum[BLOCK];   /* Positive where the ray runs with the normal. */
    double_block area;   /* As accurate_area_vector() gives it. */
} crossings;

/* meet_triangle(), from lane `at` on. The corners are as given, and not yet centred. */
LANE_INLINE void cross_triangles(const triangle_mesh *mesh, const ray_lanes *ray,
                                 const double_block corners[3], unsigned at, crossings *found)
{
    const doubles zero = doubles_splat(0), thickness = ray->thickness;
    dvec3 axes[3], seen[3], weighted = {zero, zero, zero};
    frames_around(ray->direction, axes);
    for (int i = 0; i < 3; i++) {
        const dvec3 centred = sub(dvec3_load(&corners[i], at), dvec3_splat(mesh->shape.centre));
        seen[i] = unfused_projected(sub(centred, ray->start), axes);
    }
    doubles sum = zero, magnitude = zero, spread = zero, extent = zero;
    for (int i = 0; i < 3; i++) {
        const dvec3 a = seen[(i + 1) % 3], b = seen[(i + 2) % 3];
        const doubles weight = a.x * b.y - a.y * b.x;
        weighted = unfused_along(weighted, seen[i], weight);
        sum += weight;
        magnitude += lane_abs(weight);
        spread += lane_abs(seen[i].x) + lane_abs(seen[i].y);
        extent = lane_max(extent, lane_abs(seen[i].z));
    }
    const dvec3 first = dvec3_load(&corners[0], at);
    const dvec3 u = sub(dvec3_load(&corners[1], at), first),
                v = sub(dvec3_load(&corners[2], at), first);
    const dvec3 area = unfused_cross(u, v);

    /* Both the doubts and the limit for slivers are doubled, so that their rounding is free. */
    const doubles doubts = 8 * thickness * spread, depth = weighted.z / sum;
    const double_mask through =
        lane_at_most(magnitude, lane_abs(sum)) & lane_less(doubts, magnitude) &
        lane_less(lane_abs(weighted.x) + lane_abs(weighted.y), thickness * magnitude);
    const double_mask ahead = lane_at_most(zero, depth) &
                              lane_at_most(2 * SLIVER * squared(u) * squared(v), squared(area));
    /* Across the ray's thickness the weights change by less than the doubts, and so the depth of
     * the triangle's plane by less than doubts * extent / magnitude. */
    const double_mask behind =
        lane_less((depth + 2 * thickness) * magnitude + doubts * extent, zero) &
        lane_at_most(doubles_splat(mesh->crack_width), thickness);
    found->sure |= doubles_bits(through & (ahead | behind)) << at;
    doubles_store(found->depth + at, lane_select(behind, doubles_splat(INFINITY), depth));
    doubles_store(found->sum + at, sum);
    dvec3_store(&found->area, at, area);
}

/* The first triangle that each ray has met so far. */
typedef struct first_hits {
    double depth[MAX_RAYS], rank[MAX_RAYS], facing[MAX_RAYS], area[3][MAX_RAYS];
    uint32_t triangle[MAX_RAYS];
} first_hits;

LANE_INLINE void clear_hits(first_hits *first, unsigned at)
{
    doubles_store(first->depth + at, doubles_splat(INFINITY));
    doubles_store(first->rank + at, doubles_splat(INFINITY));
    doubles_store(first->facing + at, doubles_splat(0));
    for (int k = 0; k < 3; k++) doubles_store(first->area[k] + at, doubles_splat(0));
    memset(first->triangle + at, 0, DOUBLE_LANES * sizeof *first->triangle);
}

/* hit_of(), for the rays from `at` on that come before `count`. */
LANE_INLINE void report_hits(const triangle_mesh *mesh, const ray_lanes *ray,
                             const first_hits *first, unsigned at, unsigned count, ray_hit *hits)
{
    const doubles zero = doubles_splat(0), facing = doubles_load(first->facing + at);
    const dvec3 area = {doubles_load(first->area[0] + at), doubles_load(first->area[1] + at),
                        doubles_load(first->area[2] + at)},
                none = {zero, zero, zero};
    const doubles size = unfused_norm(area),
                  distance = lane_max(doubles_load(first->depth + at), zero);
    const dvec3 unit = scaled(area, 1 / size);
    const doubles side =
        lane_select(lane_less(zero, lane_abs(facing)), facing,
                    minus_one_if(lane_less(zero, unfused_dot(unit, ray->direction))));
    const dvec3 normal = choose(lane_less(doubles_splat(TINY_LENGTH), size), scaled(unit, side),
                                negated(ray->direction));
    const double_mask met = lane_less(distance, doubles_splat(INFINITY));

    double_block points, normals;
    double distances[DOUBLE_LANES];
    doubles_store(distances, distance);
    dvec3_store(&points, 0, choose(met, unfused_along(ray->start, ray->direction, distance), none));
    dvec3_store(&normals, 0, choose(met, normal, none));
    const unsigned bits = doubles_bits(met);
    for (unsigned i = 0; i < DOUBLE_LANES && at + i < count; i++) {
        const uint32_t unless_met = (bits >> i & 1) - 1;
        hits[at + i] =
            (ray_hit){distances[i], double_block_get(&points, i), double_block_get(&normals, i),
                      CAROM_NO_INDEX, given_triangle(mesh, first->triangle[at + i]) | unless_met};
    }
}

#endif
