#include "shape/union/boundary.h"

#include "base/disjoint_sets.h"
#include "base/parallel.h"
#include "primitive/triangle.h"
#include "shape/mesh/ops.h"
#include "shape/union/exposure.h"

enum { SLOTS_PER_TASK = 4 * BLOCK };

typedef struct uniter {
    exposure exposure;
    int8_t *fates;
    exposed_pieces pieces;
    disjoint_sets regions; /* Of the triangles that no other part touches. */
    uint32_t *marks;       /* Room for a number for each vertex, or for each triangle. */
} uniter;

static carom_status cut_some(void *data, size_t begin, size_t end, void *found)
{
    const uniter *u = data;
    return crm_cut_triangles(&u->exposure, begin, end, u->fates, found);
}

static double area_square(const triangle_mesh *mesh, uint32_t triangle)
{
    vec3 corners[3];
    centred_corners(mesh, triangle, corners);
    return squared(area_vector(corners));
}

/* Untouched triangles of one label that share a vertex lie alike, so one test serves for all. */
static carom_status judge_untouched(uniter *u)
{
    const exposure *e = &u->exposure;
    const triangle_mesh *mesh = e->mesh;
    const uint32_t count = triangles_with_caps(mesh);
    uint32_t *users = u->marks;
    TRY(sets_create(&u->regions, count));
    memset(users, 0xff, mesh->info.vertices * sizeof *users);
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < 3 && u->fates[i] == UNTOUCHED; k++) {
            uint32_t *user = &users[mesh->triangles[i].corners[k]];
            if (*user != CAROM_NO_INDEX && e->labels[*user] == e->labels[i] &&
                mesh->roles[i].facing != 0)
                sets_join(u->regions, *user, i, mesh->roles[*user].facing != mesh->roles[i].facing);
            *user = i;
        }
    /* The first few of a region are enough to find one that is no sliver. */
    enum { TRIED = 16 };
    uint32_t *widest = u->marks;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t root = sets_find(u->regions, i).root;
        if (root == i ||
            (i - root < TRIED && area_square(mesh, i) > area_square(mesh, widest[root])))
            widest[root] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (u->fates[i] != UNTOUCHED) continue;
        const set_member member = sets_find(u->regions, i);
        int fate = (int)u->fates[member.root];
        if (member.root == i) {
            vec3 c[3];
            centred_corners(mesh, widest[i], c);
            fate =
                crm_exposure_at(e, widest[i], combined(vec3_splat(1.0 / 3), c), crm_unit_normal(c));
        }
        const bool turned =
            member.root == i ? sets_find(u->regions, widest[i]).reversed : member.reversed;
        u->fates[i] = (int8_t)(turned && fate != BURIED ? -fate : fate);
    }
    return CAROM_OK;
}

static bool is_whole(int fate)
{
    return fate >= -1 && fate <= 1;
}

static void add_triangle(triangle_mesh *made, const uint32_t corners[3], int facing,
                         uint32_t source)
{
    const uint32_t index = made->info.triangles++;
    made->triangles[index] = (mesh_triangle){{corners[0], corners[1], corners[2]}};
    made->roles[index] = (triangle_role){(int8_t)facing, .borders_crack = true};
    made->layers[index] = facing ? 0 : CAROM_NO_INDEX;
    made->sources[index] = (triangle_source){CAROM_NO_INDEX, source};
}

static void add_whole(const uniter *u, uint32_t triangle, triangle_mesh *made)
{
    const triangle_mesh *mesh = u->exposure.mesh;
    uint32_t corners[3];
    for (int k = 0; k < 3; k++) {
        uint32_t *number = &u->marks[mesh->triangles[triangle].corners[k]];
        if (*number == CAROM_NO_INDEX) {
            *number = made->info.vertices++;
            made->vertices[*number] = mesh->vertices[mesh->triangles[triangle].corners[k]];
        }
        corners[k] = *number;
    }
    add_triangle(made, corners, u->fates[triangle], triangle);
}

