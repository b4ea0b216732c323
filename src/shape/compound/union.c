/* Makes one solid of the members that touch. Unless they are all spheres, each becomes a shell of
 * one mesh, with facets for its curved faces, and the boundary is that mesh's. */
#include "base/parallel.h"
#include "shape/compound/compound.h"
#include "shape/convex_shape.h"
#include "shape/union/boundary.h"

/* A part of the compound's size: how far a facet may be from a curved face. */
static const double FACET_ERROR = 4e-4;

/* A part of a member's volume: more than its facets can leave out. */
static const double MOST_SHORTFALL = 0.05;

enum { FEWEST_FACETS = 24, BANDS_PER_PIECE = 8, MEMBERS_PER_REPORT = 1024 };

typedef struct member_search {
    const compound_shape *compound;
    uint32_t own;
    double flush;
} member_search;

static carom_status stop_at_other(void *data, uint32_t item, double *reach)
{
    const member_search *s = data;
    const compound_member *a = &s->compound->members[s->own], *b = &s->compound->members[item];
    const double gap =
        norm(sub(a->frame.origin, b->frame.origin)) - a->shape->radius - b->shape->radius;
    if (item != s->own && gap <= s->flush) *reach = -1;
    return CAROM_OK;
}

/* What one member adds to the mesh, in its own frame. */
typedef struct facets {
    const carom_shape *shape; /* The member's. */
    tessellation drawn;
    carom_shape *filled; /* The mesh of a tube. */
    bool are_exact;
} facets;

/* What the facets of a curved member leave out. */
typedef struct shortfall {
    uint32_t member;
    material exact, faceted;
    double area;
} shortfall;

typedef struct assembler {
    carom_context *context;
    compound_shape *compound;
    facets own;
    LIST(vec3) vertices;
    LIST(mesh_triangle) triangles;
    LIST(triangle_role) roles;
    LIST(uint32_t) shells, layers; /* A member is both. */
    LIST(uint32_t) names;          /* Of each triangle in its member. */
    LIST(shortfall) shortfalls;
    triangle_mesh mesh;
} assembler;

/* A facet of a sphere is farthest from it in the middle of its diagonal. */
static uint32_t facets_around(const carom_shape *shape, double size)
{
    double radius = shape->radius;
    if (shape->kind == KIND_CONVEX) {
        const convex_body *body = body_of(shape);
        radius =
            body->rounding + (body->kind == CORE_ELLIPSOID ? largest(body->half) : body->half.x);
    }
    return 4 *
           (uint32_t)ceil(scalar_max(PI * sqrt(radius / (FACET_ERROR * size)), FEWEST_FACETS) / 4);
}

/* The triangles of a swept shape overlap, and leave gaps where its ends are rounded off. */
static carom_status fill_tube(assembler *a)
{
    const tessellation *drawn = &a->own.drawn;
    const carom_mesh_options options = {.size = sizeof options, .fill = CAROM_FILL_SOLID};
    return carom_mesh_create(a->context, carom_view_f64(&drawn->vertices.items->x, 3),
                             drawn->vertices.count, carom_view_u32(drawn->corners.items, 3),
                             drawn->corners.count / 3, &options, &a->own.filled);
}

static carom_status draw(assembler *a, const carom_shape *shape)
{
    facets *own = &a->own;
    if (own->shape == shape) return CAROM_OK;
    carom_shape_release(own->filled);
    own->filled = NULL;
    own->shape = shape;
    own->are_exact = shape->kind == KIND_MESH || !(shape->curved || shape->rounded);
    if (shape->kind == KIND_MESH) return CAROM_OK;
    own->drawn.vertices.count = own->drawn.corners.count = 0;
    own->drawn.frame = transform_identity();
    own->drawn.around = facets_around(shape, shape_size(&a->compound->shape));
    own->drawn.along = BANDS_PER_PIECE;
    TRY(shape->ops->tessellate(shape, &own->drawn));
    return shape->kind == KIND_TUBE ? fill_tube(a) : CAROM_OK;
}

