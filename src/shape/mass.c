/* The material of each type of shape. */
#include "shape/convex_shape.h"
#include "shape/material.h"
#include "shape/mesh/mesh.h"
#include "shape/sphere_tree/sphere_tree.h"

/* A volume under this part of the terms that it was summed from is only rounding. */
static const double FLATNESS = 0x1p-46;

/* A volume or an area under this is too small to divide by, and is nothing to the smallest shape.
 */
static const double LEAST_MEASURE = 1e-280;

/* For a body that is symmetric about its axes. `variance` is the mean of x², y² and z². */
static material upright(double volume, vec3 variance)
{
    const vec3 v = scaled(variance, volume);
    return (material){.volume = volume, .spread = {{v.x, 0, 0}, {0, v.y, 0}, {0, 0, v.z}}};
}

/* A sphere is a capsule of no length. */
static material capsule_material(double r, double h)
{
    const double tube = 2 * PI * r * r * h, caps = 4 * PI / 3 * r * r * r;
    const double across = tube * r * r / 4 + caps * r * r / 5;
    const double lengthwise = tube * h * h / 3 + caps * (r * r / 5 + 0.75 * r * h + h * h);
    return (material){.volume = tube + caps,
                      .spread = {{across, 0, 0}, {0, across, 0}, {0, 0, lengthwise}}};
}

static material primitive_material(const carom_shape *shape)
{
    const vec3 h = body_of(shape)->half, squares = times(h, h);
    const double product = h.x * h.y * h.z;
    material made;
    switch (shape->type) {
    case CAROM_BOX: made = upright(8 * product, scaled(squares, 1.0 / 3)); break;
    case CAROM_ELLIPSOID: made = upright(4 * PI / 3 * product, scaled(squares, 0.2)); break;
    case CAROM_CYLINDER:
        made = upright(2 * PI * product, times(squares, vec3_of(0.25, 0.25, 1.0 / 3)));
        break;
    case CAROM_CONE:
        made = upright(2 * PI / 3 * product, scaled(squares, 0.15));
        made.centre.z = made.volume > 0 ? -h.z / 2 : 0;
        break;
    default: return capsule_material(body_of(shape)->rounding, h.z);
    }
    if (made.volume == 0)
        made.area = (shape->type == CAROM_BOX ? 4 : PI) * (h.x * h.y + h.y * h.z + h.z * h.x);
    return made;
}

/* Sums over the triangles of a shell, and over their cones from its first corner. */
typedef struct shell_sums {
    bool started;
    vec3 apex;
    double area, volume, volume_terms;
    vec3 area_moment, moment, spread[3];
} shell_sums;

static void add_triangle(shell_sums *sums, const vec3 *vertices, const uint32_t corners[3],
                         int facing)
{
    if (!sums->started) *sums = (shell_sums){.started = true, .apex = vertices[corners[0]]};
    vec3 p[3];
    for (int i = 0; i < 3; i++) p[i] = sub(vertices[corners[i]], sums->apex);
    const vec3 normal = area_vector(p), total = add(add(p[0], p[1]), p[2]);
    const double area = norm(normal) / 2, volume = facing * dot(normal, p[0]) / 6;
    sums->area += area;
    sums->area_moment = along(sums->area_moment, total, area / 3);
    if (facing == 0) return;

    const vec3 u = magnitudes(sub(p[1], p[0])), v = magnitudes(sub(p[2], p[0]));
    const vec3 terms = {u.y * v.z + u.z * v.y, u.z * v.x + u.x * v.z, u.x * v.y + u.y * v.x};
    sums->volume_terms += dot(terms, magnitudes(p[0])) / 6;
    sums->volume += volume;
    sums->moment = along(sums->moment, total, volume / 4);
    add_outer(sums->spread, total, total, volume / 20);
    for (int i = 0; i < 3; i++) add_outer(sums->spread, p[i], p[i], volume / 20);
}

static material shell_material(const shell_sums *sums, const carom_shape *shape)
{
    material made = {.area = sums->area};
    if (fabs(sums->volume) > scalar_max(FLATNESS * sums->volume_terms, LEAST_MEASURE)) {
        made.volume = sums->volume;
        made.centre = scaled(sums->moment, 1 / sums->volume);
        memcpy(made.spread, sums->spread, sizeof made.spread);
        add_outer(made.spread, made.centre, made.centre, -sums->volume);
    } else if (sums->area > LEAST_MEASURE) {
        made.centre = scaled(sums->area_moment, 1 / sums->area);
    } else {
        return made;
    }
    made.centre = add(made.centre, sub(sums->apex, shape->centre));
    return made;
}

