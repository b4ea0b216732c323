/* The springs, hinges and masses of a deformable body. */
#include "base/sort.h"
#include "bounds/volumes/aabb.h"
#include "sim/deformable/solid.h"

/* In radians: a hinge that is flat at rest. And a part of its edge: a triangle too low to carry
 * one. */
static const double FLAT_ANGLE = 1e-6, LEAST_HEIGHT = 1e-4;

/* Cloth buckles within a triangle, where the mesh cannot show it. Without this it would lock. */
static const double CLOTH_GIVE = 0.08;

enum { COLOURS = 32 };

static double area_of(const soft_body *body, const uint32_t v[3])
{
    return norm(cross(sub(body->rest[v[1]], body->rest[v[0]]),
                      sub(body->rest[v[2]], body->rest[v[0]]))) /
           2;
}

/* An edge that is too short to divide by counts as a point, and gets no spring or hinge. */
static double length_of(const soft_body *body, uint32_t a, uint32_t b)
{
    const double length = norm(sub(body->rest[b], body->rest[a]));
    return length >= CAROM_MIN_SIZE ? length : 0;
}

soft_measures crm_measure_soft_body(const soft_body *body)
{
    soft_measures sums = {0};
    aabb bounds = aabb_empty();
    for (uint32_t i = 0; i < body->count; i++) bounds = aabb_with(bounds, body->rest[i]);
    for (size_t i = 0; i < body->element_counts[0]; i++) {
        const uint32_t *v = body->given[0] + 3 * i;
        sums.area += area_of(body, v);
        for (int k = 0; k < 3; k++) sums.scale += length_of(body, v[k], v[(k + 1) % 3]);
    }
    for (size_t i = 0; i < body->element_counts[1]; i++)
        sums.length += length_of(body, body->given[1][2 * i], body->given[1][2 * i + 1]);
    sums.size = scalar_max(largest(aabb_sides(bounds)), sums.area > 0 ? 0 : sums.length);
    const double edges = 3.0 * body->element_counts[0] + body->element_counts[1],
                 total = sums.scale + sums.length;
    sums.scale = total > 0 ? total / edges : sums.size >= CAROM_MIN_SIZE ? 0.01 * sums.size : 0.01;
    return sums;
}

/* A segment weighs as much as a strip of cloth one edge wide, and a particle as a square of that.
 */
static void spread_mass(soft_body *body)
{
    double total = 0;
    for (int kind = 0; kind < 3; kind++)
        for (size_t i = 0; i < body->element_counts[kind]; i++) {
            uint32_t v[3];
            for (int k = 0; k < 3; k++) v[k] = corner_of(body, kind, i, k < 3 - kind ? k : 0);
            const double square = body->scale * body->scale;
            const double own = kind == 0   ? area_of(body, v)
                               : kind == 1 ? body->scale * length_of(body, v[0], v[1])
                                           : square;
            const double share = scalar_max(own, LEAST_AREA * square);
            for (int k = 0; k < 3 - kind; k++) body->masses[v[k]] += share / (3 - kind);
            total += share;
        }
    for (uint32_t i = 0; i < body->count; i++) body->masses[i] *= body->material.mass / total;
}

static carom_status add_hinge(soft_body *body, hinge made)
{
    vec3 sum = vec3_splat(0);
    for (int k = 0; k < 4; k++)
        sum = along(sum, sub(body->rest[made.vertices[k]], body->rest[made.vertices[0]]),
                    made.weights[k]);
    made.angle = norm(sum) < FLAT_ANGLE ? 0 : norm(sum);
    return LIST_PUSH(&body->hinges, made);
}

/* Each apex counts by the inverse of its height, and the foot of that height against it. */
static carom_status join_faces(soft_body *body, uint32_t a, uint32_t b, const uint32_t apexes[2])
{
    const vec3 edge = sub(body->rest[b], body->rest[a]);
    hinge made = {.vertices = {a, b, apexes[0], apexes[1]}};
    double heights = 0;
    for (int i = 0; i < 2; i++) {
        const vec3 side = sub(body->rest[apexes[i]], body->rest[a]);
        const double foot = dot(side, edge) / squared(edge),
                     height = norm(along(side, edge, -foot));
        if (height <= LEAST_HEIGHT * norm(edge) || apexes[0] == apexes[1]) return CAROM_OK;
        made.weights[0] -= (1 - foot) / height;
        made.weights[1] -= foot / height;
        made.weights[2 + i] = 1 / height;
        heights += height;
    }
    made.stiffness = body->material.bending[0] * 2 * norm(edge) / heights;
    return add_hinge(body, made);
}

/* `sides` has room for three entries a triangle. */
static carom_status weave_cloth(soft_body *body, keyed *sides)
{
    size_t count = 0;
    for (size_t i = 0; i < 3 * (size_t)body->element_counts[0]; i++) {
        const uint32_t a = corner_of(body, 0, i / 3, (int)((i + 1) % 3)),
                       b = corner_of(body, 0, i / 3, (int)((i + 2) % 3));
        if (length_of(body, a, b) > 0)
            sides[count++] = (keyed){a < b ? pair_key(a, b) : pair_key(b, a),
                                     corner_of(body, 0, i / 3, (int)(i % 3))};
    }
    TRY(crm_sort_keyed(sides, count));
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        const uint32_t a = (uint32_t)(sides[begin].key >> 32), b = (uint32_t)sides[begin].key;
        const double length = length_of(body, a, b);
        double area = 0;
        for (; end < count && sides[end].key == sides[begin].key; end++) {
            area += area_of(body, (uint32_t[]){a, b, (uint32_t)sides[end].value});
            if (end > begin)
                TRY(join_faces(
                    body, a, b,
                    (uint32_t[]){(uint32_t)sides[end - 1].value, (uint32_t)sides[end].value}));
        }
        const double shape = scalar_clamp(area / (length * length), 0.05, 1e6);
        TRY(LIST_PUSH(&body->springs,
                      (spring){{a, b}, length, body->material.stretch[0] * shape, CLOTH_GIVE}));
    }
    return CAROM_OK;
}

