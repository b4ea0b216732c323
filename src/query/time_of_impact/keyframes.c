#include "query/time_of_impact/keyframes.h"

#include "math/pose.h"
#include "math/rotation.h"

carom_status crm_check_keyframes(const carom_keyframe *keyframes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        placement at;
        TRY(crm_place(&keyframes[i].pose, "pose of a keyframe", &at));
        if (!(fabs(keyframes[i].time) <= CAROM_MAX_LENGTH) ||
            (i > 0 && keyframes[i].time <= keyframes[i - 1].time))
            return FAIL(CAROM_INVALID_INPUT,
                        "keyframe %zu is at %g, but times must be finite and rise", i,
                        keyframes[i].time);
    }
    return CAROM_OK;
}

static carom_quat unit_rotation(const carom_pose *pose)
{
    placement at = {.rotation.w = 1};
    (void)crm_place(pose, "pose", &at);
    return quat_unit(at.rotation);
}

carom_pose crm_keyframe_pose(const carom_keyframe *keyframes, size_t count, double time)
{
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(keyframes[middle].time <= time ? &low : &high) = middle;
    }
    const carom_keyframe *from = &keyframes[low], *to = from + 1;
    if (low + 1 == count || time <= from->time) return from->pose;
    const double share = (time - from->time) / (to->time - from->time);
    const carom_quat start = unit_rotation(&from->pose);
    const vec3 turn = turn_of(quat_after(unit_rotation(&to->pose), quat_inverse(start)));
    return (carom_pose){
        along(from->pose.position, sub(to->pose.position, from->pose.position), share),
        quat_after(quat_turning(scaled(turn, share)), start)};
}
