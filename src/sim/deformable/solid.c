#include "sim/deformable/solid.h"

/* A few light nodes beside slivers would set the substep for all. They are lent mass: at most this
 * part of the whole, and only until their squared rate is this many times the mean. */
static const double LENT_MASS = 0.01, OUTLYING = 3;

/* A part of the smallest edge: the displacement by which a stiffness is felt. */
static const double PROBE = 1e-5;

enum { BISECTIONS = 40, POWER_ITERATIONS = 48 };

carom_status crm_check_elasticity(double young_modulus, double poisson_ratio)
{
    if (!(young_modulus >= CAROM_MIN_SIZE && young_modulus <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT,
                    "the young_modulus is %g, but must be more than 0 and finite", young_modulus);
    if (poisson_ratio >= 0 && poisson_ratio < 0.5) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the poisson_ratio is %g, but must be from 0 to under 0.5",
                poisson_ratio);
}

void crm_soft_solid_free(soft_solid *solid)
{
    if (!solid) return;
    void *const arrays[] = {solid->tetrahedra.items,
                            solid->hanging.items,
                            solid->bundles,
                            solid->rest_volumes,
                            solid->nodes,
                            solid->loads,
                            solid};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) carom_free(arrays[i]);
}

static void place_nodes(const soft_body *body, const vec3 *points)
{
    const soft_solid *solid = body->solid;
    for (uint32_t i = 0; i < body->nodes; i++) solid->nodes[i].place = points[i];
    for (size_t i = 0; i < solid->hanging.count; i++) {
        const hanging_node *own = &solid->hanging.items[i];
        const vec3 first = points[own->vertices[0]];
        solid->nodes[body->nodes + i].place =
            along(along(first, sub(points[own->vertices[1]], first), own->weights[1]),
                  sub(points[own->vertices[2]], first), own->weights[2]);
    }
}

static void hand_over_loads(const soft_body *body)
{
    const soft_solid *solid = body->solid;
    for (size_t i = 0; i < solid->hanging.count; i++)
        for (int k = 0; k < 3; k++) {
            const hanging_node *own = &solid->hanging.items[i];
            node_load *vertex = &solid->loads[own->vertices[k]];
            vertex->force =
                along(vertex->force, solid->loads[body->nodes + i].force, own->weights[k]);
        }
}

static void measure_volumes(const soft_body *body, const vec3 *points)
{
    place_nodes(body, points);
    memset(body->solid->loads, 0, body->solid->node_count * sizeof *body->solid->loads);
    ACTIVE_KERNEL(crm_gather_volumes)(body->solid);
}

static double volume_ratio(const soft_solid *solid, size_t node)
{
    return solid->rest_volumes[node] > 0 ? solid->loads[node].volume / solid->rest_volumes[node]
                                         : 1;
}

double crm_load_solid(const soft_body *body, const vec3 *points, damper pull, double *lags)
{
    const soft_solid *solid = body->solid;
    double *ratios = lags + solid->bundle_count * BUNDLE_LAGS;
    measure_volumes(body, points);
    for (size_t i = 0; i < solid->node_count; i++) {
        const double ratio = volume_ratio(solid, i), lead = ratio - ratios[i];
        solid->nodes[i].pressure = solid->lambda * (ratio - 1 + pull.stiffness * lead);
        ratios[i] += pull.following * lead;
    }
    const double stiffening = ACTIVE_KERNEL(crm_gather_forces)(solid, pull, lags);
    hand_over_loads(body);
    return stiffening;
}

static void edges_in(const soft_solid *solid, const tetrahedron_bundle *own, unsigned lane,
                     vec3 edges[3])
{
    for (int k = 0; k < 3; k++)
        edges[k] = sub(solid->nodes[own->corners[k + 1][lane]].place,
                       solid->nodes[own->corners[0][lane]].place);
}

static double gram_entry(const vec3 vectors[3], int entry)
{
    return dot(vectors[entry % 3], vectors[entry < XY ? entry : (entry + 1) % 3]);
}

