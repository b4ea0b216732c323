/* Level sets of a caller's grid or function. Only its zero surface is taken on trust: that becomes
 * a mesh, and the mesh is sampled like any other. */
#include "base/parallel.h"
#include "base/view.h"
#include "fit/field.h"

enum { POINTS_PER_CALL = 1 << 15, BISECTIONS = 12 };

typedef struct implicit {
    carom_context *context;
    carom_level_set_options options;
    carom_grid given; /* Without values, for a function. */
    carom_field_function *function;
    void *user;

    field_grid raw; /* The values as given, with infinity all around. */
    vec3 first;     /* The place of the first given node in that. */
    contour surface;
    vec3 *points; /* Room for one call. */
    double *values;
} implicit;

static vec3 cells_of(const carom_grid *grid)
{
    return vec3_of((double)grid->counts[0] - 1, (double)grid->counts[1] - 1,
                   (double)grid->counts[2] - 1);
}

/* The points are places of the raw grid, and are overwritten. */
static carom_status call_function(implicit *job, size_t count)
{
    for (size_t i = 0; i < count; i++)
        job->points[i] = along(job->given.origin, sub(job->points[i], job->first), job->given.cell);
    if (!job->function(job->user, job->points, count, job->values))
        return FAIL(CAROM_CANCELLED, "the function asked to stop");
    for (size_t i = 0; i < count; i++)
        if (isnan(job->values[i]))
            return FAIL(CAROM_INVALID_INPUT, "the function gives NaN at (%g, %g, %g)",
                        job->points[i].x, job->points[i].y, job->points[i].z);
    return CAROM_OK;
}

static node_place given_node(const implicit *job, size_t index)
{
    const size_t *counts = job->given.counts;
    return (node_place){(uint32_t)(job->first.x) + (uint32_t)(index / counts[2] / counts[1]),
                        (uint32_t)(job->first.y) + (uint32_t)(index / counts[2] % counts[1]),
                        (uint32_t)(job->first.z) + (uint32_t)(index % counts[2])};
}

/* In cells, with its sign and with room for any ratio that could move a vertex. */
static float raw_value(double value, double cell)
{
    return value == 0 ? 0 : (float)copysign(scalar_clamp(fabs(value / cell), 1e-37, 1e30), value);
}

static carom_status read_values(implicit *job)
{
    const size_t *counts = job->given.counts, total = counts[0] * counts[1] * counts[2];
    for (size_t begin = 0; begin < total; begin += POINTS_PER_CALL) {
        const size_t count = total - begin < POINTS_PER_CALL ? total - begin : POINTS_PER_CALL;
        for (size_t i = 0; i < count; i++) {
            job->points[i] = place_of(given_node(job, begin + i));
            if (job->function) continue;
            view_read(job->given.values, begin + i, 1, &job->values[i]);
            const vec3 at = sub(job->points[i], job->first);
            if (isnan(job->values[i]))
                return FAIL(CAROM_INVALID_INPUT, "the grid's value at (%g, %g, %g) is NaN", at.x,
                            at.y, at.z);
        }
        if (job->function) TRY(call_function(job, count));
        for (size_t i = 0; i < count; i++)
            *node_value(&job->raw, given_node(job, begin + i)) =
                raw_value(job->values[i], job->given.cell);
        TRY(crm_report_progress(job->context, (double)begin / (double)total));
    }
    return CAROM_OK;
}

/* The direction of the edge that a vertex is on, from its inner node to its outer one. Zero if it
 * is on none of the given ones. */
static vec3 edge_of(const implicit *job, vec3 vertex)
{
    const vec3 low = {floor(vertex.x), floor(vertex.y), floor(vertex.z)};
    const vec3 edge = {vertex.x > low.x, vertex.y > low.y, vertex.z > low.z};
    const vec3 beyond =
        highest(sub(job->first, vertex), sub(vertex, add(job->first, cells_of(&job->given))));
    if (squared(edge) != 1 || largest(beyond) > 0) return vec3_splat(0);
    const node_place node = {(uint32_t)low.x, (uint32_t)low.y, (uint32_t)low.z};
    return *node_value(&job->raw, node) <= 0 ? edge : negated(edge);
}

/* Moves each vertex to a root of the function on its edge. */
static carom_status find_roots(implicit *job, vec3 *vertices, size_t count)
{
    const vec3 last = add(job->first, cells_of(&job->given));
    for (int round = 0; round < BISECTIONS; round++) {
        for (size_t i = 0; i < count; i++) {
            const vec3 edge = magnitudes(edge_of(job, vertices[i])), v = vertices[i];
            if (round == 0 && squared(edge) > 0)
                vertices[i] = along(vec3_of(floor(v.x), floor(v.y), floor(v.z)), edge, 0.5);
            job->points[i] = lowest(highest(vertices[i], job->first), last);
        }
        TRY(call_function(job, count));
        const double step = ldexp(0.25, -round);
        for (size_t i = 0; i < count; i++)
            vertices[i] =
                along(vertices[i], edge_of(job, vertices[i]), job->values[i] <= 0 ? step : -step);
    }
    return CAROM_OK;
}

