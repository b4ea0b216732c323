/* Finds the shells that are cavities in others. */
#include "base/parallel.h"
#include "shape/mesh/build/shells.h"
#include "shape/mesh/probe/inside.h"

/* A part of the radius: how far off a face its shell is tested. */
static const double OFF_FACE = 0x1p-36;

enum { SHELLS_PER_REPORT = 256 };

/* What the latest ray has found of one shell. */
typedef struct sighting {
    int32_t winding;
    bool crossed;
    bool emptied; /* The ray starts in one of its voids. */
} sighting;

typedef struct nesting {
    carom_context *context;
    const triangle_mesh *mesh;
    shell_list *shells;

    sighting *sightings;
    uint32_t *crossed, crossed_count;

    keyed *by_volume;
    uint32_t *slot_shells;      /* NULL until `touching` is first needed. */
    carom_index_pairs touching; /* Sorted pairs of shells, the lower first. */
} nesting;

static void count_crossing(void *data, uint32_t triangle, int way)
{
    nesting *n = data;
    sighting *seen = &n->sightings[n->mesh->shells[triangle]];
    if (!seen->crossed) n->crossed[n->crossed_count++] = n->mesh->shells[triangle];
    seen->crossed = true;
    seen->winding += way * n->mesh->roles[triangle].facing;
}

static void forget_crossings(nesting *n)
{
    while (n->crossed_count > 0) n->sightings[n->crossed[--n->crossed_count]] = (sighting){0};
}

/* Finds the winding of every other shell about a triangle's middle, or none if that is in doubt.
 * The point is lifted a little, since another shell may have a face in the same place. */
static void cast_from(nesting *n, uint32_t triangle)
{
    vec3 corners[3];
    centred_corners(n->mesh, triangle, corners);
    const vec3 point =
        along(combined(vec3_splat(1.0 / 3), corners),
              unit_or(area_vector(corners), vec3_of(0, 0, 1)), OFF_FACE * n->mesh->shape.radius);
    const parity_scope scope = {.skipped = n->mesh->shells[triangle]};
    for (int attempt = 0; attempt < RAY_ATTEMPTS; attempt++) {
        forget_crossings(n);
        if (crm_cast_parity_ray(n->mesh, point, attempt, &scope, count_crossing, n)) return;
    }
    forget_crossings(n);
}

static carom_index_pair in_order(uint32_t a, uint32_t b)
{
    return a < b ? (carom_index_pair){a, b} : (carom_index_pair){b, a};
}

static carom_status find_touching(nesting *n)
{
    if (n->slot_shells) return CAROM_OK;
    TRY(crm_label_slots(n->mesh, n->mesh->shells, &n->slot_shells));
    carom_index_pairs *pairs = &n->touching;
    TRY(crm_mesh_find_self_pairs(n->context, (self_pairing){n->mesh, n->slot_shells}, pairs));
    for (size_t i = 0; i < pairs->count; i++)
        pairs->items[i] =
            in_order(n->mesh->shells[pairs->items[i].a], n->mesh->shells[pairs->items[i].b]);
    return crm_sort_pairs(pairs);
}

static bool has_inside(const shell *s)
{
    return !s->one_sided && !s->open;
}

/* Between copies of one shell, the nearest before it in the file wins. */
static bool is_nearer(const shell *shells, uint32_t index, uint32_t a, uint32_t b)
{
    const double first = fabs(shells[a].volume), second = fabs(shells[b].volume);
    return first < second || (first == second && index - a < index - b);
}

/* A shell is a void of the smallest one that faces the other way and holds it wholly in its
 * material. The larger shells have been settled already, so an island in a void is material. */
static carom_status settle(nesting *n, uint32_t index)
{
    shell *shells = n->shells->items, *inner = &shells[index];
    if (!has_inside(inner) || inner->guessed) return CAROM_OK;
    cast_from(n, inner->widest_triangle);
    for (int voids = 1; voids >= 0; voids--) {
        for (uint32_t i = 0; i < n->crossed_count; i++) {
            const uint32_t other = n->crossed[i];
            const shell *outer = &shells[other];
            if (n->sightings[other].winding == 0 || n->sightings[other].emptied ||
                !has_inside(outer) || (outer->host != other) != voids ||
                fabs(outer->volume) <= fabs(inner->volume) ||
                (!voids && (outer->volume < 0) == (inner->volume < 0)))
                continue;
            TRY(find_touching(n));
            if (crm_has_pair(&n->touching, in_order(index, other))) continue;
            if (voids)
                n->sightings[outer->host].emptied = n->sightings[outer->host].crossed;
            else if (inner->host == index || is_nearer(shells, index, other, inner->host))
                inner->host = other;
        }
    }
    return CAROM_OK;
}

/* Shared edges are not self-intersections, yet a shell can leave its host through them. */
static void recall_leavers(nesting *n)
{
    for (size_t i = 0; i < n->shells->junctions.count; i++) {
        const uint32_t triangle = use_triangle(n->shells->junctions.items[i]);
        const uint32_t index = n->mesh->shells[triangle];
        shell *inner = &n->shells->items[index];
        if (inner->host == index) continue;
        cast_from(n, triangle);
        if (n->sightings[inner->host].winding == 0) inner->host = index;
    }
}

static carom_status settle_all(nesting *n)
{
    const size_t count = n->shells->count;
    TRY(ALLOCATE(n->crossed, count));
    TRY(ALLOCATE_ZEROED(n->sightings, count));
    TRY(ALLOCATE(n->by_volume, count));
    for (size_t i = 0; i < count; i++)
        n->by_volume[i] = (keyed){key_of_length(fabs(n->shells->items[i].volume)), i};
    TRY(crm_sort_keyed(n->by_volume, count));
    for (size_t i = 0; i < count; i++) {
        TRY(settle(n, (uint32_t)n->by_volume[count - 1 - i].value));
        if (i % SHELLS_PER_REPORT == 0)
            TRY(crm_report_progress(n->context, (double)i / (double)count));
    }
    recall_leavers(n);
    return CAROM_OK;
}

carom_status crm_find_voids(carom_context *context, const triangle_mesh *mesh, shell_list *shells)
{
    bool inward = false, outward = false;
    for (const shell *s = shells->items; s < shells->items + shells->count; s++) {
        inward |= has_inside(s) && s->volume < 0;
        outward |= has_inside(s) && s->volume > 0;
    }
    if (!inward || !outward) return CAROM_OK;

    nesting n = {.context = context, .mesh = mesh, .shells = shells};
    const carom_status status = settle_all(&n);
    carom_free(n.sightings);
    carom_free(n.crossed);
    carom_free(n.by_volume);
    carom_free(n.slot_shells);
    carom_free(n.touching.items);
    return status;
}
