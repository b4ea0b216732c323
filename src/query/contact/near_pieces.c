#include "query/contact/near_pieces.h"
#include "base/interrupt.h"

#include "base/disjoint_sets.h"
#include "primitive/triangle.h"
#include "query/distance/tube.h"
#include "query/midphase/mesh_convex.h"
#include "query/midphase/mesh_pair.h"

/* A slope that counts as level along a curve. */
static const double CURVE_SLOPE = 1e-3;

/* A part of the radius: how far outside a surface its normal is tested. And how far from 1 the
 * cosine may be there. */
static const double STEP_OUT = 0x1p-12, SAME_NORMAL = 5e-5;

enum { MANY_PAIRS = 32768 };

typedef struct gathering {
    piece_search pieces;
    near_pieces *found;
    size_t limit;
    bool wedged;
} gathering;

static carom_status keep(near_pieces *found, const convex_distance *gap, uint32_t a, uint32_t b)
{
    return LIST_PUSH(&found->pairs, (near_pair){.gap = *gap, .triangles = {a, b}});
}

/* A gap is in a's frame. These give one side's point and outward normal in that side's own. */
static vec3 own_point(const shape_pair *pair, int side, const convex_distance *gap)
{
    return side ? untransform_point(&pair->b_to_a, gap->point_b) : gap->point_a;
}

static vec3 own_normal(const shape_pair *pair, int side, const convex_distance *gap)
{
    return side ? negated(projected(gap->normal, pair->b_to_a.axes)) : gap->normal;
}

/* Whether a normal of one piece is also that of its whole shape. If it is, then from just outside,
 * the nearest point lies straight back. */
static bool is_true_normal(const shape_pair *pair, int side, const convex_distance *gap)
{
    const carom_shape *shape = side ? pair->b : pair->a;
    const vec3 point = own_point(pair, side, gap);
    const vec3 normal = own_normal(pair, side, gap);
    const double radius =
        shape->kind == KIND_TUBE ? shape->radius : scalar_min(pair->a->radius, pair->b->radius);
    const nearest_point seen =
        crm_shape_nearest(shape, along(point, normal, STEP_OUT * radius + 64 * pair->error));
    return seen.distance > 0 && dot(seen.gradient, normal) > 1 - SAME_NORMAL;
}

/* The least gap of a piece is a local minimum of its curve, unless it is at a joint and goes on
 * falling beyond that. It counts even if it is buried in another part of the same shape. */
static bool is_local_minimum(const shape_pair *pair, int side, uint32_t piece,
                             const convex_distance *gap)
{
    const carom_shape *shape = side ? pair->b : pair->a;
    const curve *chain = &as_tube(shape)->body;
    const vec3 point = own_point(pair, side, gap);
    const vec3 normal = own_normal(pair, side, gap);
    for (int way = -1; way <= 1; way += 2) {
        const ball end = chain->pieces.items[piece].shape.control[way > 0 ? 3 : 0];
        if (norm(sub(edge_along(chain, end, normal), point)) <= 4 * pair_accuracy(pair) &&
            crm_curve_rises_beyond(chain, piece, way, normal, CURVE_SLOPE))
            return false;
    }
    return true;
}

static bool belongs_to_tube(const shape_pair *pair, int side, uint32_t piece,
                            const convex_distance *gap)
{
    const carom_shape *shape = side ? pair->b : pair->a;
    if (shape->type == CAROM_SWEPT && !is_local_minimum(pair, side, piece, gap)) return false;
    return shape->kind != KIND_TUBE || !has_false_normals(pair) || is_true_normal(pair, side, gap);
}

static carom_status keep_pieces(piece_search *search, uint32_t a, uint32_t b)
{
    near_pieces *found = ((gathering *)search)->found;
    const shape_pair *pair = found->pair;
    const distance_goal goal = goal_within(search->reach);
    convex_distance gap;
    TRY(crm_piece_distance(pair, a, b, &goal, &gap));
    if (gap.lower > search->reach || !belongs_to_tube(pair, 0, a, &gap) ||
        !belongs_to_tube(pair, 1, b, &gap))
        return CAROM_OK;
    return keep(found, &gap, a, b);
}

/* Halves the reach beyond the nearest pair. */
static void drop_far_pairs(gathering *all)
{
    near_pair *pairs = all->found->pairs.items;
    double least = INFINITY;
    for (size_t i = 0; i < all->limit; i++) least = scalar_min(least, pairs[i].gap.distance);
    const double half =
        scalar_max((all->pieces.reach - least) / 2, pair_accuracy(all->found->pair));
    all->pieces.reach = scalar_min(all->pieces.reach, least + half);
    size_t kept = 0;
    for (size_t i = 0; i < all->limit; i++)
        if (pairs[i].gap.distance <= all->pieces.reach) pairs[kept++] = pairs[i];
    all->found->pairs.count = kept;
}

static carom_status keep_nearest_partners(near_pieces *found)
{
    near_pair *pairs = found->pairs.items;
    const size_t count = found->pairs.count;
    keyed *order = NULL;
    TRY(ALLOCATE(order, 2 * count));
    for (size_t i = 0; i < 2 * count; i++)
        order[i] = (keyed){pair_key(i % 2, pairs[i / 2].triangles[i % 2]), i / 2};
    const carom_status status = crm_sort_keyed(order, 2 * count);
    for (size_t i = 1, best = 0; i <= 2 * count; i++) {
        if (i == 2 * count || order[i].key != order[best].key) {
            pairs[order[best].value].patch = 1;
            best = i;
        } else if (pairs[order[i].value].gap.distance < pairs[order[best].value].gap.distance) {
            best = i;
        }
    }
    carom_free(order);
    found->pairs.count = 0;
    for (size_t i = 0; i < count; i++)
        if (pairs[i].patch)
            pairs[found->pairs.count++] = (near_pair){
                .gap = pairs[i].gap, .triangles = {pairs[i].triangles[0], pairs[i].triangles[1]}};
    return status;
}

