#include "files/scene/asset.h"

#include "carom/compound.h"
#include "carom/convex.h"
#include "io/mesh/mesh_load.h"
#include "io/whole_file.h"

void crm_free_store(asset_store *store)
{
    for (size_t i = 0; i < store->assets.count; i++)
        for (size_t k = 0; k < store->assets.items[i].count; k++)
            carom_shape_release(store->assets.items[i].pieces[k].shape);
    carom_free(store->assets.items);
    crm_dictionary_free(&store->by_file);
    crm_arena_free(&store->memory);
}

carom_status crm_add_asset(asset_store *store, size_t count, asset *made)
{
    made->count = count;
    TRY(ARENA_ALLOCATE(&store->memory, made->pieces, count));
    return LIST_PUSH(&store->assets, *made);
}

/* All three coordinates of a vertex may be off at once. */
static carom_status build_mesh(asset_store *store, const carom_mesh_file *source, const recipe *how,
                               piece *part)
{
    part->rounding = norm(how->scale) * source->rounding;
    return crm_build_mesh_file(store->context, source,
                               (carom_mesh_options){.fill = how->fill, .scale = how->scale},
                               &part->shape);
}

/* Copies pieces out of a mesh, each in time proportional to its own size. */
typedef struct cutter {
    const carom_mesh_file *source;
    uint32_t *renumbered; /* For each vertex, 1 + its index in the current piece, or else 0. */
    uint32_t *corners;    /* These two have room for any piece. */
    vec3 *vertices;
    size_t *ends; /* Of each piece's triangles, in a list of them all. */
} cutter;

static carom_mesh_file cut_piece(const cutter *tool, const uint32_t *triangles, size_t count)
{
    const uint32_t *given = tool->source->triangles;
    uint32_t used = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        const size_t vertex = given[3 * (size_t)triangles[i / 3] + i % 3];
        if (!tool->renumbered[vertex]) {
            tool->vertices[used++] = vec3_from(tool->source->vertices + 3 * vertex);
            tool->renumbered[vertex] = used;
        }
        tool->corners[i] = tool->renumbered[vertex] - 1;
    }
    for (size_t i = 0; i < 3 * count; i++)
        tool->renumbered[given[3 * (size_t)triangles[i / 3] + i % 3]] = 0;
    return (carom_mesh_file){used, &tool->vertices->x, count, tool->corners,
                             .rounding = tool->source->rounding};
}

/* A part with no name is called by `noun` and its number. */
static carom_status cut_pieces(asset_store *store, cutter *tool, const recipe *how,
                               const char *noun, asset *made)
{
    const carom_mesh_file *source = tool->source;
    uint32_t *triangles = NULL;
    TRY(ALLOCATE_ZEROED(tool->renumbered, source->vertex_count));
    TRY(ALLOCATE(tool->corners, 3 * source->triangle_count));
    TRY(ALLOCATE(tool->vertices, source->vertex_count));
    TRY(ALLOCATE_ZEROED(tool->ends, source->part_count + 1));
    TRY(ARENA_ALLOCATE(store->lasting, triangles, source->triangle_count));
    for (size_t i = 0; i < source->triangle_count; i++) tool->ends[source->triangle_parts[i] + 1]++;
    for (size_t i = 0; i < source->part_count; i++) tool->ends[i + 1] += tool->ends[i];
    for (uint32_t i = 0; i < source->triangle_count; i++)
        triangles[tool->ends[source->triangle_parts[i]]++] = i;

    TRY(crm_add_asset(store, source->part_count, made));
    for (size_t i = 0, first = 0; i < made->count; first = tool->ends[i++]) {
        piece *part = &made->pieces[i];
        const char *name = source->part_names ? source->part_names[i] : "";
        TRY(*name ? crm_arena_copy(&store->memory, name, strlen(name), &part->name)
                  : crm_arena_format(&store->memory, &part->name, "%s %zu", noun, i));
        part->triangle_numbers = triangles + first;
        const carom_mesh_file cut = cut_piece(tool, triangles + first, tool->ends[i] - first);
        TRY(within(part->name, build_mesh(store, &cut, how, part)));
    }
    return CAROM_OK;
}

static carom_status split_parts(asset_store *store, const carom_mesh_file *source,
                                const recipe *how, const char *noun, asset *made)
{
    cutter tool = {.source = source};
    const carom_status status = cut_pieces(store, &tool, how, noun, made);
    carom_free(tool.renumbered);
    carom_free(tool.corners);
    carom_free(tool.vertices);
    carom_free(tool.ends);
    return status;
}

/* Replaces a whole mesh by its shells, if it has several. */
static carom_status split_shells(asset_store *store, const carom_mesh_file *source,
                                 const recipe *how, asset *made)
{
    carom_mesh_info info;
    TRY(carom_mesh_describe(made->pieces->shape, &info));
    if (info.shells <= 1) return CAROM_OK;
    uint32_t *shells = NULL;
    TRY(ARENA_ALLOCATE(&store->memory, shells, source->triangle_count));
    TRY(carom_mesh_shells(made->pieces->shape, shells));
    carom_shape_release(made->pieces->shape);
    made->pieces->shape = NULL;
    carom_mesh_file by_shell = *source;
    by_shell.part_count = info.shells;
    by_shell.part_names = NULL;
    by_shell.triangle_parts = shells;
    return split_parts(store, &by_shell, how, "shell", made);
}

