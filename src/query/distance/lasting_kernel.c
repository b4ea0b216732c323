#include "convex/epa_polytope.h"
#include "query/distance/lasting.h"
#include "shape/convex_shape.h"

/* 0 for a shape that is no box or hull, with or without rounding. */
LANE_INLINE uint32_t corner_count(const carom_shape *shape)
{
    if (shape->type == CAROM_CONVEX) return as_convex_hull(shape)->outline.vertex_count;
    return shape->kind == KIND_CONVEX && body_of(shape)->kind == CORE_BOX ? 8 : 0;
}

LANE_INLINE vec3 corner_of(const carom_shape *shape, uint32_t number)
{
    if (shape->type == CAROM_CONVEX) return as_convex_hull(shape)->centred[number];
    return times(body_of(shape)->half,
                 vec3_of(number & 1 ? 1 : -1, number & 2 ? 1 : -1, number & 4 ? 1 : -1));
}

static uint32_t leading_corner(const carom_shape *shape, vec3 direction)
{
    if (shape->type == CAROM_CONVEX) return support_index(&body_of(shape)->hull, direction);
    return (signbit(direction.x) ? 0U : 1U) | (signbit(direction.y) ? 0U : 2U) |
           (signbit(direction.z) ? 0U : 4U);
}

void KERNEL(crm_note_simplex)(const shape_pair *pair, const warm_start *warm,
                              const convex_distance *gap, lasting_simplex *simplex)
{
    *simplex = (lasting_simplex){0};
    if (warm->count > 3 || !corner_count(pair->a) || !corner_count(pair->b) ||
        !(gap->lower + body_of(pair->a)->rounding + body_of(pair->b)->rounding > 0))
        return;
    simplex->count = warm->count;
    for (uint32_t i = 0; i < warm->count; i++) {
        const vec3 direction = warm->directions[i];
        simplex->of_a[i] = leading_corner(pair->a, direction);
        simplex->of_b[i] =
            leading_corner(pair->b, negated(projected(direction, pair->b_to_a.axes)));
    }
}

bool KERNEL(crm_note_polytope)(const shape_pair *pair, const epa_trail *trail,
                               lasting_polytope *last)
{
    if (!corner_count(pair->a) || !corner_count(pair->b)) return false;
    *last =
        (lasting_polytope){.corner_count = trail->corner_count, .face_count = trail->face_count};
    memcpy(last->faces, trail->faces, trail->face_count * sizeof *trail->faces);
    for (unsigned i = 0; i < trail->corner_count; i++) {
        const vec3 direction = trail->directions[i];
        last->of_a[i] = (uint16_t)leading_corner(pair->a, direction);
        last->of_b[i] =
            (uint16_t)leading_corner(pair->b, negated(projected(direction, pair->b_to_a.axes)));
    }
    return true;
}

LANE_INLINE difference difference_in(const shape_pair *pair)
{
    return difference_of(
        &(convex_pair){body_of(pair->a), body_of(pair->b), &pair->b_to_a, pair->error});
}

LANE_INLINE corner corner_in(const shape_pair *pair, uint32_t of_a, uint32_t of_b, double scale)
{
    const vec3 on_a = corner_of(pair->a, of_a);
    const vec3 on_b = transform_point(&pair->b_to_a, corner_of(pair->b, of_b));
    return (corner){scaled(sub(on_b, on_a), scale), on_a};
}

LANE_INLINE corner moved_along(corner start, corner edge, double part)
{
    return (corner){along(start.point, edge.point, part), along(start.on_a, edge.on_a, part)};
}

LANE_INLINE corner edge_between(corner from, corner to)
{
    return (corner){sub(to.point, from.point), sub(to.on_a, from.on_a)};
}

/* As in gjk.h: the weights are clamped, and the direction comes from cross products. */
LANE_INLINE corner nearest_in(const corner *simplex, uint32_t count, vec3 *direction)
{
    corner base = simplex[0];
    *direction = base.point;
    if (count == 1) return base;
    const corner u = edge_between(base, simplex[1]);
    double second = 0;
    if (count == 2) {
        *direction = cross(cross(u.point, base.point), u.point);
    } else {
        const corner v = edge_between(base, simplex[2]);
        const vec3 normal = cross(u.point, v.point), across_u = cross(normal, u.point);
        *direction = scaled(normal, copysign(1, dot(normal, base.point)));
        second = scalar_clamp(
            -dot(base.point, across_u) / scalar_max(dot(v.point, across_u), NO_SQUARE), 0, 1);
        base = moved_along(base, v, second);
    }
    const double first = -dot(base.point, u.point) / scalar_max(squared(u.point), NO_SQUARE);
    return moved_along(base, u, scalar_clamp(first, 0, 1 - second));
}

