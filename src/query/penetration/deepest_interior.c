/* Halves the box that both shapes share again and again, and keeps the most promising cells.
 * A cell is dropped with proof if it is outside either shape or cannot hold a point that matters.
 */
#include "bounds/bvh/walk.h"
#include "query/penetration/deepest.h"
#include "shape/nearest.h"

enum { CELLS_KEPT = 32, MAX_HALVINGS = 36 };

typedef struct cell {
    double bound; /* The sum of the depths at its centre. */
    vec3 centre;
} cell;

/* Returns whether the cell is worth halving. */
static bool sample_cell(const shape_pair *pair, depth_search *search, double radius, cell *c)
{
    const nearest_point a =
        crm_probe_point(pair->a, (point_probe){c->centre, radius, PROBE_SIGNED});
    if (a.distance > radius) return false;
    const nearest_point b = crm_probe_point(
        pair->b, (point_probe){untransform_point(&pair->b_to_a, c->centre), radius, PROBE_SIGNED});
    if (b.distance > radius) return false;
    c->bound = -a.distance - b.distance;
    const vec3 out_of_b = transform_direction(&pair->b_to_a, b.gradient);
    crm_note_depth(search, c->bound - 4 * pair->error, c->centre,
                   unit_or(sub(a.gradient, out_of_b), a.gradient));
    return radius - scalar_min(a.distance, b.distance) > depth_of_interest(search);
}

void crm_search_interior(const shape_pair *pair, depth_search *search)
{
    const transform unmoved = transform_identity();
    const vec3 half_a = turned_half(pair->a, &unmoved),
               half_b = turned_half(pair->b, &pair->b_to_a);
    const aabb shared = {highest(negated(half_a), sub(pair->b_to_a.origin, half_b)),
                         lowest(half_a, add(pair->b_to_a.origin, half_b))};
    vec3 half = scaled(magnitudes(aabb_sides(shared)), 0.5);
    cell cells[2 * CELLS_KEPT] = {{0, aabb_centre(shared)}};
    size_t count = 1;
    for (int level = 0; level < MAX_HALVINGS && count > 0; level++) {
        const int axis = half.x == largest(half) ? 0 : half.y == largest(half) ? 1 : 2;
        const vec3 step = scaled(unmoved.axes[axis], largest(half) / 2);
        half = sub(half, step);
        cell halves[2 * CELLS_KEPT];
        size_t kept = 0;
        for (size_t i = 0; i < 2 * count; i++) {
            cell next = {0, along(cells[i / 2].centre, step, i % 2 ? 1 : -1)};
            if (sample_cell(pair, search, norm(half), &next)) PUSH_IN_ORDER(halves, kept, 0, next);
        }
        count = kept < CELLS_KEPT ? kept : CELLS_KEPT;
        memcpy(cells, halves, count * sizeof *cells);
    }
}
