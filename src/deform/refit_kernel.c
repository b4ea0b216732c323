/* Fits the boxes of a feature tree to its vertices, from the leaves up. */
#include "deform/feature_tree.h"

/* Allows for coordinates that underflow in a float. */
#define LEAST_SLACK 1e-30F

LANE_INLINE floats slack_of(floats coordinates)
{
    return lane_mul_add(lane_abs(coordinates), floats_splat(BOX_SLACK), floats_splat(LEAST_SLACK));
}

LANE_INLINE void fit_leaf(feature_leaf *leaf, int corners, const float_path *paths)
{
    float points[3][2][3][BLOCK];
    for (int k = 0; k < corners; k++)
        for (unsigned lane = 0; lane < BLOCK; lane++) {
            const float_path *path = &paths[leaf->vertices[k][lane]];
            for (int i = 0; i < 6; i++) points[k][i / 3][i % 3][lane] = path->ends[i / 3][i % 3];
        }
    for (int i = 0; i < 6; i++)
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
            floats low = floats_load(points[0][i / 3][i % 3] + at), high = low;
            for (int k = 1; k < corners; k++) {
                low = lane_min(low, floats_load(points[k][i / 3][i % 3] + at));
                high = lane_max(high, floats_load(points[k][i / 3][i % 3] + at));
            }
            floats_store(leaf->boxes.lower[i / 3][i % 3] + at, low - slack_of(low));
            floats_store(leaf->boxes.upper[i / 3][i % 3] + at, high + slack_of(high));
        }
}

LANE_INLINE void enclose(const moving_boxes *inner, moving_boxes *outer, unsigned lane)
{
    for (int i = 0; i < 6; i++) {
        const float *lower = inner->lower[i / 3][i % 3], *upper = inner->upper[i / 3][i % 3];
        floats low = floats_load(lower), high = floats_load(upper);
        for (unsigned at = FLOAT_LANES; at < BLOCK; at += FLOAT_LANES) {
            low = lane_min(low, floats_load(lower + at));
            high = lane_max(high, floats_load(upper + at));
        }
        outer->lower[i / 3][i % 3][lane] = floats_least(low);
        outer->upper[i / 3][i % 3][lane] = floats_greatest(high);
    }
}

carom_status KERNEL(crm_refit_feature_leaves)(void *refit, size_t begin, size_t end)
{
    const feature_set *set = ((const leaf_refit *)refit)->set;
    const float_path *paths = ((const leaf_refit *)refit)->paths;
    for (size_t i = begin; i < end; i++) {
        feature_leaf *leaf = &set->leaves[i];
        if (set->corners == 1) fit_leaf(leaf, 1, paths);
        if (set->corners == 2) fit_leaf(leaf, 2, paths);
        if (set->corners == 3) fit_leaf(leaf, 3, paths);
        enclose(&leaf->boxes, &set->branches[set->homes[i].branch].boxes, set->homes[i].lane);
    }
    return CAROM_OK;
}

static double squared_diagonal(const moving_boxes *boxes, unsigned lane)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double side = (double)boxes->upper[0][axis][lane] - boxes->lower[0][axis][lane];
        sum += side * side;
    }
    return sum;
}

static void repeat_first(moving_boxes *boxes, unsigned lane)
{
    for (int i = 0; i < 6; i++) {
        boxes->lower[i / 3][i % 3][lane] = boxes->lower[i / 3][i % 3][0];
        boxes->upper[i / 3][i % 3][lane] = boxes->upper[i / 3][i % 3][0];
    }
}

double KERNEL(crm_refit_feature_branches)(feature_set *set)
{
    double bulk = 0;
    for (uint32_t i = 0; i < set->branch_count; i++) {
        feature_branch *branch = &set->branches[i];
        for (unsigned lane = 0; lane < BLOCK; lane++) {
            const tree_node child = branch->children[lane];
            if (lane > 0 && child == branch->children[0]) {
                repeat_first(&branch->boxes, lane);
                continue;
            }
            if (!node_is_leaf(child))
                enclose(&set->branches[node_index(child)].boxes, &branch->boxes, lane);
            if (i + 1 < set->branch_count) bulk += squared_diagonal(&branch->boxes, lane);
        }
    }
    return bulk;
}
