/* The true shapes of a robot's limbs, against each other and against the world. */
#include "robot/inquiry.h"

/* With no `b`, the other is a body of the world, which `found` has first. */
static carom_robot_gap gap_of(uint32_t a, uint32_t b, const carom_body_separation *found)
{
    const bool exchanged = b == CAROM_NO_INDEX;
    const carom_separation *own = &found->separation;
    carom_robot_gap gap = {no_robot_pair(),
                           own->distance,
                           own->lower,
                           own->upper,
                           exchanged ? negated(own->normal) : own->normal,
                           exchanged ? own->point_b : own->point_a,
                           exchanged ? own->point_a : own->point_b};
    if (own->flags == CAROM_BEYOND_CUTOFF) return gap;
    gap.pair = exchanged ? (carom_robot_pair){a, b, found->bodies.a, found->bodies.user_a}
                         : (carom_robot_pair){a, b, CAROM_NO_BODY, 0};
    return gap;
}

carom_status crm_measure_pair(const workspace *own, limb_pair pair, double cutoff,
                              carom_robot_gap *gap)
{
    const limb *a = &own->asked->robot->limbs[pair.a], *b = &own->asked->robot->limbs[pair.b];
    const scene_body first = crm_place_limb(a, own->frames),
                     second = crm_place_limb(b, own->frames);
    carom_body_separation found;
    TRY(crm_measure_bodies((body_match){&first, &second}, cutoff, &found));
    *gap = gap_of(a->index, b->index, &found);
    return CAROM_OK;
}

carom_status crm_measure_in_world(const workspace *own, uint32_t index, double cutoff,
                                  carom_robot_gap *gap)
{
    const limb *a = &own->asked->robot->limbs[index];
    const matching match = {own->asked->query.world, NULL, crm_place_limb(a, own->frames)};
    closest_search best = closest_within(cutoff);
    TRY(crm_visit_matches(&match, &(double){scalar_max(cutoff, 0)}, crm_keep_closest, &best));
    *gap = gap_of(a->index, CAROM_NO_INDEX, &best.gap);
    return CAROM_OK;
}

carom_status crm_measure_doubt(const workspace *own, doubt asked, double cutoff,
                               carom_robot_gap *gap)
{
    const carom_robot *robot = own->asked->robot;
    if (asked.obstacle == CAROM_NO_INDEX)
        return crm_measure_pair(own, robot->pairs.items[asked.first], cutoff, gap);
    const scene_body *solid = own->outlines[asked.obstacle].body;
    if (!solid) return crm_measure_in_world(own, asked.first, cutoff, gap);
    const scene_body body = crm_place_limb(&robot->limbs[asked.first], own->frames);
    carom_body_separation found;
    TRY(crm_measure_bodies((body_match){solid, &body}, cutoff, &found));
    *gap = gap_of(robot->limbs[asked.first].index, CAROM_NO_INDEX, &found);
    return CAROM_OK;
}

carom_status crm_doubt_collides(const workspace *own, doubt asked, double margin, bool *collides)
{
    const carom_robot *robot = own->asked->robot;
    if (asked.obstacle == CAROM_NO_INDEX) {
        const limb_pair pair = robot->pairs.items[asked.first];
        const scene_body a = crm_place_limb(&robot->limbs[pair.a], own->frames),
                         b = crm_place_limb(&robot->limbs[pair.b], own->frames);
        return crm_bodies_collide((body_match){&a, &b}, margin, collides);
    }
    const matching match = {own->asked->query.world, NULL,
                            crm_place_limb(&robot->limbs[asked.first], own->frames)};
    const scene_body *solid = own->outlines[asked.obstacle].body;
    if (solid) return crm_bodies_collide((body_match){solid, &match.outsider}, margin, collides);
    double reach = margin;
    TRY(crm_visit_matches(&match, &reach, crm_stop_at_collision, &margin));
    *collides = reach < 0;
    return CAROM_OK;
}
