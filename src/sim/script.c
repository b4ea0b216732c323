#include "sim/script.h"

#include "base/options.h"
#include "base/view.h"
#include "query/time_of_impact/keyframes.h"
#include "sim/deformable/body.h"
#include "sim/simulation.h"

static void free_script(script *own)
{
    carom_free(own->keyframes.items);
    carom_free(own->vertices.items);
    carom_free(own->frames.items);
}

void crm_end_scripts(script_list *scripts)
{
    for (size_t i = 0; i < scripts->count; i++) free_script(&scripts->items[i]);
    carom_free(scripts->items);
    *scripts = (script_list){0};
}

static carom_status check_vertices(const script *own, const soft_body *body)
{
    const size_t count = own->vertices.count;
    if (count == 0 || own->frames.count == 0 || own->frames.count % count != 0)
        return FAIL(CAROM_INVALID_INPUT, "the script of a deformable body needs vertices");
    for (size_t i = 0; i < count; i++)
        if (own->vertices.items[i] >= body->count && own->vertices.items[i] != CAROM_NO_INDEX)
            return FAIL(CAROM_INVALID_INPUT, "the body has no vertex %u", own->vertices.items[i]);
    for (size_t i = 0; i < own->frames.count; i++)
        TRY(crm_check_vector(own->frames.items[i], "place of a scripted vertex"));
    if (own->frames.count > count) TRY(crm_check_duration(own->frame_time));
    TRY(crm_check_vector(own->pivot, "pivot"));
    TRY(crm_check_vector(own->velocity, "velocity"));
    TRY(crm_check_vector(own->spin, "angular velocity"));
    if (own->until >= 0) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "until is %g, but must be at least 0", own->until);
}

carom_status crm_check_script(const script *own, const sim_body *body)
{
    TRY(crm_check_keyframes(own->keyframes.items, own->keyframes.count));
    if (body->soft) return check_vertices(own, body->soft);
    if (body->mass > 0)
        return FAIL(CAROM_INVALID_INPUT, "the body has a mass, so it cannot follow a script");
    if (own->keyframes.count > 0 && own->vertices.count == 0) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the script of a rigid body has keyframes, and no vertices");
}

static carom_status copy_vertices(const carom_script *given, const soft_body *body, script *made)
{
    const size_t count = given->vertex_count, frames = given->frame_count;
    if (!body)
        return FAIL(CAROM_INVALID_INPUT, "the body is rigid, so it has no vertices to script");
    if (frames > SIZE_MAX / count) return FAIL(CAROM_INVALID_INPUT, "there are too many frames");
    TRY(view_check(given->vertices, count, "vertices"));
    TRY(view_check(given->frames, frames, "frames"));
    TRY(LIST_RESERVE(&made->vertices, count));
    TRY(LIST_RESERVE(&made->frames, frames ? frames * count : count));
    for (size_t i = 0; i < count; i++)
        TRY(view_indices(given->vertices, i, 1, body->count, "vertices", &made->vertices.items[i]));
    made->vertices.count = count;
    made->frames.count = frames ? frames * count : count;
    for (size_t i = 0; i < made->frames.count; i++)
        made->frames.items[i] =
            sub(frames ? view_vector(given->frames, i) : body->positions[made->vertices.items[i]],
                given->pivot);
    return CAROM_OK;
}

static carom_status add_script(const carom_script *given, sim_body *body, script *made)
{
    if (given->keyframe_count > 0) REQUIRE(given->keyframes);
    for (size_t i = 0; i < given->keyframe_count; i++)
        TRY(LIST_PUSH(&made->keyframes, given->keyframes[i]));
    if (given->vertex_count > 0) TRY(copy_vertices(given, body->soft, made));
    TRY(crm_check_script(made, body));
    TRY(LIST_RESERVE(&body->scripts, 1));
    if (body->soft) TRY(crm_unscript_vertices(body, given->vertices, given->vertex_count));
    if (!body->soft && body->scripts.count > 0)
        free_script(&body->scripts.items[--body->scripts.count]);
    return LIST_PUSH(&body->scripts, *made);
}

carom_status carom_simulation_script(carom_simulation *simulation, carom_body body,
                                     const carom_script *plan)
{
    REQUIRE(plan);
    sim_body *own = NULL;
    carom_script given;
    TRY(crm_find_sim_body(simulation, body, &own));
    TRY(READ_OPTIONS(carom_script, plan, &given));
    script made = {.frame_time = given.frame_time,
                   .until = given.until,
                   .pivot = given.pivot,
                   .velocity = given.velocity,
                   .spin = given.angular_velocity};
    const carom_status status = add_script(&given, own, &made);
    if (status != CAROM_OK) free_script(&made);
    simulation->has_scripts |= status == CAROM_OK;
    return status;
}

carom_status crm_unscript_vertices(sim_body *body, carom_view indices, size_t count)
{
    if (body->scripts.count == 0) return CAROM_OK;
    const uint32_t *twins = body->soft->twins;
    bool *freed = NULL;
    TRY(ALLOCATE_ZEROED(freed, body->soft->count));
    for (size_t row = 0; row < count; row++) {
        double vertex = (double)row;
        if (indices.data) view_read(indices, row, 1, &vertex);
        freed[twins[(size_t)vertex]] = true;
    }
    for (script *own = body->scripts.items; own < body->scripts.items + body->scripts.count; own++)
        for (uint32_t *at = own->vertices.items; at < own->vertices.items + own->vertices.count;
             at++)
            if (*at != CAROM_NO_INDEX && freed[twins[*at]]) *at = CAROM_NO_INDEX;
    carom_free(freed);
    return CAROM_OK;
}

static carom_pose pose_at(const script *own, double time)
{
    if (own->keyframes.count > 0)
        return crm_keyframe_pose(own->keyframes.items, own->keyframes.count, time);
    const double span = fmin(time, own->until);
    return (carom_pose){scaled(own->velocity, span), quat_turning(scaled(own->spin, span))};
}

static carom_status move_vertices(const script *own, soft_body *body, double time)
{
    const size_t count = own->vertices.count, last = own->frames.count / count - 1;
    const double place = last > 0 ? fmin(time / own->frame_time, (double)last) : 0,
                 share = place - floor(place);
    const vec3 *from = own->frames.items + (size_t)place * count, *to = from + (share > 0) * count;
    const carom_pose pose = pose_at(own, time);
    placement at;
    TRY(crm_place(&pose, "scripted pose", &at));
    at.frame.origin = add(at.frame.origin, own->pivot);
    for (size_t i = 0; i < count; i++) {
        if (own->vertices.items[i] == CAROM_NO_INDEX) continue;
        const vec3 target = transform_point(&at.frame, along(from[i], sub(to[i], from[i]), share));
        TRY(crm_check_vector(target, "target"));
        body->holds[body->twins[own->vertices.items[i]]] = (hold){target, time};
    }
    return CAROM_OK;
}

carom_status crm_follow_scripts(carom_simulation *sim, double time)
{
    for (size_t slot = 0; sim->has_scripts && slot < sim->bodies.count; slot++) {
        sim_body *body = &sim->bodies.items[slot];
        for (size_t i = 0; i < body->scripts.count; i++) {
            const script *own = &body->scripts.items[i];
            const carom_pose pose = pose_at(own, time);
            TRY(body->soft ? move_vertices(own, body->soft, time)
                           : crm_steer(sim, body, &pose, time - sim->time));
        }
    }
    return CAROM_OK;
}