/* Its corners are counted from the vertex `first`. One without area bounds nothing. */
static carom_status add_triangle(assembler *a, uint32_t member, uint32_t first,
                                 const uint32_t *corners, triangle_role role, uint32_t name)
{
    const mesh_triangle made = {{first + corners[0], first + corners[1], first + corners[2]}};
    const vec3 *p = a->vertices.items;
    const vec3 points[3] = {p[made.corners[0]], p[made.corners[1]], p[made.corners[2]]};
    if (role.spare || squared(area_vector(points)) == 0) return CAROM_OK;
    if (a->triangles.count == CAROM_MAX_TRIANGLES)
        return FAIL(CAROM_INVALID_INPUT, "the parts that touch have more than %d triangles",
                    CAROM_MAX_TRIANGLES);
    TRY(LIST_PUSH(&a->triangles, made));
    TRY(LIST_PUSH(&a->roles, (triangle_role){role.facing, .borders_crack = role.borders_crack}));
    TRY(LIST_PUSH(&a->shells, member));
    TRY(LIST_PUSH(&a->layers, role.facing ? 2 * member : CAROM_NO_INDEX));
    return LIST_PUSH(&a->names, name);
}

/* `shift` leads from the member's centre to the mesh's. */
static carom_status add_mesh(assembler *a, uint32_t member, const triangle_mesh *given, vec3 shift)
{
    const triangle_mesh *mesh = outside_of(given);
    const uint32_t first = (uint32_t)a->vertices.count;
    a->mesh.crack_width = scalar_max(a->mesh.crack_width, mesh->crack_width);
    a->mesh.rounding = scalar_max(a->mesh.rounding, given->rounding);
    for (uint32_t i = 0; i < mesh->info.vertices; i++)
        TRY(LIST_PUSH(&a->vertices, transform_point(&a->compound->members[member].frame,
                                                    add(centred_vertex(mesh, i), shift))));
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        triangle_role role = mesh->roles[i];
        if (!mesh->info.solid || (mesh->layers && mesh->layers[i] == CAROM_NO_INDEX))
            role.facing = 0;
        const uint32_t name = a->own.filled   ? CAROM_NO_INDEX
                              : mesh->sources ? mesh->sources[i].triangle
                                              : given_triangle(mesh, i);
        TRY(add_triangle(a, member, first, mesh->triangles[i].corners, role, name));
    }
    return CAROM_OK;
}

static carom_status add_drawn(assembler *a, uint32_t member)
{
    const tessellation *drawn = &a->own.drawn;
    const uint32_t first = (uint32_t)a->vertices.count;
    for (size_t i = 0; i < drawn->vertices.count; i++)
        TRY(LIST_PUSH(&a->vertices, transform_point(&a->compound->members[member].frame,
                                                    drawn->vertices.items[i])));
    for (size_t i = 0; i < drawn->corners.count; i += 3)
        TRY(add_triangle(a, member, first, drawn->corners.items + i, (triangle_role){.facing = 1},
                         CAROM_NO_INDEX));
    return CAROM_OK;
}

static carom_status add_member(assembler *a, uint32_t member)
{
    const carom_shape *shape = a->compound->members[member].shape;
    const size_t first = a->triangles.count;
    TRY(draw(a, shape));
    if (shape->kind == KIND_MESH) return add_mesh(a, member, as_mesh(shape), vec3_splat(0));
    TRY(a->own.filled ? add_mesh(a, member, as_mesh(a->own.filled), a->own.filled->centre)
                      : add_drawn(a, member));
    if (a->own.are_exact) return CAROM_OK;

    shell_sums sums = {0};
    for (size_t i = first; i < a->triangles.count; i++)
        crm_sum_triangle(&sums, a->vertices.items, a->triangles.items[i].corners,
                         a->roles.items[i].facing);
    shortfall missing = {member, .faceted = crm_shell_material(&sums, &a->mesh.shape),
                         .area = sums.area};
    /* A swept shape's own measure counts twice where it passes through itself. */
    TRY(shape->ops->measure(shape, &missing.exact));
    const bool agrees =
        fabs(missing.exact.volume - missing.faceted.volume) < MOST_SHORTFALL * missing.exact.volume;
    return agrees ? LIST_PUSH(&a->shortfalls, missing) : CAROM_OK;
}

/* Adds what lies between each curved face and its facets, as far as those are exposed. */
static carom_status measure_united(assembler *a)
{
    compound_shape *compound = a->compound;
    const triangle_mesh *boundary = compound->boundary;
    double *exposed = NULL;
    TRY(boundary->shape.ops->measure(&boundary->shape, &compound->united));
    TRY(ALLOCATE_ZEROED(exposed, compound->member_count));
    for (uint32_t i = 0; i < boundary->info.triangles; i++) {
        vec3 corners[3];
        centred_corners(boundary, i, corners);
        exposed[a->shells.items[boundary->sources[i].triangle]] += norm(area_vector(corners)) / 2;
    }
    const transform unmoved = transform_identity();
    for (const shortfall *own = a->shortfalls.items;
         own < a->shortfalls.items + a->shortfalls.count; own++) {
        const double share = exposed[own->member] / own->area;
        crm_add_placed(&compound->united, &own->exact, &compound->members[own->member].frame,
                       share);
        crm_add_placed(&compound->united, &own->faceted, &unmoved, -share);
    }
    carom_free(exposed);
    return CAROM_OK;
}

