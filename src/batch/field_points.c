/* Verdicts on points, from a level set's grid. */
#include "base/parallel.h"
#include "base/view.h"
#include "query/pair.h"
#include "query/point_ray/probe.h"
#include "shape/level_set/level_set.h"

enum { POINTS_PER_TASK = 4096 };

typedef struct field_job {
    const carom_shape *shape;
    carom_view points;
    double limit;
    bool *verdicts;
} field_job;

static carom_status judge_points(void *data, size_t begin, size_t end)
{
    const field_job *job = data;
    for (size_t row = begin; row < end; row++) {
        const vec3 given = view_vector(job->points, row), point = sub(given, job->shape->centre);
        if (crm_check_point(given)) return FAIL_IN_ROW(row);
        field_range range = crm_field_range(as_level_set(job->shape), point);
        if (range.least <= job->limit && range.most > job->limit)
            range.most = crm_shape_nearest(job->shape, point).distance;
        job->verdicts[row] = range.most <= job->limit;
    }
    return CAROM_OK;
}

static carom_status judge(carom_context *context, field_job job, size_t count)
{
    TRY(view_check(job.points, count, "points"));
    if (count > 0 && !job.verdicts) return FAIL(CAROM_INVALID_INPUT, "the output is NULL");
    return crm_parallel_for(context, count, POINTS_PER_TASK, judge_points, &job);
}

carom_status carom_level_set_contains(carom_context *context, const carom_shape *shape,
                                      carom_view points, size_t count, bool *inside)
{
    TRY(crm_expect_type(shape, CAROM_LEVEL_SET));
    return judge(context, (field_job){shape, points, 0, inside}, count);
}

carom_status carom_level_set_within(carom_context *context, const carom_shape *shape,
                                    carom_view points, size_t count, double margin, bool *within)
{
    TRY(crm_expect_type(shape, CAROM_LEVEL_SET));
    TRY(crm_check_limit(margin, "margin"));
    return judge(context, (field_job){shape, points, margin + shape->blur, within}, count);
}
