/* The point of a compound that is nearest to a given one. */
#include "shape/compound.h"

typedef struct member_search {
    const compound_shape *compound;
    vec3 point;
    unsigned manner;
    nearest_point best;
    uint32_t member;
} member_search;

/* The least signed distance wins, so a depth is that in one part. Ties go to the earlier member. */
static carom_status keep_nearest(void *data, uint32_t index, double *reach)
{
    member_search *search = data;
    const compound_member *member = &search->compound->members[index];
    const point_probe seen = {untransform_point(&member->frame, search->point), *reach,
                              search->manner};
    const nearest_point found = crm_probe_point(member->shape, seen);
    if (found.distance > search->best.distance ||
        (found.distance == search->best.distance && index >= search->member))
        return CAROM_OK;
    search->best = (nearest_point){found.distance, transform_point(&member->frame, found.closest),
                                   transform_direction(&member->frame, found.gradient),
                                   member->part, found.triangle};
    search->member = index;
    *reach = scalar_clamp(found.distance * (1 + 0x1p-46), 0, *reach);
    return CAROM_OK;
}

nearest_point crm_compound_nearest(const compound_shape *compound, point_probe probe)
{
    member_search search = {compound, probe.point, probe.manner & PROBE_FIELD, nearest_none(), 0};
    (void)crm_aabb_tree_near(&compound->tree, (aabb){probe.point, probe.point}, &probe.reach,
                             keep_nearest, &search);
    return search.best;
}
