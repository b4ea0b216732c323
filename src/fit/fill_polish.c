/* Improves tetrahedra for an explicit solver, whose time step goes by the highest ratio of
 * stiffness to mass at a node. For a unit material, a tetrahedron gives a corner the stiffness of
 * the opposite face's area squared over nine volumes, and the mass of a quarter of its volume. */
#include "base/disjoint_sets.h"
#include "fit/fill.h"

/* A part of the distance to its nearest neighbour: the first step of a node that is smoothed. */
static const double FIRST_STEP = 0.18;

/* A node is smoothed if one of its tetrahedra costs this many times their mean. */
static const double UNEVEN = 8;

/* A sliver gives this part of a node's stiffness, with under that part of the mean volume there. */
static const double SLIVER_STIFFNESS = 0.25, SLIVER_VOLUME = 0.25;

/* Slivers stay at a node whose ratio is within these factors of the mean, one for each pass, so
 * that the worst go first. */
static const double HARMLESS_RATIOS[] = {400, 400, 80, 80, 20, 20, 6, 6};

/* Beyond this factor more, even the last tetrahedron of a vertex is worse than a prop. */
static const double HOPELESS_RATIO = 1e5;

/* The part of the solid's volume that may be dropped as slivers. */
static const double MOST_DROPPED = 0.004;

/* A vertex that has this weight in a hanging node is held by it. */
static const double FIRM_WEIGHT = 0.25;

/* Parts of a triangle's longest edge: its least height in each pass that adds props. */
static const double PROP_HEIGHTS[] = {0.25, 0.02, 1e-4};

/* A part of the solid's volume over its area: the greatest depth of a prop. */
static const double PROP_DEPTH = 0.25;

enum { SMOOTHING_PASSES = 2, SMOOTHING_STEPS = 3 };

bool crm_has_volume(const vec3 corners[4])
{
    double square = 0;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < i; j++)
            square = scalar_max(square, squared(sub(corners[i], corners[j])));
    return six_volumes(corners) > NO_VOLUME * square * sqrt(square);
}

/* Returns six volumes. The stiffnesses are six times too large as well. */
static double measure(const vec3 p[4], double stiffness[4])
{
    const vec3 a = sub(p[1], p[0]), b = sub(p[2], p[0]), c = sub(p[3], p[0]);
    const vec3 faces[3] = {cross(b, c), cross(c, a), cross(a, b)};
    const double volume = dot(faces[2], c), inverse = volume > 0 ? 1 / volume : 0;
    stiffness[0] = squared(add(add(faces[0], faces[1]), faces[2])) * inverse;
    for (int k = 0; k < 3; k++) stiffness[k + 1] = squared(faces[k]) * inverse;
    return volume;
}

/* The tetrahedra at one node, as the values of sorted entries. */
typedef struct star {
    const keyed *entries;
    size_t count;
} star;

/* Squares, so that the worst tetrahedron counts most. It stops once the sum passes `limit`. */
static double cost_of(const filler *f, star around, double limit)
{
    double cost = 0;
    for (size_t i = 0; i < around.count && cost < limit; i++) {
        vec3 p[4];
        double stiffness[4];
        points_of(f, f->tetrahedra.items[around.entries[i].value], p);
        if (!(measure(p, stiffness) > 0)) return INFINITY;
        const double sum = stiffness[0] + stiffness[1] + stiffness[2] + stiffness[3];
        cost += sum * sum;
    }
    return cost;
}

static bool is_uneven(const filler *f, star around, double cost)
{
    const double limit = UNEVEN * cost / (double)around.count;
    for (size_t i = 0; i < around.count; i++)
        if (cost_of(f, (star){around.entries + i, 1}, INFINITY) > limit) return true;
    return false;
}

/* A compass search. The node stays within its clearance, and so in the solid. */
static void smooth_node(filler *f, star around)
{
    fill_node *own = &f->nodes.items[around.entries->key];
    double step = own->clearance, best = cost_of(f, around, INFINITY);
    if (!is_uneven(f, around, best)) return;
    for (size_t i = 0; i < 4 * around.count; i++) {
        const uint32_t other = f->tetrahedra.items[around.entries[i / 4].value].corners[i % 4];
        if (other != around.entries->key)
            step = scalar_min(step, norm(sub(f->nodes.items[other].point, own->point)));
    }
    step *= FIRST_STEP;
    for (int trial = 0; trial < 6 * SMOOTHING_STEPS; trial++) {
        if (trial && trial % 6 == 0) step /= 2;
        const vec3 before = own->point, axis = {trial % 3 == 0, trial % 3 == 1, trial % 3 == 2};
        own->point = along(before, axis, trial % 2 ? step : -step);
        const double cost = cost_of(f, around, best);
        if (cost < best) {
            best = cost;
            own->clearance -= step;
        } else {
            own->point = before;
        }
    }
}

