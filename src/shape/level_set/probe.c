/* Points against a level set's grid.
 *
 * A distance changes no faster than the place. So a weighted mean of a cell's corners is off by at
 * most their mean distance from the point, which is √3/2 of a cell. */
#include "shape/level_set/level_set.h"

/* A gradient that is shorter than the first, or that changes across its cell by more than the
 * second, blends the ways to several parts of the surface. */
static const double CLEAR_SLOPE = 0.97, CLEAR_TWIST = 0.25;

/* Within this many cells of the surface, a blend still leads to it, unless it all but vanishes. */
static const double NEAR = 1.5, FAINT_SLOPE = 0.5;

/* In cells. Across a ridge, a tangent plane foretells too great a distance. One that falls short by
 * more than this has gone round a rim instead, and so points another way. */
static const double MOST_SHORTFALL = 0.1;

typedef struct sample {
    double value; /* Not finite where the grid has none. */
    vec3 slope;
    double twist;
} sample;

/* Corner 4i + 2j + k. */
static inline void find_corners(const field_grid *grid, node_place cell, const float *corners[8])
{
    const uint32_t last = TILE - 1;
    const bool in_one_tile =
        (cell.i % TILE != last) & (cell.j % TILE != last) & (cell.k % TILE != last);
    corners[0] = node_value(grid, cell);
    for (uint32_t c = 1; c < 8; c++) {
        const node_place step = {c >> 2, c >> 1 & 1, c & 1};
        corners[c] =
            in_one_tile
                ? corners[0] + (step.i * TILE + step.j) * TILE + step.k
                : node_value(grid, (node_place){cell.i + step.i, cell.j + step.j, cell.k + step.k});
    }
}

static inline sample interpolate(const float *const corners[8], vec3 t)
{
    double rises[4], edges[4];
    for (int i = 0; i < 4; i++) {
        rises[i] = (double)*corners[2 * i + 1] - *corners[2 * i];
        edges[i] = *corners[2 * i] + t.z * rises[i];
    }
    const double across[2] = {edges[1] - edges[0], edges[3] - edges[2]};
    const double faces[2] = {edges[0] + t.y * across[0], edges[2] + t.y * across[1]};
    const double lifts[2] = {rises[0] + t.y * (rises[1] - rises[0]),
                             rises[2] + t.y * (rises[3] - rises[2])};
    return (sample){faces[0] + t.x * (faces[1] - faces[0]),
                    {faces[1] - faces[0], across[0] + t.x * (across[1] - across[0]),
                     lifts[0] + t.x * (lifts[1] - lifts[0])},
                    largest(magnitudes(vec3_of(across[1] - across[0], lifts[1] - lifts[0],
                                               (rises[1] - rises[0] + rises[3] - rises[2]) / 2)))};
}

static sample sample_at(const field_grid *grid, vec3 at)
{
    node_place cell;
    if (!find_cell(grid, at, &cell)) return (sample){.value = INFINITY};
    const float *corners[8];
    find_corners(grid, cell, corners);
    return interpolate(corners, sub(at, place_of(cell)));
}

static bool is_clear(sample own)
{
    return squared(own.slope) >= CLEAR_SLOPE * CLEAR_SLOPE && own.twist <= CLEAR_TWIST;
}

/* On a ridge, borrows the slope of the side whose tangent plane best foretells the value. */
static bool mend_slope(const field_grid *grid, vec3 at, sample *own)
{
    if (fabs(own->value) <= NEAR) return squared(own->slope) >= FAINT_SLOPE * FAINT_SLOPE;
    double least = INFINITY;
    for (int side = 0; side < 6; side++) {
        const vec3 step =
            scaled(vec3_of(side / 2 == 0, side / 2 == 1, side / 2 == 2), side % 2 ? NEAR : -NEAR);
        const sample beside = sample_at(grid, add(at, step));
        const double miss = beside.value - dot(beside.slope, step) - own->value;
        if (!is_clear(beside) || !(fabs(miss) < fabs(least))) continue;
        least = miss;
        own->slope = beside.slope;
    }
    return least < INFINITY && least * copysign(1, own->value) >= -MOST_SHORTFALL;
}

void crm_sample_field(const level_set_shape *field, const point_probe *probes, unsigned count,
                      nearest_point *found)
{
    const field_grid *grid = &field->parts.grid;
    const vec3 shift = sub(field->mesh.shape.centre, grid->origin);
    vec3 places[MAX_BUNDLE];
    node_place cells[MAX_BUNDLE];
    const float *corners[MAX_BUNDLE][8];
    for (unsigned i = 0; i < count; i++) {
        places[i] = scaled(add(probes[i].point, shift), 1 / grid->cell);
        corners[i][0] = NULL;
        if (!find_cell(grid, places[i], &cells[i])) continue;
        find_corners(grid, cells[i], corners[i]);
        for (int c = 0; c < 8; c += 2) prefetch(corners[i][c]);
    }
    for (unsigned i = 0; i < count; i++) {
        sample own = {.value = INFINITY};
        if (corners[i][0]) own = interpolate(corners[i], sub(places[i], place_of(cells[i])));
        if (!isfinite(own.value) || !(is_clear(own) || mend_slope(grid, places[i], &own))) {
            found[i] = crm_probe_point(
                &field->mesh.shape, (point_probe){probes[i].point, probes[i].reach, PROBE_SIGNED});
            if (!isfinite(own.value) || found[i].distance == INFINITY) continue;
            own.slope = found[i].gradient;
        }
        const double distance = own.value * grid->cell;
        const vec3 gradient = scaled(own.slope, 1 / norm(own.slope));
        found[i] = (nearest_point){distance, along(probes[i].point, gradient, -distance), gradient,
                                   CAROM_NO_INDEX, CAROM_NO_INDEX};
    }
}

field_range crm_field_range(const level_set_shape *field, vec3 point)
{
    const field_grid *grid = &field->parts.grid;
    const carom_shape *shape = &field->mesh.shape;
    const vec3 at = scaled(add(point, sub(shape->centre, grid->origin)), 1 / grid->cell);
    node_place cell;
    if (!find_cell(grid, at, &cell)) {
        const aabb bounds = {sub(shape->bounds.lower, shape->centre),
                             sub(shape->bounds.upper, shape->centre)};
        return (field_range){aabb_distance(bounds, (aabb){point, point}) + TINY_DIVISOR, INFINITY};
    }
    const float *corners[8];
    find_corners(grid, cell, corners);
    const vec3 t = sub(at, place_of(cell));
    const double value = interpolate(corners, t).value * grid->cell;
    if (isfinite(value)) return (field_range){value, value};

    /* A node without a value is beyond the band. That bound is free of the cell's error, which
     * a caller will take off. */
    double nearest = INFINITY;
    bool inside = false;
    for (int c = 0; c < 8; c++) {
        if (isfinite(*corners[c])) continue;
        nearest = scalar_min(nearest, squared(sub(t, vec3_of(c >> 2, c >> 1 & 1, c & 1))));
        inside = *corners[c] < 0;
    }
    const double clear = (field->parts.band - sqrt(nearest)) * grid->cell;
    return inside ? (field_range){-INFINITY, -clear}
                  : (field_range){clear + 0.99 * grid->cell, INFINITY};
}
