/* Moves centres downhill on a power of the samples' excesses. The power rises as the steps shrink,
 * so early steps share the load and late ones see only the worst points. The best centres lie on
 * ridges of the distance transform, where the slope flips; Adam's momentum (Kingma and Ba, 2015)
 * averages that out. */
#include "base/parallel.h"
#include "fit/spheres.h"
#include "shape/nearest.h"

/* In the scaled lengths of a fit: room for the rounding of floats, and the least slope to divide
 * by. */
static const double FLOAT_ROOM = 1e-6, LEAST_ENERGY = 1e-9;

/* A centre outside the mesh, as in the hole of a ring, costs far less than its distance. */
static const double OUTSIDE_SHARE = 0.3;

enum { FIRST_SQUARINGS = 2, LAST_SQUARINGS = 6 };

typedef struct mover {
    vec3 centre, bias_slope; /* In the tree's unit. */
    vec3 slope, momentum;
    double energy;
} mover;

typedef struct descent {
    sphere_fit *fit;
    sample_block *blocks;
    size_t block_count;
    centre_block *centres;
    mover *movers;
    uint32_t count;
} descent;

static void fill_block(sample_block *block, const vec3 *points, const uint32_t *items, double scale)
{
    aabb box = aabb_empty();
    for (unsigned lane = 0; lane < BLOCK; lane++) {
        const vec3 point = scaled(points[items[lane]], scale);
        float_block_set(&block->points, lane, point);
        box = aabb_with(box, point);
    }
    for (int k = 0; k < 3; k++) block->middle[k] = (float)coordinate(aabb_centre(box), k);
    block->radius = (float)(norm(aabb_sides(box)) / 2 + FLOAT_ROOM);
}

/* The leaves of a tree over the samples are the blocks. */
static carom_status gather_blocks(descent *d)
{
    const point_list *samples = &d->fit->samples;
    aabb *boxes = NULL;
    TRY(ALLOCATE(boxes, samples->count));
    for (size_t i = 0; i < samples->count; i++)
        boxes[i] = (aabb){samples->items[i], samples->items[i]};
    const box_source source = crm_boxes_in(boxes, (uint32_t)samples->count);
    aabb_tree tree;
    carom_status status = crm_aabb_tree_build(NULL, &source, &tree);
    if (status == CAROM_OK) status = ALLOCATE_ZEROED(d->blocks, tree.leaf_count);
    for (; status == CAROM_OK && d->block_count < tree.leaf_count; d->block_count++)
        fill_block(&d->blocks[d->block_count], samples->items, tree.leaves[d->block_count].items,
                   1 / d->fit->mesh->tree.unit);
    crm_aabb_tree_free(&tree);
    carom_free(boxes);
    return status;
}

static void place_centres(descent *d, uint32_t begin, uint32_t end)
{
    const triangle_mesh *mesh = d->fit->mesh;
    for (uint32_t first = begin; first < end; first += MAX_BUNDLE) {
        const unsigned count = end - first < MAX_BUNDLE ? end - first : MAX_BUNDLE;
        point_probe probes[MAX_BUNDLE];
        nearest_point found[MAX_BUNDLE];
        for (unsigned i = 0; i < count; i++)
            probes[i] = (point_probe){scaled(d->movers[first + i].centre, mesh->tree.unit),
                                      INFINITY, PROBE_SIGNED};
        crm_probe_points(&mesh->shape, probes, count, found);
        for (uint32_t i = first; i < first + count; i++) {
            const nearest_point own = found[i - first];
            const double share = own.distance > 0 ? OUTSIDE_SHARE : 1;
            d->movers[i].bias_slope = scaled(own.gradient, share);
            float_block_set(&d->centres[i / BLOCK].centres, i % BLOCK, d->movers[i].centre);
            d->centres[i / BLOCK].biases[i % BLOCK] =
                (float)(share * own.distance / mesh->tree.unit);
        }
    }
}

/* Makes room for `room` spheres. */
static carom_status start_descent(descent *d, uint32_t room)
{
    const carom_balls *spheres = &d->fit->spheres;
    TRY(gather_blocks(d));
    TRY(ALLOCATE_ZEROED(d->movers, room));
    TRY(ALLOCATE_ZEROED(d->centres, room / BLOCK + 1));
    TRY(LIST_RESERVE(&d->fit->spheres, room - spheres->count));
    for (uint32_t i = 0; i < (room / BLOCK + 1) * BLOCK; i++)
        d->centres[i / BLOCK].biases[i % BLOCK] = INFINITY;
    for (; d->count < spheres->count; d->count++)
        d->movers[d->count].centre =
            scaled(spheres->items[d->count].center, 1 / d->fit->mesh->tree.unit);
    place_centres(d, 0, d->count);
    return CAROM_OK;
}

