/* Ear clipping, with exact predicates on two of the file's own coordinates.
 *
 * Clipping an ear changes only whether its two neighbours are ears, so a queue of corners to try
 * replaces the usual laps of the outline. A tree finds the corners that could block an ear. */
#include "shape/mesh/repair/polygon.h"

#include "base/parallel.h"

#include <math.h>

/* What may be clipped. Each rule takes over once the one before it finds nothing. */
typedef enum clip_rule {
    CLIP_FOLDS,         /* Repeated corners and spikes, which enclose nothing. */
    CLIP_CLEAR_EARS,    /* These two are enough for all but the strangest outlines. */
    CLIP_TOUCHING_EARS, /* Ears that no edge enters. */
    CLIP_CONVEX,        /* From here on the outline crosses itself, or has no area left. */
    CLIP_ANY,
} clip_rule;

enum { PASSES_PER_RULE = 8, VISITS_PER_CHECK = 1 << 22 };

typedef struct clipper {
    polygon_corner *corners;
    uint32_t count, remaining;
    uint32_t head, tail; /* Of the queue. `head` is CAROM_NO_INDEX when it is empty. */
    clip_rule rule;
    point_node *tree;
    size_t tree_size;
    uint32_t tip; /* Of the ear being tried. */
    point_search search;
    uint64_t visits_checked;
    carom_context *context;
    uint32_t *out;
} clipper;

