#include "shape/mesh/mesh.h"

#include "base/options.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/view.h"
#include "bounds/volumes/point_set.h"

enum { BRANCHES_PER_TASK = 8 };

void crm_mesh_clear(triangle_mesh *mesh)
{
    carom_free(mesh->vertices);
    carom_free(mesh->triangles);
    carom_free(mesh->tree.branches);
    carom_free(mesh->leaves);
    carom_free(mesh->shells);
    carom_free(mesh->layers);
    carom_free(mesh->cycles);
    carom_free(mesh->pieces.items);
    carom_free(mesh->roles);
    carom_free(mesh->fans);
    carom_free(mesh->rims.items);
    carom_free(mesh->faces);
    carom_free(mesh->sources);
    if (mesh->boundary) crm_mesh_clear(mesh->boundary);
    carom_free(mesh->boundary);
    carom_shape_release(mesh->hull);
}

size_t crm_mesh_memory(const triangle_mesh *mesh)
{
    const void *const blocks[] = {mesh,         mesh->vertices,   mesh->triangles,
                                  mesh->leaves, mesh->shells,     mesh->tree.branches,
                                  mesh->roles,  mesh->rims.items, mesh->pieces.items,
                                  mesh->layers, mesh->cycles,     mesh->sources,
                                  mesh->faces,  mesh->fans};
    size_t bytes = mesh->boundary ? crm_mesh_memory(mesh->boundary) : 0;
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) bytes += crm_block_bytes(blocks[i]);
    return bytes + carom_shape_memory(mesh->hull);
}