static carom_status find_surface(implicit *job)
{
    field_grid *raw = &job->raw;
    TRY(ALLOCATE(job->points, POINTS_PER_CALL));
    TRY(ALLOCATE(job->values, POINTS_PER_CALL));
    TRY(ALLOCATE(raw->slots, tile_count(raw)));
    for (size_t i = 0; i < tile_count(raw); i++) raw->slots[i] = FIRST_SLOT;
    TRY(crm_allocate_tiles(raw));
    for (uint32_t i = FIRST_SLOT; i < raw->slot_count; i++)
        raw->stored[i] = raw->stored[SLOT_OUTSIDE];
    TRY(read_values(job));
    TRY(crm_contour(raw, false, &job->surface));
    const size_t count = job->surface.vertices.count;
    if (count == 0)
        return FAIL(CAROM_INVALID_INPUT, "the value is positive at every node, so there is no "
                                         "solid; it must be negative inside");
    for (size_t begin = 0; job->function && begin < count; begin += POINTS_PER_CALL)
        TRY(find_roots(job, job->surface.vertices.items + begin,
                       count - begin < POINTS_PER_CALL ? count - begin : POINTS_PER_CALL));
    return CAROM_OK;
}

/* The grid keeps its nodes, and gains whole cells for the thickness. */
static carom_status lay_out(implicit *job)
{
    const double cell = job->given.cell, extra = ceil(job->options.thickness / 2 / cell);
    const vec3 cells = add(cells_of(&job->given), vec3_splat(2 * extra));
    if (!(largest(cells) <= CAROM_MAX_RESOLUTION))
        return FAIL(CAROM_INVALID_INPUT, "the grid has %g cells along a side, but the limit is %d",
                    largest(cells), CAROM_MAX_RESOLUTION);
    job->options.resolution = (uint32_t)largest(cells);
    /* All the raw values are held beside the result, whatever its band. */
    const double as_area = (cells.x + TILE) * (cells.y + TILE) * (cells.z + TILE) / 100;
    TRY(crm_lay_out_grid(sub(job->given.origin, vec3_splat(extra * cell)), cell, cells, as_area,
                         &job->options, &job->raw));
    job->first = vec3_splat(round((job->given.origin.x - job->raw.origin.x) / cell));
    return CAROM_OK;
}

static carom_status build(implicit *job, carom_shape **shape)
{
    carom_shape *mesh = NULL;
    carom_status status = lay_out(job);
    field_build field = {.context = job->context, .parts.grid = job->raw};
    if (status == CAROM_OK) status = find_surface(job);
    if (status == CAROM_OK)
        status = crm_mesh_of_contour(job->context, &job->raw, &job->surface, &mesh);
    field.source = mesh;
    if (status == CAROM_OK)
        status = crm_finish_field(&field, &job->options,
                                  job->options.thickness == 0 ? &job->raw : NULL, shape);
    carom_shape_release(mesh);
    crm_field_grid_free(&job->raw);
    crm_contour_free(&job->surface);
    carom_free(job->points);
    carom_free(job->values);
    return status;
}

carom_status carom_level_set_from_grid(carom_context *context, const carom_grid *grid,
                                       const carom_level_set_options *options,
                                       carom_shape **level_set)
{
    REQUIRE(level_set);
    *level_set = NULL;
    REQUIRE(grid);
    implicit job = {.context = context, .given = *grid};
    TRY(crm_read_field_options(options, &job.options));
    if (options && options->resolution != 0)
        return FAIL(CAROM_INVALID_INPUT, "a grid keeps its own cells, so the resolution must be 0");
    if (grid->counts[0] < 2 || grid->counts[1] < 2 || grid->counts[2] < 2)
        return FAIL(CAROM_INVALID_INPUT, "the grid needs at least 2 nodes along each axis");
    if (!vec3_in_range(grid->origin) || !(grid->cell > 0 && grid->cell <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "the grid's origin must be finite, and its cell positive");
    TRY(view_check(grid->values, 1, "values"));
    return build(&job, level_set);
}

carom_status carom_level_set_from_function(carom_context *context, carom_field_function *function,
                                           void *user, carom_aabb bounds,
                                           const carom_level_set_options *options,
                                           carom_shape **level_set)
{
    REQUIRE(level_set);
    *level_set = NULL;
    REQUIRE(function);
    implicit job = {.context = context, .function = function, .user = user};
    TRY(crm_read_field_options(options, &job.options));
    const vec3 sides = aabb_sides(bounds);
    if (!vec3_in_range(bounds.lower) || !vec3_in_range(bounds.upper) ||
        largest(negated(sides)) >= 0)
        return FAIL(CAROM_INVALID_INPUT,
                    "the bounds must be finite, and each upper one above the lower");
    job.given.cell = largest(sides) / job.options.resolution;
    for (int k = 0; k < 3; k++)
        job.given.counts[k] = 1 + (size_t)ceil(coordinate(sides, k) / largest(sides) *
                                               job.options.resolution * (1 - AMPLE_ERROR));
    job.given.origin = along(aabb_centre(bounds), cells_of(&job.given), -job.given.cell / 2);
    return build(&job, level_set);
}
