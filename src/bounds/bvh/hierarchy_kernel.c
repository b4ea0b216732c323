/* Splits items in two again and again, until each piece fits in a leaf.
 *
 * An item is a point with six keys: its centre and its sides. Each split halves the widest of the
 * six ranges, so a large or a long item leaves its neighbours as soon as it would bloat their box.
 * Where items are long beside the spread of their centres, as the slivers of a machined part are,
 * that rule is blind to how the halves overlap, and their areas choose the split instead. */
#include "bounds/bvh/binned_sah.h"
#include "bounds/bvh/gathering.h"

/* A part of their distance from the origin: a spread of keys that floats blur. */
static const float BLURRED = 0x1p-14F;

/* A part of the widest spread of the centres: a side that makes an item long. */
static const float LONG_SIDE = 0.5F;

enum {
    /* Splits by area may be lopsided, so they leave some depth to the others. */
    MAX_AREA_SPLITS = MAX_SPATIAL_SPLITS / 2,
    /* Up to here a split is by rank, which fills the leaves evenly. */
    FEW_ITEMS = 4 * BLOCK,
};

/* Keeps differences of keys finite. */
static const double KEY_LIMIT = 1e30;

typedef struct builder {
    const box_source *source;
    hierarchy *layout;
    float *keys[KEYS]; /* In step with layout->items. Each array has a spare block at its end. */
    uint32_t *spare;
    size_t stride; /* Between the arrays in `spare`. */
    LIST(uint32_t) middles;
} builder;

