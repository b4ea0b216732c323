#include "shape/mesh/probe/inside.h"

#include "primitive/crossing.h"

/* Directions with no simple relation to each other or to the axes: the additive sequence of the
 * real root of x⁴ = x + 1. */
vec3 crm_parity_direction(int attempt)
{
    const vec3 steps =
        scaled(vec3_of(0.8191725133961644, 0.6710436067037892, 0.5497004779019702), attempt + 1);
    const vec3 spread = {steps.x - floor(steps.x) - 0.5, steps.y - floor(steps.y) - 0.5,
                         steps.z - floor(steps.z) - 0.5};
    return unit_or(spread, vec3_of(1, 0, 0));
}

typedef struct parity_ray {
    const triangle_mesh *mesh;
    vec3 start, direction;
    const parity_scope *scope;
    crossing_visitor *visit;
    void *data;
} parity_ray;

/* Allows for the rounding of the corners, too. */
static double crack_clearance(const triangle_mesh *mesh)
{
    return mesh->crack_width + SHAPE_ERROR * mesh->shape.radius;
}

static bool passes_near_edge(const parity_ray *ray, const vec3 corners[3])
{
    vec3 seen[3];
    for (int i = 0; i < 3; i++) seen[i] = cross(sub(corners[i], ray->start), ray->direction);
    for (int i = 0; i < 3; i++) {
        const vec3 span = sub(seen[(i + 1) % 3], seen[i]);
        const double place =
            scalar_clamp(-dot(seen[i], span) / (squared(span) + TINY_DIVISOR), 0, 1);
        if (norm(along(seen[i], span, place)) <= crack_clearance(ray->mesh)) return true;
    }
    return false;
}

static bool is_in_scope(const parity_ray *ray, uint32_t triangle)
{
    const parity_scope *scope = ray->scope;
    if (scope->skipped == CAROM_NO_INDEX && !scope->boxes) return true;
    const uint32_t shell = ray->mesh->shells[triangle];
    return shell != scope->skipped &&
           (!scope->boxes || aabb_overlap(scope->boxes[shell], (aabb){ray->start, ray->start}));
}

static carom_status pass_triangle(void *data, uint32_t triangle, double *reach)
{
    const parity_ray *ray = data;
    const triangle_mesh *mesh = ray->mesh;
    if (mesh->roles[triangle].spare || !is_in_scope(ray, triangle)) return CAROM_OK;
    vec3 corners[3];
    centred_corners(mesh, triangle, corners);
    const ray_passage passage =
        crm_ray_passage(ray->start, along(ray->start, ray->direction, mesh->tree.unit), corners);
    if (passage == RAY_GRAZES ||
        (mesh->roles[triangle].borders_crack && passes_near_edge(ray, corners)))
        *reach = -1;
    else if (passage != RAY_MISSES)
        ray->visit(ray->data, triangle, passage == RAY_LEAVES ? 1 : -1);
    return CAROM_OK;
}

bool crm_cast_parity_ray(const triangle_mesh *mesh, vec3 point, int attempt,
                         const parity_scope *scope, crossing_visitor *visit, void *data)
{
    parity_ray ray = {mesh, point, crm_parity_direction(attempt), scope, visit, data};
    double reach = scope->boxes ? scope->length : 4 * mesh->tree.unit;
    (void)ACTIVE_KERNEL(crm_mesh_along_ray)(mesh, point, ray.direction, mesh->crack_width, &reach,
                                            pass_triangle, &ray);
    return reach >= 0;
}

/* A ray leaves most shells soon after it enters them, so it is inside only a few at a time. */
enum { MOST_OPEN_LAYERS = 32 };

typedef struct layer_winding {
    uint32_t layer;
    int32_t winding;
} layer_winding;

/* Each shell is counted apart, so that none can cancel another. */
typedef struct tally {
    const triangle_mesh *mesh;
    int64_t weighted; /* The crossings of all shells, by their weights. */
    uint64_t cycles;
    uint32_t begin, end; /* The layers that are counted. Running out of room lowers the end. */
    size_t count;
    layer_winding open[MOST_OPEN_LAYERS + 1]; /* Sorted, and none with a winding of 0. */
} tally;

