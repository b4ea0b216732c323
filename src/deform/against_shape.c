/* The elements of a surface against one rigid shape. The shape's box culls them by the leaf, and
 * point queries by the leaf and by the element. */
#include "base/parallel.h"
#include "deform/moving_boxes.h"
#include "deform/pairs.h"
#include "query/time_of_impact/impact.h"
#include "shape/convex_shape.h"
#include "shape/nearest.h"

/* A part of a reach, and of the shape's radius: room in a cull for the accuracy of what follows it.
 */
static const double CULL_ROOM = 1e-6;

enum { LEAVES_PER_TASK = 16 };

typedef struct shape_job {
    const carom_surface *surface;
    const feature_set *set;
    moving_shape moving;
    impact_goal goal;
    bool first_only;
    moving_box box; /* The shape's, in the surface's floats. */
} shape_job;

/* The shape as seen from the middle of a ball that holds some elements. */
typedef struct lookout {
    nearest_point nearest;
    double swing;  /* How far the shape's turning can carry it there. */
    double margin; /* The clearance, and rounding. */
    bool clear;
} lookout;

/* `speed` is that of the ball against the shape's pivot. */
static lookout look_from(const shape_job *job, vec3 middle, double radius, double speed,
                         double horizon)
{
    const moving_shape *moving = &job->moving;
    const carom_shape *shape = moving->shape;
    const vec3 seen = untransform_point(&moving->at.frame, middle);
    const double drift = radius + horizon * (speed + norm(moving->acceleration) / 2);
    const double swing = horizon * norm(moving->spin) * (norm(sub(seen, moving->pivot)) + drift);
    const double far = largest(magnitudes(middle)) + largest(magnitudes(moving->at.frame.origin));
    const double reach = (job->goal.clearance + drift + swing) * (1 + CULL_ROOM) +
                         CULL_ROOM * shape->radius + AMPLE_ERROR * far + shape->slack;
    const nearest_point nearest =
        crm_probe_point(shape, (point_probe){sub(seen, shape->centre), reach, PROBE_SIGNED});
    return (lookout){nearest, swing, reach - drift - swing, nearest.distance > reach};
}

static bool is_leaf_out_of_reach(const shape_job *job, const moving_box *around, double horizon)
{
    const float_frame *frame = &job->surface->vertices.frame;
    aabb box = aabb_empty();
    for (int end = 0; end < 2; end++) {
        const float *lower = around->lower[end], *upper = around->upper[end];
        box = aabb_with(box, vec3_of(lower[0], lower[1], lower[2]));
        box = aabb_with(box, vec3_of(upper[0], upper[1], upper[2]));
    }
    const vec3 middle = along(frame->origin, add(box.lower, box.upper), 0.5 / frame->scale);
    const double radius = (norm(aabb_sides(box)) / 2 + BOX_SLACK) / frame->scale;
    return look_from(job, middle, radius, norm(job->moving.velocity), horizon).clear;
}

static bool is_out_of_reach(const shape_job *job, const vec3 before[3], const vec3 after[3],
                            double horizon)
{
    const moving_shape *moving = &job->moving;
    const carom_shape *shape = moving->shape;
    const vec3 middle = combined(vec3_splat(1.0 / 3), before);
    double radius = 0, speed = 0;
    for (int k = 0; k < 3; k++) {
        radius = scalar_max(radius, squared(sub(before[k], middle)));
        speed = scalar_max(speed, squared(sub(sub(after[k], before[k]), moving->velocity)));
    }
    const lookout view = look_from(job, middle, sqrt(radius), sqrt(speed), horizon);
    const nearest_point nearest = view.nearest;
    if (view.clear) return true;
    if (!shape_is_convex(shape)) return false;

    /* The plane across the way from the middle still parts most elements from a convex shape. */
    const vec3 normal = transform_direction(&moving->at.frame, nearest.gradient);
    const double turned =
        !shape_is_finite(shape)
            ? view.swing
            : horizon * norm(moving->spin) *
                  (norm(sub(shape->centre, moving->pivot)) + body_of(shape)->radius);
    double lowest_corner = 0;
    for (int k = 0; k < 3; k++) {
        const double rise = horizon * dot(sub(sub(after[k], before[k]), moving->velocity), normal);
        lowest_corner =
            scalar_min(lowest_corner, dot(sub(before[k], middle), normal) + scalar_min(rise, 0));
    }
    /* The normal's own error lets the shape rise above that plane only to second order. */
    return nearest.distance + lowest_corner - turned - horizon * norm(moving->acceleration) / 2 >
               view.margin &&
           nearest.distance > CULL_ROOM * shape->radius;
}

