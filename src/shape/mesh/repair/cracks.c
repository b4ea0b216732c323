/* Finds the loose edges that are really one. Only the connections change; no vertex moves. */
#include "base/disjoint_sets.h"
#include "shape/mesh/build/edges.h"

/* Vertices in one cell of a grid, half the tolerance wide. Treating them as one from the start
 * keeps the work linear however many there are. */
typedef struct cluster {
    uint32_t vertex;
    double radius; /* From `vertex` to the farthest of the others. */
} cluster;

typedef struct mender {
    triangle_mesh *mesh;
    double tolerance;
    disjoint_sets merged; /* Of vertices. */
    LIST(keyed) cells;    /* A cell and a loose vertex. */
    LIST(cluster) clusters;
    aabb *boxes;
    aabb_tree tree;
    carom_index_pairs neighbours;

    edge_use edge;     /* The one being split... */
    LIST(keyed) stops; /* ...and the vertices on it, by their places along it. */
    edge_uses mended;
} mender;

static double vertex_distance(const triangle_mesh *mesh, uint32_t a, uint32_t b)
{
    return norm(sub(mesh->vertices[a], mesh->vertices[b]));
}

/* Two million cells along the longest side fit in 21 bits. */
static uint64_t cell_of(const mender *m, uint32_t vertex)
{
    const vec3 cell =
        scaled(sub(m->mesh->vertices[vertex], m->mesh->shape.bounds.lower), 2 / m->tolerance);
    return (uint64_t)cell.x << 42 | (uint64_t)cell.y << 21 | (uint64_t)cell.z;
}

static carom_status gather_clusters(mender *m, const edge_uses *loose)
{
    bool *seen = NULL;
    TRY(LIST_RESERVE(&m->cells, 2 * loose->count));
    TRY(ALLOCATE_ZEROED(seen, m->mesh->info.vertices));
    for (size_t i = 0; i < 2 * loose->count; i++) {
        const uint32_t vertex = i % 2 ? use_to(loose->items[i / 2]) : use_from(loose->items[i / 2]);
        if (!seen[vertex]) m->cells.items[m->cells.count++] = (keyed){cell_of(m, vertex), vertex};
        seen[vertex] = true;
    }
    carom_free(seen);
    TRY(crm_sort_keyed(m->cells.items, m->cells.count));

    TRY(LIST_RESERVE(&m->clusters, m->cells.count));
    for (size_t i = 0; i < m->cells.count; i++) {
        const uint32_t vertex = (uint32_t)m->cells.items[i].value;
        if (i == 0 || m->cells.items[i].key != m->cells.items[i - 1].key)
            m->clusters.items[m->clusters.count++] = (cluster){vertex, 0};
        cluster *last = &m->clusters.items[m->clusters.count - 1];
        last->radius = scalar_max(last->radius, vertex_distance(m->mesh, last->vertex, vertex));
        sets_join(m->merged, last->vertex, vertex, false);
    }
    return CAROM_OK;
}

static carom_status merge_clusters(mender *m)
{
    const cluster *clusters = m->clusters.items;
    TRY(ALLOCATE(m->boxes, m->clusters.count));
    for (size_t i = 0; i < m->clusters.count; i++) {
        const vec3 point = centred_vertex(m->mesh, clusters[i].vertex);
        m->boxes[i] = aabb_grown((aabb){point, point}, clusters[i].radius);
    }
    const box_source source = crm_boxes_in(m->boxes, (uint32_t)m->clusters.count);
    TRY(crm_aabb_tree_build(NULL, &source, &m->tree));
    TRY(crm_aabb_tree_pairs(NULL, &m->tree, &m->tree, m->tolerance, &m->neighbours));
    for (size_t i = 0; i < m->neighbours.count; i++) {
        const cluster a = clusters[m->neighbours.items[i].a],
                      b = clusters[m->neighbours.items[i].b];
        if (vertex_distance(m->mesh, a.vertex, b.vertex) < m->tolerance + a.radius + b.radius)
            sets_join(m->merged, a.vertex, b.vertex, false);
    }
    for (size_t i = 0; i < m->cells.count; i++) {
        const uint32_t vertex = (uint32_t)m->cells.items[i].value;
        const double moved = vertex_distance(m->mesh, vertex, sets_find(m->merged, vertex).root);
        m->mesh->crack_width = scalar_max(m->mesh->crack_width, 2 * moved);
    }
    return CAROM_OK;
}

