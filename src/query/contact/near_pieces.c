#include "query/contact/near_pieces.h"

#include "base/disjoint_sets.h"
#include "base/interrupt.h"
#include "base/sort.h"
#include "primitive/triangle.h"
#include "query/distance/approach.h"
#include "query/midphase/mesh_pair.h"
#include "shape/convex_shape.h"

enum { FEW_PAIRS = 32, MANY_PAIRS = 32768 };

typedef struct gathering {
    piece_search pieces;
    near_pieces *found;
    separation_list measured; /* Of two meshes, */
    size_t limit;             /* which is thinned out at this length. */
    /* For a mesh and a convex body, in the mesh's frame: how the body stands, and the latest plane
     * that was found to have all of it above. */
    transform body_to_mesh;
    vec3 up;
    double level;
} gathering;

static const carom_shape *shape_on(const near_pieces *found, int side)
{
    return side ? found->pair->b : found->pair->a;
}

/* In the mesh's frame, and outwards if it is a solid. */
static vec3 outward_normal(const triangle_mesh *mesh, uint32_t triangle, const vec3 corners[3])
{
    const bool reversed = mesh->info.solid && mesh->roles[triangle].facing < 0;
    return scaled(crm_unit_normal(corners), reversed ? -1 : 1);
}

/* `known` is the outward normal of the only triangle, or NULL. */
static carom_status keep(near_pieces *found, const convex_distance *gap, uint32_t a, uint32_t b,
                         const vec3 *known)
{
    if (found->tilt > 0 && !has_loose_edge(found->pair->a, a) &&
        !has_loose_edge(found->pair->b, b) &&
        !crm_is_exposed(found->pair, gap, (uint32_t[]){a, b}, found->tilt))
        return CAROM_OK;
    near_pair made = {.gap = *gap, .triangles = {a, b}};
    for (int side = 0; side < 2; side++) {
        if (shape_on(found, side)->kind != KIND_MESH) continue;
        const triangle_mesh *mesh = as_mesh(shape_on(found, side));
        const uint32_t triangle = made.triangles[side];
        vec3 corners[3];
        if (!known) centred_corners(mesh, triangle, corners);
        const vec3 normal = known ? *known : outward_normal(mesh, triangle, corners);
        made.faces[side] =
            side ? negated(transform_direction(&found->pair->b_to_a, normal)) : normal;
        made.oriented[side] = mesh->info.solid && mesh->roles[triangle].facing != 0;
    }
    return LIST_PUSH(&found->pairs, made);
}

static carom_status keep_pieces(piece_search *search, uint32_t a, uint32_t b)
{
    near_pieces *found = ((gathering *)search)->found;
    const shape_pair *pair = found->pair;
    const distance_goal goal = goal_within(search->reach);
    convex_distance gap;
    TRY(crm_piece_distance(pair, a, b, &goal, &gap));
    if (gap.lower > search->reach || !crm_belongs_to_tube(pair, 0, a, &gap) ||
        !crm_belongs_to_tube(pair, 1, b, &gap))
        return CAROM_OK;
    return keep(found, &gap, a, b, NULL);
}

/* The point of the body that is lowest along a unit vector, in the mesh's frame. */
static vec3 lowest_point(const gathering *all, const convex_body *body, vec3 up)
{
    const vec3 own = core_support(body, negated(projected(up, all->body_to_mesh.axes)));
    return along(transform_point(&all->body_to_mesh, own), up, -body->rounding);
}

static bool is_above(const vec3 corners[3], vec3 normal, vec3 point)
{
    int turns = 0;
    for (int i = 0; i < 3; i++) {
        const vec3 edge = sub(corners[(i + 1) % 3], corners[i]);
        const double side = dot(cross(edge, sub(point, corners[i])), normal);
        turns += (side > 0) - (side < 0);
    }
    return turns == 3 || turns == -3;
}

/* Most triangles near a convex body need no search. The body's lowest point along the normal may be
 * out of reach, or right above the triangle. Or it may be so far below the plane that the body is
 * below every plane that is tilted within the spread, so that none of those can part the two. */