static material hull_material(const carom_shape *shape)
{
    const hull *outline = &as_convex_hull(shape)->outline;
    shell_sums sums = {0};
    for (uint32_t i = 0; i < outline->face_count; i++) {
        const uint32_t *c = outline->corners + outline->faces[i].first;
        for (uint32_t k = 2; k < outline->faces[i].count; k++)
            add_triangle(&sums, outline->vertices, (uint32_t[]){c[0], c[k - 1], c[k]},
                         outline->dimension == 3);
    }
    material made = shell_material(&sums, shape);
    made.area /= 2; /* A flat hull has its area on both sides. */
    return made;
}

/* Numbers the closed shells from 1, each before its voids. Sheets share 0. */
static uint32_t shell_place(const triangle_mesh *mesh, uint32_t triangle)
{
    if (!mesh->layers) return 1;
    return mesh->layers[triangle] == CAROM_NO_INDEX ? 0 : 1 + mesh->layers[triangle] / 2;
}

static carom_status measure_mesh(const triangle_mesh *mesh, material *whole)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++)
        if (shell_place(mesh, i) > last) last = shell_place(mesh, i);
    shell_sums *shells = NULL;
    TRY(ALLOCATE_ZEROED(shells, last + 1));
    /* Sheets do not close, so their cones must start where those of the mesh's volume do. */
    shells[0] = (shell_sums){.started = true, .apex = mesh->shape.centre};
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++)
        add_triangle(&shells[shell_place(mesh, i)], mesh->vertices, mesh->triangles[i].corners,
                     mesh->info.solid ? mesh->roles[i].facing : 0);
    for (uint32_t i = 0; i <= last; i++) {
        const material shell = shell_material(&shells[i], &mesh->shape);
        join(whole, &shell);
    }
    /* Voids that overlap can take more than was there. */
    if (whole->volume < 0) *whole = (material){.area = whole->area};
    carom_free(shells);
    return CAROM_OK;
}

static carom_status measure(const carom_shape *shape, material *whole);

static carom_status measure_compound(const compound_shape *compound, material *whole)
{
    material own = {0};
    for (uint32_t i = 0; i < compound->part_count; i++) {
        const carom_part *part = &compound->parts[i];
        if (i == 0 || part->shape != part[-1].shape) TRY(measure(part->shape, &own));
        const transform placed_at = crm_part_frame(part, compound->shape.centre),
                        *frame = &placed_at;
        material placed = {
            .volume = own.volume, .area = own.area, .centre = transform_point(frame, own.centre)};
        for (int k = 0; k < 3; k++)
            add_outer(placed.spread, frame->axes[k], transform_direction(frame, own.spread[k]), 1);
        join(whole, &placed);
    }
    return CAROM_OK;
}

static carom_status measure(const carom_shape *shape, material *whole)
{
    *whole = (material){0};
    if (shape->kind == KIND_MESH) return measure_mesh(as_mesh(shape), whole);
    if (shape->type == CAROM_SPHERE_TREE) {
        const sphere_levels *levels = &as_sphere_tree(shape)->levels;
        return crm_union_material(levels->spheres.items + levels->starts[levels->count - 1],
                                  as_compound(shape)->part_count, shape->centre, whole);
    }
    if (shape->kind == KIND_COMPOUND) return measure_compound(as_compound(shape), whole);
    *whole = shape->kind == KIND_TUBE      ? crm_tube_material(shape)
             : shape->type == CAROM_CONVEX ? hull_material(shape)
                                           : primitive_material(shape);
    return CAROM_OK;
}

carom_status carom_shape_mass(const carom_shape *shape, carom_mass *mass)
{
    TRY(crm_expect_finite(shape));
    REQUIRE(mass);
    material whole;
    TRY(measure(shape, &whole));
    if (whole.volume < LEAST_MEASURE) whole = (material){.centre = whole.centre};
    const vec3 x = whole.spread[0], y = whole.spread[1], z = whole.spread[2];
    *mass = (carom_mass){
        .volume = whole.volume,
        .center_of_mass = add(shape->centre, whole.centre),
        .inertia = {{y.y + z.z, -x.y, -x.z}, {-x.y, x.x + z.z, -y.z}, {-x.z, -y.z, x.x + y.y}}};
    return CAROM_OK;
}
