/* Places the nodes of a filling: Poisson-disc samples of the surface, the sharpest edges first, and
 * inside it a body-centred cubic lattice in each leaf of an octree. */
#include "fit/fill.h"
#include "shape/mesh/build/edges.h"
#include "shape/mesh/probe/inside.h"

/* Parts of the spacing: how near two samples of one side may be, and how far apart rows are. */
static const double SAMPLE_DISC = 0.62, ROW_PITCH = 0.866;

/* The cosine of the angle up to which one sample of a bent edge stands for another. A cylinder with
 * a sample at every such angle loses under 1% of its volume. */
static const double SAME_BEND = 0.985;

/* The distance between two unit normals below which their edge is flat. */
static const double FLAT_EDGE = 1e-3;

/* The factor by which the spacing grows while there are too many samples. */
static const double WIDENING = 1.25;

/* The widest leaf, in spacings. Then parts of a leaf's side: how far its nodes stay from the
 * surface, and how far they stray from the lattice. */
static const double LEAF_SIDE = 1.3, LEAF_CLEARANCE = 0.36, LEAF_JITTER = 0.03;

/* Sheets and needles bound no material, but at most about this many leaves are spent on them. */
static const double MOST_LEAVES_ON_AREA = 20000;

enum {
    BASE_SAMPLES = 3600,
    BASE_TRIALS = 400000, /* Samples that are tried, beyond so many for each triangle. */
    TRIALS_PER_TRIANGLE = 16,
    LONGEST_SEARCH = 128, /* Nodes of one cube of the grid. */
    CROWDED_LEAF = 64,    /* Surface nodes within a leaf's side of its centre, along each axis. */
    DEEPEST_LEAF = 20
};

double crm_fill_distance(const filler *f, vec3 point)
{
    const double distance = norm(sub(foot_on(outside_of(f->mesh), point).point, point));
    if (distance <= f->blur) return 0;
    return crm_mesh_contains(f->mesh, point) ? -distance : distance;
}

static fill_node hang_on(const filler *f, uint32_t triangle, const double weights[3])
{
    fill_node own = plain_node(NODE_HANGING, vec3_splat(0));
    own.normal = outward_normal(f->mesh, triangle);
    for (int k = 0; k < 3; k++) {
        own.hang.vertices[k] = node_at_corner(f, triangle, k);
        own.hang.weights[k] = weights[k] / (weights[0] + weights[1] + weights[2]);
        own.point =
            along(own.point, f->nodes.items[own.hang.vertices[k]].point, own.hang.weights[k]);
    }
    return own;
}

static int longest_edge(const vec3 p[3])
{
    return largest_axis(
        vec3_of(squared(sub(p[1], p[0])), squared(sub(p[2], p[1])), squared(sub(p[0], p[2]))));
}

/* The weights are measured along the longest edge and across it, which holds for slivers too. */
fill_node crm_hang_near(const filler *f, vec3 point)
{
    if (f->mesh->boundary) point = foot_on(f->mesh->boundary, point).point;
    const shape_point foot = foot_on(f->mesh, point);
    vec3 p[3];
    centred_corners(f->mesh, foot.triangle, p);
    const int a = longest_edge(p), b = (a + 1) % 3, c = (a + 2) % 3;
    const vec3 base = sub(p[b], p[a]), side = sub(p[c], p[a]), offset = sub(foot.point, p[a]);
    const double square = squared(base) + TINY_SQUARE, lean = dot(side, base) / square;
    const vec3 rise = along(side, base, -lean);
    double weights[3];
    weights[c] = scalar_clamp(dot(offset, rise) / (squared(rise) + AMPLE_ERROR * square), 0, 1);
    weights[b] = scalar_clamp(dot(offset, base) / square - weights[c] * lean, 0, 1 - weights[c]);
    weights[a] = scalar_max(1 - weights[b] - weights[c], 0);
    return hang_on(f, foot.triangle, weights);
}

