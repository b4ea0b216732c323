#include "scene/pair_cache.h"

#include "base/sort.h"
#include "scene/body_pair.h"
#include "scene/watch.h"

enum {
    /* Once one body in this many has changed, a fresh grid is faster than searching the trees. */
    GRID_SHARE = 16,
    /* How far ahead a loop asks the memory for what it will need. */
    BODIES_AHEAD = 8,
    PAIRS_AHEAD = 32,
    SLOTS_PER_TASK = 2048,
    PAIRS_PER_TASK = 8,
};

/* Bodies are large, and are met in no useful order. These two repeat the little that most pairs
 * need of them. The first fills one cache line. */
typedef struct body_outline {
    vec3 centre;
    double inner, outer; /* Of balls within and around the padded body, with room for rounding. */
    uint64_t groups, mask;
    bool ignores_any;
} body_outline;

typedef struct body_label {
    carom_body handle;
    uint64_t user;
} body_label;

/* `pairs` is right for `margin`, as far as it concerns bodies that have not changed. That holds
 * after a failure too. Slots that the lists do not yet cover count as changed. */
struct pair_cache {
    double margin;
    carom_index_pairs pairs; /* Of slots, in the order in which they are reported. */
    carom_index_pairs spare; /* Empty; the next of those is written here. */
    LIST(body_outline) outlines;
    LIST(body_label) labels;
    LIST(uint64_t) serials;
    LIST(bool) has_changed; /* For each slot, as the three above. */
    LIST(uint32_t) changed; /* It has room for them all. */
};

void crm_pair_cache_forget(pair_cache *cache, uint32_t slot)
{
    if (!cache || slot >= cache->has_changed.count || cache->has_changed.items[slot]) return;
    cache->has_changed.items[slot] = true;
    cache->changed.items[cache->changed.count++] = slot;
}

void crm_pair_cache_destroy(pair_cache *cache)
{
    if (!cache) return;
    carom_free(cache->pairs.items);
    carom_free(cache->spare.items);
    carom_free(cache->outlines.items);
    carom_free(cache->labels.items);
    carom_free(cache->serials.items);
    carom_free(cache->has_changed.items);
    carom_free(cache->changed.items);
    carom_free(cache);
}

/* One query's work. Each list holds pairs of slots, of which one or both have changed. */
typedef struct revision {
    const carom_scene *scene;
    pair_cache *cache;
    carom_index_pairs near;  /* Their boxes are within the margin; later, those still in doubt. */
    carom_index_pairs found; /* They collide. */
    bool *collides;          /* For each of those in doubt. */
    keyed *order;
    watch shared;
} revision;

static carom_status cover_slots(pair_cache *cache, size_t slots, double margin)
{
    const size_t covered = cache->has_changed.count, added = slots - covered;
    TRY(LIST_RESERVE(&cache->outlines, added));
    TRY(LIST_RESERVE(&cache->labels, added));
    TRY(LIST_RESERVE(&cache->serials, added));
    TRY(LIST_RESERVE(&cache->has_changed, added));
    TRY(LIST_RESERVE(&cache->changed, slots - cache->changed.count));
    cache->outlines.count = cache->labels.count = slots;
    cache->serials.count = cache->has_changed.count = slots;
    for (size_t slot = covered; slot < slots; slot++) cache->has_changed.items[slot] = false;
    for (size_t slot = margin == cache->margin ? covered : 0; slot < slots; slot++)
        crm_pair_cache_forget(cache, (uint32_t)slot);
    cache->margin = margin;
    return CAROM_OK;
}

static body_outline outline_of(const scene_body *body)
{
    const carom_shape *shape = body->shape;
    const carom_body_options *options = &body->options;
    const double slack = posed_slack(shape, &body->at, options->padding) + NO_LENGTH;
    return (body_outline){transform_point(&body->at.frame, shape->centre),
                          crm_inner_radius(shape) + options->padding - slack,
                          shape_is_finite(shape) ? shape->radius + options->padding + slack
                                                 : INFINITY,
                          options->groups,
                          options->mask,
                          body->ignored_count > 0};
}

static carom_status describe_changed(void *data, size_t begin, size_t end)
{
    const revision *r = data;
    pair_cache *cache = r->cache;
    const scene_body *bodies = r->scene->bodies.items;
    for (size_t i = begin; i < end; i++) {
        if (i + BODIES_AHEAD < end)
            prefetch_bytes(&bodies[cache->changed.items[i + BODIES_AHEAD]], sizeof *bodies);
        const uint32_t slot = cache->changed.items[i];
        const scene_body *body = &bodies[slot];
        if (!body->shape) continue;
        cache->outlines.items[slot] = outline_of(body);
        cache->labels.items[slot] = (body_label){body->handle, body->options.user};
        cache->serials.items[slot] = body->serial;
    }
    return CAROM_OK;
}

