/* Impacts take no time, and are resolved one pair after another, so that a blow travels along a row
 * of bodies as it does in a Newton's cradle. */
#include "sim/rigid/contact_rows.h"

/* A part of a sweep's greatest change: the one at which an impact is solved. */
static const double SOLVED = 1e-20;

enum { MOST_PATCHES = 8, MOST_SWEEPS = 200, PRECISE_PASSES = 256, COARSE_PASSES = 4 };

/* The overlap past which a pair does not bounce, as a part of its size. */
static const double CRUSHED = 0.02;

typedef struct impact {
    patch_rows rows[MOST_PATCHES];
    unsigned counts[MOST_PATCHES], patches;
    lane_rates sides[2];
} impact;

static void settle(impact *own)
{
    double first = 0, earlier = INFINITY;
    for (int i = 0; i < MOST_SWEEPS; i++) {
        double change = 0;
        for (unsigned p = 0; p < own->patches; p++) {
            change = scalar_max(change, sweep_normals(&own->rows[p], own->counts[p], own->sides));
            change = scalar_max(change, sweep_friction(&own->rows[p], own->counts[p], own->sides));
        }
        first = scalar_max(first, change);
        if (change <= SOLVED * first) return;
        /* Strong friction far from a centre can make full steps cycle. */
        if (i % 16 != 15) continue;
        for (unsigned p = 0; p < own->patches && change > 0.5 * earlier; p++)
            for (unsigned k = 0; k < own->counts[p]; k++) own->rows[p].points[k].gain *= 0.5;
        earlier = change;
    }
}

/* By Poisson's law, in two phases. The rows need only their arms, and are left with their whole
 * impulses. */
static void resolve(impact *own, double restitution)
{
    for (unsigned p = 0; p < own->patches; p++)
        for (point_row *row = own->rows[p].points; row < own->rows[p].points + own->counts[p];
             row++) {
            row->keep = 1;
            row->gain = weigh_point(&own->rows[p], row);
        }
    settle(own);
    if (restitution == 0) return;
    struct {
        double impulse;
        dvec3 friction;
    } stopping[MOST_PATCHES][PATCH_POINTS] = {0};
    for (unsigned p = 0; p < own->patches; p++)
        for (unsigned k = 0; k < own->counts[p]; k++) {
            point_row *row = &own->rows[p].points[k];
            stopping[p][k].impulse = row->impulse;
            stopping[p][k].friction = row->friction;
            row->least = row->impulse *= restitution;
            row->friction = dvec3_splat(vec3_splat(0));
            apply_at(&own->rows[p], row, scaled(own->rows[p].normal, row->impulse), own->sides);
        }
    settle(own);
    for (unsigned p = 0; p < own->patches; p++)
        for (unsigned k = 0; k < own->counts[p]; k++) {
            own->rows[p].points[k].impulse += stopping[p][k].impulse;
            own->rows[p].points[k].friction =
                add(own->rows[p].points[k].friction, stopping[p][k].friction);
        }
}

/* The bits of a patch's points that touch now, or count as if they did. Those of the others that
 * are on their way to an impact become awaited. */
static unsigned points_at_impact(const carom_simulation *sim, const rigid_substep *ahead,
                                 const body_pair *pair, patch *own, bool *struck)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    /* An awaited point of a round shape may yet pass by, so it has to come near. */
    const double early =
        pair->by_rings ? scalar_min(pair->gap, slop_of(pair, CAROM_RESPONSE_IMPULSE)) : pair->gap;
    const double touch =
        slop_of(pair, sim->options.response) + (pair->due ? scalar_max(early, 0) : 0);
    const double slow = crm_resting_speed(sim, pair, own->normal);
    unsigned bits = own->awaited = 0;
    for (unsigned k = 0; k < own->count; k++) {
        const contact_point *point = &own->points[k];
        const double closing = closing_at(a, b, own->normal, point);
        const bool arrives = closing > slow && point->gap < touch + closing * ahead->span;
        if (point->gap <= touch || (arrives && !ahead->precise)) {
            bits |= 1U << k;
            *struck |= arrives;
        } else if (arrives) {
            own->awaited |= 1U << k;
        }
    }
    return bits;
}

