/* Joins the faces of a hull that are coplanar but for rounding.
 *
 * The largest face that is left takes in its neighbours for as long as they stay near its own
 * plane, so no chain of small steps can creep round a curve. */
#include "base/sort.h"
#include "bounds/hull/steps.h"

#define NONE CAROM_NO_INDEX

/* An edge is named by the place in `corners` of the vertex that it leaves. */
typedef struct flattener {
    const hull *exact;
    double tolerance;
    uint32_t edge_count;
    uint32_t *face_of, *twins; /* For each edge. */
    uint32_t *planes;          /* For each face, the one that took it in. */
    keyed *order;
    uint32_t *queue;
    hull_polygons polygons;
} flattener;

static uint32_t edge_after(const flattener *f, uint32_t edge)
{
    const hull_face *face = &f->exact->faces[f->face_of[edge]];
    return edge + 1 < face->first + face->count ? edge + 1 : face->first;
}

static carom_status find_twins(flattener *f)
{
    const hull *h = f->exact;
    for (uint32_t i = 0; i < h->face_count; i++)
        for (uint32_t k = 0; k < h->faces[i].count; k++) f->face_of[h->faces[i].first + k] = i;
    for (uint32_t edge = 0; edge < f->edge_count; edge++) {
        const uint32_t from = h->corners[edge], to = h->corners[edge_after(f, edge)];
        f->order[edge] = (keyed){from < to ? pair_key(from, to) : pair_key(to, from), edge};
    }
    TRY(crm_sort_keyed(f->order, f->edge_count));
    for (uint32_t i = 0; i < f->edge_count; i++)
        f->twins[f->order[i].value] = (uint32_t)f->order[i ^ 1].value;
    return CAROM_OK;
}

static bool is_near_plane(const flattener *f, const hull_face *seed, vec3 point)
{
    return fabs(dot(sub(point, f->exact->vertices[f->exact->corners[seed->first]]),
                    seed->normal)) <= f->tolerance;
}

/* Returns how many faces it has. */
static uint32_t grow_plane(const flattener *f, uint32_t seed)
{
    const hull *h = f->exact;
    uint32_t count = 0;
    f->queue[count++] = f->planes[seed] = seed;
    for (uint32_t i = 0; i < count; i++) {
        const hull_face *own = &h->faces[f->queue[i]];
        for (uint32_t edge = own->first; edge < own->first + own->count; edge++) {
            const uint32_t index = f->face_of[f->twins[edge]];
            const hull_face *other = &h->faces[index];
            /* The corner after the shared edge is the likeliest to be off the plane. */
            bool near = f->planes[index] == NONE;
            for (uint32_t k = 0, at = edge_after(f, f->twins[edge]); k < other->count && near; k++)
                near = is_near_plane(f, &h->faces[seed],
                                     h->vertices[h->corners[at = edge_after(f, at)]]);
            if (!near) continue;
            f->planes[index] = seed;
            f->queue[count++] = index;
        }
    }
    return count;
}

static carom_status sort_by_area(const flattener *f)
{
    const hull *h = f->exact;
    for (uint32_t i = 0; i < h->face_count; i++) {
        const uint32_t *c = h->corners + h->faces[i].first;
        double area = 0;
        for (uint32_t k = 2; k < h->faces[i].count; k++)
            area += norm(cross(sub(h->vertices[c[k - 1]], h->vertices[c[0]]),
                               sub(h->vertices[c[k]], h->vertices[c[0]])));
        f->order[i] = (keyed){key_of_number(-area), i};
        f->planes[i] = NONE;
    }
    return crm_sort_keyed(f->order, h->face_count);
}

static uint32_t plane_beyond(const flattener *f, uint32_t edge)
{
    return f->planes[f->face_of[f->twins[edge]]];
}

/* Walks around a plane, whose border turns where the plane beyond it changes. Counts its edges off.
 */
static carom_status trace(flattener *f, uint32_t start, uint32_t *edges_left)
{
    const uint32_t own = f->planes[f->face_of[start]];
    const size_t first = f->polygons.corners.count;
    uint32_t edge = start;
    do {
        const uint32_t before = plane_beyond(f, edge);
        edge = edge_after(f, edge);
        while (plane_beyond(f, edge) == own) edge = edge_after(f, f->twins[edge]);
        if (plane_beyond(f, edge) != before)
            TRY(LIST_PUSH(&f->polygons.corners, f->exact->corners[edge]));
        --*edges_left;
    } while (edge != start);
    if (f->polygons.corners.count - first >= 3) return end_polygon(&f->polygons, first);
    /* A sliver between two planes is an edge. */
    f->polygons.corners.count = first;
    return CAROM_OK;
}

