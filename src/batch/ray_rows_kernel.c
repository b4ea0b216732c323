/* Each step repeats the arithmetic of the scalar routine that it names. */
#include "base/view.h"
#include "batch/ray_rows.h"
#include "math/unfused.h"

/* The rays of one vector, in the world frame. */
typedef struct world_lanes {
    dvec3 origin, unit;
    doubles length, skipped;
} world_lanes;

typedef struct given_rays {
    double_block origins[MAX_RAYS / BLOCK], directions[MAX_RAYS / BLOCK];
    double lengths[MAX_RAYS];
} given_rays;

static void read_vectors(carom_view view, const ray_rows *rows, double_block *blocks)
{
    for (unsigned i = 0; i < rows->count; i++)
        double_block_set(&blocks[i / BLOCK], i % BLOCK, view_vector(view, rows->begin + i));
}

static void read_rays(const ray_rows *rows, given_rays *given)
{
    read_vectors(rows->rays->origins, rows, given->origins);
    read_vectors(rows->rays->directions, rows, given->directions);
    for (unsigned i = 0; i < MAX_RAYS; i++) given->lengths[i] = INFINITY;
    for (unsigned i = 0; i < rows->count && rows->rays->max_lengths.data; i++)
        view_read(rows->rays->max_lengths, rows->begin + i, 1, &given->lengths[i]);
}

/* crm_make_ray(). Returns the lanes that need no more than this. */
LANE_INLINE double_mask make_rays(const given_rays *given, unsigned at, world_lanes *ray)
{
    const dvec3 d = dvec3_load(&given->directions[at / BLOCK], at % BLOCK);
    const doubles square = unfused_dot(d, d), size = lane_sqrt(square);
    ray->origin = dvec3_load(&given->origins[at / BLOCK], at % BLOCK);
    ray->unit = (dvec3){d.x / size, d.y / size, d.z / size};
    ray->length = doubles_load(given->lengths + at);
    const dvec3 far = magnitudes(ray->origin);
    return lane_at_most(far.x + far.y + far.z, doubles_splat(CAROM_MAX_LENGTH)) &
           lane_at_most(doubles_splat(0), ray->length) &
           lane_less(doubles_splat(1 / PLAIN_SQUARE_LIMIT), square) &
           lane_less(square, doubles_splat(PLAIN_SQUARE_LIMIT));
}

/* see_ray() and draw_up(). Returns the lanes that start near enough. */
LANE_INLINE double_mask draw_up(const ray_rows *rows, const dvec3 axes[3], world_lanes *ray,
                                ray_probe probes[DOUBLE_LANES])
{
    const carom_shape *shape = rows->shape;
    const doubles zero = doubles_splat(0);
    const dvec3 offset = sub(sub(ray->origin, dvec3_splat(rows->frame->origin)),
                             dvec3_splat(transform_direction(rows->frame, shape->centre)));
    const dvec3 start = unfused_projected(offset, axes), unit = unfused_projected(ray->unit, axes);
    const doubles length = ray->length * (1 + ROUNDINGS(32));

    const doubles middle = -unfused_dot(start, unit);
    const doubles passing = unfused_norm(unfused_along(start, unit, middle));
    const doubles thickness =
        PRECISE_ERROR * largest(magnitudes(shape->centre)) +
        (RAY_ROUNDING * (shape->radius + lane_abs(middle) + passing) + shape->slack);
    const doubles radius = shape->radius + 2 * thickness;
    const double_mask misses = lane_less(radius, passing) | lane_less(middle, -radius) |
                               lane_less(length, middle - radius);
    ray->skipped = lane_max(middle - 2 * radius, zero);

    double_block starts, units;
    double lengths[DOUBLE_LANES], thicknesses[DOUBLE_LANES];
    dvec3_store(&starts, 0, unfused_along(start, unit, ray->skipped));
    dvec3_store(&units, 0, unit);
    doubles_store(lengths, lane_select(misses, doubles_splat(-1),
                                       lane_max(length - ray->skipped, zero) + thickness));
    doubles_store(thicknesses, thickness);
    for (unsigned i = 0; i < DOUBLE_LANES; i++)
        probes[i] = (ray_probe){double_block_get(&starts, i), double_block_get(&units, i),
                                lengths[i], thicknesses[i]};
    return lane_at_most(-unfused_dot(offset, ray->unit),
                        doubles_splat(PLAIN_RAY_LIMIT * shape->radius));
}

