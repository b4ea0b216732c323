/* Turns a polygon with holes into one outline that touches itself (Eberly, "Triangulation by Ear
 * Clipping"). Holes are taken from right to left, so each finds all that could hide its rightmost
 * corner already in the outline.
 *
 * Windows in a wall are in line but for rounding. So the corners are first put on a grid in a
 * plane, where every test is exact and the joining and the clipping see the same points. */
#include "base/sort.h"
#include "files/collada/collada.h"

/* Each hole searches the whole outline. */
static const double MOST_WORK = 1e9;

/* Coordinates are whole numbers below 2 to this power, so their differences are exact. */
enum { GRID_BITS = 51 };

/* 1 for a turn to the left, -1 for one to the right, and otherwise 0. */
static int turn_at(vec3 a, vec3 b, vec3 c)
{
    double left = (b.x - a.x) * (c.y - a.y), right = (b.y - a.y) * (c.x - a.x);
    if (left == right) {
        left = fma(b.x - a.x, c.y - a.y, -left);
        right = fma(b.y - a.y, c.x - a.x, -right);
    }
    return (left > right) - (left < right);
}

static bool coincide(vec3 a, vec3 b)
{
    return a.x == b.x && a.y == b.y;
}

/* Twice the area, along the normal. */
static vec3 area_of(const vec3 *ring, size_t count)
{
    vec3 sum = {0, 0, 0};
    for (size_t i = 2; i < count; i++)
        sum = add(sum, cross(sub(ring[i - 1], *ring), sub(ring[i], *ring)));
    return sum;
}

/* Drops the axis along which the outline has most area, and makes that run anticlockwise. */
static void flatten(vec3 *points, size_t count, size_t outline_count)
{
    const vec3 area = area_of(points, outline_count), origin = *points;
    const int up = largest_axis(magnitudes(area));
    const double sign = coordinate(area, up) < 0 ? -1 : 1;
    double reach = 0;
    for (size_t i = 0; i < count; i++) {
        const vec3 own = sub(points[i], origin);
        points[i] = (vec3){coordinate(own, (up + 1) % 3), sign * coordinate(own, (up + 2) % 3), 0};
        reach = fmax(reach, largest(magnitudes(points[i])));
    }
    int exponent = 0;
    frexp(reach, &exponent);
    for (size_t i = 0; i < count; i++)
        points[i] = (vec3){round(ldexp(points[i].x, GRID_BITS - exponent)),
                           round(ldexp(points[i].y, GRID_BITS - exponent)), 0};
}

typedef struct outline {
    const vec3 *points;
    uint32_t *corners;
    size_t count;
} outline;

static vec3 corner_at(const outline *ring, size_t corner)
{
    return ring->points[ring->corners[corner % ring->count]];
}

/* Whether a point lies within the angle that the inside has at a corner. Of several corners in a
 * row that coincide, only the last has an angle. */
static bool faces(const outline *ring, size_t corner, vec3 point)
{
    const vec3 at = corner_at(ring, corner), after = corner_at(ring, corner + 1);
    if (coincide(at, after)) return false;
    size_t back = corner + ring->count - 1;
    while (coincide(corner_at(ring, back), at)) back--;
    const vec3 before = corner_at(ring, back);
    const bool left_of_first = turn_at(before, at, point) >= 0,
               left_of_second = turn_at(at, after, point) >= 0;
    return turn_at(before, at, after) > 0 ? left_of_first && left_of_second
                                          : left_of_first || left_of_second;
}

/* For two rising edges that share a height, and do not cross. */
static bool is_left_of(const outline *ring, size_t edge, size_t other)
{
    const vec3 a = corner_at(ring, edge), b = corner_at(ring, edge + 1), c = corner_at(ring, other),
               d = corner_at(ring, other + 1);
    const int sides = turn_at(c, d, a) + turn_at(c, d, b);
    return sides != 0 ? sides > 0 : turn_at(a, b, c) + turn_at(a, b, d) < 0;
}

/* The first edge that a ray to the right meets from the inside; SIZE_MAX if there is none. */
static size_t edge_beside(const outline *ring, vec3 from)
{
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < ring->count; i++) {
        const vec3 a = corner_at(ring, i), b = corner_at(ring, i + 1);
        if (a.y <= from.y && from.y <= b.y && a.y < b.y && turn_at(a, b, from) >= 0 &&
            (best == SIZE_MAX || is_left_of(ring, i, best)))
            best = i;
    }
    return best;
}

/* Whatever hides the right end of that edge has a corner between it and the ray, and the one at
 * the least angle from the ray is hidden by none. `inner` is a point of the hole other than `from`,
 * and chooses among the corners that the hole touches. */