static carom_status keep_triangle(piece_search *search, uint32_t a, uint32_t b)
{
    gathering *all = (gathering *)search;
    near_pieces *found = all->found;
    const shape_pair *pair = found->pair;
    const int side = pair->b->kind == KIND_MESH;
    const triangle_mesh *mesh = as_mesh(shape_on(found, side));
    const convex_body *body = body_of(shape_on(found, !side));
    const uint32_t triangle = side ? b : a;
    vec3 corners[3];
    centred_corners(mesh, triangle, corners);
    const double clear = all->level - largest(projected(all->up, corners)) - 4 * pair->error;
    if (clear > search->reach) return CAROM_OK;

    const vec3 normal = outward_normal(mesh, triangle, corners);
    const double spread = mesh->roles[triangle].spread * SPREAD_UNIT + found->tilt;
    const bool behind = dot(sub(all->body_to_mesh.origin, corners[0]), normal) < 0;
    bool wanted = spread >= 1;
    for (int turn = 0; turn < 2; turn++) {
        const vec3 up = behind == turn ? normal : negated(normal);
        const vec3 point = lowest_point(all, body, up), offset = sub(point, corners[0]);
        const double height = dot(offset, up);
        const double doubt = 4 * pair->error;
        const double lower = dot(point, up) - largest(projected(up, corners)) - doubt;
        if (lower > search->reach) return CAROM_OK;
        if (lower > 0 && height - lower <= 2 * doubt && is_above(corners, up, point)) {
            all->up = up;
            all->level = dot(point, up);
            const vec3 foot = along(point, up, -height);
            const convex_distance gap = {height, lower, height + doubt, up, foot, point};
            const shape_pair exchanged = {.b_to_a = all->body_to_mesh};
            const convex_distance seen = side ? seen_from_other_side(&exchanged, &gap) : gap;
            return keep(found, &seen, a, b, &normal);
        }
        wanted |= height >= 0 || height * height <= spread * spread * squared(offset);
        if (wanted) break;
    }
    if (!wanted && (clear > 0 || !found->doubted)) return CAROM_OK;
    const vec3 facing = behind ? negated(normal) : normal;
    const vec3 guess = side ? negated(transform_direction(&pair->b_to_a, facing)) : facing;
    convex_distance gap;
    TRY(crm_piece_distance(
        pair, a, b, &(distance_goal){search->reach, found->doubted ? 0 : -INFINITY, guess, NULL},
        &gap));
    if (gap.lower > search->reach) return CAROM_OK;
    if (found->doubted && gap.lower <= 0) {
        search->reach = -1;
        return CAROM_OK;
    }
    all->up = side ? negated(projected(gap.normal, pair->b_to_a.axes)) : gap.normal;
    all->level = dot(lowest_point(all, body, all->up), all->up);
    return keep(found, &gap, a, b, &normal);
}

/* Halves the reach beyond the nearest pair. */
static void drop_far_pairs(gathering *all)
{
    triangle_separation *pairs = all->measured.items;
    double least = INFINITY;
    for (size_t i = 0; i < all->measured.count; i++) least = scalar_min(least, pairs[i].distance);
    const double half =
        scalar_max((all->pieces.reach - least) / 2, pair_accuracy(all->found->pair));
    all->pieces.reach = scalar_min(all->pieces.reach, least + half);
    size_t kept = 0;
    for (size_t i = 0; i < all->measured.count; i++)
        if (pairs[i].distance <= all->pieces.reach) pairs[kept++] = pairs[i];
    all->measured.count = kept;
}

static carom_status note_triangles(piece_search *search, const triangle_separation *pair)
{
    gathering *all = (gathering *)search;
    const near_pieces *found = all->found;
    TRY(LIST_PUSH(&all->measured, *pair));
    if (all->measured.count < all->limit) return CAROM_OK;
    TRY(crm_heed_interrupt());
    if (found->wedged || found->tilt > 0)
        TRY(crm_keep_nearest_partners(found->pair, found->wedged, &all->measured));
    else
        drop_far_pairs(all);
    if (4 * all->measured.count > 3 * all->limit) all->limit *= 2;
    return CAROM_OK;
}

