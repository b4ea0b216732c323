/* Decides whether a mesh is a solid, and turns its shells to face out of the material. */
#include "shape/mesh/build/shells.h"
#include "shape/union/boundary.h"

/* How much a round tube's ends may differ from circles. Those of a square one do by 27%. */
static const double OUT_OF_ROUND = 0.1;

typedef struct classifier {
    triangle_mesh *mesh;
    shell_list shells;
    uint32_t *uncapped; /* Each triangle's shell before caps joined any; NULL if there are none. */
    uint32_t uncapped_count;
    disjoint_sets parts; /* Of those shells. */
    uint32_t *numbers;   /* Room for one for each of them. */
} classifier;

/* A closed shell that is on the whole no thicker than its cracks is a sheet with two sides. */
static bool encloses_nothing(const triangle_mesh *mesh, const shell *s)
{
    const double thickness =
        SHAPE_ERROR * sqrt(s->area) + scalar_min(mesh->crack_width, FINE_CRACK * sqrt(s->area));
    return !s->one_sided && !s->guessed && fabs(s->volume) <= thickness * s->area;
}

/* Each end of a tube is as wide as a circle whose radius is twice its volume over its area. */
static bool is_tube(const shell *s)
{
    const double radius = 2 * s->volume / s->area;
    return s->holes == 2 && fabs(s->cap_area / (2 * PI * radius * radius) - 1) <= OUT_OF_ROUND;
}

/* A shell with holes that faces inwards is a room, unless it is a void. Exporters often turn rods
 * inside out, and leave off their ends. */
static bool is_room(const shell *shells, uint32_t index)
{
    const shell *s = &shells[index];
    return s->holes > 0 && s->volume < 0 && !s->one_sided && !s->guessed && s->host == index &&
           !is_tube(s);
}

/* Returns whether any cap went. */
static bool drop_caps_of_sheets(triangle_mesh *mesh, const shell_list *shells)
{
    uint32_t kept = mesh->info.triangles;
    for (uint32_t i = kept; i < triangles_with_caps(mesh); i++) {
        if (shells->items[mesh->shells[i]].open) continue;
        mesh->triangles[kept] = mesh->triangles[i];
        mesh->roles[kept] = mesh->roles[i];
        mesh->shells[kept++] = mesh->shells[i];
    }
    const bool any = kept < triangles_with_caps(mesh);
    mesh->cap_count = kept - mesh->info.triangles;
    return any;
}

/* Judges each shell alone, for a mesh that is not filled. Until the voids are known, it passes a
 * room that is smaller than some solid. Returns whether any cap went. */
static bool find_sheets(triangle_mesh *mesh, const shell_list *shells, bool voids_known)
{
    double greatest = 0;
    for (shell *s = shells->items; s < shells->items + shells->count; s++) {
        s->open |= s->cap_area >= SMALL_HOLES * s->area || encloses_nothing(mesh, s);
        if (!s->open && !voids_known) greatest = scalar_max(greatest, s->volume);
    }
    for (uint32_t i = 0; i < shells->count; i++)
        shells->items[i].open |= is_room(shells->items, i) && -shells->items[i].volume >= greatest;
    mesh->info.solid = mesh->cycles;
    for (uint32_t i = 0; i < shells->count; i++) {
        shell *s = &shells->items[i];
        if (shells->items[s->host].open) s->host = i;
        mesh->info.solid |= !s->open;
    }
    return drop_caps_of_sheets(mesh, shells);
}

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
        if (!s->open) mesh->info.holes += s->holes;
    }
    /* Where voids overlap, more has been taken than was there. */
    mesh->info.volume = scalar_max(mesh->info.volume, 0);
}

/* Sheets enclose nothing one by one. If there is little else, and they face all ways, they are
 * measured together, by their cones from the centre. Returns whether they are. */
