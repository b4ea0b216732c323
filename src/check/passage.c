/* Joins shards into patches of each skin, and patches into pieces of the shared space. Shards are
 * neighbours by their distance and not by a mesh's edges, so cracks and T-junctions do no harm. */
#include "base/disjoint_sets.h"
#include "base/interrupt.h"
#include "check/shards.h"
#include "primitive/triangle.h"
#include "shape/ray.h"

typedef struct joiner {
    const shared_surface *shared;
    /* Shards this near each other adjoin. A flush face may cut a sliver from between two, and a
     * skin may have cracks. */
    double reach;
    /* Patches and pieces are joined by deep shards alone. Where an overlap thins out to nothing,
     * rounding may part one skin's patch but not the other's, so *regions* join across that too. */
    disjoint_sets patches, regions, pieces;
    uint32_t *deepest; /* For the root of each patch, its deepest shard. */
    aabb_tree tree;
    uint32_t current;
} joiner;

static bool is_near(const shared_surface *shared, const shard *own, vec3 point, double reach)
{
    const vec3 *corners = shared->corners.items + own->first;
    if (fabs(dot(sub(point, corners[0]), own->normal)) > reach) return false;
    for (uint32_t i = 1; i + 1 < own->count; i++)
        if (crm_distance_to_triangle((vec3[]){corners[0], corners[i], corners[i + 1]}, point) <=
            reach)
            return true;
    return false;
}

/* Neighbours share a stretch of an edge, and so one has a corner on the other. */
static bool adjoin(const shared_surface *shared, const shard *a, const shard *b, double reach)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (is_near(shared, b, shared->corners.items[a->first + i], reach)) return true;
    for (uint32_t i = 0; i < b->count; i++)
        if (is_near(shared, a, shared->corners.items[b->first + i], reach)) return true;
    return false;
}

static uint32_t root_of(disjoint_sets sets, uint32_t item)
{
    return sets_find(sets, item).root;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status join(void *data, uint32_t other, double *reach)
{
    (void)reach;
    const joiner *j = data;
    const shard *a = &j->shared->shards.items[j->current], *b = &j->shared->shards.items[other];
    const bool deep = a->deep && b->deep, across = a->side != b->side;
    const disjoint_sets finest = across ? j->pieces : deep ? j->patches : j->regions;
    if (other <= j->current || (across && !deep) ||
        root_of(finest, j->current) == root_of(finest, other) || !adjoin(j->shared, a, b, j->reach))
        return CAROM_OK;
    if (deep) sets_join(j->pieces, j->current, other, false);
    if (!across) sets_join(j->regions, j->current, other, false);
    if (deep && !across) sets_join(j->patches, j->current, other, false);
    return CAROM_OK;
}

static void read_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    const shared_surface *shared = data;
    for (size_t i = 0; i < count; i++) {
        const shard *own = &shared->shards.items[items[i]];
        boxes[i] = aabb_empty();
        for (uint32_t k = 0; k < own->count; k++)
            boxes[i] = aabb_with(boxes[i], shared->corners.items[own->first + k]);
    }
}

static ray_hit cast_at(const skin *own, vec3 start, vec3 direction)
{
    ray_probe ray = {untransform_point(&own->frame, start), projected(direction, own->frame.axes),
                     INFINITY, 0};
    ray_hit hit;
    crm_probe_rays(&own->mesh->shape, &ray, 1, &hit);
    return hit;
}

/* Whether the far side of the wall behind a patch is another, with only shared space between. That
 * shows a passage even where a flush face leads round from the one to the other, or nothing does,
 * as to a void. */
static bool has_patch_behind(const joiner *j, uint32_t patch)
{
    const shared_surface *shared = j->shared;
    const shard *own = &shared->shards.items[j->deepest[patch]];
    /* Rounding alone may part a patch that is so shallow. */
    if (own->depth <= NEARLY_FLUSH * shared->flush) return false;
    const vec3 inwards = negated(own->normal), start = along(own->point, inwards, shared->flush);
    const double wall = cast_at(&shared->skins[own->side], start, inwards).distance;
    if (!(wall < cast_at(&shared->skins[!own->side], start, inwards).distance - shared->flush))
        return false;
    const vec3 exit = along(start, inwards, wall);
    for (uint32_t i = 0; i < shared->shards.count; i++) {
        const shard *other = &shared->shards.items[i];
        if (other->deep && other->side == own->side && dot(other->normal, inwards) > 0 &&
            is_near(shared, other, exit, j->reach))
            return root_of(j->patches, i) != patch;
    }
    return false;
}

/* `firsts` has room for each side of each shard, and holds 1 more than a piece's first patch. */
static const shard *find_second_patch(const joiner *j, uint32_t *firsts)
{
    const shard *shards = j->shared->shards.items;
    for (uint32_t i = 0; i < j->shared->shards.count; i++) {
        if (!shards[i].deep || root_of(j->patches, i) != i) continue;
        uint32_t *first = &firsts[2 * (size_t)root_of(j->pieces, i) + shards[i].side];
        if (*first == 0) *first = i + 1;
        if (root_of(j->regions, *first - 1) != root_of(j->regions, i) || has_patch_behind(j, i))
            return &shards[i];
    }
    return NULL;
}

static carom_status join_all(joiner *j)
{
    const uint32_t count = (uint32_t)j->shared->shards.count;
    TRY(sets_create(&j->patches, count));
    TRY(sets_create(&j->regions, count));
    TRY(sets_create(&j->pieces, count));
    TRY(crm_aabb_tree_build(NULL, &(box_source){read_boxes, j->shared, count}, &j->tree));
    for (j->current = 0; j->current < count; j->current++) {
        aabb box;
        read_boxes(j->shared, &j->current, 1, &box);
        TRY(crm_heed_interrupt());
        TRY(crm_aabb_tree_near(&j->tree, box, &(double){j->reach}, join, j));
    }
    TRY(ALLOCATE(j->deepest, count));
    const shard *shards = j->shared->shards.items;
    for (uint32_t i = 0; i < count; i++) j->deepest[i] = i;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *best = &j->deepest[root_of(j->patches, i)];
        if (shards[i].depth > shards[*best].depth) *best = i;
    }
    return CAROM_OK;
}

carom_status crm_find_passage(const shared_surface *shared, const shard **way_in)
{
    *way_in = NULL;
    if (!shared->enters[0] || !shared->enters[1]) return CAROM_OK;
    const double crack = scalar_max(outside_of(shared->skins[0].mesh)->crack_width,
                                    outside_of(shared->skins[1].mesh)->crack_width);
    joiner j = {.shared = shared, .reach = 2 * (shared->flush + crack) + 8 * shared->error};
    uint32_t *firsts = NULL;
    carom_status status = join_all(&j);
    if (status == CAROM_OK) status = ALLOCATE_ZEROED(firsts, 2 * shared->shards.count);
    if (status == CAROM_OK) *way_in = find_second_patch(&j, firsts);
    carom_free(firsts);
    carom_free(j.deepest);
    carom_free(j.patches.links);
    carom_free(j.regions.links);
    carom_free(j.pieces.links);
    crm_aabb_tree_free(&j.tree);
    return status;
}