/* `ends` has room for two entries a segment. */
static carom_status link_rods(soft_body *body, keyed *ends)
{
    size_t count = 0;
    for (size_t i = 0; i < body->element_counts[1]; i++) {
        const uint32_t a = corner_of(body, 1, i, 0), b = corner_of(body, 1, i, 1);
        const double length = length_of(body, a, b);
        if (length == 0) continue;
        TRY(LIST_PUSH(&body->springs,
                      (spring){{a, b}, length, body->material.stretch[1] / length, 0}));
        ends[count++] = (keyed){a, b};
        ends[count++] = (keyed){b, a};
    }
    TRY(crm_sort_keyed(ends, count));
    for (size_t i = 1; i < count; i++) {
        const uint32_t middle = (uint32_t)ends[i].key, a = (uint32_t)ends[i - 1].value,
                       b = (uint32_t)ends[i].value;
        if (ends[i - 1].key != middle || a == b) continue;
        const double before = length_of(body, a, middle), after = length_of(body, middle, b);
        TRY(add_hinge(body, (hinge){{middle, a, b, b},
                                    {-1 / before - 1 / after, 1 / before, 1 / after, 0},
                                    0,
                                    body->material.bending[1] * 2 / (before + after)}));
    }
    return CAROM_OK;
}

/* Sorts springs or hinges, which begin with their vertices, by a greedy colouring. */
static carom_status sort_by_colour(const soft_body *body, void *items, size_t count, size_t size,
                                   int corners, keyed *order)
{
    uint32_t *used = NULL;
    TRY(ALLOCATE_ZEROED(used, body->count));
    for (size_t i = 0; i < count; i++) {
        uint32_t v[4], taken = 0;
        memcpy(v, (char *)items + i * size, (size_t)corners * sizeof *v);
        for (int k = 0; k < corners; k++) taken |= used[v[k]];
        order[i] = (keyed){(uint64_t)__builtin_ctz(~taken | 1U << (COLOURS - 1)), i};
        for (int k = 0; k < corners; k++) used[v[k]] |= 1U << order[i].key;
    }
    carom_free(used);
    TRY(crm_sort_keyed(order, count));
    char *sorted = crm_allocate(count, size);
    if (!sorted) return CAROM_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        memcpy(sorted + i * size, (char *)items + order[i].value * size, size);
    if (count > 0) memcpy(items, sorted, count * size);
    carom_free(sorted);
    return CAROM_OK;
}

/* The frequency that nine in ten do not exceed. */
static carom_status usual_rate(keyed *squares, size_t count, double *rate)
{
    TRY(crm_sort_keyed(squares, count));
    *rate = 0;
    if (count > 0) memcpy(rate, &squares[9 * (count - 1) / 10].key, sizeof *rate);
    *rate = sqrt(*rate);
    return CAROM_OK;
}

static carom_status find_rates(soft_body *body, keyed *squares)
{
    for (size_t i = 0; i < body->springs.count; i++) {
        const spring *own = &body->springs.items[i];
        squares[i].key = key_of_length(
            own->stiffness * (1 / body->masses[own->ends[0]] + 1 / body->masses[own->ends[1]]));
    }
    TRY(usual_rate(squares, body->springs.count, &body->stretch_rate));
    for (size_t i = 0; i < body->hinges.count; i++) {
        const hinge *own = &body->hinges.items[i];
        double mobility = 0;
        for (int k = 0; k < 4; k++)
            mobility += own->weights[k] * own->weights[k] / body->masses[own->vertices[k]];
        squares[i].key = key_of_length(own->stiffness * mobility);
    }
    return usual_rate(squares, body->hinges.count, &body->hinge_rate);
}

static carom_status build_strands(soft_body *body, keyed *scratch)
{
    spread_mass(body);
    TRY(weave_cloth(body, scratch));
    TRY(link_rods(body, scratch));
    TRY(sort_by_colour(body, body->springs.items, body->springs.count, sizeof(spring), 2, scratch));
    TRY(sort_by_colour(body, body->hinges.items, body->hinges.count, sizeof(hinge), 4, scratch));
    body->lag_count = body->springs.count + body->hinges.count;
    TRY(ALLOCATE(body->lags, body->lag_count));
    const soft_measures own = crm_measure_soft_body(body);
    body->wave_speed =
        sqrt((own.area * body->material.stretch[0] + own.length * body->material.stretch[1]) /
             body->material.mass);
    return find_rates(body, scratch);
}

static carom_status build(soft_body *body, double step, keyed *scratch)
{
    TRY(crm_find_twins(body->rest, body->nodes, body->twins));
    body->scale = crm_measure_soft_body(body).scale;
    if (body->material.mass == 0) return CAROM_OK;
    TRY(body->solid ? crm_build_solid(body) : build_strands(body, scratch));
    if (body->lag_count > 0) crm_brace(body, step);
    crm_relax(body);
    return CAROM_OK;
}

carom_status crm_build_soft_model(soft_body *body, double step)
{
    TRY(ALLOCATE(body->twins, body->nodes));
    TRY(ALLOCATE_ZEROED(body->masses, body->nodes));
    keyed *scratch = NULL;
    TRY(ALLOCATE_ZEROED(scratch, body->nodes + 3 * (size_t)body->element_counts[0] +
                                     2 * (size_t)body->element_counts[1]));
    const carom_status status = build(body, step, scratch);
    carom_free(scratch);
    return status;
}
