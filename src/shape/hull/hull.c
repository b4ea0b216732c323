/* The shape that is the hull of some points. */
#include "base/memory.h"
#include "bounds/volumes/point_set.h"
#include "carom/convex.h"
#include "shape/convex_shape.h"

/* The order of the faces follows from the extreme points alone, so a hull that is saved as those
 * comes back the same. */
static carom_status build_outline(const vec3 *points, uint32_t count, hull *outline)
{
    TRY(crm_hull_build(points, count, outline));
    if (outline->vertex_count == count) return CAROM_OK;
    hull first = *outline;
    const carom_status status = crm_hull_build(first.vertices, first.vertex_count, outline);
    crm_hull_free(&first);
    return status;
}

static carom_status build(convex_hull *made, const vec3 *points, uint32_t count)
{
    carom_shape *shape = &made->base.shape;
    const hull *outline = &made->outline;
    TRY(build_outline(points, count, &made->outline));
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
    TRY(crm_hull_skin_build(made));
    return crm_support_map_build(made->centred, outline->vertex_count, &body->hull);
}

carom_status carom_convex_create(carom_view points, size_t count, carom_shape **convex)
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
    if (status == CAROM_OK) status = build((convex_hull *)*convex, set.points, (uint32_t)count);
    carom_free(set.points);
    return crm_shape_finish(status, convex);
}

carom_status carom_convex_describe(const carom_shape *convex, carom_convex_info *info)
{
    TRY(crm_expect_type(convex, CAROM_CONVEX));
    REQUIRE(info);
    const hull *outline = &as_convex_hull(convex)->outline;
    *info = (carom_convex_info){.vertices = outline->vertices,
                                .faces = outline->faces,
                                .corners = outline->corners,
                                .vertex_count = outline->vertex_count,
                                .face_count = outline->face_count,
                                .dimension = (uint32_t)outline->dimension};
    return CAROM_OK;
}