static carom_feature_pair describe(const feature *element, int corners, const vec3 before[3],
                                   const vec3 after[3], const carom_impact *impact)
{
    vec3 points[4] = {impact->point_b};
    for (int k = 0; k < 3; k++)
        points[k + 1] = along(before[k], sub(after[k], before[k]), impact->time);
    const feature_gap foot = crm_feature_gap(VERTEX_FACE, points);
    carom_feature_pair made = {.time = impact->time,
                               .distance = impact->distance,
                               .normal = negated(impact->normal),
                               .point = impact->point_b,
                               .count_a = (uint32_t)corners,
                               .kind = CAROM_ELEMENT_SHAPE,
                               .flags = impact->flags,
                               .triangle_a = element->triangle,
                               .triangle_b = impact->triangle_a,
                               .part_b = impact->part_a};
    for (int k = 0; k < 4; k++) made.vertices[k] = element->vertices[k < 3 ? k : 2];
    for (int k = 0, own = 0; k < 3; own += ++k < corners) made.weights[own] -= foot.weights[k + 1];
    return made;
}

static carom_status meet_element(const shape_job *job, const feature *element, impact_goal *goal,
                                 carom_feature_pairs *found)
{
    vec3 before[3], after[3];
    for (int k = 0; k < 3; k++) {
        const vertex_path *path = &job->surface->vertices.paths[element->vertices[k]];
        before[k] = path->before;
        after[k] = goal->horizon > 0 ? path->after : path->before;
    }
    if (is_out_of_reach(job, before, after, goal->horizon)) return CAROM_OK;
    carom_impact impact;
    TRY(crm_element_impact(&job->moving, before, after, *goal, &impact));
    if (impact.time == INFINITY) return CAROM_OK;
    if (job->first_only) goal->horizon = impact.time;
    return LIST_PUSH(found, describe(element, job->set->corners, before, after, &impact));
}

static carom_status meet_leaves(void *data, size_t begin, size_t end, void *found)
{
    const shape_job *job = data;
    const feature_set *set = job->set;
    const int ends = job->goal.horizon > 0 ? 2 : 1;
    impact_goal goal = job->goal;
    for (size_t i = begin; i < end; i++) {
        const leaf_home home = set->homes[i];
        const moving_box around = box_in_lane(&set->branches[home.branch].boxes, home.lane, 2);
        if (lanes_apart(&around, &job->box, ends)) continue;
        if (is_leaf_out_of_reach(job, &around, goal.horizon)) continue;
        const feature_leaf *leaf = &set->leaves[i];
        FOR_EACH_BIT (lane, first_bits(home.width) & boxes_meeting(&leaf->boxes, &job->box, ends))
            TRY(meet_element(job, &set->features.items[leaf->items[lane]], &goal, found));
    }
    return CAROM_OK;
}

static float into_floats(const float_frame *frame, vec3 point, int axis, double way)
{
    const double seen =
        scalar_clamp(coordinate(sub(point, frame->origin), axis) * frame->scale, -4, 4);
    return (float)(seen + way * (BOX_SLACK * fabs(seen) + FLOAT_UNDERFLOW));
}

static moving_box box_of_shape(const shape_job *job)
{
    const carom_shape *shape = job->moving.shape;
    aabb box = crm_posed_box(shape, &job->moving.at, 0);
    if (job->goal.horizon > 0) box = crm_swept_box(&job->moving, box);
    box = aabb_grown(box, (job->goal.clearance + CULL_ROOM * shape->radius) * (1 + CULL_ROOM));
    const float_frame *frame = &job->surface->vertices.frame;
    moving_box seen;
    for (int i = 0; i < 6; i++) {
        seen.lower[i / 3][i % 3] = into_floats(frame, box.lower, i % 3, -1);
        seen.upper[i / 3][i % 3] = into_floats(frame, box.upper, i % 3, 1);
    }
    return seen;
}

carom_status crm_meet_shape(const surface_query *query, shape_search goal,
                            carom_feature_pairs *found)
{
    shape_job job = {
        .surface = query->surfaces[0],
        .moving.shape = query->options.shape,
        .goal = {goal.thickness, goal.horizon, .skip_resting = query->options.skip_resting != 0},
        .first_only = goal.first_only};
    TRY(crm_read_motion(query->options.motion, "motion", &job.moving));
    job.box = box_of_shape(&job);
    for (int elements = FACES; elements <= PARTICLES; elements++) {
        job.set = &job.surface->sets[elements];
        TRY(PARALLEL_LIST(query->context, job.set->leaf_count, LEAVES_PER_TASK, meet_leaves, &job,
                          found));
    }
    return CAROM_OK;
}