/* The end of crm_posed_rays(). */
LANE_INLINE void store_hits(const ray_rows *rows, const dvec3 axes[3], const world_lanes *ray,
                            const ray_hit hits[DOUBLE_LANES], size_t row)
{
    const carom_ray_hit_columns *columns = rows->columns;
    const vec3 centre = rows->shape->centre;
    const char *addresses[DOUBLE_LANES];
    for (unsigned i = 0; i < DOUBLE_LANES; i++) addresses[i] = (const char *)&hits[i];
    doubles front[4]; /* The distance and the point. */
    doubles_from_rows(addresses, 0, front);
    const doubles distance = lane_max(front[0] + ray->skipped, doubles_splat(0)),
                  never = doubles_splat(INFINITY);
    const double_mask met = lane_at_most(distance, ray->length) & lane_less(distance, never);
    const dvec3 none = dvec3_splat(vec3_splat(0));
    if (columns->distance)
        doubles_store(columns->distance + row, lane_select(met, distance, never));
    if (columns->normal) {
        const dvec3 normal = dvec3_from_rows(addresses, offsetof(ray_hit, normal));
        dvec3_store_rows(columns->normal + row, choose(met, unfused_combined(normal, axes), none));
    }
    if (columns->point) {
        const dvec3 on_shape = add(dvec3_splat(centre), ((dvec3){front[1], front[2], front[3]}));
        const dvec3 point =
            choose(lane_less(distance, doubles_splat(largest(magnitudes(centre)))),
                   unfused_along(ray->origin, ray->unit, distance),
                   add(unfused_combined(on_shape, axes), dvec3_splat(rows->frame->origin)));
        dvec3_store_rows(columns->point + row, choose(met, point, none));
    }
    const unsigned bits = doubles_bits(met);
    for (unsigned i = 0; i < DOUBLE_LANES; i++) {
        const uint32_t unless_met = bits >> i & 1 ? 0 : CAROM_NO_INDEX;
        if (columns->part) columns->part[row + i] = hits[i].part | unless_met;
        if (columns->triangle) columns->triangle[row + i] = hits[i].triangle | unless_met;
    }
    if (columns->body) memset(columns->body + row, 0, DOUBLE_LANES * sizeof *columns->body);
    if (columns->user) memset(columns->user + row, 0, DOUBLE_LANES * sizeof *columns->user);
}

bool KERNEL(crm_cast_plain_rows)(const ray_rows *rows)
{
    if (rows->count % DOUBLE_LANES != 0 || !shape_is_finite(rows->shape) ||
        centre_is_far(rows->shape))
        return false;
    const vec3 *turned = rows->frame->axes;
    const dvec3 axes[3] = {dvec3_splat(turned[0]), dvec3_splat(turned[1]), dvec3_splat(turned[2])};
    given_rays given;
    world_lanes rays[MAX_RAYS / DOUBLE_LANES];
    ray_probe probes[MAX_RAYS];
    ray_hit hits[MAX_RAYS];
    read_rays(rows, &given);
    for (unsigned at = 0; at < rows->count; at += DOUBLE_LANES) {
        world_lanes *ray = &rays[at / DOUBLE_LANES];
        const double_mask valid = make_rays(&given, at, ray);
        if (doubles_bits(valid & draw_up(rows, axes, ray, probes + at)) != first_bits(DOUBLE_LANES))
            return false;
    }
    crm_cast_near_rays(rows->shape, probes, rows->count, hits);
    for (unsigned at = 0; at < rows->count; at += DOUBLE_LANES)
        store_hits(rows, axes, &rays[at / DOUBLE_LANES], hits + at, rows->begin + at);
    return true;
}