/* Tells whether each plane has one border. */
static carom_status trace_planes(flattener *f, bool *sound)
{
    uint32_t *traced = f->queue, edges_left = 0;
    memset(traced, 0, f->exact->face_count * sizeof *traced);
    for (uint32_t edge = 0; edge < f->edge_count; edge++) {
        const uint32_t own = f->planes[f->face_of[edge]];
        if (plane_beyond(f, edge) == own) continue;
        edges_left++;
        if (traced[own]++ == 0) TRY(trace(f, edge, &edges_left));
    }
    *sound = edges_left == 0 && f->polygons.faces.count >= 4;
    return CAROM_OK;
}

static bool is_off_chord(const flattener *f, uint32_t from, uint32_t middle, uint32_t to)
{
    const vec3 *p = f->exact->vertices, chord = sub(p[to], p[from]);
    return norm(cross(sub(p[middle], p[from]), chord)) > f->tolerance * norm(chord);
}

/* The outline starts at a corner that is farthest from another, and leaves out those on straight
 * stretches. */
static carom_status make_flat(flattener *f, vec3 normal)
{
    hull_polygons *made = &f->polygons;
    TRY(crm_hull_flat(f->exact->vertices, f->exact->vertex_count, normal, made));
    const uint32_t count = made->faces.items[0].count, *all = made->corners.items;
    const vec3 *p = f->exact->vertices;
    uint32_t start = 0, kept = 0, *corners = f->face_of;
    for (uint32_t i = 1; i < count; i++)
        if (squared(sub(p[all[i]], p[all[0]])) > squared(sub(p[all[start]], p[all[0]]))) start = i;
    corners[kept++] = all[start];
    for (uint32_t i = 1; i < count; i++)
        if (is_off_chord(f, corners[kept - 1], all[(start + i) % count],
                         all[(start + i + 1) % count]))
            corners[kept++] = all[(start + i) % count];
    for (uint32_t i = 0; i < kept; i++)
        made->corners.items[i] = made->corners.items[2 * kept - 1 - i] = corners[i];
    made->corners.count = 2 * (size_t)kept;
    made->faces.items[0].count = made->faces.items[1].count = made->faces.items[1].first = kept;
    return CAROM_OK;
}

static carom_status flatten(flattener *f, hull *made)
{
    const hull *h = f->exact;
    TRY(ALLOCATE(f->face_of, f->edge_count));
    TRY(ALLOCATE(f->twins, f->edge_count));
    TRY(ALLOCATE(f->order, f->edge_count));
    TRY(ALLOCATE(f->planes, h->face_count));
    TRY(ALLOCATE(f->queue, h->face_count));
    TRY(find_twins(f));
    TRY(sort_by_area(f));
    uint32_t most = 0;
    for (uint32_t i = 0; i < h->face_count; i++) {
        const uint32_t seed = (uint32_t)f->order[i].value,
                       count = f->planes[seed] == NONE ? grow_plane(f, seed) : 0;
        if (count > most) most = count;
    }
    bool sound = most == h->face_count;
    if (sound)
        TRY(make_flat(f, h->faces[f->order[0].value].normal));
    else if (most > 1)
        TRY(trace_planes(f, &sound));
    if (!sound || f->polygons.faces.items[0].count < 3) return CAROM_OK;
    made->dimension = most == h->face_count ? 2 : 3;
    return crm_hull_of_polygons(h->vertices, h->vertex_count, &f->polygons, made);
}

carom_status crm_hull_flatten(const hull *exact, double tolerance, hull *made)
{
    *made = (hull){0};
    if (exact->dimension < 3) return CAROM_OK;
    const hull_face *last = &exact->faces[exact->face_count - 1];
    flattener f = {.exact = exact, .tolerance = tolerance, .edge_count = last->first + last->count};
    const carom_status status = flatten(&f, made);
    void *const blocks[] = {f.face_of,
                            f.twins,
                            f.order,
                            f.planes,
                            f.queue,
                            f.polygons.faces.items,
                            f.polygons.corners.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) carom_free(blocks[i]);
    return status;
}
