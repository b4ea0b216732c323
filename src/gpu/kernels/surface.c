#include "gpu/kernels/surface.h"

#include "base/view.h"
#include "gpu_threads.h"
#include "primitive/impact_filter.h"

HOST_DEVICE static void read_path(const move_job *job, uint32_t vertex)
{
    const vertex_path path = {view_vector(job->before, vertex), 0, view_vector(job->after, vertex),
                              0};
    if (!vec3_in_range(path.before) || !vec3_in_range(path.after))
        gpu_lower(job->first_invalid, 2 * (uint64_t)vertex + vec3_in_range(path.before));
    if (vertex < job->path_count) job->paths[vertex] = path;
}

HOST_DEVICE static void find_surface_origin(const move_job *job, uint32_t only)
{
    job->span[only] = (surface_span){origin_among(job->features, job->feature_count, job->paths),
                                     key_of_number(-LEAST_SPAN)};
}

HOST_DEVICE static void span_vertex(const move_job *job, uint32_t item)
{
    const vertex_path *path = &job->paths[job->features[item].vertices[0]];
    gpu_lower(&job->span->nearness, key_of_number(-farthest_on_path(path, job->span->origin)));
}

/* Holds a feature up to `horizon` and grown by `reach`, in a surface's floats. Each side is cut off
 * where it is out of that surface's sight. */
HOST_DEVICE static moving_box box_of_feature(const feature *own, const vertex_path *paths,
                                             const surface_span *span, double reach, double horizon)
{
    const double scale = 1 / power_of_two_above(-number_of_key(span->nearness));
    aabb ends[2] = {aabb_empty(), aabb_empty()};
    for (int k = 0; k < 3; k++) {
        ends[0] = aabb_with(ends[0], sub(paths[own->vertices[k]].before, span->origin));
        ends[1] = aabb_with(ends[1], sub(paths[own->vertices[k]].after, span->origin));
    }
    moving_box box;
    for (int i = 0; i < 12; i++) {
        const int axis = i % 3, end = i / 6;
        const bool upper = i % 6 >= 3;
        const double share = end * horizon;
        const double first = (1 - share) * coordinate(upper ? ends[0].upper : ends[0].lower, axis);
        const double last = share * coordinate(upper ? ends[1].upper : ends[1].lower, axis);
        const double growth = reach + BOX_SLACK * (fabs(first) + fabs(last) + reach);
        const double side = (first + last + (upper ? growth : -growth)) * scale;
        (upper ? box.upper : box.lower)[end][axis] = (float)scalar_clamp(
            side + (upper ? LEAST_SLACK : -LEAST_SLACK), -OUT_OF_SIGHT, OUT_OF_SIGHT);
    }
    return box;
}

HOST_DEVICE static void box_feature(const move_job *job, uint32_t item)
{
    const moving_box box = box_of_feature(&job->features[item], job->paths, job->span, 0, 1);
    for (int end = 0; end < 2; end++) {
        tree_box made = {.link = item};
        for (int axis = 0; axis < 3; axis++) {
            made.lower[axis] = box.lower[end][axis];
            made.upper[axis] = box.upper[end][axis];
        }
        job->boxes[2 * (size_t)item + (size_t)end] = made;
    }
}

HOST_DEVICE static bool may_pair(const feature_pairing *pairing, const feature *a, const feature *b)
{
    bool neighbours = false;
    for (int k = 0; k < 9; k++) neighbours |= a->vertices[k / 3] == b->vertices[k % 3];
    return !(neighbours && pairing->within) && filters_allow(pairing, a, b);
}

