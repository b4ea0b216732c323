/* Hubbard's interruptible search (1996). The open pairs of spheres always answer for all of both
 * shapes between them, so the least of their gaps is a bound whenever the search stops. That pair
 * is opened next, which is the only way to raise the bound. */
#include "query/distance/estimate.h"

#include "base/options.h"
#include "shape/nearest.h"
#include "shape/sphere_tree/sphere_tree.h"

typedef struct open_pair {
    double bound; /* Never below 0, nor below its parent's. */
    double gap;
    uint32_t spheres[2], levels[2];
} open_pair;

typedef struct estimator {
    const shape_pair *pair;
    const sphere_tree *trees[2]; /* The second may be NULL. */
    double margin;
    carom_budget budget;
    uint64_t tests;
    LIST(open_pair) heap;
} estimator;

/* Among pairs that may meet, the deeper in the trees is the sooner to settle the matter. */
static bool goes_before(const open_pair *a, const open_pair *b)
{
    const uint32_t depth_a = a->levels[0] + a->levels[1], depth_b = b->levels[0] + b->levels[1];
    if (a->bound != b->bound) return a->bound < b->bound;
    return depth_a != depth_b ? depth_a > depth_b : a->gap < b->gap;
}

static carom_ball sphere_of(const estimator *e, const open_pair *open, int side)
{
    const carom_ball own = e->trees[side]->levels.spheres.items[open->spheres[side]];
    return (carom_ball){sub(own.center, e->trees[side]->compound.shape.centre), own.radius};
}

static carom_status test(estimator *e, open_pair open)
{
    const shape_pair *pair = e->pair;
    const carom_ball own = sphere_of(e, &open, 0);
    const vec3 centre = untransform_point(&pair->b_to_a, own.center);
    double allowance = 4 * pair->error + pair->b->blur;
    if (e->trees[1]) {
        const carom_ball other = sphere_of(e, &open, 1);
        open.gap = norm(sub(other.center, centre)) - other.radius - own.radius;
    } else {
        open.gap = crm_probe_point(pair->b, (point_probe){centre, INFINITY, PROBE_FIELD}).distance -
                   own.radius;
        allowance += pair->b->curved ? POINT_ERROR * pair->b->radius : 0;
    }
    open.bound = scalar_max(open.bound, open.gap - allowance);
    e->tests++;
    TRY(LIST_RESERVE(&e->heap, 1));
    size_t at = e->heap.count++;
    for (; at > 0 && goes_before(&open, &e->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
        e->heap.items[at] = e->heap.items[(at - 1) / 2];
    e->heap.items[at] = open;
    return CAROM_OK;
}

static void drop_first(estimator *e)
{
    open_pair *heap = e->heap.items;
    const open_pair last = heap[--e->heap.count];
    size_t at = 0;
    for (size_t child = 1; child < e->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < e->heap.count && goes_before(&heap[child + 1], &heap[child]);
        if (!goes_before(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
}

static uint32_t first_child(const estimator *e, const open_pair *open, int side)
{
    return e->trees[side] ? e->trees[side]->first_children[open->spheres[side]] : 0;
}

/* The side with the larger sphere that may be opened, or -1. */
static int side_to_open(const estimator *e, const open_pair *open)
{
    int best = -1;
    for (int side = 0; side < 2; side++)
        if (first_child(e, open, side) && open->levels[side] + 1 != e->budget.levels &&
            (best < 0 || sphere_of(e, open, 1).radius > sphere_of(e, open, 0).radius))
            best = side;
    return best;
}

static carom_status search(estimator *e)
{
    TRY(test(e, (open_pair){0}));
    for (;;) {
        open_pair open = e->heap.items[0];
        const int side = side_to_open(e, &open);
        if (open.bound > e->margin || side < 0) return CAROM_OK;
        const uint32_t *siblings = e->trees[side]->next_siblings,
                       first = first_child(e, &open, side);
        uint64_t needed = e->tests;
        for (uint32_t child = first; child; child = siblings[child]) needed++;
        if (e->budget.tests && needed > e->budget.tests) return CAROM_OK;
        drop_first(e);
        open.levels[side]++;
        for (open.spheres[side] = first; open.spheres[side];
             open.spheres[side] = siblings[open.spheres[side]])
            TRY(test(e, open));
    }
}

carom_status crm_estimate_gap(const shape_pair *pair, double margin, carom_budget budget,
                              carom_estimate *estimate)
{
    *estimate = (carom_estimate){.collides = true};
    TRY(crm_expect_type(pair->a, CAROM_SPHERE_TREE));
    estimator e = {
        .pair = pair, .trees = {as_sphere_tree(pair->a)}, .margin = margin, .budget = budget};
    if (pair->b->type == CAROM_SPHERE_TREE) e.trees[1] = as_sphere_tree(pair->b);
    const carom_status status = search(&e);
    if (status == CAROM_OK) {
        const open_pair *least = e.heap.items;
        *estimate =
            (carom_estimate){.lower = least->bound,
                             .tests = e.tests,
                             .collides = least->bound <= margin,
                             .complete = least->bound > margin ||
                                         !(first_child(&e, least, 0) | first_child(&e, least, 1))};
    }
    carom_free(e.heap.items);
    return status;
}

carom_status crm_read_budget(double margin, const carom_budget *given, carom_budget *budget)
{
    TRY(crm_check_reach(margin, "margin"));
    return READ_OPTIONS(carom_budget, given, budget);
}

carom_status carom_estimate_gap(const carom_shape *tree, const carom_pose *tree_pose,
                                const carom_shape *other, const carom_pose *other_pose,
                                double margin, const carom_budget *budget, carom_estimate *estimate)
{
    REQUIRE(estimate);
    *estimate = (carom_estimate){.collides = true};
    shape_pair pair;
    carom_budget allowed;
    TRY(crm_pair_from(tree, tree_pose, other, other_pose, &pair));
    TRY(crm_read_budget(margin, budget, &allowed));
    return crm_estimate_gap(&pair, margin, allowed, estimate);
}
