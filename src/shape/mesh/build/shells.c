/* Joins triangles across their edges into shells, keeping track of which way each one faces. */
#include "shape/mesh/build/shells.h"

#include "shape/mesh/repair/faces.h"

/* A part of the mesh's size: the widest crack that any rounding accounts for. */
static const double WIDEST_ROUNDING = 1e-2;

typedef struct joiner {
    triangle_mesh *mesh;
    shell_list *shells;
    mesh_faces faces;
    bool all_opposed;
    bool mending; /* The uses are those of edges that were split. */
} joiner;

static bool is_plain(const joiner *j, edge_use a, edge_use b)
{
    return (j->mending || far_corner(&j->faces, a) != far_corner(&j->faces, b)) &&
           !(j->shells->unfolds && crm_is_fold(j->mesh, a, b));
}

static carom_status join_plain_edges(void *data, const edge_use *uses, size_t count)
{
    joiner *j = data;
    for (size_t first = 0, run = 0; first < count; first += run) {
        run = uses_of_edge(uses + first, count - first);
        j->all_opposed &= run == 2 && use_descends(uses[first]) != use_descends(uses[first + 1]);
        if (run == 2 && is_plain(j, uses[first], uses[first + 1]))
            TRY(join_across(j->shells, uses[first], uses[first + 1]));
        else
            TRY(append_uses(run % 2 ? &j->faces.loose : &j->faces.crowded, uses + first, run));
    }
    return CAROM_OK;
}

/* Starts afresh if the faces have changed. */
static carom_status join_faces(joiner *j)
{
    if (!j->faces.changed) return CAROM_OK;
    j->faces.changed = false;
    j->faces.loose.count = j->faces.crowded.count = j->shells->half_turned.count = 0;
    carom_free(j->shells->sets.links);
    TRY(sets_create(&j->shells->sets, j->mesh->info.triangles));
    return crm_visit_edges(j->mesh, j->faces.items, join_plain_edges, j);
}

static carom_status join_across_junctions(joiner *j, double tolerance)
{
    if (j->faces.loose.count == 0) return CAROM_OK;
    edge_uses mended = {0};
    carom_status status = crm_split_at_junctions(&j->faces, tolerance, &mended);
    j->faces.loose.count = 0;
    j->mending = true;
    if (status == CAROM_OK) status = join_plain_edges(j, mended.items, mended.count);
    carom_free(mended.items);
    return status;
}

/* Repeats can hide cracks, and cracks repeats. The fine cracks come last, for any parts that are so
 * small that the first search passed over them. */
static carom_status mend(joiner *j)
{
    const double size = shape_size(&j->mesh->shape);
    const double widest =
        scalar_clamp(4 * j->mesh->rounding, WIDEST_CRACK * size, WIDEST_ROUNDING * size);
    TRY(crm_drop_spares(&j->faces));
    TRY(join_faces(j));
    for (int round = 0; round < 2; round++) {
        TRY(crm_merge_vertices(&j->faces, round == 0 ? widest : FINE_CRACK * size));
        if (!j->faces.changed) continue;
        TRY(join_faces(j));
        TRY(crm_drop_spares(&j->faces));
        TRY(join_faces(j));
    }
    return join_across_junctions(j, widest);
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
        for (int k = 0; k < 3; k++) corners[k] = centred_vertex(mesh, face_corners(mesh, i)[k]);
        if (member.root == i)
            TRY(LIST_PUSH(shells, (shell){.widest_triangle = i, .anchor = corners[0]}));
        mesh->shells[i] =
            member.root == i ? (uint32_t)shells->count - 1 : mesh->shells[member.root];
        mesh->roles[i].facing = (int8_t)(member.reversed ? -1 : 1);
        if (!mesh->roles[i].spare)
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

/* A spare triangle has no edge of its own. It goes with the one that it repeats, or else with one
 * at any of its vertices. */
static carom_status attach_spares(const joiner *j)
{
    const triangle_mesh *mesh = j->mesh;
    uint32_t *users = NULL;
    TRY(ALLOCATE(users, mesh->info.vertices));
    for (int proper = 0; proper < 2; proper++)
        for (uint32_t i = 0; i < mesh->info.triangles; i++)
            for (int k = 0; k < 3 && mesh->roles[i].spare != proper; k++)
                users[mesh->triangles[i].corners[k]] = i;
    for (size_t i = 0; i < j->faces.repeats.count; i++) {
        const repeat own = j->faces.repeats.items[i];
        sets_join(j->shells->sets, own.copy, own.original, own.reversed);
    }
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        if (!mesh->roles[i].spare || sets_find(j->shells->sets, i).root != i) continue;
        const uint32_t *corners = mesh->triangles[i].corners;
        uint32_t host = users[corners[0]];
        for (int k = 1; k < 3 && mesh->roles[host].spare; k++)
            if (users[corners[k]] != i) host = users[corners[k]];
        sets_join(j->shells->sets, i, host, false);
    }
    carom_free(users);
    return CAROM_OK;
}