bool KERNEL(crm_lasting_distance)(const shape_pair *pair, const lasting_simplex *simplex,
                                  convex_distance *gap)
{
    const uint32_t corners_a = corner_count(pair->a), corners_b = corner_count(pair->b);
    bool valid = simplex->count - 1 < 3;
    for (int i = 0; i < 3; i++)
        valid &= (simplex->of_a[i] < corners_a) & (simplex->of_b[i] < corners_b);
    if (!valid) return false;
    const difference d = difference_in(pair);
    corner corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = corner_in(pair, simplex->of_a[i], simplex->of_b[i], d.scale);
    vec3 direction;
    const corner nearest = nearest_in(corners, simplex->count, &direction);
    if (!(squared(direction) > TINY_SCALE)) return false;

    core_distance cores;
    cores.normal = scaled(direction, 1 / norm(direction));
    cores.lower = dot(lowest_corner(&d, direction).point, cores.normal);
    cores.distance = cores.upper = norm(nearest.point);
    cores.on_a = nearest.on_a;
    *gap = distance_of_bodies(&d, &cores);
    return cores.lower > d.touching &&
           squared(along(nearest.point, cores.normal, -cores.lower)) <= d.touching * d.touching;
}

/* Whether its numbers are in range, and each edge has a face on both sides. If all the faces then
 * turn their backs on the origin, they surround it. */
LANE_INLINE bool is_closed(const shape_pair *pair, const lasting_polytope *last)
{
    const unsigned count = last->corner_count;
    if (count > TRAIL_CORNERS || last->face_count - 1U >= TRAIL_FACES) return false;
    uint32_t leaving[TRAIL_CORNERS] = {0}, arriving[TRAIL_CORNERS] = {0};
    for (unsigned i = 0; i < last->face_count; i++) {
        const uint8_t *c = last->faces[i];
        if ((c[0] >= count) | (c[1] >= count) | (c[2] >= count)) return false;
        for (int k = 0; k < 3; k++) {
            leaving[c[k]] |= 1U << c[(k + 1) % 3];
            arriving[c[k]] |= 1U << c[(k + 2) % 3];
        }
    }
    const uint32_t corners_a = corner_count(pair->a), corners_b = corner_count(pair->b);
    bool valid = true;
    for (unsigned i = 0; i < count; i++)
        valid &=
            (leaving[i] == arriving[i]) & (last->of_a[i] < corners_a) & (last->of_b[i] < corners_b);
    return valid;
}

typedef struct face_planes {
    double_block normals[(TRAIL_FACES + BLOCK - 1) / BLOCK]; /* Inward. */
    double depths[TRAIL_FACES + BLOCK];
} face_planes;

/* Returns the least depth of the origin below a face. A sliver's is taken as 0. */
LANE_INLINE double measure_faces(const lasting_polytope *last, const corner *corners,
                                 face_planes *planes)
{
    doubles least = doubles_splat(INFINITY);
    for (unsigned at = 0; at < last->face_count; at += DOUBLE_LANES) {
        dvec3 c[3];
        for (int k = 0; k < 3; k++) {
            const char *rows[DOUBLE_LANES];
            for (unsigned i = 0; i < DOUBLE_LANES; i++)
                rows[i] =
                    (const char *)&corners[last->faces[at + i < last->face_count ? at + i : 0][k]];
            c[k] = dvec3_from_rows(rows, offsetof(corner, point));
        }
        const dvec3 u = sub(c[1], c[0]), v = sub(c[2], c[0]), area = cross(u, v);
        const doubles square = squared(area);
        const dvec3 normal = scaled(area, -1.0 / lane_sqrt(square + TINY_DIVISOR));
        const doubles depths = lane_select(lane_less(SLIVER * squared(u) * squared(v), square),
                                           -dot(normal, c[0]), doubles_splat(0));
        dvec3_store(&planes->normals[at / BLOCK], at % BLOCK, normal);
        doubles_store(planes->depths + at, depths);
        least = lane_min(least, depths);
    }
    return doubles_least(least);
}

bool KERNEL(crm_lasting_depth)(const shape_pair *pair, const lasting_polytope *last,
                               convex_distance *gap)
{
    if (!is_closed(pair, last)) return false;
    const difference d = difference_in(pair);
    corner corners[TRAIL_CORNERS];
    for (unsigned i = 0; i < last->corner_count; i++)
        corners[i] = corner_in(pair, last->of_a[i], last->of_b[i], d.scale);
    face_planes planes;
    const double least = measure_faces(last, corners, &planes);
    if (!(least > HEIGHT_ERROR + d.touching)) return false;

    /* Where two ways out are as short, a fresh search might take either. So it is left to one. */
    core_distance cores = {.upper = HEIGHT_ERROR - least};
    double miss = INFINITY;
    for (unsigned i = 0; i < last->face_count; i++) {
        if (planes.depths[i] > least + 4 * (HEIGHT_ERROR + d.touching)) continue;
        const vec3 normal = double_block_get(&planes.normals[i / BLOCK], i % BLOCK);
        if (miss == INFINITY) cores.normal = normal;
        if (squared(sub(normal, cores.normal)) > FLAT_TOLERANCE * FLAT_TOLERANCE) return false;
        const uint8_t *c = last->faces[i];
        vec3 direction;
        const corner nearest =
            nearest_in((corner[]){corners[c[0]], corners[c[1]], corners[c[2]]}, 3, &direction);
        const double own = squared(along(nearest.point, cores.normal, least));
        if (own < miss) cores.on_a = nearest.on_a;
        miss = scalar_min(own, miss);
    }
    cores.distance = cores.lower = dot(lowest_corner(&d, cores.normal).point, cores.normal);
    *gap = distance_of_bodies(&d, &cores);
    return -cores.lower - least <= d.touching && miss <= d.touching * d.touching;
}
