/* A convex polytope that grows one vertex at a time, inside a Minkowski difference.
 *
 * Whether a vertex sees a face is decided exactly. So the polytope stays convex, each horizon is
 * one simple loop, and no face is ever without area. */
#ifndef CAROM_CONVEX_EPA_POLYTOPE_H
#define CAROM_CONVEX_EPA_POLYTOPE_H

#include "base/memory.h"
#include "convex/minkowski.h"
#include "math/double_double.h"
#include "math/predicates.h"

enum { FEW_VERTICES = 64, MAX_VERTICES = 4096 };

/* What a height above a face may be off by. */
#define HEIGHT_ERROR 0x1p-39

/* A side is four times its face's index, plus k if it runs from corner k to the next. */
typedef uint16_t side_index;

typedef struct polytope_face {
    vec3 normal; /* Outward. */
    uint16_t corners[3];
    side_index twins[3];
} polytope_face;

#define POLYTOPE_ROOM(vertex_count)                                                                \
    struct {                                                                                       \
        corner vertices[vertex_count];                                                             \
        polytope_face faces[2 * (vertex_count)];                                                   \
        double depths[2 * (vertex_count)];                                                         \
        uint16_t scratch[8 * (vertex_count)];                                                      \
    }

typedef POLYTOPE_ROOM(FEW_VERTICES) small_room;
typedef POLYTOPE_ROOM(MAX_VERTICES) large_room;

typedef struct polytope {
    corner *vertices;
    polytope_face *faces;
    double *depths; /* Of the origin below each face; infinite for a free slot. */
    uint16_t *free_slots, *pending, *horizon, *face_from; /* 2, 4, 1 and 1 for each vertex. */
    unsigned vertex_count, slot_count, free_count, capacity;
    large_room *large; /* For the owner to free. */
} polytope;

LANE_INLINE void polytope_use(polytope *p, corner *vertices, polytope_face *faces, double *depths,
                              uint16_t *scratch, unsigned capacity)
{
    for (unsigned i = 0; i < 2 * capacity; i++) depths[i] = INFINITY;
    p->vertices = vertices;
    p->faces = faces;
    p->depths = depths;
    p->free_slots = scratch;
    p->pending = scratch + 2 * capacity;
    p->horizon = scratch + 6 * capacity;
    p->face_from = scratch + 7 * capacity;
    p->capacity = capacity;
}

static inline carom_status polytope_enlarge(polytope *p)
{
    const polytope old = *p;
    TRY(ALLOCATE(p->large, 1));
    polytope_use(p, p->large->vertices, p->large->faces, p->large->depths, p->large->scratch,
                 MAX_VERTICES);
    memcpy(p->vertices, old.vertices, old.vertex_count * sizeof *p->vertices);
    memcpy(p->faces, old.faces, old.slot_count * sizeof *p->faces);
    memcpy(p->depths, old.depths, old.slot_count * sizeof *p->depths);
    memcpy(p->free_slots, old.free_slots, old.free_count * sizeof *p->free_slots);
    return CAROM_OK;
}

LANE_INLINE void set_face(polytope *p, unsigned slot, unsigned i, unsigned j, unsigned k)
{
    const vec3 a = p->vertices[i].point, b = p->vertices[j].point, c = p->vertices[k].point;
    const vec3 area = accurate_area_vector(a, b, c);
    const vec3 normal = scaled(area, 1 / sqrt(squared(area) + TINY_DIVISOR));
    polytope_face *face = &p->faces[slot];
    face->normal = normal;
    face->corners[0] = (uint16_t)i;
    face->corners[1] = (uint16_t)j;
    face->corners[2] = (uint16_t)k;
    p->depths[slot] = dot(normal, a);
}