/* The cubes are a spacing wide, and are counted from beyond the mesh. */
static uint64_t grid_step(const filler *f, double place)
{
    return (uint64_t)((place + 2 * f->mesh->shape.radius) / f->spacing + 2);
}

static uint32_t *grid_slot(const filler *f, uint64_t x, uint64_t y, uint64_t z)
{
    return &f->grid[((x << 42 | y << 21 | z) * 0x9e3779b97f4a7c15U >> 32) * f->grid_size >> 32];
}

static void enter_in_grid(filler *f, uint32_t index)
{
    const vec3 p = f->nodes.items[index].point;
    uint32_t *slot = grid_slot(f, grid_step(f, p.x), grid_step(f, p.y), grid_step(f, p.z));
    f->nodes.items[index].next_in_grid = *slot;
    *slot = index;
}

carom_status crm_add_surface_node(filler *f, fill_node own)
{
    TRY(LIST_PUSH(&f->nodes, own));
    enter_in_grid(f, (uint32_t)f->nodes.count - 1);
    return CAROM_OK;
}

typedef struct node_search {
    const fill_node *own;
    double agreement; /* That is asked of a hanging node's normal. */
    double square;
    uint32_t found;
} node_search;

static void search_cube(const filler *f, uint32_t at, node_search *search)
{
    for (int seen = 0; at != CAROM_NO_INDEX && seen < LONGEST_SEARCH; seen++) {
        const fill_node *other = &f->nodes.items[at];
        const double square = squared(sub(other->point, search->own->point));
        if (square < search->square &&
            dot(other->normal, search->own->normal) >
                (other->kind == NODE_GIVEN ? SAME_SIDE : search->agreement)) {
            search->square = square;
            search->found = at;
        }
        at = other->next_in_grid;
    }
}

static uint32_t find_node(const filler *f, const fill_node *own, double reach, double agreement)
{
    reach = scalar_min(reach, f->spacing);
    node_search search = {own, agreement, reach * reach, CAROM_NO_INDEX};
    const vec3 low = sub(own->point, vec3_splat(reach)), high = add(own->point, vec3_splat(reach));
    for (uint64_t x = grid_step(f, low.x); x <= grid_step(f, high.x); x++)
        for (uint64_t y = grid_step(f, low.y); y <= grid_step(f, high.y); y++)
            for (uint64_t z = grid_step(f, low.z); z <= grid_step(f, high.z); z++)
                search_cube(f, *grid_slot(f, x, y, z), &search);
    return search.found;
}

uint32_t crm_find_surface_node(const filler *f, const fill_node *own, double reach)
{
    return find_node(f, own, reach, SAME_SIDE);
}

typedef struct surface_edge {
    uint32_t triangle;
    int corner; /* From which it runs to the next. */
    vec3 normal;
    double length, bend;
} surface_edge;

typedef struct sampler {
    filler *f;
    LIST(keyed) order;
    LIST(surface_edge) edges;
    size_t most_nodes;
} sampler;

/* A sample of a buried face would only tie the inside to the vertices of that face. */
static carom_status offer(filler *f, fill_node own, uint32_t triangle, double agreement)
{
    if (find_node(f, &own, SAMPLE_DISC * f->spacing, agreement) != CAROM_NO_INDEX) return CAROM_OK;
    if (f->mesh->roles[triangle].covered && f->mesh->boundary &&
        norm(sub(foot_on(f->mesh->boundary, own.point).point, own.point)) > f->blur)
        return CAROM_OK;
    return crm_add_surface_node(f, own);
}

