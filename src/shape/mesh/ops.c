#include "shape/mesh/ops.h"

#include "bounds/volumes/point_set.h"
#include "shape/mesh/probe/inside.h"
#include "shape/mesh/probe/surface.h"
#include "shape/union/boundary.h"

static void clear(carom_shape *shape)
{
    crm_mesh_clear((triangle_mesh *)shape);
}

static size_t memory(const carom_shape *shape)
{
    return crm_mesh_memory(as_mesh(shape));
}

shape_point crm_mesh_support_point(const carom_shape *shape, vec3 direction)
{
    return ACTIVE_KERNEL(crm_mesh_support)(as_mesh(shape), direction);
}

vec3 crm_mesh_farthest(const carom_shape *shape, vec3 from)
{
    const triangle_mesh *mesh = as_mesh(shape);
    const point_set vertices = {
        .points = mesh->vertices, .count = mesh->info.vertices, .origin = shape->centre};
    return crm_point_set_farthest(&vertices, from);
}

/* Numbers the closed shells from 1, each before its voids. Sheets share 0. */
static uint32_t shell_place(const triangle_mesh *mesh, uint32_t triangle)
{
    if (!mesh->layers) return 1;
    return mesh->layers[triangle] == CAROM_NO_INDEX ? 0 : 1 + mesh->layers[triangle] / 2;
}

carom_status crm_mesh_measure(const carom_shape *shape, material *whole)
{
    const triangle_mesh *mesh = outside_of(as_mesh(shape));
    uint32_t last = 0;
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++)
        if (shell_place(mesh, i) > last) last = shell_place(mesh, i);
    shell_sums *shells = NULL;
    TRY(ALLOCATE_ZEROED(shells, last + 1));
    /* Sheets do not close, so their cones must start where those of the mesh's volume do. */
    shells[0] = (shell_sums){.started = true, .apex = mesh->shape.centre};
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++)
        if (!mesh->roles[i].spare)
            crm_sum_triangle(&shells[shell_place(mesh, i)], mesh->vertices, face_corners(mesh, i),
                             triangle_facing(mesh, i));
    for (uint32_t i = 0; i <= last; i++) {
        const material shell = crm_shell_material(&shells[i], &mesh->shape);
        join(whole, &shell);
    }
    /* Voids that overlap can take more than was there. */
    if (whole->volume < 0) *whole = (material){.area = whole->area};
    carom_free(shells);
    return CAROM_OK;
}

/* The middles of its edges stand for a triangle exactly. */
bool crm_mesh_spread_shell(const carom_shape *shape, vec3 centre, vec3 spread[3])
{
    const triangle_mesh *mesh = as_mesh(shape);
    if (mesh->info.area == 0) return false;
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        vec3 c[3];
        centred_corners(mesh, i, c);
        for (int k = 0; k < 3; k++) {
            const vec3 middle = sub(scaled(add(c[k], c[(k + 1) % 3]), 0.5), centre);
            add_outer(spread, middle, middle, norm(area_vector(c)) / (6 * mesh->info.area));
        }
    }
    return true;
}

double crm_mesh_depth(const carom_shape *shape)
{
    return as_mesh(shape)->info.volume / (as_mesh(shape)->info.area + TINY_DIVISOR);
}

static bool encloses(const carom_shape *shape, vec3 point, vec3 away)
{
    (void)away;
    return crm_mesh_contains(as_mesh(shape), point);
}

static bool may_be_covered(const triangle_mesh *mesh, uint32_t given)
{
    return given == CAROM_NO_INDEX || mesh->roles[given].covered;
}

void crm_mesh_points(const carom_shape *shape, const point_probe *probes, unsigned count,
                     nearest_point *found)
{
    crm_surface_points(shape, as_mesh(shape), encloses, probes, count, found);
    for (unsigned i = 0; i < count && as_mesh(shape)->boundary; i++) {
        const triangle_mesh *mesh = as_mesh(shape);
        if (found[i].distance == INFINITY || !may_be_covered(mesh, found[i].triangle)) continue;
        if (probes[i].manner & PROBE_UNSIGNED)
            crm_surface_points(shape, mesh, encloses,
                               &(point_probe){probes[i].point, INFINITY, PROBE_SIGNED}, 1,
                               &found[i]);
        found[i] = crm_nearest_on_boundary(mesh->boundary, probes[i].point, found[i]);
    }
}

