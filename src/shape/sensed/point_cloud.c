#include "shape/sensed/point_cloud.h"

#include "base/view.h"
#include "carom/primitives.h"

/* A cloud of more balls is drawn with an octahedron for each. */
enum { MOST_ROUND_BALLS = 1000 };

/* A part of the cloud's radius: how large a point is drawn if it has no radius of its own. */
static const double DRAWN_POINT = 2e-3;

extern const shape_ops crm_point_cloud_ops;

static carom_status read_points(compound_shape *cloud, carom_view points, size_t count, aabb *box)
{
    TRY(ALLOCATE(cloud->points, count < CAROM_MAX_PARTS ? count : CAROM_MAX_PARTS));
    uint32_t kept = 0;
    aabb bounds = aabb_empty();
    for (size_t i = 0; i < count; i++) {
        const vec3 point = view_vector(points, i);
        if (!vec3_in_range(point)) {
            if (isnan(point.x) || isnan(point.y) || isnan(point.z)) continue;
            return FAIL(CAROM_INVALID_INPUT, "point %zu is infinite, or is beyond %g", i,
                        CAROM_MAX_LENGTH);
        }
        if (kept == CAROM_MAX_PARTS)
            return FAIL(CAROM_INVALID_INPUT, "the point cloud has more than %d points",
                        CAROM_MAX_PARTS);
        cloud->points[kept++] = point;
        bounds = aabb_with(bounds, point);
    }
    cloud->member_count = kept;
    *box = bounds;
    if (kept > 0) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the point cloud is empty: each of its %zu rows has a NaN",
                count);
}

typedef struct ball_boxes {
    const compound_shape *cloud;
    const uint32_t *members; /* NULL for all of them. */
} ball_boxes;

static void read_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    const ball_boxes *source = data;
    const compound_shape *cloud = source->cloud;
    const vec3 half =
        vec3_splat(cloud_radius(cloud) + SHAPE_ERROR * cloud->shape.radius + cloud->shape.slack);
    for (size_t i = 0; i < count; i++) {
        const vec3 centre =
            member_origin(cloud, source->members ? source->members[items[i]] : items[i]);
        boxes[i] = (aabb){sub(centre, half), add(centre, half)};
    }
}

static bool has_leaf_of_repeats(const compound_shape *cloud)
{
    for (uint32_t i = 0; i < cloud->tree.leaf_count; i++) {
        const aabb_block *boxes = &cloud->tree.leaves[i].boxes;
        const unsigned width = node_width(cloud->tree.summaries[i].node);
        unsigned same = 1;
        while (same < width &&
               vec3_equal(aabb_block_get(boxes, same).lower, aabb_block_get(boxes, 0).lower))
            same++;
        if (same == width && width > 1) return true;
    }
    return false;
}

/* A search visits every copy of a point that it reaches, and a camera may give thousands. The tree
 * has put those side by side, the first of them first, so it is built again without the others. */
static carom_status drop_repeats(carom_context *context, compound_shape *cloud)
{
    aabb_tree *tree = &cloud->tree;
    uint32_t *kept = NULL, count = 0;
    TRY(ALLOCATE(kept, cloud->member_count));
    for (uint32_t i = 0; i < tree->leaf_count; i++) {
        for (unsigned lane = 0; lane < node_width(tree->summaries[i].node); lane++) {
            const uint32_t own = tree->leaves[i].items[lane];
            if (count == 0 || !vec3_equal(cloud->points[own], cloud->points[kept[count - 1]]))
                kept[count++] = own;
        }
    }
    crm_aabb_tree_free(tree);
    const box_source source = {read_boxes, &(ball_boxes){cloud, kept}, count};
    const carom_status status = crm_aabb_tree_build(context, &source, tree);
    for (uint32_t i = 0; i < tree->leaf_count; i++)
        for (unsigned lane = 0; lane < BLOCK; lane++)
            tree->leaves[i].items[lane] = kept[tree->leaves[i].items[lane]];
    carom_free(kept);
    return status;
}

static carom_status build(carom_context *context, compound_shape *cloud, carom_view points,
                          size_t count, double radius)
{
    carom_shape *shape = &cloud->shape;
    aabb box;
    TRY(carom_sphere_create(radius, &cloud->ball));
    TRY(read_points(cloud, points, count, &box));
    box = (aabb){sub(box.lower, vec3_splat(radius)), add(box.upper, vec3_splat(radius))};
    if (!vec3_in_range(box.lower) || !vec3_in_range(box.upper))
        return FAIL(CAROM_INVALID_INPUT, "the point cloud reaches beyond %g", CAROM_MAX_LENGTH);
    TRY(crm_shape_set_bounds(shape, box));
    double farthest = 0;
    for (uint32_t i = 0; i < cloud->member_count; i++)
        farthest = scalar_max(farthest, squared(member_origin(cloud, i)));
    shape->radius = (sqrt(farthest) + radius) * (1 + SHAPE_ERROR);
    /* The bounds were rounded where they lie, which may be far from the origin. */
    shape->slack = ROUNDINGS(2) * (shape->radius + (radius > 0 ? norm(shape->centre) : 0));
    shape->rounded = cloud->ball->rounded;
    cloud->nesting = 1;
    const box_source source = {read_boxes, &(ball_boxes){cloud, NULL}, cloud->member_count};
    TRY(crm_aabb_tree_build(context, &source, &cloud->tree));
    return has_leaf_of_repeats(cloud) ? drop_repeats(context, cloud) : CAROM_OK;
}

