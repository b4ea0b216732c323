/* Triangles that look like a tube. */
#include "shape/curve/tube.h"

/* A part of a chord's square: a slope that is too short to steer a ring by. */
static const double STALLED = 1e-6;

/* The cosine of a turn in a profile that is drawn as an edge. */
static const double SHARP = 0.8;

enum { MANY_PIECES = 100 };

carom_status crm_revolved_tessellate(const carom_shape *shape, tessellation *out)
{
    const curve *profile = &as_tube(shape)->outline;
    vec3 heading = vec3_splat(0);
    for (size_t i = 0; i < profile->pieces.count; i++) {
        const bezier *piece = &profile->pieces.items[i].shape;
        const vec3 from = piece->control[0].center, to = piece->control[3].center;
        const vec3 way = unit_or(sub(to, from), heading);
        if (dot(way, heading) < SHARP) TRY(crm_draw_level_ring(out, from.x, from.z, false));
        for (uint32_t k = 1; k < out->along && profile->pieces.count < MANY_PIECES; k++) {
            const vec3 between = bezier_at(piece, (double)k / out->along).value.center;
            TRY(crm_draw_level_ring(out, between.x, between.z, true));
        }
        TRY(crm_draw_level_ring(out, to.x, to.z, true));
        heading = way;
    }
    return CAROM_OK;
}

/* Each ring is where a ball touches the envelope. Balls close the ends and the corners. */
carom_status crm_swept_tessellate(const carom_shape *shape, tessellation *out)
{
    const curve *chain = &as_tube(shape)->body;
    vec3 heading = vec3_splat(0), axes[3];
    frame_around(vec3_of(0, 0, 1), axes);
    for (size_t i = 0; i < chain->pieces.count; i++) {
        const bezier *piece = &chain->pieces.items[i].shape;
        const ball chord = ball_step(piece->control[0], piece->control[3], 1);
        const bool joined = dot(unit_or(chord.center, heading), heading) >= SHARP;
        if (!joined)
            TRY(crm_draw_ovoid(out, piece->control[0].center,
                               vec3_splat(0.999 * piece->control[0].radius), 0));
        for (uint32_t k = joined; k <= out->along; k++) {
            const bezier_point at = bezier_at(piece, (double)k / out->along);
            const ball slope =
                squared(at.slope.center) > STALLED * squared(chord.center) ? at.slope : chord;
            const vec3 last = axes[0];
            frame_around(heading = unit_or(slope.center, axes[2]), axes);
            axes[0] = unit_or(along(last, heading, -dot(last, heading)), axes[0]);
            const double lean =
                scalar_clamp(slope.radius / (norm(slope.center) + TINY_DIVISOR), -1, 1);
            const vec3 u = scaled(axes[0], at.value.radius * sqrt(1 - lean * lean));
            TRY(crm_draw_ring(out, along(at.value.center, heading, -at.value.radius * lean), u,
                              cross(heading, u), k > 0));
        }
    }
    const ball end = chain->pieces.items[chain->pieces.count - 1].shape.control[3];
    return crm_draw_ovoid(out, end.center, vec3_splat(0.999 * end.radius), 0);
}
