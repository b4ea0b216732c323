/* Decides whether a mesh is a solid, and turns its shells to face out of the material. */
#include "shape/mesh_edges.h"
#include "shape/mesh_shells.h"

static void orient_closed(triangle_mesh *mesh, const shell_list *shells, const uint32_t *hosts)
{
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        const uint32_t index = mesh->shells[i];
        const shell *s = &shells->items[index];
        const bool turned = (s->volume < 0) != (hosts[index] != index);
        mesh->roles[i].facing =
            (int8_t)(s->one_sided ? 0 : mesh->roles[i].facing * (turned ? -1 : 1));
    }
    for (uint32_t i = 0; i < shells->count; i++)
        mesh->info.volume += (hosts[i] == i ? 1 : -1) * fabs(shells->items[i].volume);
}

static carom_status collect_rims(void *data, const edge_use *uses, size_t count)
{
    triangle_mesh *mesh = data;
    for (size_t first = 0, run = 0; first < count; first += run) {
        run = uses_of_edge(uses + first, count - first);
        rim_edge rim = {use_from(uses[first]), use_to(uses[first]), 0};
        for (size_t i = first; i < first + run; i++)
            rim.count += mesh->roles[use_triangle(uses[i])].facing *
                         (use_from(uses[i]) == rim.from ? 1 : -1);
        if (rim.count == 0) continue;
        TRY(LIST_PUSH(&mesh->rims, rim));
        for (size_t i = first; i < first + run; i++)
            mesh->roles[use_triangle(uses[i])].borders_crack = true;
    }
    return CAROM_OK;
}

/* An open shell has no inside to go by, so the shells keep their facing towards each other. The
 * volume is that of the cones from the middle of the rims, which is exact for one flat hole. */
static carom_status orient_holed(triangle_mesh *mesh)
{
    TRY(crm_visit_edges(mesh, collect_rims, mesh));
    vec3 apex = vec3_splat(0);
    for (size_t i = 0; i < mesh->rims.count; i++)
        apex = along(apex, centred_vertex(mesh, mesh->rims.items[i].from),
                     1 / (double)mesh->rims.count);
    double volume = 0;
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        vec3 corners[3];
        centred_corners(mesh, i, corners);
        volume += mesh->roles[i].facing * dot(area_vector(corners), sub(corners[0], apex)) / 6;
    }
    mesh->info.volume = fabs(volume);
    if (volume >= 0) return CAROM_OK;
    for (uint32_t i = 0; i < mesh->info.triangles; i++)
        mesh->roles[i].facing = (int8_t)-mesh->roles[i].facing;
    for (size_t i = 0; i < mesh->rims.count; i++) mesh->rims.items[i].count *= -1;
    return CAROM_OK;
}

/* Gives each void its host's number, and counts the rest in order of their first triangles. */
static void renumber_shells(triangle_mesh *mesh, const uint32_t *hosts, uint32_t *numbers,
                            size_t count)
{
    memset(numbers, 0xff, count * sizeof *numbers);
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        uint32_t *number = &numbers[hosts[mesh->shells[i]]];
        if (*number == CAROM_NO_INDEX) *number = mesh->info.shells++;
        mesh->shells[i] = *number;
    }
}

/* `hosts` has room for two numbers for each shell. */
static carom_status classify(carom_context *context, triangle_mesh *mesh, carom_fill fill,
                             const shell_list *shells, uint32_t *hosts)
{
    TRY(LIST_RESERVE(&mesh->pieces, shells->count));
    for (size_t i = 0; i < shells->count; i++)
        mesh->pieces.items[mesh->pieces.count++] = shells->items[i].widest_triangle;

    TRY(crm_find_voids(context, mesh, shells, hosts));
    mesh->info.solid = fill == CAROM_FILL_SOLID || (fill == CAROM_FILL_AUTO && shells->watertight);
    if (mesh->info.solid && shells->watertight) orient_closed(mesh, shells, hosts);
    if (mesh->info.solid && !shells->watertight) TRY(orient_holed(mesh));
    renumber_shells(mesh, hosts, hosts + shells->count, shells->count);
    return CAROM_OK;
}

carom_status crm_mesh_find_solid(carom_context *context, triangle_mesh *mesh, carom_fill fill)
{
    shell_list shells = {0};
    uint32_t *hosts = NULL;
    carom_status status = crm_find_shells(mesh, &shells);
    if (status == CAROM_OK) status = ALLOCATE(hosts, 2 * shells.count);
    if (status == CAROM_OK) status = classify(context, mesh, fill, &shells, hosts);
    carom_free(hosts);
    carom_free(shells.items);
    return status;
}
