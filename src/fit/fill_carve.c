/* Chooses the Delaunay tetrahedra that make up a solid: those whose centroids are in it. Where
 * their skin strays from the surface it is refined, and where one reaches across a gap its far
 * corner is replaced by a node on its own side. */
#include "fit/fill.h"
#include "shape/mesh/probe/inside.h"
#include "shape/mesh/probe/surface_ray.h"

/* A new node keeps these parts of the spacing, and of its face's size, from the others. */
static const double FINEST_SPACING = 0.1, FACE_DISC = 0.25;

/* The cosine of the angle between two normals from which their valley counts as a gap. */
static const double SHALLOW_VALLEY = 0.5;

/* A part of the way from a centroid to a corner: a node that is so near can replace the corner. */
static const double SNAP = 0.4;

/* The cosine of the angle within which an edge leaves the surface straight outwards. */
static const double OUTWARDS = 0.75;

/* In spacings: an edge that is longer has been left without samples. */
static const double LONGEST_EDGE = 4;

/* Each round of refinement may spend this part of the tetrahedra that are left, at about so many
 * for each node. */
static const double ROUND_SHARE = 0.6, TETRAHEDRA_PER_NODE = 6;

enum { MOST_ROUNDS = 8, MOST_OPPOSITES = 8 };

/* The bits of a cell's label. */
enum { JUDGED = 1, INSIDE = 2, HAS_VOLUME = 4, MEASURED = 8 };

static tetrahedron nodes_of(const delaunay_cell *own)
{
    tetrahedron nodes;
    for (int k = 0; k < 4; k++) nodes.corners[k] = own->corners[k] - FRAME_POINTS;
    return nodes;
}

static vec3 centroid_of(const vec3 p[4])
{
    return scaled(add(add(p[0], p[1]), add(p[2], p[3])), 0.25);
}

/* The radius of a ball about a point that the clearances of some nodes show to be inside. */
static double known_clearance(const filler *f, tetrahedron own, vec3 point)
{
    double clearance = 0;
    for (int k = 0; k < 4; k++) {
        const fill_node *node = &f->nodes.items[own.corners[k]];
        clearance = scalar_max(clearance, node->clearance - norm(sub(node->point, point)));
    }
    return clearance;
}

static uint32_t judge(const filler *f, const delaunay_cell *own)
{
    if (!joins_points(own)) return JUDGED;
    vec3 p[4];
    points_of(f, nodes_of(own), p);
    const vec3 centroid = centroid_of(p);
    /* A flat cell may lie in the surface, where the rays of the test for inside are all in doubt.
     */
    if (!crm_has_volume(p)) return crm_fill_distance(f, centroid) < 0 ? JUDGED | INSIDE : JUDGED;
    if (known_clearance(f, nodes_of(own), centroid) > 0 || crm_mesh_contains(f->mesh, centroid))
        return JUDGED | INSIDE | HAS_VOLUME;
    return JUDGED;
}

/* Inserts the nodes that are new, labels the new cells, and counts those that will be kept. */
static carom_status update_cells(filler *f, size_t *kept)
{
    delaunay *d = &f->cells;
    const size_t first = d->points.count ? d->points.count : FRAME_POINTS;
    for (size_t i = first - FRAME_POINTS; i < f->nodes.count; i++)
        TRY(crm_delaunay_append(d, scaled(f->nodes.items[i].point, 1 / f->mesh->shape.radius)));
    TRY(crm_delaunay_insert(f->context, d, (uint32_t)first));
    *kept = 0;
    for (size_t i = 0; i < d->cells.count; i++) {
        TRY(report_now_and_then(f, i, d->cells.count));
        delaunay_cell *own = &d->cells.items[i];
        if (!own->label || own->corners[0] == CAROM_NO_INDEX) own->label = judge(f, own);
        *kept += (own->label & HAS_VOLUME) != 0;
    }
    return CAROM_OK;
}

/* A face of the skin that is off the surface. */
typedef struct stray_face {
    vec3 middle;
    double disc;
} stray_face;

typedef struct refinement {
    LIST(stray_face) faces;
    LIST(keyed) order; /* By the volume between face and surface, the largest first. */
} refinement;

