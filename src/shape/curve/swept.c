/* Making swept shapes, and reading them back. */
#include "shape/curve/tube.h"

static carom_status build(tube_shape *swept)
{
    const ball *control = swept->rows;
    const vec3 origin = control[0].center;
    for (size_t k = 0; 3 * k + 1 < swept->row_count; k++) {
        bezier piece;
        for (size_t i = 0; i < 4; i++)
            piece.control[i] =
                (ball){sub(control[3 * k + i].center, origin), control[3 * k + i].radius};
        TRY(crm_curve_add(&swept->body, &piece, (double)k, (double)k + 1));
    }
    return crm_tube_finish(swept, origin);
}

static carom_status check_piece_count(size_t pieces)
{
    if (pieces <= CAROM_MAX_CURVE_PIECES) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the swept shape has %zu pieces, but the limit is %d", pieces,
                CAROM_MAX_CURVE_PIECES);
}

carom_status carom_swept_create(carom_view control_points, size_t count, carom_shape **swept)
{
    REQUIRE(swept);
    *swept = NULL;
    if (count < 4 || count % 3 != 1)
        return FAIL(
            CAROM_INVALID_INPUT,
            "there are %zu control points, but k cubic pieces need 3k + 1: 4, 7, 10 and so on",
            count);
    TRY(check_piece_count(count / 3));
    TRY(crm_tube_create(&crm_swept_ops, control_points, count, 4, "control point", swept));
    return crm_shape_finish(build((tube_shape *)*swept), swept);
}

/* Chords are timed by the root of their length, which keeps a piece from looping (Yuksel, Schaefer
 * and Keyser, 2011). */
static double duration_of(ball from, ball to)
{
    const ball chord = ball_step(from, to, 1);
    return sqrt(norm(chord.center) + fabs(chord.radius));
}

/* The rate of change at a sphere: that of the parabola through it and its neighbours. */
static ball rate_at(const ball *spheres, size_t count, size_t i)
{
    const ball around[3] = {spheres[i - (i > 0)], spheres[i], spheres[i + (i + 1 < count)]};
    double durations[2], widenings[2];
    vec3 velocities[2];
    for (int k = 0; k < 2; k++) {
        durations[k] = duration_of(around[k], around[k + 1]);
        const ball rate = ball_step(around[k], around[k + 1], 1 / (durations[k] + TINY_LENGTH));
        velocities[k] = rate.center;
        widenings[k] = rate.radius;
    }
    const double late = durations[0] == 0   ? 1
                        : durations[1] == 0 ? 0
                                            : durations[0] / (durations[0] + durations[1]);
    return (ball){along(velocities[0], sub(velocities[1], velocities[0]), late),
                  crm_monotone_slope(durations, widenings)};
}

static carom_status interpolate(const ball *spheres, size_t count, carom_shape **swept)
{
    ball *control = NULL;
    TRY(ALLOCATE(control, 3 * count - 2));
    for (size_t i = 0; i < count; i++) {
        const ball own = control[3 * i] = spheres[i], rate = rate_at(spheres, count, i);
        for (size_t k = i - (i > 0); k <= i + 1 && k < count; k++) {
            const double step = (k < i ? -1 : 1) * duration_of(own, spheres[k]) / 3;
            control[2 * i + k] = (ball){along(own.center, rate.center, step),
                                        scalar_max(own.radius + step * rate.radius, 0)};
        }
    }
    const carom_status status =
        carom_swept_create(carom_view_f64(&control->center.x, 4), 3 * count - 2, swept);
    carom_free(control);
    return status;
}

carom_status carom_swept_through(carom_view spheres, size_t count, carom_shape **swept)
{
    REQUIRE(swept);
    *swept = NULL;
    if (count < 2)
        return FAIL(CAROM_INVALID_INPUT, "a swept shape needs at least 2 spheres, but has %zu",
                    count);
    TRY(check_piece_count(count - 1));
    carom_shape *given = NULL;
    TRY(crm_tube_create(&crm_swept_ops, spheres, count, 4, "sphere", &given));
    const carom_status status = interpolate(as_tube(given)->rows, count, swept);
    carom_shape_release(given);
    return status;
}

carom_status carom_swept_control_points(const carom_shape *swept, const carom_ball **control_points,
                                        size_t *count)
{
    TRY(crm_expect_type(swept, CAROM_SWEPT));
    REQUIRE(control_points);
    REQUIRE(count);
    *control_points = as_tube(swept)->rows;
    *count = as_tube(swept)->row_count;
    return CAROM_OK;
}

carom_status carom_swept_sphere_at(const carom_shape *swept, double u, carom_ball *sphere)
{
    TRY(crm_expect_type(swept, CAROM_SWEPT));
    REQUIRE(sphere);
    const size_t pieces = as_tube(swept)->row_count / 3;
    if (!(u >= 0 && u <= (double)pieces))
        return FAIL(CAROM_INVALID_INPUT, "u is %g, but must be from 0 to %zu", u, pieces);
    const size_t k = u < (double)pieces ? (size_t)u : pieces - 1;
    bezier piece;
    memcpy(&piece, (const ball *)as_tube(swept)->rows + 3 * k, sizeof piece);
    *sphere = bezier_at(&piece, u - (double)k).value;
    return CAROM_OK;
}
