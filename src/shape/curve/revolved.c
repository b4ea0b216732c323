/* Making revolved shapes, and reading them back. */
#include "shape/curve/tube.h"

typedef struct profile {
    const carom_profile_row *rows;
    size_t count;
} profile;

/* The chord after a row. One that is out of range, or a step, has no length. */
static void chord_after(profile p, size_t row, double *length, double *slope)
{
    *length = row < p.count - 1 ? p.rows[row + 1].z - p.rows[row].z : 0;
    /* Steeper than this is a step for every purpose, and its products stay finite. */
    *slope = *length > 0 ? scalar_clamp((p.rows[row + 1].radius - p.rows[row].radius) / *length,
                                        -1e100, 1e100)
                         : 0;
}

/* The slope at one end of the chord after a row. Where a smooth run ends, it is that of the
 * parabola through the last three rows, held within what is monotone. */
static double slope_at(profile p, size_t row, bool at_top)
{
    double lengths[2], slopes[2];
    chord_after(p, row, &lengths[0], &slopes[0]);
    chord_after(p, at_top ? row + 1 : row - 1, &lengths[1], &slopes[1]);
    if (lengths[1] > 0) return crm_monotone_slope(lengths, slopes);
    chord_after(p, at_top ? row - 1 : row + 1, &lengths[1], &slopes[1]);
    if (lengths[1] == 0) return slopes[0];
    const double slope =
        slopes[0] + (slopes[0] - slopes[1]) * lengths[0] / (lengths[0] + lengths[1]);
    return scalar_clamp(slope, scalar_min(3 * slopes[0], 0), scalar_max(3 * slopes[0], 0));
}

/* Cut at its inflection, each part is convex or concave throughout. */
static carom_status add_piece(curve *body, const bezier *piece, double from)
{
    const ball *c = piece->control;
    const double early = c[0].radius - 2 * c[1].radius + c[2].radius;
    const double late = c[1].radius - 2 * c[2].radius + c[3].radius, t = early / (early - late);
    const double rounding = ROUNDINGS(32) * (c[0].radius + c[3].radius);
    if (!(t > 0 && t < 1) || scalar_min(fabs(early), fabs(late)) <= rounding)
        return crm_curve_add(body, piece, from, from + 1);
    bezier parts[2];
    bezier_split(piece, t, parts);
    TRY(crm_curve_add(body, &parts[0], from, from + t));
    return crm_curve_add(body, &parts[1], from + t, from + 1);
}

static carom_status build_body(curve *body, profile p)
{
    body->discs = true;
    for (size_t i = 0; i + 1 < p.count; i++) {
        const carom_profile_row low = p.rows[i], high = p.rows[i + 1];
        if (high.z < low.z)
            return FAIL(
                CAROM_INVALID_INPUT,
                "row %zu of the profile is lower than the one before; z must not fall, so a "
                "profile cannot have an undercut or a bore",
                i + 1);
        bezier piece = bezier_line((ball){{0, 0, low.z - p.rows[0].z}, low.radius},
                                   (ball){{0, 0, high.z - p.rows[0].z}, high.radius});
        if (high.z > low.z) {
            const double third = (high.z - low.z) / 3;
            piece.control[1].radius = scalar_max(low.radius + third * slope_at(p, i, false), 0);
            piece.control[2].radius = scalar_max(high.radius - third * slope_at(p, i, true), 0);
        }
        TRY(add_piece(body, &piece, (double)i));
    }
    return CAROM_OK;
}

static ball in_half_plane(ball disc)
{
    return (ball){{disc.radius, 0, disc.center.z}, 0};
}

static carom_status add_to_outline(curve *outline, bezier piece)
{
    if (vec3_equal(piece.control[0].center, piece.control[3].center) && outline->pieces.count > 0)
        return CAROM_OK;
    return LIST_PUSH(&outline->pieces, (curve_piece){piece, 0, 1});
}

static carom_status build_outline(curve *outline, const curve *body)
{
    const ball bottom = body->nodes[0].ends[0], top = body->nodes[0].ends[1];
    TRY(add_to_outline(outline, bezier_line((ball){bottom.center, 0}, in_half_plane(bottom))));
    for (size_t i = 0; i < body->pieces.count; i++) {
        bezier piece = body->pieces.items[i].shape;
        for (int k = 0; k < 4; k++) piece.control[k] = in_half_plane(piece.control[k]);
        TRY(add_to_outline(outline, piece));
    }
    TRY(add_to_outline(outline, bezier_line(in_half_plane(top), (ball){top.center, 0})));
    return crm_curve_finish(outline, vec3_splat(0));
}

static carom_status build(tube_shape *revolved)
{
    const profile p = {revolved->rows, revolved->row_count};
    TRY(build_body(&revolved->body, p));
    TRY(crm_tube_finish(revolved, vec3_of(0, 0, p.rows[0].z)));
    return build_outline(&revolved->outline, &revolved->body);
}

carom_status carom_revolved_create(carom_view rows, size_t count, carom_shape **revolved)
{
    REQUIRE(revolved);
    *revolved = NULL;
    if (count < 2 || count > CAROM_MAX_CURVE_PIECES)
        return FAIL(CAROM_INVALID_INPUT, "the profile needs 2 to %d rows, but has %zu",
                    CAROM_MAX_CURVE_PIECES, count);
    TRY(crm_tube_create(&crm_revolved_ops, rows, count, 2, "the profile's row", revolved));
    return crm_shape_finish(build((tube_shape *)*revolved), revolved);
}

carom_status carom_revolved_profile(const carom_shape *revolved, const carom_profile_row **rows,
                                    size_t *count)
{
    TRY(crm_expect_type(revolved, CAROM_REVOLVED));
    REQUIRE(rows);
    REQUIRE(count);
    *rows = as_tube(revolved)->rows;
    *count = as_tube(revolved)->row_count;
    return CAROM_OK;
}

double crm_radius_at(const curve *discs, const arc *part, double z)
{
    const bezier *piece = &part->hull;
    if (!is_stretch(part)) {
        uint32_t low = part->begin;
        for (uint32_t high = part->end - 1; low < high;) {
            const uint32_t middle = (low + high) / 2;
            if (discs->pieces.items[middle].shape.control[3].center.z < z)
                low = middle + 1;
            else
                high = middle;
        }
        piece = &discs->pieces.items[low].shape;
    }
    const ball first = piece->control[0], last = piece->control[3];
    const double height = last.center.z - first.center.z;
    if (height <= 0) return scalar_max(first.radius, last.radius);
    return bezier_at(piece, scalar_clamp((z - first.center.z) / height, 0, 1)).value.radius;
}