/* Of the vertices that the triangles use, or of all if there is no triangle. */
static carom_status build_hull(asset_store *store, const carom_mesh_file *source, vec3 scale,
                               piece *whole)
{
    bool *used = NULL;
    vec3 *points = NULL;
    size_t count = 0;
    TRY(ARENA_ALLOCATE(&store->memory, used, source->vertex_count));
    TRY(ALLOCATE(points, source->vertex_count));
    for (size_t i = 0; i < 3 * source->triangle_count; i++) used[source->triangles[i]] = true;
    for (size_t i = 0; i < source->vertex_count; i++)
        if (used[i] || source->triangle_count == 0)
            points[count++] = times(scale, vec3_from(source->vertices + 3 * i));
    whole->rounding = norm(scale) * source->rounding;
    const carom_status status =
        carom_convex_build(store->context, carom_view_f64(&points->x, 3), count, &whole->shape);
    carom_free(points);
    return status;
}

static carom_status keep_source(arena *memory, const carom_mesh_file *source, const recipe *how,
                                piece *whole)
{
    vec3 *vertices = NULL;
    uint32_t *elements = NULL;
    TRY(ARENA_ALLOCATE(memory, vertices, source->vertex_count));
    TRY(ARENA_ALLOCATE(memory, elements, 3 * source->triangle_count));
    memcpy(elements, source->triangles, source->triangle_count * 3 * sizeof *elements);
    for (size_t i = 0; i < source->vertex_count; i++)
        vertices[i] = times(how->scale, vec3_from(source->vertices + 3 * i));
    whole->source = (carom_body_look){0,
                                      how->corners ? how->corners : 3,
                                      vertices,
                                      elements,
                                      source->vertex_count,
                                      source->triangle_count};
    whole->scale = how->scale;
    if (source->tetrahedron_count == 0) return CAROM_OK;
    TRY(ARENA_ALLOCATE(memory, elements, 4 * source->tetrahedron_count));
    whole->tetrahedra =
        memcpy(elements, source->tetrahedra, source->tetrahedron_count * 4 * sizeof *elements);
    whole->tetrahedron_count = source->tetrahedron_count;
    return CAROM_OK;
}

carom_status crm_build_asset(asset_store *store, const carom_mesh_file *source, const recipe *how,
                             asset *made)
{
    if (how->form == AS_PARTS && source->part_count > 1)
        return split_parts(store, source, how, "part", made);
    TRY(crm_add_asset(store, 1, made));
    if (how->form == AS_HULL) return build_hull(store, source, how->scale, made->pieces);
    TRY(build_mesh(store, source, how, made->pieces));
    if (how->form == AS_PARTS) return split_shells(store, source, how, made);
    return store->keeps_sources ? keep_source(store->lasting, source, how, made->pieces) : CAROM_OK;
}

static carom_status build_model(asset_store *store, model *source, const recipe *how, asset *made)
{
    *made = (asset){0};
    if (how->form == AS_PARTS && source->parts.count > 1)
        return crm_build_model_parts(store, source, how, made);
    if (how->form == AS_MESH && !store->whole_meshes)
        TRY(crm_build_model_compound(store, source, how, made));
    if (made->count > 0) return CAROM_OK;
    carom_mesh_file *flat = NULL;
    TRY(crm_flatten_model(source, &flat));
    crm_free_model(source);
    const carom_status status = crm_build_asset(store, flat, how, made);
    carom_mesh_file_destroy(flat);
    return status;
}

bool crm_is_saved_shape(const char *path)
{
    static const char signature[] = "\211CAROM";
    if (has_ending(path, ".carom")) return true; /* Its reader says what is wrong with it. */
    char start[sizeof signature - 1];
    /* Only a regular file is measured. A pipe would lose the bytes that are read here. */
    return crm_measure_file(path, &(size_t){0}) == CAROM_OK &&
           crm_read_file(path, start, sizeof start) == CAROM_OK &&
           memcmp(start, signature, sizeof start) == 0;
}

static size_t count_nested_parts(const carom_shape *shape)
{
    const carom_part *parts = NULL;
    size_t count = 0, nested = 0;
    if (carom_compound_parts(shape, &parts, &count) != CAROM_OK) return 0;
    for (size_t i = 0; i < count; i++) {
        const size_t inner = count_nested_parts(parts[i].shape);
        nested += inner ? inner : 1;
    }
    return nested;
}

static carom_status load_saved_shape(asset_store *store, const char *path, const recipe *how,
                                     asset *made)
{
    if (how->form == AS_HULL || how->fill != CAROM_FILL_AUTO ||
        !vec3_equal(how->scale, vec3_splat(1)))
        return DAMAGED(
            "%s: a saved shape is used as it is, so it cannot be scaled, filled or made a "
            "hull; give its path alone",
            path);
    TRY(crm_add_asset(store, 1, made));
    TRY(carom_shape_load(store->context, path, &made->pieces->shape));
    made->pieces->nested_parts = count_nested_parts(made->pieces->shape);
    return CAROM_OK;
}

static carom_status build_file(asset_store *store, const char *path, const recipe *how, asset *made)
{
    if (crm_is_saved_shape(path)) return load_saved_shape(store, path, how, made);
    if (how->form == AS_SPHERE_LIST) return crm_load_sphere_list(store, path, made);
    model source;
    carom_status status = crm_read_model(store->context, path, &source);
    if (status == CAROM_OK) status = within(path, build_model(store, &source, how, made));
    crm_free_model(&source);
    return status;
}

carom_status crm_load_asset(asset_store *store, const char *path, const recipe *how, asset *made)
{
    const char *key = NULL;
    size_t index = 0;
    TRY(crm_arena_format(&store->memory, &key, "%d %d %a %a %a %s", (int)how->form, (int)how->fill,
                         how->scale.x, how->scale.y, how->scale.z, path));
    if (look_up(&store->by_file, key, &index)) {
        *made = store->assets.items[index];
        return CAROM_OK;
    }
    TRY(build_file(store, path, how, made));
    return enter(&store->by_file, key, store->assets.count - 1); /* Each build ends with its own. */
}
