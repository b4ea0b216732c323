/* Projected Gauss-Seidel for the points of a patch, with a patch in each lane.
 *
 * A point's impulse becomes max(least, keep * impulse + push - gain * speed). That is a hard
 * contact or a spring with a damper, by its three numbers. Friction takes the same step in every
 * direction and is then cut to a disc, so where a point slides, it acts straight against the
 * sliding. */
#ifndef CAROM_SIM_RIGID_CONTACT_ROWS_H
#define CAROM_SIM_RIGID_CONTACT_ROWS_H

#include "sim/simulation.h"

typedef struct lane_rates {
    dvec3 velocity, spin;
} lane_rates;

typedef struct point_row {
    dvec3 arms[2];
    doubles keep, push, gain, least;
    doubles sliding_gain;
    doubles impulse;
    dvec3 friction;
} point_row;

/* Zeroed lanes and points do nothing. */
typedef struct patch_rows {
    dvec3 normal;
    doubles inverse_masses[2], friction;
    dvec3 inverse_inertias[2][3];
    point_row points[PATCH_POINTS];
} patch_rows;

LANE_INLINE void set_lane(doubles *lanes, unsigned lane, double value)
{
    memcpy((char *)lanes + lane * sizeof value, &value, sizeof value);
}

LANE_INLINE void set_vector_lane(dvec3 *lanes, unsigned lane, vec3 value)
{
    set_lane(&lanes->x, lane, value.x);
    set_lane(&lanes->y, lane, value.y);
    set_lane(&lanes->z, lane, value.z);
}

LANE_INLINE void set_side(patch_rows *rows, unsigned lane, int side, double inverse_mass,
                          const symmetric *inverse_inertia)
{
    set_lane(&rows->inverse_masses[side], lane, inverse_mass);
    for (int i = 0; i < 3; i++)
        set_vector_lane(&rows->inverse_inertias[side][i], lane, inverse_inertia->rows[i]);
}

/* How much a unit impulse along one direction changes the speed along another. */
LANE_INLINE doubles turning_mobility(const patch_rows *rows, const point_row *point, dvec3 u,
                                     dvec3 v)
{
    doubles sum = doubles_splat(0);
    for (int side = 0; side < 2; side++)
        sum += dot(cross(point->arms[side], u),
                   projected(cross(point->arms[side], v), rows->inverse_inertias[side]));
    return sum;
}

/* Returns the mass that a point has along the normal, and sets its step for friction: the inverse
 * of the larger eigenvalue of its mobility within the plane. */
LANE_INLINE doubles weigh_point(const patch_rows *rows, point_row *point)
{
    const dvec3 n = rows->normal;
    const doubles one = doubles_splat(1),
                  sign = lane_select(lane_less(n.z, doubles_splat(0)), -one, one);
    const doubles a = -1.0 / (sign + n.z), b = n.x * n.y * a;
    const dvec3 u = {1.0 + sign * n.x * n.x * a, sign * b, -sign * n.x},
                v = {b, sign + n.y * n.y * a, -n.y};
    const doubles linear = rows->inverse_masses[0] + rows->inverse_masses[1] + TINY_SQUARE;
    const doubles uu = turning_mobility(rows, point, u, u),
                  vv = turning_mobility(rows, point, v, v);
    const doubles uv = turning_mobility(rows, point, u, v), half = 0.5 * (uu - vv);
    point->sliding_gain = 1.0 / (linear + 0.5 * (uu + vv) + lane_sqrt(half * half + uv * uv));
    return 1.0 / (linear + turning_mobility(rows, point, n, n));
}

LANE_INLINE dvec3 passing_at(const lane_rates sides[2], const point_row *point)
{
    return sub(add(sides[1].velocity, cross(sides[1].spin, point->arms[1])),
               add(sides[0].velocity, cross(sides[0].spin, point->arms[0])));
}

LANE_INLINE void apply_at(const patch_rows *rows, const point_row *point, dvec3 impulse,
                          lane_rates sides[2])
{
    sides[0].velocity = along(sides[0].velocity, impulse, -rows->inverse_masses[0]);
    sides[1].velocity = along(sides[1].velocity, impulse, rows->inverse_masses[1]);
    sides[0].spin =
        sub(sides[0].spin, projected(cross(point->arms[0], impulse), rows->inverse_inertias[0]));
    sides[1].spin =
        add(sides[1].spin, projected(cross(point->arms[1], impulse), rows->inverse_inertias[1]));
}

/* These two return the square of the largest change that they made to an impulse. */
LANE_INLINE doubles sweep_normals(patch_rows *rows, unsigned count, lane_rates sides[2])
{
    doubles most = doubles_splat(0);
    for (point_row *point = rows->points; point < rows->points + count; point++) {
        const doubles speed = dot(passing_at(sides, point), rows->normal);
        const doubles impulse =
            lane_max(lane_mul_add(point->keep, point->impulse, point->push) - point->gain * speed,
                     point->least);
        const doubles change = impulse - point->impulse;
        point->impulse = impulse;
        apply_at(rows, point, scaled(rows->normal, change), sides);
        most = lane_max(most, change * change);
    }
    return most;
}

LANE_INLINE doubles sweep_friction(patch_rows *rows, unsigned count, lane_rates sides[2])
{
    doubles most = doubles_splat(0);
    for (point_row *point = rows->points; point < rows->points + count; point++) {
        const dvec3 trial = along(point->friction, passing_at(sides, point), -point->sliding_gain);
        const dvec3 flat = along(trial, rows->normal, -dot(trial, rows->normal));
        const doubles limit = rows->friction * point->impulse;
        const dvec3 friction =
            scaled(flat, limit / lane_max(lane_sqrt(squared(flat) + TINY_DIVISOR), limit));
        const dvec3 change = sub(friction, point->friction);
        point->friction = friction;
        apply_at(rows, point, change, sides);
        most = lane_max(most, squared(change));
    }
    return most;
}

#endif
