/* Finds how many dimensions the points span, has their polygons made, and indexes those. */
#include "bounds/hull/hull.h"

#include "base/sort.h"
#include "bounds/hull/steps.h"
#include "bounds/volumes/aabb.h"
#include "math/normal.h"
#include "math/predicates.h"

static bool precedes(vec3 a, vec3 b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* Exactly whether a point is off the line or the plane of the first `known` corners. */
static bool leaves_flat(const vec3 *corners, int known, vec3 point)
{
    if (known == 3) return crm_orient3d(corners[0], corners[1], corners[2], point) != 0;
    return squared(crm_triangle_normal(corners[0], corners[1], point)) > 0;
}

/* A point that leaves that flat, and if rounding allows the farthest; `count` if there is none. */
static uint32_t next_corner(const vec3 *points, uint32_t count, const vec3 *corners, int known)
{
    const vec3 axis = known == 3 ? crm_triangle_normal(corners[0], corners[1], corners[2])
                                 : sub(corners[1], corners[0]);
    uint32_t best = 0;
    double farthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vec3 offset = sub(points[i], corners[0]);
        const double distance = known == 3 ? fabs(dot(axis, offset)) : squared(cross(axis, offset));
        best = distance > farthest ? i : best;
        farthest = scalar_max(distance, farthest);
    }
    if (leaves_flat(corners, known, points[best])) return best;
    for (best = 0; best < count && !leaves_flat(corners, known, points[best]);) best++;
    return best;
}

/* Returns the dimension, and one more corner than that. The first two are extreme points. */
static int find_simplex(const vec3 *points, uint32_t count, uint32_t simplex[4])
{
    simplex[0] = simplex[1] = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (precedes(points[i], points[simplex[0]])) simplex[0] = i;
        if (precedes(points[simplex[1]], points[i])) simplex[1] = i;
    }
    if (simplex[0] == simplex[1]) return 0;
    vec3 corners[4] = {points[simplex[0]], points[simplex[1]]};
    for (int known = 2; known < 4; known++) {
        simplex[known] = next_corner(points, count, corners, known);
        if (simplex[known] == count) return known - 1;
        corners[known] = points[simplex[known]];
    }
    if (crm_orient3d(corners[0], corners[1], corners[2], corners[3]) > 0) {
        const uint32_t first = simplex[0];
        simplex[0] = simplex[1];
        simplex[1] = first;
    }
    return 3;
}

