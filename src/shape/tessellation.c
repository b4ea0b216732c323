#include "shape/tessellation.h"

#include "math/trigonometry.h"
#include "shape/ops.h"

enum { FACETS_AROUND = 48 };

carom_status crm_tessellate(const carom_shape *shape, tessellation *out)
{
    *out = (tessellation){.frame = transform_identity(), .around = FACETS_AROUND, .along = 2};
    return shape->ops->tessellate(shape, out);
}

carom_status crm_draw_vertex(tessellation *out, vec3 point)
{
    return LIST_PUSH(&out->vertices, transform_point(&out->frame, point));
}

carom_status crm_draw_triangle(tessellation *out, uint32_t a, uint32_t b, uint32_t c)
{
    TRY(LIST_PUSH(&out->corners, a));
    TRY(LIST_PUSH(&out->corners, b));
    return LIST_PUSH(&out->corners, c);
}

carom_status crm_draw_quad(tessellation *out, vec3 centre, vec3 u, vec3 v)
{
    const uint32_t first = (uint32_t)out->vertices.count;
    for (int i = 0; i < 4; i++)
        TRY(crm_draw_vertex(out,
                            along(along(centre, u, i == 1 || i == 2 ? 1 : -1), v, i < 2 ? -1 : 1)));
    TRY(crm_draw_triangle(out, first, first + 1, first + 2));
    return crm_draw_triangle(out, first, first + 2, first + 3);
}

carom_status crm_draw_ring(tessellation *out, vec3 centre, vec3 u, vec3 v, bool joined)
{
    const uint32_t first = (uint32_t)out->vertices.count, n = out->around;
    for (uint32_t i = 0; i < n; i++) {
        const circle_point at = crm_circle_point(2 * PI * i / n);
        const uint32_t here = first + i, next = first + (i + 1) % n;
        TRY(crm_draw_vertex(out, along(along(centre, u, at.cosine), v, at.sine)));
        if (joined) TRY(crm_draw_triangle(out, here - n, next - n, next));
        if (joined) TRY(crm_draw_triangle(out, here - n, next, here));
    }
    return CAROM_OK;
}

carom_status crm_draw_level_ring(tessellation *out, double radius, double z, bool joined)
{
    return crm_draw_ring(out, vec3_of(0, 0, z), vec3_of(radius, 0, 0), vec3_of(0, radius, 0),
                         joined);
}

carom_status crm_draw_ovoid(tessellation *out, vec3 centre, vec3 radii, double stretch)
{
    const uint32_t half = out->around / 4;
    for (uint32_t i = 0; i <= 2 * half + 1; i++) {
        if (i == half && stretch == 0) continue;
        const circle_point at = crm_circle_point(PI / 2 * (i > half ? i - 1 : i) / half);
        const double z = (i > half ? stretch : -stretch) - radii.z * at.cosine;
        TRY(crm_draw_ring(out, add(centre, vec3_of(0, 0, z)), vec3_of(radii.x * at.sine, 0, 0),
                          vec3_of(0, radii.y * at.sine, 0), i > 0));
    }
    return CAROM_OK;
}

carom_status crm_draw_frustum(tessellation *out, double bottom, double top, double half)
{
    const double profile[4][2] = {{0, -half}, {bottom, -half}, {top, half}, {0, half}};
    for (int i = 0; i < 6; i++)
        TRY(crm_draw_level_ring(out, profile[(i + 1) / 2][0], profile[(i + 1) / 2][1], i % 2));
    return CAROM_OK;
}
