/* The contacts of each pair. They are measured afresh only once its bodies have moved enough,
 * relative to each other, to matter. Until then their points ride along with the bodies. */
#include "base/parallel.h"
#include "query/contact/bearing.h"
#include "sim/simulation.h"

/* A part of a pair's size: a move that counts as none. */
static const double UNMOVED = 1e-6;

enum { PAIRS_PER_TASK = 64, PAIRS_AHEAD = 3 };

/* Parts of a pair's size: how far it may drift before flat faces are measured again, how far beyond
 * its travel contacts are kept, and how near a point must be to inherit an impulse. */
static const double DRIFT = 0.01, LOOKOUT = 0.01, SAME_PLACE = 0.05;

/* The same for a point that rolls. */
static const double ROLLED_PLACE = 0.3;

/* The cosine above which two normals are those of one patch. */
static const double SAME_PATCH = 0.999;

/* A contact's swerve is not followed if its normal has turned past this cosine, or if a body turns
 * by more than this many radians in a substep. */
static const double SAME_SIDE = 0.9, FASTEST_TURN = 0.7;

/* A part of a pair's size: how far beyond its travel a pair without contacts is searched. */
static const double FAR_LOOKOUT = 0.1;

/* The same, for an uneven pair: how far it may drift, and which of its points touch. */
static const double UNEVEN_DRIFT = 1e-3;

/* The radians by which a pair may turn before it is measured again: at least, and for each part of
 * its size that it may travel. */
static const double LEAST_TILT = 0.05, TILT_FOR_TRAVEL = 2;

double crm_passing_speed(const sim_body *a, const sim_body *b, vec3 velocity, const vec3 spins[2])
{
    /* A large body turns only as much of itself past the other as that reaches. */
    const double reach = a->swing <= 4 * b->radius
                             ? a->swing
                             : scalar_min(a->swing, norm(sub(b->now.position, a->now.position)) +
                                                        b->swing + 2 * b->radius);
    return norm(velocity) + norm(spins[0]) * reach + norm(spins[1]) * b->swing;
}

double crm_resting_speed(const carom_simulation *sim, const body_pair *pair, vec3 normal)
{
    const vec3 a = sim->bodies.items[pair->a].acceleration,
               b = sim->bodies.items[pair->b].acceleration;
    const double pull = scalar_max(fabs(dot(a, normal)), fabs(dot(b, normal))) +
                        0.1 * sqrt(scalar_max(squared(a), squared(b)));
    const double step = sim->options.step;
    return (sim->options.response == CAROM_RESPONSE_EVENT ? 1.25 : 2) * step * pull +
           UNMOVED * pair->size / step;
}

static relative_pose relative_pose_of(const sim_body *a, const sim_body *b)
{
    return (relative_pose){projected(sub(b->now.position, a->now.position), a->axes),
                           quat_after(quat_inverse(a->now.rotation), b->now.rotation)};
}

/* About the angle between two rotations, and never less than the chord of that angle. */
static double angle_between(carom_quat p, carom_quat q)
{
    return 2 * norm(quat_vector(quat_after(p, quat_inverse(q))));
}

/* The point is left as its heir last was, so that carrying it shows how far the contact has moved.
 */
static void inherit(const body_pair *pair, double reach, patch *home, contact_point *fresh)
{
    contact_point *heir = NULL;
    patch *from = NULL;
    double least = reach * reach;
    FOR_EACH_POINT (own, old, pair) {
        const double apart =
            old->id == fresh->id ? -1 : squared(sub(old->anchors[1], fresh->anchors[1]));
        if (old->impulse == 0 || apart >= least || dot(own->own_normal, home->own_normal) < 0)
            continue;
        least = apart;
        heir = old;
        from = own;
    }
    if (!heir) return;
    fresh->arm = heir->arm;
    fresh->impulse = heir->impulse;
    fresh->friction = heir->friction;
    fresh->swerve = heir->swerve;
    home->normal = from->normal;
    home->wedged |= from->wedged;
    home->torque = add(home->torque, from->torque);
    from->torque = vec3_splat(0);
    heir->impulse = 0;
}

typedef struct scratch {
    carom_contact_list contacts;
    LIST(known_contact) known;
    __typeof__(((body_pair *)NULL)->patches) patches;
} scratch;

/* A corner that sits in a hollow of a mesh is nearest to one facet at a time, but is held by them
 * all. So a patch stays beside those of other normals while its points press, or are about to. */