static carom_status assemble(carom_context *context, const uniter *u, size_t whole,
                             triangle_mesh *made)
{
    const triangle_mesh *mesh = u->exposure.mesh;
    const size_t count = whole + u->pieces.count;
    if (count > CAROM_MAX_TRIANGLES)
        return FAIL(CAROM_INVALID_INPUT,
                    "the union's surface has %zu triangles, but the limit is %d", count,
                    CAROM_MAX_TRIANGLES);
    made->shape = (carom_shape){.ops = &crm_mesh_ops,
                                .type = CAROM_MESH,
                                .kind = KIND_MESH,
                                .centre = mesh->shape.centre,
                                .radius = mesh->shape.radius * (1 + SHAPE_ERROR),
                                .bounds = mesh->shape.bounds};
    made->info.solid = true;
    made->crack_width = u->exposure.flush;
    TRY(ALLOCATE(made->vertices,
                 (3 * whole < mesh->info.vertices ? 3 * whole : mesh->info.vertices) +
                     3 * u->pieces.count));
    TRY(ALLOCATE(made->triangles, count));
    TRY(ALLOCATE(made->roles, count));
    TRY(ALLOCATE(made->layers, count));
    TRY(ALLOCATE(made->sources, count));
    memset(u->marks, 0xff, mesh->info.vertices * sizeof *u->marks);
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++)
        if (is_whole(u->fates[i])) add_whole(u, i, made);
    for (const exposed_piece *piece = u->pieces.items; piece < u->pieces.items + u->pieces.count;
         piece++) {
        const uint32_t first = made->info.vertices;
        for (int k = 0; k < 3; k++)
            made->vertices[made->info.vertices++] = add(piece->corners[k], mesh->shape.centre);
        add_triangle(made, (uint32_t[]){first, first + 1, first + 2}, piece->facing,
                     piece->triangle);
    }
    for (uint32_t i = 0; i < made->info.triangles; i++) {
        vec3 c[3];
        centred_corners(made, i, c);
        made->info.volume += made->roles[i].facing * dot(area_vector(c), c[0]) / 6;
    }
    return crm_mesh_build_tree(context, made);
}

static carom_status unite(carom_context *context, const union_parts *parts, uniter *u,
                          triangle_mesh **boundary)
{
    triangle_mesh *mesh = parts->mesh;
    const uint32_t count = triangles_with_caps(mesh);
    TRY(crm_index_shells(context, &u->exposure, parts->shell_count));
    TRY(crm_label_slots(mesh, u->exposure.labels, &u->exposure.slot_labels));
    TRY(ALLOCATE(u->fates, count));
    TRY(ALLOCATE(u->marks, count > mesh->info.vertices ? count : mesh->info.vertices));
    for (uint32_t i = 0; i < count; i++) u->fates[i] = mesh->roles[i].spare ? BURIED : UNTOUCHED;
    TRY(PARALLEL_LIST(context, (size_t)mesh->tree.branch_count * BLOCK, SLOTS_PER_TASK, cut_some, u,
                      &u->pieces));
    TRY(judge_untouched(u));

    size_t whole = 0;
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        mesh->roles[i].covered = u->fates[i] != mesh->roles[i].facing;
        any |= mesh->roles[i].covered && !mesh->roles[i].spare && area_square(mesh, i) > 0;
        whole += is_whole(u->fates[i]);
    }
    if (!any || whole + u->pieces.count == 0) return CAROM_OK;
    TRY(ALLOCATE_ZEROED(*boundary, 1));
    return assemble(context, u, whole, *boundary);
}

carom_status crm_find_boundary(carom_context *context, const union_parts *parts,
                               triangle_mesh **boundary)
{
    uniter u = {.exposure = {.mesh = parts->mesh,
                             .labels = parts->patches ? parts->patches : parts->mesh->shells,
                             .flush = parts->flush,
                             .has_patches = parts->patches}};
    const carom_status status = unite(context, parts, &u, boundary);
    carom_free(u.exposure.slot_labels);
    carom_free(u.exposure.boxes);
    crm_aabb_tree_free(&u.exposure.tree);
    carom_free(u.exposure.faces.items);
    carom_free(u.exposure.faces_of);
    carom_free(u.fates);
    carom_free(u.pieces.items);
    carom_free(u.regions.links);
    carom_free(u.marks);
    return status;
}