static carom_status search_grid(carom_context *context, revision *r, double reach)
{
    TRY(crm_slots_within(context, r->scene, reach, &r->near));
    size_t kept = 0;
    const bool *has_changed = r->cache->has_changed.items;
    for (size_t i = 0; i < r->near.count; i++) {
        const carom_index_pair pair = r->near.items[kept] = r->near.items[i];
        kept += has_changed[pair.a] | has_changed[pair.b];
    }
    r->near.count = kept;
    return CAROM_OK;
}

static carom_status search_tree(carom_context *context, revision *r, int tree, double reach)
{
    const carom_scene *scene = r->scene;
    const pair_cache *cache = r->cache;
    const slot_boxes boxes = {scene->boxes.items, cache->changed.items, 0};
    const box_source seekers = {crm_read_slot_boxes, &boxes, (uint32_t)cache->changed.count};
    size_t kept = r->near.count;
    TRY(crm_aabb_tree_seek(context, &seekers, &scene->trees[tree].tree, reach, &r->near));
    for (size_t i = kept; i < r->near.count; i++) {
        const uint32_t a = cache->changed.items[r->near.items[i].b];
        const uint32_t b = scene->trees[tree].slots[r->near.items[i].a];
        if (!slot_is_used(scene, a)) continue; /* Even an empty box meets an infinite one. */
        const bool found_by_other = cache->has_changed.items[b] & (b <= a);
        r->near.items[kept] = (carom_index_pair){a, b};
        kept += entry_is_current(scene, tree, b) & !found_by_other;
    }
    r->near.count = kept;
    return CAROM_OK;
}

/* The grid and the trees compare the same numbers, and so find the same pairs. */
static carom_status find_near(carom_context *context, revision *r)
{
    const double reach = scalar_max(r->cache->margin, 0);
    if (GRID_SHARE * r->cache->changed.count > r->scene->body_count)
        return search_grid(context, r, reach);
    TRY(crm_scene_refresh(r->scene));
    for (int tree = 0; tree < TREES; tree++) TRY(search_tree(context, r, tree, reach));
    return CAROM_OK;
}

/* Decides the pairs for which the filters or the balls suffice. */
static carom_status sift(revision *r)
{
    const size_t count = r->near.count;
    TRY(LIST_RESERVE(&r->found, count));
    const body_outline *outlines = r->cache->outlines.items;
    const double margin = r->cache->margin, reach = scalar_max(margin, 0) * (1 + AMPLE_ERROR);
    const double sure_reach = margin < 0 ? -INFINITY : margin * (1 - AMPLE_ERROR);
    carom_index_pair *near = r->near.items, *found = r->found.items;
    size_t doubts = 0, hits = 0;
    for (size_t i = 0; i < count; i++) {
        const carom_index_pair pair = near[i];
        const carom_index_pair later = near[i + PAIRS_AHEAD < count ? i + PAIRS_AHEAD : i];
        prefetch(&outlines[later.a]);
        prefetch(&outlines[later.b]);
        const body_outline *a = &outlines[pair.a], *b = &outlines[pair.b];
        const double distance = norm(sub(b->centre, a->centre));
        const bool possible = ((a->groups & b->mask) != 0) & ((b->groups & a->mask) != 0) &
                              (distance <= a->outer + b->outer + reach);
        const bool sure =
            (distance < a->inner + b->inner + sure_reach) & !(a->ignores_any & b->ignores_any);
        near[doubts] = found[hits] = pair;
        doubts += possible & !sure;
        hits += possible & sure;
    }
    r->near.count = doubts;
    r->found.count = hits;
    return CAROM_OK;
}

static carom_status test_doubts(void *data, size_t begin, size_t end)
{
    revision *r = data;
    const scene_body *bodies = r->scene->bodies.items;
    pace steps = {.shared = &r->shared, .deep = r->cache->margin < 0, .step = 1};
    for (size_t i = begin; i < end; i++) {
        if (i + 2 < r->near.count) {
            prefetch_bytes(&bodies[r->near.items[i + 2].a], sizeof *bodies);
            prefetch_bytes(&bodies[r->near.items[i + 2].b], sizeof *bodies);
        }
        const body_match pair = match_of_slots(r->scene, r->near.items[i]);
        r->collides[i] = false;
        if (crm_bodies_match(pair))
            TRY(crm_bodies_collide(pair, r->cache->margin, &r->collides[i]));
        TRY(crm_pace_pair(&steps, pair));
    }
    return CAROM_OK;
}

static carom_status settle_doubts(carom_context *context, revision *r)
{
    TRY(ALLOCATE(r->collides, r->near.count));
    crm_watch_start(&r->shared, context, r->near.count);
    TRY(crm_watched_for(&r->shared, PAIRS_PER_TASK, test_doubts, r));
    for (size_t i = 0; i < r->near.count; i++) {
        r->found.items[r->found.count] = r->near.items[i];
        r->found.count += r->collides[i];
    }
    return CAROM_OK;
}

