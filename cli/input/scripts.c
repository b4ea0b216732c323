#include "input/scripts.h"

#include "carom/pose.h"
#include "input/poses.h"

#include <math.h>

carom_vec3 placed_point(const carom_pose *pose, carom_vec3 point)
{
    double m[16] = {0};
    (void)carom_pose_to_matrix(pose, m);
    return (carom_vec3){m[0] * point.x + m[1] * point.y + m[2] * point.z + m[3],
                        m[4] * point.x + m[5] * point.y + m[6] * point.z + m[7],
                        m[8] * point.x + m[9] * point.y + m[10] * point.z + m[11]};
}

void take_amount(const field *object, const char *key, double *number)
{
    const field value = member(object, key);
    if (value.json) *number = json_number_value(value.json);
}

void take_vector(const field *object, const char *key, carom_vec3 *vector)
{
    const field value = member(object, key);
    double xyz[3];
    if (value.json && read_numbers(&value, 3, xyz)) *vector = (carom_vec3){xyz[0], xyz[1], xyz[2]};
}

void read_keyframes(const field *list, carom_pose start, script *made)
{
    keyframe last = {0, start};
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = element(list, i);
        keyframe next = last;
        take_amount(&entry, "time", &next.time);
        if (member(&entry, "rotation").json) (void)read_pose(&entry, &next.pose);
        next.pose.position = last.pose.position;
        take_vector(&entry, "position", &next.pose.position);
        if (i == 0 && next.time > 0) APPEND(made->keyframes, made->keyframe_count, last);
        APPEND(made->keyframes, made->keyframe_count, next);
        last = next;
    }
}

bool script_pose(const script *own, double time, carom_pose *pose)
{
    carom_motion motion = {.pose.rotation.w = 1};
    if (own->keyframe_count == 0) {
        const double t = fmin(time, own->until);
        motion.velocity =
            (carom_vec3){t * own->velocity.x, t * own->velocity.y, t * own->velocity.z};
        motion.angular_velocity = (carom_vec3){t * own->spin.x, t * own->spin.y, t * own->spin.z};
        return succeeded(carom_motion_pose(&motion, 1, pose));
    }
    size_t low = 0;
    for (size_t high = own->keyframe_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(own->keyframes[middle].time <= time ? &low : &high) = middle;
    }
    const keyframe *from = &own->keyframes[low], *to = from + (low + 1 < own->keyframe_count);
    const double share = to == from ? 0 : fmax((time - from->time) / (to->time - from->time), 0);
    return succeeded(carom_motion_between(&from->pose, &to->pose, &motion)) &&
           succeeded(carom_motion_pose(&motion, share, pose));
}

static const double *frame_of(carom_context *context, script *own, size_t number)
{
    model *frame = &own->loaded[number % 2];
    if (own->numbers[number % 2] == number + 1) return frame->vertices;
    model_free(frame);
    own->numbers[number % 2] = 0;
    if (!model_read(context, own->paths[number], frame)) return NULL;
    if (frame->vertex_count != own->vertex_count) {
        set_failure("%s has %zu vertices, but the body has %zu", own->paths[number],
                    frame->vertex_count, own->vertex_count);
        return NULL;
    }
    own->numbers[number % 2] = number + 1;
    return frame->vertices;
}

static bool frame_points(carom_context *context, script *own, double time, carom_vec3 *points)
{
    const double place = fmin(time / own->frame_time, (double)(own->path_count - 1)),
                 share = place - floor(place);
    const double *from = frame_of(context, own, (size_t)place);
    const double *to = from && share > 0 ? frame_of(context, own, (size_t)place + 1) : from;
    for (size_t i = 0; to && i < own->count; i++) {
        const double *a = from + 3 * (size_t)own->indices[i], *b = to + 3 * (size_t)own->indices[i];
        points[i] =
            placed_point(&own->pose, (carom_vec3){own->scale.x * (a[0] + share * (b[0] - a[0])),
                                                  own->scale.y * (a[1] + share * (b[1] - a[1])),
                                                  own->scale.z * (a[2] + share * (b[2] - a[2]))});
    }
    return to != NULL;
}

bool script_points(carom_context *context, script *own, double time, carom_vec3 *points)
{
    if (own->paths) return frame_points(context, own, time, points);
    carom_pose pose;
    if (!script_pose(own, time, &pose)) return false;
    pose.position = (carom_vec3){pose.position.x + own->pivot.x, pose.position.y + own->pivot.y,
                                 pose.position.z + own->pivot.z};
    for (size_t i = 0; i < own->count; i++) points[i] = placed_point(&pose, own->places[i]);
    return true;
}

bool follow_script(carom_context *context, script *own, carom_simulation *simulation, double time)
{
    const double duration = time - carom_simulation_time(simulation);
    carom_pose pose;
    if (own->count == 0)
        return script_pose(own, time, &pose) &&
               succeeded(carom_simulation_steer(simulation, own->body, &pose, duration));
    carom_vec3 *points = allocate(own->count, sizeof *points);
    const bool ok =
        script_points(context, own, time, points) &&
        succeeded(carom_simulation_hold(simulation, own->body, carom_view_u32(own->indices, 1),
                                        own->count, carom_view_f64(&points->x, 3), duration));
    free(points);
    return ok;
}

void script_free(script *own)
{
    for (size_t i = 0; i < own->path_count; i++) free(own->paths[i]);
    for (int i = 0; i < 2; i++) model_free(&own->loaded[i]);
    free(own->paths);
    free(own->keyframes);
    free(own->indices);
    free(own->places);
}
