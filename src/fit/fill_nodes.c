/* The nodes on the surface of a filling, and a grid that finds those near a point. */
#include "fit/fill.h"
#include "shape/mesh/probe/inside.h"

/* A part of the volume over the area: the height of a step between two layers of the surface. */
static const double LAYER_STEP = 0.7;

/* The nodes of one cube that a search looks at. It bounds the time where a mesh is very fine. */
enum { LONGEST_SEARCH = 128 };

/* The fastest kernel settles the cases in which its rounding cannot matter. */
double crm_distance_beyond(const filler *f, vec3 point, double least)
{
    const triangle_mesh *mesh = outside_of(f->mesh);
    const point_probe probe = {point, least, PROBE_UNSIGNED};
    shape_point foot;
    ACTIVE_KERNEL(crm_mesh_closest)(mesh, &probe, 1, &foot);
    if (foot.triangle != CAROM_NO_INDEX &&
        norm(sub(foot.point, point)) < least - POINT_ERROR * f->mesh->shape.radius)
        return 0;
    const double distance = norm(sub(foot_on(mesh, point).point, point));
    return distance > least ? distance : 0;
}

double crm_fill_distance(const filler *f, vec3 point)
{
    const double distance = crm_distance_beyond(f, point, f->blur);
    return distance > 0 && crm_mesh_contains(f->mesh, point) ? -distance : distance;
}

fill_node crm_hang_on(const filler *f, uint32_t triangle, const double weights[3])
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
    return crm_hang_on(f, foot.triangle, weights);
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

void crm_restart_nodes(filler *f)
{
    f->nodes.count = f->given_count;
    memset(f->grid, 0xff, f->grid_size * sizeof *f->grid);
    for (uint32_t i = 0; i < f->given_count; i++) {
        f->nodes.items[i].next_opposite = CAROM_NO_INDEX;
        enter_in_grid(f, i);
    }
}

carom_status crm_add_surface_node(filler *f, fill_node own)
{
    TRY(LIST_PUSH(&f->nodes, own));
    enter_in_grid(f, (uint32_t)f->nodes.count - 1);
    return CAROM_OK;
}

typedef struct node_search {
    const fill_node *own;
    double most_sag; /* How far the surface may bend away between it and a hanging node. */
    double square;
    uint32_t found;
} node_search;

/* Two points of one curved face each lie behind the other's plane, or each in front of it. */
static bool is_in_other_layer(const filler *f, const fill_node *a, const fill_node *b)
{
    const vec3 span = sub(b->point, a->point);
    const double over_a = dot(span, a->normal), under_b = dot(span, b->normal);
    const double step = LAYER_STEP * f->mesh->info.volume / f->area;
    return scalar_min(over_a, under_b) > step || scalar_max(over_a, under_b) < -step;
}

static void search_cube(const filler *f, uint32_t at, node_search *search)
{
    const fill_node *own = search->own;
    for (int seen = 0; at != CAROM_NO_INDEX && seen < LONGEST_SEARCH; seen++) {
        const fill_node *other = &f->nodes.items[at];
        const vec3 span = sub(other->point, own->point);
        const double square = squared(span);
        if (square < search->square && dot(other->normal, own->normal) > SAME_SIDE &&
            !is_in_other_layer(f, own, other) &&
            (other->kind == NODE_GIVEN ||
             fabs(dot(span, sub(other->normal, own->normal))) / 2 < search->most_sag)) {
            search->square = square;
            search->found = at;
        }
        at = other->next_in_grid;
    }
}

uint32_t crm_find_surface_node(const filler *f, const fill_node *own, double reach, double most_sag)
{
    reach = scalar_min(reach, f->spacing);
    node_search search = {own, most_sag, reach * reach, CAROM_NO_INDEX};
    const vec3 low = sub(own->point, vec3_splat(reach)), high = add(own->point, vec3_splat(reach));
    for (uint64_t x = grid_step(f, low.x); x <= grid_step(f, high.x); x++)
        for (uint64_t y = grid_step(f, low.y); y <= grid_step(f, high.y); y++)
            for (uint64_t z = grid_step(f, low.z); z <= grid_step(f, high.z); z++)
                search_cube(f, *grid_slot(f, x, y, z), &search);
    return search.found;
}