static carom_index_pair pair_in(keyed entry)
{
    return (carom_index_pair){(uint32_t)(entry.value >> 32), (uint32_t)entry.value};
}

/* Leaves each pair in `order`, with the earlier body first and that body's serial as its key. */
static carom_status sort_found(revision *r)
{
    const uint64_t *serials = r->cache->serials.items;
    const size_t count = r->found.count;
    TRY(ALLOCATE(r->order, count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t slots[2] = {r->found.items[i].a, r->found.items[i].b};
        const bool later = serials[slots[0]] < serials[slots[1]];
        r->order[i] = (keyed){serials[slots[later]], pair_key(slots[!later], slots[later])};
    }
    TRY(crm_sort_keyed(r->order, count));
    for (size_t i = 0; i < count; i++) r->order[i].key = serials[pair_in(r->order[i]).a];
    return crm_sort_keyed(r->order, count);
}

static bool comes_after(const uint64_t *serials, carom_index_pair pair, keyed other)
{
    if (serials[pair.a] < other.key) return false;
    return serials[pair.a] > other.key || serials[pair.b] > serials[pair_in(other).b];
}

/* Pairs on their way into both the cache and the caller's list. */
typedef struct merger {
    const body_label *labels;
    carom_index_pair *slots;
    carom_body_pair *names;
} merger;

LANE_INLINE void emit(merger *to, carom_index_pair pair)
{
    const body_label a = to->labels[pair.a], b = to->labels[pair.b];
    *to->names++ = (carom_body_pair){a.handle, b.handle, a.user, b.user};
    *to->slots++ = pair;
}

/* Merges the pairs that were found with those that still stand. It is the only step whose cost
 * does not follow what changed. */
static carom_status merge(const revision *r, carom_body_pairs *reported)
{
    pair_cache *cache = r->cache;
    const size_t added = r->found.count, most = cache->pairs.count + added;
    if (most == 0) return CAROM_OK;
    TRY(LIST_RESERVE(&cache->spare, most));
    TRY(LIST_RESERVE(reported, most));
    const uint64_t *serials = cache->serials.items;
    const bool *has_changed = cache->has_changed.items;
    const carom_index_pair *old = cache->pairs.items;
    merger to = {cache->labels.items, cache->spare.items, reported->items};
    for (size_t i = 0, before = cache->pairs.count, next = 0; next <= added; next++) {
        const keyed found = next < added ? r->order[next] : (keyed){UINT64_MAX, 0};
        for (; i < before; i++) {
            const carom_index_pair pair = old[i];
            if (i + PAIRS_AHEAD < before) {
                prefetch(&to.labels[old[i + PAIRS_AHEAD].b]);
                prefetch(to.names + PAIRS_AHEAD);
            }
            if (has_changed[pair.a] | has_changed[pair.b]) continue;
            if (comes_after(serials, pair, found)) break;
            emit(&to, pair);
        }
        if (next < added) emit(&to, pair_in(found));
    }
    const carom_index_pairs emptied = {cache->pairs.items, 0, cache->pairs.capacity};
    cache->pairs = cache->spare;
    cache->spare = emptied;
    cache->pairs.count = reported->count = (size_t)(to.names - reported->items);
    return CAROM_OK;
}

static carom_status find_changed(carom_context *context, revision *r)
{
    TRY(crm_parallel_for(context, r->cache->changed.count, SLOTS_PER_TASK, describe_changed, r));
    TRY(find_near(context, r));
    TRY(sift(r));
    TRY(settle_doubts(context, r));
    return sort_found(r);
}

static carom_status revise(carom_context *context, revision *r, double margin,
                           carom_body_pairs *reported)
{
    pair_cache *cache = r->cache;
    TRY(cover_slots(cache, r->scene->bodies.count, margin));
    if (cache->changed.count == cache->has_changed.count) cache->pairs.count = 0;
    if (cache->changed.count > 0) TRY(find_changed(context, r));
    TRY(merge(r, reported));
    for (size_t i = 0; i < cache->changed.count; i++)
        cache->has_changed.items[cache->changed.items[i]] = false;
    cache->changed.count = 0;
    return CAROM_OK;
}

/* A query takes the cache out of the scene while it works. One that runs beside it finds none, and
 * starts its own. So no lock is held while a progress callback runs, or across a fork. */
carom_status crm_collisions_within(carom_context *context, const carom_scene *scene, double margin,
                                   carom_body_pairs *pairs)
{
    carom_scene *owner = (carom_scene *)scene; /* The cache is no part of a scene's value. */
    revision r = {.scene = scene, .cache = atomic_exchange(&owner->pair_cache, NULL)};
    if (!r.cache) TRY(ALLOCATE_ZEROED(r.cache, 1));
    const carom_status status = revise(context, &r, margin, pairs);
    carom_free(r.near.items);
    carom_free(r.found.items);
    carom_free(r.collides);
    carom_free(r.order);
    crm_pair_cache_destroy(atomic_exchange(&owner->pair_cache, r.cache));
    return status;
}
