/* Finds the best centre for each sample. A block tries only the centres that its middle leaves in
 * doubt, since an excess changes no faster than the point. */
#include "carom/sphere_tree.h"
#include "fit/spheres.h"

LANE_INLINE void try_centre(sample_block *block, const centre_block *centres, uint32_t index)
{
    const centre_block *own = &centres[index / BLOCK];
    const fvec3 centre = fvec3_repeat(&own->centres, index % BLOCK);
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const floats excess =
            norm(sub(fvec3_load(&block->points, at), centre)) + own->biases[index % BLOCK];
        const floats least = floats_load(block->excess + at);
        floats_store(block->owners + at,
                     lane_select(lane_less(excess, least), floats_splat((float)index),
                                 floats_load(block->owners + at)));
        floats_store(block->excess + at, lane_min(excess, least));
    }
}

float KERNEL(crm_assign_samples)(sample_block *samples, size_t block_count,
                                 const centre_block *centres, uint32_t centre_count)
{
    floats worst = floats_splat(0);
    float at_middle[CAROM_MAX_FIT_SPHERES];
    for (sample_block *block = samples; block < samples + block_count; block++) {
        const fvec3 middle = {floats_splat(block->middle[0]), floats_splat(block->middle[1]),
                              floats_splat(block->middle[2])};
        floats least = floats_splat(INFINITY);
        for (uint32_t i = 0; i < centre_count; i += FLOAT_LANES) {
            const centre_block *some = &centres[i / BLOCK];
            const floats excess = norm(sub(fvec3_load(&some->centres, i % BLOCK), middle)) +
                                  floats_load(some->biases + i % BLOCK);
            floats_store(at_middle + i, excess);
            least = lane_min(least, excess);
        }
        const floats limit = floats_splat(floats_least(least) + 2 * block->radius);
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
            floats_store(block->excess + at, floats_splat(INFINITY));
        for (uint32_t i = 0; i < centre_count; i += FLOAT_LANES)
            FOR_EACH_BIT (lane, floats_bits(lane_at_most(floats_load(at_middle + i), limit)))
                try_centre(block, centres, i + lane);
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
            worst = lane_max(worst, floats_load(block->excess + at));
    }
    return floats_greatest(worst);
}
