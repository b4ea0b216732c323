/* Each leaf of the first set seeks its neighbours in the second set's tree. Pairs of features whose
 * boxes meet are gathered, and culled in doubles with a pair in each lane. */
#include "bounds/bvh/matches.h"
#include "bounds/bvh/walk.h"
#include "deform/moving_boxes.h"
#include "deform/search.h"
#include "primitive/impact_filter.h"

/* A tree's coordinates are within 1, so a box may be cut off here. */
static const double OUT_OF_SIGHT = 4;

typedef struct seeker {
    moving_boxes boxes; /* Grown by the reach, and in the second tree's floats. */
    moving_boxes whole; /* In its first lane, the same for all of the leaf. */
    const feature_leaf *leaf;
    uint32_t index;
    unsigned lanes;
    float horizon;
} seeker;

typedef struct walk {
    feature_search *search;
    bool one_set;
    unsigned count;
    matches found;
} walk;

LANE_INLINE unsigned lanes_beyond(pair_form form, const dvec3 points[4], double reach)
{
    dvec3 corners[4];
    difference_corners(form, points, corners);
    const doubles most = reach + LINEAR_ERROR * (extent_of_difference(form, corners) + reach);
    return doubles_bits(lane_less(most * most + TINY_DIVISOR,
                                  nearest_in_difference(form, corners).distance_squared));
}

/* The lanes that need no closer look. */
LANE_INLINE unsigned cull(const feature_search *search, pair_form form,
                          const feature *pairs[2][DOUBLE_LANES], unsigned wanted)
{
    const feature_pairing *pairing = search->pairing;
    dvec3 before[4], after[4];
    for (int k = 0; k < 4; k++) {
        const char *rows[DOUBLE_LANES];
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++)
            rows[lane] =
                (const char *)path_in_pair(pairing, form, pairs[0][lane], pairs[1][lane], k);
        before[k] = dvec3_from_rows(rows, offsetof(vertex_path, before));
        after[k] = search->aim == FOR_IMPACTS ? dvec3_from_rows(rows, offsetof(vertex_path, after))
                                              : before[k];
    }
    if (search->aim == FOR_NEARNESS) return lanes_beyond(form, before, search->reach);
    return lanes_proved_apart(form, before, after, search->reach, search->horizon, wanted);
}

/* An edge crosses an element only if a point that runs along it has an impact with that. */
static unsigned cull_crossings(const feature_pairing *pairing,
                               const feature *pairs[2][DOUBLE_LANES], unsigned wanted)
{
    dvec3 points[5];
    for (int k = 0; k < 5; k++) {
        const char *rows[DOUBLE_LANES];
        const vertex_path *paths = pairing->surfaces[k >= 2]->vertices.paths;
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++)
            rows[lane] = (const char *)&paths[pairs[k >= 2][lane]->vertices[k < 2 ? k : k - 2]];
        points[k] = dvec3_from_rows(rows, offsetof(vertex_path, before));
    }
    const dvec3 before[4] = {points[0], points[2], points[3], points[4]};
    return lanes_proved_apart(VERTEX_FACE, before, points + 1, 0, 1, wanted);
}

static void apply_filters(walk *w)
{
    const feature_pairing *pairing = w->search->pairing;
    unsigned kept = 0;
    for (unsigned i = 0; i < w->count; i++) {
        const uint32_t one = w->found.one[i], many = w->found.many[i];
        const vertex_filter a =
            filter_of(pairing->surfaces[0], &pairing->sets[0]->features.items[one]);
        const vertex_filter b =
            filter_of(pairing->surfaces[1], &pairing->sets[1]->features.items[many]);
        w->found.one[kept] = one;
        w->found.many[kept] = many;
        kept += (a.groups & b.mask) && (b.groups & a.mask);
    }
    w->count = kept;
}