/* Lists the edges that are longer than the spacing, and orders them from the sharpest down. */
static carom_status list_edges(sampler *s)
{
    const filler *f = s->f;
    for (uint32_t i = 0; i < triangles_with_caps(f->mesh); i++)
        for (int k = 0; k < 3 && bounds_material(f->mesh, i); k++) {
            const uint32_t a = node_at_corner(f, i, k), b = node_at_corner(f, i, k + 1);
            if (norm(sub(f->nodes.items[a].point, f->nodes.items[b].point)) > f->spacing)
                TRY(LIST_PUSH(&s->order, (keyed){use_of(a, b, i).key, pair_key(i, (uint32_t)k)}));
        }
    TRY(crm_sort_keyed(s->order.items, s->order.count));
    FOR_EACH_EDGE (uses, run, &s->order) {
        const uint32_t triangle = (uint32_t)(uses->value >> 32);
        const vec3 first = outward_normal(f->mesh, triangle);
        const vec3 last = outward_normal(f->mesh, (uint32_t)(uses[run - 1].value >> 32));
        const vec3 span =
            sub(f->nodes.items[uses->key >> 32].point, f->nodes.items[(uint32_t)uses->key].point);
        TRY(LIST_PUSH(&s->edges, (surface_edge){triangle, (int)(uses->value & 3),
                                                unit_or(add(first, last), first), norm(span),
                                                run == 2 ? norm(sub(first, last)) : 1}));
    }
    s->order.count = s->edges.count;
    for (size_t i = 0; i < s->edges.count; i++)
        s->order.items[i] = (keyed){(uint64_t)(32 - 15 * s->edges.items[i].bend), i};
    return crm_sort_keyed(s->order.items, s->order.count);
}

static carom_status sample_edges(const sampler *s, bool flat)
{
    filler *f = s->f;
    for (size_t i = 0; i < s->order.count && f->nodes.count <= s->most_nodes; i++) {
        TRY(report_now_and_then(f, i, s->order.count));
        const surface_edge *edge = &s->edges.items[s->order.items[i].value];
        if ((edge->bend < FLAT_EDGE) != flat) continue;
        const uint32_t pieces = (uint32_t)(edge->length / f->spacing + 0.5);
        for (uint32_t step = 1; step < pieces; step++) {
            double weights[3] = {0};
            weights[edge->corner] = step;
            weights[(edge->corner + 1) % 3] = pieces - step;
            fill_node own = hang_on(f, edge->triangle, weights);
            own.normal = edge->normal;
            TRY(offer(f, own, edge->triangle, flat ? SAME_SIDE : SAME_BEND));
        }
    }
    return CAROM_OK;
}

/* In staggered rows along the longest edge. */
static carom_status sample_triangle(filler *f, uint32_t triangle)
{
    vec3 p[3];
    points_of_triangle(f, triangle, p);
    const int a = longest_edge(p), b = (a + 1) % 3, c = (a + 2) % 3;
    const double base = norm(sub(p[b], p[a]));
    if (base < f->spacing) return CAROM_OK;
    const uint32_t rows = (uint32_t)(norm(area_vector(p)) / (base * ROW_PITCH * f->spacing) + 0.5);
    for (uint32_t row = 1; row < rows; row++) {
        const double rest = 1 - (double)row / rows;
        const uint32_t pieces = (uint32_t)(rest * base / f->spacing + 0.5);
        for (uint32_t step = 1; step < pieces; step++) {
            double weights[3];
            weights[a] = rest * step / pieces;
            weights[b] = rest - weights[a];
            weights[c] = 1 - rest;
            TRY(offer(f, hang_on(f, triangle, weights), triangle, SAME_SIDE));
        }
    }
    return CAROM_OK;
}

static carom_status sample_once(const sampler *s)
{
    filler *f = s->f;
    f->nodes.count = f->given_count;
    memset(f->grid, 0xff, f->grid_size * sizeof *f->grid);
    for (uint32_t i = 0; i < f->given_count; i++) {
        f->nodes.items[i].next_opposite = CAROM_NO_INDEX;
        enter_in_grid(f, i);
    }
    TRY(sample_edges(s, false));
    const uint32_t count = triangles_with_caps(f->mesh);
    for (uint32_t i = 0; i < count && f->nodes.count <= s->most_nodes; i++) {
        TRY(report_now_and_then(f, i, count));
        if (bounds_material(f->mesh, i)) TRY(sample_triangle(f, i));
    }
    return sample_edges(s, true);
}