static carom_status keep_pressing(body_pair *pair, const sim_body *a, const sim_body *b,
                                  scratch *room)
{
    const size_t fresh = room->patches.count;
    const vec3 offset = sub(b->now.position, a->now.position);
    for (patch *old = pair->patches.items; old < pair->patches.items + pair->patches.count; old++) {
        bool found = false;
        for (size_t i = 0; i < fresh; i++)
            found |= dot(room->patches.items[i].own_normal, old->own_normal) > SAME_PATCH;
        const vec3 normal = combined(old->own_normal, a->axes);
        patch kept = *old;
        kept.count = 0;
        for (contact_point *point = old->points; point < old->points + old->count && !found;
             point++) {
            const vec3 apart = sub(add(offset, combined(point->anchors[1], b->axes)),
                                   combined(point->anchors[0], a->axes));
            const double gap = dot(apart, normal);
            if (point->impulse == 0 && gap > pair->skin + LOOKOUT * pair->size) continue;
            if (norm(along(apart, normal, -gap)) > 2 * DRIFT * pair->size) continue;
            kept.points[kept.count++] = *point;
            point->impulse = 0;
        }
        if (kept.count > 0) TRY(LIST_PUSH(&room->patches, kept));
    }
    return CAROM_OK;
}

/* The contacts are measured from a's centre. */
static carom_status adopt(body_pair *pair, const sim_body *a, const sim_body *b, scratch *room)
{
    room->patches.count = 0;
    const vec3 offset = sub(b->now.position, a->now.position);
    for (size_t i = 0; i < room->contacts.count; i++) {
        const carom_contact *found = &room->contacts.items[i];
        patch *own = i > 0 ? &room->patches.items[room->patches.count - 1] : NULL;
        if (!own || found->patch != found[-1].patch || own->count == PATCH_POINTS) {
            TRY(LIST_RESERVE(&room->patches, 1));
            own = &room->patches.items[room->patches.count++];
            memset(own, 0, offsetof(patch, points));
            own->own_normal = projected(found->normal, a->axes);
        }
        own->points[own->count++] =
            (contact_point){.anchors = {projected(found->point_a, a->axes),
                                        projected(sub(found->point_b, offset), b->axes)},
                            .id = found->id};
    }
    const size_t fresh = room->patches.count;
    if (fresh > 0 && !a->round && !b->round && !a->placed && !b->placed &&
        crm_needs_skin(a->shape, b->shape))
        TRY(keep_pressing(pair, a, b, room));
    const size_t count = room->patches.count;
    patch *items = NULL;
    if (count > pair->patches.capacity) TRY(ALLOCATE(items, count));
    const double reach = (a->round || b->round ? ROLLED_PLACE : SAME_PLACE) * pair->size;
    FOR_EACH_POINT (own, point, room)
        if (own < room->patches.items + fresh) inherit(pair, reach, own, point);
    if (items) {
        carom_free(pair->patches.items);
        pair->patches.items = items;
        pair->patches.capacity = count;
    }
    if (count > 0) memcpy(pair->patches.items, room->patches.items, count * sizeof(patch));
    pair->patches.count = count;
    return CAROM_OK;
}

/* The deepest point of each patch. */
static carom_status list_known(const body_pair *pair, const relative_pose *pose, scratch *room)
{
    for (const patch *own = pair->patches.items; own < pair->patches.items + pair->patches.count;
         own++) {
        const vec3 seen_by_b = turned_by(quat_inverse(pose->rotation), own->own_normal);
        double least = INFINITY;
        for (const contact_point *point = own->points; point < own->points + own->count; point++)
            least = scalar_min(least, dot(sub(pose->offset, point->anchors[0]), own->own_normal) +
                                          dot(point->anchors[1], seen_by_b));
        TRY(LIST_PUSH(&room->known, (known_contact){own->own_normal, least}));
    }
    return CAROM_OK;
}

/* Finds the contacts within `margin`. */
static carom_status measure(body_pair *pair, const sim_body *a, const sim_body *b, double margin,
                            double enough, scratch *room)
{
    const placement at[2] = {placement_of(a), placement_of(b)};
    shape_pair shapes = crm_pair_of(a->shape, &at[0], b->shape, &at[1]);
    shapes.a_to_world.origin = combined(sub(a->shape->centre, a->centre), a->axes);
    /* A pair without contacts is searched farther, so that it need not be again for a while. */
    const bool apart = pair->patches.count == 0;
    const relative_pose pose = relative_pose_of(a, b);
    room->known.count = 0;
    if (crm_needs_skin(a->shape, b->shape) || pair_has(&shapes, KIND_COMPOUND))
        TRY(list_known(pair, &pose, room));
    const bearing_query query = {.skin = pair->skin,
                                 .margin = margin,
                                 .lookout = apart ? FAR_LOOKOUT * pair->size : 0,
                                 .enough = apart ? enough : INFINITY,
                                 .flatness = UNEVEN_DRIFT * pair->size,
                                 .tilt = LEAST_TILT + TILT_FOR_TRAVEL * margin / pair->size,
                                 .known = room->known.items,
                                 .known_count = room->known.count,
                                 .by_rings = pair->by_rings,
                                 .must_meet = pair->due};
    bearing_result found;
    TRY(crm_bearing_contacts(&shapes, &query, &room->contacts, &found));
    pair->covered = found.covered;
    pair->uneven = found.uneven;
    TRY(adopt(pair, a, b, room));
    pair->measured = pose;
    return CAROM_OK;
}