void crm_relax_solid(const soft_body *body, const vec3 *points, double *lags)
{
    const soft_solid *solid = body->solid;
    measure_volumes(body, points);
    for (size_t i = 0; i < solid->bundle_count; i++, lags += BUNDLE_LAGS)
        for (unsigned lane = 0; lane < BLOCK; lane++) {
            vec3 edges[3];
            edges_in(solid, &solid->bundles[i], lane, edges);
            for (int e = 0; e < ENTRIES; e++) lags[(size_t)e * BLOCK + lane] = gram_entry(edges, e);
        }
    for (size_t i = 0; i < solid->node_count; i++) lags[i] = volume_ratio(solid, i);
}

static double energy_at_nodes(const soft_solid *solid)
{
    double energy = 0;
    for (size_t i = 0; i < solid->tetrahedra.count; i++) {
        const tetrahedron_bundle *own = &solid->bundles[i / BLOCK];
        const unsigned lane = i % BLOCK;
        vec3 edges[3];
        edges_in(solid, own, lane, edges);
        double invariant = 0;
        for (int e = 0; e < ENTRIES; e++)
            invariant += (e < XY ? 1 : 2) * own->inverse_metric[e][lane] * gram_entry(edges, e);
        const double ratio = dot(edges[0], cross(edges[1], edges[2])) / (6 * own->volume[lane]),
                     floored = scalar_max(ratio, CRUSHED), below = ratio / floored - 1;
        energy += own->volume[lane] * solid->mu *
                  ((invariant - 3) / 2 - log(floored) - below + below * below / 2);
    }
    for (size_t i = 0; i < solid->node_count; i++) {
        const double swelling = volume_ratio(solid, i) - 1;
        energy += solid->rest_volumes[i] / 4 * solid->lambda * swelling * swelling / 2;
    }
    return energy;
}

/* Several threads may read one simulation, so this has scratch of its own. */
carom_status crm_add_solid_energy(const soft_body *body, double *energy)
{
    soft_solid solid = *body->solid;
    soft_body copy = *body;
    copy.solid = &solid;
    TRY(ALLOCATE_ZEROED(solid.nodes, solid.node_count));
    const carom_status status = ALLOCATE(solid.loads, solid.node_count);
    if (status == CAROM_OK) {
        measure_volumes(&copy, body->positions);
        *energy += energy_at_nodes(&solid);
    }
    carom_free(solid.nodes);
    carom_free(solid.loads);
    return status;
}

/* Also adds to each corner's load: its share of the volume in x, and of the stiffness in y. */
static carom_status fill_lane(const soft_body *body, size_t index, tetrahedron_bundle *own,
                              unsigned lane, double *shortest)
{
    soft_solid *solid = body->solid;
    for (int k = 0; k < 4; k++) {
        const uint32_t node = solid->tetrahedra.items[index].corners[k];
        own->corners[k][lane] = node < body->nodes ? body->twins[node] : node;
    }
    vec3 edges[3], gradients[4];
    edges_in(solid, own, lane, edges);
    const double six = dot(edges[0], cross(edges[1], edges[2]));
    gradients[3] = vec3_splat(0);
    for (int k = 0; k < 3; k++) {
        gradients[k] = scaled(cross(edges[(k + 1) % 3], edges[(k + 2) % 3]), 1 / six);
        gradients[3] = sub(gradients[3], gradients[k]);
        *shortest = scalar_min(*shortest, 1 / norm(gradients[k]));
    }
    if (!(six > 0 && *shortest > TINY_SCALE))
        return FAIL(CAROM_INVALID_INPUT, "tetrahedron %zu is flat", index);
    own->volume[lane] = six / 6;
    for (int e = 0; e < ENTRIES; e++) own->inverse_metric[e][lane] = gram_entry(gradients, e);
    if (lane >= own->count) return CAROM_OK;
    solid->volume += six / 6;
    for (int k = 0; k < 4; k++) {
        const uint32_t node = own->corners[(k + 1) % 4][lane];
        solid->rest_volumes[node] += six / 6;
        solid->loads[node].force =
            add(solid->loads[node].force, vec3_of(six / 24, six / 6 * squared(gradients[k]), 0));
    }
    return CAROM_OK;
}

static double volume_lent(const soft_body *body, double most_rate)
{
    double lent = 0;
    for (uint32_t i = 0; i < body->nodes; i++) {
        const vec3 own = body->solid->loads[i].force;
        lent += scalar_max(own.y / most_rate - own.x, 0);
    }
    return lent;
}

