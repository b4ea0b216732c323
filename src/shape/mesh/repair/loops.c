/* Follows the rims of a mesh into loops, and finds those that lie within others. */
#include "shape/mesh/repair/holes.h"

/* A *node* is a vertex of one shell, named by the first of its ends in the sorted list. */
typedef struct node {
    size_t unused; /* None of its ends before this one can still be left by. */
    size_t place;  /* One more than its place on the path; 0 if it is not on it. */
} node;

typedef struct tracer {
    holes *holes;
    size_t end_count;
    keyed *ends;     /* A shell and a vertex; twice a rim, plus one at the rim's end. */
    size_t *node_of; /* For each end. */
    node *nodes;
    LIST(size_t) path; /* The ends by which it left each node. */
} tracer;

static uint32_t vertex_at(const holes *h, size_t end)
{
    const edge_use rim = h->shells->rims.items[end / 2];
    const bool turned = h->mesh->roles[use_triangle(rim)].facing < 0;
    return end % 2 == turned ? use_from(rim) : use_to(rim);
}

static void measure_loop(const holes *h, rim_loop *loop)
{
    const vec3 start = loop_corner(h, loop, 0);
    vec3 area = vec3_splat(0);
    loop->box = (aabb){start, start};
    for (size_t i = 1; i < loop->count; i++) {
        const vec3 corners[3] = {start, loop_corner(h, loop, i - 1), loop_corner(h, loop, i)};
        area = along(area, area_vector(corners), 0.5);
        loop->box = aabb_with(loop->box, corners[2]);
    }
    loop->area = norm(area);
    loop->normal = unit_or(area, vec3_of(0, 0, 1));
    loop->flat = true;
    for (size_t i = 1; i < loop->count && loop->flat; i++)
        loop->flat = height_over_loop(h, loop, loop_corner(h, loop, i)) <= LOOP_FLATNESS;
}

/* Makes a loop of the path from one place on. */
static carom_status close_loop(tracer *t, size_t place)
{
    holes *h = t->holes;
    rim_loop loop = {.first = h->corners.count,
                     .count = t->path.count - place,
                     .triangle = use_triangle(h->shells->rims.items[t->path.items[place] / 2]),
                     .next_island = CAROM_NO_INDEX};
    for (size_t i = place; i < t->path.count; i++) {
        const size_t end = t->path.items[i];
        h->corners.items[h->corners.count++] = vertex_at(h, end);
        h->loop_of_rims.items[end / 2] = (uint32_t)h->loops.count;
        t->nodes[t->node_of[end]].place = 0;
        const edge_use rim = h->shells->rims.items[end / 2];
        loop.lean = along(loop.lean, crm_way_in(h->mesh, rim), norm(use_span(h->mesh, rim)));
    }
    t->path.count = place;
    measure_loop(h, &loop);
    return LIST_PUSH(&h->loops, loop);
}

/* An end by which to leave a node, or SIZE_MAX. A one-sided shell's rims have no direction. */
static size_t way_on(const tracer *t, size_t at)
{
    const holes *h = t->holes;
    const bool either_way = h->shells->items[t->ends[at].key >> 32].one_sided;
    for (size_t *i = &t->nodes[at].unused; *i < t->end_count && t->ends[*i].key == t->ends[at].key;
         ++*i) {
        const size_t end = t->ends[*i].value;
        if (h->loop_of_rims.items[end / 2] == CAROM_NO_INDEX && (end % 2 == 0 || either_way))
            return end;
    }
    return SIZE_MAX;
}

/* As many rims leave a node as reach it, so a path can end only where it began. But mending cracks
 * may have renamed a vertex for some of its edges alone; then the path is closed from there. */
static carom_status trace_from(tracer *t, size_t at)
{
    for (size_t end = way_on(t, at); end != SIZE_MAX; end = way_on(t, at)) {
        TRY(LIST_PUSH(&t->path, end));
        t->nodes[at].place = t->path.count;
        t->holes->loop_of_rims.items[end / 2] = 0;
        at = t->node_of[end ^ 1];
        if (t->nodes[at].place != 0) TRY(close_loop(t, t->nodes[at].place - 1));
    }
    return t->path.count == 0 ? CAROM_OK : close_loop(t, 0);
}

static carom_status trace(tracer *t)
{
    holes *h = t->holes;
    const edge_uses *rims = &h->shells->rims;
    h->loops.count = h->corners.count = 0;
    TRY(LIST_RESERVE(&h->corners, rims->count));
    TRY(LIST_RESERVE(&h->loop_of_rims, rims->count));
    TRY(ALLOCATE(t->ends, t->end_count));
    TRY(ALLOCATE(t->node_of, t->end_count));
    TRY(ALLOCATE(t->nodes, t->end_count));
    for (size_t end = 0; end < t->end_count; end++) {
        const uint32_t in_shell = h->mesh->shells[use_triangle(rims->items[end / 2])];
        t->ends[end] = (keyed){pair_key(in_shell, vertex_at(h, end)), end};
        h->loop_of_rims.items[end / 2] = CAROM_NO_INDEX;
    }
    TRY(crm_sort_keyed(t->ends, t->end_count));
    for (size_t i = 0, first = 0; i < t->end_count; i++) {
        if (t->ends[i].key != t->ends[first].key) first = i;
        t->node_of[t->ends[i].value] = first;
        t->nodes[i] = (node){i, 0};
    }
    for (size_t i = 0; i < t->end_count; i++) TRY(trace_from(t, t->node_of[t->ends[i].value]));
    return CAROM_OK;
}