static void cast_rays(const carom_shape *shape, const ray_probe *rays, unsigned count,
                      ray_hit *hits)
{
    const triangle_mesh *mesh = as_mesh(shape);
    crm_surface_rays(mesh, rays, count, hits);
    for (unsigned i = 0; i < count && mesh->boundary; i++)
        if (hits[i].distance < INFINITY && may_be_covered(mesh, hits[i].triangle))
            hits[i] = crm_hit_on_boundary(shape, mesh->boundary, &rays[i], hits[i]);
}

void crm_mesh_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made)
{
    (void)direction;
    const uint32_t *corners = as_mesh(shape)->triangles[piece].corners;
    for (int i = 0; i < 3; i++)
        add_face_corner(made, centred_vertex(as_mesh(shape), corners[i]), corners[i]);
}

carom_status crm_mesh_tessellate(const carom_shape *shape, tessellation *out)
{
    const triangle_mesh *mesh = as_mesh(shape);
    const uint32_t first = (uint32_t)out->vertices.count;
    for (uint32_t i = 0; i < mesh->info.vertices; i++)
        TRY(crm_draw_vertex(out, centred_vertex(mesh, i)));
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        const uint32_t *c = mesh->triangles[i].corners;
        TRY(crm_draw_triangle(out, first + c[0], first + c[1], first + c[2]));
    }
    return CAROM_OK;
}

static carom_status tessellate(const carom_shape *shape, tessellation *out)
{
    out->faceted = true;
    return crm_mesh_tessellate(shape, out);
}

static void save(const carom_shape *shape, record_writer *out)
{
    const triangle_mesh *mesh = as_mesh(shape);
    put_u32(out, mesh->info.fill);
    put_doubles(out, &(double){mesh->rounding > TINY_DIVISOR ? mesh->rounding : 0}, 1);
    put_u32(out, mesh->info.vertices);
    put_doubles(out, mesh->vertices, 3 * (size_t)mesh->info.vertices);
    put_u32(out, mesh->info.triangles);
    put(out, mesh->triangles, 3 * (size_t)mesh->info.triangles, sizeof(uint32_t));
}

/* In version 1 no hole was capped unasked, and a mesh was a solid only if all of it was closed. */
static carom_status migrate_fill(const mesh_arrays *arrays, carom_fill *fill)
{
    if (*fill != CAROM_FILL_AUTO || arrays->triangle_count == 0) return CAROM_OK;
    bool even = false;
    TRY(crm_mesh_is_even(arrays, &even));
    *fill = even ? CAROM_FILL_CLOSED : CAROM_FILL_SURFACE;
    return CAROM_OK;
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    uint32_t fill = 0, vertices = 0, triangles = 0;
    TRY(take(in, &fill, 1, sizeof fill));
    carom_mesh_options options = {.size = sizeof options, .fill = (carom_fill)fill};
    if (in->version > 1) TRY(take(in, &options.rounding, 1, sizeof(double)));
    /* A 0 would be inferred afresh, from vertices that are now scaled and perhaps fewer. */
    if (in->version > 1 && options.rounding == 0) options.rounding = TINY_DIVISOR;
    TRY(take_rows(in, 3, sizeof(double), &vertices, &in->arrays[0]));
    TRY(take_rows(in, 3, sizeof(uint32_t), &triangles, &in->arrays[1]));
    const mesh_arrays arrays = {.vertices = carom_view_f64(in->arrays[0], 3),
                                .triangles = carom_view_u32(in->arrays[1], 3),
                                .vertex_count = vertices,
                                .triangle_count = triangles,
                                .scale = vec3_splat(1)};
    if (in->version == 1) TRY(migrate_fill(&arrays, &options.fill));
    return carom_mesh_create(in->context, arrays.vertices, vertices, arrays.triangles, triangles,
                             &options, shape);
}

const shape_ops crm_mesh_ops = {
    MESH_OPS,       .type = CAROM_MESH, .name = "mesh",    .keyword = "mesh",
    .clear = clear, .memory = memory,   .rays = cast_rays, .tessellate = tessellate,
    .save = save,   .load = load,
};