static void spread_mass(soft_body *body)
{
    const soft_solid *solid = body->solid;
    hand_over_loads(body);
    double mean = 0;
    for (uint32_t i = 0; i < body->nodes; i++) mean += solid->loads[i].force.y / solid->volume;
    double low = OUTLYING * mean, high = mean / LENT_MASS;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = sqrt(low * high);
        *(volume_lent(body, middle) > LENT_MASS * solid->volume ? &low : &high) = middle;
    }
    const double density = body->material.mass / (solid->volume + volume_lent(body, high));
    for (uint32_t i = 0; i < body->nodes; i++)
        body->masses[i] =
            density * scalar_max(solid->loads[i].force.x, solid->loads[i].force.y / high);
}

/* The highest angular frequency at rest, by power iteration. */
static void find_rate(soft_body *body, double probe, vec3 *points, double *lags)
{
    const node_load *loads = body->solid->loads;
    uint32_t noise = 1;
    for (uint32_t i = 0; i < body->nodes; i++) {
        double xyz[3];
        for (int k = 0; k < 3; k++) xyz[k] = (noise = noise * 1664525 + 1013904223) * 0x1p-31 - 1;
        points[i] =
            along(sub(body->rest[i], body->rest[0]), vec3_of(xyz[0], xyz[1], xyz[2]), probe);
    }
    for (int round = 0; round < POWER_ITERATIONS; round++) {
        (void)crm_load_solid(body, points, (damper){0}, lags);
        double moved = 0, pulled = 0, largest_pull = TINY_DIVISOR;
        for (uint32_t i = 0; i < body->nodes; i++) {
            if (body->masses[i] == 0) continue;
            const vec3 pull = scaled(loads[i].force, 1 / body->masses[i]);
            moved += body->masses[i] * squared(sub(points[i], sub(body->rest[i], body->rest[0])));
            pulled += body->masses[i] * squared(pull);
            largest_pull = scalar_max(largest_pull, norm(pull));
        }
        body->stretch_rate = sqrt(sqrt(pulled / (moved + TINY_DIVISOR)));
        for (uint32_t i = 0; i < body->nodes; i++)
            points[i] = along(sub(body->rest[i], body->rest[0]), loads[i].force,
                              body->masses[i] > 0 ? probe / largest_pull / body->masses[i] : 0);
    }
}

carom_status crm_build_solid(soft_body *body)
{
    soft_solid *solid = body->solid;
    const double ratio = solid->poisson_ratio;
    solid->mu = solid->young_modulus / (2 * (1 + ratio));
    solid->lambda = 2 * solid->mu * ratio / (1 - 2 * ratio);
    solid->node_count = body->nodes + solid->hanging.count;
    solid->bundle_count = (solid->tetrahedra.count + BLOCK - 1) / BLOCK;
    TRY(ALLOCATE(solid->bundles, solid->bundle_count));
    TRY(ALLOCATE_ZEROED(solid->rest_volumes, solid->node_count));
    TRY(ALLOCATE_ZEROED(solid->nodes, solid->node_count));
    TRY(ALLOCATE_ZEROED(solid->loads, solid->node_count));
    for (size_t i = 0; i < 3 * solid->hanging.count; i++) {
        uint32_t *vertex = &solid->hanging.items[i / 3].vertices[i % 3];
        *vertex = body->twins[*vertex];
    }
    place_nodes(body, body->rest);
    double shortest = INFINITY;
    for (size_t i = 0; i < solid->bundle_count * BLOCK; i++) {
        tetrahedron_bundle *own = &solid->bundles[i / BLOCK];
        const size_t first = i - i % BLOCK, left = solid->tetrahedra.count - first;
        own->count = left < BLOCK ? (uint32_t)left : BLOCK;
        TRY(fill_lane(body, i % BLOCK < left ? i : first, own, i % BLOCK, &shortest));
    }
    spread_mass(body);
    body->lag_count = lags_of_solid(solid);
    vec3 *points = NULL;
    TRY(ALLOCATE_ZEROED(body->lags, body->lag_count));
    TRY(ALLOCATE(points, body->nodes));
    find_rate(body, PROBE * shortest, points, body->lags);
    carom_free(points);
    body->wave_speed = sqrt(solid->young_modulus * solid->volume / body->material.mass);
    return CAROM_OK;
}
