/* Spheres inside a solid: the deepest point that is in no sphere yet, again and again. */
#include "base/parallel.h"
#include "fit/field.h"
#include "fit/spheres.h"

/* A part of the radius: the first step of a climb that starts on the surface. */
static const double FIRST_STEP = 0x1p-9;

enum { CANDIDATES = 8000, CANDIDATES_PER_SPHERE = 40, CLIMBING_STEPS = 48, PROXY_RESOLUTION = 64 };

static bool is_taken(const carom_balls *spheres, size_t first, vec3 point)
{
    for (const carom_ball *own = spheres->items + first; own < spheres->items + spheres->count;
         own++)
        if (squared(sub(point, own->center)) < own->radius * own->radius) return true;
    return false;
}

/* A step that fails may have crossed a ridge, so the slope beyond is blended in. */
static inner_point climb(const carom_shape *solid, const carom_balls *spheres, inner_point point,
                         double stride, int steps)
{
    vec3 uphill = negated(crm_shape_nearest(solid, point.center).gradient);
    for (int i = 0; i < steps; i++) {
        const vec3 ahead = along(point.center, unit_or(uphill, vec3_of(0, 0, 1)), stride);
        const nearest_point found = crm_shape_nearest(solid, ahead);
        if (-found.distance > point.radius && !is_taken(spheres, 0, ahead)) {
            point = (inner_point){ahead, -found.distance};
            uphill = negated(found.gradient);
            stride *= 2;
            continue;
        }
        uphill = blended_slope(uphill, negated(found.gradient));
        stride *= 0.6;
    }
    return point;
}

/* A wall may be thinner than the lattice, so some candidates climb in from the surface. */
static carom_status add_from_surface(carom_context *context, const carom_shape *solid, size_t count,
                                     carom_balls *candidates)
{
    carom_shape *mesh = NULL;
    TRY(crm_mesh_for(context, solid, PROXY_RESOLUTION, &mesh));
    point_list starts = {0};
    carom_status status = crm_sample_surface(as_mesh(mesh), count, &starts);
    for (size_t i = 0; i < starts.count && status == CAROM_OK; i++) {
        const vec3 start = add(starts.items[i], sub(mesh->centre, solid->centre));
        const inner_point found = climb(solid, &(carom_balls){0}, (inner_point){start, 0},
                                        FIRST_STEP * solid->radius, 10);
        if (found.radius > 0) status = LIST_PUSH(candidates, found);
    }
    carom_free(starts.items);
    carom_shape_release(mesh);
    return status;
}

static carom_status inscribe(carom_context *context, const carom_shape *solid, size_t count,
                             carom_balls *candidates, carom_balls *spheres)
{
    const size_t samples = CANDIDATES + CANDIDATES_PER_SPHERE * count;
    TRY(crm_sample_depths(solid, samples, candidates, &(size_t){0}));
    TRY(add_from_surface(context, solid, samples / 8, candidates));
    while (spheres->count < count && candidates->count > 0) {
        inner_point *deepest = candidates->items;
        for (inner_point *own = deepest; own < candidates->items + candidates->count; own++)
            if (own->radius > deepest->radius) deepest = own;
        TRY(LIST_PUSH(spheres,
                      climb(solid, spheres, *deepest, deepest->radius / 4, CLIMBING_STEPS)));
        *deepest = candidates->items[--candidates->count];
        size_t kept = 0;
        for (size_t i = 0; i < candidates->count; i++)
            if (!is_taken(spheres, spheres->count - 1, candidates->items[i].center))
                candidates->items[kept++] = candidates->items[i];
        candidates->count = kept;
        TRY(crm_report_progress(context, (double)spheres->count / (double)count));
    }
    return CAROM_OK;
}

/* Takes them to the solid's own frame, with room for all doubt, and sorts them. */
static void publish(const carom_shape *solid, carom_balls *spheres)
{
    const double room =
        POINT_ERROR * solid->radius + ROUNDINGS(4) * norm(solid->centre) + solid->blur;
    const size_t count = spheres->count;
    spheres->count = 0;
    for (size_t i = 0; i < count; i++) {
        const carom_ball own = {add(spheres->items[i].center, solid->centre),
                                spheres->items[i].radius - room};
        if (own.radius <= 0) continue;
        size_t place = spheres->count++;
        for (; place > 0 && spheres->items[place - 1].radius < own.radius; place--)
            spheres->items[place] = spheres->items[place - 1];
        spheres->items[place] = own;
    }
}

carom_status carom_fit_inscribed_spheres(carom_context *context, const carom_shape *shape,
                                         size_t count, carom_balls *spheres)
{
    REQUIRE(spheres);
    spheres->count = 0;
    TRY(crm_expect_finite(shape));
    if (count == 0) return FAIL(CAROM_INVALID_INPUT, "the count of spheres must be at least 1");
    TRY(crm_expect_inside(shape, "for a sphere"));
    carom_balls candidates = {0};
    const carom_status status =
        inscribe(context, shape, count < CAROM_MAX_FIT_SPHERES ? count : CAROM_MAX_FIT_SPHERES,
                 &candidates, spheres);
    carom_free(candidates.items);
    if (status != CAROM_OK) spheres->count = 0;
    publish(shape, spheres);
    return status;
}