static void count_crossing(void *data, uint32_t triangle, int way)
{
    tally *t = data;
    const triangle_role role = t->mesh->roles[triangle];
    const uint32_t layer = t->mesh->layers ? t->mesh->layers[triangle] : 0;
    if (t->mesh->rims.count > 0) t->weighted += (int64_t)way * role.weight;
    if (t->mesh->cycles && triangle < t->mesh->info.triangles)
        t->cycles ^= t->mesh->cycles[triangle];
    if (layer < t->begin || layer >= t->end) return;

    layer_winding *at = t->open;
    while (at < t->open + t->count && at->layer < layer) at++;
    const size_t later = (size_t)(t->open + t->count - at);
    if (later == 0 || at->layer != layer) {
        memmove(at + 1, at, later * sizeof *at);
        *at = (layer_winding){layer, role.facing == 0 ? 1 : way * role.facing};
        if (++t->count > MOST_OPEN_LAYERS) t->end = t->open[--t->count].layer;
        return;
    }
    at->winding += way * role.facing;
    if (at->winding != 0 && role.facing != 0) return;
    memmove(at, at + 1, (later - 1) * sizeof *at);
    t->count--;
}

/* The solid angle of a triangle of unit vectors, in whole spheres (Van Oosterom and Strackee,
 * 1983). Measuring from the third corner's antipode keeps it accurate where it jumps. */
static double sphere_share(vec3 a, vec3 b, vec3 c)
{
    const vec3 off_a = add(a, c), off_b = add(b, c);
    return atan2(dot(cross(off_a, off_b), c), dot(off_a, off_b)) / (2 * PI);
}

static vec3 bearing(const triangle_mesh *mesh, vec3 point, uint32_t vertex)
{
    return unit_or(sub(centred_vertex(mesh, vertex), point), vec3_of(0, 0, 1));
}

double crm_triangle_winding(const triangle_mesh *mesh, uint32_t triangle, vec3 point)
{
    const uint32_t *c = mesh->triangles[triangle].corners;
    return sphere_share(bearing(mesh, point, c[0]), bearing(mesh, point, c[1]),
                        bearing(mesh, point, c[2]));
}

/* The generalised winding number (Jacobson, Kavan and Sorkine-Hornung, 2013), as it is defined. */
static double full_winding(const triangle_mesh *mesh, vec3 point)
{
    double winding = 0;
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        const bool is_sheet = mesh->layers && mesh->layers[i] == CAROM_NO_INDEX;
        if (mesh->roles[i].spare) continue;
        if (mesh->roles[i].facing == 0 && mesh->roles[i].borders_crack && !is_sheet) return 1;
        winding += mesh->roles[i].facing * crm_triangle_winding(mesh, i, point);
    }
    return winding;
}

/* A curtain from the rims, running away against the ray, closes the mesh without meeting the ray.
 * So the crossings and the curtain give the same number, at the cost of the rims alone. */
static double curtain_winding(const triangle_mesh *mesh, vec3 point, vec3 direction)
{
    double winding = 0;
    for (size_t i = 0; i < mesh->rims.count; i++) {
        const rim_edge rim = mesh->rims.items[i];
        winding += sphere_share(bearing(mesh, point, rim.from), bearing(mesh, point, rim.to),
                                negated(direction));
    }
    return winding;
}

bool crm_judge_by_ray(const triangle_mesh *mesh, vec3 point, int attempt, const parity_scope *scope,
                      bool *inside)
{
    tally t = {.mesh = mesh};
    bool in_void = false;
    *inside = false;
    while (t.end != CAROM_NO_INDEX) {
        t = (tally){.mesh = mesh, .begin = t.end, .end = CAROM_NO_INDEX};
        if (!crm_cast_parity_ray(mesh, point, attempt, scope, count_crossing, &t)) return false;
        for (size_t i = 0; i < t.count; i++) {
            const bool is_void = t.open[i].layer % 2;
            if (*inside && !is_void) return true;
            *inside = !is_void;
            in_void |= is_void;
        }
    }
    if (*inside || in_void) return true;
    *inside =
        t.cycles != 0 ||
        (!scope->boxes && fabs((double)t.weighted +
                               curtain_winding(mesh, point, crm_parity_direction(attempt))) >= 0.5);
    return true;
}

bool crm_mesh_contains(const triangle_mesh *mesh, vec3 point)
{
    const aabb bounds = mesh->shape.bounds;
    const vec3 beyond = highest(sub(sub(bounds.lower, mesh->shape.centre), point),
                                sub(point, sub(bounds.upper, mesh->shape.centre)));
    if (!mesh->info.solid || largest(beyond) > 0) return false;

    /* The cracks of a union's boundary are so fine that a point which stays in doubt is on it. */
    const bool is_boundary = mesh->sources;
    bool inside = false;
    for (int attempt = 0; attempt < (is_boundary ? RAY_ATTEMPTS / 4 : RAY_ATTEMPTS); attempt++)
        if (crm_judge_by_ray(mesh, point, attempt, &(parity_scope){.skipped = CAROM_NO_INDEX},
                             &inside))
            return inside;
    return is_boundary || fabs(full_winding(mesh, point)) >= 0.5;
}