static void end_descent(descent *d)
{
    carom_free(d->blocks);
    carom_free(d->centres);
    carom_free(d->movers);
}

static double assign(const descent *d)
{
    return ACTIVE_KERNEL(crm_assign_samples)(d->blocks, d->block_count, d->centres, d->count);
}

static void keep_spheres(const descent *d, double worst)
{
    const double unit = d->fit->mesh->tree.unit;
    d->fit->excess = worst * unit;
    d->fit->spheres.count = d->count;
    for (uint32_t i = 0; i < d->count; i++)
        d->fit->spheres.items[i] =
            (carom_ball){scaled(d->movers[i].centre, unit),
                         scalar_max(worst - d->centres[i / BLOCK].biases[i % BLOCK], 0) * unit};
}

/* A new sphere starts between the worst point and its owner. Only the blocks near it change. */
static void add_at_worst(descent *d)
{
    const sample_block *block = d->blocks;
    unsigned lane = 0;
    for (const sample_block *other = d->blocks; other < d->blocks + d->block_count; other++)
        for (unsigned i = 0; i < BLOCK; i++)
            if (other->excess[i] > block->excess[lane]) block = other, lane = i;
    const vec3 point = float_block_get(&block->points, lane);
    const vec3 inwards = sub(d->movers[(uint32_t)block->owners[lane]].centre, point);
    const vec3 centre = d->movers[d->count].centre = along(point, inwards, 0.3);
    place_centres(d, d->count, d->count + 1);
    const double bias = d->centres[d->count / BLOCK].biases[d->count % BLOCK],
                 worst = block->excess[lane];
    d->count++;
    for (sample_block *near = d->blocks; near < d->blocks + d->block_count; near++) {
        const vec3 middle = {near->middle[0], near->middle[1], near->middle[2]};
        if (norm(sub(middle, centre)) - near->radius + bias < worst)
            (void)ACTIVE_KERNEL(crm_assign_samples)(near, 1, d->centres, d->count);
    }
}

carom_status crm_add_spheres(sphere_fit *fit, uint32_t count)
{
    descent d = {.fit = fit};
    const carom_status status = start_descent(&d, count);
    if (status == CAROM_OK) {
        (void)assign(&d);
        while (d.count < count) add_at_worst(&d);
        keep_spheres(&d, assign(&d));
    }
    end_descent(&d);
    return status;
}

static void sum_slopes(descent *d, double worst, int squarings)
{
    for (uint32_t i = 0; i < d->count; i++) d->movers[i].slope = vec3_splat(0);
    /* Below this, a point's weight is under 1/4096. */
    double least = 0x1p-12;
    for (int i = 0; i < squarings; i++) least = sqrt(least);
    for (const sample_block *block = d->blocks; block < d->blocks + d->block_count; block++) {
        unsigned lanes = 0;
        for (unsigned i = 0; i < BLOCK; i++)
            lanes |= (unsigned)(block->excess[i] > (float)(least * worst)) << i;
        FOR_EACH_BIT (lane, lanes) {
            double weight = block->excess[lane] / worst;
            for (int i = 0; i < squarings; i++) weight *= weight;
            mover *own = &d->movers[(uint32_t)block->owners[lane]];
            const vec3 away =
                unit_or(sub(own->centre, float_block_get(&block->points, lane)), vec3_splat(0));
            own->slope = along(own->slope, add(away, own->bias_slope), weight);
        }
    }
}

static void take_step(descent *d, double stride)
{
    for (mover *own = d->movers; own < d->movers + d->count; own++) {
        own->momentum = along(scaled(own->momentum, 0.8), own->slope, 0.2);
        own->energy =
            own->energy > 0 ? 0.9 * own->energy + 0.1 * squared(own->slope) : squared(own->slope);
        own->centre =
            along(own->centre, own->momentum, -stride / (sqrt(own->energy) + LEAST_ENERGY));
    }
    place_centres(d, 0, d->count);
}

static carom_status descend(descent *d, int steps, double stride)
{
    TRY(start_descent(d, (uint32_t)d->fit->spheres.count));
    double best = INFINITY;
    for (int step = 0; step < steps; step++) {
        const double worst = assign(d), left = 1 - (double)step / steps;
        if (worst < best) keep_spheres(d, best = worst);
        if (worst == 0) break;
        sum_slopes(d, worst,
                   LAST_SQUARINGS - (int)((LAST_SQUARINGS - FIRST_SQUARINGS + 0.999) * left *
                                          scalar_min(4 * stride, 1)));
        take_step(d, worst * (stride * left * left + 0.002));
        TRY(crm_report_progress(d->fit->context, 1 - left));
    }
    return CAROM_OK;
}

carom_status crm_settle_spheres(sphere_fit *fit, int steps, double stride)
{
    descent d = {.fit = fit};
    const carom_status status = descend(&d, steps, stride);
    end_descent(&d);
    return status;
}
