/* Places hanging nodes where a mesh is coarser than the spacing: Poisson-disc samples of its edges,
 * the sharpest first, and then of its faces. */
#include "fit/fill.h"
#include "shape/mesh/build/edges.h"
#include "shape/mesh/probe/surface_ray.h"

/* Parts of the spacing: how near two samples of one side may be, and how far apart rows are. */
static const double SAMPLE_DISC = 0.62, ROW_PITCH = 0.866;

/* Parts of the spacing: how far a sample looks for another layer to be repeated on, and how near
 * the copy may be to a node there. Then the cosine of the widest angle between those layers. */
static const double LAYER_REACH = 0.4, COPY_DISC = 0.03, PARALLEL = 0.9;

/* The distance between two unit normals below which their edge is flat. */
static const double FLAT_EDGE = 1e-3;

/* The factor by which the spacing grows while there are too many samples. */
static const double WIDENING = 1.25;

enum {
    BASE_SAMPLES = 3600,  /* That may be kept, beyond one for each given node. */
    BASE_TRIALS = 400000, /* Samples that are tried, beyond so many for each triangle. */
    TRIALS_PER_TRIANGLE = 16,
    MOST_LAYERS = 32
};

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
    LIST(uint32_t) bent; /* For each sample of an edge that is not flat, that edge. */
    size_t most_nodes;
} sampler;

/* A sample of a buried face would only tie the inside to the vertices of that face. */
static carom_status offer(filler *f, fill_node own, uint32_t triangle, double most_sag)
{
    if (crm_find_surface_node(f, &own, SAMPLE_DISC * f->spacing, most_sag) != CAROM_NO_INDEX)
        return CAROM_OK;
    if (f->mesh->roles[triangle].covered && f->mesh->boundary &&
        crm_distance_beyond(f, own.point, f->blur) > 0)
        return CAROM_OK;
    return crm_add_surface_node(f, own);
}

/* Repeats a node on the layers of the surface that lie close over and under it. Nodes in columns
 * keep the Delaunay tetrahedra from reaching through thin walls and slits. */
static carom_status copy_to_layers(filler *f, size_t index, vec3 axis)
{
    const triangle_mesh *mesh = outside_of(f->mesh);
    const double reach = LAYER_REACH * f->spacing;
    /* From just inside, a ray along a sharp edge's other face does not graze that. */
    const vec3 start = along(f->nodes.items[index].point, f->nodes.items[index].normal, -f->blur);
    for (int way = -1; way <= 1; way += 2) {
        ray_probe ray = {start, scaled(axis, way), reach, AMPLE_ERROR * f->mesh->shape.radius};
        for (int layer = 0; layer < MOST_LAYERS && squared(ray.direction) > 0; layer++) {
            ray.start = along(ray.start, ray.direction, 2 * f->blur);
            const triangle_hit hit = crm_first_triangle(mesh, &ray);
            if (!(hit.depth < reach) ||
                fabs(dot(triangle_normal(mesh, hit.triangle), ray.direction)) < PARALLEL)
                break;
            ray.start = along(ray.start, ray.direction, hit.depth);
            const fill_node copy = crm_hang_near(f, ray.start);
            if (crm_find_surface_node(f, &copy, COPY_DISC * f->spacing, INFINITY) == CAROM_NO_INDEX)
                TRY(crm_add_surface_node(f, copy));
        }
    }
    return CAROM_OK;
}

static carom_status offer_with_copies(filler *f, fill_node own, uint32_t triangle)
{
    const size_t index = f->nodes.count;
    TRY(offer(f, own, triangle, INFINITY));
    return f->nodes.count > index ? copy_to_layers(f, index, own.normal) : CAROM_OK;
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

static carom_status sample_edges(sampler *s, bool flat)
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
            fill_node own = crm_hang_on(f, edge->triangle, weights);
            own.normal = edge->normal;
            TRY(flat ? offer_with_copies(f, own, edge->triangle)
                     : offer(f, own, edge->triangle, stray_of(f)));
            if (!flat && f->nodes.count > f->given_count + s->bent.count)
                TRY(LIST_PUSH(&s->bent, (uint32_t)s->order.items[i].value));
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
            TRY(offer_with_copies(f, crm_hang_on(f, triangle, weights), triangle));
        }
    }
    return CAROM_OK;
}

static carom_status copy_edge_samples(const sampler *s)
{
    filler *f = s->f;
    for (size_t i = 0; i < s->bent.count && f->nodes.count <= s->most_nodes; i++) {
        TRY(report_now_and_then(f, i, s->bent.count));
        const surface_edge *edge = &s->edges.items[s->bent.items[i]];
        const vec3 first = outward_normal(f->mesh, edge->triangle);
        const vec3 second = sub(scaled(edge->normal, 2 * dot(first, edge->normal)), first);
        const bool is_sharp = dot(first, second) < PARALLEL;
        TRY(copy_to_layers(f, f->given_count + i, is_sharp ? first : edge->normal));
        if (is_sharp) TRY(copy_to_layers(f, f->given_count + i, second));
    }
    return CAROM_OK;
}

static carom_status sample_once(sampler *s)
{
    filler *f = s->f;
    crm_restart_nodes(f);
    s->bent.count = 0;
    TRY(sample_edges(s, false));
    TRY(copy_edge_samples(s));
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

carom_status crm_place_hanging_nodes(filler *f)
{
    sampler s = {.f = f, .most_nodes = BASE_SAMPLES + 2 * (size_t)f->given_count};
    const carom_status status = sample_until_few(&s);
    carom_free(s.order.items);
    carom_free(s.edges.items);
    carom_free(s.bent.items);
    return status;
}