/* This ends, since a spacing beyond the longest edge gives no sample. */
static carom_status sample_until_few(sampler *s)
{
    filler *f = s->f;
    f->grid_size = 4 * s->most_nodes;
    if (!f->grid) TRY(ALLOCATE(f->grid, f->grid_size));
    TRY(list_edges(s));
    double length = 0;
    for (size_t i = 0; i < s->edges.count; i++) length += s->edges.items[i].length;
    const double trials = BASE_TRIALS + TRIALS_PER_TRIANGLE * (double)f->mesh->info.triangles;
    f->spacing = scalar_max(f->spacing, length / trials);
    for (;;) {
        TRY(sample_once(s));
        if (f->nodes.count <= s->most_nodes) return CAROM_OK;
        f->spacing *= WIDENING;
    }
}

carom_status crm_sample_for_fill(filler *f)
{
    sampler s = {.f = f, .most_nodes = BASE_SAMPLES + 2 * (size_t)f->given_count};
    const carom_status status = sample_until_few(&s);
    carom_free(s.order.items);
    carom_free(s.edges.items);
    return status;
}

typedef struct octree {
    filler *f;
    double widest_leaf;
    LIST(uint32_t) near; /* A stack: for each cube down to this one, the surface nodes around it. */
    size_t visits;
} octree;

static carom_status fill_leaf(octree *tree, vec3 centre, double side)
{
    filler *f = tree->f;
    for (int way = -1; way <= 1; way += 2) {
        const vec3 stray = scaled(crm_jitter(f->nodes.count), LEAF_JITTER);
        const vec3 point = along(centre, add(vec3_splat(0.25 * way), stray), side);
        fill_node own = plain_node(NODE_INNER, point);
        own.clearance = -crm_fill_distance(f, point);
        if (own.clearance > LEAF_CLEARANCE * side) TRY(LIST_PUSH(&f->nodes, own));
    }
    return CAROM_OK;
}

/* The parent's nodes are on the stack from `first` on. */
static carom_status fill_cube(octree *tree, vec3 centre, double side, size_t first, int depth)
{
    const filler *f = tree->f;
    TRY(report_now_and_then(f, tree->visits, tree->visits + f->nodes.count));
    tree->visits++;
    const size_t end = tree->near.count;
    TRY(LIST_RESERVE(&tree->near, end - first));
    for (size_t i = first; i < end; i++) {
        const uint32_t node = tree->near.items[i];
        if (largest(magnitudes(sub(f->nodes.items[node].point, centre))) < side)
            tree->near.items[tree->near.count++] = node;
    }
    const bool is_crowded = tree->near.count - end > CROWDED_LEAF && depth < DEEPEST_LEAF;
    if (side <= tree->widest_leaf && !is_crowded) {
        TRY(fill_leaf(tree, centre, side));
    } else if (is_crowded || crm_fill_distance(f, centre) < side) {
        for (int k = 0; k < 8; k++) {
            const vec3 way = {k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1};
            TRY(fill_cube(tree, along(centre, way, side / 4), side / 2, end, depth + 1));
        }
    }
    tree->near.count = end;
    return CAROM_OK;
}

carom_status crm_sample_inside(filler *f)
{
    const double least = sqrt(f->mesh->info.area / MOST_LEAVES_ON_AREA);
    octree tree = {.f = f, .widest_leaf = scalar_max(LEAF_SIDE * f->spacing, least)};
    double side = tree.widest_leaf;
    while (side < 2 * f->mesh->shape.radius) side *= 2;
    TRY(LIST_RESERVE(&tree.near, f->nodes.count));
    for (uint32_t i = 0; i < f->nodes.count; i++) tree.near.items[tree.near.count++] = i;
    /* This puts a node at the centre, and so a layer of them in the middle of a plate. */
    const vec3 centre = vec3_splat(tree.widest_leaf / 4);
    const carom_status status = fill_cube(&tree, centre, 2 * side, 0, 0);
    carom_free(tree.near.items);
    return status;
}
