#include "shape/curve/tube.h"

#include "base/view.h"

static carom_status read_rows(tube_shape *tube, carom_view view, int columns, const char *row_name)
{
    double *rows = tube->rows = crm_allocate(tube->row_count, (size_t)columns * sizeof *rows);
    if (!rows) return CAROM_OUT_OF_MEMORY;
    for (size_t i = 0; i < tube->row_count; i++) {
        double *row = rows + i * (size_t)columns;
        view_read(view, i, columns, row);
        for (int k = 0; k < columns; k++)
            if (!(fabs(row[k]) <= CAROM_MAX_LENGTH))
                return FAIL(CAROM_INVALID_INPUT, "%s %zu is not finite, or is beyond %g", row_name,
                            i, CAROM_MAX_LENGTH);
        if (row[columns - 1] < 0)
            return FAIL(CAROM_INVALID_INPUT, "%s %zu has a negative radius", row_name, i);
    }
    return CAROM_OK;
}

carom_status crm_tube_create(const shape_ops *ops, carom_view rows, size_t count, int columns,
                             const char *row_name, carom_shape **shape)
{
    TRY(view_check(rows, count, "rows"));
    TRY(crm_shape_create(ops, sizeof(tube_shape), shape));
    ((tube_shape *)*shape)->row_count = count;
    return crm_shape_finish(read_rows((tube_shape *)*shape, rows, columns, row_name), shape);
}

carom_status crm_tube_finish(tube_shape *tube, vec3 origin)
{
    carom_shape *shape = &tube->shape;
    curve *body = &tube->body;
    transform frame = transform_identity();
    frame.origin = origin;
    TRY(crm_curve_finish(body, vec3_splat(0)));
    TRY(crm_shape_set_bounds(shape, crm_shape_tight_box(shape, &frame)));
    TRY(crm_curve_finish(body, sub(origin, shape->centre)));

    for (size_t i = 0; i < 4 * body->pieces.count; i++) {
        const ball own = body->pieces.items[i / 4].shape.control[i % 4];
        shape->radius = scalar_max(shape->radius, norm(edge_along(body, own, own.center)));
        tube->thickness = scalar_max(tube->thickness, own.radius);
    }
    if (body->discs) tube->thickness = scalar_min(tube->thickness, aabb_sides(shape->bounds).z / 2);
    shape->radius *= 1 + ROUNDINGS(32);
    /* For the cuts, and for bounds that were rounded where they lie. */
    shape->slack =
        ROUNDINGS(128) * shape->radius + ROUNDINGS(2) * largest(magnitudes(shape->centre));
    shape->curved = shape->searched = true;
    return CAROM_OK;
}

/* A weighted harmonic mean (Fritsch and Butland, 1984). */
double crm_monotone_slope(const double lengths[2], const double slopes[2])
{
    if (lengths[0] == 0 || lengths[1] == 0) return slopes[lengths[0] == 0];
    if (!(slopes[0] > 0 ? slopes[1] > 0 : slopes[0] < 0 && slopes[1] < 0)) return 0;
    const double early = lengths[0] + 2 * lengths[1], late = 2 * lengths[0] + lengths[1];
    return (early + late) / (early / slopes[0] + late / slopes[1]);
}