static carom_status flush(walk *w)
{
    feature_search *search = w->search;
    const feature_pairing *pairing = search->pairing;
    if (pairing->surfaces[0]->filters || pairing->surfaces[1]->filters) apply_filters(w);
    const unsigned count = w->count;
    w->count = 0;
    for (unsigned at = 0; at < count; at += DOUBLE_LANES) {
        const unsigned width = count - at < DOUBLE_LANES ? count - at : DOUBLE_LANES;
        const feature *pairs[2][DOUBLE_LANES];
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++) {
            const unsigned i = at + (lane < width ? lane : 0);
            const uint32_t one = w->found.one[i], many = w->found.many[i];
            /* The order within a pair must not depend on the shape of the tree. */
            const bool turn = w->one_set && many < one;
            pairs[0][lane] = &pairing->sets[0]->features.items[turn ? many : one];
            pairs[1][lane] = &pairing->sets[1]->features.items[turn ? one : many];
        }
        const unsigned wanted = first_bits(width);
        const unsigned clear = search->aim == FOR_CROSSINGS ? cull_crossings(pairing, pairs, wanted)
                               : form_of(pairing) == VERTEX_FACE
                                   ? cull(search, VERTEX_FACE, pairs, wanted)
                                   : cull(search, EDGE_EDGE, pairs, wanted);
        FOR_EACH_BIT (lane, wanted & ~clear)
            TRY(search->visit(search, pairs[0][lane], pairs[1][lane]));
    }
    return CAROM_OK;
}

/* The lanes of a leaf that share a vertex with one feature of another. */
LANE_INLINE unsigned neighbours(const feature_leaf *leaf, const feature_leaf *other, unsigned lane)
{
    const words first = words_splat(other->vertices[0][lane]);
    const words last = words_splat(other->vertices[1][lane]);
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
        for (int k = 0; k < 3; k++) {
            const words own = words_load(leaf->vertices[k] + at);
            bits |= floats_bits(words_equal(own, first) | words_equal(own, last)) << at;
        }
    return bits;
}

/* The boxes up to the seeker's horizon: the same ones, or a copy in `room`. */
LANE_INLINE const moving_boxes *up_to_horizon(const seeker *s, const moving_boxes *boxes, int ends,
                                              moving_boxes *room)
{
    if (ends == 1 || s->horizon == 1) return boxes;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        moving_box box = boxes_from(boxes, at, ends);
        cut_short(&box, s->horizon);
        store_boxes(room, at, &box, ends);
    }
    return room;
}

/* `around` is the leaf's own box. */
LANE_INLINE carom_status meet_leaf(walk *w, const seeker *s, tree_node node,
                                   const moving_box *around, int ends)
{
    const unsigned seeking = s->lanes & boxes_meeting(&s->boxes, around, ends);
    if (!seeking) return CAROM_OK;
    const feature_pairing *pairing = w->search->pairing;
    const feature_leaf *leaf = &pairing->sets[1]->leaves[node_index(node)];
    moving_boxes room;
    const moving_boxes *boxes = up_to_horizon(s, &leaf->boxes, ends, &room);
    const bool itself = w->one_set && node_index(node) == s->index;
    FOR_EACH_BIT (lane, seeking) {
        const moving_box box = box_in_lane(&s->boxes, lane, ends);
        unsigned lanes = node_lanes(node) & boxes_meeting(boxes, &box, ends);
        if (itself) lanes &= ~first_bits(lane + 1);
        if (pairing->within) lanes &= ~neighbours(leaf, s->leaf, lane);
        w->count = matches_add(&w->found, w->count, leaf->items, lanes, s->leaf->items[lane]);
        if (w->count > MATCHES_HELD) TRY(flush(w));
    }
    return CAROM_OK;
}

LANE_INLINE unsigned lanes_from_leaf(const feature_branch *branch, uint32_t first)
{
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
        bits |= floats_bits(
                    lane_at_most(floats_splat((float)first), floats_load(branch->last_leaf + at)))
                << at;
    return bits;
}

