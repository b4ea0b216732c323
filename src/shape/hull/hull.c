/* The shape that is the hull of some points. */
#include "base/memory.h"
#include "bounds/volumes/point_set.h"
#include "carom/convex.h"
#include "shape/convex_shape.h"

/* A part of the radius: the most that rounding is taken to have bent a face. */
static const double MOST_UNEVEN = 1e-4;

/* The plane of a face is itself off by the rounding of its corners, and more so beyond them. */
static const double BENDING = 16;

enum { MOST_DECIMALS = 12 };

static bool is_whole(double number)
{
    return fabs(number - round(number)) <= ROUNDINGS(4) * fabs(number) && fabs(number) < 0x1p44;
}

/* Half of the last decimal place that any coordinate has, as if they came from text. 0 if they have
 * very many, or so few that they must be exact. */
static double decimal_rounding(const hull *outline, double radius)
{
    double scale = 1;
    for (int places = 0; places <= MOST_DECIMALS; places++) {
        uint32_t i = 0;
        while (i < 3 * outline->vertex_count &&
               is_whole(scale * coordinate(outline->vertices[i / 3], (int)(i % 3))))
            i++;
        if (i == 3 * outline->vertex_count)
            return BENDING / (2 * scale) <= MOST_UNEVEN * radius ? 0.5 / scale : 0;
        scale *= 10;
    }
    return 0;
}

/* The order of the faces follows from the extreme points alone, so a hull that is saved as those
 * comes back the same. */
static carom_status build_outline(carom_context *context, const vec3 *points, uint32_t count,
                                  hull *outline)
{
    TRY(crm_hull_build(context, points, count, outline));
    if (outline->vertex_count == count) return CAROM_OK;
    hull first = *outline;
    const carom_status status =
        crm_hull_build(context, first.vertices, first.vertex_count, outline);
    crm_hull_free(&first);
    return status;
}

static carom_status flatten(carom_context *context, convex_hull *made)
{
    const carom_shape *shape = &made->base.shape;
    const hull *outline = &made->outline, *flat = &made->flattened;
    const double rounding = scalar_max(
        crm_float_rounding(carom_view_f64(&outline->vertices->x, 3), outline->vertex_count),
        decimal_rounding(outline, shape->radius));
    const double tolerance = scalar_min(BENDING * rounding, MOST_UNEVEN * shape->radius) +
                             ROUNDINGS(64) * (shape->radius + norm(shape->centre));
    TRY(crm_hull_flatten(outline, tolerance, &made->flattened));
    if (!flat->vertices) return CAROM_OK;
    made->base.shape.unevenness = 2 * tolerance;
    if (flat->vertex_count == outline->vertex_count) return CAROM_OK;
    vec3 *centred = NULL;
    TRY(ALLOCATE(centred, flat->vertex_count));
    for (uint32_t i = 0; i < flat->vertex_count; i++)
        centred[i] = sub(flat->vertices[i], shape->centre);
    const carom_status status =
        crm_support_map_build(context, centred, flat->vertex_count, &made->flattened_map);
    carom_free(centred);
    return status;
}

static carom_status build(carom_context *context, convex_hull *made, const vec3 *points,
                          uint32_t count)
{
    carom_shape *shape = &made->base.shape;
    const hull *outline = &made->outline;
    TRY(build_outline(context, points, count, &made->outline));
    aabb bounds = aabb_empty();
    for (uint32_t i = 0; i < outline->vertex_count; i++)
        bounds = aabb_with(bounds, outline->vertices[i]);
    TRY(crm_shape_set_bounds(shape, bounds));

    TRY(ALLOCATE(made->centred, outline->vertex_count));
    convex_body *body = &made->base.body;
    body->kind = CORE_HULL;
    for (uint32_t i = 0; i < outline->vertex_count; i++) {
        made->centred[i] = sub(outline->vertices[i], shape->centre);
        body->inner = along(body->inner, made->centred[i], 1.0 / outline->vertex_count);
        body->half = highest(body->half, magnitudes(made->centred[i]));
        body->radius = scalar_max(body->radius, norm(made->centred[i]) * ROUND_UP);
    }
    shape->radius = body->radius;
    TRY(crm_hull_skin_build(context, made));
    TRY(flatten(context, made));
    return crm_support_map_build(context, made->centred, outline->vertex_count, &body->hull);
}

carom_status carom_convex_create(carom_view points, size_t count, carom_shape **convex)
{
    return carom_convex_build(NULL, points, count, convex);
}

carom_status carom_convex_build(carom_context *context, carom_view points, size_t count,
                                carom_shape **convex)
{
    REQUIRE(convex);
    *convex = NULL;
    if (count == 0) return FAIL(CAROM_INVALID_INPUT, "the hull is empty: it needs a point");
    if (count > CAROM_MAX_HULL_POINTS)
        return FAIL(CAROM_INVALID_INPUT, "the hull has %zu points, but the limit is %d", count,
                    CAROM_MAX_HULL_POINTS);
    point_set set;
    carom_status status = crm_point_set_read(points, count, &set);
    if (status == CAROM_OK) status = crm_shape_create(&crm_hull_ops, sizeof(convex_hull), convex);
    if (status == CAROM_OK)
        status = build(context, (convex_hull *)*convex, set.points, (uint32_t)count);
    carom_free(set.points);
    return crm_shape_finish(status, convex);
}

carom_status carom_convex_describe(const carom_shape *convex, carom_convex_info *info)
{
    TRY(crm_expect_type(convex, CAROM_CONVEX));
    REQUIRE(info);
    const hull *outline = faces_of(as_convex_hull(convex));
    *info = (carom_convex_info){.vertices = outline->vertices,
                                .faces = outline->faces,
                                .corners = outline->corners,
                                .vertex_count = outline->vertex_count,
                                .face_count = outline->face_count,
                                .dimension = (uint32_t)outline->dimension};
    return CAROM_OK;
}
