/* A *bundle* has a patch in each lane. This fills its rows from the pairs, and stores the solution
 * in them again.
 *
 * A point keeps the impulse of a whole substep. A shorter one takes its share of that, and gives
 * back only its share, so that a brief jerk is not taken for a great force. */
#ifndef CAROM_SIM_RIGID_BUNDLE_H
#define CAROM_SIM_RIGID_BUNDLE_H

#include "sim/rigid/contact_rows.h"
#include "sim/rigid/solver.h"

/* In a substep: the part of an overlap that is eased, and the most, as a part of a pair's size. */
static const double EASED_SHARE = 0.3, MOST_EASED = 0.03;

/* A part of a step. A shorter substep eases no faster than one of this length. */
static const double SHORTEST_EASING = 1.0 / 16;

/* What is wedged presses without limit. This many times the impulse that would stop its island from
 * slipping is as good, and still yields to a contact that is in the way. */
static const double GRIP = 4;

typedef struct bundle {
    uint32_t slots[2][DOUBLE_LANES];
    island *homes[DOUBLE_LANES];
    const patch_place *places;
    unsigned width, count; /* Of lanes in use, and the most points in any. */
    bool rubs, sprung,
        turns; /* Whether its friction, its springs and its turning row are in use. */
    patch_rows rows;
} bundle;

LANE_INLINE void gather(const bundle *own, const body_rates *rates, lane_rates sides[2])
{
    for (int side = 0; side < 2; side++) {
        const char *rows[DOUBLE_LANES];
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++)
            rows[lane] = (const char *)&rates[own->slots[side][lane]];
        sides[side] = (lane_rates){dvec3_from_rows(rows, offsetof(body_rates, velocity)),
                                   dvec3_from_rows(rows, offsetof(body_rates, spin))};
    }
}

/* A body that cannot move may be in many lanes and threads, so it is never written. */
LANE_INLINE void scatter(const bundle *own, const lane_rates sides[2], body_rates *rates)
{
    for (int side = 0; side < 2; side++) {
        double_block velocities, spins;
        dvec3_store(&velocities, 0, sides[side].velocity);
        dvec3_store(&spins, 0, sides[side].spin);
        FOR_EACH_BIT (lane,
                      doubles_bits(lane_less(doubles_splat(0), own->rows.inverse_masses[side]))) {
            rates[own->slots[side][lane]].velocity = double_block_get(&velocities, lane);
            rates[own->slots[side][lane]].spin = double_block_get(&spins, lane);
        }
    }
}

static inline double grip_of(const carom_simulation *sim, const patch_place *place)
{
    const body_rates *a = &sim->rates.items[place->pair->a], *b = &sim->rates.items[place->pair->b];
    const double slipping =
        norm(sub(a->velocity, b->velocity)) + norm(sub(a->spin, b->spin)) * place->pair->size;
    return GRIP * place->home->mass * slipping;
}

/* A spring that has bottomed out is a hard contact that pushes with at least its own impulse. */
static inline void fill_spring(const carom_simulation *sim, bundle *own, unsigned lane, unsigned k,
                               double share)
{
    const body_pair *pair = own->places[lane].pair;
    const patch *source = own->places[lane].own;
    const contact_point *point = &source->points[k];
    const double push = pair->spring * (crm_proximity_of(sim, pair) - pair->deepest - point->gap);
    if (point->gap <= pair->firm) {
        const double closing = closing_at(&sim->bodies.items[pair->a], &sim->bodies.items[pair->b],
                                          source->normal, point);
        set_lane(&own->rows.springs[k].least, lane,
                 share * scalar_max(push + pair->damper * scalar_min(closing, 0), 0));
        return;
    }
    set_lane(&own->rows.springs[k].leak, lane, 1);
    set_lane(&own->rows.points[k].push, lane, share * push);
    set_lane(&own->rows.points[k].gain, lane, share * pair->damper);
}