static size_t visible_corner(const outline *ring, size_t edge, vec3 from, vec3 inner)
{
    const vec3 a = corner_at(ring, edge), b = corner_at(ring, edge + 1);
    size_t best = a.y == from.y || (b.y != from.y && a.x > b.x) ? edge : (edge + 1) % ring->count;
    const int side = corner_at(ring, best).y < from.y ? -1 : 1;
    for (size_t i = 0; i < ring->count; i++) {
        const vec3 point = corner_at(ring, i), end = corner_at(ring, best);
        if (point.x < from.x || side * (point.y - from.y) < 0 || turn_at(a, b, point) < 0) continue;
        const int angle = side * turn_at(from, end, point);
        const bool nearer = point.x <= end.x && side * point.y <= side * end.y;
        if ((angle < 0 || (angle == 0 && nearer)) &&
            faces(ring, i, coincide(point, from) ? inner : from))
            best = i;
    }
    return best;
}

/* The edge that a hole touches between its ends, or SIZE_MAX. A bridge would run along it, and
 * leave a spike at which no test can tell the inside from the outside. */
static size_t edge_under(const outline *ring, vec3 from, vec3 inner)
{
    for (size_t i = 0; i < ring->count; i++) {
        const vec3 a = corner_at(ring, i), b = corner_at(ring, i + 1);
        if (dot(sub(a, from), sub(b, from)) < 0 && turn_at(a, b, from) == 0 &&
            turn_at(a, b, inner) >= 0)
            return i;
    }
    return SIZE_MAX;
}

static size_t rightmost(const vec3 *ring, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (ring[i].x > ring[best].x) best = i;
    return best;
}

static carom_status join_hole(outline *ring, uint32_t first, size_t count)
{
    const vec3 *hole = ring->points + first;
    const size_t start = rightmost(hole, count);
    size_t other = 0;
    while (other + 1 < count && coincide(hole[other], hole[start])) other++;
    const size_t touched = edge_under(ring, hole[start], hole[other]),
                 edge = touched != SIZE_MAX ? touched : edge_beside(ring, hole[start]);
    if (edge == SIZE_MAX) return DAMAGED("a hole lies outside its polygon");
    const size_t corner =
        touched != SIZE_MAX ? touched : visible_corner(ring, edge, hole[start], hole[other]);
    uint32_t *gap = ring->corners + corner + 1;
    memmove(gap + count + 1, gap - 1, (ring->count - corner) * sizeof *gap);
    const size_t step = area_of(hole, count).z > 0 ? count - 1 : 1;
    for (size_t i = 0, at = start; i <= count; i++, at = (at + step) % count)
        gap[i] = first + (uint32_t)at;
    if (touched != SIZE_MAX) gap[count + 1] = gap[count];
    ring->count += count + 2;
    return CAROM_OK;
}

static carom_status join_holes(outline *ring, const index_list *ends, keyed *order)
{
    for (; ring->count < ends->items[0]; ring->count++)
        ring->corners[ring->count] = (uint32_t)ring->count;
    for (size_t i = 0; i + 1 < ends->count; i++) {
        const uint32_t first = ends->items[i], count = ends->items[i + 1] - first;
        const vec3 *hole = ring->points + first;
        order[i] = (keyed){key_of_number(-hole[rightmost(hole, count)].x), pair_key(first, count)};
    }
    TRY(crm_sort_keyed(order, ends->count - 1));
    for (size_t i = 0; i + 1 < ends->count; i++)
        TRY(join_hole(ring, (uint32_t)(order[i].value >> 32), (uint32_t)order[i].value));
    return CAROM_OK;
}

carom_status crm_add_holed_polygon(collada *file, const double *positions,
                                   const index_list *corners, const index_list *ends)
{
    const size_t holes = ends->count - 1, count = corners->count + 2 * holes;
    if ((double)holes * (double)corners->count > MOST_WORK)
        return DAMAGED("a polygon's holes times its corners are more than the limit of %g",
                       MOST_WORK);
    arena *memory = &file->made->memory;
    vec3 *points = NULL;
    keyed *order = NULL;
    uint32_t *triangles = NULL;
    TRY(crm_add_triangles(file->made, count - 2, &triangles));
    TRY(ARENA_ALLOCATE(memory, points, corners->count));
    TRY(ARENA_ALLOCATE(memory, order, holes));
    outline ring = {.points = points};
    TRY(ARENA_ALLOCATE(memory, ring.corners, count));
    for (size_t i = 0; i < corners->count; i++)
        points[i] = vec3_from(positions + 3 * (size_t)corners->items[i]);
    flatten(points, corners->count, ends->items[0]);
    TRY(join_holes(&ring, ends, order));
    for (size_t i = 0; i < 3 * (count - 2); i++)
        triangles[i] = ring.corners[i % 3 ? i / 3 + i % 3 : 0];
    if (count > 3) TRY(crm_triangulate(&file->scratch, &points->x, (uint32_t)count, triangles));
    for (size_t i = 0; i < 3 * (count - 2); i++) triangles[i] = corners->items[triangles[i]];
    return CAROM_OK;
}
