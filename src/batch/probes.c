/* Points and rays by the array. Each row has the bits of a single call. */
#include "scene/probes.h"

#include "base/options.h"
#include "base/parallel.h"
#include "batch/posed_shapes.h"
#include "batch/ray_rows.h"
#include "bounds/bvh/obb_tree.h"

enum { ROWS_PER_TASK = 256 };

/* What the rows are tested against: `scene`, or else `shapes`. */
typedef struct target {
    const carom_scene *scene;
    uint64_t mask;
    carom_posed_shapes shapes;
} target;

_Static_assert((int)MAX_BUNDLE <= (int)MAX_RAYS, "a bundle has room for the rays");

/* Neighbouring rows that have one shape. */
typedef struct bundle {
    const carom_shape *shape;
    size_t begin;
    unsigned count, most;
    placement at[MAX_RAYS];
    unsigned placed; /* How many of those hold the pose that all rows share, if they do. */
} bundle;

/* Moves on to the next rows before `end`, and tells whether there are any. */
static bool next_bundle(const target *to, bundle *rows, size_t end)
{
    const carom_shape *const *shapes = to->shapes.shapes;
    rows->begin += rows->count;
    if (rows->begin == end) return false;
    rows->shape = shapes ? shapes[rows->begin] : to->shapes.shape;
    const unsigned most =
        end - rows->begin < rows->most ? (unsigned)(end - rows->begin) : rows->most;
    rows->count = shapes ? 1 : most;
    while (rows->count < most && shapes[rows->begin + rows->count] == rows->shape) rows->count++;
    return true;
}

static carom_status place_row(const target *to, bundle *rows, unsigned i)
{
    if (to->scene) return CAROM_OK;
    if (!rows->shape) return FAIL(CAROM_INVALID_INPUT, "the shape is NULL");
    if (i < rows->placed) return CAROM_OK;
    if (to->shapes.poses.stride == 0) rows->placed = i + 1;
    if (rows->placed > 1) {
        rows->at[i] = rows->at[0];
        return CAROM_OK;
    }
    const carom_pose pose = pose_in_row(&to->shapes, rows->begin + i);
    return crm_place(&pose, "pose", &rows->at[i]);
}

#define STORE(columns, row, result, field)                                                         \
    if ((columns)->field) (columns)->field[row] = (result).field

typedef struct point_job {
    target to;
    carom_view points;
    carom_nearest_columns columns;
} point_job;

static void store_nearest(const carom_nearest_columns *columns, size_t row, carom_nearest nearest)
{
    if (columns->unsigned_distance) columns->unsigned_distance[row] = fabs(nearest.distance);
    STORE(columns, row, nearest, distance);
    STORE(columns, row, nearest, gradient);
    STORE(columns, row, nearest, closest);
    STORE(columns, row, nearest, body);
    STORE(columns, row, nearest, user);
    STORE(columns, row, nearest, part);
    STORE(columns, row, nearest, triangle);
}

static carom_status measure_rows(void *data, size_t begin, size_t end)
{
    const point_job *job = data;
    const target *to = &job->to;
    const unsigned manner =
        PROBE_FIELD |
        (job->columns.distance || job->columns.gradient ? PROBE_SIGNED : PROBE_UNSIGNED);
    for (bundle rows = {.begin = begin, .most = MAX_BUNDLE}; next_bundle(to, &rows, end);) {
        point_probe probes[MAX_BUNDLE];
        nearest_point found[MAX_BUNDLE];
        for (unsigned i = 0; i < rows.count; i++) {
            probes[i] = (point_probe){view_vector(job->points, rows.begin + i), INFINITY, manner};
            if (place_row(to, &rows, i) || crm_check_point(probes[i].point))
                return FAIL_IN_ROW(rows.begin + i);
        }
        if (!to->scene) crm_posed_points(rows.shape, rows.at, probes, rows.count, found);
        for (unsigned i = 0; i < rows.count; i++)
            store_nearest(&job->columns, rows.begin + i,
                          to->scene ? crm_scene_nearest(to->scene, to->mask, probes[i].point)
                                    : public_nearest(found[i]));
    }
    return CAROM_OK;
}

static carom_status measure_points(carom_context *context, target to, carom_view points,
                                   size_t count, const carom_nearest_columns *columns)
{
    point_job job = {.to = to, .points = points};
    TRY(view_check(points, count, "points"));
    TRY(READ_OPTIONS(carom_nearest_columns, columns, &job.columns));
    return crm_parallel_for(context, count, ROWS_PER_TASK, measure_rows, &job);
}