LANE_INLINE carom_status seek(walk *w, const seeker *s, int ends)
{
    const feature_set *set = w->search->pairing->sets[1];
    const uint32_t first = w->one_set ? s->index : 0;
    TREE_WALK(tree_node) nodes;
    tree_node node = top_of(set);
    for (WALK_START(nodes, node); WALK_NEXT(nodes, node);) {
        const feature_branch *branch = &set->branches[node_index(node)];
        moving_boxes room;
        const moving_boxes *boxes = up_to_horizon(s, &branch->boxes, ends, &room);
        const moving_box whole = box_in_lane(&s->whole, 0, ends);
        FOR_EACH_BIT (lane, node_lanes(node) & lanes_from_leaf(branch, first) &
                                boxes_meeting(boxes, &whole, ends)) {
            const tree_node child = branch->children[lane];
            if (!node_is_leaf(child)) {
                WALK_ADD(nodes, child);
            } else if (node_index(child) >= first) {
                const moving_box around = box_in_lane(boxes, lane, ends);
                TRY(meet_leaf(w, s, child, &around, ends));
            }
        }
    }
    return CAROM_OK;
}

/* Restates the first `count` boxes in the second tree's floats, and grows them by the reach. */
static void change_frame(const feature_search *search, moving_boxes *boxes, unsigned count,
                         int ends)
{
    const float_frame *from = &search->pairing->surfaces[0]->vertices.frame;
    const float_frame *to = &search->pairing->surfaces[1]->vertices.frame;
    const double ratio = to->scale / from->scale;
    for (int i = 0; i < 6 * ends; i++) {
        const int axis = i % 3, end = i / 6;
        const double way = i % 6 < 3 ? -1 : 1;
        float *side = way < 0 ? boxes->lower[end][axis] : boxes->upper[end][axis];
        const double offset = coordinate(sub(from->origin, to->origin), axis) * to->scale;
        const double shift = offset + way * (search->reach * to->scale * (1 + AMPLE_ERROR) +
                                             AMPLE_ERROR * fabs(offset));
        for (unsigned lane = 0; lane < count; lane++) {
            const double moved =
                scalar_clamp(side[lane] * ratio + shift, -OUT_OF_SIGHT, OUT_OF_SIGHT);
            side[lane] = (float)(moved + way * (BOX_SLACK * fabs(moved) + FLOAT_UNDERFLOW));
        }
    }
}

LANE_INLINE void prepare(const feature_search *search, uint32_t index, int ends, seeker *s)
{
    const feature_pairing *pairing = search->pairing;
    const feature_set *set = pairing->sets[0];
    const leaf_home home = set->homes[index];
    s->leaf = &set->leaves[index];
    s->index = index;
    s->lanes = first_bits(home.width);
    s->horizon = (float)scalar_min(search->horizon * (1 + BOX_SLACK) + FLOAT_UNDERFLOW, 1);
    const double scale = pairing->surfaces[0]->vertices.frame.scale;
    const float reach = (float)scalar_min(search->reach * scale * (1 + BOX_SLACK), OUT_OF_SIGHT);
    for (unsigned at = 0; at <= BLOCK; at += FLOAT_LANES) {
        moving_box box = at < BLOCK
                             ? boxes_from(&s->leaf->boxes, at, ends)
                             : box_in_lane(&set->branches[home.branch].boxes, home.lane, ends);
        if (ends == 2) cut_short(&box, s->horizon);
        if (pairing->within) grow_box(&box, reach, ends);
        store_boxes(at < BLOCK ? &s->boxes : &s->whole, at % BLOCK, &box, ends);
    }
    if (pairing->within) return;
    change_frame(search, &s->boxes, BLOCK, ends);
    change_frame(search, &s->whole, 1, ends);
}

LANE_INLINE carom_status search_leaves(walk *w, size_t begin, size_t end, int ends)
{
    for (size_t i = begin; i < end; i++) {
        seeker s;
        prepare(w->search, (uint32_t)i, ends, &s);
        TRY(seek(w, &s, ends));
    }
    return flush(w);
}

carom_status KERNEL(crm_search_features)(feature_search *search, size_t begin, size_t end)
{
    walk w;
    w.search = search;
    w.one_set = search->pairing->sets[0] == search->pairing->sets[1];
    w.count = 0;
    return search->aim == FOR_IMPACTS ? search_leaves(&w, begin, end, 2)
                                      : search_leaves(&w, begin, end, 1);
}
