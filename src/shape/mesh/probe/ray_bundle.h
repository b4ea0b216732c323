/* Rays that search one mesh together: each as the floats see it, and what it has met so far. */
#ifndef CAROM_SHAPE_MESH_PROBE_RAY_BUNDLE_H
#define CAROM_SHAPE_MESH_PROBE_RAY_BUNDLE_H

#include "bounds/bvh/obb_descent.h"
#include "shape/mesh/probe/ray_cull.h"
#include "shape/mesh/probe/ray_lanes.h"

/* A number, or a vector, for each ray. */
typedef float ray_floats[MAX_RAYS];
typedef ray_floats ray_vectors[3];

/* The floats and the slack are in the tree's unit. */
typedef struct ray_bundle {
    _Alignas(BLOCK_ALIGNMENT) ray_vectors start, direction;
    ray_floats thickness, limit; /* No box that is entered beyond the limit matters. */
    /* The slab test of Kay and Kajiya (1986). Along each axis a ray comes within its thickness of
     * the plane at x after x * inverse + enters, and stays so until x * inverse + leaves. */
    ray_vectors inverse, enters, leaves;
    uint32_t near_side[3][MAX_RAYS]; /* In bytes, from a lower bound to the one that comes first. */
    ray_floats slopes[2], origins[2]; /* These three are those of a sheared_line. */
    int32_t axes[3][MAX_RAYS];
    double slack[MAX_RAYS];
    first_hits first;

    const triangle_mesh *mesh;
    const ray_probe *rays;
    unsigned count;
    double scale;
} ray_bundle;

/* The lanes past the last ray repeat it. */
LANE_INLINE ray_lanes rays_from(const ray_bundle *bundle, unsigned at)
{
    uint32_t chosen[DOUBLE_LANES];
    for (unsigned i = 0; i < DOUBLE_LANES; i++)
        chosen[i] = at + i < bundle->count ? at + i : bundle->count - 1;
    return gather_rays(bundle->rays, chosen);
}

LANE_INLINE void store_as_floats(float *to, doubles a)
{
    double numbers[DOUBLE_LANES];
    doubles_store(numbers, a);
    for (int i = 0; i < DOUBLE_LANES; i++) to[i] = (float)numbers[i];
}