carom_status carom_signed_distance_batch(carom_context *context, const carom_posed_shapes *shapes,
                                         carom_view points, size_t count,
                                         const carom_nearest_columns *columns)
{
    REQUIRE(columns);
    target to = {0};
    TRY(read_posed_shapes(shapes, "shapes", count, &to.shapes));
    return measure_points(context, to, points, count, columns);
}

carom_status carom_scene_signed_distance_batch(carom_context *context, const carom_scene *scene,
                                               uint64_t mask, carom_view points, size_t count,
                                               const carom_nearest_columns *columns)
{
    REQUIRE(scene);
    REQUIRE(columns);
    TRY(crm_scene_refresh(scene));
    return measure_points(context, (target){.scene = scene, .mask = mask}, points, count, columns);
}

typedef struct ray_job {
    target to;
    carom_rays rays;
    carom_ray_hit_columns columns;
} ray_job;

static carom_status read_ray(const carom_rays *rays, size_t row, world_ray *ray)
{
    double length = INFINITY;
    if (rays->max_lengths.data) view_read(rays->max_lengths, row, 1, &length);
    return crm_make_ray(view_vector(rays->origins, row), view_vector(rays->directions, row), length,
                        ray);
}

static void store_hit(const carom_ray_hit_columns *columns, size_t row, carom_ray_hit hit)
{
    STORE(columns, row, hit, distance);
    STORE(columns, row, hit, point);
    STORE(columns, row, hit, normal);
    STORE(columns, row, hit, body);
    STORE(columns, row, hit, user);
    STORE(columns, row, hit, part);
    STORE(columns, row, hit, triangle);
}

/* Returns whether it did, which takes one shape at one pose. */
static bool cast_in_lanes(const ray_job *job, bundle *rows)
{
    if (job->to.scene || job->to.shapes.poses.stride != 0 || place_row(&job->to, rows, 0))
        return false;
    const ray_rows plain = {rows->shape,   &rows->at[0].frame, &job->rays,
                            &job->columns, rows->begin,        rows->count};
    return ACTIVE_KERNEL(crm_cast_plain_rows)(&plain);
}

static carom_status cast_rows(void *data, size_t begin, size_t end)
{
    const ray_job *job = data;
    const target *to = &job->to;
    for (bundle rows = {.begin = begin, .most = MAX_RAYS}; next_bundle(to, &rows, end);) {
        if (cast_in_lanes(job, &rows)) continue;
        world_ray rays[MAX_RAYS];
        ray_hit hits[MAX_RAYS];
        for (unsigned i = 0; i < rows.count; i++)
            if (place_row(to, &rows, i) || read_ray(&job->rays, rows.begin + i, &rays[i]))
                return FAIL_IN_ROW(rows.begin + i);
        if (!to->scene) crm_posed_rays(rows.shape, rows.at, rays, rows.count, hits);
        for (unsigned i = 0; i < rows.count; i++)
            store_hit(&job->columns, rows.begin + i,
                      to->scene ? crm_scene_ray(to->scene, to->mask, &rays[i])
                                : public_hit(hits[i]));
    }
    return CAROM_OK;
}

static carom_status cast_rays(carom_context *context, target to, const carom_rays *rays,
                              size_t count, const carom_ray_hit_columns *columns)
{
    ray_job job = {.to = to, .rays = *rays};
    TRY(view_check(rays->origins, count, "origins"));
    TRY(view_check(rays->directions, count, "directions"));
    if (rays->max_lengths.data) TRY(view_check(rays->max_lengths, count, "max_lengths"));
    TRY(READ_OPTIONS(carom_ray_hit_columns, columns, &job.columns));
    return crm_parallel_for(context, count, ROWS_PER_TASK, cast_rows, &job);
}

carom_status carom_raycast_batch(carom_context *context, const carom_posed_shapes *shapes,
                                 const carom_rays *rays, size_t count,
                                 const carom_ray_hit_columns *columns)
{
    REQUIRE(rays);
    REQUIRE(columns);
    target to = {0};
    TRY(read_posed_shapes(shapes, "shapes", count, &to.shapes));
    return cast_rays(context, to, rays, count, columns);
}

carom_status carom_scene_raycast_batch(carom_context *context, const carom_scene *scene,
                                       uint64_t mask, const carom_rays *rays, size_t count,
                                       const carom_ray_hit_columns *columns)
{
    REQUIRE(scene);
    REQUIRE(rays);
    REQUIRE(columns);
    TRY(crm_scene_refresh(scene));
    return cast_rays(context, (target){.scene = scene, .mask = mask}, rays, count, columns);
}