static carom_status measure_face(const filler *f, const delaunay_cell *own, int face, refinement *r)
{
    vec3 p[3];
    for (int k = 0; k < 3; k++)
        p[k] = f->nodes.items[nodes_of(own).corners[FACE_OPPOSITE[face][k]]].point;
    const vec3 middle = scaled(add(add(p[0], p[1]), p[2]), 1.0 / 3);
    const double distance = crm_distance_beyond(f, middle, stray_of(f));
    if (distance == 0) return CAROM_OK;
    const double area = norm(area_vector(p));
    const double disc = scalar_max(FACE_DISC * sqrt(area), FINEST_SPACING * f->spacing);
    if (sqrt(area) < disc) return CAROM_OK;
    TRY(LIST_PUSH(&r->order, (keyed){~key_of_length(distance * area), r->faces.count}));
    return LIST_PUSH(&r->faces, (stray_face){middle, disc});
}

static carom_status find_stray_faces(filler *f, refinement *r)
{
    delaunay_cell *cells = f->cells.cells.items;
    const size_t count = f->cells.cells.count;
    r->faces.count = r->order.count = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(report_now_and_then(f, i, count));
        for (int face = 0; face < 4 && (cells[i].label & INSIDE); face++) {
            const uint32_t beyond = cells[cells[i].neighbours[face]].label;
            if (!(beyond & INSIDE) && !(beyond & cells[i].label & MEASURED))
                TRY(measure_face(f, &cells[i], face, r));
        }
    }
    for (size_t i = 0; i < count; i++) cells[i].label |= MEASURED;
    return crm_sort_keyed(r->order.items, r->order.count);
}

static carom_status refine(filler *f, refinement *r)
{
    for (int round = 0;; round++) {
        size_t kept = 0;
        TRY(update_cells(f, &kept));
        if (round == MOST_ROUNDS || kept >= f->most_tetrahedra) return CAROM_OK;
        TRY(find_stray_faces(f, r));
        const double room = ROUND_SHARE * (0.9 * (double)f->most_tetrahedra - (double)kept);
        const size_t before = f->nodes.count;
        const size_t most = before + (size_t)scalar_max(room / TETRAHEDRA_PER_NODE, 0);
        for (size_t i = 0; i < r->order.count && f->nodes.count < most; i++) {
            const stray_face face = r->faces.items[r->order.items[i].value];
            const fill_node own = crm_hang_near(f, face.middle);
            if (crm_find_surface_node(f, &own, face.disc, INFINITY) == CAROM_NO_INDEX)
                TRY(crm_add_surface_node(f, own));
        }
        if (f->nodes.count == before) return CAROM_OK;
    }
}

/* Where a segment from within the solid leaves it. */
typedef struct way_out {
    vec3 point, normal;
} way_out;

/* The normal points along the ray. */
static bool meets_surface(const filler *f, vec3 start, vec3 direction, double length, way_out *out)
{
    const triangle_mesh *mesh = outside_of(f->mesh);
    const ray_probe ray = {start, direction, length, AMPLE_ERROR * f->mesh->shape.radius};
    const triangle_hit hit = crm_first_triangle(mesh, &ray);
    if (!(hit.depth < length)) return false;
    const vec3 normal = triangle_normal(mesh, hit.triangle);
    *out = (way_out){along(start, direction, hit.depth),
                     dot(normal, direction) < 0 ? negated(normal) : normal};
    return true;
}

static bool is_across_gap(const filler *f, vec3 start, vec3 end, way_out *out)
{
    const vec3 direction = unit_or(sub(end, start), vec3_of(1, 0, 0));
    if (!meets_surface(f, start, direction, norm(sub(end, start)) - f->blur, out) ||
        dot(sub(end, out->point), out->normal) <= f->blur)
        return false;
    way_out back;
    const vec3 beyond = along(out->point, out->normal, f->blur / 2);
    const vec3 rest = sub(end, beyond);
    return !meets_surface(f, beyond, unit_or(rest, direction), norm(rest) + f->blur, &back) ||
           -dot(back.normal, out->normal) < SHALLOW_VALLEY;
}