carom_status crm_trace_loops(holes *h)
{
    tracer t = {.holes = h, .end_count = 2 * h->shells->rims.count};
    const carom_status status = trace(&t);
    carom_free(t.ends);
    carom_free(t.node_of);
    carom_free(t.nodes);
    carom_free(t.path.items);
    return status;
}

/* So many corners of a loop, evenly spaced, must lie within another. */
enum { CORNERS_TRIED = 16 };

/* How far the end of a bore may be out of the plane of the hole around it, as a part of that hole's
 * extent. The two surfaces must then leave on the same side. */
static const double MOST_UNEVEN = 0.2;

typedef struct island_search {
    holes *holes;
    LIST(keyed) by_area; /* The loops that can be islands or have them. */
    aabb *boxes;
    aabb_tree tree;
    const rim_loop *inner;
    rim_loop *outer; /* The smallest one around it so far. */
    bool coplanar;
} island_search;

static bool surrounds(const holes *h, const rim_loop *loop, vec3 point)
{
    vec3 axes[3];
    frame_around(loop->normal, axes);
    bool inside = false;
    vec3 from = projected(sub(loop_corner(h, loop, loop->count - 1), point), axes);
    for (size_t i = 0; i < loop->count; i++) {
        const vec3 to = projected(sub(loop_corner(h, loop, i), point), axes);
        const double side = (from.x * to.y - from.y * to.x) * (to.y > from.y ? 1 : -1);
        if (to.x == 0 && to.y == 0) return true;
        inside ^= (from.y > 0) != (to.y > 0) && side > 0;
        from = to;
    }
    return inside;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status try_outer(void *data, uint32_t item, double *reach)
{
    (void)reach;
    island_search *s = data;
    const rim_loop *inner = s->inner;
    rim_loop *outer = &s->holes->loops.items[s->by_area.items[item].value];
    const aabb room = s->boxes[item];
    if (outer->area * (1 - FINE_CRACK) <= inner->area ||
        (s->outer && s->outer->area <= outer->area) ||
        largest(highest(sub(room.lower, inner->box.lower), sub(inner->box.upper, room.upper))) > 0)
        return CAROM_OK;
    const bool lean_alike = dot(inner->lean, outer->normal) * dot(outer->lean, outer->normal) > 0;
    double height = 0;
    for (size_t i = 0; i < inner->count; i += 1 + inner->count / CORNERS_TRIED) {
        const vec3 point = loop_corner(s->holes, inner, i);
        height = scalar_max(height, height_over_loop(s->holes, outer, point));
        if (height > (lean_alike ? MOST_UNEVEN : LOOP_FLATNESS) ||
            !surrounds(s->holes, outer, point))
            return CAROM_OK;
    }
    s->outer = outer;
    s->coplanar = inner->flat && height <= LOOP_FLATNESS;
    return CAROM_OK;
}

static carom_status index_loops(island_search *s)
{
    const holes *h = s->holes;
    for (size_t i = 0; i < h->loops.count; i++) {
        const rim_loop *loop = &h->loops.items[i];
        const shell *in_shell = shell_of_loop(h, loop);
        if (!in_shell->one_sided && !is_flat(in_shell))
            TRY(LIST_PUSH(&s->by_area, (keyed){key_of_length(loop->area), i}));
    }
    if (s->by_area.count == 0) return CAROM_OK;
    TRY(crm_sort_keyed(s->by_area.items, s->by_area.count));
    TRY(ALLOCATE(s->boxes, s->by_area.count));
    for (size_t i = 0; i < s->by_area.count; i++) {
        const rim_loop *loop = &h->loops.items[s->by_area.items[i].value];
        s->boxes[i] = aabb_grown(loop->box, MOST_UNEVEN * loop_extent(loop));
    }
    const box_source source = crm_boxes_in(s->boxes, (uint32_t)s->by_area.count);
    return crm_aabb_tree_build(NULL, &source, &s->tree);
}

/* The larger loops go first, so a loop within an island is a hole of its own again. */
static carom_status find_islands(island_search *s, bool *joined)
{
    const holes *h = s->holes;
    TRY(index_loops(s));
    for (size_t i = s->by_area.count; i-- > 0;) {
        rim_loop *inner = &h->loops.items[s->by_area.items[i].value];
        const vec3 point = loop_corner(h, inner, 0);
        double reach = 0;
        s->inner = inner;
        s->outer = NULL;
        TRY(crm_aabb_tree_near(&s->tree, (aabb){point, point}, &reach, try_outer, s));
        rim_loop *outer = s->outer;
        if (!outer || outer->is_island || dot(outer->normal, inner->normal) >= 0) continue;
        *joined = inner->is_island = true;
        outer->flat &= s->coplanar;
        inner->next_island = outer->next_island;
        outer->next_island = (uint32_t)s->by_area.items[i].value;
        sets_join(h->shells->sets, inner->triangle, outer->triangle,
                  h->mesh->roles[inner->triangle].facing != h->mesh->roles[outer->triangle].facing);
    }
    return CAROM_OK;
}

carom_status crm_find_islands(holes *h, bool *joined)
{
    island_search s = {.holes = h};
    const carom_status status = find_islands(&s, joined);
    carom_free(s.by_area.items);
    carom_free(s.boxes);
    crm_aabb_tree_free(&s.tree);
    return status;
}
