/* Finds the loose edges that are really one. */
#include "shape/mesh/repair/faces.h"

/* A crack that is not fine must be narrow beside its edges, or a small hole would pass for one.
 * These are parts of the shortest at a vertex, and of one that a vertex lies on. */
static const double NARROW_AT_VERTEX = 0.4, NARROW_AT_EDGE = 0.02;

/* A cell of the grid is this many tolerances wide, so most vertices need only their own. Trying
 * only its latest leaders keeps the work linear, however many crowd into it. */
enum { CELL_WIDTH = 16, MOST_TRIED = 64 };

/* Each loose vertex follows the nearest earlier *leader*, or else becomes one. So no chain of
 * merges can draw a whole rim together. */
typedef struct leader {
    vec3 point;
    float reach;
    uint32_t vertex, earlier; /* The one before it in its bucket, from 1. */
} leader;

typedef struct merger {
    mesh_faces *faces;
    double tolerance;
    float *reaches;    /* For each vertex, in tolerances; 0 unless it is loose. */
    uint32_t *follows; /* For each vertex. */
    LIST(leader) leaders;
    uint32_t *buckets; /* The latest leader of each, from 1. */
    size_t bucket_count;
} merger;

static double fine_crack(const triangle_mesh *mesh)
{
    return FINE_CRACK * shape_size(&mesh->shape);
}

static void find_reaches(const merger *m)
{
    const edge_uses *loose = &m->faces->loose;
    const double least = fine_crack(m->faces->mesh) / m->tolerance;
    for (const edge_use *use = loose->items; use < loose->items + loose->count; use++) {
        const double length = norm(use_span(m->faces->mesh, *use)) / m->tolerance;
        const float reach = (float)scalar_clamp(NARROW_AT_VERTEX * length, least, 1);
        for (int end = 0; end < 2; end++) {
            float *own = &m->reaches[(uint32_t)(use->key >> 32 * end)];
            if (*own == 0 || reach < *own) *own = reach;
        }
    }
}

static uint32_t *bucket_at(const merger *m, uint64_t x, uint64_t y, uint64_t z)
{
    const uint64_t hash = (x << 42 | y << 21 | z) * 0x9e3779b97f4a7c15U;
    return &m->buckets[(hash >> 32) * m->bucket_count >> 32];
}

/* Points are in tolerances, from a little below the bounds. */
static carom_status follow_or_lead(merger *m, uint32_t vertex, vec3 point)
{
    const float reach = m->reaches[vertex];
    const vec3 low = scaled(sub(point, vec3_splat(reach)), 1.0 / CELL_WIDTH);
    const vec3 high = scaled(add(point, vec3_splat(reach)), 1.0 / CELL_WIDTH);
    double nearest = (double)reach * reach;
    for (uint32_t x = (uint32_t)low.x; x <= (uint32_t)high.x; x++)
        for (uint32_t y = (uint32_t)low.y; y <= (uint32_t)high.y; y++)
            for (uint32_t z = (uint32_t)low.z; z <= (uint32_t)high.z; z++)
                for (uint32_t at = *bucket_at(m, x, y, z), tried = 0; at && tried < MOST_TRIED;
                     tried++) {
                    const leader *other = &m->leaders.items[at - 1];
                    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a bucket named it. */
                    const double square = squared(sub(other->point, point));
                    at = other->earlier;
                    if (square > nearest || square > (double)other->reach * other->reach) continue;
                    nearest = square;
                    m->follows[vertex] = other->vertex;
                }
    if (m->follows[vertex] != vertex) {
        triangle_mesh *mesh = m->faces->mesh;
        mesh->crack_width = scalar_max(mesh->crack_width, 2 * sqrt(nearest) * m->tolerance);
        return change_faces(m->faces);
    }
    const vec3 cell = scaled(point, 1.0 / CELL_WIDTH);
    uint32_t *bucket = bucket_at(m, (uint32_t)cell.x, (uint32_t)cell.y, (uint32_t)cell.z);
    TRY(LIST_PUSH(&m->leaders, (leader){point, reach, vertex, *bucket}));
    *bucket = (uint32_t)m->leaders.count;
    return CAROM_OK;
}

static carom_status merge(merger *m)
{
    mesh_faces *faces = m->faces;
    const triangle_mesh *mesh = faces->mesh;
    m->bucket_count = faces->loose.count;
    TRY(ALLOCATE_ZEROED(m->reaches, mesh->info.vertices));
    TRY(ALLOCATE(m->follows, mesh->info.vertices));
    TRY(ALLOCATE_ZEROED(m->buckets, m->bucket_count));
    find_reaches(m);
    for (uint32_t i = 0; i < mesh->info.vertices; i++) {
        m->follows[i] = i;
        if (m->reaches[i] == 0) continue;
        const vec3 offset = sub(mesh->vertices[i], mesh->shape.bounds.lower);
        TRY(follow_or_lead(m, i, along(vec3_splat(CELL_WIDTH / 3.0), offset, 1 / m->tolerance)));
    }
    for (uint32_t i = 0; i < mesh->info.triangles && faces->changed; i++)
        for (uint32_t *c = faces->items[i].corners; c < faces->items[i].corners + 3; c++) {
            if (m->reaches[*c] > 0) mesh->roles[i].borders_crack = true;
            *c = m->follows[*c];
        }
    return CAROM_OK;
}

