/* The curve of a tube inside a solid mesh. Where the curve is outside, the mesh's triangles have
 * already shown how deep the tube is. */
#include "query/penetration/intrusion.h"
#include "shape/curve/tube.h"

enum { MOST_HALVINGS = 10 };

static void sample_arc(intrusion *in, const arc *part, int halvings)
{
    const curve *body = &as_tube(in->guest)->body;
    if (is_stretch(part)) {
        const ball own = bezier_at(&part->hull, 0.5).value;
        const double length = bezier_spread(&part->hull, own.center);
        const double widest = bezier_reach(&part->hull, vec3_splat(0), 1);
        in->rounding =
            body->discs ? -crm_shape_nearest(in->guest, own.center).distance : own.radius;
        const double distance =
            crm_sample_depth(in, transform_point(&in->guest_to_host, own.center)).distance;
        const double most = length + scalar_min(widest, in->rounding + length) - distance;
        if (distance > length || most <= depth_of_interest(in->search) || halvings == MOST_HALVINGS)
            return;
    } else {
        const ball around = crm_ball_around_arc(part);
        const vec3 centre = transform_point(&in->guest_to_host, around.center);
        if (crm_probe_point(in->host, (point_probe){centre, around.radius, PROBE_SIGNED}).distance >
            around.radius)
            return;
    }
    arc halves[2];
    crm_halve_arc(body, part, halves);
    for (int i = 0; i < 2 && !in->search->unfinished; i++)
        sample_arc(in, &halves[i], halvings + is_stretch(part));
}

void crm_search_tube(intrusion *in)
{
    const arc whole = crm_arc_of(&as_tube(in->guest)->body, CAROM_NO_INDEX);
    sample_arc(in, &whole, 0);
}
