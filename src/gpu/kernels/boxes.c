#include "gpu/kernels/boxes.h"

#include "base/view.h"
#include "gpu_threads.h"

HOST_DEVICE static aabb given_box(const box_job *job, uint32_t item)
{
    return (aabb){view_vector(job->lower, item), view_vector(job->upper, item)};
}

/* The origin lies among most of the boxes, so that a few strays do not cost the rest their digits.
 */
HOST_DEVICE static void find_box_origin(const box_job *job, uint32_t only)
{
    vec3 samples[3];
    for (uint32_t i = 0; i < 3; i++)
        samples[i] =
            aabb_finite_part(given_box(job, (uint32_t)((2 * i + 1) * (uint64_t)job->count / 6)))
                .lower;
    job->origin[only] = median_of(samples[0], samples[1], samples[2]);
}

HOST_DEVICE static void round_box(const box_job *job, uint32_t item)
{
    const aabb box = given_box(job, item);
    if (!aabb_is_valid(box)) *job->for_cpu = 1;
    const vec3 lower = sub(box.lower, *job->origin), upper = sub(box.upper, *job->origin);
    tree_box made = {.link = item};
    for (int axis = 0; axis < 3; axis++) {
        made.lower[axis] =
            (float)scalar_clamp(coordinate(lower, axis), -FARTHEST_FLOAT, FARTHEST_FLOAT);
        made.upper[axis] =
            (float)scalar_clamp(coordinate(upper, axis), -FARTHEST_FLOAT, FARTHEST_FLOAT);
    }
    job->boxes[item] = made;
}

HOST_DEVICE static bool has_tie(const tree_box *a, const tree_box *b)
{
    bool tie = false;
    for (int axis = 0; axis < 3; axis++)
        tie |= (a->lower[axis] == b->upper[axis]) | (b->lower[axis] == a->upper[axis]);
    return tie;
}

HOST_DEVICE static carom_index_pair ordered_pair(uint32_t a, uint32_t b)
{
    return (carom_index_pair){a < b ? a : b, a < b ? b : a};
}

/* Pairs a leaf with the later ones, and counts those. Without `pairs`, it keeps the first few. */
LANE_INLINE uint32_t seek_partners(const box_job *job, uint32_t place, carom_index_pair *pairs)
{
    const tree_box own = job->nodes[leaf_node(place)];
    moving_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.lower[0][axis] = own.lower[axis];
        box.upper[0][axis] = own.upper[axis];
    }
    uint32_t found = 0, false_ties = 0;
    for (uint32_t at = own.rope; at != END_OF_TREE;) {
        tree_box seen;
        if (!visit_node(job->nodes, 1, 1, &box, &at, &seen)) continue;
        if (has_tie(&own, &seen) &&
            !aabb_overlap(given_box(job, own.link), given_box(job, seen.link))) {
            if (++false_ties <= MOST_FALSE_TIES) continue;
            *job->for_cpu = 1;
            break;
        }
        if (pairs)
            pairs[found] = ordered_pair(own.link, seen.link);
        else if (found < KEPT_PARTNERS)
            job->partners[(size_t)found * job->count + place] = seen.link;
        found++;
    }
    return found;
}

HOST_DEVICE static void count_box_pairs(const box_job *job, uint32_t place)
{
    job->starts[place] = *job->for_cpu ? 0 : seek_partners(job, place, NULL);
}

HOST_DEVICE static void write_box_pairs(const box_job *job, uint32_t place)
{
    const uint64_t start = job->starts[place], count = job->starts[place + 1] - start;
    if (count > KEPT_PARTNERS) {
        (void)seek_partners(job, place, job->pairs + start);
        return;
    }
    const uint32_t own = job->nodes[leaf_node(place)].link;
    for (uint32_t i = 0; i < count; i++)
        job->pairs[start + i] = ordered_pair(own, job->partners[(size_t)i * job->count + place]);
}

HOST_DEVICE static void copy_box(const box_copy_job *job, uint32_t item)
{
    job->boxes[item] = (aabb){view_vector(job->lower, item), view_vector(job->upper, item)};
}

GPU_KERNEL(crm_find_box_origin, box_job, find_box_origin, 64)
GPU_KERNEL(crm_round_boxes, box_job, round_box, 64)
GPU_KERNEL(crm_count_box_pairs, box_job, count_box_pairs, 40)
GPU_KERNEL(crm_write_box_pairs, box_job, write_box_pairs, 40)
GPU_KERNEL(crm_copy_boxes, box_copy_job, copy_box, 64)
