/* Square sheets of triangles, and exact checks of them. */
#ifndef TESTS_SIM_SHEETS_H
#define TESTS_SIM_SHEETS_H

#include "sim/worlds.h"
#include "support/exact.h"

enum { MOST_VERTICES = 625 };

/* Starts zeroed. */
typedef struct sheet {
    vec3 points[MOST_VERTICES];
    uint32_t triangles[2 * MOST_VERTICES][3];
    uint32_t count, triangle_count;
} sheet;

/* Adds `side` rows of `side` vertices. A row runs along `across`, and both vectors are whole sides.
 */
static inline void sheet_add(sheet *cloth, vec3 centre, vec3 across, vec3 down, uint32_t side)
{
    assert_true(cloth->count + side * side <= MOST_VERTICES);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            const uint32_t at = cloth->count++;
            cloth->points[at] = along(along(centre, across, column / (side - 1.0) - 0.5), down,
                                      row / (side - 1.0) - 0.5);
            if (row == 0 || column == 0) continue;
            const uint32_t pair[2][3] = {{at - side - 1, at - side, at},
                                         {at - side - 1, at, at - 1}};
            memcpy(cloth->triangles + cloth->triangle_count, pair, sizeof pair);
            cloth->triangle_count += 2;
        }
}

static inline void sheet_add_level(sheet *cloth, vec3 centre, double width, uint32_t side)
{
    sheet_add(cloth, centre, vec3_of(width, 0, 0), vec3_of(0, width, 0), side);
}

static inline carom_view rows_of(const vec3 *points)
{
    return carom_view_f64((const double *)points, 3);
}

static inline carom_elements elements_of(const sheet *cloth)
{
    return (carom_elements){.size = sizeof(carom_elements),
                            .triangles = carom_view_u32((const uint32_t *)cloth->triangles, 3),
                            .triangle_count = cloth->triangle_count};
}

static inline carom_body put_sheet(carom_simulation *sim, const sheet *cloth,
                                   const carom_deformable_options *options)
{
    const carom_elements elements = elements_of(cloth);
    carom_body body = 0;
    assert_ok(carom_simulation_add_deformable(sim, rows_of(cloth->points), cloth->count, &elements,
                                              options, &body));
    return body;
}

static inline void pin(carom_simulation *sim, carom_body body, const uint32_t *vertices,
                       size_t count)
{
    assert_ok(carom_simulation_hold(sim, body, carom_view_u32(vertices, 1), count, (carom_view){0},
                                    STEP));
}

static inline carom_deformable_info info_of(const carom_simulation *sim, carom_body body)
{
    carom_deformable_info info;
    assert_ok(carom_simulation_describe_deformable(sim, body, &info));
    return info;
}

static inline carom_body put_square(carom_simulation *sim, vec3 centre, double width, uint32_t side,
                                    const carom_deformable_options *options)
{
    sheet cloth = {0};
    sheet_add_level(&cloth, centre, width, side);
    return put_sheet(sim, &cloth, options);
}

static inline carom_body put_rod(carom_simulation *sim, vec3 from, vec3 to, uint32_t count,
                                 const carom_deformable_options *options)
{
    vec3 points[MOST_VERTICES];
    uint32_t ends[MOST_VERTICES][2];
    for (uint32_t i = 0; i < count; i++) {
        points[i] = along(from, sub(to, from), i / (count - 1.0));
        ends[i][0] = i;
        ends[i][1] = i + 1;
    }
    const carom_elements elements = {sizeof elements, .segments = carom_view_u32(ends[0], 2),
                                     .segment_count = count - 1};
    carom_body body = 0;
    assert_ok(
        carom_simulation_add_deformable(sim, rows_of(points), count, &elements, options, &body));
    return body;
}

static inline double lowest_of(const carom_simulation *sim, carom_body body)
{
    const carom_deformable_info info = info_of(sim, body);
    double least = INFINITY;
    for (size_t i = 0; i < info.vertex_count; i++) least = fmin(least, info.vertices[i].z);
    return least;
}

/* Of a vertex through the next second, so that a swing does not count. */
static inline double mean_height(carom_simulation *sim, carom_body body, uint32_t vertex)
{
    double sum = 0;
    for (int i = 0; i < 250; i++) {
        run(sim, STEP);
        sum += info_of(sim, body).vertices[vertex].z;
    }
    return sum / 250;
}

static inline loose_triangle triangle_of(const sheet *cloth, const vec3 *points, uint32_t index)
{
    const uint32_t *corners = cloth->triangles[index];
    return (loose_triangle){{points[corners[0]], points[corners[1]], points[corners[2]]}};
}

/* Whether their boxes are apart, which spares most pairs the exact test. */
static inline bool plainly_apart(const vec3 a[3], const vec3 b[3])
{
    const vec3 low = highest(lowest(a[0], lowest(a[1], a[2])), lowest(b[0], lowest(b[1], b[2])));
    const vec3 high =
        lowest(highest(a[0], highest(a[1], a[2])), highest(b[0], highest(b[1], b[2])));
    return largest(sub(low, high)) > 0;
}

static inline bool are_neighbours(const uint32_t a[3], const uint32_t b[3])
{
    for (int i = 0; i < 9; i++)
        if (a[i / 3] == b[i % 3]) return true;
    return false;
}

/* Counts the pairs of triangles that share a point but no vertex, with the sheet's vertices at
 * `points`. */
static inline int crossings_of(const sheet *cloth, const vec3 *points)
{
    int count = 0;
    for (uint32_t i = 0; i < cloth->triangle_count; i++)
        for (uint32_t k = 0; k < i; k++) {
            const loose_triangle a = triangle_of(cloth, points, i),
                                 b = triangle_of(cloth, points, k);
            count += !are_neighbours(cloth->triangles[i], cloth->triangles[k]) &&
                     !plainly_apart(a.corners, b.corners) &&
                     exact_triangles_meet_elsewhere(a.corners, b.corners);
        }
    return count;
}

#endif