static carom_status check_arrays(const mesh_arrays *arrays)
{
    if (arrays->triangle_count == 0) return FAIL(CAROM_INVALID_INPUT, "the mesh has no triangle");
    if (arrays->triangle_count > CAROM_MAX_TRIANGLES || arrays->vertex_count > CAROM_MAX_TRIANGLES)
        return FAIL(CAROM_INVALID_INPUT,
                    "the mesh has %zu triangles and %zu vertices, but the limit for each is %d",
                    arrays->triangle_count, arrays->vertex_count, CAROM_MAX_TRIANGLES);
    TRY(view_check(arrays->vertices, arrays->vertex_count, "vertices"));
    TRY(view_check(arrays->triangles, arrays->triangle_count, "triangles"));
    if (!view_holds_integers(arrays->triangles))
        return FAIL(CAROM_INVALID_INPUT, "triangles must be a view of integers");
    const vec3 scale = arrays->scale;
    if (!vec3_in_range(scale) || scale.x == 0 || scale.y == 0 || scale.z == 0)
        return FAIL(CAROM_INVALID_INPUT, "the scale must be finite and nonzero along every axis");
    if (!(arrays->rounding >= 0 && arrays->rounding <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "the rounding is %g, but must be finite and at least 0",
                    arrays->rounding);
    return CAROM_OK;
}

carom_status crm_mesh_measure_bounds(triangle_mesh *mesh)
{
    carom_shape *shape = &mesh->shape;
    aabb bounds = aabb_empty();
    for (uint32_t i = 0; i < mesh->info.vertices; i++)
        bounds = aabb_with(bounds, mesh->vertices[i]);
    TRY(crm_shape_set_bounds(shape, bounds));

    double farthest = 0;
    for (uint32_t i = 0; i < mesh->info.vertices; i++)
        farthest = scalar_max(farthest, squared(centred_vertex(mesh, i)));
    shape->radius = sqrt(farthest) * ROUND_UP;
    return CAROM_OK;
}

carom_status crm_mesh_build(carom_context *context, triangle_mesh *mesh, const mesh_arrays *arrays,
                            carom_fill fill)
{
    TRY(check_arrays(arrays));
    mesh->info.fill = fill;
    mesh->rounding =
        (arrays->rounding > 0 ? arrays->rounding
                              : crm_float_rounding(arrays->vertices, arrays->vertex_count)) *
        largest(magnitudes(arrays->scale));
    TRY(crm_mesh_weld(mesh, arrays));
    TRY(crm_mesh_measure_bounds(mesh));
    TRY(crm_mesh_find_solid(context, mesh, arrays->disjoint));
    if (mesh->info.shells == 1) {
        carom_free(mesh->shells);
        mesh->shells = NULL;
    }
    return crm_mesh_link_fans(mesh->boundary ? mesh->boundary : mesh);
}

carom_status carom_mesh_create(carom_context *context, carom_view vertices, size_t vertex_count,
                               carom_view triangles, size_t triangle_count,
                               const carom_mesh_options *options, carom_shape **mesh)
{
    REQUIRE(mesh);
    *mesh = NULL;
    carom_mesh_options chosen;
    TRY(READ_OPTIONS(carom_mesh_options, options, &chosen));
    if ((unsigned)chosen.fill > CAROM_FILL_CLOSED)
        return FAIL(CAROM_INVALID_INPUT, "fill is not a carom_fill");
    const mesh_arrays arrays = {vertices,
                                triangles,
                                vertex_count,
                                triangle_count,
                                vec3_equal(chosen.scale, vec3_splat(0)) ? vec3_splat(1)
                                                                        : chosen.scale,
                                chosen.rounding,
                                false};
    TRY(crm_shape_create(&crm_mesh_ops, sizeof(triangle_mesh), mesh));
    carom_status status = crm_mesh_build(context, (triangle_mesh *)*mesh, &arrays, chosen.fill);
    if (status == CAROM_OK) status = crm_mesh_find_hull(context, (triangle_mesh *)*mesh);
    return crm_shape_finish(status, mesh);
}

carom_status carom_mesh_describe(const carom_shape *mesh, carom_mesh_info *info)
{
    TRY(crm_expect_type(mesh, CAROM_MESH));
    REQUIRE(info);
    *info = as_mesh(mesh)->info;
    return CAROM_OK;
}

carom_status carom_mesh_arrays(const carom_shape *mesh, const carom_vec3 **vertices,
                               const uint32_t **triangles)
{
    TRY(crm_expect_type(mesh, CAROM_MESH));
    REQUIRE(vertices);
    REQUIRE(triangles);
    *vertices = as_mesh(mesh)->vertices;
    *triangles = (const uint32_t *)as_mesh(mesh)->triangles;
    return CAROM_OK;
}

carom_status carom_mesh_shells(const carom_shape *mesh, uint32_t *shells)
{
    TRY(crm_expect_type(mesh, CAROM_MESH));
    REQUIRE(shells);
    const triangle_mesh *own = as_mesh(mesh);
    for (size_t i = 0; i < own->info.triangles; i++) shells[i] = own->shells ? own->shells[i] : 0;
    return CAROM_OK;
}

carom_status crm_mesh_find_self_pairs(carom_context *context, self_pairing pairing,
                                      carom_index_pairs *pairs)
{
    return crm_parallel_pairs(context, pairing.mesh->tree.branch_count, BRANCHES_PER_TASK,
                              ACTIVE_KERNEL(crm_mesh_self_pairs), &pairing, pairs);
}

static void drop_caps(const triangle_mesh *mesh, carom_index_pairs *pairs)
{
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (pairs->items[i].b < mesh->info.triangles) pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
}

carom_status carom_mesh_self_intersections(carom_context *context, const carom_shape *mesh,
                                           carom_index_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    TRY(crm_expect_type(mesh, CAROM_MESH));
    carom_status status =
        crm_mesh_find_self_pairs(context, (self_pairing){as_mesh(mesh), NULL}, pairs);
    drop_caps(as_mesh(mesh), pairs);
    if (status == CAROM_OK) status = crm_sort_pairs(pairs);
    if (status != CAROM_OK) pairs->count = 0;
    return status;
}
