/* Fills a solid mesh with tetrahedra: the Delaunay tetrahedra of its vertices, of more points on
 * its surface and of a graded lattice inside it, less those that are outside. The surface is not
 * recovered exactly, which is what lets a flawed mesh be filled. */
#include "fit/fill.h"

#include "base/disjoint_sets.h"
#include "shape/mesh/build/edges.h"

/* Six volumes over the area is the side of a cube, or the diameter of a ball. This is how many
 * spacings span it. It is no round number, so that rounding does not decide the count for a box. */
static const double SPACINGS_ACROSS = 4.23;

/* The spacing is so wide that at most this many of its squares cover the surface, and that at most
 * this many spacings make up the radius. */
static const double MOST_SQUARES = 2400, MOST_ALONG_RADIUS = 1200;

/* A part of the radius: the least `blur`. */
static const double LEAST_BLUR = 1e-7;

/* The spacing grows by this factor while there are too many tetrahedra. */
static const double COARSENING = 1.5;

/* The same for `crowd`. At first it gives about one inner node for two of a fine surface. */
enum { FIRST_CROWD = 64, CROWD_GROWTH = 6 };

enum { BASE_TETRAHEDRA = 20000, TETRAHEDRA_PER_VERTEX = 10, MOST_ATTEMPTS = 4 };

static void join_if_near(const triangle_mesh *mesh, disjoint_sets sets, uint32_t a, uint32_t b,
                         double reach)
{
    if (norm(sub(mesh->vertices[a], mesh->vertices[b])) <= reach) sets_join(sets, a, b, false);
}

/* A face also differs from its triangle where that is spare, hence the test of distance. */
static void join_twins(const triangle_mesh *mesh, disjoint_sets sets)
{
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        const uint32_t *own = mesh->triangles[i].corners, *face = face_corners(mesh, i);
        for (int k = 0; k < 3; k++) {
            join_if_near(mesh, sets, own[k], face[k], 2 * mesh->crack_width);
            join_if_near(mesh, sets, own[k], own[(k + 1) % 3], FINE_CRACK * mesh->shape.radius);
        }
    }
}

/* The mesh keeps its vertices in the given order, so the root of a set is the first of them. */
static carom_status make_given_nodes(filler *f)
{
    const triangle_mesh *mesh = f->mesh;
    disjoint_sets sets;
    TRY(ALLOCATE(f->node_of_vertex, mesh->info.vertices));
    TRY(LIST_RESERVE(&f->nodes, mesh->info.vertices));
    TRY(sets_create(&sets, mesh->info.vertices));
    join_twins(mesh, sets);
    for (uint32_t i = 0; i < mesh->info.vertices; i++) {
        const uint32_t root = sets_find(sets, i).root;
        f->node_of_vertex[i] = root == i ? f->given_count++ : f->node_of_vertex[root];
        if (root == i)
            f->nodes.items[f->nodes.count++] = plain_node(NODE_GIVEN, centred_vertex(mesh, i));
    }
    carom_free(sets.links);
    return CAROM_OK;
}

static void name_twins(filler *f, const uint32_t *triangles, uint32_t vertex_count, uint32_t *twins)
{
    const size_t corners = 3 * (size_t)f->mesh->info.triangles;
    for (uint32_t i = 0; i < vertex_count; i++) twins[i] = i;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < corners; i++) {
            fill_node *own = &f->nodes.items[node_at_corner(f, (uint32_t)(i / 3), (int)(i % 3))];
            if (triangles[i] < own->number) own->number = triangles[i];
            twins[triangles[i]] = own->number;
        }
}

/* Sums the area, and gives each given node a normal, weighted by about the angles at it. */
static void survey_surface(filler *f)
{
    for (uint32_t i = 0; i < triangles_with_caps(f->mesh); i++) {
        if (!bounds_material(f->mesh, i)) continue;
        vec3 p[3];
        points_of_triangle(f, i, p);
        f->area += norm(area_vector(p)) / 2;
        const vec3 normal = outward_normal(f->mesh, i), none = vec3_splat(0);
        for (int k = 0; k < 3; k++) {
            const double chord = norm(sub(unit_or(sub(p[(k + 1) % 3], p[k]), none),
                                          unit_or(sub(p[(k + 2) % 3], p[k]), none)));
            fill_node *own = &f->nodes.items[node_at_corner(f, i, k)];
            own->normal = along(own->normal, normal, chord);
        }
    }
    for (uint32_t i = 0; i < f->given_count; i++)
        f->nodes.items[i].normal = unit_or(f->nodes.items[i].normal, vec3_splat(0));
}

