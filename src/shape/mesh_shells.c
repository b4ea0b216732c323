/* Joins triangles across their edges into shells, keeping track of which way each one faces.
 *
 * Where four or more triangles meet at an edge, they are joined in pairs. Any pairing gives closed
 * shells with the same material between them; a good one also gives back the parts as modelled. */
#include "shape/mesh_shells.h"

#include "base/disjoint_sets.h"
#include "shape/mesh_edges.h"

/* How far along a crowded edge's triangles to look for a partner. */
enum { PARTNER_WINDOW = 32 };

typedef struct joiner {
    triangle_mesh *mesh;
    disjoint_sets sets; /* Of triangles. */
    bool all_opposed;
    edge_uses loose;            /* Of edges with an odd number of triangles. */
    edge_uses crowded;          /* Of edges with an even number above two. */
    LIST(uint32_t) half_turned; /* Triangles at which a shell met its own other side. */
} joiner;

/* Neighbours face the same way when they run along their edge in opposite directions. */
static inline carom_status join(joiner *j, edge_use a, edge_use b)
{
    if (sets_join(j->sets, use_triangle(a), use_triangle(b), use_descends(a) == use_descends(b)))
        return CAROM_OK;
    return LIST_PUSH(&j->half_turned, use_triangle(a));
}

static carom_status join_plain_edges(void *data, const edge_use *uses, size_t count)
{
    joiner *j = data;
    for (size_t first = 0, run = 0; first < count; first += run) {
        run = uses_of_edge(uses + first, count - first);
        if (run == 2) {
            j->all_opposed &= use_descends(uses[first]) != use_descends(uses[first + 1]);
            TRY(join(j, uses[first], uses[first + 1]));
            continue;
        }
        j->all_opposed = false;
        edge_uses *later = run % 2 ? &j->loose : &j->crowded;
        TRY(LIST_RESERVE(later, run));
        memcpy(later->items + later->count, uses + first, run * sizeof *uses);
        later->count += run;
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

static void add_to_shell(shell *s, uint32_t triangle, const vec3 corners[3], int facing)
{
    const vec3 normal = area_vector(corners);
    const double area = 0.5 * norm(normal);
    s->area_balance += facing * area;
    s->volume += facing * dot(normal, sub(corners[0], s->anchor));
    s->widest_triangle = area > s->widest_area ? triangle : s->widest_triangle;
    s->widest_area = scalar_max(area, s->widest_area);
    s->area += area;
}

/* Makes a shell of each set as the sets now stand. */
static carom_status list_shells(const joiner *j, shell_list *shells)
{
    triangle_mesh *mesh = j->mesh;
    shells->count = 0;
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        const set_member member = sets_find(j->sets, i);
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
    for (size_t i = 0; i < shells->count; i++)
        shells->items[i].volume /= shells->items[i].area_balance < 0 ? -6 : 6;
    return CAROM_OK;
}

typedef enum kinship { BACK_TO_BACK, FACING_APART, FACING_ALIKE, SAME_SHELL } kinship;

static uint64_t corner_sum(mesh_triangle triangle)
{
    return (uint64_t)triangle.corners[0] + triangle.corners[1] + triangle.corners[2];
}

/* A triangle and its own back would close into a shell with no volume, so they come last. */
static kinship kinship_of(const joiner *j, edge_use a, edge_use b)
{
    const uint32_t first = use_triangle(a), second = use_triangle(b);
    if (corner_sum(j->mesh->triangles[first]) == corner_sum(j->mesh->triangles[second]))
        return BACK_TO_BACK;
    const bool opposed = use_descends(a) != use_descends(b);
    const set_member in_a = sets_find(j->sets, first), in_b = sets_find(j->sets, second);
    if (in_a.root == in_b.root)
        return opposed == (in_a.reversed == in_b.reversed) ? SAME_SHELL : FACING_APART;
    const bool alike = j->mesh->roles[first].facing == j->mesh->roles[second].facing;
    return opposed == alike ? FACING_ALIKE : FACING_APART;
}

/* Joins the pairs that are at least as close as `least`, and moves them to the front. Among equals
 * the nearest in the file wins. */
static carom_status pair_up(joiner *j, edge_use *uses, size_t count, kinship least, size_t *paired)
{
    for (size_t i = *paired; i + 1 < count; i++) {
        size_t partner = i;
        int best = (int)least - 1;
        for (size_t k = i + 1; k < count && k <= i + PARTNER_WINDOW; k++) {
            const int kin = (int)kinship_of(j, uses[i], uses[k]);
            if (kin > best) partner = k;
            if (kin > best) best = kin;
        }
        if (partner == i) continue;
        const edge_use first = uses[i], second = uses[partner];
        TRY(join(j, first, second));
        memmove(uses + i + 2, uses + i + 1, (partner - i - 1) * sizeof *uses);
        memmove(uses + *paired + 2, uses + *paired, (i - *paired) * sizeof *uses);
        uses[(*paired)++] = first;
        uses[(*paired)++] = second;
        i++;
    }
    return CAROM_OK;
}

static carom_status join_in_pairs(joiner *j, const edge_uses *edges)
{
    for (size_t first = 0, run = 0; first < edges->count; first += run) {
        edge_use *uses = edges->items + first;
        run = uses_of_edge(uses, edges->count - first);
        size_t paired = 0;
        if (run <= PARTNER_WINDOW) TRY(pair_up(j, uses, run, SAME_SHELL, &paired));
        TRY(pair_up(j, uses, run, BACK_TO_BACK, &paired));
        if (paired < run)
            sets_join(j->sets, use_triangle(uses[0]), use_triangle(uses[paired]), false);
    }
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
        sets_join(j->sets, i, host, false);
    }
    carom_free(users);
    return CAROM_OK;
}

static carom_status find_shells(joiner *j, shell_list *shells)
{
    triangle_mesh *mesh = j->mesh;
    TRY(ALLOCATE(mesh->shells, mesh->info.triangles));
    TRY(ALLOCATE_ZEROED(mesh->roles, mesh->info.triangles));
    TRY(sets_create(&j->sets, mesh->info.triangles));
    TRY(crm_visit_edges(mesh, join_plain_edges, j));
    TRY(join_across_cracks(j));
    TRY(attach_collapsed(j));
    TRY(list_shells(j, shells));

    bool branching = j->crowded.count > 0;
    for (size_t i = 1; i < j->loose.count; i++)
        branching |= j->loose.items[i].key == j->loose.items[i - 1].key;
    if (branching) {
        TRY(join_in_pairs(j, &j->crowded));
        TRY(join_in_pairs(j, &j->loose));
        TRY(list_shells(j, shells));
    }
    for (size_t i = 0; i < j->half_turned.count; i++)
        shells->items[mesh->shells[j->half_turned.items[i]]].one_sided = true;
    for (size_t i = 0; i < shells->count; i++) mesh->info.area += shells->items[i].area;
    shells->watertight = j->loose.count == 0;
    mesh->info.closed = j->all_opposed;
    return CAROM_OK;
}

carom_status crm_find_shells(triangle_mesh *mesh, shell_list *shells)
{
    joiner j = {.mesh = mesh, .all_opposed = true};
    const carom_status status = find_shells(&j, shells);
    carom_free(j.sets.links);
    carom_free(j.loose.items);
    carom_free(j.crowded.items);
    carom_free(j.half_turned.items);
    return status;
}
