/* Closes the cracks that are too wide to ignore, as those of a triangle soup are.
 *
 * Capping each piece's rim by itself would cut across the solid. Instead two rims that run side by
 * side, each the nearest to the other, get a strip of two caps between them. The ends of the strips
 * are new rims, so what remains is small holes where cracks meet, and the true holes. */
#include "shape/mesh/repair/holes.h"

/* The widest crack, as a part of the extent of the smaller loop beside it. */
static const double WIDEST_GAP = 0.2;
/* The widest one across which a piece is turned over, as a part of the shorter rim. */
static const double WIDEST_TURNING_CRACK = 0.05;
/* Cosines: of the most that two rims may diverge, and of the widest angle that is like a fold. */
static const double SIDE_BY_SIDE = 0.9, FOLDED = 0.85;

/* Rounds after the first serve pieces that are there twice. The visits keep each search short. */
enum { ROUNDS = 3, MOST_VISITS = 256 };

typedef struct seam {
    vec3 middle, direction, way_in; /* It runs as its loop does. */
    double length, height;          /* The height is that of its triangle. */
    uint32_t mate;
    bool stitched;
} seam;

typedef struct stitcher {
    holes *holes;
    uint32_t count;
    seam *seams; /* For each rim. */
    aabb *boxes;
    aabb_tree tree;
    edge_uses left; /* The rims once the stitches are in. */

    uint32_t seeker, visits;
    double nearest;
} stitcher;

static const rim_loop *loop_of(const stitcher *s, uint32_t rim)
{
    return &s->holes->loops.items[s->holes->loop_of_rims.items[rim]];
}

static seam seam_of(const triangle_mesh *mesh, edge_use rim)
{
    const vec3 span = use_span(mesh, rim);
    const double length = norm(span);
    vec3 corners[3];
    centred_corners(mesh, use_triangle(rim), corners);
    return (seam){.middle = along(centred_vertex(mesh, use_from(rim)), span, 0.5),
                  .direction =
                      scaled(unit_or(span, vec3_splat(0)), mesh->roles[use_triangle(rim)].facing),
                  .way_in = crm_way_in(mesh, rim),
                  .length = length,
                  .height = norm(area_vector(corners)) / length};
}

/* Whether the gap between two rims is a flat hole, whose cap is exact. */
static bool bound_flat_hole(const stitcher *s, uint32_t a, uint32_t b)
{
    const rim_loop *first = loop_of(s, a), *second = loop_of(s, b);
    if (!first->flat || !second->flat) return false;
    if (first == second) return true;
    const double rise_a = dot(s->seams[a].way_in, first->normal);
    const double rise_b = dot(s->seams[b].way_in, first->normal);
    return rise_a * rise_b > LOOP_FLATNESS &&
           fabs(dot(first->normal, second->normal)) > 1 - LOOP_FLATNESS &&
           height_over_loop(s->holes, first, s->seams[b].middle) <= LOOP_FLATNESS;
}

/* Whether a strip would reach back over most of the rim's own triangle. */
static bool doubles_back(const seam *from, vec3 gap)
{
    return dot(gap, from->way_in) > 0.7 * from->height;
}

static bool may_stitch(const stitcher *s, uint32_t first, uint32_t second)
{
    const seam *a = &s->seams[first], *b = &s->seams[second];
    const double alignment = dot(a->direction, b->direction);
    if (b->stitched || first == second || fabs(alignment) < SIDE_BY_SIDE) return false;
    const rim_loop *loop_a = loop_of(s, first), *loop_b = loop_of(s, second);
    const vec3 offset = sub(b->middle, a->middle);
    const double stagger = dot(offset, a->direction);
    const vec3 gap = along(offset, a->direction, -stagger);
    const double width = norm(gap);
    if (fabs(stagger) > 0.45 * (a->length + b->length) ||
        width > WIDEST_GAP * scalar_min(loop_extent(loop_a), loop_extent(loop_b)) ||
        doubles_back(a, gap) || doubles_back(b, negated(gap)) || bound_flat_hole(s, first, second))
        return false;

    /* Pieces that leave their rims together are the two faces of a wall, or else not neighbours. */
    if (dot(a->way_in, b->way_in) > FOLDED)
        return alignment < 0 && dot(gap, cross(a->way_in, a->direction)) >
                                    FINE_CRACK * shape_size(&s->holes->mesh->shape);
    return alignment < 0 || (shell_of_loop(s->holes, loop_a) != shell_of_loop(s->holes, loop_b) &&
                             width <= WIDEST_TURNING_CRACK * scalar_min(a->length, b->length));
}

/* Of two at one distance, the one that needs no turning wins, and then the earlier. */
static carom_status consider(void *data, uint32_t rim, double *reach)
{
    stitcher *s = data;
    seam *seeker = &s->seams[s->seeker];
    const seam *other = &s->seams[rim];
    const double distance = norm(sub(other->middle, seeker->middle)) *
                            (dot(other->direction, seeker->direction) > 0 ? 2 : 1);
    if ((distance < s->nearest || (distance == s->nearest && rim < seeker->mate)) &&
        may_stitch(s, s->seeker, rim)) {
        seeker->mate = rim;
        s->nearest = distance;
        *reach = scalar_min(*reach, distance);
    }
    if (++s->visits == MOST_VISITS) *reach = -1;
    return CAROM_OK;
}

