/* The surface of one member, the guest, inside another, the host. Points are in the host's frame.
 */
#ifndef CAROM_QUERY_PENETRATION_INTRUSION_H
#define CAROM_QUERY_PENETRATION_INTRUSION_H

#include "base/memory.h"
#include "query/members.h"
#include "query/penetration/deepest.h"
#include "shape/nearest.h"

enum { MAX_FRAGMENT_CORNERS = 18 };

/* A convex part of one of the guest's faces. */
typedef struct fragment {
    vec3 corners[MAX_FRAGMENT_CORNERS];
    unsigned count;
    size_t begin, end; /* In `suspects`: the host's triangles that may still pass through it. */
} fragment;

typedef struct intrusion {
    depth_search *search;
    const member_pair *members;
    const carom_shape *guest, *host;
    bool host_is_a;
    transform guest_to_host, host_to_whole;
    double error;
    double rounding; /* Points are on the guest's core, and so this deep in it. */
    vec3 outward;    /* Of the guest's face that is being searched; zero if it has no inside. */

    /* Scratch for crm_search_face(). */
    LIST(fragment) fragments;
    LIST(uint32_t) suspects;
    size_t work_left;
} intrusion;

/* How deep in the host a point of the guest must be to matter. */
static inline double host_depth_of_interest(const intrusion *in)
{
    return scalar_max(depth_of_interest(in->search) - in->rounding, in->search->accuracy);
}

/* Measures a point of the guest's surface, and notes it. */
nearest_point crm_sample_depth(intrusion *in, vec3 point);

/* Searches a triangle of the guest's surface, given a host that is a solid mesh. */
carom_status crm_search_face(intrusion *in, const vec3 corners[3]);

/* Searches along the curve of a guest that is a tube, given such a host. */
void crm_search_tube(intrusion *in);

#endif