/* The threads of a warp walk until each has a pair, and then run the long filter together. */
HOST_DEVICE static void seek_feature(const sweep_job *job, uint32_t item)
{
    const feature_pairing pairing = job->pairings[job->pairing];
    const feature *firsts = pairing.sets[0]->features.items;
    const feature *seconds = pairing.sets[1]->features.items;
    const bool one_set = pairing.sets[0] == pairing.sets[1];
    const tree_box leaf = job->trees[0][2 * (size_t)leaf_node(item * job->stride)];
    const feature own = firsts[leaf.link];
    const float horizon = float_horizon(job->horizon);
    const moving_box box = box_of_feature(&own, pairing.surfaces[0]->vertices.paths, job->span,
                                          job->thickness, horizon);
    uint32_t at = one_set ? leaf.rope : root_node((uint32_t)pairing.sets[1]->features.count);
    for (;;) {
        tree_box seen;
        bool found = false;
        while (!found && at != END_OF_TREE)
            found = visit_node(job->trees[1], 2, horizon, &box, &at, &seen) &&
                    may_pair(&pairing, &own, &seconds[seen.link]);
        if (!found) return;
        /* The order within a pair must not depend on the shape of the tree. */
        const bool turned = one_set && seen.link < leaf.link;
        const suspect both = {job->pairing, turned ? seen.link : leaf.link,
                              turned ? leaf.link : seen.link};
        const moving_pair pair =
            moving_pair_of(&pairing, &firsts[both.first], &seconds[both.second]);
        if (pair_proved_apart(&pair, job->thickness, job->horizon)) continue;
        const uint64_t place = gpu_count(&job->tally->suspects);
        if (place < job->suspect_room) job->suspects[place] = both;
    }
}

/* The horizon changes no time, so the race to lower it cannot change the first impact. */
HOST_DEVICE static void sweep_suspect(const sweep_job *job, uint32_t item)
{
    const suspect both = job->suspects[item];
    const feature_pairing *pairing = &job->pairings[both.pairing];
    const feature *first = &pairing->sets[0]->features.items[both.first];
    const feature *second = &pairing->sets[1]->features.items[both.second];
    const moving_pair pair = moving_pair_of(pairing, first, second);
    feature_impact impact;
    if (!crm_feature_impact(&pair, job->thickness, number_of_key(gpu_latest(&job->tally->horizon)),
                            &impact))
        return;
    if (job->first_only) gpu_lower(&job->tally->horizon, key_of_number(impact.time));
    job->impacts[gpu_count(&job->tally->impacts)] = crm_describe_features(
        &pair, &impact, (pair_names){first, second, pairing->within, pairing->exchanged, false});
}

HOST_DEVICE static const carom_feature_pair *impact_in_order(const listing_job *job, uint32_t place)
{
    return &job->impacts[job->order.values[0][place]];
}

HOST_DEVICE static void key_impact(const listing_job *job, uint32_t place)
{
    if (job->key == BY_MINOR_KEY) job->order.values[0][place] = place;
    const carom_feature_pair *own = impact_in_order(job, place);
    job->order.keys[0][place] = job->key == BY_MINOR_KEY   ? minor_key(own)
                                : job->key == BY_MAJOR_KEY ? major_key(own)
                                                           : key_of_number(own->time);
}

HOST_DEVICE static bool repeats_last(const listing_job *job, uint32_t place)
{
    return place > 0 && place < job->count &&
           job->order.keys[0][place] == job->order.keys[0][place - 1] &&
           crm_compare_features(impact_in_order(job, place), impact_in_order(job, place - 1)) == 0;
}

HOST_DEVICE static void mark_distinct(const listing_job *job, uint32_t place)
{
    job->places[place] = place < job->count && !repeats_last(job, place);
}

HOST_DEVICE static void list_impact(const listing_job *job, uint32_t place)
{
    if (repeats_last(job, place)) return;
    const carom_feature_pair *best = impact_in_order(job, place);
    for (uint32_t next = place + 1; repeats_last(job, next); next++)
        if (crm_is_better_pair(impact_in_order(job, next), best)) best = impact_in_order(job, next);
    job->list[job->places[place]] = *best;
}

#ifndef SEEK_REGISTERS
#define SEEK_REGISTERS 168
#endif
GPU_KERNEL(crm_read_paths, move_job, read_path, 64)
GPU_KERNEL(crm_find_surface_origin, move_job, find_surface_origin, 64)
GPU_KERNEL(crm_span_vertices, move_job, span_vertex, 64)
GPU_KERNEL(crm_box_features, move_job, box_feature, 128)
GPU_KERNEL(crm_seek_features, sweep_job, seek_feature, SEEK_REGISTERS)
GPU_KERNEL(crm_sweep_suspects, sweep_job, sweep_suspect, 255)
GPU_KERNEL(crm_key_impacts, listing_job, key_impact, 64)
GPU_KERNEL(crm_mark_distinct, listing_job, mark_distinct, 64)
GPU_KERNEL(crm_list_impacts, listing_job, list_impact, 64)
