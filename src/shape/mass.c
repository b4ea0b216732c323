/* The mass of a shape, and of the shells of triangles that several types are made of. */
#include "shape/mesh/mesh.h"
#include "shape/ops.h"

/* A volume under this part of the terms that it was summed from is only rounding. */
static const double FLATNESS = 0x1p-46;

/* A volume or an area under this is too small to divide by, and is nothing to the smallest shape.
 */
static const double LEAST_MEASURE = 1e-280;

void crm_sum_triangle(shell_sums *sums, const vec3 *vertices, const uint32_t corners[3], int facing)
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

material crm_shell_material(const shell_sums *sums, const carom_shape *shape)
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

void crm_spread_shell(const carom_shape *shape, vec3 centre, vec3 spread[3])
{
    const vec3 sides = aabb_sides(shape->bounds);
    memset(spread, 0, 3 * sizeof *spread);
    if (shape->ops->spread_shell && shape->ops->spread_shell(shape, centre, spread)) return;
    const material plate = upright_material(1, scaled(times(sides, sides), 1.0 / 12));
    memcpy(spread, plate.spread, sizeof plate.spread);
}

carom_status carom_shape_mass(const carom_shape *shape, carom_mass *mass)
{
    TRY(crm_expect_finite(shape));
    REQUIRE(mass);
    material whole = {0};
    TRY(shape->ops->measure(shape, &whole));
    if (whole.volume < LEAST_MEASURE) whole = (material){.centre = whole.centre};
    const vec3 x = whole.spread[0], y = whole.spread[1], z = whole.spread[2];
    *mass = (carom_mass){
        .volume = whole.volume,
        .center_of_mass = add(shape->centre, whole.centre),
        .inertia = {{y.y + z.z, -x.y, -x.z}, {-x.y, x.x + z.z, -y.z}, {-x.z, -y.z, x.x + y.y}}};
    return CAROM_OK;
}