static bool mark_spares(const joiner *j)
{
    bool any = false;
    for (uint32_t i = 0; i < j->mesh->info.triangles; i++)
        if (is_collapsed(j->faces.items[i])) any = j->mesh->roles[i].spare = true;
    return any;
}

static carom_status join_other_edges(joiner *j)
{
    edge_uses *uses = &j->faces.crowded;
    TRY(append_uses(uses, j->faces.loose.items, j->faces.loose.count));
    TRY(crm_sort_keyed(uses->items, uses->count));
    return uses->count > 0 ? crm_pair_uses(j->mesh, j->shells, uses) : CAROM_OK;
}

static carom_status start_joining(joiner *j)
{
    j->faces = (mesh_faces){.mesh = j->mesh, .items = j->mesh->triangles, .changed = true};
    j->all_opposed = true;
    TRY(ALLOCATE_ZEROED(j->mesh->roles, j->mesh->info.triangles));
    return join_faces(j);
}

static carom_status end_joining(joiner *j, carom_status status)
{
    if (j->faces.items != j->mesh->triangles && j->faces.items != j->mesh->faces)
        carom_free(j->faces.items);
    carom_free(j->faces.repeats.items);
    carom_free(j->faces.loose.items);
    carom_free(j->faces.crowded.items);
    return status;
}

static carom_status find_shells(joiner *j)
{
    triangle_mesh *mesh = j->mesh;
    shell_list *shells = j->shells;
    TRY(start_joining(j));
    TRY(ALLOCATE(mesh->shells, mesh->info.triangles));
    TRY(mend(j));
    if (mesh->crack_width > 0 && j->faces.items != mesh->triangles) mesh->faces = j->faces.items;
    const bool any_spare = mark_spares(j);
    TRY(join_other_edges(j));
    if (any_spare) TRY(attach_spares(j));
    TRY(crm_list_shells(mesh, shells));
    const bool as_given = !any_spare && !mesh->faces;
    for (size_t i = 0; i < shells->count && as_given; i++) mesh->info.area += shells->items[i].area;
    for (uint32_t i = 0; i < mesh->info.triangles && !as_given; i++) {
        vec3 corners[3];
        centred_corners(mesh, i, corners);
        mesh->info.area += norm(area_vector(corners)) / 2;
    }
    mesh->info.closed = j->all_opposed && !any_spare;
    return CAROM_OK;
}

carom_status crm_find_shells(triangle_mesh *mesh, shell_list *shells)
{
    joiner j = {.mesh = mesh, .shells = shells};
    return end_joining(&j, find_shells(&j));
}

static carom_status find_odd_edges(joiner *j, const mesh_arrays *arrays)
{
    TRY(crm_mesh_weld(j->mesh, arrays));
    TRY(crm_mesh_measure_bounds(j->mesh));
    TRY(start_joining(j));
    TRY(crm_merge_vertices(&j->faces, FINE_CRACK * shape_size(&j->mesh->shape)));
    TRY(join_faces(j));
    return join_across_junctions(j, FINE_CRACK * shape_size(&j->mesh->shape));
}

carom_status crm_mesh_is_even(const mesh_arrays *arrays, bool *even)
{
    triangle_mesh mesh = {0};
    shell_list shells = {0};
    joiner j = {.mesh = &mesh, .shells = &shells};
    const carom_status status = end_joining(&j, find_odd_edges(&j, arrays));
    *even = j.faces.loose.count == 0;
    crm_free_shells(&shells);
    crm_mesh_clear(&mesh);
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
    carom_free(shells->patches);
}
