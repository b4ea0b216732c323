/* Impact zones (Provot, 1997). Whatever still meets is joined into a zone, which takes the rigid
 * motion that keeps its momenta. On the way there, its vertices are an affine image of their start,
 * so nothing in a zone can cross. Zones only grow, and so the search ends. */
#include "base/disjoint_sets.h"
#include "sim/collision_step/collision.h"

/* A part of a zone's largest moment of inertia: the least that it can turn by. */
static const double LEAST_MOMENT = 1e-9;

/* Up to this many radians, straight paths narrow a gap by less than the danger allows for. */
static const double MOST_TURN = 1;

/* All is measured from the start of the zone's first member. */
typedef struct zone {
    double mass;
    vec3 moment, shift,
        twist; /* The sums of mass times place, times move, and times their product. */
    symmetric inertia;
    uint32_t members, held;
    vec3 held_shift;
    const obstacle *leader; /* One that cannot be moved. */
} zone;

static void add_mass(zone *own, double mass, vec3 place, vec3 move)
{
    own->mass += mass;
    own->moment = along(own->moment, place, mass);
    own->shift = along(own->shift, move, mass);
    own->twist = along(own->twist, cross(place, move), mass);
    add_point_inertia(&own->inertia, place, mass);
}

/* Directions with next to no moment are left out, as those along a straight rod. */
static symmetric inverse_of(const symmetric *matrix)
{
    const inertia own = crm_principal_inertia(matrix);
    const double least = LEAST_MOMENT * own.moments.z + TINY_DIVISOR;
    const vec3 m = own.moments;
    return crm_symmetric_from(
        vec3_of(m.x > least ? 1 / m.x : 0, m.y > least ? 1 / m.y : 0, m.z > least ? 1 / m.z : 0),
        own.frame);
}

/* Members are the vertices, and then the obstacles. */
static vec3 start_of(const collision_problem *problem, uint32_t member)
{
    return member < problem->count ? problem->start[member]
                                   : problem->obstacles.items[member - problem->count].position;
}

static void add_member(const collision_problem *problem, uint32_t member, vec3 origin, zone *own)
{
    const vec3 place = sub(start_of(problem, member), origin);
    own->members++;
    if (member < problem->count) {
        const vec3 move = sub(problem->end[member], problem->start[member]);
        const double inverse_mass = problem->inverse_masses[member];
        if (inverse_mass > 0) add_mass(own, 1 / inverse_mass, place, move);
        if (inverse_mass == 0)
            own->held_shift = along(own->held_shift, sub(move, own->held_shift), 1.0 / ++own->held);
        return;
    }
    const obstacle *solid = &problem->obstacles.items[member - problem->count];
    if (solid->inverse_mass == 0) {
        if (!own->leader) own->leader = solid;
        return;
    }
    const symmetric turning = inverse_of(&solid->inverse_inertia);
    add_mass(own, 1 / solid->inverse_mass, place, solid->shift);
    own->twist = add(own->twist, applied(&turning, solid->turn));
    for (int i = 0; i < 3; i++) own->inertia.rows[i] = add(own->inertia.rows[i], turning.rows[i]);
}

/* Leaves the zone's motion in it: `moment` is the pivot, `shift` its move and `twist` the turn. */
static void find_motion(zone *own, vec3 origin)
{
    if (own->leader || own->held > 0) {
        own->moment = own->leader ? own->leader->position : origin;
        own->shift = own->leader ? own->leader->shift : own->held_shift;
        own->twist = own->leader ? own->leader->turn : vec3_splat(0);
        return;
    }
    const vec3 centre = scaled(own->moment, 1 / own->mass);
    add_point_inertia(&own->inertia, centre, -own->mass);
    const symmetric inverse = inverse_of(&own->inertia);
    const vec3 turn = applied(&inverse, sub(own->twist, cross(centre, own->shift)));
    own->twist = scaled(turn, MOST_TURN / scalar_max(norm(turn), MOST_TURN));
    own->shift = scaled(own->shift, 1 / own->mass);
    own->moment = add(origin, centre);
}

static void follow_zone(collision_problem *problem, uint32_t member, const zone *own)
{
    const vec3 start = start_of(problem, member);
    const vec3 move =
        add(own->shift, shift_by_turn(quat_turning(own->twist), sub(start, own->moment)));
    if (member < problem->count) {
        problem->report.zone_vertices++;
        if (problem->inverse_masses[member] > 0) problem->end[member] = add(start, move);
        return;
    }
    obstacle *solid = &problem->obstacles.items[member - problem->count];
    if (solid->inverse_mass == 0) return;
    solid->shift = move;
    solid->turn = own->twist;
}

static void move_all(collision_problem *problem, disjoint_sets sets, zone *zones, uint32_t count)
{
    memset(zones, 0, count * sizeof *zones);
    problem->report.zones = problem->report.zone_vertices = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t root = sets_find(sets, i).root;
        add_member(problem, i, start_of(problem, root), &zones[root]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t root = sets_find(sets, i).root;
        if (zones[root].members < 2) continue;
        if (root == i) find_motion(&zones[root], start_of(problem, root));
        problem->report.zones += root == i;
        follow_zone(problem, i, &zones[root]);
    }
}

static carom_status grow_zones(collision_problem *problem, disjoint_sets sets, zone *zones,
                               uint32_t count)
{
    for (;;) {
        const size_t begin = problem->constraints.count;
        TRY(crm_find_dangers(problem, 0));
        if (problem->constraints.count == begin) return CAROM_OK;
        bool grown = false;
        for (size_t i = begin; i < problem->constraints.count; i++) {
            const constraint *own = &problem->constraints.items[i];
            for (int k = 1; k < 5; k++) {
                const uint32_t first = own->vertices[0];
                const uint32_t other = k < 4 ? own->vertices[k]
                                       : own->obstacle == CAROM_NO_INDEX
                                           ? first
                                           : (uint32_t)problem->count + own->obstacle;
                grown |= sets_find(sets, first).root != sets_find(sets, other).root;
                (void)sets_join(sets, first, other, false);
            }
        }
        problem->constraints.count = begin;
        if (!grown) return CAROM_CONFLICT;
        move_all(problem, sets, zones, count);
    }
}

carom_status crm_move_zones(collision_problem *problem)
{
    const uint32_t count = (uint32_t)(problem->count + problem->obstacles.count);
    disjoint_sets sets;
    zone *zones = NULL;
    TRY(sets_create(&sets, count));
    carom_status status = ALLOCATE(zones, count);
    if (status == CAROM_OK) status = grow_zones(problem, sets, zones, count);
    carom_free(zones);
    carom_free(sets.links);
    return status;
}
