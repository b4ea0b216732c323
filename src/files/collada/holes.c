/* Turns a polygon with holes into one outline that touches itself (Eberly, "Triangulation by Ear
 * Clipping"). Holes are taken from right to left, so each finds all that could hide its rightmost
 * corner already in the outline. */
#include "base/sort.h"
#include "files/collada/collada.h"

/* Each hole searches the whole outline. */
static const double MOST_WORK = 1e9;

typedef struct flat_view {
    const vec3 *points;
    vec3 origin, axes[3]; /* The outline runs anticlockwise in the first two. */
} flat_view;

static vec3 seen(const flat_view *view, uint32_t vertex)
{
    const vec3 point = projected(sub(view->points[vertex], view->origin), view->axes);
    return (vec3){point.x, point.y, 0};
}

static double turn_at(vec3 a, vec3 b, vec3 c)
{
    return cross(sub(b, a), sub(c, a)).z;
}

/* Twice the area, along the normal. */
static vec3 area_of(const vec3 *points, const uint32_t *ring, size_t count)
{
    vec3 sum = {0, 0, 0};
    for (size_t i = 2; i < count; i++)
        sum = add(sum, cross(sub(points[ring[i - 1]], points[*ring]),
                             sub(points[ring[i]], points[*ring])));
    return sum;
}

/* Whether a point lies within the angle that the inside has at a corner. */
static bool faces(const flat_view *view, const index_list *outline, size_t corner, vec3 point)
{
    const size_t count = outline->count;
    const vec3 before = seen(view, outline->items[(corner + count - 1) % count]),
               at = seen(view, outline->items[corner]),
               after = seen(view, outline->items[(corner + 1) % count]);
    const bool left_of_first = turn_at(before, at, point) >= 0,
               left_of_second = turn_at(at, after, point) >= 0;
    return turn_at(before, at, after) >= 0 ? left_of_first && left_of_second
                                           : left_of_first || left_of_second;
}

/* A corner of the outline that `from` can see; SIZE_MAX if that lies outside. */
static size_t visible_corner(const flat_view *view, const index_list *outline, vec3 from)
{
    size_t best = SIZE_MAX;
    vec3 hit = {INFINITY, from.y, 0};
    for (size_t i = 0; i < outline->count; i++) {
        const size_t next = (i + 1) % outline->count;
        const vec3 a = seen(view, outline->items[i]), b = seen(view, outline->items[next]);
        if (!(a.y <= from.y && from.y <= b.y && a.y < b.y) || turn_at(a, b, from) < 0) continue;
        const double x = a.x + (from.y - a.y) / (b.y - a.y) * (b.x - a.x);
        if (x >= hit.x) continue;
        hit.x = x;
        best = a.y == from.y || (b.y != from.y && a.x > b.x) ? i : next;
    }
    if (best == SIZE_MAX) return best;
    /* Whatever hides that corner has one in the triangle up to it. The one at the least angle from
     * the ray is hidden by none. */
    const vec3 end = seen(view, outline->items[best]);
    const double side = end.y < from.y ? -1 : 1;
    double least_slope = INFINITY, nearest = INFINITY;
    for (size_t i = 0; i < outline->count; i++) {
        const vec3 point = seen(view, outline->items[i]);
        const bool inside =
            point.x >= from.x && point.x <= fmax(end.x, hit.x) && side * (point.y - from.y) >= 0 &&
            side * turn_at(hit, end, point) >= 0 && side * turn_at(end, from, point) >= 0;
        const double slope = fabs(point.y - from.y) / (point.x - from.x + TINY_DIVISOR);
        if (!inside || slope > least_slope || (slope == least_slope && point.x >= nearest) ||
            !faces(view, outline, i, from))
            continue;
        best = i;
        least_slope = slope;
        nearest = point.x;
    }
    return best;
}

static size_t rightmost(const flat_view *view, const uint32_t *ring, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (seen(view, ring[i]).x > seen(view, ring[best]).x) best = i;
    return best;
}

static carom_status join_hole(const flat_view *view, const uint32_t *hole, size_t count,
                              index_list *outline)
{
    const size_t start = rightmost(view, hole, count),
                 corner = visible_corner(view, outline, seen(view, hole[start]));
    if (corner == SIZE_MAX) return DAMAGED("a hole lies outside its polygon");
    TRY(LIST_RESERVE(outline, count + 2));
    uint32_t *gap = outline->items + corner + 1;
    memmove(gap + count + 1, gap - 1, (outline->count - corner) * sizeof *gap);
    const size_t step = dot(area_of(view->points, hole, count), view->axes[2]) > 0 ? count - 1 : 1;
    for (size_t i = 0, at = start; i <= count; i++, at = (at + step) % count) gap[i] = hole[at];
    outline->count += count + 2;
    return CAROM_OK;
}

carom_status crm_bridge_holes(const vec3 *points, index_list *outline, const index_list *holes,
                              const index_list *ends)
{
    if ((double)ends->count * (double)(outline->count + holes->count) > MOST_WORK)
        return DAMAGED("a polygon's holes times its corners are more than the limit of %g",
                       MOST_WORK);
    const vec3 area = area_of(points, outline->items, outline->count);
    /* Dropping a coordinate keeps corners that are level in the file level here. */
    const int up = largest_axis(magnitudes(area));
    const transform axes = transform_identity();
    const double sign = coordinate(area, up) < 0 ? -1 : 1;
    const flat_view view = {points,
                            points[*outline->items],
                            {axes.axes[(up + 1) % 3], scaled(axes.axes[(up + 2) % 3], sign),
                             scaled(axes.axes[up], sign)}};
    keyed *order = NULL;
    TRY(ALLOCATE(order, ends->count));
    for (size_t i = 0, first = 0; i < ends->count; first = ends->items[i++]) {
        const uint32_t *hole = holes->items + first;
        const size_t count = ends->items[i] - first;
        order[i] = (keyed){key_of_number(-seen(&view, hole[rightmost(&view, hole, count)]).x),
                           pair_key((uint32_t)first, (uint32_t)count)};
    }
    carom_status status = crm_sort_keyed(order, ends->count);
    for (size_t i = 0; status == CAROM_OK && i < ends->count; i++)
        status = join_hole(&view, holes->items + (order[i].value >> 32), (uint32_t)order[i].value,
                           outline);
    carom_free(order);
    return status;
}
