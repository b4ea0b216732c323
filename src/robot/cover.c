/* The balls that stand in for a robot's limbs while that gives a proof. */
#include "carom/sphere_tree.h"
#include "robot/robot.h"
#include "shape/convex_shape.h"

#include <stdlib.h>

/* For each limb, shared among its parts. */
enum { COVERING_BALLS = 24, INNER_BALLS = 12, LEAST_BALLS = 4 };

/* About as many configurations as could be answered exactly while the balls are fitted. */
enum { WORTH_FITTING = 20000 };

typedef struct coverer {
    carom_context *context;
    const carom_robot *robot;
    robot_cover *made;
    carom_balls inner;
} coverer;

void crm_free_cover(robot_cover *cover)
{
    if (!cover) return;
    carom_free(cover->limbs);
    carom_free(cover->balls.items);
    carom_free(cover);
}

static carom_status keep(const coverer *c, carom_pose pose, const carom_ball *balls, size_t count,
                         double growth)
{
    for (const carom_ball *own = balls; own < balls + count; own++)
        TRY(LIST_PUSH(&c->made->balls,
                      in_floats(add(pose.position, turned_by(pose.rotation, own->center)),
                                own->radius + growth, 1 / c->robot->size)));
    return CAROM_OK;
}

static carom_status cover_part(const coverer *c, const carom_shape *shape, carom_pose pose,
                               uint32_t count)
{
    carom_shape *tree = NULL;
    const carom_sphere_fit_options options = {.size = sizeof options, .count = count};
    const bool fits = c->made->fitted && shape->type != CAROM_SPHERE;
    /* One ball serves for a shape that the fit refuses, such as a point. */
    carom_status status = fits ? carom_fit_spheres(c->context, shape, &options, &tree) : CAROM_OK;
    if (status != CAROM_INVALID_INPUT) TRY(status);
    carom_ball around;
    TRY(tree ? CAROM_OK : carom_ball_of_shape(shape, &around));
    carom_sphere_tree_info info = {.overshoot =
                                       !tree && shape->type != CAROM_SPHERE ? around.radius : 0};
    const carom_ball *balls = &around;
    size_t found = 1;
    status = tree ? carom_sphere_tree_describe(tree, &info) : CAROM_OK;
    if (tree && status == CAROM_OK)
        status = carom_sphere_tree_level(tree, info.levels - 1, &balls, &found);
    if (status == CAROM_OK) status = keep(c, pose, balls, found, shape->blur);
    c->made->overshoot = scalar_max(c->made->overshoot, info.overshoot);
    carom_shape_release(tree);
    return status;
}

static carom_status fill_part(coverer *c, const carom_shape *shape, carom_pose pose, uint32_t count)
{
    if (shape->type == CAROM_SPHERE)
        return keep(c, pose, &(carom_ball){shape->centre, body_of(shape)->rounding}, 1, 0);
    if (!c->made->fitted) return CAROM_OK;
    /* A surface has none. */
    const carom_status status = carom_fit_inscribed_spheres(c->context, shape, count, &c->inner);
    if (status == CAROM_INVALID_INPUT) return CAROM_OK;
    return status == CAROM_OK ? keep(c, pose, c->inner.items, c->inner.count, 0) : status;
}

static vec3 centre_of(float_ball ball)
{
    return vec3_of(ball.x, ball.y, ball.z);
}

static aabb bounds_of(const float_ball *balls, uint32_t count)
{
    aabb box = {vec3_splat(INFINITY), vec3_splat(-INFINITY)};
    for (const float_ball *own = balls; own < balls + count; own++)
        box = (aabb){lowest(box.lower, sub(centre_of(*own), vec3_splat(own->radius))),
                     highest(box.upper, add(centre_of(*own), vec3_splat(own->radius)))};
    return box;
}

#define COMPARE_BY(axis)                                                                           \
    static int compare_##axis(const void *first, const void *second)                               \
    {                                                                                              \
        const float_ball *a = first, *b = second;                                                  \
        return a->axis != b->axis ? (a->axis > b->axis) - (a->axis < b->axis)                      \
                                  : memcmp(first, second, sizeof *a);                              \
    }
COMPARE_BY(x)
COMPARE_BY(y)
COMPARE_BY(z)

/* Halves them along their longest side, until each group holds neighbours. */
static void sort_into_groups(float_ball *balls, uint32_t count)
{
    if (count <= BALLS_IN_A_GROUP) return;
    const vec3 sides = aabb_sides(bounds_of(balls, count));
    qsort(balls, count, sizeof *balls,
          sides.x >= scalar_max(sides.y, sides.z) ? compare_x
          : sides.y >= sides.z                    ? compare_y
                                                  : compare_z);
    const uint32_t half = (count / BALLS_IN_A_GROUP + 1) / 2 * BALLS_IN_A_GROUP;
    sort_into_groups(balls, half);
    sort_into_groups(balls + half, count - half);
}