static carom_status find_boundary(assembler *a)
{
    compound_shape *compound = a->compound;
    const carom_shape *whole = &compound->shape;
    triangle_mesh *mesh = &a->mesh;
    const double blur = whole->searched ? FACET_ERROR * shape_size(whole) : 0;
    mesh->shape =
        (carom_shape){.kind = KIND_MESH,
                      .radius = whole->radius + 4 * blur,
                      .bounds = aabb_grown((aabb){sub(whole->bounds.lower, whole->centre),
                                                  sub(whole->bounds.upper, whole->centre)},
                                           4 * blur + SHAPE_ERROR * whole->radius)};
    for (uint32_t i = 0; i < compound->member_count; i++) {
        if (compound->members[i].united) TRY(add_member(a, i));
        if (i % MEMBERS_PER_REPORT == MEMBERS_PER_REPORT - 1)
            TRY(crm_report_progress(a->context, (double)i / compound->member_count));
    }
    if (a->triangles.count == 0) return CAROM_OK;
    mesh->vertices = a->vertices.items;
    mesh->triangles = a->triangles.items;
    mesh->roles = a->roles.items;
    mesh->shells = a->shells.items;
    mesh->layers = a->layers.items;
    mesh->info.vertices = (uint32_t)a->vertices.count;
    mesh->info.triangles = (uint32_t)a->triangles.count;
    TRY(crm_mesh_build_tree(a->context, mesh));
    const union_parts parts = {mesh, compound->member_count, NULL,
                               crm_flush_gap(mesh, shape_size(&mesh->shape)) + whole->slack};
    TRY(crm_find_boundary(a->context, &parts, &compound->boundary));
    if (!compound->boundary) return CAROM_OK;

    TRY(measure_united(a));
    compound->boundary->shape.blur = blur;
    for (uint32_t i = 0; i < compound->boundary->info.triangles; i++) {
        triangle_source *source = &compound->boundary->sources[i];
        *source = (triangle_source){compound->members[a->shells.items[source->triangle]].part,
                                    a->names.items[source->triangle]};
    }
    return CAROM_OK;
}

static carom_status unite_by_facets(carom_context *context, compound_shape *compound)
{
    assembler a = {.context = context, .compound = compound};
    const carom_status status = find_boundary(&a);
    carom_shape_release(a.own.filled);
    void *const blocks[] = {a.own.drawn.vertices.items,
                            a.own.drawn.corners.items,
                            a.vertices.items,
                            a.triangles.items,
                            a.roles.items,
                            a.shells.items,
                            a.layers.items,
                            a.names.items,
                            a.shortfalls.items,
                            a.mesh.leaves,
                            a.mesh.tree.branches};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) carom_free(blocks[i]);
    return status;
}

static carom_status unite_balls(carom_context *context, compound_shape *compound)
{
    TRY(ALLOCATE(compound->balls, compound->member_count));
    for (uint32_t i = 0; i < compound->member_count; i++) {
        const compound_member *member = &compound->members[i];
        compound->balls[i] = (carom_ball){member->frame.origin,
                                          member->united ? body_of(member->shape)->rounding : 0};
    }
    return crm_find_creases(context, compound->balls, compound->member_count, &compound->tree,
                            &compound->creases);
}

carom_status crm_compound_unite(carom_context *context, compound_shape *compound, const aabb *boxes)
{
    member_search search = {compound, 0, FLUSH_GAP * shape_size(&compound->shape)};
    bool any = false, all_balls = true;
    for (; search.own < compound->member_count; search.own++) {
        compound_member *member = &compound->members[search.own];
        double reach = search.flush;
        (void)crm_aabb_tree_near(&compound->tree, boxes[search.own], &reach, stop_at_other,
                                 &search);
        any |= member->united = reach < 0;
        all_balls &= !member->united || member->shape->type == CAROM_SPHERE;
    }
    if (!any || search.flush == 0) return CAROM_OK;
    return (all_balls ? unite_balls : unite_by_facets)(context, compound);
}
