/* Fits each box to the principal axes of the points beneath it, or to the shape's own axes where
 * that is smaller, as it often is for machined parts. */
#include "base/parallel.h"
#include "bounds/bvh/obb_tree.h"

enum { NODES_PER_TASK = 256, BRANCHES_PER_TASK = 16, JACOBI_SWEEPS = 4 };

/* Aligned boxes with this many times the area let through more rays than their speed makes up for.
 */
static const double OBLIQUE_AREA = 2;

/* A cloud of points in summary. */
typedef struct cloud {
    double weight; /* In leaves. */
    vec3 mean;
    vec3 squares, products; /* The covariances xx yy zz, and yz zx xy. */
    aabb bounds;
} cloud;

typedef struct fit_job {
    const hierarchy *layout;
    leaf_points points;
    obb_tree *tree;
    cloud *leaf_clouds, *branch_clouds;
} fit_job;

static const float_block *points_of(const fit_job *job, size_t leaf)
{
    return (const float_block *)((const char *)job->points.leaves + leaf * job->points.leaf_size);
}

static const cloud *cloud_of(const fit_job *job, tree_node node)
{
    return (node_is_leaf(node) ? job->leaf_clouds : job->branch_clouds) + node_index(node);
}

LANE_INLINE vec3 sum_of(fvec3 a)
{
    return vec3_of(floats_sum(a.x), floats_sum(a.y), floats_sum(a.z));
}

LANE_INLINE aabb bounds_of(fvec3 low, fvec3 high)
{
    return (aabb){{floats_least(low.x), floats_least(low.y), floats_least(low.z)},
                  {floats_greatest(high.x), floats_greatest(high.y), floats_greatest(high.z)}};
}

static vec3 squares_of(vec3 a)
{
    return vec3_of(a.x * a.x, a.y * a.y, a.z * a.z);
}

static vec3 products_of(vec3 a)
{
    return vec3_of(a.y * a.z, a.z * a.x, a.x * a.y);
}

static carom_status summarise_leaves(void *data, size_t begin, size_t end)
{
    const fit_job *job = data;
    for (size_t leaf = begin; leaf < end; leaf++) {
        const float_block *points = points_of(job, leaf);
        const fvec3 first = fvec3_repeat(points, 0), zero = fvec3_splat(vec3_splat(0));
        fvec3 sum = zero, squares = zero, products = zero, low = first, high = first;
        for (unsigned block = 0; block < job->points.blocks; block++) {
            for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
                const fvec3 point = fvec3_load(&points[block], at), p = sub(point, first);
                sum = add(sum, p);
                squares = add(squares, ((fvec3){p.x * p.x, p.y * p.y, p.z * p.z}));
                products = add(products, ((fvec3){p.y * p.z, p.z * p.x, p.x * p.y}));
                low = lowest(low, point);
                high = highest(high, point);
            }
        }
        const double share = 1.0 / (BLOCK * job->points.blocks);
        const vec3 mean = scaled(sum_of(sum), share);
        job->leaf_clouds[leaf] =
            (cloud){1, add(float_block_get(points, 0), mean),
                    sub(scaled(sum_of(squares), share), squares_of(mean)),
                    sub(scaled(sum_of(products), share), products_of(mean)), bounds_of(low, high)};
    }
    return CAROM_OK;
}

static cloud merged(const cloud *a, const cloud *b)
{
    const double weight = a->weight + b->weight, part = b->weight / weight;
    const vec3 between = sub(b->mean, a->mean);
    const vec3 squares = along(sub(b->squares, a->squares), squares_of(between), 1 - part);
    const vec3 products = along(sub(b->products, a->products), products_of(between), 1 - part);
    return (cloud){weight, along(a->mean, between, part), along(a->squares, squares, part),
                   along(a->products, products, part), aabb_union(a->bounds, b->bounds)};
}

static void principal_axes(const fit_job *job, obb_branch *branch)
{
    float_block squares, products;
    for (unsigned lane = 0; lane < BLOCK; lane++) {
        const cloud *points = cloud_of(job, branch->children[lane]);
        const double most =
            scalar_max(largest(magnitudes(points->squares)), largest(magnitudes(points->products)));
        float_block_set(&squares, lane, scaled(points->squares, 1 / (most + 1e-100)));
        float_block_set(&products, lane, scaled(points->products, 1 / (most + 1e-100)));
    }
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const fvec3 diagonal = fvec3_load(&squares, at), rest = fvec3_load(&products, at);
        floats variance[3] = {diagonal.x, diagonal.y, diagonal.z};
        floats across[3] = {rest.x, rest.y, rest.z};
        fvec3 axes[3] = {fvec3_splat(vec3_of(1, 0, 0)), fvec3_splat(vec3_of(0, 1, 0)),
                         fvec3_splat(vec3_of(0, 0, 1))};
        /* A residue keeps later rotations from shrinking entries into the slow subnormal range. */
        for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++)
            fvec3_jacobi_sweep(variance, across, axes, floats_splat(1e-20F), floats_splat(1e-9F));
        /* The boxes are safe with any axes, as long as they are perpendicular and of unit length.
         */
        const fvec3 first = direction_of(axes[0]), third = direction_of(cross(first, axes[1]));
        fvec3_store(&branch->axes[0], at, first);
        fvec3_store(&branch->axes[1], at, cross(third, first));
        fvec3_store(&branch->axes[2], at, third);
    }
}

