/* Pairs that have no contacts, and are only watched: a sensor and a body, or two without mass. */
#include "query/distance/separation.h"
#include "query/time_of_impact/impact.h"
#include "sim/simulation.h"

enum { MOST_PIECES = 1024 };

typedef struct watch {
    carom_simulation *sim;
    body_pair *pair;
    moving_shape forth[2], back[2]; /* Through the move that is about to be made. */
    double padding;
    double time, length; /* Of that move, or of the piece of it that is looked at. */
} watch;

/* The stretch of a motion between two of its times, which may be in either order. */
static moving_shape stretch_of(const moving_shape *whole, double from, double to)
{
    const double length = to - from;
    moving_shape made = *whole;
    const carom_quat turn = quat_turning(scaled(whole->spin, from));
    const vec3 arm = negated(transform_direction(&whole->at.frame, whole->pivot));
    for (int i = 0; i < 3; i++) made.at.frame.axes[i] = turned_by(turn, whole->at.frame.axes[i]);
    made.at.rotation = quat_after(turn, whole->at.rotation);
    made.at.frame.origin =
        add(whole->at.frame.origin,
            add(travel_of(whole->velocity, whole->acceleration, from), shift_by_turn(turn, arm)));
    made.velocity = scaled(along(whole->velocity, whole->acceleration, from), length);
    made.spin = scaled(whole->spin, length);
    made.acceleration = scaled(whole->acceleration, length * length);
    return made;
}

static shape_pair at_start(const moving_shape sides[2])
{
    return crm_pair_of(sides[0].shape, &sides[0].at, sides[1].shape, &sides[1].at);
}

static double travel_in(const watch *w)
{
    const sim_body *bodies = w->sim->bodies.items;
    return crm_passing_speed(&bodies[w->pair->a], &bodies[w->pair->b],
                             sub(w->forth[0].velocity, w->forth[1].velocity),
                             (vec3[]){w->forth[0].spin, w->forth[1].spin});
}

static carom_status report(const watch *w, carom_event_kind kind, double share,
                           const carom_impact *met)
{
    return crm_add_event(w->sim, w->pair->a, w->pair->b,
                         (carom_event){.time = w->time + share * w->length,
                                       .point = met->point_a,
                                       .normal = met->normal,
                                       .distance = met->distance,
                                       .kind = kind});
}

/* A body leaves at the time at which it would enter if the move ran backwards. That is at a wider
 * gap, so that a tremor makes no events. */
static carom_status sense(const watch *w)
{
    body_pair *pair = w->pair;
    carom_impact entry = {.time = 0}, exit;
    if (!pair->touching) {
        TRY(crm_shape_impact(&w->forth[0], &w->forth[1], (impact_goal){w->padding, .horizon = 1},
                             &entry));
        if (entry.time > 1) return CAROM_OK;
        TRY(report(w, CAROM_EVENT_CONTACT_BEGINS, entry.time, &entry));
        pair->touching = true;
    }
    const shape_pair end = at_start(w->back);
    const impact_goal goal = {w->padding + pair->slop, .horizon = 1};
    bool inside = true;
    TRY(crm_pair_collides(&end, goal.clearance, NULL, &inside));
    if (inside) return CAROM_OK;
    TRY(crm_shape_impact(&w->back[0], &w->back[1], goal, &exit));
    const double share = scalar_max(1 - exit.time, entry.time);
    if (exit.time > 1) exit.point_a = w->sim->bodies.items[pair->b].now.position;
    if (exit.time > 1) exit.distance = goal.clearance;
    TRY(report(w, CAROM_EVENT_CONTACT_ENDS, share, &exit));
    pair->touching = false;
    return CAROM_OK;
}

/* Its `time` is 0 if they are in each other by more than touching, and otherwise infinite. */
static carom_status find_overlap(const watch *w, const moving_shape sides[2], carom_impact *met)
{
    const shape_pair shapes = at_start(sides);
    carom_separation gap;
    TRY(crm_pair_separation(&shapes, 0, NULL, &gap));
    const double depth = gap.flags & CAROM_DEPTH_UNKNOWN ? -gap.distance : -gap.upper;
    *met = (carom_impact){.time = depth > w->pair->slop ? 0 : INFINITY,
                          .distance = gap.distance,
                          .normal = gap.normal,
                          .point_a = gap.point_a};
    return CAROM_OK;
}

/* A pair is warned of once until it parts. One that was placed in overlap is meant to be. */
static carom_status look_for_passing(const watch *w)
{
    body_pair *pair = w->pair;
    const sim_body *a = &w->sim->bodies.items[pair->a], *b = &w->sim->bodies.items[pair->b];
    carom_impact met;
    if (pair->covered < 0 || a->placed || b->placed) {
        TRY(find_overlap(w, w->forth, &met));
        pair->warned = met.time == 0;
        pair->covered = 0;
    }
    if (pair->warned) {
        const shape_pair end = at_start(w->back);
        return crm_pair_collides(&end, 0, NULL, &pair->warned);
    }
    TRY(find_overlap(w, w->back, &met));
    met.time++;
    if (travel_in(w) > safe_travel(pair)) {
        const impact_goal goal = {
            .horizon = 1, .skip_resting = true, .slides = true, .slack = 2 * pair->slop};
        carom_impact swept;
        TRY(crm_shape_impact(&w->forth[0], &w->forth[1], goal, &swept));
        if (swept.flags == 0 && swept.time < met.time) met = swept;
    }
    if (met.time > 1) return CAROM_OK;
    TRY(report(w, CAROM_EVENT_PASSED_THROUGH, met.time, &met));
    pair->warned = true;
    return CAROM_OK;
}

static void look_between(watch *w, const neighbourhood *around, double from, double to)
{
    for (int side = 0; side < 2; side++) {
        const moving_shape whole =
            crm_planned_motion(w->sim, side ? w->pair->b : w->pair->a, around->span);
        const double share = around->move / around->span;
        w->forth[side] = stretch_of(&whole, from * share, to * share);
        w->back[side] = stretch_of(&whole, to * share, from * share);
    }
    w->time = around->time + from * around->move;
    w->length = (to - from) * around->move;
}

/* A body may leave a concave or a spinning sensor and enter it again. So the move is taken in
 * pieces, in each of which it goes about as far as it is large. */
static carom_status sense_in_pieces(watch *w, const neighbourhood *around)
{
    const double pieces = scalar_clamp(ceil(travel_in(w) / w->pair->size), 1, MOST_PIECES);
    carom_impact entry = {.time = 0};
    if (pieces > 1 && !w->pair->touching)
        TRY(crm_shape_impact(&w->forth[0], &w->forth[1], (impact_goal){w->padding, .horizon = 1},
                             &entry));
    for (int i = (int)(scalar_min(entry.time, 1) * pieces); i < pieces; i++) {
        look_between(w, around, i / pieces, (i + 1) / pieces);
        TRY(sense(w));
    }
    return CAROM_OK;
}

carom_status crm_watch_pairs(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->pairs.count; i++) {
        body_pair *pair = &sim->pairs.items[i];
        if (!pair->watched) continue;
        const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
        const neighbourhood *around = around_pair(sim, pair);
        if (around->span == 0 || !is_disturbed(a, b)) continue;
        watch w = {sim, pair, .padding = a->filter.padding + b->filter.padding};
        look_between(&w, around, 0, 1);
        TRY(a->sensor || b->sensor ? sense_in_pieces(&w, around) : look_for_passing(&w));
    }
    return CAROM_OK;
}
