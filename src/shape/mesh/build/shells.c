/* Joins triangles across their edges into shells, keeping track of which way each one faces. */
#include "shape/mesh/build/shells.h"

typedef struct joiner {
    triangle_mesh *mesh;
    shell_list *shells;
    bool all_opposed;
    edge_uses loose;   /* Of edges with an odd number of triangles. */
    edge_uses crowded; /* Of other edges, where it is not plain which triangles go together. */
} joiner;

static carom_status join_plain_edges(void *data, const edge_use *uses, size_t count)
{
    joiner *j = data;
    for (size_t first = 0, run = 0; first < count; first += run) {
        run = uses_of_edge(uses + first, count - first);
        j->all_opposed &= run == 2 && use_descends(uses[first]) != use_descends(uses[first + 1]);
        if (run == 2 && !(j->shells->unfolds && crm_is_fold(j->mesh, uses[first], uses[first + 1])))
            TRY(join_across(j->shells, uses[first], uses[first + 1]));
        else
            TRY(append_uses(run % 2 ? &j->loose : &j->crowded, uses + first, run));
    }
    return CAROM_OK;
}

static carom_status join_across_cracks(joiner *j)
{
    if (j->loose.count == 0) return CAROM_OK;
    for (size_t i = 0; i < j->loose.count; i++)
        j->mesh->roles[use_triangle(j->loose.items[i])].borders_crack = true;
    edge_uses mended = j->loose;
    j->loose = (edge_uses){0};
    carom_status status = crm_close_cracks(j->mesh, &mended);
    if (status == CAROM_OK) status = join_plain_edges(j, mended.items, mended.count);
    carom_free(mended.items);
    return status;
}

/* Volumes are summed six times over, and openings twice. */
static void add_to_shell(shell *s, uint32_t triangle, const vec3 corners[3], int facing)
{
    const vec3 normal = area_vector(corners);
    const double area = 0.5 * norm(normal);
    s->area_balance += facing * area;
    s->volume += facing * dot(normal, sub(corners[0], s->anchor));
    s->opening = along(s->opening, normal, facing);
    s->widest_triangle = area > s->widest_area ? triangle : s->widest_triangle;
    s->widest_area = scalar_max(area, s->widest_area);
    s->area += area;
}

static void mark_shells(const triangle_mesh *mesh, const shell_list *shells)
{
    for (size_t i = 0; i < shells->half_turned.count; i++)
        shells->items[mesh->shells[shells->half_turned.items[i]]].one_sided = true;
    for (size_t i = 0; i < shells->guessed.count; i++)
        shells->items[mesh->shells[shells->guessed.items[i]]].guessed = true;
    for (size_t i = 0; i < shells->rims.count; i++)
        shells->items[mesh->shells[use_triangle(shells->rims.items[i])]].open = true;
}

carom_status crm_list_shells(triangle_mesh *mesh, shell_list *shells)
{
    shells->count = 0;
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        const set_member member = sets_find(shells->sets, i);
        vec3 corners[3];
        centred_corners(mesh, i, corners);
        if (member.root == i)
            TRY(LIST_PUSH(shells, (shell){.widest_triangle = i, .anchor = corners[0]}));
        mesh->shells[i] =
            member.root == i ? (uint32_t)shells->count - 1 : mesh->shells[member.root];
        mesh->roles[i].facing = (int8_t)(member.reversed ? -1 : 1);
        add_to_shell(&shells->items[mesh->shells[i]], i, corners, mesh->roles[i].facing);
    }
    for (uint32_t i = 0; i < mesh->info.triangles; i++)
        if (shells->items[mesh->shells[i]].area_balance < 0)
            mesh->roles[i].facing = (int8_t)-mesh->roles[i].facing;
    for (uint32_t i = 0; i < shells->count; i++) {
        shell *s = &shells->items[i];
        s->volume /= s->area_balance < 0 ? -6 : 6;
        s->opening = scaled(s->opening, s->area_balance < 0 ? -0.5 : 0.5);
        s->host = i;
    }
    mark_shells(mesh, shells);
    return CAROM_OK;
}

/* A collapsed triangle has no edge of its own. It goes with a triangle at one of its vertices. */
static carom_status attach_collapsed(joiner *j)
{
    const triangle_mesh *mesh = j->mesh;
    uint32_t first = 0;
    while (first < mesh->info.triangles && !is_collapsed(mesh->triangles[first])) first++;
    if (first == mesh->info.triangles) return CAROM_OK;
    j->all_opposed = false;

    uint32_t *users = NULL;
    TRY(ALLOCATE(users, mesh->info.vertices));
    for (int proper = 0; proper < 2; proper++)
        for (uint32_t i = 0; i < mesh->info.triangles; i++)
            for (int k = 0; k < 3 && is_collapsed(mesh->triangles[i]) != proper; k++)
                users[mesh->triangles[i].corners[k]] = i;
    for (uint32_t i = first; i < mesh->info.triangles; i++) {
        if (!is_collapsed(mesh->triangles[i])) continue;
        const uint32_t *corners = mesh->triangles[i].corners;
        uint32_t host = users[corners[0]];
        for (int k = 1; k < 3 && is_collapsed(mesh->triangles[host]); k++)
            if (users[corners[k]] != i) host = users[corners[k]];
        sets_join(j->shells->sets, i, host, false);
    }
    carom_free(users);
    return CAROM_OK;
}

static carom_status join_other_edges(joiner *j)
{
    edge_uses *uses = &j->crowded;
    if (uses->count + j->loose.count == 0) return CAROM_OK;
    const bool sorted = uses->count == 0;
    TRY(append_uses(uses, j->loose.items, j->loose.count));
    if (!sorted) TRY(crm_sort_keyed(uses->items, uses->count));
    return crm_pair_uses(j->mesh, j->shells, uses);
}

static carom_status find_shells(joiner *j)
{
    triangle_mesh *mesh = j->mesh;
    shell_list *shells = j->shells;
    TRY(ALLOCATE(mesh->shells, mesh->info.triangles));
    TRY(ALLOCATE_ZEROED(mesh->roles, mesh->info.triangles));
    TRY(sets_create(&shells->sets, mesh->info.triangles));
    TRY(crm_visit_edges(mesh, join_plain_edges, j));
    TRY(join_across_cracks(j));
    TRY(join_other_edges(j));
    TRY(attach_collapsed(j));
    TRY(crm_list_shells(mesh, shells));
    for (size_t i = 0; i < shells->count; i++) mesh->info.area += shells->items[i].area;
    shells->watertight = j->loose.count == 0;
    mesh->info.closed = j->all_opposed;
    return CAROM_OK;
}

carom_status crm_find_shells(triangle_mesh *mesh, shell_list *shells)
{
    joiner j = {.mesh = mesh, .shells = shells, .all_opposed = true};
    const carom_status status = find_shells(&j);
    carom_free(j.loose.items);
    carom_free(j.crowded.items);
    return status;
}

void crm_free_shells(shell_list *shells)
{
    carom_free(shells->items);
    carom_free(shells->sets.links);
    carom_free(shells->rims.items);
    carom_free(shells->half_turned.items);
    carom_free(shells->guessed.items);
    carom_free(shells->junctions.items);
}
