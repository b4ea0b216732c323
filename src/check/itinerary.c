#include "check/itinerary.h"

#include "carom/impact.h"
#include "math/rotation.h"
#include "query/time_of_impact/keyframes.h"

static carom_pose unit_pose(const placement *at)
{
    return (carom_pose){at->frame.origin, quat_unit(at->rotation)};
}

static leg advanced(leg own, double time)
{
    const double span = time - own.start;
    own.start = time;
    own.pose.position = along(own.pose.position, own.velocity, span);
    if (squared(own.spin) == 0) return own;
    const carom_quat turn = quat_turning(scaled(own.spin, span));
    own.pose.position =
        sub(own.pose.position, shift_by_turn(turn, turned_by(own.pose.rotation, own.pivot)));
    own.pose.rotation = quat_unit(quat_after(turn, own.pose.rotation));
    return own;
}

static carom_status plan_keyframes(const carom_keyframe *keys, size_t count, leg *legs,
                                   size_t *made)
{
    TRY(crm_check_keyframes(keys, count));
    *made = 0;
    for (size_t i = 0; i < count; i++) {
        const bool last = i + 1 == count;
        if (!last && keys[i + 1].time <= 0) continue;
        placement at;
        carom_motion step;
        TRY(crm_place(&keys[i].pose, "pose", &at));
        TRY(carom_motion_between(&keys[i].pose, &keys[i + !last].pose, &step));
        const double rate = last ? 0 : 1 / (keys[i + 1].time - keys[i].time);
        const leg own = {keys[i].time, unit_pose(&at), scaled(step.velocity, rate),
                         scaled(step.angular_velocity, rate), vec3_splat(0)};
        if (!vec3_in_range(own.velocity) || !vec3_in_range(own.spin))
            return FAIL(CAROM_INVALID_INPUT, "keyframe %zu follows the one before too soon", i + 1);
        if (i == 0 && own.start > 0) legs[(*made)++] = (leg){.pose = own.pose};
        legs[(*made)++] = advanced(own, scalar_max(own.start, 0));
    }
    return CAROM_OK;
}

static carom_status plan_rates(const placement *at, const carom_script *plan, leg *legs,
                               size_t *made)
{
    if (!vec3_in_range(plan->velocity) || !vec3_in_range(plan->angular_velocity) ||
        !vec3_in_range(plan->pivot) || !(plan->until > 0))
        return FAIL(CAROM_INVALID_INPUT,
                    "a script needs keyframes, or finite velocities and an end after time 0");
    legs[0] = (leg){0, unit_pose(at), plan->velocity, plan->angular_velocity,
                    untransform_point(&at->frame, plan->pivot)};
    *made = plan->until <= CAROM_MAX_LENGTH ? 2 : 1;
    if (*made == 2) legs[1] = (leg){.start = plan->until, advanced(legs[0], plan->until).pose};
    return CAROM_OK;
}

carom_status crm_plan_itinerary(arena *memory, const placement *at, const carom_script *plan,
                                itinerary *way)
{
    if (plan->vertex_count > 0 || plan->frame_count > 0)
        return FAIL(CAROM_INVALID_INPUT, "a body of an assembly is rigid, and takes no vertices");
    if (plan->keyframe_count > 0) REQUIRE(plan->keyframes);
    leg *legs = NULL;
    size_t count = 0;
    TRY(ARENA_ALLOCATE(memory, legs, plan->keyframe_count + 2));
    TRY(plan->keyframe_count > 0
            ? plan_keyframes(plan->keyframes, plan->keyframe_count, legs, &count)
            : plan_rates(at, plan, legs, &count));
    *way = (itinerary){legs, count};
    return CAROM_OK;
}

void crm_carry(itinerary way, carom_pose part)
{
    const carom_quat turn = quat_unit(part.rotation);
    for (leg *own = way.legs; own < way.legs + way.count; own++) {
        own->pivot = turned_by(quat_inverse(turn), sub(own->pivot, part.position));
        own->pose =
            (carom_pose){add(own->pose.position, turned_by(own->pose.rotation, part.position)),
                         quat_after(own->pose.rotation, turn)};
    }
}

leg crm_leg_from(itinerary way, const placement *at, double time, double *end)
{
    size_t low = 0;
    for (size_t high = way.count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(way.legs[middle].start <= time ? &low : &high) = middle;
    }
    *end = low + 1 < way.count ? way.legs[low + 1].start : INFINITY;
    return way.count > 0 ? advanced(way.legs[low], time) : (leg){.start = time, unit_pose(at)};
}

static vec3 pivot_in_world(const leg *own)
{
    return add(own->pose.position, turned_by(own->pose.rotation, own->pivot));
}

bool crm_move_as_one(itinerary a, itinerary b)
{
    if (a.count != b.count) return false;
    for (size_t i = 0; i < a.count; i++) {
        const leg *first = &a.legs[i], *second = &b.legs[i];
        if (first->start != second->start || !vec3_equal(first->velocity, second->velocity) ||
            !vec3_equal(first->spin, second->spin))
            return false;
        const double error =
            ROUNDINGS(32) * (norm(first->pose.position) + norm(first->pivot) + norm(second->pivot));
        if (squared(first->spin) > 0 &&
            norm(sub(pivot_in_world(first), pivot_in_world(second))) > error)
            return false;
    }
    return true;
}
