/* Files each use of an edge under the edge's lower vertex, and then sorts each vertex's few. */
#include "shape/mesh/build/edges.h"

/* Enough uses for a visit to be worth its call, and few enough to stay in the nearest cache. */
enum { USES_PER_VISIT = 512, FEW_USES = 16 };

vec3 crm_way_in(const triangle_mesh *mesh, edge_use use)
{
    vec3 corners[3];
    centred_corners(mesh, use_triangle(use), corners);
    const vec3 none = vec3_splat(0);
    return unit_or(cross(unit_or(area_vector(corners), none), use_span(mesh, use)), none);
}

bool crm_is_fold(const triangle_mesh *mesh, edge_use a, edge_use b)
{
    return dot(crm_way_in(mesh, a), crm_way_in(mesh, b)) > 1 - FOLD_ANGLE * FOLD_ANGLE / 2;
}

typedef struct edge_table {
    uint32_t *ends;    /* Of each vertex's entries. */
    uint64_t *entries; /* The higher vertex, then the use's value. */
    edge_uses batch;
    const mesh_triangle *faces;
} edge_table;

static void file_uses(const triangle_mesh *mesh, const edge_table *table, bool counting)
{
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        const mesh_triangle triangle = table->faces[i];
        if (is_collapsed(triangle)) continue;
        for (int k = 0; k < 3; k++) {
            const edge_use use = use_of(triangle.corners[k], triangle.corners[(k + 1) % 3], i);
            const uint32_t place = table->ends[use.key >> 32]++;
            if (!counting) table->entries[place] = use.key << 32 | use.value;
        }
    }
}

/* Entries are distinct, so each can be put straight in its place, with no branch to mispredict. */
static carom_status append_sorted(edge_uses *batch, uint32_t vertex, const uint64_t *entries,
                                  size_t count)
{
    TRY(LIST_RESERVE(batch, count));
    edge_use *uses = batch->items + batch->count;
    batch->count += count;
    for (size_t i = 0; i < count; i++) {
        size_t place = count > FEW_USES ? i : 0;
        for (size_t j = 0; j < count && count <= FEW_USES; j++) place += entries[j] < entries[i];
        uses[place] =
            (edge_use){pair_key(vertex, (uint32_t)(entries[i] >> 32)), (uint32_t)entries[i]};
    }
    return count > FEW_USES ? crm_sort_keyed(uses, count) : CAROM_OK;
}

static carom_status visit_table(const triangle_mesh *mesh, edge_table *table, edge_visitor *visit,
                                void *data)
{
    TRY(ALLOCATE_ZEROED(table->ends, mesh->info.vertices));
    TRY(ALLOCATE(table->entries, 3 * (size_t)mesh->info.triangles));
    TRY(LIST_RESERVE(&table->batch, USES_PER_VISIT + FEW_USES));
    file_uses(mesh, table, true);
    for (uint32_t vertex = 0, start = 0; vertex < mesh->info.vertices; vertex++) {
        const uint32_t count = table->ends[vertex];
        table->ends[vertex] = start;
        start += count;
    }
    file_uses(mesh, table, false);

    for (uint32_t vertex = 0, start = 0; vertex < mesh->info.vertices; vertex++) {
        TRY(append_sorted(&table->batch, vertex, table->entries + start,
                          table->ends[vertex] - start));
        start = table->ends[vertex];
        if (table->batch.count < USES_PER_VISIT) continue;
        TRY(visit(data, table->batch.items, table->batch.count));
        table->batch.count = 0;
    }
    return visit(data, table->batch.items, table->batch.count);
}

carom_status crm_visit_edges(const triangle_mesh *mesh, const mesh_triangle *faces,
                             edge_visitor *visit, void *data)
{
    edge_table table = {.faces = faces};
    const carom_status status = visit_table(mesh, &table, visit, data);
    carom_free(table.ends);
    carom_free(table.entries);
    carom_free(table.batch.items);
    return status;
}