carom_status crm_merge_vertices(mesh_faces *faces, double tolerance)
{
    if (faces->loose.count == 0) return CAROM_OK;
    merger m = {.faces = faces, .tolerance = tolerance};
    const carom_status status = merge(&m);
    carom_free(m.reaches);
    carom_free(m.follows);
    carom_free(m.leaders.items);
    carom_free(m.buckets);
    return status;
}

typedef struct splitter {
    const mesh_faces *faces;
    LIST(uint32_t) vertices; /* The loose ones. */
    aabb *boxes;
    aabb_tree tree;

    edge_use edge;     /* The one being split, */
    double tolerance;  /* what may be off it, */
    LIST(keyed) stops; /* and the vertices on it, by their places along it. */
} splitter;

static carom_status index_vertices(splitter *s)
{
    const triangle_mesh *mesh = s->faces->mesh;
    const edge_uses *loose = &s->faces->loose;
    bool *seen = NULL;
    TRY(LIST_RESERVE(&s->vertices, 2 * loose->count));
    TRY(ALLOCATE_ZEROED(seen, mesh->info.vertices));
    for (size_t i = 0; i < 2 * loose->count; i++) {
        const uint32_t vertex = (uint32_t)(loose->items[i / 2].key >> 32 * (i % 2));
        if (!seen[vertex]) s->vertices.items[s->vertices.count++] = vertex;
        seen[vertex] = true;
    }
    carom_free(seen);
    TRY(ALLOCATE(s->boxes, s->vertices.count));
    for (size_t i = 0; i < s->vertices.count; i++)
        s->boxes[i].lower = s->boxes[i].upper = centred_vertex(mesh, s->vertices.items[i]);
    const box_source source = crm_boxes_in(s->boxes, (uint32_t)s->vertices.count);
    return crm_aabb_tree_build(NULL, &source, &s->tree);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status note_stop(void *data, uint32_t item, double *reach)
{
    (void)reach;
    splitter *s = data;
    triangle_mesh *mesh = s->faces->mesh;
    const uint32_t vertex = s->vertices.items[item], from = use_from(s->edge);
    if (vertex == from || vertex == use_to(s->edge)) return CAROM_OK;

    const vec3 span = use_span(mesh, s->edge),
               offset = sub(mesh->vertices[vertex], mesh->vertices[from]);
    const double place = dot(offset, span) / squared(span), gap = norm(along(offset, span, -place));
    /* Beside the edge's own triangle, a vertex must be nearer to it than to the other edges. */
    const vec3 far = sub(mesh->vertices[far_corner(s->faces, s->edge)], mesh->vertices[from]);
    const vec3 rise = along(far, span, -dot(far, span) / squared(span));
    if (!(place > 0 && place < 1 && gap < s->tolerance) ||
        (gap > fine_crack(mesh) && 2 * dot(offset, rise) > squared(rise)))
        return CAROM_OK;
    mesh->crack_width = scalar_max(mesh->crack_width, 2 * gap);
    return LIST_PUSH(&s->stops, (keyed){(uint64_t)(place * 0x1p62), vertex});
}

/* Replaces an edge by the path through the loose vertices that lie on it. */
static carom_status split_edge(splitter *s, edge_use edge, double tolerance, edge_uses *mended)
{
    const triangle_mesh *mesh = s->faces->mesh;
    const vec3 span = use_span(mesh, edge);
    s->edge = edge;
    s->tolerance = scalar_clamp(NARROW_AT_EDGE * norm(span), fine_crack(mesh), tolerance);
    s->stops.count = 0;
    double whole = 1;
    TRY(crm_aabb_tree_along(&s->tree, centred_vertex(mesh, use_from(edge)), span, s->tolerance,
                            &whole, note_stop, s));
    TRY(crm_sort_keyed(s->stops.items, s->stops.count));

    uint32_t from = use_from(edge);
    for (size_t i = 0; i <= s->stops.count; i++) {
        const uint32_t to = i < s->stops.count ? (uint32_t)s->stops.items[i].value : use_to(edge);
        TRY(LIST_PUSH(mended, use_of(from, to, use_triangle(edge))));
        from = to;
    }
    mesh->roles[use_triangle(edge)].borders_crack = true;
    return CAROM_OK;
}

carom_status crm_split_at_junctions(mesh_faces *faces, double tolerance, edge_uses *mended)
{
    splitter s = {.faces = faces};
    carom_status status = index_vertices(&s);
    for (size_t i = 0; i < faces->loose.count && status == CAROM_OK; i++)
        status = split_edge(&s, faces->loose.items[i], tolerance, mended);
    carom_free(s.vertices.items);
    carom_free(s.boxes);
    crm_aabb_tree_free(&s.tree);
    carom_free(s.stops.items);
    return status == CAROM_OK ? crm_sort_keyed(mended->items, mended->count) : status;
}
