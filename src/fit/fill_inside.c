/* Places the inner nodes of a filling: a body-centred cubic lattice in each leaf of an octree,
 * which is finer where the surface is. */
#include "fit/fill.h"
#include "shape/mesh/probe/inside.h"

/* The widest leaf, in spacings. Then parts of a leaf's side: how far its nodes stay from the
 * surface, and how far they stray from the lattice. */
static const double LEAF_SIDE = 1.3, LEAF_CLEARANCE = 0.36, LEAF_JITTER = 0.03;

/* Sheets and needles bound no material, but at most about this many leaves are spent on them. */
static const double MOST_LEAVES_ON_AREA = 20000;

enum { DEEPEST_LEAF = 20 };

typedef struct octree {
    filler *f;
    double widest_leaf;
    LIST(uint32_t)
    near; /* A stack: for each cube down to this one, the surface nodes that are within its side of
             its centre, along each axis. */
    size_t visits;
} octree;

static carom_status fill_leaf(octree *tree, vec3 centre, double side)
{
    filler *f = tree->f;
    for (int way = -1; way <= 1; way += 2) {
        const vec3 stray = scaled(crm_jitter(f->nodes.count), LEAF_JITTER);
        const vec3 point = along(centre, add(vec3_splat(0.25 * way), stray), side);
        fill_node own = plain_node(NODE_INNER, point);
        if (!crm_mesh_contains(f->mesh, point)) continue;
        own.clearance = crm_distance_beyond(f, point, scalar_max(LEAF_CLEARANCE * side, f->blur));
        if (own.clearance > 0) TRY(LIST_PUSH(&f->nodes, own));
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
    const bool is_crowded = tree->near.count - end > f->crowd && depth < DEEPEST_LEAF;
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

carom_status crm_place_inner_nodes(filler *f)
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
