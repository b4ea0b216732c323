/* The end or the side of a piece of a tube that leads in some direction. */
#include "shape/curve/tube.h"

enum { NAMES_PER_JOINT = 64 };

/* The direction out of the side of a straight piece of balls that is nearest to a given one. */
static vec3 flank_normal(ball chord, vec3 direction)
{
    const vec3 axis = unit_or(chord.center, direction);
    const double lean = scalar_clamp(-chord.radius / (norm(chord.center) + TINY_DIVISOR), -1, 1);
    const vec3 across = unit_or(along(direction, axis, -dot(direction, axis)), direction);
    return along(scaled(axis, lean), across, sqrt(1 - lean * lean));
}

/* A flat end, or the line along a straight side. A curved piece has only its nearest point, which
 * its patch finds anyway. */
void crm_tube_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made)
{
    const tube_shape *tube = as_tube(shape);
    const curve *body = &tube->body;
    const arc own = crm_arc_of(body, piece);
    const ball ends[2] = {own.hull.control[0], own.hull.control[3]};
    const ball chord = ball_step(ends[0], ends[1], 1);
    const double spread = spread_along(body, direction),
                 length = norm(chord.center) + fabs(chord.radius);
    const double rise = fabs(dot(chord.center, direction) + chord.radius * spread);
    const bool upwards = direction.z > 0, is_step = chord.center.z == 0;
    if (body->discs &&
        (is_step || (piece == (upwards ? body->pieces.count - 1 : 0) && spread * length <= rise))) {
        crm_disc_face(is_step ? scalar_max(ends[0].radius, ends[1].radius) : ends[upwards].radius,
                      ends[upwards].center.z, made);
    } else if (crm_arc_stray(body, &own) <= CURVE_TOLERANCE * tube->shape.radius) {
        const vec3 way = body->discs ? direction : flank_normal(chord, direction);
        for (uint32_t i = 0; i < 2 && rise < 0.5 * length; i++) {
            made->roundness[i] = ends[i].radius;
            add_face_corner(made, edge_along(body, ends[i], way), SIDE_NAME + i * NAMES_PER_JOINT);
        }
    }
    for (unsigned i = 0; i < made->count; i++) made->names[i] += piece * NAMES_PER_JOINT;
}
