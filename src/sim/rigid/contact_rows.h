/* Projected Gauss-Seidel for the points of a patch, with a patch in each lane.
 *
 * A point's impulse becomes max(0, impulse + push - gain * speed), which is a hard contact. With a
 * spring row it is a spring and a damper instead. Friction takes the same step in every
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
    doubles push, gain;
    doubles sliding_gain;
    doubles impulse;
    dvec3 friction;
    dvec3 slip; /* The passing velocity at which it sticks. */
} point_row;

typedef struct spring_row {
    doubles leak;  /* The part of its impulse that a point loses in each sweep. */
    doubles least; /* In place of 0. */
} spring_row;

/* Friction against rolling and spinning, whose coefficients are lengths. */
typedef struct turning_row {
    doubles rolling, spinning;
    doubles rolling_gain, spinning_gain;
    dvec3 torque; /* Its impulse on b. */
} turning_row;

/* Zeroed lanes and points do nothing. */
typedef struct patch_rows {
    dvec3 normal;
    doubles inverse_masses[2], friction;
    doubles grip; /* What friction may count on at each point, besides its impulse. */
    /* Of each inverse inertia: its diagonal, and the entries yz, zx and xy. */
    dvec3 diagonals[2], products[2];
    point_row points[PATCH_POINTS];
    /* Most patches have no use for these, and then their memory is not touched. */
    spring_row springs[PATCH_POINTS];
    turning_row turning;
} patch_rows;

LANE_INLINE lane_rates lone_rates(const body_rates *rates)
{
    return (lane_rates){dvec3_splat(rates->velocity), dvec3_splat(rates->spin)};
}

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
    const vec3 *m = inverse_inertia->rows;
    set_vector_lane(&rows->diagonals[side], lane, vec3_of(m[0].x, m[1].y, m[2].z));
    set_vector_lane(&rows->products[side], lane, vec3_of(m[1].z, m[2].x, m[0].y));
}

/* The change of one side's spin from the impulse of a torque. */
LANE_INLINE dvec3 spin_from(const patch_rows *rows, int side, dvec3 torque)
{
    const dvec3 d = rows->diagonals[side], p = rows->products[side];
    return projected(torque, ((const dvec3[3]){{d.x, p.z, p.y}, {p.z, d.y, p.x}, {p.y, p.x, d.z}}));
}

/* How much a unit impulse along one direction changes the speed along another. */
LANE_INLINE doubles turning_mobility(const patch_rows *rows, const point_row *point, dvec3 u,
                                     dvec3 v)
{
    doubles sum = doubles_splat(0);
    for (int side = 0; side < 2; side++)
        sum += dot(cross(point->arms[side], u), spin_from(rows, side, cross(point->arms[side], v)));
    return sum;
}

LANE_INLINE doubles normal_mass(const patch_rows *rows, const point_row *point)
{
    return 1.0 / (rows->inverse_masses[0] + rows->inverse_masses[1] + TINY_SQUARE +
                  turning_mobility(rows, point, rows->normal, rows->normal));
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
    return normal_mass(rows, point);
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
    sides[0].spin = sub(sides[0].spin, spin_from(rows, 0, cross(point->arms[0], impulse)));
    sides[1].spin = add(sides[1].spin, spin_from(rows, 1, cross(point->arms[1], impulse)));
}

LANE_INLINE void weigh_turning(patch_rows *rows)
{
    doubles all = doubles_splat(TINY_SQUARE), about_normal = all;
    for (int side = 0; side < 2; side++) {
        const dvec3 diagonal = rows->diagonals[side];
        all += diagonal.x + diagonal.y + diagonal.z + TINY_SQUARE;
        about_normal += dot(rows->normal, spin_from(rows, side, rows->normal));
    }
    rows->turning.spinning_gain = 1.0 / about_normal;
    rows->turning.rolling_gain = 1.0 / (all - about_normal);
}

LANE_INLINE void apply_torque(const patch_rows *rows, dvec3 torque, lane_rates sides[2])
{
    sides[0].spin = sub(sides[0].spin, spin_from(rows, 0, torque));
    sides[1].spin = add(sides[1].spin, spin_from(rows, 1, torque));
}

/* The part of a vector that lies across the normal, cut to a length. */
LANE_INLINE dvec3 within_disc(dvec3 trial, dvec3 normal, doubles limit)
{
    const dvec3 flat = along(trial, normal, -dot(trial, normal));
    return scaled(flat, limit / lane_max(lane_sqrt(squared(flat) + TINY_DIVISOR), limit));
}

/* Returns the change. */
LANE_INLINE dvec3 replace_where(double_mask live, dvec3 *impulse, dvec3 fresh)
{
    const dvec3 old = *impulse;
    *impulse = (dvec3){lane_select(live, fresh.x, old.x), lane_select(live, fresh.y, old.y),
                       lane_select(live, fresh.z, old.z)};
    return sub(*impulse, old);
}

/* These three change only the lanes that are `live`, and return the square of the largest change
 * that they made to an impulse. */
LANE_INLINE doubles sweep_normals(patch_rows *rows, unsigned count, bool sprung, double_mask live,
                                  lane_rates sides[2])
{
    doubles most = doubles_splat(0);
    for (point_row *point = rows->points; point < rows->points + count; point++) {
        const doubles speed = dot(passing_at(sides, point), rows->normal);
        const spring_row spring = sprung ? rows->springs[point - rows->points] : (spring_row){0};
        const doubles trial =
            lane_mul_add(1.0 - spring.leak, point->impulse, point->push) - point->gain * speed;
        const doubles impulse = lane_select(live, lane_max(trial, spring.least), point->impulse);
        const doubles change = impulse - point->impulse;
        point->impulse = impulse;
        apply_at(rows, point, scaled(rows->normal, change), sides);
        most = lane_max(most, change * change);
    }
    return most;
}

LANE_INLINE doubles sweep_friction(patch_rows *rows, unsigned count, double_mask live,
                                   lane_rates sides[2])
{
    doubles most = doubles_splat(0);
    for (point_row *point = rows->points; point < rows->points + count; point++) {
        const dvec3 trial =
            along(point->friction, sub(point->slip, passing_at(sides, point)), point->sliding_gain);
        const doubles limit = rows->friction * (point->impulse + rows->grip);
        const dvec3 change =
            replace_where(live, &point->friction, within_disc(trial, rows->normal, limit));
        apply_at(rows, point, change, sides);
        most = lane_max(most, squared(change));
    }
    return most;
}

/* A torque counts as a force at the bodies' radius of gyration. */
LANE_INLINE doubles sweep_turning(patch_rows *rows, unsigned count, double_mask live,
                                  lane_rates sides[2])
{
    turning_row *own = &rows->turning;
    doubles pressure = doubles_splat(0);
    for (unsigned k = 0; k < count; k++) pressure += rows->points[k].impulse + rows->grip;
    const dvec3 n = rows->normal, spin = sub(sides[1].spin, sides[0].spin);
    const doubles limit = own->spinning * pressure,
                  trial = dot(along(own->torque, spin, -own->spinning_gain), n);
    const dvec3 rolling =
        within_disc(along(own->torque, spin, -own->rolling_gain), n, own->rolling * pressure);
    const dvec3 change = replace_where(live, &own->torque,
                                       along(rolling, n, lane_min(lane_max(trial, -limit), limit)));
    apply_torque(rows, change, sides);
    return squared(change) /
           (own->rolling_gain * (rows->inverse_masses[0] + rows->inverse_masses[1]) + TINY_SQUARE);
}

#endif
