/* Groups pieces so that the groups' boxes cost little. The cheapest merge is made again and again,
 * and single pieces move to other groups wherever that mends an early choice. */
#include "base/parallel.h"
#include "fit/boxes.h"

enum { MAX_SWEEPS = 8 };

/* A merge that adds less than this part of the two boxes' cost is made even if none is needed. */
static const double CHEAP_MERGE = 0.02;

typedef struct piece_group {
    oriented_box box;
    box_core core;
    uint32_t members;
} piece_group;

typedef struct grouping {
    box_fit *fit;
    piece_group *groups;
    double *merge_costs; /* What merging two groups would add, in a square table. NaN if unknown. */
    point_list points;   /* Scratch, with room for all the cores. */
} grouping;

static void add_core(point_list *points, const box_core *core)
{
    memcpy(points->items + points->count, core->points, core->count * sizeof *core->points);
    points->count += core->count;
}

/* A box around the scratch points, which starts from the better of two others' axes. */
static oriented_box quick_box(const grouping *g, const oriented_box *a, const oriented_box *b)
{
    const double pad = g->fit->pad;
    const point_set points = {.points = g->points.items, .count = g->points.count};
    box_core core = {.count = 0};
    oriented_box best = crm_box_measure(crm_point_set_support, &points, a->axes, &core);
    oriented_box box = crm_box_measure(crm_point_set_support, &points, b->axes, &core);
    if (box_cost(&box, pad) < box_cost(&best, pad)) best = box;
    crm_core_gather(crm_point_set_support, &points, &best, pad, false, &core);
    box = crm_box_settle(&core, crm_box_on_axes(&core, best.axes), pad);
    box = crm_box_measure(crm_point_set_support, &points, box.axes, &core);
    return box_cost(&box, pad) < box_cost(&best, pad) ? box : best;
}

static oriented_box box_of_both(grouping *g, const piece_group *group, const box_core *core,
                                const oriented_box *box)
{
    g->points.count = 0;
    add_core(&g->points, &group->core);
    add_core(&g->points, core);
    return quick_box(g, &group->box, box);
}

/* Leaves out the piece `except`, which may be NULL. */
static oriented_box box_of_members(grouping *g, uint32_t group, const mesh_piece *except)
{
    g->points.count = 0;
    for (const mesh_piece *p = g->fit->pieces; p < g->fit->pieces + g->fit->piece_count; p++)
        if (p->group == group && p != except) add_core(&g->points, &p->core);
    return quick_box(g, &g->groups[group].box, &g->groups[group].box);
}

/* After a group's members have changed. The search for its box starts from `start`. */
static void refresh(grouping *g, uint32_t index, oriented_box start)
{
    piece_group *group = &g->groups[index];
    group->box = start;
    group->box = box_of_members(g, index, NULL);
    const point_set points = {.points = g->points.items, .count = g->points.count};
    crm_core_gather(crm_point_set_support, &points, &group->box, g->fit->pad, true, &group->core);
    const size_t count = g->fit->piece_count;
    for (size_t i = 0; i < count; i++)
        g->merge_costs[index * count + i] = g->merge_costs[i * count + index] = NAN;
}

static double group_cost(const grouping *g, uint32_t group)
{
    return box_cost(&g->groups[group].box, g->fit->pad);
}

static double merge_cost(grouping *g, uint32_t a, uint32_t b)
{
    double *cost = &g->merge_costs[(size_t)a * g->fit->piece_count + b];
    if (!isnan(*cost)) return *cost;
    const oriented_box box = box_of_both(g, &g->groups[a], &g->groups[b].core, &g->groups[b].box);
    return *cost = box_cost(&box, g->fit->pad) - group_cost(g, a) - group_cost(g, b);
}

/* Merges the cheapest pair, if there is one and it is `needed` or cheap. */
static bool merge_once(grouping *g, bool needed)
{
    const uint32_t count = g->fit->piece_count;
    uint32_t kept = 0, gone = 0;
    double least = INFINITY;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = 0; b < a && g->groups[a].members > 0; b++) {
            if (g->groups[b].members == 0 || merge_cost(g, a, b) >= least) continue;
            least = merge_cost(g, a, b);
            kept = b;
            gone = a;
        }
    }
    if (kept == gone ||
        (!needed && least > CHEAP_MERGE * (group_cost(g, kept) + group_cost(g, gone))))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (g->fit->pieces[i].group == gone) g->fit->pieces[i].group = kept;
    g->groups[kept].members += g->groups[gone].members;
    g->groups[gone].members = 0;
    refresh(g, kept, box_of_both(g, &g->groups[kept], &g->groups[gone].core, &g->groups[gone].box));
    return true;
}

/* Moves a piece if another group can take it for less than its own saves. */
static bool move_piece(grouping *g, mesh_piece *piece)
{
    const uint32_t from = piece->group;
    if (g->groups[from].members == 1) return false;
    const oriented_box rest = box_of_members(g, from, piece);
    double least = 0.999 * group_cost(g, from) - box_cost(&rest, g->fit->pad);
    if (least <= 0) return false;
    oriented_box best = rest;
    for (uint32_t to = 0; to < g->fit->piece_count; to++) {
        if (to == from || g->groups[to].members == 0) continue;
        const oriented_box box = box_of_both(g, &g->groups[to], &piece->core, &piece->box);
        if (box_cost(&box, g->fit->pad) - group_cost(g, to) >= least) continue;
        least = box_cost(&box, g->fit->pad) - group_cost(g, to);
        best = box;
        piece->group = to;
    }
    if (piece->group == from) return false;
    g->groups[from].members--;
    g->groups[piece->group].members++;
    refresh(g, from, rest);
    refresh(g, piece->group, best);
    return true;
}

static carom_status group_all(grouping *g, uint32_t count)
{
    box_fit *fit = g->fit;
    uint32_t left = fit->piece_count;
    TRY(ALLOCATE(g->groups, left));
    TRY(ALLOCATE(g->merge_costs, (size_t)left * left));
    TRY(LIST_RESERVE(&g->points, (size_t)left * CORE_CAPACITY));
    for (size_t i = 0; i < (size_t)left * left; i++) g->merge_costs[i] = NAN;
    for (uint32_t i = 0; i < left; i++) {
        fit->pieces[i].group = i;
        g->groups[i] = (piece_group){fit->pieces[i].box, fit->pieces[i].core, 1};
    }
    bool moved = true;
    for (int sweep = 0; sweep < MAX_SWEEPS && moved; sweep++) {
        for (; merge_once(g, left > count); left--)
            TRY(crm_report_progress(fit->context, 1 - (double)left / fit->piece_count));
        moved = false;
        for (uint32_t i = 0; i < fit->piece_count; i++) moved |= move_piece(g, &fit->pieces[i]);
    }
    return CAROM_OK;
}

carom_status crm_group_pieces(box_fit *fit, uint32_t count)
{
    grouping g = {.fit = fit};
    const carom_status status = group_all(&g, count);
    carom_free(g.groups);
    carom_free(g.merge_costs);
    carom_free(g.points.items);
    return status;
}
