#include "input/asset.h"

#include "carom/compound.h"
#include "carom/level_set.h"
#include "support/failure.h"

#include <math.h>
#include <string.h>

/* Copies pieces out of a model, each in time proportional to its own size. */
typedef struct cutter {
    carom_context *context;
    const carom_mesh_options *options;
    const model *source;
    uint32_t *renumbered; /* For each vertex, 1 + its index in the current piece, or else 0. */
} cutter;

static bool cut_piece(const cutter *tool, piece *part, size_t triangle_count)
{
    const size_t corner_count = 3 * triangle_count;
    uint32_t *corners = allocate(corner_count, sizeof *corners);
    uint32_t *used = allocate(corner_count, sizeof *used);
    uint32_t used_count = 0;
    for (size_t i = 0; i < corner_count; i++) {
        const uint32_t vertex = tool->source->triangles[3 * (size_t)part->triangles[i / 3] + i % 3];
        if (!tool->renumbered[vertex]) {
            used[used_count++] = vertex;
            tool->renumbered[vertex] = used_count;
        }
        corners[i] = tool->renumbered[vertex] - 1;
    }
    double *vertices = allocate(used_count, 3 * sizeof *vertices);
    for (size_t i = 0; i < used_count; i++) {
        memcpy(vertices + 3 * i, tool->source->vertices + 3 * (size_t)used[i], 3 * sizeof(double));
        tool->renumbered[used[i]] = 0;
    }
    const model cut = {.vertex_count = used_count,
                       .vertices = vertices,
                       .triangle_count = triangle_count,
                       .triangles = corners,
                       .rounding = tool->source->rounding};
    const bool ok = model_build(tool->context, &cut, tool->options, &part->shape);
    free(vertices);
    free(used);
    free(corners);
    return ok || FAIL("%s: %s", part->name, failure_cause());
}

/* Gives each piece its triangles, and returns how many each has. */
static size_t *deal_triangles(const model *source, asset *built)
{
    size_t *counts = allocate(built->count, sizeof *counts);
    for (size_t i = 0; i < source->triangle_count; i++) {
        const uint32_t owner = source->triangle_parts[i];
        APPEND(built->pieces[owner].triangles, counts[owner], (uint32_t)i);
    }
    return counts;
}

/* A part with no name is called by `noun` and its number. */
static bool split_parts(carom_context *context, const model *source,
                        const carom_mesh_options *options, const char *noun, asset *built)
{
    *built = (asset){allocate(source->part_count, sizeof(piece)), source->part_count};
    size_t *counts = deal_triangles(source, built);
    const cutter tool = {context, options, source,
                         allocate(source->vertex_count, sizeof *tool.renumbered)};
    bool ok = true;
    for (size_t i = 0; ok && i < built->count; i++) {
        const char *name = source->part_names ? source->part_names[i] : "";
        built->pieces[i].name = *name ? copy_text(name) : format_text("%s %zu", noun, i);
        ok = cut_piece(&tool, &built->pieces[i], counts[i]);
    }
    free(tool.renumbered);
    free(counts);
    return ok;
}

/* Replaces a whole mesh by its shells, if it has several. */
static bool split_shells(carom_context *context, const model *source,
                         const carom_mesh_options *options, asset *built)
{
    carom_mesh_info info;
    if (!succeeded(carom_mesh_describe(built->pieces[0].shape, &info))) return false;
    if (info.shells <= 1) return true;

    uint32_t *shells = allocate(source->triangle_count, sizeof *shells);
    bool ok = succeeded(carom_mesh_shells(built->pieces[0].shape, shells));
    asset_free(built);
    model by_shell = *source;
    by_shell.part_count = info.shells;
    by_shell.part_names = NULL;
    by_shell.triangle_parts = shells;
    ok = ok && split_parts(context, &by_shell, options, "shell", built);
    free(shells);
    return ok;
}

static bool build_shapes(carom_context *context, const model *source, const recipe *how,
                         asset *built)
{
    const carom_mesh_options options = {
        .size = sizeof options, .fill = how->fill, .scale = how->scale};
    if (how->form == AS_PARTS && source->part_count > 1)
        return split_parts(context, source, &options, "part", built);
    *built = asset_of((piece){0});
    if (how->form == AS_HULL)
        return model_build_hull(context, source, how->scale, &built->pieces->shape);
    return model_build(context, source, &options, &built->pieces->shape) &&
           (how->form == AS_MESH || split_shells(context, source, &options, built));
}