static void add_patch(const sim_body *a, const sim_body *b, const body_pair *pair, const patch *own,
                      unsigned bits, impact *all)
{
    patch_rows *rows = &all->rows[all->patches];
    unsigned *count = &all->counts[all->patches++];
    *rows = (patch_rows){.normal = dvec3_splat(own->normal), .friction = pair->friction};
    set_side(rows, 0, 0, a->inverse_mass, &a->inverse_inertia);
    set_side(rows, 0, 1, b->inverse_mass, &b->inverse_inertia);
    *count = 0;
    FOR_EACH_BIT (k, bits)
        rows->points[(*count)++] =
            (point_row){.arms = {dvec3_splat(own->points[k].arm),
                                 dvec3_splat(arm_of_b(a, b, &own->points[k]))}};
}

static carom_event event_of(const carom_simulation *sim, const body_pair *pair, const impact *all)
{
    vec3 arm = vec3_splat(0), push = arm;
    double total = TINY_DIVISOR;
    for (unsigned p = 0; p < all->patches; p++)
        for (const point_row *row = all->rows[p].points; row < all->rows[p].points + all->counts[p];
             row++) {
            arm = along(arm, dvec3_lane(row->arms[0], 0), row->impulse);
            push = along(push, dvec3_lane(all->rows[p].normal, 0), row->impulse);
            total += row->impulse;
        }
    return (carom_event){.time = sim->time,
                         .point = along(sim->bodies.items[pair->a].now.position, arm, 1 / total),
                         .normal = unit_or(push, dvec3_lane(all->rows->normal, 0)),
                         .impulse = norm(push),
                         .distance = pair->gap + pair->skin,
                         .kind = CAROM_EVENT_IMPACT};
}

/* A body that is being crushed would bounce from side to side without end. One that only whirls
 * has come as deep as the search for impacts allows. */
static double restitution_now(const body_pair *pair)
{
    const double allowed = CRUSHED * pair->size + (pair->pressing ? 0 : search_slack(pair));
    return pair->gap + pair->skin < -allowed ? 0 : pair->restitution;
}

/* In a crowd, a plastic impact is left to the solution of all contacts, and is only reported. */
static carom_status strike(carom_simulation *sim, const rigid_substep *ahead, body_pair *pair,
                           uint32_t pass, bool *any)
{
    sim_body *bodies[2] = {&sim->bodies.items[pair->a], &sim->bodies.items[pair->b]};
    const double restitution = restitution_now(pair);
    const bool reported_only = restitution == 0 && !ahead->precise;
    if (reported_only && (pair->pressing || pair->touching || pass > 1)) return CAROM_OK;
    impact all;
    all.patches = 0;
    bool struck = false;
    unsigned bits[MOST_PATCHES];
    const patch *chosen[MOST_PATCHES];
    unsigned count = 0;
    for (patch *own = pair->patches.items; own < pair->patches.items + pair->patches.count; own++) {
        const unsigned touching = points_at_impact(sim, ahead, pair, own, &struck);
        if (!touching || count == MOST_PATCHES) continue;
        bits[count] = touching;
        chosen[count++] = own;
    }
    if (!struck || count == 0 || (restitution == 0 && pass > 2)) return CAROM_OK;
    TRY(LIST_RESERVE(&sim->events, 1));
    for (unsigned p = 0; p < count; p++)
        add_patch(bodies[0], bodies[1], pair, chosen[p], bits[p], &all);
    for (int i = 0; i < 2; i++)
        all.sides[i] =
            (lane_rates){dvec3_splat(bodies[i]->now.velocity), dvec3_splat(bodies[i]->now.spin)};
    resolve(&all, restitution);
    for (int i = 0; i < 2; i++)
        if (!vec3_in_range(dvec3_lane(all.sides[i].velocity, 0)) ||
            !vec3_in_range(dvec3_lane(all.sides[i].spin, 0)))
            return FAIL(CAROM_CONFLICT, "at time %g, an impact makes %s too fast to go on",
                        sim->time, crm_label_body(bodies[i]).text);
    for (int i = 0; i < 2 && !reported_only; i++) {
        if (bodies[i]->inverse_mass == 0) continue;
        bodies[i]->now.velocity = dvec3_lane(all.sides[i].velocity, 0);
        bodies[i]->now.spin = dvec3_lane(all.sides[i].spin, 0);
        bodies[i]->jolt = pass;
        *any = true;
    }
    const carom_event event = event_of(sim, pair, &all);
    return event.impulse > 0 ? crm_add_event(sim, pair->a, pair->b, event) : CAROM_OK;
}