/* The search widens step by step, so that the visits go to the nearest rims. */
static carom_status find_mate(stitcher *s, uint32_t rim)
{
    seam *seeker = &s->seams[rim];
    const double farthest = WIDEST_GAP * loop_extent(loop_of(s, rim)) + seeker->length;
    s->seeker = rim;
    s->visits = 0;
    s->nearest = INFINITY;
    seeker->mate = CAROM_NO_INDEX;
    double radius = seeker->length / 64;
    while (seeker->mate == CAROM_NO_INDEX && s->visits < MOST_VISITS && radius < farthest) {
        radius = scalar_min(4 * radius, farthest);
        double reach = radius;
        TRY(crm_aabb_tree_near(&s->tree, s->boxes[rim], &reach, consider, s));
    }
    return CAROM_OK;
}

/* The strip's corners run against the first rim, from its end to its start and then across. */
static carom_status stitch(stitcher *s, uint32_t first, uint32_t second)
{
    holes *h = s->holes;
    const edge_use a = h->shells->rims.items[first], b = h->shells->rims.items[second];
    const uint32_t neighbour = use_triangle(a);
    const bool opposed = dot(use_span(h->mesh, a), use_span(h->mesh, b)) > 0;
    if (!sets_join(h->shells->sets, neighbour, use_triangle(b), opposed)) return CAROM_OK;
    s->seams[first].stitched = s->seams[second].stitched = true;

    const uint32_t c[4] = {use_to(a), use_from(a), opposed ? use_from(b) : use_to(b),
                           opposed ? use_to(b) : use_from(b)};
    const vec3 offset = sub(s->seams[second].middle, s->seams[first].middle);
    const bool narrow =
        norm(cross(offset, s->seams[first].direction)) < WIDE_GAP * sqrt(h->mesh->info.area);
    TRY(add_cap(h, (cap){{{c[0], c[1], c[2]}}, neighbour, narrow}));
    TRY(add_cap(h, (cap){{{c[0], c[2], c[3]}}, neighbour, narrow}));
    if (c[1] != c[2]) TRY(LIST_PUSH(&s->left, use_of(c[1], c[2], neighbour)));
    if (c[3] != c[0]) TRY(LIST_PUSH(&s->left, use_of(c[3], c[0], neighbour)));
    return CAROM_OK;
}

/* Strips that lie end to end leave no rim between them. */
static carom_status cancel_rims(const stitcher *s, edge_uses *rims)
{
    TRY(crm_sort_keyed(rims->items, rims->count));
    size_t kept = 0;
    for (size_t i = 0; i < rims->count; i++) {
        const edge_use rim = rims->items[i], before = rims->items[kept - (kept > 0)];
        const set_member a = sets_find(s->holes->shells->sets, use_triangle(rim));
        const set_member b = sets_find(s->holes->shells->sets, use_triangle(before));
        if (kept > 0 && rim.key == before.key && a.root == b.root &&
            (use_descends(rim) != a.reversed) != (use_descends(before) != b.reversed))
            kept--;
        else
            rims->items[kept++] = rim;
    }
    rims->count = kept;
    return CAROM_OK;
}

static carom_status stitch_round(stitcher *s, int round)
{
    for (uint32_t i = 0; i < s->count; i++)
        if (!s->seams[i].stitched && (round == 0 || s->seams[i].mate != CAROM_NO_INDEX))
            TRY(find_mate(s, i));
    for (uint32_t i = 0; i < s->count; i++) {
        const uint32_t mate = s->seams[i].mate;
        if (!s->seams[i].stitched && mate < i && s->seams[mate].mate == i) TRY(stitch(s, mate, i));
    }
    return CAROM_OK;
}

static carom_status stitch_all(stitcher *s)
{
    edge_uses *rims = &s->holes->shells->rims;
    TRY(ALLOCATE(s->seams, s->count));
    TRY(ALLOCATE(s->boxes, s->count));
    for (uint32_t i = 0; i < s->count; i++) {
        s->seams[i] = seam_of(s->holes->mesh, rims->items[i]);
        s->boxes[i] = (aabb){s->seams[i].middle, s->seams[i].middle};
    }
    const box_source source = crm_boxes_in(s->boxes, s->count);
    TRY(crm_aabb_tree_build(NULL, &source, &s->tree));
    for (int round = 0; round < ROUNDS; round++) TRY(stitch_round(s, round));

    for (uint32_t i = 0; i < s->count; i++)
        if (!s->seams[i].stitched) TRY(LIST_PUSH(&s->left, rims->items[i]));
    const edge_uses original = *rims;
    *rims = s->left;
    s->left = original;
    return cancel_rims(s, rims);
}

carom_status crm_stitch_rims(holes *h)
{
    stitcher s = {.holes = h, .count = (uint32_t)h->shells->rims.count};
    const carom_status status = stitch_all(&s);
    carom_free(s.seams);
    carom_free(s.boxes);
    crm_aabb_tree_free(&s.tree);
    carom_free(s.left.items);
    return status;
}