/* The place of a point on a Z-order curve through `bounds`, which may be a single point. */
static uint64_t curve_key(vec3 point, aabb bounds)
{
    enum { BITS = 16 };
    const double size = largest(aabb_sides(bounds));
    uint64_t key = 0;
    for (int axis = 0; axis < 3 && size > 0; axis++) {
        const double part = coordinate(sub(point, bounds.lower), axis) / size;
        const uint64_t cell = (uint64_t)(part * ((1 << BITS) - 1));
        for (int bit = 0; bit < BITS; bit++) key |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return key;
}

/* With neighbours side by side in memory, a large hull grows several times as fast. */
static carom_status sort_along_curve(const vec3 *points, uint32_t count, keyed *order, vec3 *sorted)
{
    aabb bounds = aabb_empty();
    for (uint32_t i = 0; i < count; i++) bounds = aabb_with(bounds, points[i]);
    for (uint32_t i = 0; i < count; i++) order[i] = (keyed){curve_key(points[i], bounds), i};
    TRY(crm_sort_keyed(order, count));
    for (uint32_t i = 0; i < count; i++) sorted[i] = points[order[i].value];
    return CAROM_OK;
}

static carom_status find_polygons(carom_context *context, const vec3 *points, uint32_t count,
                                  int *dimension, hull_polygons *polygons)
{
    uint32_t simplex[4] = {0};
    *dimension = find_simplex(points, count, simplex);
    if (*dimension < 2) {
        TRY(LIST_PUSH(&polygons->corners, simplex[0]));
        return LIST_PUSH(&polygons->corners, simplex[1]);
    }
    if (*dimension == 2) {
        const vec3 normal =
            crm_triangle_normal(points[simplex[0]], points[simplex[1]], points[simplex[2]]);
        return crm_hull_flat(points, count, normal, polygons);
    }
    hull_skin skin = {0};
    carom_status status = crm_hull_skin(context, points, count, simplex, &skin);
    if (status == CAROM_OK) status = crm_hull_merge(points, &skin, polygons);
    carom_free(skin.items);
    return status;
}

static carom_status find_polygons_sorted(carom_context *context, const vec3 *points, uint32_t count,
                                         int *dimension, hull_polygons *polygons)
{
    keyed *order = NULL;
    vec3 *sorted = NULL;
    carom_status status = ALLOCATE(order, count);
    if (status == CAROM_OK) status = ALLOCATE(sorted, count);
    if (status == CAROM_OK) status = sort_along_curve(points, count, order, sorted);
    if (status == CAROM_OK) status = find_polygons(context, sorted, count, dimension, polygons);
    for (size_t i = 0; i < polygons->corners.count; i++)
        polygons->corners.items[i] = (uint32_t)order[polygons->corners.items[i]].value;
    carom_free(order);
    carom_free(sorted);
    return status;
}

/* Copies the points that are corners, and renumbers the corners to match. */
static carom_status keep_vertices(const vec3 *points, uint32_t count, const hull_polygons *polygons,
                                  hull *made)
{
    uint32_t *numbers = NULL; /* From 1, with 0 for the points that go. */
    TRY(ALLOCATE_ZEROED(numbers, count));
    for (size_t i = 0; i < polygons->corners.count; i++) numbers[polygons->corners.items[i]] = 1;
    for (uint32_t i = 0; i < count; i++)
        if (numbers[i]) numbers[i] = ++made->vertex_count;
    carom_status status = ALLOCATE(made->vertices, made->vertex_count);
    if (status == CAROM_OK) status = ALLOCATE(made->corners, polygons->corners.count);
    for (size_t i = 0; i < polygons->corners.count && status == CAROM_OK; i++) {
        const uint32_t point = polygons->corners.items[i];
        made->corners[i] = numbers[point] - 1;
        made->vertices[made->corners[i]] = points[point];
    }
    carom_free(numbers);
    return status;
}

static carom_status keep_faces(const hull_polygons *polygons, hull *made)
{
    made->face_count = (uint32_t)polygons->faces.count;
    TRY(ALLOCATE(made->faces, made->face_count));
    for (uint32_t i = 0; i < made->face_count; i++) {
        hull_face *face = &made->faces[i];
        *face = polygons->faces.items[i];
        const uint32_t *c = made->corners + face->first;
        face->normal = crm_triangle_normal(made->vertices[c[0]], made->vertices[c[face->count / 3]],
                                           made->vertices[c[2 * face->count / 3]]);
    }
    return CAROM_OK;
}

static carom_status list_vertex_faces(hull *made, size_t corner_count)
{
    TRY(ALLOCATE_ZEROED(made->vertex_starts, made->vertex_count + 1));
    TRY(ALLOCATE(made->vertex_faces, corner_count));
    uint32_t *starts = made->vertex_starts;
    for (size_t i = 0; i < corner_count; i++) starts[made->corners[i]]++;
    for (uint32_t i = 0; i < made->vertex_count; i++) starts[i + 1] += starts[i];
    for (uint32_t face = made->face_count; face-- > 0;)
        for (uint32_t k = 0; k < made->faces[face].count; k++)
            made->vertex_faces[--starts[made->corners[made->faces[face].first + k]]] = face;
    return CAROM_OK;
}

carom_status crm_hull_of_polygons(const vec3 *points, uint32_t count, const hull_polygons *polygons,
                                  hull *made)
{
    TRY(keep_vertices(points, count, polygons, made));
    TRY(keep_faces(polygons, made));
    return list_vertex_faces(made, made->face_count > 0 ? polygons->corners.count : 0);
}

carom_status crm_hull_build(carom_context *context, const vec3 *points, uint32_t count, hull *made)
{
    *made = (hull){0};
    hull_polygons polygons = {0};
    carom_status status = find_polygons_sorted(context, points, count, &made->dimension, &polygons);
    if (status == CAROM_OK) status = crm_hull_of_polygons(points, count, &polygons, made);
    carom_free(polygons.faces.items);
    carom_free(polygons.corners.items);
    return status;
}

void crm_hull_free(hull *made)
{
    carom_free(made->vertices);
    carom_free(made->faces);
    carom_free(made->corners);
    carom_free(made->vertex_starts);
    carom_free(made->vertex_faces);
}

size_t crm_hull_memory(const hull *made)
{
    return crm_block_bytes(made->vertices) + crm_block_bytes(made->faces) +
           crm_block_bytes(made->corners) + crm_block_bytes(made->vertex_starts) +
           crm_block_bytes(made->vertex_faces);
}
