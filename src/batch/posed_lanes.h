/* Rows of a batch into vector lanes, and their answers back out. */
#ifndef CAROM_BATCH_POSED_LANES_H
#define CAROM_BATCH_POSED_LANES_H

#include "batch/pair_rows.h"
#include "convex/closed_forms.h"
#include "shape/convex_shape.h"

/* Up to ROWS_AT_ONCE rows, numbered from 0, with their poses in doubles. */
typedef struct row_block {
    const pair_batch *batch;
    size_t begin;
    const char *poses[2];
    ptrdiff_t pose_strides[2];
    const carom_shape *const *shapes[2];
    bool *left;
} row_block;

typedef uint16_t row_index;

/* The rows in the lanes of a vector. Where they are known to be neighbours when the code is
 * compiled, it needs no address for each. */
typedef struct lane_rows {
    const row_index *listed;
    bool in_order;
} lane_rows;

LANE_INLINE lane_rows any_rows(const row_index *listed)
{
    return (lane_rows){listed, false};
}

LANE_INLINE size_t row_in(lane_rows rows, size_t lane)
{
    return rows.in_order ? rows.listed[0] + lane : rows.listed[lane];
}

typedef struct quat_lanes {
    doubles w;
    dvec3 v;
} quat_lanes;

typedef struct side_lanes {
    dvec3 position, centre, half;
    quat_lanes rotation;
    doubles radius, rounding;
} side_lanes;

_Static_assert(offsetof(carom_shape, radius) == offsetof(carom_shape, centre) + sizeof(vec3) &&
                   offsetof(convex_body, rounding) == offsetof(convex_body, half) + sizeof(vec3),
               "each is read as a row of four");

LANE_INLINE side_lanes load_side(const row_block *block, int side, lane_rows rows)
{
    const char *poses[DOUBLE_LANES], *shapes[DOUBLE_LANES];
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        poses[lane] =
            block->poses[side] + (ptrdiff_t)row_in(rows, lane) * block->pose_strides[side];
        shapes[lane] = (const char *)block->shapes[side][row_in(rows, lane)];
    }
    doubles p[4], q[4], c[4], h[4];
    doubles_from_rows(poses, offsetof(carom_pose, position), p);
    doubles_from_rows(poses, offsetof(carom_pose, rotation), q);
    doubles_from_rows(shapes, offsetof(carom_shape, centre), c);
    doubles_from_rows(shapes, offsetof(convex_shape, body.half), h);
    return (side_lanes){{p[0], p[1], p[2]},
                        {c[0], c[1], c[2]},
                        {h[0], h[1], h[2]},
                        {q[0], {q[1], q[2], q[3]}},
                        c[3],
                        h[3]};
}

/* `twice` is two over the quaternion's square. */
LANE_INLINE void axes_of(quat_lanes q, doubles twice, dvec3 axes[3])
{
    const dvec3 s = scaled(q.v, twice), w = scaled(s, q.w), own = times(s, q.v);
    const doubles xy = s.x * q.v.y, xz = s.x * q.v.z, yz = s.y * q.v.z;
    axes[0] = (dvec3){1.0 - (own.y + own.z), xy + w.z, xz - w.y};
    axes[1] = (dvec3){xy - w.z, 1.0 - (own.x + own.z), yz + w.x};
    axes[2] = (dvec3){xz + w.y, yz - w.x, 1.0 - (own.x + own.y)};
}

LANE_INLINE doubles taxicab(dvec3 a)
{
    return lane_abs(a.x) + lane_abs(a.y) + lane_abs(a.z);
}

LANE_INLINE doubles square_of(quat_lanes q)
{
    return lane_mul_add(q.w, q.w, squared(q.v));
}

/* Valid, with a quaternion of a moderate length. `twice` is two over its square. A NaN anywhere
 * fails one of the comparisons. */
LANE_INLINE double_mask pose_is_plain(const side_lanes *side, doubles twice)
{
    return lane_at_most(taxicab(side->position), doubles_splat(CAROM_MAX_LENGTH)) &
           lane_less(square_of(side->rotation) + twice, doubles_splat(0x1p40));
}

/* A shape_pair in each lane. */
typedef struct posed_lanes {
    pair_lanes pair;
    dvec3 axes_a[3], centre_a; /* In the world. */
    doubles rounding_a, rounding, core_radii, offset;
    double_mask plain; /* The other lanes are invalid, or need crm_pair_of() to pose them. */
} posed_lanes;