static carom_status rename_vertices(const mender *m, edge_uses *loose)
{
    size_t kept = 0;
    for (size_t i = 0; i < loose->count; i++) {
        const edge_use use = loose->items[i];
        const uint32_t from = sets_find(m->merged, use_from(use)).root;
        const uint32_t to = sets_find(m->merged, use_to(use)).root;
        if (from != to) loose->items[kept++] = use_of(from, to, use_triangle(use));
    }
    loose->count = kept;
    return crm_sort_keyed(loose->items, loose->count);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status note_stop(void *data, uint32_t item, double *reach)
{
    (void)reach;
    mender *m = data;
    const cluster *near = &m->clusters.items[item];
    const uint32_t from = use_from(m->edge), to = use_to(m->edge);
    const uint32_t vertex = sets_find(m->merged, near->vertex).root;
    if (vertex == from || vertex == to) return CAROM_OK;

    const vec3 *points = m->mesh->vertices;
    const vec3 span = sub(points[to], points[from]), offset = sub(points[vertex], points[from]);
    const double place = dot(offset, span) / squared(span), gap = norm(along(offset, span, -place));
    if (!(place > 0 && place < 1 && gap < m->tolerance + near->radius)) return CAROM_OK;
    m->mesh->crack_width = scalar_max(m->mesh->crack_width, 2 * gap);
    return LIST_PUSH(&m->stops, (keyed){(uint64_t)(place * 0x1p62), vertex});
}

/* Replaces an edge by the path through the loose vertices that lie on it. */
static carom_status split_edge(mender *m, edge_use edge)
{
    m->edge = edge;
    m->stops.count = 0;
    const vec3 start = centred_vertex(m->mesh, use_from(edge));
    const vec3 span = sub(centred_vertex(m->mesh, use_to(edge)), start);
    double whole = 1;
    TRY(crm_aabb_tree_along(&m->tree, start, span, m->tolerance, &whole, note_stop, m));
    TRY(crm_sort_keyed(m->stops.items, m->stops.count));

    uint32_t from = use_from(edge);
    for (size_t i = 0; i <= m->stops.count; i++) {
        const uint32_t to = i < m->stops.count ? (uint32_t)m->stops.items[i].value : use_to(edge);
        if (to != from) TRY(LIST_PUSH(&m->mended, use_of(from, to, use_triangle(edge))));
        from = to;
    }
    return CAROM_OK;
}

static carom_status mend(mender *m, edge_uses *loose)
{
    TRY(sets_create(&m->merged, m->mesh->info.vertices));
    TRY(gather_clusters(m, loose));
    TRY(merge_clusters(m));
    TRY(rename_vertices(m, loose));
    for (size_t first = 0, run = 0; first < loose->count; first += run) {
        run = uses_of_edge(loose->items + first, loose->count - first);
        for (size_t i = first; i < first + run; i++) {
            if (run % 2)
                TRY(split_edge(m, loose->items[i]));
            else
                TRY(LIST_PUSH(&m->mended, loose->items[i]));
        }
    }
    const edge_uses original = *loose;
    *loose = m->mended;
    m->mended = original;
    return crm_sort_keyed(loose->items, loose->count);
}

carom_status crm_close_cracks(triangle_mesh *mesh, edge_uses *loose)
{
    mender m = {.mesh = mesh, .tolerance = CRACK_LIMIT * shape_size(&mesh->shape)};
    const carom_status status = mend(&m, loose);
    carom_free(m.merged.links);
    carom_free(m.cells.items);
    carom_free(m.clusters.items);
    carom_free(m.boxes);
    crm_aabb_tree_free(&m.tree);
    carom_free(m.neighbours.items);
    carom_free(m.stops.items);
    carom_free(m.mended.items);
    return status;
}