/* Makes a set of the balls from its first on. */
static carom_status close_set(robot_cover *made, ball_set *set)
{
    set->count = (uint32_t)made->balls.count - set->first;
    if (set->count > 0) sort_into_groups(made->balls.items + set->first, set->count);
    for (uint32_t i = 0; i < set->count; i += BALLS_IN_A_GROUP) {
        const float_ball *group = made->balls.items + set->first + i;
        const uint32_t count =
            set->count - i < BALLS_IN_A_GROUP ? set->count - i : BALLS_IN_A_GROUP;
        const vec3 centre = aabb_centre(bounds_of(group, count));
        double radius = 0;
        for (const float_ball *own = group; own < group + count; own++)
            radius = scalar_max(radius, norm(sub(centre_of(*own), centre)) + own->radius);
        TRY(LIST_PUSH(&made->balls, in_floats(centre, radius, 1)));
    }
    return CAROM_OK;
}

static uint32_t share_of(size_t balls, size_t parts)
{
    return (uint32_t)(balls / parts > LEAST_BALLS ? balls / parts : LEAST_BALLS);
}

static carom_status cover_limb(coverer *c, const limb *own, limb_balls *made)
{
    const carom_robot_description *given = &c->robot->given;
    const carom_attachment *held =
        own->index < given->link_count ? NULL : &given->attachments[own->index - given->link_count];
    const carom_link link =
        held ? (carom_link){held->name, &held->part, 1} : given->links[own->index];
    const carom_pose pose = c->robot->links[held ? held->link : own->index].pose;
    made->covering.first = (uint32_t)c->made->balls.count;
    for (const carom_part *part = link.parts; part < link.parts + link.part_count; part++)
        TRY(cover_part(c, part->shape, pose_after(pose, part->pose),
                       share_of(COVERING_BALLS, link.part_count)));
    TRY(close_set(c->made, &made->covering));
    made->inner.first = (uint32_t)c->made->balls.count;
    for (const carom_part *part = link.parts; part < link.parts + link.part_count; part++)
        TRY(fill_part(c, part->shape, pose_after(pose, part->pose),
                      share_of(INNER_BALLS, link.part_count)));
    return close_set(c->made, &made->inner);
}

static carom_status cover_limbs(coverer *c, const robot_cover *known, uint32_t known_count)
{
    robot_cover *made = c->made;
    TRY(ALLOCATE(made->limbs, c->robot->limb_count));
    for (size_t i = 0; known && i < known->balls.count; i++)
        TRY(LIST_PUSH(&made->balls, known->balls.items[i]));
    for (uint32_t i = 0; known && i < known_count; i++) made->limbs[i] = known->limbs[i];
    made->overshoot = known ? known->overshoot : 0;
    for (uint32_t i = known_count; i < c->robot->limb_count; i++)
        TRY(cover_limb(c, &c->robot->limbs[i], &made->limbs[i]));
    return CAROM_OK;
}

carom_status crm_cover_robot(carom_context *context, const carom_robot *robot, bool fit,
                             const robot_cover *known, uint32_t known_count, robot_cover **made)
{
    coverer c = {.context = context, .robot = robot};
    TRY(ALLOCATE_ZEROED(c.made, 1));
    c.made->fitted = fit;
    const carom_status status = cover_limbs(&c, known, known_count);
    carom_free(c.inner.items);
    if (status != CAROM_OK) crm_free_cover(c.made);
    *made = status == CAROM_OK ? c.made : NULL;
    return status;
}

carom_status carom_robot_prepare(carom_context *context, const carom_robot *robot)
{
    REQUIRE(robot);
    if (robot->fitted) return CAROM_OK;
    robot_cover *made = NULL, *none = NULL;
    TRY(crm_cover_robot(context, robot, true, NULL, 0, &made));
    if (!atomic_compare_exchange_strong(&((carom_robot *)robot)->fitted, &none, made))
        crm_free_cover(made);
    return CAROM_OK;
}

carom_status crm_cover_for(carom_context *context, const carom_robot *robot, size_t configurations,
                           const robot_cover **cover)
{
    if (!robot->fitted) {
        atomic_size_t *asked = &((carom_robot *)robot)->asked;
        /* Starting the count again keeps other threads from fitting too. */
        if (atomic_fetch_add(asked, configurations) + configurations >= WORTH_FITTING) {
            *asked = 0;
            TRY(carom_robot_prepare(context, robot));
        }
    }
    *cover = robot->fitted ? robot->fitted : robot->rough;
    return CAROM_OK;
}