typedef struct contact_job {
    carom_simulation *sim;
    const rigid_substep *ahead;
} contact_job;

/* Puts the points where the bodies now have them. How far a point that presses has moved gives its
 * swerve, as a running mean over one substep. */
static void carry_points(const contact_job *job, body_pair *pair, const sim_body *a,
                         const sim_body *b, const neighbourhood *around)
{
    const double span = job->ahead->span, elapsed = around->time - pair->carried;
    const double share = scalar_min(elapsed / span, 1), rate = 1 / scalar_max(elapsed, span);
    const bool followed = !a->placed && !b->placed && !a->jolt && !b->jolt &&
                          scalar_max(squared(a->now.spin), squared(b->now.spin)) * span * span <
                              FASTEST_TURN * FASTEST_TURN;
    const vec3 offset = sub(b->now.position, a->now.position), drift = sub(offset, pair->offset);
    pair->pressure = 0;
    pair->push = vec3_splat(0);
    pair->bounces = pair->restitution > 0;
    for (patch *own = pair->patches.items; own < pair->patches.items + pair->patches.count; own++) {
        const vec3 normal = combined(own->own_normal, a->axes), turn = sub(normal, own->normal);
        const bool smooth = followed && dot(normal, own->normal) > SAME_SIDE;
        own->normal = normal;
        own->awaited = 0;
        own->friction = pair->friction;
        own->restitution = pair->restitution;
        own->belt = vec3_splat(0);
        for (contact_point *point = own->points; point < own->points + own->count; point++) {
            const vec3 on_a = combined(point->anchors[0], a->axes);
            const vec3 on_b = add(offset, combined(point->anchors[1], b->axes));
            const vec3 arm = scaled(add(on_a, on_b), 0.5), shift = sub(arm, point->arm);
            point->arm = arm;
            point->gap = dot(sub(on_b, on_a), normal) - pair->skin;
            pair->gap = scalar_min(pair->gap, point->gap);
            pair->pressure += point->impulse;
            pair->push = along(pair->push, normal, point->impulse);
            if (!smooth || point->impulse == 0) {
                point->swerve = vec3_splat(0);
                continue;
            }
            const vec3 arms[2] = {arm, sub(arm, offset)};
            const vec3 passing = sub(velocity_at(b, arms[1]), velocity_at(a, arms[0]));
            const vec3 change =
                along(sub(cross(b->now.spin, sub(shift, drift)), cross(a->now.spin, shift)), normal,
                      dot(turn, passing));
            const vec3 wobble = sub(cross(b->wobble, arms[1]), cross(a->wobble, arms[0]));
            point->swerve =
                along(along(point->swerve, sub(wobble, point->swerve), share), change, rate);
        }
        pair->wedged |= own->wedged;
        pair->arriving |= is_about_to_press(
            a, b, own, pair->slop + crm_proximity_of(job->sim, pair), around->span);
    }
    pair->carried = around->time;
    pair->offset = offset;
}

/* The gap beyond which a pair's next contact is left to a search for its time. */
static double distant_gap(const carom_simulation *sim, const neighbourhood *around,
                          const body_pair *pair, double speed)
{
    if (pair->due) return INFINITY;
    /* Rings are far cheaper than a search, and their points are awaited in its place. */
    if (around->precise && !pair->pressing && !pair->by_rings &&
        speed > crm_resting_speed(sim, pair, vec3_splat(0)))
        return pair->slop;
    return speed * around->span > safe_travel(pair)
               ? safe_travel(pair) + crm_proximity_of(sim, pair)
               : INFINITY;
}