static unsigned mesh_traits(const carom_shape *mesh)
{
    carom_mesh_info info = {0};
    if (carom_mesh_describe(mesh, &info) == CAROM_OK && info.solid)
        return HAS_MESH | (info.holes > 0 && info.fill == CAROM_FILL_AUTO ? HAS_CAP : 0);
    return HAS_MESH | HAS_SURFACE | (info.fill == CAROM_FILL_AUTO ? HAS_OPEN_MESH : 0);
}

static bool is_flat(const carom_shape *shape)
{
    carom_mass mass;
    return carom_shape_mass(shape, &mass) != CAROM_OK || mass.volume == 0;
}

/* For any shape but a compound. */
static unsigned traits_of(const carom_shape *shape)
{
    switch (carom_shape_type_of(shape)) {
    case CAROM_MESH: return mesh_traits(shape);
    case CAROM_HALFSPACE:
    case CAROM_LEVEL_SET:
    case CAROM_SPHERE_TREE: return 0;
    case CAROM_CYLINDER:
    case CAROM_CONE:
    case CAROM_ELLIPSOID:
    case CAROM_SWEPT:
    case CAROM_REVOLVED: return HAS_CURVE | (is_flat(shape) ? HAS_SURFACE : 0);
    default: return is_flat(shape) ? HAS_SURFACE : 0;
    }
}

/* Adds what a shape is, or holds, to `whole`. */
static void survey(const carom_shape *shape, piece *whole)
{
    const carom_shape_type type = carom_shape_type_of(shape);
    const carom_part *parts = NULL;
    size_t count = 0;
    if (type != CAROM_COMPOUND || carom_compound_parts(shape, &parts, &count) != CAROM_OK) {
        whole->traits |= traits_of(shape);
        whole->nested_parts += shape != whole->shape;
    }
    for (size_t i = 0; i < count; i++) survey(parts[i].shape, whole);
    carom_level_set_info grid;
    if (type == CAROM_LEVEL_SET && carom_level_set_describe(shape, &grid) == CAROM_OK)
        whole->grid_error = fmax(whole->grid_error, grid.error);
}

piece piece_of(carom_shape *shape)
{
    piece whole = {.shape = shape};
    survey(shape, &whole);
    return whole;
}

bool asset_build(carom_context *context, const model *source, const recipe *how, asset *built)
{
    if (!build_shapes(context, source, how, built)) return false;
    /* All three coordinates of a vertex may be off at once. */
    const double stretch = hypot(hypot(how->scale.x, how->scale.y), how->scale.z);
    for (piece *part = built->pieces; part < built->pieces + built->count; part++) {
        part->rounding = stretch * source->rounding;
        part->traits = traits_of(part->shape);
    }
    return true;
}

asset asset_of(piece whole)
{
    const asset made = {allocate(1, sizeof whole), 1};
    *made.pieces = whole;
    return made;
}

void asset_free(asset *built)
{
    for (size_t i = 0; i < built->count; i++) {
        piece *part = &built->pieces[i];
        carom_shape_release(part->shape);
        carom_shape_release(part->uncapped);
        free(part->name);
        free(part->source.vertices);
        free(part->source.elements);
        free(part->triangles);
        carom_free(part->self_intersections.items);
    }
    free(built->pieces);
    *built = (asset){0};
}

void piece_keep_source(piece *whole, const model *source, const recipe *how)
{
    given_mesh *kept = &whole->source;
    *kept = (given_mesh){allocate(source->vertex_count, sizeof *kept->vertices),
                         allocate(source->triangle_count, 3 * sizeof *kept->elements),
                         source->vertex_count,
                         source->triangle_count,
                         how->corners ? how->corners : 3,
                         how->scale};
    memcpy(kept->elements, source->triangles, source->triangle_count * 3 * sizeof *kept->elements);
    for (size_t i = 0; i < source->vertex_count; i++) {
        const double *p = source->vertices + 3 * i;
        kept->vertices[i] =
            (carom_vec3){p[0] * how->scale.x, p[1] * how->scale.y, p[2] * how->scale.z};
    }
}

double piece_size(const piece *part)
{
    const carom_aabb box = carom_shape_bounds(part->shape);
    return fmax(box.upper.x - box.lower.x,
                fmax(box.upper.y - box.lower.y, box.upper.z - box.lower.z));
}

const carom_index_pairs *piece_self_intersections(carom_context *context, piece *part)
{
    if (!part->self_checked)
        part->self_checked = succeeded(
            carom_mesh_self_intersections(context, part->shape, &part->self_intersections));
    return part->self_checked ? &part->self_intersections : NULL;
}