/* Until the points are weighed, a hard contact has a `gain` of 1 and a speed for its `push`. A
 * spring has a `leak` of 1, a damper for its `gain` and an impulse for its `push`.
 *
 * The rates hold for the middle of the substep, by when a contact has swerved. Aiming for that is
 * what keeps the energy of rolling, and a parcel in its place on a turntable. */
static inline void fill_points(const contact_problem *problem, bundle *own, unsigned lane)
{
    const carom_simulation *sim = problem->sim;
    const body_pair *pair = own->places[lane].pair;
    const patch *source = own->places[lane].own;
    const island *home = own->homes[lane];
    const double span = home->around->span, share = home->share,
                 onset = own->sprung ? crm_proximity_of(sim, pair) - pair->deepest : INFINITY;
    FOR_EACH_BIT (k, first_bits(source->count) & ~source->awaited) {
        const contact_point *point = &source->points[k];
        point_row *row = &own->rows.points[k];
        set_vector_lane(&row->arms[0], lane, point->arm);
        set_vector_lane(&row->arms[1], lane, sub(point->arm, pair->offset));
        if (point->gap >= onset) continue;
        const vec3 aim = scaled(point->swerve, -span / 2);
        const double gap = own->sprung ? 0 : scalar_max(point->gap, 0);
        set_lane(&row->gain, lane, 1);
        set_lane(&row->push, lane, dot(aim, source->normal) - gap / span);
        set_lane(&row->impulse, lane, share * point->impulse);
        set_vector_lane(&row->friction, lane, scaled(point->friction, share));
        set_vector_lane(&row->slip, lane, add(aim, source->belt));
        if (own->sprung) fill_spring(sim, own, lane, k, share);
    }
}

static inline void fill_lane(const contact_problem *problem, bundle *own, unsigned lane)
{
    const patch_place *place = &own->places[lane];
    const body_pair *pair = place->pair;
    patch_rows *rows = &own->rows;
    own->homes[lane] = place->home;
    for (int side = 0; side < 2; side++) {
        own->slots[side][lane] = side ? pair->b : pair->a;
        const sim_body *body = &problem->sim->bodies.items[own->slots[side][lane]];
        set_side(rows, lane, side, body->inverse_mass, &body->inverse_inertia);
    }
    set_vector_lane(&rows->normal, lane, place->own->normal);
    set_lane(&rows->friction, lane, place->own->friction);
    if (place->own->wedged) set_lane(&rows->grip, lane, grip_of(problem->sim, place));
    fill_points(problem, own, lane);
    const sim_body *a = &problem->sim->bodies.items[pair->a],
                   *b = &problem->sim->bodies.items[pair->b];
    if (!pair->turns) return;
    if (!own->turns) memset(&rows->turning, 0, sizeof rows->turning);
    own->turns = true;
    set_lane(&rows->turning.rolling, lane, scalar_max(a->rolling, b->rolling));
    set_lane(&rows->turning.spinning, lane, scalar_max(a->spinning, b->spinning));
    set_vector_lane(&rows->turning.torque, lane, scaled(place->own->torque, place->home->share));
}

static inline void fill(const contact_problem *problem, bundle *own)
{
    memset(&own->rows, 0, offsetof(patch_rows, points) + own->count * sizeof(point_row));
    own->rubs = true;
    own->turns = false;
    own->sprung = problem->sim->options.response == CAROM_RESPONSE_PENALTY;
    if (own->sprung) memset(own->rows.springs, 0, sizeof own->rows.springs);
    for (unsigned lane = 0; lane < DOUBLE_LANES; lane++) {
        own->slots[0][lane] = own->slots[1][lane] = (uint32_t)problem->sim->bodies.count;
        if (lane < own->width) fill_lane(problem, own, lane);
    }
    for (unsigned k = 0; k < own->count; k++) {
        point_row *row = &own->rows.points[k];
        doubles scale = weigh_point(&own->rows, row);
        if (own->sprung) {
            doubles *leak = &own->rows.springs[k].leak;
            *leak *= scale / (scale + row->gain);
            scale = lane_select(lane_less(doubles_splat(0), *leak), *leak, scale);
        }
        row->push *= scale;
        row->gain *= scale;
    }
    if (own->turns) weigh_turning(&own->rows);
}

