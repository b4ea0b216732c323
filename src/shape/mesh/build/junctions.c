/* Patches that meet at junctions form *clusters*, which divide space into *cells*.
 *
 * If a cluster's triangles face so as to give each cell one winding number, and none a negative
 * one, they are believed. Otherwise each patch is turned to face the cell that is fewer patches
 * from the outside. Of all ways to turn them, that gives every cell its highest winding number, so
 * whatever is enclosed is material. */
#include "shape/mesh/build/junctions.h"

/* Rises from 0 to 4 in one turn, at half to all of the angle's rate. */
static double turn_measure(double x, double y)
{
    const double sum = fabs(x) + fabs(y), sine = sum > 0 ? y / sum : 0;
    return x < 0 ? 2 - sine : y < 0 ? 4 + sine : sine + 0.0;
}

static bool is_gap(edge_use before, edge_use after, double offset)
{
    double turns[2];
    memcpy(&turns[0], &before.key, sizeof turns[0]);
    memcpy(&turns[1], &after.key, sizeof turns[1]);
    return turns[1] + offset - turns[0] > FOLD_ANGLE;
}

/* Triangles that lie on each other are ordered as if each patch had sunk into its material, the
 * later ones further. All their edges then agree, and parts that touch do not overlap. */
static carom_status sort_around(const junctions *j, edge_use *uses, size_t count)
{
    const uint64_t edge = uses[0].key;
    const vec3 span = scaled(use_span(j->mesh, uses[0]), use_descends(uses[0]) ? -1 : 1);
    vec3 axes[3];
    frame_around(unit_or(span, vec3_of(0, 0, 1)), axes);
    for (size_t i = 0; i < count; i++) {
        const vec3 way = crm_way_in(j->mesh, uses[i]);
        uses[i].key = key_of_length(turn_measure(dot(way, axes[0]), dot(way, axes[1])));
    }
    TRY(crm_sort_keyed(uses, count));

    size_t wrapped = count; /* From here on, they lie on the first. */
    if (!is_gap(uses[count - 1], uses[0], 4))
        for (wrapped--; wrapped > 0 && !is_gap(uses[wrapped - 1], uses[wrapped], 0);) wrapped--;
    edge_use before = uses[0];
    for (size_t i = 0, bundle = 0; i < count; i++) {
        bundle = i < wrapped ? bundle + is_gap(before, uses[i], 0) : 0;
        before = uses[i];
        const uint32_t patch = j->mesh->shells[use_triangle(uses[i])];
        uses[i].key = ends_material(j, uses[i]) ? pair_key(2 * (uint32_t)bundle, ~patch)
                                                : pair_key(2 * (uint32_t)bundle + 1, patch);
    }
    TRY(crm_sort_keyed(uses, count));
    for (size_t i = 0; i < count; i++) uses[i].key = edge;
    return CAROM_OK;
}

carom_status crm_sort_around_edges(const junctions *j)
{
    FOR_EACH_EDGE (uses, run, j->uses) TRY(sort_around(j, uses, run));
    return CAROM_OK;
}

typedef struct cluster {
    double volume;
    uint32_t outside;  /* The cell around it. */
    bool contradicted; /* Its facing cannot be believed. */
    bool tangled;      /* It is open, or crosses itself between edges, so it has no true cells. */
} cluster;

/* A *side* is twice a patch for its front, and one more for its back. The lowest side of a cell
 * names it, and holds what is known of it. */
typedef struct side {
    double volume;
    uint32_t next;  /* In the same cell; 0 after the last. */
    uint32_t depth; /* One more than the patches between it and the outside; 0 until reached. */
    int32_t winding;
} side;

typedef struct cell_map {
    const junctions *junctions;
    uint32_t patch_count;
    disjoint_sets in_cluster, in_cell; /* Of patches, and of sides. */
    cluster *clusters;
    side *sides;
    uint32_t *queue;
    uint32_t *in_doubt; /* For crm_find_cycles(). */
} cell_map;

static uint32_t patch_of(const cell_map *m, edge_use use)
{
    return m->junctions->mesh->shells[use_triangle(use)];
}

static cluster *cluster_of(const cell_map *m, uint32_t patch)
{
    return &m->clusters[sets_find(m->in_cluster, patch).root];
}

static uint32_t cell_of(const cell_map *m, uint32_t of_side)
{
    return sets_find(m->in_cell, of_side).root;
}

/* Of the cone from the mesh's centre, so that those of different patches can be added. */
static double cone_volume(const cell_map *m, uint32_t patch)
{
    const shell *s = &m->junctions->patches->items[patch];
    return s->volume + dot(s->opening, s->anchor) / 3;
}