LANE_INLINE void pose_rows(const row_block *block, const row_index *rows, posed_lanes *posed)
{
    const side_lanes a = load_side(block, 0, any_rows(rows));
    const side_lanes b = load_side(block, 1, any_rows(rows));
    const quat_lanes p = a.rotation, q = b.rotation;
    const doubles square_a = square_of(p), square_b = square_of(q);
    const doubles twice = 2.0 / (square_a * square_b);
    const quat_lanes between = {lane_mul_add(p.w, q.w, dot(p.v, q.v)),
                                along(along(cross(q.v, p.v), q.v, p.w), p.v, -q.w)};
    pair_lanes *pair = &posed->pair;
    axes_of(p, twice * square_b, posed->axes_a);
    axes_of(between, twice, pair->axes);
    pair->origin = add(projected(sub(b.position, a.position), posed->axes_a),
                       sub(combined(b.centre, pair->axes), a.centre));
    pair->half_a = a.half;
    pair->half_b = b.half;
    posed->centre_a = add(a.position, combined(a.centre, posed->axes_a));

    const doubles radii = a.radius + b.radius;
    posed->rounding_a = a.rounding;
    posed->rounding = a.rounding + b.rounding;
    posed->core_radii = radii - posed->rounding;
    posed->offset = norm(pair->origin);
    pair->error = SHAPE_ERROR * radii + OFFSET_ERROR * posed->offset;
    pair->touching = FLAT_TOLERANCE * posed->core_radii + pair->error;

    posed->plain = pose_is_plain(&a, twice * square_b) & pose_is_plain(&b, twice * square_a) &
                   lane_at_most(taxicab(a.centre) + taxicab(b.centre), PLAIN_CENTRE_LIMIT * radii);
}

LANE_INLINE shape_pair pair_in_lane(const row_block *block, const posed_lanes *posed, unsigned lane,
                                    size_t row)
{
    shape_pair pair = {.a = block->shapes[0][row], .b = block->shapes[1][row]};
    for (int i = 0; i < 3; i++) {
        pair.b_to_a.axes[i] = dvec3_lane(posed->pair.axes[i], lane);
        pair.a_to_world.axes[i] = dvec3_lane(posed->axes_a[i], lane);
    }
    pair.b_to_a.origin = dvec3_lane(posed->pair.origin, lane);
    pair.a_to_world.origin = dvec3_lane(posed->centre_a, lane);
    pair.error = doubles_lane(posed->pair.error, lane);
    return pair;
}

LANE_INLINE void leave_rows(const row_block *block, const row_index *rows, unsigned lanes)
{
    FOR_EACH_BIT (lane, lanes & first_bits(DOUBLE_LANES)) block->left[rows[lane]] = true;
}

LANE_INLINE void store_verdicts(const row_block *block, const row_index *rows, unsigned collide)
{
    bool *column = block->batch->collides + block->begin;
    for (int lane = 0; lane < DOUBLE_LANES; lane++) column[rows[lane]] = collide >> lane & 1;
}

LANE_INLINE void store_numbers(double *column, size_t begin, lane_rows rows, doubles a)
{
    if (!column) return;
    double numbers[DOUBLE_LANES];
    doubles_store(rows.in_order ? &column[begin + row_in(rows, 0)] : numbers, a);
    for (size_t lane = 0; !rows.in_order && lane < DOUBLE_LANES; lane++)
        column[begin + row_in(rows, lane)] = numbers[lane];
}

LANE_INLINE void store_vectors(vec3 *column, size_t begin, lane_rows rows, dvec3 a)
{
    if (!column) return;
    vec3 vectors[DOUBLE_LANES];
    dvec3_store_rows(rows.in_order ? &column[begin + row_in(rows, 0)] : vectors, a);
    for (size_t lane = 0; !rows.in_order && lane < DOUBLE_LANES; lane++)
        column[begin + row_in(rows, lane)] = vectors[lane];
}

/* Does for every lane what distance_of_bodies() and crm_publish() do, given bounds that agree. The
 * normal and the point are in the world frame. */
LANE_INLINE void store_world_gaps(const row_block *block, lane_rows rows, distance_lanes cores,
                                  doubles rounding_a, doubles rounding, doubles error)
{
    const doubles distance = cores.distance - rounding;
    const doubles lower = lane_min(cores.lower - rounding, distance) - error;
    if (block->batch->collides) {
        store_verdicts(block, rows.listed,
                       doubles_bits(lane_at_most(lower, doubles_splat(block->batch->limit))));
        return;
    }
    const carom_separation_columns *columns = &block->batch->columns;
    const size_t begin = block->begin;
    const dvec3 normal = cores.normal, point_a = along(cores.on_a, normal, rounding_a);
    store_numbers(columns->distance, begin, rows, distance);
    store_numbers(columns->lower, begin, rows, lower);
    store_numbers(columns->upper, begin, rows, distance + error);
    store_vectors(columns->normal, begin, rows, normal);
    store_vectors(columns->point_a, begin, rows, point_a);
    store_vectors(columns->point_b, begin, rows, along(point_a, normal, distance));
    store_vectors(columns->deepest, begin, rows, along(point_a, normal, 0.5 * distance));
    FOR_EACH_BIT (lane, doubles_bits(lane_less(doubles_splat(block->batch->limit), lower))) {
        const carom_separation beyond = separation_beyond(doubles_lane(lower, lane));
        crm_store_separation(columns, begin + row_in(rows, lane), &beyond);
    }
}

/* The same from a's frame. */
LANE_INLINE void store_gaps(const row_block *block, const row_index *rows, const posed_lanes *posed,
                            distance_lanes cores)
{
    cores.normal = combined(cores.normal, posed->axes_a);
    cores.on_a = add(posed->centre_a, combined(cores.on_a, posed->axes_a));
    store_world_gaps(block, any_rows(rows), cores, posed->rounding_a, posed->rounding,
                     posed->pair.error);
}

#endif