/* The extent of a child's points along the axes in its lane. */
static aabb extent_along_axes(const fit_job *job, const obb_branch *branch, unsigned lane)
{
    const fvec3 axes[3] = {fvec3_repeat(&branch->axes[0], lane),
                           fvec3_repeat(&branch->axes[1], lane),
                           fvec3_repeat(&branch->axes[2], lane)};
    fvec3 low = fvec3_splat(vec3_splat(INFINITY)), high = negated(low);
    const index_range leaves = leaves_under(job->layout, branch->children[lane]);
    for (uint32_t leaf = leaves.begin; leaf < leaves.end; leaf++) {
        const float_block *points = points_of(job, leaf);
        for (unsigned block = 0; block < job->points.blocks; block++) {
            for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
                const fvec3 point = projected(fvec3_load(&points[block], at), axes);
                low = lowest(low, point);
                high = highest(high, point);
            }
        }
    }
    return bounds_of(low, high);
}

/* Volume, with a skin that lets area decide between flat boxes. */
static double bulk(aabb box, double skin)
{
    const vec3 sides = add(aabb_sides(box), vec3_splat(skin));
    return sides.x * sides.y * sides.z;
}

static void fit_child(const fit_job *job, obb_branch *branch, unsigned lane)
{
    vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    aabb extent = cloud_of(job, branch->children[lane])->bounds;
    const aabb turned = extent_along_axes(job, branch, lane);
    const double skin = 0.1 * largest(aabb_sides(extent));
    if (bulk(turned, skin) < bulk(extent, skin)) {
        extent = turned;
        for (int i = 0; i < 3; i++) axes[i] = float_block_get(&branch->axes[i], lane);
    }
    for (int i = 0; i < 3; i++) float_block_set(&branch->axes[i], lane, axes[i]);
    float_block_set(&branch->centre, lane, combined(aabb_centre(extent), axes));
    float_block_set(&branch->half, lane, scaled(aabb_sides(extent), 0.5));
}

static void fit_bounds(const fit_job *job, obb_branch *branch, unsigned width)
{
    double aligned = 0, oriented = 0;
    for (unsigned lane = 0; lane < BLOCK; lane++) {
        const aabb box =
            lane < width ? cloud_of(job, branch->children[lane])->bounds : aabb_empty();
        float_block_set(&branch->bounds[0], lane, box.lower);
        float_block_set(&branch->bounds[1], lane, box.upper);
        if (lane >= width) continue;
        aligned += aabb_half_area(aabb_sides(box));
        oriented += 4 * aabb_half_area(float_block_get(&branch->half, lane));
    }
    branch->oblique = aligned > OBLIQUE_AREA * oriented;
}

static carom_status fit_branches(void *data, size_t begin, size_t end)
{
    const fit_job *job = data;
    for (size_t i = begin; i < end; i++) {
        const hierarchy_branch *plan = &job->layout->branches.items[i];
        obb_branch *branch = &job->tree->branches[i];
        memset(branch, 0, sizeof *branch);
        for (unsigned lane = 0; lane < BLOCK; lane++)
            branch->children[lane] = plan->children[lane < plan->width ? lane : 0];
        principal_axes(job, branch);
        for (unsigned lane = 0; lane < plan->width; lane++) fit_child(job, branch, lane);
        fit_bounds(job, branch, plan->width);
    }
    return CAROM_OK;
}

static void summarise_branches(const fit_job *job)
{
    for (size_t i = 0; i < job->layout->branches.count; i++) {
        const hierarchy_branch *plan = &job->layout->branches.items[i];
        cloud whole = *cloud_of(job, plan->children[0]);
        for (unsigned lane = 1; lane < plan->width; lane++)
            whole = merged(&whole, cloud_of(job, plan->children[lane]));
        job->branch_clouds[i] = whole;
    }
}

static uint32_t depth_of(const hierarchy *layout, tree_node node)
{
    if (node_is_leaf(node)) return 0;
    uint32_t below = 0;
    for (unsigned lane = 0; lane < node_width(node); lane++) {
        const uint32_t depth =
            depth_of(layout, layout->branches.items[node_index(node)].children[lane]);
        if (depth > below) below = depth;
    }
    return below + 1;
}

carom_status KERNEL(crm_obb_tree_fit)(carom_context *context, const hierarchy *layout,
                                      leaf_points points, obb_tree *tree)
{
    const size_t leaves = layout->leaves.count, branches = layout->branches.count;
    tree->branch_count = (uint32_t)branches;
    tree->depth = depth_of(layout, layout->branches.items[branches - 1].children[0]);
    TRY(ALLOCATE(tree->branches, branches));
    fit_job job = {layout, points, tree, NULL, NULL};
    TRY(ALLOCATE(job.leaf_clouds, leaves + branches));
    job.branch_clouds = job.leaf_clouds + leaves;

    carom_status status = crm_parallel_for(context, leaves, NODES_PER_TASK, summarise_leaves, &job);
    if (status == CAROM_OK) {
        summarise_branches(&job);
        status = crm_parallel_for(context, branches, BRANCHES_PER_TASK, fit_branches, &job);
    }
    carom_free(job.leaf_clouds);
    return status;
}