/* Keys are floats, measured from one of the items and in a unit that suits a sample of them. */
static void choose_key_frame(const builder *b, index_range range, vec3 *origin, double *scale)
{
    uint32_t sample[BLOCK];
    aabb boxes[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        sample[i] = b->layout->items[range.begin + i * (range.end - range.begin) / BLOCK];
    b->source->read(b->source->data, sample, BLOCK, boxes);
    *origin = aabb_centre(aabb_finite_part(boxes[BLOCK / 2]));
    double nearest = INFINITY;
    for (int i = 0; i < BLOCK; i++) {
        const double away =
            largest(magnitudes(sub(aabb_centre(aabb_finite_part(boxes[i])), *origin)));
        if (away > TINY_DIVISOR) nearest = scalar_min(nearest, away);
    }
    *scale = nearest < INFINITY ? 1 / nearest : 1;
}

static void compute_keys(const builder *b, index_range range)
{
    vec3 origin;
    double scale = 1;
    choose_key_frame(b, range, &origin, &scale);
    for (uint32_t at = range.begin; at < range.end; at += FEW_ITEMS) {
        aabb boxes[FEW_ITEMS];
        const uint32_t count = range.end - at < FEW_ITEMS ? range.end - at : FEW_ITEMS;
        b->source->read(b->source->data, b->layout->items + at, count, boxes);
        for (uint32_t i = 0; i < count; i++) {
            const aabb box = aabb_finite_part(boxes[i]);
            const vec3 centre = sub(aabb_centre(box), origin);
            const vec3 sides = aabb_sides(box);
            const double keys[KEYS] = {centre.x, centre.y, centre.z, sides.x, sides.y, sides.z};
            for (int k = 0; k < KEYS; k++)
                b->keys[k][at + i] = (float)scalar_clamp(keys[k] * scale, -KEY_LIMIT, KEY_LIMIT);
        }
    }
}

typedef struct key_spans {
    key_span of[KEYS], widest;
    /* The centres are so close, for their distance from zero, that few of their bits differ. */
    bool blurred;
} key_spans;

static float width_of(key_span span)
{
    return span.high - span.low;
}

static key_span widest_of(const key_span *spans, int count)
{
    int widest = 0;
    for (int k = 1; k < count; k++)
        widest = width_of(spans[k]) > width_of(spans[widest]) ? k : widest;
    return spans[widest];
}

/* The range must be longer than a block. */
static void measure_keys(const builder *b, index_range range, key_spans *spans)
{
    float farthest = 0;
    for (int k = 0; k < KEYS; k++) {
        floats low = floats_load(b->keys[k] + range.end - FLOAT_LANES), high = low;
        for (uint32_t at = range.begin; at + FLOAT_LANES < range.end; at += FLOAT_LANES) {
            const floats keys = floats_load(b->keys[k] + at);
            low = lane_min(low, keys);
            high = lane_max(high, keys);
        }
        const key_span span = spans->of[k] =
            (key_span){k, floats_least(low), floats_greatest(high)};
        if (k < FIRST_SIDE_KEY && fabsf(span.low) > farthest) farthest = fabsf(span.low);
    }
    spans->widest = widest_of(spans->of, KEYS);
    spans->blurred = width_of(spans->widest) < BLURRED * farthest;
}

/* Moves the items whose value is at most `limit` to the front, and returns where the rest begin.
 * Both sides keep their order, so the width of the lanes leaves no trace. */
static uint32_t partition(const builder *b, index_range range, const float *values, float limit)
{
    void *const columns[KEYS + 1] = {b->keys[0], b->keys[1], b->keys[2],      b->keys[3],
                                     b->keys[4], b->keys[5], b->layout->items};
    uint32_t *const spare = b->spare;
    const size_t stride = b->stride;
    words beyond[KEYS + 1]; /* Packing may spill over these. */
    for (size_t k = 0; k <= KEYS; k++) beyond[k] = words_load((uint32_t *)columns[k] + range.end);
    uint32_t front = range.begin, back = 0;
    for (uint32_t at = range.begin; at < range.end; at += FLOAT_LANES) {
        const unsigned present =
            first_bits(range.end - at < FLOAT_LANES ? range.end - at : FLOAT_LANES);
        const floats value = floats_load(values + (at - range.begin));
        const unsigned low = present & floats_bits(lane_at_most(value, floats_splat(limit)));
        for (size_t k = 0; k <= KEYS; k++) {
            uint32_t *column = columns[k];
            const words moving = words_load(column + at);
            words_pack(column + front, low, moving);
            words_pack(spare + k * stride + back, present & ~low, moving);
        }
        front += count_bits(low);
        back += count_bits(present & ~low);
    }
    for (size_t k = 0; k <= KEYS; k++) {
        uint32_t *column = columns[k];
        for (uint32_t at = 0; at < back; at += FLOAT_LANES)
            words_store(column + front + at, words_load(spare + k * stride + at));
        words_store(column + range.end, beyond[k]);
    }
    return front;
}

/* Moves the `share` of these few items that have the lowest keys to the front. */
static uint32_t split_by_rank(const builder *b, index_range range, key_span span, uint32_t share)
{
    /* Keys become whole numbers with the item's place in their low bits, so that none are equal. */
    const uint32_t count = range.end - range.begin;
    const float width = span.high - span.low,
                scale = width > (float)FLOAT_UNDERFLOW ? 0x1p16F / width : 0;
    float distinct[FEW_ITEMS] = {0}, ranks[FEW_ITEMS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const int coarse = (int)((b->keys[span.key][range.begin + i] - span.low) * scale);
        distinct[i] = (float)(coarse * FEW_ITEMS + (int)i);
    }
    for (uint32_t at = 0; at < count; at += FLOAT_LANES) {
        const floats own = floats_load(distinct + at);
        floats rank = floats_splat(0);
        for (uint32_t i = 0; i < count; i++)
            rank += lane_select(lane_at_most(floats_splat(distinct[i]), own), floats_splat(1),
                                floats_splat(0));
        floats_store(ranks + at, rank);
    }
    return partition(b, range, ranks, (float)share);
}

static key_split split_for_long_items(const builder *b, index_range range, const key_span of[KEYS])
{
    const key_span *sides = of + FIRST_SIDE_KEY;
    const float long_side = LONG_SIDE * width_of(widest_of(of, 3));
    if ((sides[0].high <= long_side) & (sides[1].high <= long_side) & (sides[2].high <= long_side))
        return (key_split){0};
    return cheapest_split(b->keys,
                          (key_span[BINNED_KEYS]){of[0], of[1], of[2], widest_of(sides, 3)}, range);
}

/* The share of a few items that is nearest to `wanted`, among those that take no extra leaf. */
static uint32_t share_near(uint32_t wanted, uint32_t count)
{
    const uint32_t leaves = (count + BLOCK - 1) / BLOCK;
    const uint32_t front =
        (uint32_t)scalar_clamp((double)(wanted * leaves) / count + 0.5, 1, leaves - 1);
    return (uint32_t)scalar_clamp(wanted, count - BLOCK * (leaves - front), BLOCK * front);
}

/* Returns where the second of two nonempty parts begins. */
static uint32_t split(const builder *b, index_range range, int depth)
{
    key_spans spans;
    measure_keys(b, range, &spans);
    if (spans.blurred) {
        compute_keys(b, range);
        measure_keys(b, range, &spans);
    }
    const uint32_t count = range.end - range.begin, leaves = (count + BLOCK - 1) / BLOCK;
    const key_split cheapest =
        depth < MAX_AREA_SPLITS ? split_for_long_items(b, range, spans.of) : (key_split){0};
    if (cheapest.front > 0) {
        const uint32_t share =
            count > FEW_ITEMS ? cheapest.front : share_near(cheapest.front, count);
        return share == cheapest.front
                   ? partition(b, range, b->keys[cheapest.key] + range.begin, cheapest.limit)
                   : split_by_rank(b, range, spans.of[cheapest.key], share);
    }
    const key_span span = spans.widest;
    if (count <= FEW_ITEMS) return split_by_rank(b, range, span, count * (leaves / 2) / leaves);
    const float middle = 0.5F * (span.low + span.high);
    if (depth < MAX_SPATIAL_SPLITS && span.low <= middle && middle < span.high)
        return partition(b, range, b->keys[span.key] + range.begin, middle);
    return range.begin + (range.end - range.begin) / 2;
}

static carom_status arrange(builder *b, index_range range, int depth)
{
    hierarchy *layout = b->layout;
    if (range.end - range.begin <= BLOCK) {
        if (layout->leaves.count == MAX_NODES)
            return FAIL(CAROM_OUT_OF_MEMORY, "a tree needs more than %d leaves", MAX_NODES);
        return LIST_PUSH(&layout->leaves, range);
    }
    const uint32_t middle = split(b, range, depth);
    const size_t fork = b->middles.count;
    TRY(LIST_PUSH(&b->middles, 0));
    TRY(arrange(b, (index_range){range.begin, middle}, depth + 1));
    b->middles.items[fork] = (uint32_t)layout->leaves.count;
    return arrange(b, (index_range){middle, range.end}, depth + 1);
}

carom_status KERNEL(crm_hierarchy_build)(const box_source *source, hierarchy *layout)
{
    *layout = (hierarchy){0};
    const uint32_t count = source->count;
    builder b = {.source = source, .layout = layout, .stride = (size_t)count + BLOCK};
    TRY(ALLOCATE(layout->items, b.stride));
    for (uint32_t i = 0; i < b.stride; i++) layout->items[i] = i;

    float *scratch = NULL;
    TRY(ALLOCATE(scratch, (2 * KEYS + 1) * b.stride));
    for (size_t k = 0; k < KEYS; k++) {
        b.keys[k] = scratch + k * b.stride;
        memset(b.keys[k] + count, 0, BLOCK * sizeof(float));
    }
    b.spare = (uint32_t *)(scratch + KEYS * b.stride);
    if (count > BLOCK) compute_keys(&b, (index_range){0, count});

    carom_status status = arrange(&b, (index_range){0, count}, 0);
    carom_free(scratch);
    if (status == CAROM_OK) status = crm_gather_branches(layout, b.middles.items);
    carom_free(b.middles.items);
    return status;
}
