/* Level sets of shapes. */
#include "fit/field.h"

#include "base/options.h"
#include "shape/compound/compound.h"

/* A part of a grid's distance from the origin: the least cell whose nodes doubles still place well.
 */
static const double LEAST_CELL = 0x1p-36;

enum { USUAL_RESOLUTION = 128, LEAST_MARGIN = 3, WIDEST_MARGIN = 64 };

/* At the height of a build, for each square of a cell's size in the surface. */
static const double SURFACE_BYTES = 900;

carom_status crm_read_field_options(const carom_level_set_options *given,
                                    carom_level_set_options *options)
{
    TRY(READ_OPTIONS(carom_level_set_options, given, options));
    if (options->resolution == 0) options->resolution = USUAL_RESOLUTION;
    if (options->resolution > CAROM_MAX_RESOLUTION)
        return FAIL(CAROM_INVALID_INPUT,
                    "the resolution is over the limit of %d; such a grid would not fit in memory",
                    CAROM_MAX_RESOLUTION);
    if (options->band > 0 && options->band < LEAST_BAND) options->band = LEAST_BAND;
    if (!(options->thickness >= 0 && options->thickness <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "the thickness is %g, but must be finite and at least 0",
                    options->thickness);
    return CAROM_OK;
}

static carom_status check_memory(const field_grid *grid, double area,
                                 const carom_level_set_options *options)
{
    const double all = (double)tile_count(grid) * TILE_NODES;
    const double nodes =
        options->band ? scalar_min(all, 2 * area * (2.0 * options->band + TILE)) : all;
    const double bytes = (nodes + all / TILE_NODES) * sizeof(float) + area * SURFACE_BYTES;
    const double room = crm_memory_limit() / 2;
    if (bytes <= room) return CAROM_OK;
    return FAIL(
        CAROM_INVALID_INPUT,
        "a resolution of %u needs about %.3g GB, which is over half of the %.3g GB of memory "
        "here; use a lower one%s",
        options->resolution, bytes / 1e9, 2 * room / 1e9,
        options->band ? "" : ", or a narrow band");
}

carom_status crm_lay_out_grid(vec3 corner, double cell, vec3 cells, double area,
                              const carom_level_set_options *options, field_grid *grid)
{
    if (!(cell >= CAROM_MIN_SIZE && cell >= LEAST_CELL * largest(magnitudes(corner))))
        return FAIL(CAROM_INVALID_INPUT,
                    "a cell would be %g wide, which is too small for coordinates near %g", cell,
                    largest(magnitudes(corner)));
    const double margin = scalar_clamp(options->band + 1.0, LEAST_MARGIN, WIDEST_MARGIN);
    *grid = (field_grid){.origin = sub(corner, vec3_splat(margin * cell)), .cell = cell};
    for (int k = 0; k < 3; k++)
        grid->tiles[k] = (uint32_t)(coordinate(cells, k) + 2 * margin) / TILE + 1;
    if (!vec3_in_range(grid->origin) ||
        !vec3_in_range(along(corner, add(cells, vec3_splat(margin + TILE)), cell)))
        return FAIL(CAROM_INVALID_INPUT, "the grid reaches beyond %g", CAROM_MAX_LENGTH);
    return check_memory(grid, area, options);
}

/* Given values are themselves distances if they agree with those of their zero surface: closely
 * beside it, and everywhere to within the corners that the surface cuts. All three are in cells. */
static const float BESIDE = 2, MEAN_AGREEMENT = 0.06F, WORST_AGREEMENT = 2;

/* They then know more than that surface does, so they are kept, and the error takes in both. */
static void keep_if_distances(level_set_parts *parts, const field_grid *known)
{
    const field_grid *grid = &parts->grid;
    double total = 0, count = 0, worst = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (worst > WORST_AGREEMENT || total > MEAN_AGREEMENT * count) return;
        for (size_t index = 0; index < tile_count(grid) * TILE_NODES; index++) {
            const size_t tile = index / TILE_NODES, node = index % TILE_NODES;
            float *own = &grid->stored[grid->slots[tile]].values[node];
            const float given = known->stored[known->slots[tile]].values[node];
            if (isinf(*own) || isinf(given)) continue;
            worst = scalar_max(worst, fabsf(given - *own));
            total += fabsf(*own) < BESIDE ? fabsf(given - *own) : 0;
            count += fabsf(*own) < BESIDE;
            if (pass == 1) *own = given;
        }
    }
    parts->error += worst * grid->cell;
}

