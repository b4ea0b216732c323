/* Copies a caller's arrays into a mesh, checking them and merging vertices that are equal. */
#include "base/view.h"
#include "shape/mesh/mesh.h"

/* Vertices are hashed this far ahead of their use, which hides the table's cache misses. */
enum { LOOKAHEAD = 32 };

typedef struct welder {
    uint32_t *welded; /* For each given vertex, its new index; CAROM_NO_INDEX if it is unused. */
    uint32_t *table;  /* Open addressing; holds new indices. */
    size_t table_size;
    vec3 *points;
    uint32_t point_count;
} welder;

static carom_status read_triangles(triangle_mesh *mesh, const mesh_arrays *arrays, uint32_t *welded)
{
    const mesh_arrays given = *arrays;
    /* A mirror would turn the triangles to face the other way. */
    const bool mirrored = (given.scale.x < 0) ^ (given.scale.y < 0) ^ (given.scale.z < 0);
    for (size_t i = 0; i < given.triangle_count; i++) {
        double corners[3];
        view_read(given.triangles, i, 3, corners);
        for (int k = 0; k < 3; k++) {
            if (corners[k] < 0 || corners[k] >= (double)(int64_t)given.vertex_count)
                return FAIL(CAROM_INVALID_INPUT,
                            "triangle %zu uses vertex %.0f, but there are only %zu vertices", i,
                            corners[k], given.vertex_count);
            mesh->triangles[i].corners[mirrored && k ? 3 - k : k] = (uint32_t)corners[k];
            welded[(uint32_t)corners[k]] = 0;
        }
    }
    return CAROM_OK;
}

static uint64_t mixed(uint64_t hash, double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    hash = (hash ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static size_t home_of(const welder *w, vec3 point)
{
    return (size_t)((mixed(mixed(mixed(0, point.x), point.y), point.z) >> 32) * w->table_size >>
                    32);
}

static uint32_t find_or_add(welder *w, vec3 point, size_t slot)
{
    for (; w->table[slot] != CAROM_NO_INDEX; slot = slot + 1 < w->table_size ? slot + 1 : 0)
        if (vec3_equal(w->points[w->table[slot]], point)) return w->table[slot];
    w->points[w->point_count] = point;
    w->table[slot] = w->point_count;
    return w->point_count++;
}

static carom_status weld_some(welder *w, const mesh_arrays *arrays, size_t first, size_t count)
{
    vec3 points[LOOKAHEAD];
    size_t homes[LOOKAHEAD];
    for (size_t i = 0; i < count; i++) {
        double xyz[3];
        view_read(arrays->vertices, first + i, 3, xyz);
        /* Adding zero turns -0 into 0, so that equal points have equal bits. */
        points[i] = vec3_of(xyz[0] * arrays->scale.x + 0.0, xyz[1] * arrays->scale.y + 0.0,
                            xyz[2] * arrays->scale.z + 0.0);
        homes[i] = home_of(w, points[i]);
        __builtin_prefetch(&w->table[homes[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        if (w->welded[first + i] == CAROM_NO_INDEX) continue;
        if (!vec3_in_range(points[i]))
            return FAIL(CAROM_INVALID_INPUT, "vertex %zu is not finite, or is beyond %g", first + i,
                        CAROM_MAX_LENGTH);
        w->welded[first + i] = find_or_add(w, points[i], homes[i]);
    }
    return CAROM_OK;
}

static carom_status weld(welder *w, triangle_mesh *mesh, const mesh_arrays *arrays)
{
    const size_t given = arrays->vertex_count, corners = 3 * arrays->triangle_count;
    const size_t most = given < corners ? given : corners;
    w->table_size = 3 * most;
    TRY(ALLOCATE(mesh->triangles, arrays->triangle_count));
    TRY(ALLOCATE(w->points, most));
    TRY(ALLOCATE(w->welded, given));
    TRY(ALLOCATE(w->table, w->table_size));
    memset(w->welded, 0xff, given * sizeof *w->welded);
    memset(w->table, 0xff, w->table_size * sizeof *w->table);

    TRY(read_triangles(mesh, arrays, w->welded));
    for (size_t first = 0; first < given; first += LOOKAHEAD)
        TRY(weld_some(w, arrays, first, given - first < LOOKAHEAD ? given - first : LOOKAHEAD));
    for (size_t i = 0; i < arrays->triangle_count && w->point_count < given; i++)
        for (int k = 0; k < 3; k++)
            mesh->triangles[i].corners[k] = w->welded[mesh->triangles[i].corners[k]];

    mesh->info.triangles = (uint32_t)arrays->triangle_count;
    mesh->info.vertices = w->point_count;
    if (w->point_count == most) {
        mesh->vertices = w->points;
        w->points = NULL;
        return CAROM_OK;
    }
    TRY(ALLOCATE(mesh->vertices, w->point_count));
    memcpy(mesh->vertices, w->points, w->point_count * sizeof *w->points);
    return CAROM_OK;
}

carom_status crm_mesh_weld(triangle_mesh *mesh, const mesh_arrays *arrays)
{
    welder w = {0};
    const carom_status status = weld(&w, mesh, arrays);
    carom_free(w.table);
    carom_free(w.welded);
    carom_free(w.points);
    return status;
}