static bool sees(const filler *f, vec3 start, uint32_t node)
{
    way_out out;
    return !is_across_gap(f, start, f->nodes.items[node].point, &out);
}

/* Replaces a corner that is across a gap from the centroid, or sets it to CAROM_NO_INDEX. All the
 * tetrahedra on one side choose the same node, and so stay joined. */
static carom_status bring_back(filler *f, vec3 centroid, way_out out, uint32_t *corner)
{
    const vec3 far = f->nodes.items[*corner].point;
    uint32_t last = *corner;
    int tried = 0;
    for (; f->nodes.items[last].next_opposite != CAROM_NO_INDEX; tried++) {
        last = f->nodes.items[last].next_opposite;
        *corner = f->nodes.items[last].stands_for;
        if (sees(f, centroid, *corner)) return CAROM_OK;
    }
    *corner = CAROM_NO_INDEX;
    if (tried == MOST_OPPOSITES) return CAROM_OK;

    const double height = dot(sub(far, out.point), out.normal);
    fill_node own = crm_hang_near(f, along(far, out.normal, -height));
    if (is_across_gap(f, centroid, own.point, &(way_out){0})) own = crm_hang_near(f, out.point);
    if (is_across_gap(f, centroid, own.point, &(way_out){0})) return CAROM_OK;
    own.normal = out.normal;
    const uint32_t near = crm_find_surface_node(f, &own, SNAP * norm(sub(far, centroid)), INFINITY);
    const uint32_t index = (uint32_t)f->nodes.count;
    f->nodes.items[last].next_opposite = index;
    *corner = own.stands_for = near != CAROM_NO_INDEX && sees(f, centroid, near) ? near : index;
    return LIST_PUSH(&f->nodes, own);
}

/* Such needles lie under a slight ridge of the mesh that has no samples. */
static bool is_under_ridge(const filler *f, const vec3 p[4])
{
    double longest = 0;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < i; j++) longest = scalar_max(longest, squared(sub(p[i], p[j])));
    if (sqrt(longest) < LONGEST_EDGE * f->spacing) return false;
    return crm_distance_beyond(f, centroid_of(p), stray_of(f)) == 0;
}

/* At the root of a slit, a centroid may see both of its walls. */
static bool has_edge_over_gap(const filler *f, tetrahedron own)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < i; j++) {
            const fill_node *a = &f->nodes.items[own.corners[i]];
            const fill_node *b = &f->nodes.items[own.corners[j]];
            const vec3 span = sub(b->point, a->point);
            const double least = OUTWARDS * norm(span);
            if (dot(a->normal, span) > least && -dot(b->normal, span) > least &&
                crm_fill_distance(f, along(a->point, span, 0.5)) > 0)
                return true;
        }
    return false;
}

static carom_status keep_on_its_side(filler *f, tetrahedron own)
{
    vec3 p[4];
    points_of(f, own, p);
    const vec3 centroid = centroid_of(p);
    const double clearance = known_clearance(f, own, centroid);
    for (int k = 0; k < 4; k++) {
        way_out out;
        if (norm(sub(p[k], centroid)) < clearance + f->nodes.items[own.corners[k]].clearance ||
            !is_across_gap(f, centroid, p[k], &out))
            continue;
        TRY(bring_back(f, centroid, out, &own.corners[k]));
        if (own.corners[k] == CAROM_NO_INDEX) return CAROM_OK;
    }
    points_of(f, own, p);
    if (!crm_has_volume(p) || is_under_ridge(f, p) || has_edge_over_gap(f, own)) return CAROM_OK;
    return LIST_PUSH(&f->tetrahedra, own);
}

carom_status crm_carve_solid(filler *f)
{
    refinement r = {0};
    const carom_status status = refine(f, &r);
    carom_free(r.faces.items);
    carom_free(r.order.items);
    TRY(status);
    f->tetrahedra.count = 0;
    for (size_t i = 0; i < f->cells.cells.count; i++) {
        TRY(report_now_and_then(f, i, f->cells.cells.count));
        const delaunay_cell *own = &f->cells.cells.items[i];
        if (own->label & HAS_VOLUME) TRY(keep_on_its_side(f, nodes_of(own)));
    }
    return CAROM_OK;
}