static carom_status update(const contact_job *job, body_pair *pair, scratch *room)
{
    const sim_body *a = &job->sim->bodies.items[pair->a], *b = &job->sim->bodies.items[pair->b];
    const neighbourhood *around = around_pair(job->sim, pair);
    const double span = around->span;
    if (span == 0) pair->stepping = false;
    if (!around->meeting) return CAROM_OK;
    pair->stepping = pair->active = is_disturbed(a, b) && !pair->watched;
    pair->passing = pair->arriving = pair->awaits = pair->wedged = false;
    if (!pair->active) return CAROM_OK;
    const double speed = crm_passing_speed(a, b, sub(b->now.velocity, a->now.velocity),
                                           (vec3[]){a->now.spin, b->now.spin});
    const double travel =
        span *
        (speed + span * sqrt(scalar_max(squared(a->acceleration), squared(b->acceleration))));
    const double distant = distant_gap(job->sim, around, pair, speed);
    const double margin = scalar_min(travel, safe_travel(pair)) + LOOKOUT * pair->size +
                          crm_proximity_of(job->sim, pair);
    const double enough = scalar_min(margin, distant);

    const relative_pose pose = relative_pose_of(a, b);
    const double shift = norm(sub(pose.offset, pair->measured.offset));
    const double angle = angle_between(pose.rotation, pair->measured.rotation);
    const bool rolls = a->round || b->round || job->sim->options.response == CAROM_RESPONSE_EVENT;
    const double leeway = (rolls ? UNMOVED : pair->uneven ? UNEVEN_DRIFT : DRIFT) * pair->size;
    pair->gap = pair->covered - shift - angle * b->swing;
    const bool holds =
        pair->patches.count == 0
            ? pair->gap > enough
            : pair->gap >= margin && shift + angle * (b->swing + b->radius) / 2 <= leeway;
    if (!holds) {
        const carom_status status = measure(
            pair, a, b, margin + scalar_max(1.5 * leeway, UNEVEN_DRIFT * pair->size), enough, room);
        /* After a failure the old patches stay, and must not pass for all that is there now. */
        if (status != CAROM_OK) pair->covered = -1;
        TRY(status);
        pair->gap = pair->covered;
    }
    if (pair->patches.count > 0) carry_points(job, pair, a, b, around);
    pair->distant = pair->gap > distant;
    if (pair->distant && pair->patches.count > 0) {
        pair->patches.count = 0;
        pair->covered = pair->gap;
        pair->measured = pose;
    }
    return CAROM_OK;
}

/* A large pile does not fit in the cache. This asks for a pair, and later for what it points to. */
static void look_ahead(const carom_simulation *sim, size_t at, size_t end)
{
    if (at + PAIRS_AHEAD >= end) return; /* Later pairs are another thread's. */
    const body_pair *next = &sim->pairs.items[at + PAIRS_AHEAD];
    if (at + 2 * PAIRS_AHEAD < sim->pairs.count)
        prefetch_bytes(next + PAIRS_AHEAD, offsetof(body_pair, deepest));
    prefetch_bytes(&sim->bodies.items[next->a], offsetof(sim_body, shape));
    prefetch_bytes(&sim->bodies.items[next->b], offsetof(sim_body, shape));
    if (next->patches.count > 0) prefetch_bytes(next->patches.items, sizeof(patch));
}

static carom_status update_range(void *data, size_t begin, size_t end, void *found)
{
    const contact_job *job = data;
    __typeof__(job->sim->engaged) *engaged = found;
    scratch room = {0};
    carom_status status = CAROM_OK;
    for (size_t i = begin; i < end && status == CAROM_OK; i++) {
        look_ahead(job->sim, i, end);
        body_pair *pair = &job->sim->pairs.items[i];
        status = update(job, pair, &room);
        if (status == CAROM_OK && pair->stepping &&
            (pair->patches.count > 0 || pair->touching || pair->pressing))
            status = LIST_PUSH(engaged, (uint32_t)i);
    }
    carom_free(room.contacts.items);
    carom_free(room.patches.items);
    carom_free(room.known.items);
    return status;
}

carom_status crm_find_contacts(carom_simulation *sim, const rigid_substep *ahead)
{
    for (sim_body *body = sim->bodies.items; body < sim->bodies.items + sim->bodies.count; body++)
        if (around_body(sim, body)->meeting)
            body->wobble = tumbles(body)
                               ? applied(&body->inverse_inertia,
                                         cross(momentum_of(body, body->now.spin), body->now.spin))
                               : vec3_splat(0);
    contact_job job = {sim, ahead};
    sim->engaged.count = 0;
    return PARALLEL_LIST(ahead->context, sim->pairs.count, PAIRS_PER_TASK, update_range, &job,
                         &sim->engaged);
}
