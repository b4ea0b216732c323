/* The operations of swept and revolved shapes. */
#include "shape/curve/tube.h"

static void clear(carom_shape *shape)
{
    tube_shape *tube = (tube_shape *)shape;
    crm_curve_free(&tube->body);
    crm_curve_free(&tube->outline);
    carom_free(tube->rows);
}

static size_t memory(const carom_shape *shape)
{
    const tube_shape *tube = as_tube(shape);
    return crm_block_bytes(tube) + crm_block_bytes(tube->rows) + crm_curve_memory(&tube->body) +
           crm_curve_memory(&tube->outline);
}

static shape_point support(const carom_shape *shape, vec3 direction)
{
    const curve *chain = &as_tube(shape)->body;
    const arc whole = crm_arc_of(chain, CAROM_NO_INDEX);
    return (shape_point){crm_arc_support(chain, &whole, direction), CAROM_NO_INDEX, CAROM_NO_INDEX};
}

static vec3 farthest_of_ball(const curve *chain, ball own, vec3 from)
{
    return edge_along(chain, own, sub(own.center, from));
}

/* The farthest point of an arc's hull is on one of its control balls or discs. */
static void search_arc(const tube_shape *tube, const arc *part, vec3 from, vec3 *best)
{
    double bound = 0;
    for (int i = 0; i < 4; i++) {
        const vec3 point = farthest_of_ball(&tube->body, part->hull.control[i], from);
        bound = scalar_max(bound, norm(sub(point, from)));
        if (is_stretch(part) && i % 3 == 0) *best = farther(*best, point, from);
    }
    if (bound <=
        norm(sub(*best, from)) + PROBE_TOLERANCE * tube->shape.radius + ROUNDINGS(32) * bound)
        return;
    arc halves[2];
    crm_halve_arc(&tube->body, part, halves);
    for (int i = 0; i < 2; i++) search_arc(tube, &halves[i], from, best);
}

static vec3 find_farthest(const carom_shape *shape, vec3 from)
{
    const tube_shape *tube = as_tube(shape);
    vec3 best = from;
    for (size_t i = 0; i < 2 * tube->body.pieces.count; i++) {
        const ball end = tube->body.pieces.items[i / 2].shape.control[i % 2 * 3];
        best = farther(best, farthest_of_ball(&tube->body, end, from), from);
    }
    const arc whole = crm_arc_of(&tube->body, CAROM_NO_INDEX);
    search_arc(tube, &whole, from, &best);
    return best;
}

static double core_depth(const carom_shape *shape)
{
    return as_tube(shape)->thickness / 2;
}

static void save(const carom_shape *shape, record_writer *out)
{
    const tube_shape *tube = as_tube(shape);
    put_u32(out, (uint32_t)tube->row_count);
    put_doubles(out, tube->rows, tube->row_count * (tube->body.discs ? 2 : 4));
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    const bool swept = in->type == CAROM_SWEPT;
    const int columns = swept ? 4 : 2;
    uint32_t count = 0;
    TRY(take_rows(in, (size_t)columns, sizeof(double), &count, &in->arrays[0]));
    return (swept ? carom_swept_create
                  : carom_revolved_create)(carom_view_f64(in->arrays[0], columns), count, shape);
}

#define TUBE_OPS                                                                                   \
    .kind = KIND_TUBE, .clear = clear, .memory = memory, .support = support,                       \
    .farthest = find_farthest, .measure = crm_tube_measure, .core_depth = core_depth,              \
    .face = crm_tube_face, .save = save, .load = load

const shape_ops crm_swept_ops = {
    TUBE_OPS,
    .type = CAROM_SWEPT,
    .name = "swept shape",
    .keyword = "swept",
    .point = crm_swept_nearest,
    .ray = crm_swept_ray,
    .tessellate = crm_swept_tessellate,
};

const shape_ops crm_revolved_ops = {
    TUBE_OPS,
    .type = CAROM_REVOLVED,
    .name = "revolved shape",
    .keyword = "revolved",
    .point = crm_revolved_nearest,
    .ray = crm_revolved_ray,
    .tessellate = crm_revolved_tessellate,
};