static carom_status visit_all(gathering *all)
{
    near_pieces *found = all->found;
    TRY(crm_visit_pieces(found->pair, &all->pieces));
    if (found->tilt > 0 && all->measured.count > FEW_PAIRS)
        TRY(crm_keep_nearest_partners(found->pair, false, &all->measured));
    for (size_t i = 0; i < all->measured.count; i++) {
        const triangle_separation *own = &all->measured.items[i];
        const convex_distance gap = crm_distance_of_triangles(found->pair, own);
        TRY(keep(found, &gap, own->a, own->b, NULL));
    }
    return CAROM_OK;
}

/* The vertices of a tube are the joints between its pieces. */
static uint32_t vertex_of(const carom_shape *shape, uint32_t piece, size_t corner)
{
    return shape->kind == KIND_MESH ? as_mesh(shape)->triangles[piece].corners[corner]
                                    : piece + (corner > 0);
}

static carom_status find_regions(near_pieces *found, int side, keyed *corners)
{
    const uint32_t count = (uint32_t)found->pairs.count;
    for (size_t i = 0; i < 3 * (size_t)count; i++)
        corners[i] = (keyed){
            vertex_of(shape_on(found, side), found->pairs.items[i / 3].triangles[side], i % 3),
            i / 3};
    TRY(crm_sort_keyed(corners, 3 * (size_t)count));

    disjoint_sets sets;
    TRY(sets_create(&sets, count));
    for (size_t i = 1; i < 3 * (size_t)count; i++)
        if (corners[i].key == corners[i - 1].key)
            (void)sets_join(sets, (uint32_t)corners[i].value, (uint32_t)corners[i - 1].value,
                            false);
    /* Triangles that meet across a crack or a seam share no vertex. */
    for (uint32_t i = 0, last = CAROM_NO_INDEX; i < count; i++) {
        if (!has_loose_edge(shape_on(found, side), found->pairs.items[i].triangles[side])) continue;
        if (last != CAROM_NO_INDEX) (void)sets_join(sets, last, i, false);
        last = i;
    }
    for (uint32_t i = 0; i < count; i++)
        found->pairs.items[i].regions[side] = sets_find(sets, i).root;
    carom_free(sets.links);
    return CAROM_OK;
}

/* Beside a convex body the walk itself meets any triangle that crosses it. */
static carom_status gather(near_pieces *found)
{
    const shape_pair *pair = found->pair;
    const bool mixed = found->tilt > 0 && pair_has(pair, KIND_CONVEX);
    gathering all = {{found->reach, mixed ? keep_triangle : keep_pieces, note_triangles,
                      .tilt = found->tilt, .nearest_first = found->tilt == 0},
                     found,
                     {0},
                     MANY_PAIRS,
                     pair->a->kind == KIND_MESH ? pair->b_to_a : transform_inverse(&pair->b_to_a),
                     .level = -INFINITY};
    if (found->doubted && !mixed && crm_come_within(pair, 0, NULL)) return CAROM_OK;
    const carom_status status = visit_all(&all);
    carom_free(all.measured.items);
    TRY(status);
    vec3 buried;
    found->doubted &= mixed;
    if (found->doubted) found->doubted = all.pieces.reach < 0 || crm_find_buried(pair, &buried);
    if (found->doubted) found->pairs.count = 0;
    return CAROM_OK;
}

carom_status crm_find_near_pieces(near_pieces *found)
{
    TRY(gather(found));
    if (found->pairs.count < 2) return CAROM_OK;
    keyed *corners = NULL;
    carom_status status = ALLOCATE(corners, 3 * found->pairs.count);
    for (int side = 0; side < 2 && status == CAROM_OK; side++)
        if (shape_on(found, side)->kind != KIND_CONVEX) status = find_regions(found, side, corners);
    carom_free(corners);
    return status;
}
