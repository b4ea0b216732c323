/* Decides whether a mesh is a solid, and turns its shells to face out of the material. */
#include "shape/mesh/build/shells.h"

typedef struct classifier {
    triangle_mesh *mesh;
    shell_list shells;
    uint32_t *uncapped; /* Each triangle's shell before caps joined any; NULL if there are none. */
    uint32_t uncapped_count;
    disjoint_sets parts; /* Of those shells. */
    uint32_t *numbers;   /* Room for one for each of them. */
} classifier;

static void orient(triangle_mesh *mesh, const shell_list *shells)
{
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        const shell *s = &shells->items[mesh->shells[i]];
        const bool turned = (s->volume < 0) != (s->host != mesh->shells[i]);
        mesh->roles[i].facing =
            (int8_t)(s->one_sided || s->open ? 0 : mesh->roles[i].facing * (turned ? -1 : 1));
    }
    for (uint32_t i = 0; i < shells->count; i++) {
        const shell *s = &shells->items[i];
        if (!s->open) mesh->info.volume += (s->host == i ? 1 : -1) * fabs(s->volume);
    }
    /* Where voids overlap, more has been taken than was there. */
    mesh->info.volume = scalar_max(mesh->info.volume, 0);
}

/* Sheets enclose nothing one by one. If there is little else, they are measured together, by their
 * cones from the centre. */
static void orient_sheets(triangle_mesh *mesh, const shell_list *shells)
{
    double volume = 0, area = 0;
    for (const shell *s = shells->items; s < shells->items + shells->count; s++) {
        if (!s->open) continue;
        volume += s->volume + dot(s->opening, s->anchor) / 3;
        area += s->area;
    }
    if (2 * area <= mesh->info.area || shells->count == 1) return;
    mesh->info.volume += fabs(volume);
    for (uint32_t i = 0; i < mesh->info.triangles; i++)
        if (shells->items[mesh->shells[i]].open)
            mesh->roles[i].facing =
                (int8_t)(volume < 0 ? -mesh->roles[i].weight : mesh->roles[i].weight);
}

/* A host's layer is even. Its voids take the odd ones after it, and the next host follows them. */
static carom_status assign_layers(const classifier *c)
{
    triangle_mesh *mesh = c->mesh;
    const shell *shells = c->shells.items;
    const uint32_t count = (uint32_t)c->shells.count;
    if (count == 1 && !shells[0].open) return CAROM_OK;
    TRY(ALLOCATE(mesh->layers, triangles_with_caps(mesh)));
    uint32_t *places = c->numbers;
    memset(places, 0, count * sizeof *places);
    for (uint32_t i = 0; i < count; i++) places[shells[i].host]++;
    for (uint32_t i = 0, end = 0; i < count; i++) {
        if (shells[i].host != i) continue;
        end += places[i];
        places[i] = end - 1;
    }
    for (uint32_t i = 0; i < count; i++)
        if (shells[i].host != i) places[i] = places[shells[i].host]--;
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        const uint32_t index = mesh->shells[i];
        mesh->layers[i] =
            shells[index].open ? CAROM_NO_INDEX : 2 * places[index] + (shells[index].host != index);
    }
    return CAROM_OK;
}

/* To a caller, a void is a part of its host, and a fin a part of what it stands on. */
static void gather_parts(const classifier *c, const uint32_t *uncapped)
{
    const shell *shells = c->shells.items;
    for (uint32_t i = 0; i < c->mesh->info.triangles; i++) {
        const uint32_t host = shells[c->mesh->shells[i]].host;
        if (host != c->mesh->shells[i])
            sets_join(c->parts, uncapped[i], uncapped[shells[host].widest_triangle], false);
    }
    const edge_uses *junctions = &c->shells.junctions;
    for (size_t first = 0, run = 0; first < junctions->count; first += run) {
        const edge_use *uses = junctions->items + first;
        run = uses_of_edge(uses, junctions->count - first);
        for (size_t i = 1; i < run && (run % 2 || run == 2); i++)
            sets_join(c->parts, uncapped[use_triangle(uses[0])], uncapped[use_triangle(uses[i])],
                      false);
    }
}

/* Counts the parts in order of their first triangles. */
static carom_status renumber_shells(classifier *c)
{
    triangle_mesh *mesh = c->mesh;
    const uint32_t *uncapped = c->uncapped ? c->uncapped : mesh->shells;
    if (c->uncapped_count == 1) {
        mesh->info.shells = 1;
        return CAROM_OK;
    }
    TRY(sets_create(&c->parts, c->uncapped_count));
    gather_parts(c, uncapped);
    for (uint32_t i = 0; i < c->uncapped_count; i++) {
        const uint32_t root = sets_find(c->parts, i).root;
        c->numbers[i] = root == i ? mesh->info.shells++ : c->numbers[root];
    }
    for (uint32_t i = 0; i < mesh->info.triangles; i++) mesh->shells[i] = c->numbers[uncapped[i]];
    return CAROM_OK;
}

static carom_status classify(carom_context *context, classifier *c, carom_fill fill)
{
    triangle_mesh *mesh = c->mesh;
    shell_list *shells = &c->shells;
    TRY(crm_find_shells(mesh, shells));
    mesh->info.solid = fill == CAROM_FILL_SOLID || (fill == CAROM_FILL_AUTO && shells->watertight);
    c->uncapped_count = (uint32_t)shells->count;
    TRY(ALLOCATE(c->numbers, shells->count));
    if (mesh->info.solid && shells->rims.count > 0) {
        TRY(ALLOCATE(c->uncapped, mesh->info.triangles));
        memcpy(c->uncapped, mesh->shells, mesh->info.triangles * sizeof *c->uncapped);
        TRY(crm_cap_holes(mesh, shells));
    }
    TRY(LIST_RESERVE(&mesh->pieces, shells->count));
    for (size_t i = 0; i < shells->count; i++)
        mesh->pieces.items[mesh->pieces.count++] = shells->items[i].widest_triangle;

    TRY(crm_mesh_build_tree(context, mesh));
    TRY(crm_find_voids(context, mesh, shells));
    if (mesh->info.solid) {
        orient(mesh, shells);
        orient_sheets(mesh, shells);
        TRY(assign_layers(c));
    } else {
        carom_free(mesh->cycles);
        mesh->cycles = NULL;
    }
    return renumber_shells(c);
}

carom_status crm_mesh_find_solid(carom_context *context, triangle_mesh *mesh, carom_fill fill)
{
    classifier c = {.mesh = mesh, .shells = {.unfolds = fill == CAROM_FILL_SOLID}};
    const carom_status status = classify(context, &c, fill);
    crm_free_shells(&c.shells);
    carom_free(c.uncapped);
    carom_free(c.parts.links);
    carom_free(c.numbers);
    return status;
}