static carom_status smooth(filler *f, keyed *entries)
{
    size_t count = 0;
    for (size_t i = 0; i < 4 * f->tetrahedra.count; i++) {
        const uint32_t node = f->tetrahedra.items[i / 4].corners[i % 4];
        if (f->nodes.items[node].kind == NODE_INNER) entries[count++] = (keyed){node, i / 4};
    }
    TRY(crm_sort_keyed(entries, count));
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
        for (size_t begin = 0, end = 0; begin < count; begin = end) {
            for (; end < count && entries[end].key == entries[begin].key; end++)
                TRY(report_now_and_then(f, end, count));
            smooth_node(f, (star){entries + begin, end - begin});
        }
    return CAROM_OK;
}

typedef struct node_load {
    double stiffness, volume, count;
} node_load;

/* Returns the harmonic mean, by volume, of the nodes' stiffness over their volume. */
static double sum_loads(const filler *f, node_load *loads)
{
    memset(loads, 0, f->nodes.count * sizeof *loads);
    for (size_t i = 0; i < f->tetrahedra.count; i++) {
        vec3 p[4];
        double stiffness[4];
        points_of(f, f->tetrahedra.items[i], p);
        const double volume = measure(p, stiffness);
        for (int k = 0; k < 4; k++) {
            node_load *load = &loads[f->tetrahedra.items[i].corners[k]];
            *load =
                (node_load){load->stiffness + stiffness[k], load->volume + volume, load->count + 1};
        }
    }
    double volume = 0, softness = 0;
    for (size_t i = 0; i < f->nodes.count; i++) {
        if (!(loads[i].stiffness > 0)) continue;
        volume += loads[i].volume;
        softness += loads[i].volume * (loads[i].volume / loads[i].stiffness);
    }
    return softness > 0 ? volume / softness : 0;
}

/* The allowance is six times the volume that may still be dropped. */
static void drop_slivers(filler *f, node_load *loads, double factor, double *allowance)
{
    const double harmless = factor * sum_loads(f, loads);
    size_t kept = 0;
    for (size_t i = 0; i < f->tetrahedra.count; i++) {
        const tetrahedron own = f->tetrahedra.items[i];
        vec3 p[4];
        double stiffness[4];
        points_of(f, own, p);
        const double volume = measure(p, stiffness);
        bool harms = false, is_needed = volume > *allowance;
        for (int k = 0; k < 4; k++) {
            const node_load *load = &loads[own.corners[k]];
            harms |= load->stiffness > harmless * load->volume &&
                     stiffness[k] > SLIVER_STIFFNESS * load->stiffness &&
                     volume * load->count < SLIVER_VOLUME * load->volume;
            is_needed |= load->count < 2 && own.corners[k] < f->given_count &&
                         load->stiffness < HOPELESS_RATIO * harmless * load->volume;
        }
        if (is_needed || !harms) {
            f->tetrahedra.items[kept++] = own;
            continue;
        }
        *allowance -= volume;
        for (int k = 0; k < 4; k++) loads[own.corners[k]].count--;
    }
    f->tetrahedra.count = kept;
}

carom_status crm_improve_tetrahedra(filler *f)
{
    keyed *entries = NULL;
    TRY(ALLOCATE(entries, 4 * f->tetrahedra.count));
    const carom_status status = smooth(f, entries);
    carom_free(entries);
    TRY(status);

    node_load *loads = NULL;
    TRY(ALLOCATE(loads, f->nodes.count));
    double allowance = 6 * MOST_DROPPED * f->mesh->info.volume;
    for (size_t pass = 0; pass < sizeof HARMLESS_RATIOS / sizeof *HARMLESS_RATIOS; pass++)
        drop_slivers(f, loads, HARMLESS_RATIOS[pass], &allowance);
    carom_free(loads);
    return CAROM_OK;
}

/* A *prop* is a tetrahedron that is added to hold vertices which the others have missed: those of
 * sheets, of triangles without area, and of parts that are far thinner than the spacing. */
static carom_status add_prop(filler *f, disjoint_sets sets, const uint32_t *nodes, int count,
                             const vec3 *more)
{
    tetrahedron own;
    for (int k = 0; k < 4; k++) {
        own.corners[k] = k < count ? nodes[k] : (uint32_t)f->nodes.count;
        if (k < count) sets_join(sets, nodes[0], nodes[k], false);
        if (k >= count) TRY(LIST_PUSH(&f->nodes, plain_node(NODE_INNER, more[k - count])));
    }
    vec3 p[4];
    points_of(f, own, p);
    const uint32_t *c = own.corners;
    return LIST_PUSH(&f->tetrahedra,
                     six_volumes(p) > 0 ? own : (tetrahedron){{c[1], c[0], c[2], c[3]}});
}