static carom_status make_tetrahedra(filler *f)
{
    const double radius = f->mesh->shape.radius;
    f->blur = LEAST_BLUR * radius + 2 * f->mesh->crack_width;
    f->most_tetrahedra = BASE_TETRAHEDRA + TETRAHEDRA_PER_VERTEX * (size_t)f->given_count;
    f->spacing = scalar_min(6 * f->mesh->info.volume / (f->area * SPACINGS_ACROSS), radius);
    f->spacing = scalar_max(f->spacing, sqrt(f->area / MOST_SQUARES));
    f->spacing = scalar_max(f->spacing, radius / MOST_ALONG_RADIUS);
    f->crowd = FIRST_CROWD;
    for (int attempt = 1;; attempt++) {
        TRY(crm_place_hanging_nodes(f));
        TRY(crm_place_inner_nodes(f));
        TRY(crm_carve_solid(f));
        crm_delaunay_free(&f->cells);
        if (f->tetrahedra.count <= f->most_tetrahedra || attempt == MOST_ATTEMPTS) break;
        f->spacing *= COARSENING;
        f->crowd *= CROWD_GROWTH;
    }
    TRY(crm_improve_tetrahedra(f));
    return crm_attach_vertices(f);
}

/* Numbers the nodes of one kind that are in use, and lists them. */
static carom_status list_nodes(filler *f, node_kind kind, uint32_t vertex_count, filling *made)
{
    for (size_t i = 0; i < 4 * f->tetrahedra.count; i++) {
        fill_node *own = &f->nodes.items[f->tetrahedra.items[i / 4].corners[i % 4]];
        if (own->kind != kind || own->number != CAROM_NO_INDEX) continue;
        own->number = vertex_count + (uint32_t)(made->inner.count + made->hanging.count);
        if (kind == NODE_INNER) {
            TRY(LIST_PUSH(&made->inner, add(own->point, f->mesh->shape.centre)));
            continue;
        }
        hanging_node hang = own->hang;
        for (int k = 0; k < 3; k++) hang.vertices[k] = f->nodes.items[hang.vertices[k]].number;
        TRY(LIST_PUSH(&made->hanging, hang));
    }
    return CAROM_OK;
}

static carom_status fill(filler *f, const uint32_t *triangles, uint32_t vertex_count, filling *made)
{
    if (!f->mesh->info.solid)
        return FAIL(CAROM_INVALID_INPUT,
                    "the mesh is an open surface, so it has no inside to fill");
    made->volume = f->mesh->info.volume;
    TRY(ALLOCATE(made->twins, vertex_count));
    TRY(make_given_nodes(f));
    name_twins(f, triangles, vertex_count, made->twins);
    survey_surface(f);
    if (made->volume > 0 && f->area > 0) TRY(make_tetrahedra(f));
    if (f->tetrahedra.count == 0)
        return FAIL(CAROM_INVALID_INPUT, "the mesh is a flat surface, so it has no inside to fill");

    TRY(list_nodes(f, NODE_INNER, vertex_count, made));
    TRY(list_nodes(f, NODE_HANGING, vertex_count, made));
    for (size_t i = 0; i < 4 * f->tetrahedra.count; i++) {
        uint32_t *corner = &f->tetrahedra.items[i / 4].corners[i % 4];
        *corner = f->nodes.items[*corner].number;
    }
    made->tetrahedra = f->tetrahedra;
    f->tetrahedra.items = NULL;
    return CAROM_OK;
}

carom_status crm_fill_with_tetrahedra(carom_context *context, const vec3 *vertices,
                                      uint32_t vertex_count, const uint32_t *triangles,
                                      uint32_t triangle_count, filling *made)
{
    const mesh_arrays arrays = {.vertices = carom_view_f64((const double *)vertices, 3),
                                .triangles = carom_view_u32(triangles, 3),
                                .vertex_count = vertex_count,
                                .triangle_count = triangle_count,
                                .scale = vec3_splat(1)};
    carom_shape *shape = NULL;
    TRY(crm_shape_create(&crm_mesh_ops, sizeof(triangle_mesh), &shape));
    filler f = {.context = context, .mesh = as_mesh(shape)};
    carom_status status = crm_mesh_build(context, (triangle_mesh *)shape, &arrays, CAROM_FILL_AUTO);
    if (status == CAROM_OK) status = fill(&f, triangles, vertex_count, made);
    crm_delaunay_free(&f.cells);
    carom_free(f.node_of_vertex);
    carom_free(f.nodes.items);
    carom_free(f.grid);
    carom_free(f.tetrahedra.items);
    carom_shape_release(shape);
    return status;
}
