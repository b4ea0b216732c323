#include "gpu/kernels/tree.h"

#include "base/sort.h"
#include "gpu/kernels/morton.h"
#include "gpu_threads.h"

HOST_DEVICE static tree_box box_of_item(const tree_job *job, uint32_t item, int end)
{
    return job->boxes[(size_t)item * (size_t)job->ends + (size_t)end];
}

/* Twice the centre, at the start of any step. */
HOST_DEVICE static float centre_along(const tree_box *box, int axis)
{
    return box->lower[axis] + box->upper[axis];
}

HOST_DEVICE static void add_to_bounds(run_bounds *bounds, tree_box box)
{
    for (int axis = 0; axis < 3; axis++) {
        gpu_lower(&bounds->least[axis], key_of_number(centre_along(&box, axis)));
        gpu_lower(&bounds->least[3 + axis], key_of_number(-centre_along(&box, axis)));
    }
}

HOST_DEVICE static void bound_sample(const tree_job *job, uint32_t sample)
{
    const uint32_t golden_step = sample * 0x9e3779b9U; /* Falls in with no lattice. */
    add_to_bounds(job->bounds,
                  box_of_item(job, (uint32_t)((uint64_t)golden_step * job->count >> 32), 0));
}

/* Where the run of equal keys begins that holds a place. */
HOST_DEVICE static uint32_t start_of_run(const uint64_t *keys, uint32_t place)
{
    uint32_t low = 0, high = place;
    if (place == 0 || keys[place - 1] != keys[place]) return place;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (keys[middle] == keys[place])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

HOST_DEVICE static bool starts_crowd(const tree_job *job, uint32_t place)
{
    const uint64_t *keys = job->order.keys[0];
    return job->count - place > CROWD && keys[place] == keys[place + CROWD];
}

HOST_DEVICE static void bound_crowd(const tree_job *job, uint32_t place)
{
    const uint32_t start = start_of_run(job->order.keys[0], place);
    if (starts_crowd(job, start))
        add_to_bounds(&job->bounds[start / CROWD],
                      box_of_item(job, job->order.values[0][place], 0));
}

/* Two bits for the size of a box beside the bounds, then its place in them. */
HOST_DEVICE static uint32_t code_within(const run_bounds *bounds, tree_box box)
{
    float low[3], place[3], extent = 0, size = 0;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (float)number_of_key(bounds->least[axis]);
        extent = fmaxf(extent, (float)-number_of_key(bounds->least[3 + axis]) - low[axis]);
        size = fmaxf(size, 2 * (box.upper[axis] - box.lower[axis]));
    }
    for (int axis = 0; axis < 3; axis++)
        place[axis] = extent > 0 ? (centre_along(&box, axis) - low[axis]) / extent : 0;
    const int grade = (32 * size > extent) + (8 * size > extent) + (2 * size > extent);
    return (uint32_t)grade << 30 | morton_code(place);
}

/* Writes to the second array of keys, since other threads still read the first. */
HOST_DEVICE static void key_box(const tree_job *job, uint32_t place)
{
    if (job->round == 0) {
        job->order.values[0][place] = place;
        job->order.keys[1][place] = code_within(job->bounds, box_of_item(job, place, 0));
        return;
    }
    const uint32_t start = start_of_run(job->order.keys[0], place);
    const uint32_t code = starts_crowd(job, start)
                              ? code_within(&job->bounds[start / CROWD],
                                            box_of_item(job, job->order.values[0][place], 0))
                              : 0;
    job->order.keys[1][place] = pair_key(start, code);
}

HOST_DEVICE static void find_split(const tree_job *job, uint32_t place)
{
    const uint64_t *keys = job->order.keys[0];
    if (job->round > 0 && job->heights[place] != 0) return;
    const uint32_t change = (uint32_t)(keys[place] ^ keys[place + 1]);
    job->heights[place] =
        (uint16_t)(change ? 32 * (unsigned)(MAX_SORTS - job->round) + highest_bit(change) : 0);
    if (!starts_crowd(job, place)) return;
    /* No key can part boxes that have one centre. */
    const tree_box own = box_of_item(job, job->order.values[0][place], 0);
    const tree_box next = box_of_item(job, job->order.values[0][place + 1], 0);
    for (int axis = 0; axis < 3; axis++)
        if (centre_along(&own, axis) != centre_along(&next, axis)) *job->crowded = true;
}

/* The highest split in a range of places is its branch's. Places that no key parts are halved. */
HOST_DEVICE static unsigned height_after(const tree_job *job, uint32_t place)
{
    if (place >= job->count - 1) return UINT16_MAX; /* Also for the place before the first. */
    return job->heights[place] ? job->heights[place] : highest_bit(place ^ (place + 1));
}

/* A branch is numbered by the end of its range that lies at its parent's split. */
HOST_DEVICE static uint32_t node_of_range(uint32_t first, uint32_t last, bool is_left_child)
{
    return first == last ? leaf_node(first) : 2 * (is_left_child ? last : first);
}

HOST_DEVICE static uint32_t rope_after(const tree_job *job, uint32_t last)
{
    if (last == job->count - 1) return END_OF_TREE;
    const bool alone = height_after(job, last + 1) > height_after(job, last);
    return alone ? leaf_node(last + 1) : 2 * (last + 1);
}

/* Of two children, the second to be finished goes on to their parent. */
LANE_INLINE void climb_from_leaf(const tree_job *job, uint32_t place, int ends)
{
    tree_box own[2];
    uint32_t first = place, last = place, link = job->order.values[0][place];
    for (int end = 0; end < ends; end++) own[end] = box_of_item(job, link, end);
    for (;;) {
        const bool is_left = height_after(job, last) < height_after(job, first - 1);
        const uint32_t node = node_of_range(first, last, is_left);
        own[0].link = link;
        own[0].rope = rope_after(job, last);
        for (int end = 0; end < ends; end++)
            job->nodes[(size_t)node * (size_t)ends + (size_t)end] = own[end];
        if (first == 0 && last == job->count - 1) return;

        const uint32_t split = is_left ? last : first - 1;
        const uint32_t far = gpu_hand_over(&job->other_ends[split], is_left ? first : last);
        if (far == END_OF_TREE) return;
        first = is_left ? first : far;
        last = is_left ? far : last;
        link = node_of_range(first, split, true);
        const uint32_t sibling = is_left ? node_of_range(split + 1, last, false) : link;
        for (int end = 0; end < ends; end++) {
            const tree_box other = job->nodes[(size_t)sibling * (size_t)ends + (size_t)end];
            for (int axis = 0; axis < 3; axis++) {
                own[end].lower[axis] = fminf(own[end].lower[axis], other.lower[axis]);
                own[end].upper[axis] = fmaxf(own[end].upper[axis], other.upper[axis]);
            }
        }
    }
}

HOST_DEVICE static void link_nodes(const tree_job *job, uint32_t place)
{
    if (job->ends == 1)
        climb_from_leaf(job, place, 1);
    else
        climb_from_leaf(job, place, 2);
}

GPU_KERNEL(crm_bound_samples, tree_job, bound_sample, 64)
GPU_KERNEL(crm_bound_crowds, tree_job, bound_crowd, 64)
GPU_KERNEL(crm_key_boxes, tree_job, key_box, 64)
GPU_KERNEL(crm_find_splits, tree_job, find_split, 64)
GPU_KERNEL(crm_link_nodes, tree_job, link_nodes, 64)