/* A cluster that is wholly inside out is as good as any. */
static void find_clusters(const cell_map *m)
{
    const edge_uses *uses = m->junctions->uses;
    for (size_t i = 1; i < uses->count; i++)
        if (uses->items[i].key == uses->items[i - 1].key)
            sets_join(m->in_cluster, patch_of(m, uses->items[i]), patch_of(m, uses->items[i - 1]),
                      false);
    for (uint32_t i = 0; i < m->patch_count; i++) cluster_of(m, i)->volume += cone_volume(m, i);
    for (uint32_t i = 0; i < m->patch_count; i++)
        m->junctions->turns[i] = (int8_t)(cluster_of(m, i)->volume < 0 ? -1 : 1);
}

static void find_cells(const cell_map *m)
{
    const junctions *j = m->junctions;
    FOR_EACH_EDGE (uses, run, j->uses) {
        for (size_t i = 0; i < run; i++) {
            const edge_use use = uses[i], next = uses[(i + 1) % run];
            sets_join(m->in_cell, 2 * patch_of(m, use) + !ends_material(j, use),
                      2 * patch_of(m, next) + ends_material(j, next), false);
        }
    }
    for (uint32_t i = 0; i < 2 * m->patch_count; i++) {
        side *cell = &m->sides[cell_of(m, i)];
        const int outwards = i % 2 ? j->turns[i / 2] : -j->turns[i / 2];
        cell->volume += outwards * cone_volume(m, i / 2);
        if (cell == &m->sides[i]) continue;
        m->sides[i].next = cell->next;
        cell->next = i;
    }
    /* Seen from within, the outside has a negative volume. */
    for (uint32_t i = 0; i < 2 * m->patch_count; i++) {
        cluster *around = cluster_of(m, i / 2);
        const bool first = i % 2 == 0 && around == &m->clusters[i / 2];
        if (first || m->sides[cell_of(m, i)].volume < m->sides[around->outside].volume)
            around->outside = cell_of(m, i);
    }
}

/* Goes through a cluster's cells from the outside in. */
static void sound(const cell_map *m, cluster *around)
{
    size_t queued = 0;
    m->queue[queued++] = around->outside;
    m->sides[around->outside].depth = 1;
    for (size_t i = 0; i < queued; i++) {
        const side *cell = &m->sides[m->queue[i]];
        uint32_t wall = m->queue[i];
        do {
            side *beyond = &m->sides[cell_of(m, wall ^ 1)];
            const int32_t winding = cell->winding + (wall % 2 ? -1 : 1);
            if (beyond->depth == 0) {
                beyond->depth = cell->depth + 1;
                beyond->winding = winding;
                m->queue[queued++] = cell_of(m, wall ^ 1);
            }
            around->contradicted |= winding < 0 || winding != beyond->winding;
            around->tangled |= beyond->depth == cell->depth;
            wall = m->sides[wall].next;
        } while (wall != 0);
    }
}

static carom_status turn_patches(cell_map *m)
{
    const junctions *j = m->junctions;
    TRY(sets_create(&m->in_cluster, m->patch_count));
    TRY(sets_create(&m->in_cell, 2 * m->patch_count));
    TRY(ALLOCATE_ZEROED(m->clusters, m->patch_count));
    TRY(ALLOCATE_ZEROED(m->sides, 2 * (size_t)m->patch_count));
    TRY(ALLOCATE(m->queue, 2 * (size_t)m->patch_count));
    find_clusters(m);
    TRY(crm_sort_around_edges(j));
    find_cells(m);
    TRY(ALLOCATE(m->in_doubt, m->patch_count));
    for (uint32_t i = 0; i < m->patch_count; i++) {
        cluster *around = cluster_of(m, i);
        if (around == &m->clusters[i]) sound(m, around);
        m->in_doubt[i] = around->contradicted ? (uint32_t)(around - m->clusters) : CAROM_NO_INDEX;
        if (!around->contradicted) continue;
        TRY(LIST_PUSH(&j->patches->guessed, j->patches->items[i].widest_triangle));
        if (!around->tangled &&
            m->sides[cell_of(m, 2 * i)].depth > m->sides[cell_of(m, 2 * i + 1)].depth)
            j->turns[i] = (int8_t)-j->turns[i];
    }
    return j->patches->guessed.count > 0 ? crm_find_cycles(j, m->in_doubt, m->in_cell) : CAROM_OK;
}

carom_status crm_turn_patches(const junctions *j)
{
    cell_map m = {.junctions = j, .patch_count = (uint32_t)j->patches->count};
    const carom_status status = turn_patches(&m);
    carom_free(m.in_cluster.links);
    carom_free(m.in_cell.links);
    carom_free(m.clusters);
    carom_free(m.sides);
    carom_free(m.queue);
    carom_free(m.in_doubt);
    return status;
}