LANE_INLINE void round_rays(ray_bundle *bundle, unsigned at)
{
    const ray_lanes ray = rays_from(bundle, at);
    const doubles scale = doubles_splat(bundle->scale);
    const dvec3 start = scaled(ray.start, scale);
    const doubles starts[3] = {start.x, start.y, start.z};
    const doubles directions[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
    for (int k = 0; k < 3; k++) {
        store_as_floats(bundle->start[k] + at, starts[k]);
        store_as_floats(bundle->direction[k] + at, directions[k]);
    }
    const doubles slack =
        FLOAT_SLACK * (bundle->mesh->shape.radius * scale + norm(start)) + LEAST_LIMIT;
    const doubles width = ray.thickness + bundle->mesh->crack_width;
    const doubles reach = ray.length + RANK_REACH * width;
    doubles_store(bundle->slack + at, slack);
    store_as_floats(bundle->thickness + at, TUBE_REACH * width * scale + slack);
    store_as_floats(bundle->limit + at,
                    lane_min(reach * scale + slack, doubles_splat(FARTHEST_LIMIT)));
}

LANE_INLINE void prepare_slabs(ray_bundle *bundle, unsigned at)
{
    for (int k = 0; k < 3; k++) {
        const floats slope = floats_load(bundle->direction[k] + at),
                     least = floats_splat(LEAST_SLOPE);
        const floats inverse = 1.0F / lane_select(lane_less(lane_abs(slope), least), least, slope);
        const floats middle = -floats_load(bundle->start[k] + at) * inverse;
        const floats grown = floats_load(bundle->thickness + at) * lane_abs(inverse);
        floats_store(bundle->inverse[k] + at, inverse);
        floats_store(bundle->enters[k] + at, middle - grown);
        floats_store(bundle->leaves[k] + at, middle + grown);
        words_store(bundle->near_side[k] + at,
                    (words_load(&inverse) >> 31) * (uint32_t)sizeof(float_block));
    }
}

LANE_INLINE fvec3 load_vectors(ray_vectors vectors, unsigned at)
{
    return (fvec3){floats_load(vectors[0] + at), floats_load(vectors[1] + at),
                   floats_load(vectors[2] + at)};
}

/* Turns the coordinates of `a` until the one in which `size` is largest comes last. */
LANE_INLINE fvec3 leading_last(fvec3 a, fvec3 size)
{
    const fvec3 x_last = {a.y, a.z, a.x}, y_last = {a.z, a.x, a.y};
    return choose(lane_less(lane_max(size.x, size.y), size.z), a,
                  choose(lane_less(size.x, size.y), y_last, x_last));
}

LANE_INLINE void prepare_shears(ray_bundle *bundle, unsigned at)
{
    const fvec3 direction = load_vectors(bundle->direction, at), size = magnitudes(direction);
    const fvec3 d = leading_last(direction, size),
                s = leading_last(load_vectors(bundle->start, at), size);
    const floats inverse = 1.0F / d.z, slopes[2] = {d.x * inverse, d.y * inverse},
                 across[2] = {s.x, s.y};
    for (int k = 0; k < 2; k++) {
        floats_store(bundle->slopes[k] + at, slopes[k]);
        floats_store(bundle->origins[k] + at, across[k] - slopes[k] * s.z);
    }
    float_block axes;
    fvec3_store(&axes, 0, leading_last(fvec3_splat(vec3_of(0, 1, 2)), size));
    for (unsigned i = 0; i < FLOAT_LANES; i++) {
        bundle->axes[0][at + i] = (int32_t)axes.x[i];
        bundle->axes[1][at + i] = (int32_t)axes.y[i];
        bundle->axes[2][at + i] = (int32_t)axes.z[i];
    }
}

LANE_INLINE void start_bundle(ray_bundle *bundle, const triangle_mesh *mesh, const ray_probe *rays,
                              unsigned count)
{
    bundle->mesh = mesh;
    bundle->rays = rays;
    bundle->count = count;
    bundle->scale = 1 / mesh->tree.unit;
    for (unsigned at = 0; at < count; at += FLOAT_LANES) {
        for (unsigned part = at; part < at + FLOAT_LANES; part += DOUBLE_LANES) {
            round_rays(bundle, part);
            clear_hits(&bundle->first, part);
        }
    }
    for (unsigned at = 0; at < count; at += FLOAT_LANES) {
        prepare_slabs(bundle, at);
        prepare_shears(bundle, at);
    }
}

LANE_INLINE sheared_line line_of(const ray_bundle *bundle, size_t ray)
{
    return (sheared_line){{(unsigned)bundle->axes[0][ray], (unsigned)bundle->axes[1][ray],
                           (unsigned)bundle->axes[2][ray]},
                          {bundle->slopes[0][ray], bundle->slopes[1][ray]},
                          {bundle->origins[0][ray], bundle->origins[1][ray]},
                          bundle->thickness[ray]};
}

LANE_INLINE void keep_if_first(ray_bundle *bundle, size_t ray, triangle_hit hit, vec3 area,
                               int facing)
{
    first_hits *first = &bundle->first;
    if (!comes_before(hit, (triangle_hit){0, first->rank[ray], first->triangle[ray]})) return;
    first->depth[ray] = hit.depth;
    first->rank[ray] = hit.rank;
    first->triangle[ray] = hit.triangle;
    first->facing[ray] = facing;
    for (int k = 0; k < 3; k++) first->area[k][ray] = coordinate(area, k);
    const double limit = scalar_max(hit.rank, 0) * bundle->scale + bundle->slack[ray];
    bundle->limit[ray] = (float)scalar_min(limit, bundle->limit[ray]);
}

#endif
