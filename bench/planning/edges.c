#include "planning/problem.h"

#include <math.h>

/* VAMP's resolution for the Panda, and the batch at which arrangements are fastest. */
enum { SAMPLES_IN_A_RADIAN = 32, SAMPLES_AT_ONCE = 8 };

/* The topmost link that one is fixed to. */
static uint32_t carrier_of(const carom_robot_description *robot, uint32_t link)
{
    for (const carom_joint *own = robot->joints; own < robot->joints + robot->joint_count; own++)
        if (own->child == link && own->type == CAROM_JOINT_FIXED)
            return carrier_of(robot, own->parent);
    return link;
}

static bool is_tested(const carom_robot_description *robot, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < robot->disabled_count; i++)
        if (robot->disabled[i].a == a && robot->disabled[i].b == b) return false;
    return carrier_of(robot, a) != carrier_of(robot, b);
}

void arrange_links(problem *own)
{
    enum { OBSTACLES = 1, LINKS = 2 };
    carom_robot_info info;
    expect(carom_robot_describe(own->robot, &info));
    const carom_robot_description *robot = info.description;
    expect(carom_scene_copy(own->world, &own->arranged));
    own->link_count = robot->link_count;
    for (uint32_t i = 0; i < robot->link_count; i++) {
        const carom_link *link = &robot->links[i];
        if (link->part_count == 0) continue;
        const bool moves = carrier_of(robot, i) != carrier_of(robot, 0);
        const carom_body_options options = {sizeof options, .groups = LINKS,
                                            .mask = moves ? OBSTACLES | LINKS : LINKS};
        const carom_pose *at = &link->parts->pose;
        const bool plain = link->part_count == 1 && at->rotation.w == 1 && at->position.x == 0 &&
                           at->position.y == 0 && at->position.z == 0;
        carom_shape *shape = plain ? carom_shape_retain(link->parts->shape) : NULL;
        if (!plain) expect(carom_compound_create(link->parts, link->part_count, &shape));
        carom_body *body = &own->bodies[own->body_count];
        expect(carom_scene_add(own->arranged, shape, NULL, &options, body));
        carom_shape_release(shape);
        for (size_t k = 0; k < own->body_count; k++)
            if (!is_tested(robot, own->links[k], i))
                expect(carom_scene_ignore(own->arranged, own->bodies[k], *body, true));
        own->links[own->body_count++] = i;
    }
}

bool proved_edge(const problem *own, const state *from, const state *to)
{
    const carom_robot_query query = {
        sizeof query, 0, own->world, carom_view_f64(from->q, 0), carom_view_f64(to->q, 0), 1, 0};
    bool is_free = false;
    expect(carom_robot_motion_free(NULL, own->robot, &query, &is_free));
    return is_free;
}

/* Each batch spreads over the whole edge, so that a blocked one is soon found. */
bool is_free_at_samples(const problem *own, const state *from, const state *to, double resolution)
{
    const int batches = 1 + (int)(length_between(from, to) * resolution / SAMPLES_AT_ONCE);
    for (int batch = 0; batch < batches; batch++) {
        carom_pose poses[SAMPLES_AT_ONCE][MOST_LINKS], all[MOST_LINKS];
        for (int i = 0; i < SAMPLES_AT_ONCE; i++) {
            const double share = ((i + 1.0) * batches - batch) / (batches * SAMPLES_AT_ONCE);
            const state at = state_between(from, to, share);
            expect(carom_robot_link_poses(own->robot, carom_view_f64(at.q, 0), 1, all));
            for (size_t k = 0; k < own->body_count; k++) poses[i][k] = all[own->links[k]];
        }
        const carom_arrangements rows = {own->bodies, own->body_count, carom_view_poses(*poses),
                                         sizeof *poses};
        bool collides[SAMPLES_AT_ONCE];
        expect(carom_scene_collide_batch(NULL, own->arranged, &rows, SAMPLES_AT_ONCE, 0, collides));
        for (int i = 0; i < SAMPLES_AT_ONCE; i++)
            if (collides[i]) return false;
    }
    return true;
}

bool sampled_edge(const problem *own, const state *from, const state *to)
{
    return is_free_at_samples(own, from, to, SAMPLES_IN_A_RADIAN);
}