carom_status crm_resolve_impacts(carom_simulation *sim, const rigid_substep *ahead, bool *any)
{
    sim_body *bodies = sim->bodies.items;
    for (size_t i = 0; i < sim->bodies.count; i++) bodies[i].jolt = 0;
    *any = false;
    bool again = true;
    for (uint32_t pass = 1; again && pass <= (ahead->precise ? PRECISE_PASSES : COARSE_PASSES);
         pass++) {
        again = false;
        for (size_t i = 0; i < sim->pairs.count; i++) {
            body_pair *pair = &sim->pairs.items[i];
            const sim_body *a = &bodies[pair->a], *b = &bodies[pair->b];
            if (pair->active && pair->patches.count > 0 &&
                (a->jolt + 1 >= pass || b->jolt + 1 >= pass) &&
                a->inverse_mass + b->inverse_mass > 0)
                TRY(strike(sim, ahead, pair, pass, &again));
        }
        *any |= again;
    }
    return CAROM_OK;
}

carom_status carom_collision_velocities(const double masses[2], const double before[2],
                                        double restitution, double after[2])
{
    REQUIRE(masses);
    REQUIRE(before);
    REQUIRE(after);
    TRY(crm_check_material(restitution, 0));
    TRY(crm_check_vector(vec3_of(before[0], before[1], 0), "velocity"));
    if (!(masses[0] > 0 && masses[1] > 0 && scalar_min(masses[0], masses[1]) < INFINITY))
        return FAIL(CAROM_INVALID_INPUT,
                    "the masses are %g and %g, but both must be more than 0, and one finite",
                    masses[0], masses[1]);
    const double change = (1 + restitution) * (before[1] - before[0]), second = before[1];
    after[0] = before[0] + change / (1 + masses[0] / masses[1]);
    after[1] = second - change / (1 + masses[1] / masses[0]);
    return CAROM_OK;
}

static carom_status read_struck(const carom_struck_body *body, vec3 point, int side, impact *all)
{
    symmetric inverse;
    memcpy(&inverse, body->inverse_inertia, sizeof inverse);
    for (int i = 0; i < 3; i++) TRY(crm_check_vector(inverse.rows[i], "inverse inertia"));
    TRY(crm_check_amount(body->inverse_mass, "inverse mass"));
    TRY(crm_check_vector(body->center_of_mass, "centre of mass"));
    TRY(crm_check_vector(body->velocity, "velocity"));
    TRY(crm_check_vector(body->angular_velocity, "angular velocity"));
    set_side(all->rows, 0, side, body->inverse_mass, &inverse);
    all->rows->points->arms[side] = dvec3_splat(sub(point, body->center_of_mass));
    all->sides[side] =
        (lane_rates){dvec3_splat(body->velocity), dvec3_splat(body->angular_velocity)};
    return CAROM_OK;
}

carom_status carom_contact_impulse(carom_struck_body *a, carom_struck_body *b, carom_vec3 point,
                                   carom_vec3 normal, double restitution, double friction,
                                   carom_vec3 *impulse)
{
    REQUIRE(a);
    REQUIRE(b);
    REQUIRE(impulse);
    TRY(crm_check_material(restitution, friction));
    TRY(crm_check_vector(point, "point"));
    TRY(crm_check_vector(normal, "normal"));
    normal = unit_or(normal, vec3_splat(0));
    if (squared(normal) == 0) return FAIL(CAROM_INVALID_INPUT, "the normal is zero");
    impact all = {.rows = {{.normal = dvec3_splat(normal), .friction = friction}},
                  .counts = {1},
                  .patches = 1};
    point_row *row = all.rows->points;
    TRY(read_struck(a, point, 0, &all));
    TRY(read_struck(b, point, 1, &all));
    if (!(weigh_point(all.rows, row) > 0 && weigh_point(all.rows, row) < 1e199))
        return FAIL(CAROM_INVALID_INPUT, "neither body can move at that point");
    resolve(&all, restitution);
    *impulse = along(dvec3_lane(row->friction, 0), normal, row->impulse);
    for (int i = 0; i < 2; i++) {
        (i ? b : a)->velocity = dvec3_lane(all.sides[i].velocity, 0);
        (i ? b : a)->angular_velocity = dvec3_lane(all.sides[i].spin, 0);
    }
    return CAROM_OK;
}
