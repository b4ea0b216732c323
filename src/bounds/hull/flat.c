/* The hull of points in a plane, by Andrew's monotone chain (1979). Leaving out a coordinate
 * projects them without rounding. */
#include "base/sort.h"
#include "bounds/hull/steps.h"
#include "math/predicates.h"

typedef struct flat_points {
    const vec3 *points;
    int x, y; /* The axes that are kept. */
    keyed *order;
    uint32_t count;
} flat_points;

static carom_status sort_along(flat_points *flat, int axis)
{
    for (uint32_t i = 0; i < flat->count; i++)
        flat->order[i].key = key_of_number(coordinate(flat->points[flat->order[i].value], axis));
    return crm_sort_keyed(flat->order, flat->count);
}

static bool turns_left(const flat_points *flat, uint32_t first, uint32_t second, uint32_t third)
{
    const vec3 a = flat->points[first], b = flat->points[second], c = flat->points[third];
    const int x = flat->x, y = flat->y;
    return crm_orient2d(coordinate(a, x), coordinate(a, y), coordinate(b, x), coordinate(b, y),
                        coordinate(c, x), coordinate(c, y)) > 0;
}

/* Appends the lower or the upper chain, without its last corner, which starts the other. */
static carom_status add_chain(const flat_points *flat, bool upper, hull_polygons *polygons)
{
    TRY(LIST_RESERVE(&polygons->corners, flat->count));
    uint32_t *chain = polygons->corners.items + polygons->corners.count, length = 0;
    for (uint32_t i = 0; i < flat->count; i++) {
        const uint32_t point = (uint32_t)flat->order[upper ? flat->count - 1 - i : i].value;
        while (length >= 2 && !turns_left(flat, chain[length - 2], chain[length - 1], point))
            length--;
        chain[length++] = point;
    }
    polygons->corners.count += length - 1;
    return CAROM_OK;
}

static carom_status add_both_sides(flat_points *flat, hull_polygons *polygons)
{
    for (uint32_t i = 0; i < flat->count; i++) flat->order[i].value = i;
    TRY(sort_along(flat, flat->y));
    TRY(sort_along(flat, flat->x));
    TRY(add_chain(flat, false, polygons));
    TRY(add_chain(flat, true, polygons));
    TRY(end_polygon(polygons, 0));

    const size_t count = polygons->corners.count;
    for (size_t i = count; i-- > 0;) TRY(LIST_PUSH(&polygons->corners, polygons->corners.items[i]));
    return end_polygon(polygons, count);
}

carom_status crm_hull_flat(const vec3 *points, uint32_t count, vec3 normal, hull_polygons *polygons)
{
    const int dropped = largest_axis(magnitudes(normal));
    flat_points flat = {points, (dropped + 1) % 3, (dropped + 2) % 3, NULL, count};
    TRY(ALLOCATE(flat.order, count));
    const carom_status status = add_both_sides(&flat, polygons);
    carom_free(flat.order);
    return status;
}