static bool same_point(point2 a, point2 b)
{
    return a.x == b.x && a.y == b.y;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

/* Whether three points on a line stop or turn back at `b`. */
static bool is_fold(point2 a, point2 b, point2 c)
{
    return same_point(a, b) || same_point(b, c) ||
           (compare(a.x, b.x) == compare(c.x, b.x) && compare(a.y, b.y) == compare(c.y, b.y));
}

/* Whether an edge enters a triangle from a point in it, which has these turns from its sides. */
static bool enters(const point2 triangle[3], const int turns[3], point2 towards)
{
    for (int side = 0; side < 3; side++)
        if (turns[side] == 0 && turn(triangle[side], triangle[(side + 1) % 3], towards) <= 0)
            return false;
    return true;
}

static bool blocks_ear(const void *data, uint32_t id)
{
    const clipper *clip = data;
    const polygon_corner *corner = &clip->corners[id];
    if (corner->clipped || id == clip->tip) return false;
    const point2 *ear = clip->search.triangle;
    int turns[3];
    for (int side = 0; side < 3; side++) {
        turns[side] = turn(ear[side], ear[(side + 1) % 3], corner->point);
        if (turns[side] < 0) return false;
    }
    const point2 before = clip->corners[corner->previous].point;
    const point2 after = clip->corners[corner->next].point;
    if (enters(ear, turns, before) || enters(ear, turns, after)) return true;
    if (clip->rule != CLIP_CLEAR_EARS) return false;

    /* A corner on the cut would be left in a triangle with no area. And if the outline comes back
     * along both sides of the ear, the ear may lie outside it. */
    const bool on_cut = turns[0] != 0 && turns[1] != 0;
    return on_cut || (same_point(corner->point, ear[1]) && turn(ear[1], ear[2], before) == 0 &&
                      turn(ear[0], ear[1], after) == 0);
}

static bool may_clip(clipper *clip, uint32_t id)
{
    const polygon_corner *corner = &clip->corners[id];
    point2 *ear = clip->search.triangle;
    ear[0] = clip->corners[corner->previous].point;
    ear[1] = corner->point;
    ear[2] = clip->corners[corner->next].point;
    const int direction = turn(ear[0], ear[1], ear[2]);
    if (clip->rule == CLIP_ANY || (direction == 0 && is_fold(ear[0], ear[1], ear[2]))) return true;
    if (clip->rule == CLIP_FOLDS || direction <= 0) return false;
    clip->tip = id;
    return clip->rule == CLIP_CONVEX ||
           !crm_search_point_tree(clip->tree, clip->tree_size, &clip->search);
}

static void enqueue(clipper *clip, uint32_t id)
{
    polygon_corner *corner = &clip->corners[id];
    if (corner->queued || corner->clipped) return;
    corner->queued = true;
    corner->behind = CAROM_NO_INDEX;
    *(clip->head == CAROM_NO_INDEX ? &clip->head : &clip->corners[clip->tail].behind) = id;
    clip->tail = id;
}

static uint32_t dequeue(clipper *clip)
{
    const uint32_t id = clip->head;
    clip->head = clip->corners[id].behind;
    clip->corners[id].queued = false;
    return id;
}

/* Sending the neighbours to the back of the queue clips every other corner of a curve in turn.
 * That keeps triangles small, where a fan of slivers would make every search a long one. */
static void revisit(clipper *clip, uint32_t id)
{
    clip->corners[id].postponed = clip->corners[id].queued;
    enqueue(clip, id);
}

static void clip_corner(clipper *clip, uint32_t id)
{
    polygon_corner *corner = &clip->corners[id];
    polygon_corner *previous = &clip->corners[corner->previous],
                   *next = &clip->corners[corner->next];
    *clip->out++ = previous->vertex;
    *clip->out++ = corner->vertex;
    *clip->out++ = next->vertex;
    previous->next = corner->next;
    next->previous = corner->previous;
    corner->clipped = true;
    clip->remaining--;
    revisit(clip, corner->previous);
    revisit(clip, corner->next);
}

/* A thin triangle meets about the square root of the tree's nodes. Far more means that thousands of
 * corners coincide, and that the work is quadratic. */
static carom_status check_effort(clipper *clip)
{
    if (clip->search.visits - clip->visits_checked < VISITS_PER_CHECK) return CAROM_OK;
    clip->visits_checked = clip->search.visits;
    const double corners = clip->count;
    if ((double)clip->search.visits > 4 * (VISITS_PER_CHECK + corners * sqrt(corners)))
        return FAIL(CAROM_BAD_FILE, "a face of %u corners is too tangled; export it as triangles",
                    (unsigned)clip->count);
    return crm_report_progress(clip->context, 1 - clip->remaining / corners);
}

/* Clips what the current rule allows. */
static carom_status run_pass(clipper *clip)
{
    for (uint32_t id = 0; id < clip->count; id++) enqueue(clip, id);
    while (clip->head != CAROM_NO_INDEX && clip->remaining > 2) {
        const uint32_t id = dequeue(clip);
        if (clip->corners[id].postponed) {
            clip->corners[id].postponed = false;
            enqueue(clip, id);
        } else if (may_clip(clip, id)) {
            clip_corner(clip, id);
        }
        TRY(check_effort(clip));
    }
    return CAROM_OK;
}

static void index_corners(clipper *clip)
{
    for (uint32_t id = 0; id < clip->count; id++)
        if (!clip->corners[id].clipped)
            clip->tree[clip->tree_size++] =
                (point_node){.point = clip->corners[id].point, .id = id};
    crm_build_point_tree(clip->tree, clip->tree_size);
}

static carom_status clip_all(clipper *clip)
{
    TRY(run_pass(clip));
    index_corners(clip);
    /* Where the outline touches itself, a clip can free a distant ear, so passes are repeated. */
    for (clip->rule = CLIP_CLEAR_EARS; clip->remaining > 2; clip->rule++) {
        uint32_t before = 0;
        for (int pass = 0; pass < PASSES_PER_RULE && clip->remaining != before; pass++) {
            before = clip->remaining;
            TRY(run_pass(clip));
        }
    }
    return CAROM_OK;
}

static void link_outline(polygon_corner *corners, uint32_t count, const uint32_t *fan)
{
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (polygon_corner){.vertex = i < 2 ? fan[i] : fan[3 * (size_t)(i - 2) + 2],
                                      .previous = i > 0 ? i - 1 : count - 1,
                                      .next = i + 1 < count ? i + 1 : 0};
}

/* Drops the axis along which the area is greatest. That rounds nothing, and the areas are taken
 * about the first corner, so distance from the origin does no harm. */
static void project_outline(polygon_corner *corners, uint32_t count, const double *vertices)
{
    const double *origin = vertices + 3 * (size_t)corners[0].vertex;
    double areas[3] = {0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        const double *p = vertices + 3 * (size_t)corners[i].vertex;
        const double *q = vertices + 3 * (size_t)corners[i + 1].vertex;
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3, v = (axis + 2) % 3;
            areas[axis] +=
                (p[u] - origin[u]) * (q[v] - origin[v]) - (p[v] - origin[v]) * (q[u] - origin[u]);
        }
    }
    int axis = fabs(areas[1]) > fabs(areas[0]) ? 1 : 0;
    if (fabs(areas[2]) > fabs(areas[axis])) axis = 2;
    for (uint32_t i = 0; i < count; i++) {
        const double *p = vertices + 3 * (size_t)corners[i].vertex;
        const double u = p[(axis + 1) % 3], v = p[(axis + 2) % 3];
        corners[i].point = (point2){areas[axis] < 0 ? -u : u, v};
    }
}

static bool is_strictly_convex(const polygon_corner *corners, uint32_t count)
{
    for (const polygon_corner *corner = corners; corner < corners + count; corner++)
        if (turn(corners[corner->previous].point, corner->point, corners[corner->next].point) <= 0)
            return false;
    return true;
}

carom_status crm_triangulate(triangulator *scratch, const double *vertices, uint32_t corner_count,
                             uint32_t *triangles)
{
    TRY(LIST_RESERVE(&scratch->corners, corner_count));
    polygon_corner *corners = scratch->corners.items;
    link_outline(corners, corner_count, triangles);
    project_outline(corners, corner_count, vertices);
    if (!scratch->avoids_fans && is_strictly_convex(corners, corner_count)) return CAROM_OK;

    TRY(LIST_RESERVE(&scratch->tree, corner_count));
    clipper clip = {.corners = corners,
                    .count = corner_count,
                    .remaining = corner_count,
                    .head = CAROM_NO_INDEX,
                    .rule = CLIP_FOLDS,
                    .tree = scratch->tree.items,
                    .search = {.matches = blocks_ear, .data = &clip},
                    .context = scratch->context,
                    .out = triangles};
    return clip_all(&clip);
}

void crm_free_triangulator(triangulator *scratch)
{
    carom_free(scratch->corners.items);
    carom_free(scratch->tree.items);
}
