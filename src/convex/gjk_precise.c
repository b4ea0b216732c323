/* The distance algorithm again, for the pairs on which doubles stall: faces that are parallel to
 * within 1e-8, say, whose nearest points differ only in the distance's last bit.
 *
 * The corners are taken as exact once they have been rounded, which moves the bodies by less than
 * their error. Double-double arithmetic then solves that nearby problem. */
#include "convex/minkowski.h"
#include "math/double_double.h"
#include "math/predicates.h"

/* A squared edge or area that is too small to divide by in double-doubles. Lengths are scaled to 1.
 */
static const double DEGENERATE = 1e-250;

enum { MAX_CAREFUL_ROUNDS = 1000 };

/* The nearest point of the newest corner together with up to two others. */
typedef struct candidate {
    double_double square;
    vec3 nearest;
    int others[2];
    double weights[2];
    int count;
} candidate;

static void keep_nearer(candidate *best, dd_vec3 nearest, candidate other)
{
    other.square = dd3_dot(nearest, nearest);
    other.nearest = dd3_rounded(nearest);
    if (dd_sub(other.square, best->square).high < 0) *best = other;
}

static void try_edge(candidate *best, const corner *simplex, int i)
{
    const dd_vec3 apex = dd3_of(simplex[0].point);
    const dd_vec3 back = dd3_between(simplex[i].point, simplex[0].point);
    const double_double square = dd3_dot(back, back), pull = dd3_dot(apex, back);
    if (!(pull.high > 0 && pull.high <= square.high && square.high > DEGENERATE)) return;
    /* Unlike a sum along the edge, this is perpendicular to it however short it is. */
    const dd_vec3 across = dd3_cross(dd3_cross(back, apex), back);
    keep_nearer(best, dd3_scaled(across, dd_divide((double_double){1, 0}, square)),
                (candidate){.others = {i}, .weights = {pull.high / square.high}, .count = 1});
}

static void try_face(candidate *best, const corner *simplex, int i, int j)
{
    const dd_vec3 apex = dd3_of(simplex[0].point);
    const dd_vec3 u = dd3_between(simplex[0].point, simplex[i].point);
    const dd_vec3 v = dd3_between(simplex[0].point, simplex[j].point);
    const dd_vec3 normal = dd3_cross(u, v);
    const double_double square = dd3_dot(normal, normal);
    if (square.high < DEGENERATE) return;
    const double first = dd3_dot(dd3_cross(v, apex), normal).high / square.high;
    const double second = dd3_dot(dd3_cross(apex, u), normal).high / square.high;
    if (!(first > 0 && second > 0 && first + second <= 1)) return;
    keep_nearer(best, dd3_scaled(normal, dd_divide(dd3_dot(normal, apex), square)),
                (candidate){.others = {i, j}, .weights = {first, second}, .count = 2});
}

static bool holds_origin(const corner simplex[4])
{
    const int whole =
        crm_orient3d(simplex[0].point, simplex[1].point, simplex[2].point, simplex[3].point);
    for (int i = 0; i < 4 && whole != 0; i++) {
        vec3 p[4];
        for (int k = 0; k < 4; k++) p[k] = k == i ? vec3_splat(0) : simplex[k].point;
        if (crm_orient3d(p[0], p[1], p[2], p[3]) == -whole) return false;
    }
    return whole != 0;
}

/* Keeps only the corners around the simplex's nearest point, and returns that. */
static vec3 reduce(core_distance *gap)
{
    const corner *simplex = gap->simplex;
    const dd_vec3 apex = dd3_of(simplex[0].point);
    candidate best = {.square = dd3_dot(apex, apex), .nearest = simplex[0].point};
    for (int i = 1; i < gap->corners; i++) {
        try_edge(&best, simplex, i);
        for (int j = 1; j < i; j++) try_face(&best, simplex, j, i);
    }
    gap->on_a = simplex[0].on_a;
    for (int k = 0; k < best.count; k++) {
        gap->simplex[k + 1] = simplex[best.others[k]];
        gap->on_a = along(gap->on_a, sub(simplex[k + 1].on_a, simplex[0].on_a), best.weights[k]);
    }
    gap->corners = best.count + 1;
    return best.nearest;
}

bool crm_gjk_precise(const difference *d, double cutoff, double enough, core_distance *gap)
{
    gap->corners = 0;
    gap->distance = gap->upper = INFINITY;
    for (int round = 0; round < MAX_CAREFUL_ROUNDS; round++) {
        const corner newest = lowest_corner(d, gap->normal);
        const double height = dot(newest.point, gap->normal);
        const bool done = height > cutoff || gap->upper - height <= d->tolerance;
        gap->lower = done ? height : scalar_max(gap->lower, height);
        if (done) return false;

        memmove(gap->simplex + 1, gap->simplex, (size_t)gap->corners * sizeof(corner));
        gap->simplex[0] = newest;
        if (++gap->corners == 4 && holds_origin(gap->simplex)) {
            gap->distance = gap->upper = 0;
            return true;
        }
        const vec3 nearest = reduce(gap);
        gap->distance = gap->upper = norm(nearest);
        if (gap->upper <= enough) return true;
        gap->normal = unit_or(nearest, gap->normal);
    }
    return false;
}