/* Returns false if the corners lie in a plane. */
LANE_INLINE bool polytope_start(polytope *p, small_room *room, const corner simplex[4])
{
    static const struct {
        uint8_t corners[3], twins[3];
    } faces[4] = {{{0, 2, 1}, {10, 14, 4}},
                  {{0, 1, 3}, {2, 13, 8}},
                  {{0, 3, 2}, {6, 12, 0}},
                  {{2, 3, 1}, {9, 5, 1}}};
    const int turn =
        crm_orient3d(simplex[0].point, simplex[1].point, simplex[2].point, simplex[3].point);
    *p = (polytope){.vertex_count = 4, .slot_count = 4};
    polytope_use(p, room->vertices, room->faces, room->depths, room->scratch, FEW_VERTICES);
    for (int i = 0; i < 4; i++) p->vertices[i] = simplex[i < 2 && turn < 0 ? 1 - i : i];
    for (unsigned i = 0; i < 4; i++) {
        set_face(p, i, faces[i].corners[0], faces[i].corners[1], faces[i].corners[2]);
        for (int k = 0; k < 3; k++) p->faces[i].twins[k] = faces[i].twins[k];
    }
    return turn != 0;
}

LANE_INLINE unsigned shallowest_face(const polytope *p)
{
    doubles least = doubles_load(p->depths), place = doubles_splat(0), here = place;
    for (unsigned at = DOUBLE_LANES; at < p->slot_count; at += DOUBLE_LANES) {
        const doubles depths = doubles_load(p->depths + at);
        here += (double)DOUBLE_LANES;
        place = lane_select(lane_less(depths, least), here, place);
        least = lane_min(depths, least);
    }
    const unsigned lane = (unsigned)__builtin_ctz(
        doubles_bits(lane_at_most(least, doubles_splat(doubles_least(least)))));
    return (unsigned)doubles_lane(place, lane) + lane;
}

LANE_INLINE bool sees_face(const polytope *p, unsigned slot, vec3 point)
{
    const polytope_face *face = &p->faces[slot];
    const double height = dot(face->normal, point) - p->depths[slot];
    if (__builtin_expect(fabs(height) > HEIGHT_ERROR, 1)) return height > 0;
    return crm_orient3d(p->vertices[face->corners[0]].point, p->vertices[face->corners[1]].point,
                        p->vertices[face->corners[2]].point, point) > 0;
}

static inline unsigned next_of_three(unsigned k)
{
    return 9U >> 2 * k & 3;
}

/* Frees the faces that a point sees, from one that it does. Returns the length of the horizon. */
LANE_INLINE unsigned open_horizon(polytope *p, unsigned seen, vec3 point)
{
    unsigned waiting = 3, length = 0;
    memcpy(p->pending, p->faces[seen].twins, sizeof p->faces[seen].twins);
    p->depths[seen] = INFINITY;
    p->free_slots[p->free_count++] = (uint16_t)seen;
    while (waiting > 0) {
        const side_index side = p->pending[--waiting];
        const unsigned slot = side / 4, next = next_of_three(side % 4);
        if (p->depths[slot] == INFINITY) continue;
        if (!sees_face(p, slot, point)) {
            p->horizon[length++] = side;
            continue;
        }
        p->depths[slot] = INFINITY;
        p->free_slots[p->free_count++] = (uint16_t)slot;
        p->pending[waiting++] = p->faces[slot].twins[next];
        p->pending[waiting++] = p->faces[slot].twins[next_of_three(next)];
    }
    return length;
}

/* Adds a vertex that sees the face `seen`. There must be room for it. */
LANE_INLINE void polytope_grow(polytope *p, unsigned seen, corner vertex)
{
    const unsigned length = open_horizon(p, seen, vertex.point), apex = p->vertex_count++;
    p->vertices[apex] = vertex;
    while (p->free_count < length) p->free_slots[p->free_count++] = (uint16_t)p->slot_count++;
    p->free_count -= length;
    const uint16_t *slots = p->free_slots + p->free_count;
    for (unsigned i = 0; i < length; i++) {
        const side_index side = p->horizon[i];
        polytope_face *outer = &p->faces[side / 4];
        const unsigned from = outer->corners[next_of_three(side % 4)];
        set_face(p, slots[i], from, outer->corners[side % 4], apex);
        p->faces[slots[i]].twins[0] = side;
        outer->twins[side % 4] = (side_index)(4 * slots[i]);
        p->face_from[from] = slots[i];
    }
    for (unsigned i = 0; i < length; i++) {
        polytope_face *face = &p->faces[slots[i]];
        const unsigned next = p->face_from[face->corners[1]];
        face->twins[1] = (side_index)(4 * next + 2);
        p->faces[next].twins[2] = (side_index)(4 * slots[i] + 1);
    }
}

#endif
