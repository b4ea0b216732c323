/* A *bundle* has a patch in each lane. This fills its rows from the pairs, and stores the solution
 * in them again.
 *
 * A point keeps the impulse of a whole substep. A shorter one takes its share of that, and gives
 * back only its share, so that a brief jerk is not taken for a great force. */
#ifndef CAROM_SIM_RIGID_BUNDLE_H
#define CAROM_SIM_RIGID_BUNDLE_H

#include "sim/rigid/contact_rows.h"
#include "sim/rigid/solver.h"

/* In a step: the part of an overlap that is eased, and the most, as a part of a pair's size. */
static const double EASED_SHARE = 0.3, MOST_EASED = 0.03;

/* What is wedged presses without limit. This many times the impulse that would stop its island from
 * slipping is as good, and still yields to a contact that is in the way. */
static const double GRIP = 4;

typedef struct bundle {
    uint32_t slots[2][DOUBLE_LANES];
    island *homes[DOUBLE_LANES];
    const patch_place *places;
    unsigned width, count; /* Of lanes in use, and of points in the first. */
    bool turns;            /* Whether its turning row is in use. */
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

static inline double share_of_substep(const contact_problem *problem, const island *home)
{
    return home->around->span / problem->ahead->span;
}

static inline double grip_of(const carom_simulation *sim, const patch_place *place)
{
    const body_rates *a = &sim->rates.items[place->pair->a], *b = &sim->rates.items[place->pair->b];
    const double slipping =
        norm(sub(a->velocity, b->velocity)) + norm(sub(a->spin, b->spin)) * place->pair->size;
    return GRIP * place->home->mass * slipping;
}

/* Until the points are weighed, `keep` tells a hard contact, whose `push` holds a speed. For any
 * other that holds a spring's impulse, and `gain` a damper. A spring that has bottomed out is a
 * hard contact that pushes with at least its own impulse.
 *
 * The rates hold for the middle of the substep, by when a contact has swerved. Aiming for that is
 * what keeps the energy of rolling, and a parcel in its place on a turntable. */
static inline void fill_points(const contact_problem *problem, bundle *own, unsigned lane)
{
    const carom_simulation *sim = problem->sim;
    const body_pair *pair = own->places[lane].pair;
    const patch *source = own->places[lane].own;
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const double span = own->homes[lane]->around->span,
                 share = share_of_substep(problem, own->homes[lane]);
    const bool soft = sim->options.response == CAROM_RESPONSE_PENALTY;
    const double onset = soft ? crm_proximity_of(sim, pair) - pair->deepest : 0;
    FOR_EACH_BIT (k, first_bits(source->count) & ~source->awaited) {
        const contact_point *point = &source->points[k];
        point_row *row = &own->rows.points[k];
        set_vector_lane(&row->arms[0], lane, point->arm);
        set_vector_lane(&row->arms[1], lane, arm_of_b(a, b, point));
        if (soft && point->gap >= onset) continue;
        const vec3 aim = scaled(point->swerve, -span / 2);
        const double spring = pair->spring * (onset - point->gap);
        const bool hard = !soft || point->gap <= pair->firm;
        if (soft && hard) {
            const double parting = scalar_max(-closing_at(a, b, source->normal, point), 0);
            set_lane(&row->least, lane, share * scalar_max(spring - pair->damper * parting, 0));
        }
        set_lane(&row->keep, lane, hard);
        set_lane(&row->gain, lane, share * pair->damper);
        set_lane(&row->push, lane,
                 hard ? dot(aim, source->normal) - (soft ? 0 : scalar_max(point->gap, 0)) / span
                      : share * spring);
        set_lane(&row->impulse, lane, share * point->impulse);
        set_vector_lane(&row->friction, lane, scaled(point->friction, share));
        set_vector_lane(&row->slip, lane, add(aim, source->belt));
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
    if (pair->rolling + pair->spinning == 0) return;
    if (!own->turns) memset(&rows->turning, 0, sizeof rows->turning);
    own->turns = true;
    set_lane(&rows->turning.rolling, lane, pair->rolling);
    set_lane(&rows->turning.spinning, lane, pair->spinning);
    set_vector_lane(&rows->turning.torque, lane,
                    scaled(place->own->torque, share_of_substep(problem, place->home)));
}

static inline void fill(const contact_problem *problem, bundle *own)
{
    memset(&own->rows, 0, offsetof(patch_rows, points) + own->count * sizeof(point_row));
    own->turns = false;
    for (unsigned lane = 0; lane < DOUBLE_LANES; lane++) {
        own->slots[0][lane] = own->slots[1][lane] = (uint32_t)problem->sim->bodies.count;
        if (lane < own->width) fill_lane(problem, own, lane);
    }
    for (point_row *row = own->rows.points; row < own->rows.points + own->count; row++) {
        const doubles mass = weigh_point(&own->rows, row), share = mass / (mass + row->gain);
        const double_mask hard = lane_less(doubles_splat(0), row->keep);
        row->keep = lane_select(hard, row->keep, 1.0 - share);
        row->push *= lane_select(hard, mass, share);
        row->gain = lane_select(hard, mass, row->gain * share);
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
    const double opening =
        excess > 0 ? scalar_min(EASED_SHARE * excess, most) / sim->options.step : excess / span;
    if (sim->options.response != CAROM_RESPONSE_PENALTY) return opening;
    const double level = scalar_min(pair->gap + pair->deepest, crm_proximity_of(sim, pair));
    return scalar_max(scalar_min((level - point->gap) / span, most / sim->options.step),
                      excess > 0 ? opening : -INFINITY);
}

/* Keeps the impulses, and leaves the rows set for easing, in which every contact is hard. */
static inline void store_lane(const contact_problem *problem, bundle *own, unsigned lane,
                              const doubles speeds[PATCH_POINTS])
{
    const patch_place *place = &own->places[lane];
    const double kept = 1 - share_of_substep(problem, place->home);
    patch *source = place->own;
    source->wedged = false;
    if (own->turns)
        source->torque = along(dvec3_lane(own->rows.turning.torque, lane), source->torque, kept);
    for (unsigned k = 0; k < source->count; k++) {
        point_row *row = &own->rows.points[k];
        contact_point *point = &source->points[k];
        const double impulse = doubles_lane(row->impulse, lane), old = impulse > 0 ? kept : 0;
        point->impulse = old * point->impulse + impulse;
        point->friction = along(dvec3_lane(row->friction, lane), point->friction, old);
        if (!place->home->overlaps) continue;
        set_lane(&row->keep, lane, 1);
        set_lane(&row->push, lane,
                 opening_of(problem, place, point, doubles_lane(speeds[k], lane)));
    }
}

static inline void store(const contact_problem *problem, bundle *own)
{
    lane_rates sides[2];
    doubles speeds[PATCH_POINTS];
    gather(own, problem->sim->rates.items, sides);
    bool eased = false;
    for (unsigned k = 0; k < own->count; k++) {
        point_row *row = &own->rows.points[k];
        speeds[k] = dot(passing_at(sides, row), own->rows.normal);
        row->keep = row->push = row->least = doubles_splat(0);
    }
    for (unsigned lane = 0; lane < own->width && lane < DOUBLE_LANES; lane++) {
        store_lane(problem, own, lane, speeds);
        eased |= own->homes[lane]->overlaps;
    }
    for (point_row *row = own->rows.points; eased && row < own->rows.points + own->count; row++) {
        row->gain = row->keep * normal_mass(&own->rows, row);
        row->push *= row->gain;
        row->impulse = doubles_splat(0);
    }
}

#endif
