#include "sim/rigid/poisson.h"

/* A part of a sweep's greatest change: the one at which an impact is solved. */
static const double SOLVED = 1e-20;

static double sweep(struck_patch *own)
{
    patch_rows *rows = &own->rows;
    lane_rates sides[2] = {*own->sides[0], *own->sides[1]};
    double change = sweep_normals(rows, own->count, true, true, sides);
    change = scalar_max(change, sweep_friction(rows, own->count, true, sides));
    if (rows->turning.rolling + rows->turning.spinning > 0)
        change = scalar_max(change, sweep_turning(rows, own->count, true, sides));
    for (int side = 0; side < 2; side++) *own->sides[side] = sides[side];
    return change;
}

static void settle(struck_patch *patches, size_t count, int most_sweeps)
{
    for (struck_patch *own = patches; own < patches + count; own++)
        for (int side = 0; side < 2; side++) own->earlier[side] = *own->sides[side];
    for (struck_patch *own = patches; own < patches + count; own++) {
        lane_rates sides[2] = {*own->sides[0], *own->sides[1]};
        for (const point_row *row = own->rows.points; row < own->rows.points + own->count; row++)
            apply_at(&own->rows, row,
                     scaled(own->rows.normal, own->rows.springs[row - own->rows.points].least),
                     sides);
        for (int side = 0; side < 2; side++) *own->sides[side] = sides[side];
    }
    double first = 0, earlier = INFINITY;
    for (int i = 0; i < most_sweeps; i++) {
        double change = 0;
        for (size_t p = 0; p < count; p++) change = scalar_max(change, sweep(&patches[p]));
        first = scalar_max(first, change);
        if (change <= SOLVED * first) return;
        /* Strong friction far from a centre can make full steps cycle. */
        if (i % 16 != 15) continue;
        for (size_t p = 0; p < count && change > 0.5 * earlier; p++)
            for (unsigned k = 0; k < patches[p].count; k++) patches[p].rows.points[k].gain *= 0.5;
        earlier = change;
    }
}

/* Of the rows' impulses, at the rates before their phase or at those after it. */
static double power_of(const struck_patch *patches, size_t count, bool after)
{
    double power = 0;
    for (const struck_patch *own = patches; own < patches + count; own++) {
        const lane_rates sides[2] = {after ? *own->sides[0] : own->earlier[0],
                                     after ? *own->sides[1] : own->earlier[1]};
        for (const point_row *row = own->rows.points; row < own->rows.points + own->count; row++)
            power += dot(along(row->friction, own->rows.normal, row->impulse),
                         sub(passing_at(sides, row), row->slip));
        power += dot(own->rows.turning.torque, sub(sides[1].spin, sides[0].spin));
    }
    return power;
}

/* The part of the second phase that gives back no more than the first has taken. With unequal
 * restitutions, or too few sweeps, the whole of it may. */
static double affordable_share(const struck_patch *patches, size_t count, double taken)
{
    const double before = power_of(patches, count, false), after = power_of(patches, count, true);
    if ((before + after) / 2 <= taken * (1 + FLAT_ACCURACY)) return 1;
    return scalar_clamp(
        2 * taken / (before + sqrt(before * before + 2 * (after - before) * taken) + TINY_DIVISOR),
        0, 1);
}

static void cut_rebound(struck_patch *patches, size_t count, double share)
{
    for (struck_patch *own = patches; own < patches + count; own++) {
        lane_rates sides[2] = {*own->sides[0], *own->sides[1]};
        for (unsigned k = 0; k < own->count; k++) {
            point_row *row = &own->rows.points[k];
            apply_at(&own->rows, row,
                     scaled(along(row->friction, own->rows.normal, row->impulse), share - 1),
                     sides);
            row->impulse = own->stopping[k].impulse + share * row->impulse;
            row->friction = along(own->stopping[k].friction, row->friction, share);
        }
        apply_torque(&own->rows, scaled(own->rows.turning.torque, share - 1), sides);
        for (int side = 0; side < 2; side++) *own->sides[side] = sides[side];
    }
}

void crm_solve_impact(struck_patch *patches, size_t count, int most_sweeps)
{
    bool bounces = false;
    for (struck_patch *own = patches; own < patches + count; own++) {
        bounces |= own->restitution > 0;
        weigh_turning(&own->rows);
        for (point_row *row = own->rows.points; row < own->rows.points + own->count; row++)
            row->gain = weigh_point(&own->rows, row);
    }
    settle(patches, count, most_sweeps);
    if (!bounces) return;
    const double taken = -(power_of(patches, count, false) + power_of(patches, count, true)) / 2;
    for (struck_patch *own = patches; own < patches + count; own++) {
        own->rows.turning.torque = dvec3_splat(vec3_splat(0));
        for (unsigned k = 0; k < own->count; k++) {
            point_row *row = &own->rows.points[k];
            own->stopping[k].impulse = row->impulse;
            own->stopping[k].friction = row->friction;
            own->rows.springs[k].least = row->impulse *= own->restitution;
            row->friction = dvec3_splat(vec3_splat(0));
        }
    }
    settle(patches, count, most_sweeps);
    cut_rebound(patches, count, affordable_share(patches, count, scalar_max(taken, 0)));
}
