/* Finds the shells that are cavities in others. */
#include "base/sort.h"
#include "shape/mesh_inside.h"
#include "shape/mesh_shells.h"

typedef struct nesting {
    carom_context *context;
    const triangle_mesh *mesh;
    const shell_list *shells;

    /* The shells that one ray has crossed, and the net number of times for every shell. */
    uint32_t *crossed, crossed_count;
    int32_t *windings;
    bool *is_crossed;

    keyed *by_volume;
    carom_index_pairs touching; /* Pairs of shells, both ways round; found on first need. */
    bool knows_touching;
} nesting;

static void count_crossing(void *data, uint32_t triangle, int way)
{
    nesting *n = data;
    const uint32_t index = n->mesh->shells[triangle];
    if (!n->is_crossed[index]) n->crossed[n->crossed_count++] = index;
    n->is_crossed[index] = true;
    n->windings[index] += way * n->mesh->roles[triangle].facing;
}

static void forget_crossings(nesting *n)
{
    for (; n->crossed_count > 0; n->crossed_count--) {
        n->is_crossed[n->crossed[n->crossed_count - 1]] = false;
        n->windings[n->crossed[n->crossed_count - 1]] = 0;
    }
}

/* Leaves the winding of every other shell about a point of this one, or none if that is in doubt.
 */
static void cast_from(nesting *n, uint32_t index)
{
    vec3 corners[3];
    centred_corners(n->mesh, n->shells->items[index].widest_triangle, corners);
    const vec3 point = combined(vec3_splat(1.0 / 3), corners);
    for (int attempt = 0; attempt < RAY_ATTEMPTS; attempt++) {
        forget_crossings(n);
        if (crm_cast_parity_ray(n->mesh, point, attempt, index, count_crossing, n)) return;
    }
    forget_crossings(n);
}

static carom_status find_touching(nesting *n)
{
    if (n->knows_touching) return CAROM_OK;
    n->knows_touching = true;
    carom_index_pairs *pairs = &n->touching;
    TRY(carom_mesh_self_intersections(n->context, &n->mesh->shape, pairs));
    const size_t count = pairs->count;
    TRY(LIST_RESERVE(pairs, count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = n->mesh->shells[pairs->items[i].a],
                       b = n->mesh->shells[pairs->items[i].b];
        pairs->items[i] = (carom_index_pair){a, b};
        pairs->items[pairs->count++] = (carom_index_pair){b, a};
    }
    return crm_sort_pairs(pairs);
}

/* A shell is a void if it lies in material, wholly within a shell that faces the other way. The
 * larger shells have been settled already, so an island in a void is material again. */
static carom_status settle(nesting *n, uint32_t index, uint32_t *hosts)
{
    const shell *shells = n->shells->items, *inner = &shells[index];
    if (inner->one_sided) return CAROM_OK;
    cast_from(n, index);
    int layers = 0;
    uint32_t host = index;
    for (uint32_t i = 0; i < n->crossed_count; i++) {
        const uint32_t other = n->crossed[i];
        const shell *outer = &shells[other];
        if (n->windings[other] == 0 || outer->one_sided ||
            fabs(outer->volume) <= fabs(inner->volume))
            continue;
        TRY(find_touching(n));
        if (crm_has_pair(&n->touching, (carom_index_pair){index, other})) continue;
        layers += hosts[other] == other ? 1 : -1;
        const bool nearer = host == index || fabs(outer->volume) < fabs(shells[host].volume);
        if (hosts[other] == other && (outer->volume < 0) != (inner->volume < 0) && nearer)
            host = other;
    }
    if (layers > 0) hosts[index] = host;
    return CAROM_OK;
}

static carom_status settle_all(nesting *n, uint32_t *hosts)
{
    const size_t count = n->shells->count;
    TRY(ALLOCATE(n->crossed, count));
    TRY(ALLOCATE_ZEROED(n->windings, count));
    TRY(ALLOCATE_ZEROED(n->is_crossed, count));
    TRY(ALLOCATE(n->by_volume, count));
    for (size_t i = 0; i < count; i++)
        n->by_volume[i] = (keyed){key_of_length(fabs(n->shells->items[i].volume)), i};
    TRY(crm_sort_keyed(n->by_volume, count));
    for (size_t i = count; i-- > 0;) TRY(settle(n, (uint32_t)n->by_volume[i].value, hosts));
    return CAROM_OK;
}

carom_status crm_find_voids(carom_context *context, const triangle_mesh *mesh,
                            const shell_list *shells, uint32_t *hosts)
{
    size_t inward = 0;
    for (uint32_t i = 0; i < shells->count; i++) {
        hosts[i] = i;
        inward += shells->items[i].volume < 0;
    }
    if (!shells->watertight || inward == 0 || inward == shells->count) return CAROM_OK;

    nesting n = {.context = context, .mesh = mesh, .shells = shells};
    const carom_status status = settle_all(&n, hosts);
    carom_free(n.crossed);
    carom_free(n.windings);
    carom_free(n.is_crossed);
    carom_free(n.by_volume);
    carom_free(n.touching.items);
    return status;
}