/* How fast easing is to open a point that parts at `speed`. One that is not too deep may close by
 * what is left of its gap. A spring stays as far pressed as it is. */
static inline double opening_of(const contact_problem *problem, const patch_place *place,
                                const contact_point *point, double speed)
{
    const carom_simulation *sim = problem->sim;
    const body_pair *pair = place->pair;
    const double span = place->home->around->span, most = MOST_EASED * pair->size;
    const double excess = -(point->gap + span * speed) - pair->bottom - pair->slop / 2;
    const double allowed = scalar_max(span, SHORTEST_EASING * sim->options.step);
    const double opening =
        excess > 0 ? scalar_min(EASED_SHARE * excess, most) / allowed : excess / span;
    if (sim->options.response != CAROM_RESPONSE_PENALTY) return opening;
    const double level = scalar_min(pair->gap + pair->deepest, crm_proximity_of(sim, pair));
    return scalar_max(scalar_min((level - point->gap) / span, most / sim->options.step),
                      excess > 0 ? opening : -INFINITY);
}

static inline void store_lane(const contact_problem *problem, bundle *own, unsigned lane,
                              const doubles speeds[PATCH_POINTS])
{
    const patch_place *place = &own->places[lane];
    const double kept = 1 - place->home->share;
    patch *source = place->own;
    place->pair->pressing |= source->wedged;
    source->wedged = false;
    if (own->turns)
        source->torque = along(dvec3_lane(own->rows.turning.torque, lane), source->torque, kept);
    for (unsigned k = 0; k < source->count; k++) {
        point_row *row = &own->rows.points[k];
        contact_point *point = &source->points[k];
        const double impulse = doubles_lane(row->impulse, lane), old = impulse > 0 ? kept : 0;
        point->impulse = old * point->impulse + impulse;
        point->friction = along(dvec3_lane(row->friction, lane), point->friction, old);
        place->pair->pressing |= impulse > 0;
        if (!place->home->overlaps) continue;
        set_lane(&row->gain, lane, 1);
        set_lane(&row->push, lane,
                 opening_of(problem, place, point, doubles_lane(speeds[k], lane)));
    }
    if (place->home->eases_freely) set_lane(&own->rows.friction, lane, 0);
    own->rubs |= !place->home->eases_freely;
}

/* Keeps the impulses, and leaves the rows set for easing, in which every contact is hard. */
static inline void store(const contact_problem *problem, bundle *own)
{
    lane_rates sides[2];
    doubles speeds[PATCH_POINTS] = {0};
    gather(own, problem->sim->rates.items, sides);
    bool eased = own->rubs = false;
    for (unsigned k = 0; k < own->count; k++) {
        point_row *row = &own->rows.points[k];
        speeds[k] = dot(passing_at(sides, row), own->rows.normal);
        row->gain = row->push = doubles_splat(0);
    }
    for (unsigned lane = 0; lane < own->width && lane < DOUBLE_LANES; lane++) {
        store_lane(problem, own, lane, speeds);
        eased |= own->homes[lane]->overlaps;
    }
    own->sprung = own->turns = false;
    own->rows.grip = doubles_splat(0);
    for (point_row *row = own->rows.points; eased && row < own->rows.points + own->count; row++) {
        row->gain *= normal_mass(&own->rows, row);
        row->push *= row->gain;
        row->impulse = doubles_splat(0);
        if (own->rubs) row->friction = row->slip = dvec3_splat(vec3_splat(0));
    }
}

#endif
