/* Links the triangles around each vertex, and finds how far their normals spread. */
#include "shape/mesh/mesh.h"

/* A vertex with more triangles is taken to be sharp. */
enum { WIDEST_FAN = 32 };

/* Leaves a corner of each vertex in `entries`. */
static void link_corners(triangle_mesh *mesh, uint32_t *entries)
{
    memset(entries, 0xff, mesh->info.vertices * sizeof *entries);
    for (uint32_t corner = 0; corner < 3 * triangles_with_caps(mesh); corner++) {
        uint32_t *entry = &entries[corner_vertex(mesh, corner)];
        if (*entry == CAROM_NO_INDEX) *entry = mesh->fans[corner] = corner;
        mesh->fans[corner] = mesh->fans[*entry];
        mesh->fans[*entry] = corner;
    }
}

/* Zero for a triangle that has no area, or whose neighbours its vertices may not lead to. */
static void find_normals(triangle_mesh *mesh, float (*normals)[3])
{
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        triangle_role *role = &mesh->roles[i];
        vec3 corners[3];
        centred_corners(mesh, i, corners);
        const double sign = role->borders_crack || role->spare ? 0 : role->facing < 0 ? -1 : 1;
        const vec3 normal = scaled(unit_or(area_vector(corners), vec3_splat(0)), sign);
        for (int axis = 0; axis < 3; axis++) normals[i][axis] = (float)coordinate(normal, axis);
        role->spread = 0;
    }
}

/* For the edge after a corner. */
static void set_bend(triangle_role *role, uint32_t corner, unsigned bend)
{
    if (corner % 3 == 0) role->bend_0 = bend & SHARP_BEND;
    if (corner % 3 == 1) role->bend_1 = bend & SHARP_BEND;
    if (corner % 3 == 2) role->bend_2 = bend & SHARP_BEND;
}

/* Reaches halfway from one normal to the other, with room for rounding. */
static unsigned bend_between(float cosine)
{
    unsigned bend = 0;
    for (unsigned i = 0; i < SHARP_BEND; i++)
        bend += 1.02F * (1 - cosine) + 2e-5F > BENDS[i] * BENDS[i] * (1 + cosine);
    return bend;
}

typedef struct fan {
    uint32_t corners[WIDEST_FAN], afters[WIDEST_FAN], befores[WIDEST_FAN];
    float x[WIDEST_FAN], y[WIDEST_FAN], z[WIDEST_FAN];
    unsigned count;
} fan;

/* Returns false unless all of its triangles fit, and have normals. */
static bool read_fan(const triangle_mesh *mesh, uint32_t entry, float (*normals)[3], fan *made)
{
    made->count = 0;
    FOR_EACH_IN_FAN (corner, mesh, entry) {
        const float *own = normals[corner / 3];
        const unsigned at = made->count++;
        if (at == WIDEST_FAN || (own[0] == 0 && own[1] == 0 && own[2] == 0)) return false;
        made->corners[at] = corner;
        made->afters[at] = corner_vertex(mesh, corner_after(corner));
        made->befores[at] = corner_vertex(mesh, corner_after(corner_after(corner)));
        made->x[at] = own[0];
        made->y[at] = own[1];
        made->z[at] = own[2];
    }
    return true;
}

/* Every direction in which a vertex or one of its edges leads lies among the normals of its fan.
 * Returns false unless each edge has one triangle on either side. */
static bool measure_fan(triangle_mesh *mesh, const fan *own)
{
    float least = 1;
    for (unsigned i = 0; i < own->count; i++) {
        unsigned neighbours = 0;
        float across = 0;
        for (unsigned k = 0; k < own->count; k++) {
            const float cosine =
                own->x[i] * own->x[k] + own->y[i] * own->y[k] + own->z[i] * own->z[k];
            least = cosine < least ? cosine : least;
            across = own->befores[k] == own->afters[i] ? cosine : across;
            neighbours += own->befores[k] == own->afters[i];
        }
        if (neighbours != 1) return false;
        set_bend(&mesh->roles[own->corners[i] / 3], own->corners[i], bend_between(across));
    }
    /* Among unit vectors that are at most d apart, and no farther than this, any direction is
     * within 0.75 d of one of them. */
    const uint8_t spread =
        least < -0.4F ? UINT8_MAX : (uint8_t)(0.75F * sqrtf(2 - 2 * least) / SPREAD_UNIT + 1.5);
    for (unsigned i = 0; i < own->count; i++) {
        triangle_role *role = &mesh->roles[own->corners[i] / 3];
        if (spread > role->spread) role->spread = spread;
    }
    return true;
}

static void measure_fans(triangle_mesh *mesh, const uint32_t *entries, float (*normals)[3])
{
    for (const uint32_t *entry = entries; entry < entries + mesh->info.vertices; entry++) {
        fan own;
        if (*entry == CAROM_NO_INDEX ||
            (read_fan(mesh, *entry, normals, &own) && measure_fan(mesh, &own)))
            continue;
        FOR_EACH_IN_FAN (corner, mesh, *entry) mesh->roles[corner / 3].spread = UINT8_MAX;
    }
    for (uint32_t i = 0; i < triangles_with_caps(mesh); i++) {
        triangle_role *role = &mesh->roles[i];
        if (role->spread == UINT8_MAX) role->bend_0 = role->bend_1 = role->bend_2 = SHARP_BEND;
    }
}

carom_status crm_mesh_link_fans(triangle_mesh *mesh)
{
    uint32_t *entries = NULL;
    float(*normals)[3] = NULL;
    TRY(ALLOCATE(mesh->fans, 3 * (size_t)triangles_with_caps(mesh)));
    TRY(ALLOCATE(entries, mesh->info.vertices));
    const carom_status status = ALLOCATE(normals, triangles_with_caps(mesh));
    if (status == CAROM_OK) {
        link_corners(mesh, entries);
        find_normals(mesh, normals);
        measure_fans(mesh, entries, normals);
    }
    carom_free(entries);
    carom_free(normals);
    return status;
}
