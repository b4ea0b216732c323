#include "check/stage.h"

#include "check/exclusions.h"
#include "check/motion.h"

/* A part of a pair's size. */
static const double POSE_GRAIN = 0x1p-38;

static carom_status add_body(const stage *own, const member *given)
{
    carom_scene *scene = own->scenes[given->side];
    const itinerary way = own->moving ? given->way : (itinerary){0};
    const carom_pose *pose = way.count > 0 ? &way.legs->pose : &given->body.pose;
    carom_body handle = CAROM_NO_BODY;
    TRY(carom_scene_add(scene, given->body.shape, pose, &given->body.options, &handle));
    aabb *box = &scene->boxes.items[slot_of(handle)];
    for (size_t i = 0; i < way.count && way.legs[i].start < own->duration; i++) {
        const double end = i + 1 < way.count ? way.legs[i + 1].start : INFINITY;
        stretch moved;
        TRY(crm_take_leg(given, way.legs[i], fmin(end, own->duration), &moved));
        *box = aabb_union(*box, moved.box);
    }
    return CAROM_OK;
}

carom_status crm_stage_set(stage *own)
{
    const carom_assembly *assembly = own->rules.assembly;
    TRY(carom_scene_create(&own->scenes[0]));
    if (assembly->has_sides) TRY(carom_scene_create(&own->scenes[1]));
    for (size_t i = 0; i < assembly->members.count; i++)
        TRY(add_body(own, &assembly->members.items[i]));
    own->match = (matching){.scene = own->scenes[0], .other = own->scenes[assembly->has_sides]};
    return CAROM_OK;
}

void crm_stage_free(stage *own)
{
    carom_scene_destroy(own->scenes[0]);
    carom_scene_destroy(own->scenes[1]);
}

bool crm_is_tested(const stage *own, body_match pair)
{
    const carom_assembly *assembly = own->rules.assembly;
    return !crm_is_excluded(member_of(assembly, pair.a), member_of(assembly, pair.b));
}

bool crm_is_moving(const stage *own, body_match pair)
{
    const carom_assembly *assembly = own->rules.assembly;
    return own->moving &&
           !crm_move_as_one(member_of(assembly, pair.a)->way, member_of(assembly, pair.b)->way);
}

static vec3 in_grains(vec3 value, double grain)
{
    /* Adding zero gives the two zeros one spelling. */
    return vec3_of(rint(value.x / grain) + 0.0, rint(value.y / grain) + 0.0,
                   rint(value.z / grain) + 0.0);
}

likeness crm_likeness_of(body_match pair)
{
    const shape_pair shapes = shapes_in(pair);
    likeness own = {{(uintptr_t)shapes.a, (uintptr_t)shapes.b},
                    {pair.a->options.padding, pair.b->options.padding},
                    shapes.b_to_a};
    const double size = shapes.a->radius + shapes.b->radius;
    if (size == 0 || pair_has(&shapes, KIND_HALFSPACE)) return own;
    for (int i = 0; i < 3; i++) own.pose.axes[i] = in_grains(own.pose.axes[i], POSE_GRAIN);
    own.pose.origin = in_grains(own.pose.origin, POSE_GRAIN * size);
    return own;
}

double crm_drift_between(body_match pair, body_match like)
{
    const transform own = shapes_in(pair).b_to_a, other = shapes_in(like).b_to_a;
    double drift = norm(sub(own.origin, other.origin));
    for (int i = 0; i < 3; i++)
        drift += pair.b->shape->radius * norm(sub(own.axes[i], other.axes[i]));
    return drift;
}
