/* Points of a shape for spheres to start from, and to cover. */
#include "base/sort.h"
#include "fit/spheres.h"
#include "shape/nearest.h"

typedef struct lattice {
    size_t counts[3];
    vec3 first, steps;
    double *depths;
} lattice;

static vec3 lattice_point(const lattice *grid, size_t index)
{
    const size_t row = index / grid->counts[2], layer = row / grid->counts[1];
    const vec3 place = {(double)layer, (double)(row % grid->counts[1]),
                        (double)(index % grid->counts[2])};
    return add(grid->first, times(place, grid->steps));
}

/* An odd count along each axis puts nodes on any planes of symmetry. */
static lattice lattice_over(const carom_shape *shape, size_t count)
{
    const vec3 sides = aabb_sides(shape->bounds);
    lattice grid = {0};
    for (int k = 0; k < 3; k++) grid.counts[k] = 1;
    for (;;) {
        grid.steps = vec3_of(sides.x / (double)grid.counts[0], sides.y / (double)grid.counts[1],
                             sides.z / (double)grid.counts[2]);
        if (grid.counts[0] * grid.counts[1] * grid.counts[2] >= count) break;
        grid.counts[largest_axis(grid.steps)] += 2;
    }
    grid.first = scaled(sub(grid.steps, sides), 0.5);
    return grid;
}

static bool is_peak(const lattice *grid, size_t index)
{
    size_t stride = 1;
    for (int k = 2; k >= 0; stride *= grid->counts[k--]) {
        const size_t place = index / stride % grid->counts[k];
        if ((place > 0 && grid->depths[index - stride] > grid->depths[index]) ||
            (place + 1 < grid->counts[k] && grid->depths[index + stride] > grid->depths[index]))
            return false;
    }
    return true;
}

static carom_status list_depths(const carom_shape *solid, lattice *grid, keyed **order,
                                carom_balls *inner, size_t *peaks)
{
    const size_t total = grid->counts[0] * grid->counts[1] * grid->counts[2];
    if (!grid->counts[0] || !grid->counts[1] || !grid->counts[2]) return CAROM_OK;
    TRY(ALLOCATE(grid->depths, total));
    TRY(ALLOCATE(*order, total));
    for (size_t i = 0; i < total; i++)
        grid->depths[i] = -crm_shape_nearest(solid, lattice_point(grid, i)).distance;
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        if (grid->depths[i] <= 0) continue;
        const bool peak = is_peak(grid, i);
        *peaks += peak;
        (*order)[count++] = (keyed){peak ? key_of_number(-grid->depths[i]) : UINT64_MAX, i};
    }
    TRY(crm_sort_keyed(*order, count));
    for (const keyed *entry = *order; entry < *order + count; entry++)
        TRY(LIST_PUSH(
            inner, (inner_point){lattice_point(grid, entry->value), grid->depths[entry->value]}));
    return CAROM_OK;
}

carom_status crm_sample_depths(const carom_shape *solid, size_t count, carom_balls *inner,
                               size_t *peaks)
{
    *peaks = 0;
    lattice grid = lattice_over(solid, count);
    keyed *order = NULL;
    const carom_status status = list_depths(solid, &grid, &order, inner, peaks);
    carom_free(grid.depths);
    carom_free(order);
    return status;
}

/* Places within a triangle follow the additive sequence of the real root of x³ = x + 1. */
carom_status crm_sample_surface(const triangle_mesh *mesh, size_t count, point_list *points)
{
    double credit = 0, u = 0.5, v = 0.5;
    for (uint32_t i = 0; i < mesh->info.triangles && mesh->info.area > 0; i++) {
        vec3 c[3];
        centred_corners(mesh, i, c);
        credit += (double)count * norm(area_vector(c)) / 2 / mesh->info.area;
        for (size_t earned = (size_t)credit; earned > 0; earned--) {
            u += 0.7548776662466927 - floor(u + 0.7548776662466927);
            v += 0.5698402909980532 - floor(v + 0.5698402909980532);
            const vec3 weights =
                u + v < 1 ? vec3_of(u, v, 1 - u - v) : vec3_of(1 - u, 1 - v, u + v - 1);
            TRY(LIST_PUSH(points, combined(weights, c)));
        }
        credit -= floor(credit);
    }
    return CAROM_OK;
}
