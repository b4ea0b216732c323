/* Whether a point beside one part of a union lies in another. */
#include "primitive/triangle.h"
#include "shape/mesh/probe/inside.h"
#include "shape/union/exposure.h"

enum { MOST_CONVEX_TRIANGLES = 128 };

/* Patches in doubt may enclose together what none does alone. So each gets the box of them all, and
 * one of them has that in the tree. */
static carom_status box_shells(carom_context *context, exposure *e, uint32_t count)
{
    const triangle_mesh *mesh = e->mesh;
    TRY(ALLOCATE(e->boxes, count));
    for (uint32_t i = 0; i < count; i++) e->boxes[i] = aabb_empty();
    aabb doubtful = aabb_empty();
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        vec3 c[3];
        centred_corners(mesh, i, c);
        const aabb own = box_of_triangle(c);
        e->boxes[mesh->shells[i]] = aabb_union(e->boxes[mesh->shells[i]], own);
        if (mesh->cycles && i < mesh->info.triangles && mesh->cycles[i])
            doubtful = aabb_union(doubtful, own);
    }
    const box_source source = crm_boxes_in(e->boxes, count);
    uint32_t first = 0;
    while (mesh->cycles && !mesh->cycles[first]) first++;
    if (mesh->cycles)
        e->boxes[mesh->shells[first]] = aabb_union(e->boxes[mesh->shells[first]], doubtful);
    TRY(crm_aabb_tree_build(context, &source, &e->tree));
    for (uint32_t i = 0; mesh->cycles && i < mesh->info.triangles; i++)
        if (mesh->cycles[i])
            e->boxes[mesh->shells[i]] = aabb_union(e->boxes[mesh->shells[i]], doubtful);
    return CAROM_OK;
}

/* The triangles of each shell, as a chain. */
typedef struct shell_chains {
    uint32_t *last, *sizes; /* For each shell. */
    uint32_t *earlier;      /* For each triangle. */
} shell_chains;

static double highest_corner(const triangle_mesh *mesh, const shell_chains *chains, uint32_t shell,
                             plane face)
{
    double most = -INFINITY;
    for (uint32_t i = chains->last[shell]; i != CAROM_NO_INDEX; i = chains->earlier[i])
        for (int k = 0; k < 3; k++)
            most = scalar_max(most,
                              height_of(centred_vertex(mesh, mesh->triangles[i].corners[k]), face));
    return most;
}

static bool has_face(const exposure *e, uint32_t first, const vec3 corners[3], vec3 normal)
{
    for (const plane *face = e->faces.items + first; face < e->faces.items + e->faces.count;
         face++) {
        const vec3 heights = {height_of(corners[0], *face), height_of(corners[1], *face),
                              height_of(corners[2], *face)};
        if (dot(face->normal, normal) > 0 && largest(magnitudes(heights)) <= e->flush / 8)
            return true;
    }
    return false;
}

static carom_status list_faces(exposure *e, const shell_chains *chains, uint32_t shell)
{
    const triangle_mesh *mesh = e->mesh;
    const uint32_t first = (uint32_t)e->faces.count;
    for (uint32_t i = chains->last[shell]; i != CAROM_NO_INDEX; i = chains->earlier[i]) {
        vec3 corners[3];
        centred_corners(mesh, i, corners);
        const plane face = {corners[0], scaled(crm_unit_normal(corners), mesh->roles[i].facing)};
        if (has_face(e, first, corners, face.normal)) continue;
        const double above = highest_corner(mesh, chains, shell, face);
        const double below =
            highest_corner(mesh, chains, shell, (plane){face.point, negated(face.normal)});
        if (above > e->flush / 8 || below < e->flush) {
            e->faces.count = first;
            return CAROM_OK;
        }
        TRY(LIST_PUSH(&e->faces, face));
    }
    e->faces_of[shell] = (index_range){first, (uint32_t)e->faces.count};
    return CAROM_OK;
}