carom_status carom_point_cloud_create(carom_context *context, carom_view points, size_t count,
                                      double radius, carom_shape **cloud)
{
    REQUIRE(cloud);
    *cloud = NULL;
    if (count == 0) return FAIL(CAROM_INVALID_INPUT, "the point cloud is empty: it needs a point");
    TRY(view_check(points, count, "points"));
    TRY(crm_shape_create(&crm_point_cloud_ops, sizeof(compound_shape), cloud));
    return crm_shape_finish(build(context, (compound_shape *)*cloud, points, count, radius), cloud);
}

carom_status carom_point_cloud_describe(const carom_shape *cloud, carom_point_cloud_info *info)
{
    TRY(crm_expect_type(cloud, CAROM_POINT_CLOUD));
    REQUIRE(info);
    const compound_shape *own = as_compound(cloud);
    *info = (carom_point_cloud_info){
        .points = own->points, .count = own->member_count, .radius = cloud_radius(own)};
    return CAROM_OK;
}

static void clear(carom_shape *shape)
{
    carom_free(((compound_shape *)shape)->points);
    carom_shape_release(((compound_shape *)shape)->ball);
    crm_compound_clear(shape);
}

static size_t memory(const carom_shape *shape)
{
    return crm_compound_memory(shape) + crm_block_bytes(as_compound(shape)->points) +
           carom_shape_memory(as_compound(shape)->ball);
}

static double core_depth(const carom_shape *shape)
{
    return cloud_radius(as_compound(shape));
}

static nearest_point probe_point(const carom_shape *shape, point_probe probe)
{
    const compound_shape *cloud = as_compound(shape);
    const double radius = cloud_radius(cloud);
    const uint32_t member = crm_nearest_ball(cloud, probe.point, (probe.reach + radius) * ROUND_UP);
    if (member == CAROM_NO_INDEX) return nearest_none();
    const vec3 centre = member_origin(cloud, member), offset = sub(probe.point, centre);
    const vec3 gradient = unit_or(offset, vec3_of(0, 0, 1));
    return (nearest_point){norm(offset) - radius, along(centre, gradient, radius), gradient, member,
                           CAROM_NO_INDEX};
}

static carom_status draw_octahedron(tessellation *out, vec3 centre, double radius)
{
    const uint32_t first = (uint32_t)out->vertices.count;
    const transform upright = transform_identity();
    for (int i = 0; i < 6; i++)
        TRY(crm_draw_vertex(out, along(centre, upright.axes[i / 2], i % 2 ? -radius : radius)));
    for (uint32_t i = 0; i < 8; i++) {
        const uint32_t x = first + i % 2, y = first + 2 + i / 2 % 2, z = first + 4 + i / 4;
        const bool mirrored = count_bits(i) % 2;
        TRY(crm_draw_triangle(out, x, mirrored ? z : y, mirrored ? y : z));
    }
    return CAROM_OK;
}

static carom_status tessellate(const carom_shape *shape, tessellation *out)
{
    const compound_shape *cloud = as_compound(shape);
    const double radius = cloud_radius(cloud);
    if (radius > 0 && cloud->member_count <= MOST_ROUND_BALLS)
        return crm_compound_tessellate(shape, out);
    for (uint32_t i = 0; i < cloud->member_count; i++)
        TRY(draw_octahedron(out, member_origin(cloud, i),
                            radius > 0 ? radius : DRAWN_POINT * shape->radius));
    return CAROM_OK;
}

static void save(const carom_shape *shape, record_writer *out)
{
    const compound_shape *cloud = as_compound(shape);
    put_doubles(out, &(double){cloud_radius(cloud)}, 1);
    put_u32(out, cloud->member_count);
    put_doubles(out, cloud->points, 3 * (size_t)cloud->member_count);
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    double radius = 0;
    uint32_t count = 0;
    TRY(take(in, &radius, 1, sizeof radius));
    TRY(take_rows(in, 3, sizeof(double), &count, &in->arrays[0]));
    return carom_point_cloud_create(in->context, carom_view_f64(in->arrays[0], 3), count, radius,
                                    shape);
}

const shape_ops crm_point_cloud_ops = {
    .type = CAROM_POINT_CLOUD,
    .kind = KIND_COMPOUND,
    .name = "point cloud",
    .keyword = "pointcloud",
    .clear = clear,
    .memory = memory,
    .support = crm_cloud_support,
    .farthest = crm_compound_farthest,
    .measure = crm_cloud_measure,
    .core_depth = core_depth,
    .point = probe_point,
    .ray = crm_compound_ray,
    .tessellate = tessellate,
    .save = save,
    .load = load,
};