static bool are_joined(disjoint_sets sets, uint32_t a, uint32_t b)
{
    return sets_find(sets, a).root == sets_find(sets, b).root;
}

static double prop_depth(const filler *f, double width, double length)
{
    return scalar_clamp(PROP_DEPTH * f->mesh->info.volume / f->area, 1e-3 * length,
                        scalar_max(width / 2, 1e-3 * length));
}

static carom_status prop_triangle(filler *f, disjoint_sets sets, uint32_t triangle, double least)
{
    const uint32_t nodes[3] = {node_at_corner(f, triangle, 0), node_at_corner(f, triangle, 1),
                               node_at_corner(f, triangle, 2)};
    if (are_joined(sets, nodes[0], nodes[1]) && are_joined(sets, nodes[0], nodes[2]))
        return CAROM_OK;
    vec3 p[3];
    points_of_triangle(f, triangle, p);
    const double length =
        largest(vec3_of(norm(sub(p[0], p[1])), norm(sub(p[1], p[2])), norm(sub(p[2], p[0]))));
    const double height = norm(area_vector(p)) / length;
    if (!(height > least * length)) return CAROM_OK;
    const vec3 inwards =
        scaled(crm_unit_normal(p), triangle_facing(f->mesh, triangle) < 0 ? 1 : -1);
    const vec3 apex =
        along(scaled(add(add(p[0], p[1]), p[2]), 1.0 / 3), inwards, prop_depth(f, height, length));
    return add_prop(f, sets, nodes, 3, &apex);
}

static carom_status prop_edge(filler *f, disjoint_sets sets, uint32_t a, uint32_t b)
{
    if (are_joined(sets, a, b)) return CAROM_OK;
    const vec3 start = f->nodes.items[a].point, span = sub(f->nodes.items[b].point, start);
    const vec3 middle = along(start, span, 0.5);
    const double depth = prop_depth(f, norm(span), norm(span));
    vec3 axes[3];
    frame_around(unit_or(span, vec3_of(0, 0, 1)), axes);
    const vec3 more[2] = {along(middle, axes[0], depth), along(middle, axes[1], depth)};
    return add_prop(f, sets, (const uint32_t[]){a, b}, 2, more);
}

/* A vertex whose triangles are all mere points is a piece of its own. */
static carom_status prop_point(filler *f, disjoint_sets sets, uint32_t node)
{
    const vec3 point = f->nodes.items[node].point;
    const double depth = prop_depth(f, f->spacing, f->spacing);
    const vec3 more[3] = {add(point, vec3_of(depth, 0, 0)), add(point, vec3_of(0, depth, 0)),
                          add(point, vec3_of(0, 0, depth))};
    return add_prop(f, sets, &node, 1, more);
}

static void join_by_tetrahedra(const filler *f, disjoint_sets sets)
{
    for (size_t i = 0; i < 4 * f->tetrahedra.count; i++) {
        const uint32_t *corners = f->tetrahedra.items[i / 4].corners;
        const fill_node *own = &f->nodes.items[corners[i % 4]];
        sets_join(sets, corners[0], corners[i % 4], false);
        for (int k = 0; k < 3 && own->kind == NODE_HANGING; k++)
            if (own->hang.weights[k] >= FIRM_WEIGHT)
                sets_join(sets, corners[0], own->hang.vertices[k], false);
    }
}

static carom_status attach(filler *f, disjoint_sets sets, bool *is_held)
{
    const uint32_t count = f->mesh->info.triangles, node_count = (uint32_t)f->nodes.count;
    join_by_tetrahedra(f, sets);
    for (size_t pass = 0; pass < sizeof PROP_HEIGHTS / sizeof *PROP_HEIGHTS; pass++)
        for (uint32_t i = 0; i < count; i++) TRY(prop_triangle(f, sets, i, PROP_HEIGHTS[pass]));
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < 2; k++)
            TRY(prop_edge(f, sets, node_at_corner(f, i, k), node_at_corner(f, i, k + 1)));

    for (uint32_t i = 0; i < node_count; i++) {
        const uint32_t root = sets_find(sets, i).root;
        if (root != i) is_held[i] = is_held[root] = true;
    }
    for (uint32_t i = 0; i < f->given_count; i++)
        if (!is_held[i]) TRY(prop_point(f, sets, i));
    return CAROM_OK;
}

carom_status crm_attach_vertices(filler *f)
{
    disjoint_sets sets;
    bool *is_held = NULL;
    TRY(sets_create(&sets, (uint32_t)f->nodes.count));
    carom_status status = ALLOCATE_ZEROED(is_held, f->nodes.count);
    if (status == CAROM_OK) status = attach(f, sets, is_held);
    carom_free(is_held);
    carom_free(sets.links);
    return status;
}