/* A convex shell may yet have a void, so a mesh with any is left to the rays. */
static carom_status find_convex_shells(exposure *e, shell_chains *chains, uint32_t count)
{
    const triangle_mesh *mesh = e->mesh;
    TRY(ALLOCATE(chains->last, count));
    TRY(ALLOCATE_ZEROED(chains->sizes, count));
    TRY(ALLOCATE(chains->earlier, triangles_with_caps(mesh)));
    memset(chains->last, 0xff, count * sizeof *chains->last);
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        if (mesh->layers && mesh->layers[i] % 2 && mesh->layers[i] != CAROM_NO_INDEX)
            return CAROM_OK;
        if (mesh->roles[i].spare) continue;
        chains->earlier[i] = chains->last[mesh->shells[i]];
        chains->last[mesh->shells[i]] = i;
        chains->sizes[mesh->shells[i]]++;
    }
    for (uint32_t i = 0; i < count && !mesh->cycles; i++)
        if (chains->sizes[i] <= MOST_CONVEX_TRIANGLES) TRY(list_faces(e, chains, i));
    return CAROM_OK;
}

carom_status crm_index_shells(carom_context *context, exposure *e, uint32_t count)
{
    TRY(box_shells(context, e, count));
    TRY(ALLOCATE_ZEROED(e->faces_of, count));
    shell_chains chains = {0};
    const carom_status status = find_convex_shells(e, &chains, count);
    carom_free(chains.last);
    carom_free(chains.sizes);
    carom_free(chains.earlier);
    return status;
}

typedef struct holders {
    const exposure *exposure;
    const vec3 *points;
    unsigned count;
    vec3 lift;
    uint32_t skipped;
    aabb box;       /* Around the shells that were tried. */
    bool needs_ray; /* Some of them are not known by their faces. */
} holders;

static carom_status try_holder(void *data, uint32_t shell, double *reach)
{
    holders *all = data;
    const exposure *e = all->exposure;
    const index_range range = e->faces_of[shell];
    if (shell == all->skipped) return CAROM_OK;
    all->box = aabb_union(all->box, e->boxes[shell]);
    if (range.begin == range.end) {
        all->needs_ray = true;
        return CAROM_OK;
    }
    for (uint32_t i = range.begin; i < range.end; i++)
        for (unsigned k = 0; k < all->count; k++)
            if (height_of(add(all->points[k], all->lift), e->faces.items[i]) > e->flush / 4)
                return CAROM_OK;
    *reach = -1;
    return CAROM_OK;
}

static bool any_holds(holders *all, vec3 point)
{
    double reach = 0;
    (void)crm_aabb_tree_near(&all->exposure->tree, (aabb){point, point}, &reach, try_holder, all);
    return reach < 0;
}

bool crm_in_convex_shell(const exposure *e, const vec3 *points, unsigned count, vec3 lift)
{
    holders all = {e, points, count, lift, CAROM_NO_INDEX, aabb_empty(), false};
    vec3 middle = lift;
    for (unsigned i = 0; i < count; i++) middle = along(middle, points[i], 1.0 / count);
    return e->faces.count > 0 && any_holds(&all, middle);
}

/* A ray need only leave the boxes that hold its start, which among many small parts is soon. */
static bool has_material(const exposure *e, vec3 point, uint32_t skipped)
{
    holders all = {e, &point, 1, vec3_splat(0), skipped, aabb_empty(), false};
    if (any_holds(&all, point)) return true;
    if (!all.needs_ray) return false;
    bool inside = false;
    for (int attempt = 0; attempt < RAY_ATTEMPTS; attempt++) {
        const vec3 way = crm_parity_direction(attempt);
        parity_scope scope = {skipped, e->boxes, INFINITY};
        for (int k = 0; k < 3; k++) {
            const vec3 wall = coordinate(way, k) > 0 ? all.box.upper : all.box.lower;
            scope.length = scalar_min(
                scope.length, coordinate(sub(wall, point), k) / coordinate(way, k) + e->flush);
        }
        if (crm_judge_by_ray(e->mesh, point, attempt, &scope, &inside)) return inside;
    }
    /* It lies on an edge of some part, or in a crack. */
    return true;
}

int crm_exposure_at(const exposure *e, uint32_t triangle, vec3 point, vec3 normal)
{
    const triangle_mesh *mesh = e->mesh;
    if (!is_in_doubt(mesh, triangle)) {
        const int8_t facing = mesh->roles[triangle].facing;
        const uint32_t own = e->has_patches ? CAROM_NO_INDEX : mesh->shells[triangle];
        return has_material(e, along(point, normal, facing * e->flush), own) ? BURIED : facing;
    }
    const bool front = has_material(e, along(point, normal, e->flush), CAROM_NO_INDEX);
    const bool back = has_material(e, along(point, normal, -e->flush), CAROM_NO_INDEX);
    return front && back ? BURIED : back - front;
}