static carom_status build_field(field_build *build, const field_grid *known, contour *surface,
                                carom_shape **shape)
{
    TRY(crm_sample_source(build));
    if (known) keep_if_distances(&build->parts, known);
    TRY(crm_contour(&build->parts.grid, true, surface));
    TRY(crm_find_fine_points(build, surface));
    return crm_level_set_create(build->context, &build->parts, surface, shape);
}

carom_status crm_finish_field(field_build *build, const carom_level_set_options *options,
                              const field_grid *known, carom_shape **shape)
{
    level_set_parts *parts = &build->parts;
    const double cell = parts->grid.cell;
    const vec3 nodes =
        scaled(vec3_of(parts->grid.tiles[0], parts->grid.tiles[1], parts->grid.tiles[2]), TILE);
    parts->resolution = options->resolution;
    parts->band = options->band;
    parts->error = cell + build->source->blur;
    build->growth = options->thickness / 2 / cell;
    build->band = options->band ? (double)options->band : INFINITY;
    build->slack = FLOAT_SLACK * norm(nodes) + NODE_CLEARANCE;
    contour surface = {0};
    const carom_status status = build_field(build, known, &surface, shape);
    crm_contour_free(&surface);
    crm_level_set_parts_free(parts);
    return status;
}

carom_status crm_level_set_of(carom_context *context, const carom_shape *source,
                              const carom_level_set_options *options, carom_shape **shape)
{
    const vec3 sides = add(aabb_sides(source->bounds), vec3_splat(options->thickness));
    if (largest(sides) == 0)
        return FAIL(CAROM_INVALID_INPUT, "the shape is a single point; give it a thickness");
    const double cell = largest(sides) / options->resolution;
    const vec3 exact = scaled(sides, 1 / cell * (1 - AMPLE_ERROR));
    const vec3 cells = {ceil(exact.x), ceil(exact.y), ceil(exact.z)};
    const double of_box = 2 * dot(cells, vec3_of(cells.y, cells.z, cells.x));
    const double area = source->kind != KIND_MESH ? of_box
                                                  : as_mesh(source)->info.area / cell / cell *
                                                        (as_mesh(source)->info.solid ? 1 : 2);
    field_build build = {.context = context, .source = source};
    TRY(crm_lay_out_grid(along(source->centre, cells, -cell / 2), cell, cells,
                         options->thickness > 0 ? scalar_max(area, of_box) : area, options,
                         &build.parts.grid));
    return crm_finish_field(&build, options, NULL, shape);
}

carom_status crm_expect_inside(const carom_shape *shape, const char *purpose)
{
    const bool is_compound = shape->kind == KIND_COMPOUND;
    for (uint32_t i = 0; i < (is_compound ? as_compound(shape)->member_count : 1); i++) {
        const carom_shape *own = is_compound ? member_of(as_compound(shape), i).shape : shape;
        if (own->kind != KIND_MESH || as_mesh(own)->info.solid) continue;
        return FAIL(CAROM_INVALID_INPUT, "%s, so it has no inside %s",
                    as_mesh(own)->info.fill == CAROM_FILL_SURFACE
                        ? "the mesh is marked as a hollow surface"
                        : "the mesh is an open surface, with edges that no other triangle closes",
                    purpose);
    }
    carom_mass mass;
    TRY(carom_shape_mass(shape, &mass));
    if (mass.volume > 0) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the shape is flat, so it has no inside %s", purpose);
}

carom_status carom_level_set_from_shape(carom_context *context, const carom_shape *shape,
                                        const carom_level_set_options *options,
                                        carom_shape **level_set)
{
    REQUIRE(level_set);
    *level_set = NULL;
    TRY(crm_expect_finite(shape));
    carom_level_set_options chosen;
    TRY(crm_read_field_options(options, &chosen));
    if (chosen.thickness == 0)
        TRY(crm_expect_inside(shape, "for a level set; give it a thickness"));
    return crm_level_set_of(context, shape, &chosen, level_set);
}