static carom_status keep_triangles(piece_search *search, const triangle_separation *pair)
{
    gathering *all = (gathering *)search;
    const convex_distance gap = crm_distance_of_triangles(all->found->pair, pair);
    TRY(keep(all->found, &gap, pair->a, pair->b));
    if (all->found->pairs.count < all->limit) return CAROM_OK;
    TRY(crm_heed_interrupt());
    if (all->wedged)
        TRY(keep_nearest_partners(all->found));
    else
        drop_far_pairs(all);
    if (4 * all->found->pairs.count > 3 * all->limit) all->limit *= 2;
    return CAROM_OK;
}

static const carom_shape *shape_on(const near_pieces *found, int side)
{
    return side ? found->pair->b : found->pair->a;
}

/* The vertices of a tube are the joints between its pieces. */
static uint32_t vertex_of(const carom_shape *shape, uint32_t piece, size_t corner)
{
    return shape->kind == KIND_MESH ? as_mesh(shape)->triangles[piece].corners[corner]
                                    : piece + (corner > 0);
}

static bool has_loose_edge(const carom_shape *shape, uint32_t piece)
{
    if (shape->kind != KIND_MESH) return false;
    const triangle_role role = as_mesh(shape)->roles[piece];
    return role.borders_crack || role.spare;
}

static carom_status find_regions(near_pieces *found, int side)
{
    const uint32_t count = (uint32_t)found->pairs.count;
    TRY(ALLOCATE(found->corners[side], 3 * (size_t)count));
    keyed *corners = found->corners[side];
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

carom_status crm_find_near_pieces(const shape_pair *pair, double reach, bool wedged,
                                  near_pieces *found)
{
    found->pair = pair;
    gathering all = {
        {reach, keep_pieces, keep_triangles, .nearest_first = true}, found, MANY_PAIRS, wedged};
    TRY(crm_visit_pieces(pair, &all.pieces));
    for (int side = 0; side < 2; side++)
        if (shape_on(found, side)->kind != KIND_CONVEX) TRY(find_regions(found, side));
    return CAROM_OK;
}

void crm_near_pieces_free(near_pieces *found)
{
    carom_free(found->pairs.items);
    carom_free(found->corners[0]);
    carom_free(found->corners[1]);
}

static size_t first_with_key(const keyed *entries, size_t count, uint64_t key)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (entries[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A place on a mesh and a normal there, in the mesh's frame. */
typedef struct lookout {
    const triangle_mesh *mesh;
    vec3 point, up;
    double slope, near;
} lookout;

static bool rises_from(const lookout *from, uint32_t triangle)
{
    vec3 corners[3];
    centred_corners(from->mesh, triangle, corners);
    bool rises = false;
    for (int i = 0; i < 3; i++) {
        const vec3 offset = sub(corners[i], from->point);
        rises |= dot(offset, from->up) > from->slope * norm(offset) + from->near;
    }
    return rises && crm_distance_to_triangle(corners, from->point) <= from->near;
}

static carom_status stop_if_rising(void *data, uint32_t triangle, double *reach)
{
    if (rises_from(data, triangle)) *reach = -1;
    return CAROM_OK;
}

static bool any_rises_from(lookout *from, double error)
{
    const convex_body point = box_body(vec3_splat(0), 0);
    mesh_and_body pair = {from->mesh, &point, transform_identity(), error};
    pair.mesh_to_body.origin = negated(from->point);
    double reach = from->near;
    (void)ACTIVE_KERNEL(crm_triangles_near_body)(&pair, &reach, stop_if_rising, from);
    return reach < 0;
}

static bool is_exposed_on(const near_pieces *found, const near_pair *pair, int side)
{
    if (shape_on(found, side)->kind != KIND_MESH) return true;
    if (pair_has(found->pair, KIND_TUBE)) return is_true_normal(found->pair, side, &pair->gap);
    const triangle_mesh *mesh = as_mesh(shape_on(found, side));
    lookout from = {mesh, own_point(found->pair, side, &pair->gap),
                    own_normal(found->pair, side, &pair->gap), level_slope(found->pair),
                    pair_accuracy(found->pair) + 16 * found->pair->error + mesh->crack_width};
    if (has_loose_edge(&mesh->shape, pair->triangles[side]))
        return !any_rises_from(&from, found->pair->error);
    const keyed *entries = found->corners[side];
    const size_t count = 3 * found->pairs.count;
    for (int k = 0; k < 3; k++) {
        const uint32_t vertex = mesh->triangles[pair->triangles[side]].corners[k];
        for (size_t i = first_with_key(entries, count, vertex);
             i < count && entries[i].key == vertex; i++)
            if (rises_from(&from, found->pairs.items[entries[i].value].triangles[side]))
                return false;
    }
    return true;
}

bool crm_is_exposed(const near_pieces *found, const near_pair *pair)
{
    return is_exposed_on(found, pair, 0) && is_exposed_on(found, pair, 1);
}