static bool orient_sheets(triangle_mesh *mesh, const shell_list *shells)
{
    double volume = 0, area = 0, closed_area = 0;
    vec3 opening = vec3_splat(0);
    for (const shell *s = shells->items; s < shells->items + shells->count; s++) {
        closed_area += s->open ? 0 : s->area;
        if (!s->open) continue;
        volume += s->volume + dot(s->opening, s->anchor) / 3;
        area += s->area;
        opening = add(opening, s->opening);
    }
    if (area <= closed_area || 2 * norm(opening) > area || shells->count == 1) return false;
    mesh->info.volume += fabs(volume);
    for (uint32_t i = 0; i < mesh->info.triangles; i++)
        if (shells->items[mesh->shells[i]].open)
            mesh->roles[i].facing =
                (int8_t)(volume < 0 ? -mesh->roles[i].weight : mesh->roles[i].weight);
    return true;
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
    FOR_EACH_EDGE (uses, run, junctions) {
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

/* A wide sheet, such as the ground, must not close the gaps between small solids. */
static double size_of_solids(const triangle_mesh *mesh)
{
    aabb box = aabb_empty();
    for (uint32_t i = 0; i < mesh->info.triangles; i++)
        if (mesh->cycles || !mesh->layers || mesh->layers[i] != CAROM_NO_INDEX)
            box = aabb_with(box, mesh->vertices[mesh->triangles[i].corners[0]]);
    return scalar_max(largest(sub(box.upper, box.lower)), 1e-4 * shape_size(&mesh->shape));
}

/* The caps of a shell are a patch of their own. */
static carom_status unite_shells(carom_context *context, const classifier *c)
{
    triangle_mesh *mesh = c->mesh;
    const shell_list *shells = &c->shells;
    if (shells->count == 1 && !shells->patches) return CAROM_OK;
    const uint32_t count = triangles_with_caps(mesh);
    uint32_t *patches = NULL;
    if (shells->patches) TRY(ALLOCATE(patches, count));
    for (uint32_t i = 0; patches && i < count; i++)
        patches[i] = i < mesh->info.triangles ? shells->patches[i] : count + mesh->shells[i];
    const union_parts parts = {mesh, (uint32_t)shells->count, patches,
                               crm_flush_gap(mesh, size_of_solids(mesh))};
    const carom_status status = crm_find_boundary(context, &parts, &mesh->boundary);
    carom_free(patches);
    if (status != CAROM_OK || !mesh->boundary) return status;
    for (uint32_t i = 0; i < mesh->boundary->info.triangles; i++) {
        triangle_source *source = &mesh->boundary->sources[i];
        source->triangle = given_triangle(mesh, source->triangle);
    }
    mesh->info.volume = mesh->boundary->info.volume;
    return status;
}

static carom_status find_material(carom_context *context, classifier *c)
{
    triangle_mesh *mesh = c->mesh;
    shell_list *shells = &c->shells;
    const carom_fill fill = mesh->info.fill;
    if ((fill == CAROM_FILL_AUTO || fill == CAROM_FILL_SOLID) && shells->rims.count > 0) {
        TRY(ALLOCATE(c->uncapped, mesh->info.triangles));
        memcpy(c->uncapped, mesh->shells, mesh->info.triangles * sizeof *c->uncapped);
        TRY(crm_cap_holes(context, mesh, shells));
    }
    const bool judged = fill == CAROM_FILL_AUTO || fill == CAROM_FILL_CLOSED;
    mesh->info.solid = fill == CAROM_FILL_SOLID;
    if (judged) (void)find_sheets(mesh, shells, false);
    TRY(crm_mesh_build_tree(context, mesh));
    TRY(crm_find_voids(context, mesh, shells));
    return judged && find_sheets(mesh, shells, true) ? crm_mesh_build_tree(context, mesh)
                                                     : CAROM_OK;
}

static carom_status classify(carom_context *context, classifier *c, bool disjoint)
{
    triangle_mesh *mesh = c->mesh;
    shell_list *shells = &c->shells;
    TRY(crm_find_shells(mesh, shells));
    c->uncapped_count = (uint32_t)shells->count;
    TRY(ALLOCATE(c->numbers, shells->count));
    TRY(find_material(context, c));
    TRY(LIST_RESERVE(&mesh->pieces, shells->count));
    for (size_t i = 0; i < shells->count; i++)
        mesh->pieces.items[mesh->pieces.count++] = shells->items[i].widest_triangle;

    if (mesh->info.solid) {
        orient(mesh, shells);
        const bool by_sheets = mesh->info.fill == CAROM_FILL_SOLID && orient_sheets(mesh, shells);
        TRY(assign_layers(c));
        if (!disjoint && !by_sheets) TRY(unite_shells(context, c));
    } else {
        carom_free(mesh->cycles);
        mesh->cycles = NULL;
    }
    return renumber_shells(c);
}

carom_status crm_mesh_find_solid(carom_context *context, triangle_mesh *mesh, bool disjoint)
{
    classifier c = {.mesh = mesh, .shells = {.unfolds = mesh->info.fill == CAROM_FILL_SOLID}};
    const carom_status status = classify(context, &c, disjoint);
    crm_free_shells(&c.shells);
    carom_free(c.uncapped);
    carom_free(c.parts.links);
    carom_free(c.numbers);
    return status;
}
