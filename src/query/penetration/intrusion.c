/* Samples of the depth at single points. */
#include "query/penetration/intrusion.h"

#include "shape/mesh/mesh.h"

void crm_note_depth(depth_search *search, double depth, vec3 place, vec3 direction)
{
    const bool deeper = depth > search->depth;
    if (!deeper && depth < 0.5 * search->depth - search->accuracy) return;
    const vec3 lead = deeper ? search->direction : direction;
    if (deeper) {
        search->depth = depth;
        search->place = place;
        search->direction = direction;
    }
    bool known = squared(lead) == 0 || dot(lead, search->direction) > 0.9999;
    for (unsigned i = 0; i < search->lead_count && i < MAX_LEADS; i++)
        known |= dot(lead, search->leads[i]) > 0.99;
    if (!known) search->leads[search->lead_count++ % MAX_LEADS] = lead;
}

static void note(const intrusion *in, double depth, vec3 point, vec3 out_of_host)
{
    const double give =
        in->host->kind == KIND_MESH && as_mesh(in->host)->sources ? in->host->blur : 0;
    crm_note_depth(in->search, depth - give - 3 * in->error,
                   transform_point(&in->host_to_whole, point),
                   transform_direction(&in->host_to_whole,
                                       in->host_is_a ? out_of_host : negated(out_of_host)));
}

/* Where both surfaces face the same way, as those of a duplicated part do, there is overlap behind
 * them even though neither enters the other. */
static void sound_beneath(const intrusion *in, vec3 point)
{
    in->search->look_inside = true;
    for (int doublings = 1; doublings < 64; doublings++) {
        const double before = in->search->depth;
        const vec3 below = along(point, in->outward, -scalar_max(before, 2 * in->search->accuracy));
        const nearest_point host = crm_shape_nearest(in->host, below);
        if (host.distance >= 0) return;
        const nearest_point guest =
            crm_shape_nearest(in->guest, untransform_point(&in->guest_to_host, below));
        note(in, -host.distance - guest.distance, below, host.gradient);
        if (in->search->depth <= 1.1 * before) return;
    }
}

nearest_point crm_sample_depth(intrusion *in, vec3 point)
{
    in->search->unfinished |= in->search->samples_left-- == 0;
    const nearest_point host = crm_shape_nearest(in->host, point);
    note(in, in->rounding - host.distance, point, host.gradient);
    if (host.distance <= in->search->accuracy && dot(host.gradient, in->outward) > 0.5)
        sound_beneath(in, point);
    return host;
}
